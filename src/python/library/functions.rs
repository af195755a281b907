//! The built-in functions.

use super::{
    Builtin, arrange, convert, deques, dicts, iterators, itertools, no_more, sorting, types, wrong_arguments,
};
use crate::python::runtime::call::{Callable, Keywords};
use crate::python::runtime::dict::{Dict, Flavour};
use crate::python::runtime::exception::{Class, Fallible, raise, type_error, unsupported};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::iterate::{Cursor, collect};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::object::Object;
use crate::python::runtime::value::{Range, Value};
use crate::python::runtime::{arithmetic, compare, format, hash, meter, repr};
use crate::python::tree::{CmpOp, Operator, UnaryOp};
use num_traits::{Signed, Zero};
use std::rc::Rc;

impl Builtin {
    pub fn call(self, m: &mut Machine, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
        use Builtin as B;
        let name = self.path();
        meter::toll(meter::CALL + arguments.len() / 2);
        match self {
            B::Min | B::Max => self.extreme(m, arguments, keywords),
            B::Heappush | B::Heappop => sorting::heap(m, self, arguments, keywords),
            B::Str | B::Int | B::Float | B::List | B::Tuple if keywords.is_empty() => {
                convert::call(m, self, arguments)
            }
            B::Print => print(m, arguments, keywords),
            B::Dict | B::Defaultdict | B::Counter | B::OrderedDict | B::Fromkeys => {
                dicts::make(m, self, arguments, keywords)
            }
            B::Deque => deques::make(m, arrange(name, arguments, keywords, ["iterable", "maxlen"], 0)?),
            B::Enumerate | B::Filter | B::Iter | B::Map | B::Next | B::Reversed | B::Zip => {
                iterators::call(m, self, arguments, keywords)
            }
            B::Sorted => match arguments {
                [items] => {
                    collect(m, items).and_then(|values| sorting::sorted(m, values, keywords)).map(Value::list)
                }
                _ => wrong_arguments(name),
            },
            B::Sum => sum(m, arrange(name, arguments, keywords, ["", "start"], 1)?),
            B::Round => {
                let [number, places] = arrange(name, arguments, keywords, ["number", "ndigits"], 1)?;
                convert::round(&number, places.given().map(Value::index).transpose()?)
            }
            B::Int => convert::call(m, self, &arrange(name, arguments, keywords, ["", "base"], 2)?),
            // Every result is kept, whatever the size: only a function with effects could tell.
            B::Cache | B::LruCache => {
                Ok(match arrange(name, arguments, keywords, ["maxsize", "typed"], 0)? {
                    [_, typed] if m.truth(&typed)? => return unsupported("`lru_cache(typed=True)`"),
                    [function, _] if function.given().is_some() && !function.is_number() => {
                        Callable::Cached(function, Dict::empty(Flavour::Plain)).into()
                    }
                    _ => Value::Builtin(B::Cache),
                })
            }
            _ if keywords.is_empty()
                && let Some(result) = self.apply(m, arguments)? =>
            {
                Ok(result)
            }
            _ if name.starts_with("heapq") => sorting::heap(m, self, arguments, keywords),
            _ if name.starts_with("bisect") => sorting::bisect(m, self, arguments, keywords),
            _ if name.starts_with("itertools") || self == B::FromIterable => {
                itertools::call(m, self, arguments, keywords)
            }
            _ => no_more(name, &keywords).and_then(|()| convert::call(m, self, arguments)),
        }
    }

    fn apply(self, m: &mut Machine, arguments: &[Value]) -> Fallible<Option<Value>> {
        Ok(Some(match (self, arguments) {
            (Self::Len, [value]) => match m.length(value)? {
                Some(length) => Value::count(length),
                None => return type_error(format!("object of type '{}' has no len()", value.type_name())),
            },
            (Self::Abs, [Value::Float(number)]) => Value::Float(number.abs()),
            (Self::Abs, [Value::Int(number)]) if *number != i64::MIN => Value::Int(number.abs()),
            (Self::Abs, [Value::Object(_)]) => return m.special("__abs__", arguments),
            (Self::Abs, [value]) => {
                arithmetic::unary(m, if value.index()? < 0 { UnaryOp::USub } else { UnaryOp::UAdd }, value)?
            }
            (Self::Any | Self::All, [items]) => {
                let (mut cursor, stop_at) = (Cursor::over(m, items)?, self == Self::Any);
                while let Some(item) = cursor.advance(m)? {
                    if m.truth(&item)? == stop_at {
                        return Ok(Some(Value::Bool(stop_at)));
                    }
                }
                Value::Bool(!stop_at)
            }
            (Self::Divmod, [a, b]) if a.is_number() && b.is_number() => Value::tuple(vec![
                arithmetic::binary(m, a, Operator::FloorDiv, b)?,
                arithmetic::binary(m, a, Operator::Mod, b)?,
            ]),
            (Self::Pow, [base, exponent] | [base, exponent, Value::None]) => {
                arithmetic::binary(m, base, Operator::Pow, exponent)?
            }
            (Self::Pow, [base, exponent, modulus]) => modular_power(base, exponent, modulus)?,
            (Self::Range, [stop]) => range(&Value::Int(0), stop, &Value::Int(1))?,
            (Self::Range, [start, stop]) => range(start, stop, &Value::Int(1))?,
            (Self::Range, [start, stop, step]) => range(start, stop, step)?,
            (Self::Isinstance, [value, classes]) => Value::Bool(types::is_instance(value, classes)?),
            (Self::Type, [value]) => types::type_of(value)?,
            (Self::Type, [_, _, _]) => return unsupported("making a class with `type`"),
            (Self::Hash, [value]) => Value::Int(hash::hash(m, value)?),
            (Self::Format, [value]) => Value::text(repr::str(m, value)?),
            (Self::Format, [value, spec]) => Value::text(format::format(m, value, spec.str()?)?),
            (Self::Callable, [value]) => Value::Bool(
                matches!(
                    value,
                    Value::Builtin(_)
                        | Value::Math(_)
                        | Value::Class(_)
                        | Value::Function(_)
                        | Value::Callable(_)
                        | Value::Type(_)
                ) || value.class().is_some_and(|class| class.member("__call__").is_some()),
            ),
            (Self::Getattr, [owner, name]) => m.attribute(owner, name.str()?)?,
            (Self::Getattr, [owner, name, default]) => {
                optional_attribute(m, owner, name)?.unwrap_or_else(|| default.clone())
            }
            (Self::Hasattr, [owner, name]) => Value::Bool(optional_attribute(m, owner, name)?.is_some()),
            (Self::Object, []) => {
                Value::Object(Heap::new(Object { serial: m.next_serial(), ..Object::default() }))
            }
            (Self::NoneType, []) => Value::None,
            (Self::Getrecursionlimit, []) => Value::count(m.recursion_limit),
            (Self::Setrecursionlimit, [limit]) => {
                m.set_recursion_limit(limit.index()?).map(|()| Value::None)?
            }
            (Self::Staticmethod | Self::Classmethod | Self::Property, [function]) => {
                Callable::Marked(self, function.clone()).into()
            }
            (Self::Property, _) => return unsupported("a property with a setter"),
            (Self::Namedtuple, [name, fields]) => types::record_class(m, name, fields)?,
            (Self::Copy | Self::Deepcopy, [value]) => {
                types::copy(m, value, &mut (self == Self::Deepcopy).then(Default::default))?
            }
            (Self::Reduce, [function, items, first @ ..]) if first.len() <= 1 => {
                let mut cursor = Cursor::over(m, items)?;
                let first = if first.is_empty() { cursor.advance(m)? } else { first.first().cloned() };
                let Some(mut total) = first else {
                    return type_error("reduce() of empty iterable with no initial value");
                };
                cursor.each(m, |m, item| {
                    m.call(function, &[std::mem::take(&mut total), item]).map(|next| total = next)
                })?;
                total
            }
            _ => return Ok(None),
        }))
    }

    fn extreme(self, m: &mut Machine, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
        let beats = if self == Self::Min { CmpOp::Lt } else { CmpOp::Gt };
        if let ([first, rest @ ..], true) = (arguments, keywords.is_empty() && arguments.len() > 1) {
            return rest
                .iter()
                .try_fold(first, |best, next| {
                    Ok(if compare::compare(m, next, beats, best)? { next } else { best })
                })
                .cloned();
        }
        let [key, default] = arrange(self.path(), &[], keywords, ["*key", "*default"], 0)?;
        let cursor = match (arguments, default.is_bound()) {
            ([items], _) => Cursor::over(m, items)?,
            ([], _) | (_, true) => return wrong_arguments(self.name()),
            (several, _) => Cursor::over(m, &Value::tuple(several.to_vec()))?,
        };
        let (mut record, mut best) = (Value::Unbound, default);
        cursor.each(m, |m, item| {
            let score = sorting::key_of(m, &key, &item)?;
            if !record.is_bound() || compare::compare(m, &score, beats, &record)? {
                (record, best) = (score, item);
            }
            Ok(())
        })?;
        if best.is_bound() {
            Ok(best)
        } else {
            raise(Class::ValueError, format!("{}() arg is an empty sequence", self.name()))
        }
    }
}

fn sum(m: &mut Machine, [items, first]: [Value; 2]) -> Fallible<Value> {
    let cursor = Cursor::over(m, &items)?;
    let mut total = match first {
        Value::Str(_) => return type_error("sum() can't sum strings [use ''.join(seq) instead]"),
        Value::Unbound => Value::Int(0),
        first => first,
    };
    cursor.each(m, |m, item| arithmetic::binary(m, &total, Operator::Add, &item).map(|next| total = next))?;
    Ok(total)
}

fn print(m: &mut Machine, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
    let [separator, end, file, _] = arrange("print", &[], keywords, ["*sep", "*end", "*file", "*flush"], 0)?;
    if file.given().is_some() {
        return unsupported("printing to a file");
    }
    let (separator, end) =
        (separator.given().map_or(Ok(" "), Value::str)?, end.given().map_or(Ok("\n"), Value::str)?);
    for (position, value) in arguments.iter().enumerate() {
        meter::toll(meter::FORMATTING);
        let text = repr::str(m, value)?;
        m.print(if position == 0 { "" } else { separator }).and_then(|()| m.print(&text))?;
    }
    m.print(end).map(|()| Value::None)
}

fn optional_attribute(m: &mut Machine, owner: &Value, name: &Value) -> Fallible<Option<Value>> {
    m.attribute(owner, name.str()?)
        .map(Some)
        .or_else(|stop| if stop.is(Class::AttributeError) { Ok(None) } else { Err(stop) })
}

pub(super) fn word_sized(value: &Value) -> Fallible<i64> {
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
    arithmetic::charge_product(base.bits(), modulus.bits())?;
    meter::spend(
        (exponent.bits() + modulus.bits()).saturating_mul((modulus.bits() / 64 + 1).pow(2) / 16 + 1),
    )?;
    match if exponent.is_negative() { base.modinv(&modulus) } else { Some(base.into_owned()) } {
        Some(base) => Ok(Value::big(base.modpow(&exponent.abs(), &modulus))),
        None => raise(Class::ValueError, "base is not invertible for the given modulus"),
    }
}
