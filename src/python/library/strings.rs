//! The methods of strings.

use super::{Method, arrange, no_more, wrong_arguments};
use crate::python::runtime::call::Keywords;
use crate::python::runtime::exception::{Class, Fallible, raise, type_error, unsupported};
use crate::python::runtime::iterate::{collect, push};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::template::Fields;
use crate::python::runtime::text::Text;
use crate::python::runtime::value::Value;
use crate::python::runtime::{meter, subscript};

pub fn call(
    m: &mut Machine,
    method: Method,
    owner: &Text,
    arguments: &[Value],
    keywords: Keywords,
) -> Fallible<Value> {
    use Method as M;
    if let (
        M::Find | M::Rfind | M::Index | M::Rindex | M::Count | M::Startswith | M::Endswith,
        [needle, bounds @ ..],
    ) = (method, arguments)
        && bounds.len() <= 2
    {
        return no_more(method.path(), &keywords).and_then(|()| search(method, owner, needle, bounds));
    }
    let text = &owner.string[..];
    meter::fit(text.len().saturating_mul(3)).and_then(|()| meter::spell(text.len()))?;
    match method {
        M::Format => {
            return Fields { positional: arguments, named: keywords, next: 0, is_numbered: false }
                .fill(m, text, 0)
                .map(Value::text);
        }
        M::Split | M::Rsplit => {
            let [separator, most] = arrange(method.path(), arguments, keywords, ["sep", "maxsplit"], 0)?;
            let (separator, most) = (separator.given().map(Value::str).transpose()?, limit(Some(&most))?);
            return if method == M::Split {
                split(text, separator, most, |part| Value::text(part))
            } else {
                split_from_right(text, separator, most)
            }
            .map(Value::list);
        }
        _ => no_more(method.path(), &keywords)?,
    }
    let every = |test: fn(char) -> bool| Value::Bool(!text.is_empty() && text.chars().all(test));
    let cased = |is: fn(char) -> bool, is_not: fn(char) -> bool| {
        Value::Bool(text.chars().any(is) && !text.chars().any(is_not))
    };
    Ok(match (method, arguments) {
        (M::Lower, []) => Value::text(text.to_lowercase()),
        (M::Upper, []) => Value::text(text.to_uppercase()),
        (M::Capitalize, []) => {
            let mut rest = text.chars();
            Value::text(
                rest.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default()
                    + &rest.as_str().to_lowercase(),
            )
        }
        // Rust's and Python's classes of digit differ outside ASCII.
        (M::Isdigit | M::Isdecimal | M::Isnumeric | M::Isalpha, [])
            if text.chars().any(|c| !c.is_ascii() && c.is_numeric()) =>
        {
            return unsupported("classifying digits other than 0 to 9");
        }
        (M::Isdigit | M::Isdecimal | M::Isnumeric, []) => every(|c| c.is_ascii_digit()),
        (M::Isascii, []) => Value::Bool(text.is_ascii()),
        (M::Swapcase | M::Title, []) => {
            let mut recased = String::new();
            for (own, before) in text.chars().zip(std::iter::once(' ').chain(text.chars())) {
                let follows_letter = before.is_lowercase() || before.is_uppercase();
                if if method == M::Title { follows_letter } else { own.is_uppercase() } {
                    recased.extend(own.to_lowercase());
                } else {
                    recased.extend(own.to_uppercase());
                }
            }
            Value::text(recased)
        }
        (M::Removeprefix, [part]) => Value::text(text.strip_prefix(part.str()?).unwrap_or(text)),
        (M::Removesuffix, [part]) => Value::text(text.strip_suffix(part.str()?).unwrap_or(text)),
        (M::Partition | M::Rpartition, [separator]) => {
            let separator = not_empty(separator.str()?)?;
            let parts = match if method == M::Partition {
                text.split_once(separator)
            } else {
                text.rsplit_once(separator)
            } {
                Some((before, after)) => [before, separator, after],
                None if method == M::Partition => [text, "", ""],
                None => ["", "", text],
            };
            Value::tuple(parts.map(Value::text).into())
        }
        (M::Splitlines, []) => {
            let is_break =
                |c: char| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
            let mut lines = vec![];
            text.replace("\r\n", "\n")
                .split_terminator(is_break)
                .try_for_each(|line| meter::spend(1).and_then(|()| push(&mut lines, Value::text(line))))?;
            Value::list(lines)
        }
        (M::Splitlines, [_]) => return unsupported("`splitlines` that keeps the ends"),
        (M::Center | M::Ljust | M::Rjust, [width, fill @ ..]) if fill.len() <= 1 => {
            let (width, fill) = (width.index()?.max(0) as usize, fill.first().map_or(Ok(" "), Value::str)?);
            if fill.chars().count() != 1 {
                return type_error("The fill character must be exactly one character long");
            }
            let gap = width.saturating_sub(text.chars().count());
            meter::reserve(gap.saturating_mul(fill.len()))?;
            let before = match method {
                M::Ljust => 0,
                M::Rjust => gap,
                _ => gap / 2 + (gap & width & 1),
            };
            Value::text(format!("{}{text}{}", fill.repeat(before), fill.repeat(gap - before)))
        }
        (M::Isalpha, []) => every(char::is_alphabetic),
        (M::Isalnum, []) => every(char::is_alphanumeric),
        (M::Isspace, []) => every(is_space),
        (M::Islower, []) => cased(char::is_lowercase, char::is_uppercase),
        (M::Isupper, []) => cased(char::is_uppercase, char::is_lowercase),
        (M::Strip | M::Lstrip | M::Rstrip, [] | [Value::None]) => strip(method, text, is_space),
        (M::Strip | M::Lstrip | M::Rstrip, [characters]) => {
            let characters = characters.str()?;
            meter::scan(text.len().saturating_mul(characters.len()))?;
            strip(method, text, |c| characters.contains(c))
        }
        (M::Replace, [old, new, most @ ..]) if most.len() <= 1 => {
            let (old, new, most) = (old.str()?, new.str()?, limit(most.first())?);
            meter::reserve(text.matches(old).take(most).count().saturating_mul(new.len() + 8))?;
            Value::text(text.replacen(old, new, most))
        }
        (M::Join, [parts]) => {
            let parts = collect(m, parts)?;
            let parts = parts.iter().map(Value::str).collect::<Fallible<Vec<_>>>()?;
            meter::reserve(
                parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.len() + text.len())),
            )?;
            Value::text(parts.join(text))
        }
        (M::Zfill, [width]) => {
            let zeros = usize::try_from(width.index()?).unwrap_or(0).saturating_sub(text.chars().count());
            meter::reserve(zeros)?;
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            Value::text(format!("{sign}{}{digits}", "0".repeat(zeros)))
        }
        _ => return wrong_arguments(method.name()),
    })
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// A count in which a negative number, or none, means no limit.
fn limit(given: Option<&Value>) -> Fallible<usize> {
    Ok(usize::try_from(given.map_or(Ok(-1), |given| given.index_or(-1))?).unwrap_or(usize::MAX))
}

fn strip(method: Method, text: &str, is_stripped: impl Fn(char) -> bool) -> Value {
    let text = if method == Method::Rstrip { text } else { text.trim_start_matches(&is_stripped) };
    Value::text(if method == Method::Lstrip { text } else { text.trim_end_matches(&is_stripped) })
}

/// It pays only for as much as it reads, so a loop that searches on from each match stays linear.
fn search(method: Method, text: &Text, needle: &Value, bounds: &[Value]) -> Fallible<Value> {
    let bounds = [0, 1, 2].map(|at| bounds.get(at).cloned().unwrap_or(Value::None));
    let picked = subscript::resolve(&bounds, text.characters)?;
    // Not even the empty string is found in a window that starts past its own end.
    let is_void =
        picked.start > picked.stop || bounds[0].index().is_ok_and(|start| start > text.characters as i64);
    let start = picked.start as usize;
    let window = text.part(start..start + picked.len())?;
    if matches!(method, Method::Startswith | Method::Endswith) {
        let options =
            if let Value::Tuple(options) = needle { options.snapshot()? } else { vec![needle.clone()] };
        for option in &options {
            let option = option.str()?;
            let fits = if method == Method::Startswith {
                window.starts_with(option)
            } else {
                window.ends_with(option)
            };
            if fits && !is_void {
                return Ok(Value::Bool(true));
            }
        }
        return Ok(Value::Bool(false));
    }
    let needle = needle.str()?;
    if method == Method::Count {
        meter::spell(window.len())?;
        return Ok(Value::count(if is_void { 0 } else { window.matches(needle).count() }));
    }
    let is_backwards = matches!(method, Method::Rfind | Method::Rindex);
    let found = if is_backwards { window.rfind(needle) } else { window.find(needle) }.filter(|_| !is_void);
    let read = found.map_or(window.len(), |offset| if is_backwards { window.len() - offset } else { offset });
    meter::scan(4 * read)?;
    match found {
        Some(offset) if text.is_ascii() => Ok(Value::count(start + offset)),
        Some(offset) => Ok(Value::count(start + window[..offset].chars().count())),
        None if matches!(method, Method::Index | Method::Rindex) => {
            raise(Class::ValueError, "substring not found")
        }
        None => Ok(Value::Int(-1)),
    }
}

fn not_empty(separator: &str) -> Fallible<&str> {
    if separator.is_empty() { raise(Class::ValueError, "empty separator") } else { Ok(separator) }
}

fn split(
    text: &str,
    separator: Option<&str>,
    most: usize,
    make: impl Fn(&str) -> Value,
) -> Fallible<Vec<Value>> {
    let mut parts = vec![];
    let mut add = |part: &str| {
        meter::spend(1).and_then(|()| meter::reserve(0)).and_then(|()| push(&mut parts, make(part)))
    };
    if let Some(separator) = separator {
        text.splitn(most.saturating_add(1), not_empty(separator)?).try_for_each(add)?;
        return Ok(parts);
    }
    let (mut rest, mut cuts) = (text.trim_start_matches(is_space), 0);
    while !rest.is_empty() {
        let end = rest.find(is_space).filter(|_| cuts < most).unwrap_or(rest.len());
        add(&rest[..end])?;
        (rest, cuts) = (rest[end..].trim_start_matches(is_space), cuts + 1);
    }
    Ok(parts)
}

fn split_from_right(text: &str, separator: Option<&str>, most: usize) -> Fallible<Vec<Value>> {
    let mirror = |text: &str| text.chars().rev().collect::<String>();
    let parts =
        split(&mirror(text), separator.map(mirror).as_deref(), most, |part| Value::text(mirror(part)))?;
    Ok(parts.into_iter().rev().collect())
}
