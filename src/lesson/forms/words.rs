//! Answers that are a yes or a no, or free text that a rule judges.

use super::Form;
use crate::lesson::Value;

#[derive(Debug, Clone, Copy)]
pub struct YesNo;

/// Any text, with what to ask for.
#[derive(Debug, Clone, Copy)]
pub struct Text(pub &'static str);

impl Form for YesNo {
    type Answer = bool;

    fn wanted(&self) -> String {
        "yes or no".into()
    }

    fn read(&self, text: &str) -> Result<bool, String> {
        let verdict = |text: &str| match text.trim().trim_end_matches('.') {
            "yes" | "y" | "true" | "t" | "o" | "예" | "네" => Some(true),
            "no" | "n" | "false" | "f" | "x" | "아니오" | "아니요" => Some(false),
            _ => None,
        };
        let text = text.to_lowercase().replace(" because ", ", ").replace(" - ", ", ");
        // A reason may follow a whole word, but a second verdict may not.
        let is_a_reason = |&(first, rest): &(&str, &str)| {
            first.trim().len() > 1 && rest.split([',', ';']).all(|clause| verdict(clause).is_none())
        };
        let first = text.split_once([',', '.', ';', ':', '(', '–', '—']).filter(is_a_reason);
        verdict(first.map_or(&text, |(first, _)| first)).ok_or_else(|| "that is neither yes nor no".into())
    }

    fn write(&self, answer: &bool) -> String {
        self.value(answer).to_string()
    }

    fn value(&self, answer: &bool) -> Value {
        Value::Bool(*answer)
    }

    fn spoil(&self, answer: &bool) -> Option<bool> {
        Some(!answer)
    }
}

impl Form for Text {
    type Answer = String;

    fn wanted(&self) -> String {
        self.0.into()
    }

    fn read(&self, text: &str) -> Result<String, String> {
        if text.trim().is_empty() { Err("there is nothing here".into()) } else { Ok(text.trim().into()) }
    }

    fn write(&self, answer: &String) -> String {
        answer.clone()
    }

    fn value(&self, answer: &String) -> Value {
        Value::Text(answer.clone())
    }

    fn spoil(&self, answer: &String) -> Option<String> {
        Some(format!("[{answer}]"))
    }
}
