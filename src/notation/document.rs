//! A TOML document, read into typed keys with errors that point at the text.

use super::fault::Fault;
use super::pasted::kept_length;
use crate::base::words::suggest;
use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// Each takes some 300 bytes while it is read.
const MOST_VALUES: usize = 3_000_000;
const MOVE_UP: &str = "move it above the first [table]";

pub struct Document<'a> {
    text: &'a str,
    root: Spanned<DeTable<'a>>,
    /// The top-level keys of everything read so far.
    top_level: Vec<String>,
    /// The top-level tables whose keys are fixed, and so are not the user's own names.
    fixed_tables: Vec<String>,
}

pub fn schema_of<T: JsonSchema>() -> Schema {
    SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<T>()
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        if text.len() > MOST_VALUES && separators(text) > MOST_VALUES {
            let cause = format!("the file has more than {MOST_VALUES} values");
            return Err(
                Fault::new(cause, "put a large matrix in a CSV file, and name that").spanning(Some(0..0))
            );
        }
        let root = DeTable::parse(text).map_err(|error| {
            let line =
                error.span().and_then(|span| text.lines().nth(text.get(..span.start)?.matches('\n').count()));
            let remedy = match line.unwrap_or("") {
                line if line.contains(['“', '”', '‘', '’']) => {
                    "replace the curly quotes with straight ones"
                }
                line if !line.contains(['[', '"', '\'']) && has_decimal_comma(line) => {
                    "write a decimal with a point, as in 0.8, or put it in quotes"
                }
                _ if error.message().contains("escape") => {
                    "put text that has backslashes in single quotes: '…' or '''…'''"
                }
                _ if error.message().contains("duplicate") => "give each entry a name of its own",
                line if line.split('=').next().is_some_and(|key| !key.is_ascii()) => {
                    "put a name like this in quotes"
                }
                _ => "write `key = value`, with text in quotes",
            };
            Fault::new(format!("this is not valid TOML: {}", error.message()), remedy).spanning(error.span())
        })?;
        Ok(Self { text, root, top_level: vec![], fixed_tables: vec![] })
    }

    pub fn string(&self, key: &str) -> Option<&str> {
        self.root.get_ref().get(key)?.get_ref().as_str()
    }

    /// Declares a schema's keys as ones that the document may have.
    pub fn expect(&mut self, schema: &Schema) {
        let properties = schema.get("properties").and_then(|value| value.as_object()).into_iter().flatten();
        for (key, property) in properties {
            self.top_level.push(key.clone());
            if property.get("properties").is_some() {
                self.fixed_tables.push(key.clone());
            }
        }
    }

    /// Reads the top-level keys that `T` has. Several types can share one document.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        T::deserialize(Deserializer::from(self.root.clone())).map_err(|error| self.explain(&error))
    }

    /// The same, for a type that refuses other keys when it has a table to itself.
    pub fn read_part<T: DeserializeOwned + JsonSchema>(&self) -> Result<T, Fault> {
        let (schema, mut root) = (schema_of::<T>(), self.root.clone());
        let is_own = |key: &str| schema.get("properties").is_some_and(|own| own.get(key).is_some());
        *root.get_mut() =
            std::mem::take(root.get_mut()).into_iter().filter(|(key, _)| is_own(key.get_ref())).collect();
        T::deserialize(Deserializer::from(root)).map_err(|error| self.explain(&error))
    }

    /// Refuses a top-level key that was not declared, and one that slipped under a table, where
    /// it would be taken for the name of a test or an individual.
    pub fn check_keys(&self) -> Result<(), Fault> {
        let is_top_level = |key: &str| self.top_level.iter().any(|known| known == key);
        for (key, value) in self.root.get_ref() {
            let name = key.get_ref().as_ref();
            if !is_top_level(name) {
                let remedy = suggest(name, self.top_level.iter().map(String::as_str));
                return Err(Fault::new(format!("unknown key `{name}`"), remedy).spanning(Some(key.span())));
            }
            let has_header = self.text[..key.span().start].trim_end().ends_with('[');
            if let DeValue::Table(table) = value.get_ref()
                && has_header
                && !self.fixed_tables.iter().any(|fixed| fixed == name)
                && let Some(slipped) = table.keys().find(|inner| is_top_level(&self.text[inner.span()]))
            {
                let cause = format!("the top-level key `{}` has slipped under [{name}]", slipped.get_ref());
                let remedy = format!("{MOVE_UP}, or put it in quotes if it is meant as a name");
                return Err(Fault::new(cause, remedy).spanning(Some(slipped.span())));
            }
        }
        Ok(())
    }

    /// Every string that is written with escapes, as it stands in the file, with its offset.
    pub fn escaped_strings(&self) -> Vec<(usize, &'a str)> {
        let written = leaves(self.root.get_ref().values().collect())
            .map(|value| (value.span().start, &self.text[value.span()]));
        written.filter(|(_, written)| written.starts_with('"') && written.contains('\\')).collect()
    }

    /// The author's statement and parts, as one text.
    pub fn wording(&self) -> String {
        let values =
            leaves(["statement", "parts"].iter().filter_map(|key| self.root.get_ref().get(*key)).collect());
        values.filter_map(|value| value.get_ref().as_str()).collect::<Vec<_>>().join("\n")
    }

    /// Every value as it was typed, by its keys joined with dots. A list's items get commas between them.
    pub fn flatten(&self) -> Vec<(String, String, std::ops::Range<usize>)> {
        let mut flat = vec![];
        self.flatten_into("", self.root.get_ref(), &mut flat);
        flat
    }

    fn flatten_into(
        &self,
        prefix: &str,
        table: &DeTable,
        flat: &mut Vec<(String, String, std::ops::Range<usize>)>,
    ) {
        for (key, value) in table {
            match value.get_ref() {
                DeValue::Table(inner) => {
                    self.flatten_into(&format!("{prefix}{}.", key.get_ref()), inner, flat)
                }
                _ => flat.push((format!("{prefix}{}", key.get_ref()), self.as_typed(value), key.span())),
            }
        }
    }

    fn as_typed(&self, value: &Spanned<DeValue>) -> String {
        match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Array(items) => {
                format!("[{}]", crate::base::words::join(items.iter().map(|item| self.as_typed(item)), ", "))
            }
            _ => self.text[value.span()].replace('_', ""),
        }
    }

    fn explain(&self, error: &toml::de::Error) -> Fault {
        let message = error.message();
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let (cause, remedy) = match quoted.split_first() {
            Some((word, _))
                if message.starts_with("unknown field") && self.top_level.iter().any(|key| key == word) =>
            {
                (format!("the top-level key `{word}` has slipped under a table"), MOVE_UP.into())
            }
            Some((word, known)) if message.starts_with("unknown") => {
                let noun = if message.starts_with("unknown field") { "key" } else { "choice" };
                (format!("unknown {noun} `{word}`"), suggest(word, known.iter().copied()))
            }
            Some((word, _)) if message.starts_with("missing field") => {
                return Fault::missing_key(word).spanning(error.span());
            }
            _ => match message
                .replace("usize", "a whole number, 0 or more")
                .replace("u64", "a whole number, 0 or more")
                .rsplit_once(", expected ")
            {
                Some((found, wanted)) => (
                    found.into(),
                    format!(
                        "write {}",
                        wanted.replace("f64", "a number").replace("a sequence", "a list in [brackets]")
                    ),
                ),
                None => (message.into(), "correct this value; `evotutor new KIND` prints an example".into()),
            },
        };
        Fault::new(cause, remedy).spanning(error.span())
    }
}

fn leaves<'v, 'a>(
    mut waiting: Vec<&'v Spanned<DeValue<'a>>>,
) -> impl Iterator<Item = &'v Spanned<DeValue<'a>>> {
    std::iter::from_fn(move || {
        loop {
            let value = waiting.pop()?;
            match value.get_ref() {
                DeValue::Table(table) => waiting.extend(table.values()),
                DeValue::Array(items) => waiting.extend(items.iter()),
                _ => return Some(value),
            }
        }
    })
}

fn has_decimal_comma(line: &str) -> bool {
    line.as_bytes().windows(3).any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']))
}

/// About how many values there are, without parsing them.
fn separators(mut toml: &str) -> usize {
    let mut count = 0;
    while let Some(at) = toml.find([',', '=', '"', '\'', '#']) {
        let is_separator = toml[at..].starts_with([',', '=']);
        count += usize::from(is_separator);
        toml = &toml[at + if is_separator { 1 } else { kept_length(&toml[at..]) }..];
    }
    count
}
