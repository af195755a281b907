//! An exercise worked with a student's answers, off the drawing thread.

use crate::base::work::Progress;
use crate::lesson::{Answers, Depth, FreeChoices, Lesson, Mark};
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use crate::topics::Exercise;
use indexmap::IndexMap;
use std::sync::Arc;

pub struct Worked {
    pub exercise: Arc<Exercise>,
    pub lesson: Lesson,
    pub marks: IndexMap<String, Mark>,
}

impl Worked {
    /// The lesson goes on with those of the answers that are right.
    pub fn new(exercise: impl Into<Arc<Exercise>>, answers: &Answers, free: FreeChoices) -> Self {
        let exercise = exercise.into();
        let marks = if answers.is_empty() { IndexMap::new() } else { exercise.mark(answers, free) };
        Self { lesson: exercise.lesson(Depth::Steps, answers), exercise, marks }
    }

    pub fn unanswered(exercise: Exercise) -> Self {
        Self::new(exercise, &Answers::new(), FreeChoices::FromFile)
    }

    pub fn load(source: Source, progress: &Progress) -> Result<Self, InputError> {
        Exercise::load(source, progress).map(Self::unanswered)
    }
}
