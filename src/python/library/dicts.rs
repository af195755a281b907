//! Making dicts and counters, and their methods.

use super::{Builtin, Method, arrange, no_more, sorting, wrong_arguments};
use crate::python::runtime::call::{Callable, Keywords};
use crate::python::runtime::compare::compare;
use crate::python::runtime::dict::{Dict, Flavour, Part, missing};
use crate::python::runtime::exception::{Class, Fallible, raise, type_error, value_error};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::iterate::{Cursor, collect, wide_stream};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::value::Value;
use crate::python::runtime::{arithmetic, meter};
use crate::python::tree::{CmpOp, Operator};
use std::rc::Rc;

type Shared = Rc<Heap<Dict>>;

pub fn make(m: &mut Machine, builtin: Builtin, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
    meter::reserve(0)?;
    let (flavour, sources) = match (builtin, arguments) {
        (Builtin::Fromkeys, _) => {
            let ([keys, value], dict) =
                (arrange("fromkeys", arguments, keywords, ["", ""], 1)?, Dict::empty(Flavour::Plain));
            Cursor::over(m, &keys)?.each(m, |m, key| dict.set(m, &key, or_none(&value)))?;
            return Ok(Value::Dict(dict));
        }
        (Builtin::Defaultdict, []) => (Flavour::Default(Value::None), arguments),
        (Builtin::Defaultdict, [factory, rest @ ..]) => {
            if factory.given().is_some()
                && !Builtin::Callable.call(m, &arguments[..1], vec![]).and_then(|can| m.truth(&can))?
            {
                return type_error("first argument must be callable or None");
            }
            (Flavour::Default(factory.clone()), rest)
        }
        (Builtin::Counter, _) => (Flavour::Counter, arguments),
        (Builtin::OrderedDict, _) => (Flavour::Ordered, arguments),
        _ => (Flavour::Plain, arguments),
    };
    let dict = Dict::empty(flavour);
    call(m, Method::Update, &dict, sources, keywords).map(|_| Value::Dict(dict))
}

pub fn call(
    m: &mut Machine,
    method: Method,
    dict: &Shared,
    arguments: &[Value],
    keywords: Keywords,
) -> Fallible<Value> {
    if let (Method::Get, [key, default @ ..]) = (method, arguments)
        && default.len() <= 1
        && keywords.is_empty()
    {
        return Ok(dict
            .get(m, key)?
            .unwrap_or_else(|| default.first().map_or(Value::None, Value::duplicate)));
    }
    let is_ordered = matches!(dict.read().flavour, Flavour::Ordered);
    let is_newest = |m: &mut Machine, last: &Value| Ok::<_, Box<_>>(!last.is_bound() || m.truth(last)?);
    match method {
        Method::Update | Method::Subtract if arguments.len() <= 1 => {
            let named = Dict::empty(Flavour::Plain);
            keywords.into_iter().try_for_each(|(name, value)| named.set(m, &Value::text(&*name), value))?;
            return arguments
                .iter()
                .chain([&Value::Dict(named)])
                .try_for_each(|source| update(m, method, dict, source))
                .map(|()| Value::None);
        }
        Method::MoveToEnd => {
            let [key, last] = arrange("move_to_end", arguments, keywords, ["key", "last"], 1)?;
            return is_newest(m, &last)
                .and_then(|is_newest| dict.move_to_end(m, &key, is_newest))
                .map(|()| Value::None);
        }
        Method::Popitem if is_ordered || arguments.len() + keywords.len() == 0 => {
            let is_newest = is_newest(m, &arrange("popitem", arguments, keywords, ["last"], 0)?[0])?;
            let entry = dict.change(|dict| dict.take_end(is_newest))?;
            return entry.map_or_else(
                || raise(Class::KeyError, "dictionary is empty"),
                |entry| Ok(Part::Items.of(&entry)),
            );
        }
        Method::MostCommon => {
            return most_common(m, dict, &arrange("most_common", arguments, keywords, ["n"], 0)?[0]);
        }
        _ => no_more(method.path(), &keywords)?,
    }
    Ok(match (method, arguments) {
        (Method::Setdefault, [key, default @ ..]) if default.len() <= 1 => {
            match (dict.get(m, key)?, default.first().unwrap_or(&Value::None)) {
                (Some(value), _) => value,
                (None, default) => dict.set(m, key, default.clone()).map(|()| default.clone())?,
            }
        }
        (Method::Pop, [key, default @ ..]) if default.len() <= 1 => {
            let entry = if dict.read().len() == 0 { None } else { dict.remove(m, key)? };
            entry
                .map(|entry| entry.value)
                .or_else(|| default.first().cloned())
                .map_or_else(|| missing(key), Ok)?
        }
        (Method::Keys, []) => Value::View(Part::Keys, dict.clone()),
        (Method::Values, []) => Value::View(Part::Values, dict.clone()),
        (Method::Items, []) => Value::View(Part::Items, dict.clone()),
        (Method::Copy, []) => Value::Dict(dict.copy()?),
        (Method::Clear, []) => dict.change(|dict| {
            dict.clear();
            Ok(Value::None)
        })?,
        (Method::Total, []) => Builtin::Sum.call(m, &[Value::View(Part::Values, dict.clone())], vec![])?,
        (Method::Elements, []) => {
            let (mut entries, mut current, mut left) = (dict.pairs()?.into_iter(), Value::None, 0);
            wide_stream("chain", entries.len(), move |_| {
                while left <= 0 {
                    let Some(entry) = entries.next() else { return Ok(None) };
                    (left, current) = (entry.value.index()?, entry.key);
                }
                left -= 1;
                Ok(Some(current.clone()))
            })?
        }
        _ => return wrong_arguments(method.name()),
    })
}

fn or_none(value: &Value) -> Value {
    value.given().cloned().unwrap_or(Value::None)
}

fn update(m: &mut Machine, method: Method, dict: &Shared, source: &Value) -> Fallible<()> {
    let counts = matches!(dict.read().flavour, Flavour::Counter);
    let operator = if method == Method::Subtract { Operator::Sub } else { Operator::Add };
    let count = |m: &mut Machine, key: &Value, more: &Value| {
        let total = dict.item(m, key).and_then(|so_far| arithmetic::binary(m, &so_far, operator, more))?;
        dict.set(m, key, total)
    };
    match source {
        Value::Dict(more) if counts && (dict.read().len() > 0 || method == Method::Subtract) => {
            more.pairs()?.iter().try_for_each(|entry| count(m, &entry.key, &entry.value))
        }
        Value::None if counts => Ok(()),
        _ if counts && !matches!(source, Value::Dict(_)) => {
            Cursor::over(m, source)?.each(m, |m, key| count(m, &key, &Value::Int(1)))
        }
        _ => overwrite(m, dict, source),
    }
}

pub fn overwrite(m: &mut Machine, dict: &Shared, source: &Value) -> Fallible<()> {
    if let Value::Dict(more) = source {
        return more.pairs()?.into_iter().try_for_each(|entry| dict.set(m, &entry.key, entry.value));
    }
    Cursor::over(m, source)?.each(m, |m, pair| match <[Value; 2]>::try_from(collect(m, &pair)?) {
        Ok([key, value]) => dict.set(m, &key, value),
        Err(items) => value_error(format!(
            "dictionary update sequence element has length {}; 2 is required",
            items.len()
        )),
    })
}

fn most_common(m: &mut Machine, dict: &Shared, count: &Value) -> Fallible<Value> {
    let count = count.given().map_or(Ok(i64::MAX), Value::index)?.max(0) as usize;
    let (keys, count_of) = (
        collect(m, &Value::Dict(dict.clone()))?,
        Callable::Method(Value::Dict(dict.clone()), Method::Get).into(),
    );
    let keys = sorting::sorted_by(m, keys, &count_of, true)?.into_iter().take(count);
    keys.map(|key| dict.item(m, &key).map(|value| Value::tuple(vec![key, value])))
        .collect::<Fallible<_>>()
        .map(Value::list)
}

/// `+`, `-`, `|` or `&` of two counters, which keeps the counts above zero.
pub fn combine_counts(
    m: &mut Machine,
    left: &Shared,
    operator: Operator,
    right: &Shared,
) -> Fallible<Option<Shared>> {
    let result = Dict::empty(Flavour::Counter);
    for entry in [left.pairs()?, right.pairs()?].concat() {
        let counts = [left.item(m, &entry.key)?, right.item(m, &entry.key)?];
        let count = match operator {
            Operator::Add | Operator::Sub => arithmetic::binary(m, &counts[0], operator, &counts[1])?,
            Operator::BitOr => Builtin::Max.call(m, &counts, vec![])?,
            Operator::BitAnd => Builtin::Min.call(m, &counts, vec![])?,
            _ => return Ok(None),
        };
        if compare(m, &count, CmpOp::Gt, &Value::Int(0))? {
            result.set(m, &entry.key, count)?;
        }
    }
    Ok(Some(result))
}
