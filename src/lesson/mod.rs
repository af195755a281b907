//! The lesson: where every kind of exercise meets every output.
//!
//! A topic writes results and steps on a [`Sheet`]. The finished [`Lesson`] is walked along a
//! [`Route`], and [`Known`] hides whatever the reader has not reached.

pub mod animation;
mod chart;
mod choices;
pub mod figure;
pub mod forms;
mod graph;
pub mod handout;
pub mod knob;
mod known;
pub mod layers;
mod marking;
mod measure;
mod parts;
pub mod practice;
mod prose;
mod question;
mod route;
mod sheet;
mod sketch;
mod step;
mod value;

pub use known::Known;
pub use marking::{Answers, FreeChoices, Mark, Teach, Verdict, mark, mark_each, summarise};
pub use parts::{Paper, Part, PartKeys};
pub use prose::{Emphasis, Paragraph, ParagraphKind, Prose, Span};
pub use question::{Ask, OTHER_CONVENTION, Question, Slip};
pub use route::{Route, Stop, Visit};
pub use sheet::{Depth, Sheet};
pub use sketch::Sketch;
pub use step::{Step, View};
pub use value::Value;

use indexmap::IndexMap;
use std::collections::HashSet;

#[derive(Default)]
pub struct Lesson {
    pub kind: &'static str,
    pub title: String,
    pub results: IndexMap<String, Entry>,
    /// Results that would cost too much, as a sentence each.
    pub omissions: Vec<String>,
    pub parts: Vec<Part>,
    pub knobs: Vec<knob::Knob>,
    /// Empty below [`Depth::Steps`].
    pub attachments: Vec<Attachment>,
    /// Why these ids have no result, where that is known.
    omitted_ids: IndexMap<String, String>,
    opening: Vec<Step>,
    closing: Vec<Step>,
    /// What an exam would ask, for a file that does not say.
    usual_questions: Vec<String>,
}

/// A text file that goes with the worked solution, such as a test suite.
pub struct Attachment {
    /// A plain file name, with no folder.
    pub name: String,
    pub text: String,
}

pub struct Entry {
    pub value: Value,
    /// False where `value` is only a sample of a result too large to list.
    pub is_whole: bool,
    /// Empty at [`Depth::Results`].
    pub question: Question,
    /// The small steps that lead to the result.
    working: Vec<Step>,
    /// The step that asks for it and then gives it.
    explanation: Option<Step>,
    /// One of many alike, whose step is shown only where it is asked.
    is_routine: bool,
}

impl Lesson {
    /// Every result that `id` is worked out from, at any remove, in the order of the working.
    pub fn sources(&self, id: &str) -> Vec<&str> {
        self.new_sources(id, &mut HashSet::new())
    }

    /// The same, less those that an earlier call has `seen`.
    fn new_sources(&self, id: &str, seen: &mut HashSet<usize>) -> Vec<&str> {
        let (mut found, mut waiting) = (vec![], vec![id]);
        while let Some(next) = waiting.pop() {
            let used = self.uses(next).filter_map(|used| self.results.get_full(used));
            for (index, used, _) in used.filter(|(index, ..)| seen.insert(*index)) {
                found.push((index, used.as_str()));
                waiting.push(used);
            }
        }
        found.sort_unstable();
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// The results that `id` is directly worked out from.
    fn uses(&self, id: &str) -> impl Iterator<Item = &str> {
        self.results.get(id).into_iter().flat_map(|entry| &entry.question.uses).map(String::as_str)
    }

    /// The ids that are asked, in order.
    pub fn asked(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| &part.asks).map(String::as_str)
    }

    /// The id as the lesson spells it. A prefix stands for its only whole result, as `apfd` for `apfd.P1`.
    pub fn resolve(&self, written: &str) -> Option<&str> {
        let squash = |id: &str| id.to_lowercase().replace(' ', "");
        let (exact, squashed) = (self.results.get_key_value(written).map(|(id, _)| id), squash(written));
        let only_one = || {
            let prefix = format!("{squashed}.");
            let mut whole = (self.results.iter())
                .filter(|(id, entry)| !entry.question.is_detail && squash(id).starts_with(&prefix));
            whole.next().filter(|_| whole.next().is_none()).map(|(id, _)| id)
        };
        let loosely = || self.results.keys().find(|id| squash(id) == squashed);
        exact.or_else(loosely).or_else(only_one).map(String::as_str)
    }
}
