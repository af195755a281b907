//! Branch distance, by the rules of Tracey and others (1998), and its normalisation.

use crate::base::ratio::{self, Ratio};
use crate::python::tree::CmpOp;
use crate::python::{Comparison, Evaluation, Logic, Term};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

crate::named_choices! {
    /// "ratio" is d / (d + 1), and "exponential" is 1 − 1.001^−d.
    Normalisation { Ratio "ratio" Exponential "exponential" }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rules<A> {
    pub k: A,
    /// Whether a failed `==` costs K too.
    pub equality_k: bool,
}

/// What a decision needs for an outcome, with every `not` pushed inward.
#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    One(Demand),
    All(Vec<Need>),
    Any(Vec<Need>),
}

/// What is needed of one condition, or of one link of a chain such as `a < b < c`.
#[derive(Debug, Clone, PartialEq)]
pub struct Demand {
    pub condition: usize,
    /// The value that the condition should have, as it is written.
    pub wanted: bool,
    /// `None` where Python skipped it and it cannot be worked out.
    pub is_met: Option<bool>,
    /// The comparison that should hold: its operator is reversed where false is wanted.
    pub compared: Option<(Term, CmpOp, Term)>,
}

/// A distance: exact in a lesson, and a float in a search.
pub trait Amount: Signed + PartialOrd + Clone {
    /// `left − right`, if both are finite numbers.
    fn gap(left: &Term, right: &Term) -> Option<Self>;
}

impl Need {
    /// A `for` has no `logic`.
    pub fn of(logic: Option<&Logic>, wanted: bool, seen: Evaluation, comparisons: &[Comparison]) -> Self {
        let Some(part) = logic else { return Self::bare(0, wanted, Some(seen.outcome)) };
        let inner = |part, wanted| Self::of(Some(part), wanted, seen, comparisons);
        let group = |is_and: bool, parts| if is_and == wanted { Self::All(parts) } else { Self::Any(parts) };
        match part {
            Logic::Not(part) => inner(part, !wanted),
            Logic::And(parts) | Logic::Or(parts) => {
                group(matches!(part, Logic::And(_)), parts.iter().map(|part| inner(part, wanted)).collect())
            }
            &Logic::Condition(condition) => {
                let link = |it: &Comparison| {
                    let operator = if wanted { it.operator } else { it.operator.negate() };
                    let compared = Some((it.left.clone(), operator, it.right.clone()));
                    Self::One(Demand { condition, wanted, is_met: Some(it.holds == wanted), compared })
                };
                // A condition that is written twice reports its links twice.
                let own = comparisons.iter().filter(|it| it.condition == condition).enumerate();
                let mut links =
                    own.take_while(|(place, it)| it.link == *place).map(|(_, it)| link(it)).peekable();
                let bit = |mask: u32| mask >> condition & 1 == 1;
                match links.next() {
                    None => Self::bare(condition, wanted, bit(seen.known).then_some(bit(seen.values))),
                    Some(only) if links.peek().is_none() => only,
                    Some(first) => group(true, std::iter::once(first).chain(links).collect()),
                }
            }
        }
    }

    fn bare(condition: usize, wanted: bool, value: Option<bool>) -> Self {
        Self::One(Demand { condition, wanted, is_met: value.map(|value| value == wanted), compared: None })
    }

    pub fn distance<A: Amount>(&self, rules: &Rules<A>) -> A {
        match self {
            Self::One(demand) => demand.distance(rules),
            Self::All(parts) => parts.iter().fold(A::zero(), |sum, part| sum + part.distance(rules)),
            Self::Any(parts) => {
                let each = parts.iter().map(|part| part.distance(rules));
                each.reduce(|least, next| if next < least { next } else { least }).unwrap_or(A::zero())
            }
        }
    }

    /// From left to right.
    pub fn demands(&self) -> Vec<&Demand> {
        match self {
            Self::One(demand) => vec![demand],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::demands).collect(),
        }
    }
}

impl Demand {
    pub fn distance<A: Amount>(&self, rules: &Rules<A>) -> A {
        let k = || rules.k.clone();
        match self.measured::<A>() {
            _ if self.is_met == Some(true) => A::zero(),
            // Numbers that differ only past a float's precision are still not equal.
            Some((CmpOp::Eq, gap)) if !gap.is_zero() && !rules.equality_k => gap.abs(),
            Some((_, gap)) => gap.abs() + k(),
            None => k(),
        }
    }

    /// Its operator and `left − right`, where the distance depends on them. Anything else costs K.
    pub fn measured<A: Amount>(&self) -> Option<(CmpOp, A)> {
        let (left, operator, right) = self.compared.as_ref()?;
        let has_a_slope = matches!(operator, CmpOp::Eq | CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE);
        Some((*operator, A::gap(left, right).filter(|_| has_a_slope)?))
    }
}

fn whole(term: &Term) -> Option<BigInt> {
    match term {
        Term::Bool(truth) => Some(u8::from(*truth).into()),
        Term::Int(number) => Some(number.clone()),
        _ => None,
    }
}

/// A float counts as its shortest decimal, which is how Python prints it.
pub fn exact(term: &Term) -> Option<Ratio> {
    let Term::Float(number) = term else { return whole(term).map(ratio::whole) };
    let written = format!("{number:e}");
    let (digits, exponent) = written.split_once('e')?;
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let digits: BigInt = digits.replace('.', "").parse().ok()?;
    Some(ratio::whole(digits) * ratio::power_of_ten(exponent.parse::<i32>().ok()? - places))
}

impl Amount for Ratio {
    fn gap(left: &Term, right: &Term) -> Option<Self> {
        Some(exact(left)? - exact(right)?)
    }
}

impl Amount for f64 {
    fn gap(left: &Term, right: &Term) -> Option<Self> {
        let float = |term: &Term| match term {
            Term::Float(number) => Some(*number).filter(|number| number.is_finite()),
            _ => whole(term)?.to_f64(),
        };
        match (left, right) {
            (Term::Int(left), Term::Int(right)) => (left - right).to_f64(),
            _ => Some(float(left)? - float(right)?),
        }
    }
}

impl Normalisation {
    /// From 0 to 1, and 0 only for a distance of 0.
    pub fn apply(self, distance: f64) -> f64 {
        let squeezed = match self {
            _ if distance.is_infinite() => 1.0,
            Self::Ratio => distance / (distance + 1.0),
            Self::Exponential => -libm::expm1(-distance * libm::log1p(0.001)),
        };
        if distance > 0.0 { squeezed.max(f64::MIN_POSITIVE) } else { 0.0 }
    }

    /// With this in the place of d.
    pub fn formula(self, distance: &str) -> String {
        match self {
            Self::Ratio => format!("{distance} / ({distance} + 1)"),
            Self::Exponential => format!("(1 − 1.001^−{distance})"),
        }
    }
}
