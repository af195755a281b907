//! The classical mutation operators. They change text, so a mutant means what it reads as.

use super::{Mutant, spaced};
use crate::python::Listing;
use crate::python::spots::{Spot, SpotKind, spots};
use num_bigint::BigInt;
use num_traits::Zero;

const ARITHMETIC: [&str; 5] = ["+", "-", "*", "//", "%"];
const RELATIONAL: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
const LOGICAL: [&str; 2] = ["and", "or"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    Arithmetic,
    Relational,
    Logical,
    Negation,
    Constant,
    Deletion,
}

impl Operator {
    pub const ALL: [Self; 6] =
        [Self::Arithmetic, Self::Relational, Self::Logical, Self::Negation, Self::Constant, Self::Deletion];

    pub fn name(self) -> &'static str {
        ["AOR", "ROR", "LCR", "UOI", "CRP", "SDL"][self as usize]
    }

    /// What it does, to follow its name.
    pub fn effect(self) -> &'static str {
        match self {
            Self::Arithmetic => "exchanges + - * // % for one another",
            Self::Relational => "puts in each of the five other comparisons",
            Self::Logical => "exchanges and with or",
            Self::Negation => "negates a decision or a number",
            Self::Constant => "moves a constant by 1, or to 0",
            Self::Deletion => "deletes a simple statement",
        }
    }

    /// What it puts in place of a spot.
    fn replacements(self, spot: &Spot, code: &str) -> Vec<String> {
        let written = &code[spot.span.clone()];
        let others = |family: &[&str]| {
            let others = family.iter().filter(|other| family.contains(&written) && **other != written);
            others.map(ToString::to_string).collect()
        };
        let texts = match (self, &spot.kind) {
            (Self::Arithmetic, SpotKind::Arithmetic) => return others(&ARITHMETIC),
            (Self::Relational, SpotKind::Comparison) => others(&RELATIONAL),
            (Self::Logical, SpotKind::Connective) => others(&LOGICAL),
            (Self::Negation, SpotKind::Decision { is_atom: true }) => vec![format!("not {written}")],
            (Self::Negation, SpotKind::Decision { is_atom: false }) => vec![format!("not ({written})")],
            (Self::Negation, SpotKind::Variable { is_number: true }) => vec![format!("-{written}")],
            (Self::Negation, SpotKind::Integer(value)) if !value.is_zero() => vec![(-value).to_string()],
            (Self::Negation, SpotKind::Float(value)) if value.is_normal() => vec![format!("{:?}", -value)],
            (Self::Constant, SpotKind::Integer(value)) => {
                moved(value, [value + 1, value - 1, BigInt::ZERO]).map(|it| it.to_string()).collect()
            }
            (Self::Constant, SpotKind::Float(value)) if value.is_finite() => {
                moved(value, [value + 1.0, value - 1.0, 0.0]).map(|it| format!("{it:?}")).collect()
            }
            (Self::Deletion, SpotKind::Statement) => {
                // Later lines keep their numbers.
                let goes_on = code[spot.span.end..].trim_start_matches(' ').starts_with(';');
                let filler = if goes_on { " \\\n" } else { "\n" };
                vec![format!("pass{}", filler.repeat(written.matches('\n').count()))]
            }
            _ => vec![],
        };
        let bracketed = |text: String| match spot.binds_tightly && text.starts_with('-') {
            true => format!("({text})"),
            false => text,
        };
        texts.into_iter().map(bracketed).collect()
    }
}

/// Each of the values once, without the one that was there.
fn moved<T: PartialEq>(from: &T, to: [T; 3]) -> impl Iterator<Item = T> {
    let mut distinct = vec![];
    to.into_iter().for_each(|value| {
        distinct.extend((value != *from && !distinct.contains(&value)).then_some(value));
    });
    distinct.into_iter()
}

/// Every mutant that these operators make, as `M1`, `M2`, … in source order.
pub fn mutants(listing: &Listing, operators: &[Operator]) -> Vec<Mutant> {
    let (code, mut mutants) = (listing.text(), vec![]);
    for spot in spots(listing) {
        for operator in Operator::ALL.into_iter().filter(|operator| operators.contains(operator)) {
            for text in operator.replacements(&spot, code) {
                mutants.push(Mutant {
                    name: format!("M{}", mutants.len() + 1),
                    operator: Some(operator),
                    line: spot.line,
                    span: spot.span.clone(),
                    text: spaced(code, &spot.span, text),
                });
            }
        }
    }
    mutants
}
