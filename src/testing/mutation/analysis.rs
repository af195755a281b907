//! Running every mutant on every test.

use super::original::{Build, owners, shown};
use super::watch::{Focus, Record};
use super::{Baseline, Mutant, Original};
use crate::base::work::Progress;
use crate::python::{Call, Outcome, Program, Refusal};
use crate::testing::suite::Trouble;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// What all the mutants may take together.
const TOTAL_STEPS: u64 = 250_000_000;
/// Setting up a run, and parsing a byte, cost about as much as this many steps.
const STEPS_PER_RUN: u64 = 40;
const STEPS_PER_BYTE: u64 = 8;
/// The steps and the values that comparing states may take, shared equally between the runs.
const TOTAL_WATCHED: u64 = 100_000_000;
/// With more mutants times bytes of code than this, none is parsed only so that it can be watched.
const MOST_BYTES_PARSED: usize = 20_000_000;
/// A mutant that has timed out this often is given less time on its other tests.
const FULL_TIMEOUTS: usize = 3;
/// Each thread can fill a call's whole allowance of memory.
const MOST_THREADS: usize = 6;
const MUTANTS_PER_THREAD: usize = 32;

/// How much is found out about each run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Kills,
    /// What each killed mutant gives, too.
    Outcomes,
    /// And whether the state was infected.
    States,
}

/// How far a mutant's change gets in one test.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    NotReached,
    /// It ran, and every state was the original's.
    Reached,
    Infected,
    /// It ran and the outcome was the original's. The states were not compared.
    Unnoticed,
    /// With the mutant's outcome, above [`Detail::Kills`].
    Killed(Box<str>),
    /// The mutant went outside the Python that runs here, so nothing is known.
    Refused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Killed,
    Survived,
    /// No test is known to kill it, but some could not be run.
    Undecided,
}

/// One mutant against every test.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trial {
    pub effects: Vec<Effect>,
    /// Why the first refused run was refused.
    pub refusal: Option<Refusal>,
}

/// What one thread has compiled.
pub(super) struct Bench<'a> {
    original: &'a Original,
    tests: &'a [Baseline],
    program: Program<'a>,
    calls: Vec<Call>,
    detail: Detail,
    /// The steps and values that watching one run may take.
    watchable: u64,
    /// Whether a change beside a conditional expression is parsed, so that it can be watched.
    watches_conditionals: bool,
    /// Those of the mutant in hand.
    timeouts: usize,
    records: HashMap<(Focus, usize), Option<Record>>,
    pub spent: u64,
}

/// A mutant that is ready to run.
pub(super) struct Subject<'a> {
    program: Program<'a>,
    site: Option<usize>,
    is_patched: bool,
    /// The statement that each decision is part of. `None` where a tracer would miss some.
    owners: Option<Cow<'a, [Option<usize>]>>,
}

impl Effect {
    pub fn kills(&self) -> bool {
        matches!(self, Self::Killed(_))
    }

    /// `None` where that is not known.
    pub fn kills_weakly(&self) -> Option<bool> {
        match self {
            Self::NotReached | Self::Reached => Some(false),
            Self::Infected | Self::Killed(_) => Some(true),
            Self::Unnoticed | Self::Refused => None,
        }
    }
}

impl Trial {
    pub fn fate(&self) -> Fate {
        match (self.effects.iter().any(Effect::kills), &self.refusal) {
            (true, _) => Fate::Killed,
            (false, None) => Fate::Survived,
            (false, Some(_)) => Fate::Undecided,
        }
    }

    /// The tests in which the change has such an effect.
    pub fn tests_where(&self, is_so: impl Fn(&Effect) -> bool) -> Vec<usize> {
        (0..self.effects.len()).filter(|&test| is_so(&self.effects[test])).collect()
    }
}

impl Original {
    pub fn baselines<'c>(&self, calls: impl IntoIterator<Item = &'c str>) -> Result<Vec<Baseline>, Refusal> {
        let program = Program::new(&self.module);
        calls.into_iter().map(|call| self.baseline(&program, call, self.max_steps)).collect()
    }

    /// A trial for each mutant, in their order.
    pub fn analyse(
        &self,
        mutants: &[Mutant],
        tests: &[Baseline],
        detail: Detail,
        progress: &Progress,
    ) -> Result<Vec<Trial>, Trouble> {
        let (next, spent) = (AtomicUsize::new(0), AtomicU64::new(0));
        let watchable = TOTAL_WATCHED / (mutants.len() * tests.len()).max(20) as u64;
        let work = |_| {
            let (mut bench, mut trials) = (Bench { watchable, ..Bench::new(self, tests, detail) }, vec![]);
            bench.watches_conditionals &= mutants.len() * self.code.len() <= MOST_BYTES_PARSED;
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(mutant) = mutants.get(index) else { return Ok(trials) };
                progress.report(index, mutants.len()).map_err(|_| Trouble::Cancelled)?;
                trials.push((index, bench.try_out(mutant, &spent, progress)?));
            }
        };
        let threads = mutants.len().div_ceil(MUTANTS_PER_THREAD).min(MOST_THREADS);
        let shares: Result<Vec<_>, _> = match threads {
            0 | 1 => work(0).map(|share| vec![share]),
            _ => (0..threads.min(rayon::current_num_threads())).into_par_iter().map(work).collect(),
        };
        progress.spend(if shares.is_ok() { spent.load(Relaxed).min(TOTAL_STEPS) } else { TOTAL_STEPS });
        let mut trials: Vec<(usize, Trial)> = shares?.into_iter().flatten().collect();
        trials.sort_by_key(|(index, _)| *index);
        // Judged by the total, the answer does not depend on how the threads took turns.
        let is_within_budget = spent.into_inner() <= TOTAL_STEPS;
        is_within_budget
            .then(|| trials.into_iter().map(|(_, trial)| trial).collect())
            .ok_or(Trouble::OverBudget)
    }
}

impl<'a> Bench<'a> {
    pub fn new(original: &'a Original, tests: &'a [Baseline], detail: Detail) -> Self {
        let program = Program::new(&original.module);
        let calls = tests.iter().map(|test| program.prepare(&test.expression)).collect();
        Self {
            original,
            tests,
            program,
            calls,
            detail,
            watchable: TOTAL_WATCHED / 100,
            watches_conditionals: detail == Detail::States,
            timeouts: 0,
            records: HashMap::new(),
            spent: 0,
        }
    }

    /// Builds the mutant for `work`.
    pub fn with<T>(
        &mut self,
        mutant: &Mutant,
        work: impl FnOnce(&mut Self, &Subject) -> T,
    ) -> Result<T, Refusal> {
        let site = self.original.site(mutant);
        let has_conditional = site.is_some_and(|site| self.original.has_conditional(site));
        let must_parse = has_conditional && self.watches_conditionals;
        let build = self.original.build(mutant, site.filter(|_| !must_parse));
        let is_patched = matches!(build, Ok(Build::Patched(_)));
        let parsed = match site.filter(|_| is_patched) {
            Some(site) => self.original.module.statements[site].span.len(),
            None => self.original.code.len(),
        };
        self.spent += parsed as u64 * STEPS_PER_BYTE;
        let build = build?;
        let owners = match &build {
            Build::Patched(_) => (!has_conditional).then(|| Cow::from(&self.original.owners)),
            Build::Parsed(module) => Some(owners(module).into()),
        };
        let subject = Subject { program: build.program(&self.program), site, is_patched, owners };
        self.timeouts = 0;
        Ok(work(self, &subject))
    }

    fn try_out(&mut self, mutant: &Mutant, total: &AtomicU64, progress: &Progress) -> Result<Trial, Trouble> {
        let (mut trial, earlier) = (Trial { effects: vec![], refusal: None }, total.load(Relaxed));
        let built = self.with(mutant, |bench, subject| {
            trial.effects.reserve(bench.tests.len());
            for test in 0..bench.tests.len() {
                progress.check().map_err(|_| Trouble::Cancelled)?;
                if earlier + bench.spent > TOTAL_STEPS {
                    return Err(Trouble::OverBudget);
                }
                trial.effects.push(bench.effect(subject, test).unwrap_or_else(|refusal| {
                    trial.refusal.get_or_insert(refusal);
                    Effect::Refused
                }));
            }
            Ok(())
        });
        total.fetch_add(std::mem::take(&mut self.spent), Relaxed);
        match built {
            Ok(ran) => ran.map(|()| trial),
            Err(refusal) => {
                Ok(Trial { effects: vec![Effect::Refused; self.tests.len()], refusal: Some(refusal) })
            }
        }
    }

    pub fn effect(&mut self, subject: &Subject, test: usize) -> Result<Effect, Refusal> {
        let (baseline, program) = (&self.tests[test], &subject.program);
        let is_reached = baseline.reaches(subject.site);
        // A change that is not a patch can act from afar, as by deleting a function's only `yield`.
        if !is_reached && subject.is_patched && !self.original.has_preamble {
            return Ok(Effect::NotReached);
        }
        let shares_names = subject.is_patched
            || (subject.site.is_some() && program.module().globals == self.original.module.globals);
        let own = if shares_names {
            None
        } else {
            Some(program.prepare(&program.module().expression(&baseline.call)?))
        };
        let call = own.as_ref().unwrap_or(&self.calls[test]);
        let allowed =
            if self.timeouts < FULL_TIMEOUTS { baseline.allowed } else { baseline.allowed_if_endless };
        let run = program.call(call, allowed, None);
        self.spent += STEPS_PER_RUN + run.as_ref().map_or(baseline.cost, |run| run.cost);
        let run = run?;
        let (fingerprint, reading) = run.outcome.fingerprint();
        self.spent += reading;
        if fingerprint != baseline.fingerprint {
            self.timeouts += usize::from(matches!(run.outcome, Outcome::OutOfSteps));
            let gives = (self.detail > Detail::Kills).then(|| shown(&run.outcome));
            return Ok(Effect::Killed(gives.unwrap_or_default().into()));
        }
        if !is_reached {
            return Ok(Effect::NotReached);
        }
        // Two runs that never end are cut off at different places.
        let is_comparable = baseline.has_ended && run.cost.max(baseline.cost) <= self.watchable;
        let Some(owners) =
            subject.owners.as_deref().filter(|_| self.detail == Detail::States && is_comparable)
        else {
            return Ok(Effect::Unnoticed);
        };
        let focus = Focus::new(subject.site, &self.original.module, program.module());
        let watch =
            |program, owners, call| focus.record(program, owners, call, baseline.allowed, self.watchable);
        let original = || watch(&self.program, &self.original.owners[..], &self.calls[test]);
        let before = *self.records.entry((focus, test)).or_insert_with(original);
        Ok(match (before, watch(program, owners, call)) {
            (Some(before), Some(after)) if before.digest != after.digest => Effect::Infected,
            (Some(before), Some(after)) if before.is_whole && after.is_whole => Effect::Reached,
            _ => Effect::Unnoticed,
        })
    }
}
