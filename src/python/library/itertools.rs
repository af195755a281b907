//! The everyday part of `itertools`.

use super::iterators::cursors;
use super::sorting::key_of;
use super::{Builtin, arrange, no_more};
use crate::python::runtime::call::Keywords;
use crate::python::runtime::exception::{Fallible, type_error, value_error};
use crate::python::runtime::iterate::{Cursor, already_running, collect, push, stream, wide_stream};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::value::{VALUE_BYTES, Value};
use crate::python::runtime::{arithmetic, compare, meter};
use crate::python::tree::Operator;
use std::cell::RefCell;
use std::rc::Rc;

pub fn call(m: &mut Machine, builtin: Builtin, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
    let name = builtin.name();
    match builtin {
        Builtin::Accumulate => {
            let [items, function, first] =
                arrange(name, arguments, keywords, ["iterable", "func", "*initial"], 1)?;
            let (mut cursor, mut first, mut total) =
                (Cursor::over(m, &items)?, first.given().cloned(), None::<Value>);
            stream(name, move |m| {
                let Some(item) = first.take().map_or_else(|| cursor.advance(m), |first| Ok(Some(first)))?
                else {
                    return Ok(None);
                };
                total = Some(match (total.take(), function.given()) {
                    (None, _) => item,
                    (Some(total), None) => arithmetic::binary(m, &total, Operator::Add, &item)?,
                    (Some(total), Some(function)) => m.call(function, &[total, item])?,
                });
                Ok(total.clone())
            })
        }
        Builtin::Chain => no_more(name, &keywords).and_then(|()| chain(m, &Value::tuple(arguments.to_vec()))),
        Builtin::FromIterable => chain(m, &arrange(name, arguments, keywords, [""], 1)?[0]),
        Builtin::Count => {
            let [start, step] = arrange(name, arguments, keywords, ["start", "step"], 0)?;
            let (mut next, step) = (
                if start.is_bound() { start } else { Value::Int(0) },
                if step.is_bound() { step } else { Value::Int(1) },
            );
            if !next.is_number() || !step.is_number() {
                return type_error("a number is required");
            }
            stream(name, move |m| {
                arithmetic::binary(m, &next, Operator::Add, &step)
                    .map(|after| Some(std::mem::replace(&mut next, after)))
            })
        }
        Builtin::Cycle => {
            let (mut cursor, mut seen, mut turns) =
                (Cursor::over(m, &arrange(name, arguments, keywords, [""], 1)?[0])?, vec![], 0..);
            stream(name, move |m| match cursor.advance(m)? {
                Some(item) => push(&mut seen, item.clone()).map(|()| Some(item)),
                None => Ok(turns
                    .next()
                    .and_then(|turn: usize| turn.checked_rem(seen.len()))
                    .map(|at| seen[at].clone())),
            })
        }
        Builtin::Repeat => {
            let [item, times] = arrange(name, arguments, keywords, ["object", "times"], 1)?;
            let mut turns = 0..times.index_or(i64::MAX)?;
            stream(name, move |_| Ok(turns.next().map(|_| item.clone())))
        }
        Builtin::Islice => slice(m, arrange(name, arguments, keywords, ["", "", "", ""], 2)?),
        Builtin::Pairwise => {
            let (mut cursor, mut last) =
                (Cursor::over(m, &arrange(name, arguments, keywords, [""], 1)?[0])?, None);
            stream(name, move |m| {
                let Some(first) = last.take().map_or_else(|| cursor.advance(m), |last| Ok(Some(last)))?
                else {
                    return Ok(None);
                };
                last = cursor.advance(m)?;
                Ok(last.clone().map(|second| Value::tuple(vec![first, second])))
            })
        }
        Builtin::Starmap | Builtin::Takewhile | Builtin::Dropwhile => {
            let [function, items] = arrange(name, arguments, keywords, ["", ""], 2)?;
            let (mut cursor, mut has_held) = (Cursor::over(m, &items)?, true);
            stream(name, move |m| {
                while let Some(item) = cursor.advance(m)? {
                    if builtin == Builtin::Starmap {
                        return collect(m, &item).and_then(|items| m.call(&function, &items)).map(Some);
                    }
                    has_held = has_held
                        && m.call(&function, std::slice::from_ref(&item))
                            .and_then(|verdict| m.truth(&verdict))?;
                    match (builtin == Builtin::Takewhile, has_held) {
                        (true, false) => cursor = Cursor::Spent,
                        (false, true) => {}
                        _ => return Ok(Some(item)),
                    }
                }
                Ok(None)
            })
        }
        Builtin::ZipLongest => {
            let [fill] = arrange(name, &[], keywords, ["*fillvalue"], 0)?;
            let (mut cursors, fill) = (cursors(m, arguments)?, fill.given().cloned().unwrap_or(Value::None));
            wide_stream(name, cursors.len(), move |m| {
                let items =
                    cursors.iter_mut().map(|cursor| cursor.advance(m)).collect::<Fallible<Vec<_>>>()?;
                let goes_on = items.iter().any(Option::is_some);
                Ok(goes_on.then(|| {
                    Value::tuple(items.into_iter().map(|item| item.unwrap_or_else(|| fill.clone())).collect())
                }))
            })
        }
        Builtin::Groupby => groups(m, arrange(name, arguments, keywords, ["iterable", "key"], 1)?),
        Builtin::Product => {
            let times = length(&arrange(name, &[], keywords, ["*repeat"], 0)?[0], 1)?;
            let pools = arguments
                .iter()
                .map(|items| collect(m, items).map(Value::tuple))
                .collect::<Fallible<Vec<_>>>()?;
            meter::reserve((times * pools.len()).saturating_mul(VALUE_BYTES))?;
            selections(builtin, pools.iter().cycle().take(times * pools.len()).cloned().collect())
        }
        _ => {
            let is_optional = builtin == Builtin::Permutations;
            let [items, size] =
                arrange(name, arguments, keywords, ["iterable", "r"], 2 - usize::from(is_optional))?;
            let pool = collect(m, &items)?;
            let size = if is_optional && size.given().is_none() { pool.len() } else { length(&size, 0)? };
            selections(builtin, vec![Value::tuple(pool); size])
        }
    }
}

fn length(given: &Value, default: i64) -> Fallible<usize> {
    let length = usize::try_from(given.index_or(default)?)
        .or_else(|_| value_error("the length must be non-negative"))?;
    meter::reserve(length.saturating_mul(VALUE_BYTES)).map(|()| length)
}

fn chain(m: &mut Machine, iterables: &Value) -> Fallible<Value> {
    let (mut outer, mut inner) = (Cursor::over(m, iterables)?, Cursor::Spent);
    stream("chain", move |m| {
        loop {
            if let Some(item) = inner.advance(m)? {
                return Ok(Some(item));
            }
            let Some(items) = outer.advance(m)? else { return Ok(None) };
            inner = Cursor::over(m, &items)?;
        }
    })
}

fn slice(m: &mut Machine, [items, first, second, step]: [Value; 4]) -> Fallible<Value> {
    let (start, stop) = if second.is_bound() { (first, second) } else { (Value::None, first) };
    let bound = |given: &Value, default: i64, least: i64| {
        given
            .given()
            .map_or(Some(default), Value::small_int)
            .filter(|bound| *bound >= least)
            .map_or_else(|| value_error("islice() needs None or a whole number that is not negative"), Ok)
    };
    let (mut wanted, stop, step) = (bound(&start, 0, 0)?, bound(&stop, i64::MAX, 0)?, bound(&step, 1, 1)?);
    let (mut cursor, mut taken) = (Cursor::over(m, &items)?, 0);
    stream("islice", move |m| {
        while taken < wanted && cursor.advance(m)?.is_some() {
            taken += 1;
        }
        if taken < wanted || taken >= stop {
            return Ok(None);
        }
        (taken, wanted) = (taken + 1, wanted.saturating_add(step).min(stop));
        cursor.advance(m)
    })
}

/// One item from each pool, counting up like an odometer and skipping what `builtin` does not allow.
fn selections(builtin: Builtin, pools: Vec<Value>) -> Fallible<Value> {
    let size = pools.len();
    let widths: Vec<usize> = pools.iter().map(|pool| pool.length().unwrap_or(0)).collect();
    let is_repeating = matches!(builtin, Builtin::Product | Builtin::CombinationsWithReplacement);
    let (mut chosen, mut has_begun): (Vec<usize>, bool) = (vec![], false);
    let mut is_spent = widths.iter().any(|width| *width < if is_repeating { 1 } else { size });
    wide_stream(builtin.name(), size, move |_| {
        let mut from =
            if std::mem::replace(&mut has_begun, true) { chosen.pop().map(|last| last + 1) } else { Some(0) };
        while let Some(least) = from.filter(|_| !is_spent) {
            let at = chosen.len();
            if at == size {
                let pick = |(pool, at): (&Value, &usize)| {
                    if let Value::Tuple(pool) = pool { pool.read()[*at].clone() } else { Value::None }
                };
                return meter::reserve(size * VALUE_BYTES)
                    .map(|()| Some(Value::tuple(pools.iter().zip(&chosen).map(pick).collect())));
            }
            let end = widths[at] - if builtin == Builtin::Combinations { size - at - 1 } else { 0 };
            let found = (least..end).find(|item| builtin != Builtin::Permutations || !chosen.contains(item));
            meter::spend(((found.unwrap_or(end).saturating_sub(least) + 1) * (at + 1) / 32) as u64)?;
            chosen.extend(found);
            from = match (found, builtin) {
                (None, _) => chosen.pop().map(|last| last + 1),
                (Some(item), Builtin::Combinations) => Some(item + 1),
                (Some(item), Builtin::CombinationsWithReplacement) => Some(item),
                _ => Some(0),
            };
        }
        is_spent = true;
        Ok(None)
    })
}

/// What `groupby` and its groups read from.
struct Grouping {
    cursor: Cursor,
    key: Value,
    /// An item that has been read and not yet given out, with its key.
    waiting: Option<(Value, Value)>,
    current: Option<Value>,
    number: usize,
}

impl Grouping {
    /// The next item, if it belongs to the current group.
    fn take(&mut self, m: &mut Machine) -> Fallible<Option<Value>> {
        if self.waiting.is_none()
            && let Some(item) = self.cursor.advance(m)?
        {
            self.waiting = Some((key_of(m, &self.key, &item)?, item));
        }
        let (Some((key, _)), Some(current)) = (&self.waiting, &self.current) else { return Ok(None) };
        Ok(if compare::same_or_equal(m, current, key)? {
            self.waiting.take().map(|(_, item)| item)
        } else {
            None
        })
    }
}

fn groups(m: &mut Machine, [items, key]: [Value; 2]) -> Fallible<Value> {
    let shared = Rc::new(RefCell::new(Grouping {
        cursor: Cursor::over(m, &items)?,
        key,
        waiting: None,
        current: None,
        number: 0,
    }));
    stream("groupby", move |m| {
        let Ok(mut grouping) = shared.try_borrow_mut() else { return already_running() };
        grouping.number += 1;
        while grouping.take(m)?.is_some() {}
        let Some((key, _)) = grouping.waiting.clone() else { return Ok(None) };
        grouping.current = Some(key.clone());
        let (shared, number) = (shared.clone(), grouping.number);
        let group = stream("_grouper", move |m| match shared.try_borrow_mut() {
            Ok(mut grouping) if grouping.number == number => grouping.take(m),
            _ => Ok(None),
        })?;
        Ok(Some(Value::tuple(vec![key, group])))
    })
}
