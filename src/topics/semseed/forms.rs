//! Answers that are pieces of Python, and the fields of the Check form.

use crate::base::ratio;
use crate::base::words::{join, means_none, shorten};
use crate::lesson::Value;
use crate::lesson::forms::{Form, first_difference};
use crate::notation::call::split_outside_brackets;
use crate::notation::edit;
use crate::notation::fault::Fault;
use crate::notation::number;
use crate::python::{Listing, TokenClass, tokens};
use crate::topics::form::entries;
use toml_edit::InlineTable;

const ARROWS: [&str; 7] = ["-->", "->", "–>", "→", "⟶", "=>", "⇒"];

/// Pieces of code in order. Their spacing does not matter.
pub enum Pieces {
    /// The fixed side of a pattern, then the buggy one.
    Sides,
    Tokens,
    /// Whole lines. `changes` are the right ones without the rest of their line.
    Lines {
        changes: Vec<String>,
    },
}

impl Form for Pieces {
    type Answer = Vec<String>;

    fn wanted(&self) -> String {
        match self {
            Self::Sides => "the fixed side, then ->, then the buggy side",
            Self::Tokens => "tokens, the nearest first",
            Self::Lines { .. } => "whole lines with ; between them, or none",
        }
        .into()
    }

    fn read(&self, text: &str) -> Result<Vec<String>, String> {
        let text = text.trim();
        let list =
            if let Self::Tokens = self { text.trim_matches(['[', ']', '{', '}', '(', ')']) } else { text };
        let split = |separators: &[&str]| -> Vec<String> {
            let parts = split_outside_brackets(list, separators).into_iter().map(str::trim);
            parts.filter(|part| !part.is_empty()).map(as_code).collect()
        };
        let pieces = match (self, serde_json::from_str::<Vec<String>>(text)) {
            _ if text.is_empty() => return Err("there is nothing here".into()),
            (_, Ok(listed)) => listed,
            _ if means_none(text) && text != "None" => vec![],
            (Self::Sides, _) => {
                let parts = split(&[&ARROWS[..], &[";", "\n"]].concat());
                if parts.len() == 1 { split(&[","]) } else { parts }
            }
            (Self::Tokens, _) => split(&[&ARROWS[..], &[";", ",", " ", "\t", "\n"]].concat()),
            (Self::Lines { .. }, _) => split(&[";", "\n"]),
        };
        match self {
            Self::Sides if pieces.len() != 2 => Err("a pattern has two sides".into()),
            Self::Sides => Ok(pieces.iter().map(|side| spaced(side)).collect()),
            _ => Ok(pieces),
        }
    }

    fn write(&self, answer: &Vec<String>) -> String {
        match self {
            _ if answer.is_empty() => "none".into(),
            Self::Sides => answer.join(" -> "),
            Self::Tokens => answer.join(", "),
            Self::Lines { .. } => answer.join("; "),
        }
    }

    fn show(&self, answer: &Vec<String>) -> String {
        shorten(&if let Self::Sides = self { answer.join(" → ") } else { self.write(answer) }, 200)
    }

    fn value(&self, answer: &Vec<String>) -> Value {
        Value::Sequence(Value::texts(answer))
    }

    fn spoil(&self, answer: &Vec<String>) -> Option<Vec<String>> {
        let first = format!("x{}", answer.first().map_or("", String::as_str));
        Some(std::iter::once(first).chain(answer.iter().skip(1).cloned()).collect())
    }

    fn agrees(&self, text: &str, given: &Vec<String>, target: &Vec<String>) -> bool {
        let is_same = given.len() == target.len() && given.iter().zip(target).all(|(a, b)| is_alike(a, b));
        // A line may hold the very separators that stand between lines.
        is_same || (!matches!(self, Self::Sides) && !target.is_empty() && spells(text, target))
    }

    fn doubt(&self, text: &str) -> Option<String> {
        let is_bare = matches!(self, Self::Lines { changes } if !changes.is_empty() && spells(text, changes));
        is_bare.then(|| "That is the change alone. Give the whole line that it is in.".into())
    }

    fn locate(&self, _: &str, given: &Vec<String>, right: &Vec<String>) -> String {
        match self {
            Self::Sides if is_alike(&given[0], &right[0]) => {
                "The fixed side is right, but not the buggy side.".into()
            }
            Self::Sides => "The fixed side is not right.".into(),
            _ if given.is_empty() || right.len() <= 1 => "That is not right.".into(),
            _ => first_difference(given.len(), right.len(), |at| is_alike(&given[at], &right[at])),
        }
    }
}

/// A piece without the quotation marks that a lesson or Markdown puts round code, and with `<=` for `≤`.
fn as_code(piece: &str) -> String {
    let inside = |marks @ [open, close]: [char; 2]| {
        piece.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(marks))
    };
    let piece = [['“', '”'], ['`', '`']].into_iter().find_map(inside).unwrap_or(piece);
    // A listing also drops line numbers, which a lone literal would be taken for.
    let listing = (!piece.is_ascii()).then(|| Listing::new(piece).ok()).flatten();
    listing.as_ref().map_or(piece, Listing::text).trim().into()
}

/// Tokens joined by spaces, with `ID_1` read as `id1`.
fn spaced(side: &str) -> String {
    let word = |written: &str| {
        let plain = written.to_lowercase().replace('_', "");
        let number = plain.strip_prefix("id").or(plain.strip_prefix("lit"));
        if number.is_some_and(|number| number.parse::<usize>().is_ok()) { plain } else { written.into() }
    };
    join(tokens(side).into_iter().map(|token| word(&side[token.span])), " ")
}

/// Words and single symbols.
fn atoms(text: &str) -> Vec<&str> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut rest = text.trim_start();
    std::iter::from_fn(|| {
        let first = rest.chars().next()?;
        let end = if is_in_word(first) { rest.find(|c| !is_in_word(c)) } else { Some(first.len_utf8()) };
        let (atom, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.trim_start();
        Some(atom)
    })
    .collect()
}

fn is_alike(written: &str, piece: &str) -> bool {
    written == piece || spells(written, &[piece.into()])
}

/// Whether the text is these pieces, with any separator between them and with or without their comments.
fn spells(text: &str, pieces: &[String]) -> bool {
    let written = atoms(text);
    let mut rest = &written[..];
    for (index, piece) in pieces.iter().enumerate() {
        if index > 0 && matches!(rest.first(), Some(&(";" | "," | "|" | "→"))) {
            rest = &rest[1..];
        }
        let without_comment = || {
            let comment = tokens(piece).into_iter().rfind(|token| token.class == TokenClass::Comment)?;
            rest.strip_prefix(&atoms(&piece[..comment.span.start])[..])
        };
        let Some(after) = rest.strip_prefix(&atoms(piece)[..]).or_else(without_comment) else { return false };
        rest = after;
    }
    rest.is_empty()
}

/// `3, 4, 0`, `(3 4 0)` or `[3/5, 4/5]`. Where something else parts the numbers, `0,5` is a half.
pub fn read_numbers(text: &str) -> Result<Vec<f64>, Fault> {
    let fraction = |item: &str| match number::read(item, number::Comma::Decimal) {
        Ok(numeral) => Ok(ratio::float(&numeral.value)),
        Err(_) => Err(Fault::new(
            format!("`{}` is not a number", shorten(item, 40)),
            "give a vector such as [3, 4, 0]",
        )),
    };
    let read = |item: &str| item.parse().or_else(|_| fraction(item));
    let spaced = text.replace(['(', ')', '[', ']', ';', '|'], " ");
    let items = spaced.split_whitespace().map(|item| item.trim_matches(',')).filter(|item| !item.is_empty());
    match items.collect::<Vec<_>>()[..] {
        [only] => only.split(',').map(read).collect(),
        ref items => items.iter().copied().map(read).collect(),
    }
}

/// A line is `F1: buggy -> fixed`, with or without the name.
pub fn read_fixes(text: &str) -> Result<toml_edit::Value, Fault> {
    // Only a colon ends a name here, as `x = 1` is a side of a fix.
    let named = |(number, line): (usize, &str)| match line.split_once(':') {
        Some((name, _)) if name.trim().chars().all(char::is_alphanumeric) => line.to_string(),
        _ => format!("F{number}: {line}"),
    };
    let lines: Vec<String> =
        (1..).zip(text.lines().filter(|line| !line.trim().is_empty())).map(named).collect();
    let fix = |(name, line): (String, String)| match split_outside_brackets(&line, &ARROWS)[..] {
        [buggy, fixed] => {
            Ok((name, InlineTable::from_iter([("buggy", buggy.trim()), ("fixed", fixed.trim())])))
        }
        _ => Err(Fault::new(format!("{name} does not have two sides"), "write it as a <= b -> a < b")),
    };
    let fixes = entries(lines.iter().map(String::as_str), "F")?.into_iter().map(fix);
    fixes.collect::<Result<InlineTable, _>>().map(Into::into)
}

/// A line is a token and its numbers, with or without `=` or `:` between them.
pub fn read_vectors(text: &str) -> Result<toml_edit::Value, Fault> {
    let mut table = InlineTable::new();
    for line in
        text.lines().map(|line| line.trim().trim_start_matches(['|', ' '])).filter(|line| !line.is_empty())
    {
        let token = split_outside_brackets(line, &[" ", "\t", "=", ":", ",", "|"])[0];
        let numbers = read_numbers(line[token.len()..].trim_start_matches([' ', '\t', '=', ':']))?;
        let vector = edit::list(numbers.iter().map(|number| edit::number(&number.to_string())));
        if table.insert(token, vector).is_some() {
            return Err(Fault::new(format!("`{token}` has two vectors"), "keep one of them"));
        }
    }
    Ok(table.into())
}
