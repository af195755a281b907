//! The paper file: a title, and the exercises with their marks.

use crate::base::difficulty::Difficulty;
use crate::base::ratio::Ratio;
use crate::base::work::Progress;
use crate::catalogue;
use crate::key;
use crate::notation::document::Document;
use crate::notation::fault::{Fault, InputError};
use crate::notation::shape::Exact;
use crate::notation::source::Source;
use crate::topics::variant::generate;
use crate::topics::{Exercise, topic};
use num_traits::Signed;
use serde::Deserialize;

const MOST_QUESTIONS: usize = 100;
const EXAMPLE: &str = "add [[questions]], each with an `exercise` or a `kind`, and its `marks`";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    title: Option<String>,
    #[serde(default)]
    instructions: String,
    seed: Option<u64>,
    #[serde(default)]
    questions: Vec<QuestionKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuestionKeys {
    exercise: Option<String>,
    kind: Option<String>,
    difficulty: Option<Difficulty>,
    marks: Option<Exact>,
    vary: Option<bool>,
}

pub struct Plan {
    pub title: String,
    /// Markdown.
    pub instructions: String,
    pub seed: u64,
    pub questions: Vec<Question>,
}

pub struct Question {
    /// What every student's version is a variant of.
    pub model: Exercise,
    /// In place of the exercise's own.
    pub marks: Option<Ratio>,
    pub varies: bool,
}

impl Plan {
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let document = Document::parse(source.text()).map_err(|fault| fault.locate(source))?;
        if document.string("kind").is_some() {
            return Err(Fault::new(
                "this is an exercise, and not a paper file",
                format!("in a new file, {EXAMPLE}"),
            )
            .at(key!["kind"])
            .locate(source));
        }
        let keys: Keys = document.read().map_err(|fault| fault.locate(source))?;
        if !(1..=MOST_QUESTIONS).contains(&keys.questions.len()) {
            return Err(Fault::new(format!("a paper has from 1 to {MOST_QUESTIONS} questions"), EXAMPLE)
                .locate(source));
        }
        let seed = keys.seed.unwrap_or(1);
        let questions = keys.questions.iter().enumerate().map(|(index, keys)| keys.load(index, seed, source));
        Ok(Self {
            title: keys.title.unwrap_or("Questions".into()),
            instructions: keys.instructions,
            seed,
            questions: questions.collect::<Result<_, _>>()?,
        })
    }
}

impl QuestionKeys {
    fn load(&self, index: usize, seed: u64, paper: &Source) -> Result<Question, InputError> {
        let at = |key: &str, fault: Fault| fault.at(key!["questions", index, key]).locate(paper);
        let progress = Progress::default();
        let model = match (&self.exercise, &self.kind, self.difficulty) {
            (Some(name), None, None) => {
                let beside = paper.folder().join(name);
                let is_bundled = !beside.exists() && !name.contains(['.', '/', '\\']) && name != "-";
                let source = if is_bundled { catalogue::find(name.as_ref()) } else { Source::read(&beside) };
                Exercise::load(source.map_err(|fault| at("exercise", fault))?, &progress)?
            }
            (None, Some(kind), difficulty) => {
                let topic = topic(kind).map_err(|fault| at("kind", fault))?;
                let seed = super::seed_for(seed, &format!("question {index}"));
                let made = generate(topic, seed, difficulty.unwrap_or(Difficulty::Exam), &progress)?;
                // Without its heading it is varied, where it would be made afresh in another style.
                let text = made.source.text().split_once('\n').map_or("", |(_, rest)| rest);
                Exercise::load(made.source.with_text(text), &progress)?
            }
            (Some(_), None, Some(_)) => {
                return Err(at(
                    "difficulty",
                    Fault::new("`difficulty` goes with `kind`", "remove it: an exercise has its own"),
                ));
            }
            _ => {
                return Err(at(
                    "kind",
                    Fault::new("a question needs either `exercise` or `kind`", "give exactly one of them"),
                ));
            }
        };
        let marks = self.marks.clone().map(|marks| marks.0);
        if marks.as_ref().is_some_and(|marks| !marks.is_positive()) {
            return Err(at("marks", Fault::new("a question is worth nothing", "give it more than 0 marks")));
        }
        Ok(Question { model, marks, varies: self.vary.unwrap_or(true) })
    }
}
