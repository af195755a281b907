//! `evotutor lint`

use super::{BAD_INPUT, Outcome, complain, print};
use crate::base::words::count;
use crate::base::work::Progress;
use crate::catalogue;
use crate::topics::lint::lint;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    /// Exercises, folders or playlists
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Options {
    pub fn run(self) -> Outcome {
        let (entries, mut faulty) = (catalogue::gather(&self.paths)?, 0);
        for entry in &entries {
            let errors = lint(&entry.source, &Progress::default());
            errors.iter().for_each(complain);
            faulty += usize::from(!errors.is_empty());
        }
        print(&format!("{} checked, {faulty} with faults\n", count(entries.len(), "exercise")))?;
        Ok(if faulty == 0 { ExitCode::SUCCESS } else { ExitCode::from(BAD_INPUT) })
    }
}
