//! The records summed up, by exercise and by skill.

use super::exam::Sitting;
use super::{Answer, Mistake, Outcome, Record, Skill};
use indexmap::IndexMap;
use serde::Serialize;

#[derive(Default)]
pub struct History {
    /// By id, whether or not the catalogue still has it.
    pub exercises: IndexMap<String, Practised>,
    /// By kind, and then by name.
    skills: IndexMap<String, IndexMap<String, Skill>>,
    /// The latest mock exam.
    pub exam: Option<Sitting>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub unaided: usize,
    pub assisted: usize,
    pub revealed: usize,
    pub wrong: usize,
}

#[derive(Debug, Default)]
pub struct Practised {
    pub counts: Counts,
    /// What each question earned when it was last answered.
    credits: Vec<f32>,
}

impl History {
    pub fn add(&mut self, record: &Record) {
        match record {
            Record::Answer(answer) => {
                slot(&mut self.exercises, &answer.exercise, Practised::default).add(answer);
                let (name, of_kind) =
                    (Skill::name_of(answer), slot(&mut self.skills, &answer.kind, IndexMap::new));
                slot(of_kind, name, || Skill::new(answer)).add(answer);
            }
            Record::ExamSet { exam, minutes, problems } => {
                self.exam = Some(Sitting::new(*exam, *minutes, problems.clone()))
            }
            _ => self.exam.iter_mut().for_each(|sitting| sitting.add(record)),
        }
    }

    pub fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.skills.values().flat_map(IndexMap::values)
    }

    /// Every answer and wrong try.
    pub fn answers(&self) -> usize {
        let total = |Counts { unaided, assisted, revealed, wrong }| unaided + assisted + revealed + wrong;
        self.exercises.values().map(|exercise| total(exercise.counts)).sum()
    }

    /// The mistakes that were made more than once and are not yet outgrown, the most frequent first.
    pub fn recurring_mistakes(&self) -> Vec<(&Skill, &Mistake)> {
        let all = self.skills().flat_map(|skill| skill.mistakes().map(move |mistake| (skill, mistake)));
        let mut recurring: Vec<_> = all.filter(|(_, mistake)| mistake.times > 1).collect();
        recurring.sort_by_key(|(_, mistake)| std::cmp::Reverse(mistake.times));
        recurring
    }
}

impl Practised {
    /// From 0 to 1. A question counts as it last went, and as nothing until it is answered.
    pub fn mastery(&self) -> f32 {
        self.credits.iter().fold(0.0, |sum, credit| sum + credit) / self.credits.len().max(1) as f32
    }

    fn add(&mut self, answer: &Answer) {
        self.counts.add(answer.outcome);
        if let Some((number, of)) = answer.number.filter(|(number, of)| (1..=*of).contains(number)) {
            self.credits.resize(of.into(), 0.0);
            self.credits[usize::from(number) - 1] = answer.outcome.credit();
        }
    }
}

impl Counts {
    pub(super) fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Unaided => &mut self.unaided,
            Outcome::Assisted => &mut self.assisted,
            Outcome::Revealed => &mut self.revealed,
            Outcome::Wrong => &mut self.wrong,
        } += 1;
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} unaided, {} assisted, {} revealed", self.unaided, self.assisted, self.revealed)
    }
}

/// As `entry`, but the key is copied only the first time.
fn slot<'a, T>(map: &'a mut IndexMap<String, T>, key: &str, new: impl FnOnce() -> T) -> &'a mut T {
    let index = map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.into(), new()).0);
    &mut map[index]
}
