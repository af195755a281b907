//! How a result is asked for: its wording, its hints, its usual mistakes and what counts as right.

use super::forms::{Form, Reader};
use std::sync::Arc;

/// The mistake of giving what another textbook's convention gives. It outranks all others.
pub const OTHER_CONVENTION: &str = "other-convention";

#[derive(Clone, Default)]
pub struct Question {
    /// A few words that name the result.
    pub label: String,
    pub prompt: String,
    /// A nudge, the formula, and the formula with the numbers in.
    pub hints: Vec<String>,
    /// The results that this one is directly worked out from.
    pub uses: Vec<String>,
    /// The answer as a lesson shows it, and as a student could type it.
    pub shown: String,
    pub written: String,
    /// The answer that each usual mistake gives, in order of rank.
    pub mistakes: Vec<(&'static str, String)>,
    /// An answer that is certainly wrong.
    pub spoiled: Option<String>,
    pub reader: Option<Arc<dyn Reader>>,
    /// One position of a longer result. A prefix in `ask` passes over it.
    pub is_detail: bool,
    /// Part of the problem, and so on show, wherever it is not asked.
    pub is_given: bool,
    /// What someone with this problem has most likely come to check.
    pub is_headline: bool,
    /// The student's own choice, without which what follows from it cannot be marked.
    pub is_free: bool,
    /// Earlier answers that it cannot be asked without showing. A question paper does not ask for those.
    pub discloses: Vec<String>,
    /// Earlier answers that its lead and figures show. A question paper that asks for one prints the prompt alone.
    pub echoes: Vec<String>,
    /// Marked by a definition, which other answers may meet too.
    pub has_rule: bool,
    /// The right answers that other tie-breaks give.
    pub ties: Vec<String>,
}

/// Why an answer is wrong.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Slip {
    pub mistake: Option<&'static str>,
    pub feedback: String,
    is_undecided: bool,
}

type Test<'a, A> = Box<dyn Fn(&A) -> bool + 'a>;
type Remark<'a, A> = Box<dyn Fn(&A) -> String + 'a>;
type Diagnosis<'a, A> = Box<dyn Fn(&A) -> Option<String> + 'a>;
type Rule<'a, A> = Box<dyn Fn(&A) -> Result<(), Slip> + 'a>;

/// A question being described, over answers of type `A`.
pub struct Ask<'a, A> {
    question: Question,
    mistakes: Vec<Mistake<'a, A>>,
    ties: Vec<A>,
    rule: Option<Rule<'a, A>>,
    admits: Option<Test<'a, A>>,
    remark: Option<Remark<'a, A>>,
    diagnosis: Option<Diagnosis<'a, A>>,
}

struct Mistake<'a, A> {
    id: &'static str,
    feedback: String,
    answer: A,
    /// Recognises the mistake where it can give more than one answer.
    test: Option<Test<'a, A>>,
}

/// What became of one answer in one pass over a lesson.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Judgement {
    /// With anything that is worth saying of it.
    Right(String),
    Wrong(Slip),
    Unreadable(String),
}

impl Slip {
    pub fn named(mistake: &'static str, feedback: impl Into<String>) -> Self {
        Self { mistake: Some(mistake), ..Self::plain(feedback) }
    }

    pub fn plain(feedback: impl Into<String>) -> Self {
        Self { feedback: feedback.into(), ..Self::default() }
    }

    /// For an answer that may well be right. It counts as unreadable, and so costs nothing.
    pub fn undecided(feedback: impl Into<String>) -> Self {
        Self { is_undecided: true, ..Self::plain(feedback) }
    }
}

impl<'a, A: Clone + PartialEq> Ask<'a, A> {
    pub(super) fn new() -> Self {
        Self {
            question: Question::default(),
            mistakes: vec![],
            ties: vec![],
            rule: None,
            admits: None,
            remark: None,
            diagnosis: None,
        }
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.question.label = label.into();
        self
    }

    pub fn prompt(mut self, prompt: impl Into<String>) -> Self {
        self.question.prompt = prompt.into();
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.question.hints.push(hint.into());
        self
    }

    pub fn uses<T: ToString>(mut self, ids: impl IntoIterator<Item = T>) -> Self {
        self.question.uses.extend(ids.into_iter().map(|id| id.to_string()));
        self
    }

    pub fn detail(mut self) -> Self {
        self.question.is_detail = true;
        self
    }

    pub fn headline(mut self) -> Self {
        self.question.is_headline = true;
        self
    }

    pub fn given(mut self) -> Self {
        self.question.is_given = true;
        self
    }

    pub fn free(mut self) -> Self {
        self.question.is_free = true;
        self
    }

    /// Earlier answers that its figures, or its being asked at all, give away.
    pub fn discloses<T: ToString>(mut self, ids: impl IntoIterator<Item = T>) -> Self {
        self.question.discloses.extend(ids.into_iter().map(|id| id.to_string()));
        self
    }

    /// Earlier answers that its lead and figures show, where it can be asked without those.
    pub fn echoes<T: ToString>(mut self, ids: impl IntoIterator<Item = T>) -> Self {
        self.question.echoes.extend(ids.into_iter().map(|id| id.to_string()));
        self
    }

    /// A usual mistake and the answer that it gives. Earlier ones outrank later ones.
    pub fn mistake(self, id: &'static str, answer: A, feedback: impl Into<String>) -> Self {
        self.add(Mistake { id, feedback: feedback.into(), answer, test: None })
    }

    /// A mistake that can give several answers, of which `example` is one.
    pub fn mistake_if(
        self,
        id: &'static str,
        example: A,
        test: impl Fn(&A) -> bool + 'a,
        feedback: impl Into<String>,
    ) -> Self {
        self.add(Mistake { id, feedback: feedback.into(), answer: example, test: Some(Box::new(test)) })
    }

    /// Records an answer for which the rule of [`Self::accept`] names this mistake.
    pub fn example(self, id: &'static str, answer: Option<A>) -> Self {
        answer.into_iter().fold(self, |ask, answer| ask.mistake_if(id, answer, |_| false, ""))
    }

    /// The answers that other tie-breaks give, which are right too. Comes before the mistakes.
    pub fn ties(mut self, answers: impl IntoIterator<Item = A>) -> Self {
        self.ties.extend(answers);
        self
    }

    /// Marks by the definition, where many answers are right.
    pub fn accept(self, rule: impl Fn(&A) -> Result<(), Slip> + 'a) -> Self {
        Self { rule: Some(Box::new(rule)), ..self }
    }

    /// What to add when an answer is right.
    pub fn remark(self, remark: impl Fn(&A) -> String + 'a) -> Self {
        Self { remark: Some(Box::new(remark)), ..self }
    }

    /// What to say of a wrong answer that is no usual mistake, in place of the form's own words.
    pub fn diagnose(self, diagnosis: impl Fn(&A) -> Option<String> + 'a) -> Self {
        Self { diagnosis: Some(Box::new(diagnosis)), ..self }
    }

    /// Which wrong answers the lesson can go on with.
    pub fn admit(self, test: impl Fn(&A) -> bool + 'a) -> Self {
        Self { admits: Some(Box::new(test)), ..self }
    }

    /// Adds to the description for each item, which keeps a chain of calls unbroken.
    pub fn each<T>(self, items: impl IntoIterator<Item = T>, add: impl FnMut(Self, T) -> Self) -> Self {
        items.into_iter().fold(self, add)
    }

    fn add(mut self, mistake: Mistake<'a, A>) -> Self {
        self.mistakes.extend(Some(mistake).filter(|mistake| !self.ties.contains(&mistake.answer)));
        self.mistakes.sort_by_key(|mistake| mistake.id != OTHER_CONVENTION);
        self
    }

    pub(super) fn has_many_answers(&self) -> bool {
        self.rule.is_some() || !self.ties.is_empty()
    }

    pub(super) fn admits(&self, given: &A) -> bool {
        self.admits.as_ref().is_none_or(|test| test(given))
    }

    pub(super) fn judge<F: Form<Answer = A>>(&self, form: &F, text: &str, given: &A, model: &A) -> Judgement {
        let right = || Judgement::Right(self.remark.as_ref().map(|remark| remark(given)).unwrap_or_default());
        let mut slip = match &self.rule {
            Some(rule) => match rule(given) {
                Ok(()) => return right(),
                Err(slip) if slip.is_undecided => return Judgement::Unreadable(slip.feedback),
                Err(slip) => slip,
            },
            None if self.ties.iter().chain([model]).any(|right| form.agrees(text, given, right)) => {
                return right();
            }
            None => Slip::default(),
        };
        let reproduces = |mistake: &&Mistake<A>| match &mistake.test {
            Some(test) => test(given),
            None => mistake.answer != *model && form.agrees(text, given, &mistake.answer),
        };
        let mut usual = self.mistakes.iter().filter(reproduces);
        match usual.next() {
            // The student may never have heard of the other convention, so the plain reason stays.
            Some(mistake) if mistake.id == OTHER_CONVENTION && !slip.feedback.is_empty() => {
                slip = Slip::named(mistake.id, format!("{} {}", slip.feedback, mistake.feedback))
            }
            Some(mistake) if slip.mistake.is_none() => {
                let rival = usual.find(|other| other.id != mistake.id && !other.feedback.is_empty());
                let doubt = rival.map(|it| format!(" Another slip gives the same answer: {}", it.feedback));
                slip = Slip::named(mistake.id, mistake.feedback.clone() + &doubt.unwrap_or_default())
            }
            _ if slip.feedback.is_empty() => match form.doubt(text) {
                Some(doubt) => return Judgement::Unreadable(doubt),
                None => {
                    let own = self.diagnosis.as_ref().and_then(|diagnosis| diagnosis(given));
                    slip.feedback = own.unwrap_or_else(|| form.locate(text, given, model));
                }
            },
            _ => {}
        }
        Judgement::Wrong(slip)
    }

    pub(super) fn outline(self) -> Question {
        self.question
    }

    pub(super) fn finish<F: Form<Answer = A>>(self, form: F, answer: &A) -> Question {
        let is_wrong = |other: &A| self.rule.as_ref().map_or(other != answer, |rule| rule(other).is_err());
        let made = self.mistakes.iter().filter(|mistake| is_wrong(&mistake.answer));
        Question {
            shown: form.show(answer),
            written: form.write(answer),
            mistakes: made.map(|mistake| (mistake.id, form.write(&mistake.answer))).collect(),
            spoiled: form.spoil(answer).filter(is_wrong).map(|wrong| form.write(&wrong)),
            has_rule: self.rule.is_some(),
            ties: self.ties.iter().filter(|tie| *tie != answer).map(|tie| form.write(tie)).collect(),
            reader: Some(Arc::new(form)),
            ..self.question
        }
    }
}
