//! Abstraction: a fix with its identifiers and literals turned into numbered placeholders.

use crate::python::fragments::{Outline, WordKind};
use std::fmt::Write;
use std::ops::Range;

pub const MOST_WORDS: usize = 200;

/// One expression or simple statement.
#[derive(Debug, Clone)]
pub struct Side(Outline);

/// Why a text is not a side of a fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unfit {
    Invalid(String),
    NotOneFragment,
    TooLong,
}

/// A placeholder, and the token that it stands for in the fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    pub name: String,
    pub token: String,
    pub kind: WordKind,
}

#[derive(Debug, Clone)]
pub struct Pattern {
    pub fixed: Side,
    pub buggy: Side,
    /// The abstractions of the fixed side and of the buggy one.
    pub shapes: [String; 2],
    /// By first appearance, so the unbound ones come last.
    pub slots: Vec<Slot>,
    /// How many of the slots the fixed side has.
    pub bound: usize,
    /// For each side, every identifier and literal: its place among the words, and its slot.
    places: [Vec<(usize, usize)>; 2],
}

/// Gives each new identifier or literal the next number of its kind.
#[derive(Default)]
pub struct Numbering<'a> {
    seen: Vec<(&'a str, WordKind, usize)>,
}

impl Side {
    pub fn parse(text: &str) -> Result<Self, Unfit> {
        let outline = Outline::parse(text.trim()).map_err(|refusal| Unfit::Invalid(refusal.cause))?;
        match outline.words.len() {
            length if length > MOST_WORDS => Err(Unfit::TooLong),
            length if !outline.has_fragment(&(0..length)) => Err(Unfit::NotOneFragment),
            _ => Ok(Self(outline)),
        }
    }

    pub fn outline(&self) -> &Outline {
        &self.0
    }

    pub fn words(&self) -> Range<usize> {
        0..self.0.words.len()
    }

    /// Without any comment before or after it.
    pub fn text(&self) -> &str {
        &self.0.text[self.0.span(&self.words())]
    }
}

impl<'a> Numbering<'a> {
    pub fn restart(&mut self) {
        self.seen.clear();
    }

    /// Writes the abstraction of the words in place of `shape`.
    pub fn write(&mut self, code: &'a Outline, words: Range<usize>, shape: &mut String) {
        shape.clear();
        for word in words {
            let (spelling, kind) = (code.spelling(word), code.words[word].kind);
            if kind == WordKind::Syntax {
                shape.push_str(spelling);
            } else {
                let slot = self.slot(spelling, kind);
                // Writing to a string cannot fail.
                let _ = write!(shape, "{}{}", prefix(kind), self.seen[slot].2);
            }
            shape.push(' ');
        }
        shape.pop();
    }

    fn slot(&mut self, spelling: &'a str, kind: WordKind) -> usize {
        self.seen.iter().position(|(seen, ..)| *seen == spelling).unwrap_or_else(|| {
            let earlier = self.seen.iter().filter(|(_, other, _)| *other == kind).count();
            self.seen.push((spelling, kind, earlier + 1));
            self.seen.len() - 1
        })
    }
}

pub fn prefix(kind: WordKind) -> &'static str {
    if kind == WordKind::Literal { "lit" } else { "id" }
}

/// The abstraction of some words, numbered afresh.
pub fn shape_of(code: &Outline, words: Range<usize>) -> String {
    let mut shape = String::new();
    Numbering::default().write(code, words, &mut shape);
    shape
}

impl Pattern {
    pub fn new(fixed: Side, buggy: Side) -> Self {
        let (mut numbering, mut shapes) = (Numbering::default(), [String::new(), String::new()]);
        numbering.write(&fixed.0, fixed.words(), &mut shapes[0]);
        let bound = numbering.seen.len();
        numbering.write(&buggy.0, buggy.words(), &mut shapes[1]);
        let slot = |&(token, kind, number): &(&str, WordKind, usize)| Slot {
            name: format!("{}{number}", prefix(kind)),
            token: token.into(),
            kind,
        };
        let slots: Vec<Slot> = numbering.seen.iter().map(slot).collect();
        let places = [&fixed, &buggy].map(|side| {
            let slot_of = |word| slots.iter().position(|slot| slot.token == side.0.spelling(word));
            side.words().filter_map(|word| Some((word, slot_of(word)?))).collect()
        });
        Self { fixed, buggy, shapes, slots, bound, places }
    }

    /// Whether the sides differ in more than their spacing.
    pub fn changes_something(&self) -> bool {
        self.shapes[0] != self.shapes[1]
    }

    pub fn unbound(&self) -> &[Slot] {
        &self.slots[self.bound..]
    }

    /// Every identifier and literal of the fixed side: its place among the words, and its slot.
    pub fn positions(&self) -> &[(usize, usize)] {
        &self.places[0]
    }

    /// The buggy text, with `tokens[slot]` in each slot.
    pub fn renamed(&self, tokens: &[&str]) -> String {
        let (code, whole) = (&self.buggy.0, self.buggy.0.span(&self.buggy.words()));
        let (mut text, mut copied) = (String::new(), whole.start);
        for &(word, slot) in &self.places[1] {
            join(&mut text, &code.text[copied..code.words[word].span.start]);
            join(&mut text, tokens[slot]);
            copied = code.words[word].span.end;
        }
        join(&mut text, &code.text[copied..whole.end]);
        text
    }
}

/// Appends a piece of code, with a space where two words would run together, as in `return(x)`.
pub fn join(text: &mut String, piece: &str) {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    if text.ends_with(is_in_word) && piece.starts_with(is_in_word) {
        text.push(' ');
    }
    text.push_str(piece);
}
