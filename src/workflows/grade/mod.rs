//! Marking a class's answers against the papers that were set.

mod answers;
mod marking;
mod report;
pub mod review;

pub use answers::MOST_FAULTS;
pub use marking::Finding;

use super::papers::Watcher;
use super::papers::class::Student;
use super::papers::record::{Key, Paper, Record, SetTask};
use crate::base::ratio::{self, Ratio};
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use marking::Examiner;
use rayon::prelude::*;
use review::{Decision, Decisions};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Grades<'a> {
    pub record: &'a Record,
    /// One for each student, in the order of the class list.
    pub scripts: Vec<Script<'a>>,
    /// The questions, from 1, whose stored key this release does not confirm.
    pub doubted: Vec<usize>,
}

pub struct Script<'a> {
    pub student: &'a Student,
    /// One for each task.
    pub outcomes: Vec<Outcome<'a>>,
    /// The marks so far, and those that wait for a person.
    pub earned: Ratio,
    pub waiting: Ratio,
}

pub struct Outcome<'a> {
    pub task: &'a SetTask,
    pub key: &'a Key,
    pub written: String,
    pub finding: Finding,
    /// The key's answer, or what follows from the student's own valid choices.
    pub expected: String,
    pub decision: Option<Decision>,
    /// `None` while it waits for a person, whose mark stands whatever was found.
    pub earned: Option<Ratio>,
}

/// The faults in the table of answers are reported together, and nothing is marked until there is none.
pub fn grade<'a>(
    record: &'a Record,
    answers: &Source,
    decisions: &Decisions,
    watch: Watcher,
) -> Result<Grades<'a>, Vec<InputError>> {
    let answers = answers::read(record, answers)?;
    let files: Vec<_> = record.questions.iter().map(|question| Arc::new(question.files.clone())).collect();
    let examiners: Vec<Vec<Examiner>> = record
        .questions
        .iter()
        .zip(&files)
        .map(|(question, files)| {
            question.versions.par_iter().map(|version| Examiner::new(version, files)).collect()
        })
        .collect();
    let done = AtomicUsize::new(0);
    let script = |(index, (paper, written)): (usize, (&'a Paper, Vec<String>))| {
        let (mut findings, mut rest) = (vec![], &written[..]);
        for ((question, examiners), &version) in record.questions.iter().zip(&examiners).zip(&paper.versions)
        {
            let (own, later) = rest.split_at(question.tasks.len());
            findings.extend(examiners[version].mark(own));
            rest = later;
        }
        watch(done.fetch_add(1, Relaxed) + 1, record.papers.len());
        let (mut outcomes, mut waiting) = (vec![], Ratio::default());
        for (((task, key), written), (finding, expected)) in
            record.tasks().zip(record.keys(paper)).zip(written).zip(findings)
        {
            let decision = decisions.get(&(index, outcomes.len())).cloned();
            let earned = decision.as_ref().and_then(|it| it.marks.clone()).or_else(|| finding.earned(task));
            if earned.is_none() {
                waiting += &task.marks;
            }
            outcomes.push(Outcome { task, key, written, finding, expected, decision, earned });
        }
        Script { student: &paper.student, earned: earned(&outcomes), waiting, outcomes }
    };
    let scripts = record.papers.par_iter().zip(answers).enumerate().map(script).collect();
    let doubted = (1..).zip(&examiners).filter(|(_, examiners)| examiners.iter().any(Examiner::has_doubts));
    Ok(Grades { record, scripts, doubted: doubted.map(|(number, _)| number).collect() })
}

fn earned(outcomes: &[Outcome]) -> Ratio {
    ratio::sum(outcomes.iter().flat_map(|outcome| &outcome.earned))
}

impl Finding {
    /// Why a person must look at it.
    pub fn referral(&self) -> Option<&str> {
        if let Self::Referred(why) = self { Some(why) } else { None }
    }

    fn earned(&self, task: &SetTask) -> Option<Ratio> {
        match self {
            Self::Blank => Some(Ratio::default()),
            Self::Marked(_, share) => Some(share * &task.marks),
            Self::Referred(_) => None,
        }
    }
}

impl Outcome<'_> {
    /// Whether a person has given it marks.
    pub fn is_decided(&self) -> bool {
        self.decision.as_ref().is_some_and(|decision| decision.marks.is_some())
    }
}

impl Script<'_> {
    pub fn is_absent(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.written.is_empty() && !outcome.is_decided())
    }
}
