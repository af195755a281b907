//! The decision, with each condition in the colour of its pairs.

use crate::lesson::figure::{Cell, CodeLine, Figure, Listing, Role};
use crate::topics::shared::mcdc::Study;

/// In characters. A longer decision is broken, so that it fits beside a table.
const LINE: usize = 34;
const MOST_LINES: usize = 4;

type Piece = (String, Role);

pub fn decision_figure(study: &Study) -> Figure {
    let marked = study.own.logic.formula.write(&|condition| format!("\0{condition}\0"));
    let pieces = |text: &str| -> Vec<Piece> {
        let piece = |(position, piece): (usize, &str)| match piece.parse::<usize>() {
            Ok(condition) if position % 2 == 1 => {
                (study.conditions[condition].clone(), Role::Series(condition))
            }
            _ => (piece.into(), Role::Plain),
        };
        text.split('\0').enumerate().map(piece).collect()
    };
    let length = |text: &str| pieces(text).iter().map(|(text, _)| text.chars().count()).sum::<usize>();
    let (most, mut lines) = (LINE.max(length(&marked) / MOST_LINES), Vec::<String>::new());
    for term in outer_terms(&marked) {
        match lines.last_mut().filter(|line| length(line) + length(term) <= most) {
            Some(line) => *line += term,
            None => lines.push(term.trim_start().into()),
        }
    }
    let line = |text: &String| CodeLine { code: Cell::joined(pieces(text)), ..CodeLine::default() };
    Figure::new("Decision", Listing { lines: lines.iter().map(line).collect() })
}

/// The formula, cut before each connective that is outside all brackets.
fn outer_terms(formula: &str) -> Vec<&str> {
    let (mut depth, mut cuts) = (0, vec![0]);
    for (at, character) in formula.char_indices() {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let is_connective = [" and ", " or ", " xor "].iter().any(|word| formula[at..].starts_with(word));
        cuts.extend((depth == 0 && is_connective).then_some(at));
    }
    cuts.push(formula.len());
    cuts.windows(2).map(|ends| &formula[ends[0]..ends[1]]).collect()
}
