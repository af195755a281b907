//! The hooks that watch a program run.

use super::runtime::fingerprint::{Digester, Fingerprint};
use super::runtime::machine::State;
use super::runtime::repr;
use super::runtime::value::Value;
use super::tree::CmpOp;
use num_bigint::BigInt;
use std::sync::Arc;

const PREVIEW_CHARACTERS: usize = 40;

/// Watches a program run. Sites are indices into the module's statements and decisions.
pub trait Tracer {
    /// A statement starts.
    fn statement(&mut self, site: usize);
    /// A statement that heads no block has ended without raising.
    fn finished(&mut self, site: usize, frame: &Frame);
    /// A decision has its outcome.
    fn decision(&mut self, site: usize, evaluation: Evaluation, frame: &Frame);
    /// What the conditions of a decision compared, just before its outcome is reported. Only a
    /// [`super::Program::measuring`] reports this.
    fn compared(&mut self, _site: usize, _comparisons: &[Comparison]) {}
    /// Whether the conditions that Python skips are to be worked out too.
    fn wants_skipped_conditions(&self) -> bool {
        true
    }
}

/// One evaluation of a decision. Bit `i` of each mask belongs to its condition `i`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Evaluation {
    /// The conditions that Python evaluated.
    pub evaluated: u32,
    /// Those, and the skipped ones that could be worked out without raising or any effect.
    pub known: u32,
    pub values: u32,
    pub outcome: bool,
}

/// These are copied whole from a table. One that is written field by field is slow to read at once.
impl Evaluation {
    #[inline(always)]
    pub(super) fn of_loop(outcome: bool) -> Self {
        static BOTH: [Evaluation; 2] = [Evaluation::of(0, false), Evaluation::of(0, true)];
        BOTH[usize::from(outcome)]
    }

    #[inline(always)]
    pub(super) fn of_one(outcome: bool) -> Self {
        static BOTH: [Evaluation; 2] = [Evaluation::of(1, false), Evaluation::of(1, true)];
        BOTH[usize::from(outcome)]
    }

    const fn of(conditions: u32, outcome: bool) -> Self {
        Self { evaluated: conditions, known: conditions, values: conditions & outcome as u32, outcome }
    }
}

/// One link of a condition: `a < b < c` has two. A condition that compares nothing has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    pub condition: usize,
    /// Its place in the chain, from 0.
    pub link: usize,
    pub left: Term,
    pub operator: CmpOp,
    pub right: Term,
    pub holds: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Term {
    Bool(bool),
    Int(BigInt),
    Float(f64),
    Text(String),
    /// The start of the `repr` of anything else.
    Other(String),
}

/// The state of the function that is running.
pub struct Frame<'a> {
    pub(super) names: &'a Arc<[String]>,
    pub(super) state: &'a State,
    /// The variables of a generator that are not on the stack.
    pub(super) paused: Option<&'a [Value]>,
}

impl Frame<'_> {
    /// Each assigned variable with the start of its `repr`.
    pub fn variables(&self) -> Vec<(String, String)> {
        let is_assigned = |value: &Value| {
            if let Value::Shared(shared) = value { shared.read().is_bound() } else { value.is_bound() }
        };
        let assigned = self.named().filter(|(_, value)| is_assigned(value));
        assigned.map(|(name, value)| (name.clone(), repr::preview(None, value, PREVIEW_CHARACTERS))).collect()
    }

    /// The start of the `repr` of what the statement has just returned or yielded.
    pub fn returned(&self) -> Option<String> {
        self.state.returned.is_bound().then(|| repr::preview(None, &self.state.returned, PREVIEW_CHARACTERS))
    }

    /// A digest of the variables, the globals and what is being returned, and how many values that took.
    pub fn fingerprint(&self) -> (Fingerprint, u64) {
        let named = self.named().map(|(_, value)| value);
        let mut digester = Digester::default();
        let digest =
            digester.sequence(0, named.chain(&self.state.globals).chain(self.state.returned.given()));
        (digest, digester.values_read)
    }

    fn named(&self) -> impl Iterator<Item = (&String, &Value)> {
        let values = self.paused.unwrap_or_else(|| &self.state.stack[self.state.base..]);
        self.names.iter().zip(values).filter(|(name, _)| !name.is_empty())
    }
}

impl From<&Value> for Term {
    fn from(value: &Value) -> Self {
        match (value, value.any_int()) {
            (Value::Bool(truth), _) => Self::Bool(*truth),
            (_, Some(number)) if number.bits() <= 1024 => Self::Int(number.into_owned()),
            (Value::Float(number), _) => Self::Float(*number),
            (Value::Str(text), _) if text.characters <= 1000 => Self::Text(text.string.clone()),
            _ => Self::Other(repr::preview(None, value, PREVIEW_CHARACTERS)),
        }
    }
}
