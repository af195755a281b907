//! Values for the unknowns, and the value of any term under them.

use super::Budget;
use super::term::{Node, Term, Terms};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use std::collections::{BTreeMap, HashMap};

/// An unknown that has been given no value has the one nearest to 0.
#[derive(Debug, Clone, Default)]
pub struct Model {
    given: BTreeMap<usize, BigInt>,
    worked_out: HashMap<Term, BigInt>,
}

impl Model {
    /// Gives an unknown its value. Any other term is left alone.
    pub fn set(&mut self, terms: &Terms, unknown: Term, value: impl Into<BigInt>) {
        self.given.extend(terms.unknown_of(unknown).map(|unknown| (unknown, value.into())));
        self.worked_out.clear();
    }

    pub fn holds(&mut self, terms: &Terms, formula: Term) -> bool {
        self.value(terms, formula).is_one()
    }

    pub fn value(&mut self, terms: &Terms, term: Term) -> BigInt {
        for next in terms.cone_above(&[term], |term| self.worked_out.contains_key(&term)) {
            let of = |operand: Term| &self.worked_out[&operand];
            let value = match *terms.node(next) {
                Node::True => BigInt::one(),
                Node::Flag(at) | Node::Number(at) => {
                    self.given.get(&at).cloned().unwrap_or_else(|| terms.ranges[at].simplest())
                }
                Node::Not(inner) | Node::Zero(inner) => of(inner).is_zero().into(),
                Node::And(a, b) => of(a) * of(b),
                Node::NonNegative(sum) => (!of(sum).is_negative()).into(),
                Node::Sum(ref polynomial) => {
                    let product = |(factors, coefficient): (&Vec<Term>, &BigInt)| {
                        factors.iter().fold(coefficient.clone(), |product, &factor| product * of(factor))
                    };
                    polynomial.iter().map(product).sum()
                }
                Node::Choice(condition, a, b) => of(if of(condition).is_one() { a } else { b }).clone(),
                Node::Quotient(_, b) if of(b).is_zero() => BigInt::zero(),
                Node::Remainder(a, b) if of(b).is_zero() => of(a).clone(),
                Node::Quotient(a, b) => of(a).div_floor(of(b)),
                Node::Remainder(a, b) => of(a).mod_floor(of(b)),
                Node::Bitwise(operator, a, b) => operator.apply(of(a), of(b)),
            };
            self.worked_out.insert(next, value);
        }
        self.worked_out[&term].clone()
    }

    pub(super) fn is_in_range(&self, terms: &Terms) -> bool {
        self.given.iter().all(|(&unknown, value)| terms.ranges[unknown].contains(value))
    }

    /// Moves each unknown towards 0 while the formula stays true, for a model that people can check.
    pub(super) fn shrunk(mut self, terms: &Terms, formula: Term, budget: &mut Budget) -> Self {
        let cone = terms.cone(&[formula]);
        let unknowns: Vec<_> =
            cone.iter().filter_map(|&term| Some((term, terms.unknown_of(term)?))).collect();
        budget.share(8, |budget| {
            for _ in 0..3 {
                let before = self.given.clone();
                for &(term, unknown) in &unknowns {
                    let (mut good, mut bad) = (self.value(terms, term), terms.ranges[unknown].simplest());
                    let mut trial = bad.clone();
                    while trial != good && budget.spend(3 * cone.len()) {
                        self.set(terms, term, trial.clone());
                        *(if self.holds(terms, formula) { &mut good } else { &mut bad }) = trial;
                        trial = &good - (&good - &bad) / 2;
                    }
                    self.set(terms, term, good);
                }
                if self.given == before {
                    break;
                }
            }
        });
        self
    }
}
