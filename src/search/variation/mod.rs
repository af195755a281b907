//! Crossover and mutation on strings of genes and on trees.
//!
//! An operator's random choices are data, so a file can fix them and an animation can replay them.
//! The operators are generic over the gene, which lets the same code carry each gene's origin.

mod draw;
mod operator;
mod permutations;

pub use operator::Operator;
pub use permutations::{number_cycles, permutation_variations};

use super::selection::Scalar;
use super::tree;

crate::named_choices! {
    /// How order crossover fills the places around its segment.
    Fill { LeftToRight "left-to-right" Wrap "wrap" }
}

/// An operator with its random choices. A choice that is empty has yet to be drawn.
#[derive(Debug, Clone, PartialEq)]
pub struct Variation {
    pub operator: Operator,
    pub fill: Fill,
    /// A cut `k` lies after the first `k` genes.
    pub cuts: Vec<usize>,
    /// Counted from 0. A tree crossover has a node of each parent in turn.
    pub positions: Vec<usize>,
    pub mask: Vec<bool>,
    /// New alleles, or for `creep` the amounts to add.
    pub values: Vec<i64>,
    /// The first parent's share in arithmetic crossover.
    pub weight: f64,
    pub most_nodes: usize,
}

pub trait Gene: Copy {
    fn allele(self) -> usize;
    /// This gene after a mutation has moved it or given it this allele.
    fn mutated(self, allele: usize) -> Self;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Traced {
    pub allele: u32,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    First,
    Second,
    Mutation,
}

impl Gene for u32 {
    #[inline]
    fn allele(self) -> usize {
        self as usize
    }

    #[inline]
    fn mutated(self, allele: usize) -> Self {
        allele as Self
    }
}

impl Gene for Traced {
    fn allele(self) -> usize {
        self.allele as usize
    }

    fn mutated(self, allele: usize) -> Self {
        Self { allele: allele as u32, origin: Origin::Mutation }
    }
}

pub fn traced(genome: &[u32], origin: Origin) -> Vec<Traced> {
    genome.iter().map(|&allele| Traced { allele, origin }).collect()
}

pub fn alleles(genes: &[Traced]) -> Vec<u32> {
    genes.iter().map(|gene| gene.allele).collect()
}

impl Variation {
    pub fn new(operator: Operator) -> Self {
        Self {
            operator,
            fill: Fill::LeftToRight,
            cuts: vec![],
            positions: vec![],
            mask: vec![],
            values: vec![],
            weight: 0.5,
            most_nodes: usize::MAX,
        }
    }

    /// A child of a crossover: the first parent's with `side` 0, and with 1 the same with the parents exchanged.
    pub fn cross<G: Gene>(
        &self,
        parents: [&[G]; 2],
        side: usize,
        child: &mut Vec<G>,
        scratch: &mut Vec<u32>,
    ) {
        let (first, second) = (parents[side], parents[1 - side]);
        child.clear();
        child.extend_from_slice(first);
        match self.operator {
            Operator::OnePoint | Operator::TwoPoint => {
                let exchanged = self.cuts[0]..self.cuts.get(1).copied().unwrap_or(first.len());
                child[exchanged.clone()].copy_from_slice(&second[exchanged]);
            }
            Operator::Uniform => {
                (0..first.len()).filter(|&at| !self.mask[at]).for_each(|at| child[at] = second[at])
            }
            Operator::Arithmetic => {
                let mixed =
                    |a: G, b: G| blend(a.allele() as f64, b.allele() as f64, self.weight).round() as usize;
                child
                    .iter_mut()
                    .zip(second)
                    .for_each(|(gene, &other)| *gene = gene.mutated(mixed(*gene, other)));
            }
            // From the last node back, so that the earlier ones keep their numbers.
            Operator::Subtree | Operator::TreeOnePoint | Operator::TreeUniform => {
                for nodes in self.positions.chunks(2).rev() {
                    let (own, other) = (nodes[side], nodes[1 - side]);
                    let [a, b] = [first[own], second[other]].map(|node| tree::arity(node.allele() as u32));
                    if self.operator == Operator::TreeUniform && a == b {
                        child[own] = second[other];
                    } else {
                        self.graft(child, own, &second[tree::subtree(second, other)]);
                    }
                }
            }
            Operator::Order => self.order(first, second, child, scratch),
            Operator::Pmx => self.partially_mapped(first, second, child, scratch),
            Operator::Cycle => {
                number_cycles(first, second, scratch);
                (0..first.len())
                    .filter(|&at| scratch[at].is_multiple_of(2))
                    .for_each(|at| child[at] = second[at]);
            }
            _ => {}
        }
    }

    pub fn mutate<G: Gene>(&self, genes: &mut Vec<G>) {
        let positions = &self.positions[..];
        let mut set = |at: usize, allele: &dyn Fn(usize) -> usize| {
            genes[at] = genes[at].mutated(allele(genes[at].allele()))
        };
        match self.operator {
            Operator::BitFlip => positions.iter().for_each(|&at| set(at, &|bit| 1 - bit)),
            Operator::Reset | Operator::NodeReplacement => {
                positions.iter().zip(&self.values).for_each(|(&at, &value)| set(at, &|_| value as usize))
            }
            Operator::Creep => positions
                .iter()
                .zip(&self.values)
                .for_each(|(&at, &amount)| set(at, &|now| now.saturating_add_signed(amount as isize))),
            Operator::SubtreeMutation => {
                let branch: Vec<G> =
                    self.values.iter().map(|&node| genes[0].mutated(node as usize)).collect();
                self.graft(genes, positions[0], &branch);
            }
            Operator::Swap => {
                positions.iter().for_each(|&at| set(at, &|same| same));
                genes.swap(positions[0], positions[1]);
            }
            Operator::Insert => {
                let (from, to) = (positions[0], positions[1]);
                set(from, &|same| same);
                if from < to { genes[from..=to].rotate_left(1) } else { genes[to..=from].rotate_right(1) }
            }
            Operator::Inversion => {
                (self.cuts[0]..self.cuts[1]).for_each(|at| set(at, &|same| same));
                genes[self.cuts[0]..self.cuts[1]].reverse();
            }
            _ => {}
        }
    }

    /// A child of one parent or two, for callers that make only a few.
    pub fn child<G: Gene>(&self, parents: [&[G]; 2], side: usize) -> Vec<G> {
        let mut child = parents[side].to_vec();
        if self.operator.is_crossover() {
            self.cross(parents, side, &mut child, &mut vec![])
        } else {
            self.mutate(&mut child)
        }
        child
    }

    fn graft<G: Gene>(&self, host: &mut Vec<G>, at: usize, branch: &[G]) {
        let old = tree::subtree(host, at);
        if host.len() - old.len() + branch.len() <= self.most_nodes {
            host.splice(old, branch.iter().copied());
        }
    }
}

/// One gene of arithmetic crossover.
pub fn blend<N: Scalar>(own: N, other: N, weight: N) -> N {
    weight.clone() * own + (N::one() - weight) * other
}
