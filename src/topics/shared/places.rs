//! Places in code as people type them: `line 2: < -> <=`, where `line 2.3` would be the third `<`.

use crate::notation::call::split_outside_brackets;
use crate::python::Listing;
use crate::testing::repair::matches_on_line;
use std::ops::Range;

/// A place, and what follows its colon.
pub struct Placed<'a> {
    pub line: usize,
    pub occurrence: Option<usize>,
    pub text: &'a str,
}

impl<'a> Placed<'a> {
    pub fn read(written: &'a str) -> Option<Self> {
        let (place, text) = written.split_once(':')?;
        let place = place.trim_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
        let (line, occurrence) = match place.split_once('.') {
            Some((line, occurrence)) => (line, Some(occurrence.parse().ok()?)),
            None => (place, None),
        };
        Some(Self { line: line.parse().ok()?, occurrence, text })
    }

    /// What stands before the arrow, and after it.
    pub fn sides(&self) -> Option<(&'a str, &'a str)> {
        let (before, after) = match split_outside_brackets(self.text, &[" -> ", "→"])[..] {
            [before, after] => (before, after),
            _ => self.text.rsplit_once("->")?,
        };
        Some((before.trim(), after.trim()))
    }
}

/// A piece of code with a slide's typography undone, as the code's own is.
pub fn as_python(text: &str) -> String {
    Listing::new(text).map_or(text.into(), |listing| listing.text().trim().into())
}

/// Which of several such texts on its line this is, from 1, and how many there are.
pub fn occurrence(code: &str, line: usize, span: &Range<usize>) -> Option<(usize, usize)> {
    let matches = matches_on_line(code, line, &code[span.clone()]);
    let index = matches.iter().position(|found| found == span)?;
    (matches.len() > 1).then_some((index + 1, matches.len()))
}

/// An edit as a TOML table.
pub fn edit_table(code: &str, line: usize, span: &Range<usize>, with: toml_edit::Value) -> String {
    let occurrence = occurrence(code, line, span).map(|(number, _)| format!(", occurrence = {number}"));
    let (replace, occurrence) = (&code[span.clone()], occurrence.unwrap_or_default());
    format!("{{ line = {line}, replace = \"{replace}\"{occurrence}, with = {with} }}")
}
