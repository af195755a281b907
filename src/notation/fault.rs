//! Errors in input: where, why and what to do about it.

use super::source::Source;
use crate::base::words::{printable, shorten};
use crate::base::work::Cancelled;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;
use toml::de::{DeTable, DeValue};

/// The way to a value in a TOML document. An array's items are named by their index.
pub type KeyPath = Vec<String>;

#[macro_export]
macro_rules! key {
    ($($part:expr),* $(,)?) => { vec![$($part.to_string()),*] };
}

/// A fault in an exercise, not yet placed in its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub cause: String,
    pub remedy: String,
    path: KeyPath,
    /// Counted from 1 inside the string at `path`.
    inner_line: Option<usize>,
    span: Option<Range<usize>>,
}

/// A fault with the file and the line that it is on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputError(Box<Located>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Located {
    fault: Fault,
    file: Option<String>,
    /// The line's number and text, and the bytes of it that are at fault.
    line: Option<(usize, String, Range<usize>)>,
}

impl Fault {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), path: vec![], inner_line: None, span: None }
    }

    pub fn missing_key(key: &str) -> Self {
        Self::new(
            format!("the key `{key}` is missing"),
            format!("add `{key}`; `evotutor new KIND` prints an example"),
        )
    }

    /// Places the fault under these keys. Callers further out add theirs in front.
    pub fn at(mut self, path: KeyPath) -> Self {
        self.path.splice(..0, path);
        self
    }

    pub fn on_line(mut self, inner_line: usize) -> Self {
        self.inner_line = Some(inner_line);
        self
    }

    pub fn spanning(mut self, span: Option<Range<usize>>) -> Self {
        self.span = span;
        self
    }

    pub fn locate(self, source: &Source) -> InputError {
        let text = source.text();
        let span = self
            .span
            .clone()
            .or_else(|| span_of(text, &self.path))
            .filter(|span| text.is_char_boundary(span.start));
        let line = span.and_then(|span| {
            let first = text[..span.start].matches('\n').count();
            let opens_block =
                ["\"\"\"\n", "'''\n"].iter().any(|quotes| text[span.start..].starts_with(quotes));
            let last = first + text.get(span.clone())?.matches('\n').count();
            let index =
                self.inner_line.map_or(first, |inner| (first + inner - usize::from(!opens_block)).min(last));
            let written = text.lines().nth(index)?;
            let start = if index == first {
                span.start - text[..span.start].rfind('\n').map_or(0, |at| at + 1)
            } else {
                written.len() - written.trim_start().len()
            };
            Some((
                index + 1,
                written.to_string(),
                start.min(written.len())..(start + span.len()).min(written.len()),
            ))
        });
        InputError(Box::new(Located { fault: self, file: Some(source.name().into()), line }))
    }
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        Self::new("the work was stopped", "open the exercise again to restart it")
    }
}

impl From<Fault> for InputError {
    fn from(fault: Fault) -> Self {
        Self(Box::new(Located { fault, file: None, line: None }))
    }
}

impl InputError {
    pub fn fault(&self) -> &Fault {
        &self.0.fault
    }

    /// The keys under which the fault lies.
    pub fn path(&self) -> &[String] {
        &self.0.fault.path
    }

    pub fn line(&self) -> Option<usize> {
        self.0.line.as_ref().map(|(number, ..)| *number)
    }

    /// The cause and the remedy as two sentences.
    pub fn brief(&self) -> String {
        let Fault { cause, remedy, .. } = self.fault();
        let stop = if remedy.ends_with('?') { "" } else { "." };
        format!("{}. {}{stop}", crate::base::words::capitalise(cause), crate::base::words::capitalise(remedy))
    }
}

impl std::fmt::Display for InputError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Located { fault, file, line } = &*self.0;
        let title = match (file, line) {
            (Some(file), None) => format!("{file}: {}", fault.cause),
            _ => fault.cause.clone(),
        };
        let mut report = Group::with_title(Level::ERROR.primary_title(shorten(&title, 1000)));
        if let (Some(file), Some((number, text, span))) = (file, line) {
            let span = text.floor_char_boundary(span.start)..text.floor_char_boundary(span.end);
            let snippet = Snippet::source(text).line_start(*number).path(file);
            report = report.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        report = report.element(Level::HELP.message(&fault.remedy));
        out.write_str(&printable(&Renderer::plain().render(&[report])))
    }
}

impl std::error::Error for InputError {}

/// The value at `path`, or the nearest one around it. The whole file stands for its first key.
fn span_of(text: &str, path: &[String]) -> Option<Range<usize>> {
    let root = DeTable::parse(text).ok()?.into_inner();
    let Some(mut value) = path.first().and_then(|first| root.get(first.as_str())) else {
        return root.keys().next().map(|key| key.span());
    };
    for part in &path[1..] {
        let inner = match value.get_ref() {
            DeValue::Array(items) => part.parse::<usize>().ok().and_then(|index| items.get(index)),
            other => other.get(part.as_str()),
        };
        value = match inner {
            Some(inner) => inner,
            None => break,
        };
    }
    Some(value.span())
}
