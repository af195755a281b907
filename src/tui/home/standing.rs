//! What the home screen shows of the student's progress, worked out once and not for every frame.

use crate::catalogue::{self, Entry};
use crate::progress::{self, Counts, Origin, Skill, Store, revise};

const MOST_LISTED: usize = 6;

#[derive(Default)]
pub struct Standing {
    pub next: Next,
    /// By entry: the mastery and the answers of each that has been tried.
    pub exercises: Vec<Option<(f32, Counts)>>,
    pub is_first_run: bool,
    /// How many skills need work, and the most pressing with whether each is weak.
    pub wanted: usize,
    pub skills: Vec<(String, bool)>,
    pub mistakes: Vec<String>,
    /// What is left of an unfinished exam.
    pub exam_seconds: Option<u64>,
}

pub enum Next {
    /// The entry to start with.
    First(usize),
    /// The title of an unfinished exercise.
    Resume(String),
    /// The entry that follows a finished one.
    After(usize),
}

impl Default for Next {
    fn default() -> Self {
        Self::First(0)
    }
}

impl Standing {
    pub fn new(entries: &[Entry], store: &Store) -> Self {
        let ids: Vec<String> = entries.iter().map(|entry| Origin::of(&entry.source).exercise).collect();
        let history = store.history();
        let tried = |id| history.exercises.get::<String>(id).map(|own| (own.mastery(), own.counts));
        let exercises: Vec<_> = ids.iter().map(tried).collect();
        let next = match store.place() {
            Some(place) if !place.is_finished => Next::Resume(place.title.clone()),
            None if history.exercises.is_empty() => Next::First(starter(entries)),
            place => {
                let last = place.and_then(|place| ids.iter().position(|id| *id == place.origin.exercise));
                let onwards = (0..ids.len()).map(|step| (last.map_or(0, |at| at + 1) + step) % ids.len());
                let mastery = |at: &usize| exercises[*at].map_or(-1.0, |(mastery, _)| mastery);
                Next::After(onwards.min_by(|a, b| mastery(a).total_cmp(&mastery(b))).unwrap_or(0))
            }
        };
        let (wanted, mistakes) = (revise::wanted(history, progress::now()), history.recurring_mistakes());
        let mistakes = mistakes.iter().take(MOST_LISTED / 2);
        let label = |skill: &Skill| {
            let own = ids.iter().position(|id| *id == skill.name).filter(|_| !skill.is_quantity);
            own.map_or_else(|| skill.label(), |at| entries[at].title.clone())
        };
        Self {
            is_first_run: matches!(next, Next::First(_)),
            next,
            exercises,
            wanted: wanted.len(),
            skills: wanted.iter().take(MOST_LISTED).map(|skill| (label(skill), skill.is_weak())).collect(),
            mistakes: mistakes
                .map(|(_, mistake)| format!("{} times: {}", mistake.times, mistake.feedback))
                .collect(),
            exam_seconds: history
                .exam
                .as_ref()
                .filter(|exam| !exam.is_handed_in)
                .map(|exam| exam.seconds_left()),
        }
    }
}

/// What the first lecture opens with, if it is among these.
fn starter(entries: &[Entry]) -> usize {
    let lectures = catalogue::lectures();
    let opener = lectures.first().and_then(|lecture| lecture.opener(entries));
    entries.iter().position(|entry| Some(&entry.id) == opener.as_ref()).unwrap_or(0)
}
