//! Whether any input takes a function along a given path.

use super::Finding;
use super::machine::{Machine, Unknowns, Watch};
use super::replay::{MOST_STEPS, Replayer};
use crate::python::tree::StmtKind;
use crate::python::{Evaluation, Frame, Module, Outcome, Tracer};
use crate::testing::domain::Domain;
use crate::testing::solver::{Budget, Terms};

/// Sites are indices into a module's statements and decisions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// A statement starts. The header of a loop does so before each of its tests.
    Statement(usize),
    Decision(usize, bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// The run starts with the path.
    Start,
    /// The run tours the path.
    Anywhere,
}

/// An input whose run has these events one straight after another. Only the domain's own function
/// is watched, and only for the sorts of event that the path has: statements, decisions or both.
pub fn feasibility(
    module: &Module,
    domain: &Domain,
    path: &[Event],
    placement: Placement,
    unroll: usize,
    budget: &mut Budget,
) -> Finding {
    let top = &module.main.body;
    let is_it =
        |kind: &StmtKind| matches!(kind, StmtKind::Define(_, function) if function.name == domain.function);
    let Some(at) = top.iter().rposition(|statement| is_it(&statement.kind)) else { return Finding::Unknown };
    if path.is_empty() {
        return Finding::Found(domain.simplest());
    }
    let lines = top[at].line..top.get(at + 1).map_or(usize::MAX, |next| next.line);
    let hears = |event: Event| {
        let line = match event {
            Event::Statement(site) => module.statements[site].line,
            Event::Decision(site, _) => module.decisions[site].line,
        };
        lines.contains(&line)
            && path.iter().any(|own| std::mem::discriminant(own) == std::mem::discriminant(&event))
    };
    let mut machine = Machine::new(Terms::default(), unroll, budget);
    let unknowns = Unknowns::new(domain, &mut machine.terms);
    machine.load(module);
    machine.start_watching(Watch {
        events: path,
        hears: &hears,
        from_start: placement == Placement::Start,
        hits: vec![],
    });
    let arguments = machine.arguments(&unknowns);
    machine.call_global(module, &domain.function, arguments);
    let hits = machine.watch.take().map(|watch| watch.hits).unwrap_or_default();
    let formula = machine.terms.any(hits);
    let replayer = Replayer::new(module);
    machine.conclude(formula, &unknowns, domain, |input, budget| {
        let mut log = Log { module, hears: &hears, events: vec![], last_statement: None };
        let run = replayer.run(&domain.call(input), MOST_STEPS, Some(&mut log), budget)?;
        let occurs = match placement {
            Placement::Start => log.events.starts_with(path),
            Placement::Anywhere => log.events.windows(path.len()).any(|window| window == path),
        };
        (occurs || !matches!(run.outcome, Outcome::OutOfSteps)).then_some(occurs)
    })
}

struct Log<'a> {
    module: &'a Module,
    hears: &'a dyn Fn(Event) -> bool,
    events: Vec<Event>,
    /// Since the last decision of a header.
    last_statement: Option<usize>,
}

impl Log<'_> {
    fn add(&mut self, event: Event) {
        self.events.extend((self.hears)(event).then_some(event));
    }
}

impl Tracer for Log<'_> {
    fn statement(&mut self, site: usize) {
        if (self.hears)(Event::Statement(site)) {
            self.last_statement = Some(site);
            self.events.push(Event::Statement(site));
        }
    }

    fn finished(&mut self, _: usize, _: &Frame) {}

    /// The interpreter reports the header of a loop only once.
    fn decision(&mut self, site: usize, evaluation: Evaluation, _: &Frame) {
        let offset = self.module.decisions[site].offset;
        let header = self
            .module
            .statements
            .iter()
            .position(|statement| statement.is_header && statement.offset == offset);
        if let Some(header) = header.filter(|&header| (self.hears)(Event::Statement(header)))
            && self.last_statement.take() != Some(header)
        {
            self.add(Event::Statement(header));
        }
        self.add(Event::Decision(site, evaluation.outcome));
    }
}
