//! The everyday part of the `math` module.

use super::{Builtin, arrange, convert, no_more, wrong_arguments};
use crate::python::runtime::arithmetic::{binary, charge_product};
use crate::python::runtime::call::Keywords;
use crate::python::runtime::exception::{Class, Fallible, raise, unsupported, value_error};
use crate::python::runtime::iterate::Cursor;
use crate::python::runtime::machine::Machine;
use crate::python::runtime::meter;
use crate::python::runtime::value::Value;
use crate::python::tree::Operator;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

named! { Math {
    Acos "acos" Asin "asin" Atan "atan" Atan2 "atan2" Ceil "ceil" Comb "comb" Copysign "copysign" Cos "cos"
    Degrees "degrees" Dist "dist" Exp "exp" Fabs "fabs" Factorial "factorial" Floor "floor" Gcd "gcd" Hypot "hypot"
    Isclose "isclose" Isfinite "isfinite" Isinf "isinf" Isnan "isnan" Isqrt "isqrt" Lcm "lcm" Log "log"
    Log10 "log10" Log2 "log2" Perm "perm" Pow "pow" Prod "prod" Radians "radians" Sin "sin" Sqrt "sqrt" Tan "tan"
    Tanh "tanh" Trunc "trunc"
} }

impl Math {
    pub fn call(self, m: &mut Machine, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
        meter::toll(meter::CALL);
        match self {
            Self::Isclose => {
                return is_close(arrange(
                    "isclose",
                    arguments,
                    keywords,
                    ["a", "b", "*rel_tol", "*abs_tol"],
                    2,
                )?);
            }
            Self::Prod => {
                let [items, first] = arrange("prod", arguments, keywords, ["", "*start"], 1)?;
                let mut total = if first.is_bound() { first } else { Value::Int(1) };
                Cursor::over(m, &items)?
                    .each(m, |m, item| binary(m, &total, Operator::Mult, &item).map(|next| total = next))?;
                return Ok(total);
            }
            _ => no_more(self.path(), &keywords)?,
        }
        Ok(match (self, arguments) {
            (Self::Floor | Self::Ceil | Self::Trunc, [whole]) if whole.any_int().is_some() => {
                convert::round(whole, None)?
            }
            (Self::Log, [x, base]) => {
                let (x, base) = (self.of_one(x)?, self.of_one(base)?);
                binary(m, &x, Operator::Div, &base)?
            }
            (Self::Gcd, [Value::Int(a), Value::Int(b)]) => {
                Value::count(a.unsigned_abs().gcd(&b.unsigned_abs()) as usize)
            }
            (Self::Gcd | Self::Lcm, _) => {
                Value::big(arguments.iter().try_fold(BigInt::from(self == Self::Lcm), |so_far, number| {
                    let number = number.integer()?;
                    charge_product(so_far.bits() + number.bits(), 8 * number.bits())?;
                    meter::spend(1 + so_far.bits().max(number.bits()) / 4)?;
                    Fallible::Ok(if self == Self::Gcd { so_far.gcd(&number) } else { so_far.lcm(&number) })
                })?)
            }
            (Self::Isqrt, [number]) => {
                let number = natural(number)?;
                charge_product(number.bits(), number.bits()).map(|()| Value::big(number.sqrt()))?
            }
            (Self::Factorial | Self::Perm, [n]) | (Self::Perm, [n, Value::None]) => {
                arrangements(n, n, false)?
            }
            (Self::Perm | Self::Comb, [n, k]) => arrangements(n, k, self == Self::Comb)?,
            (Self::Atan2, [y, x]) => Value::Float(y.float()?.atan2(x.float()?)),
            (Self::Copysign, [x, sign]) => Value::Float(x.float()?.copysign(sign.float()?)),
            (Self::Pow, [x, y]) => match (x.float()?, y.float()?) {
                (x, y)
                    if x.is_finite()
                        && y.is_finite()
                        && (x == 0.0 && y < 0.0 || x < 0.0 && y.fract() != 0.0) =>
                {
                    return value_error("math domain error");
                }
                (x, y) => binary(m, &Value::Float(x), Operator::Pow, &Value::Float(y))?,
            },
            (Self::Hypot, _) => norm(&arguments.iter().map(Value::float).collect::<Fallible<Vec<_>>>()?)?,
            (Self::Dist, [_, _]) => {
                let pairs = Builtin::Zip.call(m, arguments, vec![("strict".into(), Value::Bool(true))])?;
                let mut gaps = vec![];
                Cursor::over(m, &pairs)?.each(m, |_, pair| {
                    let Value::Tuple(pair) = pair else { return Ok(()) };
                    gaps.push(pair.read()[0].float()? - pair.read()[1].float()?);
                    Ok(())
                })?;
                norm(&gaps)?
            }
            (_, [x]) => self.of_one(x)?,
            _ => return wrong_arguments(self.name()),
        })
    }

    fn of_one(self, x: &Value) -> Fallible<Value> {
        if matches!((self, x), (Self::Log | Self::Log10 | Self::Log2, Value::Big(_))) && x.float().is_err() {
            return unsupported("the logarithm of so large an integer");
        }
        let x = x.float()?;
        let result = match self {
            Self::Floor => return convert::whole(x.floor()),
            Self::Ceil => return convert::whole(x.ceil()),
            Self::Trunc => return convert::whole(x.trunc()),
            Self::Isfinite => return Ok(Value::Bool(x.is_finite())),
            Self::Isinf => return Ok(Value::Bool(x.is_infinite())),
            Self::Isnan => return Ok(Value::Bool(x.is_nan())),
            Self::Degrees => return Ok(Value::Float(x.to_degrees())),
            Self::Radians => x.to_radians(),
            Self::Acos => x.acos(),
            Self::Asin => x.asin(),
            Self::Atan => x.atan(),
            Self::Cos => x.cos(),
            Self::Exp => x.exp(),
            Self::Fabs => x.abs(),
            Self::Log => x.ln(),
            Self::Log10 => x.log10(),
            Self::Log2 => x.log2(),
            Self::Sin => x.sin(),
            Self::Sqrt => x.sqrt(),
            Self::Tan => x.tan(),
            Self::Tanh => x.tanh(),
            _ => return wrong_arguments(self.name()),
        };
        match (result.is_nan() && !x.is_nan(), result.is_infinite() && x.is_finite()) {
            (false, false) => Ok(Value::Float(result)),
            _ if self == Self::Exp => raise(Class::OverflowError, "math range error"),
            _ => raise(Class::ValueError, "math domain error"),
        }
    }
}

fn natural(number: &Value) -> Fallible<BigInt> {
    Some(number.integer()?)
        .filter(|number| !number.is_negative())
        .map_or_else(|| value_error("the argument must not be negative"), Ok)
}

/// The ways to pick `k` of `n` things.
fn arrangements(n: &Value, k: &Value, ignores_order: bool) -> Fallible<Value> {
    k.index()?;
    let (n, k) = (natural(n)?, natural(k)?);
    if k > n {
        return Ok(Value::Int(0));
    }
    let (picks, mut ways) = (if ignores_order { (&n - &k).min(k) } else { k }, BigInt::from(1));
    for picked in 0..picks.to_u64().unwrap_or(u64::MAX) {
        charge_product(ways.bits(), n.bits() + 128).and_then(|()| meter::spend(1))?;
        ways = ways * (&n - picked) / if ignores_order { picked + 1 } else { 1 };
    }
    Ok(Value::big(ways))
}

/// The root of the exact sum of squares, rounded once.
fn norm(parts: &[f64]) -> Fallible<Value> {
    const EXTRA_BITS: u64 = 1200;
    meter::spend(50 * parts.len() as u64)?;
    let Some(squares) = parts
        .iter()
        .map(|part| BigRational::from_float(*part).map(|part| &part * &part))
        .sum::<Option<BigRational>>()
    else {
        return Ok(Value::Float(if parts.iter().any(|part| part.is_infinite()) {
            f64::INFINITY
        } else {
            f64::NAN
        }));
    };
    let root = ((squares.numer() << (2 * EXTRA_BITS)) / squares.denom()).sqrt();
    Ok(Value::Float(
        BigRational::new_raw(root, BigInt::from(1) << EXTRA_BITS).to_f64().unwrap_or(f64::INFINITY),
    ))
}

fn is_close([a, b, relative, absolute]: [Value; 4]) -> Fallible<Value> {
    let or = |given: &Value, default| if given.is_bound() { given.float() } else { Ok(default) };
    let (a, b, relative, absolute) = (a.float()?, b.float()?, or(&relative, 1e-9)?, or(&absolute, 0.0)?);
    if relative < 0.0 || absolute < 0.0 {
        return value_error("tolerances must be non-negative");
    }
    Ok(Value::Bool(
        a == b
            || a.is_finite()
                && b.is_finite()
                && (a - b).abs() <= (relative * a.abs().max(b.abs())).max(absolute),
    ))
}
