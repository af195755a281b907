//! One call in the original and in a mutant, statement by statement.

use super::original::owners;
use super::watch::Focus;
use super::{Baseline, Mutant, Original};
use crate::python::{Evaluation, Fingerprint, Frame, Module, Program, Tracer};

const MOST_MOMENTS: usize = 300;
const MOST_STEPS: u64 = 20_000;

/// The state after a statement or a decision.
#[derive(Debug, Clone)]
pub struct Moment {
    pub line: usize,
    /// Whether this is the statement that the mutant changes.
    pub is_mutated: bool,
    pub act: Act,
    pub variables: Vec<(String, String)>,
    state: Fingerprint,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    Ran,
    Decided(bool),
    /// A `for` took an item, or found none.
    Turned(bool),
    Returned(String),
}

/// The start of one run.
#[derive(Debug, Clone, Default)]
pub struct Story {
    pub moments: Vec<Moment>,
    /// The line that started last, where the whole run is told.
    pub last_line: Option<usize>,
}

/// The original's run, and the mutant's.
pub struct Stories(pub [Story; 2]);

struct Diary<'a> {
    module: &'a Module,
    owners: &'a [Option<usize>],
    focus: Focus,
    story: Story,
    is_cut: bool,
}

impl Original {
    /// For each test, with the mutant parsed and both versions compiled once.
    pub fn stories(&self, mutant: &Mutant, tests: &[Baseline]) -> Vec<Option<Stories>> {
        let Ok(changed) = self.parse(mutant) else { return tests.iter().map(|_| None).collect() };
        let focus = Focus::new(self.site(mutant), &self.module, &changed);
        let [original, changed] = [&self.module, &changed].map(|it| (Program::new(it), owners(it)));
        let tell = |(program, owners): &(Program, Vec<Option<usize>>), test: &Baseline| {
            let module = program.module();
            let mut diary = Diary { module, owners, focus, story: Story::default(), is_cut: false };
            let (call, steps) = (module.expression(&test.call).ok()?, test.allowed.min(MOST_STEPS));
            let run = program.run(&call, steps, Some(&mut diary)).ok()?;
            let is_whole = !diary.is_cut && run.steps < steps;
            Some(Story { last_line: diary.story.last_line.filter(|_| is_whole), ..diary.story })
        };
        tests.iter().map(|test| Some(Stories([tell(&original, test)?, tell(&changed, test)?]))).collect()
    }
}

impl Moment {
    pub fn is_like(&self, other: &Self) -> bool {
        let acts_alike =
            self.act == other.act || matches!((&self.act, &other.act), (Act::Returned(_), Act::Returned(_)));
        self.line == other.line && self.state == other.state && acts_alike
    }
}

impl Stories {
    /// The first moment at which the runs differ, if that is among those told. One of them may
    /// have ended by then.
    pub fn parting(&self) -> Option<usize> {
        let [one, other] = &self.0;
        let shared = one.moments.iter().zip(&other.moments).take_while(|(a, b)| a.is_like(b)).count();
        let is_told = |story: &Story| shared < story.moments.len() || story.last_line.is_some();
        (is_told(one) && is_told(other) && shared < one.moments.len().max(other.moments.len()))
            .then_some(shared)
    }
}

impl Diary<'_> {
    fn write(&mut self, site: usize, act: Act, frame: &Frame) {
        self.is_cut |= self.story.moments.len() == MOST_MOMENTS;
        if !self.is_cut {
            let (state, values) = frame.fingerprint();
            let (line, is_mutated) = (self.module.statements[site].line, self.focus.site == Some(site));
            self.story.moments.push(Moment { line, is_mutated, act, variables: frame.variables(), state });
            self.is_cut = values > MOST_STEPS / 10;
        }
    }
}

impl Tracer for Diary<'_> {
    fn statement(&mut self, site: usize) {
        self.story.last_line = Some(self.module.statements[site].line);
    }

    fn finished(&mut self, site: usize, frame: &Frame) {
        if !self.is_cut {
            self.write(site, frame.returned().map_or(Act::Ran, Act::Returned), frame);
        }
    }

    fn decision(&mut self, decision: usize, Evaluation { outcome, .. }: Evaluation, frame: &Frame) {
        let Some(owner) = self.owners[decision] else { return };
        let is_loop = self.module.decisions[decision].logic.is_none();
        if self.module.statements[owner].is_header || self.focus.has_conditionals {
            self.write(owner, if is_loop { Act::Turned(outcome) } else { Act::Decided(outcome) }, frame);
        }
    }

    fn wants_skipped_conditions(&self) -> bool {
        false
    }
}
