//! Answers that are numbers, or lists of them.

use super::{Form, first_difference};
use crate::base::ratio::{self, Ratio};
use crate::base::words;
use crate::lesson::Value;
use crate::notation::number::{self, Comma, Numeral};
use num_traits::{One, Signed, Zero};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Number {
    /// Must be exact.
    Count,
    /// From 0 to 1.
    Share,
    Any,
}

/// A list of this many numbers.
#[derive(Debug, Clone, Copy)]
pub struct Numbers(pub Number, pub usize);

/// A number that is known only as a float, or is infinite.
#[derive(Debug, Clone, Copy)]
pub struct Real;

/// A list of this many floats.
#[derive(Debug, Clone, Copy)]
pub struct Reals(pub usize);

const TOO_ROUGH: &str =
    "That is rounded too far: give three significant digits, or two below 1, or a fraction.";

impl Number {
    fn numeral(self, text: &str) -> Result<Numeral, String> {
        match self {
            Self::Count => number::read(without_noun(text), Comma::Thousands),
            _ => number::read(text, Comma::Decimal),
        }
    }

    fn accepts(self, numeral: &Numeral, target: &Ratio) -> bool {
        if self == Self::Count { numeral.value == *target } else { numeral.stands_for(target) }
    }

    fn is_rough(self, numeral: &Numeral, right: &Ratio) -> bool {
        let is_near = (&numeral.value - right).abs() * ratio::whole(5) < right.abs();
        self != Self::Count && is_near && numeral.rounds(right)
    }
}

/// The number of `4 tests`.
fn without_noun(text: &str) -> &str {
    const CHANGE_THE_NUMBER: &str =
        "plus minus less tens dozens hundreds thousands millions billions halves thirds quarters";
    let is_a_noun = |word: &str| CHANGE_THE_NUMBER.split(' ').all(|other| !word.eq_ignore_ascii_case(other));
    let is_plural =
        |word: &str| word.len() > 3 && word.ends_with('s') && word.chars().all(char::is_alphabetic);
    let counted = text.trim().rsplit_once(' ').filter(|(_, noun)| is_plural(noun) && is_a_noun(noun));
    counted.map_or(text.trim_end().trim_end_matches('개'), |(number, _)| number)
}

impl Form for Number {
    type Answer = Ratio;

    fn wanted(&self) -> String {
        match self {
            Self::Count => "a whole number",
            Self::Share => "a share, as a decimal, a fraction or a percentage with its % sign",
            Self::Any => "a number, a fraction or a calculation",
        }
        .into()
    }

    fn read(&self, text: &str) -> Result<Ratio, String> {
        self.numeral(text).map(|numeral| numeral.value)
    }

    /// A share above 1 is written as a fraction, as a bare one would be asked for again.
    fn write(&self, answer: &Ratio) -> String {
        if *self == Self::Share && *answer > Ratio::one() {
            format!("{}/{}", answer.numer(), answer.denom())
        } else {
            ratio::exact(answer)
        }
    }

    fn show(&self, answer: &Ratio) -> String {
        ratio::both(answer)
    }

    fn value(&self, answer: &Ratio) -> Value {
        Value::Exact(answer.clone())
    }

    fn spoil(&self, answer: &Ratio) -> Option<Ratio> {
        Some(if *self == Self::Count || answer.is_zero() {
            answer + Ratio::one()
        } else {
            answer * ratio::share(5, 7)
        })
    }

    fn agrees(&self, text: &str, _: &Ratio, target: &Ratio) -> bool {
        self.numeral(text).is_ok_and(|numeral| self.accepts(&numeral, target))
    }

    fn doubt(&self, text: &str) -> Option<String> {
        let is_bare =
            *self == Self::Share && self.numeral(text).is_ok_and(|numeral| numeral.is_bare_above_one());
        is_bare.then(|| {
            format!("A share lies between 0 and 1. If you mean a percentage, write {}%.", text.trim())
        })
    }

    fn locate(&self, text: &str, given: &Ratio, right: &Ratio) -> String {
        if self.numeral(text).is_ok_and(|numeral| self.is_rough(&numeral, right)) {
            return TOO_ROUGH.into();
        }
        format!("That is too {}.", if given > right { "high" } else { "low" })
    }
}

impl Form for Numbers {
    type Answer = Vec<Ratio>;

    fn wanted(&self) -> String {
        format!(
            "{} with commas between them",
            words::count(self.1, if self.0 == Number::Share { "share" } else { "number" })
        )
    }

    fn read(&self, text: &str) -> Result<Vec<Ratio>, String> {
        let numerals = number::read_list(text, self.1)?;
        if numerals.is_empty() {
            Err("there is no number here".into())
        } else {
            Ok(numerals.into_iter().map(|n| n.value).collect())
        }
    }

    fn write(&self, answer: &Vec<Ratio>) -> String {
        words::join(answer.iter().map(|number| self.0.write(number)), ", ")
    }

    fn show(&self, answer: &Vec<Ratio>) -> String {
        words::chain(answer.iter().map(ratio::exact), ", ")
    }

    fn value(&self, answer: &Vec<Ratio>) -> Value {
        Value::Sequence(answer.iter().cloned().map(Value::Exact).collect())
    }

    fn spoil(&self, answer: &Vec<Ratio>) -> Option<Vec<Ratio>> {
        answer.iter().map(|number| self.0.spoil(number)).collect()
    }

    fn agrees(&self, text: &str, _: &Vec<Ratio>, target: &Vec<Ratio>) -> bool {
        let numerals = number::read_list(text, self.1).unwrap_or_default();
        numerals.len() == target.len()
            && numerals.iter().zip(target).all(|(numeral, target)| self.0.accepts(numeral, target))
    }

    fn doubt(&self, text: &str) -> Option<String> {
        let numerals = number::read_list(text, self.1).ok()?;
        if numerals.len() == 1 && self.1 > 1 {
            return Some(format!("That is only one number. Give {}.", self.wanted()));
        }
        let are_bare = self.0 == Number::Share
            && numerals.iter().any(Numeral::is_bare_above_one)
            && numerals.iter().all(|n| n.is_bare_above_one() || n.value.is_zero());
        are_bare.then(|| {
            "Shares lie between 0 and 1. If you mean percentages, write each with its % sign.".into()
        })
    }

    fn locate(&self, text: &str, given: &Vec<Ratio>, right: &Vec<Ratio>) -> String {
        let numerals = number::read_list(text, self.1).unwrap_or_default();
        let is_right = |at: usize| self.0.accepts(&numerals[at], &right[at]);
        locate_in_list(given.len(), right.len(), is_right, |at| self.0.is_rough(&numerals[at], &right[at]))
    }

    fn admits(&self, given: &Vec<Ratio>, model: &Vec<Ratio>) -> bool {
        given.len() == model.len()
    }
}

fn locate_in_list(
    given: usize,
    right: usize,
    is_right: impl Fn(usize) -> bool,
    is_rough: impl Fn(usize) -> bool,
) -> String {
    if given == right && (0..right).all(|at| is_right(at) || is_rough(at)) {
        TOO_ROUGH.into()
    } else {
        first_difference(given, right, is_right)
    }
}

fn stands_for(numeral: &Numeral, target: f64) -> bool {
    let is_same = (ratio::float(&numeral.value) - target).abs() <= 1e-12 * target.abs();
    // The shortest decimal of a float is the value that it stands for, without binary noise.
    target.is_finite()
        && (is_same
            || number::read(&format!("{target:e}"), Comma::Decimal)
                .is_ok_and(|exact| numeral.stands_for(&exact.value)))
}

impl Form for Real {
    type Answer = f64;

    fn wanted(&self) -> String {
        "a number".into()
    }

    fn read(&self, text: &str) -> Result<f64, String> {
        match text.trim().to_lowercase().trim_start_matches('+') {
            "inf" | "infinity" | "infinite" | "∞" => Ok(f64::INFINITY),
            "-inf" | "-infinity" | "-∞" => Ok(f64::NEG_INFINITY),
            _ => Number::Any.read(text).map(|number| ratio::float(&number)),
        }
    }

    fn write(&self, answer: &f64) -> String {
        answer.to_string()
    }

    fn show(&self, answer: &f64) -> String {
        ratio::approximate(*answer)
    }

    fn value(&self, answer: &f64) -> Value {
        Value::Real(*answer)
    }

    fn spoil(&self, answer: &f64) -> Option<f64> {
        Some(if answer.is_normal() { answer * 0.7 } else { 1.0 })
    }

    fn agrees(&self, text: &str, given: &f64, target: &f64) -> bool {
        given == target || Number::Any.numeral(text).is_ok_and(|numeral| stands_for(&numeral, *target))
    }

    fn locate(&self, text: &str, given: &f64, right: &f64) -> String {
        match Ratio::from_float(*given).zip(Ratio::from_float(*right)) {
            Some((given, right)) => Number::Any.locate(text, &given, &right),
            None => "That is not right.".into(),
        }
    }
}

impl Form for Reals {
    type Answer = Vec<f64>;

    fn wanted(&self) -> String {
        Numbers(Number::Any, self.0).wanted()
    }

    fn read(&self, text: &str) -> Result<Vec<f64>, String> {
        Ok(Numbers(Number::Any, self.0).read(text)?.iter().map(ratio::float).collect())
    }

    fn write(&self, answer: &Vec<f64>) -> String {
        words::join(answer, ", ")
    }

    fn show(&self, answer: &Vec<f64>) -> String {
        words::chain(answer.iter().map(|number| ratio::approximate(*number)), ", ")
    }

    fn value(&self, answer: &Vec<f64>) -> Value {
        Value::Sequence(answer.iter().copied().map(Value::Real).collect())
    }

    fn spoil(&self, answer: &Vec<f64>) -> Option<Vec<f64>> {
        answer.iter().map(|number| Real.spoil(number)).collect()
    }

    fn agrees(&self, text: &str, _: &Vec<f64>, target: &Vec<f64>) -> bool {
        let numerals = number::read_list(text, self.0).unwrap_or_default();
        numerals.len() == target.len()
            && numerals.iter().zip(target).all(|(numeral, target)| stands_for(numeral, *target))
    }

    fn doubt(&self, text: &str) -> Option<String> {
        Numbers(Number::Any, self.0).doubt(text)
    }

    fn locate(&self, text: &str, given: &Vec<f64>, right: &Vec<f64>) -> String {
        let numerals = number::read_list(text, self.0).unwrap_or_default();
        let is_right = |at: usize| stands_for(&numerals[at], right[at]);
        let is_rough = |at: usize| {
            Ratio::from_float(right[at]).is_some_and(|right| Number::Any.is_rough(&numerals[at], &right))
        };
        locate_in_list(given.len(), right.len(), is_right, is_rough)
    }

    fn admits(&self, given: &Vec<f64>, model: &Vec<f64>) -> bool {
        given.len() == model.len()
    }
}
