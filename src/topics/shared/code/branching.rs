//! Making up small functions whose branches take some algebra to reach.

use crate::base::dice::Dice;
use crate::topics::variant::Difficulty;

const NAMES: [(&str, [&str; 3]); 6] = [
    ("check", ["x", "y", "z"]),
    ("gate", ["a", "b", "total"]),
    ("route", ["load", "gap", "cost"]),
    ("rank", ["wins", "draws", "score"]),
    ("alarm", ["heat", "flow", "level"]),
    ("quote", ["days", "rooms", "price"]),
];

/// A function of two integers, with a third variable worked out from them.
pub struct Branching<'a> {
    pub function: &'static str,
    pub names: [&'static str; 3],
    dice: &'a mut Dice,
}

impl<'a> Branching<'a> {
    pub fn new(dice: &'a mut Dice, style: usize) -> Self {
        let (function, names) = NAMES[style % NAMES.len()];
        Self { function, names, dice }
    }

    /// Nested decisions, of which the innermost guards `target`. Other ways out return small numbers.
    pub fn code(&mut self, difficulty: Difficulty, target: &str) -> String {
        let [x, y, z] = self.names;
        let mut lines =
            vec![format!("def {}({x}, {y}):", self.function), format!("    {z} = {}", self.sum())];
        if difficulty != Difficulty::Easy && self.dice.chance(0.5) {
            let (test, sign) = (self.comparison(&[x, y]), *self.dice.pick(&["+", "-"]));
            lines.extend([
                format!("    if {test}:"),
                format!("        {z} {sign}= {}", self.dice.within(2..=9)),
            ]);
        }
        let depth = if lines.len() > 2 { 2 } else { difficulty.pick(2, 3, 3) };
        for level in 1..=depth {
            let mut test = self.comparison(&[x, y, z][if level == depth { 2 } else { 0 }..]);
            if level == 1 && self.dice.chance(difficulty.pick(0.0, 0.3, 0.8)) {
                test =
                    format!("{test} {} {}", self.dice.pick(&["and", "and", "or"]), self.comparison(&[x, y]));
            }
            lines.push(format!("{}if {test}:", "    ".repeat(level)));
        }
        lines.push(format!("{}{target}", "    ".repeat(depth + 1)));
        lines.extend(["        return 1".into(), "    return 0\n".into()]);
        lines.join("\n")
    }

    fn sum(&mut self) -> String {
        let ([x, y, _], factor, constant) = (self.names, self.dice.within(2..=4), self.dice.within(1..=9));
        match self.dice.below(5) {
            0 => format!("{factor} * {x}"),
            1 => format!("{x} + {y}"),
            2 => format!("{x} - {y} + {constant}"),
            3 => format!("{factor} * {y} - {constant}"),
            _ => format!("{x} + {constant}"),
        }
    }

    fn comparison(&mut self, subjects: &[&'static str]) -> String {
        let (left, relation) =
            (*self.dice.pick(subjects), *self.dice.pick(&["<", ">", ">", "<=", ">=", "=="]));
        let other = *self.dice.pick(&self.names[..2]);
        let right = if other != left && self.dice.chance(0.45) {
            other.into()
        } else {
            self.dice.within(0..=12).to_string()
        };
        format!("{left} {relation} {right}")
    }
}
