//! A spectrum as an answer: four counts in order, or in any order with their names.

use crate::base::ratio::Ratio;
use crate::lesson::Value;
use crate::lesson::forms::{Form, Number, Numbers};

const PLAIN: Numbers = Numbers(Number::Count, 4);

pub struct Counts;

/// `nf=0, ef=1, …` as bare numbers in the usual order. Any other text stays as it is.
fn in_order(text: &str) -> String {
    let lower = text.to_lowercase();
    let named = |name: &str| {
        let value = lower.split_once(name)?.1.trim_start().strip_prefix(['=', ':'])?.trim_start();
        let rest = value.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_whole = rest.len() < value.len() && !rest.trim_start().starts_with(['.', '+', '-', '−']);
        is_whole.then(|| value[..value.len() - rest.len()].to_string())
    };
    let counts: Option<Vec<String>> = ["ef", "ep", "nf", "np"].into_iter().map(named).collect();
    counts.map_or_else(|| text.into(), |counts| counts.join(", "))
}

impl Form for Counts {
    type Answer = Vec<Ratio>;

    fn wanted(&self) -> String {
        PLAIN.wanted()
    }

    fn read(&self, text: &str) -> Result<Vec<Ratio>, String> {
        PLAIN.read(&in_order(text))
    }

    fn write(&self, answer: &Vec<Ratio>) -> String {
        PLAIN.write(answer)
    }

    fn value(&self, answer: &Vec<Ratio>) -> Value {
        PLAIN.value(answer)
    }

    fn spoil(&self, answer: &Vec<Ratio>) -> Option<Vec<Ratio>> {
        PLAIN.spoil(answer)
    }

    fn doubt(&self, text: &str) -> Option<String> {
        PLAIN.doubt(&in_order(text))
    }

    fn locate(&self, text: &str, given: &Vec<Ratio>, right: &Vec<Ratio>) -> String {
        PLAIN.locate(&in_order(text), given, right)
    }

    fn admits(&self, given: &Vec<Ratio>, model: &Vec<Ratio>) -> bool {
        PLAIN.admits(given, model)
    }
}
