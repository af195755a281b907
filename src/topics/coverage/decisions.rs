//! Branches, conditions and MC/DC, decision by decision, and the criteria side by side.

use super::{Covered, is_summed_up};
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::{self, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::topics::shared::code::tests_table;
use crate::topics::shared::mcdc::{Context, averaging_mistakes, truth, values_formula};
use crate::topics::shared::{first_rows, gauge};

/// Later decisions are not asked about unless the file says so.
const MOST_ASKED: usize = 8;

impl Covered {
    pub(super) fn ask_decisions(&self, sheet: &mut Sheet, statements: &Ratio) {
        let decisions = 0..self.coverage.decisions.len();
        let branches: Vec<Ratio> =
            decisions.clone().map(|decision| self.ask_branches(sheet, decision)).collect();
        let ids: Vec<String> =
            self.coverage.decisions.iter().map(|(name, _)| format!("branch_coverage.{name}")).collect();
        let branch = self.ask_total(sheet, "Branch", "decision", &ids, &branches, vec![]);
        let studies =
            || decisions.clone().filter_map(|decision| Some((decision, self.studies[decision].as_ref()?)));
        let beside = |decision: usize| {
            move || self.named_listing(Some(self.coverage.decisions[decision].1.line), |_| {})
        };
        let (mut conditions, mut ids) = (vec![], vec![]);
        for (decision, study) in studies() {
            let (listing, tests) = (beside(decision), || self.tests_figure(None));
            let is_summed_up = is_summed_up(sheet, decision, &self.coverage.decisions[decision].0);
            let context = Context { beside: vec![&listing, &tests], is_summed_up, ..Context::default() };
            let each = study.ask_conditions(sheet, &context);
            study.ask_cdc(sheet, &context, (&study.id("branch_coverage"), &branches[decision]), &each);
            for id in (0..each.len()).map(|condition| study.condition_id("condition_coverage", condition)) {
                if decision < MOST_ASKED && each.len() > 1 {
                    sheet.usually_ask(&id);
                }
                ids.push(id);
            }
            conditions.extend(each);
        }
        let under = |rival: usize| {
            let each = studies().flat_map(|(_, study)| {
                (0..study.conditions.len())
                    .map(move |condition| study.rivals[rival].condition_coverage(condition))
            });
            ratio::mean(&each.collect::<Vec<_>>())
        };
        let condition = self.ask_total(
            sheet,
            "Condition",
            "condition",
            &ids,
            &conditions,
            (0..2).filter(|_| !ids.is_empty()).map(under).collect(),
        );
        for (decision, study) in studies() {
            let listing = beside(decision);
            let spare = || listing().spare();
            let is_summed_up = is_summed_up(sheet, decision, &self.coverage.decisions[decision].0);
            let context = Context { beside: vec![&spare], is_summed_up, ..Context::default() };
            study.ask_pairs(sheet, &context);
            study.ask_mcdc(sheet, &context);
            if decision < MOST_ASKED && study.conditions.len() > 1 {
                let quantities = ["mcdc_shown", "mcdc_adequate"]
                    .into_iter()
                    .chain(study.own.additions().map(|_| "tests_to_add"));
                quantities.for_each(|quantity| sheet.usually_ask(&study.id(quantity)));
            }
        }
        sheet.close(|| self.takeaway([statements.clone(), branch, condition]));
    }

    fn branch_table(&self) -> Figure {
        let row = |(decision, (name, _)): (usize, &(String, _))| {
            let takers = self.coverage.branches(decision).map(|tests| match tests.is_empty() {
                true => Cell::new("✗ none", Role::Bad),
                false => Cell::new(
                    words::chain(tests.iter().map(|&test| &self.code.tests[test].name), " "),
                    Role::Good,
                ),
            });
            Row::new(
                [Cell::from(name)]
                    .into_iter()
                    .chain(takers.map(|cell| cell.after(&format!("branch_coverage.{name}")))),
            )
        };
        Figure::new(
            "Who takes each branch",
            Table::new(
                ["", "true", "false"],
                first_rows(self.coverage.decisions.iter().enumerate().map(row)),
            ),
        )
    }

    fn ask_branches(&self, sheet: &mut Sheet, decision: usize) -> Ratio {
        let ((name, site), takers) = (&self.coverage.decisions[decision], self.coverage.branches(decision));
        let (id, taken) =
            (format!("branch_coverage.{name}"), takers.iter().filter(|tests| !tests.is_empty()).count());
        let list = |branch: usize| words::and(takers[branch].iter().map(|&test| &self.code.tests[test].name));
        let covered = sheet.ask(&id, Number::Share, share(taken, 2), |q| {
            q.label(format!("Branch coverage of {name}"))
                .prompt(format!("What is the branch coverage of {name}?"))
                .hint(format!("Which way does each test go at {name}, if it gets there?"))
                .hint(if site.logic.is_some() {
                    "It has two branches, true and false, even without an else. Divide those taken by 2."
                } else {
                    "A for has two branches: it takes an item, or it runs out of them."
                })
                .hint(format!("True: {}. False: {}.", list(0), list(1)))
                .mistake(
                    "reached-not-covered",
                    whole(taken.min(1)),
                    "Reaching a decision is not enough. Both of its branches must be taken.",
                )
        });
        if decision < MOST_ASKED {
            sheet.usually_ask(&id);
        }
        if is_summed_up(sheet, decision, name) {
            return covered;
        }
        sheet.explain(&id, || {
            let finding = |branch: usize| match takers[branch].len() {
                0 => format!("No test makes it {}.", truth(branch == 0)),
                _ => format!("It is {} in {}.", truth(branch == 0), list(branch)),
            };
            let mut tests = tests_table(&self.code.tests, None, &[name], |test| {
                let ways = [true, false]
                    .into_iter()
                    .zip(&takers)
                    .filter(|(_, takers)| takers.contains(&test))
                    .map(|(outcome, _)| truth(outcome));
                vec![
                    Cell::new(
                        Some(words::join(ways, ", ")).filter(|ways| !ways.is_empty()).unwrap_or("–".into()),
                        Role::New,
                    )
                    .after(&id),
                ]
            });
            tests.drop_column("want");
            Step::new(format!("Branches of {name}"))
                .figures([self.named_listing(Some(site.line), |_| {}), Figure::new("Tests", tests)])
                .say(format!("{} {}", finding(0), finding(1)))
                .formula(format!("{taken} / 2 {}", ratio::equals(&covered)))
        });
        covered
    }

    /// Branch or condition coverage over the whole program, from each one's own.
    fn ask_total(
        &self,
        sheet: &mut Sheet,
        criterion: &str,
        noun: &str,
        ids: &[String],
        each: &[Ratio],
        rivals: Vec<Ratio>,
    ) -> Ratio {
        let id = format!("{}_coverage", criterion.to_lowercase());
        let total =
            sheet.ask(&id, Number::Share, if each.is_empty() { whole(1) } else { ratio::mean(each) }, |q| {
                let partial = if noun == "decision" { "whole-decisions" } else { "whole-conditions" };
                averaging_mistakes(q, each, noun, partial)
                    .label(format!("{criterion} coverage"))
                    .prompt(format!(
                        "What is the {} coverage of the whole program?",
                        criterion.to_lowercase()
                    ))
                    .uses(ids)
                    .hint(format!("Every {noun} can be true and can be false."))
                    .hint(format!(
                        "Add up the values that each {noun} takes, and divide by twice the number of \
                         {noun}s."
                    ))
                    .hint(values_formula(each))
                    .each(rivals, |q, rival| {
                        q.mistake(
                            OTHER_CONVENTION,
                            rival,
                            "That holds under another MC/DC variant, which treats a skipped condition \
                             differently.",
                        )
                    })
            });
        if each.len() > 1 {
            sheet.usually_ask(&id);
        }
        sheet.explain(&id, || {
            let row = |(id, covered): (&String, &Ratio)| {
                Row::new([
                    Cell::from(id.split_once('.').map_or("", |(_, name)| name).replacen('.', "  ", 1)),
                    gauge(covered, &[], Role::Series(0)).after(id),
                ])
            };
            let table = if noun == "decision" {
                self.branch_table()
            } else {
                Figure::new("Each condition", Table::bare(first_rows(ids.iter().zip(each).map(row))))
            };
            let step =
                Step::new(format!("{criterion} coverage")).figures([self.named_listing(None, |_| {}), table]);
            match each.len() {
                0 => step.say(format!("The code has no {noun}, so none is missed.")),
                many => step
                    .say(format!(
                        "The code has {}, with two values each to take: true and false.",
                        count(many, noun)
                    ))
                    .formula(format!("{} {}", values_formula(each), ratio::equals(&total))),
            }
        });
        total
    }

    fn takeaway(&self, [statement, branch, condition]: [Ratio; 3]) -> Step {
        let studies = || self.studies.iter().flatten();
        let shown = share(
            studies().map(|study| study.own.logic.shown(&study.own.tests).len()).sum(),
            studies().map(|study| study.conditions.len()).sum(),
        );
        let criteria =
            [("statement", statement), ("branch", branch), ("condition", condition), ("MC/DC", shown)];
        let row = |(name, covered): &(&str, Ratio)| {
            Row::new([
                Cell::from(name),
                gauge(covered, &[], if *covered == whole(1) { Role::Good } else { Role::Series(1) }),
            ])
        };
        let (met, unmet): (Vec<_>, Vec<_>) = criteria.iter().partition(|(_, covered)| *covered == whole(1));
        let standing = match (met.is_empty(), unmet.is_empty()) {
            (_, true) => "This suite meets all four criteria.".into(),
            (true, _) => "This suite meets none of the four criteria in full.".into(),
            _ => format!(
                "This suite has full {} coverage, and still falls short on {}.",
                words::and(met.iter().map(|(name, _)| name)),
                words::and(unmet.iter().map(|(name, _)| name))
            ),
        };
        let order = match (&criteria[0].1, &criteria[1].1) {
            (statement, branch) if *branch == whole(1) && statement != branch => {
                "Branch coverage usually implies statement coverage. Here a statement is missed all the same: \
                 no branch leads to it, or an exception comes first."
            }
            _ => {
                "MC/DC implies both condition and branch coverage, and branch coverage implies statement \
                 coverage. Condition coverage alone implies neither."
            }
        };
        Step::new("What to remember")
            .figures([
                Figure::new("One suite, four criteria", Table::bare(criteria.iter().map(row))),
                self.named_listing(None, |_| {}).spare(),
            ])
            .point(standing)
            .point(order)
            .point("Coverage says what was run, and not that it was right.")
    }
}
