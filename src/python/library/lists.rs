//! The methods of lists, and the searches that all sequences have.

use super::{Method, wrong_arguments};
use crate::python::runtime::compare::same_or_equal;
use crate::python::runtime::exception::{Class, Fallible, raise, value_error};
use crate::python::runtime::iterate::Cursor;
use crate::python::runtime::machine::Machine;
use crate::python::runtime::value::{Items, VALUE_BYTES, Value};
use crate::python::runtime::{meter, repr, subscript};
use std::rc::Rc;

pub fn search(m: &mut Machine, method: Method, sequence: &Value, arguments: &[Value]) -> Fallible<Value> {
    match (method, arguments) {
        (Method::Count, [wanted]) => {
            let mut count = 0;
            Cursor::over(m, sequence)?
                .each(m, |m, item| same_or_equal(m, &item, wanted).map(|is| count += i64::from(is)))?;
            Ok(Value::Int(count))
        }
        (Method::Index, [wanted, bounds @ ..]) if bounds.len() <= 2 => {
            match find(m, sequence, wanted, bounds)? {
                Some(at) => Ok(Value::count(at)),
                None => value_error(format!(
                    "{} is not in {}",
                    repr::preview(None, wanted, 200),
                    sequence.type_name()
                )),
            }
        }
        _ => wrong_arguments(method.name()),
    }
}

pub fn call(
    m: &mut Machine,
    method: Method,
    owner: &Value,
    items: &Rc<Items>,
    arguments: &[Value],
) -> Fallible<Value> {
    let edit = |change: &mut dyn FnMut(&mut Vec<Value>)| {
        items.change(|values| {
            change(values);
            Ok(Value::None)
        })
    };
    let length = items.read().len();
    match (method, arguments) {
        (Method::Extend, [Value::List(more) | Value::Tuple(more)]) => {
            more.snapshot().and_then(|mut more| edit(&mut |values| values.append(&mut more)))
        }
        // One at a time, as a generator may look at the list.
        (Method::Extend, [more]) => {
            meter::reserve(more.length().unwrap_or(0).saturating_mul(VALUE_BYTES))?;
            Cursor::over(m, more)?
                .each(m, |_, item| edit(&mut |values| values.push(item.clone())).map(drop))
                .map(|()| Value::None)
        }
        (Method::Clear, []) => edit(&mut Vec::clear),
        (Method::Copy, []) => items.snapshot().map(Value::list),
        (Method::Reverse, []) => {
            meter::scan(length * VALUE_BYTES).and_then(|()| edit(&mut |values| values.reverse()))
        }
        (Method::Insert, [index, value]) => {
            let at = insertion_point(index, length)?;
            edit(&mut |values| values.insert(at, value.clone()))
        }
        (Method::Pop, []) if length > 0 => items.change(|values| Ok(values.pop().unwrap_or_default())),
        (Method::Pop, [] | [_]) => {
            let index = Value::Int(arguments.first().map_or(Ok(-1), Value::index)?);
            let Ok(item) = subscript::item(m, owner, &index) else {
                return raise(
                    Class::IndexError,
                    if length == 0 { "pop from empty list" } else { "pop index out of range" },
                );
            };
            subscript::delete_item(m, owner, &index).map(|()| item)
        }
        (Method::Remove, [wanted]) => remove(m, owner, wanted),
        _ => wrong_arguments(method.name()),
    }
}

/// Pays for moving the items after it.
pub fn insertion_point(index: &Value, length: usize) -> Fallible<usize> {
    let at =
        subscript::resolve(&[Value::Int(index.index()?), Value::None, Value::None], length)?.start as usize;
    meter::scan((length - at) * VALUE_BYTES).map(|()| at)
}

pub fn remove(m: &mut Machine, sequence: &Value, wanted: &Value) -> Fallible<Value> {
    match find(m, sequence, wanted, &[])? {
        Some(at) => subscript::delete_item(m, sequence, &Value::count(at)).map(|()| Value::None),
        None => value_error(format!("{0}.remove(x): x not in {0}", sequence.type_name())),
    }
}

fn find(m: &mut Machine, sequence: &Value, wanted: &Value, bounds: &[Value]) -> Fallible<Option<usize>> {
    let bound = |at: usize| bounds.get(at).map_or(Ok(Value::None), |bound| bound.index().map(Value::Int));
    let searched = subscript::resolve(&[bound(0)?, bound(1)?, Value::None], sequence.length().unwrap_or(0))?;
    for at in searched.start..searched.stop {
        meter::spend(1)?;
        if subscript::item(m, sequence, &Value::Int(at)).and_then(|item| same_or_equal(m, &item, wanted))? {
            return Ok(Some(at as usize));
        }
    }
    Ok(None)
}
