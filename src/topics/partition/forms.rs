//! Answers that are whole numbers, or classes of them, as people write those.

use crate::base::ratio::whole;
use crate::base::words::{chain, join, shorten};
use crate::lesson::Value;
use crate::lesson::forms::{Form, means_none, set_difference};
use crate::testing::partition::{Class, FARTHEST, NO_HIGH, NO_LOW, set_of};

/// Kept in order. A set has each value once.
#[derive(Clone, Copy)]
pub struct Integers {
    pub is_set: bool,
}

#[derive(Clone, Copy)]
pub struct Classes;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number(i64),
    /// `<` or `>`, with 1 where it is strict and 0 where it is not.
    Less(i64),
    Greater(i64),
}

/// Words are passed over. A dash is a sign only before a number and not straight after one.
fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let spellings = [("−", "-"), ("≤", "<="), ("≥", ">="), ("infinity", "∞"), ("inf", "∞")];
    let text = spellings.into_iter().fold(text.to_lowercase(), |text, (from, to)| text.replace(from, to));
    let (mut found, mut rest, mut after_number) = (vec![], text.as_str(), false);
    while let Some(first) = rest.chars().next() {
        let unsigned = rest.strip_prefix('-').filter(|_| !after_number).unwrap_or(rest);
        let (is_negative, digits) = (
            unsigned.len() < rest.len(),
            unsigned.len() - unsigned.trim_start_matches(|c: char| c.is_ascii_digit()).len(),
        );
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
    let numbers = tokens(text)?.into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
    if numbers.is_empty() && !text.trim().is_empty() && !means_none(text) {
        Err("there is no number here".into())
    } else {
        Ok(numbers)
    }
}

impl Form for Integers {
    type Answer = Vec<i64>;

    fn wanted(&self) -> String {
        "whole numbers in any order".into()
    }

    fn read(&self, text: &str) -> Result<Vec<i64>, String> {
        let mut values = integers(text)?;
        values.sort_unstable();
        match text.trim().is_empty() {
            true => Err("there is nothing here".into()),
            false => Ok(if self.is_set { set_of(values) } else { values }),
        }
    }

    fn write(&self, answer: &Vec<i64>) -> String {
        if answer.is_empty() { "none".into() } else { join(answer, ", ") }
    }

    fn show(&self, answer: &Vec<i64>) -> String {
        shorten(&self.write(answer), 140)
    }

    fn value(&self, answer: &Vec<i64>) -> Value {
        let values = answer.iter().map(|&value| Value::Exact(whole(value))).collect();
        if self.is_set { Value::Set(values) } else { Value::Sequence(values) }
    }

    fn spoil(&self, answer: &Vec<i64>) -> Option<Vec<i64>> {
        Some(answer.get(1..).map_or(vec![0], <[i64]>::to_vec))
    }

    fn locate(&self, _: &str, given: &Vec<i64>, right: &Vec<i64>) -> String {
        let only_in = |one: &[i64], other: &[i64]| {
            one.iter().filter(|value| other.binary_search(value).is_err()).map(ToString::to_string).collect()
        };
        set_difference(only_in(right, given), only_in(given, right))
    }
}

fn end(value: i64) -> String {
    match value {
        NO_LOW => "-inf".into(),
        NO_HIGH => "inf".into(),
        _ => value.to_string(),
    }
}

/// A class, for a sentence.
pub fn describe(class: Class) -> String {
    match (class.low, class.high) {
        (NO_LOW, high) => format!("up to {}", end(high)),
        (low, NO_HIGH) => format!("from {low}"),
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low} to {high}"),
    }
}

/// `[0, 19]`, `[0, 20)`, `0-19`, `0 <= x < 20`, `< 0` or one value, or several pairs in a row.
fn read_piece(piece: &str) -> Result<Vec<Class>, String> {
    use Token::{Greater, Less, Number};
    let moved = |end: i64, by: i64| if [NO_LOW, NO_HIGH].contains(&end) { end } else { end + by };
    let class = |low: i64, high: i64| vec![Class { low, high }];
    let (found, closer) = (tokens(piece)?, piece.chars().next_back());
    Ok(match found[..] {
        [] => vec![],
        [Number(low), Number(high)] if piece.contains('[') && closer == Some(')') => {
            class(low, moved(high, -1))
        }
        [Number(low), Number(high)] if piece.contains('(') && closer == Some(']') => {
            class(moved(low, 1), high)
        }
        [Number(low), Less(above), Less(below), Number(high)] => {
            class(moved(low, above), moved(high, -below))
        }
        [Less(gap), Number(high)] | [Number(high), Greater(gap)] => class(NO_LOW, moved(high, -gap)),
        [Greater(gap), Number(low)] | [Number(low), Less(gap)] => class(moved(low, gap), NO_HIGH),
        [Number(low)]
            if piece.trim_end_matches([';', '\n', ' ']).ends_with('+') || piece.contains("from") =>
        {
            class(low, NO_HIGH)
        }
        [Number(high)] if piece.contains("up to") => class(NO_LOW, high),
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

impl Form for Classes {
    type Answer = Vec<Class>;

    fn wanted(&self) -> String {
        "each class as [low, high], with -inf or inf for an open end".into()
    }

    fn read(&self, text: &str) -> Result<Vec<Class>, String> {
        let mut classes = vec![];
        for piece in text.split_inclusive([';', '\n', ']', ')']) {
            // Outside brackets a comma separates classes, unless it only ever separates numbers.
            let has_ranges = piece.split(',').any(|part| tokens(part).is_ok_and(|found| found.len() > 1));
            for part in piece.split(|c| c == ',' && has_ranges && !piece.contains(['[', '('])) {
                classes.extend(read_piece(part)?);
            }
        }
        classes.sort_unstable();
        match classes
            .iter()
            .find(|class| class.low > class.high || class.low == NO_HIGH || class.high == NO_LOW)
        {
            Some(class) => Err(format!("nothing lies from {} to {}", end(class.low), end(class.high))),
            None if classes.is_empty() => Err("there is no class here".into()),
            None => Ok(classes),
        }
    }

    fn write(&self, answer: &Vec<Class>) -> String {
        join(answer.iter().map(|class| format!("[{}, {}]", end(class.low), end(class.high))), " ")
    }

    fn show(&self, answer: &Vec<Class>) -> String {
        chain(answer.iter().map(|&class| self.write(&vec![class])), " ")
    }

    fn value(&self, answer: &Vec<Class>) -> Value {
        let end = |value: i64| {
            if [NO_LOW, NO_HIGH].contains(&value) {
                Value::Text(end(value))
            } else {
                Value::Exact(whole(value))
            }
        };
        Value::Sequence(
            answer.iter().map(|class| Value::Sequence(vec![end(class.low), end(class.high)])).collect(),
        )
    }

    fn spoil(&self, answer: &Vec<Class>) -> Option<Vec<Class>> {
        answer.get(1..).filter(|rest| !rest.is_empty()).map(<[Class]>::to_vec)
    }

    fn locate(&self, _: &str, given: &Vec<Class>, right: &Vec<Class>) -> String {
        let flaw = given.windows(2).find_map(|pair| match pair[0].high.saturating_add(1).cmp(&pair[1].low) {
            std::cmp::Ordering::Less => Some(format!("{} is in no class.", pair[0].high + 1)),
            std::cmp::Ordering::Greater => Some(format!("{} is in two classes.", end(pair[1].low))),
            std::cmp::Ordering::Equal => None,
        });
        let stray = given
            .iter()
            .find(|class| !right.contains(class))
            .map(|&class| format!("{} is not one of the classes.", self.write(&vec![class])));
        flaw.or(stray).unwrap_or("Those are right, but they do not cover every integer.".into())
    }
}
