//! Scoring an order of tests against a matrix, and building good orders.

use crate::base::bits::{BitMatrix, ones};
use crate::base::ratio::{Ratio, share, sum, whole};
use multiversion::multiversion;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub const MAX_TESTS_FOR_OPTIMUM: usize = 20;

/// When each column is first hit by an order.
#[derive(Debug, Clone)]
pub struct FirstHits {
    /// Counted from 1; `None` for a column that no test hits.
    pub positions: Vec<Option<usize>>,
    /// How many columns each position hits first.
    pub gains: Vec<usize>,
}

impl FirstHits {
    pub fn new(matrix: &BitMatrix, order: &[usize]) -> Self {
        let mut hits = Self { positions: vec![None; matrix.columns()], gains: vec![0; order.len()] };
        let mut seen = vec![0; matrix.stride()];
        for (index, &test) in order.iter().enumerate() {
            let words = seen.iter_mut().zip(matrix.row(test)).enumerate();
            for (word, (seen, row)) in words.filter(|(_, (seen, row))| **row & !**seen != 0) {
                for bit in ones([row & !*seen]) {
                    hits.positions[64 * word + bit] = Some(index + 1);
                    hits.gains[index] += 1;
                }
                *seen |= row;
            }
        }
        hits
    }

    pub fn found(&self) -> usize {
        self.gains.iter().sum()
    }

    /// ΣTF over the columns that are hit.
    pub fn position_sum(&self) -> usize {
        self.positions.iter().flatten().sum()
    }

    /// p − ΣTF/(nm) + p/(2n), where p is the share of faults found.
    pub fn apfd(&self) -> Ratio {
        let (tests, faults) = (self.gains.len(), self.positions.len());
        let found = share(self.found(), faults);
        &found - share(self.position_sum(), tests * faults) + &found / whole(2 * tests)
    }

    /// The cost that remains when each position is half done. `costs` are in the order of running.
    pub fn cost_to_come(costs: &[Ratio]) -> Vec<Ratio> {
        let mut left = sum(costs);
        let remaining = costs.iter().map(|cost| {
            left -= cost;
            &left + cost / whole(2)
        });
        remaining.collect()
    }

    /// Cost-cognisant APFD (Elbaum, Malishevsky and Rothermel).
    pub fn apfdc(&self, costs: &[Ratio], severities: &[Ratio]) -> Ratio {
        let to_come = Self::cost_to_come(costs);
        let credit = self
            .positions
            .iter()
            .zip(severities)
            .filter_map(|(first, severity)| Some(severity * &to_come[(*first)? - 1]));
        credit.sum::<Ratio>() / (sum(costs) * sum(severities))
    }
}

/// The tests by how much each hits, ties in the matrix's order.
pub fn greedy_total(matrix: &BitMatrix) -> Vec<usize> {
    let mut order: Vec<usize> = (0..matrix.rows()).collect();
    order.sort_by_cached_key(|&test| Reverse(matrix.count(test)));
    order
}

/// Always the test that adds most, starting afresh when none adds anything.
pub fn greedy_additional(matrix: &BitMatrix) -> Vec<usize> {
    let mut greedy = Greedy::new(matrix);
    std::iter::from_fn(|| greedy.best().map(|(test, _)| test).inspect(|&test| greedy.take(test))).collect()
}

/// The additional strategy, one choice at a time.
pub struct Greedy<'a> {
    matrix: &'a BitMatrix,
    counts: Vec<usize>,
    covered: Vec<u64>,
    /// What was covered at the last fresh start. No remaining test hits anything else.
    reachable: Vec<u64>,
    is_taken: Vec<bool>,
    /// Upper bounds on the gains, which only fall, so that most need no recount. A fresh start has to
    /// put back only those that were recounted.
    untouched: Bounds,
    recounted: Bounds,
    pub fresh_starts: usize,
}

type Bounds = BinaryHeap<(usize, Reverse<usize>)>;

impl<'a> Greedy<'a> {
    pub fn new(matrix: &'a BitMatrix) -> Self {
        let counts: Vec<usize> = (0..matrix.rows()).map(|test| matrix.count(test)).collect();
        Self {
            matrix,
            covered: vec![0; matrix.stride()],
            reachable: vec![],
            is_taken: vec![false; matrix.rows()],
            untouched: counts.iter().enumerate().map(|(test, &count)| (count, Reverse(test))).collect(),
            recounted: Bounds::new(),
            counts,
            fresh_starts: 0,
        }
    }

    pub fn gain(&self, test: usize) -> usize {
        count_new(self.matrix.row(test), &self.covered)
    }

    /// The first remaining test with the highest gain, and that gain.
    pub fn best(&mut self) -> Option<(usize, usize)> {
        if self.covered == self.reachable {
            self.start_afresh();
        }
        loop {
            let is_untouched = self.untouched.peek() > self.recounted.peek();
            let (bound, Reverse(test)) =
                if is_untouched { self.untouched.pop() } else { self.recounted.pop() }?;
            if self.is_taken[test] {
                continue;
            }
            let gain = self.gain(test);
            self.recounted.push((gain, Reverse(test)));
            if bound == 0 && self.covered.iter().any(|&word| word != 0) {
                self.start_afresh();
            } else if gain == bound {
                return Some((test, gain));
            }
        }
    }

    fn start_afresh(&mut self) {
        self.reachable = std::mem::replace(&mut self.covered, vec![0; self.matrix.stride()]);
        self.untouched.extend(self.recounted.drain().map(|(_, test)| (self.counts[test.0], test)));
        self.fresh_starts += 1;
    }

    pub fn take(&mut self, test: usize) {
        self.is_taken[test] = true;
        self.covered.iter_mut().zip(self.matrix.row(test)).for_each(|(covered, row)| *covered |= row);
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn count_new(row: &[u64], covered: &[u64]) -> usize {
    row.iter().zip(covered).map(|(row, covered)| (row & !covered).count_ones() as usize).sum()
}

/// An order with the highest early coverage, by dynamic programming over sets of tests.
pub fn optimal_order(matrix: &BitMatrix) -> Option<Vec<usize>> {
    let tests = Some(matrix.rows()).filter(|&tests| tests <= MAX_TESTS_FOR_OPTIMUM)?;
    let everyone = (1_usize << tests) - 1;
    let mut hit_by = vec![0; matrix.columns()];
    (0..tests).for_each(|test| matrix.hits(test).for_each(|column| hit_by[column] |= 1 << test));
    // only_within[s]: the columns that no test outside s hits.
    let mut only_within = vec![0_u32; everyone + 1];
    hit_by.into_iter().for_each(|set: usize| only_within[set] += 1);
    for test in 0..tests {
        for halves in only_within.chunks_mut(2 << test) {
            let (without, with) = halves.split_at_mut(1 << test);
            with.iter_mut().zip(without).for_each(|(with, without)| *with += *without);
        }
    }
    // missed[s]: the least total of uncovered columns over the positions still to come, when s remains.
    let mut missed = vec![0_u32; everyone + 1];
    let options =
        |remaining: usize| ones([remaining as u64]).map(move |test| (remaining & !(1 << test), test));
    for remaining in 1..=everyone {
        missed[remaining] =
            only_within[remaining] + options(remaining).map(|(rest, _)| missed[rest]).min().unwrap_or(0);
    }
    let next = |remaining: usize| options(remaining).min_by_key(|&(rest, _)| missed[rest]);
    Some(std::iter::successors(next(everyone), |&(rest, _)| next(rest)).map(|(_, test)| test).collect())
}
