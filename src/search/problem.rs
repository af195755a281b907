//! What an algorithm needs to know of a problem, and the one place that counts evaluations.

use super::tree::Primitives;
use super::{Genome, Goal};
use crate::base::dice::Dice;

/// The most [`Problem::effort`] that one exercise may take.
pub const MAX_EFFORT: u64 = 3_500_000_000;

pub trait Problem: Send + Sync {
    fn space(&self) -> &Space;

    fn goal(&self) -> Goal {
        Goal::Max
    }

    /// The fitness, or why this genome has none.
    fn fitness(&self, genome: &[u32]) -> Result<f64, String>;

    /// About how many nanoseconds one evaluation takes. It is an estimate and never a measurement,
    /// so that every machine accepts the same files.
    fn effort(&self) -> usize {
        self.space().genes()
    }

    /// What so many evaluations and the search around them count for in `Progress::spend`.
    fn units(&self, evaluations: usize) -> u64 {
        (evaluations * (10 + (self.effort() + self.space().genes()) / 10)) as u64
    }

    /// Whether `a` is better than `b`. A problem may know of differences that a float loses.
    fn prefers(&self, a: &Individual, b: &Individual) -> bool {
        self.goal().prefers(&a.fitness, &b.fitness)
    }

    /// For a problem that has two aims, how a genome does at each.
    fn objectives(&self, _genome: &[u32]) -> Option<[(f64, Goal); 2]> {
        None
    }

    /// Whether a permutation is a round trip, whose neighbours reverse a stretch of it (2-opt).
    fn is_a_tour(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Space {
    Permutation(usize),
    /// How many alleles each gene has.
    Choices(Vec<usize>),
    /// Genes whose alleles are numbers in order.
    Ranges(Vec<Range>),
    Trees(Primitives),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Range {
    pub size: usize,
    /// How far a neighbour may lie.
    pub strides: Vec<u32>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Individual {
    pub genome: Genome,
    pub fitness: f64,
}

/// Counts evaluations and remembers the best individual ever seen.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ledger {
    pub evaluations: usize,
    pub best: Individual,
    /// Which evaluation found the best, from 1.
    pub found_after: usize,
}

impl Space {
    /// For trees, the most that there may be.
    pub fn genes(&self) -> usize {
        match self {
            Self::Permutation(length) => *length,
            Self::Choices(sizes) => sizes.len(),
            Self::Ranges(ranges) => ranges.len(),
            Self::Trees(primitives) => primitives.most_nodes,
        }
    }

    pub fn alleles(&self, position: usize) -> usize {
        match self {
            Self::Permutation(length) => *length,
            Self::Choices(sizes) => sizes[position],
            Self::Ranges(ranges) => ranges[position].size,
            Self::Trees(primitives) => primitives.functions.len() + primitives.terminals.len(),
        }
    }

    pub fn random(&self, dice: &mut Dice) -> Genome {
        match self {
            Self::Permutation(length) => {
                dice.permutation(*length).into_iter().map(|gene| gene as u32).collect()
            }
            // Ramped half-and-half.
            Self::Trees(primitives) => primitives.random(1 + dice.below(3), dice.chance(0.5), dice),
            _ => (0..self.genes()).map(|at| dice.below(self.alleles(at)) as u32).collect(),
        }
    }
}

impl Ledger {
    #[inline]
    pub fn evaluate(&mut self, problem: &dyn Problem, genome: &[u32]) -> Result<f64, String> {
        let fitness = problem.fitness(genome)?;
        if self.evaluations == 0 || problem.goal().prefers(&fitness, &self.best.fitness) {
            (self.best.fitness, self.found_after) = (fitness, self.evaluations + 1);
            genome.clone_into(&mut self.best.genome);
        }
        self.evaluations += 1;
        Ok(fitness)
    }
}
