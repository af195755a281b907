//! Equality, ordering, identity and membership.

use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::iterate::Cursor;
use super::meter;
use super::tree::CmpOp;
use super::value::{Items, Value};
use num_bigint::BigInt;
use num_traits::FromPrimitive;
use std::cmp::Ordering;
use std::rc::Rc;

const MAX_DEPTH: usize = 1000;

#[inline(always)]
pub fn compare(left: &Value, operator: CmpOp, right: &Value) -> Fallible<bool> {
    if let (Value::Int(a), Value::Int(b)) = (left, right) {
        match operator {
            CmpOp::Eq => return Ok(a == b),
            CmpOp::NotEq => return Ok(a != b),
            CmpOp::Lt => return Ok(a < b),
            CmpOp::LtE => return Ok(a <= b),
            CmpOp::Gt => return Ok(a > b),
            CmpOp::GtE => return Ok(a >= b),
            _ => {}
        }
    }
    general(left, operator, right)
}

pub fn equal(left: &Value, right: &Value) -> Fallible<bool> {
    equal_within(left, right, MAX_DEPTH)
}

fn general(left: &Value, operator: CmpOp, right: &Value) -> Fallible<bool> {
    Ok(match operator {
        CmpOp::Eq => equal(left, right)?,
        CmpOp::NotEq => !equal(left, right)?,
        CmpOp::Is => identical(left, right)?,
        CmpOp::IsNot => !identical(left, right)?,
        CmpOp::In => contains(right, left)?,
        CmpOp::NotIn => !contains(right, left)?,
        _ => order(left, operator, right, MAX_DEPTH)?.is_some_and(|ordering| match operator {
            CmpOp::Lt => ordering.is_lt(),
            CmpOp::LtE => ordering.is_le(),
            CmpOp::Gt => ordering.is_gt(),
            _ => ordering.is_ge(),
        }),
    })
}

fn same_object(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::None, Value::None) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Builtin(a), Value::Builtin(b)) => a == b,
        (Value::Math(a), Value::Math(b)) => a == b,
        (Value::Class(a), Value::Class(b)) => a == b,
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => Rc::ptr_eq(a, b),
        (Value::Str(a), Value::Str(b)) => Rc::ptr_eq(a, b),
        (Value::Iterator(a), Value::Iterator(b)) => Rc::ptr_eq(a, b),
        (Value::Function(a), Value::Function(b)) => Rc::ptr_eq(a, b),
        (Value::Exception(a), Value::Exception(b)) => Rc::ptr_eq(a, b),
        _ => false,
    }
}

fn identical(left: &Value, right: &Value) -> Fallible<bool> {
    match (left, right) {
        _ if same_object(left, right) => Ok(true),
        (Value::Int(a), Value::Int(b)) if (-5..=256).contains(a) => Ok(a == b),
        (Value::List(_), _) => Ok(false),
        // Whether CPython shares these objects is an accident of how they were made.
        _ if left.type_name() == right.type_name() && equal(left, right)? => {
            unsupported(format!("`is` between equal {} values", left.type_name()))
        }
        _ => Ok(false),
    }
}

fn equal_within(left: &Value, right: &Value, depth: usize) -> Fallible<bool> {
    Ok(match (left, right) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Str(_), Value::Str(_)) => left.str()? == right.str()?,
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            a.read().len() == b.read().len() && first_difference(a, b, depth)?.is_none()
        }
        (Value::Range(a), Value::Range(b)) => {
            a.len() == b.len() && (0..a.len().min(2)).all(|i| a.at(i) == b.at(i))
        }
        _ if left.is_number() && right.is_number() => order_numbers(left, right)? == Some(Ordering::Equal),
        _ => same_object(left, right),
    })
}

fn first_difference(left: &Items, right: &Items, depth: usize) -> Fallible<Option<(Value, Value)>> {
    if depth == 0 {
        return raise(Class::RecursionError, "maximum recursion depth exceeded in comparison");
    }
    stacker::maybe_grow(64 * 1024, 1 << 20, || {
        for (a, b) in left.read().iter().zip(right.read().iter()) {
            meter::spend(1)?;
            if !same_object(a, b) && !equal_within(a, b, depth - 1)? {
                return Ok(Some((a.clone(), b.clone())));
            }
        }
        Ok(None)
    })
}

fn order(left: &Value, operator: CmpOp, right: &Value, depth: usize) -> Fallible<Option<Ordering>> {
    match (left, right) {
        (Value::Str(_), Value::Str(_)) => Ok(Some(left.str()?.cmp(right.str()?))),
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            match first_difference(a, b, depth)? {
                Some((a, b)) => order(&a, operator, &b, depth - 1),
                None => Ok(Some(a.read().len().cmp(&b.read().len()))),
            }
        }
        _ if left.is_number() && right.is_number() => order_numbers(left, right),
        _ => {
            let (symbol, a, b) = (operator.as_str(), left.type_name(), right.type_name());
            type_error(format!("'{symbol}' not supported between instances of '{a}' and '{b}'"))
        }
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

fn contains(container: &Value, item: &Value) -> Fallible<bool> {
    match (container, item) {
        (Value::Str(_), _) => Ok(container.str()?.contains(item.str()?)),
        (Value::Range(range), Value::Int(number)) => {
            let (offset, step) = (i128::from(*number) - i128::from(range.start), i128::from(range.step));
            Ok(offset % step == 0 && (0..range.len() as i128).contains(&(offset / step)))
        }
        _ => {
            let mut cursor = Cursor::over(container)?;
            while let Some(candidate) = cursor.advance()? {
                if equal(&candidate, item)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}
