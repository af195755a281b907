//! Mutation analysis: small changes to a program, and which tests notice them.

mod analysis;
pub mod inputs;
pub mod killing;
mod operators;
mod original;
pub mod story;
mod watch;

pub use analysis::{Detail, Effect, Fate, Trial};
pub use operators::{Operator, mutants};
pub use original::{Baseline, Original};

use super::repair::needs_space;
use std::ops::Range;

/// A program with one stretch of its text replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutant {
    pub name: String,
    /// What made it, unless somebody chose it.
    pub operator: Option<Operator>,
    pub line: usize,
    /// The bytes of the original that give way to `text`.
    pub span: Range<usize>,
    pub text: String,
}

impl Mutant {
    /// Spaces are added where the text would run into a word beside it.
    pub fn new(name: impl Into<String>, code: &str, span: Range<usize>, text: &str) -> Self {
        let line = code[..span.start].matches('\n').count() + 1;
        let text = spaced(code, &span, text.into());
        Self { name: name.into(), operator: None, line, span, text }
    }

    pub fn source(&self, code: &str) -> String {
        self.within(code, &(0..code.len()))
    }

    /// What becomes of some bytes of the code that take in the change.
    pub fn within(&self, code: &str, bytes: &Range<usize>) -> String {
        [&code[bytes.start..self.span.start], &self.text, &code[self.span.end..bytes.end]].concat()
    }

    /// The bytes that really change: an author may quote more.
    fn changed(&self, code: &str) -> Range<usize> {
        let (start, end) = common_ends(&code[self.span.clone()], &self.text);
        self.span.start + start..self.span.end - end
    }
}

/// How many bytes two texts share at the start, and then at the end.
fn common_ends(one: &str, other: &str) -> (usize, usize) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let start = shared(one.chars().zip(other.chars()));
    (start, shared(one[start..].chars().rev().zip(other[start..].chars().rev())))
}

fn spaced(code: &str, span: &Range<usize>, mut text: String) -> String {
    if needs_space(&code[..span.start], &text) {
        text.insert(0, ' ');
    }
    if needs_space(&text, &code[span.end..]) {
        text.push(' ');
    }
    text
}
