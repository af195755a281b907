//! Replaying the model of a broken invariant check.
//!
//! Such a run leaps: where it reaches a loop, it goes on from any state that meets the invariant.
//! The leaps are written into a copy of the code, which the interpreter then runs from the start.

use super::contract::{Breach, Contract, Replay, Specification};
use super::machine::{Machine, Snapshot, Visit};
use super::replay::Replayer;
use crate::python::Listing;
use crate::testing::domain::Argument;
use crate::testing::solver::Model;
use crate::testing::suite::parse;
use std::collections::BTreeSet;

/// `crash` is what no `except` can hide from a replay.
const HELPERS: &str = "_visits = {}
def _visit(line):
    _visits[line] = _visits.get(line, 0) + 1
    return _visits[line]
def _arrive():
    crash()
def _skip(items, turns):
    if isinstance(items, range):
        return items[turns:]
    items = iter(items)
    for _ in range(turns):
        next(items, None)
    return items
def _watch(items, after_turn):
    for item in items:
        yield item
        after_turn()
        after_turn = bool
";

/// Where the model says that the run comes to.
pub enum Ending {
    /// It reaches a loop in this state.
    Entry(Snapshot),
    /// The turn after the last leap at this loop ends in this state.
    Turn(Snapshot),
    Breach(Breach),
}

impl Contract {
    /// Whether the interpreter, making the leaps of `visits`, comes to that ending too.
    pub(super) fn confirms(
        &self,
        machine: &mut Machine,
        model: &mut Model,
        input: &[Argument],
        visits: &[usize],
        ending: &Ending,
    ) -> bool {
        let visits: Vec<&Visit> = visits.iter().map(|&at| &machine.visits[at]).collect();
        let specification = Specification {
            ensures: self
                .specification
                .ensures
                .clone()
                .filter(|_| matches!(ending, Ending::Breach(Breach::Ensures))),
            invariants: Default::default(),
            ..self.specification.clone()
        };
        let code = self.with_leaps(machine, model, &visits, ending);
        let Some(Ok(copy)) = code.map(|code| Self::new(&code, &self.domain, specification)) else {
            return false;
        };
        let replay = copy.replay_with(&Replayer::new(&copy.module), input, machine.budget);
        let Replay::Ran { breach: Some(found), .. } = replay else { return false };
        let has_arrived = matches!(found, Breach::Crashes(line) if line <= HELPERS.lines().count());
        // The lines of the copy have other numbers.
        match (ending, &found) {
            (Ending::Entry(_) | Ending::Turn(_), _) => has_arrived,
            (Ending::Breach(Breach::Raises(_, class)), Breach::Raises(_, raised)) => class == raised,
            (Ending::Breach(Breach::Crashes(_)), Breach::Crashes(_)) => true,
            (Ending::Breach(breach), _) => *breach == found,
        }
    }

    fn with_leaps(
        &self,
        machine: &Machine,
        model: &mut Model,
        visits: &[&Visit],
        ending: &Ending,
    ) -> Option<String> {
        let mut code = Listing::new(&self.code).ok()?.plain().to_string();
        let (module, mut helpers) = (parse(&code).ok()?, HELPERS.to_string());
        let mut lines: BTreeSet<usize> = visits.iter().map(|visit| visit.start.line).collect();
        if let Ending::Entry(at) = ending {
            lines.insert(at.line);
        }
        for line in lines.into_iter().rev() {
            let span =
                module.statements.iter().find(|site| site.is_header && site.line == line)?.span.clone();
            let start: usize = code.split_inclusive('\n').take(line - 1).map(str::len).sum();
            let (keyword, expression) = (code[start..].trim_start(), &code[span.clone()]);
            let (indent, is_for) = (&code[start..code.len() - keyword.len()], keyword.starts_with("for"));
            let [visit, items, tests] = ["visit", "items", "tests"].map(|name| format!("_{name}_{line}"));
            let mut before = vec![format!("{visit} = _visit({line}); {tests} = 0")];
            before.extend(is_for.then(|| format!("{items} = ({expression})")));
            let mut count = 0;
            for own in visits.iter().filter(|own| own.start.line == line) {
                count += 1;
                let [mut statements, globals] = machine.leap(own, &self.module.globals, model);
                let taken = machine.shown(&own.start, own.start.arguments.last()?, model)?;
                helpers += &format!("def _leap_{line}_{count}(): pass; {}\n", globals.join("; "));
                statements.push(format!("_leap_{line}_{count}()"));
                if is_for {
                    // `reversed` counts from the length on entry, and the others go by the list as it is now.
                    let at = if expression.contains("reversed(") { 0 } else { statements.len() };
                    statements.insert(at, format!("{items} = _skip({items}, {taken})"));
                }
                before.push(format!("if {visit} == {count}: {}", statements.join("; ")));
            }
            let mut arrival = |count: usize, at| {
                format!("{visit} == {count} and {} and _arrive()", machine.likeness(at, model))
            };
            let mut after_turn = "False".to_string();
            match ending {
                Ending::Entry(at) if at.line == line => before.push(arrival(count + 1, at)),
                Ending::Turn(at) if at.line == line => after_turn = arrival(count, at),
                _ => {}
            }
            let header = match is_for {
                true => format!(" _watch({items}, lambda: {after_turn})"),
                false => format!("(({tests} := {tests} + 1) == 2 and {after_turn} or ({expression}))"),
            };
            let before: String = before.iter().map(|statement| format!("{indent}{statement}\n")).collect();
            code.replace_range(span, &header);
            code.insert_str(start, &before);
        }
        Some(helpers + &code)
    }
}
