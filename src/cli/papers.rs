//! `evotutor papers`

use super::bar::with_bar;
use super::output::Folder;
use super::{Outcome, print};
use crate::base::words::{count, printable};
use crate::export::Layout;
use crate::lesson::handout::marks;
use crate::notation::source::Source;
use crate::workflows::papers::record::FILE_NAME;
use crate::workflows::papers::{Papers, Plan, TEMPLATE_NAME, class};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// A TOML file with a `title`, and [[questions]] that each have an `exercise` or a `kind`, and `marks`
    paper: PathBuf,
    /// The class list: CSV with a column `id`, `name` or both
    #[arg(long, value_name = "FILE")]
    class: PathBuf,
    /// The form of the output
    #[arg(long, value_enum, default_value = "html")]
    format: Layout,
    #[command(flatten)]
    folder: Folder,
}

impl Options {
    pub fn run(self) -> Outcome {
        let plan = Plan::read(&Source::read(&self.paper)?)?;
        let students = class::read(&Source::read_data(&self.class)?)?;
        self.folder.check()?;
        let papers = with_bar(|watch| Papers::set(plan, students, self.format, watch));
        self.folder.write(&papers.files())?;
        let (record, folder) = (&papers.record, self.folder.path().display());
        let mut lines = vec![format!(
            "Set {} of {} in {folder}.",
            count(record.papers.len(), "paper"),
            marks(&record.marks())
        )];
        for (question, number) in record.questions.iter().zip(1..) {
            let versions = match question.versions.len() {
                1 => "the same for everyone".into(),
                versions => count(versions, "version"),
            };
            lines.push(format!("  Q{number} {}: {versions}", question.title));
        }
        if papers.distinct() < record.papers.len() {
            lines.push(format!(
                "Some students share a paper: these questions give {}.",
                count(papers.distinct(), "different one")
            ));
        }
        lines.push(format!("Hand out papers/ alone: keys/ and {FILE_NAME} hold the answers."));
        lines.push(format!(
            "Fill in a copy of {TEMPLATE_NAME}, then: evotutor grade {folder} ANSWERS.csv -o marks"
        ));
        print_lines(&lines)
    }
}

pub(super) fn print_lines(lines: &[String]) -> Outcome {
    print(&printable(&(lines.join("\n") + "\n")))
}
