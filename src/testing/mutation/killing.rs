//! Looking for an input that kills a survivor: by a seeded search, and then by the solver.

use super::analysis::Bench;
use super::inputs::{Input, Inputs};
use super::{Baseline, Detail, Effect, Mutant, Original};
use crate::base::dice::Dice;
use crate::base::work::{Cancelled, Progress};
use crate::python::{Program, Refusal};
use crate::testing::domain::{Argument, Domain};
use crate::testing::solver::Budget;
use crate::testing::suite::DEFAULT_MAX_STEPS;
use crate::testing::symbolic::{Finding, difference};

/// The inputs of each round of the search. The last is for what the solver cannot take on.
const ROUNDS: [usize; 3] = [40, 160, 1500];
/// The original is given up on an input after this many steps.
const STEPS_PER_INPUT: u64 = 20_000;
/// For the original in one round, and again for all the survivors together.
const STEPS_PER_ROUND: u64 = 10_000_000;
/// The solver's usual budget is cut into this many parts at least, and a survivor gets one.
const LEAST_PARTS: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Killable(Kill),
    /// No input in the ranges kills it.
    Equivalent {
        by_solver: bool,
    },
    /// None does that stays within the bound on loops.
    EquivalentWithinBound,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kill {
    pub input: Input,
    pub by_solver: bool,
    /// The original's, and the mutant's.
    pub outcomes: [String; 2],
}

pub struct Hunt<'a> {
    pub original: &'a Original,
    pub inputs: &'a Inputs,
    pub unroll: usize,
    pub seed: u64,
    /// How many hunts share the budgets, this one included.
    pub sharers: usize,
    pub progress: &'a Progress,
}

impl Original {
    /// What one call does to one mutant, and to the original.
    pub fn try_call(&self, mutant: &Mutant, call: &str) -> Result<(Baseline, Effect), Refusal> {
        let steps = self.max_steps.min(DEFAULT_MAX_STEPS);
        let tests = [self.baseline(&Program::new(&self.module), call, steps)?];
        let effect =
            Bench::new(self, &tests, Detail::States).with(mutant, |bench, it| bench.effect(it, 0))??;
        let [baseline] = tests;
        Ok((baseline, effect))
    }
}

impl Hunt<'_> {
    /// A verdict on each survivor. Every killing input has been run on both versions.
    pub fn killing_inputs(&self, survivors: &[&Mutant]) -> Result<Vec<Verdict>, Cancelled> {
        let mut verdicts = vec![Verdict::Unknown; survivors.len()];
        let mut dice = Dice::for_purpose(self.seed, "killing inputs");
        let mut samples = |count| (0..count).map(|_| self.inputs.sample(&mut dice)).collect();
        let is_opaque = self.search(survivors, &mut verdicts, || samples(ROUNDS[0]), false)?;
        // Iterators and functions all look alike, so of those the solver would prove too much.
        let domain = self.inputs.domain().filter(|_| !is_opaque);
        match domain.as_ref().and_then(|domain| domain.every_input(ROUNDS[1])) {
            Some(all) => {
                self.search(survivors, &mut verdicts, || all.iter().map(|it| texts(it)).collect(), true)?
            }
            None => self.search(survivors, &mut verdicts, || samples(ROUNDS[1]), false)?,
        };
        let open = open(&verdicts);
        for (done, &at) in open.iter().enumerate() {
            self.progress.report(done, open.len())?;
            if let Some(domain) = &domain {
                verdicts[at] =
                    self.solve(survivors[at], domain, LEAST_PARTS.max(2 * open.len() * self.sharers));
            }
        }
        self.search(survivors, &mut verdicts, || samples(ROUNDS[2]), false)?;
        Ok(verdicts)
    }

    /// Tries the inputs on the open survivors, the simplest first. `are_all` says that there are no others.
    /// Returns whether the original gave an iterator or a function for any.
    fn search(
        &self,
        survivors: &[&Mutant],
        verdicts: &mut [Verdict],
        inputs: impl FnOnce() -> Vec<Input>,
        are_all: bool,
    ) -> Result<bool, Cancelled> {
        let open = open(verdicts);
        if open.is_empty() {
            return Ok(false);
        }
        let mut inputs = inputs();
        inputs.sort_by_cached_key(|input| (input.concat().replace('-', "--").len(), input.clone()));
        inputs.dedup();
        let wanted = inputs.len();
        let (inputs, baselines): (Vec<Input>, Vec<Baseline>) = self.baselines(inputs)?.into_iter().unzip();
        let is_opaque = baselines.iter().any(|baseline| baseline.is_opaque);
        let mut bench = Bench::new(self.original, &baselines, Detail::Outcomes);
        for &at in &open {
            self.progress.check()?;
            bench.spent = 0;
            let verdict = bench.with(survivors[at], |bench, subject| {
                let mut is_proof = are_all && inputs.len() == wanted && !is_opaque;
                for (test, input) in inputs.iter().enumerate() {
                    if bench.spent > STEPS_PER_ROUND / (open.len() * self.sharers) as u64 {
                        return Verdict::Unknown;
                    }
                    match bench.effect(subject, test) {
                        Ok(Effect::Killed(gives)) => {
                            return killable(input.clone(), &baselines[test], &gives, false);
                        }
                        effect => is_proof &= effect.is_ok(),
                    }
                }
                if is_proof { Verdict::Equivalent { by_solver: false } } else { Verdict::Unknown }
            });
            verdicts[at] = verdict.unwrap_or(Verdict::Unknown);
        }
        Ok(is_opaque)
    }

    /// The inputs on which the original ends. One that makes it raise is a poorer test, so comes last.
    fn baselines(&self, inputs: Vec<Input>) -> Result<Vec<(Input, Baseline)>, Cancelled> {
        let (program, steps) =
            (Program::new(&self.original.module), STEPS_PER_INPUT.min(self.original.max_steps));
        let (mut found, mut spent) = (vec![], 0);
        for input in inputs {
            self.progress.check()?;
            let call = self.inputs.call(&input);
            let baseline = self.original.baseline(&program, &call, steps);
            spent += baseline.as_ref().map_or(steps, |baseline| baseline.cost) + 8 * call.len() as u64;
            found.extend(
                baseline.ok().filter(|baseline| baseline.has_ended).map(|baseline| (input, baseline)),
            );
            if spent > STEPS_PER_ROUND / self.sharers as u64 {
                break;
            }
        }
        found.sort_by_key(|(_, baseline)| !baseline.has_returned);
        Ok(found)
    }

    fn solve(&self, mutant: &Mutant, domain: &Domain, parts: usize) -> Verdict {
        let Ok(changed) = self.original.parse(mutant) else { return Verdict::Unknown };
        let mut budget = Budget::part(parts, self.progress);
        match difference(&self.original.module, &changed, domain, self.unroll, &mut budget) {
            Finding::Found(input) => match self.original.try_call(mutant, &domain.call(&input)) {
                Ok((baseline, Effect::Killed(gives))) => killable(texts(&input), &baseline, &gives, true),
                _ => Verdict::Unknown,
            },
            Finding::None => Verdict::Equivalent { by_solver: true },
            Finding::NoneWithinBound => Verdict::EquivalentWithinBound,
            Finding::Unknown => Verdict::Unknown,
        }
    }
}

/// The survivors that some input may yet kill.
fn open(verdicts: &[Verdict]) -> Vec<usize> {
    let is_open = |at: &usize| matches!(verdicts[*at], Verdict::Unknown);
    (0..verdicts.len()).filter(is_open).collect()
}

fn killable(input: Input, baseline: &Baseline, gives: &str, by_solver: bool) -> Verdict {
    Verdict::Killable(Kill { input, by_solver, outcomes: [baseline.returns.clone(), gives.into()] })
}

pub fn texts(input: &[Argument]) -> Input {
    input.iter().map(ToString::to_string).collect()
}
