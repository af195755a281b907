//! Answers that are whole numbers, or classes of them, as people write those.

use super::reading::{self, integers};
use crate::base::ratio::whole;
use crate::base::words::{chain, join, shorten};
use crate::lesson::Value;
use crate::lesson::forms::{Form, set_difference};
use crate::testing::partition::{Class, NO_HIGH, NO_LOW, set_of};

/// Kept in order. A set has each value once.
#[derive(Clone, Copy)]
pub struct Integers {
    pub is_set: bool,
}

#[derive(Clone, Copy)]
pub struct Classes;

impl Form for Integers {
    type Answer = Vec<i64>;

    fn wanted(&self) -> String {
        "whole numbers in any order".into()
    }

    fn read(&self, text: &str) -> Result<Vec<i64>, String> {
        let mut values = integers(text)?;
        values.sort_unstable();
        match text.trim().is_empty() {
            true => Err("there is nothing here".into()),
            false => Ok(if self.is_set { set_of(values) } else { values }),
        }
    }

    fn write(&self, answer: &Vec<i64>) -> String {
        if answer.is_empty() { "none".into() } else { join(answer, ", ") }
    }

    fn show(&self, answer: &Vec<i64>) -> String {
        shorten(&self.write(answer), 140)
    }

    fn value(&self, answer: &Vec<i64>) -> Value {
        let values = answer.iter().map(|&value| Value::Exact(whole(value))).collect();
        if self.is_set { Value::Set(values) } else { Value::Sequence(values) }
    }

    fn spoil(&self, answer: &Vec<i64>) -> Option<Vec<i64>> {
        Some(answer.get(1..).map_or(vec![0], <[i64]>::to_vec))
    }

    fn locate(&self, _: &str, given: &Vec<i64>, right: &Vec<i64>) -> String {
        let only_in = |one: &[i64], other: &[i64]| {
            one.iter().filter(|value| other.binary_search(value).is_err()).map(ToString::to_string).collect()
        };
        set_difference(only_in(right, given), only_in(given, right))
    }
}

fn end(value: i64) -> String {
    match value {
        NO_LOW => "-inf".into(),
        NO_HIGH => "inf".into(),
        _ => value.to_string(),
    }
}

/// A class, for a sentence.
pub fn describe(class: Class) -> String {
    match (class.low, class.high) {
        (NO_LOW, high) => format!("up to {}", end(high)),
        (low, NO_HIGH) => format!("from {low}"),
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low} to {high}"),
    }
}

impl Form for Classes {
    type Answer = Vec<Class>;

    fn wanted(&self) -> String {
        "each class as [low, high], with -inf or inf for an open end".into()
    }

    fn read(&self, text: &str) -> Result<Vec<Class>, String> {
        let classes = reading::classes(text)?;
        match classes
            .iter()
            .find(|class| class.low > class.high || class.low == NO_HIGH || class.high == NO_LOW)
        {
            Some(class) => Err(format!("nothing lies from {} to {}", end(class.low), end(class.high))),
            None if classes.is_empty() => Err("there is no class here".into()),
            None => Ok(classes),
        }
    }

    fn write(&self, answer: &Vec<Class>) -> String {
        join(answer.iter().map(|class| format!("[{}, {}]", end(class.low), end(class.high))), " ")
    }

    fn show(&self, answer: &Vec<Class>) -> String {
        chain(answer.iter().map(|&class| self.write(&vec![class])), " ")
    }

    fn value(&self, answer: &Vec<Class>) -> Value {
        let end = |value: i64| {
            if [NO_LOW, NO_HIGH].contains(&value) {
                Value::Text(end(value))
            } else {
                Value::Exact(whole(value))
            }
        };
        Value::Sequence(
            answer.iter().map(|class| Value::Sequence(vec![end(class.low), end(class.high)])).collect(),
        )
    }

    fn spoil(&self, answer: &Vec<Class>) -> Option<Vec<Class>> {
        answer.get(1..).filter(|rest| !rest.is_empty()).map(<[Class]>::to_vec)
    }

    fn locate(&self, _: &str, given: &Vec<Class>, right: &Vec<Class>) -> String {
        let flaw = given.windows(2).find_map(|pair| match pair[0].high.saturating_add(1).cmp(&pair[1].low) {
            std::cmp::Ordering::Less => Some(format!("{} is in no class.", pair[0].high + 1)),
            std::cmp::Ordering::Greater => Some(format!("{} is in two classes.", end(pair[1].low))),
            std::cmp::Ordering::Equal => None,
        });
        let stray = given
            .iter()
            .find(|class| !right.contains(class))
            .map(|&class| format!("{} is not one of the classes.", self.write(&vec![class])));
        flaw.or(stray).unwrap_or("Those are right, but they do not cover every integer.".into())
    }
}
