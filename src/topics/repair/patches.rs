//! Genotypes of a repair as text, as answers and as patched listings.

use crate::base::words::{self, agree, means_none};
use crate::lesson::Value;
use crate::lesson::figure::{Cell, CodeLine, Figure, Listing, Role, Row, Table};
use crate::lesson::forms::{Form, Number, set_difference};
use crate::search::Genome;
use crate::search::problem::Problem;
use crate::testing::repair::{Gene, RepairProblem, needs_space};
use crate::topics::shared::code::{self, brief};
use crate::topics::shared::evolution::Subject;
use crate::topics::shared::places::as_python;
use crate::topics::shared::{MOST_SHOWN, tick};
use std::sync::Arc;

pub struct Patches(pub Arc<RepairProblem>);

/// A set of genotypes.
pub struct Genotypes(pub Arc<Patches>);

impl Patches {
    pub fn genes(&self) -> &[Gene] {
        &self.0.genes.genes
    }

    pub fn choices(&self, genotype: &[u32]) -> impl Iterator<Item = &str> {
        self.genes().iter().zip(genotype).map(|(gene, &choice)| gene.choices[choice as usize].as_str())
    }

    /// `<=`, or `(>=, 60)` for several genes.
    pub fn spell(&self, genotype: &[u32]) -> String {
        let joined = words::join(self.choices(genotype), ", ");
        if genotype.len() == 1 { joined } else { format!("({joined})") }
    }

    /// The lines of the patched program, with each gene's text marked.
    pub fn lines(&self, genotype: &[u32]) -> Vec<Cell> {
        let (patched, spans) = self.0.genes.express(genotype);
        code::highlight(&patched, &spans)
    }

    /// Each gene's choices by number, with those of `genotype` marked.
    pub fn table(&self, genotype: Option<&[u32]>) -> Figure {
        let row = |(index, gene): (usize, &Gene)| {
            let role = |choice: usize| {
                if genotype.is_some_and(|genotype| genotype[index] as usize == choice) {
                    Role::Mutated
                } else {
                    Role::Plain
                }
            };
            let choices = gene
                .choices
                .iter()
                .enumerate()
                .take(MOST_SHOWN)
                .map(|(choice, text)| Cell::new(text, role(choice)));
            Row::new([Cell::new(format!("line {}", gene.line), Role::Muted)].into_iter().chain(choices))
        };
        let widest = self.genes().iter().map(|gene| gene.choices.len()).max().unwrap_or(0).min(MOST_SHOWN);
        let header = std::iter::once(String::new()).chain((1..=widest).map(|number| number.to_string()));
        Figure::new(
            agree(self.genes().len(), "The gene", "The genes"),
            Table::new(header, self.genes().iter().enumerate().map(row)),
        )
    }

    /// The choice of a gene that opens the text, or its number, and the text after it.
    fn opening_choice<'t>(gene: &Gene, text: &'t str) -> Option<(u32, &'t str)> {
        let after = |wanted: &str| {
            let rest = wanted
                .chars()
                .filter(|c| !c.is_whitespace())
                .try_fold(text, |rest, c| rest.trim_start().strip_prefix(c))?;
            let runs_on = needs_space(wanted, rest.strip_prefix('.').unwrap_or(rest));
            (!runs_on && !wanted.trim().is_empty()).then_some(rest)
        };
        let by_text = gene
            .choices
            .iter()
            .enumerate()
            .filter_map(|(choice, wanted)| Some((choice as u32, after(wanted)?)))
            .min_by_key(|(_, rest)| rest.len());
        by_text.or_else(|| {
            (0..gene.choices.len())
                .find_map(|choice| Some((choice as u32, after(&(choice + 1).to_string())?)))
        })
    }
}

impl Subject for Patches {
    fn problem(&self) -> Arc<dyn Problem> {
        self.0.clone()
    }

    fn gene(&self, position: usize, allele: u32) -> String {
        self.genes()[position].choices[allele as usize].clone()
    }

    fn find(&self, position: usize, text: &str) -> Option<u32> {
        let (gene, text) = (self.genes().get(position)?, &as_python(text));
        let exact = gene.choices.iter().position(|choice| choice == text).map(|choice| choice as u32);
        exact.or_else(|| {
            Self::opening_choice(gene, text)
                .filter(|(_, rest)| rest.trim().is_empty())
                .map(|(choice, _)| choice)
        })
    }

    /// Genes follow one another, starting again after the last, so this reads several genotypes too.
    fn read(&self, text: &str) -> Result<Genome, String> {
        let text = as_python(text);
        let (mut rest, mut genes) = (text.as_str(), vec![]);
        while let Some(next) = rest.chars().next() {
            let gene = &self.genes()[genes.len() % self.genes().len()];
            rest = match Self::opening_choice(gene, rest) {
                Some((choice, after)) => {
                    genes.push(choice);
                    after
                }
                None if next.is_whitespace() || ",;()[]{}\"'".contains(next) => &rest[next.len_utf8()..],
                None => {
                    return Err(format!(
                        "`{}` is not {}",
                        words::shorten(rest, 12),
                        words::or(&gene.choices)
                    ));
                }
            };
        }
        Ok(genes)
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((Number::Share, self.0.tests.len()))
    }

    fn range(&self) -> Option<(f64, f64)> {
        Some((0.0, 1.0))
    }

    fn among(&self, genotype: &[u32], _: &[Genome]) -> Figure {
        let (lines, results) = (self.lines(genotype), self.0.results(genotype).unwrap_or_default());
        let patched: std::collections::BTreeSet<usize> = self.genes().iter().map(|gene| gene.line).collect();
        let line = |number: usize| {
            Some(CodeLine { number, code: lines.get(number - 1)?.clone(), ..CodeLine::default() })
        };
        let mut listing = Listing { lines: patched.into_iter().filter_map(line).take(MOST_SHOWN).collect() };
        for (test, result) in self.0.tests.iter().zip(&*results).take(MOST_SHOWN) {
            let code = Cell::from(format!("{} → {}", brief(&test.written.call), brief(&result.returns)));
            listing.lines.push(CodeLine { code, mark: tick(result.passes), ..Default::default() });
        }
        Figure::new("Its patch, and the tests", listing)
    }

    fn assess(&self, genotype: &[u32]) -> String {
        let results = self.0.results(genotype).unwrap_or_default();
        format!(
            "its patch passes {} of the {}.",
            super::passed(&results),
            words::count(results.len(), "test")
        )
    }

    fn is_quick(&self) -> bool {
        false
    }
}

impl Form for Genotypes {
    type Answer = Vec<Genome>;

    fn wanted(&self) -> String {
        if self.0.genes().len() == 1 {
            "the choices or their numbers, or none"
        } else {
            "genotypes such as (a, b); (c, d), or none"
        }
        .into()
    }

    fn read(&self, text: &str) -> Result<Vec<Genome>, String> {
        let is_none = means_none(text) && self.0.find(0, text.trim()).is_none();
        let genes = if is_none { vec![] } else { self.0.read(text)? };
        if !genes.len().is_multiple_of(self.0.genes().len()) || (genes.is_empty() && !is_none) {
            return Err(format!("a genotype has {}", words::count(self.0.genes().len(), "gene")));
        }
        Ok(genes
            .chunks(self.0.genes().len())
            .map(<[u32]>::to_vec)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect())
    }

    fn write(&self, answer: &Vec<Genome>) -> String {
        if answer.is_empty() {
            "nothing".into()
        } else {
            words::join(answer.iter().map(|genotype| self.0.spell(genotype)), "; ")
        }
    }

    fn show(&self, answer: &Vec<Genome>) -> String {
        words::shorten(&self.write(answer), 150)
    }

    fn value(&self, answer: &Vec<Genome>) -> Value {
        Value::Set(
            answer.iter().map(|genotype| Value::Sequence(Value::texts(self.0.choices(genotype)))).collect(),
        )
    }

    fn spoil(&self, answer: &Vec<Genome>) -> Option<Vec<Genome>> {
        Some(answer.split_first().map_or(vec![vec![0; self.0.genes().len()]], |(_, rest)| rest.to_vec()))
    }

    fn locate(&self, _: &str, given: &Vec<Genome>, right: &Vec<Genome>) -> String {
        let only_in = |one: &[Genome], other: &[Genome]| {
            one.iter()
                .filter(|genotype| other.binary_search(genotype).is_err())
                .map(|genotype| format!("`{}`", self.0.spell(genotype)))
                .collect()
        };
        set_difference(only_in(right, given), only_in(given, right))
    }
}
