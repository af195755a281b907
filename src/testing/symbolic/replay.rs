//! Running inputs on the interpreter, which has the last word.

use super::Finding;
use crate::base::dice::Dice;
use crate::python::{Module, Program, Run, Tracer};
use crate::testing::domain::{Argument, Domain, Interval, Sort};
use crate::testing::solver::Budget;

/// A run that takes longer is given up.
pub const MOST_STEPS: u64 = 1_000_000;
const MOST_ENUMERATED: usize = 5000;
const SAMPLES: usize = 400;
const RUN_WORK: usize = 200;
const STEPS_PER_UNIT: usize = 4;

pub struct Replayer<'m> {
    module: &'m Module,
    program: Program<'m>,
}

impl<'m> Replayer<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, program: Program::new(module) }
    }

    /// `None` where the interpreter cannot vouch for the result.
    pub fn run(
        &self,
        call: &str,
        steps: u64,
        tracer: Option<&mut dyn Tracer>,
        budget: &mut Budget,
    ) -> Option<Run> {
        let run = self.program.run(&self.module.expression(call).ok()?, steps, tracer).ok()?;
        budget.spend(RUN_WORK + run.cost as usize / STEPS_PER_UNIT);
        Some(run)
    }
}

/// Runs every input of a small domain, or samples of a large one. `test` gives `None` if it cannot tell.
pub fn try_inputs(
    domain: &Domain,
    budget: &mut Budget,
    test: impl Fn(&[Argument], &mut Budget) -> Option<bool>,
) -> Finding {
    let every = domain.every_input(MOST_ENUMERATED);
    let mut is_proof = every.is_some();
    for input in every.unwrap_or_else(|| samples(domain)) {
        if !budget.spend(1) {
            return Finding::Unknown;
        }
        match test(&input, budget) {
            Some(true) => return Finding::Found(input),
            Some(false) => {}
            None => is_proof = false,
        }
    }
    if is_proof { Finding::None } else { Finding::Unknown }
}

/// From ranges that widen, as small inputs are quick to run and to read.
fn samples(domain: &Domain) -> Vec<Vec<Argument>> {
    let mut dice = Dice::new(1);
    let sample = |at: usize| {
        let (mut near, radius) = (domain.clone(), 4 << (at * 4 / SAMPLES * 3));
        for variable in &mut near.variables {
            if let Sort::Int(range) | Sort::List { items: range, .. } = &mut variable.sort {
                let middle = range.nearest(0);
                *range =
                    Interval { low: range.nearest(middle - radius), high: range.nearest(middle + radius) };
            }
        }
        near.sample(&mut dice)
    };
    (0..SAMPLES).map(sample).collect()
}
