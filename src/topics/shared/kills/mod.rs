//! Named mutants against a suite: `killed_by`, `survivors`, `score` and the kill matrix.

mod figures;
mod questions;

use super::MOST_SHOWN;
use super::code::{Code, brief, refused, troubled};
use crate::base::words::count;
use crate::key;
use crate::lesson::Sheet;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::python::Program;
use crate::testing::mutation::{Baseline, Detail, Effect, Fate, Mutant, Original, Trial};
use crate::testing::suite::{TestResult, Trouble};
use crate::topics::Reading;

/// Mutants times tests.
const MOST_RUNS: usize = 5_000_000;
/// For the tests on the original. It is small, as every mutant runs them again.
const ORIGINAL_STEPS: u64 = 60_000_000;
/// With more mutants than this, a few are worked by hand and the rest of the matrix is given.
const MOST_WORKED: usize = 6;
const SAMPLE: usize = 3;
/// The mutants that get steps without being asked about, times the tests in each step's table.
const MOST_ROWS: usize = 4000;

pub struct Kills {
    pub original: Original,
    pub baselines: Vec<Baseline>,
    /// How the original fares against what the tests expect.
    pub results: Vec<TestResult>,
    pub mutants: Vec<Mutant>,
    pub trials: Vec<Trial>,
    pub names: Names,
    pub tests: Names,
    /// Survivors that the score leaves out, in order.
    pub equivalent: Vec<usize>,
    /// The mutants that a lesson works through, in order.
    pub worked: Vec<usize>,
    /// Earlier answers that a sight of the mutants gives away.
    pub disclosed: Vec<String>,
}

impl Kills {
    /// The spans of the mutants are bytes of `code.text`. Outcomes are always kept, as lessons show them.
    pub fn run(code: &Code, mutants: Vec<Mutant>, detail: Detail, reading: &Reading) -> Result<Self, Fault> {
        let too_much = |cause: String| {
            let remedy = "use fewer mutants, fewer or smaller tests, or a lower `max_steps`";
            Fault::new(cause, remedy).at(key!["tests"])
        };
        if mutants.len() * code.tests.len() > MOST_RUNS {
            let (mutants, tests) = (count(mutants.len(), "mutant"), count(code.tests.len(), "test"));
            return Err(too_much(format!("{mutants} and {tests} make more than {MOST_RUNS} runs")));
        }
        let (runner, program) = (code.runner(reading), Program::new(&code.module));
        let results = runner.trace_each(&code.tests, ORIGINAL_STEPS, |test| {
            runner.run(&code.module, &program, test, code.max_steps, None)
        });
        let results = results.map_err(|trouble| troubled(trouble, "tests"))?;
        let original = Original::new(&code.text, &code.module, code.max_steps);
        let baselines =
            original.baselines(code.tests.iter().map(|test| &*test.written.call)).map_err(refused)?;
        if let Some((test, _)) = code.tests.iter().zip(&baselines).find(|(_, it)| it.is_opaque) {
            let cause =
                format!("test {} returns an iterator or a function, which cannot be compared", test.name);
            let remedy = format!("use what it returns, as in list({})", brief(&test.written.call));
            return Err(Fault::new(cause, remedy).at(key!["tests", test.name]));
        }
        let trials = original
            .analyse(&mutants, &baselines, detail.max(Detail::Outcomes), reading.progress)
            .map_err(|trouble| match trouble {
            Trouble::OverBudget => too_much("the mutants together take too many steps".into()),
            other => troubled(other, "tests"),
        })?;
        Ok(Self {
            names: Names::new(mutants.iter().map(|mutant| &mutant.name)),
            tests: Names::new(code.tests.iter().map(|test| &test.name)),
            worked: worked(&mutants, &trials),
            equivalent: vec![],
            disclosed: vec![],
            original,
            baselines,
            results,
            mutants,
            trials,
        })
    }

    pub fn with_fate(&self, fate: Fate) -> Vec<usize> {
        (0..self.mutants.len()).filter(|&mutant| self.trials[mutant].fate() == fate).collect()
    }

    /// `killed_by.M1`
    pub fn id(&self, quantity: &str, mutant: usize) -> String {
        format!("{quantity}.{}", self.names[mutant])
    }

    /// A mutant's outcome on a test that could be run.
    pub fn gives(&self, mutant: usize, test: usize) -> &str {
        match &self.trials[mutant].effects[test] {
            Effect::Killed(outcome) => outcome,
            _ => &self.baselines[test].returns,
        }
    }

    /// `The original returns 3, but M1 raises IndexError.`
    pub fn contrast(&self, mutant: usize, was: &str, is: &str) -> String {
        format!("The original {}, but {} {}.", ending(was), self.names[mutant], ending(is))
    }

    /// Whether the results of a mutant get hints and steps. Of many, most do not.
    pub fn is_shown(&self, sheet: &Sheet, mutant: usize) -> bool {
        mutant < MOST_SHOWN.min(MOST_ROWS / self.tests.len().min(MOST_SHOWN))
            || self.worked.contains(&mutant)
            || sheet.asks_about(&[&self.names[mutant]])
    }
}

/// Whether a result needs its hints and mistakes: it is shown, or is being marked.
pub fn is_tutored(sheet: &Sheet, id: &str, is_shown: bool) -> bool {
    if sheet.narrates() { is_shown } else { sheet.needs_wording(id) }
}

/// Whether an outcome is an exception or a timeout.
pub fn is_abrupt(outcome: &str) -> bool {
    outcome == "timeout" || outcome.starts_with("raises ")
}

/// `returns 3`, `raises IndexError` or `runs out of steps`.
pub fn ending(outcome: &str) -> String {
    match outcome {
        "timeout" => "runs out of steps".into(),
        _ if is_abrupt(outcome) => outcome.into(),
        _ => format!("returns {}", brief(outcome)),
    }
}

/// All of a few mutants. Of many, some that are spread over the code, whatever became of them.
fn worked(mutants: &[Mutant], trials: &[Trial]) -> Vec<usize> {
    let run: Vec<usize> = (0..mutants.len()).filter(|&mutant| trials[mutant].refusal.is_none()).collect();
    match run.len() {
        0..=MOST_WORKED => run,
        all => (0..SAMPLE).map(|part| run[part * all / SAMPLE]).collect(),
    }
}
