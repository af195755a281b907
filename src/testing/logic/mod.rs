//! Boolean decisions and MC/DC.

mod coupling;
mod formula;
mod parse;
mod suite;
mod tokens;

pub use coupling::Coupling;
pub use formula::{Formula, Vector};
pub use parse::parse;
pub use suite::{MAX_CONDITIONS_FOR_SUITES, complete_suite};
pub use tokens::spellings;

use indexmap::{IndexMap, IndexSet};
use std::sync::{Arc, OnceLock};

/// The most for which a whole truth table is made.
pub const MAX_CONDITIONS: usize = 16;

crate::named_choices! {
    /// When two tests show a condition's effect.
    Variant { UniqueCause "unique-cause" Masking "masking" ShortCircuit "short-circuit" }
}

/// A test as one variant of MC/DC sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Case {
    pub vector: Vector,
    pub outcome: bool,
    /// The conditions that would flip the outcome alone. Only masking needs them.
    decisive: u32,
}

/// The test with the condition true, then the one with it false.
pub type Pair = [Vector; 2];

/// Why two tests do not show a condition's effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    NotFlipped,
    SameOutcome,
    /// These other conditions flip too.
    OthersChange(u32),
    /// In this test the condition does not determine the outcome.
    Masked(Vector),
}

#[derive(Debug, Clone)]
pub struct Decision {
    pub formula: Formula,
    pub conditions: usize,
    pub variant: Variant,
    table: OnceLock<Vec<Case>>,
    /// What the formula gives for each full vector, once any variant has needed them all.
    runs: Arc<OnceLock<Vec<(bool, u32)>>>,
}

impl Decision {
    pub fn new(formula: Formula, conditions: usize, variant: Variant) -> Self {
        Self { formula, conditions, variant, table: OnceLock::new(), runs: Arc::default() }
    }

    pub fn under(&self, variant: Variant) -> Self {
        Self { runs: self.runs.clone(), ..Self::new(self.formula.clone(), self.conditions, variant) }
    }

    pub fn all(&self) -> u32 {
        u32::MAX.checked_shr(32 - self.conditions as u32).unwrap_or(0)
    }

    fn run(&self, values: u32) -> (bool, u32) {
        self.runs.get().map_or_else(|| self.formula.run(values), |runs| runs[values as usize])
    }

    /// Every full vector, from all true to all false.
    pub fn full_vectors(&self) -> impl Iterator<Item = Vector> {
        self.runs.get_or_init(|| (0..=self.all()).map(|values| self.formula.run(values)).collect());
        (0..=self.all())
            .map(|row| Vector { known: self.all(), values: (!row).reverse_bits() >> (32 - self.conditions) })
    }

    /// The test that a vector stands for, unless it lacks a value that has to be evaluated.
    pub fn case(&self, vector: Vector) -> Option<Case> {
        let (outcome, evaluated) = self.run(vector.values);
        (evaluated & !vector.known == 0).then(|| self.observed(vector, evaluated, outcome))
    }

    /// A test whose outcome is known, with the conditions that short-circuit evaluation reached.
    pub fn observed(&self, vector: Vector, evaluated: u32, outcome: bool) -> Case {
        match self.variant {
            Variant::UniqueCause => Case { vector, outcome, decisive: 0 },
            Variant::ShortCircuit => Case { vector: vector.only(evaluated), outcome, decisive: 0 },
            Variant::Masking => {
                let flips = |values: u32, bit: u32| if self.run(values ^ bit).0 == outcome { 0 } else { bit };
                let decisive_in = |values: u32| {
                    (0..self.conditions).fold(0, |found, condition| found | flips(values, 1 << condition))
                };
                let completions = vector.completions(self.all()).take(1 << 12);
                Case {
                    vector,
                    outcome,
                    decisive: completions.fold(0, |found, values| found | decisive_in(values)),
                }
            }
        }
    }

    /// The distinct tests that there are, in the order of a truth table.
    pub fn table(&self) -> &[Case] {
        self.table.get_or_init(|| {
            self.full_vectors()
                .filter_map(|vector| self.case(vector))
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect()
        })
    }

    pub fn flaw(&self, condition: usize, a: &Case, b: &Case) -> Option<Flaw> {
        let (bit, flipped) = (1 << condition, a.vector.differences(b.vector));
        if flipped & bit == 0 {
            Some(Flaw::NotFlipped)
        } else if a.outcome == b.outcome {
            Some(Flaw::SameOutcome)
        } else if self.variant == Variant::Masking {
            [a, b].into_iter().find(|case| case.decisive & bit == 0).map(|case| Flaw::Masked(case.vector))
        } else {
            (flipped != bit).then_some(Flaw::OthersChange(flipped & !bit))
        }
    }

    /// The first two of the tests that show the condition's effect: with it true, then false.
    pub fn shown_by(&self, condition: usize, tests: &[Case]) -> Option<(usize, usize)> {
        let with = |truth: bool| {
            tests.iter().enumerate().filter(move |(_, test)| test.vector.get(condition) == Some(truth))
        };
        let mut partners: IndexMap<Case, usize> = IndexMap::new();
        for (index, test) in with(false) {
            partners.entry(*test).or_insert(index);
        }
        // Among full vectors a test has one unique-cause partner, which saves trying them all.
        let is_unique =
            self.variant == Variant::UniqueCause && tests.iter().all(|test| test.vector.known == self.all());
        let partner = |test: &Case| match is_unique {
            true => partners.get(&Case {
                vector: test.vector.flipped(condition),
                outcome: !test.outcome,
                ..*test
            }),
            false if self.variant == Variant::Masking && test.decisive >> condition & 1 == 0 => None,
            false => partners
                .keys()
                .position(|other| self.flaw(condition, test, other).is_none())
                .map(|at| &partners[at]),
        };
        with(true).find_map(|(index, test)| Some((index, *partner(test)?)))
    }

    pub fn shown(&self, tests: &[Case]) -> Vec<usize> {
        (0..self.conditions).filter(|&condition| self.shown_by(condition, tests).is_some()).collect()
    }

    /// Up to `most` of a condition's independence pairs.
    pub fn pairs(&self, condition: usize, most: usize) -> Vec<Pair> {
        let bit = 1 << condition;
        if self.variant == Variant::Masking {
            let decisive = |truth| {
                self.table()
                    .iter()
                    .filter(move |case| case.decisive & bit != 0 && case.vector.get(condition) == Some(truth))
            };
            let partners: Vec<&Case> = decisive(false).collect();
            let pairs = decisive(true).flat_map(|a| {
                partners.iter().filter(|b| b.outcome != a.outcome).map(|b| [a.vector, b.vector])
            });
            return pairs.take(most).collect();
        }
        // Two short-circuited tests agree on all else exactly when one full vector extends both.
        let mut pairs = IndexSet::new();
        for vector in self.full_vectors().filter(|vector| vector.values & bit != 0) {
            let cases = self.case(vector).zip(self.case(vector.flipped(condition)));
            pairs.extend(cases.filter(|(a, b)| a.outcome != b.outcome).map(|(a, b)| [a.vector, b.vector]));
            if pairs.len() >= most {
                break;
            }
        }
        pairs.into_iter().collect()
    }
}

/// Which of true and false a condition takes in some test.
pub fn values_taken(condition: usize, tests: &[Case]) -> [bool; 2] {
    [true, false].map(|truth| tests.iter().any(|test| test.vector.get(condition) == Some(truth)))
}

/// Which of true and false the decision takes in some test.
pub fn outcomes_taken(tests: &[Case]) -> [bool; 2] {
    [true, false].map(|truth| tests.iter().any(|test| test.outcome == truth))
}
