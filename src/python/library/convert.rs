//! The builtins that turn one type into another, and `round`.

use super::{Builtin, wrong_arguments};
use crate::python::runtime::arithmetic::charge_product;
use crate::python::runtime::exception::{Class, Fallible, raise, type_error, unsupported};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::iterate::collect;
use crate::python::runtime::machine::Machine;
use crate::python::runtime::set::Set;
use crate::python::runtime::value::Value;
use crate::python::runtime::{format, meter, repr};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{FromPrimitive, ToPrimitive};

pub fn call(m: &mut Machine, builtin: Builtin, arguments: &[Value]) -> Fallible<Value> {
    Ok(match (builtin, arguments) {
        (Builtin::Bool, []) => Value::Bool(false),
        (Builtin::Bool, [value]) => Value::Bool(m.truth(value)?),
        (Builtin::Str, []) => Value::text(""),
        (Builtin::Str, [same @ Value::Str(_)]) => same.clone(),
        (Builtin::Str, [Value::Int(digit @ 0..=9)]) => Value::character(char::from(b'0' + *digit as u8)),
        (Builtin::Str, [value]) => Value::text(repr::str(m, value)?),
        (Builtin::List | Builtin::Tuple, [] | [_]) => {
            let values = arguments.first().map(|items| collect(m, items)).transpose()?.unwrap_or_default();
            if builtin == Builtin::List { Value::list(values) } else { Value::tuple(values) }
        }
        (Builtin::Frozenset, [same @ Value::Frozen(_)]) => same.clone(),
        (Builtin::Set | Builtin::Frozenset, [] | [_]) => {
            let set =
                Heap::new(arguments.first().map(|items| Set::of(m, items)).transpose()?.unwrap_or_default());
            if builtin == Builtin::Set { Value::Set(set) } else { Value::Frozen(set) }
        }
        (Builtin::Repr, [value]) => Value::text(repr::repr(m, value)?),
        (Builtin::Int, [same @ Value::Int(_)]) => same.clone(),
        (Builtin::Int, [Value::Str(text)])
            if text.characters <= 20
                && let Ok(number) = text.string.parse() =>
        {
            Value::Int(number)
        }
        (Builtin::Int, []) => Value::Int(0),
        (Builtin::Int, [Value::Float(number)]) => whole(number.trunc())?,
        (Builtin::Int, [text @ Value::Str(_)]) => read_int(text, 10)?,
        (Builtin::Int, [value]) => Value::big(value.integer()?),
        (Builtin::Int, [text, base]) => read_int(text, base.index()?)?,
        (Builtin::Float, []) => Value::Float(0.0),
        (Builtin::Float, [text @ Value::Str(_)]) => {
            match plain_digits(text.str()?, 10)?.and_then(|digits| digits.parse().ok()) {
                Some(number) => Value::Float(number),
                None => {
                    return raise(
                        Class::ValueError,
                        format!("could not convert string to float: {}", repr::preview(None, text, 200)),
                    );
                }
            }
        }
        (Builtin::Float, [value]) => Value::Float(value.float()?),
        (Builtin::Bin | Builtin::Oct | Builtin::Hex, [value]) => {
            let spec =
                if builtin == Builtin::Hex { "#x".into() } else { format!("#{}", &builtin.name()[..1]) };
            Value::text(format::format(m, &Value::big(value.integer()?), &spec)?)
        }
        (Builtin::Ord, [value]) => match (value.str()?.chars().next(), value.length()) {
            (Some(character), Some(1)) => Value::Int(u32::from(character).into()),
            _ => return type_error("ord() expected a character"),
        },
        (Builtin::Chr, [value]) => {
            match u32::try_from(value.index()?).ok().filter(|&code| code <= 0x10ffff).map(char::from_u32) {
                Some(Some(character)) => Value::character(character),
                Some(None) => return unsupported("a surrogate character"),
                None if i32::try_from(value.index()?).is_err() => {
                    return raise(Class::OverflowError, "Python int too large to convert to C int");
                }
                None => return raise(Class::ValueError, "chr() arg not in range(0x110000)"),
            }
        }
        _ => return wrong_arguments(builtin.name()),
    })
}

/// Rounds the exact value, halves to even.
pub fn round(number: &Value, places: Option<i64>) -> Fallible<Value> {
    let exact = match (number, places) {
        (Value::Float(number), None) => return whole(number.round_ties_even()),
        (Value::Float(float), Some(places)) if places > 400 || !float.is_finite() => {
            return Ok(number.clone());
        }
        // Formatting is exact too, and far quicker.
        (Value::Float(float), Some(places @ 0..)) => {
            let digits = format!("{float:.*}", places as usize);
            return meter::spend(digits.len() as u64)
                .map(|()| Value::Float(digits.parse().unwrap_or(*float)));
        }
        (Value::Float(float), _) => BigRational::from_float(*float).unwrap_or_default(),
        (_, None | Some(0..)) => return number.integer().map(Value::big),
        _ => BigRational::from(number.integer()?),
    };
    let bits = exact.numer().bits().max(2048);
    charge_product(bits, bits).and_then(|()| meter::spend(if places < Some(-18) { bits } else { 0 }))?;
    let scale = BigRational::from(BigInt::from(10)).pow(places.unwrap_or(0).max(-(bits as i64)) as i32);
    let scaled = exact * &scale;
    let (floor, twice_rest) = (scaled.floor(), (&scaled - scaled.floor()) * BigInt::from(2));
    let one = BigRational::from(BigInt::from(1));
    let goes_up = twice_rest > one || (twice_rest == one && floor.numer().is_odd());
    let rounded = if goes_up { floor + one } else { floor } / scale;
    match (number, rounded.to_f64()) {
        (Value::Float(original), Some(float)) if float.is_finite() => {
            Ok(Value::Float(float.copysign(*original)))
        }
        (Value::Float(_), _) => raise(Class::OverflowError, "rounded value too large to represent"),
        _ => Ok(Value::big(rounded.to_integer())),
    }
}

pub fn whole(number: f64) -> Fallible<Value> {
    if number.abs() < 1e18 {
        return Ok(Value::Int(number as i64));
    }
    match BigInt::from_f64(number) {
        Some(number) => Ok(Value::big(number)),
        None if number.is_nan() => raise(Class::ValueError, "cannot convert float NaN to integer"),
        None => raise(Class::OverflowError, "cannot convert float infinity to integer"),
    }
}

/// A numeral without its spaces and the underscores between digits, unless one stands elsewhere.
fn plain_digits(text: &str, radix: u32) -> Fallible<Option<String>> {
    meter::spell(text.len())?;
    let text = text.trim();
    if text.chars().any(|c| !c.is_ascii() && c.is_numeric()) {
        return unsupported("reading digits other than 0 to 9");
    }
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(|byte| char::from(*byte).is_digit(radix));
    let is_tidy = text.match_indices('_').all(|(at, _)| is_digit(at.wrapping_sub(1)) && is_digit(at + 1));
    Ok(is_tidy.then(|| text.replace('_', "")))
}

fn read_int(text: &Value, base: i64) -> Fallible<Value> {
    let digits = plain_digits(text.str()?, 36)?.unwrap_or_default().to_lowercase();
    let radix = match base {
        0 => return unsupported("`int` with base 0"),
        2..=36 => base as u32,
        _ => return raise(Class::ValueError, "int() base must be >= 2 and <= 36, or 0"),
    };
    let unsigned = digits.strip_prefix(['+', '-']).unwrap_or(&digits);
    let prefix = [(2, "0b"), (8, "0o"), (16, "0x")].into_iter().find(|(known, _)| *known == radix);
    let unsigned = prefix.and_then(|(_, prefix)| unsigned.strip_prefix(prefix)).unwrap_or(unsigned);
    let fits = radix.is_power_of_two() || unsigned.len() <= repr::MAX_DIGITS;
    charge_product(unsigned.len() as u64, unsigned.len() as u64)?;
    match BigInt::parse_bytes(unsigned.as_bytes(), radix)
        .filter(|_| fits && !unsigned.starts_with(['+', '-']))
    {
        Some(number) => Ok(Value::big(if digits.starts_with('-') { -number } else { number })),
        None => raise(
            Class::ValueError,
            format!("invalid literal for int() with base {base}: {}", repr::preview(None, text, 200)),
        ),
    }
}
