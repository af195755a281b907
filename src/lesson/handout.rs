//! A lesson as a question paper: every question in view at once, and none of them answered.
//!
//! On a screen, a question may show the answers that it builds on. To find what does, the lesson
//! is worked again with wrong answers carried forward, and whatever changes stays off the paper.

use super::figure::Figure;
use super::{Answers, Known, Lesson, Part, Prose, Question, Value, View};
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

impl Handout {
    /// `follow` works the lesson again, going on with the answers that it is given.
    pub fn new(lesson: &Lesson, follow: &dyn Fn(&Answers) -> Lesson) -> Self {
        let setter = Setter::new(lesson, follow);
        let mut parts: Vec<HandoutPart> = lesson.parts.iter().map(|part| setter.part(part)).collect();
        parts.iter_mut().flat_map(|part| &mut part.tasks).zip(1..).for_each(|(task, n)| task.number = n);
        Self {
            title: lesson.title.clone(),
            opening: lesson.opening.iter().map(|step| step.view(&setter.known, true)).collect(),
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
    pub fn marks(&self) -> Ratio {
        ratio::sum(self.tasks.iter().map(|task| &task.marks))
    }
}

struct Setter<'a> {
    lesson: &'a Lesson,
    known: Known,
    asked: HashSet<&'a str>,
    /// The results that other questions give away.
    disclosed: HashSet<&'a str>,
    /// The lesson as it goes after wrong answers.
    astray: Vec<Lesson>,
}

impl<'a> Setter<'a> {
    fn new(lesson: &'a Lesson, follow: &dyn Fn(&Answers) -> Lesson) -> Self {
        let asked: HashSet<&str> = lesson.asked().collect();
        let built_on: HashSet<&str> =
            asked.iter().flat_map(|id| lesson.sources(id)).filter(|id| asked.contains(id)).collect();
        let go_astray = |slip: fn(&Question) -> Option<String>| {
            let answer = |id: &&str| Some((id.to_string(), slip(&lesson.results[*id].question)?));
            let answers: Answers = built_on.iter().filter_map(answer).collect();
            (!answers.is_empty()).then(|| follow(&answers))
        };
        // Not every wrong answer can be gone on with, so there are three sorts.
        let slips: [fn(&Question) -> Option<String>; 3] = [
            |question| question.spoiled.clone(),
            |question| question.mistakes.first().map(|(_, answer)| answer.clone()),
            |question| rotated(&question.written),
        ];
        let astray = slips.into_iter().filter_map(go_astray).collect();
        let disclosed = asked.iter().flat_map(|id| disclosed_by(lesson, id)).collect();
        Self { lesson, known: Known::new(lesson, [], None), asked, disclosed, astray }
    }

    /// A part's marks are shared equally among its questions and the points of its rubric.
    fn part(&self, part: &Part) -> HandoutPart {
        // An author's own parts are set as they were written.
        let is_for_paper = |id: &&String| !part.label.is_empty() || !self.disclosed.contains(id.as_str());
        let mut tasks: Vec<Task> = part.asks.iter().filter(is_for_paper).map(|id| self.task(id)).collect();
        let points = part.rubric.len().max(usize::from(part.asks.is_empty() && !part.prompt.is_empty()));
        let items = (tasks.len() + points).max(1);
        let each = part.marks.as_ref().map_or(whole(1), |marks| marks / whole(items));
        tasks.iter_mut().for_each(|task| task.marks = each.clone());
        if points > 0 {
            let prompt = if tasks.is_empty() { "Answer in words." } else { "Explain your answer." };
            tasks.push(Task { marks: each * whole(points), prompt: prompt.into(), ..Task::default() });
        }
        let mut prompt = part.prompt.clone();
        prompt.veil(&self.known);
        HandoutPart { label: part.label.clone(), prompt, tasks }
    }

    fn task(&self, id: &str) -> Task {
        let question = &self.lesson.results[id].question;
        let sources: Vec<&str> =
            self.lesson.sources(id).into_iter().filter(|source| self.asked.contains(source)).collect();
        let others: Vec<(&Question, View)> = self
            .astray
            .iter()
            .filter(|_| !sources.is_empty())
            .filter_map(|other| Some((&other.results.get(id)?.question, self.view(other, id))))
            .collect();
        // Where no wrong answer was carried, nothing has been learnt about what shows the right one.
        let untested: Vec<&str> = sources.into_iter().filter(|source| !self.has_strayed(source)).collect();
        let is_quiet = |text: &str| !untested.iter().any(|source| self.is_quoted(source, text));
        let steady = |read: fn(&Question) -> &String| {
            Some(read(question).clone())
                .filter(|text| is_quiet(text) && others.iter().all(|(other, _)| read(other) == text))
        };
        let is_echo = question.echoes.iter().any(|earlier| self.asked.contains(earlier.as_str()));
        let View { mut lead, mut figures, .. } =
            if is_echo { View::default() } else { self.view(self.lesson, id) };
        lead.0.retain(|paragraph| {
            is_quiet(&paragraph.text()) && others.iter().all(|(_, view)| view.lead.0.contains(paragraph))
        });
        figures.retain(|figure| {
            untested.is_empty() && others.iter().all(|(_, view)| view.figures.contains(figure))
        });
        let by_label = || steady(|question| &question.label).map(|label| format!("{label}."));
        let reader = question.reader.as_ref();
        let is_wanted_alike = |wanted: &String| {
            others.iter().filter_map(|(other, _)| other.reader.as_ref()).all(|it| it.describe() == *wanted)
        };
        Task {
            id: Some(id.into()),
            lead,
            figures,
            prompt: steady(|question| &question.prompt).or_else(by_label).unwrap_or(format!("Give {id}.")),
            wanted: reader.map(|reader| reader.describe()).filter(is_wanted_alike).unwrap_or_default(),
            options: reader.map(|reader| reader.offered()).unwrap_or_default(),
            ..Task::default()
        }
    }

    fn view(&self, lesson: &Lesson, id: &str) -> View {
        lesson.results[id].explanation.as_ref().map(|step| step.view(&self.known, false)).unwrap_or_default()
    }

    fn has_strayed(&self, id: &str) -> bool {
        let right = &self.lesson.results[id].value;
        self.astray.iter().filter_map(|other| other.results.get(id)).any(|entry| entry.value != *right)
    }

    fn is_quoted(&self, id: &str, text: &str) -> bool {
        let words = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.fold(" ".to_string(), |joined, word| joined + word + " ")
        };
        let (entry, text) = (&self.lesson.results[id], words(text));
        let spellings = [words(&entry.value.to_string()), words(&entry.question.written)];
        spellings.iter().any(|spelling| spelling.len() > 1 && text.contains(spelling))
    }
}

/// Beyond what a question declares, asking about a member of a set that it builds on names that member.
fn disclosed_by<'a>(lesson: &'a Lesson, id: &str) -> Vec<&'a str> {
    let is_subject = |member: &Value| id.split('.').skip(1).any(|subject| subject == member.to_string());
    let is_named = |source: &&str| matches!(&lesson.results[*source].value, Value::Set(members) if members.iter().any(is_subject));
    let declared = lesson.results[id].question.discloses.iter().map(String::as_str);
    declared.chain(lesson.sources(id).into_iter().filter(is_named)).collect()
}

/// A list with its first item moved to the end.
fn rotated(written: &str) -> Option<String> {
    let separator = if written.contains(", ") { ", " } else { " " };
    let (first, rest) = written.split_once(separator).filter(|_| !written.starts_with(['{', '[', '(']))?;
    Some(format!("{rest}{separator}{first}"))
}
