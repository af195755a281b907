//! `evotutor list`

use super::{Format, Outcome, print, print_json};
use crate::base::words::printable;
use crate::catalogue;
use crate::export::text;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Options {
    pub fn run(self) -> Outcome {
        let entries =
            if self.paths.is_empty() { catalogue::bundled() } else { catalogue::gather(&self.paths)? };
        match self.format {
            Format::Text => print(&printable(&text::grid(
                entries.into_iter().map(|entry| vec![entry.id, entry.kind, entry.title]).collect(),
            ))),
            Format::Json => print_json(&entries),
        }
    }
}
