//! `evotutor import coverage`

use super::{Output, progress_bar, tell};
use crate::cli::Outcome;
use crate::notation::fault::Fault;
use crate::workflows::import::suite::Suite;
use crate::workflows::import::{coverage, junit};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// coverage.py's JSON with contexts, LCOV files or a folder of them, or CSV
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    run: Run,
    /// The kind of exercise to make
    #[arg(long, value_enum, default_value = "prioritisation")]
    kind: Kind,
    /// Write the best order of the tests instead, an id to a line, for `pytest @FILE`
    #[arg(long, conflicts_with = "kind")]
    order: bool,
    #[command(flatten)]
    output: Output,
}

/// What is known of a test run besides its coverage.
#[derive(clap::Args)]
pub struct Run {
    /// JUnit XML from the same run, for failing tests and durations
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
    /// A test that fails, where there is no JUnit XML
    #[arg(long, value_name = "TEST")]
    failing: Vec<String>,
    /// Keep the lines of the test files themselves
    #[arg(long)]
    with_test_code: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    #[value(alias = "prioritization")]
    Prioritisation,
    #[value(alias = "localization")]
    Localisation,
}

impl Run {
    pub fn read(&self, reports: &[PathBuf]) -> Result<Suite, Fault> {
        let (cases, files) = (junit::read(&self.junit)?, coverage::files(reports)?);
        let bar = progress_bar(
            "Reading coverage",
            files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum(),
        );
        Suite::new(
            coverage::read(&files, self.with_test_code, &|bytes| bar.inc(bytes))?,
            cases,
            &self.failing,
        )
    }
}

impl Options {
    pub fn run(self) -> Outcome {
        self.output.write_made(|| {
            let (mut suite, has_junit) = (self.run.read(&self.reports)?, !self.run.junit.is_empty());
            let text = match self.kind {
                _ if self.order => {
                    let incomplete =
                        "Without `--junit`, tests that execute no measured line are missing from the order.";
                    suite.notes.extend((!has_junit).then(|| incomplete.into()));
                    suite.best_order().into_iter().map(|test| format!("{}\n", suite.tests[test].id)).collect()
                }
                Kind::Prioritisation => suite.prioritisation(has_junit),
                Kind::Localisation => {
                    suite = suite.with_verdicts()?;
                    suite.localisation()
                }
            };
            tell(suite.notes.iter().chain([&format!("Read {}.", suite.size())]));
            Ok(text)
        })
    }
}
