//! Finding the text that an edit's `line`, `replace` and `occurrence` point at.

use crate::base::words::count;
use crate::notation::fault::Fault;
use crate::testing::repair::matches_on_line;
use std::ops::Range;

/// The caller places the fault.
pub fn locate(code: &str, line: usize, text: &str, occurrence: Option<usize>) -> Result<Range<usize>, Fault> {
    match (&matches_on_line(code, line, text)[..], occurrence) {
        ([], _) => {
            let mut lines = 1..=code.lines().count().min(200);
            let remedy = match lines.find(|&other| !matches_on_line(code, other, text).is_empty()) {
                Some(other) => format!("did you mean line {other}? Lines count from 1 in `code`"),
                None => "`replace` must match whole tokens of one line".into(),
            };
            Err(Fault::new(format!("line {line} of the code has no `{text}`"), remedy))
        }
        ([only], None) => Ok(only.clone()),
        (several, _) => {
            occurrence.and_then(|number| several.get(number.checked_sub(1)?)).cloned().ok_or_else(|| {
                Fault::new(
                    format!("`{text}` stands {} on line {line}", count(several.len(), "time")),
                    format!("say which with `occurrence`, from 1 to {}", several.len()),
                )
            })
        }
    }
}
