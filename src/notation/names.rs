//! A fixed list of names, and reading them back however they are spaced, separated or cased.

use crate::base::words;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

/// Cheap to clone.
#[derive(Debug, Clone, Default)]
pub struct Names(Arc<Inner>);

#[derive(Debug, Default)]
struct Inner {
    list: Vec<String>,
    aliases: Vec<(String, usize)>,
    index: OnceLock<Index>,
}

#[derive(Debug, Default)]
struct Index {
    exact: HashMap<String, usize>,
    /// `None` where two names differ only in case.
    folded: HashMap<String, Option<usize>>,
    token_counts: BTreeSet<usize>,
}

impl Names {
    pub fn new<T: ToString>(names: impl IntoIterator<Item = T>) -> Self {
        Self(Arc::new(Inner {
            list: names.into_iter().map(|name| name.to_string()).collect(),
            ..Inner::default()
        }))
    }

    /// `T1`, `T2` and so on.
    pub fn numbered(prefix: &str, count: usize) -> Self {
        Self::new((1..=count).map(|number| format!("{prefix}{number}")))
    }

    /// Other spellings that are read as these names. A real name always wins over one.
    pub fn with_aliases(&self, aliases: impl IntoIterator<Item = (String, usize)>) -> Self {
        Self(Arc::new(Inner {
            list: self.0.list.clone(),
            aliases: aliases.into_iter().chain(self.0.aliases.iter().cloned()).collect(),
            ..Inner::default()
        }))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.list.iter().map(String::as_str)
    }

    pub fn pick<'a>(&'a self, indices: &'a [usize]) -> impl Iterator<Item = &'a str> + Clone {
        indices.iter().map(|&index| self[index].as_str())
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.lookup(&tokens(name))
    }

    /// The first name that stands twice.
    pub fn repeated(&self) -> Option<&str> {
        self.iter().enumerate().find(|(index, name)| self.find(name) != Some(*index)).map(|(_, name)| name)
    }

    /// What to tell someone who wrote a name that is not here.
    pub fn remedy(&self) -> String {
        format!("use {}", words::or(self.iter()))
    }

    /// The names in a text, in order, or the first word that is not one.
    pub fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        Ok(self.read_joined(text)?.concat())
    }

    /// The same, grouped where a dash or dots join them, as in `L2-L5`.
    pub fn read_joined(&self, text: &str) -> Result<Vec<Vec<usize>>, String> {
        let (tokens, mut found, mut gap) = (tokens(text), Vec::<Vec<usize>>::new(), String::new());
        let mut rest = &tokens[..];
        while let Some(&first) = rest.first() {
            let mut lengths = self.index().token_counts.range(..=rest.len()).rev();
            let longest = lengths.find_map(|&length| Some((self.lookup(&rest[..length])?, length)));
            let names = match longest {
                Some((index, _)) => vec![index],
                None if !first.starts_with(is_word_character) || matches!(first, "and" | "then") => {
                    gap += first;
                    vec![]
                }
                None => self.unglue(first).ok_or_else(|| words::shorten(first, 40))?,
            };
            for name in names {
                let joins = matches!(gap.as_str(), "-" | "--" | "–" | "—" | "−" | "~")
                    || matches!(gap.trim_matches(','), ".." | "..." | "…");
                match found.last_mut().filter(|_| joins) {
                    Some(group) => group.push(name),
                    None => found.push(vec![name]),
                }
                gap.clear();
            }
            rest = &rest[longest.map_or(1, |(_, length)| length)..];
        }
        Ok(found)
    }

    /// Splits `T1T2` or `0110` into names.
    fn unglue(&self, mut word: &str) -> Option<Vec<usize>> {
        let mut found = vec![];
        while !word.is_empty() {
            let ends: Vec<usize> = word.char_indices().map(|(at, c)| at + c.len_utf8()).take(16).collect();
            let (index, end) =
                ends.into_iter().rev().find_map(|end| Some((self.lookup(&[&word[..end]])?, end)))?;
            // `T12` is one unknown test, and not T1 followed by a test called 2.
            let splits_a_number = word[..end].ends_with(|c: char| c.is_ascii_digit())
                && word[end..].starts_with(|c: char| c.is_ascii_digit());
            if splits_a_number && self[index].chars().count() > 1 {
                return None;
            }
            found.push(index);
            word = &word[end..];
        }
        Some(found)
    }

    fn lookup(&self, tokens: &[&str]) -> Option<usize> {
        let (index, key) = (self.index(), tokens.join(" "));
        index.exact.get(&key).copied().or_else(|| *index.folded.get(&key.to_lowercase())?)
    }

    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| {
            let mut index = Index::default();
            let aliases = self.0.aliases.iter().map(|(alias, position)| (*position, alias.as_str()));
            for (order, (position, name)) in self.iter().enumerate().chain(aliases).enumerate() {
                let tokens = tokens(name);
                index.token_counts.insert(tokens.len().max(1));
                let folded = index.folded.entry(tokens.join(" ").to_lowercase()).or_insert(Some(position));
                if order < self.len() {
                    *folded = folded.filter(|&first| first == position);
                    index.exact.entry(tokens.join(" ")).or_insert(position);
                }
            }
            index
        })
    }
}

impl std::ops::Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0.list
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words and single symbols.
fn tokens(text: &str) -> Vec<&str> {
    let (mut rest, mut tokens) = (text.trim_start(), vec![]);
    while let Some(first) = rest.chars().next() {
        let end = if is_word_character(first) {
            rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    tokens
}
