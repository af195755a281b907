//! A lesson as a question paper: every question in view at once, and none of them answered.

mod draft;

use super::figure::Figure;
use super::{Answers, Known, Lesson, Part, Prose, Value, View};
use crate::base::ratio::{self, Ratio, share, whole};
use num_traits::Zero;
use std::collections::HashSet;

pub struct Handout {
    pub title: String,
    pub opening: Vec<View>,
    /// One for each part of the lesson.
    pub parts: Vec<HandoutPart>,
    /// False where nobody has given marks, and each task simply counts one.
    pub has_marks: bool,
}

pub struct HandoutPart {
    pub label: String,
    pub prompt: Prose,
    pub tasks: Vec<Task>,
}

/// One thing to write down.
#[derive(Default)]
pub struct Task {
    /// Counted from 1 through the whole exercise.
    pub number: usize,
    /// The result that is asked for. An answer in words has none.
    pub id: Option<String>,
    pub marks: Ratio,
    pub lead: Prose,
    pub figures: Vec<Figure>,
    pub prompt: String,
    /// Completes the sentence "Give …".
    pub wanted: String,
    /// The label and the words of each choice.
    pub options: Vec<(String, String)>,
}

/// Marks to two decimal places at most.
pub fn figure_of(marks: &Ratio) -> String {
    // In whole numbers, as a class's feedback writes millions of these.
    let hundredths = (marks.numer() * 200 + marks.denom()) / (marks.denom() * 2);
    let digits = format!("{hundredths:03}");
    let (units, fraction) = digits.split_at(digits.len() - 2);
    format!("{units}.{fraction}").trim_end_matches('0').trim_end_matches('.').into()
}

/// `1 mark`, `2.5 marks`.
pub fn marks(marks: &Ratio) -> String {
    let figure = figure_of(marks);
    format!("{figure} {}", if figure == "1" { "mark" } else { "marks" })
}

impl Handout {
    /// `follow` works the lesson again, going on with the answers that it is given.
    pub fn new(lesson: &Lesson, follow: &dyn Fn(&Answers) -> Lesson) -> Self {
        let mut handout = Self::outline(lesson);
        draft::word(lesson, handout.parts.iter_mut().flat_map(|part| &mut part.tasks), follow);
        handout
    }

    /// The same tasks and marks, but with no wording. It spares working the lesson again.
    pub fn outline(lesson: &Lesson) -> Self {
        let known = Known::new(lesson, [], None);
        let disclosed = lesson.asked().flat_map(|id| disclosed_by(lesson, id)).collect();
        let mut parts: Vec<HandoutPart> =
            lesson.parts.iter().map(|part| HandoutPart::new(lesson, part, &disclosed, &known)).collect();
        parts.iter_mut().flat_map(|part| &mut part.tasks).zip(1..).for_each(|(task, n)| task.number = n);
        Self {
            title: lesson.title.clone(),
            opening: lesson.opening.iter().map(|step| step.view(&known, true)).collect(),
            parts,
            has_marks: lesson.parts.iter().any(|part| part.marks.is_some()),
        }
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.parts.iter().flat_map(|part| &part.tasks)
    }

    pub fn marks(&self) -> Ratio {
        ratio::sum(self.tasks().map(|task| &task.marks))
    }

    /// The same, with its marks scaled to this total.
    pub fn worth(mut self, total: &Ratio) -> Self {
        let (before, count) = (self.marks(), self.tasks().count());
        for task in self.parts.iter_mut().flat_map(|part| &mut part.tasks) {
            task.marks = total * if before.is_zero() { share(1, count) } else { &task.marks / &before };
        }
        Self { has_marks: true, ..self }
    }
}

impl HandoutPart {
    /// A part's marks are shared equally among its questions and the points of its rubric.
    fn new(lesson: &Lesson, part: &Part, disclosed: &HashSet<&str>, known: &Known) -> Self {
        // An author's own parts are set as they were written.
        let is_for_paper = |id: &&String| !part.label.is_empty() || !disclosed.contains(id.as_str());
        let ids: Vec<&String> = part.asks.iter().filter(is_for_paper).collect();
        let points = part.rubric.len().max(usize::from(part.asks.is_empty() && !part.prompt.is_empty()));
        let each = part.marks.as_ref().map_or(whole(1), |marks| marks / whole((ids.len() + points).max(1)));
        let task = |id: &String| {
            let options = lesson.results[id].question.reader.iter().flat_map(|reader| reader.offered());
            Task { id: Some(id.clone()), marks: each.clone(), options: options.collect(), ..Task::default() }
        };
        let mut tasks: Vec<Task> = ids.into_iter().map(task).collect();
        if points > 0 {
            let prompt = if tasks.is_empty() { "Answer in words." } else { "Explain your answer." };
            tasks.push(Task { marks: each * whole(points), prompt: prompt.into(), ..Task::default() });
        }
        let mut prompt = part.prompt.clone();
        prompt.veil(known);
        Self { label: part.label.clone(), prompt, tasks }
    }

    pub fn marks(&self) -> Ratio {
        ratio::sum(self.tasks.iter().map(|task| &task.marks))
    }
}

/// Beyond what a question declares, asking about a member of a set that it builds on names that member.
fn disclosed_by<'a>(lesson: &'a Lesson, id: &str) -> Vec<&'a str> {
    let is_subject = |member: &Value| id.split('.').skip(1).any(|subject| subject == member.to_string());
    let is_named = |source: &&str| matches!(&lesson.results[*source].value, Value::Set(members) if members.iter().any(is_subject));
    let declared = lesson.results[id].question.discloses.iter().map(String::as_str);
    declared.chain(lesson.sources(id).into_iter().filter(is_named)).collect()
}
