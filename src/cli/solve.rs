//! `evotutor solve`

use super::{Format, Outcome, load, print, print_json};
use crate::export::{json, text};
use crate::lesson::{Answers, Depth};
use crate::tui::Appearance;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    exercise: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Use this seed in place of the file's
    #[arg(long)]
    seed: Option<u64>,
    /// Add the steps to JSON
    #[arg(long)]
    steps: bool,
}

impl Options {
    pub fn run(self, appearance: &Appearance) -> Outcome {
        let depth = if self.format == Format::Json && !self.steps { Depth::Results } else { Depth::Steps };
        let lesson = load(&self.exercise, self.seed)?.lesson(depth, &Answers::new());
        match self.format {
            Format::Text => print(&appearance.spell(text::solution(&lesson))),
            Format::Json => print_json(&json::solution(&lesson, self.steps)),
        }
    }
}
