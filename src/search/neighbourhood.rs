//! The solutions that are one move away.

use super::problem::{Problem, Space};
use crate::base::dice::Dice;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// Gives the gene at a position this allele.
    Set(usize, u32),
    Swap(usize, usize),
    /// Reverses from one position to the other, both included.
    Reverse(usize, usize),
}

/// Moves are numbered, so that a large neighbourhood is never listed. Some numbers are no move.
#[derive(Clone, Copy)]
pub struct Neighbourhood<'a> {
    space: &'a Space,
    reverses: bool,
    per_gene: usize,
}

impl Move {
    pub fn apply(self, genome: &mut [u32]) {
        match self {
            Self::Set(at, allele) => genome[at] = allele,
            Self::Swap(a, b) => genome.swap(a, b),
            Self::Reverse(from, to) => genome[from..=to].reverse(),
        }
    }
}

impl<'a> Neighbourhood<'a> {
    pub fn of(problem: &'a dyn Problem) -> Self {
        let space = problem.space();
        let per_gene = match space {
            Space::Permutation(length) => *length,
            Space::Choices(sizes) => sizes.iter().copied().max().unwrap_or(0),
            Space::Ranges(ranges) => 2 * ranges.iter().map(|range| range.strides.len()).max().unwrap_or(0),
            Space::Trees(_) => 0,
        };
        Self { space, reverses: problem.is_a_tour(), per_gene }
    }

    /// No solution has fewer neighbours than this.
    pub fn fewest(self) -> usize {
        match self.space {
            Space::Permutation(length) => length * (length - 1) / 2,
            Space::Choices(sizes) => sizes.iter().map(|size| size - 1).sum(),
            Space::Ranges(ranges) => ranges.iter().filter(|range| range.size > 1).count(),
            Space::Trees(_) => 0,
        }
    }

    fn numbers(self) -> usize {
        self.space.genes() * self.per_gene
    }

    /// Gene by gene; a number goes down before it goes up.
    fn nth(self, genome: &[u32], number: usize) -> Option<Move> {
        let (at, option) = (number / self.per_gene, number % self.per_gene);
        match self.space {
            Space::Permutation(_) if self.reverses => (at < option).then_some(Move::Reverse(at, option)),
            Space::Permutation(_) => (at < option).then_some(Move::Swap(at, option)),
            Space::Choices(sizes) => {
                (option < sizes[at] && option as u32 != genome[at]).then_some(Move::Set(at, option as u32))
            }
            Space::Ranges(ranges) => {
                let stride = *ranges[at].strides.get(option / 2)?;
                let moved = if option % 2 == 0 {
                    genome[at].checked_sub(stride)
                } else {
                    genome[at].checked_add(stride)
                };
                moved
                    .filter(|&allele| (allele as usize) < ranges[at].size)
                    .map(|allele| Move::Set(at, allele))
            }
            Space::Trees(_) => None,
        }
    }

    pub fn in_order(self, genome: &'a [u32]) -> impl Iterator<Item = Move> {
        (0..self.numbers()).filter_map(move |number| self.nth(genome, number))
    }

    /// Every move once, in a random order.
    pub fn shuffled(self, genome: &'a [u32], dice: &mut Dice) -> impl Iterator<Item = Move> {
        // Fisher and Yates's shuffle, keeping only the places that it has disturbed.
        let (mut moved, total) = (std::collections::HashMap::new(), self.numbers());
        let numbers = (0..total).map(move |done| {
            let place = done + dice.below(total - done);
            let first = moved.remove(&done).unwrap_or(done);
            if place == done { first } else { moved.insert(place, first).unwrap_or(place) }
        });
        numbers.filter_map(move |number| self.nth(genome, number))
    }
}
