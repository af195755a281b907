//! `evotutor grade`

use super::bar::with_bar;
use super::output::Folder;
use super::papers::print_lines;
use super::{BAD_INPUT, Outcome, complain, tell};
use crate::base::words::count;
use crate::export::Layout;
use crate::notation::source::Source;
use crate::workflows::grade::{MOST_FAULTS, grade, review};
use crate::workflows::papers::record::{FILE_NAME, Record};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    /// The folder that `evotutor papers` made, or its set.json
    papers: PathBuf,
    /// CSV with a row for each student and the columns of answers-template.csv
    answers: PathBuf,
    /// Of the feedback and the report
    #[arg(long, value_enum, default_value = "html")]
    format: Layout,
    #[command(flatten)]
    folder: Folder,
}

impl Options {
    pub fn run(self) -> Outcome {
        let path = if self.papers.is_dir() { self.papers.join(FILE_NAME) } else { self.papers.clone() };
        let (record, answers) =
            (Record::read(&Source::read_data(&path)?)?, Source::read_data(&self.answers)?);
        self.folder.check()?;
        // The marks that a person has written there are read before the file is replaced.
        let reviewed = self.folder.path().join(review::FILE_NAME);
        let decisions = if reviewed.exists() {
            review::read(&record, &Source::read_data(&reviewed)?)?
        } else {
            Default::default()
        };
        let grades = match with_bar(|watch| grade(&record, &answers, &decisions, watch)) {
            Ok(grades) => grades,
            Err(errors) => {
                errors.iter().for_each(complain);
                let more = if errors.len() >= MOST_FAULTS { " or more" } else { "" };
                tell(&format!(
                    "Nothing was marked: {} has {}{more}.",
                    answers.name(),
                    count(errors.len(), "fault")
                ));
                return Ok(ExitCode::from(BAD_INPUT));
            }
        };
        self.folder.write(&grades.files(self.format))?;
        let mut lines = grades.summary();
        if grades.waiting() > 0 {
            lines.push("Fill in its `marks` column, and run this again with --force.".into());
        }
        lines.push(format!(
            "Wrote marks.csv, the report and each student's feedback in {}.",
            self.folder.path().display()
        ));
        print_lines(&lines)
    }
}
