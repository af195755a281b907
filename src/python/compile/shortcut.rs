//! A shortcut for expressions that have no effect and usually stay within machine numbers.
//!
//! It builds no values and raises nothing. Where it cannot go on it gives up, and the expression is
//! evaluated in the ordinary way, which is safe because nothing has happened yet.

use super::Compiler;
use crate::python::runtime::machine::Machine;
use crate::python::runtime::object::intern;
use crate::python::runtime::value::Value;
use crate::python::runtime::{arithmetic, compare};
use crate::python::tree::{Builtin, CmpOp, Constant, Expr, Operator, UnaryOp};
use num_traits::ToPrimitive;
use std::cell::Cell;

/// An expression that has given up this often in a row is not about such numbers.
const PATIENCE: u8 = 8;

type Attempt<T> = Box<dyn Fn(&[Value]) -> Option<T>>;

pub(super) struct Shortcut<T> {
    attempt: Attempt<T>,
    failures: Cell<u8>,
}

enum Whole {
    Constant(i64),
    Local(usize),
    Computed(Attempt<i64>),
}

/// A float, or an integer that a float holds exactly.
enum Real {
    Constant(f64),
    Local(usize),
    Computed(Attempt<f64>),
}

impl<T> Shortcut<T> {
    fn new(attempt: Attempt<T>) -> Self {
        Self { attempt, failures: Cell::new(0) }
    }

    #[inline(always)]
    pub fn take(&self, m: &Machine) -> Option<T> {
        let failures = self.failures.get();
        if failures == PATIENCE {
            return None;
        }
        let result = (self.attempt)(&m.state.stack[m.state.base..]);
        self.failures.set(if result.is_some() { 0 } else { failures + 1 });
        result
    }
}

impl Whole {
    #[inline(always)]
    fn get(&self, frame: &[Value]) -> Option<i64> {
        match self {
            Self::Local(slot) => whole(frame.get(*slot)?),
            Self::Constant(number) => Some(*number),
            Self::Computed(attempt) => attempt(frame),
        }
    }
}

impl Real {
    #[inline(always)]
    fn get(&self, frame: &[Value]) -> Option<f64> {
        match self {
            Self::Local(slot) => real(frame.get(*slot)?),
            Self::Constant(number) => Some(*number),
            Self::Computed(attempt) => attempt(frame),
        }
    }
}

#[inline(always)]
fn real(value: &Value) -> Option<f64> {
    match value {
        Value::Float(number) => Some(*number),
        Value::Int(number) => as_integers_give(*number as f64),
        _ => None,
    }
}

/// A result that is right for integers too, which are never rounded and have no negative zero.
#[inline(always)]
fn as_integers_give(number: f64) -> Option<f64> {
    (number.abs() < (1_u64 << 53) as f64 && number.to_bits() != (-0.0_f64).to_bits()).then_some(number)
}

#[inline(always)]
fn of_floats(a: f64, operator: Operator, b: f64) -> Option<f64> {
    match operator {
        Operator::Add => Some(a + b),
        Operator::Sub => Some(a - b),
        Operator::Mult => Some(a * b),
        _ => (b != 0.0).then(|| a / b),
    }
}

#[inline(always)]
fn of_numbers(a: f64, operator: Operator, b: f64) -> Option<f64> {
    of_floats(a, operator, b).and_then(as_integers_give)
}

/// Whether it can give no number but a float.
fn is_float(expression: &Expr) -> bool {
    match expression {
        Expr::Binary(left, operator, right) => {
            *operator == Operator::Div || is_float(left) || is_float(right)
        }
        Expr::Unary(_, inner) => is_float(inner),
        _ => matches!(expression, Expr::Constant(Constant::Float(_))),
    }
}

#[inline(always)]
fn whole(value: &Value) -> Option<i64> {
    if let Value::Int(number) = value { Some(*number) } else { None }
}

#[inline(always)]
fn item<T>(sequence: &Value, index: i64, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
    let (Value::List(items) | Value::Tuple(items)) = sequence else { return None };
    let items = items.read();
    read(items.get(if index < 0 { index.wrapping_add(items.len() as i64) } else { index } as usize)?)
}

#[inline(always)]
fn field<T>(owner: &Value, name: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
    if let Value::Object(object) = owner { read(object.read().place(name)?) } else { None }
}

macro_rules! specialise {
    ($apply:path, $left:ident, $operator:expr, $right:ident, [$($known:path),*]) => {
        match $operator {
            $($known => Box::new(move |frame| $apply($left.get(frame)?, $known, $right.get(frame)?)),)*
            other => Box::new(move |frame| $apply($left.get(frame)?, other, $right.get(frame)?)),
        }
    };
}

impl Compiler<'_> {
    pub(super) fn number_shortcut(&self, expression: &Expr) -> Option<Shortcut<i64>> {
        let Whole::Computed(attempt) = self.whole(expression)? else { return None };
        Some(Shortcut::new(attempt))
    }

    pub(super) fn float_shortcut(&self, expression: &Expr) -> Option<Shortcut<f64>> {
        let Real::Computed(attempt) = is_float(expression).then(|| self.real(expression))?? else {
            return None;
        };
        Some(Shortcut::new(attempt))
    }

    fn real(&self, expression: &Expr) -> Option<Real> {
        use Operator::{Add, Div, Mult, Sub};
        Some(Real::Computed(match expression {
            Expr::Constant(Constant::Float(number)) => return Some(Real::Constant(*number)),
            Expr::Constant(Constant::Int(number)) => {
                return as_integers_give(number.to_f64()?).map(Real::Constant);
            }
            Expr::Local(slot) if !self.shared.contains(slot) => return Some(Real::Local(*slot)),
            Expr::Unary(UnaryOp::USub, inner) => {
                let (inner, is_float) = (self.real(inner)?, is_float(inner));
                Box::new(move |frame| {
                    inner
                        .get(frame)
                        .and_then(|number| if is_float { Some(-number) } else { as_integers_give(-number) })
                })
            }
            Expr::Binary(left, operator @ (Add | Sub | Mult | Div), right) => {
                let (left, right) = (self.real(left)?, self.real(right)?);
                if is_float(expression) {
                    specialise!(of_floats, left, *operator, right, [Add, Sub, Mult, Div])
                } else {
                    specialise!(of_numbers, left, *operator, right, [Add, Sub, Mult])
                }
            }
            Expr::Item(sequence, index) if let Expr::Local(slot) = **sequence => {
                let index = self.whole(index)?;
                Box::new(move |frame| item(frame.get(slot)?, index.get(frame)?, real))
            }
            _ => return None,
        }))
    }

    pub(super) fn truth_shortcut(&self, expression: &Expr) -> Option<Shortcut<bool>> {
        use CmpOp::{Eq, Gt, GtE, Is, IsNot, Lt, LtE, NotEq};
        let Expr::Compare(left, links) = expression else { return None };
        if let [(operator @ (Is | IsNot), Expr::Constant(Constant::None))] = links[..]
            && let Expr::Attribute(owner, name) = &**left
            && let Expr::Local(slot) = **owner
        {
            let name = intern(name);
            let test = move |value: &Value| Some(matches!(value, Value::None) == (operator == Is));
            return Some(Shortcut::new(Box::new(move |frame| field(frame.get(slot)?, &name, test))));
        }
        let [(operator @ (Eq | NotEq | Lt | LtE | Gt | GtE), right)] = &links[..] else { return None };
        let (left, right) = (self.whole(left)?, self.whole(right)?);
        Some(Shortcut::new(specialise!(
            compare::small,
            left,
            *operator,
            right,
            [Eq, NotEq, Lt, LtE, Gt, GtE]
        )))
    }

    fn whole(&self, expression: &Expr) -> Option<Whole> {
        let attempt: Attempt<i64> = match expression {
            Expr::Constant(Constant::Int(number)) => return number.to_i64().map(Whole::Constant),
            Expr::Local(slot) if !self.shared.contains(slot) => return Some(Whole::Local(*slot)),
            Expr::Unary(UnaryOp::USub, inner) => match self.whole(inner)? {
                Whole::Constant(number) => return Some(Whole::Constant(-number)),
                inner => Box::new(move |frame| inner.get(frame)?.checked_neg()),
            },
            Expr::Binary(left, operator, right) if *operator != Operator::Div => {
                use Operator::{Add, FloorDiv, Mod, Mult, Sub};
                let (left, right) = (self.whole(left)?, self.whole(right)?);
                specialise!(arithmetic::small, left, *operator, right, [Add, Sub, Mult, FloorDiv, Mod])
            }
            Expr::Item(sequence, index) => match (&**sequence, self.whole(index)?) {
                (&Expr::Local(slot), index) => {
                    Box::new(move |frame| item(frame.get(slot)?, index.get(frame)?, whole))
                }
                (Expr::Item(table, row), column) if let Expr::Local(slot) = **table => {
                    let row = self.whole(row)?;
                    Box::new(move |frame| {
                        item(frame.get(slot)?, row.get(frame)?, |row| item(row, column.get(frame)?, whole))
                    })
                }
                _ => return None,
            },
            Expr::Attribute(owner, name) if let Expr::Local(slot) = **owner => {
                let name = intern(name);
                Box::new(move |frame| field(frame.get(slot)?, &name, whole))
            }
            Expr::Call(callee, arguments) if arguments.keywords.is_empty() => {
                match (&**callee, &arguments.positional[..]) {
                    (Expr::Constant(Constant::Builtin(Builtin::Len)), &[Expr::Local(slot)]) => {
                        Box::new(move |frame| frame.get(slot)?.length()?.to_i64())
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(Whole::Computed(attempt))
    }
}
