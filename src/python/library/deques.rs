//! `collections.deque`.

use super::{Method, lists, wrong_arguments};
use crate::python::runtime::exception::{Class, Fallible, raise, value_error};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::iterate::{Cursor, collect};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::meter;
use crate::python::runtime::value::{Deque, VALUE_BYTES, Value};
use std::rc::Rc;

pub fn make(m: &mut Machine, [items, most]: [Value; 2]) -> Fallible<Value> {
    let most = most
        .given()
        .map(|most| usize::try_from(most.index()?).or_else(|_| value_error("maxlen must be non-negative")));
    let deque = Heap::new(Deque { most: most.transpose()?, ..Deque::default() });
    if items.is_bound() {
        call(m, Method::Extend, &deque, &[items])?;
    }
    Ok(Value::Deque(deque))
}

pub fn call(
    m: &mut Machine,
    method: Method,
    deque: &Rc<Heap<Deque>>,
    arguments: &[Value],
) -> Fallible<Value> {
    let is_left = matches!(method, Method::Appendleft | Method::Extendleft | Method::Popleft);
    let add = |item: Value| {
        deque.change(|deque| {
            if is_left {
                deque.items.push_front(item)
            } else {
                deque.items.push_back(item)
            }
            if deque.most.is_some_and(|most| deque.items.len() > most) {
                drop(if is_left { deque.items.pop_back() } else { deque.items.pop_front() });
            }
            deque.version += 1;
            Ok(())
        })
    };
    match (method, arguments) {
        (Method::Append | Method::Appendleft, [item]) => add(item.clone())?,
        (Method::Extend | Method::Extendleft, [items @ Value::Deque(_)]) => {
            collect(m, items)?.into_iter().try_for_each(add)?
        }
        (Method::Extend | Method::Extendleft, [items]) => {
            Cursor::over(m, items)?.each(m, |_, item| add(item))?
        }
        (Method::Remove, [wanted]) => return lists::remove(m, &Value::Deque(deque.clone()), wanted),
        (Method::Copy, []) => {
            return meter::reserve(deque.read().items.len() * VALUE_BYTES)
                .map(|()| Value::Deque(Heap::new(deque.read().clone())));
        }
        _ => return deque.change(|deque| rearrange(deque, method, arguments)),
    }
    Ok(Value::None)
}

fn rearrange(
    Deque { items, most, version }: &mut Deque,
    method: Method,
    arguments: &[Value],
) -> Fallible<Value> {
    let popped =
        |item: Option<Value>| item.map_or_else(|| raise(Class::IndexError, "pop from an empty deque"), Ok);
    *version += 1;
    match (method, arguments) {
        (Method::Pop, []) => return popped(items.pop_back()),
        (Method::Popleft, []) => return popped(items.pop_front()),
        (Method::Clear, []) => items.clear(),
        (Method::Reverse, []) => {
            meter::scan(items.len() * VALUE_BYTES).map(|()| items.make_contiguous().reverse())?
        }
        (Method::Rotate, [] | [_]) => {
            let by =
                arguments.first().map_or(Ok(1), Value::index)?.rem_euclid(items.len().max(1) as i64) as usize;
            meter::scan(by.min(items.len() - by) * VALUE_BYTES)?;
            items.rotate_right(by);
        }
        (Method::Insert, [_, _]) if *most == Some(items.len()) => {
            return raise(Class::IndexError, "deque already at its maximum size");
        }
        (Method::Insert, [index, item]) => {
            items.insert(lists::insertion_point(index, items.len())?, item.clone())
        }
        _ => return wrong_arguments(method.name()),
    }
    Ok(Value::None)
}
