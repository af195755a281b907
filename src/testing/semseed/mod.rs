//! SemSeed: seeding bugs that imitate past fixes.
//!
//! After Patra and Pradel, "Semantic Bug Seeding: A Learning-Based Approach for Creating Realistic
//! Bugs". Their tool reads JavaScript, and this reads Python.

mod analogy;
pub mod matching;
pub mod mining;
pub mod pattern;
pub mod training;
pub mod vectors;

use crate::base::work::{Cancelled, Progress};
use crate::python::fragments::Outline;
use matching::Match;
use pattern::Pattern;
use rayon::prelude::*;
use std::ops::Range;
use vectors::{Vectors, settle};

pub const DEFAULT_THRESHOLD: f64 = 0.2;
pub const MOST_FIXES: usize = 2000;
pub const MOST_BUGS: usize = 500_000;
/// Of all the seeded lines together.
const MOST_BYTES: usize = 200_000_000;

crate::named_choices! {
    /// Where the tokens that may fill an unbound placeholder come from.
    Scope { All "all" File "file" Function "function" }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TooLarge {
    Matches,
    Bugs,
    Analogies,
    Cancelled,
}

impl From<Cancelled> for TooLarge {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub struct Seeder {
    pub code: Outline,
    /// The first line of each file in the code, in order. With none, it is one file.
    pub file_starts: Vec<usize>,
    pub patterns: Vec<Pattern>,
    pub vectors: Vectors,
    pub threshold: f64,
    /// K, the number of tokens tried in each unbound placeholder.
    pub candidates: usize,
    pub scope: Scope,
}

/// A match, and what becomes of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    pub at: Match,
    pub similarity: f64,
    /// At or above the threshold, the tokens for each unbound placeholder, nearest first.
    pub choices: Option<Choices>,
}

pub type Choices = Vec<Vec<usize>>;

/// Other text for some bytes of the code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bug {
    pub span: Range<usize>,
    pub text: String,
}

/// How many bugs the choices give.
pub fn combinations(choices: &Choices) -> usize {
    choices.iter().map(Vec::len).fold(1, usize::saturating_mul)
}

impl Site {
    pub fn bug_count(&self) -> usize {
        self.choices.as_ref().map_or(0, combinations)
    }
}

impl Seeder {
    /// The sites of each pattern, by line.
    pub fn seed(&self, progress: &Progress) -> Result<Vec<Vec<Site>>, TooLarge> {
        let shapes: Vec<&str> = self.patterns.iter().map(|pattern| pattern.shapes[0].as_str()).collect();
        let mut sites = vec![];
        for (pattern, found) in self.patterns.iter().zip(matching::matches(&self.code, &shapes)?) {
            progress.check()?;
            let site = |at: Match| {
                let similarity = mean_likeness(&self.likenesses(pattern, &at));
                Site { at, similarity, choices: (similarity >= self.threshold).then(Vec::new) }
            };
            sites.push(found.into_par_iter().map(site).collect());
        }
        self.bind_unbound(&mut sites, progress)?;
        let (mut bugs, mut bytes) = (0_usize, 0_usize);
        for (pattern, site) in self
            .patterns
            .iter()
            .zip(&sites)
            .flat_map(|(pattern, own)| own.iter().map(move |site| (pattern, site)))
        {
            let length = self.code.lines_around(&self.code.span(&site.at.words)).len();
            bugs = bugs.saturating_add(site.bug_count());
            bytes =
                bytes.saturating_add(site.bug_count().saturating_mul(length + pattern.buggy.text().len()));
        }
        if bugs > MOST_BUGS || bytes > MOST_BYTES { Err(TooLarge::Bugs) } else { Ok(sites) }
    }

    /// The token of the code in each bound slot.
    pub fn bound_tokens(&self, pattern: &Pattern, at: &Match) -> Vec<&str> {
        let mut tokens = vec![""; pattern.bound];
        for &(word, slot) in pattern.positions() {
            tokens[slot] = self.code.spelling(at.words.start + word);
        }
        tokens
    }

    /// At each position, the token of the fix and that of the code.
    pub fn pairs<'a>(&'a self, pattern: &'a Pattern, at: &Match) -> Vec<(&'a str, &'a str)> {
        let pair = |&(word, slot): &(usize, usize)| {
            (pattern.slots[slot].token.as_str(), self.code.spelling(at.words.start + word))
        };
        pattern.positions().iter().map(pair).collect()
    }

    fn likenesses(&self, pattern: &Pattern, at: &Match) -> Vec<f64> {
        self.pairs(pattern, at).into_iter().map(|(fix, code)| self.vectors.likeness(fix, code)).collect()
    }

    /// A bug for each combination of choices. The last placeholder changes fastest.
    pub fn bugs<'a>(
        &'a self,
        pattern: &'a Pattern,
        at: &Match,
        choices: &'a Choices,
    ) -> impl Iterator<Item = Bug> + use<'a> {
        let (span, mut tokens) = (self.code.span(&at.words), self.bound_tokens(pattern, at));
        tokens.resize(pattern.slots.len(), "");
        (0..combinations(choices)).map(move |mut number| {
            for (token, ids) in tokens.iter_mut().rev().zip(choices.iter().rev()) {
                *token = self.vectors.token(ids[number % ids.len()]);
                number /= ids.len();
            }
            Bug { span: span.clone(), text: pattern.renamed(&tokens) }
        })
    }

    /// The line that a bug leaves, without its indentation.
    pub fn line_with(&self, bug: &Bug) -> String {
        let within = self.code.lines_around(&bug.span);
        let mut text = self.code.text[within.start..bug.span.start].to_string();
        pattern::join(&mut text, &bug.text);
        pattern::join(&mut text, &self.code.text[bug.span.end..within.end]);
        text.trim().into()
    }
}

/// The similarity of a match. One with no identifier or literal is the fixed text itself, and scores 1.
pub fn mean_likeness(likenesses: &[f64]) -> f64 {
    if likenesses.is_empty() { 1.0 } else { settle(likenesses.iter().sum::<f64>() / likenesses.len() as f64) }
}
