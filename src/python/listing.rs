//! Code as an exam prints it: indented, with slide typography and labels such as `S2:`.

use super::Refusal;
use super::tokens::{MOST_NESTED_STRINGS, nests_strings_too_deep};

const MAX_LINES: usize = 10_000;
const MAX_BYTES: usize = 500_000;

/// The code to show, and the same lines as plain Python.
#[derive(Debug, Clone)]
pub struct Listing {
    shown: String,
    pub(super) runnable: String,
    pub(super) labels: Vec<Label>,
}

#[derive(Debug, Clone)]
pub(super) struct Label {
    pub name: String,
    pub line: usize,
    /// Where in the runnable text a prefix label stood. A comment labels its whole line.
    pub offset: Option<usize>,
    /// How far the shown text is ahead of the runnable one after it.
    lead: usize,
}

impl Listing {
    pub fn new(code: &str) -> Result<Self, Refusal> {
        if code.len() > MAX_BYTES || code.lines().count() > MAX_LINES {
            let cause = format!("the code is longer than {MAX_LINES} lines or {MAX_BYTES} bytes");
            return Err(Refusal::too_large(1, cause));
        }
        let mut listing = Self { shown: String::new(), runnable: String::new(), labels: vec![] };
        listing.scan(&dedent(without_line_numbers(code).as_deref().unwrap_or(code)));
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
        let lead = |at: usize| {
            self.labels
                .iter()
                .rfind(|label| label.offset.is_some_and(|offset| offset <= at))
                .map_or(0, |label| label.lead)
        };
        span.start + lead(span.start)..span.end + lead(span.end.saturating_sub(1).max(span.start))
    }

    fn keep(&mut self, text: &str) {
        self.shown.push_str(text);
        self.runnable.push_str(text);
    }

    fn scan(&mut self, code: &str) {
        let (mut rest, mut line, mut depth) = (code, 1, 0_usize);
        let mut statement_may_start = true;
        while let Some(next) = rest.chars().next() {
            let mut taken = next.len_utf8();
            if let Some((name, length)) = statement_may_start.then(|| prefix_label(rest)).flatten() {
                let offset = Some(self.runnable.len());
                self.shown.push_str(&rest[..length]);
                self.labels.push(Label {
                    name: name.into(),
                    line,
                    offset,
                    lead: self.shown.len() - self.runnable.len(),
                });
                rest = &rest[length..];
                continue;
            }
            match next {
                '#' => {
                    taken = rest.find('\n').unwrap_or(rest.len());
                    let names = comment_labels(&rest[1..taken]);
                    self.labels.extend(names.into_iter().map(|name| Label {
                        name,
                        line,
                        offset: None,
                        lead: 0,
                    }));
                    self.keep(&rest[..taken]);
                }
                '\'' | '"' => {
                    taken = string_length(rest, next);
                    self.keep(&rest[..taken]);
                }
                '‘' | '’' | '“' | '”' => {
                    let (closers, straight) = if matches!(next, '‘' | '’') {
                        (['‘', '’', '\''], "'")
                    } else {
                        (['“', '”', '"'], "\"")
                    };
                    let inside = rest[taken..].lines().next().unwrap_or("");
                    self.keep(straight);
                    if let Some((end, closer)) = inside.char_indices().find(|(_, c)| closers.contains(c)) {
                        self.keep(&inside[..end]);
                        self.keep(straight);
                        taken += end + closer.len_utf8();
                    }
                }
                '\u{a0}' => self.keep(" "),
                '≤' => self.keep("<="),
                '≥' => self.keep(">="),
                '≠' => self.keep("!="),
                '−' => self.keep("-"),
                _ => self.keep(&rest[..taken]),
            }
            match next {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if !matches!(next, ' ' | '\t' | '\u{a0}') {
                statement_may_start = depth == 0 && matches!(next, '\n' | ';' | ':');
            }
            line += rest[..taken].matches('\n').count();
            rest = &rest[taken..];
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
    Some((name, text.len() - after.trim_start_matches([' ', '\t', '\u{a0}']).len()))
}

/// `# S2`, `# S1 D1` and `# D1: a remark` hold labels; `# S3 is slow` is only a comment.
fn comment_labels(comment: &str) -> Vec<String> {
    let head = comment.split([':', '(', '#']).next().unwrap_or("");
    let words: Vec<&str> = head.split([' ', '\t', ',', '/', '\u{a0}']).filter(|w| !w.is_empty()).collect();
    if words.iter().all(|word| is_label(word)) { words.into_iter().map(Into::into).collect() } else { vec![] }
}

/// The length of the string literal that opens `text`. An unclosed one is left to the parser.
fn string_length(text: &str, quote: char) -> usize {
    let triple = quote.to_string().repeat(3);
    let delimiter = if text.starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let mut characters = text.char_indices().skip(delimiter.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if text[at..].starts_with(delimiter) {
            return at + delimiter.len();
        } else if character == '\n' && delimiter.len() == 1 {
            return at;
        }
    }
    text.len()
}

/// The number that opens a printed line, and the code after it.
pub(super) fn line_number(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    let code =
        rest.trim_start().strip_prefix(['|', '│']).or(rest.strip_prefix([':', '.', ')'])).unwrap_or(rest);
    (code.is_empty() || code.starts_with(char::is_whitespace)).then_some((number, code))
}

/// Only numbers that count from 1 are dropped, as lines go by their numbers in the lesson.
fn without_line_numbers(code: &str) -> Option<String> {
    let strip = |(expected, line)| match line_number(line) {
        Some((number, code)) => (number == expected).then_some(code),
        None => line.trim().is_empty().then_some(""),
    };
    let lines: Vec<&str> =
        (1..).zip(code.trim_matches(['\n', '\r']).lines()).map(strip).collect::<Option<_>>()?;
    // Numbers that are aligned to the left take their second digit out of the gap.
    let parity = |line: &str| (line.len() - line.trim_start_matches(' ').len()) % 2;
    let is_left_aligned = lines
        .iter()
        .skip(9)
        .find(|line| !line.trim().is_empty())
        .is_some_and(|line| parity(line) != parity(lines[0]));
    let pad = |(number, line): (usize, &&str)| {
        format!("{}{line}\n", " ".repeat(if is_left_aligned { number.ilog10() as usize } else { 0 }))
    };
    (lines.len() > 1).then(|| (1..).zip(&lines).map(pad).collect())
}

/// Removes the first statement's indentation from every line that has it.
fn dedent(code: &str) -> String {
    let first = code.lines().find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let margin = first.map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    code.trim_end().lines().flat_map(|line| [line.strip_prefix(margin).unwrap_or(line), "\n"]).collect()
}
