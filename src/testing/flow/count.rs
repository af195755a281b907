//! Counting the paths through a function when each loop turns only so often.

use super::Flow;
use num_bigint::BigUint;
use num_traits::{One, Zero};
use std::collections::BTreeMap;

/// A larger count, above 10^301, is not worked out.
const MOST_BITS: u64 = 1000;
/// Stands for the way out of the function.
const OUT: usize = usize::MAX;

/// How many ways lead to each node.
type Arrivals = BTreeMap<usize, BigUint>;

/// The working for one loop.
#[derive(Debug, Clone)]
pub struct Loop {
    pub header: usize,
    /// The ways to make one whole turn.
    pub turn: BigUint,
    /// The ways to leave from the header, and in the middle of a turn.
    pub at_header: BigUint,
    pub midway: BigUint,
    pub total: BigUint,
}

impl Flow {
    /// The number of paths with up to `bound` turns each time that a loop is entered, and the
    /// working for the loops, inner ones first. The graph must be one of lines.
    pub fn path_count(&self, bound: u32) -> Option<(BigUint, Vec<Loop>)> {
        let mut loops = vec![];
        let ways =
            self.spread(Arrivals::from([(0, BigUint::one())]), 0..self.nodes.len(), bound, &mut loops)?;
        Some((ways.into_values().sum(), loops))
    }

    /// Carries the counts through a stretch of nodes, and returns those that leave it. Only an edge
    /// to a loop's header goes back, so source order does.
    fn spread(
        &self,
        mut ways: Arrivals,
        stretch: std::ops::Range<usize>,
        bound: u32,
        loops: &mut Vec<Loop>,
    ) -> Option<Arrivals> {
        while let Some(node) = ways.range(stretch.clone()).next().map(|(&node, _)| node) {
            let count = ways.remove(&node)?;
            let onward = match self.nodes[node].kind.end_of_body() {
                Some(last) => self.through_loop(node, last, bound, loops)?,
                None if self.graph.next[node].is_empty() => Arrivals::from([(OUT, BigUint::one())]),
                None => self.graph.next[node].iter().map(|&next| (next, BigUint::one())).collect(),
            };
            for (next, factor) in onward {
                *ways.entry(next).or_default() +=
                    Some(&count * factor).filter(|more| more.bits() <= MOST_BITS)?;
            }
        }
        Some(ways)
    }

    fn through_loop(
        &self,
        header: usize,
        last: usize,
        bound: u32,
        loops: &mut Vec<Loop>,
    ) -> Option<Arrivals> {
        let body = header + 1..last + 1;
        let mut ways =
            self.spread(Arrivals::from([(header + 1, BigUint::one())]), body.clone(), bound, loops)?;
        let turn = ways.remove(&header).unwrap_or_default();
        // A turn that is left in the middle is one of the turns allowed.
        let (all_but_one, all) = (series(&turn, bound)?, series(&turn, bound + 1)?);
        let midway = ways.values().sum();
        ways.values_mut().for_each(|count| *count *= &all_but_one);
        let exits: Vec<usize> =
            self.graph.next[header].iter().copied().filter(|next| !body.contains(next)).collect();
        exits.iter().for_each(|&next| *ways.entry(next).or_default() += &all);
        loops.push(Loop { header, turn, at_header: exits.len().into(), midway, total: ways.values().sum() });
        Some(ways)
    }
}

/// 1 + a + a² + …, with this many terms.
fn series(ratio: &BigUint, terms: u32) -> Option<BigUint> {
    match ratio {
        _ if ratio.is_zero() => Some(terms.min(1).into()),
        _ if ratio.is_one() => Some(terms.into()),
        _ if (ratio.bits() - 1) * u64::from(terms.saturating_sub(1)) > MOST_BITS => None,
        _ => Some((ratio.pow(terms) - 1_u8) / (ratio - 1_u8)),
    }
}
