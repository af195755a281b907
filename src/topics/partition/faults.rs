//! Which suite finds a fault in the code.

use super::line::{Mark, number_line};
use super::subject::{Subject, Suite, Trial};
use super::{Input, Partitioned};
use crate::base::words::{agree, and, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::YesNo;
use crate::lesson::{Sheet, Step};
use crate::topics::shared::code::{brief, verdict};
use crate::topics::shared::{first_rows, tick};

fn title(suite: Suite) -> &'static str {
    ["values from inside the classes", "boundary values", "boundary values and their neighbours"]
        [suite as usize]
}

fn table(trials: &[&Trial], id: &str) -> Figure {
    let row =
        |trial: &&Trial| {
            let given = [brief(&trial.test.written.call), brief(&trial.test.written.expected.to_string())]
                .map(Cell::from);
            Row::new(given.into_iter().chain([
                Cell::from(brief(&trial.result.returns)).after(id),
                tick(trial.result.passes).after(id),
            ]))
        };
    Figure::new("Tests", Table::new(["call", "want", "got", ""], first_rows(trials.iter().map(row))))
}

impl Partitioned {
    pub(super) fn ask_faults(&self, sheet: &mut Sheet, subject: &Subject) {
        for trial in &subject.trials[..subject.code.tests.len()] {
            let (name, id) = (&trial.test.name, format!("passes.{}", trial.test.name));
            sheet.ask(&id, YesNo, trial.result.passes, |ask| {
                ask.label(format!("{name} passes"))
                    .prompt(format!("Does {name} pass?"))
                    .hint("Run the code as it is written, not as it was meant.")
                    .hint("A test passes when the code gives what the test expects.")
                    .hint(format!(
                        "{} gives {}.",
                        brief(&trial.test.written.call),
                        brief(&trial.result.returns)
                    ))
            });
            sheet.explain(&id, || {
                Step::new(format!("Running {name}"))
                    .figures([subject.code.figure(), table(&[trial], &id)])
                    .say(verdict(&trial.test, &trial.result))
            });
        }
        for &suite in Suite::ALL {
            self.ask_suite(sheet, subject, suite);
        }
    }

    fn ask_suite(&self, sheet: &mut Sheet, subject: &Subject, suite: Suite) {
        let (id, trials) = (format!("finds_fault.{suite}"), Vec::from_iter(subject.trials_of(suite)));
        let failing: Vec<&Trial> = trials.iter().copied().filter(|trial| !trial.result.passes).collect();
        // The table of tests shows the answers to these.
        let listed: &[Suite] = match suite {
            Suite::Representatives if subject.reference.is_none() => &[],
            Suite::ThreeValue => &[Suite::Boundaries, Suite::ThreeValue],
            _ => &[suite],
        };
        let shown = listed
            .iter()
            .flat_map(|suite| self.inputs.iter().map(move |input| format!("{suite}.{}", input.name)));
        sheet.ask(&id, YesNo, !failing.is_empty(), |ask| {
            let telling = subject
                .trials
                .iter()
                .filter(|trial| !trial.result.passes)
                .take(2)
                .map(|trial| brief(&trial.test.written.call));
            let telling: Vec<String> = telling.collect();
            let can_do_without = suite != Suite::Representatives && subject.is_whole(suite, &self.inputs);
            let ask = if can_do_without { ask.echoes(shown) } else { ask.discloses(shown) };
            ask.label(format!("Found by {}", title(suite)))
                .prompt(format!("Does a test with {} find a fault in {}?", title(suite), subject.function))
                .hint("Compare each comparison in the code with the border that it should draw.")
                .hint("A suite finds a fault only if one of its own values gives a wrong result.")
                .hint(if telling.is_empty() {
                    "Try each call in the table.".into()
                } else {
                    format!("Try {}. Is any such value in this suite?", and(telling))
                })
                .each(subject.trials.iter().find(|trial| !trial.result.passes), |ask, _| {
                    ask.mistake(
                        "fault-not-reached",
                        true,
                        "The code has a fault, but no value of this suite shows it.",
                    )
                })
        });
        let lead = match &subject.reference {
            Some(reference) => format!("These are the {}, each with what {reference} gives.", title(suite)),
            None => format!("These are the tests with {}.", title(suite)),
        };
        sheet.work(&id, || {
            let moved = |(index, input): &(usize, &Input)| {
                failing.first().and_then(|trial| trial.values[*index]).is_some_and(|value| {
                    suite.values(input).contains(&value) && value != input.classes[1].representative()
                })
            };
            let (index, input) = self.inputs.iter().enumerate().find(moved).unwrap_or((0, &self.inputs[0]));
            let mark = |trial: &&Trial| {
                let (sign, role) = if trial.result.passes { ("✓", Role::Good) } else { ("✗", Role::Bad) };
                Some(Mark { value: trial.values[index]?, sign, role })
            };
            let line =
                number_line(&input.name, &input.classes, failing.iter().chain(&trials).filter_map(mark));
            Step::new(format!("Testing with {}", title(suite))).figures([line, subject.code.figure()]).say(
                match (trials.len(), failing.len()) {
                    (0, _) => "The file has no test with such a value.".into(),
                    (all, 0) => {
                        format!("{} run, and none fails.", count(all, "test") + agree(all, " is", " are"))
                    }
                    (all, failed) => {
                        format!("{failed} of {} {}.", count(all, "test"), agree(failed, "fails", "fail"))
                    }
                },
            )
        });
        sheet.explain(&id, || {
            let is_faulty = subject.trials.iter().any(|trial| !trial.result.passes);
            Step::new(format!("Testing with {}", title(suite)))
                .lead(lead)
                .figures([subject.code.figure(), table(&trials, &id)])
                .say(match failing.first() {
                    Some(trial) => verdict(&trial.test, &trial.result),
                    None if is_faulty && suite != Suite::ThreeValue => {
                        "None fails. That does not show that the code is right: it may be wrong on \
                 a value that is not here."
                            .into()
                    }
                    None => "None fails, so this suite finds no fault.".into(),
                })
        });
        let repeats =
            suite == Suite::ThreeValue && trials.len() == subject.trials_of(Suite::Boundaries).count();
        if !trials.is_empty() && !repeats {
            sheet.usually_ask(&id);
        }
    }
}
