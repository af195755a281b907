//! Moodle XML: a category for each exercise, and in it a question for each task.
//!
//! The file is for the question bank, so it holds the answers. What a student is shown is the
//! question paper.

mod judge;
mod rules;
mod spelling;
mod xml;

use super::document::{Block, Drawn, opening, task_name};
use super::solution;
use crate::base::ratio::whole;
use crate::lesson::handout::{Handout, Task};
use crate::lesson::{Lesson, Part, Route, Teach, Visit};
use judge::Judge;
use rules::{Item, Rule};

#[derive(Default)]
pub struct Bank {
    questions: String,
    /// Each task that Moodle cannot mark, and why.
    pub essays: Vec<(String, &'static str)>,
}

/// An exercise as it is exported.
pub struct Entry<'a> {
    pub number: usize,
    pub lesson: &'a Lesson,
    pub handout: &'a Handout,
    pub teach: Teach<'a>,
    /// Whether the worked solution is shown once a question has been answered.
    pub with_solutions: bool,
}

impl Bank {
    pub const MOST_MEGABYTES: usize = 50;

    pub fn add(&mut self, entry: &Entry) {
        let Entry { number, lesson, handout, .. } = *entry;
        self.questions += &xml::category(&handout.title);
        let route = Route::new(lesson);
        let steps =
            if entry.with_solutions { solution::steps(number, lesson, handout, &route) } else { vec![] };
        let ids = || handout.tasks().filter_map(|task| task.id.as_deref());
        let judge = Judge::new(entry.teach, |judge| ids().for_each(|id| drop(rules::of(lesson, id, judge))));
        for (index, (set, part)) in handout.parts.iter().zip(&lesson.parts).enumerate() {
            for task in &set.tasks {
                if self.is_too_large() {
                    return;
                }
                // Each question states the whole problem, as a quiz may draw it alone.
                let mut drawn = Drawn::default();
                let mut context = opening(handout, &mut drawn);
                context.extend(Block::prose(&set.prompt).into_iter().chain(Block::prose(&task.lead)));
                context.extend(drawn.fresh(&task.figures));
                let working = route.stops.iter().zip(&steps).filter(|(stop, _)| match &task.id {
                    Some(_) => stop.question == task.id,
                    None => stop.visit == Visit::ModelAnswer(index),
                });
                let working: Vec<&Block> = working.flat_map(|(_, blocks)| blocks).collect();
                self.ask(entry, &judge, part, task, &context, &working);
            }
        }
    }

    /// Once it is, nothing more is added.
    pub fn is_too_large(&self) -> bool {
        self.questions.len() > Self::MOST_MEGABYTES * 1_000_000
    }

    pub fn finish(&self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n{}</quiz>\n", self.questions)
    }

    fn ask(
        &mut self,
        entry: &Entry,
        judge: &Judge,
        part: &Part,
        task: &Task,
        context: &[Block],
        working: &[&Block],
    ) {
        let name = task_name(entry.number, task);
        let items = match &task.id {
            Some(id) => rules::of(entry.lesson, id, judge),
            None => Err("it is answered in words"),
        };
        let items = items.unwrap_or_else(|reason| {
            self.essays.push((name.clone(), reason));
            let wanted =
                if task.wanted.is_empty() { String::new() } else { format!("Give {}.", task.wanted) };
            vec![Item { note: wanted, rule: Rule::Essay(guidance(entry.lesson, part, task)) }]
        });
        for (index, item) in items.iter().enumerate() {
            let position = if items.len() > 1 { format!(".{:02}", index + 1) } else { String::new() };
            // Padded, as the bank sorts by name.
            let name = format!("Q{}.{:02}{position} {}", entry.number, task.number, entry.handout.title);
            let marks = &task.marks / whole(items.len());
            let question = xml::Question { name, context, prompt: &task.prompt, working, marks, item };
            self.questions += &question.render();
        }
    }
}

/// What the person who marks an essay is told.
fn guidance(lesson: &Lesson, part: &Part, task: &Task) -> Vec<Block> {
    let Some(question) = task.id.as_ref().map(|id| &lesson.results[id].question) else {
        return Block::model_answer(part).collect();
    };
    let answer = |label: &str, text: &String| Block::Answer { label: label.into(), text: text.clone() };
    let ties = question.ties.iter().map(|tie| answer("Also right", tie));
    let mistakes =
        question.mistakes.iter().map(|(mistake, text)| answer(&format!("Wrong ({mistake})"), text));
    let method = question.hints.iter().skip(1).map(Block::text);
    let check = format!("`evotutor check` marks any answer to {}.", task.id.as_deref().unwrap_or_default());
    [answer("One right answer", &question.written)]
        .into_iter()
        .chain(ties)
        .chain(method)
        .chain(mistakes)
        .chain([Block::text(check)])
        .collect()
}
