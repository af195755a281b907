//! The states in which an invariant check breaks, as a sentence and as a table.

use super::Verified;
use crate::base::words::join;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::python::tokens;
use crate::testing::symbolic::invariants::{Consequence, Counterexample, State};
use crate::topics::shared::code::brief;
use crate::topics::shared::code::solving::said;
use crate::topics::shared::tick;

/// Of the extra names, only those that the invariant uses.
fn relevant<'s>(state: &'s State, invariant: &str) -> Vec<&'s (String, String)> {
    let words: Vec<&str> = tokens(invariant).into_iter().map(|token| &invariant[token.span]).collect();
    let is_relevant = |name: &str| match name.strip_prefix("old_") {
        _ if words.contains(&name) => true,
        Some(parameter) => words.windows(3).any(|three| three == ["old", "(", parameter]),
        None => name != "turns",
    };
    state.iter().filter(|(name, _)| is_relevant(name)).collect()
}

impl Verified {
    pub(super) fn story(&self, found: &Counterexample, invariant: &str) -> String {
        let state = |state: &State| {
            said(&join(
                relevant(state, invariant).iter().map(|(name, value)| format!("{name} = {value}")),
                ", ",
            ))
        };
        match (&found.holding, &found.broken, &found.consequence) {
            (Some(before), Some(after), _) if found.passes_a_loop => format!(
                "It holds for {}, but going by the inner loop's invariant a turn can lead to {}, where it does not.",
                state(before),
                state(after)
            ),
            (Some(before), Some(after), _) => format!(
                "It holds for {}, but a turn leads to {}, where it does not.",
                state(before),
                state(after)
            ),
            (None, Some(arrival), _) if found.passes_a_loop => format!(
                "Going by the code and the invariants on the way, the loop can start with {}, where it does not hold.",
                state(arrival)
            ),
            (None, Some(arrival), _) => format!(
                "{} can reach the loop with {}, where it does not hold.",
                self.subject.call(&found.input),
                state(arrival)
            ),
            (holding, _, consequence) => {
                let consequence = match consequence {
                    Some(Consequence::Breach(breach)) => self.breach(breach),
                    Some(Consequence::Outer(line)) => format!("breaks the invariant of line {line}"),
                    None => "fails".into(),
                };
                format!(
                    "It holds for {}, yet from there the code {consequence}.",
                    holding.as_ref().map_or("some state".into(), state)
                )
            }
        }
    }

    pub(super) fn states_figure(&self, found: &Counterexample, invariant: &str) -> Figure {
        let columns = [
            (&found.holding, "at the test", true),
            (&found.broken, if found.holding.is_some() { "after the turn" } else { "on entry" }, false),
        ];
        let columns: Vec<_> = columns
            .into_iter()
            .filter_map(|(state, heading, holds)| {
                Some((relevant(state.as_ref()?, invariant), heading, holds))
            })
            .collect();
        let row = |(name, _): &&(String, String)| {
            let values = columns
                .iter()
                .map(|(state, ..)| state.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value));
            let values: Vec<&str> = values.collect();
            let cell = |value: &&str| {
                Cell::new(brief(value), if *value == values[0] { Role::Plain } else { Role::New })
            };
            Row::new(std::iter::once(name.into()).chain(values.iter().map(cell)))
        };
        let mut table = Table::new(
            std::iter::once("").chain(columns.iter().map(|(_, heading, _)| *heading)),
            columns.last().into_iter().flat_map(|(state, ..)| state).map(row),
        );
        let ticks = columns.iter().map(|(.., holds)| tick(*holds));
        table.footer.push(Row::new(std::iter::once("invariant".into()).chain(ticks)));
        Figure::new("Counterexample", table)
    }
}
