//! Condition coverage and condition/decision coverage.

use super::{Context, Reading, Study, truth};
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::{self, agree};
use crate::lesson::forms::{Number, YesNo};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::logic::{Variant, outcomes_taken, values_taken};
use num_traits::One;

/// `(2 + 1 + 2) / (2·3)`, from the share of its two values that each of several things takes.
pub fn values_formula(each: &[Ratio]) -> String {
    format!("({}) / (2·{})", words::chain(each.iter().map(|covered| covered * whole(2)), " + "), each.len())
}

/// The usual mistakes in the mean of those shares. `partial` names that of ignoring the halves.
pub fn averaging_mistakes<'a>(
    q: Ask<'a, Ratio>,
    each: &[Ratio],
    noun: &str,
    partial: &'static str,
) -> Ask<'a, Ratio> {
    q.mistake(
        partial,
        share(each.iter().filter(|covered| covered.is_one()).count(), each.len()),
        format!(
            "That counts only the {noun}s that take both values. One that takes a single value counts half."
        ),
    )
    .mistake(
        "not-averaged",
        ratio::sum(each),
        format!("That is the sum over the {noun}s. Divide it by {}.", each.len()),
    )
}

impl Reading {
    pub fn condition_coverage(&self, condition: usize) -> Ratio {
        share(values_taken(condition, &self.tests).iter().filter(|&&is_taken| is_taken).count(), 2)
    }

    /// What to tell a student whose condition coverage is this variant's.
    pub fn skips_otherwise(&self) -> String {
        format!(
            "That holds under {} MC/DC, which treats a skipped condition differently.",
            self.logic.variant
        )
    }
}

impl Study {
    /// The share of its two values that each condition takes.
    pub fn ask_conditions(&self, sheet: &mut Sheet, context: &Context) -> Vec<Ratio> {
        let ask = |(condition, name): (usize, &str)| {
            let (id, taken) = (
                self.condition_id("condition_coverage", condition),
                values_taken(condition, &self.own.tests),
            );
            let covered = sheet.ask(&id, Number::Share, self.own.condition_coverage(condition), |q| {
                let seen = self
                    .own
                    .tests
                    .iter()
                    .zip(&self.labels)
                    .map(|(test, label)| format!("{label}: {}", test.vector.letter(condition)));
                let outcomes = outcomes_taken(&self.own.tests).iter().filter(|&&is_taken| is_taken).count();
                let q = if self.is_in_code() { q } else { q.detail() };
                q.label(format!("Condition coverage of {name}{}", self.place("in")))
                    .prompt(format!("What is the condition coverage of {name}{}?", self.place("in")))
                    .hint(format!("Which values does {name} take, over all the tests?"))
                    .hint("Count which of true and false it takes, and divide by 2.")
                    .hint(if self.labels.is_empty() {
                        "No test gets this far.".into()
                    } else {
                        words::chain(seen, ", ")
                    })
                    .each(&self.rivals, |q, rival| {
                        q.mistake(
                            OTHER_CONVENTION,
                            rival.condition_coverage(condition),
                            rival.skips_otherwise(),
                        )
                    })
                    .mistake(
                        "decision-not-condition",
                        share(outcomes, 2),
                        format!("That is the coverage of the whole decision. Look at {name} alone."),
                    )
            });
            context.explain(sheet, &id, || {
                let finding = match taken {
                    [true, true] => format!("{name} is true in some test and false in another."),
                    [false, false] => format!("No test gives {name} a value."),
                    [is_true, _] => format!(
                        "{name} is only ever {}. No test makes it {}.",
                        truth(is_true),
                        truth(!is_true)
                    ),
                };
                let is_skipping = self.own.logic.variant == Variant::ShortCircuit;
                Step::new(format!("Condition coverage of {name}"))
                    .lead(match (is_skipping, self.is_in_code() && self.conditions.len() > 1) {
                        (true, _) => "A condition that is skipped has no value.",
                        (false, true) => {
                            "As on paper, a condition that Python skips still has the value that it would \
                             have had."
                        }
                        (false, false) => "",
                    })
                    .figures(context.figures(self.tests_table(context, &vec![], &[], &id)))
                    .say(finding)
                    .formula(format!("{} / 2 {}", &covered * whole(2), ratio::equals(&covered)))
            });
            covered
        };
        self.conditions.iter().enumerate().map(ask).collect()
    }

    /// `branches` is the result that gives the decision's own coverage, with its value.
    pub fn ask_cdc(
        &self,
        sheet: &mut Sheet,
        context: &Context,
        branches: (&str, &Ratio),
        conditions: &[Ratio],
    ) {
        let id = self.id("cdc_adequate");
        let short: Vec<&str> = self
            .conditions
            .iter()
            .zip(conditions)
            .filter(|(_, covered)| !covered.is_one())
            .map(|(name, _)| name)
            .collect();
        let (has_outcomes, has_values) = (branches.1.is_one(), short.is_empty());
        sheet.ask(&id, YesNo, has_outcomes && has_values, |q| {
            q.label(format!("Condition/decision coverage{}", self.place("of")))
                .prompt(format!("Do the tests give condition/decision coverage{}?", self.place("of")))
                .uses(
                    (0..conditions.len())
                        .map(|condition| self.condition_id("condition_coverage", condition))
                        .chain([branches.0.into()]),
                )
                .hint("It is two criteria at once.")
                .hint("The decision must take both outcomes, and every condition both values.")
                .hint(format!(
                    "The decision has {}, and the conditions have {}.",
                    ratio::decimal(branches.1),
                    words::chain(conditions.iter().map(ratio::decimal), ", ")
                ))
                .mistake(
                    "half-the-criterion",
                    has_outcomes,
                    "The decision takes both outcomes, but every condition must take both values too.",
                )
                .mistake(
                    "half-the-criterion",
                    has_values,
                    "Every condition takes both values, but the decision must take both outcomes too.",
                )
        });
        context.explain(sheet, &id, || {
            Step::new("Condition/decision coverage")
                .figures(context.figures(self.tests_table(context, &vec![], &[], &id)))
                .say(if has_outcomes {
                    "The decision takes both outcomes."
                } else {
                    "The decision does not take both outcomes."
                })
                .say(if has_values {
                    "Every condition takes both values.".into()
                } else {
                    format!(
                        "{} {} not take both values.",
                        words::and(&short),
                        agree(short.len(), "does", "do")
                    )
                })
        });
    }
}
