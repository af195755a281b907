//! A spectrum as an answer: four counts in order, or in any order with their names.

use crate::base::ratio::Ratio;
use crate::lesson::Value;
use crate::lesson::forms::{Form, Number, Numbers};

pub const COUNTS: [&str; 4] = ["ef", "ep", "nf", "np"];
const PLAIN: Numbers = Numbers(Number::Count, 4);

pub struct Counts;

/// `nf = 2 − 2, e_f: 1, …` without the names, in the usual order. A text that lacks one stays as it is.
fn in_order(text: &str) -> String {
    let plain = text.to_lowercase().replace('_', "");
    let starts: Option<Vec<usize>> = COUNTS.iter().map(|name| plain.find(name)).collect();
    let Some(starts) = starts else { return text.into() };
    let value = |&start: &usize| {
        let end = starts.iter().copied().filter(|&next| next > start).min().unwrap_or(plain.len());
        let is_filler = |c: char| c.is_whitespace() || "=:,;.()[]{}".contains(c);
        plain[start + 2..end].trim_matches(is_filler).trim_end_matches("and")
    };
    let values: Vec<&str> = starts.iter().map(value).collect();
    // In `ef, ep, nf, np = 1, 2, 0, 0` the names only repeat the order.
    match values[..] {
        ["", "", "", all] if starts.is_sorted() => all.into(),
        _ if values.contains(&"") => text.into(),
        _ => values.join(", "),
    }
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
