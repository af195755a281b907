//! Formulas in SMT-LIB 2, for any other solver to check.

use super::term::{Bitwise, Node, Term, Terms};
use crate::base::words::join;
use num_bigint::BigInt;
use num_traits::{One, Signed};
use std::collections::{HashMap, HashSet};

/// A longer term is given a name, so that the text grows no faster than the formula.
const LONGEST_INLINE: usize = 70;

const DIVISION: &str = "; Python's // and %. The formula rules out a divisor of 0 wherever it matters.
(define-fun floor-div ((a Int) (b Int)) Int (ite (= b 0) 0 (ite (> b 0) (div a b) (div (- a) (- b)))))
(define-fun floor-mod ((a Int) (b Int)) Int (ite (= b 0) a (ite (> b 0) (mod a b) (- (mod (- a) (- b))))))
";

impl Terms {
    /// A script that asks of each formula in turn whether it can hold. Each has a comment above it.
    pub fn smtlib(&self, queries: &[(String, Term)]) -> String {
        let cone = self.cone(&queries.iter().map(|(_, formula)| *formula).collect::<Vec<_>>());
        let mut script = String::from("(set-logic ALL)\n");
        if cone.iter().any(|&term| matches!(self.node(term), Node::Quotient(..) | Node::Remainder(..))) {
            script += DIVISION;
        }
        let (mut texts, mut taken, mut defined) = (HashMap::new(), HashSet::new(), 0);
        for term in cone {
            let sort = if self.node(term).is_truth() { "Bool" } else { "Int" };
            let mut text = self.expression(term, &texts);
            if let Some(unknown) = self.unknown_of(term) {
                // The prefix keeps a name such as `div` or `abs` apart from the standard's own.
                let name = self.names[unknown].replace(['|', '\\'], "");
                let mut names = (1..)
                    .map(|copy| if copy == 1 { format!("|${name}|") } else { format!("|${name} {copy}|") });
                text = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
                if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !text.contains(' ') {
                    text = text.replace('|', "");
                }
                script += &format!("(declare-const {text} {sort})\n");
                if sort == "Int" {
                    let range = &self.ranges[unknown];
                    script +=
                        &format!("(assert (<= {} {text} {}))\n", numeral(&range.low), numeral(&range.high));
                }
            } else if text.len() > LONGEST_INLINE {
                defined += 1;
                script += &format!("(define-fun t{defined} () {sort} {text})\n");
                text = format!("t{defined}");
            }
            texts.insert(term, text);
        }
        for (comment, formula) in queries {
            let comment = comment.replace(char::is_control, " ");
            let query = format!("(assert {})\n(check-sat)\n", texts[formula]);
            let query = if queries.len() == 1 { query } else { format!("(push 1)\n{query}(pop 1)\n") };
            script += &format!("\n; {comment}\n{query}");
        }
        script
    }

    fn expression(&self, term: Term, texts: &HashMap<Term, String>) -> String {
        let node = self.node(term);
        let applied = |function: &str| {
            format!("({function} {})", join(node.operands().iter().map(|operand| &texts[operand]), " "))
        };
        // What a sum adds, and what it takes away.
        let side = |sum: Term, is_negative: bool| {
            let polynomial = self.polynomial(sum);
            let products =
                polynomial.iter().rev().filter(|(_, coefficient)| coefficient.is_negative() == is_negative);
            let product = |(factors, coefficient): (&Vec<Term>, &BigInt)| {
                let number = Some(coefficient.abs())
                    .filter(|number| !number.is_one())
                    .map(|number| number.to_string());
                fold(
                    "*",
                    "1",
                    number.into_iter().chain(factors.iter().map(|factor| texts[factor].clone())).collect(),
                )
            };
            fold("+", "0", products.map(product).collect())
        };
        match *node {
            Node::True => "true".into(),
            Node::Flag(_) | Node::Number(_) => String::new(),
            Node::Not(Term::TRUE) => "false".into(),
            Node::Not(_) => applied("not"),
            Node::And(..) => applied("and"),
            Node::NonNegative(sum) => format!("(>= {} {})", side(sum, false), side(sum, true)),
            Node::Zero(sum) => format!("(= {} {})", side(sum, false), side(sum, true)),
            Node::Sum(_) => match (side(term, false), side(term, true)) {
                (added, taken) if taken == "0" => added,
                (added, taken) if added == "0" => format!("(- {taken})"),
                (added, taken) => format!("(- {added} {taken})"),
            },
            Node::Choice(..) => applied("ite"),
            Node::Quotient(..) => applied("floor-div"),
            Node::Remainder(..) => applied("floor-mod"),
            Node::Bitwise(operator, a, b) => {
                let width = self.bounds(a).width().max(self.bounds(b).width());
                let function = match operator {
                    Bitwise::And => "bvand",
                    Bitwise::Or => "bvor",
                    Bitwise::Xor => "bvxor",
                };
                let [a, b] = [a, b].map(|operand| format!("((_ int2bv {width}) {})", texts[&operand]));
                let half = BigInt::one() << (width - 1);
                format!("(- (bv2nat (bvxor ({function} {a} {b}) (_ bv{half} {width}))) {half})")
            }
        }
    }
}

fn numeral(value: &BigInt) -> String {
    if value.is_negative() { format!("(- {})", value.abs()) } else { value.to_string() }
}

fn fold(function: &str, neutral: &str, mut operands: Vec<String>) -> String {
    match operands.len() {
        0 => neutral.into(),
        1 => operands.remove(0),
        _ => format!("({function} {})", operands.join(" ")),
    }
}
