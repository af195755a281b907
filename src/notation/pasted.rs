//! What a slide or a word processor does to TOML: odd or stray spaces, curly quotes and long minus signs.

const QUOTES: [&str; 4] = ["\"\"\"", "'''", "\"", "'"];
/// Each straight quote, with its opening and closing forms.
const CURLY: [[char; 3]; 2] = [['"', '“', '”'], ['\'', '‘', '’']];

/// Undoes that outside strings and comments. No line moves, so an error points at the right one.
pub fn made_plain(toml: String) -> String {
    let has_stray_space = ["\"\"\" ", "''' ", "\"\"\"\t", "'''\t"].iter().any(|stray| toml.contains(stray));
    if toml.is_ascii() && !has_stray_space {
        return toml;
    }
    let (mut plain, mut rest) = (String::with_capacity(toml.len()), toml.as_str());
    while let Some(first) = rest.chars().next() {
        let length = match CURLY.into_iter().find(|[_, curly @ ..]| curly.contains(&first)) {
            Some(family) => straighten(rest, family, &mut plain),
            None if matches!(first, '"' | '\'' | '#') => {
                let kept = &rest[..kept_length(rest)];
                let opening = QUOTES[..2].iter().find(|quotes| kept.starts_with(**quotes));
                plain.extend(opening.map_or([kept, ""], |quotes| [*quotes, from_its_line_end(&kept[3..])]));
                kept.len()
            }
            None => {
                plain.push(bare(first));
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    plain
}

/// Unseen spaces after a long string's opening quotes would count as its first line of code.
fn from_its_line_end(inside: &str) -> &str {
    let rest = inside.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    if rest.starts_with('\n') { rest } else { inside }
}

fn bare(character: char) -> char {
    match character {
        '−' | '–' => '-',
        '\u{200b}' | '\u{feff}' => ' ',
        _ if character.is_whitespace() && !character.is_ascii() => ' ',
        _ => character,
    }
}

/// The length of the string or comment that the text starts with.
pub(super) fn kept_length(text: &str) -> usize {
    let Some(quotes) = QUOTES.into_iter().find(|quotes| text.starts_with(quotes)) else {
        return text.find('\n').unwrap_or(text.len());
    };
    let mut characters = text.char_indices().skip(quotes.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' && quotes.starts_with('"') {
            characters.next();
        } else if text[at..].starts_with(quotes) {
            // A long string may end in quotes of its own.
            return text.len() - text[at..].trim_start_matches(character).len();
        }
    }
    text.len()
}

/// Writes the string that the text starts with between straight quotes, and gives its length in the text.
/// One that is not closed ends the tidying, so that the error points at it.
fn straighten(text: &str, family: [char; 3], plain: &mut String) -> usize {
    let after_three = |text| (0..3).try_fold(text, |text: &str, _| text.strip_prefix(family));
    let found = match after_three(text) {
        Some(inside) => inside
            .match_indices(family)
            .find_map(|(at, _)| Some((3, &inside[..at], after_three(&inside[at..])?))),
        None => text.strip_prefix(family).and_then(|inside| {
            let (at, quote) = closing_quote(inside, family)?;
            Some((1, &inside[..at], &inside[at + quote.len()..]))
        }),
    };
    let (count, inside, after) = found.unwrap_or((0, text, ""));
    let quotes = family[0].to_string().repeat(count);
    plain.extend([quotes.as_str(), if count == 3 { from_its_line_end(inside) } else { inside }, &quotes]);
    text.len() - after.len()
}

/// Passes over the quotations inside, as in `“f(“a”, 1)”`, and over apostrophes.
fn closing_quote(inside: &str, family: [char; 3]) -> Option<(usize, &str)> {
    let mut depth = 0;
    let quotes = inside.match_indices([family[0], family[1], family[2], '\n']);
    quotes.take_while(|(_, found)| *found != "\n").find(|&(at, quote)| {
        let is_in_a_word = inside[at + quote.len()..].starts_with(char::is_alphanumeric);
        depth += if quote.starts_with(family[1]) { 1 } else { -i32::from(!is_in_a_word) };
        depth < 0
    })
}
