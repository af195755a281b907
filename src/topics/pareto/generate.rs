//! Random points along a trade-off, with a number of survivors that splits a front.

use crate::base::dice::Dice;
use crate::base::words::join;
use crate::search::{Goal, pareto};
use crate::topics::variant::Difficulty;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let goals = match (difficulty, style % 3) {
        (Difficulty::Easy, _) | (Difficulty::Exam, 0) => [Goal::Min; 2],
        (Difficulty::Exam, 1) => [Goal::Max; 2],
        (_, 2) => [Goal::Max, Goal::Min],
        _ => [Goal::Min, Goal::Max],
    };
    let (size, scale) = (difficulty.pick(6, 8, 9), difficulty.pick(1, 1, 5));
    let point = |_| {
        let x = dice.within(1..=11);
        // Eight heights get a row each on a small screen.
        let y = ((11 - x) * 2 / 3 + dice.within(-2..=3)).clamp(1, 8);
        [
            if goals[0] == Goal::Max { 12 - x } else { x },
            scale * if goals[1] == Goal::Max { 9 - y } else { y },
        ]
    };
    let points: Vec<[i64; 2]> = (0..size).map(point).collect();
    let fronts = pareto::fronts(&points, &goals);
    // A hard problem splits a later front, so that fronts and crowding both count.
    let whole = fronts.iter().take(difficulty.pick(0, usize::from(style.is_multiple_of(2)), 1));
    let survivors = whole.map(Vec::len).sum::<usize>() + 3 + dice.below(2);
    let lines = points.iter().zip('A'..).map(|([x, y], name)| format!("{name} = [{x}, {y}]\n"));
    format!(
        "goals = [\"{}\", \"{}\"]  # \"min\" or \"max\", for each objective\nsurvivors = {survivors}  # how \
         many NSGA-II keeps\n\n# Name = its value on each objective.\n[points]\n{}",
        goals[0].name(),
        goals[1].name(),
        join(lines, "")
    )
}
