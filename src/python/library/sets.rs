//! The methods of sets, and the operators that sets and dicts share.

use super::{Method, dicts, wrong_arguments};
use crate::python::runtime::compare::{as_member, compare, contains, is_set_like};
use crate::python::runtime::dict::{Flavour, missing};
use crate::python::runtime::exception::{Class, Fallible, raise, unsupported};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::iterate::{Cursor, collect};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::set::Set;
use crate::python::runtime::value::Value;
use crate::python::tree::{CmpOp, Operator};
use std::rc::Rc;

pub fn call(
    m: &mut Machine,
    method: Method,
    owner: &Value,
    set: &Rc<Heap<Set>>,
    arguments: &[Value],
) -> Fallible<Value> {
    use Method as M;
    let operator = match method {
        M::Intersection | M::IntersectionUpdate => Operator::BitAnd,
        M::Difference | M::DifferenceUpdate => Operator::Sub,
        M::SymmetricDifference | M::SymmetricDifferenceUpdate => Operator::BitXor,
        _ => Operator::BitOr,
    };
    match (method, arguments) {
        (M::SymmetricDifference | M::SymmetricDifferenceUpdate, [] | [_, _, ..]) => {
            return wrong_arguments(method.name());
        }
        (M::Add, [item]) => set.lend(|set| set.add(m, item.clone()))?,
        (M::Discard | M::Remove, [item]) => {
            let member = as_member(m, item)?;
            if !set.lend(|set| set.discard(m, &member))? && method == M::Remove {
                return missing(item);
            }
        }
        (M::Pop, []) => {
            return set.change(Set::pop)?.map_or_else(|| raise(Class::KeyError, "pop from an empty set"), Ok);
        }
        (M::Clear, []) => set.change(|set| Ok(std::mem::take(set))).map(drop)?,
        (M::Update | M::IntersectionUpdate | M::DifferenceUpdate | M::SymmetricDifferenceUpdate, _) => {
            arguments.iter().try_for_each(|items| change(m, set, operator, items))?;
        }
        (M::Copy | M::Union | M::Intersection | M::Difference, []) => {
            return Ok(like(owner, set.read().copy(m)?));
        }
        (M::Union | M::Intersection | M::Difference | M::SymmetricDifference, [first, rest @ ..]) => {
            let mut result = set.read().combined(m, operator, first)?;
            rest.iter().try_for_each(|items| result.combine(m, operator, items))?;
            return Ok(like(owner, result));
        }
        (M::Isdisjoint, [items]) => {
            return Ok(Value::Bool(set.read().combined(m, Operator::BitAnd, items)?.len() == 0));
        }
        (M::Issubset | M::Issuperset, [items]) => {
            let other = if is_set_like(items) { items.clone() } else { like(owner, Set::of(m, items)?) };
            return compare(m, owner, if method == M::Issubset { CmpOp::LtE } else { CmpOp::GtE }, &other)
                .map(Value::Bool);
        }
        _ => return wrong_arguments(method.name()),
    }
    Ok(Value::None)
}

fn like(model: &Value, set: Set) -> Value {
    if matches!(model, Value::Frozen(_)) { Value::Frozen(Heap::new(set)) } else { Value::Set(Heap::new(set)) }
}

/// Whatever could look at the set while it is lent out is read first.
fn change(m: &mut Machine, set: &Rc<Heap<Set>>, operator: Operator, items: &Value) -> Fallible<()> {
    let items = match items {
        Value::Set(same)
            if Rc::ptr_eq(same, set) && matches!(operator, Operator::BitOr | Operator::BitAnd) =>
        {
            return Ok(());
        }
        Value::Set(same) if Rc::ptr_eq(same, set) => {
            return set.change(|set| Ok(std::mem::take(set))).map(drop);
        }
        Value::Iterator(_) | Value::Object(_) => Value::list(collect(m, items)?),
        _ => items.clone(),
    };
    set.lend(|set| set.combine(m, operator, &items))
}

fn is_for_sets(operator: Operator) -> bool {
    matches!(operator, Operator::BitOr | Operator::BitAnd | Operator::Sub | Operator::BitXor)
}

/// `left op right`, if these containers have that operator.
pub fn combine(m: &mut Machine, left: &Value, operator: Operator, right: &Value) -> Fallible<Option<Value>> {
    let is_view = |value: &Value| matches!(value, Value::View(..)) && is_set_like(value);
    Ok(Some(match (left, right) {
        (Value::Dict(a), Value::Dict(b)) => match (a.read().flavour.clone(), b.read().flavour.clone()) {
            (Flavour::Counter, Flavour::Counter) => {
                return Ok(dicts::combine_counts(m, a, operator, b)?.map(Value::Dict));
            }
            _ if operator != Operator::BitOr => return Ok(None),
            (Flavour::Counter, _) | (Flavour::Plain, Flavour::Default(_) | Flavour::Ordered) => {
                return unsupported("`|` between these kinds of dict");
            }
            _ => a
                .copy()
                .and_then(|merged| dicts::overwrite(m, &merged, right).map(|()| Value::Dict(merged)))?,
        },
        _ if !is_for_sets(operator) => return Ok(None),
        (Value::Set(a) | Value::Frozen(a), Value::Set(_) | Value::Frozen(_)) => {
            like(left, a.read().combined(m, operator, right)?)
        }
        _ if !is_view(left) && !is_view(right) => return Ok(None),
        _ if operator == Operator::BitAnd => {
            let (view, other) = if is_view(left) { (left, right) } else { (right, left) };
            let (tested, read) = if is_set_like(other) && other.length() > view.length()
                || matches!(other, Value::Set(_)) && other.length() == view.length()
            {
                (other, view)
            } else {
                (view, other)
            };
            let mut common = Set::default();
            Cursor::over(m, read)?
                .each(m, |m, item| if contains(m, tested, &item)? { common.add(m, item) } else { Ok(()) })?;
            Value::Set(Heap::new(common))
        }
        _ => {
            let keys = if let Value::View(crate::python::runtime::dict::Part::Keys, dict) = left {
                Value::Dict(dict.clone())
            } else {
                left.clone()
            };
            let mut result = Set::of(m, &keys)?;
            result.combine(m, operator, right)?;
            Value::Set(Heap::new(result))
        }
    }))
}

/// `left op= right`, and whether that changes `left` in place.
pub fn combine_in_place(m: &mut Machine, left: &Value, operator: Operator, right: &Value) -> Fallible<bool> {
    match (left, right) {
        (Value::Set(set), Value::Set(_) | Value::Frozen(_)) if is_for_sets(operator) => {
            change(m, set, operator, right)?
        }
        (Value::Dict(own), Value::Dict(other)) if matches!(own.read().flavour, Flavour::Counter) => {
            let other = other.copy()?;
            other.change(|other| Ok(std::mem::replace(&mut other.flavour, Flavour::Counter)))?;
            let Some(counts) = dicts::combine_counts(m, own, operator, &other)? else { return Ok(false) };
            own.change(|own| Ok(std::mem::replace(own, counts.read().clone())))?;
        }
        (Value::Dict(dict), _)
            if operator == Operator::BitOr && !matches!(dict.read().flavour, Flavour::Counter) =>
        {
            dicts::overwrite(m, dict, right)?
        }
        _ => return Ok(false),
    }
    Ok(true)
}
