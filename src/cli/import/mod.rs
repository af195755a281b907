//! `evotutor import`, a file to a source of data.

#![allow(dead_code)]

mod semseed;

use super::{Outcome, print};
use crate::notation::fault::Fault;
use crate::notation::source::write_atomically;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    /// A semseed exercise, from the one-line fixes and the code of a git repository
    Semseed(semseed::Options),
}

impl Options {
    pub fn run(self) -> Outcome {
        match self.source {
            Source::Semseed(options) => options.run(),
        }
    }
}

/// Where the imported exercise goes.
#[derive(clap::Args)]
struct Output {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Output {
    /// Writes what `make` gives. A file that is in the way is reported before the work starts.
    fn write(&self, make: impl FnOnce() -> Result<String, Fault>) -> Outcome {
        let Some(path) = &self.output else { return print(&make()?) };
        if !self.force && path.exists() {
            let cause = format!("{} already exists", path.display());
            return Err(Fault::new(cause, "choose another name, or add `--force` to replace it").into());
        }
        write_atomically(path, &make()?, self.force).map_err(|error| {
            Fault::new(
                format!("cannot write {}: {error}", path.display()),
                "check that its folder exists and can be written to",
            )
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A bar on standard error, if that is a terminal. It clears itself when it is dropped.
fn progress_bar(task: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent}%");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
        .with_message(task)
        .with_finish(ProgressFinish::AndClear)
}
