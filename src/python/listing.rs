//! Code as an exam prints it: with labels such as `S2:`.

use super::tokens::{MOST_NESTED_STRINGS, nests_strings_too_deep};
use super::{Refusal, pasted};

const MAX_LINES: usize = 10_000;
const MAX_BYTES: usize = 500_000;

/// The code to show, and the same lines as plain Python.
#[derive(Debug, Clone)]
pub struct Listing {
    shown: String,
    pub(super) runnable: String,
    pub(super) labels: Vec<Label>,
    /// From each of these offsets of the runnable text on, how far the shown text is ahead of it.
    leads: Vec<(usize, usize)>,
}

#[derive(Debug, Clone)]
pub(super) struct Label {
    pub name: String,
    pub line: usize,
    /// Where in the runnable text a prefix label stood. A comment labels its whole line.
    pub offset: Option<usize>,
}

impl Listing {
    pub fn new(code: &str) -> Result<Self, Refusal> {
        if code.len() > MAX_BYTES || code.lines().count() > MAX_LINES {
            let cause = format!("the code is longer than {MAX_LINES} lines or {MAX_BYTES} bytes");
            return Err(Refusal::too_large(1, cause));
        }
        let mut listing =
            Self { shown: String::new(), runnable: String::new(), labels: vec![], leads: vec![(0, 0)] };
        listing.scan(&pasted::made_plain(code));
        if nests_strings_too_deep(&listing.shown) {
            let cause = format!("f-strings are nested more than {MOST_NESTED_STRINGS} deep");
            return Err(Refusal::too_large(1, cause));
        }
        Ok(listing)
    }

    /// The code with its labels, line for line as it was given.
    pub fn text(&self) -> &str {
        &self.shown
    }

    /// The same lines as plain Python.
    pub fn plain(&self) -> &str {
        &self.runnable
    }

    /// Where these bytes of the runnable text stand in the shown one.
    pub(super) fn shown(&self, span: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let lead = |at: usize| self.leads[self.leads.partition_point(|(offset, _)| *offset <= at) - 1].1;
        span.start + lead(span.start)..span.end + lead(span.end.saturating_sub(1).max(span.start))
    }

    /// Takes the labels out of the code.
    fn scan(&mut self, code: &str) {
        let (mut line, mut depth, mut statement_may_start) = (1, 0_usize, true);
        let mut label_end = 0;
        for piece in pasted::pieces(code) {
            let at = self.shown.len();
            self.shown.push_str(piece);
            if statement_may_start
                && at >= label_end
                && let Some((name, length)) = prefix_label(&code[at..])
            {
                let offset = self.runnable.len();
                label_end = at + length;
                self.labels.push(Label { name: name.into(), line, offset: Some(offset) });
                self.leads.push((offset, label_end - offset));
            }
            if at < label_end {
                continue;
            }
            self.runnable.push_str(piece);
            let names = piece.strip_prefix('#').map(comment_labels).unwrap_or_default();
            self.labels.extend(names.into_iter().map(|name| Label { name, line, offset: None }));
            match piece {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if !matches!(piece, " " | "\t") {
                statement_may_start = depth == 0 && matches!(piece, "\n" | ";" | ":");
            }
            line += piece.matches('\n').count();
        }
    }
}

fn is_label(word: &str) -> bool {
    word.strip_prefix(['S', 'D'])
        .is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
}

/// A label that opens `text`, and its length with the colon and the spaces after it.
fn prefix_label(text: &str) -> Option<(&str, usize)> {
    let name =
        Some(&text[..text.find(|c: char| !c.is_ascii_alphanumeric())?]).filter(|name| is_label(name))?;
    let after = text[name.len()..].trim_start_matches(' ').strip_prefix(':')?;
    Some((name, text.len() - after.trim_start_matches([' ', '\t']).len()))
}

/// `# S2`, `# S1 D1` and `# D1: a remark` hold labels; `# S3 is slow` is only a comment.
fn comment_labels(comment: &str) -> Vec<String> {
    let head = comment.split([':', '(', '#']).next().unwrap_or("");
    let words: Vec<&str> = head.split([' ', '\t', ',', '/', '\u{a0}']).filter(|w| !w.is_empty()).collect();
    if words.iter().all(|word| is_label(word)) { words.into_iter().map(Into::into).collect() } else { vec![] }
}
