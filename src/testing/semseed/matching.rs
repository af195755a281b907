//! Syntactic matching: the places in the code that have the shape of a pattern's fixed side.

use super::TooLarge;
use super::pattern::Numbering;
use crate::python::fragments::Outline;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub const MOST_MATCHES: usize = 200_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    /// Where it starts, counted from 1.
    pub line: usize,
    pub words: Range<usize>,
}

/// For each shape, the leftmost match of every line that has one. One pass serves all shapes.
pub fn matches(code: &Outline, shapes: &[&str]) -> Result<Vec<Vec<Match>>, TooLarge> {
    let mut wanted: HashMap<&str, Vec<usize>> = HashMap::new();
    shapes.iter().enumerate().for_each(|(index, shape)| wanted.entry(shape).or_default().push(index));
    let lengths: HashSet<usize> = shapes.iter().map(|shape| shape.split(' ').count()).collect();
    let (mut found, mut total) = (vec![Vec::<Match>::new(); shapes.len()], 0);
    let (mut numbering, mut shape) = (Numbering::default(), String::new());
    for words in code.fragments.iter().filter(|words| lengths.contains(&words.len())) {
        numbering.restart();
        numbering.write(code, words.clone(), &mut shape);
        let Some(indices) = wanted.get(shape.as_str()) else { continue };
        let line = code.line_at(code.words[words.start].span.start);
        if found[indices[0]].last().is_none_or(|last| last.line != line) {
            indices.iter().for_each(|&index| found[index].push(Match { line, words: words.clone() }));
            total += indices.len();
        }
        if total > MOST_MATCHES {
            return Err(TooLarge::Matches);
        }
    }
    Ok(found)
}
