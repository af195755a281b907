//! The versions of one question, and who gets which.
//!
//! Versions are equally hard in this sense: each is the same exercise with other numbers, asks for
//! the same quantities in the same order, and has about as much to write.

use super::plan::Question;
use super::seed_for;
use crate::base::dice::Dice;
use crate::base::ratio::Ratio;
use crate::base::work::Progress;
use crate::lesson::handout::Handout;
use crate::lesson::{Answers, Depth, Lesson, Value};
use crate::topics::Exercise;
use crate::topics::variant::vary;
use rayon::prelude::*;
use std::collections::HashSet;

/// A prime, so that in a larger class two students share at most one question.
pub const MOST_VERSIONS: usize = 101;
/// Variants are tried this many at a time, however many cores there are.
const BATCH: usize = 8;
/// The search ends after this many batches in a row have given nothing new.
const PATIENCE: usize = 6;
const MOST_REDEALS: usize = 200;

pub struct Version {
    pub exercise: Exercise,
    pub lesson: Lesson,
    pub handout: Handout,
}

impl Version {
    /// With only the outline of its paper, which is enough to judge how hard it is.
    fn new(exercise: Exercise) -> Self {
        let lesson = exercise.lesson(Depth::Steps, &Answers::new());
        Self { exercise, handout: Handout::outline(&lesson), lesson }
    }

    fn worded(self, marks: Option<&Ratio>) -> Self {
        let handout = self.exercise.handout(&self.lesson);
        let marks = marks.cloned().unwrap_or_else(|| handout.marks());
        Self { handout: handout.worth(&marks), ..self }
    }

    /// For each task, its part and the quantity that it asks for.
    fn outline(&self) -> Vec<(usize, Option<&str>)> {
        let tasks = self
            .handout
            .parts
            .iter()
            .enumerate()
            .flat_map(|(at, part)| part.tasks.iter().map(move |task| (at, task)));
        tasks.map(|(at, task)| (at, task.id.as_deref().and_then(|id| id.split('.').next()))).collect()
    }

    /// How many numbers and names the answers hold.
    fn work(&self) -> usize {
        self.handout
            .tasks()
            .filter_map(|task| task.id.as_ref())
            .map(|id| size(&self.lesson.results[id].value))
            .sum()
    }

    fn is_as_hard_as(&self, model: &Self) -> bool {
        self.outline() == model.outline() && self.work().abs_diff(model.work()) <= 2 + model.work() / 5
    }
}

/// Up to `wanted` versions, or only the model where it does not vary. They go to `keep` a few at a time,
/// as thousands of whole lessons would not fit in memory.
pub fn make(question: Question, seed: u64, wanted: usize, mut keep: impl FnMut(Vec<Version>)) {
    let Question { model, marks, varies } = question;
    let model = Version::new(model);
    let (mut made, mut seen, mut idle) = (0, HashSet::new(), 0);
    let variant = |attempt: usize| {
        vary(&model.exercise, seed_for(seed, &format!("version {attempt}")), &Progress::default()).ok()
    };
    for first in (0..).step_by(BATCH).take_while(|_| varies) {
        let variants: Vec<Exercise> = (first..first + BATCH).into_par_iter().filter_map(variant).collect();
        let can_vary = !variants.is_empty();
        let fresh: Vec<Exercise> =
            variants.into_iter().filter(|it| seen.insert(it.source.text().to_string())).collect();
        let alike = fresh.into_par_iter().map(Version::new).filter(|it| it.is_as_hard_as(&model));
        let mut alike: Vec<Version> = alike.map(|it| it.worded(marks.as_ref())).collect();
        idle = if alike.is_empty() { idle + 1 } else { 0 };
        alike.truncate(wanted - made);
        made += alike.len();
        keep(alike);
        if made == wanted || idle == PATIENCE || !can_vary {
            break;
        }
    }
    if made == 0 {
        keep(vec![model.worded(marks.as_ref())]);
    }
}

/// For each student, the version of each question. A paper is repeated only where no other is found.
pub fn deal(students: usize, versions: &[usize], seed: u64) -> Vec<Vec<usize>> {
    let (mut dice, mut dealt) = (Dice::for_purpose(seed, "deal"), HashSet::new());
    let paper = |student: usize| {
        // Each round of the class steps through the questions' versions at a pace of its own.
        let pick = |(question, count): (usize, &usize)| (student + question * (student / count)) % count;
        let usual: Vec<usize> = versions.iter().enumerate().map(pick).collect();
        let others = std::iter::repeat_with(|| versions.iter().map(|&count| dice.below(count)).collect());
        let mut papers = std::iter::once(usual.clone()).chain(others.take(MOST_REDEALS));
        papers.find(|paper| dealt.insert(paper.clone())).unwrap_or(usual)
    };
    (0..students).map(paper).collect()
}

fn size(value: &Value) -> usize {
    match value {
        Value::Sequence(items) | Value::Set(items) => items.iter().map(size).sum::<usize>().max(1),
        _ => 1,
    }
}
