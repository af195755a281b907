//! A skill is one quantity of one kind, such as the APFD of a prioritisation. FSRS says when it is due.

use super::history::Counts;
use super::{Answer, Outcome};
use fsrs::{FSRS, FSRS6_DEFAULT_DECAY, FSRSItem, FSRSReview, current_retrievability};
use indexmap::IndexMap;

const DAY: f32 = 86_400.0;
/// Answers with less than this between them are one review.
const PAUSE_SECONDS: u64 = 3600;
/// A skill is due once the chance of recalling it has fallen to this.
const RETENTION: f32 = 0.9;
/// The weight of the newest answer. From nothing, three unaided ones in a row make a skill sound.
const LEARNING_RATE: f32 = 0.4;
const SOUND: f32 = 0.75;
/// A mistake is outgrown after this many unaided answers since it was last made.
const OUTGROWN_AFTER: usize = 5;

#[derive(Debug)]
pub struct Skill {
    pub kind: String,
    /// The quantity. Choices and answers in words have none, and go by their exercise's id.
    pub name: String,
    pub is_quantity: bool,
    /// Where it was last practised.
    pub exercise: String,
    pub counts: Counts,
    /// From 0 to 1: a mean of what the answers earned, in which the later ones weigh more.
    pub mastery: f32,
    mistakes: IndexMap<String, Mistake>,
    reviews: Vec<Review>,
}

#[derive(Debug, Default)]
pub struct Mistake {
    pub name: String,
    pub times: usize,
    /// What was said of it last time.
    pub feedback: String,
    unaided_before: usize,
}

#[derive(Debug)]
struct Review {
    at: u64,
    credit: f32,
    answers: f32,
}

impl Skill {
    pub(super) fn name_of<'a>(answer: &'a Answer) -> &'a str {
        match quantity(&answer.question) {
            "part" => &answer.exercise,
            quantity => quantity,
        }
    }

    pub(super) fn new(first: &Answer) -> Self {
        Self {
            kind: first.kind.to_string(),
            name: Self::name_of(first).into(),
            is_quantity: quantity(&first.question) != "part",
            exercise: String::new(),
            counts: Counts::default(),
            mastery: first.outcome.credit(),
            mistakes: IndexMap::new(),
            reviews: vec![],
        }
    }

    pub(super) fn add(&mut self, answer: &Answer) {
        let credit = answer.outcome.credit();
        self.counts.add(answer.outcome);
        self.mastery += LEARNING_RATE * (credit - self.mastery);
        (*answer.exercise).clone_into(&mut self.exercise);
        match self.reviews.last_mut().filter(|last| answer.at < last.at.saturating_add(PAUSE_SECONDS)) {
            Some(last) => {
                *last = Review {
                    at: last.at.max(answer.at),
                    credit: last.credit + credit,
                    answers: last.answers + 1.0,
                }
            }
            None => self.reviews.push(Review { at: answer.at, credit, answers: 1.0 }),
        }
        if let Some((name, feedback)) = answer.mistake.clone().filter(|_| answer.outcome == Outcome::Wrong) {
            let mistake = self.mistakes.entry(name.clone()).or_default();
            *mistake =
                Mistake { name, feedback, times: mistake.times + 1, unaided_before: self.counts.unaided };
        }
    }

    /// `early coverage (prioritisation)`.
    pub fn label(&self) -> String {
        let name = if self.is_quantity { self.name.replace('_', " ") } else { self.name.clone() };
        format!("{name} ({})", self.kind)
    }

    pub(super) fn mistakes(&self) -> impl Iterator<Item = &Mistake> {
        self.mistakes.values().filter(|mistake| self.counts.unaided < mistake.unaided_before + OUTGROWN_AFTER)
    }

    pub fn is_weak(&self) -> bool {
        self.mastery < SOUND
    }

    pub fn is_due(&self, now: u64) -> bool {
        self.recall(now) <= RETENTION
    }

    /// The chance of recalling it now, by FSRS-6 with its default weights.
    pub fn recall(&self, now: u64) -> f32 {
        let days = |from: u64, to: u64| to.saturating_sub(from) as f32 / DAY;
        let mut last = self.reviews[0].at;
        let review = |review: &Review| FSRSReview {
            rating: review.rating(),
            delta_t: days(std::mem::replace(&mut last, review.at), review.at).round() as u32,
        };
        let item = FSRSItem { reviews: self.reviews.iter().map(review).collect() };
        let memory = FSRS::default().memory_state(item, None);
        memory.map_or(0.0, |memory| current_retrievability(memory, days(last, now), FSRS6_DEFAULT_DECAY))
    }
}

impl Review {
    /// FSRS's again, hard and good.
    fn rating(&self) -> u32 {
        match self.credit / self.answers {
            ..0.5 => 1,
            0.85.. => 3,
            _ => 2,
        }
    }
}

pub(super) fn quantity(id: &str) -> &str {
    id.split_once('.').map_or(id, |(quantity, _)| quantity)
}
