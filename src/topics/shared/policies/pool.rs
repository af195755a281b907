//! Parents and offspring with their fitness, and who survives of them.

use crate::base::ratio::{self, Ratio};
use crate::base::words;
use crate::notation::names::Names;
use crate::search::Goal;
use crate::search::replacement::{Quota, Replacement, could_survive, survivors};
use crate::topics::shared::MOST_SHOWN;
use num_bigint::BigInt;
use num_integer::Integer;

pub struct Pool {
    /// The parents first.
    pub names: Names,
    pub fitness: Vec<Ratio>,
    /// The result that gives each fitness, unless the file does.
    pub sources: Vec<String>,
    pub parents: usize,
    pub goal: Goal,
    /// Each fitness over `denominator`. Whole numbers add up far faster than fractions.
    numerators: Vec<BigInt>,
    denominator: BigInt,
    /// Small numbers in the same order as the fitness, to sort by.
    pub(super) levels: Vec<usize>,
}

impl Pool {
    pub fn new(names: &Names, fitness: Vec<Ratio>, parents: usize, goal: Goal) -> Self {
        // Taking the remainder first keeps the numbers of the gcd small.
        let widen = |common: BigInt, value: &Ratio| {
            value.denom() / value.denom().gcd(&(&common % value.denom())) * common
        };
        let denominator = fitness.iter().fold(BigInt::from(1), widen);
        let numerators: Vec<BigInt> =
            fitness.iter().map(|value| &denominator / value.denom() * value.numer()).collect();
        let mut rising: Vec<&BigInt> = numerators.iter().collect();
        rising.sort_unstable();
        let levels = numerators.iter().map(|own| rising.partition_point(|&other| other < own)).collect();
        Self {
            names: names.clone(),
            fitness,
            sources: vec![],
            parents,
            goal,
            numerators,
            denominator,
            levels,
        }
    }

    pub fn given_by(self, sources: Vec<String>) -> Self {
        Self { sources, ..self }
    }

    pub(super) fn everyone(&self) -> std::ops::Range<usize> {
        0..self.fitness.len()
    }

    pub(super) fn quotas(&self, rule: Replacement) -> Option<Vec<Quota>> {
        rule.quotas(self.parents, self.fitness.len() - self.parents, self.parents)
    }

    pub(super) fn next(&self, rule: Replacement) -> Option<Vec<usize>> {
        Some(survivors(&self.quotas(rule)?, &self.levels, self.goal))
    }

    /// Whether the policy keeps these, however it breaks ties.
    pub(super) fn could_keep(&self, rule: Replacement, members: &[usize]) -> bool {
        self.quotas(rule).is_some_and(|quotas| could_survive(members, &quotas, &self.levels, self.goal))
    }

    pub(super) fn mean_formula(&self, members: &[usize]) -> String {
        let terms = summarised(members.into(), |member| ratio::exact(&self.fitness[member]));
        format!("({}) / {}", words::chain(terms, " + "), members.len())
    }

    pub(super) fn total(&self, members: &[usize]) -> Ratio {
        Ratio::new(members.iter().map(|&member| &self.numerators[member]).sum(), self.denominator.clone())
    }

    pub(super) fn mean(&self, members: &[usize]) -> Ratio {
        self.total(members) / ratio::whole(members.len())
    }

    pub(super) fn describe(&self, member: usize) -> String {
        format!("{} ({})", self.names[member], ratio::decimal(&self.fitness[member]))
    }

    /// Best first, each with its fitness.
    pub(super) fn ranked(&self, members: impl IntoIterator<Item = usize>) -> impl Iterator<Item = String> {
        summarised(self.goal.ranking(&self.levels, members), |member| self.describe(member))
    }
}

/// A sentence leaves out the middle of a long list, so that is not written at all.
fn summarised(members: Vec<usize>, write: impl Fn(usize) -> String) -> impl Iterator<Item = String> {
    let hidden = MOST_SHOWN..members.len().saturating_sub(MOST_SHOWN);
    let entry = move |(place, member)| if hidden.contains(&place) { String::new() } else { write(member) };
    members.into_iter().enumerate().map(entry)
}
