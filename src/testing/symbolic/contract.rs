//! What a function is checked against. Each expression becomes a function after the code, so that
//! the solver and the interpreter read one and the same text.

use super::formulas::{definition, names, slot};
use super::machine::{Machine, Unknowns};
use super::replay::{MOST_STEPS, Replayer};
use crate::base::words::join;
use crate::python::tree::{Function, Stmt, StmtKind};
use crate::python::{Evaluation, Frame, Module, Outcome, Refusal, Run, Tracer, tokens};
use crate::testing::domain::{Argument, Domain};
use crate::testing::solver::{Budget, Term};
use crate::testing::suite::parse;
use std::collections::BTreeMap;

const REQUIRES: &str = "_requires";
const ENSURES: &str = "_ensures";
const CRASH: &str = "\ndef crash(first=None, second=None):\n    raise BaseException()\n";

#[derive(Debug, Clone, Default)]
pub struct Specification {
    pub requires: Option<String>,
    pub ensures: Option<String>,
    pub same_as: Option<String>,
    /// By the line of each loop.
    pub invariants: BTreeMap<usize, String>,
}

/// The part of a specification that cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Code,
    Requires,
    Ensures,
    Invariant(usize),
}

pub struct Contract {
    pub code: String,
    pub domain: Domain,
    pub specification: Specification,
    /// The code with the specification after it.
    pub(super) module: Module,
    /// For each invariant, the names of its arguments.
    pub(super) scopes: BTreeMap<usize, Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Breach {
    /// On this line.
    Raises(usize, String),
    Crashes(usize),
    Ensures,
    /// From the function `same_as`.
    Differs,
}

/// What the interpreter makes of one input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Replay {
    /// `requires` rules it out.
    Excluded,
    /// With the outcome, and that of `same_as` if it ran.
    Ran { outcome: String, other: Option<String>, breach: Option<Breach> },
    /// It ran out of steps.
    Undecided,
}

/// The line of every loop in a function of the module, with that function.
pub fn loops(module: &Module) -> Vec<(usize, &Function)> {
    let mut waiting: Vec<(&Stmt, Option<&Function>)> =
        module.main.body.iter().map(|statement| (statement, None)).collect();
    let mut found = vec![];
    while let Some((statement, owner)) = waiting.pop() {
        let (blocks, inner): (Vec<&Vec<Stmt>>, _) = match &statement.kind {
            StmtKind::Define(_, function) => (vec![&function.body], Some(&**function)),
            StmtKind::If { then, otherwise, .. } => (vec![then, otherwise], owner),
            StmtKind::While { body, otherwise, .. } | StmtKind::For { body, otherwise, .. } => {
                found.extend(owner.map(|owner| (statement.line, owner)));
                (vec![body, otherwise], owner)
            }
            StmtKind::Try { body, handlers, otherwise, finally, .. } => (
                handlers.iter().map(|handler| &handler.body).chain([body, otherwise, finally]).collect(),
                owner,
            ),
            _ => (vec![], owner),
        };
        waiting.extend(blocks.into_iter().flatten().map(|statement| (statement, inner)));
    }
    found.sort_by_key(|(line, _)| *line);
    found
}

pub(super) fn invariant_name(line: usize) -> String {
    format!("_invariant_{line}")
}

/// Adds a name, in another spelling if the program has taken it.
fn add_name(names: &mut Vec<String>, mut name: String) {
    while names.contains(&name) {
        name.push('_');
    }
    names.push(name);
}

/// The expression with `name` in place of each `old(parameter)`.
fn with_entry_value(expression: &str, parameter: &str, name: &str) -> String {
    let mut changed = expression.to_string();
    for four in tokens(expression).windows(4).rev() {
        if four.iter().map(|token| &expression[token.span.clone()]).eq(["old", "(", parameter, ")"]) {
            changed.replace_range(four[0].span.start..four[3].span.end, name);
        }
    }
    changed
}

impl Contract {
    /// An invariant for a line that has no loop is left out.
    pub fn new(code: &str, domain: &Domain, specification: Specification) -> Result<Self, (Part, Refusal)> {
        let bare = parse(code).map_err(|refusal| (Part::Code, refusal))?;
        let (mut text, parameters, mut scopes) = (format!("{code}\n{CRASH}"), names(domain), BTreeMap::new());
        let mut define = |part: Part, name: &str, parameters: &[String], expression: &str| {
            definition(&bare, name, parameters, expression)
                .map(|function| text += &function)
                .map_err(|refusal| (part, refusal))
        };
        if let Some(requires) = &specification.requires {
            define(Part::Requires, REQUIRES, &parameters, requires)?;
        }
        if let Some(ensures) = &specification.ensures {
            let mut names = vec!["result".to_string()];
            parameters.iter().for_each(|name| add_name(&mut names, name.clone()));
            define(Part::Ensures, ENSURES, &names, ensures)?;
        }
        for (line, function) in loops(&bare) {
            let Some(invariant) = specification.invariants.get(&line) else { continue };
            let mut names: Vec<String> =
                function.locals.iter().filter(|name| !name.is_empty()).cloned().collect();
            let mut invariant = invariant.clone();
            for name in &parameters {
                add_name(&mut names, format!("old_{name}"));
                invariant = with_entry_value(&invariant, name, &names[names.len() - 1]);
            }
            add_name(&mut names, "turns".into());
            define(Part::Invariant(line), &invariant_name(line), &names, &invariant)?;
            scopes.insert(line, names);
        }
        let module = parse(&text).map_err(|refusal| (Part::Code, refusal))?;
        Ok(Self { code: code.into(), domain: domain.clone(), specification, module, scopes })
    }

    /// Runs the function on every input that `requires` allows. Gives where `requires` holds, and
    /// the conditions under which the function returns something wrong, each with its last invariant.
    pub(super) fn execute<'a>(
        &'a self,
        machine: &mut Machine<'a>,
        unknowns: &Unknowns,
    ) -> (Term, Vec<(Breach, Term, Term)>) {
        let (module, mut breaches) = (&self.module, vec![]);
        machine.minds_crash = true;
        machine.load(module);
        machine.entry_values = machine.arguments(unknowns);
        if self.specification.requires.is_some() {
            let requires = machine.specification(slot(module, REQUIRES), machine.entry_values.clone());
            machine.assume(requires.holds);
        }
        let (allowed, arguments) = (machine.state.guard, machine.arguments(unknowns));
        let result = machine.call_global(module, &self.domain.function, arguments);
        if self.specification.ensures.is_some() {
            let arguments = std::iter::once(result.clone()).chain(machine.entry_values.clone()).collect();
            let fails = machine.specification(slot(module, ENSURES), arguments).fails;
            breaches.push((
                Breach::Ensures,
                machine.terms.and(machine.state.guard, fails),
                machine.state.since,
            ));
        }
        if let Some(other) = &self.specification.same_as {
            machine.load(module);
            let arguments = machine.arguments(unknowns);
            let expected = machine.call_global(module, other, arguments);
            let equal = machine.are_equal(&result, &expected);
            breaches.push((
                Breach::Differs,
                machine.terms.unless(machine.state.guard, equal),
                machine.state.since,
            ));
        }
        (allowed, breaches)
    }

    pub fn replay(&self, input: &[Argument]) -> Replay {
        self.replay_with(&Replayer::new(&self.module), input, &mut Budget::part(1, &Default::default()))
    }

    pub(super) fn replay_with(&self, replayer: &Replayer, input: &[Argument], budget: &mut Budget) -> Replay {
        self.try_to_replay(replayer, input, budget).unwrap_or(Replay::Undecided)
    }

    fn try_to_replay(&self, replayer: &Replayer, input: &[Argument], budget: &mut Budget) -> Option<Replay> {
        let (arguments, call) = (join(input, ", "), self.domain.call(input));
        let mut run = |call: &str| {
            let mut tracer = LastLine {
                module: &self.module,
                crash: self.code.lines().count() + 1,
                line: 1,
                crashed: None,
            };
            let Run { outcome, line, .. } = replayer.run(call, MOST_STEPS, Some(&mut tracer), budget)?;
            // The tracer does not hear of a loop's later tests, nor of a return to the caller's line.
            let line = if (1..tracer.crash).contains(&line) { line } else { tracer.line };
            let breach = match (&outcome, tracer.crashed) {
                (_, Some(line)) => Some(Breach::Crashes(line)),
                (Outcome::Raised { class, .. }, _) => Some(Breach::Raises(line, class.to_string())),
                (Outcome::Returned(_), _) => None,
                _ => return None,
            };
            Some((outcome, breach))
        };
        if self.specification.requires.is_some()
            && run(&format!("not {REQUIRES}({arguments})"))?.0.to_string() != "False"
        {
            return Some(Replay::Excluded);
        }
        let ((outcome, mut breach), mut other) = (run(&call)?, None);
        if self.specification.ensures.is_some() && breach.is_none() {
            let is_met = run(&format!("not {ENSURES}({call}, {arguments})"))?.0.to_string() == "False";
            breach = (!is_met).then_some(Breach::Ensures);
        }
        if let Some(function) = self.specification.same_as.as_ref().filter(|_| breach.is_none()) {
            let (expected, failure) = run(&format!("{function}({arguments})"))?;
            let agree =
                matches!((&outcome, &expected), (Outcome::Returned(a), Outcome::Returned(b)) if a.equals(b));
            (breach, other) = (failure.or((!agree).then_some(Breach::Differs)), Some(expected.to_string()));
        }
        Some(Replay::Ran { outcome: outcome.to_string(), other, breach })
    }
}

impl Replay {
    pub fn fails(&self) -> bool {
        matches!(self, Self::Ran { breach: Some(_), .. })
    }
}

struct LastLine<'a> {
    module: &'a Module,
    /// The code ends before this line, and `crash` is defined just after it.
    crash: usize,
    line: usize,
    crashed: Option<usize>,
}

impl Tracer for LastLine<'_> {
    fn statement(&mut self, site: usize) {
        match self.module.statements[site].line {
            line if line < self.crash => self.line = line,
            line if line <= self.crash + CRASH.lines().count() => {
                self.crashed = self.crashed.or(Some(self.line))
            }
            _ => {}
        }
    }

    fn finished(&mut self, _: usize, _: &Frame) {}

    fn decision(&mut self, _: usize, _: Evaluation, _: &Frame) {}
}
