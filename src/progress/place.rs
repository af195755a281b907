//! Which exercise an answer counts towards, and where the student left off.

use super::{Answer, Outcome, now};
use crate::lesson::practice::Practice;
use crate::lesson::{Lesson, Mark, Part};
use crate::notation::source::Source;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// It stays the same through variants and edits.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// A bundled id, a file's full path, or `new KIND`.
    pub exercise: String,
    #[serde(default)]
    pub is_file: bool,
    /// Whether only some of the exercise's questions are asked, as in revision.
    #[serde(default)]
    pub is_excerpt: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Place {
    pub origin: Origin,
    pub title: String,
    /// The problem as it was on screen, which may be a variant.
    pub text: String,
    pub practice: Practice,
    pub is_finished: bool,
}

impl Origin {
    pub fn of(source: &Source) -> Self {
        let path = source.path().map(|path| path.canonicalize().unwrap_or_else(|_| path.into()));
        Self {
            is_file: path.is_some(),
            exercise: path.map_or(source.name().into(), |path| path.to_string_lossy().into()),
            is_excerpt: false,
        }
    }

    pub fn generated(kind: &str) -> Self {
        Self { exercise: format!("new {kind}"), is_file: false, is_excerpt: false }
    }

    /// This text in the exercise's place, so that it finds the files beside it.
    pub fn source(&self, text: &str) -> Source {
        let source = Source::new(&self.exercise, text);
        if self.is_file { source.moved_to(Path::new(&self.exercise)) } else { source }
    }

    pub fn answer(
        &self,
        lesson: &Lesson,
        id: &str,
        outcome: Outcome,
        mark: Option<&Mark>,
    ) -> Answer<'static> {
        let is_self_marked = |part: &&Part| part.asks.is_empty() && !part.rubric.is_empty();
        let written = lesson.parts.iter().filter(is_self_marked).map(|part| format!("part.{}", part.label));
        let questions: Vec<String> = lesson.asked().map(String::from).chain(written).collect();
        let number = questions.iter().position(|question| question == id).filter(|_| !self.is_excerpt);
        Answer {
            at: now(),
            exercise: self.exercise.clone().into(),
            kind: lesson.kind.into(),
            question: id.to_string().into(),
            number: number.and_then(|at| u16::try_from(at + 1).ok().zip(questions.len().try_into().ok())),
            outcome,
            mistake: mark.and_then(|mark| Some((mark.mistake?.into(), mark.feedback.clone()))),
        }
    }
}
