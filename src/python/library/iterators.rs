//! The built-ins that make iterators, and `next`.

use super::functions::word_sized;
use super::{Builtin, arrange, no_more, wrong_arguments};
use crate::python::runtime::call::Keywords;
use crate::python::runtime::exception::{Class, Fallible, raise, type_error, unsupported, value_error};
use crate::python::runtime::iterate::{Cursor, collect, stream, wide_stream};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::subscript;
use crate::python::runtime::value::Value;

pub fn call(m: &mut Machine, builtin: Builtin, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
    let name = builtin.path();
    match builtin {
        Builtin::Enumerate => {
            let [items, first] = arrange(name, arguments, keywords, ["iterable", "start"], 1)?;
            let mut counts = if first.is_bound() { word_sized(&first)? } else { 0 }..;
            let mut cursor = Cursor::over(m, &items)?;
            return stream(name, move |m| {
                Ok(cursor
                    .advance(m)?
                    .map(|item| Value::tuple(vec![Value::Int(counts.next().unwrap_or(0)), item])))
            });
        }
        Builtin::Zip => {
            let [strict] = arrange(name, &[], keywords, ["*strict"], 0)?;
            let (is_strict, mut cursors) = (m.truth(&strict)?, cursors(m, arguments)?);
            return wide_stream(name, cursors.len(), move |m| {
                Ok(row(m, &mut cursors, is_strict)?.map(Value::tuple))
            });
        }
        _ => no_more(name, &keywords)?,
    }
    match (builtin, arguments) {
        (Builtin::Iter, [items]) => Cursor::over(m, items)?.share("iterator"),
        (Builtin::Iter, [_, _]) => unsupported("`iter` with a sentinel"),
        (Builtin::Next, [iterator, default @ ..]) if default.len() <= 1 => {
            let item = Cursor::of_iterator(iterator)?.advance(m)?;
            item.or_else(|| default.first().cloned()).map_or_else(|| raise(Class::StopIteration, ""), Ok)
        }
        (Builtin::Map, [function, iterables @ ..]) if !iterables.is_empty() => {
            let (function, mut cursors) = (function.clone(), cursors(m, iterables)?);
            wide_stream(name, cursors.len(), move |m| {
                row(m, &mut cursors, false)?.map(|items| m.call(&function, &items)).transpose()
            })
        }
        (Builtin::Filter, [test, items]) => {
            let (test, mut cursor) = (test.clone(), Cursor::over(m, items)?);
            stream(name, move |m| {
                while let Some(item) = cursor.advance(m)? {
                    if super::sorting::key_of(m, &test, &item).and_then(|verdict| m.truth(&verdict))? {
                        return Ok(Some(item));
                    }
                }
                Ok(None)
            })
        }
        (Builtin::Reversed, [items]) => reversed(m, items),
        _ => wrong_arguments(name),
    }
}

pub fn cursors(m: &mut Machine, iterables: &[Value]) -> Fallible<Vec<Cursor>> {
    iterables.iter().map(|items| Cursor::over(m, items)).collect()
}

/// The next item of each, until one runs out.
fn row(m: &mut Machine, cursors: &mut [Cursor], is_strict: bool) -> Fallible<Option<Vec<Value>>> {
    let mut items = Vec::with_capacity(cursors.len());
    for cursor in cursors.iter_mut() {
        match cursor.advance(m)? {
            Some(item) => items.push(item),
            None if is_strict => {}
            None => return Ok(None),
        }
    }
    match items.len() {
        0 => Ok(None),
        length if length == cursors.len() => Ok(Some(items)),
        _ => value_error("zip() arguments have different lengths"),
    }
}

fn reversed(m: &mut Machine, items: &Value) -> Fallible<Value> {
    let (owner, length) = (items.clone(), items.length().unwrap_or(0));
    let sequence = match items {
        Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Range(_) => items.clone(),
        Value::Dict(_) | Value::View(..) | Value::Deque(_) => Value::list(collect(m, items)?),
        Value::Object(_) if items.class().is_some_and(|class| class.member("__getitem__").is_some()) => {
            return unsupported("reversing an instance");
        }
        _ => return type_error(format!("'{}' object is not reversible", items.type_name())),
    };
    let mut left = length;
    stream("reversed", move |m| {
        if owner.length() != Some(length) && !matches!(owner, Value::List(_)) {
            return raise(Class::RuntimeError, "container changed size during iteration");
        }
        let is_spent = !(1..=sequence.length().unwrap_or(0)).contains(&left);
        left = if is_spent { 0 } else { left - 1 };
        (!is_spent).then(|| subscript::item(m, &sequence, &Value::count(left))).transpose()
    })
}
