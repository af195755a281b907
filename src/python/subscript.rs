//! Reading, writing and deleting items and slices.

use super::arithmetic::like;
use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::iterate::collect;
use super::meter;
use super::value::{Items, Range, VALUE_BYTES, Value};

#[inline]
pub fn item(container: &Value, index: &Value) -> Fallible<Value> {
    match container {
        Value::List(items) | Value::Tuple(items) => {
            let values = items.read();
            Ok(values[position(container, index, values.len(), "index")?].clone())
        }
        Value::Str(text) => {
            let at = position(container, index, text.characters, "index")?;
            if text.is_ascii() {
                return Ok(Value::text(&text.string[at..=at]));
            }
            Ok(Value::text(container.str()?.chars().skip(at).take(1).collect::<String>()))
        }
        Value::Range(range) => {
            Ok(Value::Int(range.at(position(container, index, range.len(), "object index")?)))
        }
        _ => not_subscriptable(container),
    }
}

#[inline]
pub fn set_item(container: &Value, index: &Value, value: Value) -> Fallible<()> {
    changeable(container, "assignment")?.change(|values| {
        let at = position(container, index, values.len(), "assignment index")?;
        values[at] = value;
        Ok(())
    })
}

pub fn delete_item(container: &Value, index: &Value) -> Fallible<()> {
    changeable(container, "deletion")?.change(|values| {
        let at = position(container, index, values.len(), "assignment index")?;
        values.remove(at);
        meter::scan((values.len() - at) * VALUE_BYTES)
    })
}

pub fn slice(container: &Value, bounds: &[Value; 3]) -> Fallible<Value> {
    let Some(length) = container.length() else { return not_subscriptable(container) };
    let picked = resolve(bounds, length)?;
    let positions = (0..picked.len()).map(|i| picked.at(i) as usize);
    match container {
        Value::List(items) | Value::Tuple(items) => {
            meter::reserve(picked.len() * VALUE_BYTES)?;
            let values = items.read();
            Ok(like(container, positions.map(|at| values[at].clone()).collect()))
        }
        Value::Str(text) if text.is_ascii() => {
            meter::reserve(picked.len())?;
            Ok(Value::text(positions.map(|at| char::from(text.string.as_bytes()[at])).collect::<String>()))
        }
        Value::Str(text) => {
            meter::reserve(text.characters * size_of::<char>())?;
            let characters: Vec<char> = text.string.chars().collect();
            Ok(Value::text(positions.map(|at| characters[at]).collect::<String>()))
        }
        _ => unsupported("slicing a range"),
    }
}

/// Replaces a slice with the items of `new`, or deletes it.
pub fn splice(container: &Value, bounds: &[Value; 3], new: Option<&Value>) -> Fallible<()> {
    let items = changeable(container, "assignment")?;
    let new = new.map(collect).transpose()?;
    items.change(|values| {
        meter::scan(values.len() * VALUE_BYTES)?;
        let picked = resolve(bounds, values.len())?;
        let positions = (0..picked.len()).map(|i| picked.at(i) as usize);
        match new {
            _ if picked.step == 1 => {
                let start = picked.start as usize;
                values.splice(start..start + picked.len(), new.unwrap_or_default());
            }
            Some(new) if new.len() == picked.len() => {
                positions.zip(new).for_each(|(at, value)| values[at] = value)
            }
            Some(new) => {
                let (given, wanted) = (new.len(), picked.len());
                let message =
                    format!("attempt to assign sequence of size {given} to extended slice of size {wanted}");
                return raise(Class::ValueError, message);
            }
            None => {
                positions.for_each(|at| values[at] = Value::Unbound);
                values.retain(|value| !matches!(value, Value::Unbound));
            }
        }
        Ok(())
    })
}

/// The positions that a slice picks from a sequence of this length.
pub fn resolve([start, stop, step]: &[Value; 3], length: usize) -> Fallible<Range> {
    let given = |bound: &Value| if matches!(bound, Value::None) { Ok(None) } else { bound.index().map(Some) };
    let (step, length) = (given(step)?.unwrap_or(1), length as i64);
    if step == 0 {
        return raise(Class::ValueError, "slice step cannot be zero");
    }
    let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let clamp = |bound: i64| if bound < 0 { bound + length } else { bound }.clamp(low, high);
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    Ok(Range { start: given(start)?.map_or(first, clamp), stop: given(stop)?.map_or(last, clamp), step })
}

#[inline]
fn position(container: &Value, index: &Value, length: usize, noun: &str) -> Fallible<usize> {
    if let Some(index) = index.small_int() {
        let at = if index < 0 { index.wrapping_add(length as i64) } else { index } as usize;
        if at < length {
            return Ok(at);
        }
    }
    bad_index(container, index, noun)
}

#[cold]
fn bad_index<T>(container: &Value, index: &Value, noun: &str) -> Fallible<T> {
    let kind = if matches!(container, Value::Str(_)) { "string" } else { container.type_name() };
    match index.any_int() {
        Some(_) => raise(Class::IndexError, format!("{kind} {noun} out of range")),
        None => type_error(format!("{kind} indices must be integers or slices, not {}", index.type_name())),
    }
}

#[inline]
fn changeable<'a>(container: &'a Value, change: &str) -> Fallible<&'a Items> {
    match container {
        Value::List(items) => Ok(items),
        _ => type_error(format!("'{}' object does not support item {change}", container.type_name())),
    }
}

fn not_subscriptable<T>(container: &Value) -> Fallible<T> {
    type_error(format!("'{}' object is not subscriptable", container.type_name()))
}
