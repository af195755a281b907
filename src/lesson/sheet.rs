//! What a topic writes on while it works through a problem.

use super::forms::Form;
use super::knob::Knob;
use super::marking::Answers;
use super::question::{Ask, Judgement};
use super::{Attachment, Entry, Lesson, Question, Step};
use std::collections::HashMap;

/// How much of a lesson is wanted. Each depth pays only for what it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Results,
    Questions,
    Steps,
}

/// Which of a student's answers the working goes on with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Carry {
    /// A right answer where several are right.
    pub choices: bool,
    pub rounded: bool,
    pub wrong: bool,
}

pub struct Sheet<'a> {
    depth: Depth,
    answers: &'a Answers,
    carry: Carry,
    pub(super) lesson: Lesson,
    pub(super) judgements: HashMap<String, Judgement>,
    /// The ids, or their prefixes, that the file asks for in place of the usual questions.
    pub(super) requested: Option<Vec<String>>,
}

impl<'a> Sheet<'a> {
    /// A sheet that goes on with the valid choices among `answers`, such as a tie-break.
    pub fn new(depth: Depth, answers: &'a Answers) -> Self {
        Self::carrying(depth, answers, Carry { choices: true, ..Carry::default() })
    }

    /// A sheet that goes on with all of `answers` that it can, right or wrong.
    pub fn following(depth: Depth, answers: &'a Answers) -> Self {
        Self::carrying(depth, answers, Carry { choices: true, rounded: true, wrong: true })
    }

    pub(super) fn carrying(depth: Depth, answers: &'a Answers, carry: Carry) -> Self {
        Self { depth, answers, carry, lesson: Lesson::default(), judgements: HashMap::new(), requested: None }
    }

    pub fn into_lesson(self) -> Lesson {
        self.lesson
    }

    pub fn narrates(&self) -> bool {
        self.depth == Depth::Steps
    }

    /// Records a result, and returns the value to go on with: `model`, or the student's own.
    pub fn ask<'q, F: Form>(
        &mut self,
        id: &str,
        form: F,
        model: F::Answer,
        describe: impl FnOnce(Ask<'q, F::Answer>) -> Ask<'q, F::Answer>,
    ) -> F::Answer {
        if self.depth == Depth::Results {
            self.record(id, form.value(&model), Question::default());
            return model;
        }
        let ask = describe(Ask::new());
        let mut answer = None;
        if let Some(text) = self.answers.get(id) {
            let judgement = match form.read(text) {
                Ok(given) => {
                    let judgement = ask.judge(&form, text, &given, &model);
                    let is_carried = match judgement {
                        Judgement::Right(_) => {
                            self.carry.rounded || (self.carry.choices && ask.has_many_answers())
                        }
                        Judgement::Wrong(_) => {
                            self.carry.wrong && form.admits(&given, &model) && ask.admits(&given)
                        }
                        Judgement::Unreadable(_) => false,
                    };
                    answer = is_carried.then_some(given);
                    judgement
                }
                Err(why) => Judgement::Unreadable(format!(
                    "{}. Give {}.",
                    crate::base::words::capitalise(&why),
                    form.wanted()
                )),
            };
            self.judgements.insert(id.into(), judgement);
        }
        let answer = answer.unwrap_or(model);
        let value = form.value(&answer);
        // Only a whole lesson shows or tries out answers, and writing them all is costly.
        let question = if self.narrates() { ask.finish(form, &answer) } else { ask.outline() };
        self.record(id, value, question);
        answer
    }

    /// Adds a small step on the way to a result that has been recorded.
    pub fn work(&mut self, id: &str, step: impl FnOnce() -> Step) {
        if let Some(entry) = self.narrated(id) {
            entry.working.push(step());
        }
    }

    /// Adds the step that asks for a recorded result and then gives it.
    pub fn explain(&mut self, id: &str, step: impl FnOnce() -> Step) {
        if let Some(entry) = self.narrated(id) {
            entry.explanation = Some(step());
        }
    }

    /// The same for one of many results alike, which are passed over on the way to a later one.
    pub fn explain_if_asked(&mut self, id: &str, step: impl FnOnce() -> Step) {
        if let Some(entry) = self.narrated(id) {
            (entry.explanation, entry.is_routine) = (Some(step()), true);
        }
    }

    /// Whether a result's prompt, hints and mistakes can be of use: it may be shown, or is being marked.
    pub fn needs_wording(&self, id: &str) -> bool {
        self.narrates() || self.answers.contains_key(id)
    }

    /// Adds a step before the first question. The first one states the problem.
    pub fn open(&mut self, step: impl FnOnce() -> Step) {
        self.lesson.opening.extend(self.narrates().then(step));
    }

    /// Adds a step after the last question. It may show any result.
    pub fn close(&mut self, step: impl FnOnce() -> Step) {
        self.lesson.closing.extend(self.narrates().then(step));
    }

    pub fn knobs<K: IntoIterator<Item = Knob>>(&mut self, knobs: impl FnOnce() -> K) {
        self.lesson.knobs.extend(self.narrates().then(knobs).into_iter().flatten());
    }

    /// Offers a text file, which `solve --save` writes.
    pub fn attach(&mut self, name: &str, text: impl FnOnce() -> String) {
        // The name may hold a user's word, which must not lead out of the folder.
        let name = name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
        self.lesson.attachments.extend(self.narrates().then(|| Attachment { name, text: text() }));
    }

    /// Adds a result to what is asked when the file has neither `ask` nor parts.
    pub fn usually_ask(&mut self, id: &str) {
        self.lesson.usual_questions.push(id.into());
    }

    /// Whether a question has one of these as its quantity or its subject. Call it after the last
    /// [`Self::usually_ask`].
    pub fn asks_about(&self, words: &[&str]) -> bool {
        let ids = self.requested.as_ref().unwrap_or(&self.lesson.usual_questions);
        ids.iter().flat_map(|id| id.split('.').take(2)).any(|word| words.contains(&word))
    }

    /// Says why a result is left out.
    pub fn omit(&mut self, reason: impl Into<String>) {
        let reason = reason.into();
        if !self.lesson.omissions.contains(&reason) {
            self.lesson.omissions.push(reason);
        }
    }

    /// Says why these results are left out, to the author too if they are asked for.
    pub fn omit_results(&mut self, ids: impl IntoIterator<Item = String>, reason: String) {
        self.lesson.omitted_ids.extend(ids.into_iter().map(|id| (id, reason.clone())));
        self.omit(reason);
    }

    /// Marks a recorded result as a sample: it can be asked for, but is not reported.
    pub fn only_a_sample(&mut self, id: &str) {
        self.lesson.results.get_mut(id).into_iter().for_each(|entry| entry.is_whole = false);
    }

    fn narrated(&mut self, id: &str) -> Option<&mut Entry> {
        self.lesson.results.get_mut(id).filter(|_| self.depth == Depth::Steps)
    }

    fn record(&mut self, id: &str, value: super::Value, question: Question) {
        self.lesson.results.insert(
            id.into(),
            Entry { value, is_whole: true, question, working: vec![], explanation: None, is_routine: false },
        );
    }
}
