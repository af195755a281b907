//! A score that stays an exact fraction for as long as it can.
//!
//! A hand calculation never leaves the fractions. A square root does, and so does a real project,
//! where a sum over thousands of ranks would have a denominator thousands of digits long.

use crate::base::ratio::{self, Ratio};
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, ToPrimitive};
use std::cmp::Ordering;

/// Floats that differ by less than this share of their size differ only by rounding.
const TOLERANCE: f64 = 1e-12;

type Fraction = num_rational::Ratio<i128>;

#[derive(Debug, Clone, Copy)]
pub enum Amount {
    Exact(Fraction),
    Real(f64),
}

impl Amount {
    pub const ZERO: Self = Self::Exact(Fraction::new_raw(0, 1));
    pub const ONE: Self = Self::Exact(Fraction::new_raw(1, 1));

    pub fn whole(number: usize) -> Self {
        Self::Exact(Fraction::from_integer(number as i128))
    }

    pub fn float(self) -> f64 {
        match self {
            Self::Exact(fraction) => *fraction.numer() as f64 / *fraction.denom() as f64,
            Self::Real(number) => number,
        }
    }

    pub fn ratio(self) -> Option<Ratio> {
        self.fraction().map(|exact| Ratio::new_raw((*exact.numer()).into(), (*exact.denom()).into()))
    }

    pub fn is_positive(self) -> bool {
        self.float() > 0.0
    }

    /// Like `cmp`, where floats that differ only by rounding are equal.
    pub fn compare(self, other: Self) -> Ordering {
        let (a, b) = (self.float(), other.float());
        if a == b || (a - b).abs() <= TOLERANCE * a.abs().min(b.abs()) {
            return self.fraction().zip(other.fraction()).map_or(Ordering::Equal, |(a, b)| a.cmp(&b));
        }
        a.total_cmp(&b)
    }

    pub fn max(self, other: Self) -> Self {
        if self.compare(other).is_lt() { other } else { self }
    }

    pub(super) fn fraction(self) -> Option<Fraction> {
        if let Self::Exact(fraction) = self { Some(fraction) } else { None }
    }
}

impl PartialEq for Amount {
    fn eq(&self, other: &Self) -> bool {
        self.compare(*other).is_eq()
    }
}

impl From<&Ratio> for Amount {
    fn from(exact: &Ratio) -> Self {
        match exact.numer().to_i64().zip(exact.denom().to_i64()) {
            Some((numerator, denominator)) => {
                Self::Exact(Fraction::new_raw(numerator.into(), denominator.into()))
            }
            None => Self::Real(ratio::float(exact)),
        }
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident $checked:ident,)*) => {$(
        impl std::ops::$operator for Amount {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let exact = self.fraction().zip(other.fraction()).and_then(|(a, b)| a.$checked(&b));
                exact.map_or_else(|| Self::Real(self.float().$method(other.float())), Self::Exact)
            }
        }
    )*};
}

arithmetic! {
    Add add checked_add,
    Sub sub checked_sub,
    Mul mul checked_mul,
    Div div checked_div,
}

impl std::iter::Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, |total, amount| total + amount)
    }
}
