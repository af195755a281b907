//! The terms of the course, in English and Korean.

use crate::base::words::mentions;
use crate::catalogue::Entry;
use serde::Deserialize;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Term {
    pub term: String,
    pub korean: String,
    pub definition: String,
    pub formula: Option<String>,
    /// Other spellings, in either language.
    #[serde(default)]
    pub also: Vec<String>,
    pub kinds: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    terms: Vec<Term>,
}

/// In teaching order.
pub fn terms() -> &'static [Term] {
    static FILE: LazyLock<File> = LazyLock::new(|| {
        toml::from_str(include_str!("../assets/glossary.toml")).expect("the tests read the glossary")
    });
    &FILE.terms
}

/// Terms with that very name, then those whose names hold it, then those whose definitions do.
pub fn search(query: &str) -> Vec<&'static Term> {
    let (wanted, words) = (folded(query), query.trim().to_lowercase());
    let rank = |term: &Term| {
        let place = |name: &String| match folded(name) {
            name if name == wanted => Some(0),
            name if name.starts_with(&wanted) => Some(1),
            name => name.contains(&wanted).then_some(2),
        };
        let in_definition = || term.definition.to_lowercase().contains(&words).then_some(3);
        term.names().filter_map(place).min().or_else(in_definition)
    };
    let mut found: Vec<_> = terms().iter().filter_map(|term| Some((rank(term)?, term))).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, term)| term).collect()
}

/// Korean is spaced in more than one way, and a syllable that is still being typed is a part of
/// the finished one only once both are taken apart.
fn folded(text: &str) -> String {
    text.to_lowercase().nfkd().filter(|c| c.is_alphanumeric()).collect()
}

impl Term {
    pub fn is_of(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    pub fn is_in(&self, text: &str) -> bool {
        let plain = |text: &str| text.to_lowercase().replace(['-', '_', '\n'], " ");
        let text = plain(text);
        self.names().any(|name| mentions(&text, &plain(name), true))
    }

    /// Those of its kinds that mention it, or else all of its kinds.
    pub fn exercises<'a>(&self, entries: &'a [Entry]) -> Vec<&'a Entry> {
        let (mentioning, others): (Vec<_>, Vec<_>) = entries
            .iter()
            .filter(|entry| self.is_of(&entry.kind))
            .partition(|entry| self.is_in(entry.source.text()));
        if mentioning.is_empty() { others } else { mentioning }
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        [&self.term, &self.korean].into_iter().chain(&self.also)
    }
}
