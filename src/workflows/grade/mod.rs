//! Marking a class's answers against the papers that were set.

mod answers;
mod marking;
mod report;
pub mod review;

pub use marking::Finding;

use super::papers::Watcher;
use super::papers::class::Student;
use super::papers::record::{Key, Paper, Record, SetTask};
use crate::base::ratio::Ratio;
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
}

pub struct Outcome<'a> {
    pub key: &'a Key,
    pub written: String,
    pub finding: Finding,
    /// The key's answer, or what follows from the student's own valid choices.
    pub expected: String,
    pub decision: Option<Decision>,
}

/// Every fault in the table of answers is reported at once, and nothing is marked until there is none.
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
    let script = |(index, (paper, written)): (usize, (&'a Paper, Option<Vec<String>>))| {
        let written = written.unwrap_or_else(|| vec![String::new(); record.tasks().count()]);
        let (mut findings, mut rest) = (vec![], &written[..]);
        for ((question, examiners), &version) in record.questions.iter().zip(&examiners).zip(&paper.versions)
        {
            let (own, later) = rest.split_at(question.tasks.len());
            findings.extend(examiners[version].mark(own));
            rest = later;
        }
        watch(done.fetch_add(1, Relaxed) + 1, record.papers.len());
        let outcome = |(task, ((key, written), (finding, expected)))| Outcome {
            key,
            written,
            finding,
            expected,
            decision: decisions.get(&(index, task)).cloned(),
        };
        Script {
            student: &paper.student,
            outcomes: record.keys(paper).zip(written).zip(findings).enumerate().map(outcome).collect(),
        }
    };
    let scripts = record.papers.par_iter().zip(answers).enumerate().map(script).collect();
    let doubted = (1..).zip(&examiners).filter(|(_, examiners)| examiners.iter().any(Examiner::has_doubts));
    Ok(Grades { record, scripts, doubted: doubted.map(|(number, _)| number).collect() })
}

impl Finding {
    /// Why a person must look at it.
    pub fn referral(&self) -> Option<&str> {
        if let Self::Referred(why) = self { Some(why) } else { None }
    }
}

impl Outcome<'_> {
    /// `None` while it waits for a person, whose mark stands whatever was found.
    pub fn earned(&self, task: &SetTask) -> Option<Ratio> {
        self.decided().cloned().or_else(|| match &self.finding {
            Finding::Blank => Some(Ratio::default()),
            Finding::Marked(_, share) => Some(share * &task.marks),
            Finding::Referred(_) => None,
        })
    }

    pub fn decided(&self) -> Option<&Ratio> {
        self.decision.as_ref()?.marks.as_ref()
    }
}

impl Script<'_> {
    pub fn is_absent(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.written.is_empty() && outcome.decided().is_none())
    }

    /// The marks earned, and those that wait for a person, over the tasks that are picked.
    pub fn totals(&self, record: &Record, tasks: std::ops::Range<usize>) -> (Ratio, Ratio) {
        let (mut earned, mut waiting) = (Ratio::default(), Ratio::default());
        for (task, outcome) in record.tasks().zip(&self.outcomes).take(tasks.end).skip(tasks.start) {
            match outcome.earned(task) {
                Some(marks) => earned += marks,
                None => waiting += &task.marks,
            }
        }
        (earned, waiting)
    }

    pub fn total(&self, record: &Record) -> (Ratio, Ratio) {
        self.totals(record, 0..self.outcomes.len())
    }
}
