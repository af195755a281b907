//! Integer terms, kept as polynomials, and comparisons of them.

use super::term::{Bitwise, Node, Polynomial, Term, Terms};
use super::text::Spelling;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// A product with more terms than this is not multiplied out.
const MOST_EXPANDED: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
        }
    }

    pub fn symbol(self) -> &'static str {
        ["<", "<=", "==", "!=", ">=", ">"][self as usize]
    }
}

impl Terms {
    pub fn constant(&mut self, value: impl Into<BigInt>) -> Term {
        self.sum([(vec![], value.into())].into())
    }

    pub fn as_constant(&self, term: Term) -> Option<&BigInt> {
        let is_constant = matches!(self.node(term), Node::Sum(sum) if sum.keys().all(Vec::is_empty));
        is_constant.then(|| &self.bounds(term).low)
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.add_multiple(a, b, 1)
    }

    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.add_multiple(a, b, -1)
    }

    pub fn offset(&mut self, a: Term, by: impl Into<BigInt>) -> Term {
        let by = self.constant(by);
        self.add(a, by)
    }

    pub fn negate(&mut self, a: Term) -> Term {
        let zero = self.constant(0);
        self.subtract(zero, a)
    }

    fn add_multiple(&mut self, a: Term, b: Term, times: i8) -> Term {
        let mut sum = self.polynomial(a);
        for (factors, coefficient) in self.polynomial(b) {
            *sum.entry(factors).or_default() += coefficient * times;
        }
        self.sum(sum)
    }

    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        let (mut left, mut right) = (self.polynomial(a), self.polynomial(b));
        if left.len().min(right.len()) > 1 && left.len() * right.len() > MOST_EXPANDED {
            [left, right] = [a, b].map(|whole| [(vec![whole], BigInt::one())].into());
        }
        let mut product = Polynomial::new();
        for (first, second) in left.iter().flat_map(|first| right.iter().map(move |second| (first, second))) {
            let mut factors = [&first.0[..], second.0].concat();
            factors.sort_unstable();
            *product.entry(factors).or_default() += first.1 * second.1;
        }
        self.sum(product)
    }

    /// Python's `//` and `%`. A divisor of 0, which the caller rules out, gives 0 and `a`.
    pub fn divide(&mut self, a: Term, b: Term) -> (Term, Term) {
        let Some(divisor) = self.as_constant(b).cloned() else {
            return (self.intern(Node::Quotient(a, b)), self.intern(Node::Remainder(a, b)));
        };
        if divisor.is_zero() {
            return (b, a);
        }
        // Multiples of the divisor divide exactly, and leave the remainder as it is.
        let (mut whole, rest): (Polynomial, Polynomial) =
            self.polynomial(a).into_iter().partition(|(_, coefficient)| coefficient.is_multiple_of(&divisor));
        whole.values_mut().for_each(|coefficient| *coefficient /= &divisor);
        let (whole, rest) = (self.sum(whole), self.sum(rest));
        let bounds = self.bounds(rest);
        let (quotient, remainder) = match bounds.low.div_floor(&divisor) {
            only if only == bounds.high.div_floor(&divisor) => {
                (self.constant(only.clone()), self.offset(rest, -only * divisor))
            }
            _ => (self.intern(Node::Quotient(rest, b)), self.intern(Node::Remainder(rest, b))),
        };
        (self.add(whole, quotient), remainder)
    }

    pub fn bitwise(&mut self, operator: Bitwise, a: Term, b: Term) -> Term {
        match self.as_constant(a).zip(self.as_constant(b)) {
            Some((a, b)) => self.constant(operator.apply(a, b)),
            None => self.intern(Node::Bitwise(operator, a.min(b), a.max(b))),
        }
    }

    /// `then if condition else otherwise`, for integers.
    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match *self.node(condition) {
            _ if then == otherwise => return then,
            Node::True => return then,
            Node::Not(opposite) => return self.choose(opposite, otherwise, then),
            _ => {}
        }
        // What both sides add stays outside, where it can cancel.
        let other = self.polynomial(otherwise);
        let mut common = self.polynomial(then);
        common.retain(|factors, coefficient| !factors.is_empty() && other.get(factors) == Some(coefficient));
        let common = self.sum(common);
        let choice = Node::Choice(condition, self.subtract(then, common), self.subtract(otherwise, common));
        let choice = self.intern(choice);
        self.add(common, choice)
    }

    /// 1 for true and 0 for false.
    pub fn count(&mut self, truth: Term) -> Term {
        let (one, zero) = (self.constant(1), self.constant(0));
        self.choose(truth, one, zero)
    }

    /// A comparison, or its truth where the ranges settle it.
    pub fn compare(&mut self, a: Term, relation: Relation, b: Term) -> Term {
        let comparison = self.compare_as_written(a, relation, b);
        self.bounds(comparison).only().map_or(comparison, |truth| Term::truth(truth.is_one()))
    }

    pub fn compare_with(&mut self, a: Term, relation: Relation, b: impl Into<BigInt>) -> Term {
        let b = self.constant(b);
        self.compare(a, relation, b)
    }

    /// A comparison that stays one even where the ranges settle it, so that it can be shown.
    pub fn compare_as_written(&mut self, a: Term, relation: Relation, b: Term) -> Term {
        let (holds, opposite) = match relation {
            Relation::AtLeast | Relation::Less => (self.subtract(a, b), relation == Relation::Less),
            Relation::AtMost | Relation::Greater => (self.subtract(b, a), relation == Relation::Greater),
            Relation::Equal | Relation::Unequal => (self.subtract(a, b), relation == Relation::Unequal),
        };
        let holds = self.sign_test(holds, matches!(relation, Relation::Equal | Relation::Unequal));
        let comparison = if opposite { self.not(holds) } else { holds };
        let (atom, relation) = match *self.node(comparison) {
            Node::Not(atom) => (atom, relation.opposite()),
            _ => (comparison, relation),
        };
        self.spellings.entry(atom).or_insert(Spelling::Compared(a, relation, b));
        comparison
    }

    /// `sum == 0` or `sum >= 0`, in lowest terms and with a positive leading coefficient.
    pub(super) fn sign_test(&mut self, sum: Term, is_equation: bool) -> Term {
        let mut sum = self.polynomial(sum);
        let constant = sum.remove(&vec![]).unwrap_or_default();
        let Some(is_reversed) = sum.values().next().map(Signed::is_negative) else {
            return Term::truth(if is_equation { constant.is_zero() } else { !constant.is_negative() });
        };
        let divisor = sum.values().fold(BigInt::zero(), |divisor, coefficient| divisor.gcd(coefficient));
        let (constant, left_over) = constant.div_mod_floor(&divisor);
        if is_equation && !left_over.is_zero() {
            return Term::FALSE;
        }
        sum.values_mut().for_each(|coefficient| *coefficient /= &divisor);
        // Among integers, `-p >= 0` is the opposite of `p - 1 >= 0`.
        let is_opposite = is_reversed && !is_equation;
        sum.insert(vec![], constant + u8::from(is_opposite));
        if is_reversed {
            sum.values_mut().for_each(|coefficient| *coefficient *= -1);
        }
        let sum = self.sum(sum);
        let atom = self.intern(if is_equation { Node::Zero(sum) } else { Node::NonNegative(sum) });
        if is_opposite { self.not(atom) } else { atom }
    }

    /// The formula, and what ties each quotient and remainder in it to its operands.
    pub(super) fn with_divisions_defined(&mut self, formula: Term) -> Term {
        self.cone(&[formula]).into_iter().fold(formula, |so_far, term| {
            let (Node::Quotient(a, b) | Node::Remainder(a, b)) = *self.node(term) else { return so_far };
            let (quotient, remainder) =
                (self.intern(Node::Quotient(a, b)), self.intern(Node::Remainder(a, b)));
            let product = self.multiply(quotient, b);
            let (total, zero) = (self.add(product, remainder), self.constant(0));
            let mut definition = self.compare(total, Relation::Equal, a);
            for (sign, conclusions) in [
                (
                    Relation::Greater,
                    &[(remainder, Relation::AtLeast, zero), (remainder, Relation::Less, b)][..],
                ),
                (Relation::Less, &[(remainder, Relation::AtMost, zero), (remainder, Relation::Greater, b)]),
                (Relation::Equal, &[(quotient, Relation::Equal, zero)]),
            ] {
                for &(left, relation, right) in conclusions {
                    let (case, conclusion) =
                        (self.compare(b, sign, zero), self.compare(left, relation, right));
                    let rule = self.implies(case, conclusion);
                    definition = self.and(definition, rule);
                }
            }
            self.and(so_far, definition)
        })
    }

    pub(super) fn polynomial(&self, term: Term) -> Polynomial {
        match self.node(term) {
            Node::Sum(polynomial) => polynomial.clone(),
            _ => [(vec![term], BigInt::one())].into(),
        }
    }

    pub(super) fn sum(&mut self, mut polynomial: Polynomial) -> Term {
        polynomial.retain(|_, coefficient| !coefficient.is_zero());
        match polynomial.first_key_value() {
            Some((factors, coefficient))
                if polynomial.len() == 1 && factors.len() == 1 && coefficient.is_one() =>
            {
                factors[0]
            }
            _ => self.intern(Node::Sum(polynomial)),
        }
    }
}

impl Bitwise {
    pub(super) fn apply(self, a: &BigInt, b: &BigInt) -> BigInt {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}
