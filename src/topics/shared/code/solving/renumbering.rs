//! Other numbers in the same code, for a variant of an exercise.

use crate::base::dice::Dice;
use crate::python::{TokenClass, tokens};
use std::collections::HashMap;

/// Other values for the larger constants of some code, unless the wording mentions them.
pub struct Renumbering(HashMap<i64, i64>);

impl Renumbering {
    pub fn new(code: &str, wording: &str, dice: &mut Dice) -> Self {
        let mut numbers = HashMap::new();
        for token in tokens(code).into_iter().filter(|token| token.class == TokenClass::Number) {
            if let Ok(number @ 3..1_000_000_000) = code[token.span].parse::<i64>()
                && !is_mentioned(number, wording)
            {
                let step = if number >= 20 && number % 5 == 0 { 5 } else { 1 };
                numbers.entry(number).or_insert(number + step * dice.within(-1..=3));
            }
        }
        Self(numbers)
    }

    pub fn apply(&self, code: &str) -> String {
        renumbered(code, |number| self.0.get(&number).copied())
    }
}

/// The code with each whole number replaced for which `other` has a value.
pub fn renumbered(code: &str, other: impl Fn(i64) -> Option<i64>) -> String {
    let mut changed = code.to_string();
    for token in tokens(code).into_iter().rev().filter(|token| token.class == TokenClass::Number) {
        if let Some(number) = code[token.span.clone()].parse().ok().and_then(&other) {
            changed.replace_range(token.span, &number.to_string());
        }
    }
    changed
}

pub fn is_mentioned(number: i64, wording: &str) -> bool {
    wording.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.parse() == Ok(number.abs()))
}
