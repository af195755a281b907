//! Writing a test run as an exercise file that needs no other file.

use super::suite::Suite;
use crate::notation::matrix::packed;
use crate::notation::names::Names;
use crate::notation::source::normalise;
use crate::testing::prioritisation::{greedy_additional, optimal_order};
use std::fmt::Write;

/// Up to this many hits, each test's statements are named, for a reader's sake.
const MOST_NAMED_HITS: usize = 2000;

/// TOML, a line at a time.
#[derive(Default)]
pub(super) struct File(pub String);

/// A string on one line, which serves as a key too.
pub(super) fn quoted(text: &str) -> String {
    // JSON's escapes are among TOML's, but JSON lets DEL stand.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}

pub(super) fn inline<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", crate::base::words::join(items.into_iter().map(quoted), ", "))
}

impl File {
    pub fn new(kind: &str, title: &str) -> Self {
        Self(format!("# Made by: evotutor import\nkind = \"{kind}\"\ntitle = {}\n", quoted(title)))
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let _ = writeln!(self.0, "{key} = {value}");
    }

    pub fn list<'a>(&mut self, key: &str, items: impl IntoIterator<Item = &'a str>) {
        let lines: String = items.into_iter().map(|item| format!("  {},\n", quoted(item))).collect();
        self.set(key, &format!("[\n{lines}]"));
    }

    /// Each entry is a name, and a value as TOML.
    pub fn table<'a>(
        &mut self,
        name: &str,
        comment: &str,
        entries: impl IntoIterator<Item = (&'a str, String)>,
    ) {
        let _ = writeln!(self.0, "\n# {comment}\n[{name}]");
        entries.into_iter().for_each(|(key, value)| self.set(&quoted(key), &value));
    }

    /// `statements`, which must come before any table, and then `[coverage]`.
    pub fn coverage(&mut self, suite: &Suite, tests: &Names) {
        let (statements, cells) = (distinct(suite.statements.iter()), &suite.cells);
        let are_named = (0..cells.rows()).map(|row| cells.count(row)).sum::<usize>() <= MOST_NAMED_HITS;
        self.list("statements", statements.iter());
        let row = |row: usize| match are_named {
            true => inline(cells.hits(row).map(|column| statements[column].as_str())),
            false => format!("\"{}\"", packed::write(cells, row)),
        };
        self.table(
            "coverage",
            "The statements that each test executes.",
            tests.iter().zip((0..tests.len()).map(row)),
        );
    }

    pub fn failing(&mut self, suite: &Suite, tests: &Names) {
        self.list(
            "failing",
            tests.iter().zip(&suite.tests).filter(|(_, test)| test.fails()).map(|(name, _)| name),
        );
    }
}

/// An exercise reads names without regard to spacing, so `t[a b]` and `t[a  b]` must be told apart.
fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Names {
    let names = Names::new(names.map(|name| normalise(name.trim().into())));
    let numbered = |(index, name): (usize, &str)| match names.find(name) == Some(index) {
        true => name.into(),
        false => format!("{name} #{}", index + 1),
    };
    Names::new(names.iter().enumerate().map(numbered))
}

impl Suite {
    pub(super) fn test_names(&self) -> Names {
        distinct(self.tests.iter().map(|test| &test.id))
    }

    /// The order with the highest early coverage where that can be found, and otherwise the greedy one.
    pub fn best_order(&self) -> Vec<usize> {
        optimal_order(&self.cells).unwrap_or_else(|| greedy_additional(&self.cells))
    }

    /// A run with known outcomes compares its own order with the best one. Each failing test stands for a fault.
    pub fn prioritisation(&self, is_in_run_order: bool) -> String {
        let (mut file, tests) =
            (File::new("prioritisation", &format!("Ordering {}", self.size())), self.test_names());
        file.coverage(self, &tests);
        let failing = tests.iter().zip(&self.tests).filter(|(_, test)| test.fails());
        let faults: Vec<_> = failing
            .zip(1..)
            .map(|((name, _), number): (_, usize)| (name, format!("[\"F{number}\"]")))
            .collect();
        if !faults.is_empty() {
            file.table("faults", "Each failing test is taken to find a fault of its own.", faults);
        }
        let seconds: Option<Vec<f64>> = self.tests.iter().map(|test| test.seconds).collect();
        if let Some(seconds) = seconds.filter(|seconds| seconds.iter().any(|&seconds| seconds >= 1e-6)) {
            let cost = |seconds: &f64| format!("{:?}", (seconds * 1e6).round() / 1e6);
            file.table("costs", "Seconds.", tests.iter().zip(seconds.iter().map(cost)));
        }
        if is_in_run_order {
            let orders = [("as_run", inline(tests.iter())), ("best", inline(tests.pick(&self.best_order())))];
            file.table(
                "orders",
                "The order of the recorded run, and the best that was found for coverage.",
                orders,
            );
        }
        file.0
    }

    pub fn localisation(&self) -> String {
        let (mut file, tests) = (
            File::new("localisation", &format!("Finding the fault with {}", self.size())),
            self.test_names(),
        );
        file.failing(self, &tests);
        file.coverage(self, &tests);
        file.0
    }
}
