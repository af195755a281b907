//! What an algorithm needs to know of a problem, and the one place that counts evaluations.

use super::{Genome, Goal};
use crate::base::dice::Dice;

pub trait Problem: Send + Sync {
    fn space(&self) -> &Space;

    fn goal(&self) -> Goal {
        Goal::Max
    }

    /// The fitness, or why this genome has none.
    fn fitness(&self, genome: &[u32]) -> Result<f64, String>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Space {
    Permutation(usize),
    /// How many alleles each gene has.
    Choices(Vec<usize>),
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
}

impl Space {
    pub fn genes(&self) -> usize {
        match self {
            Self::Permutation(length) => *length,
            Self::Choices(sizes) => sizes.len(),
        }
    }

    pub fn alleles(&self, position: usize) -> usize {
        match self {
            Self::Permutation(length) => *length,
            Self::Choices(sizes) => sizes[position],
        }
    }

    pub fn random(&self, dice: &mut Dice) -> Genome {
        match self {
            Self::Permutation(length) => {
                dice.permutation(*length).into_iter().map(|gene| gene as u32).collect()
            }
            Self::Choices(sizes) => sizes.iter().map(|&size| dice.below(size) as u32).collect(),
        }
    }
}

impl Ledger {
    #[inline]
    pub fn evaluate(&mut self, problem: &dyn Problem, genome: &[u32]) -> Result<f64, String> {
        let fitness = problem.fitness(genome)?;
        if self.evaluations == 0 || problem.goal().prefers(&fitness, &self.best.fitness) {
            self.best.fitness = fitness;
            genome.clone_into(&mut self.best.genome);
        }
        self.evaluations += 1;
        Ok(fitness)
    }
}
