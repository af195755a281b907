//! Symbolic execution of Python, and what is built on it.
//!
//! Every claim is about the inputs of a [`Domain`](super::domain::Domain) and a bound on loops.
//! Every input that the solver finds is run on the interpreter before it is passed on.

pub mod concolic;
pub mod contract;
mod difference;
mod feasibility;
pub mod formulas;
pub mod invariants;
mod leaps;
mod machine;
mod replay;
pub mod verification;

pub use difference::difference;
pub use feasibility::{Event, Placement, feasibility};
pub use machine::{Clause, Origin};

use super::domain::{Argument, Domain};
use super::solver::{Answer, Budget, Term};
use contract::Breach;
use machine::{Machine, Stop, Unknowns, Why};

/// The bound on loops where a file gives none.
pub const USUAL_UNROLL: usize = 8;

/// What came of looking for an input that does something.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    /// The interpreter has confirmed it.
    Found(Vec<Argument>),
    /// No input in the ranges does.
    None,
    /// None does within the bound on loops, but some input goes beyond the bound.
    NoneWithinBound,
    /// The solver could not follow the code, or the budget was spent.
    Unknown,
}

/// Why a search may have missed something.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gap {
    /// The loop or the call on this line goes beyond the bound.
    Cut(usize),
    /// The solver cannot follow this, on this line.
    Lost(usize, String),
    Spent,
}

impl Stop {
    fn breach(&self) -> Option<Breach> {
        match self.why {
            Why::Raised(class) => Some(Breach::Raises(self.line, class.into())),
            Why::Crashed => Some(Breach::Crashes(self.line)),
            _ => None,
        }
    }

    fn gap(&self) -> Option<Gap> {
        match &self.why {
            Why::Raised(_) | Why::Crashed => None,
            Why::Cut => Some(Gap::Cut(self.line)),
            Why::Lost(what) => Some(Gap::Lost(self.line, what.clone())),
            Why::Spent => Some(Gap::Spent),
        }
    }
}

impl Machine<'_> {
    /// An input for which the formula holds: `Found`, before any replay, or `None` or `Unknown`.
    fn find(&mut self, formula: Term, unknowns: &Unknowns, parts: usize) -> Finding {
        match self.budget.share(parts, |budget| self.terms.solve(formula, budget)) {
            Answer::Satisfiable(mut model) => Finding::Found(unknowns.input(&self.terms, &mut model)),
            Answer::Unsatisfiable => Finding::None,
            Answer::Unknown => Finding::Unknown,
        }
    }

    /// The gravest gap that some input may fall into, with such an input if one is found.
    fn open_gap(&mut self, unknowns: &Unknowns) -> Option<(Gap, Option<Vec<Argument>>)> {
        [false, true].into_iter().find_map(|is_cut| {
            let gaps = self.stops.iter().filter_map(|stop| Some((stop.guard, stop.gap()?)));
            let gaps: Vec<_> = gaps.filter(|(_, gap)| matches!(gap, Gap::Cut(_)) == is_cut).collect();
            let formula = self.terms.any(gaps.iter().rev().map(|(guard, _)| *guard));
            match self.budget.share(2, |budget| self.terms.solve(formula, budget)) {
                Answer::Satisfiable(mut model) => {
                    let (_, gap) = gaps.into_iter().find(|(guard, _)| model.holds(&self.terms, *guard))?;
                    Some((gap, Some(unknowns.input(&self.terms, &mut model))))
                }
                Answer::Unsatisfiable => None,
                Answer::Unknown => gaps.into_iter().next().map(|(_, gap)| (gap, None)),
            }
        })
    }

    /// Looks for an input that makes the formula true and passes `confirms` on the interpreter.
    /// Where the solver leaves the question open, inputs are tried one by one.
    fn conclude(
        &mut self,
        formula: Term,
        unknowns: &Unknowns,
        domain: &Domain,
        confirms: impl Fn(&[Argument], &mut Budget) -> Option<bool>,
    ) -> Finding {
        let (so_far, suspect) = match self.find(formula, unknowns, 2) {
            Finding::Found(input) => (Finding::Unknown, Some(input)),
            Finding::None => match self.open_gap(unknowns) {
                None => return Finding::None,
                Some((Gap::Cut(_), input)) => (Finding::NoneWithinBound, input),
                Some((_, input)) => (Finding::Unknown, input),
            },
            _ => (Finding::Unknown, None),
        };
        match suspect.filter(|input| confirms(input, self.budget) == Some(true)) {
            Some(input) => Finding::Found(input),
            None => Some(replay::try_inputs(domain, self.budget, confirms))
                .filter(|it| *it != Finding::Unknown)
                .unwrap_or(so_far),
        }
    }
}
