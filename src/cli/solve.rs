//! `evotutor solve`

use super::{Format, Outcome, load, print, print_json, tell};
use crate::export::{json, text};
use crate::lesson::{Answers, Attachment, Depth};
use crate::notation::fault::Fault;
use crate::notation::source::unwritable;
use crate::notation::source::write_atomically;
use crate::tui::Appearance;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// A file, the id of a bundled exercise, or - for standard input
    exercise: PathBuf,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Use this seed in place of the file's
    #[arg(long)]
    seed: Option<u64>,
    /// Add the steps to JSON
    #[arg(long)]
    steps: bool,
    /// Write the solution's files, such as formulas or a test suite, into this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Let --save replace files that exist
    #[arg(long, requires = "save")]
    force: bool,
}

impl Options {
    pub fn run(self, appearance: &Appearance) -> Outcome {
        let is_brief = self.format == Format::Json && !self.steps && self.save.is_none();
        let depth = if is_brief { Depth::Results } else { Depth::Steps };
        let lesson = load(&self.exercise, self.seed)?.lesson(depth, &Answers::new());
        if let Some(folder) = &self.save {
            save(&lesson.attachments, folder, self.force)?;
        }
        match self.format {
            Format::Text => print(&appearance.spell(text::solution(&lesson))),
            Format::Json => print_json(&json::solution(&lesson, self.steps)),
        }
    }
}

/// Writes nothing if any of the files is in the way.
fn save(attachments: &[Attachment], folder: &Path, overwrite: bool) -> Result<(), Fault> {
    if attachments.is_empty() {
        return Err(Fault::new("this exercise has no files to save", "leave out --save"));
    }
    let paths: Vec<PathBuf> = attachments.iter().map(|attachment| folder.join(&attachment.name)).collect();
    if let Some(taken) = paths.iter().find(|path| !overwrite && path.symlink_metadata().is_ok()) {
        return Err(unwritable(taken, &ErrorKind::AlreadyExists.into()));
    }
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    for (attachment, path) in attachments.iter().zip(&paths) {
        write_atomically(path, &attachment.text, overwrite).map_err(|error| unwritable(path, &error))?;
        tell(&format!("saved {}", path.display()));
    }
    Ok(())
}
