//! Wording the tasks of a paper so that none shows the answer to another.
//!
//! On a screen, a question may show the answers that it builds on. To find what does, the lesson
//! is worked again with wrong answers carried forward, and whatever changes stays off the paper.

use super::Task;
use crate::lesson::{Answers, Entry, Known, Lesson, Question, View};
use std::collections::{HashMap, HashSet};

/// Not every wrong answer can be gone on with, so there are three sorts.
const SLIPS: [fn(&Question) -> Option<String>; 3] = [
    |question| question.spoiled.clone(),
    |question| question.mistakes.first().map(|(_, answer)| answer.clone()),
    |question| rotated(&question.written),
];

/// What may still be printed of one question.
struct Draft<'a> {
    id: &'a str,
    /// The other questions that it builds on.
    sources: Vec<&'a str>,
    view: View,
    prompt: Option<&'a String>,
    label: Option<&'a String>,
    wanted: Option<String>,
}

/// However many the tasks are, the lesson is worked again once for each sort of slip.
pub fn word<'t>(
    lesson: &Lesson,
    tasks: impl Iterator<Item = &'t mut Task>,
    follow: &dyn Fn(&Answers) -> Lesson,
) {
    let (known, asked) = (Known::new(lesson, [], None), lesson.asked().collect());
    let mut drafts: HashMap<&str, Draft> =
        lesson.asked().map(|id| (id, Draft::new(lesson, id, &asked, &known))).collect();
    let built_on: HashSet<&str> = drafts.values().flat_map(|draft| &draft.sources).copied().collect();
    // Where no wrong answer is carried, nothing is learnt about what shows the right one.
    let mut untested = built_on.clone();
    for slip in SLIPS {
        let answer = |id: &&str| Some((id.to_string(), slip(&lesson.results[*id].question)?));
        let answers: Answers = built_on.iter().filter_map(answer).collect();
        if answers.is_empty() {
            continue;
        }
        let astray = follow(&answers).results;
        untested.retain(|id| astray.get(*id).is_none_or(|other| other.value == lesson.results[*id].value));
        for draft in drafts.values_mut().filter(|draft| !draft.sources.is_empty()) {
            if let Some(other) = astray.get(draft.id) {
                draft.keep_what_is_in(other, &known);
            }
        }
    }
    let spell = |id| {
        let Entry { value, question, .. } = &lesson.results[id];
        (id, [words(&value.to_string()), words(&question.written)])
    };
    let untested = untested.into_iter().map(spell).collect();
    for task in tasks {
        if let Some(draft) = task.id.as_deref().and_then(|id| drafts.remove(id)) {
            draft.finish(task, &untested);
        }
    }
}

impl<'a> Draft<'a> {
    fn new(lesson: &'a Lesson, id: &'a str, asked: &HashSet<&str>, known: &Known) -> Self {
        let entry @ Entry { question, .. } = &lesson.results[id];
        let is_echo = question.echoes.iter().any(|earlier| asked.contains(earlier.as_str()));
        Self {
            id,
            sources: lesson.sources(id).into_iter().filter(|source| asked.contains(source)).collect(),
            view: if is_echo { View::default() } else { view(entry, known) },
            prompt: Some(&question.prompt),
            label: Some(&question.label),
            wanted: question.reader.as_ref().map(|reader| reader.describe()),
        }
    }

    fn keep_what_is_in(&mut self, other: &Entry, known: &Known) {
        let (question, view) = (&other.question, view(other, known));
        self.view.lead.0.retain(|paragraph| view.lead.0.contains(paragraph));
        self.view.figures.retain(|figure| view.figures.contains(figure));
        self.prompt.take_if(|prompt| **prompt != question.prompt);
        self.label.take_if(|label| **label != question.label);
        self.wanted.take_if(|wanted| question.reader.as_ref().is_some_and(|it| it.describe() != *wanted));
    }

    /// Beside an answer that is `untested`, no figure is safe, nor any sentence that spells it.
    fn finish(self, task: &mut Task, untested: &HashMap<&str, [String; 2]>) {
        let spellings: Vec<&String> =
            self.sources.iter().filter_map(|id| untested.get(id)).flatten().collect();
        let is_quiet = |text: &str| {
            let text = words(text);
            !spellings.iter().any(|spelling| spelling.len() > 1 && text.contains(*spelling))
        };
        task.lead = self.view.lead;
        task.lead.0.retain(|paragraph| is_quiet(&paragraph.text()));
        task.figures = if spellings.is_empty() { self.view.figures } else { vec![] };
        task.prompt = match [self.prompt, self.label].map(|text| text.filter(|text| is_quiet(text))) {
            [Some(prompt), _] => prompt.clone(),
            [None, Some(label)] => format!("{label}."),
            [None, None] => format!("Give {}.", self.id),
        };
        task.wanted = self.wanted.unwrap_or_default();
    }
}

fn view(entry: &Entry, known: &Known) -> View {
    entry.explanation.as_ref().map(|step| step.view(known, false)).unwrap_or_default()
}

/// The words and numbers of a text, each between single spaces.
fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_string(), |joined, word| joined + word + " ")
}

/// A list with its first item moved to the end.
fn rotated(written: &str) -> Option<String> {
    let separator = if written.contains(", ") { ", " } else { " " };
    let (first, rest) = written.split_once(separator).filter(|_| !written.starts_with(['{', '[', '(']))?;
    Some(format!("{rest}{separator}{first}"))
}
