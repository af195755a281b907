//! Exact numbers whose fractions can grow too long to read.

use crate::base::ratio::{self, Ratio};
use crate::base::words;
use crate::lesson::Value;
use crate::lesson::forms::Form;

/// A form of one number or several, which writes a long fraction as a decimal.
pub struct Tidy<F>(pub F);

pub trait Numeric {
    fn numbers(&self) -> &[Ratio];
}

impl Numeric for Ratio {
    fn numbers(&self) -> &[Ratio] {
        std::slice::from_ref(self)
    }
}

impl Numeric for Vec<Ratio> {
    fn numbers(&self) -> &[Ratio] {
        self
    }
}

/// The number inside a calculation: exact if that is short, and else to four digits.
pub fn term(number: &Ratio) -> String {
    if is_long(number) { ratio::approximate(ratio::float(number)) } else { ratio::exact(number) }
}

fn is_long(number: &Ratio) -> bool {
    *number.denom() > 9999.into() && ratio::exact(number).contains('/')
}

fn ten_digits(number: &Ratio) -> String {
    let value = ratio::float(number);
    let places = (9.0 - libm::log10(value.abs()).floor()).clamp(0.0, 320.0) as usize;
    if is_long(number) { format!("{value:.places$}") } else { ratio::exact(number) }
}

impl<F: Form<Answer: Numeric>> Form for Tidy<F> {
    type Answer = F::Answer;

    fn write(&self, answer: &F::Answer) -> String {
        match answer.numbers() {
            numbers if numbers.iter().any(is_long) => words::join(numbers.iter().map(ten_digits), ", "),
            _ => self.0.write(answer),
        }
    }

    fn show(&self, answer: &F::Answer) -> String {
        match answer.numbers() {
            [only] if !is_long(only) => self.0.show(answer),
            numbers => words::chain(numbers.iter().map(ratio::decimal), ", "),
        }
    }

    fn wanted(&self) -> String {
        self.0.wanted()
    }

    fn read(&self, text: &str) -> Result<F::Answer, String> {
        self.0.read(text)
    }

    fn value(&self, answer: &F::Answer) -> Value {
        self.0.value(answer)
    }

    fn spoil(&self, answer: &F::Answer) -> Option<F::Answer> {
        self.0.spoil(answer)
    }

    fn agrees(&self, text: &str, given: &F::Answer, target: &F::Answer) -> bool {
        self.0.agrees(text, given, target)
    }

    fn doubt(&self, text: &str) -> Option<String> {
        self.0.doubt(text)
    }

    fn locate(&self, text: &str, given: &F::Answer, right: &F::Answer) -> String {
        self.0.locate(text, given, right)
    }

    fn admits(&self, given: &F::Answer, model: &F::Answer) -> bool {
        self.0.admits(given, model)
    }
}
