//! `evotutor export`

use super::output::Output;
use super::{Outcome, tell};
use crate::base::words;
use crate::base::work::Progress;
use crate::catalogue;
use crate::export::Layout;
use crate::export::document::{Document, Reader, Section};
use crate::export::moodle::{Bank, Entry};
use crate::lesson::{Answers, Depth, Sheet};
use crate::notation::fault::Fault;
use crate::topics::Exercise;
use indexmap::IndexMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// Files, folders or bundled ids. Each is one question of the paper
    #[arg(value_name = "EXERCISE", required = true)]
    exercises: Vec<PathBuf>,
    /// The default follows the name of the output file, or else is markdown
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the worked solutions. Moodle shows them once a question is answered
    #[arg(long)]
    solutions: bool,
    /// The heading of the paper
    #[arg(long)]
    title: Option<String>,
    /// Use this seed in place of each file's
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    /// One file that needs nothing else
    Html,
    /// The exam class, for xelatex
    Latex,
    /// Moodle XML, for a question bank
    Moodle,
}

impl Options {
    pub fn run(self) -> Outcome {
        let format = self.format()?;
        let load =
            |entry: catalogue::Entry| Exercise::load_with_seed(entry.source, self.seed, &Progress::default());
        let all: Vec<Exercise> =
            catalogue::gather(&self.exercises)?.into_iter().map(load).collect::<Result<_, _>>()?;
        let layout = match format {
            Format::Markdown => Layout::Markdown,
            Format::Html => Layout::Html,
            Format::Latex => Layout::Latex,
            Format::Moodle => return self.write_bank(&all),
        };
        let section = |(exercise, number): (&Exercise, usize)| {
            let lesson = exercise.lesson(Depth::Steps, &Answers::new());
            match self.solutions {
                true => Section::solutions(number, &lesson),
                false => Section::questions(number, &exercise.handout(&lesson)),
            }
        };
        let sections: Vec<Section> = all.iter().zip(1..).map(section).collect();
        let (title, reader) = match (&self.title, self.solutions) {
            (Some(title), true) => (format!("{title}: solutions"), Reader::Anyone),
            (None, true) => ("Solutions".into(), Reader::Anyone),
            (title, false) => (title.clone().unwrap_or("Questions".into()), Reader::Candidate),
        };
        self.output.write(&layout.file(&Document {
            title,
            reader,
            preface: vec![],
            sections: sections.iter().collect(),
        }))
    }

    fn format(&self) -> Result<Format, Fault> {
        let extension =
            self.output.path().and_then(|path| path.extension()).map(|it| it.to_ascii_lowercase());
        match (self.format, extension.as_ref().and_then(|extension| extension.to_str())) {
            (Some(format), _) => Ok(format),
            (_, None | Some("md" | "markdown" | "txt")) => Ok(Format::Markdown),
            (_, Some("html" | "htm")) => Ok(Format::Html),
            (_, Some("tex")) => Ok(Format::Latex),
            (_, Some("xml")) => Ok(Format::Moodle),
            (_, Some(other)) => Err(Fault::new(
                format!("no format ends in .{other}"),
                "name a .md, .html, .tex or .xml file, or give `--format`; for a PDF, print the HTML",
            )),
        }
    }

    fn write_bank(&self, all: &[Exercise]) -> Outcome {
        let mut bank = Bank::default();
        for (exercise, number) in all.iter().zip(1..) {
            let lesson = &exercise.lesson(Depth::Steps, &Answers::new());
            let handout = &exercise.handout(lesson);
            let teach = &|sheet: &mut Sheet| exercise.teach(sheet);
            bank.add(&Entry { number, lesson, handout, teach, with_solutions: self.solutions });
            if bank.is_too_large() {
                let cause = format!("the question bank would be larger than {} MB", Bank::MOST_MEGABYTES);
                let remedy =
                    "each question repeats its problem, so export fewer exercises, or `ask` for less";
                return Err(Fault::new(cause, remedy).into());
            }
        }
        let outcome = self.output.write(&bank.finish())?;
        let mut by_reason: IndexMap<&str, Vec<&String>> = IndexMap::new();
        bank.essays.iter().for_each(|(name, reason)| by_reason.entry(reason).or_default().push(name));
        if !by_reason.is_empty() {
            tell("Moodle cannot mark these, so each is an essay question, with notes for its marker:");
        }
        by_reason
            .iter()
            .for_each(|(reason, names)| tell(&format!("  {}: {reason}", words::join(names, ", "))));
        Ok(outcome)
    }
}
