//! What a reader may be shown so far.

use super::Lesson;
use std::collections::HashSet;

#[derive(Debug, Clone, Default)]
pub struct Known {
    is_everything: bool,
    shown: HashSet<String>,
    /// Questions that are still to be answered.
    withheld: HashSet<String>,
    /// Those of them that are given, or that a shown result is worked out from.
    overtaken: HashSet<String>,
    /// The open question and what it is directly made from.
    wanted: HashSet<String>,
}

impl Known {
    pub fn everything() -> Self {
        Self { is_everything: true, ..Self::default() }
    }

    /// A result is shown once it is reached, or once something worked out from it is, unless it
    /// is a question that is still to come.
    pub fn new<'a>(
        lesson: &'a Lesson,
        reached: impl IntoIterator<Item = &'a str>,
        asking: Option<&str>,
    ) -> Self {
        let wanted = asking.into_iter().flat_map(|id| lesson.uses(id).chain([id])).map(Into::into).collect();
        let mut known =
            Self { withheld: lesson.asked().map(Into::into).collect(), wanted, ..Self::default() };
        let givens = lesson.results.iter().filter(|(_, entry)| entry.question.is_given);
        givens.for_each(|(id, _)| known.show(lesson, id));
        reached.into_iter().for_each(|id| known.reach(lesson, id));
        known
    }

    pub(super) fn reach(&mut self, lesson: &Lesson, id: &str) {
        self.withheld.remove(id);
        self.overtaken.remove(id);
        self.show(lesson, id);
    }

    /// Whether everything that the shown results are worked out from is shown too.
    pub(super) fn is_closed(&self) -> bool {
        self.overtaken.is_empty()
    }

    fn show(&mut self, lesson: &Lesson, id: &str) {
        let mut waiting = vec![id];
        while let Some(id) = waiting.pop() {
            if self.withheld.contains(id) {
                self.overtaken.insert(id.into());
            } else if !self.shown.contains(id) {
                self.shown.insert(id.into());
                waiting.extend(lesson.uses(id));
            }
        }
    }

    pub fn shows(&self, id: &str) -> bool {
        self.is_everything || self.shown.contains(id)
    }

    pub fn withholds(&self, id: &str) -> bool {
        self.withheld.contains(id)
    }

    pub(super) fn is_wanted(&self, id: &str) -> bool {
        self.wanted.contains(id)
    }
}
