//! Interval arithmetic: the least and the greatest value that a term can have.

use super::term::{Bitwise, Node, Term};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// A truth value is 0 or 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bounds {
    pub low: BigInt,
    pub high: BigInt,
}

impl Bounds {
    pub fn new(low: impl Into<BigInt>, high: impl Into<BigInt>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub fn exactly(value: BigInt) -> Self {
        Self { low: value.clone(), high: value }
    }

    pub fn only(&self) -> Option<&BigInt> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn contains(&self, value: &BigInt) -> bool {
        self.low <= *value && *value <= self.high
    }

    /// The value nearest to 0.
    pub fn simplest(&self) -> BigInt {
        BigInt::zero().clamp(self.low.clone(), self.high.clone())
    }

    pub(super) fn around_simplest(&self, radius: &BigInt) -> Self {
        let middle = self.simplest();
        Self {
            low: (&middle - radius).max(self.low.clone()),
            high: (middle + radius - 1_u8).min(self.high.clone()),
        }
    }

    /// The bits of the shortest two's complement word that holds every value.
    pub fn width(&self) -> usize {
        let bits = |value: &BigInt| if value.is_negative() { (!value).bits() } else { value.bits() };
        bits(&self.low).max(bits(&self.high)) as usize + 1
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self { low: &self.low + &other.low, high: &self.high + &other.high }
    }

    pub(super) fn scaled(&self, factor: &BigInt) -> Self {
        let (low, high) = (&self.low * factor, &self.high * factor);
        if factor.is_negative() { Self { low: high, high: low } } else { Self { low, high } }
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        self.scaled(&other.low).hull(&self.scaled(&other.high))
    }

    fn hull(&self, other: &Self) -> Self {
        Self { low: (&self.low).min(&other.low).clone(), high: (&self.high).max(&other.high).clone() }
    }

    fn truth(may_be_false: bool, may_be_true: bool) -> Self {
        Self::new(u8::from(!may_be_false), u8::from(may_be_true))
    }

    /// The bounds of a node, from those of its operands and of the unknowns.
    pub(super) fn of<'a>(node: &Node, operand: impl Fn(Term) -> &'a Self, ranges: &[Self]) -> Self {
        let zero = BigInt::zero();
        match *node {
            Node::True => Self::new(1, 1),
            Node::Flag(unknown) | Node::Number(unknown) => ranges[unknown].clone(),
            Node::Not(inner) => Self { low: 1 - &operand(inner).high, high: 1 - &operand(inner).low },
            Node::And(a, b) => operand(a).times(operand(b)),
            Node::NonNegative(sum) => Self::truth(operand(sum).low < zero, operand(sum).high >= zero),
            Node::Zero(sum) => Self::truth(operand(sum).only() != Some(&zero), operand(sum).contains(&zero)),
            Node::Sum(ref polynomial) => {
                polynomial.iter().fold(Self::new(0, 0), |sum, (factors, coefficient)| {
                    let powers =
                        factors.chunk_by(PartialEq::eq).map(|same| operand(same[0]).power(same.len()));
                    sum.plus(
                        &powers
                            .fold(Self::exactly(coefficient.clone()), |product, power| product.times(&power)),
                    )
                })
            }
            Node::Choice(condition, then, otherwise) => match operand(condition).only() {
                Some(truth) => operand(if truth.is_one() { then } else { otherwise }).clone(),
                None => operand(then).hull(operand(otherwise)),
            },
            Node::Quotient(a, b) => operand(a).quotient(operand(b)),
            Node::Remainder(a, b) => operand(a).remainder(operand(b)),
            Node::Bitwise(operator, a, b) => operand(a).bitwise(operator, operand(b)),
        }
    }

    fn power(&self, exponent: usize) -> Self {
        let ends = [&self.low, &self.high].map(|end| Self::exactly(end.pow(exponent as u32)));
        let nearest = Self::exactly(self.simplest().pow(exponent as u32));
        ends[0].hull(&ends[1]).hull(&nearest)
    }

    /// The extremes lie at the ends of the divisor's range, or at 1 or -1. Division by 0 gives 0.
    fn quotient(&self, divisor: &Self) -> Self {
        let candidates = [divisor.low.clone(), divisor.high.clone(), 1.into(), (-1).into(), 0.into()];
        let corners = candidates.iter().filter(|by| divisor.contains(by)).flat_map(|by| {
            [&self.low, &self.high].map(|end| if by.is_zero() { by.clone() } else { end.div_floor(by) })
        });
        corners.map(Self::exactly).reduce(|a, b| a.hull(&b)).unwrap_or_else(|| self.clone())
    }

    /// A remainder has the sign of its divisor. Division by 0 leaves all of the dividend.
    fn remainder(&self, divisor: &Self) -> Self {
        let zero = BigInt::zero();
        let mut bounds =
            Self::new((&divisor.low + 1_u8).min(zero.clone()), (&divisor.high - 1_u8).max(zero.clone()));
        if !self.low.is_negative() {
            bounds.high = bounds.high.min(self.high.clone());
        }
        if divisor.contains(&zero) { bounds.hull(self) } else { bounds }
    }

    fn bitwise(&self, operator: Bitwise, other: &Self) -> Self {
        let mask = [self, other].into_iter().filter(|it| !it.low.is_negative()).map(|it| &it.high).min();
        let limit = BigInt::one() << (self.width().max(other.width()) - 1);
        match mask {
            Some(mask) if operator == Bitwise::And => Self::new(0, mask.clone()),
            _ if self.low.is_negative() || other.low.is_negative() => Self::new(-&limit, limit - 1),
            _ => Self::new(0, limit - 1),
        }
    }
}
