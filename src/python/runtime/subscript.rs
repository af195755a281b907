//! Reading, writing and deleting items and slices.

use super::arithmetic::like;
use super::dict::{Flavour, missing};
use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::iterate::collect;
use super::machine::{Machine, discard};
use super::meter;
use super::value::{Items, Range, VALUE_BYTES, Value};
use std::rc::Rc;

#[inline(always)]
pub fn item(m: &mut Machine, container: &Value, index: &Value) -> Fallible<Value> {
    if let Value::List(items) | Value::Tuple(items) = container {
        let values = items.read();
        return Ok(values[position(container, index, values.len(), "index")?].duplicate());
    }
    other_item(m, container, index)
}

fn other_item(m: &mut Machine, container: &Value, index: &Value) -> Fallible<Value> {
    match container {
        Value::Dict(dict) => dict.item(m, index),
        Value::Str(text) => {
            let at = position(container, index, text.characters, "index")?;
            let character = if text.is_ascii() {
                Some(text.string.as_bytes()[at].into())
            } else {
                text.part(at..at + 1)?.chars().next()
            };
            Ok(Value::character(character.unwrap_or_default()))
        }
        Value::Range(range) => {
            Ok(Value::Int(range.at(position(container, index, range.len(), "object index")?)))
        }
        Value::Deque(deque) => {
            let items = &deque.read().items;
            Ok(items[position(container, index, items.len(), "index")?].clone())
        }
        Value::Builtin(builtin) if builtin.is_type() => unsupported("a generic type outside an annotation"),
        _ => m
            .special("__getitem__", &[container.clone(), index.clone()])?
            .map_or_else(|| not_subscriptable(container), Ok),
    }
}

#[inline]
pub fn set_item(m: &mut Machine, container: &Value, index: &Value, value: Value) -> Fallible<()> {
    match container {
        Value::List(items) => items.change(|values| {
            let at = position(container, index, values.len(), "assignment index")?;
            discard(std::mem::replace(&mut values[at], value));
            Ok(())
        }),
        Value::Dict(dict) => dict.set(m, index, value),
        Value::Deque(deque) => deque.change(|deque| {
            position(container, index, deque.items.len(), "index").map(|at| deque.items[at] = value)
        }),
        _ => delegate(m, "__setitem__", &[container.clone(), index.clone(), value], "assignment"),
    }
}

pub fn delete_item(m: &mut Machine, container: &Value, index: &Value) -> Fallible<()> {
    match container {
        Value::List(items) => items.change(|values| {
            let at = position(container, index, values.len(), "assignment index")?;
            values.remove(at);
            meter::scan((values.len() - at) * VALUE_BYTES)
        }),
        Value::Dict(dict) => match dict.remove(m, index)? {
            None if !matches!(dict.read().flavour, Flavour::Counter) => missing(index),
            _ => Ok(()),
        },
        Value::Deque(deque) => deque.change(|deque| {
            deque.items.remove(position(container, index, deque.items.len(), "index")?);
            deque.version += 1;
            meter::scan(deque.items.len() * VALUE_BYTES)
        }),
        _ => delegate(m, "__delitem__", &[container.clone(), index.clone()], "deletion"),
    }
}

fn delegate(m: &mut Machine, method: &str, arguments: &[Value], change: &str) -> Fallible<()> {
    m.special(method, arguments)?.map_or_else(|| changeable(&arguments[0], change).map(drop), |_| Ok(()))
}

pub fn slice(container: &Value, bounds: &[Value; 3]) -> Fallible<Value> {
    let length = match container {
        Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Range(_) => container.length().unwrap_or(0),
        Value::Object(_) | Value::Builtin(_) => return unsupported("slicing an instance or a type"),
        _ => return not_subscriptable(container),
    };
    let picked = resolve(bounds, length)?;
    let positions = (0..picked.len()).map(|i| picked.at(i) as usize);
    match container {
        Value::List(items) | Value::Tuple(items) => {
            meter::reserve(picked.len() * VALUE_BYTES)?;
            let values = items.read();
            Ok(like(container, positions.map(|at| values[at].clone()).collect()))
        }
        Value::Str(text) if picked.step == 1 => {
            let part = text.part(picked.start as usize..picked.start as usize + picked.len())?;
            meter::reserve(part.len()).map(|()| Value::text(part))
        }
        Value::Str(text) if text.is_ascii() => {
            meter::reserve(picked.len()).and_then(|()| meter::spell(picked.len()))?;
            Ok(Value::text(positions.map(|at| char::from(text.string.as_bytes()[at])).collect::<String>()))
        }
        Value::Str(text) => {
            meter::reserve(text.characters * size_of::<char>())
                .and_then(|()| meter::spell(text.characters))?;
            let characters: Vec<char> = text.string.chars().collect();
            Ok(Value::text(positions.map(|at| characters[at]).collect::<String>()))
        }
        Value::Range(range) => {
            let at = |position: i64| position.checked_mul(range.step)?.checked_add(range.start);
            match (at(picked.start), at(picked.stop), range.step.checked_mul(picked.step)) {
                (Some(start), Some(stop), Some(step)) => {
                    Ok(Value::Range(Rc::new(Range { start, stop, step })))
                }
                _ => unsupported("counting beyond 2**62"),
            }
        }
        _ => not_subscriptable(container),
    }
}

/// Replaces a slice with the items of `new`, or deletes it.
pub fn splice(m: &mut Machine, container: &Value, bounds: &[Value; 3], new: Option<&Value>) -> Fallible<()> {
    if matches!(container, Value::Object(_)) {
        return unsupported("slicing an instance");
    }
    let items = changeable(container, "assignment")?;
    let new = new.map(|new| collect(m, new)).transpose()?;
    items.change(|values| {
        let picked = resolve(bounds, values.len())?;
        // Nothing else moves when as many items come as go.
        let is_even = new.as_ref().is_some_and(|new| new.len() == picked.len());
        let from = if picked.step == 1 { picked.start as usize } else { 0 };
        meter::scan(if is_even { 0 } else { values.len() - from } * VALUE_BYTES)?;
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
    let given = |bound: &Value| bound.given().map(Value::index).transpose();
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
fn changeable<'a>(container: &'a Value, change: &str) -> Fallible<&'a Rc<Items>> {
    match container {
        Value::List(items) => Ok(items),
        _ => type_error(format!("'{}' object does not support item {change}", container.type_name())),
    }
}

fn not_subscriptable<T>(container: &Value) -> Fallible<T> {
    type_error(format!("'{}' object is not subscriptable", container.type_name()))
}
