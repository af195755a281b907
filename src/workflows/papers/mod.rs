//! Setting a paper for each student of a class, with its key and a record of what was set.

pub mod class;
pub(super) mod naming;
mod plan;
pub mod record;
pub(super) mod roll;
pub(super) mod table;
mod versions;

pub use plan::Plan;

use crate::base::dice::Dice;
use crate::export::document::{Block, Document, Reader, Section};
use crate::export::{Layout, csv};
use crate::lesson::{Prose, handout};
use class::Student;
use rayon::prelude::*;
use record::{Paper, Record, SetQuestion};
use versions::{MOST_VERSIONS, Version};

/// Each file's path inside a folder, and its text.
pub type Files = Vec<(String, String)>;

/// Hears how much of the work is done, and of how much.
pub type Watcher<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub const TEMPLATE_NAME: &str = "answers-template.csv";

pub struct Papers {
    pub record: Record,
    instructions: Prose,
    layout: Layout,
    /// By question and version: the questions and the key, laid out once for all who have them.
    sections: Vec<Vec<[String; 2]>>,
}

impl Papers {
    pub fn set(plan: Plan, class: Vec<Student>, layout: Layout, watch: Watcher) -> Self {
        let varying = plan.questions.iter().filter(|question| question.varies).count();
        let wanted = if varying > 1 { class.len().min(MOST_VERSIONS) } else { class.len() };
        let (total, mut questions, mut sections) = (wanted * plan.questions.len(), vec![], vec![]);
        for (question, number) in plan.questions.into_iter().zip(1..) {
            let seed = seed_for(plan.seed, &format!("versions of {number}"));
            let lay_out = |it: &Version| {
                [Section::questions(number, &it.handout), Section::key(number, &it.lesson, &it.handout)]
                    .map(|section| layout.section(&section))
            };
            let (mut set, mut laid_out) = (SetQuestion::default(), vec![]);
            versions::make(question, seed, wanted, |versions| {
                versions.iter().for_each(|version| set.add(number, version));
                laid_out.par_extend(versions.par_iter().map(lay_out));
                watch((number - 1) * wanted + laid_out.len(), total);
            });
            questions.push(set);
            sections.push(laid_out);
        }
        let dealt =
            versions::deal(class.len(), &sections.iter().map(Vec::len).collect::<Vec<_>>(), plan.seed);
        let papers = class.into_iter().zip(dealt).map(|(student, versions)| Paper { student, versions });
        Self {
            record: Record::new(plan.title, questions, papers.collect()),
            instructions: Prose::markdown(&plan.instructions, &|_| None),
            layout,
            sections,
        }
    }

    /// A file for each paper and each key, one of them all to print, the blank answers, and the record.
    pub fn files(&self) -> Files {
        let (record, layout, extension) = (&self.record, self.layout, self.layout.extension());
        let mut files = vec![];
        for (side, folder, title) in
            [(0, "papers", record.title.clone()), (1, "keys", format!("{}: key", record.title))]
        {
            let bodies = self.bodies(side, &title);
            files.push((format!("all-{folder}.{extension}"), layout.wrap(&title, &bodies.concat())));
            for (index, (paper, body)) in record.papers.iter().zip(bodies).enumerate() {
                let name = format!("{folder}/{}.{extension}", paper.student.file_stem(index));
                files.push((name, layout.wrap(&title, &body)));
            }
        }
        let header =
            ["id", "name"].map(String::from).into_iter().chain(record.tasks().map(|task| task.name.clone()));
        let blank = |paper: &Paper| {
            [paper.student.id.clone(), paper.student.name.clone()]
                .into_iter()
                .chain(record.tasks().map(|_| String::new()))
                .collect()
        };
        files.push((
            TEMPLATE_NAME.into(),
            csv::sheet([header.collect()].into_iter().chain(record.papers.iter().map(blank))),
        ));
        files.push((record::FILE_NAME.into(), record.write()));
        files
    }

    /// How many of the papers differ.
    pub fn distinct(&self) -> usize {
        self.record.papers.iter().map(|paper| &paper.versions).collect::<std::collections::HashSet<_>>().len()
    }

    /// Each student's questions or key.
    fn bodies(&self, side: usize, title: &str) -> Vec<String> {
        let worth = format!("This paper has {}.", handout::marks(&self.record.marks()));
        let body = |paper: &Paper| {
            let mut preface = if side == 0 { Block::prose(&self.instructions) } else { vec![] };
            preface.push(Block::text(&worth));
            let reader = Reader::Named(paper.student.to_string());
            let own: String =
                self.sections.iter().zip(&paper.versions).map(|(all, &at)| all[at][side].as_str()).collect();
            self.layout
                .body_around(&Document { title: title.into(), reader, preface, sections: vec![] }, &own)
        };
        self.record.papers.par_iter().map(body).collect()
    }
}

fn seed_for(seed: u64, purpose: &str) -> u64 {
    Dice::for_purpose(seed, purpose).below(1 << 31) as u64
}
