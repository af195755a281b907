//! A test run: the coverage of each test, joined with its outcome and its duration.

use super::coverage::Report;
use super::junit::{Case, Outcome};
use super::test_ids::{Matcher, dotted};
use crate::base::bits::BitMatrix;
use crate::base::words::{agree, and, count, nearest};
use crate::notation::fault::Fault;
use crate::notation::matrix::blank;
use crate::notation::source::normalise;
use indexmap::IndexMap;

pub struct Suite {
    /// In the order in which they ran, if that is known.
    pub tests: Vec<Test>,
    pub statements: Vec<String>,
    pub cells: BitMatrix,
    /// What the user should know about the data.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Test {
    pub id: String,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
}

impl Test {
    pub fn fails(&self) -> bool {
        self.outcome == Outcome::Failed
    }
}

impl Suite {
    /// `failing` names tests that fail, whatever the cases say.
    pub fn new(report: Report, cases: IndexMap<String, Case>, failing: &[String]) -> Result<Self, Fault> {
        let mut suite = if cases.is_empty() {
            let test = |id| Test { id, outcome: Outcome::Passed, seconds: None };
            let tests = report.tests.into_iter().map(test).collect();
            Self { tests, statements: report.statements, cells: report.cells, notes: vec![] }
        } else {
            Self::join(report, cases)?
        };
        for name in failing.iter().cloned().map(normalise) {
            let ids = || suite.tests.iter().map(|test| test.id.as_str());
            let Some(test) = ids().position(|id| dotted(id) == dotted(&name)) else {
                if suite.statements.contains(&name) {
                    let cause = format!("`{name}` is a column of the matrix, but tests are its rows");
                    return Err(Fault::new(cause, "transpose it, so that each test has a row"));
                }
                let like = nearest(&name, ids()).or(ids().next()).unwrap_or_default();
                return Err(Fault::new(
                    format!("the coverage has no test `{name}`"),
                    format!("write its id in full, such as `{like}`"),
                ));
            };
            suite.tests[test].outcome = Outcome::Failed;
        }
        Ok(suite)
    }

    fn join(report: Report, mut cases: IndexMap<String, Case>) -> Result<Self, Fault> {
        // pytest reports a module that it skipped or could not import as a case with no class.
        let is_module =
            |case: &Case| case.is_from_pytest && case.class.is_empty() && case.outcome != Outcome::Passed;
        let broken = cases.values().filter(|case| is_module(case) && case.outcome == Outcome::Failed);
        let broken: Vec<&str> = broken.map(|case| case.name.as_str()).collect();
        let notes = (!broken.is_empty()).then(|| format!("pytest could not collect {}.", and(broken)));
        cases.retain(|_, case| !is_module(case));
        let matcher = Matcher::new(&cases, &report.tests);
        let found: Vec<Vec<usize>> = report.tests.iter().map(|test| matcher.find(test)).collect();
        let strangers: Vec<&String> =
            report.tests.iter().zip(&found).filter(|(_, own)| own.is_empty()).map(|(test, _)| test).collect();
        if let Some(first) = strangers.first() {
            return Err(mismatch(first, strangers.len(), report.tests.len(), &cases));
        }
        // Each test by its first case, with its cases and its rows of the report.
        let mut groups: std::collections::BTreeMap<usize, (Vec<usize>, Vec<usize>)> = Default::default();
        let mut is_covered = vec![false; cases.len()];
        for (row, own) in found.into_iter().enumerate() {
            own.iter().for_each(|&case| is_covered[case] = true);
            groups.entry(own[0]).or_insert((own, vec![])).1.push(row);
        }
        groups.extend(
            (0..cases.len()).filter(|&case| !is_covered[case]).map(|case| (case, (vec![case], vec![]))),
        );
        let silent = (0..cases.len())
            .filter(|&case| !is_covered[case] && cases[case].outcome == Outcome::Passed)
            .count();
        let silence = (silent > 0).then(|| {
            format!(
                "The coverage does not mention {}, taken to execute nothing.",
                count(silent, "passing test")
            )
        });
        let (mut cells, mut tests) = (blank(groups.len(), report.statements.len())?, vec![]);
        for (test, (own, rows)) in groups.values().enumerate() {
            for &row in rows {
                cells
                    .row_mut(test)
                    .iter_mut()
                    .zip(report.cells.row(row))
                    .for_each(|(all, more)| *all |= more);
            }
            let written = rows.first().map(|&row| &report.tests[row]).filter(|id| id.contains("::"));
            tests.push(Test {
                id: written.cloned().unwrap_or_else(|| matcher.id(own)),
                outcome: own.iter().map(|&case| cases[case].outcome).max().unwrap_or(Outcome::Passed),
                seconds: own.iter().map(|&case| cases[case].seconds).sum(),
            });
        }
        Ok(Self {
            tests,
            statements: report.statements,
            cells,
            notes: notes.into_iter().chain(silence).collect(),
        })
    }

    /// The tests that passed or failed, of which a failing one must execute something.
    pub fn with_verdicts(self) -> Result<Self, Fault> {
        let failing: Vec<usize> = (0..self.tests.len()).filter(|&test| self.tests[test].fails()).collect();
        let idle: Vec<&str> = failing
            .iter()
            .filter(|&&test| self.cells.count(test) == 0)
            .map(|&test| self.tests[test].id.as_str())
            .collect();
        let idleness = format!(
            "{} {} no measured line",
            and(&idle),
            agree(idle.len(), "fails, but executes", "fail, but execute")
        );
        if failing.is_empty() {
            return Err(Fault::new(
                "no test fails, so there is no fault to look for",
                "give the JUnit report of a failing run with `--junit`, or name a test with `--failing`",
            ));
        } else if idle.len() == failing.len() {
            return Err(Fault::new(
                idleness,
                "check that both reports are from one run, and that `--cov` names the package under test",
            ));
        }
        let (note, columns) =
            ((!idle.is_empty()).then(|| idleness + "."), (0..self.statements.len()).collect::<Vec<_>>());
        let mut suite = self.select(|test, _| test.outcome != Outcome::Skipped, &columns);
        suite.notes.extend(note);
        Ok(suite)
    }

    /// These statements, and the tests that `keep` picks when told whether they execute any of them.
    pub fn select(self, keep: impl Fn(&Test, bool) -> bool, columns: &[usize]) -> Self {
        let mut moved = vec![None; self.statements.len()];
        columns.iter().enumerate().for_each(|(new, &old)| moved[old] = Some(new));
        let hits = |row: usize| self.cells.hits(row).filter_map(|column| moved[column]);
        let rows: Vec<usize> =
            (0..self.tests.len()).filter(|&row| keep(&self.tests[row], hits(row).next().is_some())).collect();
        let mut cells = BitMatrix::new(rows.len(), columns.len());
        for (new, &old) in rows.iter().enumerate() {
            hits(old).for_each(|column| cells.set(new, column, true));
        }
        let tests = rows.iter().map(|&row| self.tests[row].clone()).collect();
        Self {
            tests,
            statements: columns.iter().map(|&column| self.statements[column].clone()).collect(),
            cells,
            notes: self.notes,
        }
    }

    /// `16 tests (2 failing) and 7 statements`.
    pub fn size(&self) -> String {
        let failing = self.tests.iter().filter(|test| test.fails()).count();
        let failing = if failing > 0 { format!(" ({failing} failing)") } else { String::new() };
        format!(
            "{}{failing} and {}",
            count(self.tests.len(), "test"),
            count(self.statements.len(), "statement")
        )
    }
}

fn mismatch(first: &str, strangers: usize, tests: usize, cases: &IndexMap<String, Case>) -> Fault {
    let names = || cases.keys().map(String::as_str);
    let like = nearest(&dotted(first), names()).or(names().next()).unwrap_or("nothing");
    Fault::new(
        format!(
            "the test names do not match: {strangers} of the {} in the coverage {} no one test of the JUnit report. \
             The coverage has `{first}`, and the JUnit report `{like}`",
            count(tests, "test"),
            agree(strangers, "names", "name")
        ),
        "write both reports in one run: `pytest --cov=PACKAGE --cov-context=test --junitxml=FILE`",
    )
}
