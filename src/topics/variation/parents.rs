//! Parents that are not trees, as people write them: `1011|0100`, `(3 1 2)`, `A-B-C`, `0,5; 1,5`.

use super::MOST_GENES;
use crate::base::words;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::{Sequence, Shape, Word};
use crate::search::variation::Operator;
use crate::topics::form::list_items;
use crate::topics::shared::operators;

const BARS: [char; 3] = ['|', '│', '┃'];

/// The genes of each parent, which must be equally many.
pub fn read(operator: Operator, parents: &[Sequence]) -> Result<Vec<Vec<String>>, Fault> {
    let split = |parent| if operator.needs_numbers() { numerals(parent) } else { segments(parent).concat() };
    let genes: Vec<Vec<String>> = parents.iter().map(split).collect();
    for (side, own) in genes.iter().enumerate() {
        let (cause, remedy) = match own.len() {
            _ if own.first().is_some_and(|gene| gene.starts_with('(')) => (
                format!("{} does not work on trees", operators::title(operator)),
                format!("use {}", words::or(Operator::ALL.iter().filter(|other| other.needs_trees()))),
            ),
            length if length == 0 || own.iter().any(String::is_empty) => {
                ("a parent or a gene is empty".into(), "write genes as in \"01101\" or \"A B C\"".into())
            }
            length if length > MOST_GENES => {
                (format!("a parent has {length} genes"), format!("give at most {MOST_GENES}"))
            }
            length if length != genes[0].len() => (
                format!("the parents have {} and {length} genes", genes[0].len()),
                "make them equally long".into(),
            ),
            _ => continue,
        };
        return Err(Fault::new(cause, remedy).at(key!["parents", side]));
    }
    Ok(genes)
}

/// The cuts that bars mark in a parent.
pub fn marked_cuts(parents: &[Sequence]) -> Option<Vec<usize>> {
    let segments = parents.iter().map(segments).find(|segments| segments.len() > 1)?;
    let mut end = 0;
    let ends = segments[..segments.len() - 1].iter().map(|segment| {
        end += segment.len();
        end
    });
    Some(ends.collect())
}

/// The numbers of a list or a string, in which a comma may be a decimal point.
pub fn numbers(written: &Sequence) -> Vec<String> {
    let Shape::Word(word) = written else { return written.items() };
    let items = list_items(&unbracketed(&word.text).replace("->", ";").replace('→', ";"));
    items.iter().flat_map(|item| item.split_whitespace()).map(Into::into).collect()
}

/// Only a plain run of digits has a gene for each character.
fn numerals(parent: &Sequence) -> Vec<String> {
    match &numbers(parent)[..] {
        [only] if only.chars().all(char::is_alphanumeric) => parent.genes(),
        numbers => numbers.into(),
    }
}

/// The genes between one bar and the next.
fn segments(parent: &Sequence) -> Vec<Vec<String>> {
    let Shape::Word(word) = parent else { return vec![parent.genes()] };
    let text = unbracketed(&word.text);
    if text.contains(';') && text.contains(',') && !text.contains(BARS) {
        return vec![numbers(parent)];
    }
    let is_gene = |piece: &str| !piece.is_empty() && piece.chars().all(char::is_alphanumeric);
    let mut dashes = ["-", "–", " - ", " – "].into_iter();
    let dash = dashes.find(|dash| text.contains(dash) && text.split(dash).all(is_gene));
    let text = dash.map_or(text.into(), |dash| text.replace(dash, " "));
    let pieces: Vec<Sequence> =
        text.split(BARS).map(|text| Shape::Word(Word { text: text.into(), is_quoted: true })).collect();
    let is_spaced = pieces.iter().any(|piece| piece.items().len() > 1);
    pieces.iter().map(if is_spaced { Sequence::items } else { Sequence::genes }).collect()
}

/// Without the brackets round the whole. A tree keeps them, so that it can be told from a list.
fn unbracketed(text: &str) -> &str {
    let text = words::unquoted(text.trim());
    let inside = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>'), ('⟨', '⟩')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let is_tree = |inside: &str| {
        let head = inside.split_whitespace().next().unwrap_or("");
        text.starts_with('(') && (inside.contains('(') || !head.contains(char::is_alphanumeric))
    };
    inside.filter(|inside| !is_tree(inside)).unwrap_or(text)
}
