//! A Boolean formula over numbered conditions, and values for them.

use crate::python::Logic;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Formula {
    Condition(usize),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Xor(Vec<Formula>),
}

/// Bit `i` belongs to condition `i`. A condition that is not known has no value bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Vector {
    pub known: u32,
    pub values: u32,
}

impl Formula {
    /// The outcome, and the conditions that short-circuit evaluation reaches.
    pub fn run(&self, values: u32) -> (bool, u32) {
        let mut evaluated = 0;
        (self.evaluate(values, &mut |condition| evaluated |= 1 << condition), evaluated)
    }

    /// Evaluates from left to right, telling `visit` of each condition that it needs.
    pub fn evaluate(&self, values: u32, visit: &mut impl FnMut(usize)) -> bool {
        match self {
            Self::Condition(condition) => {
                visit(*condition);
                values >> condition & 1 == 1
            }
            Self::Not(inner) => !inner.evaluate(values, visit),
            Self::And(operands) => operands.iter().all(|operand| operand.evaluate(values, visit)),
            Self::Or(operands) => operands.iter().any(|operand| operand.evaluate(values, visit)),
            Self::Xor(operands) => {
                operands.iter().fold(false, |odd, operand| odd ^ operand.evaluate(values, visit))
            }
        }
    }

    /// The formula in words, with `name` standing for each condition and every group in brackets.
    pub fn write(&self, name: &dyn Fn(usize) -> String) -> String {
        let operand = |inner: &Self| match inner {
            Self::Condition(_) | Self::Not(_) => inner.write(name),
            _ => format!("({})", inner.write(name)),
        };
        let chain =
            |operands: &[Self], word: &str| operands.iter().map(operand).collect::<Vec<_>>().join(word);
        match self {
            Self::Condition(condition) => name(*condition),
            Self::Not(inner) => format!("not {}", operand(inner)),
            Self::And(operands) => chain(operands, " and "),
            Self::Or(operands) => chain(operands, " or "),
            Self::Xor(operands) => chain(operands, " xor "),
        }
    }
}

impl From<&Logic> for Formula {
    fn from(logic: &Logic) -> Self {
        match logic {
            Logic::Condition(condition) => Self::Condition(*condition),
            Logic::Not(inner) => Self::Not(Box::new(inner.as_ref().into())),
            Logic::And(operands) => Self::And(operands.iter().map(Into::into).collect()),
            Logic::Or(operands) => Self::Or(operands.iter().map(Into::into).collect()),
        }
    }
}

impl Vector {
    /// Reads `TFT`, `101` or `T-F`.
    pub fn read(text: &str, conditions: usize) -> Option<Self> {
        let mut vector = Self { known: 0, values: 0 };
        for (condition, letter) in (text.chars().count() == conditions).then(|| text.chars().enumerate())? {
            let (known, value) = match letter {
                'T' | 't' | '1' | '⊤' => (1, 1),
                'F' | 'f' | '0' | '⊥' => (1, 0),
                '-' | '–' | '—' | '−' | '_' | '*' => (0, 0),
                _ => return None,
            };
            vector =
                Self { known: vector.known | known << condition, values: vector.values | value << condition };
        }
        Some(vector)
    }

    pub fn write(self, conditions: usize) -> String {
        (0..conditions).map(|condition| self.letter(condition)).collect()
    }

    pub fn letter(self, condition: usize) -> char {
        self.get(condition).map_or('-', |truth| if truth { 'T' } else { 'F' })
    }

    pub fn get(self, condition: usize) -> Option<bool> {
        (self.known >> condition & 1 == 1).then_some(self.values >> condition & 1 == 1)
    }

    pub fn only(self, conditions: u32) -> Self {
        Self { known: self.known & conditions, values: self.values & conditions }
    }

    pub fn flipped(self, condition: usize) -> Self {
        Self { values: (self.values ^ 1 << condition) & self.known, ..self }
    }

    /// The conditions that have a value in both, and not the same one.
    pub fn differences(self, other: Self) -> u32 {
        (self.values ^ other.values) & self.known & other.known
    }

    /// Every way to give values to those of `all` that have none.
    pub fn completions(self, all: u32) -> impl Iterator<Item = u32> {
        let open = all & !self.known;
        std::iter::successors(Some(open), move |&set| Some(set.checked_sub(1)? & open))
            .map(move |set| self.values | set)
    }
}
