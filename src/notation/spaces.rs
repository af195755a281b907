//! Non-breaking spaces, which come with TOML that is pasted from a slide.

const NON_BREAKING: [char; 2] = ['\u{a0}', '\u{202f}'];
const QUOTES: [&str; 4] = ["\"\"\"", "'''", "\"", "'"];

/// Makes them plain spaces, except in strings and comments.
pub fn made_plain(toml: String) -> String {
    if !NON_BREAKING.iter().any(|&space| toml.contains(space)) {
        return toml;
    }
    let (mut plain, mut rest) = (String::with_capacity(toml.len()), toml.as_str());
    while !rest.is_empty() {
        let (bare, after) = rest.split_at(rest.find(['"', '\'', '#']).unwrap_or(rest.len()));
        let (kept, after) = after.split_at(kept_length(after));
        plain.push_str(&bare.replace(NON_BREAKING, " "));
        plain.push_str(kept);
        rest = after;
    }
    plain
}

/// The length of the string or comment that the text starts with.
fn kept_length(text: &str) -> usize {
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
