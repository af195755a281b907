//! Making up decisions, and tests that nearly cover them.

use super::Logic;
use crate::base::dice::Dice;
use crate::base::words::mentions;
use crate::key;
use crate::notation::edit::Edit;
use crate::testing::logic::{Formula, Variant};
use crate::topics::shared::numbered_lines;
use crate::topics::variant::Difficulty;

const CHANGED: &str = "In this variant the decision has been changed, so work from the one shown.";
const VOCABULARIES: [[&str; 5]; 6] = [
    ["a", "b", "c", "d", "e"],
    ["armed", "door", "motion", "night", "pet"],
    ["member", "coupon", "sale", "bulk", "new"],
    ["p", "q", "r", "s", "u"],
    ["owner", "admin", "locked", "shared", "draft"],
    ["hot", "dry", "windy", "day", "frost"],
];

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let conditions = difficulty.pick(2 + style % 2, 3 + style % 2, 4 + style % 2);
    let names = VOCABULARIES[style / 2 % VOCABULARIES.len()];
    let decision = formula(0..conditions, dice.chance(0.5), difficulty.pick(0.1, 0.2, 0.25), dice)
        .write(&|condition| names[condition].into());
    let variant =
        if difficulty == Difficulty::Hard { Variant::ALL[style / 12 % 3] } else { Variant::UniqueCause };
    let tests = numbered_lines(
        "T",
        vectors(conditions, conditions + usize::from(conditions > 2 && dice.chance(0.5)), dice),
    );
    format!(
        "\n# Operators: and, or, not, xor. A comparison such as x > 0 is one condition.\ndecision = \"{decision}\"\n\
         mcdc = \"{variant}\"  # \"unique-cause\", \"masking\" or \"short-circuit\"\n\n\
         # T or F for each condition, in order of first appearance.\n[tests]\n{tests}"
    )
}

/// A statement may describe the decision, so it is told of the change. Parts may give model answers about
/// the decision, so with those only the tests change.
pub fn vary(problem: &Logic, dice: &mut Dice, wording: &str) -> Vec<Edit> {
    let names = &problem.study.conditions;
    let tests = problem
        .tests
        .iter()
        .zip(vectors(names.len(), problem.tests.len(), dice))
        .map(|((name, _), vector)| Edit::set(key!["tests", name], vector));
    let (old, statement) = (&problem.study.own.logic.formula, problem.statement.trim_end());
    // A statement that names the conditions tells their story, which another decision would make false.
    let tells_a_story = names
        .iter()
        .any(|name| name.len() > 1 && mentions(&statement.to_lowercase(), &name.to_lowercase(), true));
    let decision = if wording.is_empty() {
        formula(0..names.len(), dice.chance(0.5), 0.15, dice)
    } else if wording == problem.statement && !tells_a_story {
        let negated: Vec<bool> = names.iter().map(|_| dice.chance(0.25)).collect();
        reshaped(old, &negated, !negated.contains(&true) || dice.chance(0.5))
    } else {
        old.clone()
    };
    let mut edits: Vec<Edit> = tests.collect();
    if decision != *old {
        edits.push(Edit::set(key!["decision"], decision.write(&|condition| names[condition].clone())));
        if !statement.is_empty() && !statement.ends_with(CHANGED) {
            edits.push(Edit::set(key!["statement"], format!("{statement}\n\n{CHANGED}\n")));
        }
    }
    edits
}

/// With some conditions negated, and perhaps `and` and `or` exchanged. Each condition keeps its place and
/// its number of pairs, so what the exercise was written to show still holds.
fn reshaped(formula: &Formula, negated: &[bool], is_dual: bool) -> Formula {
    let each =
        |operands: &[Formula]| operands.iter().map(|operand| reshaped(operand, negated, is_dual)).collect();
    match formula {
        Formula::Condition(condition) if negated[*condition] => Formula::Not(Box::new(formula.clone())),
        Formula::Condition(_) => formula.clone(),
        Formula::Not(inner) => match reshaped(inner, negated, is_dual) {
            Formula::Not(twice) => *twice,
            inner => Formula::Not(Box::new(inner)),
        },
        Formula::And(operands) | Formula::Or(operands) if matches!(formula, Formula::And(_)) != is_dual => {
            Formula::And(each(operands))
        }
        Formula::And(operands) | Formula::Or(operands) => Formula::Or(each(operands)),
        // The dual of a xor of two is its negation.
        Formula::Xor(operands) if is_dual && operands.len() % 2 == 0 => {
            Formula::Not(Box::new(Formula::Xor(each(operands))))
        }
        Formula::Xor(operands) => Formula::Xor(each(operands)),
    }
}

/// Each condition once, in order, with `and` and `or` taking turns.
fn formula(conditions: std::ops::Range<usize>, is_and: bool, negation: f64, dice: &mut Dice) -> Formula {
    if conditions.len() == 1 {
        let condition = Formula::Condition(conditions.start);
        return if dice.chance(negation) { Formula::Not(Box::new(condition)) } else { condition };
    }
    let groups = if conditions.len() > 3 && dice.chance(0.3) { 3 } else { 2 };
    let mut ends: Vec<usize> = dice
        .distinct(conditions.len() - 1, groups - 1)
        .into_iter()
        .map(|cut| conditions.start + cut + 1)
        .collect();
    ends.extend([conditions.start, conditions.end]);
    ends.sort_unstable();
    let operands = ends.windows(2).map(|ends| formula(ends[0]..ends[1], !is_and, negation, dice)).collect();
    if is_and { Formula::And(operands) } else { Formula::Or(operands) }
}

/// Each vector is a step or two from an earlier one, as a tester's are.
fn vectors(conditions: usize, count: usize, dice: &mut Dice) -> Vec<String> {
    let mut rows = vec![dice.below(1 << conditions)];
    while rows.len() < count {
        let flips = 1 + usize::from(dice.chance(0.3));
        let row = dice
            .distinct(conditions, flips)
            .into_iter()
            .fold(*dice.pick(&rows), |row, condition| row ^ 1 << condition);
        rows.push(row);
    }
    dice.shuffle(&mut rows);
    rows.iter()
        .map(|row| {
            (0..conditions).map(|condition| if row >> condition & 1 == 1 { 'T' } else { 'F' }).collect()
        })
        .collect()
}
