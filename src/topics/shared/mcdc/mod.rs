//! The lesson on one decision and its tests, whether the decision is given alone or lies in code.

mod adequacy;
mod conditions;
mod figures;
mod forms;
mod pairs;
mod suites;
mod typed;

pub use conditions::{averaging_mistakes, values_formula};
pub use forms::Vectors;
pub use typed::{Wanted, read_truth, read_vectors};

use crate::base::words;
use crate::key;
use crate::lesson::figure::Figure;
use crate::lesson::knob::Knob;
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::testing::logic::{
    self, Case, Coupling, Decision, MAX_CONDITIONS, MAX_CONDITIONS_FOR_SUITES, Pair, Variant, Vector,
    complete_suite,
};
use std::sync::OnceLock;

/// A condition with more pairs than this can be asked about, but they are not all listed.
const MOST_PAIRS: usize = 40_000;

pub struct Study {
    /// The decision's name in code, which its result ids carry. Empty where it stands alone.
    name: String,
    pub text: String,
    pub conditions: Names,
    pub own: Reading,
    /// The names of the tests that gave each case.
    pub labels: Vec<String>,
    /// The same decision and tests under the other variants.
    pub rivals: Vec<Reading>,
    /// Empty where the decision is too large for a truth table.
    pairs: Vec<Vec<Pair>>,
    /// Empty in code, where a variable may change between two conditions.
    coupling: Coupling,
}

/// A decision and its tests under one variant of MC/DC.
pub struct Reading {
    pub logic: Decision,
    pub tests: Vec<Case>,
    /// Whether its truth table can be afforded.
    has_table: bool,
    additions: OnceLock<Option<Vec<Case>>>,
    smallest: OnceLock<Option<Vec<Case>>>,
}

/// What the working of a decision goes on with.
#[derive(Default)]
pub struct Context<'a> {
    /// Full vectors whose outcome the student has the other way round.
    pub mistaken_rows: Vec<u32>,
    /// The result that gives the outcomes, where there is one.
    pub outcomes: Option<&'static str>,
    /// What to show beside the tests or the truth table.
    pub beside: Vec<&'a dyn Fn() -> Figure>,
    /// Whether it is one of too many decisions to have steps of its own.
    pub is_summed_up: bool,
}

impl Reading {
    pub fn new(logic: Decision, tests: Vec<Case>, has_table: bool) -> Self {
        Self { logic, tests, has_table, additions: OnceLock::new(), smallest: OnceLock::new() }
    }

    pub fn additions(&self) -> Option<&[Case]> {
        self.additions
            .get_or_init(|| self.has_table.then(|| complete_suite(&self.logic, &self.tests))?)
            .as_deref()
    }

    pub fn smallest(&self) -> Option<&[Case]> {
        self.smallest.get_or_init(|| complete_suite(&self.logic, &[])).as_deref()
    }

    /// The test that a typed vector stands for. A `-` needs a variant or a real test that has it.
    fn case(&self, vector: Vector) -> Option<Case> {
        let is_allowed = vector.known == self.logic.all() || self.logic.variant == Variant::ShortCircuit;
        self.tests
            .iter()
            .copied()
            .find(|test| test.vector == vector)
            .or_else(|| self.logic.case(vector).filter(|_| is_allowed))
    }

    fn cases(&self, vectors: &[Vector]) -> Vec<Case> {
        vectors
            .iter()
            .filter_map(|&vector| self.case(vector))
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect()
    }
}

impl Context<'_> {
    pub fn carry(&self, mut case: Case) -> Case {
        case.outcome ^= self.mistaken_rows.contains(&case.vector.values);
        case
    }

    fn figures(&self, first: Figure) -> Vec<Figure> {
        std::iter::once(first).chain(self.beside.iter().map(|figure| figure())).collect()
    }

    fn explain(&self, sheet: &mut Sheet, id: &str, step: impl FnOnce() -> Step) {
        if !self.is_summed_up {
            sheet.explain(id, step);
        }
    }
}

impl Study {
    /// `under` gives the decision and its tests under any variant.
    pub fn new(
        name: &str,
        text: &str,
        conditions: &[String],
        variant: Variant,
        labels: Vec<String>,
        under: impl Fn(Variant) -> Reading,
    ) -> Self {
        let own = under(variant);
        own.additions();
        let aliases = (0..)
            .zip(conditions)
            .flat_map(|(index, name)| logic::spellings(name).map(|alias| (alias, index)));
        Self {
            name: name.into(),
            text: text.into(),
            conditions: Names::new(conditions).with_aliases(aliases),
            pairs: (0..conditions.len())
                .filter(|_| own.has_table)
                .map(|condition| own.logic.pairs(condition, MOST_PAIRS + 1))
                .collect(),
            rivals: Variant::ALL
                .iter()
                .filter(|&&other| other != variant)
                .map(|&other| under(other))
                .collect(),
            coupling: if name.is_empty() { Coupling::new(conditions) } else { Coupling::default() },
            own,
            labels,
        }
    }

    pub fn id(&self, quantity: &str) -> String {
        if self.is_in_code() { format!("{quantity}.{}", self.name) } else { quantity.into() }
    }

    pub fn condition_id(&self, quantity: &str, condition: usize) -> String {
        format!("{}.{}", self.id(quantity), self.conditions[condition])
    }

    pub fn is_adequate(&self) -> bool {
        self.own.logic.shown(&self.own.tests).len() == self.conditions.len()
    }

    pub fn has_both_outcomes(&self) -> bool {
        logic::outcomes_taken(&self.own.tests) == [true; 2]
    }

    /// The conditions that have a pair at all.
    pub fn showable(&self) -> Vec<usize> {
        (0..self.pairs.len()).filter(|&condition| !self.pairs[condition].is_empty()).collect()
    }

    /// A warning if no input can give one of these vectors, and otherwise nothing.
    pub fn caveat(&self, vectors: &[Vector]) -> String {
        let warn = |&vector: &Vector| {
            let (variable, vector) = (self.coupling.obstacle(vector)?, self.write(vector));
            Some(format!(
                "That holds on paper, where conditions are independent, but no value of {variable} gives {vector}."
            ))
        };
        vectors.iter().find_map(warn).unwrap_or_default()
    }

    fn is_in_code(&self) -> bool {
        !self.name.is_empty()
    }

    /// ` in D1`, or nothing.
    fn place(&self, preposition: &str) -> String {
        if self.is_in_code() { format!(" {preposition} {}", self.name) } else { String::new() }
    }

    fn write(&self, vector: Vector) -> String {
        vector.write(self.conditions.len())
    }

    fn list(&self, conditions: u32) -> String {
        words::and(
            crate::base::bits::ones([u64::from(conditions)]).map(|condition| &self.conditions[condition]),
        )
    }
}

pub fn omit_suites(sheet: &mut Sheet) {
    sheet.omit(format!(
        "The fewest tests are worked out only for up to {MAX_CONDITIONS_FOR_SUITES} conditions."
    ));
}

fn omit_tables(sheet: &mut Sheet) {
    sheet.omit(format!(
        "Pairs and tests to add are left out for a decision of over {MAX_CONDITIONS} conditions, and once the \
         earlier truth tables have grown too large."
    ));
}

/// The convention in force, as a question states it.
pub fn convention(variant: Variant) -> &'static str {
    match variant {
        Variant::UniqueCause => {
            "Unique-cause MC/DC: a condition flips, the outcome flips, and every other condition stays the \
             same."
        }
        Variant::Masking => {
            "Masking MC/DC: a condition flips, the outcome flips, and in both tests that condition decides \
             the outcome. Others may change."
        }
        Variant::ShortCircuit => {
            "Short-circuit MC/DC: a condition flips, the outcome flips, and the others that both tests \
             evaluate stay the same. A skipped one is -."
        }
    }
}

pub fn variant_knob(variant: Variant) -> Knob {
    Knob::choice("MC/DC variant", key!["mcdc"], Variant::NAMES, variant.name()).convention()
}

pub fn truth(is_true: bool) -> &'static str {
    if is_true { "true" } else { "false" }
}
