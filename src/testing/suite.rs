//! Running tests on a program, under a budget for the whole exercise.

use crate::base::work::Progress;
use crate::notation::call::{Expected, WrittenTest};
use crate::python::{Listing, Module, Outcome, Program, Refusal, Run, Tracer};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const DEFAULT_MAX_STEPS: u64 = 10_000_000;
pub const MOST_STEPS: u64 = 200_000_000;
/// What all the calls of one piece of work may take together.
const TOTAL_STEPS: u64 = 200_000_000;
/// The same for tracing a suite once, which is slower.
pub const TRACED_STEPS: u64 = 130_000_000;
/// Parsing and compiling a test, and writing a byte of its value, cost about this many steps.
const STEPS_TO_PREPARE: u64 = 1000;
const STEPS_PER_SHOWN_BYTE: u64 = 3;

#[derive(Debug, Clone)]
pub struct Test {
    pub name: String,
    pub written: WrittenTest,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestResult {
    /// The `repr`, `raises IndexError` or `timeout`.
    pub returns: String,
    /// An exception's message.
    pub message: String,
    pub printed: String,
    pub steps: u64,
    /// With its tolls.
    pub cost: u64,
    pub ending: Ending,
    pub passes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Returned,
    Raised,
    TimedOut,
}

/// Why a test could not be given a result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trouble {
    Code(Refusal),
    Test { name: String, cause: String, remedy: &'static str },
    OverBudget,
    Cancelled,
}

pub struct Runner {
    pub max_steps: u64,
    spent: AtomicU64,
    pub progress: Progress,
}

impl Runner {
    pub fn new(max_steps: u64, progress: &Progress) -> Self {
        Self { max_steps, spent: AtomicU64::new(0), progress: progress.clone() }
    }

    pub fn run(
        &self,
        module: &Module,
        program: &Program,
        test: &Test,
        steps: u64,
        tracer: Option<&mut dyn Tracer>,
    ) -> Result<TestResult, Trouble> {
        let in_test = |cause: String, remedy| Trouble::Test { name: test.name.clone(), cause, remedy };
        let prepare = |text: &str| {
            let expression =
                module.expression(text).map_err(|refusal| in_test(refusal.cause, refusal.remedy))?;
            Ok(program.prepare(&expression))
        };
        self.progress.check().map_err(|_| Trouble::Cancelled)?;
        if self.spent.load(Relaxed) >= TOTAL_STEPS {
            return Err(Trouble::OverBudget);
        }
        let Run { outcome, steps, cost, printed, .. } =
            program.call(&prepare(&test.written.call)?, steps, tracer).map_err(Trouble::Code)?;
        let returns = outcome.to_string();
        self.charge(cost + STEPS_TO_PREPARE + STEPS_PER_SHOWN_BYTE * returns.len() as u64);
        let passes = match (&test.written.expected, &outcome) {
            (Expected::Anything, _) => matches!(outcome, Outcome::Returned(_)),
            (Expected::Raises(class), _)
                if Outcome::is_exception_class(class) || module.classes.contains(class) =>
            {
                outcome.raises(class)
            }
            (Expected::Raises(class), _) => {
                return Err(in_test(
                    format!("there is no exception `{class}`"),
                    "name one such as ValueError or IndexError",
                ));
            }
            (Expected::Value(text), Outcome::Returned(value)) => {
                let (is_equal, cost) = value.is(&prepare(text)?).map_err(|other| {
                    in_test(format!("the expected value `{text}` gives {other}"), "write the value itself")
                })?;
                self.charge(cost);
                is_equal
            }
            (Expected::Value(text), _) => prepare(text).map(|_| false)?,
        };
        let (ending, message) = match &outcome {
            Outcome::Returned(_) => (Ending::Returned, String::new()),
            Outcome::Raised { message, .. } => (Ending::Raised, message.clone()),
            Outcome::OutOfSteps => (Ending::TimedOut, String::new()),
        };
        Ok(TestResult { returns, message, printed, steps, cost, ending, passes })
    }

    /// Counts other work against the budget.
    pub fn charge(&self, steps: u64) {
        self.spent.fetch_add(steps, Relaxed);
        self.progress.spend(steps);
    }

    /// What `trace` makes of each test, which it runs on this runner within so many `steps` in all.
    pub fn trace_each<T>(
        &self,
        tests: &[Test],
        steps: u64,
        mut trace: impl FnMut(&Test) -> Result<T, Trouble>,
    ) -> Result<Vec<T>, Trouble> {
        let most = self.spent.load(Relaxed) + steps;
        let within_budget = |(done, test)| {
            self.progress.report(done, tests.len()).map_err(|_| Trouble::Cancelled)?;
            if self.spent.load(Relaxed) < most { trace(test) } else { Err(Trouble::OverBudget) }
        };
        tests.iter().enumerate().map(within_budget).collect()
    }

    pub fn run_all(&self, module: &Module, tests: &[Test]) -> Result<Vec<TestResult>, Trouble> {
        let program = Program::new(module);
        tests.iter().map(|test| self.run(module, &program, test, self.max_steps, None)).collect()
    }

    /// Whether every test passes. Short runs come first, since a patch that loops for ever on one
    /// test nearly always fails another one quickly.
    pub fn passes_all(&self, module: &Module, tests: &[Test]) -> Result<bool, Trouble> {
        let (program, mut slow) = (Program::new(module), vec![]);
        for test in tests {
            match self.run(module, &program, test, self.max_steps.min(10_000), None)? {
                result if result.ending == Ending::TimedOut => slow.push(test),
                result if !result.passes => return Ok(false),
                _ => {}
            }
        }
        slow.into_iter().try_fold(true, |so_far, test| {
            Ok(so_far && self.run(module, &program, test, self.max_steps, None)?.passes)
        })
    }
}

pub fn parse(code: &str) -> Result<Module, Refusal> {
    Module::parse(&Listing::new(code)?)
}
