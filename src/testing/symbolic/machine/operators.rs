//! Arithmetic, with Python's floor division and unbounded integers.

use super::{Machine, Value};
use crate::python::tree::{Expr, Operator, UnaryOp};
use crate::testing::solver::{Bitwise, Relation, Term};

/// In bits. Text for an integer of this size cannot exceed Python's limit on digits either.
const WIDEST: usize = 2048;
const HIGHEST_POWER: i64 = 128;

impl Machine<'_> {
    pub(super) fn checked(&mut self, number: Term) -> Value {
        if self.terms.bounds(number).width() > WIDEST {
            self.lose("so large a number")
        } else {
            Value::Int(number)
        }
    }

    pub(super) fn unary(&mut self, operator: UnaryOp, operand: &Value) -> Value {
        let Some(number) = self.number(operand) else {
            let rebuild = |mut operands: Vec<Expr>| Expr::Unary(operator, Box::new(operands.remove(0)));
            return self.beyond("this operator", std::slice::from_ref(operand), rebuild);
        };
        let negated = self.terms.negate(number);
        Value::Int(match operator {
            UnaryOp::USub => negated,
            UnaryOp::Invert => self.terms.offset(negated, -1),
            _ => number,
        })
    }

    pub(super) fn binary(&mut self, left: &Value, operator: Operator, right: &Value) -> Value {
        self.each_pair(left, right, |m, left, right| {
            let (operands, what) =
                ([left.clone(), right.clone()], format!("`{}` on these values", operator.as_str()));
            let rebuild = |mut operands: Vec<Expr>| {
                Expr::Binary(Box::new(operands.remove(0)), operator, Box::new(operands.remove(0)))
            };
            let is_text = |value: &Value| matches!(value, Value::Str(_) | Value::Worded(_));
            match (left, operator, right, m.number(left), m.number(right)) {
                (&Value::Bool(a), Operator::BitAnd, &Value::Bool(b), ..) => Value::Bool(m.terms.and(a, b)),
                (&Value::Bool(a), Operator::BitOr, &Value::Bool(b), ..) => Value::Bool(m.terms.or(a, b)),
                (&Value::Bool(a), Operator::BitXor, &Value::Bool(b), ..) => Value::Bool(m.terms.differ(a, b)),
                (.., Some(a), Some(b)) => match m.arithmetic(a, operator, b) {
                    Some(number) => m.checked(number),
                    None => m.outside(
                        if operator == Operator::Div { "a float" } else { &what },
                        &operands,
                        rebuild,
                    ),
                },
                (Value::List(_), Operator::Add, Value::List(_), ..)
                | (Value::Tuple(_), Operator::Add, Value::Tuple(_), ..) => {
                    let joined = m.items(left).zip(m.items(right)).map(|(a, b)| m.concatenated(&a, &b));
                    joined.map_or(Value::Unbound, |items| m.like(left, items))
                }
                (sequence @ (Value::List(_) | Value::Tuple(_)), Operator::Mult, _, _, Some(times))
                | (_, Operator::Mult, sequence @ (Value::List(_) | Value::Tuple(_)), Some(times), _) => {
                    match m.repeated(sequence, times) {
                        Some(items) => m.like(sequence, items),
                        None => m.outside("a list of unknown length", &operands, rebuild),
                    }
                }
                _ if operator == Operator::Add && is_text(left) && is_text(right) => {
                    m.worded(&operands, rebuild)
                }
                _ => m.beyond(&what, &operands, rebuild),
            }
        })
    }

    /// `None` where the result may not be an integer of a known size.
    pub(super) fn arithmetic(&mut self, a: Term, operator: Operator, b: Term) -> Option<Term> {
        Some(match operator {
            Operator::Add => self.terms.add(a, b),
            Operator::Sub => self.terms.subtract(a, b),
            Operator::Mult => self.terms.multiply(a, b),
            Operator::FloorDiv | Operator::Mod => {
                let is_zero = self.terms.compare_with(b, Relation::Equal, 0);
                self.raise_if(is_zero, "ZeroDivisionError");
                let (quotient, remainder) = self.terms.divide(a, b);
                if operator == Operator::Mod { remainder } else { quotient }
            }
            Operator::Pow => self.power(a, b)?,
            Operator::LShift | Operator::RShift => {
                let (two, is_negative) =
                    (self.terms.constant(2), self.terms.compare_with(b, Relation::Less, 0));
                self.raise_if(is_negative, "ValueError");
                let zero = self.terms.constant(0);
                let places = self.terms.choose(is_negative, zero, b);
                let high = self.terms.bounds(places).high.clone();
                self.powers_up_to(two, places, high.try_into().ok()?, |m, power| match operator {
                    Operator::LShift => m.terms.multiply(a, power),
                    _ => m.terms.divide(a, power).0,
                })?
            }
            Operator::BitAnd => self.terms.bitwise(Bitwise::And, a, b),
            Operator::BitOr => self.terms.bitwise(Bitwise::Or, a, b),
            Operator::BitXor => self.terms.bitwise(Bitwise::Xor, a, b),
            _ => return None,
        })
    }

    /// A negative exponent gives a float.
    fn power(&mut self, base: Term, exponent: Term) -> Option<Term> {
        let bounds = self.terms.bounds(exponent);
        let high = i64::try_from(&bounds.high).ok().filter(|high| (0..=HIGHEST_POWER).contains(high))?;
        let is_negative = self.terms.compare_with(exponent, Relation::Less, 0);
        if self.guide.as_mut().is_some_and(|guide| guide.model.holds(&self.terms, is_negative)) {
            return None;
        }
        self.fork(is_negative, |m| m.lose("a float"), |_| Value::None);
        self.powers_up_to(base, exponent, high, |_, power| power)
    }

    /// A case for each value of an exponent that is not negative.
    fn powers_up_to(
        &mut self,
        base: Term,
        exponent: Term,
        high: i64,
        apply: impl Fn(&mut Self, Term) -> Term,
    ) -> Option<Term> {
        (high <= HIGHEST_POWER && self.terms.bounds(base).width() * high as usize <= WIDEST).then_some(())?;
        let mut power = self.terms.constant(1);
        let mut result = apply(self, power);
        for next in 1..=high {
            power = self.terms.multiply(power, base);
            let (is_it, value) =
                (self.terms.compare_with(exponent, Relation::Equal, next), apply(self, power));
            result = self.terms.choose(is_it, value, result);
        }
        Some(result)
    }
}
