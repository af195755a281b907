//! A problem as a lesson speaks of it: how its genotypes are written, read, drawn and scored by hand.

use crate::base::{ratio, words};
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Figure, Role};
use crate::lesson::forms::Number;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Sequence, Shape};
use crate::search::problem::{Problem, Space};
use crate::search::{Genome, Goal, tree};
use crate::topics::shared::{are_distinct, operators};
use std::sync::{Arc, LazyLock};

pub static BITS: LazyLock<Names> = LazyLock::new(|| Names::new(["0", "1"]));

pub trait Subject: Send + Sync {
    fn problem(&self) -> Arc<dyn Problem>;

    /// The names of the alleles, where they are the same at every position.
    fn alleles(&self) -> Option<&Names> {
        None
    }

    fn gene(&self, _position: usize, allele: u32) -> String {
        self.alleles().map_or_else(|| allele.to_string(), |names| names[allele as usize].clone())
    }

    /// The allele that a text names at a position.
    fn find(&self, _position: usize, text: &str) -> Option<u32> {
        self.alleles()?.find(text).map(|allele| allele as u32)
    }

    /// The genes in a text, however many they are.
    fn read(&self, text: &str) -> Result<Genome, String> {
        let alleles = self.alleles().map_or(Err(text.into()), |names| names.read(text));
        alleles
            .map(|alleles| operators::genome(&alleles))
            .map_err(|name| format!("`{name}` is not a gene here"))
    }

    /// What stands between genes when a genotype is written out.
    fn separator(&self) -> &'static str {
        if self.alleles().is_some_and(|alleles| std::ptr::eq(alleles, &*BITS)) { "" } else { " " }
    }

    /// How fitness is read, and the denominator that makes it exact, if one does.
    fn scale(&self) -> Option<(Number, usize)> {
        None
    }

    /// The lowest and highest fitness that there can be.
    fn range(&self) -> Option<(f64, f64)> {
        None
    }

    /// What a genotype stands for.
    fn phenotype(&self, genome: &[u32]) -> Figure {
        self.among(genome, &[])
    }

    /// Whether [`Self::among`] can draw other solutions too.
    fn shows_company(&self) -> bool {
        false
    }

    /// The phenotype, with the rest of a population or the trail of a search.
    fn among(&self, genome: &[u32], company: &[Genome]) -> Figure;

    /// Whether a few terrible individuals can make the mean useless as a scale.
    fn has_wild_means(&self) -> bool {
        false
    }

    fn greedy(&self) -> Option<Genome> {
        None
    }

    /// Why a genotype has its fitness.
    fn assess(&self, genome: &[u32]) -> String;

    /// Whether a screen may evaluate a genotype just to show its fitness.
    fn is_quick(&self) -> bool {
        true
    }

    /// Adds the hints and the usual mistakes of working out a fitness by hand.
    fn tutor<'a>(&self, q: Ask<'a, f64>, _genome: &[u32]) -> Ask<'a, f64> {
        q
    }
}

impl dyn Subject {
    pub fn write(&self, genome: &[u32]) -> String {
        if matches!(self.problem().space(), Space::Trees(_)) {
            return operators::trees::write(genome, &|at, node| self.gene(at, node));
        }
        words::join(genome.iter().enumerate().map(|(at, &allele)| self.gene(at, allele)), self.separator())
    }

    /// A genotype short enough for a sentence.
    pub fn brief(&self, genome: &[u32]) -> String {
        words::shorten(&self.write(&genome[..genome.len().min(60)]), 60)
    }

    pub fn gauge(&self, fitness: f64, (low, high): (f64, f64), role: Role) -> Cell {
        let along = if high > low { (fitness - low) / (high - low) } else { 1.0 };
        // A longer bar is always a better individual.
        Cell::new(ratio::approximate(fitness), role).with_bar(if self.problem().goal() == Goal::Min {
            1.0 - along
        } else {
            along
        })
    }

    /// Why genes are not a member of the problem's space.
    pub fn flaw(&self, genome: &[u32]) -> Option<String> {
        let problem = self.problem();
        let (space, length) = (problem.space(), genome.len());
        match space {
            Space::Trees(_) if length > space.genes() => {
                Some(format!("it has {length} nodes, and the most is {}", space.genes()))
            }
            Space::Trees(_) => {
                let open = |open: usize, &node: &u32| Some(open.checked_sub(1)? + tree::arity(node)?);
                (genome.iter().try_fold(1, open) != Some(0)).then(|| "its nodes do not make one tree".into())
            }
            _ if length != space.genes() => {
                Some(format!("it has {}, and not {}", words::count(length, "gene"), space.genes()))
            }
            Space::Permutation(_) if !are_distinct(genome) => Some("it repeats a gene".into()),
            _ => None,
        }
    }

    /// A genotype in a file.
    pub fn genome(&self, written: &Sequence) -> Result<Genome, Fault> {
        let genome = match written {
            Shape::List(words) => words
                .iter()
                .enumerate()
                .map(|(at, word)| {
                    self.find(at, &word.text).ok_or_else(|| format!("`{}` is not a gene here", word.text))
                })
                .collect(),
            Shape::Word(word) => self.read(&word.text),
            Shape::Table(never) => match *never {},
        };
        genome.and_then(|genome| self.flaw(&genome).map_or(Ok(genome), Err)).map_err(|why| {
            let example = self.brief(&self.problem().space().random(&mut crate::base::dice::Dice::new(1)));
            Fault::new(
                format!("this is not an individual of the problem: {why}"),
                format!("write one such as \"{example}\""),
            )
        })
    }
}
