//! The built-in functions.

use super::{Builtin, convert, lists, no_more, take_keyword, wrong_arguments};
use crate::python::exception::{Class, Fallible, raise, type_error, unsupported};
use crate::python::iterate::{Cursor, collect};
use crate::python::machine::{Keywords, Machine};
use crate::python::tree::{CmpOp, Operator, UnaryOp};
use crate::python::value::{Range, Value};
use crate::python::{arithmetic, compare, meter, repr};
use num_traits::{Signed, Zero};
use std::rc::Rc;

impl Builtin {
    /// Calls with the positional arguments that lie on the stack from `start`.
    pub fn call(self, m: &mut Machine, start: usize, mut keywords: Keywords) -> Fallible<Value> {
        match (self, &m.stack[start..]) {
            (Self::Min | Self::Max, _) => return self.extreme(m, start, keywords),
            (Self::Sorted, [items]) => {
                return lists::sorted(m, collect(items)?, &mut keywords).map(Value::list);
            }
            (Self::Print, _) => keywords.retain(|(name, _)| !matches!(*name, "sep" | "end" | "flush")),
            (Self::Enumerate | Self::Sum, [_]) => m.stack.extend(take_keyword(&mut keywords, "start")),
            (Self::Round, [_]) => m.stack.extend(take_keyword(&mut keywords, "ndigits")),
            (Self::Int, [_]) => m.stack.extend(take_keyword(&mut keywords, "base")),
            _ => {}
        }
        no_more(self.name(), &keywords)?;
        self.apply(&m.stack[start..])
    }

    fn apply(self, arguments: &[Value]) -> Fallible<Value> {
        Ok(match (self, arguments) {
            (Self::Len, [value]) => match value.length() {
                Some(length) => Value::count(length),
                None => return type_error(format!("object of type '{}' has no len()", value.type_name())),
            },
            (Self::Abs, [Value::Float(number)]) => Value::Float(number.abs()),
            (Self::Abs, [Value::Int(number)]) if *number != i64::MIN => Value::Int(number.abs()),
            (Self::Abs, [value]) => {
                arithmetic::unary(if value.index()? < 0 { UnaryOp::USub } else { UnaryOp::UAdd }, value)?
            }
            (Self::Any | Self::All, [items]) => {
                let (mut cursor, stop_at) = (Cursor::over(items)?, self == Self::Any);
                while let Some(item) = cursor.advance()? {
                    if item.is_true() == stop_at {
                        return Ok(Value::Bool(stop_at));
                    }
                }
                Value::Bool(!stop_at)
            }
            (Self::Sum, [_, Value::Str(_)]) => {
                return type_error("sum() can't sum strings [use ''.join(seq) instead]");
            }
            (Self::Sum, [items, first @ ..]) if first.len() <= 1 => {
                let (mut cursor, mut total) =
                    (Cursor::over(items)?, first.first().cloned().unwrap_or(Value::Int(0)));
                while let Some(item) = cursor.advance()? {
                    total = arithmetic::binary(&total, Operator::Add, &item)?;
                }
                total
            }
            (Self::Divmod, [a, b]) => Value::tuple(vec![
                arithmetic::binary(a, Operator::FloorDiv, b)?,
                arithmetic::binary(a, Operator::Mod, b)?,
            ]),
            (Self::Pow, [base, exponent] | [base, exponent, Value::None]) => {
                arithmetic::binary(base, Operator::Pow, exponent)?
            }
            (Self::Pow, [base, exponent, modulus]) => modular_power(base, exponent, modulus)?,
            (Self::Round, [number] | [number, Value::None]) => convert::round(number, None)?,
            (Self::Round, [number, places]) => convert::round(number, Some(places.index()?))?,
            (Self::Range, [stop]) => range(&Value::Int(0), stop, &Value::Int(1))?,
            (Self::Range, [start, stop]) => range(start, stop, &Value::Int(1))?,
            (Self::Range, [start, stop, step]) => range(start, stop, step)?,
            (Self::Enumerate, [items, first @ ..]) if first.len() <= 1 => {
                Cursor::Enumerate(Box::new(Cursor::over(items)?), first.first().map_or(Ok(0), word_sized)?)
                    .share(self)?
            }
            (Self::Zip, _) => {
                Cursor::Zip(arguments.iter().map(Cursor::over).collect::<Fallible<_>>()?).share(self)?
            }
            (Self::Reversed, [items]) => match items.length() {
                Some(length) => Cursor::Backwards(items.clone(), length).share(self)?,
                None => return type_error(format!("'{}' object is not reversible", items.type_name())),
            },
            (Self::Isinstance, [value, types]) => Value::Bool(is_instance(value, types)?),
            (Self::Type, [value]) => match (Self::named(value.type_name()), value) {
                (_, Value::Exception(exception)) => Value::Class(exception.class),
                (Some(builtin), _) if !matches!(value, Value::Iterator(_)) => Value::Builtin(builtin),
                _ => return unsupported(format!("the type of a {}", value.type_name())),
            },
            // Output is not kept, but printing still counts as an effect and can still raise.
            (Self::Print, _) => {
                meter::effect()?;
                arguments.iter().try_for_each(|value| repr::str(value).map(drop))?;
                Value::None
            }
            _ => return convert::call(self, arguments),
        })
    }

    fn extreme(self, m: &mut Machine, start: usize, mut keywords: Keywords) -> Fallible<Value> {
        let beats = if self == Self::Min { CmpOp::Lt } else { CmpOp::Gt };
        let key = take_keyword(&mut keywords, "key").filter(|key| !matches!(key, Value::None));
        let default = take_keyword(&mut keywords, "default");
        no_more(self.name(), &keywords)?;
        let mut cursor = match (&m.stack[start..], &key, &default) {
            ([items], ..) => Cursor::over(items)?,
            ([], ..) | (_, _, Some(_)) => return wrong_arguments(self.name()),
            ([a, b], None, _) => return Ok(if compare::compare(b, beats, a)? { b } else { a }.clone()),
            (several, ..) => Cursor::over(&Value::tuple(several.to_vec()))?,
        };
        let mut best: Option<(Value, Value)> = None;
        while let Some(item) = cursor.advance()? {
            let score =
                key.as_ref().map_or_else(|| Ok(item.clone()), |key| m.call_with(key, item.clone()))?;
            if best.as_ref().map_or(Ok(true), |(record, _)| compare::compare(&score, beats, record))? {
                best = Some((score, item));
            }
        }
        match best.map(|(_, item)| item).or(default) {
            Some(item) => Ok(item),
            None => raise(Class::ValueError, format!("{}() arg is an empty sequence", self.name())),
        }
    }
}

fn word_sized(value: &Value) -> Fallible<i64> {
    match value.index()? {
        number if number.unsigned_abs() < 1 << 62 => Ok(number),
        _ => unsupported("counting beyond 2**62"),
    }
}

fn range(start: &Value, stop: &Value, step: &Value) -> Fallible<Value> {
    let range = Range { start: word_sized(start)?, stop: word_sized(stop)?, step: word_sized(step)? };
    if range.step == 0 {
        return raise(Class::ValueError, "range() arg 3 must not be zero");
    }
    Ok(Value::Range(Rc::new(range)))
}

fn modular_power(base: &Value, exponent: &Value, modulus: &Value) -> Fallible<Value> {
    let (Some(base), Some(exponent), Some(modulus)) = (base.any_int(), exponent.any_int(), modulus.any_int())
    else {
        return type_error("pow() 3rd argument not allowed unless all arguments are integers");
    };
    if modulus.is_zero() {
        return raise(Class::ValueError, "pow() 3rd argument cannot be 0");
    }
    if exponent.is_negative() {
        return unsupported("a modular inverse");
    }
    arithmetic::charge_product(base.bits(), modulus.bits())?;
    meter::spend(exponent.bits().saturating_mul((modulus.bits() / 64 + 1).pow(2) / 16 + 1))?;
    Ok(Value::big(base.modpow(&exponent, &modulus)))
}

fn is_instance(value: &Value, types: &Value) -> Fallible<bool> {
    let one = |class: &Value| match (class, value) {
        (Value::Builtin(Builtin::Int), Value::Bool(_)) => Ok(true),
        (Value::Builtin(builtin), _) if builtin.is_type() => Ok(builtin.name() == value.type_name()),
        (Value::Class(class), _) => {
            Ok(matches!(value, Value::Exception(exception) if exception.class.is_a(*class)))
        }
        (Value::Tuple(_), _) => unsupported("nested tuples in `isinstance`"),
        _ => type_error("isinstance() arg 2 must be a type, a tuple of types, or a union"),
    };
    match types {
        Value::Tuple(items) => items.read().iter().try_fold(false, |found, class| Ok(found || one(class)?)),
        _ => one(types),
    }
}
