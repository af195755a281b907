//! Random specifications with an off-by-one fault, and other borders for an author's.

use super::Partitioned;
use crate::base::dice::Dice;
use crate::base::words::join;
use crate::key;
use crate::notation::edit::{self, Edit};
use crate::testing::partition::{classes, set_of};
use crate::topics::shared::code::solving::{is_mentioned, renumbered};
use crate::topics::shared::numbered_lines;
use crate::topics::variant::Difficulty;

/// A function, its input, the least valid value and the step of its borders.
const THEMES: [(&str, &str, i64, i64); 8] = [
    ("fare", "age", 0, 10),
    ("postage", "grams", 1, 50),
    ("grade", "score", 0, 10),
    ("fan_speed", "celsius", -20, 10),
    ("discount", "items", 1, 10),
    ("fine", "days", 1, 7),
    ("toll", "tonnes", 1, 8),
    ("tariff", "minutes", 0, 15),
];

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let mut text = String::new();
    let mut input = |theme: usize, splits: usize, dice: &mut Dice| {
        let (_, name, low, step) = THEMES[theme % THEMES.len()];
        let splits =
            set_of(dice.distinct(8, splits).into_iter().map(|place| low.min(0) + step * (place as i64 + 1)));
        let high = low.min(0) + step * dice.within(9..=14);
        text += &format!("{name} = {{ range = [{low}, {high}], splits = [{}] }}\n", join(&splits, ", "));
        ([low, high], splits)
    };
    let (range, splits) = input(style, difficulty.pick(1, 2, 3), dice);
    let has_code = difficulty != Difficulty::Easy && !(style / 8).is_multiple_of(3);
    if difficulty == Difficulty::Hard && !has_code {
        input(style % 8 + 1, 1, dice);
    }
    let inputs = format!(
        "\n# Whole numbers. Each split is the first value of a new \
                 class.\n[inputs]\n{text}"
    );
    if !has_code {
        return inputs;
    }
    let ((function, name, ..), faulty) = (THEMES[style % THEMES.len()], dice.below(splits.len()));
    let branch = |(index, split): (usize, &i64)| {
        format!(
            "    if {name} {} {split}:\n        return {}\n",
            if index == faulty { "<=" } else { "<" },
            index + 1
        )
    };
    let code = format!(
        "def {function}({name}):\n    if not {} <= {name} <= {}:\n        return \
                 None\n{}    return {}\n",
        range[0],
        range[1],
        splits.iter().enumerate().map(branch).collect::<String>(),
        splits.len() + 1
    );
    let middles = classes(range, &splits)
        .into_iter()
        .filter(|class| class.is_valid())
        .map(|class| class.representative());
    let values = middles.chain(splits.iter().flat_map(|&split| [split - 1, split]));
    let tests = values.map(|value| {
        format!("{function}({value}) -> {}", 1 + splits.iter().filter(|&&split| split <= value).count())
    });
    format!(
        "\ncode = '''\n{code}'''\n{inputs}\n# Optional, with `code`: which of these \
                 find a fault?\n[tests]\n{}",
        numbered_lines("T", tests)
    )
}

/// Moves borders that the wording does not name, and with them the numbers beside them in the code and tests.
pub fn vary(problem: &Partitioned, dice: &mut Dice, wording: &str) -> Vec<Edit> {
    let (mut edits, mut moves) = (vec![], vec![]);
    for input in &problem.inputs {
        let mut borders = [&input.range[..1], &input.splits, &input.range[1..]].concat();
        for at in 1..borders.len() {
            let old = borders[at];
            let room =
                borders.get(at + 1).map_or(40, |next| next - old).min(old - borders[at - 1]).min(40) / 3;
            // A sign is not part of a number in code, and small numbers there mean other things too.
            if !(old - 1..=old + 1).any(|near| is_mentioned(near, wording))
                && (problem.subject.is_none() || old > 9)
            {
                borders[at] += dice.within(-room..=room);
                moves.push((old, borders[at] - old));
            }
        }
        let last = borders.len() - 1;
        edits.push(Edit::set(key!["inputs", input.name, "range"], edit::list([borders[0], borders[last]])));
        edits.extend((last > 1).then(|| {
            Edit::set(key!["inputs", input.name, "splits"], edit::list(borders[1..last].iter().copied()))
        }));
    }
    let moved = |code: &str| {
        renumbered(code, |number| {
            moves.iter().find(|(old, _)| old.abs_diff(number) <= 2).map(|(_, by)| number + by)
        })
    };
    if let Some(subject) = &problem.subject {
        edits.push(Edit::set(key!["code"], moved(&subject.code.text)));
        edits.extend(
            subject
                .code
                .tests
                .iter()
                .map(|test| Edit::set(key!["tests", test.name], moved(&test.written.to_string()))),
        );
    }
    edits
}
