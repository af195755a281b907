//! Sorting, `heapq` and `bisect`, which all compare with `<` alone.

use super::{Builtin, Method, arrange};
use crate::python::runtime::call::Keywords;
use crate::python::runtime::compare::is_less;
use crate::python::runtime::exception::{Class, Fallible, raise, type_error, value_error};
use crate::python::runtime::iterate::collect;
use crate::python::runtime::machine::Machine;
use crate::python::runtime::meter::Held;
use crate::python::runtime::value::{Items, VALUE_BYTES, Value};
use crate::python::runtime::{meter, subscript};
use std::rc::Rc;

/// A heap of no more tuples than this lies in the processor's cache.
const CACHED_ITEMS: usize = 2048;

#[inline]
pub fn key_of(m: &mut Machine, key: &Value, item: &Value) -> Fallible<Value> {
    key.given().map_or_else(|| Ok(item.clone()), |key| m.call(key, std::slice::from_ref(item)))
}

pub fn sort(m: &mut Machine, items: &Rc<Items>, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
    arrange("sort", arguments, vec![], [], 0)?;
    items
        .lend(|values| sorted(m, values.clone(), keywords).map(|sorted| *values = sorted))
        .map(|()| Value::None)
}

pub fn sorted(m: &mut Machine, values: Vec<Value>, keywords: Keywords) -> Fallible<Vec<Value>> {
    let [key, reverse] = arrange("sort", &[], keywords, ["*key", "*reverse"], 0)?;
    sorted_by(m, values, &key, reverse.index_or(0)? != 0)
}

pub fn sorted_by(m: &mut Machine, values: Vec<Value>, key: &Value, descends: bool) -> Fallible<Vec<Value>> {
    meter::reserve(values.len() * 2 * VALUE_BYTES)?;
    let _held = Held::bytes(values.len() * 2 * VALUE_BYTES);
    let keys = key
        .given()
        .map(|key| values.iter().map(|value| key_of(m, key, value)).collect::<Fallible<Vec<_>>>())
        .transpose()?;
    let keys = keys.as_ref().unwrap_or(&values);
    let mut order: Vec<usize> = (0..values.len()).collect();
    if let Some(numbers) = keys.iter().map(Value::small_int).collect::<Option<Vec<_>>>() {
        meter::spend(2 * numbers.len() as u64)?;
        order.sort_by_key(|&at| if descends { !numbers[at] } else { numbers[at] });
    } else {
        // Reversing before and after keeps equal items in their order.
        let turn = |order: &mut [usize]| {
            if descends {
                order.reverse()
            }
        };
        turn(&mut order);
        merge_sort(&mut order, &mut vec![], &mut |later, earlier| is_less(m, &keys[later], &keys[earlier]))?;
        turn(&mut order);
    }
    Ok(order.into_iter().map(|at| values[at].clone()).collect())
}

/// A stable sort that can fail. The standard one cannot, and it may panic on NaN's partial order.
fn merge_sort(
    order: &mut [usize],
    spare: &mut Vec<usize>,
    overtakes: &mut impl FnMut(usize, usize) -> Fallible<bool>,
) -> Fallible<()> {
    if order.len() < 64 {
        return insertion_sort(order, overtakes);
    }
    let mut right = order.len() / 2;
    merge_sort(&mut order[..right], spare, overtakes)?;
    merge_sort(&mut order[right..], spare, overtakes)?;
    spare.clear();
    spare.extend_from_slice(&order[..right]);
    let mut written = 0;
    for &earlier in spare.iter() {
        while right < order.len() && overtakes(order[right], earlier)? {
            order[written] = order[right];
            (written, right) = (written + 1, right + 1);
        }
        order[written] = earlier;
        written += 1;
    }
    Ok(())
}

/// The very comparisons that CPython makes in a short list. They show where `<` is no total order,
/// as among sets, with NaN, or with a mutated `__lt__`.
fn insertion_sort(
    order: &mut [usize],
    overtakes: &mut impl FnMut(usize, usize) -> Fallible<bool>,
) -> Fallible<()> {
    let [first, second, ..] = *order else { return Ok(()) };
    let (descends, mut run) = (overtakes(second, first)?, 2);
    while run < order.len() && overtakes(order[run], order[run - 1])? == descends {
        run += 1;
    }
    if descends {
        order[..run].reverse();
    }
    for next in run..order.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if overtakes(order[next], order[middle])? { high = middle } else { low = middle + 1 }
        }
        order[low..=next].rotate_right(1);
    }
    Ok(())
}

pub fn heap(m: &mut Machine, builtin: Builtin, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
    if matches!(builtin, Builtin::Nlargest | Builtin::Nsmallest) {
        let [count, items, key] = arrange(builtin.path(), arguments, keywords, ["n", "iterable", "key"], 2)?;
        let count = count.index()?.max(0) as usize;
        let values = if count == 0 { vec![] } else { collect(m, &items)? };
        return Ok(Value::list(
            sorted_by(m, values, &key, builtin == Builtin::Nlargest)?.into_iter().take(count).collect(),
        ));
    }
    let wanted = if matches!(builtin, Builtin::Heapify | Builtin::Heappop) { 1 } else { 2 };
    let (Some(Value::List(items)), true) =
        (arguments.first(), arguments.len() == wanted && keywords.is_empty())
    else {
        return type_error(format!("{}() takes a list and {} more", builtin.name(), wanted - 1));
    };
    let item = arguments.get(1).cloned().unwrap_or_default();
    items.lend(|heap| match builtin {
        Builtin::Heapify => {
            (0..heap.len() / 2).rev().try_for_each(|at| sink(m, heap, at)).map(|()| Value::None)
        }
        Builtin::Heappush => {
            heap.push(item);
            rise(m, heap.len() - 1, heap, 0).map(|()| Value::None)
        }
        Builtin::Heappushpop if heap.is_empty() || !is_less(m, &heap[0], &item)? => Ok(item),
        _ if heap.is_empty() => raise(Class::IndexError, "index out of range"),
        _ => {
            let least = if builtin == Builtin::Heappop {
                heap.swap_remove(0)
            } else {
                std::mem::replace(&mut heap[0], item)
            };
            sink(m, heap, 0).map(|()| least)
        }
    })
}

fn rise(m: &mut Machine, mut at: usize, heap: &mut [Value], top: usize) -> Fallible<()> {
    while at > top && is_less(m, &heap[at], &heap[(at - 1) / 2])? {
        heap.swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
    Ok(())
}

/// Reads the start of a tuple a level early, so that the waits for memory overlap.
#[inline(always)]
fn fetch(item: &Value) {
    if let Value::Tuple(items) = item {
        std::hint::black_box(items.read().first().is_some_and(Value::is_bound));
    }
}

/// All the way to a leaf and then back up, as in CPython, whose order of equal items depends on it.
fn sink(m: &mut Machine, heap: &mut [Value], top: usize) -> Fallible<()> {
    let mut at = top;
    while 2 * at + 1 < heap.len() {
        let left = 2 * at + 1;
        if heap.len() > CACHED_ITEMS {
            heap.iter().skip(2 * left + 1).take(4).for_each(fetch);
        }
        let child = left + usize::from(left + 1 < heap.len() && !is_less(m, &heap[left], &heap[left + 1])?);
        heap.swap(at, child);
        at = child;
    }
    rise(m, at, heap, top)
}

pub fn bisect(m: &mut Machine, builtin: Builtin, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
    let [items, item, low, high, key] =
        arrange(builtin.path(), arguments, keywords, ["a", "x", "lo", "hi", "*key"], 2)?;
    let inserts = matches!(builtin, Builtin::Insort | Builtin::InsortLeft | Builtin::InsortRight);
    let wanted = if inserts { key_of(m, &key, &item)? } else { item.clone() };
    let (mut low, mut high) = (low.index_or(0)?, high.given().map_or(Ok(-1), Value::index)?);
    if low < 0 {
        return value_error("lo must be non-negative");
    }
    if high == -1 {
        high = Builtin::Len.call(m, std::slice::from_ref(&items), vec![])?.index()?;
    }
    while low < high {
        let middle = low.midpoint(high);
        let there =
            subscript::item(m, &items, &Value::Int(middle)).and_then(|there| key_of(m, &key, &there))?;
        let is_later = if matches!(builtin, Builtin::BisectLeft | Builtin::InsortLeft) {
            is_less(m, &there, &wanted)?
        } else {
            !is_less(m, &wanted, &there)?
        };
        if is_later { low = middle + 1 } else { high = middle }
    }
    if !inserts {
        return Ok(Value::Int(low));
    }
    m.attribute(&items, Method::Insert.path()).and_then(|insert| m.call(&insert, &[Value::Int(low), item]))
}
