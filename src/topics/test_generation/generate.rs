//! Making up guarded functions, with inputs to score or a search to follow.

use crate::base::dice::Dice;
use crate::base::words::join;
use crate::topics::variant::Difficulty;

/// A function, its parameters, and what it returns at the target and elsewhere.
const THEMES: [(&str, [&str; 3], [&str; 2]); 6] = [
    ("dock", ["speed", "angle", "fuel"], ["docked", "abort"]),
    ("brew", ["heat", "grams", "time"], ["perfect", "bitter"]),
    ("bid", ["offer", "floor", "rank"], ["won", "lost"]),
    ("tune", ["bass", "mid", "gain"], ["clear", "muddy"]),
    ("grow", ["water", "light", "days"], ["bloom", "wilt"]),
    ("jump", ["run", "lift", "wind"], ["record", "short"]),
];

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let theme = &THEMES[style % THEMES.len()];
    match style / THEMES.len() % 6 {
        0..=2 => scoring(dice, difficulty, theme),
        3 | 4 => alternating(dice, difficulty, theme),
        _ => fuzzing(dice, difficulty, theme),
    }
}

type Theme = (&'static str, [&'static str; 3], [&'static str; 2]);

fn comparison(dice: &mut Dice, names: &[&str; 3], variable: usize, operators: &[&str]) -> String {
    let right = match dice.chance(0.3) {
        true => format!("{} + {}", names[(variable + 1) % 3], dice.within(1..=6)),
        false => dice.within(4..=16).to_string(),
    };
    format!("{} {} {right}", names[variable], dice.pick(operators))
}

fn scoring(dice: &mut Dice, difficulty: Difficulty, (function, names, [hit, miss]): &Theme) -> String {
    const ORDERS: &[&str] = &["<", "<=", ">", ">="];
    let (depth, order) = (difficulty.pick(2, 3, 3), dice.permutation(3));
    let (compound, is_false) = (dice.below(depth), dice.chance(difficulty.pick(0.0, 0.3, 0.5)));
    let (mut code, mut indent) = (format!("def {function}({}):\n", names.join(", ")), "    ".to_string());
    for (guard, &variable) in order.iter().enumerate().take(depth) {
        let is_last = guard + 1 == depth;
        let operators = if is_last && !is_false && dice.chance(0.6) { &["=="] } else { ORDERS };
        let mut test = comparison(dice, names, variable, operators);
        if difficulty != Difficulty::Easy
            && (guard == compound || dice.chance(difficulty.pick(0.0, 0.0, 0.4)))
        {
            let negation = if dice.chance(difficulty.pick(0.0, 0.1, 0.4)) { "not " } else { "" };
            let other = comparison(dice, names, (variable + 2) % 3, ORDERS);
            test += &format!(" {} {negation}{other}", dice.pick(&["and", "or"]));
        }
        code += &format!("{indent}if {test}:\n");
        match if is_last { is_false } else { dice.chance(difficulty.pick(0.0, 0.3, 0.5)) } {
            true => code += &format!("{indent}    return \"{miss}\"\n"),
            false => indent += "    ",
        }
    }
    code += &format!("{indent}return \"{hit}\"\n");
    code.extend((indent.len() > 4).then(|| format!("    return \"{miss}\"\n")));
    let call = |name: &&str| {
        format!("{name} = \"{function}({})\"\n", join([0; 3].map(|_| dice.within(0..=20)), ", "))
    };
    let inputs: String = ["A", "B", "C"][..depth].iter().map(call).collect();
    let normalise = if dice.chance(difficulty.pick(0.0, 0.0, 0.3)) { "exponential" } else { "ratio" };
    format!(
        "\n# Decisions are D1, D2, … from the top.\ntarget = \"D{depth} {}\"\nk = {}  # what a failed \
         comparison costs beyond its difference\nnormalise = \"{normalise}\"  # \"ratio\" or \
         \"exponential\"\ncode = '''\n{code}'''\n\n# The calls to score.\n[inputs]\n{inputs}",
        !is_false,
        dice.within(1..=difficulty.pick(1, 1, 3))
    )
}

fn alternating(
    dice: &mut Dice,
    difficulty: Difficulty,
    (function, [x, y, _], [hit, miss]): &Theme,
) -> String {
    let (tests, variables, start) = match difficulty {
        Difficulty::Easy => (
            vec![format!("{x} == {}", dice.within(5..=35))],
            format!("{x} = [0, 40]"),
            dice.within(1..=39).to_string(),
        ),
        Difficulty::Exam => {
            let (factor, root) = (dice.within(2..=4), dice.within(-20..=30));
            let guard = format!("{x} {} {}", dice.pick(&[">", ">="]), root - dice.within(2..=15));
            (
                vec![guard, format!("{factor} * {x} == {}", factor * root)],
                format!("{x} = [-40, 40]"),
                dice.within(-35..=35).to_string(),
            )
        }
        Difficulty::Hard => (
            vec![
                format!("{x} >= {}", dice.within(4..=9)),
                format!("{y} == {x} + {} and {y} > {}", dice.within(1..=4), dice.within(5..=12)),
            ],
            format!("{x} = [0, 14], {y} = [0, 14]"),
            format!("{}, {}", dice.within(0..=4), dice.within(0..=14)),
        ),
    };
    let guards: String =
        tests.iter().zip(1..).map(|(test, depth)| format!("{}if {test}:\n", "    ".repeat(depth))).collect();
    format!(
        "\ntarget = \"D{} true\"  # without a target, the search makes a suite for every branch\nvariables \
         = {{ {variables} }}\nstart = [{start}]\ncode = '''\ndef {function}({}):\n{guards}{}    return \
         \"{hit}\"\n    return \"{miss}\"\n'''\n\n[algorithm]\ntype = \"avm\"  # or \"hill-climbing\", \
         \"ga\", \"random\", \"adaptive-random\"\n",
        tests.len(),
        difficulty.pick(x.to_string(), x.to_string(), format!("{x}, {y}")),
        "    ".repeat(tests.len())
    )
}

fn fuzzing(dice: &mut Dice, difficulty: Difficulty, (function, [x, y, _], _): &Theme) -> String {
    let (guard, amount) =
        (format!("{x} {} {}", dice.pick(&["<", ">", ">="]), dice.within(3..=7)), dice.within(2..=5));
    let divisor = difficulty.pick(
        format!("{y} - {amount}"),
        format!("{x} - {y}"),
        format!("({x} + {y}) % {}", amount + 3),
    );
    format!(
        "\nseed = {}\ntarget = \"crash\"  # any uncaught exception\nvariables = {{ {x} = [0, {}], {y} = \
         [1, {}] }}\ncode = '''\ndef {function}({x}, {y}):\n    if {guard}:\n        return {} // \
         ({divisor})\n    return 0\n'''\n\n[algorithm]\ntype = \"random\"  # or \
         \"adaptive-random\"\nevaluations = {}\n",
        dice.within(1..=9999),
        dice.within(9..=14),
        dice.within(8..=12),
        10 * dice.within(2..=9),
        5 * dice.within(2..=5)
    )
}
