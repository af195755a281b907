//! The figures that several steps share: code, fixes and vectors.

use super::{SemSeed, Spot, brief};
use crate::base::ratio::approximate;
use crate::base::words::{join, shorten};
use crate::lesson::figure::{
    Axis, Cell, Chart, CodeLine, Figure, Listing, Point, Role, Row, Series, Stroke, Table, Ticks,
};
use crate::python::fragments::{Outline, WordKind};
use crate::topics::shared::first_rows;
use std::ops::Range;

/// Of long code, this many lines are shown on each side of the one that matters.
const LINES_AROUND: usize = 6;
const LONGEST_LINE: usize = 400;

/// The code, round the line `near` if it is long, with some bytes `marked`.
pub fn code(
    problem: &SemSeed,
    near: usize,
    marked: Range<usize>,
    annotate: impl Fn(&mut CodeLine),
) -> Figure {
    let code = &problem.seeder.code;
    let reach = if problem.has_short_code() { code.line_count() } else { LINES_AROUND };
    let first = near.saturating_sub(reach).max(1);
    let line = |number: usize| {
        let mut line = CodeLine { number, code: coloured(code, number, &marked), ..CodeLine::default() };
        annotate(&mut line);
        line
    };
    let title = problem.origin(near).map_or("Code".into(), |(file, line)| format!("{file}, line {line}"));
    Figure::new(
        title,
        Listing { lines: (first..=(first + 2 * reach).min(code.line_count())).map(line).collect() },
    )
}

/// The code with one match marked.
pub fn code_at(spot: Spot) -> Figure {
    let marked = spot.seeder().code.span(&spot.site.at.words);
    code(spot.problem, spot.line(), marked, |line| line.is_focus = line.number == spot.line())
}

/// Coloured by the words of the whole code, as a line of it may start inside a string.
fn coloured(code: &Outline, line: usize, marked: &Range<usize>) -> Cell {
    let start = code.line_start(line);
    let text = code.text[start..code.line_start(line + 1)].trim_end();
    let piece = |(at, character): (usize, char)| {
        let at = start + at;
        let word = code.word_from(at + 1).checked_sub(1).filter(|&word| code.words[word].span.contains(&at));
        let role = match word.map(|word| code.words[word].kind) {
            _ if marked.contains(&at) => Role::Focus,
            None => Role::Muted,
            Some(WordKind::Literal) => Role::Literal,
            Some(WordKind::Syntax) if character.is_alphabetic() => Role::Keyword,
            Some(_) => Role::Plain,
        };
        (if character == '\t' { "    ".into() } else { character.to_string() }, role)
    };
    let pieces: Vec<(String, Role)> = text.char_indices().take(LONGEST_LINE).map(piece).collect();
    let run = |run: &[(String, Role)]| (run.iter().map(|(text, _)| text.as_str()).collect(), run[0].1);
    Cell::joined(pieces.chunk_by(|a, b| a.1 == b.1).map(run))
}

pub fn fixes(problem: &SemSeed) -> Figure {
    let rows = problem.fixes.iter().zip(&problem.seeder.patterns).map(|(name, pattern)| {
        let [buggy, fixed] = [&pattern.buggy, &pattern.fixed].map(|side| brief(side.text()));
        Row::new([name.into(), Cell::new(buggy, Role::Bad), Cell::new(fixed, Role::Good)])
    });
    Figure::new("Past fixes", Table::new(["", "buggy", "fixed"], first_rows(rows)))
}

/// `(3, 4, 0)`, or the start of a long vector.
pub fn written(vector: &[f64]) -> String {
    let is_long = vector.len() > super::MOST_WRITTEN_DIMENSIONS;
    let numbers =
        vector.iter().take(if is_long { 2 } else { vector.len() }).map(|&number| approximate(number));
    format!("({})", join(numbers.chain(is_long.then(|| "…".into())), ", "))
}

pub fn token(text: &str) -> String {
    shorten(&brief(text), 20)
}

/// A token's vector, or a note that it has none.
pub fn vector_cell(problem: &SemSeed, token: &str, role: Role) -> Cell {
    let vector = problem.seeder.vectors.of(token);
    vector.map_or(Cell::new("no vector", Role::Muted), |vector| Cell::new(written(vector), role))
}

/// Every vector, in as many columns as keep the table short.
pub fn vectors(problem: &SemSeed) -> Figure {
    let (vectors, count) = (&problem.seeder.vectors, problem.seeder.vectors.len());
    let height = count.div_ceil(count.div_ceil(6).clamp(1, if vectors.dimension() > 4 { 2 } else { 3 }));
    let entry =
        |id: usize| [Cell::new(token(vectors.token(id)), Role::Heading), written(vectors.vector(id)).into()];
    let rows = (0..height).map(|row| Row::new((row..count).step_by(height).flat_map(entry)));
    Figure::new("Vectors", Table::bare(rows))
}

/// What vectors that are too many to read have learnt: the tokens nearest to some of the fixes'.
pub fn neighbours(problem: &SemSeed) -> Figure {
    let vectors = &problem.seeder.vectors;
    let slots = problem.seeder.patterns.iter().flat_map(|pattern| &pattern.slots);
    let ids: indexmap::IndexSet<usize> = slots.filter_map(|slot| vectors.find(&slot.token)).collect();
    let row = |id: usize| {
        let others =
            (0..vectors.len()).filter(|&other| other != id && vectors.kind(other) == vectors.kind(id));
        let nearest = vectors.nearest(vectors.vector(id), others, 3);
        let names = join(nearest.iter().map(|&(other, _)| token(vectors.token(other))), ", ");
        Row::new([Cell::new(token(vectors.token(id)), Role::Heading), names.into()])
    };
    let title = format!("{} vectors of {} numbers", vectors.len(), vectors.dimension());
    Figure::new(title, Table::new(["token", "nearest"], ids.into_iter().take(8).map(row)))
}

/// A line between two places, with its end marked and named.
pub fn arrow(from: (f64, f64), to: (f64, f64), label: &str, role: Role) -> [Series; 2] {
    let (from, to) = (Point::new(from.0, from.1), Point::new(to.0, to.1));
    [
        Series::new("", role, Stroke::Line, [from, to.clone()]),
        Series::new("", role, Stroke::Points, [to.labelled(label)]),
    ]
}

/// Vectors at length 1, each at its angle to the first, so that how far right it reaches is its cosine.
pub fn fan(first: &str, others: &[(String, f64, Role)]) -> Figure {
    let others = others.iter().cloned().map(|(name, cosine, role)| (name, cosine.clamp(-1.0, 1.0), role));
    let rays: Vec<(String, f64, Role)> = others.chain([(first.to_string(), 1.0, Role::Series(0))]).collect();
    let left = rays.iter().map(|(_, cosine, _)| *cosine).fold(0.0, f64::min);
    let ray = |(name, cosine, role): &(String, f64, Role)| {
        arrow((0.0, 0.0), (*cosine, (1.0 - cosine * cosine).sqrt()), name, *role)
    };
    let across = Axis::new(format!("cosine with {first}"), left, 1.15, Ticks::Any);
    let up = Axis::new("", -0.25, 1.0, Ticks::Whole);
    Figure::new("Directions", Chart::new(across, up, rays.iter().flat_map(ray).collect()))
}
