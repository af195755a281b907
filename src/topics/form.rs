//! Describing a problem without TOML: a few fields, each bound to a key of the file.

use super::Topic;
use crate::notation::edit::{self, Edit};
use crate::notation::fault::Fault;
use indexmap::IndexMap;
use toml_edit::Value;

pub struct Field {
    pub label: &'static str,
    /// The way to its key, with dots between the parts.
    pub key: &'static str,
    /// Shown while the field is empty. The examples of a form together make a valid exercise.
    pub example: &'static str,
    pub style: Style,
    /// A test for text that belongs in another field, and that field's key.
    misplaced: Option<(Test, &'static str)>,
}

type Test = fn(&str) -> bool;

pub enum Style {
    /// One line of text, or a number.
    Line,
    /// One line that is text even if it looks like a number.
    Text,
    /// A matrix or code, kept as it is.
    Block,
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    /// A table, with a line for each entry. Unnamed entries are numbered after the prefix.
    Lines(&'static str),
    /// The same, where commas and semicolons separate entries too.
    List(&'static str),
    /// Several lines that this function reads.
    Custom(fn(&str) -> Result<Value, Fault>),
}

impl Field {
    pub const fn new(label: &'static str, key: &'static str, style: Style, example: &'static str) -> Self {
        Self { label, key, example, style, misplaced: None }
    }

    /// Text that passes the test goes to the field with this key, if that one is empty.
    pub const fn unless(self, test: Test, key: &'static str) -> Self {
        Self { misplaced: Some((test, key)), ..self }
    }

    pub fn is_multiline(&self) -> bool {
        matches!(self.style, Style::Block | Style::Lines(_) | Style::List(_) | Style::Custom(_))
    }

    fn edits(&self, text: &str) -> Result<Vec<Edit>, Fault> {
        let path: Vec<String> = self.key.split('.').map(Into::into).collect();
        let table = |entries: IndexMap<String, String>, value: fn(&str) -> Value| {
            entries
                .into_iter()
                .map(|(name, text)| Edit::set([path.clone(), vec![name]].concat(), value(&text)))
                .collect()
        };
        Ok(match self.style {
            _ if text.trim().is_empty() => vec![],
            Style::Line => vec![Edit::set(path, edit::number(text.trim()))],
            Style::Text | Style::Choice(_) => vec![Edit::set(path, text.trim())],
            Style::Block => vec![Edit::set(path, format!("{}\n", text.trim_end_matches('\n')))],
            Style::Lines(prefix) => table(entries(text.lines(), prefix)?, |text| text.into()),
            Style::List(prefix) => table(
                entries(named_numbers(list_items(text)).iter().map(String::as_str), prefix)?,
                edit::number,
            ),
            Style::Custom(read) => vec![Edit::set(path, read(text)?)],
        })
    }
}

/// The exercise file that a filled form stands for, or the field that cannot be read.
pub fn to_file(topic: &Topic, values: &[String]) -> Result<String, (usize, Fault)> {
    let mut file = format!("kind = \"{}\"\n", topic.kind);
    for (index, (field, text)) in topic.fields.iter().zip(values).enumerate() {
        let rightful = field.misplaced.filter(|(test, _)| test(text)).and_then(|(_, key)| {
            topic.fields.iter().zip(values).find(|(other, text)| other.key == key && text.trim().is_empty())
        });
        let field = rightful.map_or(field, |(other, _)| other);
        file =
            field.edits(text).and_then(|edits| edit::apply(&file, &edits)).map_err(|fault| (index, fault))?;
    }
    Ok(file)
}

/// Reads a field as a list of numbers.
pub(super) fn numbers(text: &str) -> Result<Value, Fault> {
    let items = list_items(text);
    Ok(edit::list(items.iter().flat_map(|item| item.split_whitespace()).map(edit::number)))
}

/// Reads a field as a list with an item on each line.
pub(super) fn lines(text: &str) -> Result<Value, Fault> {
    Ok(edit::list(text.lines().map(str::trim).filter(|line| !line.is_empty())))
}

/// Reads a field as a list of strings, such as genotypes.
pub(super) fn strings(text: &str) -> Result<Value, Fault> {
    Ok(edit::list(text.replace([',', ';', '"'], " ").split_whitespace()))
}

/// A comma between two digits is a decimal point, unless it is the only kind of separator.
pub(super) fn list_items(text: &str) -> Vec<String> {
    let is_spaced = text.trim().contains([';', '\n', '=', ':', ' ']);
    let characters: Vec<char> = text.trim().chars().collect();
    let is_digit = |at: usize| characters.get(at).is_some_and(char::is_ascii_digit);
    let is_decimal = |at: usize| is_spaced && is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
    let marked: String = characters
        .iter()
        .enumerate()
        .map(|(at, &c)| if c == ',' && !is_decimal(at) { ';' } else { c })
        .collect();
    let items: Vec<String> = marked.split([';', '\n']).map(Into::into).collect();
    match &items[..] {
        // Spaces separate entries where nothing else does: `TTF FTF`, or `P1=7 P2=9`.
        [only] => only
            .replace(" =", "=")
            .replace("= ", "=")
            .replace(": ", ":")
            .split_whitespace()
            .map(Into::into)
            .collect(),
        _ => items,
    }
}

/// Puts in the `=` of `P1 0.5`, whether that is one item or two.
fn named_numbers(items: Vec<String>) -> Vec<String> {
    let is_name = |item: &str| item.starts_with(char::is_alphabetic) && !item.contains(['=', ':']);
    let (mut items, mut named) = (items.iter().map(|item| item.trim()).peekable(), vec![]);
    while let Some(item) = items.next() {
        let pair = is_name(item).then(|| {
            item.rsplit_once(char::is_whitespace)
                .or_else(|| Some((item, items.next_if(|next| !next.starts_with(char::is_alphabetic))?)))
        });
        named.push(pair.flatten().map_or(item.into(), |(name, number)| format!("{name}={number}")));
    }
    named
}

pub(super) fn entries<'a>(
    items: impl Iterator<Item = &'a str>,
    prefix: &str,
) -> Result<IndexMap<String, String>, Fault> {
    let mut entries = IndexMap::new();
    for item in
        items.map(|item| item.trim().trim_start_matches(['•', '·']).trim()).filter(|item| !item.is_empty())
    {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-' ".contains(c));
        let two_cells = item.split_once('\t').filter(|(_, rest)| !rest.contains('\t'));
        let (name, text) = match item.split_once(['=', ':']).filter(|(name, _)| is_name(name)).or(two_cells) {
            Some((name, text)) if is_name(name) && !text.starts_with('=') => {
                (name.trim().to_string(), text.trim())
            }
            _ => (format!("{prefix}{}", entries.len() + 1), item),
        };
        if entries.insert(name.clone(), text.to_string()).is_some() {
            return Err(Fault::new(format!("two entries are called {name}"), "give each a name of its own"));
        }
    }
    Ok(entries)
}
