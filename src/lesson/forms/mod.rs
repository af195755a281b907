//! The forms that an answer can take: how each is read, written and compared.

mod names;
mod numbers;
mod words;

pub use names::{Choice, Members, Order};
pub use numbers::{Number, Numbers, Real, Reals};
pub use words::{Text, YesNo};

use super::Value;

pub trait Form: Send + Sync + 'static {
    type Answer: Clone + PartialEq;

    /// Completes the sentence "Give …".
    fn wanted(&self) -> String;

    /// The answer, or why the text cannot be read as one.
    fn read(&self, text: &str) -> Result<Self::Answer, String>;

    /// Text that [`Self::read`] reads as this answer.
    fn write(&self, answer: &Self::Answer) -> String;

    fn value(&self, answer: &Self::Answer) -> Value;

    /// Another answer of this form, to check that wrong ones are refused.
    fn spoil(&self, answer: &Self::Answer) -> Option<Self::Answer>;

    /// The answer as a lesson shows it.
    fn show(&self, answer: &Self::Answer) -> String {
        self.write(answer)
    }

    /// Whether `text`, read as `given`, stands for `target`. A rounded number can.
    fn agrees(&self, _text: &str, given: &Self::Answer, target: &Self::Answer) -> bool {
        given == target
    }

    /// Why an answer that matches nothing should be asked for again instead of marked.
    fn doubt(&self, _text: &str) -> Option<String> {
        None
    }

    /// Where a wrong answer departs from the right one.
    fn locate(&self, _text: &str, _given: &Self::Answer, _right: &Self::Answer) -> String {
        "That is not right.".into()
    }

    /// Whether the working can go on with a wrong answer.
    fn admits(&self, _given: &Self::Answer, _model: &Self::Answer) -> bool {
        true
    }

    /// The label and the words of each answer to choose from, where they are listed with the question.
    fn options(&self) -> Vec<(String, String)> {
        vec![]
    }

    /// Every name that an answer can be or hold, where it is one name or a set of them.
    fn vocabulary(&self) -> Vec<String> {
        vec![]
    }
}

/// What a screen needs of a form while an answer is typed.
pub trait Reader: Send + Sync {
    fn describe(&self) -> String;
    /// How the text is being read.
    fn echo(&self, text: &str) -> Option<String>;
    fn offered(&self) -> Vec<(String, String)>;
    fn names(&self) -> Vec<String>;
    fn value_of(&self, text: &str) -> Option<Value>;
}

impl<F: Form> Reader for F {
    fn describe(&self) -> String {
        self.wanted()
    }

    fn echo(&self, text: &str) -> Option<String> {
        self.read(text).ok().map(|answer| self.show(&answer))
    }

    fn offered(&self) -> Vec<(String, String)> {
        self.options()
    }

    fn names(&self) -> Vec<String> {
        self.vocabulary()
    }

    fn value_of(&self, text: &str) -> Option<Value> {
        self.read(text).ok().map(|answer| self.value(&answer))
    }
}

/// Points to the first wrong position of a sequence.
pub fn first_difference(given: usize, right: usize, agrees_at: impl Fn(usize) -> bool) -> String {
    match (0..given.min(right)).find(|&position| !agrees_at(position)) {
        Some(0) => "It goes wrong at position 1.".into(),
        Some(position) => {
            format!("It starts well, but goes wrong at position {}.", position + 1)
        }
        None if given < right => format!("Right so far, but it stops after {given} of {right}."),
        None => format!("It should stop after position {right}."),
    }
}

/// Says what a set lacks and what it should not have.
pub fn set_difference(missing: Vec<String>, extra: Vec<String>) -> String {
    use crate::base::words::{agree, and};
    let extra = (!extra.is_empty())
        .then(|| format!("{} {} not belong.", and(&extra), agree(extra.len(), "does", "do")));
    let missing = (!missing.is_empty())
        .then(|| format!("{} {} missing.", and(&missing), agree(missing.len(), "is", "are")));
    extra.into_iter().chain(missing).collect::<Vec<_>>().join(" ")
}
