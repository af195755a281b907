//! Crossover and mutation in lessons: their keys, their descriptions and their usual mistakes.

mod keys;
pub mod trees;

pub use keys::{VariationKeys, misfit};

use super::matrices::permutation_flaw;
use crate::base::words;
use crate::lesson::figure::{Cell, Role, Strip, Strips};
use crate::lesson::{Ask, OTHER_CONVENTION, Step};
use crate::notation::names::Names;
use crate::search::variation::{Fill, Operator, Origin, Traced, Variation, number_cycles, traced};
use crate::search::{Genome, tree};

/// A longer genotype is cut short in a figure.
pub const MOST_GENES: usize = 60;

/// Names the allele at a position.
pub type Namer<'a> = &'a dyn Fn(usize, u32) -> String;

/// One operator applied to its parents.
#[derive(Debug, Clone)]
pub struct Application {
    pub variation: Variation,
    /// One for a mutation and two for a crossover, with their names.
    pub parents: Vec<(String, Genome)>,
}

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

pub fn gene_cells(genes: &[Traced], name: Namer) -> Vec<Cell> {
    let role = |origin| match origin {
        Origin::First => Role::ParentA,
        Origin::Second => Role::ParentB,
        Origin::Mutation => Role::Mutated,
    };
    let cells = genes.iter().enumerate().take(MOST_GENES).map(|(at, gene)| {
        let mut cell = Cell::new(name(at, gene.allele), role(gene.origin));
        cell.arity = tree::arity(gene.allele);
        cell
    });
    cells.chain((genes.len() > MOST_GENES).then(|| Cell::new("…", Role::Muted))).collect()
}

pub fn strip(label: &str, genes: Vec<Cell>) -> Strip {
    Strip { label: label.into(), genes, note: Cell::default() }
}

pub fn genome(indices: &[usize]) -> Genome {
    indices.iter().map(|&index| index as u32).collect()
}

impl Application {
    pub fn first(&self) -> &[u32] {
        &self.parents[0].1
    }

    fn second(&self) -> &[u32] {
        &self.parents[self.parents.len() - 1].1
    }

    /// The first child, or with `exchanged` the second, with where each gene came from.
    pub fn child(&self, exchanged: bool) -> Vec<Traced> {
        let (first, second) = (traced(self.first(), Origin::First), traced(self.second(), Origin::Second));
        self.variation.child([&first, &second], exchanged.into())
    }

    /// A child as the answer to a question.
    pub fn answer(&self, exchanged: bool) -> Vec<usize> {
        self.child(exchanged).iter().map(|gene| gene.allele as usize).collect()
    }

    /// The operator's random choices in words.
    pub fn choices(&self, name: Namer) -> String {
        let Variation { operator, cuts, positions, mask, values, .. } = &self.variation;
        let gene = |at: usize| format!("{} (position {})", name(at, self.first()[at]), at + 1);
        match operator {
            Operator::OnePoint => format!("with the cut after position {}", cuts[0]),
            Operator::TwoPoint | Operator::Order | Operator::Pmx | Operator::Inversion => {
                match cuts[1] - cuts[0] {
                    1 => format!("with position {} as the segment", cuts[1]),
                    _ => format!("with positions {} to {} as the segment", cuts[0] + 1, cuts[1]),
                }
            }
            Operator::Uniform => format!(
                "with the mask {}",
                words::shorten(&words::join(mask.iter().map(|&bit| u8::from(bit)), ""), MOST_GENES)
            ),
            Operator::Cycle => "starting from position 1".into(),
            Operator::BitFlip => format!(
                "at {} {}",
                words::agree(positions.len(), "position", "positions"),
                words::and(positions.iter().map(|at| at + 1))
            ),
            Operator::Reset => {
                format!(
                    "setting {}",
                    words::and(positions.iter().zip(values).map(|(&at, &value)| format!(
                        "position {} to {}",
                        at + 1,
                        name(at, value as u32)
                    )))
                )
            }
            Operator::Arithmetic => {
                format!("with w = {}", crate::base::ratio::approximate(self.variation.weight))
            }
            Operator::Creep => format!("changing position {}", words::and(positions.iter().map(|at| at + 1))),
            Operator::Subtree => format!(
                "at node {} of the first and node {} of the second",
                positions[0] + 1,
                positions[1] + 1
            ),
            Operator::TreeOnePoint | Operator::TreeUniform if positions.is_empty() => "at no node".into(),
            Operator::TreeOnePoint | Operator::TreeUniform => {
                format!(
                    "at {} {}",
                    words::agree(positions.len() / 2, "node", "nodes"),
                    words::and(positions.iter().step_by(2).map(|at| at + 1))
                )
            }
            Operator::SubtreeMutation => format!(
                "putting {} at node {}",
                trees::write(&values.iter().map(|&node| node as u32).collect::<Vec<_>>(), name),
                positions[0] + 1
            ),
            Operator::NodeReplacement => format!(
                "changing {}",
                words::and(positions.iter().zip(values).map(|(&at, &value)| format!(
                    "node {} to {}",
                    at + 1,
                    name(at, value as u32)
                )))
            ),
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

    /// The parents with their cuts and mask, then each named child, which waits for its result.
    pub fn strips(&self, name: Namer, children: &[(&str, Option<&str>)]) -> Strips {
        let parents = self.parents.iter().zip([Origin::First, Origin::Second]);
        let mut strips: Vec<Strip> = parents
            .map(|((label, genome), origin)| strip(label, gene_cells(&traced(genome, origin), name)))
            .collect();
        let gated = |cells: Vec<Cell>, gate: Option<&str>| {
            cells.into_iter().map(|cell| gate.into_iter().fold(cell, Cell::after)).collect()
        };
        if self.variation.operator == Operator::Uniform {
            strips.push(strip(
                "mask",
                self.variation
                    .mask
                    .iter()
                    .take(MOST_GENES)
                    .map(|&bit| Cell::new(u8::from(bit), Role::Muted))
                    .collect(),
            ));
        }
        if let (Operator::Cycle, Some((_, gate))) = (self.variation.operator, children.first()) {
            let mut cycles = vec![];
            number_cycles(self.first(), self.second(), &mut cycles);
            strips.push(strip(
                "cycle",
                gated(
                    cycles.iter().take(MOST_GENES).map(|cycle| Cell::new(cycle, Role::Muted)).collect(),
                    *gate,
                ),
            ));
        }
        strips.extend(children.iter().enumerate().map(|(index, (label, gate))| {
            strip(label, gated(gene_cells(&self.child(index == 1), name), *gate))
        }));
        Strips { strips, cuts: self.variation.cuts.clone() }
    }

    /// Adds the operator's rule to a step: before the question where it states a convention.
    pub fn with_rule(&self, step: Step) -> Step {
        if self.variation.operator == Operator::Order {
            step.lead(rule(&self.variation))
        } else {
            step.say(rule(&self.variation))
        }
    }

    /// Adds the hints and the usual mistakes of making a child. `permuted` names the genes, if
    /// they are a permutation.
    pub fn tutor<'a>(
        &self,
        q: Ask<'a, Vec<usize>>,
        exchanged: bool,
        name: Namer,
        permuted: Option<&'a Names>,
    ) -> Ask<'a, Vec<usize>> {
        let made = |variation: Variation, exchanged: bool| {
            Self { variation, parents: self.parents.clone() }.answer(exchanged)
        };
        let (own, length) = (&self.variation, self.first().len());
        let other = |operator| Variation { operator, ..own.clone() };
        let kept = if exchanged { Origin::Second } else { Origin::First };
        let skeleton = self
            .child(exchanged)
            .into_iter()
            .enumerate()
            .take(MOST_GENES)
            .map(|(at, gene)| if gene.origin == kept { name(at, gene.allele) } else { "_".into() });
        let whole = |nodes: &[u32], root: usize| trees::write(&nodes[tree::subtree(nodes, root)], name);
        let last = match &own.positions[..] {
            [a, b, ..] if own.operator.needs_trees() && own.operator.is_crossover() => format!(
                "Node {} is the root of {} in {}, and its partner in {} is {}.",
                a + 1,
                whole(self.first(), *a),
                self.parents[0].0,
                self.parents[1].0,
                whole(self.second(), *b)
            ),
            [at, ..] if own.operator.needs_trees() => {
                format!("Node {} is the root of {}.", at + 1, whole(self.first(), *at))
            }
            _ => format!("Fill the gaps in {}", words::join(skeleton, " ")),
        };
        let mut q = q
            .hint(format!(
                "Start from {}, and settle first which of its genes are not touched.",
                self.parents[usize::from(exchanged)].0
            ))
            .hint(rule(own))
            .hint(last);
        if own.operator == Operator::Order {
            let (fill, feedback) = match own.fill {
                Fill::LeftToRight => (
                    Fill::Wrap,
                    "That fills from after the second cut (the wrap convention). Here the places are filled \
                     from left to right.",
                ),
                Fill::Wrap => (
                    Fill::LeftToRight,
                    "That fills from position 1 (the left-to-right convention). Here filling starts after \
                     the second cut.",
                ),
            };
            q = q.mistake(OTHER_CONVENTION, made(Variation { fill, ..own.clone() }, exchanged), feedback);
        }
        if let Some(names) = permuted {
            let mut repeated = made(own.clone(), exchanged);
            repeated.push(repeated[0]);
            let feedback = "That repeats or loses a gene. The child must have every gene exactly once.";
            q = q.mistake_if(
                "not-a-permutation",
                repeated,
                |given| permutation_flaw(given, names).is_some(),
                feedback,
            );
        }
        if own.operator.is_crossover() {
            q = q.mistake(
                "parents-exchanged",
                made(own.clone(), !exchanged),
                "That is the other child: you have the parents the other way round.",
            );
        }
        let confused = match own.operator {
            Operator::Order => Some(Operator::Pmx),
            Operator::Pmx => Some(Operator::Order),
            Operator::Swap => Some(Operator::Insert),
            Operator::Insert => Some(Operator::Swap),
            Operator::TreeOnePoint => Some(Operator::TreeUniform),
            Operator::TreeUniform => Some(Operator::TreeOnePoint),
            _ => None,
        };
        q = q.each(confused, |q, confused| {
            q.mistake(
                "other-operator",
                made(other(confused), exchanged),
                format!("That is what {} gives.", title(confused)),
            )
        });
        let early = own
            .cuts
            .first()
            .filter(|&&cut| cut > 0)
            .map(|&cut| Variation { cuts: [&[cut - 1], &own.cuts[1..]].concat(), ..own.clone() });
        let is_movable = !matches!(
            own.operator,
            Operator::TreeOnePoint | Operator::TreeUniform | Operator::NodeReplacement | Operator::Creep
        );
        let late = is_movable
            && own.positions.iter().all(|&at| at + 1 < length.min(self.second().len()))
            && !own.positions.is_empty();
        let late = late
            .then(|| Variation { positions: own.positions.iter().map(|at| at + 1).collect(), ..own.clone() });
        q.each(early, |q, early| {
            q.mistake(
                "off-by-one",
                made(early, exchanged),
                "That cuts one place early. A cut at k lies after position k.",
            )
        })
        .each(late, |q, late| {
            q.mistake(
                "off-by-one",
                made(late, exchanged),
                "That counts positions from 0. Here the first is position 1.",
            )
        })
    }
}
