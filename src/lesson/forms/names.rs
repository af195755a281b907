//! Answers that are made of known names. A name is its index.

use super::{Form, first_difference, set_difference};
use crate::base::words::{self, means_none};
use crate::lesson::Value;
use crate::notation::names::Names;

/// A set, kept in the order of its names.
#[derive(Debug, Clone)]
pub struct Members {
    names: Names,
    is_offered: bool,
    may_be_empty: bool,
    /// How many of the names, from the first, a range can take in.
    in_ranges: usize,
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
    Ok(read_joined(names, text)?.concat())
}

fn read_joined(names: &Names, text: &str) -> Result<Vec<Vec<usize>>, String> {
    let found =
        names.read_joined(text).map_err(|word| format!("`{word}` is not {}", words::or(names.iter())))?;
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
        Self { names: names.clone(), is_offered: false, may_be_empty: true, in_ranges: names.len() }
    }

    /// The names are listed with the question.
    pub fn offered(names: &Names) -> Self {
        Self { is_offered: true, ..Self::of(&with_labels(names)) }
    }

    /// "None" is not suggested as an answer.
    pub fn never_empty(self) -> Self {
        Self { may_be_empty: false, ..self }
    }

    /// A range passes over all but the first `count` names.
    pub fn ranging_over(self, count: usize) -> Self {
        Self { in_ranges: count, ..self }
    }

    /// Two joined names are the ends of a range. More are only a list.
    fn expand(&self, joined: Vec<usize>) -> Result<Vec<usize>, String> {
        let [first, last] = joined[..] else { return Ok(joined) };
        let inside = self.names.between(first, last)?.into_iter();
        Ok(inside.filter(|&index| index < self.in_ranges).chain(joined).collect())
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
        match (self.is_offered, self.may_be_empty) {
            (true, _) => "all of your choices",
            (false, true) => "names in any order, or none",
            (false, false) => "names in any order",
        }
        .into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        let is_a_name = || self.names.find(text).is_some();
        if means_none(text) && !is_a_name() {
            Ok(vec![])
        } else if words::means_all(text) && !is_a_name() {
            Ok((0..self.in_ranges).collect())
        } else {
            let groups = read_joined(&self.names, text)?.into_iter().map(|joined| self.expand(joined));
            Ok(Self::sorted(groups.collect::<Result<Vec<_>, _>>()?.concat()))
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

    fn vocabulary(&self) -> Vec<String> {
        self.names.to_vec()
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
        "names in order, separated by spaces or commas".into()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        read(&self.names.with_numbers(), text)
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
        // Choices that are sentences cannot be listed inside another one.
        let are_sentences = self.is_offered && self.names.iter().any(|name| name.split(' ').count() > 4);
        let by_label = || format!("`{}` is not {}", words::shorten(text, 40), words::or(labels(&self.names)));
        match read(&self.names, text).map_err(|cause| if are_sentences { by_label() } else { cause })?[..] {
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

    fn vocabulary(&self) -> Vec<String> {
        self.names.to_vec()
    }
}
