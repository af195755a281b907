//! `evotutor import`, a file to a source of data.

mod coverage;
mod fonte;
mod semseed;

use super::Outcome;
use super::bar::progress_bar;
use super::output::Output;
use crate::base::words::printable;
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

/// Says what was found, on standard error so that the exercise can be piped.
fn tell<'a>(notes: impl IntoIterator<Item = &'a String>) {
    for note in notes {
        // A note that cannot be shown is no reason to lose the import.
        let _ = writeln!(std::io::stderr(), "{}", printable(note));
    }
}
