//! A mock exam: setting the paper, what has been written so far, and its marks.

use super::revise::fresh;
use super::{Origin, Outcome, Record};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::base::work::Progress;
use crate::catalogue::Entry;
use crate::lesson::handout::{Handout, Task};
use crate::lesson::{self, Answers, Depth, FreeChoices, Lesson, Mark, Verdict};
use crate::notation::fault::{Fault, InputError};
use crate::topics::Exercise;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const MINUTES_PER_PROBLEM: u32 = 15;
pub const USUAL_PROBLEMS: usize = 4;
pub const MOST_PROBLEMS: usize = 20;
pub const MOST_MINUTES: u32 = 600;

/// What a paper is to be set from.
#[derive(Debug, Clone)]
pub struct Plan {
    pub entries: Vec<Entry>,
    pub problems: usize,
    pub minutes: u32,
    pub seed: u64,
}

/// Kept whole, so that a later release resumes exactly what was set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub origin: Origin,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sitting {
    pub id: u64,
    pub minutes: u32,
    pub problems: Vec<Problem>,
    /// By problem.
    pub answers: Vec<Answers>,
    pub seconds_used: u64,
    pub is_handed_in: bool,
}

/// One problem, worked. Once it is handed in, it has marks and goes on with the student's choices.
pub struct Script {
    pub exercise: Arc<Exercise>,
    pub lesson: Lesson,
    pub handout: Handout,
    pub marks: IndexMap<String, Mark>,
}

impl Plan {
    /// Takes from each topic in turn, and no exercise twice.
    pub fn set(mut self, progress: &Progress) -> Result<Record<'static>, InputError> {
        let mut dice = Dice::for_purpose(self.seed, "exam");
        dice.shuffle(&mut self.entries);
        let mut topics: IndexMap<&str, Vec<&Entry>> = IndexMap::new();
        self.entries.iter().for_each(|entry| topics.entry(&entry.group).or_default().push(entry));
        let turns =
            (0..self.entries.len()).flat_map(|turn| topics.values().filter_map(move |all| all.get(turn)));
        let mut problems = vec![];
        for entry in turns {
            let exercise = Exercise::load(entry.source.clone(), progress)?;
            if exercise.lesson(Depth::Questions, &Answers::new()).asked().next().is_some() {
                let variant = fresh(exercise, dice.below(1_000_000) as u64, progress);
                problems
                    .push(Problem { origin: Origin::of(&entry.source), text: variant.source.text().into() });
            }
            progress.report(problems.len(), self.problems).map_err(Fault::from)?;
            if problems.len() == self.problems {
                break;
            }
        }
        if problems.is_empty() {
            return Err(
                Fault::new("these topics have no question that can be marked", "choose others").into()
            );
        }
        let exam = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        Ok(Record::ExamSet { exam, minutes: self.minutes, problems })
    }
}

impl Sitting {
    pub fn new(id: u64, minutes: u32, problems: Vec<Problem>) -> Self {
        let answers = vec![Answers::new(); problems.len()];
        Self { id, minutes, problems, answers, seconds_used: 0, is_handed_in: false }
    }

    /// Passes over what belongs to another exam.
    pub fn add(&mut self, record: &Record) {
        match record {
            Record::ExamAnswer { exam, problem, question, text } if *exam == self.id => {
                match self.answers.get_mut(*problem) {
                    Some(answers) if text.is_empty() => drop(answers.shift_remove(question)),
                    Some(answers) => drop(answers.insert(question.clone(), text.clone())),
                    None => {}
                }
            }
            Record::ExamClock { exam, seconds_used } if *exam == self.id => {
                self.seconds_used = self.seconds_used.max(*seconds_used)
            }
            Record::ExamHandedIn { exam } if *exam == self.id => self.is_handed_in = true,
            _ => {}
        }
    }

    pub fn seconds_left(&self) -> u64 {
        (u64::from(self.minutes) * 60).saturating_sub(self.seconds_used)
    }

    pub fn scripts(&self, progress: &Progress) -> Result<Vec<Script>, InputError> {
        if self.problems.is_empty() {
            return Err(Fault::new("the paper has no problems", "set a new one").into());
        }
        let none = Answers::new();
        let script = |(problem, answers): (&Problem, &Answers)| {
            let exercise = Exercise::load(problem.origin.source(&problem.text), progress)?;
            Ok(Script::new(exercise, if self.is_handed_in { answers } else { &none }))
        };
        self.problems.iter().zip(&self.answers).map(script).collect()
    }

    /// What marked scripts add to the student's progress. A blank says nothing of a skill.
    pub fn outcomes(&self, scripts: &[Script]) -> Vec<Record<'static>> {
        let mut records = vec![];
        for (problem, script) in self.problems.iter().zip(scripts) {
            for (id, mark) in &script.marks {
                let outcome = match mark.verdict {
                    Verdict::Correct | Verdict::FollowThrough => Outcome::Unaided,
                    Verdict::Wrong => Outcome::Wrong,
                    Verdict::Unreadable | Verdict::Pending => continue,
                };
                records.push(Record::Answer(problem.origin.answer(&script.lesson, id, outcome, Some(mark))));
            }
        }
        records
    }
}

impl Script {
    fn new(exercise: Exercise, answers: &Answers) -> Self {
        let model = exercise.lesson(Depth::Steps, &Answers::new());
        Self {
            handout: exercise.handout(&model),
            lesson: if answers.is_empty() { model } else { exercise.lesson(Depth::Steps, answers) },
            marks: exercise.mark(answers, FreeChoices::Awaited),
            exercise: Arc::new(exercise),
        }
    }

    /// What the task asks for, unless it is answered in words.
    pub fn result(&self, task: &Task) -> Option<&lesson::Entry> {
        self.lesson.results.get(task.id.as_ref()?)
    }

    /// Each task, after the index of its part.
    pub fn tasks(&self) -> impl Iterator<Item = (usize, &Task)> {
        let parts = self.handout.parts.iter().enumerate();
        parts.flat_map(|(index, part)| part.tasks.iter().map(move |task| (index, task)))
    }

    pub fn mark(&self, task: &Task) -> Option<&Mark> {
        self.marks.get(task.id.as_ref()?)
    }

    pub fn earns(&self, task: &Task) -> bool {
        self.mark(task).is_some_and(|mark| mark.verdict.earns_the_mark())
    }

    /// The marks of the tasks that pass a test.
    pub fn total(&self, counts: impl Fn(&Task) -> bool) -> Ratio {
        ratio::sum(self.handout.tasks().filter(|task| counts(task)).map(|task| &task.marks))
    }
}

/// What an answer to the task is kept under.
pub fn key_of(task: &Task) -> String {
    task.id.clone().unwrap_or_else(|| format!("words.{}", task.number))
}
