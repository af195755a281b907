//! Python's operators on numbers and sequences.

use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::iterate::collect;
use super::machine::Machine;
use super::value::{VALUE_BYTES, Value};
use super::{meter, template};
use crate::python::library;
use crate::python::tree::{Operator, UnaryOp};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

/// A larger integer raises `MemoryError` before it is computed.
const MAX_BITS: u64 = 1 << 22;

pub fn unary(m: &mut Machine, operator: UnaryOp, operand: &Value) -> Fallible<Value> {
    Ok(match (operator, operand) {
        (UnaryOp::Not, _) => Value::Bool(!m.truth(operand)?),
        (UnaryOp::USub, Value::Object(_))
            if let Some(result) = m.special("__neg__", std::slice::from_ref(operand))? =>
        {
            result
        }
        (_, Value::Dict(_)) if operand.type_name() == "Counter" => {
            return unsupported("a sign before a Counter");
        }
        (UnaryOp::USub, Value::Int(value)) if *value != i64::MIN => Value::Int(-value),
        (UnaryOp::USub, Value::Float(value)) => Value::Float(-value),
        (UnaryOp::UAdd, Value::Float(_)) => operand.clone(),
        _ => {
            let Some(number) = operand.any_int() else {
                return type_error(format!(
                    "bad operand type for unary {}: '{}'",
                    operator.as_str(),
                    operand.type_name()
                ));
            };
            meter::reserve((number.bits() / 8) as usize)?;
            Value::big(match operator {
                UnaryOp::USub => -&*number,
                UnaryOp::Invert => !&*number,
                _ => number.into_owned(),
            })
        }
    })
}

#[inline(always)]
pub fn binary(m: &mut Machine, left: &Value, operator: Operator, right: &Value) -> Fallible<Value> {
    if let (Value::Int(a), Value::Int(b)) = (left, right)
        && let Some(result) = small(*a, operator, *b)
    {
        return Ok(Value::Int(result));
    }
    use Operator::{Add, Div, Mult, Sub};
    match (left, operator, right) {
        (Value::Float(a), Add | Sub | Mult | Div, Value::Float(b)) => {
            floats(*a, operator, *b).map(Value::Float)
        }
        (Value::Float(a), Add | Sub | Mult | Div, Value::Int(b)) => {
            floats(*a, operator, *b as f64).map(Value::Float)
        }
        (Value::Int(a), Add | Sub | Mult | Div, Value::Float(b)) => {
            floats(*a as f64, operator, *b).map(Value::Float)
        }
        _ => general(m, left, operator, right),
    }
}

/// `left op= right`, which changes a container in place.
#[inline]
pub fn update(m: &mut Machine, left: &Value, operator: Operator, right: &Value) -> Fallible<Value> {
    match (left, operator) {
        (Value::List(_) | Value::Deque(_), Operator::Add) => {
            library::Method::Extend.call(m, left, std::slice::from_ref(right), vec![]).map(drop)?
        }
        (Value::List(items), Operator::Mult) => {
            let repeated = general(m, left, operator, right).and_then(|repeated| collect(m, &repeated))?;
            items.change(|values| Ok(std::mem::replace(values, repeated)))?;
        }
        (Value::Set(_) | Value::Dict(_), _) if library::combine_in_place(m, left, operator, right)? => {}
        (Value::Object(_), _) if let Some(result) = m.operate(operator.in_place_dunder(), left, right)? => {
            return Ok(result);
        }
        _ => return binary(m, left, operator, right),
    }
    Ok(left.clone())
}

/// The cases that fit in a machine word.
#[inline(always)]
pub fn small(a: i64, operator: Operator, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mult => a.checked_mul(b),
        // Narrow division is several times faster on many processors.
        Operator::FloorDiv | Operator::Mod
            if let (Ok(a), Ok(b @ 1..)) = (u32::try_from(a), u32::try_from(b)) =>
        {
            Some(if operator == Operator::Mod { a % b } else { a / b }.into())
        }
        Operator::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        Operator::Mod if b > 0 => Some(a.rem_euclid(b)),
        Operator::Pow => a.checked_pow(u32::try_from(b).ok()?),
        Operator::LShift if (0..63).contains(&b) => a.checked_mul(1 << b),
        Operator::RShift if b >= 0 => Some(a >> b.min(63)),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        _ => None,
    }
}

fn general(m: &mut Machine, left: &Value, operator: Operator, right: &Value) -> Fallible<Value> {
    use Operator::{Add, BitAnd, BitOr, BitXor, LShift, Mod, Mult, RShift};
    if let (Value::Int(a), Value::Bool(b)) = (left, right)
        && let Some(result) = small(*a, operator, i64::from(*b))
    {
        return Ok(Value::Int(result));
    }
    let is_bitwise = matches!(operator, BitAnd | BitOr | BitXor | LShift | RShift);
    match (left, operator, right) {
        (Value::Bool(a), BitAnd, Value::Bool(b)) => Ok(Value::Bool(a & b)),
        (Value::Bool(a), BitOr, Value::Bool(b)) => Ok(Value::Bool(a | b)),
        (Value::Bool(a), BitXor, Value::Bool(b)) => Ok(Value::Bool(a ^ b)),
        (Value::Float(_), _, other) | (other, _, Value::Float(_)) if other.is_number() && !is_bitwise => {
            floats(left.float()?, operator, right.float()?).map(Value::Float)
        }
        (Value::Str(a), Add, Value::Str(b)) => {
            meter::reserve(a.string.len() + b.string.len())?;
            Ok(Value::text([&a.string[..], &b.string[..]].concat()))
        }
        (Value::List(a), Add, Value::List(b)) | (Value::Tuple(a), Add, Value::Tuple(b)) => {
            meter::reserve((a.read().len() + b.read().len()) * VALUE_BYTES)?;
            Ok(like(left, [&a.read()[..], &b.read()[..]].concat()))
        }
        (Value::Str(_), Mod, _) => template::percent(m, left.str()?, right).map(Value::text),
        (Value::Int(a), Operator::Div, Value::Int(b))
            if *b != 0 && (a.unsigned_abs() | b.unsigned_abs()) < 1 << 53 =>
        {
            Ok(Value::Float(*a as f64 / *b as f64))
        }
        (Value::Object(_), ..) | (.., Value::Object(_)) => match m.operate(operator.dunder(), left, right)? {
            Some(result) => Ok(result),
            None => m
                .operate(operator.reflected_dunder(), right, left)?
                .map_or_else(|| mismatch(left, operator, right), Ok),
        },
        (Value::Deque(_), Add | Mult, _) | (_, Mult, Value::Deque(_)) => unsupported("arithmetic on a deque"),
        (Value::Builtin(_) | Value::Type(_) | Value::Class(_), BitOr, _) => {
            unsupported("a union of types outside an annotation")
        }
        (Value::Set(_) | Value::Frozen(_) | Value::Dict(_) | Value::View(..), ..) | (.., Value::View(..)) => {
            library::combine(m, left, operator, right)?.map_or_else(|| mismatch(left, operator, right), Ok)
        }
        (sequence @ (Value::Str(_) | Value::List(_) | Value::Tuple(_)), Mult, times)
        | (times, Mult, sequence @ (Value::Str(_) | Value::List(_) | Value::Tuple(_))) => {
            repeat(m, sequence, times)
        }
        _ if let Some(result) =
            left.small_int().zip(right.small_int()).and_then(|(a, b)| small(a, operator, b)) =>
        {
            Ok(Value::Int(result))
        }
        _ => match (left.any_int(), right.any_int()) {
            (Some(a), Some(b)) => integers(&a, operator, &b),
            _ => mismatch(left, operator, right),
        },
    }
}

fn mismatch(left: &Value, operator: Operator, right: &Value) -> Fallible<Value> {
    let (a, b) = (left.type_name(), right.type_name());
    type_error(match (left, operator) {
        (Value::Str(_) | Value::List(_) | Value::Tuple(_), Operator::Add) => {
            format!("can only concatenate {a} (not \"{b}\") to {a}")
        }
        _ => format!("unsupported operand type(s) for {}: '{a}' and '{b}'", operator.as_str()),
    })
}

/// A list or a tuple, whichever `model` is.
pub fn like(model: &Value, values: Vec<Value>) -> Value {
    if matches!(model, Value::List(_)) { Value::list(values) } else { Value::tuple(values) }
}

fn repeat(m: &mut Machine, sequence: &Value, times: &Value) -> Fallible<Value> {
    if matches!(times, Value::Big(_)) {
        return raise(Class::OverflowError, "cannot fit 'int' into an index-sized integer");
    }
    let times = usize::try_from(times.index()?).unwrap_or(0);
    if let Value::Str(text) = sequence {
        meter::reserve(text.string.len().saturating_mul(times))?;
        return Ok(Value::text(text.string.repeat(times)));
    }
    let once = collect(m, sequence)?;
    let length = once.len().saturating_mul(times);
    meter::reserve(length.saturating_mul(VALUE_BYTES))?;
    let mut values = Vec::with_capacity(length);
    values.extend(once.iter().cycle().take(length).map(Value::duplicate));
    Ok(like(sequence, values))
}

/// Pays for a product of numbers with these many bits.
pub fn charge_product(a_bits: u64, b_bits: u64) -> Fallible<()> {
    if a_bits.saturating_add(b_bits) > MAX_BITS {
        return raise(Class::MemoryError, "");
    }
    meter::spend((a_bits / 64 + 1) * (b_bits / 64 + 1) / 32)
}

fn integers(a: &BigInt, operator: Operator, b: &BigInt) -> Fallible<Value> {
    meter::reserve(((a.bits() + b.bits()) / 8) as usize)?;
    let amount = || b.to_u64().unwrap_or(u64::MAX);
    if matches!(operator, Operator::Mult | Operator::Div | Operator::FloorDiv | Operator::Mod) {
        charge_product(a.bits(), b.bits())?;
    }
    Ok(Value::big(match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mult => a * b,
        Operator::Div if b.is_zero() => return raise(Class::ZeroDivisionError, "division by zero"),
        Operator::Div => return divide(a, b),
        Operator::FloorDiv if b.is_zero() => {
            return raise(Class::ZeroDivisionError, "integer division or modulo by zero");
        }
        Operator::Mod if b.is_zero() => return raise(Class::ZeroDivisionError, "integer modulo by zero"),
        Operator::FloorDiv => a.div_floor(b),
        Operator::Mod => a.mod_floor(b),
        Operator::Pow if b.is_negative() => {
            return floats(Value::big(a.clone()).float()?, operator, Value::big(b.clone()).float()?)
                .map(Value::Float);
        }
        // Powers of 0, 1 and -1 depend only on whether the exponent is zero, odd or even.
        Operator::Pow if a.bits() <= 1 => a.pow(if b.is_zero() { 0 } else { 2 - u32::from(b.is_odd()) }),
        Operator::Pow => {
            let half = a.bits().saturating_mul(amount()) / 2;
            charge_product(half, half)?;
            a.pow(amount() as u32)
        }
        Operator::LShift | Operator::RShift if b.is_negative() => {
            return raise(Class::ValueError, "negative shift count");
        }
        Operator::LShift if a.is_zero() => BigInt::ZERO,
        Operator::LShift => {
            charge_product(a.bits().saturating_add(amount()), 0)?;
            a << amount()
        }
        Operator::RShift => a >> amount().min(a.bits() + 1),
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::BitXor => a ^ b,
        Operator::MatMult => return unsupported("`@`"),
    }))
}

/// The correctly rounded quotient, even where the operands are not floats exactly.
fn divide(a: &BigInt, b: &BigInt) -> Fallible<Value> {
    let quotient = if a.bits() <= 53 && b.bits() <= 53 {
        a.to_f64().zip(b.to_f64()).map(|(a, b)| a / b)
    } else {
        let magnitude = BigRational::new_raw(a.abs(), b.abs()).to_f64();
        magnitude.map(|value| if a.is_negative() == b.is_negative() { value } else { -value })
    };
    match quotient.filter(|value| value.is_finite()) {
        Some(value) => Ok(Value::Float(value)),
        None => raise(Class::OverflowError, "integer division result too large for a float"),
    }
}

#[inline(always)]
fn floats(a: f64, operator: Operator, b: f64) -> Fallible<f64> {
    match operator {
        Operator::Add => Ok(a + b),
        Operator::Sub => Ok(a - b),
        Operator::Mult => Ok(a * b),
        Operator::Pow => power(a, b),
        Operator::Div if b == 0.0 => raise(Class::ZeroDivisionError, "float division by zero"),
        Operator::FloorDiv if b == 0.0 => raise(Class::ZeroDivisionError, "float floor division by zero"),
        _ if b == 0.0 => raise(Class::ZeroDivisionError, "float modulo"),
        Operator::Div => Ok(a / b),
        _ => {
            let truncated = a % b;
            let wraps = truncated != 0.0 && (truncated < 0.0) != (b < 0.0);
            let remainder = if wraps { truncated + b } else { truncated };
            let quotient = (a - truncated) / b - f64::from(u8::from(wraps));
            Ok(match operator {
                Operator::Mod if truncated == 0.0 => 0.0_f64.copysign(b),
                Operator::Mod => remainder,
                _ if quotient == 0.0 => 0.0_f64.copysign(a / b),
                _ => quotient.floor() + f64::from(u8::from(quotient - quotient.floor() > 0.5)),
            })
        }
    }
}

fn power(base: f64, exponent: f64) -> Fallible<f64> {
    let are_finite = base.is_finite() && exponent.is_finite();
    if are_finite && base == 0.0 && exponent < 0.0 {
        return raise(Class::ZeroDivisionError, "0.0 cannot be raised to a negative power");
    }
    if are_finite && base < 0.0 && exponent.fract() != 0.0 {
        return unsupported("a power with a complex result");
    }
    match base.powf(exponent) {
        result if are_finite && result.is_infinite() => {
            raise(Class::OverflowError, "Numerical result out of range")
        }
        result => Ok(result),
    }
}
