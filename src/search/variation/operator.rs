//! The operators by name, and what each can work on.

use crate::search::problem::Space;

crate::named_choices! {
    Operator {
        OnePoint "one-point" TwoPoint "two-point" Uniform "uniform" Order "order" Pmx "pmx" Cycle "cycle"
        BitFlip "bit-flip" Reset "reset" Swap "swap" Insert "insert" Inversion "inversion"
        Arithmetic "arithmetic" Creep "creep" Subtree "subtree" TreeOnePoint "tree-one-point" TreeUniform "tree-uniform"
        SubtreeMutation "subtree-mutation" NodeReplacement "node-replacement"
    }
}

impl Operator {
    pub fn is_crossover(self) -> bool {
        use Operator as O;
        matches!(
            self,
            O::OnePoint
                | O::TwoPoint
                | O::Uniform
                | O::Arithmetic
                | O::Subtree
                | O::TreeOnePoint
                | O::TreeUniform
        ) || self.needs_permutations()
    }

    /// How many parents it takes, and so how many children it makes.
    pub fn parents(self) -> usize {
        1 + usize::from(self.is_crossover())
    }

    /// Whether it works only where two trees have the same shape.
    pub fn needs_common_region(self) -> bool {
        matches!(self, Self::TreeOnePoint | Self::TreeUniform)
    }

    pub fn needs_permutations(self) -> bool {
        matches!(self, Self::Order | Self::Pmx | Self::Cycle)
    }

    pub fn needs_trees(self) -> bool {
        matches!(
            self,
            Self::Subtree
                | Self::TreeOnePoint
                | Self::TreeUniform
                | Self::SubtreeMutation
                | Self::NodeReplacement
        )
    }

    pub fn needs_numbers(self) -> bool {
        matches!(self, Self::Arithmetic | Self::Creep)
    }

    fn only_moves_genes(self) -> bool {
        matches!(self, Self::Swap | Self::Insert | Self::Inversion)
    }

    /// Whether every child that it makes of members of the space is in the space.
    pub fn fits(self, space: &Space) -> bool {
        match space {
            Space::Trees(_) => self.needs_trees(),
            Space::Permutation(_) => self.needs_permutations() || self.only_moves_genes(),
            _ if self == Self::OnePoint => space.genes() > 1,
            Space::Choices(sizes) if self.only_moves_genes() => {
                sizes.windows(2).all(|pair| pair[0] == pair[1])
            }
            Space::Choices(sizes) if self == Self::BitFlip => sizes.iter().all(|&size| size == 2),
            _ if self.needs_numbers() => matches!(space, Space::Ranges(_)),
            _ => matches!(self, Self::TwoPoint | Self::Uniform | Self::Reset),
        }
    }

    pub fn cut_count(self) -> usize {
        match self {
            Self::OnePoint => 1,
            Self::TwoPoint | Self::Order | Self::Pmx | Self::Inversion => 2,
            _ => 0,
        }
    }
}
