//! Words on a step. An author's are Markdown; a topic's are plain, so that names stay as typed.

use super::Known;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prose(pub Vec<Paragraph>);

#[derive(Debug, Clone, PartialEq)]
pub struct Paragraph {
    pub kind: ParagraphKind,
    pub spans: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ParagraphKind {
    Text,
    /// An item of a list, with its bullet or number.
    Item(String),
    /// A calculation, set apart.
    Formula,
    /// A line whose spacing matters.
    Verbatim,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    pub text: String,
    pub emphasis: Emphasis,
    /// The result whose value this is.
    pub gate: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    None,
    Strong,
    Slanted,
    Code,
}

impl Prose {
    pub fn plain(text: impl Into<String>) -> Self {
        let mut prose = Self::default();
        prose.push(ParagraphKind::Text, text);
        prose
    }

    pub fn push(&mut self, kind: ParagraphKind, text: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            self.0.push(Paragraph { kind, spans: vec![Span { text, emphasis: Emphasis::None, gate: None }] });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads Markdown in which `{id}` stands for the value that `value_of` gives.
    pub fn markdown(text: &str, value_of: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut reader = MarkdownReader::default();
        let (protected, values) = protect_values(text, value_of);
        Parser::new_ext(&protected, Options::ENABLE_TABLES).for_each(|event| reader.take(event));
        for paragraph in &mut reader.paragraphs {
            paragraph.spans = paragraph.spans.iter().flat_map(|span| restore_values(span, &values)).collect();
        }
        Self(reader.paragraphs)
    }

    pub(super) fn veil(&mut self, known: &Known) {
        let spans = self.0.iter_mut().flat_map(|paragraph| &mut paragraph.spans);
        spans
            .filter(|span| span.gate.as_deref().is_some_and(|id| known.withholds(id)))
            .for_each(|span| span.text = "?".into());
    }
}

impl Paragraph {
    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

impl std::fmt::Display for Prose {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&crate::base::words::join(self.0.iter().map(Paragraph::text), "\n"))
    }
}

/// A noncharacter, which stands in for a value while the Markdown around it is read.
const PLACEHOLDER: char = '\u{fdd0}';

fn protect_values(text: &str, value_of: &dyn Fn(&str) -> Option<String>) -> (String, Vec<(String, String)>) {
    let text = text.replace(PLACEHOLDER, "");
    let mut pieces = text.split('{');
    let (mut protected, mut values) = (pieces.next().unwrap_or("").to_string(), vec![]);
    for piece in pieces {
        match piece.split_once('}').and_then(|(id, rest)| Some((id, value_of(id)?, rest))) {
            Some((id, value, rest)) => {
                protected += &format!("{PLACEHOLDER}{}{PLACEHOLDER}{rest}", values.len());
                values.push((id.into(), value));
            }
            None => protected += &format!("{{{piece}"),
        }
    }
    (protected, values)
}

fn restore_values(span: &Span, values: &[(String, String)]) -> Vec<Span> {
    let restore = |(position, piece): (usize, &str)| match piece
        .parse()
        .ok()
        .filter(|_| position % 2 == 1)
        .and_then(|i: usize| values.get(i))
    {
        Some((id, value)) => Span { text: value.clone(), emphasis: span.emphasis, gate: Some(id.clone()) },
        None => Span { text: piece.into(), emphasis: span.emphasis, gate: None },
    };
    span.text.split(PLACEHOLDER).enumerate().map(restore).collect()
}

#[derive(Default)]
struct MarkdownReader {
    paragraphs: Vec<Paragraph>,
    emphasis: Vec<Emphasis>,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<u64>>,
    in_code: bool,
}

impl MarkdownReader {
    fn open(&mut self, kind: ParagraphKind) {
        self.paragraphs.push(Paragraph { kind, spans: vec![] });
    }

    fn write(&mut self, text: &str, emphasis: Emphasis) {
        if self.paragraphs.is_empty() {
            self.open(ParagraphKind::Text);
        }
        let span = Span { text: text.into(), emphasis, gate: None };
        self.paragraphs.last_mut().into_iter().for_each(|paragraph| paragraph.spans.push(span.clone()));
    }

    fn take(&mut self, event: Event) {
        let current = self.emphasis.last().copied().unwrap_or(Emphasis::None);
        let is_fresh = self.paragraphs.last().is_some_and(|paragraph| paragraph.spans.is_empty());
        match event {
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) | Event::HardBreak if !is_fresh => {
                self.open(ParagraphKind::Text)
            }
            Event::Start(Tag::Heading { .. }) => {
                self.open(ParagraphKind::Text);
                self.emphasis.push(Emphasis::Strong);
            }
            Event::Start(Tag::List(first)) => self.lists.push(first),
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::Start(Tag::Item) => {
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                self.open(ParagraphKind::Item(number.map_or("•".into(), |number| format!("{number}."))));
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.open(ParagraphKind::Verbatim),
            Event::Start(Tag::TableCell) if !is_fresh => self.write(" │ ", Emphasis::None),
            Event::Start(Tag::CodeBlock(_)) => self.in_code = true,
            Event::End(TagEnd::CodeBlock) => self.in_code = false,
            Event::Start(Tag::Strong) => self.emphasis.push(Emphasis::Strong),
            Event::Start(Tag::Emphasis) => self.emphasis.push(Emphasis::Slanted),
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Heading(_)) => drop(self.emphasis.pop()),
            Event::Text(text) if self.in_code => {
                for line in text.lines() {
                    self.open(ParagraphKind::Verbatim);
                    self.write(line, Emphasis::Code);
                }
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.write(&text.replace('\n', " "), current)
            }
            Event::Code(text) => self.write(&text, Emphasis::Code),
            Event::SoftBreak => self.write(" ", current),
            _ => {}
        }
    }
}
