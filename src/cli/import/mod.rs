//! `evotutor import`, a file to a source of data.

mod coverage;
mod fonte;
mod semseed;

use super::Outcome;
use super::output::Output;
use crate::base::words::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::Write;

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Coverage by test, as a prioritisation or localisation exercise, or as an order for pytest
    Coverage(coverage::Options),
    /// A failing test run and the git history, as a ranking of commits
    Fonte(fonte::Options),
    /// A semseed exercise, from the one-line fixes and the code of a git repository
    Semseed(semseed::Options),
}

impl Options {
    pub fn run(self) -> Outcome {
        match self.source {
            Source::Semseed(options) => options.run(),
            Source::Coverage(options) => options.run(),
            Source::Fonte(options) => options.run(),
        }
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

/// Says what was found, on standard error so that the exercise can be piped.
fn tell<'a>(notes: impl IntoIterator<Item = &'a String>) {
    for note in notes {
        // A note that cannot be shown is no reason to lose the import.
        let _ = writeln!(std::io::stderr(), "{}", printable(note));
    }
}
