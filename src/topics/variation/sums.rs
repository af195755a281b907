//! The child of creep mutation as an answer.

use crate::base::ratio::{Ratio, exact};
use crate::lesson::Value;
use crate::lesson::forms::{Form, Numbers};

/// Numbers that are reported as genes, which are text.
pub struct Sums(pub Numbers);

impl Form for Sums {
    type Answer = Vec<Ratio>;

    fn wanted(&self) -> String {
        self.0.wanted()
    }

    fn read(&self, text: &str) -> Result<Vec<Ratio>, String> {
        self.0.read(text)
    }

    fn write(&self, answer: &Vec<Ratio>) -> String {
        self.0.write(answer)
    }

    fn show(&self, answer: &Vec<Ratio>) -> String {
        self.0.show(answer)
    }

    fn doubt(&self, text: &str) -> Option<String> {
        self.0.doubt(text)
    }

    fn value(&self, answer: &Vec<Ratio>) -> Value {
        Value::Sequence(Value::texts(answer.iter().map(exact)))
    }

    fn spoil(&self, answer: &Vec<Ratio>) -> Option<Vec<Ratio>> {
        self.0.spoil(answer)
    }

    fn agrees(&self, text: &str, given: &Vec<Ratio>, target: &Vec<Ratio>) -> bool {
        self.0.agrees(text, given, target)
    }

    fn locate(&self, text: &str, given: &Vec<Ratio>, right: &Vec<Ratio>) -> String {
        self.0.locate(text, given, right)
    }
}
