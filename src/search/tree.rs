//! Trees for genetic programming, kept as their nodes in pre-order.
//!
//! A node's allele holds its label and its arity, so the operators need no other table.

use super::Genome;
use super::variation::Gene;
use crate::base::dice::Dice;
use std::ops::Range;

pub const MAX_ARITY: usize = 15;
const IS_NODE: u32 = 1 << 31;

pub fn node(label: usize, arity: usize) -> u32 {
    IS_NODE | (label << 4 | arity) as u32
}

pub fn label(allele: u32) -> usize {
    ((allele & !IS_NODE) >> 4) as usize
}

/// `None` for a gene that is not a node of a tree.
pub fn arity(allele: u32) -> Option<usize> {
    (allele & IS_NODE != 0).then_some(allele as usize & MAX_ARITY)
}

/// How many children a node has.
pub fn branches<G: Gene>(gene: G) -> usize {
    gene.allele() & MAX_ARITY
}

/// The nodes of the subtree at `root`.
pub fn subtree<G: Gene>(tree: &[G], root: usize) -> Range<usize> {
    let (mut end, mut open) = (root, 1);
    while open > 0 {
        (open, end) = (open + branches(tree[end]) - 1, end + 1);
    }
    root..end
}

/// Each common node's place in the first tree and in the second: the root, and the children of
/// common nodes whose arity agrees.
pub fn common_region<G: Gene>(first: &[G], second: &[G]) -> Vec<[usize; 2]> {
    let (mut region, mut a, mut b) = (vec![], 0, 0);
    while a < first.len() {
        region.push([a, b]);
        (a, b) = if branches(first[a]) == branches(second[b]) {
            (a + 1, b + 1)
        } else {
            (subtree(first, a).end, subtree(second, b).end)
        };
    }
    region
}

/// The nodes that a tree may be made of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Primitives {
    pub functions: Vec<u32>,
    pub terminals: Vec<u32>,
    /// A child with more nodes than this is replaced by its parent, which holds bloat back.
    pub most_nodes: usize,
}

impl Primitives {
    /// From the arity of each label in turn, with no limit on a tree's size.
    pub fn of(arities: impl Iterator<Item = usize>) -> Self {
        let nodes = arities.enumerate().map(|(label, arity)| node(label, arity));
        let (terminals, functions) = nodes.partition(|&node| branches(node) == 0);
        Self { functions, terminals, most_nodes: usize::MAX }
    }

    /// Koza's "full" method, or his "grow" method, in which a branch may end early.
    pub fn random(&self, depth: usize, is_full: bool, dice: &mut Dice) -> Genome {
        let is_leaf = depth == 0 || self.functions.is_empty() || (!is_full && dice.chance(0.3));
        let root = *dice.pick(if is_leaf { &self.terminals } else { &self.functions });
        std::iter::once(root)
            .chain((0..branches(root)).flat_map(|_| self.random(depth - 1, is_full, dice)))
            .collect()
    }

    /// Another node of the same arity, if there is one.
    pub fn other_than(&self, old: u32, dice: &mut Dice) -> u32 {
        let others: Vec<u32> = self
            .functions
            .iter()
            .chain(&self.terminals)
            .copied()
            .filter(|&new| new != old && branches(new) == branches(old))
            .collect();
        if others.is_empty() { old } else { *dice.pick(&others) }
    }
}
