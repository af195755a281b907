//! `evotutor check`

use super::{Format, Launch, NOT_RIGHT, Outcome, load, print, print_json};
use crate::base::words;
use crate::catalogue;
use crate::export::{json, text};
use crate::lesson::{Answers, Depth, FreeChoices, Lesson, Verdict};
use crate::notation::document::Document;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::{Source, normalise};
use crate::tui::{Mode, Start};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    /// Without one, Check mode asks for the problem
    exercise: Option<PathBuf>,
    /// An answer to any result id; may be given many times
    #[arg(long = "answer", value_name = "ID=TEXT", requires = "exercise")]
    answer: Vec<String>,
    /// A TOML file of id = answer
    #[arg(long, value_name = "FILE", requires = "exercise")]
    answers: Option<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Use this seed in place of the file's
    #[arg(long)]
    seed: Option<u64>,
}

impl Options {
    pub fn run(self, launch: &Launch) -> Outcome {
        let Some(name) = &self.exercise else { return launch.open(Start::OwnProblem) };
        if self.answer.is_empty() && self.answers.is_none() {
            return launch.open(Start::Open(Mode::Check, vec![catalogue::find(name)?]));
        }
        let exercise = load(name, self.seed)?;
        let lesson = exercise.lesson(Depth::Questions, &Answers::new());
        let mut answers =
            self.answers.as_deref().map_or_else(|| Ok(Answers::new()), |path| read_file(path, &lesson))?;
        for written in &self.answer {
            let (id, text) = split(&normalise(written.clone()), &lesson)?;
            answers.insert(id, text);
        }
        let marks = exercise.mark(&answers, FreeChoices::Awaited);
        match self.format {
            Format::Text => print(&launch.appearance.spell(text::marks(&lesson, &answers, &marks)))?,
            Format::Json => print_json(&json::Marks { marks: &marks })?,
        };
        Ok(if marks.values().all(|mark| mark.verdict == Verdict::Correct) {
            ExitCode::SUCCESS
        } else {
            ExitCode::from(NOT_RIGHT)
        })
    }
}

/// An id can hold `=`, so the longest one that the lesson has is meant.
fn split(written: &str, lesson: &Lesson) -> Result<(String, String), Fault> {
    let known = written
        .rmatch_indices('=')
        .find_map(|(at, _)| Some((lesson.resolve(written[..at].trim())?.into(), written[at + 1..].into())));
    known.ok_or_else(|| match written.split_once('=') {
        Some((id, _)) => unknown(id.trim(), lesson),
        None => Fault::new(format!("`{written}` is not an id and an answer"), "write it as --answer ID=TEXT"),
    })
}

fn read_file(path: &Path, lesson: &Lesson) -> Result<Answers, InputError> {
    let source = Source::read(path)?;
    let entries = Document::parse(source.text()).map_err(|fault| fault.locate(&source))?.flatten();
    if entries.is_empty() {
        return Err(Fault::new(
            "the file has no answers",
            "write a line for each, such as early_coverage.P1 = 0.7",
        )
        .locate(&source));
    }
    let answer = |(id, text, span): (String, String, _)| match lesson.resolve(&id) {
        Some(id) => Ok((id.to_string(), text)),
        None => Err(unknown(&id, lesson).spanning(Some(span)).locate(&source)),
    };
    entries.into_iter().map(answer).collect()
}

fn unknown(id: &str, lesson: &Lesson) -> Fault {
    let nearest = words::nearest(id, lesson.results.keys().map(String::as_str))
        .map(|id| format!("did you mean `{id}`? "));
    let remedy = format!(
        "{}`evotutor solve` lists the ids. {}",
        nearest.unwrap_or_default(),
        lesson.omissions.join(" ")
    );
    Fault::new(format!("this exercise has no result `{id}`"), remedy.trim_end())
}
