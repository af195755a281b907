//! Repair as in GenProg (Le Goues, Nguyen, Forrest and Weimer, 2012): a genotype is a list of edits,
//! aimed at the lines that the failing tests run.
//!
//! Departures: the aim is Ochiai's, the list has a fixed length with room for no edit, and edits
//! also reach inside a statement.

use super::coverage::Coverage;
use super::localisation::{self, Formula, Spectrum, Suspicion};
use super::repair::{compile, patience};
use super::suite::{Runner, Test, TestResult, Trouble};
use crate::base::bits::BitMatrix;
use crate::python::rewrites::{Change, Rewrite, rewrites};
use crate::python::{Listing, Module, Program};
use crate::search::Genome;
use crate::search::problem::{Problem, Space};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

pub const EDITS_IN_A_PATCH: usize = 3;
/// Allele `k` is the `k`th ticket of a lottery, in which a likelier edit holds more.
const TICKETS: f64 = 100_000.0;
/// How many more tickets there are for no edit, as a share of those.
const BLANKS: f64 = 0.6;
const MOST_LINES_AIMED_AT: usize = 40;

/// A line on which a statement starts, and how suspicious it is.
pub struct Suspect {
    pub line: usize,
    pub spectrum: Spectrum,
    pub ochiai: Suspicion,
}

pub struct EditSearch {
    /// Without labels.
    pub code: String,
    pub tests: Vec<Test>,
    /// In source order.
    pub suspects: Vec<Suspect>,
    /// The likeliest first.
    pub edits: Vec<Rewrite>,
    /// What a variant may take on one test.
    pub steps: u64,
    failing: Vec<usize>,
    /// The ticket after each edit's last.
    ticket_ends: Vec<u32>,
    space: Space,
    runner: Runner,
    passed: Mutex<HashMap<Vec<usize>, usize>>,
}

impl EditSearch {
    pub fn new(code: &str, module: &Module, tests: &[Test], runner: Runner) -> Result<Self, Trouble> {
        let (listing, coverage) =
            (Listing::new(code).map_err(Trouble::Code)?, Coverage::measure(module, tests, &runner)?);
        let results: Vec<&TestResult> = coverage.traces.iter().map(|trace| &trace.result).collect();
        let suspects = suspects(module, &coverage);
        let mut aimed: Vec<&Suspect> = suspects.iter().filter(|suspect| suspect.spectrum.ef > 0).collect();
        aimed.sort_by_key(|suspect| std::cmp::Reverse(suspect.ochiai));
        let aim: HashMap<usize, f64> = aimed
            .iter()
            .take(MOST_LINES_AIMED_AT)
            .map(|suspect| (suspect.line, suspect.ochiai.float()))
            .collect();
        let (edits, ticket_ends) = lottery(rewrites(&listing, &|line| aim.contains_key(&line)), &aim);
        let drawn = ticket_ends.last().map_or(0, |end| *end as usize);
        Ok(Self {
            code: listing.plain().into(),
            tests: tests.into(),
            steps: patience(results.iter().copied(), runner.max_steps),
            failing: (0..tests.len()).filter(|&test| !results[test].passes).collect(),
            space: Space::Choices(vec![drawn + (drawn as f64 * BLANKS) as usize + 2; EDITS_IN_A_PATCH]),
            suspects,
            edits,
            ticket_ends,
            runner,
            passed: Mutex::default(),
        })
    }

    /// The edit that a ticket stands for.
    pub fn edit(&self, allele: u32) -> Option<usize> {
        Some(self.ticket_ends.partition_point(|end| *end <= allele)).filter(|edit| *edit < self.edits.len())
    }

    /// The genotype of one edit alone, standing at `position`.
    pub fn genotype(&self, edit: usize, position: usize) -> Genome {
        let blank = self.ticket_ends[self.edits.len() - 1];
        (0..EDITS_IN_A_PATCH)
            .map(|at| if at == position % EDITS_IN_A_PATCH { self.ticket_ends[edit] - 1 } else { blank })
            .collect()
    }

    /// The edits that take effect, in source order. One that overlaps an earlier gene's does not.
    pub fn patch(&self, genotype: &[u32]) -> Vec<usize> {
        let mut patch: Vec<usize> = vec![];
        for edit in genotype.iter().filter_map(|allele| self.edit(*allele)) {
            let own = &self.edits[edit].span;
            let overlaps = |other: &usize| {
                *other == edit
                    || self.edits[*other].span.start < own.end && own.start < self.edits[*other].span.end
            };
            patch.extend((!patch.iter().any(overlaps)).then_some(edit));
        }
        patch.sort_by_key(|edit| (self.edits[*edit].span.start, self.edits[*edit].span.end));
        patch
    }

    pub fn apply(&self, patch: &[usize]) -> String {
        let mut code = self.code.clone();
        patch
            .iter()
            .rev()
            .map(|edit| &self.edits[*edit])
            .for_each(|edit| code.replace_range(edit.span.clone(), &edit.text));
        code
    }

    /// How many tests a patch passes.
    pub fn passed(&self, patch: &[usize]) -> Result<usize, Trouble> {
        if let Some(known) = self.passed.lock().unwrap_or_else(PoisonError::into_inner).get(patch) {
            return Ok(*known);
        }
        let passed = self.count_passing(patch, 0..self.tests.len())?;
        self.passed.lock().unwrap_or_else(PoisonError::into_inner).insert(patch.into(), passed);
        Ok(passed)
    }

    /// Tries each edit alone, the likeliest first, until one passes every test. Gives those that
    /// pass a test which the original fails, the best first, and how many were tried.
    pub fn sweep(&self) -> Result<(Vec<usize>, usize), Trouble> {
        let (mut promising, mut tried) = (vec![], 0);
        while tried < self.edits.len()
            && promising.last().is_none_or(|(_, passed)| *passed < self.tests.len())
        {
            self.runner.progress.report(tried, self.edits.len()).map_err(|_| Trouble::Cancelled)?;
            if self.count_passing(&[tried], self.failing.iter().copied())? > 0 {
                promising.push((tried, self.passed(&[tried])?));
            }
            tried += 1;
        }
        promising.sort_by_key(|(_, passed)| std::cmp::Reverse(*passed));
        Ok((promising.into_iter().map(|(edit, _)| edit).collect(), tried))
    }

    /// Drops each edit that the tests do not need.
    pub fn minimise(&self, patch: &[usize]) -> Result<Vec<usize>, Trouble> {
        for (dropped, _) in patch.iter().enumerate().rev() {
            let rest = [&patch[..dropped], &patch[dropped + 1..]].concat();
            if self.passed(&rest)? == self.tests.len() {
                return self.minimise(&rest);
            }
        }
        Ok(patch.into())
    }

    /// A variant fails every test that it is not valid for, or that takes it outside the subset.
    fn count_passing(&self, patch: &[usize], tests: impl Iterator<Item = usize>) -> Result<usize, Trouble> {
        let Ok(Some(module)) = compile(&self.apply(patch), &self.runner) else { return Ok(0) };
        let program = Program::new(&module);
        let passes =
            |test: usize| match self.runner.run(&module, &program, &self.tests[test], self.steps, None) {
                Err(Trouble::Code(_) | Trouble::Test { .. }) => Ok(0),
                result => result.map(|result| usize::from(result.passes)),
            };
        tests.map(passes).sum()
    }
}

impl Problem for EditSearch {
    fn space(&self) -> &Space {
        &self.space
    }

    fn fitness(&self, genotype: &[u32]) -> Result<f64, String> {
        let passed =
            self.passed(&self.patch(genotype)).map_err(|_| "its variants take too many steps".to_string())?;
        Ok(passed as f64 / self.tests.len() as f64)
    }
}

/// By lines, as labels may leave some statements out of the coverage.
fn suspects(module: &Module, coverage: &Coverage) -> Vec<Suspect> {
    let mut lines: Vec<usize> = module.statements.iter().map(|site| site.line).collect();
    lines.dedup();
    let mut matrix = BitMatrix::new(coverage.traces.len(), lines.len());
    for (test, trace) in coverage.traces.iter().enumerate() {
        trace
            .lines
            .iter()
            .filter_map(|line| lines.binary_search(line).ok())
            .for_each(|column| matrix.set(test, column, true));
    }
    let fails: Vec<bool> = coverage.traces.iter().map(|trace| !trace.result.passes).collect();
    let suspect = |(line, spectrum)| Suspect { line, spectrum, ochiai: Formula::Ochiai.score(spectrum) };
    lines.into_iter().zip(localisation::spectra(&matrix, &fails)).map(suspect).collect()
}

/// The edits of one kind on one line share a stake, which is larger for a smaller kind of change.
fn lottery(mut edits: Vec<Rewrite>, aim: &HashMap<usize, f64>) -> (Vec<Rewrite>, Vec<u32>) {
    edits.sort_by(|a, b| {
        (a.span.start, a.span.end, &a.text, a.change).cmp(&(b.span.start, b.span.end, &b.text, b.change))
    });
    edits.dedup_by(|a, b| (&a.span, &a.text) == (&b.span, &b.text));
    let mut sharers: HashMap<(usize, Change), f64> = HashMap::new();
    edits.iter().for_each(|edit| *sharers.entry((edit.line, edit.change)).or_default() += 1.0);
    let stake = |change| match change {
        Change::Operator | Change::Variable => 3.0,
        Change::Constant | Change::OffByOne => 2.0,
        Change::Reorder | Change::Insert | Change::Expression => 1.0,
        Change::Simplify | Change::Indent | Change::Delete | Change::Swap | Change::Replace => 0.5,
    };
    let weight =
        |edit: &Rewrite| aim[&edit.line].powi(2) * stake(edit.change) / sharers[&(edit.line, edit.change)];
    edits.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let total: f64 = edits.iter().map(weight).sum();
    let ends = edits.iter().scan(0, |end, edit| {
        *end += (TICKETS * weight(edit) / total).ceil() as u32;
        Some(*end)
    });
    let ends = ends.collect();
    (edits, ends)
}
