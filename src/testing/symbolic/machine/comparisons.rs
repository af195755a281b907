//! Equality, order, identity and membership.

use super::value::Items;
use super::{Machine, Value};
use crate::python::tree::{CmpOp, Expr};
use crate::testing::solver::{Relation, Term};

/// A list can hold itself.
const DEEPEST: usize = 12;

impl Machine<'_> {
    /// A guide keeps a comparison that the ranges settle, so that its other side shows as infeasible.
    pub(super) fn compare(&mut self, a: Term, relation: Relation, b: Term) -> Term {
        if self.guide.is_some() {
            self.terms.compare_as_written(a, relation, b)
        } else {
            self.terms.compare(a, relation, b)
        }
    }

    pub(super) fn comparison(&mut self, left: &Value, operator: CmpOp, right: &Value) -> Term {
        let is_identity = matches!(operator, CmpOp::Is | CmpOp::IsNot);
        let compare = |m: &mut Self, left: &Value, right: &Value| {
            let relation = match operator {
                CmpOp::Lt => Some(Relation::Less),
                CmpOp::LtE => Some(Relation::AtMost),
                CmpOp::Gt => Some(Relation::Greater),
                CmpOp::GtE => Some(Relation::AtLeast),
                _ => None,
            };
            let holds = match (operator, relation) {
                (_, Some(relation)) => m.ordered(left, relation, right),
                (CmpOp::Eq | CmpOp::NotEq, _) => m.equal(left, right),
                (CmpOp::In | CmpOp::NotIn, _) => m.contains(right, left),
                _ => m.identical(left, right),
            };
            let operands = [left.clone(), right.clone()];
            let rebuild = |mut operands: Vec<Expr>| {
                Expr::Compare(Box::new(operands.remove(0)), vec![(operator, operands.remove(0))])
            };
            let is_sequence = matches!(right, Value::List(_) | Value::Tuple(_));
            match holds {
                Some(holds) if matches!(operator, CmpOp::NotEq | CmpOp::NotIn | CmpOp::IsNot) => {
                    Value::Bool(m.terms.not(holds))
                }
                Some(holds) => Value::Bool(holds),
                None if is_identity => m.lose("`is` on these values"),
                None if is_sequence || matches!(operator, CmpOp::Eq | CmpOp::NotEq) => {
                    m.outside("this comparison", &operands, rebuild)
                }
                None => m.beyond("this comparison", &operands, rebuild),
            }
        };
        Self::as_truth(&match is_identity {
            true => self
                .each_case(left, &mut |m, left| m.each_case(right, &mut |m, right| compare(m, left, right))),
            false => self.each_pair(left, right, compare),
        })
    }

    /// Whether equal integers or strings are one object is up to the interpreter.
    fn identical(&mut self, a: &Value, b: &Value) -> Option<Term> {
        match (a, b) {
            (Value::Bool(_), Value::Bool(_)) => self.equal(a, b),
            (Value::None | Value::Bool(_) | Value::List(_), _)
            | (_, Value::None | Value::Bool(_) | Value::List(_)) => Some(Term::truth(a == b)),
            _ => None,
        }
    }

    /// Sequences of numbers compare by their first difference.
    fn ordered(&mut self, a: &Value, relation: Relation, b: &Value) -> Option<Term> {
        if let (Value::List(_), Value::List(_)) | (Value::Tuple(_), Value::Tuple(_)) = (a, b) {
            let (a, b) = self.items(a).zip(self.items(b))?;
            let by_length = self.terms.compare(a.length, relation, b.length);
            return a.values.iter().zip(&b.values).enumerate().try_rfold(by_length, |later, (at, (x, y))| {
                let (x, y) = self.number(x).zip(self.number(y))?;
                let (holds, ties) =
                    (self.terms.compare(x, relation, y), self.terms.compare(x, Relation::Equal, y));
                let inside = [self.is_inside(&a, at), self.is_inside(&b, at)];
                let (both, here) = (self.terms.all(inside), self.terms.either(ties, later, holds));
                Some(self.terms.either(both, here, by_length))
            });
        }
        let (a, b) = self.number(a).zip(self.number(b))?;
        Some(self.compare(a, relation, b))
    }

    pub fn are_equal(&mut self, a: &Value, b: &Value) -> Term {
        self.comparison(a, CmpOp::Eq, b)
    }

    /// Python's `==`, where it can be put as a formula.
    pub(super) fn equal(&mut self, a: &Value, b: &Value) -> Option<Term> {
        self.equal_within(a, b, DEEPEST)
    }

    fn equal_within(&mut self, a: &Value, b: &Value, depth: usize) -> Option<Term> {
        self.budget.spend(8).then_some(())?;
        let is_known = |value: &Value| value.is_plain() || matches!(value, Value::Str(_));
        match (a, b) {
            (Value::Either(cases), other) | (other, Value::Either(cases)) => {
                cases.iter().try_fold(Term::FALSE, |so_far, (when, case)| {
                    let equal = self.equal_within(case, other, depth)?;
                    let here = self.terms.and(*when, equal);
                    Some(self.terms.or(so_far, here))
                })
            }
            (&Value::Bool(a), &Value::Bool(b)) => {
                let differ = self.terms.differ(a, b);
                Some(self.terms.not(differ))
            }
            (Value::Bool(_) | Value::Int(_), Value::Bool(_) | Value::Int(_)) => {
                self.ordered(a, Relation::Equal, b)
            }
            (Value::List(_), Value::List(_)) | (Value::Tuple(_), Value::Tuple(_)) => {
                let (a, b) = self.items(a).zip(self.items(b))?;
                let mut equal = self.terms.compare(a.length, Relation::Equal, b.length);
                for (at, (x, y)) in a.values.iter().zip(&b.values).enumerate() {
                    let (inside, same) =
                        (self.is_inside(&b, at), self.equal_within(x, y, depth.checked_sub(1)?)?);
                    let here = self.terms.implies(inside, same);
                    equal = self.terms.and(equal, here);
                }
                Some(equal)
            }
            (Value::Float(a), Value::Float(b)) => Some(Term::truth(a == b)),
            (Value::Unbound, _) | (_, Value::Unbound) => Some(Term::FALSE),
            (Value::None, Value::Float(_) | Value::Worded(_))
            | (Value::Float(_) | Value::Worded(_), Value::None) => Some(Term::FALSE),
            _ => (is_known(a) && is_known(b)).then(|| Term::truth(a == b)),
        }
    }

    fn contains(&mut self, container: &Value, item: &Value) -> Option<Term> {
        if let Value::Range(start, stop, step) = *container {
            let (item, by) = (self.number(item)?, self.terms.constant(step));
            let (from, short_of) = if step > 0 {
                (Relation::AtLeast, Relation::Less)
            } else {
                (Relation::AtMost, Relation::Greater)
            };
            let distance = self.terms.subtract(item, start);
            let off_step = self.terms.divide(distance, by).1;
            let is_on_step = self.terms.compare_with(off_step, Relation::Equal, 0);
            let conditions =
                [self.compare(item, from, start), self.compare(item, short_of, stop), is_on_step];
            return Some(self.terms.all(conditions));
        }
        let items = self.items(container)?;
        let matches = self.matches(&items, item)?;
        let found = self.terms.any(matches);
        if let (Some(list), &Value::Int(item)) = (&items.name, item)
            && let Some(item) = self.text(item)
        {
            let item = if item.contains(" if ") { format!("({item})") } else { item };
            self.terms.state(found, format!("{item} in {list}"), format!("{item} not in {list}"));
        }
        Some(found)
    }

    /// For each position, whether it holds this item.
    pub(super) fn matches(&mut self, items: &Items, item: &Value) -> Option<Vec<Term>> {
        let holds_it = |(at, value): (usize, &Value)| {
            let (inside, equal) = (self.is_inside(items, at), self.equal(value, item)?);
            Some(self.terms.and(inside, equal))
        };
        items.values.iter().enumerate().map(holds_it).collect()
    }
}
