//! An operator's random choices as keys of a file, and as knobs.

use crate::base::words::capitalise;
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::notation::edit::{self, Edit};
use crate::search::variation::{Fill, Operator, Variation};
use crate::topics::shared::operators::{Namer, mask, new_genes, trees};
use toml_edit::Value;

/// A list has a knob for each of its first items.
const MOST_KNOBS: usize = 8;

pub struct Choice {
    pub key: &'static str,
    pub value: Value,
    pub meaning: &'static str,
}

/// The key that lists the cuts, positions or nodes, and their numbers as a file has them.
fn places(variation: &Variation) -> (&'static str, Vec<usize>) {
    let numbers = variation.positions.iter().map(|at| at + 1);
    match variation.operator {
        operator if operator.needs_common_region() => ("nodes", numbers.step_by(2).collect()),
        operator if operator.needs_trees() => ("nodes", numbers.collect()),
        operator if operator.cut_count() > 0 => ("cuts", variation.cuts.clone()),
        _ => ("positions", numbers.collect()),
    }
}

pub fn written(variation: &Variation, name: Namer) -> Vec<Choice> {
    let (key, numbers) = places(variation);
    let meaning = match key {
        "cuts" => "a cut k lies after position k",
        "nodes" => "numbered from 1, in pre-order",
        _ => "counted from 1",
    };
    let places = (!numbers.is_empty()).then(|| Choice {
        key,
        value: edit::list(numbers.iter().map(|&number| number as i64)),
        meaning,
    });
    let values = new_genes(variation);
    let other = match variation.operator {
        Operator::Uniform => Some(("mask", mask(variation).into(), "1 takes parent 1's gene")),
        Operator::Order => Some(("fill", variation.fill.name().into(), "\"left-to-right\" or \"wrap\"")),
        Operator::Reset | Operator::NodeReplacement => {
            Some(("values", edit::list(values.iter().map(|&value| name(0, value))), "what each becomes"))
        }
        Operator::SubtreeMutation => {
            Some(("values", edit::list([trees::write(&values, name)]), "the new subtree"))
        }
        _ => None,
    };
    places.into_iter().chain(other.map(|(key, value, meaning)| Choice { key, value, meaning })).collect()
}

/// Edits that fix every choice, so that changing one does not draw the others afresh.
pub fn pinned(variation: &Variation, name: Namer) -> Vec<Edit> {
    let choices =
        written(variation, name).into_iter().map(|choice| Edit::set(key![choice.key], choice.value));
    choices.chain([Edit::remove(key!["genes"])]).collect()
}

/// Whether an author's words might name a cut, a position or a gene.
pub fn are_mentioned(wording: &str) -> bool {
    wording.contains(|c: char| c.is_ascii_digit())
}

/// `rivals` are the operators that take the same choices, and `length` is that of the longer parent.
pub fn knobs(variation: &Variation, name: Namer, rivals: &[Operator], length: usize) -> Vec<Knob> {
    let (key, numbers) = places(variation);
    let place = |(index, &number): (usize, &usize)| {
        let label = match variation.operator {
            Operator::Insert => ["Move from", "Move to"][index].into(),
            Operator::Subtree => format!("Node of parent {}", index + 1),
            _ if numbers.len() == 1 => capitalise(key.trim_end_matches('s')),
            _ => format!("{} {}", capitalise(key.trim_end_matches('s')), char::from(b'A' + index as u8)),
        };
        Knob::count(label, key![key, index], number, usize::from(key != "cuts"), length)
    };
    let mut knobs: Vec<Knob> = numbers.iter().take(MOST_KNOBS).enumerate().map(place).collect();
    knobs.extend(match variation.operator {
        Operator::Uniform => Some(Knob::new("Mask", key!["mask"], Control::Line(mask(variation)))),
        Operator::Order => {
            Some(Knob::choice("Fill", key!["fill"], Fill::NAMES, variation.fill.name()).convention())
        }
        _ => None,
    });
    let pins = pinned(variation, name);
    let mut knobs: Vec<Knob> = knobs.into_iter().map(|knob| knob.with(pins.clone())).collect();
    if rivals.contains(&variation.operator) && variation.fill == Fill::LeftToRight {
        let names: Vec<&str> = rivals.iter().map(|rival| rival.name()).collect();
        let knob = Knob::choice("Operator", key!["operator"], &names, variation.operator.name());
        knobs.push(knob.with(pins).with([Edit::remove(key!["fill"])]));
    }
    knobs
}
