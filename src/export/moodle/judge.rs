//! Putting answers to our own marker, which works the whole lesson for each call.

use crate::lesson::{Answers, FreeChoices, Mark, Teach, mark, mark_each};
use indexmap::{IndexMap, IndexSet};
use std::cell::RefCell;
use std::collections::HashMap;

/// The marks of one round decide which answers are tried in the next.
const REHEARSALS: usize = 2;

pub struct Judge<'a> {
    teach: Teach<'a>,
    /// By id and answer.
    marks: HashMap<(String, String), Mark>,
    /// In a rehearsal nothing is marked, and the answers to each id are noted here.
    noted: Option<RefCell<IndexMap<String, IndexSet<String>>>>,
}

impl<'a> Judge<'a> {
    /// Learns which answers `rehearse` will ask about, and marks one for each question in every call.
    pub fn new(teach: Teach<'a>, rehearse: impl Fn(&Self)) -> Self {
        let mut judge = Self { teach, marks: HashMap::new(), noted: None };
        for _ in 0..REHEARSALS {
            judge.noted = Some(RefCell::default());
            rehearse(&judge);
            let mut batches: HashMap<usize, Answers> = HashMap::new();
            for (id, texts) in judge.noted.take().unwrap_or_default().into_inner() {
                for (turn, text) in texts.into_iter().enumerate() {
                    batches.entry(turn).or_default().insert(id.clone(), text);
                }
            }
            for batch in batches.into_values() {
                let marks = mark_each(teach, &batch).into_iter();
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
            (None, None) => mark_each(self.teach, &Answers::from([(id.into(), text.into())])).swap_remove(id),
        }
    }

    /// Whether the answer to `id` earns its mark beside the other answers. In a rehearsal it does.
    pub fn accepts(&self, answers: &Answers, id: &str) -> bool {
        let marks = || mark(self.teach, answers, FreeChoices::FromFile);
        self.noted.is_some() || marks().get(id).is_some_and(|mark| mark.verdict.earns_the_mark())
    }
}
