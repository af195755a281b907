//! Schemata, and Holland's schema theorem.

use crate::base::ratio::{Ratio, share, whole};

/// A fixed allele, or `None` for a wildcard, at each position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schema(pub Vec<Option<u32>>);

impl Schema {
    /// Counted from 0.
    pub fn fixed_positions(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&at| self.0[at].is_some()).collect()
    }

    pub fn order(&self) -> usize {
        self.fixed_positions().len()
    }

    pub fn defining_length(&self) -> usize {
        let fixed = self.fixed_positions();
        fixed.first().zip(fixed.last()).map_or(0, |(first, last)| last - first)
    }

    pub fn matches(&self, genome: &[u32]) -> bool {
        self.0.iter().zip(genome).all(|(fixed, gene)| fixed.is_none_or(|fixed| fixed == *gene))
    }
}

/// The least chance that an instance survives one-point crossover, and its chance under mutation.
pub fn survival(
    defining_length: &Ratio,
    order: usize,
    length: usize,
    crossover_rate: &Ratio,
    mutation_rate: &Ratio,
) -> [Ratio; 2] {
    let cut_inside = defining_length * share(1, length.max(2) - 1);
    [whole(1) - crossover_rate * cut_inside, num_traits::pow(whole(1) - mutation_rate, order)]
}
