//! Each operator's name, its rule and its random choices, in words.

use super::{Application, MOST_GENES, Namer, trees};
use crate::base::{ratio, words};
use crate::lesson::Step;
use crate::search::Genome;
use crate::search::variation::{Fill, Operator, Variation};

pub fn title(operator: Operator) -> String {
    match operator {
        Operator::Pmx => "partially mapped crossover".into(),
        Operator::Reset => "random resetting".into(),
        Operator::SubtreeMutation | Operator::NodeReplacement => operator.name().replace('-', " "),
        _ => format!("{operator} {}", if operator.is_crossover() { "crossover" } else { "mutation" }),
    }
}

pub fn rule(variation: &Variation) -> &'static str {
    match variation.operator {
        Operator::OnePoint => {
            "The child has its first parent's genes up to the cut, and the other parent's after it."
        }
        Operator::TwoPoint => {
            "The child has its first parent's genes, except between the cuts, where it has the other's."
        }
        Operator::Uniform => {
            "The child has its first parent's gene where the mask is 1, and the other's where it is 0."
        }
        Operator::Order if variation.fill == Fill::Wrap => {
            "Keep the first parent's segment. From after the second cut, wrapping round, fill in the missing \
             genes in the other parent's order."
        }
        Operator::Order => {
            "Keep the first parent's segment. From left to right, fill in the missing genes in the other \
             parent's order."
        }
        Operator::Pmx => {
            "Keep the first parent's segment and take the rest from the other. A gene already in the segment \
             becomes the one opposite it, until it is new."
        }
        Operator::Cycle => {
            "Positions whose genes lead round to each other form a cycle. The cycles come from the two \
             parents in turn."
        }
        Operator::BitFlip => "Each chosen bit turns from 0 to 1, or from 1 to 0.",
        Operator::Reset => "The chosen gene gets a new value, which need not be in any parent.",
        Operator::Swap => "The two chosen genes change places, and nothing else moves.",
        Operator::Insert => {
            "The chosen gene moves to its new position, and those in between shift to make room."
        }
        Operator::Inversion => "The genes between the cuts are reversed.",
        Operator::Arithmetic => {
            "Each gene is a weighted mean: w times the first parent's, plus 1 − w times the other's."
        }
        Operator::Creep => "A small amount is added to the chosen gene, so the child stays near its parent.",
        Operator::Subtree => {
            "The chosen subtree of the first parent is replaced by the chosen subtree of the other."
        }
        Operator::TreeOnePoint => {
            "One node is chosen where the two trees have the same shape, and the subtrees there are \
             exchanged."
        }
        Operator::TreeUniform => {
            "At each chosen common node the labels are exchanged, or the whole subtrees if the arities \
             differ."
        }
        Operator::SubtreeMutation => "The chosen node and all below it are replaced by a new subtree.",
        Operator::NodeReplacement => {
            "The chosen node gets another label of the same arity, and its children stay."
        }
    }
}

/// The new genes, labels or subtree of a mutation.
pub fn new_genes(variation: &Variation) -> Genome {
    variation.values.iter().map(|&value| value as u32).collect()
}

pub fn mask(variation: &Variation) -> String {
    words::join(variation.mask.iter().map(|&bit| u8::from(bit)), "")
}

/// `node 2`, or `nodes 2 and 5`, from places that count from 0.
pub fn numbered<'a>(noun: &str, places: impl ExactSizeIterator<Item = &'a usize>) -> String {
    format!("{noun}{} {}", words::agree(places.len(), "", "s"), words::and(places.map(|at| at + 1)))
}

impl Application {
    /// The operator's random choices in words.
    pub fn choices(&self, name: Namer) -> String {
        let Variation { operator, cuts, positions, weight, .. } = &self.variation;
        let gene = |at: usize| format!("{} (position {})", name(at, self.parent(0)[at]), at + 1);
        let changes = |noun: &str| {
            let change = |(&at, new): (&usize, u32)| format!("{noun} {} to {}", at + 1, name(at, new));
            words::and(positions.iter().zip(new_genes(&self.variation)).map(change))
        };
        match operator {
            Operator::OnePoint => format!("with the cut after position {}", cuts[0]),
            Operator::TwoPoint | Operator::Order | Operator::Pmx | Operator::Inversion => {
                match cuts[1] - cuts[0] {
                    1 => format!("with position {} as the segment", cuts[1]),
                    _ => format!("with positions {} to {} as the segment", cuts[0] + 1, cuts[1]),
                }
            }
            Operator::Uniform => {
                format!("with the mask {}", words::shorten(&mask(&self.variation), MOST_GENES))
            }
            Operator::Cycle => "starting from position 1".into(),
            Operator::BitFlip => format!("at {}", numbered("position", positions.iter())),
            Operator::Reset => format!("setting {}", changes("position")),
            Operator::Arithmetic => format!("with w = {}", ratio::approximate(*weight)),
            Operator::Creep => format!("changing {}", numbered("position", positions.iter())),
            Operator::Subtree => format!(
                "at node {} of the first and node {} of the second",
                positions[0] + 1,
                positions[1] + 1
            ),
            Operator::TreeOnePoint | Operator::TreeUniform if positions.is_empty() => "at no node".into(),
            Operator::TreeOnePoint | Operator::TreeUniform => {
                format!("at {}", numbered("node", positions.iter().step_by(2)))
            }
            Operator::SubtreeMutation => {
                format!(
                    "putting {} at node {}",
                    trees::write(&new_genes(&self.variation), name),
                    positions[0] + 1
                )
            }
            Operator::NodeReplacement => format!("changing {}", changes("node")),
            Operator::Swap => format!("exchanging {} and {}", gene(positions[0]), gene(positions[1])),
            Operator::Insert => format!("moving {} to position {}", gene(positions[0]), positions[1] + 1),
        }
    }

    /// `swap mutation of P1, exchanging …`.
    pub fn describe(&self, name: Namer) -> String {
        format!(
            "{} of {}, {}",
            title(self.variation.operator),
            words::and(self.parents.iter().map(|(label, _)| label)),
            self.choices(name)
        )
    }

    /// Adds the operator's rule to a step: before the question where it states a convention.
    pub fn with_rule(&self, step: Step) -> Step {
        if self.variation.operator == Operator::Order {
            step.lead(rule(&self.variation))
        } else {
            step.say(rule(&self.variation))
        }
    }
}
