//! `evotutor list`

use super::{Format, Outcome, print, print_json};
use crate::base::words::printable;
use crate::catalogue;
use crate::export::text;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// Files, folders or playlists. The default is the bundled exercises
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Options {
    pub fn run(self) -> Outcome {
        let entries =
            if self.paths.is_empty() { catalogue::bundled() } else { catalogue::gather(&self.paths)? };
        match self.format {
            Format::Text => {
                let row = |entry: catalogue::Entry| {
                    let difficulty = entry.difficulty.map_or("", |difficulty| difficulty.name());
                    vec![entry.id, entry.kind, difficulty.into(), entry.title]
                };
                print(&printable(&text::grid(entries.into_iter().map(row).collect())))
            }
            Format::Json => print_json(&entries),
        }
    }
}
