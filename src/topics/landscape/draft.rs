//! Random landscapes with a trap in them.

use crate::base::dice::Dice;
use crate::topics::shared::subjects::knapsack;
use crate::topics::variant::Difficulty;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let (goal, join, sign) = *dice.pick(difficulty.pick(
        &[("max", "max", "-")][..],
        &[("max", "max", "-")],
        &[("max", "max", "-"), ("min", "min", "+")],
    ));
    if difficulty == Difficulty::Exam && style.is_multiple_of(3) {
        return format!(
            "start = \"{:04b}\"  # a neighbour flips one bit\n\n[problem]\n{}",
            dice.below(16),
            knapsack::draft(dice, 4)
        );
    }
    let (variables, high): (&[&str], i64) =
        if difficulty == Difficulty::Easy { (&["x"], 11) } else { (&["x", "y"], difficulty.pick(4, 4, 5)) };
    let mut peak = || {
        let height = if goal == "max" { dice.within(8..=15) } else { dice.within(0..=4) };
        let slopes = variables.iter().map(|name| {
            format!(" {sign} {}abs({name} - {})", dice.pick(&["", "2 * "]), dice.within(1..=high - 1))
        });
        format!("{height}{}", slopes.collect::<String>())
    };
    let function = format!("{join}({}, {})", peak(), peak());
    let ranges: Vec<String> = variables.iter().map(|name| format!("{name} = [0, {high}]")).collect();
    let start: Vec<i64> = variables.iter().map(|_| dice.within(0..=high)).collect();
    format!(
        "function = \"{function}\"  # any Python expression\nvariables = {{ {} }}\ngoal = \"{goal}\"\nstart \
         = {start:?}  # where the hill climbers begin\n",
        ranges.join(", ")
    )
}
