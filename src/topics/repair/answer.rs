//! A patch as an answer: a whole program, or the lines that change.

use crate::base::words::{chain, shorten};
use crate::lesson::Value;
use crate::lesson::figure::CodeLine;
use crate::lesson::forms::{Form, Text};
use crate::topics::shared::code::diff;
use crate::topics::shared::places::Placed;

pub struct PatchText {
    pub wanted: Text,
    /// The program as it was.
    pub code: String,
}

/// `code` with lines such as `3: x = 1` in place of its own. Any other text is a whole program.
pub fn patched(code: &str, given: &str) -> String {
    let mut lines: Vec<String> = code.lines().map(Into::into).collect();
    let replace = |written: &str| {
        let Placed { line, text, .. } = Placed::read(written)?;
        let line = lines.get_mut(line.checked_sub(1)?)?;
        line.replace_range(line.len() - line.trim_start().len().., text.trim());
        Some(())
    };
    let mut written = given.split([';', '\n']).filter(|line| !line.trim().is_empty());
    written.try_for_each(replace).map_or(given.into(), |()| lines.join("\n"))
}

impl Form for PatchText {
    type Answer = String;

    fn wanted(&self) -> String {
        self.wanted.wanted()
    }

    fn read(&self, text: &str) -> Result<String, String> {
        self.wanted.read(text)
    }

    fn write(&self, answer: &String) -> String {
        self.wanted.write(answer)
    }

    fn value(&self, answer: &String) -> Value {
        self.wanted.value(answer)
    }

    fn spoil(&self, answer: &String) -> Option<String> {
        self.wanted.spoil(answer)
    }

    /// Of a whole program, which stands beside it, only the lines that it has changed.
    fn show(&self, answer: &String) -> String {
        if !answer.contains('\n') {
            return answer.clone();
        }
        let lines = diff(&self.code, answer).lines;
        let marked = |sign: &'static str| lines.iter().filter(move |line| line.mark.text == sign);
        let new = |label: &str| {
            let tell =
                |line: &CodeLine| format!("{label} {}: {}", line.number, shorten(line.code.text.trim(), 100));
            chain(marked("+").map(tell), "; ")
        };
        match (marked("+").count(), marked("−").count()) {
            (0, 0) => "no change".into(),
            (0, _) => format!("without line {}", chain(marked("−").map(|line| line.number), ", ")),
            (added, removed) => new(if added == removed { "line" } else { "new line" }),
        }
    }
}
