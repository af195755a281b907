//! `variation`: one crossover or mutation, worked by hand.

mod choices;
mod generate;
mod genes;
mod numbers;
mod parents;
mod sibling;
mod stages;
mod sums;
mod trees;

use super::form::{Field, Style};
use super::shared::operators::{self, VariationKeys};
use super::{Loaded, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::words::{self, capitalise};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Strip};
use crate::lesson::{Ask, Step};
use crate::notation::document::schema_of;
use crate::notation::edit;
use crate::notation::fault::Fault;
use crate::search::variation::Operator;
use toml_edit::Value;

pub const TOPIC: Topic = Topic {
    kind: "variation",
    name: "Crossover and mutation",
    about: "One operator on strings, permutations, numbers or trees, gene by gene",
    fields: &[
        Field::new("Operator", "operator", Style::Choice(Operator::NAMES), "one-point"),
        Field::new(
            "Parents, one on each line",
            "parents",
            Style::Custom(super::form::lines),
            "10110100\n01011110",
        ),
        Field::new("Cuts, each after a position", "cuts", Style::Custom(places), "3"),
        Field::new("Positions that mutate", "positions", Style::Custom(places), ""),
        Field::new("Nodes of a tree, in pre-order", "nodes", Style::Custom(places), ""),
        Field::new("New genes, amounts or subtree", "values", Style::Text, ""),
        Field::new("Mask of uniform crossover", "mask", Style::Text, ""),
        Field::new("Weight of arithmetic crossover", "weight", Style::Line, ""),
        Field::new("Fill of order crossover: left-to-right or wrap", "fill", Style::Text, ""),
    ],
    keys: &[schema_of::<VariationKeys>],
    load,
    draft: generate::draft,
};

const PARENTS: [&str; 2] = ["Parent 1", "Parent 2"];
const CHILDREN: [&str; 2] = ["Child 1", "Child 2"];
const IDS: [&str; 2] = ["child.1", "child.2"];
/// A longer genotype is not built up step by step.
const MOST_WORKED: usize = 20;
const MOST_GENES: usize = 10_000;

fn places(text: &str) -> Result<Value, Fault> {
    let place = |word: &str| {
        word.parse::<u32>()
            .map(i64::from)
            .map_err(|_| Fault::new(format!("`{word}` is not a whole number"), "give numbers such as 3, 7"))
    };
    let words = text.split(|c: char| c.is_whitespace() || ",;[]".contains(c)).filter(|word| !word.is_empty());
    words.map(place).collect::<Result<Vec<_>, _>>().map(edit::list)
}

fn load(reading: &Reading) -> Loaded {
    let mut keys: VariationKeys = reading.document.read_part()?;
    let operator = keys.operator.ok_or_else(|| {
        Fault::new("the key `operator` is missing", format!("add one of {}", Operator::NAMES.join(", ")))
    })?;
    if keys.parents.len() != operator.parents() {
        let cause = format!(
            "{} takes {}, not {}",
            operators::title(operator),
            words::count(operator.parents(), "parent"),
            keys.parents.len()
        );
        return Err(Fault::new(cause, "list each in `parents`, in quotes").at(key!["parents"]));
    }
    if keys.cuts.is_none() && operator.cut_count() > 0 {
        keys.cuts = parents::marked_cuts(&keys.parents);
    }
    let dice = &mut Dice::for_purpose(reading.seed, "variation");
    Ok(match operator {
        _ if operator.needs_trees() => Box::new(trees::Trees::read(operator, &keys, dice)?),
        _ if operator.needs_numbers() => Box::new(numbers::Vectors::read(operator, &keys, dice)?),
        _ => Box::new(genes::Strings::read(operator, &keys, dice)?),
    })
}

/// One for each parent, and so for each child.
fn sides(operator: Operator) -> std::ops::Range<usize> {
    0..operator.parents()
}

fn heading(operator: Operator) -> String {
    capitalise(&operators::title(operator))
}

/// The row that numbers the positions.
fn ruler(length: usize) -> Strip {
    let numbers = (1..=length.min(operators::MOST_GENES)).map(|position| Cell::new(position, Role::Muted));
    Strip { label: Cell::new("position", Role::Muted), genes: numbers.collect(), note: Cell::default() }
}

/// Brackets draw the eye, and leave a gene the colour of its parent.
fn bracketed(mut cell: Cell) -> Cell {
    cell.text = format!("[{}]", cell.text);
    cell
}

fn opening(operator: Operator, choices: &str, figure: Figure) -> Step {
    let task = if operator.is_crossover() { "these two parents" } else { "this parent" };
    Step::new("The problem")
        .lead(format!("Work out what the operator makes of {task}."))
        .say(format!("{}, {choices}.", heading(operator)))
        .figure(figure)
}

fn question<A: Clone + PartialEq>(q: Ask<A>, operator: Operator, side: usize) -> Ask<A> {
    q.label(CHILDREN[side]).uses(&IDS[..side]).prompt(match side {
        0 if operator.is_crossover() => "What is child 1, which starts from parent 1?",
        0 => "What is the child?",
        _ => "What is child 2, for which the parents change roles?",
    })
}

fn closing(operator: Operator, figures: impl IntoIterator<Item = Figure>) -> Step {
    use Operator as O;
    Step::new("What to remember").figures(figures).say(match operator {
        O::OnePoint => {
            "One cut keeps neighbouring genes together, but always parts the first gene from the last. So \
             the order of the genes in the encoding matters."
        }
        O::TwoPoint => {
            "With two cuts the ends of a parent can stay together, which one cut never allows. Every gene \
             still keeps its position."
        }
        O::Uniform => {
            "Each position is decided by itself, so neighbours are no likelier to stay together than distant \
             genes. This mixes most, and breaks up good blocks most."
        }
        O::Arithmetic => {
            "Every new gene lies between those of the parents. Only mutation can lead outside the range that \
             the population already spans."
        }
        O::Order => {
            "A child has one parent's segment and the other's relative order. That suits problems where it \
             matters what comes before what."
        }
        O::Pmx => {
            "The mapping repairs only the genes that would appear twice, so most genes keep the position \
             that they had in a parent."
        }
        O::Cycle => {
            "Every gene stands where it stood in one of the parents. That suits problems where the position \
             itself matters."
        }
        O::BitFlip => {
            "Crossover can only recombine the bits that the population has. A flip can bring back one that \
             every member has lost."
        }
        O::Reset => {
            "The new value has nothing to do with the old one. That suits genes whose values have no order, \
             and can bring back a lost value."
        }
        O::Creep => {
            "A small step usually changes the fitness only a little, so creep fine-tunes a number where \
             resetting would throw it away."
        }
        O::Swap => "No gene is lost or repeated, so a permutation stays valid. Just two positions change.",
        O::Insert => {
            "All the other genes keep their order, though many may change position. No gene is lost or \
             repeated."
        }
        O::Inversion => {
            "Inside the segment every gene keeps its neighbours, so only the links at the cuts break. For a \
             round trip this is the 2-opt move."
        }
        O::Subtree => {
            "The two nodes are chosen independently, so a child can be larger than both parents. Over many \
             generations trees tend to swell, which is called bloat."
        }
        O::TreeOnePoint => {
            "Both subtrees come from the same place, so they keep their context, and no child is deeper than \
             the deeper parent."
        }
        O::TreeUniform => {
            "Inside the common region single labels can move, so the parents mix more finely than by \
             exchanging one subtree."
        }
        O::SubtreeMutation => {
            "One mutation can change the size and shape of a tree. The nearer the node is to the root, the \
             more is lost."
        }
        O::NodeReplacement => {
            "The tree keeps its shape, because each new label takes as many arguments as the old one."
        }
    })
}
