//! Crossover and mutation on strings of genes and on trees.
//!
//! An operator's random choices are data, so a file can fix them and an animation can replay them.
//! The operators are generic over the gene, which lets the same code carry each gene's origin.

use super::problem::Space;
use super::selection::Scalar;
use super::tree;
use crate::base::dice::Dice;

crate::named_choices! {
    Operator {
        OnePoint "one-point" TwoPoint "two-point" Uniform "uniform" Order "order" Pmx "pmx" Cycle "cycle"
        BitFlip "bit-flip" Reset "reset" Swap "swap" Insert "insert" Inversion "inversion"
        Arithmetic "arithmetic" Creep "creep" Subtree "subtree" TreeOnePoint "tree-one-point" TreeUniform "tree-uniform"
        SubtreeMutation "subtree-mutation" NodeReplacement "node-replacement"
    }
}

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

impl Operator {
    pub fn is_crossover(self) -> bool {
        use Operator as O;
        matches!(
            self,
            O::OnePoint
                | O::TwoPoint
                | O::Uniform
                | O::Arithmetic
                | O::Subtree
                | O::TreeOnePoint
                | O::TreeUniform
        ) || self.needs_permutations()
    }

    pub fn needs_permutations(self) -> bool {
        matches!(self, Self::Order | Self::Pmx | Self::Cycle)
    }

    pub fn needs_trees(self) -> bool {
        matches!(
            self,
            Self::Subtree
                | Self::TreeOnePoint
                | Self::TreeUniform
                | Self::SubtreeMutation
                | Self::NodeReplacement
        )
    }

    pub fn needs_numbers(self) -> bool {
        matches!(self, Self::Arithmetic | Self::Creep)
    }

    fn only_moves_genes(self) -> bool {
        matches!(self, Self::Swap | Self::Insert | Self::Inversion)
    }

    /// Whether every child that it makes of members of the space is in the space.
    pub fn fits(self, space: &Space) -> bool {
        match space {
            Space::Trees(_) => self.needs_trees(),
            Space::Permutation(_) => self.needs_permutations() || self.only_moves_genes(),
            _ if self == Self::OnePoint => space.genes() > 1,
            Space::Choices(sizes) if self.only_moves_genes() => {
                sizes.windows(2).all(|pair| pair[0] == pair[1])
            }
            Space::Choices(sizes) if self == Self::BitFlip => sizes.iter().all(|&size| size == 2),
            _ if self.needs_numbers() => matches!(space, Space::Ranges(_)),
            _ => matches!(self, Self::TwoPoint | Self::Uniform | Self::Reset),
        }
    }

    pub fn cut_count(self) -> usize {
        match self {
            Self::OnePoint => 1,
            Self::TwoPoint | Self::Order | Self::Pmx | Self::Inversion => 2,
            _ => 0,
        }
    }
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

    #[inline]
    pub fn forget_choices(&mut self) {
        self.cuts.clear();
        self.positions.clear();
        self.mask.clear();
        self.values.clear();
    }

    /// Draws the choices that are still empty. A mutation ignores `mate`.
    pub fn draw(&mut self, genome: &[u32], mate: &[u32], space: &Space, dice: &mut Dice) {
        use Operator as O;
        let length = genome.len();
        if let Space::Trees(primitives) = space {
            return self.draw_nodes(genome, mate, primitives, dice);
        }
        match self.operator {
            O::OnePoint if self.cuts.is_empty() => self.cuts.push(1 + dice.below(length - 1)),
            O::TwoPoint | O::Order | O::Pmx | O::Inversion if self.cuts.is_empty() => {
                // A crossover of the whole string, or an inversion of one gene, would change nothing.
                let useful = if self.operator == O::Inversion {
                    length.min(2)..=length
                } else {
                    1..=(length - 1).max(1)
                };
                while self.cuts.is_empty() {
                    let (a, b) = (dice.below(length + 1), dice.below(length + 1));
                    self.cuts.extend(
                        useful.contains(&a.abs_diff(b)).then_some([a.min(b), a.max(b)]).into_iter().flatten(),
                    );
                }
            }
            O::Uniform if self.mask.is_empty() => self.mask.extend((0..length).map(|_| dice.chance(0.5))),
            O::Swap | O::Insert if self.positions.is_empty() => {
                let first = dice.below(length);
                self.positions.extend([first, dice.other_than(first, length)]);
            }
            O::BitFlip | O::Reset | O::Creep if self.positions.is_empty() => match self.values.len() {
                0 | 1 => self.positions.push(dice.below(length)),
                several => self.positions = dice.distinct(length, several),
            },
            _ => {}
        }
        if let (O::Creep, Space::Ranges(ranges), true) = (self.operator, space, self.values.is_empty()) {
            self.values.extend(self.positions.iter().map(|&at| {
                let (range, now) = (&ranges[at], i64::from(genome[at]));
                let reach = (*dice.pick(&range.strides) as usize).max(if dice.chance(0.3) {
                    range.size / 10
                } else {
                    1
                });
                let amount = (1 + dice.below(reach) as i64) * if dice.chance(0.5) { 1 } else { -1 };
                (now + amount).clamp(0, range.size as i64 - 1) - now
            }));
        }
        if self.operator == O::Reset && self.values.is_empty() {
            self.values.extend(
                self.positions
                    .iter()
                    .map(|&at| dice.other_than(genome[at] as usize, space.alleles(at)) as i64),
            );
        }
    }

    fn draw_nodes(&mut self, tree: &[u32], mate: &[u32], primitives: &tree::Primitives, dice: &mut Dice) {
        self.most_nodes = primitives.most_nodes;
        if self.positions.is_empty() {
            self.positions = match self.operator {
                Operator::Subtree => vec![dice.below(tree.len()), dice.below(mate.len())],
                Operator::TreeOnePoint => dice.pick(&tree::common_region(tree, mate)).into(),
                Operator::TreeUniform => tree::common_region(tree, mate)
                    .into_iter()
                    .filter(|_| dice.chance(0.5))
                    .flatten()
                    .collect(),
                _ => vec![dice.below(tree.len())],
            };
        }
        self.values = match self.operator {
            _ if !self.values.is_empty() => return,
            Operator::SubtreeMutation => {
                primitives.random(2, false, dice).into_iter().map(i64::from).collect()
            }
            Operator::NodeReplacement => {
                self.positions.iter().map(|&at| primitives.other_than(tree[at], dice).into()).collect()
            }
            _ => return,
        };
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

    /// Davis's order crossover.
    fn order<G: Gene>(&self, first: &[G], second: &[G], child: &mut Vec<G>, is_free: &mut Vec<u32>) {
        let (start, end, length) = (self.cuts[0], self.cuts[1], first.len());
        is_free.clear();
        is_free.resize(length, 1);
        first[start..end].iter().for_each(|gene| is_free[gene.allele()] = 0);
        let (later, sooner) = second.split_at(if self.fill == Fill::Wrap { end } else { 0 });
        // Writing every gene and advancing only past the free ones avoids an unpredictable branch.
        child.push(first[0]);
        let (mut filled, places, is_free) = (0, &mut child[..], &is_free[..]);
        for genes in [sooner, later] {
            for &gene in genes {
                places[filled] = gene;
                filled += is_free[gene.allele()] as usize;
            }
        }
        child.pop();
        if self.fill == Fill::Wrap {
            child[..filled].rotate_left(length - end);
        }
        child.copy_within(start..filled, end);
        child[start..end].copy_from_slice(&first[start..end]);
    }

    /// Goldberg and Lingle's partially mapped crossover.
    fn partially_mapped<G: Gene>(
        &self,
        first: &[G],
        second: &[G],
        child: &mut [G],
        position_in_first: &mut Vec<u32>,
    ) {
        let segment = self.cuts[0]..self.cuts[1];
        locate(first, position_in_first);
        for at in (0..segment.start).chain(segment.end..first.len()) {
            child[at] = second[at];
            while segment.contains(&(position_in_first[child[at].allele()] as usize)) {
                child[at] = second[position_in_first[child[at].allele()] as usize];
            }
        }
    }
}

/// One gene of arithmetic crossover.
pub fn blend<N: Scalar>(own: N, other: N, weight: N) -> N {
    weight.clone() * own + (N::one() - weight) * other
}

/// Gives each position the number, from 1, of its cycle. Cycles go by their leftmost position.
pub fn number_cycles<G: Gene>(first: &[G], second: &[G], cycle_at: &mut Vec<u32>) {
    let length = first.len();
    locate(first, cycle_at);
    cycle_at.resize(2 * length, 0);
    cycle_at.rotate_left(length);
    let ((cycles, position_in_first), mut count) = (cycle_at.split_at_mut(length), 0);
    for mut at in 0..length {
        count += u32::from(cycles[at] == 0);
        while cycles[at] == 0 {
            cycles[at] = count;
            at = position_in_first[second[at].allele()] as usize;
        }
    }
    cycle_at.truncate(length);
}

fn locate<G: Gene>(permutation: &[G], position_of: &mut Vec<u32>) {
    position_of.clear();
    position_of.resize(permutation.len(), 0);
    permutation.iter().enumerate().for_each(|(at, gene)| position_of[gene.allele()] = at as u32);
}

/// Every setting of the permutation operators on this many genes, the simplest operators first.
pub fn permutation_variations(length: usize) -> impl Iterator<Item = Variation> {
    use Operator::{Cycle, Insert, Inversion, Order, Pmx, Swap};
    let pairs = move |limit: usize| (0..limit).flat_map(move |a| (0..limit).map(move |b| vec![a, b]));
    let moving = move |operator| {
        let useful =
            pairs(length).filter(move |pair| pair[0] < pair[1] || (operator == Insert && pair[0] > pair[1]));
        useful.map(move |positions| Variation { positions, ..Variation::new(operator) })
    };
    let cutting = move |(operator, fill)| {
        pairs(length + 1).filter(|cuts| cuts[0] < cuts[1]).map(move |cuts| Variation {
            cuts,
            fill,
            ..Variation::new(operator)
        })
    };
    let cuts = [
        (Inversion, Fill::LeftToRight),
        (Order, Fill::LeftToRight),
        (Pmx, Fill::LeftToRight),
        (Order, Fill::Wrap),
    ];
    [Swap, Insert]
        .into_iter()
        .flat_map(moving)
        .chain(cuts.into_iter().flat_map(cutting))
        .chain([Variation::new(Cycle)])
}
