//! Running each test line by line, and what it gives.

use super::{Covered, MOST_TRACED, is_summed_up};
use crate::base::words::{self, agree};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Text, YesNo};
use crate::lesson::{Sheet, Slip, Step};
use crate::notation::call::{Expected, WrittenTest};
use crate::python::Evaluation;
use crate::testing::coverage::{Event, Trace};
use crate::testing::logic::{Variant, Vector};
use crate::testing::suite::{Ending, Runner, Test};
use crate::topics::shared::code::{brief, result_cells, tests_table, verdict};
use crate::topics::shared::mcdc::truth;

impl Covered {
    pub(super) fn ask_outcome(&self, sheet: &mut Sheet, index: usize) {
        let (test, trace) = (&self.code.tests[index], &self.coverage.traces[index]);
        let (id, passes_id, name, result) =
            (format!("returns.{}", test.name), format!("passes.{}", test.name), &test.name, &trace.result);
        let form = Text("a Python value, raises and an exception's name, or timeout");
        let returns = sheet.ask(&id, form, result.returns.clone(), |q| {
            let expected = test.written.expected.to_string();
            q.label(format!("What {name} returns"))
                .prompt(format!("What does {name} give? It calls {}.", brief(&test.written.call)))
                .hint("Go through the code line by line, keeping a note of each variable.")
                .hint(
                    "At each decision, work out the conditions with the values that the variables have then.",
                )
                .hint(format!("The run ends on line {}.", trace.last_line))
                .accept(|given| {
                    is_same(given, &result.returns)
                        .then_some(())
                        .ok_or(Slip::plain("That is not what the code gives."))
                })
                .each((!result.passes && !expected.is_empty()).then_some(expected), |q, expected| {
                    q.mistake_if(
                        "expected-not-actual",
                        expected.clone(),
                        move |given| is_same(given, &expected),
                        "That is what the test expects. The code gives something else.",
                    )
                })
        });
        let passes = match &test.written.expected {
            _ if is_same(&returns, &result.returns) => result.passes,
            Expected::Anything => !returns.starts_with("raises") && returns != "timeout",
            expected => is_same(&returns, &expected.to_string()),
        };
        sheet.ask(&passes_id, YesNo, passes, |q| {
            q.label(format!("Whether {name} passes"))
                .prompt(format!("Does {name} pass?"))
                .uses([&id])
                .hint("Run the call, and compare.")
                .hint(
                    "A test passes if the value equals the expected one. With none expected, it passes \
                     unless it raises or never ends.",
                )
                .hint(format!("The call gives {}.", brief(&returns)))
        });
        for step in (0..trace.events.len()).filter(|_| index < MOST_TRACED) {
            sheet.work(&id, || self.event_step(test, trace, step));
        }
        if is_summed_up(sheet, index, name) {
            return;
        }
        sheet.explain(&id, || {
            let results = |other: usize| {
                let (cells, name) =
                    (result_cells(&self.coverage.traces[other].result), &self.code.tests[other].name);
                cells.into_iter().take(1).map(|cell| cell.after(&format!("returns.{name}"))).collect()
            };
            Step::new(format!("Running {name}"))
                .figures([
                    self.named_listing(None, |_| {}),
                    Figure::new("Tests", tests_table(&self.code.tests, Some(index), &["got"], results)),
                ])
                .say(if trace.has_more_events {
                    format!("The run goes on past the {} steps that are shown.", trace.events.len())
                } else {
                    String::new()
                })
                .say(verdict(test, result))
        });
    }

    fn event_step(&self, test: &Test, trace: &Trace, step: usize) -> Step {
        let Event { line, statement, decision, variables } = &trace.events[step];
        let before = step.checked_sub(1).map(|before| &trace.events[before].variables);
        let is_new = |variable: &(String, String)| before.is_some_and(|before| !before.contains(variable));
        let listing = self.named_listing(Some(*line), |shown| {
            if trace.events[..=step].iter().any(|event| event.line == shown.number) {
                shown.mark = Cell::new("●", Role::Good);
            }
        });
        let row = |variable: &(String, String)| {
            Row::new([
                Cell::from(&variable.0),
                Cell::new(
                    format!("= {}", variable.1),
                    if is_new(variable) { Role::New } else { Role::Plain },
                ),
            ])
        };
        let mut state = Table::bare(variables.iter().map(row));
        let changes = words::and(
            variables
                .iter()
                .filter(|variable| is_new(variable))
                .map(|(name, value)| format!("{name} is now {value}")),
        );
        let changes = if variables.iter().any(is_new) { format!(": {changes}") } else { String::new() };
        let sentence = match decision {
            Some((decision, seen)) => self.decision_sentence(*decision, *seen, &changes, &mut state),
            None => match statement {
                Some(statement) => format!("{} runs{changes}.", self.coverage.statements[*statement].name),
                None => format!("Line {line} runs{changes}."),
            },
        };
        Step::new(format!("Running {}", test.name))
            .figures([listing, Figure::new(format!("{}: {}", test.name, brief(&test.written.call)), state)])
            .say(sentence)
    }

    /// Says how a decision went, and adds its conditions under the variables.
    fn decision_sentence(
        &self,
        decision: usize,
        seen: Evaluation,
        changes: &str,
        state: &mut Table,
    ) -> String {
        let (name, site) = &self.coverage.decisions[decision];
        if site.logic.is_none() {
            return if seen.outcome {
                format!("{name} takes the next item{changes}.")
            } else {
                format!("{name} has no item left, so the loop ends.")
            };
        }
        let shown = if self.variant == Variant::ShortCircuit { seen.evaluated } else { seen.known };
        let (vector, mut skipped) = (Vector { known: seen.known, values: seen.values }.only(shown), vec![]);
        for (condition, text) in site.conditions.iter().enumerate() {
            let is_skipped = seen.evaluated >> condition & 1 == 0;
            skipped.extend(is_skipped.then_some(text));
            let value = match (vector.get(condition), is_skipped) {
                (Some(value), false) => {
                    Cell::new(format!("is {}", truth(value)), if value { Role::Good } else { Role::Bad })
                }
                (Some(value), true) => Cell::new(format!("skipped ({})", truth(value)), Role::Muted),
                (None, _) => Cell::new("skipped", Role::Muted),
            };
            state.footer.push(Row::new([Cell::from(brief(text)), value]));
        }
        let skipping = if skipped.is_empty() {
            String::new()
        } else {
            format!(
                " Python skips {}, as {} cannot change the outcome.",
                words::and(&skipped),
                agree(skipped.len(), "it", "they")
            )
        };
        format!("{name}, {}, is {}.{skipping}", brief(&site.text), truth(seen.outcome))
    }
}

/// Whether a typed outcome is this one. A value may be written in any way that Python calls equal.
fn is_same(given: &str, outcome: &str) -> bool {
    let word = |text: &str| text.to_lowercase().replace("raises", "").trim().to_string();
    if outcome.starts_with("raises ") || matches!(outcome, "timeout" | "None" | "True" | "False") {
        return word(given) == word(outcome);
    }
    let test = Test {
        name: String::new(),
        written: WrittenTest { call: given.into(), expected: Expected::Value(outcome.into()) },
    };
    let is_equal = || {
        let nothing = crate::testing::suite::parse("").ok()?;
        Runner::new(1_000_000, &Default::default())
            .run_all(&nothing, &[test])
            .ok()?
            .pop()
            .map(|result| result.passes && result.ending == Ending::Returned)
    };
    given == outcome || format!("'{given}'") == outcome || is_equal() == Some(true)
}
