//! Conditions as people write them: in Python, in logic, in C, or pasted from a slide.

use super::{LONGEST_BY_HAND, said};
use crate::lesson::Value;
use crate::lesson::forms::Form;
use crate::python::Module;
use crate::testing::domain::Domain;
use crate::testing::symbolic::formulas::Formulas;
use std::sync::Arc;

const WORDS: [&str; 6] = ["and", "or", "not", "True", "False", "None"];
/// A sign comes before any shorter one that it starts with.
const SIGNS: [(&[&str], &str); 13] = [
    (&["∧", "&&"], " and "),
    (&["∨", "||"], " or "),
    (&["≠", "!=", "<>"], "!="),
    (&["¬", "!"], " not "),
    (&["≤", "≦", "<="], "<="),
    (&["≥", "≧", ">="], ">="),
    (&["=="], "=="),
    (&[":="], ":="),
    (&["−", "–"], "-"),
    (&["×", "·", "⋅", "∗"], "*"),
    (&["²"], "**2"),
    (&["³"], "**3"),
    (&["∈"], " in "),
];

/// A condition on a function's inputs.
pub struct Condition(pub Arc<Module>, pub Domain);

/// The same condition as one line of Python.
pub fn as_python(text: &str) -> String {
    let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    // For each open bracket, whether it is that of a call, where `=` names an argument.
    let (mut python, mut calls, mut rest) = (String::new(), vec![], text.as_str());
    let is_in_word = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
    while let Some(first) = rest.chars().next() {
        let until = |is_end: &dyn Fn(char) -> bool| &rest[..rest.find(is_end).unwrap_or(rest.len())];
        let sign = |(spellings, python): &(&[&'static str], &'static str)| {
            Some((*spellings.iter().find(|spelling| rest.starts_with(**spelling))?, *python))
        };
        let (taken, piece) = match first {
            '\'' | '"' => (quoted(rest), quoted(rest)),
            '#' => (until(&|c| c == '\n'), ""),
            _ if first.is_whitespace() => (until(&|c| !c.is_whitespace()), " "),
            _ if is_in_word(first) => {
                let word = until(&|c| !is_in_word(c));
                (word, WORDS.into_iter().find(|known| known.eq_ignore_ascii_case(word)).unwrap_or(word))
            }
            _ => SIGNS.iter().find_map(sign).unwrap_or_else(|| {
                let same = &rest[..first.len_utf8()];
                (same, if first == '=' && calls.last() != Some(&true) { "==" } else { same })
            }),
        };
        if first == '(' {
            let name = python.rsplit(|c| !is_in_word(c)).next().unwrap_or("");
            calls.push(!name.is_empty() && !WORDS.contains(&name));
        } else if first == ')' {
            calls.pop();
        }
        python += if python.ends_with(' ') { piece.trim_start() } else { piece };
        rest = &rest[taken.len()..];
    }
    python.trim_start().trim_end_matches([' ', ',', ';', '.']).into()
}

/// The string literal that the text starts with.
fn quoted(text: &str) -> &str {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if text.starts_with(character) {
            return &text[..=at];
        }
    }
    text
}

impl Form for Condition {
    type Answer = String;

    fn wanted(&self) -> String {
        "a condition on the inputs, in Python".into()
    }

    fn read(&self, text: &str) -> Result<String, String> {
        let text = as_python(text);
        if text.is_empty() {
            return Err("there is nothing here".into());
        }
        Formulas::check(&self.0, &self.1, &text).map(|()| text).map_err(|refusal| {
            match refusal.cause.strip_prefix("nothing is called ") {
                Some(name) => format!("{name} is not an input, so put in what it stands for"),
                None => refusal.cause,
            }
        })
    }

    fn write(&self, answer: &String) -> String {
        answer.clone()
    }

    fn show(&self, answer: &String) -> String {
        said(answer)
    }

    fn value(&self, answer: &String) -> Value {
        Value::Text(answer.clone())
    }

    fn spoil(&self, answer: &String) -> Option<String> {
        (answer.len() <= LONGEST_BY_HAND).then(|| format!("not ({answer})"))
    }
}
