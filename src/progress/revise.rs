//! Revision: fresh variants that ask for the weakest skills and those that are due.

use super::skill::quantity;
use super::{History, Origin, Skill};
use crate::base::work::Progress;
use crate::catalogue;
use crate::key;
use crate::lesson::{Answers, Depth};
use crate::notation::edit::{self, Edit};
use crate::notation::fault::{Fault, InputError};
use crate::topics::variant::{Difficulty, generate, vary};
use crate::topics::{Exercise, topic};

const MOST_TASKS: usize = 5;
/// Not every generated problem has every quantity of its kind.
const MOST_GENERATED: u64 = 12;
/// A variant can have the same answers by chance.
const MOST_VARIANTS: u64 = 4;

/// One problem of a round of revision.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Task {
    pub exercise: String,
    pub kind: String,
    /// `part` stands for the choices and the answers in words.
    pub quantities: Vec<String>,
}

/// The skills that need work: weak ones from the weakest, and then due ones from the most faded.
pub fn wanted(history: &History, now: u64) -> Vec<&Skill> {
    ranked(history.skills().filter(|skill| skill.is_weak() || skill.is_due(now)), now)
}

/// With nothing weak or due, it takes what will be due first.
pub fn plan(history: &History, now: u64) -> Vec<Task> {
    let wanted = Some(wanted(history, now)).filter(|skills| !skills.is_empty());
    let mut tasks: Vec<Task> = vec![];
    for skill in wanted.unwrap_or_else(|| ranked(history.skills(), now)) {
        let name = if skill.is_quantity { skill.name.clone() } else { "part".into() };
        match tasks.iter().position(|task| task.exercise == skill.exercise && task.kind == skill.kind) {
            Some(same) => tasks[same].quantities.push(name),
            None if tasks.len() < MOST_TASKS && is_still_set(skill) => tasks.push(Task {
                exercise: skill.exercise.clone(),
                kind: skill.kind.clone(),
                quantities: vec![name],
            }),
            None => {}
        }
    }
    tasks
}

fn ranked<'a>(skills: impl Iterator<Item = &'a Skill>, now: u64) -> Vec<&'a Skill> {
    let urgency = |skill: &Skill| if skill.is_weak() { skill.mastery } else { 1.0 + skill.recall(now) };
    let mut scored: Vec<_> = skills.map(|skill| (urgency(skill), skill)).collect();
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.into_iter().map(|(_, skill)| skill).collect()
}

/// A quantity can be generated afresh, but an author's own question goes with its exercise.
fn is_still_set(skill: &Skill) -> bool {
    topic(&skill.kind).is_ok() && (skill.is_quantity || recorded(&skill.exercise).is_some())
}

fn recorded(id: &str) -> Option<crate::notation::source::Source> {
    Some(id).filter(|id| *id != "-").and_then(|id| catalogue::find(id.as_ref()).ok())
}

/// The exercise with other numbers, or as it is if it has none to change.
pub(super) fn fresh(exercise: Exercise, seed: u64, progress: &Progress) -> Exercise {
    vary(&exercise, seed, progress).unwrap_or(exercise)
}

/// Whether all that `excerpt` asks has the answer that it has in `original`.
fn repeats(excerpt: &Exercise, original: &Exercise) -> bool {
    let [new, old] = [excerpt, original].map(|exercise| exercise.lesson(Depth::Questions, &Answers::new()));
    let is_same = |id: &str| old.results.get(id).is_some_and(|entry| entry.value == new.results[id].value);
    new.asked().all(is_same)
}

impl Task {
    /// A variant of the exercise, or a generated problem if that is gone or its answers never change.
    pub fn set(&self, seed: u64, progress: &Progress) -> Result<(Exercise, Origin), InputError> {
        let own = recorded(&self.exercise).and_then(|source| Exercise::load(source, progress).ok());
        let mut repeat = None;
        if let Some(own) = own.filter(|own| own.topic.kind == self.kind) {
            let origin = Origin::of(&own.source);
            if self.quantities.iter().any(|name| name == "part") {
                return Ok((fresh(own, seed, progress), origin));
            }
            let origin = Origin { is_excerpt: true, ..origin };
            let variants = (seed..seed + MOST_VARIANTS).map_while(|seed| vary(&own, seed, progress).ok());
            let mut excerpts = variants.filter_map(|variant| self.excerpt(&variant, progress));
            if let Some(excerpt) = excerpts.find(|excerpt| !repeats(excerpt, &own)) {
                return Ok((excerpt, origin));
            }
            repeat = self.excerpt(&own, progress).map(|excerpt| (excerpt, origin));
        }
        for seed in seed..seed + MOST_GENERATED {
            let generated = generate(topic(&self.kind)?, seed, Difficulty::Exam, progress)?;
            if let Some(excerpt) = self.excerpt(&generated, progress) {
                return Ok((excerpt, Origin { is_excerpt: true, ..Origin::generated(&self.kind) }));
            }
        }
        let cause = format!("`{}` cannot be opened, and no new problem asks the same", self.exercise);
        repeat.ok_or_else(|| Fault::new(cause, "practise it from its file").into())
    }

    /// The exercise asking only for these quantities, and for what they are worked out from.
    fn excerpt(&self, exercise: &Exercise, progress: &Progress) -> Option<Exercise> {
        let lesson = exercise.lesson(Depth::Questions, &Answers::new());
        let is_wanted = |id: &&str| self.quantities.iter().any(|name| name == quantity(id));
        let mut wanted: Vec<&str> = lesson.asked().filter(is_wanted).collect();
        if wanted.is_empty() {
            let whole = lesson.results.iter().filter(|(_, entry)| !entry.question.is_detail);
            wanted.extend(whole.map(|(id, _)| id.as_str()).filter(is_wanted).take(2));
        }
        let needed: Vec<&str> = wanted.iter().flat_map(|id| lesson.sources(id)).collect();
        let earlier = lesson.asked().filter(|id| needed.contains(id) || wanted.contains(id));
        let ask: indexmap::IndexSet<&str> = earlier.chain(wanted.iter().copied()).collect();
        let edits = [Edit::remove(key!["parts"]), Edit::set(key!["ask"], edit::list(ask))];
        let text = edit::apply(exercise.source.text(), &edits).ok().filter(|_| !wanted.is_empty())?;
        Exercise::load(exercise.source.with_text(&text), progress).ok()
    }
}
