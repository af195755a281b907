//! The methods of strings.

use super::{Method, wrong_arguments};
use crate::python::exception::{Class, Fallible, raise, unsupported};
use crate::python::iterate::{collect, push};
use crate::python::value::Value;
use crate::python::{meter, subscript};

pub fn call(method: Method, receiver: &Value, arguments: &[Value]) -> Fallible<Value> {
    use Method as M;
    let text = receiver.str()?;
    meter::reserve(text.len().saturating_mul(3))?;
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
        (M::Isdigit | M::Isalpha, []) if text.chars().any(|c| !c.is_ascii() && c.is_numeric()) => {
            return unsupported("classifying digits other than 0 to 9");
        }
        (M::Isdigit, []) => every(|c| c.is_ascii_digit()),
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
        (M::Find | M::Rfind | M::Index | M::Count | M::Startswith | M::Endswith, [needle, bounds @ ..])
            if bounds.len() <= 2 =>
        {
            search(method, receiver, needle, bounds)?
        }
        (M::Replace, [old, new, most @ ..]) if most.len() <= 1 => {
            let (old, new, most) = (old.str()?, new.str()?, limit(most.first())?);
            meter::reserve(text.matches(old).take(most).count().saturating_mul(new.len() + 8))?;
            Value::text(text.replacen(old, new, most))
        }
        (M::Split, _) if arguments.len() <= 2 => {
            split(text, arguments.first().unwrap_or(&Value::None), limit(arguments.get(1))?)?
        }
        (M::Join, [parts]) => {
            let parts = collect(parts)?;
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
    Ok(usize::try_from(given.map_or(Ok(-1), Value::index)?).unwrap_or(usize::MAX))
}

fn strip(method: Method, text: &str, is_stripped: impl Fn(char) -> bool) -> Value {
    let text = if method == Method::Rstrip { text } else { text.trim_start_matches(&is_stripped) };
    Value::text(if method == Method::Lstrip { text } else { text.trim_end_matches(&is_stripped) })
}

fn search(method: Method, receiver: &Value, needle: &Value, bounds: &[Value]) -> Fallible<Value> {
    let bounds = [0, 1, 2].map(|at| bounds.get(at).cloned().unwrap_or(Value::None));
    let length = receiver.length().unwrap_or(0);
    let picked = subscript::resolve(&bounds, length)?;
    // Not even the empty string is found in a window that starts past its own end.
    let is_void = picked.start > picked.stop || bounds[0].index().is_ok_and(|start| start > length as i64);
    let window = if picked.len() == length { receiver.clone() } else { subscript::slice(receiver, &bounds)? };
    let window = window.str()?;
    if matches!(method, Method::Startswith | Method::Endswith) {
        let options =
            if let Value::Tuple(options) = needle { options.snapshot()? } else { vec![needle.clone()] };
        for option in &options {
            let option = option.str()?;
            if !is_void
                && if method == Method::Startswith {
                    window.starts_with(option)
                } else {
                    window.ends_with(option)
                }
            {
                return Ok(Value::Bool(true));
            }
        }
        return Ok(Value::Bool(false));
    }
    let needle = needle.str()?;
    if method == Method::Count {
        return Ok(Value::count(if is_void { 0 } else { window.matches(needle).count() }));
    }
    match if method == Method::Rfind { window.rfind(needle) } else { window.find(needle) }
        .filter(|_| !is_void)
    {
        Some(offset) => Ok(Value::count(picked.start as usize + window[..offset].chars().count())),
        None if method == Method::Index => raise(Class::ValueError, "substring not found"),
        None => Ok(Value::Int(-1)),
    }
}

fn split(text: &str, separator: &Value, most: usize) -> Fallible<Value> {
    let mut parts = vec![];
    let mut add = |part: &str| meter::spend(1).and_then(|()| push(&mut parts, Value::text(part)));
    if let Value::None = separator {
        let (mut rest, mut cuts) = (text.trim_start_matches(is_space), 0);
        while !rest.is_empty() {
            let end = rest.find(is_space).filter(|_| cuts < most).unwrap_or(rest.len());
            add(&rest[..end])?;
            (rest, cuts) = (rest[end..].trim_start_matches(is_space), cuts + 1);
        }
    } else if separator.str()?.is_empty() {
        return raise(Class::ValueError, "empty separator");
    } else {
        text.splitn(most.saturating_add(1), separator.str()?).try_for_each(add)?;
    }
    Ok(Value::list(parts))
}
