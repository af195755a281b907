//! What a reader may be shown so far.

use super::Lesson;
use std::collections::HashSet;

#[derive(Debug, Clone, Default)]
pub struct Known {
    is_everything: bool,
    shown: HashSet<String>,
    /// Questions that are still to be answered.
    withheld: HashSet<String>,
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
        let mut waiting: Vec<&str> = reached.into_iter().collect();
        let reached: HashSet<&str> = waiting.iter().copied().collect();
        let withheld: HashSet<String> =
            lesson.asked().filter(|id| !reached.contains(id)).map(Into::into).collect();
        waiting.extend(
            lesson.results.iter().filter(|(_, entry)| entry.question.is_given).map(|(id, _)| id.as_str()),
        );
        let uses = |id: &str| lesson.results.get(id).into_iter().flat_map(|entry| &entry.question.uses);
        let mut shown = HashSet::new();
        while let Some(id) = waiting.pop() {
            if !withheld.contains(id) && shown.insert(id.to_string()) {
                waiting.extend(uses(id).map(String::as_str));
            }
        }
        let wanted = asking.into_iter().flat_map(|id| uses(id).cloned().chain([id.to_string()])).collect();
        Self { is_everything: false, shown, withheld, wanted }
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
