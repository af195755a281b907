//! What each test executes: statements, branches and the values of conditions.

use super::logic::{Case, Decision, Variant, Vector};
use super::suite::{Runner, TRACED_STEPS, Test, TestResult, Trouble};
use crate::python::{DecisionSite, Evaluation, Frame, Module, Program, Tracer};
use indexmap::{IndexMap, IndexSet};

/// How much of a run is kept for showing it line by line.
const MAX_EVENTS: usize = 40;

pub struct Coverage {
    /// The statements that count, in source order.
    pub statements: Vec<Statement>,
    /// The decisions with their names, in source order.
    pub decisions: Vec<(String, DecisionSite)>,
    pub traces: Vec<Trace>,
    pub has_labels: bool,
}

#[derive(Debug, Clone)]
pub struct Statement {
    pub name: String,
    pub line: usize,
    pub is_header: bool,
}

pub struct Trace {
    pub result: TestResult,
    /// The statements that count and that ran, in source order.
    pub executed: Vec<usize>,
    /// Every line on which a statement started, whether it counts or not.
    pub lines: Vec<usize>,
    /// For each decision, the distinct ways in which it was evaluated.
    pub evaluations: Vec<Vec<Evaluation>>,
    /// The start of the run.
    pub events: Vec<Event>,
    pub has_more_events: bool,
    pub last_line: usize,
}

#[derive(Debug, Clone)]
pub struct Event {
    pub line: usize,
    /// The statement that has just ended, if it counts.
    pub statement: Option<usize>,
    pub decision: Option<(usize, Evaluation)>,
    pub variables: Vec<(String, String)>,
}

impl Coverage {
    pub fn measure(module: &Module, tests: &[Test], runner: &Runner) -> Result<Self, Trouble> {
        let has_labels = module.statements.iter().any(|site| site.label.is_some());
        let (mut statements, mut counted_as) = (vec![], vec![]);
        let by_line = module.statements.chunk_by(|a, b| a.line == b.line);
        for (place, site) in by_line.flat_map(|line| line.iter().enumerate()) {
            let name = if has_labels { site.label.clone() } else { Some(name_by_line(site.line, place)) };
            counted_as.push(name.is_some().then_some(statements.len()));
            statements.extend(name.map(|name| Statement {
                name,
                line: site.line,
                is_header: site.is_header,
            }));
        }
        let mut in_source_order: Vec<usize> = (0..module.decisions.len()).collect();
        in_source_order.sort_by_key(|&site| module.decisions[site].offset);
        let program = Program::new(module);
        let traces = runner.trace_each(tests, TRACED_STEPS, |test| {
            let mut recorder = Recorder::new(module);
            let result = runner.run(module, &program, test, runner.max_steps, Some(&mut recorder))?;
            Ok(recorder.into_trace(result, &counted_as, &in_source_order))
        })?;
        let decisions =
            name_decisions(in_source_order.iter().map(|&site| module.decisions[site].clone()).collect());
        Ok(Self { statements, decisions, traces, has_labels })
    }

    /// The logic of a decision. A `for` has none.
    pub fn logic(&self, decision: usize, variant: Variant) -> Option<Decision> {
        let site = &self.decisions[decision].1;
        site.logic.as_ref().map(|logic| Decision::new(logic.into(), site.conditions.len(), variant))
    }

    /// The distinct vectors that a decision saw, each with the tests that gave it.
    pub fn cases(&self, decision: usize, logic: &Decision) -> IndexMap<Case, Vec<usize>> {
        let mut cases: IndexMap<Case, Vec<usize>> = IndexMap::new();
        for (test, trace) in self.traces.iter().enumerate() {
            for seen in &trace.evaluations[decision] {
                let tests = cases
                    .entry(logic.observed(
                        Vector { known: seen.known, values: seen.values },
                        seen.evaluated,
                        seen.outcome,
                    ))
                    .or_default();
                tests.extend((tests.last() != Some(&test)).then_some(test));
            }
        }
        cases
    }

    /// The tests that take a decision's true branch, and those that take its false one.
    pub fn branches(&self, decision: usize) -> [Vec<usize>; 2] {
        let takes = |test: usize, outcome: bool| {
            self.traces[test].evaluations[decision].iter().any(|seen| seen.outcome == outcome)
        };
        [true, false].map(|outcome| (0..self.traces.len()).filter(|&test| takes(test, outcome)).collect())
    }
}

/// `L2`, then `L2b`, `L2c` and so on for the further statements of that line.
pub(super) fn name_by_line(line: usize, place: usize) -> String {
    let letter = char::from(b'a' + (place % 26) as u8);
    if place == 0 { format!("L{line}") } else { format!("L{line}{}{letter}", "z".repeat(place / 26)) }
}

/// An unlabelled decision takes its number in source order, or the next one that no label has.
pub(super) fn name_decisions(sites: Vec<DecisionSite>) -> Vec<(String, DecisionSite)> {
    let mut taken: IndexSet<String> = sites.iter().filter_map(|site| site.label.clone()).collect();
    let mut free = |from: usize| {
        (from..)
            .map(|number| format!("D{number}"))
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    sites
        .into_iter()
        .enumerate()
        .map(|(index, site)| (site.label.clone().unwrap_or_else(|| free(index + 1)), site))
        .collect()
}

struct Recorder<'m> {
    module: &'m Module,
    has_run: Vec<bool>,
    evaluations: Vec<Seen>,
    events: Vec<Event>,
    last_site: Option<usize>,
}

/// A loop mostly repeats one of its last two evaluations, which saves hashing.
#[derive(Clone, Default)]
struct Seen {
    all: IndexSet<Evaluation>,
    latest: [Option<Evaluation>; 2],
}

impl Seen {
    #[inline(never)]
    fn add(&mut self, evaluation: &Evaluation) {
        self.latest[usize::from(evaluation.outcome)] = Some(*evaluation);
        self.all.insert(*evaluation);
    }
}

impl<'m> Recorder<'m> {
    fn new(module: &'m Module) -> Self {
        let (has_run, evaluations) =
            (vec![false; module.statements.len()], vec![Seen::default(); module.decisions.len()]);
        Self { module, has_run, evaluations, events: vec![], last_site: None }
    }

    /// Kept out of the hooks, which then have almost nothing to do in a long run.
    #[cold]
    #[inline(never)]
    fn note(
        &mut self,
        line: usize,
        statement: Option<usize>,
        decision: Option<(usize, &Evaluation)>,
        frame: &Frame,
    ) {
        let decision = decision.map(|(site, evaluation)| (site, *evaluation));
        self.events.push(Event { line, statement, decision, variables: frame.variables() });
    }

    fn into_trace(
        mut self,
        result: TestResult,
        counted_as: &[Option<usize>],
        decision_order: &[usize],
    ) -> Trace {
        let sites = || (0..self.has_run.len()).filter(|&site| self.has_run[site]);
        let executed = sites().filter_map(|site| counted_as[site]).collect();
        let mut lines: Vec<usize> = sites().map(|site| self.module.statements[site].line).collect();
        lines.dedup();
        let has_more_events = self.events.len() > MAX_EVENTS;
        self.events.truncate(MAX_EVENTS);
        for event in &mut self.events {
            event.statement = event.statement.and_then(|site| counted_as[site]);
        }
        for (site, _) in self.events.iter_mut().filter_map(|event| event.decision.as_mut()) {
            *site = decision_order.iter().position(|ordered| ordered == site).unwrap_or(0);
        }
        let evaluations =
            decision_order.iter().map(|&site| self.evaluations[site].all.iter().copied().collect()).collect();
        let last_line = self.last_site.map_or(0, |site| self.module.statements[site].line);
        Trace { result, executed, lines, evaluations, events: self.events, has_more_events, last_line }
    }
}

impl Tracer for Recorder<'_> {
    fn statement(&mut self, site: usize) {
        self.has_run[site] = true;
        self.last_site = Some(site);
    }

    fn finished(&mut self, site: usize, frame: &Frame) {
        if self.events.len() <= MAX_EVENTS {
            self.note(self.module.statements[site].line, Some(site), None, frame);
        }
    }

    fn decision(&mut self, site: usize, evaluation: Evaluation, frame: &Frame) {
        let seen = &mut self.evaluations[site];
        if seen.latest[usize::from(evaluation.outcome)].as_ref() != Some(&evaluation) {
            seen.add(&evaluation);
        }
        if self.events.len() <= MAX_EVENTS {
            self.note(self.module.decisions[site].line, None, Some((site, &evaluation)), frame);
        }
    }
}
