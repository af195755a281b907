//! Finding a fix in a commit: the paper's filter on the message, and the change with its context.

use super::pattern::{Pattern, Side};
use crate::python::fragments::Outline;
use std::ops::Range;

pub const FIX_WORDS: [&str; 6] = ["bug", "fix", "error", "issue", "problem", "correct"];
/// These hold a fix word by accident.
const FALSE_FRIENDS: [&str; 7] = ["debug", "prefix", "suffix", "postfix", "infix", "affix", "fixture"];
/// As in the paper, a longer change is too particular to be met again.
pub const MOST_WORDS: usize = 40;

pub fn has_fix_word(message: &str) -> bool {
    let message = FALSE_FRIENDS.iter().fold(message.to_lowercase(), |text, word| text.replace(word, " "));
    FIX_WORDS.iter().any(|word| message.contains(word))
}

/// The smallest expression or simple statement, on one line, that holds all that differs between
/// two versions of a file. A fixed side of one word would match everywhere, so it takes in what is
/// around it.
pub fn extract(buggy: &Outline, fixed: &Outline) -> Option<Pattern> {
    let (old, new) = (buggy.words.len(), fixed.words.len());
    let agree = |&(before, after): &(usize, usize)| buggy.spelling(before) == fixed.spelling(after);
    let same_start = (0..old).zip(0..new).take_while(agree).count();
    let same_end = (0..old).rev().zip((0..new).rev()).take_while(agree).count();
    if same_start == old && old == new {
        return None;
    }
    let mut around: Vec<&Range<usize>> = fixed
        .fragments
        .iter()
        .filter(|words| words.start <= same_start && new - words.end <= same_end)
        .collect();
    around.sort_by_key(|words| words.len());
    let side = |code: &Outline, words: &Range<usize>| {
        let text =
            (code.has_fragment(words) && words.len() <= MOST_WORDS).then(|| &code.text[code.span(words)]);
        Side::parse(text.filter(|text| !text.contains('\n'))?).ok()
    };
    around.into_iter().find_map(|words| {
        let (after, before) = (side(fixed, words)?, side(buggy, &(words.start..old - (new - words.end)))?);
        Some(Pattern::new(after, before)).filter(|pattern| words.len() > 1 || pattern.bound == 0)
    })
}
