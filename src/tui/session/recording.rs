//! What a session adds to the student's progress, and taking one up again.

use super::Session;
use crate::lesson::practice::Practice;
use crate::lesson::{Mark, Visit};
use crate::progress::{Outcome, Place, Record};

impl Session {
    /// Where the student is, once they have done something here.
    pub fn place(&self) -> Option<Place> {
        self.practice.is_begun().then(|| Place {
            origin: self.origin.clone(),
            title: self.lesson.title.clone(),
            text: self.exercise.source.text().into(),
            practice: self.practice.clone(),
            is_finished: self.practice.first_open(&self.route).is_none(),
        })
    }

    /// Goes on from these answers, at the first question that they leave open.
    pub fn resume(&mut self, practice: Practice) {
        self.practice = practice;
        self.go_to(self.practice.first_open(&self.route).unwrap_or(self.route.stops.len()));
    }

    /// Goes to the start of a result's working, or without one to the part's model answer.
    pub fn go_to_working(&mut self, id: Option<&str>, part: usize) {
        let stops = &self.route.stops;
        let at = stops.iter().position(|stop| match id {
            Some(_) => stop.question.as_deref() == id,
            None => stop.visit == Visit::ModelAnswer(part),
        });
        self.go_to(at.or(stops.iter().position(|stop| stop.part == Some(part))).unwrap_or(0));
    }

    pub(super) fn note(&mut self, id: &str, outcome: Outcome, mark: Option<&Mark>) {
        self.records.push(Record::Answer(self.origin.answer(&self.lesson, id, outcome, mark)));
    }

    /// Reveals the open question, if there is one.
    pub(super) fn give_up(&mut self) {
        if let Some(id) = self.open_question().map(String::from) {
            self.practice.reveal(&id);
            self.note(&id, Outcome::Revealed, None);
        }
    }

    /// An answer in words counts once: as unaided if it made every point, and as assisted if some.
    pub(super) fn leave_rubric(&mut self, index: usize) {
        let (part, essay) = (&self.lesson.parts[index], self.practice.essay_mut(index));
        if !std::mem::replace(&mut essay.is_marked, true) && part.asks.is_empty() {
            let outcome = match essay.ticked.len() {
                0 => Outcome::Revealed,
                ticked if ticked < part.rubric.len() => Outcome::Assisted,
                _ => Outcome::Unaided,
            };
            self.note(&format!("part.{}", part.label), outcome, None);
        }
    }
}
