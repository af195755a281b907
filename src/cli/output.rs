//! `-o FILE` and `--force`, for every command that makes a file or a folder of them.

use super::{Outcome, print};
use crate::notation::fault::Fault;
use crate::notation::source::unwritable;
use crate::notation::source::write_atomically;
use rayon::prelude::*;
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

    /// Writes what `make` gives. A file that is in the way is reported before that long work starts.
    pub fn write_made(&self, make: impl FnOnce() -> Result<String, Fault>) -> Outcome {
        match self.path().filter(|path| !self.force && path.exists()) {
            Some(path) => Err(unwritable(path, &ErrorKind::AlreadyExists.into()).into()),
            None => self.write(&make()?),
        }
    }

    /// Writes all of the text or none of it.
    pub fn write(&self, text: &str) -> Outcome {
        let Some(path) = self.path() else { return print(text) };
        write_atomically(path, text, self.force).map_err(|error| unwritable(path, &error))?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Folder {
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write into a folder that has files, and replace those of the same names
    #[arg(long)]
    force: bool,
}

impl Folder {
    pub fn path(&self) -> &Path {
        &self.output
    }

    /// Refuses a folder that is in use, before any long work.
    pub fn check(&self) -> Result<(), Fault> {
        match self.output.read_dir().map(|mut entries| entries.next().is_some()) {
            Ok(true) if !self.force => Err(Fault::new(
                format!("{} has files in it already", self.output.display()),
                "name a new folder, or give `--force` to replace those of the same names",
            )),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(unwritable(&self.output, &error)),
            _ => Ok(()),
        }
    }

    /// Every file is written aside before the first is moved in, so a full disk changes nothing.
    pub fn write(&self, files: &[(String, String)]) -> Result<(), Fault> {
        let refuse = |error| unwritable(&self.output, &error);
        std::fs::create_dir_all(&self.output).map_err(refuse)?;
        let aside = tempfile::tempdir_in(&self.output).map_err(refuse)?;
        let staged = |index: usize| aside.path().join(index.to_string());
        // Only the files at the top hold what cannot be made again, and are worth waiting for the disk.
        let stage = |(index, (name, text)): (usize, &(String, String))| match name.contains('/') {
            true => std::fs::write(staged(index), text),
            false => write_atomically(&staged(index), text, false),
        };
        files.par_iter().enumerate().try_for_each(stage).map_err(refuse)?;
        for (index, (name, _)) in files.iter().enumerate() {
            let path = self.output.join(name);
            let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            made.and_then(|()| std::fs::rename(staged(index), &path))
                .map_err(|error| unwritable(&path, &error))?;
        }
        Ok(())
    }
}
