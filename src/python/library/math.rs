//! The everyday part of the `math` module.

use super::{convert, wrong_arguments};
use crate::python::exception::{Class, Fallible, raise};
use crate::python::tree::Constant;
use crate::python::value::Value;
use std::f64::consts;

named! { Math {
    Atan "atan" Ceil "ceil" Cos "cos" Exp "exp" Fabs "fabs" Floor "floor" Log "log" Log10 "log10" Log2 "log2"
    Sin "sin" Sqrt "sqrt" Tan "tan" Tanh "tanh"
} }

/// Every name that `from math import *` binds here.
pub const NAMES: [&str; 17] = [
    "atan", "ceil", "cos", "exp", "fabs", "floor", "log", "log10", "log2", "sin", "sqrt", "tan", "tanh",
    "pi", "e", "tau", "inf",
];

pub fn member(name: &str) -> Option<Constant> {
    let constant = [("pi", consts::PI), ("e", consts::E), ("tau", consts::TAU), ("inf", f64::INFINITY)]
        .into_iter()
        .find(|(known, _)| *known == name);
    constant.map(|(_, value)| Constant::Float(value)).or(Math::named(name).map(Constant::Math))
}

impl Math {
    pub fn call(self, arguments: &[Value]) -> Fallible<Value> {
        let x = match (self, arguments) {
            (Self::Floor | Self::Ceil, [whole]) if whole.any_int().is_some() => {
                return convert::round(whole, None);
            }
            (Self::Log, [x, base]) => {
                let [x, base] = [x, base].map(|value| self.call(std::slice::from_ref(value)));
                return crate::python::arithmetic::binary(&x?, crate::python::tree::Operator::Div, &base?);
            }
            (Self::Log | Self::Log10 | Self::Log2, [big @ Value::Big(_)]) if big.float().is_err() => {
                return crate::python::exception::unsupported("the logarithm of so large an integer");
            }
            (_, [x]) => x.float()?,
            _ => return wrong_arguments(self.name()),
        };
        let result = match self {
            Self::Floor => return convert::whole(x.floor()),
            Self::Ceil => return convert::whole(x.ceil()),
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
        };
        match (result.is_nan() && !x.is_nan(), result.is_infinite() && x.is_finite()) {
            (false, false) => Ok(Value::Float(result)),
            _ if self == Self::Exp => raise(Class::OverflowError, "math range error"),
            _ => raise(Class::ValueError, "math domain error"),
        }
    }
}
