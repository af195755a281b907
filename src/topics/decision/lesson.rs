//! From the truth table to the smallest suite.

use super::Logic;
use super::coverage::ask_coverage;
use super::figure::decision_figure;
use crate::base::ratio::whole;
use crate::base::words::count;
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Number, Order};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::notation::edit::Edit;
use crate::testing::logic::{Case, MAX_CONDITIONS_FOR_SUITES, Vector};
use crate::topics::shared::first_rows;
use crate::topics::shared::mcdc::{Context, Study, Vectors, convention, omit_suites, truth, variant_knob};
use num_traits::ToPrimitive;

/// The true rows of a larger table are not worth listing by hand.
const MOST_CONDITIONS_BY_HAND: usize = 3;

pub fn teach(problem: &Logic, sheet: &mut Sheet) {
    let study = &problem.study;
    let (total, variant) = (study.conditions.len(), study.own.logic.variant);
    let beside = || decision_figure(study);
    let mut context = Context { outcomes: Some("true_rows"), beside: vec![&beside], ..Context::default() };
    sheet.open(|| {
        let tests = problem.tests.iter().map(|(name, vector)| {
            Row::new(
                [name.into()].into_iter().chain(vector.chars().map(|letter| Cell::new(letter, Role::Plain))),
            )
        });
        let tests = Table::new([""].into_iter().chain(study.conditions.iter()), first_rows(tests));
        Step::new("The problem")
            .say(
                "A decision joins conditions with and, or and not. MC/DC (modified condition/decision \
                 coverage) asks for evidence that each condition matters: two tests in which changing it \
                 changes the outcome.",
            )
            .figure(decision_figure(study))
            .figures((!problem.tests.is_empty()).then(|| Figure::new("Tests", tests)))
    });
    sheet.ask("conditions", Order::separated(&study.conditions, ", "), (0..total).collect(), |q| {
        q.given()
            .label("The conditions")
            .prompt("Which are the decision's conditions, in order of first appearance?")
            .hint("Split the decision at every and, or, not and xor.")
            .hint("A comparison is one condition, and a condition that is written twice counts once.")
            .hint(format!("There are {total}."))
    });
    sheet.explain("conditions", || {
        Step::new("The conditions").figure(decision_figure(study).after("conditions")).lead(&study.text)
    });
    context.mistaken_rows = ask_true_rows(problem, sheet, &context);
    study.ask_pairs(sheet, &context);
    (0..total.min(MAX_CONDITIONS_FOR_SUITES))
        .for_each(|condition| sheet.usually_ask(&study.condition_id("pairs", condition)));
    if !problem.tests.is_empty() {
        ask_coverage(study, sheet, &context);
        study.ask_mcdc(sheet, &context);
        ["decision_coverage", "condition_coverage", "mcdc_shown", "mcdc_adequate"]
            .into_iter()
            .for_each(|id| sheet.usually_ask(id));
        study.own.additions().into_iter().for_each(|_| sheet.usually_ask("tests_to_add"));
    }
    match study.own.smallest() {
        Some(suite) => ask_smallest(study, sheet, &context, suite),
        None => omit_suites(sheet),
    }
    sheet.close(|| {
        Step::new("What to remember")
            .figures([study.variants_table(), decision_figure(study).spare()])
            .point("Hold the others where they let a condition decide, flip it, and see the outcome flip.")
            .point(format!(
                "Pairs share tests, so a suite grows with the {} and not with the {} of the truth table.",
                count(total, "condition"),
                count(1 << total, "row")
            ))
            .point(
                "Meanwhile, unique-cause holds all the others still. Masking lets them change if this one \
                 still decides, and short-circuit ignores any that are skipped.",
            )
    });
    sheet.knobs(|| {
        let decision = Knob::new("Decision", key!["decision"], Control::Line(study.text.clone()));
        let afresh =
            Knob::new("A new decision, with no tests", key!["decision"], Control::Line(String::new()))
                .with(["tests", "title", "statement", "ask", "parts"].map(|name| Edit::remove(key![name])));
        let tests = Knob::entries("test", "tests", "T", &problem.tests);
        [variant_knob(variant), decision]
            .into_iter()
            .chain((!problem.tests.is_empty()).then_some(afresh))
            .chain(tests)
    });
}

/// Returns the rows that the student has the other way round.
fn ask_true_rows(problem: &Logic, sheet: &mut Sheet, context: &Context) -> Vec<u32> {
    let (study, table) = (&problem.study, &problem.full_table);
    let rows = |outcome: bool| {
        table.iter().filter(|row| row.outcome == outcome).map(|row| row.vector).collect::<Vec<Vector>>()
    };
    let with_values =
        |row: &Case| study.own.logic.formula.write(&|condition| row.vector.letter(condition).into());
    let model = rows(true);
    let given = sheet.ask("true_rows", Vectors::rows_of(study), model.clone(), |q| {
        q.given()
            .label("The true rows")
            .prompt(format!(
                "In which rows of the truth table is the decision true? Write a row as its values: the last is {}.",
                "F".repeat(study.conditions.len())
            ))
            .hint("Work out the innermost brackets first.")
            .hint("`and` needs every side true; `or` needs at least one; `not` binds tightest.")
            .hint(format!(
                "The first row reads {}. In all, {} of the {} are true.",
                with_values(&table[0]),
                model.len(),
                table.len()
            ))
            .admit(|given| given.iter().all(|vector| vector.known == study.own.logic.all()))
            .mistake("false-rows", rows(false), "Those are the rows in which it is false.")
    });
    if study.conditions.len() <= MOST_CONDITIONS_BY_HAND {
        sheet.usually_ask("true_rows");
    }
    sheet.explain("true_rows", || {
        let example = table.iter().rev().find(|row| row.outcome).unwrap_or(&table[0]);
        Step::new("The truth table")
            .figures([study.truth_table(table, context, &vec![], &[], "true_rows"), decision_figure(study)])
            .say(format!(
                "{} give {}, and {} of them make the decision true. For example:",
                count(study.conditions.len(), "condition"),
                count(table.len(), "row"),
                model.len()
            ))
            .formula(format!("{} is {}", with_values(example), truth(example.outcome)))
    });
    if given == model {
        return vec![];
    }
    let given: std::collections::HashSet<Vector> = given.into_iter().collect();
    table
        .iter()
        .filter(|row| row.outcome != given.contains(&row.vector))
        .map(|row| row.vector.values)
        .collect()
}

fn ask_smallest(study: &Study, sheet: &mut Sheet, context: &Context, suite: &[Case]) {
    let (conditions, variant) = (study.showable().len(), study.own.logic.variant);
    let fewest = sheet.ask("minimum_tests", Number::Count, whole(suite.len()), |q| {
        q.label("The size of the smallest suite")
            .prompt("How few tests can show the effect of every condition that has a pair?")
            .uses(context.outcomes)
            .hint("One test can serve in several pairs.")
            .hint("Start with one pair, and choose each next pair so that it reuses a test.")
            .hint(format!("There are {}, and the first takes 2 tests.", count(conditions, "condition")))
            .each(
                study.rivals.iter().filter_map(|rival| Some((rival.logic.variant, rival.smallest()?))),
                |q, (rival, suite)| {
                    q.mistake(
                        OTHER_CONVENTION,
                        whole(suite.len()),
                        format!("That is the size under {rival} MC/DC, but this asks for {variant}."),
                    )
                },
            )
            .mistake(
                "pairs-not-shared",
                whole(2 * conditions),
                "That gives each condition two tests of its own. Pairs can share tests.",
            )
            .mistake(
                "other-criterion",
                whole(1_usize << study.conditions.len()),
                "That is the whole truth table, which is multiple-condition coverage.",
            )
    });
    let allowed = fewest.to_usize().unwrap_or(0).max(suite.len());
    let chosen = sheet.ask(
        "minimal_suite",
        Vectors::of(study),
        Vectors::sorted(suite.iter().map(|case| case.vector)),
        |q| {
            study
                .accept_suite(q, false, suite, allowed)
                .label("A smallest suite")
                .prompt("Starting afresh, give a smallest MC/DC suite.")
                .uses(["minimum_tests"])
                .hint("Begin with the condition that has the fewest pairs.")
                .hint("Then choose, for each other condition, a pair that reuses a test that you have.")
                .hint(suite.first().map_or("No condition has a pair.".into(), |first| {
                    format!("One smallest suite has {} in it.", first.vector.write(study.conditions.len()))
                }))
        },
    );
    sheet.usually_ask("minimum_tests");
    sheet.usually_ask("minimal_suite");
    let table = |id: &str, suite: &[Case]| {
        let vectors: Vec<Vector> = suite.iter().map(|case| case.vector).collect();
        [
            study.truth_table(study.own.logic.table(), context, &study.joins(suite), &vectors, id),
            if suite.is_empty() { decision_figure(study) } else { decision_figure(study).spare() },
        ]
    };
    sheet.explain("minimum_tests", || {
        let reason = match suite.len() as isize - conditions as isize {
            _ if conditions == 0 => "No condition has a pair, so there is nothing to show.".into(),
            1 => format!(
                "The first pair takes 2 tests, and each further pair can reuse one: n + 1 tests for n = {}.",
                count(conditions, "condition")
            ),
            ..1 => format!(
                "Masking lets one test serve many pairs at once, so it takes fewer than the usual n + 1 = \
                 {}.",
                conditions + 1
            ),
            _ => format!(
                "The usual n + 1 = {} is not enough: these pairs cannot all share tests.",
                conditions + 1
            ),
        };
        Step::new("The smallest suite")
            .lead(convention(variant))
            .figures(table("minimal_suite", &[]))
            .say(reason)
    });
    sheet.explain("minimal_suite", || {
        let cases: Vec<Case> = chosen.iter().filter_map(|&vector| study.own.logic.case(vector)).collect();
        Step::new("The smallest suite")
            .figures(table("minimal_suite", &cases))
            .say("The ticked rows are the suite, and each bracket joins the pair for one condition.")
            .say(study.caveat(&chosen))
    });
}
