//! Metaheuristics: operators, algorithms and the problems that they run on.

pub mod adaptive;
pub mod avm;
pub mod ga;
pub mod landscape;
pub mod local;
pub mod neighbourhood;
pub mod pareto;
pub mod problem;
pub mod problems;
pub mod replacement;
pub mod run;
pub mod schema;
pub mod selection;
pub mod statistics;
pub mod takeover;
pub mod tree;
pub mod variation;

use std::cmp::Ordering;

/// Each gene is the index of an allele.
pub type Genome = Vec<u32>;

crate::named_choices! {
    /// Whether a higher or a lower fitness is better.
    Goal { Max "max" Min "min" }
}

#[expect(clippy::derivable_impls, reason = "the macro cannot mark a variant as the default")]
impl Default for Goal {
    fn default() -> Self {
        Self::Max
    }
}

impl Goal {
    /// Orders the better value first.
    #[inline]
    pub fn rank<T: PartialOrd>(self, a: &T, b: &T) -> Ordering {
        if self == Self::Max { b.partial_cmp(a) } else { a.partial_cmp(b) }.unwrap_or(Ordering::Equal)
    }

    #[inline]
    pub fn prefers<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        if self == Self::Max { a > b } else { a < b }
    }

    /// The members from best to worst. Equals keep their order.
    pub fn ranking<T: PartialOrd>(
        self,
        fitness: &[T],
        members: impl IntoIterator<Item = usize>,
    ) -> Vec<usize> {
        let mut ranking: Vec<usize> = members.into_iter().collect();
        ranking.sort_by(|&a, &b| self.rank(&fitness[a], &fitness[b]));
        ranking
    }

    /// The first of the best members.
    pub fn best<T: PartialOrd>(
        self,
        fitness: &[T],
        members: impl IntoIterator<Item = usize>,
    ) -> Option<usize> {
        members.into_iter().min_by(|&a, &b| self.rank(&fitness[a], &fitness[b]))
    }

    pub fn opposite(self) -> Self {
        if self == Self::Max { Self::Min } else { Self::Max }
    }

    /// Which values are better.
    pub fn better(self) -> &'static str {
        if self == Self::Max { "higher" } else { "lower" }
    }
}
