//! Crossover and mutation in lessons: their keys, their descriptions and their usual mistakes.

mod keys;
pub mod trees;
mod tutor;
mod wording;

pub use keys::{VariationKeys, misfit};
pub use wording::{mask, new_genes, numbered, rule, title};

use crate::lesson::figure::{Cell, Role, Strip, Strips};
use crate::search::variation::{Operator, Origin, Traced, Variation, number_cycles, traced};
use crate::search::{Genome, tree};

/// A longer genotype is cut short in a figure.
pub const MOST_GENES: usize = 60;

/// Names the allele at a position.
pub type Namer<'a> = &'a dyn Fn(usize, u32) -> String;

/// One operator applied to its parents.
#[derive(Debug, Clone)]
pub struct Application {
    pub variation: Variation,
    /// One for a mutation and two for a crossover, with their names.
    pub parents: Vec<(String, Genome)>,
}

pub fn gene_cells(genes: &[Traced], name: Namer) -> Vec<Cell> {
    let role = |origin| match origin {
        Origin::First => Role::ParentA,
        Origin::Second => Role::ParentB,
        Origin::Mutation => Role::Mutated,
    };
    let cells = genes.iter().enumerate().take(MOST_GENES).map(|(at, gene)| {
        let mut cell = Cell::new(name(at, gene.allele), role(gene.origin));
        cell.arity = tree::arity(gene.allele);
        cell
    });
    cells.chain((genes.len() > MOST_GENES).then(|| Cell::new("…", Role::Muted))).collect()
}

pub fn strip(label: &str, genes: Vec<Cell>) -> Strip {
    Strip { label: label.into(), genes, note: Cell::default() }
}

pub fn genome(indices: &[usize]) -> Genome {
    indices.iter().map(|&index| index as u32).collect()
}

pub fn indices(genome: &[u32]) -> Vec<usize> {
    genome.iter().map(|&allele| allele as usize).collect()
}

impl Application {
    /// A mutation's parent is its own mate.
    pub fn parent(&self, side: usize) -> &[u32] {
        &self.parents[side % self.parents.len()].1
    }

    pub fn pair(&self) -> [&[u32]; 2] {
        [self.parent(0), self.parent(1)]
    }

    /// The first child, or with `exchanged` the second, with where each gene came from.
    pub fn child(&self, exchanged: bool) -> Vec<Traced> {
        let (first, second) = (traced(self.parent(0), Origin::First), traced(self.parent(1), Origin::Second));
        self.variation.child([&first, &second], exchanged.into())
    }

    /// A child as the answer to a question.
    pub fn answer(&self, exchanged: bool) -> Vec<usize> {
        indices(&self.variation.child(self.pair(), exchanged.into()))
    }

    /// The parents with their cuts and mask, then each named child, which waits for its result.
    pub fn strips(&self, name: Namer, children: &[(&str, Option<&str>)]) -> Strips {
        let parents = self.parents.iter().zip([Origin::First, Origin::Second]);
        let mut strips: Vec<Strip> = parents
            .map(|((label, genome), origin)| strip(label, gene_cells(&traced(genome, origin), name)))
            .collect();
        let gated = |cells: Vec<Cell>, gate: Option<&str>| {
            cells.into_iter().map(|cell| gate.into_iter().fold(cell, Cell::after)).collect()
        };
        if self.variation.operator == Operator::Uniform {
            strips.push(strip(
                "mask",
                self.variation
                    .mask
                    .iter()
                    .take(MOST_GENES)
                    .map(|&bit| Cell::new(u8::from(bit), Role::Muted))
                    .collect(),
            ));
        }
        if let (Operator::Cycle, Some((_, gate))) = (self.variation.operator, children.first()) {
            let mut cycles = vec![];
            number_cycles(self.parent(0), self.parent(1), &mut cycles);
            strips.push(strip(
                "cycle",
                gated(
                    cycles.iter().take(MOST_GENES).map(|cycle| Cell::new(cycle, Role::Muted)).collect(),
                    *gate,
                ),
            ));
        }
        strips.extend(children.iter().enumerate().map(|(index, (label, gate))| {
            strip(label, gated(gene_cells(&self.child(index == 1), name), *gate))
        }));
        Strips { strips, cuts: self.variation.cuts.clone() }
    }
}
