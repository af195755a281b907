//! Making an operator's random choices.

use super::{Operator, Variation};
use crate::base::dice::Dice;
use crate::search::problem::Space;
use crate::search::tree;

impl Variation {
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
}
