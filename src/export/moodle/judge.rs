//! Putting answers to our own marker, which works the whole lesson for each call.

use crate::lesson::{Answers, Lesson, Mark, Verdict};
use indexmap::{IndexMap, IndexSet};
use std::cell::RefCell;
use std::collections::HashMap;

/// Marking several answers together takes four passes, so only many are worth it.
const LEAST_BATCH: usize = 16;
/// The marks of one round decide which answers are tried in the next.
const REHEARSALS: usize = 2;

pub type Marker<'a> = &'a dyn Fn(&Answers) -> IndexMap<String, Mark>;

pub struct Judge<'a> {
    marker: Marker<'a>,
    /// By id and answer.
    marks: HashMap<(String, String), Mark>,
    /// In a rehearsal nothing is marked, and the answers to each id are noted here.
    noted: Option<RefCell<IndexMap<String, IndexSet<String>>>>,
}

impl<'a> Judge<'a> {
    /// Learns which answers `rehearse` will ask about, and marks those of many questions in one call.
    pub fn new(lesson: &Lesson, marker: Marker<'a>, rehearse: impl Fn(&Self)) -> Self {
        let mut judge = Self { marker, marks: HashMap::new(), noted: None };
        for _ in 0..REHEARSALS {
            judge.noted = Some(RefCell::default());
            rehearse(&judge);
            let mut batches: HashMap<(usize, usize), Answers> = HashMap::new();
            for (id, texts) in judge.noted.take().unwrap_or_default().into_inner() {
                // Of two results with as many sources, neither is worked out from the other.
                let sources = lesson.sources(&id).len();
                for (turn, text) in texts.into_iter().enumerate() {
                    batches.entry((sources, turn)).or_default().insert(id.clone(), text);
                }
            }
            for batch in batches.into_values().filter(|batch| batch.len() >= LEAST_BATCH) {
                let marks =
                    marker(&batch).into_iter().filter(|(_, mark)| mark.verdict != Verdict::FollowThrough);
                judge.marks.extend(marks.map(|(id, mark)| ((id.clone(), batch[&id].clone()), mark)));
            }
        }
        judge
    }

    pub fn mark(&self, id: &str, text: &str) -> Option<Mark> {
        match (self.marks.get(&(id.into(), text.into())), &self.noted) {
            (Some(mark), _) => Some(mark.clone()),
            (None, Some(noted)) => {
                noted.borrow_mut().entry(id.into()).or_default().insert(text.into());
                None
            }
            (None, None) => (self.marker)(&Answers::from([(id.into(), text.into())])).swap_remove(id),
        }
    }

    /// Whether the answer to `id` earns its mark beside the other answers. In a rehearsal it does.
    pub fn accepts(&self, answers: &Answers, id: &str) -> bool {
        self.noted.is_some()
            || (self.marker)(answers).get(id).is_some_and(|mark| mark.verdict.earns_the_mark())
    }
}
