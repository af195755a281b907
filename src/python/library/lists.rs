//! The methods of lists and tuples, and sorting.

use super::{Method, no_more, take_keyword, wrong_arguments};
use crate::python::compare::{compare, equal};
use crate::python::exception::{Class, Fallible, raise};
use crate::python::iterate::{Cursor, collect};
use crate::python::machine::{Keywords, Machine};
use crate::python::tree::CmpOp;
use crate::python::value::{VALUE_BYTES, Value};
use crate::python::{meter, repr, subscript};

pub fn call(method: Method, receiver: &Value, arguments: &[Value]) -> Fallible<Value> {
    match (method, arguments) {
        (Method::Count, [wanted]) => {
            let (mut cursor, mut count) = (Cursor::over(receiver)?, 0);
            while let Some(item) = cursor.advance()? {
                count += i64::from(equal(&item, wanted)?);
            }
            return Ok(Value::Int(count));
        }
        (Method::Index, [wanted, bounds @ ..]) if bounds.len() <= 2 => {
            return match find(receiver, wanted, bounds)? {
                Some(at) => Ok(Value::count(at)),
                None => raise(
                    Class::ValueError,
                    format!("{} is not in {}", repr::repr(wanted)?, receiver.type_name()),
                ),
            };
        }
        _ => {}
    }
    let Value::List(items) = receiver else { return wrong_arguments(method.name()) };
    let edit = |change: &mut dyn FnMut(&mut Vec<Value>)| {
        items.change(|values| {
            change(values);
            Ok(Value::None)
        })
    };
    let length = items.read().len();
    match (method, arguments) {
        (Method::Append, [value]) => edit(&mut |values| values.push(value.clone())),
        (Method::Extend, [more]) => {
            collect(more).and_then(|mut more| edit(&mut |values| values.append(&mut more)))
        }
        (Method::Clear, []) => edit(&mut Vec::clear),
        (Method::Copy, []) => items.snapshot().map(Value::list),
        (Method::Reverse, []) => {
            meter::scan(length * VALUE_BYTES).and_then(|()| edit(&mut |values| values.reverse()))
        }
        (Method::Insert, [index, value]) => {
            let at = subscript::resolve(&[Value::Int(index.index()?), Value::None, Value::None], length)?
                .start as usize;
            meter::scan((length - at) * VALUE_BYTES)?;
            edit(&mut |values| values.insert(at, value.clone()))
        }
        (Method::Pop, [] | [_]) => {
            let index = Value::Int(arguments.first().map_or(Ok(-1), Value::index)?);
            let Ok(item) = subscript::item(receiver, &index) else {
                return raise(
                    Class::IndexError,
                    if length == 0 { "pop from empty list" } else { "pop index out of range" },
                );
            };
            subscript::delete_item(receiver, &index).map(|()| item)
        }
        (Method::Remove, [wanted]) => match find(receiver, wanted, &[])? {
            Some(at) => subscript::delete_item(receiver, &Value::count(at)).map(|()| Value::None),
            None => raise(Class::ValueError, "list.remove(x): x not in list"),
        },
        _ => wrong_arguments(method.name()),
    }
}

fn find(sequence: &Value, wanted: &Value, bounds: &[Value]) -> Fallible<Option<usize>> {
    let bound = |at: usize| bounds.get(at).map_or(Ok(Value::None), |bound| bound.index().map(Value::Int));
    let searched = subscript::resolve(&[bound(0)?, bound(1)?, Value::None], sequence.length().unwrap_or(0))?;
    for at in searched.start..searched.stop {
        meter::spend(1)?;
        if equal(&subscript::item(sequence, &Value::Int(at))?, wanted)? {
            return Ok(Some(at as usize));
        }
    }
    Ok(None)
}

pub fn sorted(m: &mut Machine, values: Vec<Value>, keywords: &mut Keywords) -> Fallible<Vec<Value>> {
    let key = take_keyword(keywords, "key").filter(|key| !matches!(key, Value::None));
    let descends = take_keyword(keywords, "reverse").map_or(Ok(0), |flag| flag.index())? != 0;
    no_more("sort", keywords)?;
    meter::reserve(values.len() * 2 * VALUE_BYTES)?;
    let keys = key
        .map(|key| values.iter().map(|value| m.call_with(&key, value.clone())).collect::<Fallible<Vec<_>>>());
    let keys = keys.transpose()?;
    let keys = keys.as_ref().unwrap_or(&values);
    let order = merge_sort((0..values.len()).collect(), &|later, earlier| {
        meter::spend(1)?;
        let (a, b) = if descends { (earlier, later) } else { (later, earlier) };
        compare(&keys[a], CmpOp::Lt, &keys[b])
    })?;
    Ok(order.into_iter().map(|at| values[at].clone()).collect())
}

/// A stable sort that can fail. The standard one cannot, and it may panic on NaN's partial order.
fn merge_sort(
    mut left: Vec<usize>,
    overtakes: &impl Fn(usize, usize) -> Fallible<bool>,
) -> Fallible<Vec<usize>> {
    if left.len() < 2 {
        return Ok(left);
    }
    let mut merged = Vec::with_capacity(left.len());
    let right = left.split_off(left.len() / 2);
    let (left, right) = (merge_sort(left, overtakes)?, merge_sort(right, overtakes)?);
    let mut right = right.into_iter().peekable();
    for earlier in left {
        while right.peek().map_or(Ok(false), |&later| overtakes(later, earlier))? {
            merged.extend(right.next());
        }
        merged.push(earlier);
    }
    merged.extend(right);
    Ok(merged)
}
