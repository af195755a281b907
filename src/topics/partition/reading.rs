//! Whole numbers, and classes of them, as people write those.

use crate::base::words::{means_none, shorten};
use crate::testing::partition::{Class, FARTHEST, NO_HIGH, NO_LOW};

/// What follows a number, and the sign that would stand there in `20 <= x`.
const WORDS_AFTER: [(&[&str], &str); 2] = [
    (&["or more", "or over", "or above", "or greater", "and over", "and above", "and up"], "<="),
    (&["or less", "or under", "or below", "or fewer", "and under", "and below"], ">="),
];
/// Those in Korean follow their number, and the others come before it.
const WORDS: [(&[&str], &str); 4] = [
    (&["less than or equal to", "at most", "up to", "이상"], "<="),
    (&["greater than or equal to", "at least", "이하"], ">="),
    (&["less than", "fewer than", "below", "under", "초과"], "<"),
    (&["greater than", "more than", "above", "over", "미만"], ">"),
];

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number(i64),
    /// `<` or `>`, with 1 where it is strict and 0 where it is not.
    Less(i64),
    Greater(i64),
}

/// The text is [`plain`]. Words are passed over. A dash is a sign only before a number and not straight after one.
fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let (mut found, mut rest, mut after_number) = (vec![], text, false);
    while let Some(first) = rest.chars().next() {
        let unsigned = rest.strip_prefix('-').filter(|_| !after_number).unwrap_or(rest);
        let (is_negative, digits) = (unsigned.len() < rest.len(), leading_digits(unsigned));
        let (token, length) = match first {
            _ if digits > 0 => {
                let (written, after) = rest.split_at(usize::from(is_negative) + digits);
                if after
                    .strip_prefix(['.', 'e', '/'])
                    .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()))
                {
                    return Err("only whole numbers belong here".into());
                }
                let number =
                    written.parse().ok().filter(|number: &i64| number.unsigned_abs() <= 2 * FARTHEST as u64);
                (
                    Some(Token::Number(
                        number.ok_or_else(|| format!("{} is too large", shorten(written, 30)))?,
                    )),
                    written.len(),
                )
            }
            _ if unsigned.starts_with('∞') => (
                Some(Token::Number(if is_negative { NO_LOW } else { NO_HIGH })),
                usize::from(is_negative) + '∞'.len_utf8(),
            ),
            '<' | '>' => {
                let gap = i64::from(!rest[1..].starts_with('='));
                (Some(if first == '<' { Token::Less(gap) } else { Token::Greater(gap) }), 1)
            }
            _ if first.is_ascii_alphabetic() => {
                (None, rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()))
            }
            _ => (None, first.len_utf8()),
        };
        after_number = matches!(token, Some(Token::Number(_)));
        found.extend(token);
        rest = &rest[length..];
    }
    Ok(found)
}

pub fn integers(text: &str) -> Result<Vec<i64>, String> {
    let number = |token| match token {
        Token::Number(number) if ![NO_LOW, NO_HIGH].contains(&number) => Ok(number),
        _ => Err("only whole numbers belong here".to_string()),
    };
    let numbers = tokens(&plain(text))?.into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
    if numbers.is_empty() && !text.trim().is_empty() && !means_none(text) {
        Err("there is no number here".into())
    } else {
        Ok(numbers)
    }
}

/// The text in lower case, with one spelling of each sign and no separators within numbers.
fn plain(text: &str) -> String {
    let text =
        text.to_lowercase().replace(['−', '–', '—'], "-").replace(['≤', '≦'], "<=").replace(['≥', '≧'], ">=");
    let text = ["infinity", "inf"]
        .iter()
        .fold(text.replace('\u{a0}', " "), |text, word| replace_word(&text, word, "∞"));
    // A comma separates, unless a group such as `,000` shows that this text marks its thousands.
    let is_group = |at: usize| {
        let number = text[..at].rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or("");
        (1..=3).contains(&number.len()) && number != "0" && leading_digits(&text[at + 1..]) == 3
    };
    let has_groups = text.match_indices(",0").any(|(at, _)| is_group(at));
    let is_inside = |&(at, c): &(usize, char)| (c == '_' || (c == ',' && has_groups)) && is_group(at);
    text.char_indices().filter(|it| !is_inside(it)).map(|(_, c)| c).collect()
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn replace_word(text: &str, word: &str, sign: &str) -> String {
    let (is_letter, mut changed) = (|c: char| c.is_ascii_alphabetic() || c == '_', text.to_string());
    for (at, _) in text.rmatch_indices(word) {
        if !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter) {
            changed.replace_range(at..at + word.len(), sign);
        }
    }
    changed
}

/// Signs for words such as `below`, in a class that has neither signs nor brackets.
fn with_signs(piece: &str) -> String {
    let replace = |text: &str, phrases: &[(&[&str], &str)]| {
        let each = phrases.iter().flat_map(|(words, sign)| words.iter().map(move |word| (word, sign)));
        each.fold(text.to_string(), |text, (word, sign)| replace_word(&text, word, sign))
    };
    match piece.rfind(|c: char| c.is_ascii_digit()).filter(|_| !piece.contains(['<', '>', '[', '∞'])) {
        Some(last) => replace(&(piece[..last].to_string() + &replace(&piece[last..], &WORDS_AFTER)), &WORDS),
        None => piece.into(),
    }
}

/// In order. Beside square brackets `(0, 20)` is an open interval, unless the classes fit as they stand.
pub fn classes(text: &str) -> Result<Vec<Class>, String> {
    let text = plain(text);
    let read = |round_is_open: bool| {
        let mut classes = vec![];
        for piece in text.split_inclusive([';', '\n', ']', ')']) {
            // Outside brackets a comma separates classes, unless it only ever separates numbers.
            let is_range = |part: &str| tokens(&with_signs(part)).is_ok_and(|found| found.len() > 1);
            let commas_separate = !piece.contains(['[', '(']) && piece.split(',').any(is_range);
            for part in piece.split(|c| c == ',' && commas_separate) {
                classes.extend(read_piece(&with_signs(part), round_is_open)?);
            }
        }
        classes.sort_unstable();
        Ok::<_, String>(classes)
    };
    let closed = read(false)?;
    let overlap = closed.windows(2).any(|pair| pair[0].high >= pair[1].low);
    let has_square = text.split('[').skip(1).any(|inside| !inside.trim_start().starts_with('('));
    if overlap && has_square { read(true) } else { Ok(closed) }
}

/// `[0, 19]`, `[0, 20)`, `0-19`, `0 <= x < 20`, `< 0` or one value, or several pairs in a row.
fn read_piece(piece: &str, round_is_open: bool) -> Result<Vec<Class>, String> {
    use Token::{Greater, Less, Number};
    let moved = |end: i64, by: i64| if [NO_LOW, NO_HIGH].contains(&end) { end } else { end + by };
    let class = |low: i64, high: i64| vec![Class { low, high }];
    let (found, opener) = (tokens(piece)?, piece.rmatches(['[', '(']).next());
    Ok(match found[..] {
        [] => vec![],
        [Number(low), Number(high)] => match (opener, piece.chars().next_back()) {
            (Some("["), Some(')')) => class(low, moved(high, -1)),
            (Some("("), Some(']')) => class(moved(low, 1), high),
            (Some("("), Some(')')) if round_is_open => class(moved(low, 1), moved(high, -1)),
            _ => class(low, high),
        },
        [Number(low), Less(above), Less(below), Number(high)]
        | [Greater(above), Number(low), Less(below), Number(high)]
        | [Number(low), Less(above), Number(high), Greater(below)] => {
            class(moved(low, above), moved(high, -below))
        }
        [Number(low), Less(below), Number(high)] => class(low, moved(high, -below)),
        [Less(gap), Number(high)] | [Number(high), Greater(gap)] => class(NO_LOW, moved(high, -gap)),
        [Greater(gap), Number(low)] | [Number(low), Less(gap)] => class(moved(low, gap), NO_HIGH),
        [Number(low)]
            if piece.trim_end_matches([';', '\n', ' ']).ends_with('+') || piece.contains("from") =>
        {
            class(low, NO_HIGH)
        }
        [Number(only)] => class(only, only),
        _ => {
            let pair = |pair: &[Token]| {
                if let [Number(low), Number(high)] = *pair { Some(Class { low, high }) } else { None }
            };
            let unclear =
                || format!("it is not clear which classes `{}` stands for", shorten(piece.trim(), 40));
            found.chunks(2).map(pair).collect::<Option<_>>().ok_or_else(unclear)?
        }
    })
}
