//! A solver for formulas over bounded integers, with Python's arithmetic.
//!
//! [`Terms`] keeps every comparison as a polynomial, so that equal formulas are one term. A query
//! is simplified, then turned into a circuit for a SAT solver: first with small values, which give
//! readable models, and last with the whole ranges. Words widen as needed, so nothing wraps.

mod blast;
mod bounds;
mod budget;
mod circuit;
mod integer;
mod linear;
mod model;
mod simplify;
mod smtlib;
mod term;
mod text;

pub use bounds::Bounds;
pub use budget::Budget;
pub use integer::Relation;
pub use model::Model;
pub use term::{Bitwise, Term, Terms};

use num_bigint::BigInt;

/// How far from its simplest value each unknown may lie, at 4, 8 and 16 bits.
const RADII: [i64; 3] = [1 << 3, 1 << 7, 1 << 15];

#[derive(Debug, Clone)]
pub enum Answer {
    Satisfiable(Model),
    Unsatisfiable,
    /// The budget was spent, or the work was cancelled.
    Unknown,
}

impl Answer {
    pub fn is_unsatisfiable(&self) -> bool {
        matches!(self, Self::Unsatisfiable)
    }
}

impl Terms {
    /// Whether some values of the unknowns, within their ranges, make the formula true.
    pub fn solve(&mut self, formula: Term, budget: &mut Budget) -> Answer {
        let mut simplest = Model::default();
        if formula == Term::FALSE {
            return Answer::Unsatisfiable;
        } else if !budget.spend(20 * self.cone(&[formula]).len()) {
            return Answer::Unknown;
        } else if simplest.holds(self, formula) {
            return Answer::Satisfiable(simplest);
        }
        let Some(simplified) = simplify::simplify(self, formula) else { return Answer::Unsatisfiable };
        match self.search(simplified.formula, &simplified.ranges, budget) {
            Answer::Satisfiable(model) => {
                let mut model = simplified.complete(self, model.shrunk(self, simplified.formula, budget));
                // A model that does not check is never passed on.
                match model.is_in_range(self) && model.holds(self, formula) {
                    true => Answer::Satisfiable(model),
                    false => Answer::Unknown,
                }
            }
            other => other,
        }
    }

    fn search(&mut self, formula: Term, ranges: &[Bounds], budget: &mut Budget) -> Answer {
        let formula = self.with_divisions_defined(formula);
        let cone = self.cone(&[formula]);
        let unknowns: Vec<usize> = cone.iter().filter_map(|&term| self.unknown_of(term)).collect();
        for (stage, radius) in RADII.into_iter().enumerate() {
            let mut near = ranges.to_vec();
            unknowns.iter().for_each(|&at| near[at] = ranges[at].around_simplest(&BigInt::from(radius)));
            if near == ranges {
                break;
            }
            let answer = budget.share(6, |budget| blast::solve(self, &cone, &near, budget));
            if let Answer::Satisfiable(_) = answer {
                return answer;
            }
            // Wide adders are slow to refute what a line of algebra refutes at once.
            if stage == 0 && budget.share(3, |budget| linear::refutes(self, formula, ranges, budget)) {
                return Answer::Unsatisfiable;
            }
        }
        blast::solve(self, &cone, ranges, budget)
    }
}

/// Programs, and the terms that they give, nest deeper than a thread's stack allows.
pub(super) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 * 1024, 4 << 20, work)
}
