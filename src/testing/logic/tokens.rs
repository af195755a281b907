//! The words and signs of a decision, as it stands in code, in a book or on a slide.

use unicode_normalization::UnicodeNormalization;

/// Comparisons as they are printed, and as they are typed.
const COMPARISONS: [(&str, &str); 3] = [("≤", "<="), ("≥", ">="), ("≠", "!=")];
const KEYWORDS: [&str; 6] = ["if", "elif", "else", "while", "return", "assert"];
/// What books call a decision, as in `p = a ∧ b`.
const USUAL_NAMES: [&str; 5] = ["p", "P", "D", "Z", "decision"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Or,
    Xor,
    And,
    Not,
    Open,
    Close,
    Word,
    Symbol,
}

pub type Spanned = (Token, std::ops::Range<usize>);

/// A condition with its signs as they are typed, and as they are printed.
pub fn spellings(condition: &str) -> [String; 2] {
    let typed = condition.replace(['−', '–'], "-");
    COMPARISONS.iter().fold([typed.clone(), typed], |[typed, printed], (sign, keys)| {
        [typed.replace(sign, keys), printed.replace(keys, sign)]
    })
}

/// With straight quotes, plain letters for full-width and mathematical ones, and no quotes round the whole.
pub fn plain(text: &str) -> String {
    let letter = |c: char| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\u{ff01}'..='\u{ffe6}' | '\u{1d400}'..='\u{1d7ff}' => c.nfkc().next().unwrap_or(c),
        _ => c,
    };
    let text: String = text.trim().trim_end_matches('.').chars().map(letter).collect();
    let inside =
        |quote: char| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote));
    ['"', '\'', '`'].into_iter().find_map(inside).unwrap_or(&text).into()
}

/// Those of the decision itself, without the `if` or the name before it, or the `:` or `{` after it.
pub fn tokens(text: &str) -> Vec<Spanned> {
    let all = scan(text);
    let (mut rest, word) = (&all[..], |(_, span): &Spanned| text[span.clone()].to_lowercase());
    while let [front @ .., last] = rest
        && [":", ";", "{", "then"].contains(&word(last).as_str())
    {
        rest = front;
    }
    rest = &rest[name_length(text, rest)..];
    while let [first, (Token::Word | Token::Open | Token::Not, _), ..] = rest
        && KEYWORDS.contains(&word(first).as_str())
    {
        rest = &rest[1..];
    }
    rest.to_vec()
}

/// How many tokens name the decision: `D1:` or `p =`. In `x = 1 and y = 2` the sign compares.
fn name_length(text: &str, tokens: &[Spanned]) -> usize {
    let written = |(_, span): &Spanned| &text[span.clone()];
    let [name @ (Token::Word, _), sign, next, rest @ ..] = tokens else { return 0 };
    let mut bracketed = rest.iter().take_while(|(token, _)| *token != Token::Close);
    let is_logic = match next.0 {
        Token::Not => true,
        Token::Open if bracketed.any(|(token, _)| matches!(token, Token::And | Token::Or | Token::Xor)) => {
            true
        }
        _ => {
            USUAL_NAMES.contains(&written(name))
                && written(next).starts_with(|c: char| c.is_alphabetic() || c == '(')
                && rest.iter().all(|token| written(token) != "=")
        }
    };
    if matches!(written(sign), ":" | ":=") || written(sign) == "=" && is_logic { 2 } else { 0 }
}

fn scan(text: &str) -> Vec<Spanned> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let (mut tokens, mut start) = (vec![], 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = match first {
            '\'' | '"' => rest[1..].find(first).map_or(1, |end| end + 2),
            '#' => rest.find('\n').unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => ["&&", "||", "!=", "==", "<=", ">=", ":=", "/\\", "\\/"]
                .iter()
                .find(|pair| rest.starts_with(**pair))
                .map_or(first.len_utf8(), |pair| pair.len()),
        };
        let token = match rest[..length].to_lowercase().as_str() {
            "or" | "||" | "|" | "∨" | "⋁" | "˅" | "∥" | "‖" | "\\/" => Token::Or,
            "xor" | "⊕" | "⊻" | "^" => Token::Xor,
            "and" | "&&" | "&" | "∧" | "⋀" | "˄" | "/\\" => Token::And,
            "not" | "!" | "¬" | "~" | "∼" => Token::Not,
            "(" | "[" | "{" => Token::Open,
            ")" | "]" | "}" => Token::Close,
            _ if is_word(first) || (length > 1 && matches!(first, '\'' | '"')) => Token::Word,
            _ => Token::Symbol,
        };
        tokens.extend((!first.is_whitespace() && first != '#').then_some((token, start..start + length)));
        start += length;
    }
    tokens
}
