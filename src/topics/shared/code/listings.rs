//! Code as a figure: highlighted, cut down to what a step is about, or set against its old text.

use crate::base::words::count;
use crate::lesson::figure::{Cell, CodeLine, Listing, Role};
use crate::python::{self, TokenClass};
use std::ops::Range;

/// No listing has more lines than this.
pub const MOST_LINES: usize = 300;
/// Of longer code, a listing with a focus shows only the lines round it.
pub const MOST_IN_FULL: usize = 80;
const ROUND_THE_FOCUS: usize = 10;

/// Each line of code as one cell, with the `changed` bytes marked.
pub fn highlight(text: &str, changed: &[Range<usize>]) -> Vec<Cell> {
    let mut roles = vec![Role::Plain; text.len()];
    for token in python::tokens(text) {
        roles[token.span].fill(match token.class {
            TokenClass::Keyword => Role::Keyword,
            TokenClass::Number | TokenClass::String => Role::Literal,
            TokenClass::Comment => Role::Muted,
            TokenClass::Name | TokenClass::Symbol => Role::Plain,
        });
    }
    changed.iter().for_each(|span| roles[span.clone()].fill(Role::Mutated));
    let characters: Vec<(char, Role)> =
        text.trim_end().char_indices().map(|(at, character)| (character, roles[at])).collect();
    let run = |run: &[(char, Role)]| {
        (run.iter().map(|(character, _)| character).collect::<String>().replace('\t', "    "), run[0].1)
    };
    characters
        .split(|(character, _)| *character == '\n')
        .map(|line| Cell::joined(line.chunk_by(|a, b| a.1 == b.1).map(run)))
        .collect()
}

pub fn listing(lines: &[Cell], near: usize, annotate: impl Fn(&mut CodeLine)) -> Listing {
    excerpt(lines, near, MOST_LINES, annotate)
}

pub(super) fn excerpt(lines: &[Cell], near: usize, most: usize, annotate: impl Fn(&mut CodeLine)) -> Listing {
    let skipped = near.saturating_sub(most / 2).min(lines.len().saturating_sub(most));
    let line = |(index, code): (usize, &Cell)| {
        let mut line = CodeLine { number: index + 1, code: code.clone(), ..CodeLine::default() };
        annotate(&mut line);
        line
    };
    let mut shown: Vec<CodeLine> = lines.iter().enumerate().skip(skipped).take(most).map(line).collect();
    let focus = shown.iter().position(|line| line.is_focus).zip(shown.iter().rposition(|line| line.is_focus));
    let kept = focus.filter(|_| lines.len() > MOST_IN_FULL).map_or(0..shown.len(), |(first, last)| {
        first.saturating_sub(ROUND_THE_FOCUS)..shown.len().min(last + ROUND_THE_FOCUS + 1)
    });
    let [above, below] = [skipped + kept.start, lines.len() - skipped - kept.end].map(|left_out| {
        let code = Cell::new(format!("… {}", count(left_out, "more line")), Role::Muted);
        (left_out > 0).then(|| CodeLine { code, ..CodeLine::default() })
    });
    Listing { lines: above.into_iter().chain(shown.drain(kept)).chain(below).collect() }
}

/// `after` with its new lines marked, and the lines that it lacks in their old places.
pub fn diff(before: &str, after: &str) -> Listing {
    let [old, new] = [before, after].map(|text| text.trim_end().lines().collect::<Vec<_>>());
    let (highlighted, mut lines) = (highlight(after, &[]), vec![]);
    for change in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
        let (tag, removed, added) = change.as_tag_tuple();
        let is_changed = tag != similar::DiffTag::Equal;
        let line = |index: usize, code: Cell, mark: Cell| CodeLine {
            number: index + 1,
            code,
            mark,
            ..CodeLine::default()
        };
        let marked = |text: &str, role| Cell::new(text.replace('\t', "    "), role);
        lines.extend(
            removed
                .filter(|_| is_changed)
                .map(|at| line(at, marked(old[at], Role::Bad), Cell::new("−", Role::Bad))),
        );
        lines.extend(added.map(|at| match is_changed {
            true => line(at, marked(new[at], Role::Good), Cell::new("+", Role::Good)),
            false => line(at, highlighted.get(at).cloned().unwrap_or_default(), Cell::default()),
        }));
    }
    let first = lines.iter().position(|line| !line.mark.text.is_empty());
    first.into_iter().for_each(|first| lines[first].is_focus = true);
    Listing {
        lines: lines
            .into_iter()
            .skip(first.unwrap_or(0).saturating_sub(MOST_LINES / 2))
            .take(MOST_LINES)
            .collect(),
    }
}
