//! The value of a result.

use crate::base::ratio::{self, Ratio};
use crate::base::words::join;
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Exact(Ratio),
    /// A number that the mathematics does not give as a fraction.
    Real(f64),
    Bool(bool),
    Text(String),
    /// Python's `None`, among a function's arguments.
    Null,
    Sequence(Vec<Value>),
    Set(Vec<Value>),
}

impl Value {
    pub fn texts<T: Into<String>>(items: impl IntoIterator<Item = T>) -> Vec<Self> {
        items.into_iter().map(|item| Self::Text(item.into())).collect()
    }
}

/// As it reads inside a sentence.
impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Exact(number) => out.write_str(&ratio::decimal(number)),
            Self::Real(number) => out.write_str(&ratio::approximate(*number)),
            Self::Bool(truth) => out.write_str(if *truth { "yes" } else { "no" }),
            Self::Text(text) => out.write_str(text),
            Self::Null => out.write_str("None"),
            Self::Sequence(items) if items.iter().any(|item| matches!(item, Self::Sequence(_))) => {
                out.write_str(&join(items, "; "))
            }
            Self::Sequence(items) => out.write_str(&join(items, ", ")),
            Self::Set(items) => write!(out, "{{{}}}", Self::Sequence(items.clone())),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Exact(number) => match number.numer().to_i64().filter(|_| number.is_integer()) {
                Some(whole) => serializer.serialize_i64(whole),
                None => Self::Real(ratio::float(number)).serialize(serializer),
            },
            Self::Real(number) if !number.is_finite() => serializer.serialize_str(&number.to_string()),
            Self::Real(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                serializer.serialize_i64(*number as i64)
            }
            Self::Real(number) => serializer.serialize_f64(*number),
            Self::Bool(truth) => serializer.serialize_bool(*truth),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Null => serializer.serialize_none(),
            Self::Sequence(items) | Self::Set(items) => items.serialize(serializer),
        }
    }
}
