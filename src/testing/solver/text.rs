//! Terms as Python expressions, as near as can be to how the program wrote them.

use super::Relation;
use super::term::{Bitwise, Node, Polynomial, Term, Terms};
use num_traits::{One, Signed};

/// A term with more parts than this is not written out.
const MOST_PARTS: usize = 300;

#[derive(Debug, Clone)]
pub(super) enum Spelling {
    Compared(Term, Relation, Term),
    /// The conjunction arose as the opposite of an `or`.
    Neither,
    /// Such as `abs(x)`.
    Called(String),
    /// A truth value, and its opposite.
    Stated(String, String),
}

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Atom,
}

struct Writer<'a> {
    terms: &'a Terms,
    parts_left: usize,
}

impl Terms {
    /// The term in Python, unless it is too long to read.
    pub fn python(&self, term: Term) -> Option<String> {
        Writer { terms: self, parts_left: MOST_PARTS }.at(term, Level::Conditional)
    }

    /// A truth value or its opposite, fit to stand beside an `and`.
    pub fn python_conjunct(&self, term: Term, holds: bool) -> Option<String> {
        Writer { terms: self, parts_left: MOST_PARTS }.signed_at(term, holds, Level::And)
    }

    /// Has an integer written as a call or a subscript, in place of how it is worked out.
    pub fn call(&mut self, term: Term, text: String) {
        if self.unknown_of(term).is_none() && self.as_constant(term).is_none() {
            self.spellings.entry(term).or_insert(Spelling::Called(text));
        }
    }

    /// Has a truth value, and its opposite, written as these comparisons.
    pub fn state(&mut self, term: Term, holds: String, fails: String) {
        match *self.node(term) {
            Node::True => {}
            Node::Not(inner) => self.state(inner, fails, holds),
            _ => drop(self.spellings.entry(term).or_insert(Spelling::Stated(holds, fails))),
        }
    }
}

impl Writer<'_> {
    fn at(&mut self, term: Term, least: Level) -> Option<String> {
        self.signed_at(term, true, least)
    }

    fn signed_at(&mut self, term: Term, holds: bool, least: Level) -> Option<String> {
        let (text, level) = self.write(term, holds)?;
        Some(if level < least { format!("({text})") } else { text })
    }

    /// The term, or for a truth value that does not hold, its opposite.
    fn write(&mut self, term: Term, holds: bool) -> Option<(String, Level)> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        let terms = self.terms;
        Some(match (terms.node(term), terms.spellings.get(&term)) {
            (Node::True, _) => (if holds { "True" } else { "False" }.into(), Level::Atom),
            (&Node::Not(inner), _) => self.write(inner, !holds)?,
            (_, Some(Spelling::Called(text))) => (text.clone(), Level::Atom),
            (_, Some(Spelling::Stated(yes, no))) => (if holds { yes } else { no }.clone(), Level::Comparison),
            (_, Some(&Spelling::Compared(a, relation, b))) => self.comparison(a, relation, Some(b), holds)?,
            (&Node::NonNegative(sum), _) => self.comparison(sum, Relation::AtLeast, None, holds)?,
            (&Node::Zero(sum), _) => self.comparison(sum, Relation::Equal, None, holds)?,
            (&Node::And(a, b), Some(Spelling::Neither)) if !holds => {
                let (a, b) = (self.signed_at(a, false, Level::Or)?, self.signed_at(b, false, Level::Or)?);
                (format!("{a} or {b}"), Level::Or)
            }
            (Node::And(..), Some(Spelling::Neither)) => {
                (format!("not ({})", self.write(term, false)?.0), Level::Not)
            }
            (_, _) if !holds => (format!("not {}", self.at(term, Level::Atom)?), Level::Not),
            (&Node::And(a, b), _) => {
                (format!("{} and {}", self.at(a, Level::And)?, self.at(b, Level::And)?), Level::And)
            }
            (&(Node::Flag(unknown) | Node::Number(unknown)), _) => {
                (terms.names[unknown].clone(), Level::Atom)
            }
            (Node::Sum(polynomial), _) => self.sum(polynomial)?,
            (&Node::Choice(condition, a, b), _) => {
                let (a, condition) = (self.at(a, Level::Or)?, self.at(condition, Level::Or)?);
                (format!("{a} if {condition} else {}", self.at(b, Level::Conditional)?), Level::Conditional)
            }
            (&Node::Quotient(a, b), _) => (self.binary(a, "//", b)?, Level::Product),
            (&Node::Remainder(a, b), _) => (self.binary(a, "%", b)?, Level::Product),
            (&Node::Bitwise(operator, a, b), _) => {
                let symbol = match operator {
                    Bitwise::And => "&",
                    Bitwise::Or => "|",
                    Bitwise::Xor => "^",
                };
                (self.binary(a, symbol, b)?, Level::Bitwise)
            }
        })
    }

    fn binary(&mut self, a: Term, symbol: &str, b: Term) -> Option<String> {
        Some(format!("{} {symbol} {}", self.at(a, Level::Product)?, self.at(b, Level::Atom)?))
    }

    fn comparison(
        &mut self,
        a: Term,
        relation: Relation,
        b: Option<Term>,
        holds: bool,
    ) -> Option<(String, Level)> {
        let symbol = if holds { relation } else { relation.opposite() }.symbol();
        let (a, b) = (self.at(a, Level::Sum)?, b.map_or(Some("0".into()), |b| self.at(b, Level::Sum))?);
        Some((format!("{a} {symbol} {b}"), Level::Comparison))
    }

    fn sum(&mut self, polynomial: &Polynomial) -> Option<(String, Level)> {
        let mut products: Vec<_> = polynomial.iter().collect();
        products.sort_by_key(|(factors, _)| factors.is_empty());
        let first_positive = products.iter().position(|(_, coefficient)| coefficient.is_positive());
        products[..first_positive.map_or(0, |at| at + 1)].rotate_right(usize::from(first_positive.is_some()));
        let mut text = String::new();
        for (factors, coefficient) in &products {
            let is_alone = factors.len() == 1
                && coefficient.abs().is_one()
                && (coefficient.is_one() || !text.is_empty());
            let mut parts: Vec<String> = Vec::from_iter(
                (factors.is_empty() || !coefficient.abs().is_one()).then(|| coefficient.abs().to_string()),
            );
            for &factor in *factors {
                parts.push(self.at(factor, if is_alone { Level::Product } else { Level::Atom })?);
            }
            text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())]
                [usize::from(coefficient.is_negative())];
            text += &parts.join(" * ");
        }
        Some(match products[..] {
            [] => ("0".into(), Level::Atom),
            [(factors, _)] => (text, if factors.is_empty() { Level::Atom } else { Level::Product }),
            _ => (text, Level::Sum),
        })
    }
}
