//! Repair without genes: localise, edit, test, evolve and minimise.

mod lesson;
mod variants;

pub(super) use lesson::teach;

use crate::base::dice::Dice;
use crate::key;
use crate::notation::fault::Fault;
use crate::search::Genome;
use crate::search::problem::Problem;
use crate::testing::genprog::EditSearch;
use crate::testing::repair::try_out;
use crate::testing::suite::{Test, TestResult, Trouble};
use crate::topics::Reading;
use crate::topics::shared::code::{Code, troubled};
use crate::topics::shared::evolution::{AlgorithmKeys, Defaults, Plan, Screening};
use std::sync::Arc;
use variants::Variants;

const POPULATION: usize = 40;
const GENERATIONS: usize = 25;

pub(super) struct Search {
    problem: Arc<EditSearch>,
    /// The last run of the GA. There is none if no test fails, or no line can be edited.
    run: Option<Arc<dyn Screening>>,
    /// How many edits were tried alone after a first run had failed.
    swept: Option<usize>,
    /// Whether `run` is a second one, from the edits that mended a test.
    has_run_twice: bool,
    ran_out_of_steps: bool,
    pub fix: Option<Fix>,
}

pub(super) struct Fix {
    /// The edits as the search found them, and those of them that are needed.
    found: Vec<usize>,
    needed: Vec<usize>,
    pub source: String,
    pub held_out: Vec<TestResult>,
}

impl Search {
    pub fn run(
        reading: &Reading,
        code: &Code,
        held_out: &[Test],
        keys: &AlgorithmKeys,
    ) -> Result<Self, Fault> {
        let in_tests = |trouble| troubled(trouble, "tests");
        let problem = Arc::new(
            EditSearch::new(&code.text, &code.module, &code.tests, code.runner(reading)).map_err(in_tests)?,
        );
        let mut search = Self {
            problem: problem.clone(),
            run: None,
            swept: None,
            has_run_twice: false,
            ran_out_of_steps: false,
            fix: None,
        };
        let found = match problem.passed(&[]).map_err(in_tests)? == code.tests.len() {
            true => Some(vec![]),
            false if problem.edits.is_empty() => None,
            false => search.find(reading, keys)?,
        };
        reading.progress.check()?;
        if let Some(found) = found {
            let needed = problem.minimise(&found).unwrap_or_else(|_| found.clone());
            let source = problem.apply(&needed);
            let held_out = try_out(&source, held_out, &code.runner(reading))
                .map_err(|trouble| troubled(trouble, "held_out"))?;
            search.fix = Some(Fix { found, needed, source, held_out });
        }
        Ok(search)
    }

    fn find(&mut self, reading: &Reading, keys: &AlgorithmKeys) -> Result<Option<Vec<usize>>, Fault> {
        let (problem, mut dice) = (self.problem.clone(), Dice::for_purpose(reading.seed, "first edits"));
        let drawn = std::iter::repeat_with(|| problem.edit(problem.space().random(&mut dice)[0])).flatten();
        let first: Vec<usize> = drawn.take(1000).collect();
        if let Some(found) = self.evolve(reading, keys, &first)? {
            return Ok(Some(found));
        }
        let (promising, tried) = match problem.sweep() {
            Err(Trouble::OverBudget) => {
                self.ran_out_of_steps = true;
                return Ok(None);
            }
            swept => swept.map_err(|trouble| troubled(trouble, "tests"))?,
        };
        self.swept = Some(tried);
        match promising.first() {
            Some(&best) if problem.passed(&[best]) == Ok(problem.tests.len()) => Ok(Some(vec![best])),
            Some(_) => self.evolve(reading, keys, &[promising, first].concat()),
            None => Ok(None),
        }
    }

    /// Runs the GA from variants that each have one of these edits.
    fn evolve(
        &mut self,
        reading: &Reading,
        keys: &AlgorithmKeys,
        edits: &[usize],
    ) -> Result<Option<Vec<usize>>, Fault> {
        let initial: Vec<Genome> =
            edits.iter().enumerate().map(|(position, edit)| self.problem.genotype(*edit, position)).collect();
        let defaults = Defaults {
            population: Some(POPULATION),
            generations: Some(GENERATIONS),
            target: Some(1.0),
            initial,
        };
        let subject = Arc::new(Variants(self.problem.clone()));
        let Ok(film) =
            Plan::read(keys, key!["algorithm"], None, &*subject, &defaults)?.film(subject, reading)
        else {
            self.ran_out_of_steps = true;
            return Ok(None);
        };
        self.has_run_twice = self.run.is_some();
        let best = &self.run.insert(film.screening()).history().ledger.best;
        Ok((best.fitness == 1.0).then(|| self.problem.patch(&best.genome)))
    }

    pub fn knobs(&self) -> impl Iterator<Item = crate::lesson::knob::Knob> {
        self.run.iter().flat_map(|run| run.knobs())
    }
}
