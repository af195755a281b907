//! Bit-blasting: integers as two's complement words, each as wide as its bounds need.

use super::circuit::{Circuit, GATE_WORK};
use super::term::{Bitwise, Node, Polynomial, Term, Terms};
use super::{Answer, Bounds, Budget, Model, with_stack};
use batsat::Lit;
use num_bigint::BigInt;
use num_traits::{One, Signed};
use std::collections::HashMap;

/// The lowest bit comes first.
#[derive(Clone)]
struct Word {
    bits: Vec<Lit>,
    bounds: Bounds,
}

struct Blaster<'a> {
    terms: &'a Terms,
    budget: &'a mut Budget,
    circuit: Circuit,
    bounds: HashMap<Term, Bounds>,
    truths: HashMap<Term, Lit>,
    words: HashMap<Term, Word>,
}

/// Solves the last term of `cone`, in which divisions are defined, with the unknowns in `ranges`.
pub fn solve(terms: &Terms, cone: &[Term], ranges: &[Bounds], budget: &mut Budget) -> Answer {
    let mut bounds = HashMap::with_capacity(cone.len());
    for &term in cone {
        bounds.insert(term, Bounds::of(terms.node(term), |operand| &bounds[&operand], ranges));
    }
    let (truths, words) = Default::default();
    let mut blaster = Blaster { terms, budget, circuit: Circuit::new(), bounds, truths, words };
    let Some(root) = cone.last().and_then(|&formula| blaster.truth(formula)) else { return Answer::Unknown };
    blaster.circuit.require(&[root]);
    match blaster.circuit.solve(blaster.budget) {
        Some(true) => Answer::Satisfiable(blaster.model(ranges, cone)),
        Some(false) => Answer::Unsatisfiable,
        None => Answer::Unknown,
    }
}

impl Word {
    /// Beyond its width a word repeats its sign.
    fn bit(&self, at: usize) -> Lit {
        self.bits[at.min(self.bits.len() - 1)]
    }
}

/// Each method gives `None` once the budget is spent.
impl Blaster<'_> {
    fn model(&self, ranges: &[Bounds], cone: &[Term]) -> Model {
        let mut model = Model::default();
        for (term, unknown) in cone.iter().filter_map(|&term| Some((term, self.terms.unknown_of(term)?))) {
            let bit = |lit: &Lit| BigInt::from(self.circuit.value(*lit));
            let value = match (self.truths.get(&term), self.words.get(&term)) {
                (Some(lit), _) => bit(lit),
                (_, Some(word)) => {
                    let sign = -bit(&word.bit(usize::MAX));
                    word.bits.iter().rev().fold(sign, |value, lit| 2 * value + bit(lit))
                }
                _ => ranges[unknown].simplest(),
            };
            model.set(self.terms, term, value);
        }
        model
    }

    fn truth(&mut self, term: Term) -> Option<Lit> {
        if let Some(truth) = self.bounds[&term].only() {
            return Some(self.circuit.constant(truth.is_one()));
        } else if let Some(&lit) = self.truths.get(&term) {
            return Some(lit);
        }
        let lit = with_stack(|| match *self.terms.node(term) {
            Node::Not(inner) => Some(!self.truth(inner)?),
            Node::And(a, b) => {
                let (a, b) = (self.truth(a)?, self.truth(b)?);
                Some(self.circuit.and(a, b))
            }
            Node::NonNegative(sum) => self.sides(sum).map(|(left, right)| self.at_least(&left, &right)),
            Node::Zero(sum) => self.sides(sum).map(|(left, right)| self.equal(&left, &right)),
            _ => Some(self.circuit.input()),
        })?;
        self.truths.insert(term, lit);
        Some(lit)
    }

    fn word(&mut self, term: Term) -> Option<Word> {
        let bounds = self.bounds[&term].clone();
        if let Some(value) = bounds.only() {
            return Some(self.constant(value));
        } else if let Some(word) = self.words.get(&term) {
            return Some(word.clone());
        }
        let word =
            with_stack(|| match *self.terms.node(term) {
                Node::Sum(_) => {
                    let (left, right) = self.sides(term)?;
                    let difference = self.add(&left, &right, true);
                    Some(self.build(bounds, |_, at| difference.bit(at)))
                }
                Node::Choice(condition, then, otherwise) => match self.truth(condition)? {
                    lit if lit == self.circuit.truth => self.word(then),
                    lit if lit == !self.circuit.truth => self.word(otherwise),
                    lit => {
                        let (then, otherwise) = (self.word(then)?, self.word(otherwise)?);
                        Some(self.build(bounds, |circuit, at| {
                            circuit.select(lit, then.bit(at), otherwise.bit(at))
                        }))
                    }
                },
                Node::Bitwise(operator, a, b) => {
                    let (a, b) = (self.word(a)?, self.word(b)?);
                    let gate = match operator {
                        Bitwise::And => Circuit::and,
                        Bitwise::Or => Circuit::or,
                        Bitwise::Xor => Circuit::xor,
                    };
                    Some(self.build(bounds, |circuit, at| gate(circuit, a.bit(at), b.bit(at))))
                }
                // A quotient or a remainder is as free as an unknown, until its definition binds it.
                _ => Some(self.free(bounds)),
            })?;
        self.words.insert(term, word.clone());
        self.circuit.pay(self.budget).then_some(word)
    }

    /// What a sum adds, and what it takes away. Comparing them is cheaper than subtracting.
    fn sides(&mut self, sum: Term) -> Option<(Word, Word)> {
        let polynomial: Polynomial = self.terms.polynomial(sum);
        let mut sides = [(); 2].map(|()| self.constant(&BigInt::ZERO));
        for (factors, coefficient) in polynomial.iter().rev() {
            let mut product = self.constant(&BigInt::one());
            for &factor in factors {
                let factor = self.word(factor)?;
                product = self.multiply(&factor, &product)?;
            }
            let product = self.multiply(&product, &self.constant(&coefficient.abs()))?;
            let side = &mut sides[usize::from(coefficient.is_negative())];
            *side = self.add(side, &product, false);
        }
        Some(sides.into())
    }

    fn constant(&self, value: &BigInt) -> Word {
        let bounds = Bounds::exactly(value.clone());
        Word {
            bits: (0..bounds.width()).map(|at| self.circuit.constant(value.bit(at as u64))).collect(),
            bounds,
        }
    }

    fn build(&mut self, bounds: Bounds, mut bit: impl FnMut(&mut Circuit, usize) -> Lit) -> Word {
        let is_natural = !bounds.low.is_negative();
        let mut bits: Vec<Lit> =
            (0..bounds.width() - usize::from(is_natural)).map(|at| bit(&mut self.circuit, at)).collect();
        bits.extend(is_natural.then_some(!self.circuit.truth));
        Word { bits, bounds }
    }

    fn free(&mut self, bounds: Bounds) -> Word {
        let (low, high) = (self.constant(&bounds.low), self.constant(&bounds.high));
        let word = self.build(bounds, |circuit, _| circuit.input());
        for in_range in [self.at_least(&word, &low), self.at_least(&high, &word)] {
            self.circuit.require(&[in_range]);
        }
        word
    }

    fn add(&mut self, a: &Word, b: &Word, subtracts: bool) -> Word {
        let bounds = a.bounds.plus(&b.bounds.scaled(&BigInt::from(if subtracts { -1 } else { 1 })));
        let mut carry = self.circuit.constant(subtracts);
        self.build(bounds, |circuit, at| {
            full_add(circuit, a.bit(at), if subtracts { !b.bit(at) } else { b.bit(at) }, &mut carry)
        })
    }

    /// Long multiplication, in which the row of the sign bit is subtracted.
    fn multiply(&mut self, a: &Word, b: &Word) -> Option<Word> {
        let bounds = a.bounds.times(&b.bounds);
        let (width, falsity) = (bounds.width(), !self.circuit.truth);
        let mut total = vec![falsity; width];
        for (shift, &bit) in b.bits.iter().enumerate().filter(|(_, bit)| **bit != falsity) {
            let subtracts = shift + 1 == b.bits.len();
            let mut carry = self.circuit.constant(subtracts);
            for (at, sum) in total.iter_mut().skip(shift).enumerate() {
                let addend = self.circuit.and(bit, a.bit(at));
                *sum =
                    full_add(&mut self.circuit, *sum, if subtracts { !addend } else { addend }, &mut carry);
            }
            (self.circuit.pay(self.budget) && self.budget.spend(GATE_WORK + width)).then_some(())?;
        }
        Some(self.build(bounds, |_, at| total[at]))
    }

    /// The highest bit in which they differ decides.
    fn at_least(&mut self, a: &Word, b: &Word) -> Lit {
        let width = a.bits.len().max(b.bits.len());
        (0..width).fold(self.circuit.truth, |below, at| {
            let differ = self.circuit.xor(a.bit(at), b.bit(at));
            self.circuit.select(differ, if at + 1 == width { b.bit(at) } else { a.bit(at) }, below)
        })
    }

    fn equal(&mut self, a: &Word, b: &Word) -> Lit {
        (0..a.bits.len().max(b.bits.len())).fold(self.circuit.truth, |below, at| {
            let differ = self.circuit.xor(a.bit(at), b.bit(at));
            self.circuit.and(below, !differ)
        })
    }
}

fn full_add(circuit: &mut Circuit, a: Lit, b: Lit, carry: &mut Lit) -> Lit {
    let differ = circuit.xor(a, b);
    let sum = circuit.xor(differ, *carry);
    *carry = circuit.select(differ, *carry, if b.var() == circuit.truth.var() { b } else { a });
    sum
}
