//! What the conjuncts of a formula say outright: narrower ranges, and unknowns that others fix.

use super::term::{Node, Polynomial, Term, Terms};
use super::{Bounds, Model, Relation};
use num_bigint::BigInt;
use num_traits::{One, Signed};
use std::collections::{BTreeMap, HashMap};

const MOST_SUBSTITUTIONS: usize = 16;

pub struct Simplified {
    pub formula: Term,
    pub ranges: Vec<Bounds>,
    /// Each unknown that was taken out, with its value.
    solved: Vec<(Term, Term)>,
}

/// `None` if the conjuncts contradict one another.
pub fn simplify(terms: &mut Terms, mut formula: Term) -> Option<Simplified> {
    let mut solved = vec![];
    loop {
        let limits = limits(terms, formula)?;
        // Two multipliers with equal inputs are very hard to prove equal, so such inputs are merged.
        // Without products, a range does as well for an unknown that equals a constant.
        let has_product = has_product(terms, formula);
        let is_worthwhile =
            |sum: Term| solved.len() < MOST_SUBSTITUTIONS && (has_product || terms.unknown_of(sum).is_none());
        let equations: Vec<_> = limits.iter().filter(|(sum, _)| is_worthwhile(**sum)).collect();
        let Some((unknown, value)) =
            equations.into_iter().find_map(|(&sum, limit)| isolate(terms, sum, limit.only()?))
        else {
            let mut ranges = terms.ranges.clone();
            for (term, limit) in limits {
                terms.unknown_of(term).into_iter().for_each(|unknown| ranges[unknown] = limit.clone());
            }
            return Some(Simplified { formula, ranges, solved });
        };
        let Bounds { low, high } = terms.bounds(unknown).clone();
        let conjuncts = [
            substitute(terms, formula, unknown, value),
            terms.compare_with(value, Relation::AtLeast, low),
            terms.compare_with(value, Relation::AtMost, high),
        ];
        formula = terms.all(conjuncts);
        solved.push((unknown, value));
    }
}

impl Simplified {
    /// Extends a model of the simplified formula to the unknowns that were taken out.
    pub fn complete(&self, terms: &Terms, mut model: Model) -> Model {
        for &(unknown, value) in self.solved.iter().rev() {
            let value = model.value(terms, value);
            model.set(terms, unknown, value);
        }
        model
    }
}

/// The range to which the conjuncts confine each sum that they compare with a constant.
fn limits(terms: &mut Terms, formula: Term) -> Option<BTreeMap<Term, Bounds>> {
    let mut limits = BTreeMap::new();
    for conjunct in terms.conjuncts(formula) {
        let (atom, holds) =
            if let Node::Not(atom) = *terms.node(conjunct) { (atom, false) } else { (conjunct, true) };
        let (sum, is_equation) = match *terms.node(atom) {
            Node::True => return None,
            Node::NonNegative(sum) => (sum, false),
            Node::Zero(sum) if holds => (sum, true),
            _ => continue,
        };
        let mut sum = terms.polynomial(sum);
        let edge = -sum.remove(&vec![]).unwrap_or_default();
        let sum = terms.sum(sum);
        let limit = limits.entry(sum).or_insert_with(|| terms.bounds(sum).clone());
        if is_equation || !holds {
            limit.high = (&edge - u8::from(!holds)).min(limit.high.clone());
        }
        if holds {
            limit.low = edge.max(limit.low.clone());
        }
        if limit.low > limit.high {
            return None;
        }
    }
    Some(limits)
}

fn has_product(terms: &Terms, formula: Term) -> bool {
    terms.cone(&[formula]).into_iter().any(|term| match terms.node(term) {
        Node::Sum(polynomial) => polynomial.keys().any(|factors| factors.len() > 1),
        Node::Quotient(_, by) | Node::Remainder(_, by) => terms.as_constant(*by).is_none(),
        _ => false,
    })
}

/// Solves `sum == total` for the widest unknown that occurs in it once, with a coefficient of 1 or -1.
fn isolate(terms: &mut Terms, sum: Term, total: &BigInt) -> Option<(Term, Term)> {
    let polynomial = terms.polynomial(sum);
    let occurs_once = |factors: &Vec<Term>| {
        let others: Vec<Term> =
            polynomial.keys().filter(|other| *other != factors).flatten().copied().collect();
        !terms.cone(&others).contains(&factors[0])
    };
    let candidates = polynomial.iter().filter(|(factors, coefficient)| {
        factors.len() == 1
            && terms.unknown_of(factors[0]).is_some()
            && coefficient.abs().is_one()
            && occurs_once(factors)
    });
    let (alone, sign) = candidates.max_by_key(|(factors, _)| terms.bounds(factors[0]).width())?;
    let others = polynomial.iter().filter(|(factors, _)| *factors != alone);
    let mut value: Polynomial =
        others.map(|(factors, coefficient)| (factors.clone(), -coefficient * sign)).collect();
    *value.entry(vec![]).or_default() += total * sign;
    Some((alone[0], terms.sum(value)))
}

fn substitute(terms: &mut Terms, formula: Term, unknown: Term, value: Term) -> Term {
    let mut changed = HashMap::from([(unknown, value)]);
    for term in terms.cone(&[formula]) {
        let node = terms.node(term).clone();
        if !node.operands().iter().any(|operand| changed.contains_key(operand)) {
            continue;
        }
        let new = |operand: Term| changed.get(&operand).copied().unwrap_or(operand);
        let rebuilt = match node {
            Node::True | Node::Flag(_) | Node::Number(_) => term,
            Node::Not(inner) => terms.not(new(inner)),
            Node::And(a, b) => terms.and(new(a), new(b)),
            Node::NonNegative(sum) => terms.sign_test(new(sum), false),
            Node::Zero(sum) => terms.sign_test(new(sum), true),
            Node::Sum(polynomial) => {
                polynomial.into_iter().fold(terms.constant(0), |sum, (factors, coefficient)| {
                    let product = factors.into_iter().fold(terms.constant(coefficient), |product, factor| {
                        terms.multiply(product, new(factor))
                    });
                    terms.add(sum, product)
                })
            }
            Node::Choice(condition, a, b) => terms.choose(new(condition), new(a), new(b)),
            Node::Quotient(a, b) => terms.divide(new(a), new(b)).0,
            Node::Remainder(a, b) => terms.divide(new(a), new(b)).1,
            Node::Bitwise(operator, a, b) => terms.bitwise(operator, new(a), new(b)),
        };
        changed.insert(term, rebuilt);
    }
    changed.get(&formula).copied().unwrap_or(formula)
}
