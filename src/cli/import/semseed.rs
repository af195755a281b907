//! `evotutor import semseed`.

use super::{Output, progress_bar, tell};
use crate::cli::Outcome;
use crate::workflows::import::semseed::{Request, Stage, import};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// A folder of the git repository
    #[arg(default_value = ".")]
    repository: PathBuf,
    /// A file or folder to seed bugs in, from the top of the repository. The default is all but the tests
    #[arg(long = "target", value_name = "PATH")]
    targets: Vec<String>,
    /// Read token vectors from this .vec file, in place of training them on the repository's code
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    /// Keep only the fixes whose pattern occurs this often
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_count: usize,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub fn run(self) -> Outcome {
        let request = Request {
            repository: &self.repository,
            targets: &self.targets,
            vectors: self.vectors.as_deref(),
            least_count: self.min_count,
        };
        self.output.write_made(|| {
            let bar = progress_bar("Opening the repository", 1);
            let imported = import(&request, &|stage, done, total| {
                bar.set_message(match stage {
                    Stage::Mining => "Mining fixes",
                    Stage::Reading => "Reading the code",
                    Stage::Training => "Training vectors (estimate)",
                });
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            })?;
            drop(bar);
            tell(&imported.notes);
            Ok(imported.exercise)
        })
    }
}
