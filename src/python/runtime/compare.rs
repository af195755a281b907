//! Equality, ordering, identity and membership.

use super::call::Callable;
use super::dict::{Dict, Flavour, Part};
use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::heap::Heap;
use super::iterate::Cursor;
use super::machine::Machine;
use super::meter;
use super::set::Set;
use super::value::Value;
use crate::python::tree::CmpOp;
use num_bigint::BigInt;
use num_traits::FromPrimitive;
use std::cmp::Ordering;
use std::rc::Rc;

const MAX_DEPTH: usize = 1000;

#[inline(always)]
pub fn compare(m: &mut Machine, left: &Value, operator: CmpOp, right: &Value) -> Fallible<bool> {
    if let (Value::Int(a), Value::Int(b)) = (left, right)
        && let Some(truth) = small(*a, operator, *b)
    {
        return Ok(truth);
    }
    general(m, left, operator, right)
}

#[inline(always)]
pub fn small(a: i64, operator: CmpOp, b: i64) -> Option<bool> {
    Some(match operator {
        CmpOp::Eq => a == b,
        CmpOp::NotEq => a != b,
        CmpOp::Lt => a < b,
        CmpOp::LtE => a <= b,
        CmpOp::Gt => a > b,
        CmpOp::GtE => a >= b,
        _ => return None,
    })
}

pub fn equal(m: &mut Machine, left: &Value, right: &Value) -> Fallible<bool> {
    equal_within(m, left, right, MAX_DEPTH)
}

/// How containers compare their items.
#[inline]
pub fn same_or_equal(m: &mut Machine, left: &Value, right: &Value) -> Fallible<bool> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Ok(a == b),
        (Value::Str(a), Value::Str(b)) if Rc::ptr_eq(a, b) => Ok(true),
        (Value::Tuple(a), Value::Tuple(b)) if !Rc::ptr_eq(a, b) => {
            equal_items(m, &a.read(), &b.read(), MAX_DEPTH)
        }
        _ => alike(m, left, right, MAX_DEPTH),
    }
}

fn general(m: &mut Machine, left: &Value, operator: CmpOp, right: &Value) -> Fallible<bool> {
    if let (Value::Str(_), CmpOp::Eq | CmpOp::NotEq, Value::Str(_)) = (left, operator, right) {
        return Ok((left.str()? == right.str()?) == (operator == CmpOp::Eq));
    }
    Ok(match operator {
        CmpOp::Eq => equal(m, left, right)?,
        CmpOp::NotEq => match overloaded(m, left, operator, right)? {
            Some(truth) => truth,
            None => !equal(m, left, right)?,
        },
        CmpOp::Is => identical(m, left, right)?,
        CmpOp::IsNot => !identical(m, left, right)?,
        CmpOp::In => contains(m, right, left)?,
        CmpOp::NotIn => !contains(m, right, left)?,
        _ => is_ordered(m, left, operator, right, MAX_DEPTH)?,
    })
}

/// What the class of either operand makes of the comparison.
#[inline]
fn overloaded(m: &mut Machine, left: &Value, operator: CmpOp, right: &Value) -> Fallible<Option<bool>> {
    if !matches!((left, right), (Value::Object(_), _) | (_, Value::Object(_))) {
        return Ok(None);
    }
    let (own, mirrored) = match operator {
        CmpOp::Eq => ("__eq__", "__eq__"),
        CmpOp::NotEq => ("__ne__", "__ne__"),
        CmpOp::Lt => ("__lt__", "__gt__"),
        CmpOp::LtE => ("__le__", "__ge__"),
        CmpOp::Gt => ("__gt__", "__lt__"),
        _ => ("__ge__", "__le__"),
    };
    let mut attempts = [(own, left, right), (mirrored, right, left)];
    if left.class().zip(right.class()).is_some_and(|(a, b)| b.is_a(a) && !a.is_a(b)) {
        attempts.reverse();
    }
    for (name, own, other) in attempts {
        if let Some(result) = m.operate(name, own, other)? {
            return m.truth(&result).map(Some);
        }
    }
    Ok(None)
}

fn same_object(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::None, Value::None) | (Value::NotImplemented, Value::NotImplemented) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Builtin(a), Value::Builtin(b)) => a == b,
        (Value::Math(a), Value::Math(b)) => a == b,
        (Value::Class(a), Value::Class(b)) => a == b,
        _ => left.address().is_some_and(|address| right.address() == Some(address)),
    }
}

fn identical(m: &mut Machine, left: &Value, right: &Value) -> Fallible<bool> {
    let is_immutable = matches!(
        left,
        Value::Int(_) | Value::Big(_) | Value::Float(_) | Value::Str(_) | Value::Tuple(_) | Value::Frozen(_)
    );
    match (left, right) {
        _ if same_object(left, right) => Ok(true),
        (Value::Int(a), Value::Int(b)) if (-5..=256).contains(a) => Ok(a == b),
        // Whether CPython shares these objects is an accident of how they were made.
        _ if is_immutable && left.type_name() == right.type_name() && alike(m, left, right, MAX_DEPTH)? => {
            unsupported(format!("`is` between equal {} values", left.type_name()))
        }
        _ => Ok(false),
    }
}

fn alike(m: &mut Machine, left: &Value, right: &Value, depth: usize) -> Fallible<bool> {
    match (left, right) {
        (Value::Float(a), Value::Float(b)) if a.is_nan() && b.is_nan() => {
            unsupported("telling one NaN from another")
        }
        _ => Ok(same_object(left, right) || equal_within(m, left, right, depth)?),
    }
}

fn equal_within(m: &mut Machine, left: &Value, right: &Value, depth: usize) -> Fallible<bool> {
    Ok(match (left, right) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Str(_), Value::Str(_)) => left.str()? == right.str()?,
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            equal_items(m, &a.read(), &b.read(), depth)?
        }
        (Value::Deque(a), Value::Deque(b)) => {
            let (a, b) = (&a.read().items, &b.read().items);
            a.len() == b.len() && first_difference(m, a.iter().zip(b), depth)?.is_none()
        }
        (Value::Range(a), Value::Range(b)) => {
            a.len() == b.len() && (0..a.len().min(2)).all(|i| a.at(i) == b.at(i))
        }
        (Value::Dict(a), Value::Dict(b)) => equal_dicts(m, a, b, depth)?,
        (Value::Callable(a), Value::Callable(b)) => match (&*a.read(), &*b.read()) {
            (Callable::Bound(a, f), Callable::Bound(b, g)) => same_object(a, b) && same_object(f, g),
            _ => same_object(left, right),
        },
        _ if left.is_number() && right.is_number() => order_numbers(left, right)? == Some(Ordering::Equal),
        _ if is_set_like(left) && is_set_like(right) => {
            left.length() == right.length() && is_subset(m, left, right)?
        }
        _ => overloaded(m, left, CmpOp::Eq, right)?.unwrap_or_else(|| same_object(left, right)),
    })
}

#[inline(always)]
fn equal_items(m: &mut Machine, a: &[Value], b: &[Value], depth: usize) -> Fallible<bool> {
    Ok(a.len() == b.len() && first_difference(m, a.iter().zip(b), depth)?.is_none())
}

fn equal_dicts(m: &mut Machine, left: &Heap<Dict>, right: &Heap<Dict>, depth: usize) -> Fallible<bool> {
    let (a, b) = (left.read(), right.read());
    let are_counters = matches!((&a.flavour, &b.flavour), (Flavour::Counter, Flavour::Counter));
    if !are_counters && a.len() != b.len() {
        return Ok(false);
    }
    if matches!((&a.flavour, &b.flavour), (Flavour::Ordered, Flavour::Ordered))
        && first_difference(m, a.entries().zip(b.entries()).map(|(a, b)| (&a.key, &b.key)), depth)?.is_some()
    {
        return Ok(false);
    }
    // A counter holds every key that it lacks with a count of 0.
    for (own, other) in [(&a, right), (&b, left)].into_iter().take(1 + usize::from(are_counters)) {
        for entry in own.entries() {
            let Some(value) = other.get(m, &entry.key)?.or(are_counters.then_some(Value::Int(0))) else {
                return Ok(false);
            };
            if first_difference(m, [(&entry.value, &value)].into_iter(), depth)?.is_some() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

#[inline(always)]
fn first_difference<'v>(
    m: &mut Machine,
    pairs: impl Iterator<Item = (&'v Value, &'v Value)>,
    depth: usize,
) -> Fallible<Option<(&'v Value, &'v Value)>> {
    if depth == 0 {
        return raise(Class::RecursionError, "maximum recursion depth exceeded in comparison");
    }
    for (a, b) in pairs {
        meter::spend(1)?;
        let are_alike = match (a, b) {
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Str(own), Value::Str(other)) => Rc::ptr_eq(own, other) || a.str()? == b.str()?,
            _ => m.nested(|m| alike(m, a, b, depth - 1))?,
        };
        if !are_alike {
            return Ok(Some((a, b)));
        }
    }
    Ok(None)
}

pub fn is_set_like(value: &Value) -> bool {
    matches!(value, Value::Set(_) | Value::Frozen(_) | Value::View(Part::Keys | Part::Items, _))
}

fn is_subset(m: &mut Machine, left: &Value, right: &Value) -> Fallible<bool> {
    if let (Value::Set(a) | Value::Frozen(a), Value::Set(b) | Value::Frozen(b)) = (left, right) {
        return m.nested(|m| a.read().is_within(m, &b.read()));
    }
    let mut cursor = Cursor::over(m, left)?;
    while let Some(item) = cursor.advance(m)? {
        if !contains(m, right, &item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_ordered(m: &mut Machine, left: &Value, operator: CmpOp, right: &Value, depth: usize) -> Fallible<bool> {
    let holds = |ordering: Ordering| small(ordering as i64, operator, 0) == Some(true);
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Ok(holds(a.cmp(b))),
        (Value::Str(_), Value::Str(_)) => Ok(holds(left.str()?.cmp(right.str()?))),
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            are_items_ordered(m, &a.read(), operator, &b.read(), depth)
        }
        _ if left.is_number() && right.is_number() => Ok(order_numbers(left, right)?.is_some_and(holds)),
        _ if is_set_like(left) && is_set_like(right) => {
            let (smaller, larger) =
                if matches!(operator, CmpOp::Lt | CmpOp::LtE) { (left, right) } else { (right, left) };
            Ok(holds(left.length().cmp(&right.length())) && is_subset(m, smaller, larger)?)
        }
        _ if ["deque", "Counter"].contains(&left.type_name()) && left.type_name() == right.type_name() => {
            unsupported(format!("ordering one {} against another", left.type_name()))
        }
        _ => overloaded(m, left, operator, right)?.map_or_else(
            || {
                let (symbol, a, b) = (operator.as_str(), left.type_name(), right.type_name());
                type_error(format!("'{symbol}' not supported between instances of '{a}' and '{b}'"))
            },
            Ok,
        ),
    }
}

#[inline(always)]
fn are_items_ordered(
    m: &mut Machine,
    a: &[Value],
    operator: CmpOp,
    b: &[Value],
    depth: usize,
) -> Fallible<bool> {
    Ok(match first_difference(m, a.iter().zip(b), depth)? {
        Some((Value::Int(a), Value::Int(b))) => small(*a, operator, *b) == Some(true),
        Some((a, b)) => m.nested(|m| is_ordered(m, a, operator, b, depth - 1))?,
        None => small(a.len() as i64, operator, b.len() as i64) == Some(true),
    })
}

/// `<` as sorting and heaps use it, which is often on tuples. It costs a step.
#[inline(always)]
pub fn is_less(m: &mut Machine, left: &Value, right: &Value) -> Fallible<bool> {
    meter::spend(1)?;
    match (left, right) {
        (Value::Tuple(a), Value::Tuple(b)) => {
            are_items_ordered(m, &a.read(), CmpOp::Lt, &b.read(), MAX_DEPTH)
        }
        _ => compare(m, left, CmpOp::Lt, right),
    }
}

/// Exact, as in Python: an integer is not rounded to a float first.
fn order_numbers(left: &Value, right: &Value) -> Fallible<Option<Ordering>> {
    Ok(match (left, right) {
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Float(_), _) => order_numbers(right, left)?.map(Ordering::reverse),
        (Value::Int(a), Value::Float(b)) if a.unsigned_abs() < 1 << 53 => (*a as f64).partial_cmp(b),
        (_, Value::Float(b)) => match (left.any_int(), BigInt::from_f64(b.trunc())) {
            (Some(a), Some(whole)) => {
                0.0.partial_cmp(&b.fract()).map(|rest| a.as_ref().cmp(&whole).then(rest))
            }
            _ => 0.0.partial_cmp(b),
        },
        _ => {
            let (a, b) = (left.any_int(), right.any_int());
            meter::scan(a.as_ref().map_or(0, |a| a.bits() as usize / 8))?;
            a.partial_cmp(&b)
        }
    })
}

/// A set stands for its frozen twin when it is looked up in another.
pub fn as_member(m: &mut Machine, item: &Value) -> Fallible<Value> {
    Ok(if matches!(item, Value::Set(_)) { Value::Frozen(Heap::new(Set::of(m, item)?)) } else { item.clone() })
}

pub fn contains(m: &mut Machine, container: &Value, item: &Value) -> Fallible<bool> {
    match (container, item) {
        (Value::Str(_), _) => Ok(container.str()?.contains(item.str()?)),
        (Value::Range(range), Value::Int(number)) => {
            let (offset, step) = (i128::from(*number) - i128::from(range.start), i128::from(range.step));
            Ok(offset % step == 0 && (0..range.len() as i128).contains(&(offset / step)))
        }
        (Value::Dict(dict) | Value::View(Part::Keys, dict), _) => dict.has(m, item),
        (Value::Set(set) | Value::Frozen(set), Value::Set(_)) => {
            as_member(m, item).and_then(|item| set.read().has(m, &item))
        }
        (Value::Set(set) | Value::Frozen(set), _) => set.read().has(m, item),
        _ => {
            if matches!(container, Value::Object(_))
                && let Some(answer) = m.special("__contains__", &[container.clone(), item.clone()])?
            {
                return m.truth(&answer);
            }
            let mut cursor = Cursor::over(m, container)?;
            while let Some(candidate) = cursor.advance(m)? {
                if same_or_equal(m, &candidate, item)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}
