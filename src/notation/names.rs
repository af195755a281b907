//! A fixed list of names, and reading them back however they are spaced, separated or cased.

use crate::base::words;
use indexmap::IndexSet;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

const FILLERS: [&str; 4] = ["and", "then", "only", "just"];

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

/// A name such as `S12` or `L2b`, in the order in which people count them.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Numbered<'a> {
    /// In lower case.
    pub stem: String,
    number: u64,
    suffix: &'a str,
}

impl<'a> Numbered<'a> {
    fn read(name: &'a str) -> Option<Self> {
        let (stem, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = rest[..rest.len() - suffix.len()].parse().ok()?;
        Some(Self { stem: stem.to_lowercase(), number, suffix })
    }

    /// Only a word and a number, as in `S12` or `node_3`.
    pub fn plain(name: &'a str) -> Option<Self> {
        let is_word = |stem: &str| stem.chars().all(is_word_character);
        Self::read(name).filter(|own| own.suffix.is_empty() && is_word(&own.stem))
    }
}

impl Names {
    /// The names that a text uses, each once, and in the order of their numbers if all have one.
    /// `s1` beside `S1` is a slip of the hand, where `a.py` beside `A.py` may not be.
    pub fn used<'a>(written: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut names, mut seen): (IndexSet<&str>, _) = (written.into_iter().collect(), HashSet::new());
        names.retain(|name| Numbered::plain(name).is_none() || seen.insert(name.to_lowercase()));
        if names.iter().all(|name| Numbered::plain(name).is_some()) {
            names.sort_by_cached_key(|name| Numbered::plain(name));
        }
        Self::new(names)
    }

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

    /// Where the names are all such as `T1` and `T2`, each can be given by its number too.
    pub fn with_numbers(&self) -> Self {
        let stem = self.first().and_then(|name| Numbered::read(name)).map(|first| first.stem);
        let alias = |(name, index)| {
            let own = Numbered::read(name).filter(|own| own.suffix.is_empty())?;
            (Some(&own.stem) == stem.as_ref()).then(|| (own.number.to_string(), index))
        };
        let aliases: Option<Vec<_>> = self.iter().zip(0..).map(alias).collect();
        aliases.map_or_else(|| self.clone(), |aliases| self.with_aliases(aliases))
    }

    /// The names strictly between the ends of a range such as `T1-T4`, or why it cannot be told.
    pub fn between(&self, first: usize, last: usize) -> Result<Vec<usize>, String> {
        let (from, to) = (&self[first], &self[last]);
        match Numbered::read(from).zip(Numbered::read(to)) {
            Some((low, high)) if low.stem == high.stem && low <= high => {
                let is_inside = |name| Numbered::read(name).is_some_and(|own| low < own && own < high);
                Ok((0..self.len()).filter(|&index| is_inside(&self[index])).collect())
            }
            _ if first.abs_diff(last) <= 1 => Ok(vec![]),
            _ => Err(format!("`{from}-{to}` could be a range or two names, so name each one")),
        }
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
                None if !first.starts_with(is_word_character)
                    || FILLERS.contains(&&*first.to_lowercase()) =>
                {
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
