//! `evotutor import fonte`

use super::coverage::Run;
use super::{Output, progress_bar, tell};
use crate::cli::Outcome;
use crate::workflows::import::fonte::trace;
use crate::workflows::import::git::Repository;
use std::path::PathBuf;

/// How many of the leading commits are reported at once.
const MOST_REPORTED: usize = 5;

#[derive(clap::Args)]
pub struct Options {
    /// The folder in which the tests ran, at the commit on which they failed
    #[arg(default_value = ".")]
    repository: PathBuf,
    /// Coverage by test, in any form that `import coverage` reads
    #[arg(long, value_name = "REPORT", required = true)]
    coverage: Vec<PathBuf>,
    #[command(flatten)]
    run: Run,
    /// The commit that brought in the bug, if it is known. It gives the two bisections
    #[arg(long, value_name = "COMMIT")]
    culprit: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub fn run(self) -> Outcome {
        self.output.write_made(|| {
            let repository = Repository::open(&self.repository)?;
            let task = |name, steps: usize| -> Box<dyn Fn() + Sync> {
                let bar = progress_bar(name, steps as u64);
                Box::new(move || bar.inc(1))
            };
            let suite = self.run.read(&self.coverage)?;
            let traced = trace(suite, &repository, &self.repository, self.culprit.as_deref(), &task)?;
            tell(traced.suite.notes.iter().chain([&traced.summary(MOST_REPORTED)]));
            Ok(traced.exercise())
        })
    }
}
