//! `-o FILE` and `--force`, for every command that makes a file.

use super::{Outcome, print};
use crate::notation::fault::Fault;
use crate::notation::source::write_atomically;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Output {
    /// Write to this file in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Output {
    /// The file, unless it is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Writes all of the text or none of it.
    pub fn write(&self, text: &str) -> Outcome {
        let Some(path) = self.path() else { return print(text) };
        write_atomically(path, text, self.force).map_err(|error| unwritable(path, &error))?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn unwritable(path: &Path, error: &std::io::Error) -> Fault {
    let name = path.display();
    match error.kind() {
        ErrorKind::AlreadyExists => {
            Fault::new(format!("{name} exists already"), "give another name, or `--force` to replace it")
        }
        kind => Fault::new(
            format!("cannot write {name}: {kind}"),
            "check that its folder exists, that you may write there, and that there is room",
        ),
    }
}
