//! `evotutor new`

use super::output::Output;
use super::{Outcome, load};
use crate::base::work::Progress;
use crate::topics::topic;
use crate::topics::variant::{Difficulty, fresh_seed, generate, vary};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// The kind of exercise
    #[arg(required_unless_present = "like")]
    kind: Option<String>,
    /// Vary this exercise instead, keeping its wording and size
    #[arg(long, value_name = "EXERCISE", conflicts_with_all = ["kind", "difficulty"])]
    like: Option<PathBuf>,
    /// The same seed gives the same exercise. The default is a new one each time
    #[arg(long)]
    seed: Option<u64>,
    /// How demanding the problem is
    #[arg(long, default_value = "exam", value_parser = PossibleValuesParser::new(Difficulty::NAMES).try_map(|name| Difficulty::named(&name).ok_or("no such difficulty")))]
    difficulty: Difficulty,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub fn run(self) -> Outcome {
        let (seed, progress) = (self.seed.unwrap_or_else(fresh_seed), Progress::default());
        let exercise = match self.like {
            Some(name) => vary(&load(&name, None)?, seed, &progress)?,
            None => generate(topic(&self.kind.unwrap_or_default())?, seed, self.difficulty, &progress)?,
        };
        self.output.write(exercise.source.text())
    }
}
