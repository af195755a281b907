//! What the tests of a decision cover, short of MC/DC.

use super::figure::decision_figure;
use crate::base::ratio::{self, Ratio, share};
use crate::base::words;
use crate::lesson::forms::Number;
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::testing::logic::outcomes_taken;
use crate::topics::shared::mcdc::{Context, Reading, Study, averaging_mistakes, truth, values_formula};

pub fn ask_coverage(study: &Study, sheet: &mut Sheet, context: &Context) {
    let (tests, total) = (&study.own.tests, study.conditions.len());
    let figures = |id: &str| [study.tests_table(context, &vec![], &[], id), decision_figure(study)];
    let outcomes = outcomes_taken(&tests.iter().map(|&test| context.carry(test)).collect::<Vec<_>>());
    let taken = outcomes.iter().filter(|&&is_taken| is_taken).count();
    let decision = sheet.ask("decision_coverage", Number::Share, share(taken, 2), |q| {
        q.label("Decision coverage")
            .prompt("What decision coverage do the tests give?")
            .uses(context.outcomes)
            .hint("Look only at the outcomes.")
            .hint("Count which of true and false the decision takes, and divide by 2.")
            .hint(words::chain(
                study.labels.iter().zip(tests).map(|(name, test)| format!("{name}: {}", truth(test.outcome))),
                ", ",
            ))
            .mistake(
                "other-criterion",
                combinations(&study.own),
                "That is the share of all the combinations. Decision coverage counts only the two outcomes.",
            )
    });
    sheet.explain("decision_coverage", || {
        let finding = if taken == 2 {
            "The decision is true in some test and false in another.".into()
        } else {
            format!("The decision is only ever {}.", truth(outcomes[0]))
        };
        Step::new("Decision coverage")
            .figures(figures("decision_coverage"))
            .say(finding)
            .formula(format!("{taken} / 2 {}", ratio::equals(&decision)))
    });
    let each = study.ask_conditions(sheet, context);
    let formula = values_formula(&each);
    let overall = sheet.ask("condition_coverage", Number::Share, ratio::mean(&each), |q| {
        averaging_mistakes(q, &each, "condition", "whole-conditions")
            .label("Condition coverage")
            .prompt("What condition coverage do the tests give, over all the conditions?")
            .uses((0..total).map(|condition| study.condition_id("condition_coverage", condition)))
            .hint("Go down each condition's column. Does it hold both a T and an F?")
            .hint("Each condition has two values to take. Divide those taken by all of them.")
            .hint(&formula)
            .each(&study.rivals, |q, rival| {
                let covered: Vec<Ratio> =
                    (0..total).map(|condition| rival.condition_coverage(condition)).collect();
                q.mistake(OTHER_CONVENTION, ratio::mean(&covered), rival.skips_otherwise())
            })
    });
    sheet.explain("condition_coverage", || {
        Step::new("Condition coverage")
            .figures(figures("condition_coverage"))
            .say("Each condition has two values to take.")
            .formula(format!("{formula} {}", ratio::equals(&overall)))
    });
    study.ask_cdc(sheet, context, ("decision_coverage", &decision), &each);
    let (possible, distinct) = (study.own.logic.table().len(), distinct_tests(&study.own));
    let covered = sheet.ask("multiple_condition_coverage", Number::Share, combinations(&study.own), |q| {
        q.label("Multiple-condition coverage")
            .prompt("What multiple-condition coverage do the tests give?")
            .hint("How many rows has the truth table?")
            .hint("Divide the distinct vectors by the possible ones.")
            .hint(format!("{distinct} / {possible}"))
            .each(&study.rivals, |q, rival| {
                q.mistake(
                    OTHER_CONVENTION,
                    combinations(rival),
                    format!(
                        "That holds under {} MC/DC, where the table has {} rows.",
                        rival.logic.variant,
                        rival.logic.table().len()
                    ),
                )
            })
            .mistake(
                "counted-twice",
                share(tests.len(), possible),
                "That counts a vector twice. Tests that give the same vector count once.",
            )
    });
    sheet.explain("multiple_condition_coverage", || {
        Step::new("Multiple-condition coverage")
            .figures(figures("multiple_condition_coverage"))
            .formula(format!("{distinct} / {possible} {}", ratio::equals(&covered)))
            .say("It asks for every row of the truth table, which is why MC/DC is used instead.")
    });
}

fn distinct_tests(reading: &Reading) -> usize {
    reading.tests.iter().collect::<std::collections::HashSet<_>>().len()
}

fn combinations(reading: &Reading) -> Ratio {
    share(distinct_tests(reading), reading.logic.table().len())
}
