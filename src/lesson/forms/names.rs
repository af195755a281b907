//! Answers that are made of known names. A name is its index.

use super::{Form, first_difference, means_none, set_difference};
use crate::base::words;
use crate::lesson::Value;
use crate::notation::names::Names;

/// A set, kept in the order of its names.
#[derive(Debug, Clone)]
pub struct Members {
    names: Names,
    is_offered: bool,
}

/// A sequence.
#[derive(Debug, Clone)]
pub struct Order {
    names: Names,
    separator: &'static str,
}

/// One name.
#[derive(Debug, Clone)]
pub struct Choice {
    names: Names,
    is_offered: bool,
}

fn read(names: &Names, text: &str) -> Result<Vec<usize>, String> {
    let found = names.read(text).map_err(|word| format!("`{word}` is not {}", words::or(names.iter())))?;
    if found.is_empty() { Err("there is no name here".into()) } else { Ok(found) }
}

/// What a listed choice can be given by: its number, or a letter where the choices are numbers.
fn labels(names: &Names) -> impl Iterator<Item = String> {
    let are_numbers =
        names.len() <= 26 && names.iter().any(|name| name.starts_with(|c: char| c.is_ascii_digit()));
    (0..names.len()).map(move |index| {
        if are_numbers { char::from(b'a' + index as u8).into() } else { (index + 1).to_string() }
    })
}

fn with_labels(names: &Names) -> Names {
    names.with_aliases(labels(names).zip(0..))
}

fn offered(names: &Names, is_offered: bool) -> Vec<(String, String)> {
    labels(names).zip(names.to_vec()).filter(|_| is_offered).collect()
}

impl Members {
    pub fn of(names: &Names) -> Self {
        Self { names: names.clone(), is_offered: false }
    }

    /// The names are listed with the question.
    pub fn offered(names: &Names) -> Self {
        Self { names: with_labels(names), is_offered: true }
    }

    pub fn sorted(members: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut members: Vec<usize> = members.into_iter().collect();
        members.sort_unstable();
        members.dedup();
        members
    }
}

impl Form for Members {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        if self.is_offered { "all of your choices" } else { "names in any order, or none" }.into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        if means_none(text) && self.names.find(text).is_none() {
            Ok(vec![])
        } else {
            read(&self.names, text).map(Self::sorted)
        }
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        format!("{{{}}}", words::join(self.names.pick(answer), ", "))
    }

    fn show(&self, answer: &Vec<usize>) -> String {
        if answer.is_empty() { "none".into() } else { words::chain(self.names.pick(answer), ", ") }
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        Value::Set(Value::texts(self.names.pick(answer)))
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        answer
            .split_first()
            .map(|(_, rest)| rest.to_vec())
            .or_else(|| (!self.names.is_empty()).then(|| vec![0]))
    }

    fn locate(&self, _: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        let only_in = |one: &[usize], other: &[usize]| {
            one.iter()
                .filter(|member| other.binary_search(member).is_err())
                .map(|&member| self.names[member].clone())
                .collect()
        };
        set_difference(only_in(right, given), only_in(given, right))
    }

    fn options(&self) -> Vec<(String, String)> {
        offered(&self.names, self.is_offered)
    }
}

impl Order {
    /// Shown with arrows, as things that happen in turn.
    pub fn of(names: &Names) -> Self {
        Self { names: names.clone(), separator: " → " }
    }

    pub fn separated(names: &Names, separator: &'static str) -> Self {
        Self { names: names.clone(), separator }
    }
}

impl Form for Order {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        "them in order, with spaces or commas between".into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        read(&self.names, text)
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        words::join(self.names.pick(answer), if self.separator == ", " { ", " } else { " " })
    }

    fn show(&self, answer: &Vec<usize>) -> String {
        words::shorten(&words::join(self.names.pick(answer), self.separator), 200)
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        Value::Sequence(Value::texts(self.names.pick(answer)))
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        Some(answer.iter().chain(answer.first()).copied().collect())
    }

    fn locate(&self, _: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        first_difference(given.len(), right.len(), |at| given[at] == right[at])
    }

    fn admits(&self, given: &Vec<usize>, model: &Vec<usize>) -> bool {
        given.len() == model.len()
    }
}

impl Choice {
    pub fn of(names: &Names) -> Self {
        Self { names: names.clone(), is_offered: false }
    }

    /// The names are listed with the question.
    pub fn offered(names: &Names) -> Self {
        Self { names: with_labels(names), is_offered: true }
    }
}

impl Form for Choice {
    type Answer = usize;

    fn wanted(&self) -> String {
        if self.is_offered { "one of the choices" } else { "one name" }.into()
    }

    fn read(&self, text: &str) -> Result<usize, String> {
        match read(&self.names, text)?[..] {
            [only] => Ok(only),
            _ => Err("that is more than one".into()),
        }
    }

    fn write(&self, answer: &usize) -> String {
        self.names[*answer].clone()
    }

    fn value(&self, answer: &usize) -> Value {
        Value::Text(self.write(answer))
    }

    fn spoil(&self, answer: &usize) -> Option<usize> {
        Some((answer + self.names.len() - 1) % self.names.len())
    }

    fn options(&self) -> Vec<(String, String)> {
        offered(&self.names, self.is_offered)
    }
}
