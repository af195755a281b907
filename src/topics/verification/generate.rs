//! Random exercises: a crash to reach, a bug behind a loop, an invariant, or two functions to compare.

use crate::base::dice::Dice;
use crate::topics::shared::code::branching::Branching;
use crate::topics::variant::Difficulty;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let (keys, code, tables) = match style / 6 % difficulty.pick(2, 4, 4) {
        0 => (String::new(), Branching::new(dice, style).code(difficulty, "crash()"), String::new()),
        1 => bounded(dice, difficulty),
        2 => equivalence(dice, difficulty),
        _ => invariant(dice, difficulty),
    };
    format!(
        "\n# Optional: variables (32-bit integers by default), unroll, requires, ensures, same_as and \
         [invariants].\n{keys}\n# A failed assert, any exception and a call of crash() are failures.\ncode = '''\n{code}'''\n{tables}"
    )
}

fn bounded(dice: &mut Dice, difficulty: Difficulty) -> (String, String, String) {
    let (start, step, turns) = (dice.within(0..=9), dice.within(2..=7), dice.within(2..=6));
    let (growth, reached) = match difficulty {
        Difficulty::Hard => ("i".into(), start + turns * (turns + 1) / 2),
        _ => (step.to_string(), start + turns * step),
    };
    let avoided = reached + i64::from(dice.chance(0.25));
    let keys = format!(
        "variables = {{ n = [0, {}] }}\nunroll = {}  # turns of a loop\n",
        dice.within(4..=9),
        dice.within(3..=6)
    );
    let code = format!(
        "def fill(n):\n    level = {start}\n    i = 0\n    while i < n:\n        i += 1\n        level += {growth}\n    assert level != {avoided}\n    return level\n"
    );
    (keys, code, String::new())
}

fn equivalence(dice: &mut Dice, difficulty: Difficulty) -> (String, String, String) {
    let (limit, extra, slip) =
        (dice.within(3..=20), dice.within(1..=9), dice.within(0..=2) / 2 + dice.within(0..=2) / 2);
    let (first, second) = match dice.below(difficulty.pick(2, 2, 3)) {
        0 => (
            format!("if x > {limit}:\n        return {}\n    return x + {extra}", limit + extra),
            format!("min(x, {}) + {extra}", limit + slip),
        ),
        1 => (
            format!("if x < {limit}:\n        return {limit} - x\n    return x - {limit}"),
            if slip == 0 { format!("abs(x - {limit})") } else { format!("abs(abs(x) - {limit})") },
        ),
        _ => (
            format!("if x % {limit} == 0:\n        return x // {limit}\n    return x // {limit} + 1"),
            format!("(x + {}) // {limit}", limit - 1 - slip),
        ),
    };
    let keys = "variables = { x = [-100, 100] }\nsame_as = \"original\"  # the function to compare the last one with\n".into();
    (keys, format!("def original(x):\n    {first}\n\ndef shorter(x):\n    return {second}\n"), String::new())
}

fn invariant(dice: &mut Dice, difficulty: Difficulty) -> (String, String, String) {
    let (start, step) = (dice.within(1..=9), dice.within(2..=9));
    let (growth, at) = match difficulty {
        Difficulty::Hard => ("2 * i - 1".into(), "I * I".to_string()),
        _ => (step.to_string(), format!("{step} * I")),
    };
    let total = |turns: &str| format!("{start} + {}", at.replace('I', turns));
    let right = format!("total == {}", total("i"));
    let invariant = match dice.below(6) {
        0 => right,
        1 => format!("i < n and {right}"),
        2 => format!("i <= n and total == {}", at.replace('I', "i")),
        3 => format!("i <= n and total == {start} + i"),
        _ => format!("i <= n and {right}"),
    };
    let keys = format!(
        "variables = {{ n = [{}, {}] }}\nensures = \"result == {}\"\n",
        dice.within(0..=1),
        dice.within(5..=8),
        total("n")
    );
    let code = format!(
        "def grow(n):\n    total = {start}\n    i = 0\n    while i < n:\n        i += 1\n        total += {growth}\n    return total\n"
    );
    (
        keys,
        code,
        format!(
            "\n# The line of a loop = what holds each time it is tested.\n[invariants]\n4 = \"{invariant}\"\n"
        ),
    )
}
