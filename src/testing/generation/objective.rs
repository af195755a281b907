//! A target as a search problem: each evaluation calls the function once.

use super::Branch;
use super::approach::Approach;
use super::distance::{Normalisation, Rules};
use super::encoding::Encoding;
use super::watch::{Closest, Watcher};
use crate::base::work::Progress;
use crate::python::tree::{Arguments, Constant, Expr, Function, Stmt, StmtKind};
use crate::python::{Expression, Module, Outcome, Program};
use crate::search::problem::{Individual, Problem, Space};
use crate::search::{Genome, Goal};
use crate::testing::domain::Argument;
use indexmap::IndexMap;
use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

/// What all the calls of a search may take together.
pub const SEARCH_STEPS: u64 = 20_000_000;
/// Setting up a call costs about as much as this many steps, and one more for each gene.
const STEPS_TO_CALL: u64 = 20;
/// Measuring distances makes a step take this many times as long.
const SLOWDOWN: u64 = 5;
pub const OUT_OF_STEPS: &str = "the calls of the search together take too many steps";

self_cell::self_cell!(
    struct Compiled {
        owner: Arc<Module>,
        #[covariant]
        dependent: Program,
    }
);

thread_local! {
    /// Compiled code cannot cross threads, so each keeps the module that it ran last.
    static COMPILED: RefCell<Option<Compiled>> = const { RefCell::new(None) };
}

/// A function that is ready to be called many times.
pub struct Harness {
    pub module: Arc<Module>,
    pub encoding: Encoding,
    pub max_steps: u64,
    pub rules: Rules<f64>,
    pub normalisation: Normalisation,
    /// Hears what each call costs.
    pub progress: Progress,
}

#[derive(Clone)]
pub enum Aim {
    Branch(Arc<Approach>),
    /// Any exception that nothing catches. It has no distance: the fitness is 0 or 1.
    Crash,
}

pub struct Trial {
    pub outcome: Outcome,
    pub steps: u64,
    pub taken: Vec<Branch>,
    pub closest: Option<Closest>,
    pub fitness: f64,
}

pub struct Objective {
    pub harness: Arc<Harness>,
    pub aim: Aim,
    notes: Mutex<Option<Notes>>,
}

/// What the evaluations have come across.
#[derive(Default)]
pub struct Notes {
    pub steps_left: u64,
    /// Every genome, end to end.
    pub tried: Vec<u32>,
    /// For each branch, the first genome that took it in a call that ended.
    pub firsts: IndexMap<Branch, Genome>,
}

impl Harness {
    pub fn run(&self, input: &[Argument], aim: &Aim) -> Result<Trial, String> {
        let approach = if let Aim::Branch(approach) = aim { Some(&**approach) } else { None };
        let mut watcher = Watcher::new(&self.module, approach, self.rules, 0);
        let run = COMPILED.with_borrow_mut(|compiled| {
            compiled.take_if(|compiled| !Arc::ptr_eq(compiled.borrow_owner(), &self.module));
            let compile = || Compiled::new(self.module.clone(), |module| Program::measuring(module));
            let program = compiled.get_or_insert_with(compile).borrow_dependent();
            program.run(&self.call(input), self.max_steps, Some(&mut watcher))
        });
        let run = run.map_err(|refusal| {
            format!("in {}, on line {}, {}", self.encoding.domain.call(input), refusal.line, refusal.cause)
        })?;
        let closest = watcher.closest();
        let fitness = match &closest {
            Some(closest) => closest.guard.level as f64 + self.normalisation.apply(closest.distance),
            None => f64::from(!matches!(run.outcome, Outcome::Raised { .. })),
        };
        let steps = run.cost + STEPS_TO_CALL + self.encoding.genes.len() as u64;
        self.progress.spend(steps * SLOWDOWN);
        Ok(Trial { outcome: run.outcome, steps, taken: watcher.taken().collect(), closest, fitness })
    }

    /// Built as a tree, since parsing would cost more than most calls.
    fn call(&self, input: &[Argument]) -> Expression {
        let (domain, number) =
            (&self.encoding.domain, |value: &i64| Expr::Constant(Constant::Int((*value).into())));
        let mut arguments = Arguments { positional: vec![], keywords: vec![] };
        for (variable, argument) in domain.variables.iter().zip(input) {
            let value = match argument {
                Argument::None => Expr::Constant(Constant::None),
                Argument::Bool(truth) => Expr::Constant(Constant::Bool(*truth)),
                Argument::Int(value) => number(value),
                Argument::List(items) => Expr::List(items.iter().map(number).collect()),
            };
            match variable.is_keyword_only {
                true => arguments.keywords.push((variable.name.clone(), value)),
                false => arguments.positional.push(value),
            }
        }
        let slot = self.module.globals.iter().position(|name| *name == domain.function);
        let callee =
            slot.map_or_else(|| Expr::Undefined(domain.function.clone()), |slot| Expr::Global(slot, None));
        let kind = StmtKind::Return(Expr::Call(Box::new(callee), arguments));
        Expression(Function { body: vec![Stmt { line: 0, site: None, kind }], ..Function::default() })
    }
}

impl Objective {
    /// Its evaluations fail once they have taken `steps` together.
    pub fn new(harness: &Arc<Harness>, aim: Aim, steps: u64) -> Self {
        let notes = Notes { steps_left: steps, ..Notes::default() };
        Self { harness: harness.clone(), aim, notes: Mutex::new(Some(notes)) }
    }

    /// Ends the taking of notes and the limit on steps, so that the run can be replayed.
    pub fn close(&self) -> Notes {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default()
    }

    /// A call that does not count as an evaluation.
    pub fn trial(&self, genome: &[u32]) -> Result<Trial, String> {
        self.harness.run(&self.harness.encoding.input(genome), &self.aim)
    }
}

/// Whether a normalised distance is so near 1 that a float may not tell it from the next.
pub fn is_saturated(fitness: f64) -> bool {
    fitness > 0.5 && (fitness - fitness.round()).abs() < 1e-5
}

impl Problem for Objective {
    fn space(&self) -> &Space {
        &self.harness.encoding.space
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn fitness(&self, genome: &[u32]) -> Result<f64, String> {
        let notes = || self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if notes().as_ref().is_some_and(|notes| notes.steps_left == 0) {
            return Err(OUT_OF_STEPS.into());
        }
        let trial = self.trial(genome)?;
        if let Some(notes) = &mut *notes() {
            notes.steps_left =
                std::mem::take(&mut notes.steps_left).checked_sub(trial.steps).ok_or(OUT_OF_STEPS)?;
            notes.tried.extend(genome);
            for branch in trial.taken.iter().filter(|_| !matches!(trial.outcome, Outcome::OutOfSteps)) {
                notes.firsts.entry(*branch).or_insert_with(|| genome.into());
            }
        }
        Ok(trial.fitness)
    }

    fn prefers(&self, a: &Individual, b: &Individual) -> bool {
        let rank = |it: &Individual| Some(self.trial(&it.genome).ok()?.closest?.rank());
        let is_in_doubt =
            matches!(self.aim, Aim::Branch(_)) && is_saturated(a.fitness) && is_saturated(b.fitness);
        if is_in_doubt { rank(a) < rank(b) } else { a.fitness < b.fitness }
    }
}
