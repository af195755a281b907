//! A file, loaded: the one door through which every command and screen reaches a topic.

use super::{Problem, Reading, TOPICS, Topic, topic};
use crate::base::words;
use crate::base::work::Progress;
use crate::key;
use crate::lesson::handout::Handout;
use crate::lesson::{self, Answers, Depth, FreeChoices, Lesson, Mark, Paper, Sheet};
use crate::notation::document::Document;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;
use indexmap::IndexMap;

const NOT_AN_EXERCISE: &str = "to paste in a matrix or code, run `evotutor check` with no file; or copy the \
                               form of a file from `evotutor new prioritisation`, or any other kind";

pub struct Exercise {
    pub source: Source,
    pub topic: &'static Topic,
    pub(super) paper: Paper,
    pub(super) problem: Box<dyn Problem>,
}

impl Exercise {
    pub fn load(source: Source, progress: &Progress) -> Result<Self, InputError> {
        Self::load_with_seed(source, None, progress)
    }

    /// `seed` takes the place of the file's.
    pub fn load_with_seed(
        source: Source,
        seed: Option<u64>,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        Self::read(&source, seed, progress).map_err(|fault| fault.locate(&source))
    }

    fn read(source: &Source, seed: Option<u64>, progress: &Progress) -> Result<Self, Fault> {
        let mut document = Document::parse(source.text()).map_err(|mut fault| {
            if !source.text().contains("kind") {
                fault.remedy = NOT_AN_EXERCISE.into();
            }
            fault
        })?;
        let kind = document.string("kind").ok_or_else(|| {
            let kinds = words::or(TOPICS.iter().map(|topic| topic.kind));
            Fault::new(
                "the file does not say its `kind`",
                format!("start it with kind = \"…\", naming {kinds}"),
            )
        })?;
        let topic = topic(kind).map_err(|fault| fault.at(key!["kind"]))?;
        topic.schemas().iter().for_each(|schema| document.expect(schema));
        document.check_keys()?;
        let paper: Paper = document.read()?;
        paper.validate()?;
        let problem = (topic.load)(&Reading {
            document: &document,
            source,
            seed: seed.unwrap_or(paper.seed()),
            progress,
        })?;
        let exercise = Self { source: source.clone(), topic, paper, problem };
        if exercise.paper.ask.is_some() || !exercise.paper.parts.is_empty() {
            exercise.paper.arrange(&mut exercise.work(Depth::Results, &Answers::new()))?;
        }
        Ok(exercise)
    }

    /// The lesson, going on with the valid choices among `answers`, such as a free offspring.
    pub fn lesson(&self, depth: Depth, answers: &Answers) -> Lesson {
        let mut lesson = self.work(depth, answers);
        // Loading has shown that the parts can be arranged, and no answer changes which results exist.
        let _ = self.paper.arrange(&mut lesson);
        lesson
    }

    /// The question paper of a whole lesson of this exercise.
    pub fn handout(&self, lesson: &Lesson) -> Handout {
        Handout::new(lesson, &|answers| {
            let mut sheet = Sheet::following(Depth::Steps, answers);
            self.teach(&mut sheet);
            sheet.into_lesson()
        })
    }

    pub fn contest(&self) -> Option<&super::Contest> {
        self.problem.contest()
    }

    pub fn mark(&self, answers: &Answers, free: FreeChoices) -> IndexMap<String, Mark> {
        lesson::mark(&|sheet| self.teach(sheet), answers, free)
    }

    fn work(&self, depth: Depth, answers: &Answers) -> Lesson {
        let mut sheet = Sheet::new(depth, answers);
        self.teach(&mut sheet);
        let mut lesson = sheet.into_lesson();
        (lesson.kind, lesson.title) = (self.topic.kind, self.topic.name.into());
        lesson
    }

    pub fn teach(&self, sheet: &mut Sheet) {
        self.paper.announce(sheet);
        self.problem.teach(sheet);
        self.paper.ask_choices(sheet);
    }
}
