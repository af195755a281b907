//! Putting counts and lists into English.

use std::fmt::Display;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Longer lists are summarised in a sentence.
const MOST_LISTED: usize = 12;

/// `1 test`, `3 tests`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with(['s', 'x']) || noun.ends_with("ch") { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 || noun == "offspring" { "" } else { ending })
}

/// `one` for a count of 1, otherwise `many`.
pub fn agree<'a>(number: usize, one: &'a str, many: &'a str) -> &'a str {
    if number == 1 { one } else { many }
}

/// `A, B and C`.
pub fn and<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    sentence(items, "and")
}

/// `A, B or C`.
pub fn or<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    sentence(items, "or")
}

/// Items between separators, with the middle of a long run left out.
pub fn chain<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST_LISTED {
        items.splice(MOST_LISTED - 4..items.len() - 2, ["…".into()]);
    }
    items.join(separator)
}

pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// A tree as `(+ x (* y 2))`, from each node's label and arity in pre-order.
pub fn bracketed(nodes: impl IntoIterator<Item = (String, usize)>) -> String {
    let (mut text, mut open) = (String::new(), Vec::<usize>::new());
    for (label, arity) in nodes {
        text += &format!(" {}{label}", if arity > 0 { "(" } else { "" });
        open.last_mut().into_iter().for_each(|left| *left -= 1);
        open.extend((arity > 0).then_some(arity));
        while open.pop_if(|left| *left == 0).is_some() {
            text.push(')');
        }
    }
    text.trim_start().into()
}

pub fn capitalise(text: &str) -> String {
    // A name from a program keeps its case.
    if text
        .split(' ')
        .next()
        .is_some_and(|first| first.contains(['_', '(']) || first.len() == 1 && first != "a")
    {
        return text.into();
    }
    let mut characters = text.chars();
    characters.next().map_or_else(String::new, |first| first.to_uppercase().chain(characters).collect())
}

pub fn shorten(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Where each line of a text ends when it is wrapped to `width` columns, in bytes.
pub fn line_ends(text: &str, width: usize) -> Vec<usize> {
    let (mut ends, mut used, mut after_space) = (vec![], 0, None);
    for (at, cluster) in text.grapheme_indices(true) {
        if cluster != " " && used > 0 && used + cluster.width() > width {
            let end = after_space.take().unwrap_or(at);
            ends.push(end);
            used = text[end..at].width();
        }
        used += cluster.width();
        after_space = if cluster == " " { Some(at + 1) } else { after_space };
    }
    ends.push(text.len());
    ends
}

/// Lines of at most `width` columns. The first starts with `prefix`, and the others line up after it.
pub fn wrap(text: &str, width: usize, prefix: &str) -> String {
    let (mut start, mut out) = (0, String::new());
    for end in line_ends(text, width.saturating_sub(prefix.width())).into_iter().filter(|_| !text.is_empty())
    {
        let margin = if start == 0 { prefix.into() } else { " ".repeat(prefix.width()) };
        out += &format!("{margin}{}\n", text[start..end].trim_end());
        start = end;
    }
    out
}

/// Text that is safe to send to a terminal.
pub fn printable(text: &str) -> String {
    let is_hazard = |c: char| {
        (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace('\t', "    ").replace(is_hazard, "\u{fffd}")
}

/// Whether a word of the text starts with the phrase, or with `is_whole`, is it or its plural.
pub fn mentions(text: &str, phrase: &str, is_whole: bool) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    text.match_indices(phrase).any(|(at, _)| {
        let ending = text[at + phrase.len()..].split(|c| !is_letter(c)).next().unwrap_or("");
        !text[..at].ends_with(is_letter) && (!is_whole || ["", "s", "es"].contains(&ending))
    })
}

/// Without a pair of quotation marks round the whole.
pub fn unquoted(text: &str) -> &str {
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    let inside =
        |(open, close)| text.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close));
    pairs.into_iter().find_map(inside).unwrap_or(text)
}

/// Whether the text is a way to write the empty set.
pub fn means_none(text: &str) -> bool {
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    matches!(
        text.as_str(),
        "{}" | "[]" | "()" | "∅" | "ø" | "-" | "–" | "—" | "none" | "nothing" | "empty" | "없음"
    )
}

pub fn means_all(text: &str) -> bool {
    let text = text.trim().trim_end_matches('.').to_lowercase();
    matches!(text.as_str(), "all" | "all of them" | "every one" | "모두" | "전부")
}

/// Whether each word of a search starts a word of the text. Both `mcdc` and `dc` find MC/DC.
pub fn is_found(search: &str, text: &str) -> bool {
    let text = format!("{text} {}", text.replace('/', "")).to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| mentions(&text, word.trim_start_matches('/'), false))
}

/// Whether it is the keyword, in any letter case and with spaces, hyphens or underscores in it.
pub fn is_spelling_of(written: &str, keyword: &str) -> bool {
    let plain = |c: char| if c.is_whitespace() || "_–".contains(c) { '-' } else { c.to_ascii_lowercase() };
    written.trim().chars().map(plain).eq(keyword.chars().map(plain))
}

/// The known word that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = shorten(written, 100).to_lowercase();
    let likeness = |word: &str| strsim::jaro_winkler(&written, &word.to_lowercase());
    let scored = known.into_iter().map(|word| (likeness(word), word)).filter(|(score, _)| *score >= 0.8);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, word)| word)
}

/// A remedy for an unknown word.
pub fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(written, known.clone()) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use {}", or(known.into_iter().map(|word| format!("`{word}`")))),
    }
}

fn sentence<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST_LISTED + 1 {
        let others = items.len() - MOST_LISTED;
        items.splice(MOST_LISTED.., [format!("{others} more")]);
    }
    match items.split_last() {
        None => "nothing".into(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}
