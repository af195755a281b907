//! The fewest tests that complete a suite for MC/DC, by iterative deepening.

use super::{Case, Decision, Variant};
use crate::base::bits::ones;

pub const MAX_CONDITIONS_FOR_SUITES: usize = 8;

/// A set of rows of the truth table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Rows([u64; 4]);

type PerCondition = [Rows; MAX_CONDITIONS_FOR_SUITES];

/// As few tests as show, with `given`, every condition that has a pair at all.
/// `None` where tests are needed and the decision has too many conditions.
pub fn complete_suite(decision: &Decision, given: &[Case]) -> Option<Vec<Case>> {
    let lacks_a_pair = |&condition: &usize| {
        decision.shown_by(condition, given).is_none() && !decision.pairs(condition, 1).is_empty()
    };
    let unshown =
        (0..decision.conditions).filter(lacks_a_pair).fold(0, |set, condition| set | 1 << condition);
    if unshown == 0 {
        return Some(vec![]);
    }
    let table = (decision.conditions <= MAX_CONDITIONS_FOR_SUITES).then(|| decision.table())?;
    let partners_of = |case: &Case| -> PerCondition {
        let partners = |condition| {
            Rows::of((0..table.len()).filter(|&row| decision.flaw(condition, case, &table[row]).is_none()))
        };
        std::array::from_fn(
            |condition| if unshown >> condition & 1 == 1 { partners(condition) } else { Rows::default() },
        )
    };
    let mut search =
        Search { partners: table.iter().map(partners_of).collect(), splits: vec![], chosen: vec![] };
    let mut state = State { ready: PerCondition::default(), allowed: Rows::default(), unshown, unsplit: 0 };
    given.iter().for_each(|case| state.ready = union(&state.ready, &partners_of(case)));
    state.allowed = search.undominated(&state.ready);
    let rows: Option<Vec<usize>> =
        given.iter().map(|case| table.iter().position(|row| row == case)).collect();
    if let Some(rows) = rows.filter(|_| decision.variant != Variant::Masking) {
        search.splits = table.iter().map(|case| splits(decision, case)).collect();
        state.unsplit = rows
            .iter()
            .flat_map(|&a| rows.iter().map(move |&b| (a, b)))
            .fold(unshown, |left, (a, b)| left & !search.splits[a][b]);
        search.chosen = rows;
    }
    let already = search.chosen.len();
    (1..=2 * decision.conditions).find(|&budget| search.extend(state, budget))?;
    let mut added = search.chosen.split_off(already);
    added.sort_unstable();
    Some(added.into_iter().map(|row| table[row]).collect())
}

/// For each other row, the first condition in which it differs from this one.
///
/// Tests part ways at the nodes of a decision tree, and one more test adds one such node. A
/// condition can be shown only by tests that part at it, which bounds the tests still needed.
fn splits(decision: &Decision, case: &Case) -> Vec<u32> {
    let mut order: Vec<usize> = vec![];
    if decision.variant == Variant::ShortCircuit {
        decision.formula.evaluate(case.vector.values, &mut |condition| order.push(condition));
    } else {
        order.extend(0..decision.conditions);
    }
    let first = |other: &Case| {
        order
            .iter()
            .map(|condition| 1 << condition)
            .find(|bit| case.vector.differences(other.vector) & bit != 0)
    };
    decision.table().iter().map(|other| first(other).unwrap_or(0)).collect()
}

struct Search {
    partners: Vec<PerCondition>,
    /// Empty where the bound of [`splits`] does not hold.
    splits: Vec<Vec<u32>>,
    chosen: Vec<usize>,
}

#[derive(Clone, Copy)]
struct State {
    /// The rows that would complete a pair with a test that is already there.
    ready: PerCondition,
    allowed: Rows,
    unshown: u32,
    unsplit: u32,
}

impl Search {
    /// The rows for which no other row does everything that they do.
    fn undominated(&self, ready: &PerCondition) -> Rows {
        let mut allowed = Rows::of(0..self.partners.len());
        for row in (0..self.partners.len()).rev() {
            let does_as_much = |other: usize| {
                let pairs = self.partners[row].iter().zip(&self.partners[other]).zip(ready);
                other != row
                    && pairs.into_iter().all(|((own, others), ready)| {
                        own.and(*others) == *own && ready.has(other) >= ready.has(row)
                    })
            };
            if allowed.iter().any(does_as_much) {
                allowed.remove(row);
            }
        }
        allowed
    }

    fn extend(&mut self, mut state: State, budget: usize) -> bool {
        let unshown = || ones([u64::from(state.unshown)]);
        let least = state.unsplit.count_ones() as usize + usize::from(self.chosen.is_empty());
        if state.unshown == 0 || least.max(1) > budget {
            return state.unshown == 0;
        }
        if budget == 1 {
            let finishing = unshown().fold(state.allowed, |rows, condition| rows.and(state.ready[condition]));
            return finishing.iter().next().map(|row| self.chosen.push(row)).is_some();
        }
        let partners = &self.partners;
        let useful = move |condition: usize| {
            state.allowed.iter().filter(move |&row| {
                state.ready[condition].has(row)
                    || partners[row][condition].and(state.allowed) != Rows::default()
            })
        };
        let Some(hardest) = unshown().min_by_key(|&condition| useful(condition).count()) else { return true };
        let mut candidates: Vec<usize> = useful(hardest).collect();
        candidates.sort_by_cached_key(|&row| {
            (!state.ready[hardest].has(row), unshown().filter(|&c| !state.ready[c].has(row)).count())
        });
        for row in candidates {
            // Every suite with this row is tried here, so the later branches do without it.
            state.allowed.remove(row);
            let next = self.add(state, row);
            if next.unshown >> hardest & 1 == 0 {
                if self.extend(next, budget - 1) {
                    return true;
                }
            } else {
                for partner in self.partners[row][hardest].and(state.allowed).iter() {
                    let next = self.add(next, partner);
                    if self.extend(next, budget - 2) {
                        return true;
                    }
                    self.chosen.pop();
                }
            }
            self.chosen.pop();
        }
        false
    }

    fn add(&mut self, mut state: State, row: usize) -> State {
        let completed = (0..MAX_CONDITIONS_FOR_SUITES)
            .fold(0, |set, condition| set | u32::from(state.ready[condition].has(row)) << condition);
        state.unshown &= !completed;
        if let Some(splits) = self.splits.get(row) {
            self.chosen.iter().for_each(|&other| state.unsplit &= !splits[other]);
        }
        state.ready = union(&state.ready, &self.partners[row]);
        state.allowed.remove(row);
        self.chosen.push(row);
        state
    }
}

fn union(a: &PerCondition, b: &PerCondition) -> PerCondition {
    std::array::from_fn(|condition| {
        Rows(std::array::from_fn(|word| a[condition].0[word] | b[condition].0[word]))
    })
}

impl Rows {
    fn of(rows: impl Iterator<Item = usize>) -> Self {
        let mut set = Self::default();
        rows.for_each(|row| set.0[row / 64] |= 1 << (row % 64));
        set
    }

    fn has(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    fn remove(&mut self, row: usize) {
        self.0[row / 64] &= !(1 << (row % 64));
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        ones(self.0)
    }
}
