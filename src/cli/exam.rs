//! `evotutor exam`

use super::{Launch, Outcome};
use crate::catalogue;
use crate::progress::exam::{MINUTES_PER_PROBLEM, MOST_MINUTES, MOST_PROBLEMS, Plan, USUAL_PROBLEMS};
use crate::topics::variant::fresh_seed;
use crate::tui::Start;
use clap::value_parser;
use std::path::Path;

#[derive(clap::Args)]
pub struct Options {
    /// Topics, kinds, lectures, exercises, or files and folders of your own. With none, you choose in the app
    #[arg(value_name = "TOPIC")]
    topics: Vec<String>,
    /// How many problems the paper has [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MOST_PROBLEMS as i64))]
    problems: Option<u8>,
    /// The time allowed [default: 15 for each problem]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_MINUTES)))]
    minutes: Option<u32>,
    /// The same seed and topics give the same paper
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Options {
    pub fn run(self, launch: &Launch) -> Outcome {
        if self.topics.is_empty() && (self.problems, self.minutes, self.seed) == (None, None, None) {
            return launch.open(Start::Exam(None));
        }
        let entries = match self.topics.is_empty() {
            true => catalogue::bundled(),
            false => catalogue::select(&self.topics, Path::new(""))?,
        };
        let problems = self.problems.map_or(USUAL_PROBLEMS, usize::from).min(entries.len());
        let minutes = self.minutes.unwrap_or(MINUTES_PER_PROBLEM * problems as u32);
        let seed = self.seed.unwrap_or_else(fresh_seed);
        launch.open(Start::Exam(Some(Plan { entries, problems, minutes, seed })))
    }
}
