//! A pasted block of lines such as `T1: {S1, S2}`, or `T1: S1, S2`.

use super::block::is_mark;
use super::names_a_test;
use crate::base::words::unquoted;

const CAPTIONS: [&str; 4] = ["table ", "figure ", "fig. ", "표 "];

/// A test's name, and the names of what it covers.
pub type Set = (String, Vec<String>);

/// `None` if the lines are something else.
pub fn read(lines: &[(usize, &str)]) -> Option<Vec<Set>> {
    let (&(_, first), rest) = lines.split_first()?;
    let mut sets: Vec<Set> = rest.iter().map(|(_, line)| set(line)).collect::<Option<_>>()?;
    if !is_title(first, &sets) {
        sets.insert(0, set(first)?);
    }
    let has_names = sets.iter().flat_map(|(_, members)| members).any(|member| !is_mark(member));
    (has_names && sets.iter().all(|(name, _)| !name.contains([',', ';', '\t', '|']))).then_some(sets)
}

fn set(line: &str) -> Option<Set> {
    let (name, members) = line.split_once([':', '=']).filter(|(_, members)| !members.starts_with(':'))?;
    let name = name.trim_matches(|c: char| c.is_whitespace() || "•-*".contains(c));
    Some((name.into(), words(members).map(String::from).collect()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;{}[]\"“”∅\u{200b}".contains(c));
    words.map(|word| unquoted(word.trim_end_matches('.'))).filter(|word| !word.is_empty())
}

/// Only above lines that are plainly tests, and only if it cannot be a mistyped one of them.
fn is_title(line: &str, below: &[Set]) -> bool {
    let is_caption = CAPTIONS.iter().any(|caption| line.trim_start().to_lowercase().starts_with(caption));
    let is_data = |word: &str| {
        names_a_test(word.trim_end_matches(':'))
            || below.iter().any(|(_, set)| set.iter().any(|own| own == word))
    };
    !below.is_empty()
        && below.iter().all(|(name, _)| names_a_test(name))
        && !words(line).any(is_data)
        && set(line).is_none_or(|(name, members)| !names_a_test(&name) && (members.is_empty() || is_caption))
}
