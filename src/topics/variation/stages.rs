//! How a child of a string is built up, in the order in which one would do it by hand.

use crate::base::words::{agree, and, join};
use crate::notation::names::Names;
use crate::search::Genome;
use crate::search::variation::{Fill, Operator, Origin, Variation, alleles, number_cycles};
use crate::topics::shared::operators::Application;

pub struct Stage {
    /// The child's positions that get their genes now.
    pub filled: Vec<usize>,
    /// The parent and the position of each gene to look at.
    pub sources: Vec<(usize, usize)>,
    pub sentence: String,
}

struct Builder<'a> {
    variation: &'a Variation,
    names: &'a Names,
    side: usize,
    own: &'a [u32],
    mate: &'a [u32],
    child: Genome,
}

pub fn stages(application: &Application, side: usize, names: &Names) -> Vec<Stage> {
    let (variation, child) = (&application.variation, application.child(side == 1));
    let (own, mate) = (application.parent(side), application.parent(1 - side));
    let builder = Builder { variation, names, side, own, mate, child: alleles(&child) };
    let origin = [Origin::First, Origin::Second][side];
    let (kept, others): (Vec<usize>, _) = (0..child.len()).partition(|&at| child[at].origin == origin);
    let (first, second) = (side + 1, 2 - side);
    let segment = || {
        builder.copy(
            side,
            kept.clone(),
            format!("Copy the segment of parent {first} into the same positions."),
        )
    };
    let mut stages = match variation.operator {
        Operator::Order => [segment()].into_iter().chain(builder.order(others)).collect(),
        Operator::Pmx => [segment()].into_iter().chain(builder.mapping(others)).collect(),
        Operator::Cycle => builder.cycles(),
        operator if operator.is_crossover() => {
            let [here, there] = match operator {
                Operator::OnePoint => ["Up to the cut", "After the cut"],
                Operator::TwoPoint => ["Outside the cuts", "Between the cuts"],
                _ => ["Where the mask is 1", "Where the mask is 0"],
            };
            vec![
                builder.copy(side, kept, format!("{here}, copy parent {first}.")),
                builder.copy(1 - side, others, format!("{there}, copy parent {second}.")),
            ]
        }
        _ => builder.mutation(),
    };
    stages.retain(|stage| !stage.filled.is_empty());
    stages
}

fn position(genes: &[u32], allele: u32) -> usize {
    genes.iter().position(|&gene| gene == allele).unwrap_or(0)
}

impl Builder<'_> {
    fn name(&self, allele: u32) -> &str {
        &self.names[allele as usize]
    }

    fn copy(&self, parent: usize, filled: Vec<usize>, sentence: String) -> Stage {
        Stage { sources: filled.iter().map(|&at| (parent, at)).collect(), filled, sentence }
    }

    fn order(&self, mut free: Vec<usize>) -> Vec<Stage> {
        let (length, mate) = (self.own.len(), 1 - self.side);
        let start = if self.variation.fill == Fill::Wrap { self.variation.cuts[1] % length } else { 0 };
        free.sort_by_key(|at| (at + length - start) % length);
        let mut reading = (start..length).chain(0..start);
        let stage = |(turn, at): (usize, usize)| {
            let source = position(self.mate, self.child[at]);
            let skipped: Vec<&str> = reading
                .by_ref()
                .take_while(|&read| read != source)
                .map(|read| self.name(self.mate[read]))
                .collect();
            let opening = match turn {
                0 => format!("Read parent {} from position {}.", mate + 1, start + 1),
                _ => format!("Read on in parent {}.", mate + 1),
            };
            let skip = match skipped.len() {
                0 => String::new(),
                _ => format!(" Skip {}, which the segment has already.", and(&skipped)),
            };
            let gene = self.name(self.child[at]);
            let sentence =
                format!("{opening}{skip} {gene} is new, and takes the next free place: position {}.", at + 1);
            Stage { filled: vec![at], sources: vec![(mate, source)], sentence }
        };
        free.into_iter().enumerate().map(stage).collect()
    }

    fn mapping(&self, free: Vec<usize>) -> Vec<Stage> {
        let (plain, clashes): (Vec<usize>, Vec<usize>) =
            free.iter().partition(|&&at| self.child[at] == self.mate[at]);
        let mate = 1 - self.side;
        let sentence = format!(
            "Outside the segment, parent {}'s {} {} not in the child yet, and can be copied.",
            mate + 1,
            and(plain.iter().map(|&at| self.name(self.mate[at]))),
            agree(plain.len(), "is", "are")
        );
        let resolve = |at: usize| {
            let next = |&from: &usize| {
                (self.mate[from] != self.child[at]).then(|| position(self.own, self.mate[from]))
            };
            let path: Vec<usize> = std::iter::successors(Some(at), next).collect();
            let hops = path[1..].iter().map(|&hop| {
                format!("opposite {} stands {}", self.name(self.own[hop]), self.name(self.mate[hop]))
            });
            let sentence = format!(
                "Position {} would get {}, but the segment has it already. In the segment, {}, which is new.",
                at + 1,
                self.name(self.mate[at]),
                join(hops, ", which is taken too; ")
            );
            let sources =
                path.iter().map(|&hop| (mate, hop)).chain(path[1..].iter().map(|&hop| (self.side, hop)));
            Stage { filled: vec![at], sources: sources.collect(), sentence }
        };
        [self.copy(mate, plain, sentence)].into_iter().chain(clashes.into_iter().map(resolve)).collect()
    }

    fn cycles(&self) -> Vec<Stage> {
        let mut numbers = vec![];
        number_cycles(self.own, self.mate, &mut numbers);
        let stage = |number: u32| {
            let start = numbers.iter().position(|&cycle| cycle == number)?;
            let next = |&at: &usize| Some(position(self.own, self.mate[at])).filter(|&next| next != start);
            let filled: Vec<usize> = std::iter::successors(Some(start), next).collect();
            let route = match filled.len() {
                1 => format!(
                    "Both parents have {} there, so the cycle closes at once.",
                    self.name(self.own[start])
                ),
                _ => format!(
                    "Look up parent {}'s gene in parent {}, again and again: genes {}, at positions {}.",
                    2 - self.side,
                    self.side + 1,
                    join(filled.iter().chain([&start]).map(|&at| self.name(self.own[at])), " → "),
                    and(filled.iter().map(|at| at + 1))
                ),
            };
            let giver = if number.is_multiple_of(2) { 1 - self.side } else { self.side };
            let sentence = format!(
                "Cycle {number} starts at position {}, the first that is free. {route} It is parent {}'s turn.",
                start + 1,
                giver + 1
            );
            Some(self.copy(giver, filled, sentence))
        };
        (1..).map_while(stage).collect()
    }

    fn mutation(&self) -> Vec<Stage> {
        let Variation { operator, cuts, positions, .. } = self.variation;
        let moved = |from: usize, to: usize| Stage {
            filled: vec![to],
            sources: vec![(0, from)],
            sentence: format!(
                "{} goes from position {} to position {}.",
                self.name(self.own[from]),
                from + 1,
                to + 1
            ),
        };
        let changed = |&at: &usize| {
            let (old, new) = (self.name(self.own[at]), self.name(self.child[at]));
            self.copy(0, vec![at], format!("At position {}, {old} becomes {new}.", at + 1))
        };
        let mut stages: Vec<Stage> = match (operator, &positions[..]) {
            (Operator::Swap, &[a, b]) => vec![moved(a, b), moved(b, a)],
            (Operator::Insert, &[from, to]) => {
                let (filled, were, way) = if from < to {
                    (from..to, from + 1..to + 1, "left")
                } else {
                    (to + 1..from + 1, to..from, "right")
                };
                let genes = and(were.clone().map(|at| self.name(self.own[at])));
                let sentence = format!(
                    "To make room, {genes} {} one place to the {way}.",
                    agree(were.len(), "shifts", "shift")
                );
                vec![
                    moved(from, to),
                    Stage { filled: filled.collect(), sources: were.map(|at| (0, at)).collect(), sentence },
                ]
            }
            (Operator::Inversion, _) => {
                let segment = join(self.own[cuts[0]..cuts[1]].iter().map(|&gene| self.name(gene)), " ");
                vec![self.copy(
                    0,
                    (cuts[0]..cuts[1]).collect(),
                    format!("Write the segment {segment} backwards."),
                )]
            }
            _ => positions.iter().map(changed).collect(),
        };
        let untouched =
            (0..self.own.len()).filter(|at| stages.iter().all(|stage| !stage.filled.contains(at)));
        stages.insert(
            0,
            self.copy(0, untouched.collect(), "Copy the genes that the mutation does not touch.".into()),
        );
        stages
    }
}
