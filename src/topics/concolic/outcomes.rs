//! The form of an answer that lists what some runs give.

use crate::base::words::join;
use crate::lesson::Value;
use crate::lesson::forms::{Form, set_difference};
use crate::notation::call::split_outside_brackets;
use std::collections::BTreeSet;

/// A set of `repr`s and of `raises …`.
pub struct Outcomes;

/// A word, whatever its letter case and whether or not it is a string.
fn loosely(outcome: &str) -> String {
    let word = outcome.trim_matches('\'');
    if word.starts_with(char::is_alphabetic) { word.to_lowercase() } else { outcome.into() }
}

impl Form for Outcomes {
    type Answer = BTreeSet<String>;

    fn wanted(&self) -> String {
        "values as Python shows them, or raises …, with commas between".into()
    }

    /// A string may be in either kind of quotes, or in none.
    fn read(&self, text: &str) -> Result<Self::Answer, String> {
        let text = text
            .replace(['“', '”'], "\"")
            .replace(['‘', '’'], "'")
            .replace(['−', '–'], "-")
            .replace('\u{a0}', " ");
        let text = text.trim();
        let text = text.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(text);
        let items = split_outside_brackets(text, &[",", ";", "\n"])
            .into_iter()
            .map(str::trim)
            .filter(|item| !item.is_empty());
        let outcomes: Self::Answer = items
            .map(|item| match item {
                _ if item.starts_with('"') && !item.contains('\'') => item.replace('"', "'"),
                "True" | "False" | "None" | "timeout" | "inf" | "nan" => item.into(),
                _ if item.ends_with("Error") && !item.contains(' ') => format!("raises {item}"),
                _ if item.starts_with(char::is_alphabetic)
                    && !item.starts_with("raises ")
                    && !item.contains('(') =>
                {
                    format!("'{item}'")
                }
                _ if item.contains(['\'', '"']) => item.into(),
                _ => join(item.split(',').map(str::trim), ", ").replace(", )", ",)"),
            })
            .collect();
        if outcomes.is_empty() { Err("there is nothing here".into()) } else { Ok(outcomes) }
    }

    fn write(&self, answer: &Self::Answer) -> String {
        format!("{{{}}}", join(answer, ", "))
    }

    fn value(&self, answer: &Self::Answer) -> Value {
        Value::Set(Value::texts(answer))
    }

    fn spoil(&self, answer: &Self::Answer) -> Option<Self::Answer> {
        (answer.len() > 1).then(|| answer.iter().skip(1).cloned().collect())
    }

    fn agrees(&self, text: &str, given: &Self::Answer, target: &Self::Answer) -> bool {
        let loose = |outcomes: &Self::Answer| BTreeSet::from_iter(outcomes.iter().map(|it| loosely(it)));
        // Quotes say which values are strings, and what is in them.
        let is_unquoted = !text.contains(['\'', '"', '‘', '“']) && given.len() == target.len();
        given == target || text == self.write(target) || (is_unquoted && loose(given) == loose(target))
    }

    fn locate(&self, _: &str, given: &Self::Answer, right: &Self::Answer) -> String {
        set_difference(right.difference(given).cloned().collect(), given.difference(right).cloned().collect())
    }
}
