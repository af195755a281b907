//! Running each test line by line, and counting the statements.

use super::Covered;
use crate::base::ratio::{self, Ratio, share};
use crate::base::words::{self, agree, count};
use crate::lesson::figure::{Cell, CodeLine, Figure, Role, Row, Table};
use crate::lesson::forms::{Members, Number, Text, YesNo};
use crate::lesson::{OTHER_CONVENTION, Sheet, Slip, Step};
use crate::notation::call::{Expected, WrittenTest};
use crate::notation::names::Names;
use crate::python::Evaluation;
use crate::testing::coverage::{Event, Trace};
use crate::testing::logic::{Variant, Vector};
use crate::testing::suite::{Ending, Runner, Test};
use crate::topics::shared::code::{MOST_LINES, brief, result_cells, tests_table, verdict};
use crate::topics::shared::mcdc::truth;
use std::collections::BTreeSet;

/// Later tests are summed up instead of being stepped through.
const MOST_TRACED: usize = 12;
/// Each decision has several steps. With more decisions, a step shows only the lines around its own.
const MOST_DECISIONS_IN_FULL: usize = 40;
const LINES_IN_EXCERPT: usize = 9;

impl Covered {
    /// The listing with each decision's name beside it, unless the code has it already.
    pub(super) fn named_listing(&self, focus: Option<usize>, annotate: impl Fn(&mut CodeLine)) -> Figure {
        let (decisions, near) = (&self.coverage.decisions, focus.unwrap_or(0));
        let is_cut = focus.is_some() && decisions.len() > MOST_DECISIONS_IN_FULL;
        let most = if is_cut { LINES_IN_EXCERPT } else { MOST_LINES };
        let unlabelled: Vec<_> = decisions
            .iter()
            .filter(|(_, site)| site.line.abs_diff(near) <= most && site.label.is_none())
            .collect();
        let listing = self.code.excerpt(near, most, |line| {
            let names = unlabelled.iter().filter(|(_, site)| site.line == line.number);
            line.note = Cell::new(words::join(names.map(|(name, _)| name), " "), Role::Muted);
            line.is_focus = focus == Some(line.number);
            annotate(line);
        });
        Figure::new("Code", listing)
    }

    /// The statements that count, then the other lines, so that naming one is a mistake and not a typo.
    fn statement_names(&self) -> Names {
        let counted = self.coverage.statements.iter().map(|statement| statement.name.clone());
        let lines: BTreeSet<usize> =
            self.coverage.statements.iter().map(|statement| statement.line).collect();
        let others = (1..=self.code.text.lines().count())
            .filter(|line| !self.coverage.has_labels && !lines.contains(line))
            .map(|line| format!("L{line}"));
        let decisions =
            self.coverage.decisions.iter().map(|(name, _)| name.clone()).filter(|_| self.coverage.has_labels);
        let names = Names::new(counted.chain(others).chain(decisions));
        let numbers: Vec<(String, usize)> = names
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.starts_with('D'))
            .map(|(index, name)| (name[1..].into(), index))
            .collect();
        names.with_aliases(numbers)
    }

    /// Returns the statement coverage.
    pub(super) fn ask_statements(&self, sheet: &mut Sheet) -> Ratio {
        let (names, total) = (self.statement_names(), self.coverage.statements.len());
        let mut each = vec![];
        for index in 0..self.code.tests.len() {
            self.ask_outcome(sheet, index);
            each.push(self.ask_executed(sheet, index, &names));
        }
        let union = Members::sorted(each.iter().flatten().copied().filter(|&statement| statement < total));
        let covered = sheet.ask("statement_coverage", Number::Share, share(union.len(), total), |q| {
            let all_lines: BTreeSet<usize> =
                self.code.module.statements.iter().map(|site| site.line).collect();
            let lines_run: BTreeSet<&usize> =
                self.coverage.traces.iter().flat_map(|trace| &trace.lines).collect();
            let is_plain = |statement: &usize| !self.coverage.statements[*statement].is_header;
            let runs: usize = each.iter().map(Vec::len).sum();
            let by_lines = if self.coverage.has_labels {
                "That counts the unlabelled lines too. Here only the labelled statements count."
            } else {
                "That counts lines. Where a line holds several statements, each of them counts."
            };
            q.label("Statement coverage")
                .prompt("What is the statement coverage of the whole suite?")
                .uses(self.code.tests.iter().map(|test| format!("executed.{}", test.name)))
                .hint("A statement is covered if any test executes it.")
                .hint("Divide the statements that some test executes by all the statements that count.")
                .hint(format!("{} / {total}", union.len()))
                .mistake(OTHER_CONVENTION, share(lines_run.len(), all_lines.len()), by_lines)
                .mistake(
                    OTHER_CONVENTION,
                    share(union.iter().filter(|s| is_plain(s)).count(), (0..total).filter(is_plain).count()),
                    "That leaves out the headers of if, while and for. Here they count as statements.",
                )
                .mistake(
                    "counted-twice",
                    share(runs, total),
                    "That counts a statement once for each test. It counts once, however many tests run it.",
                )
                .mistake(
                    "not-cumulative",
                    share(runs, total * each.len()),
                    "That is the mean of the tests' own coverage. Take the union of what they execute.",
                )
                .mistake(
                    "wrong-denominator",
                    share(union.len(), self.code.text.lines().count()),
                    "That divides by the lines of the listing. Lines such as def and else are not \
                     statements.",
                )
        });
        sheet.usually_ask("statement_coverage");
        sheet.explain("statement_coverage", || {
            let missed: Vec<usize> =
                (0..total).filter(|statement| union.binary_search(statement).is_err()).collect();
            let listing = self.named_listing(None, |line| {
                let statements = &self.coverage.statements;
                if statements.iter().all(|statement| statement.line != line.number) {
                    return;
                }
                let mark = if missed.iter().any(|&statement| statements[statement].line == line.number) {
                    Cell::new("✗", Role::Bad)
                } else {
                    Cell::new("●", Role::Good)
                };
                line.mark = mark.until("statement_coverage", "");
            });
            let executed = |(test, executed): (&Test, &Vec<usize>)| {
                Row::new([
                    Cell::from(&test.name),
                    Cell::from(words::chain(names.pick(executed), " "))
                        .after(&format!("executed.{}", test.name)),
                ])
            };
            Step::new("Statement coverage")
                .figures([
                    listing,
                    Figure::new(
                        "Executed",
                        Table::bare(crate::topics::shared::first_rows(
                            self.code.tests.iter().zip(&each).map(executed),
                        )),
                    ),
                ])
                .say(if missed.is_empty() {
                    "Between them, the tests execute every statement.".into()
                } else {
                    format!("No test executes {}.", words::or(names.pick(&missed)))
                })
                .formula(format!("{} / {total} {}", union.len(), ratio::equals(&covered)))
        });
        covered
    }

    fn ask_outcome(&self, sheet: &mut Sheet, index: usize) {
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
                    self.is_same(given, &result.returns)
                        .then_some(())
                        .ok_or(Slip::plain("That is not what the code gives."))
                })
                .each((!result.passes && !expected.is_empty()).then_some(expected), |q, expected| {
                    q.mistake_if(
                        "expected-not-actual",
                        expected.clone(),
                        move |given| self.is_same(given, &expected),
                        "That is what the test expects. The code gives something else.",
                    )
                })
        });
        let passes = match &test.written.expected {
            _ if self.is_same(&returns, &result.returns) => result.passes,
            Expected::Anything => !returns.starts_with("raises") && returns != "timeout",
            expected => self.is_same(&returns, &expected.to_string()),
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

    /// Whether a typed outcome is this one. A value may be written in any way that Python calls equal.
    fn is_same(&self, given: &str, outcome: &str) -> bool {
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

    fn ask_executed(&self, sheet: &mut Sheet, index: usize, names: &Names) -> Vec<usize> {
        let (name, trace, statements) =
            (&self.code.tests[index].name, &self.coverage.traces[index], &self.coverage.statements);
        let id = format!("executed.{name}");
        let counted = if self.coverage.has_labels {
            "Only the labelled statements count."
        } else {
            "Statements are named by their lines, such as L2. The headers of if, elif, while and for count; \
             def and else do not."
        };
        let sharing =
            statements.windows(2).find(|pair| !self.coverage.has_labels && pair[0].line == pair[1].line);
        let sharing = sharing.map_or(String::new(), |pair| {
            format!(" The second statement on line {} is {}.", pair[1].line, pair[1].name)
        });
        let form = Members::of(names).ranging_over(statements.len());
        let executed = sheet.ask(&id, form, trace.executed.clone(), |q| {
            let reached =
                self.coverage.decisions.iter().zip(&trace.evaluations).filter(|(_, seen)| !seen.is_empty());
            let outcomes = reached.clone().map(|((name, _), seen)| {
                format!(
                    "{name} is {}",
                    words::and(
                        seen.iter().map(|seen| truth(seen.outcome)).collect::<indexmap::IndexSet<_>>()
                    )
                )
            });
            let without_headers = trace
                .executed
                .iter()
                .copied()
                .filter(|&statement| !statements[statement].is_header)
                .collect();
            let with_decisions = Members::sorted(
                trace.executed.iter().copied().chain(reached.filter_map(|((name, _), _)| names.find(name))),
            );
            q.label(format!("Statements executed by {name}"))
                .prompt(format!("Which statements does {name} execute?{sharing}"))
                .uses([format!("returns.{name}")])
                .hint("Follow the call from the top, deciding each branch as you reach it.")
                .hint("Only the branch that is taken runs, and nothing runs after a return.")
                .hint(if self.coverage.decisions.is_empty() {
                    "There is no branch.".into()
                } else {
                    format!("{}.", words::chain(outcomes, "; "))
                })
                .mistake(
                    OTHER_CONVENTION,
                    without_headers,
                    "That leaves out the headers of if, while and for. Here they count as statements.",
                )
                .mistake(
                    OTHER_CONVENTION,
                    with_decisions,
                    "That counts the decisions too. Here only the labelled statements count.",
                )
                .mistake(
                    "every-branch",
                    (0..statements.len()).collect(),
                    "That is every statement. A test runs only the branches that it takes.",
                )
        });
        if index < MOST_TRACED {
            sheet.usually_ask(&id);
        }
        sheet.explain(&id, || {
            let has_run = |line: usize| {
                executed.iter().any(|&statement| {
                    statements.get(statement).is_some_and(|statement| statement.line == line)
                })
            };
            let listing = self.named_listing(None, |line| {
                line.mark = if has_run(line.number) {
                    Cell::new("●", Role::Good).until(&id, "")
                } else {
                    Cell::default()
                }
            });
            Step::new(format!("Statements of {name}"))
                .lead(if index == 0 { counted } else { "" })
                .figures([listing, self.tests_figure(Some(index))])
                .say(format!(
                    "{name} executes {} of the {}.",
                    executed.len(),
                    count(statements.len(), "statement")
                ))
        });
        executed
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
