//! Gathering the tests of each line, in whatever order a report gives them.

use super::{Report, is_test_code};
use crate::base::bits::ones;
use crate::notation::fault::Fault;
use crate::notation::matrix::{blank, check_size};
use indexmap::{IndexMap, IndexSet};

/// The tests of a line, a bit to each.
pub type Tests = Vec<u64>;

#[derive(Default)]
pub struct Lines {
    tests: IndexSet<String>,
    files: IndexMap<String, File>,
    /// How many lines the files have, but for the one that is being read.
    counted: usize,
}

/// Its lines in ascending order.
#[derive(Default)]
pub struct File {
    lines: Vec<(u32, Tests)>,
    /// Reports go down a file, so the next line is nearly always here.
    next: usize,
}

pub fn insert(tests: &mut Tests, test: usize) {
    if tests.len() <= test / 64 {
        tests.resize(test / 64 + 1, 0);
    }
    tests[test / 64] |= 1 << (test % 64);
}

impl File {
    /// A line that can be executed, and its tests so far.
    pub fn line(&mut self, number: u32) -> &mut Tests {
        if self.lines.get(self.next).is_none_or(|(next, _)| *next != number) {
            self.next = self.lines.binary_search_by_key(&number, |(line, _)| *line).unwrap_or_else(|at| {
                self.lines.insert(at, (number, vec![]));
                at
            });
        }
        self.next += 1;
        &mut self.lines[self.next - 1].1
    }
}

impl Lines {
    pub fn test(&mut self, name: &str) -> usize {
        self.tests.get_index_of(name).unwrap_or_else(|| self.tests.insert_full(name.into()).0)
    }

    /// Lets `fill` add to a file, and checks that the whole still fits in a matrix.
    pub fn add(&mut self, path: &str, fill: impl FnOnce(&mut File)) -> Result<(), Fault> {
        let file = self.files.entry(path.replace('\\', "/").trim_start_matches("./").into()).or_default();
        let before = file.lines.len();
        fill(file);
        self.counted += file.lines.len() - before;
        check_size(self.tests.len(), self.counted)
    }

    pub fn finish(mut self, with_test_code: bool) -> Result<Report, Fault> {
        self.files.retain(|path, _| with_test_code || !is_test_code(path));
        self.files.sort_keys();
        let lines =
            || self.files.iter().flat_map(|(path, file)| file.lines.iter().map(move |line| (path, line)));
        if lines().all(|(_, (_, tests))| tests.is_empty()) {
            return Err(Fault::new(
                "no test executes any line of the report, other than the tests' own",
                "check that `--cov` names the package under test, or add `--with-test-code`",
            ));
        }
        let mut cells = blank(self.tests.len(), lines().count())?;
        for (column, (_, (_, tests))) in lines().enumerate() {
            ones(tests.iter().copied()).for_each(|test| cells.set(test, column, true));
        }
        let statements = lines().map(|(path, (line, _))| format!("{path}:{line}")).collect();
        Ok(Report { tests: self.tests.into_iter().collect(), statements, cells })
    }
}
