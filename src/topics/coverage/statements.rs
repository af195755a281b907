//! The statements that each test executes, and statement coverage.

use super::Covered;
use super::{MOST_TRACED, is_summed_up};
use crate::base::ratio::{self, Ratio, share};
use crate::base::words::{self, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Members, Number};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::notation::names::Names;
use crate::testing::suite::Test;
use crate::topics::shared::first_rows;
use crate::topics::shared::mcdc::truth;
use std::collections::BTreeSet;

impl Covered {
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
                        Table::bare(first_rows(self.code.tests.iter().zip(&each).map(executed))),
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
        let is_worded = sheet.needs_wording(&id);
        let executed = sheet.ask(&id, form, trace.executed.clone(), |q| {
            let q = q.label(format!("Statements executed by {name}")).uses([format!("returns.{name}")]);
            if !is_worded {
                return q;
            }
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
            q.prompt(format!("Which statements does {name} execute?{sharing}"))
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
        if is_summed_up(sheet, index, name) {
            return executed;
        }
        sheet.explain(&id, || {
            let lines: BTreeSet<usize> =
                executed.iter().filter_map(|&statement| Some(statements.get(statement)?.line)).collect();
            let listing = self.named_listing(None, |line| {
                line.mark = if lines.contains(&line.number) {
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
}
