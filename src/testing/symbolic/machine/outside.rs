//! What has no formula, such as floats and strings, is worked out by the interpreter.
//!
//! On constants that loses nothing. On unknowns a guide makes them concrete, and notes it.

use super::{Machine, Value};
use crate::python::tree::{Class, Constant, Expr, StmtKind, UnaryOp};
use crate::python::{Module, Outcome, Program};
use crate::testing::solver::{Model, Term};
use crate::testing::suite::parse;
use std::sync::LazyLock;

const MOST_STEPS: u64 = 100_000;
const RUN_STEPS: usize = 20;

static EMPTY: LazyLock<Option<Module>> = LazyLock::new(|| parse("").ok());

enum Worked {
    /// A literal for the value.
    Returned(Expr),
    Raised(&'static str),
}

fn literal_of(text: &str) -> Option<Expr> {
    match EMPTY.as_ref()?.expression(text).ok()?.0.body.pop()?.kind {
        StmtKind::Return(expression) => Some(expression),
        _ => None,
    }
}

fn interpret(expression: Expr) -> Option<Worked> {
    let module = EMPTY.as_ref()?;
    let mut call = module.expression("None").ok()?;
    call.0.body.last_mut()?.kind = StmtKind::Return(expression);
    let outcome = Program::new(module).run(&call, MOST_STEPS, None).ok()?.outcome;
    match &outcome {
        Outcome::Returned(_) => literal_of(&outcome.to_string()).map(Worked::Returned),
        Outcome::Raised { class, .. } => Class::named(class).map(|class| Worked::Raised(class.name())),
        Outcome::OutOfSteps => None,
    }
}

impl Machine<'_> {
    /// For an operation that is modelled wherever plain values allow it at all.
    pub(super) fn beyond(
        &mut self,
        what: &str,
        operands: &[Value],
        rebuild: impl FnOnce(Vec<Expr>) -> Expr,
    ) -> Value {
        if operands.iter().all(Value::is_plain) {
            self.raise("TypeError")
        } else {
            self.outside(what, operands, rebuild)
        }
    }

    /// `rebuild` puts the operation together from literals. It must change none of them.
    pub(super) fn outside(
        &mut self,
        what: &str,
        operands: &[Value],
        rebuild: impl FnOnce(Vec<Expr>) -> Expr,
    ) -> Value {
        let what =
            if operands.iter().any(|operand| matches!(operand, Value::Float(_))) { "a float" } else { what };
        let mut literals = self.literals(operands, false);
        if literals.is_none() && self.guide.is_some() {
            self.settle();
            literals = self.literals(operands, true);
            let is_concretised = literals.is_some() && !self.is_dead();
            let guide = self.guide.iter_mut().filter(|_| is_concretised);
            guide.for_each(|guide| guide.concretised.push((self.line, what.into())));
        }
        // The result could be one of the operands, and a copy of a list is not the list.
        let lists = operands.iter().filter(|operand| matches!(operand, Value::List(_))).count();
        match literals.filter(|_| self.proceeds(RUN_STEPS)).and_then(|literals| interpret(rebuild(literals)))
        {
            Some(Worked::Raised(class)) => self.raise(class),
            Some(Worked::Returned(Expr::List(_))) if lists > 1 => self.lose(what),
            Some(Worked::Returned(literal)) => self.read_literal(&literal).unwrap_or_else(|| self.lose(what)),
            None => self.lose(what),
        }
    }

    /// A string that cannot fail to be made, so that its text matters only if it is looked at.
    pub(super) fn worded(&mut self, operands: &[Value], rebuild: impl FnOnce(Vec<Expr>) -> Expr) -> Value {
        if self.literals(operands, false).is_some() {
            return self.outside("a string", operands, rebuild);
        }
        let literals = self.literals(operands, true).filter(|_| self.proceeds(RUN_STEPS));
        Value::Worded(match literals.and_then(|literals| interpret(rebuild(literals))) {
            Some(Worked::Returned(Expr::Constant(Constant::Str(text)))) => Some(text.into()),
            _ => None,
        })
    }

    fn literals(&mut self, values: &[Value], may_concretise: bool) -> Option<Vec<Expr>> {
        let mut guide = self.guide.take_if(|_| may_concretise);
        let mut model = guide.as_mut().map(|guide| &mut guide.model);
        let literals = values.iter().map(|value| self.literal(value, model.as_deref_mut(), true)).collect();
        self.guide = self.guide.take().or(guide);
        literals
    }

    fn literal(&self, value: &Value, mut model: Option<&mut Model>, may_nest: bool) -> Option<Expr> {
        let may_concretise = model.is_some();
        let mut number = |term: Term| {
            let fixed = self.terms.bounds(term).only().cloned();
            fixed.or_else(|| Some(model.as_mut()?.value(&self.terms, term)))
        };
        Some(Expr::Constant(match value {
            Value::None => Constant::None,
            Value::Bool(truth) => Constant::Bool(number(*truth)? == 1.into()),
            Value::Int(value) => Constant::Int(number(*value)?),
            Value::Float(value) => Constant::Float(*value),
            Value::Str(text) => Constant::Str(text.to_string()),
            Value::Worded(Some(text)) if may_concretise => Constant::Str(text.to_string()),
            Value::Named(id) => self.named[*id].clone(),
            Value::Either(cases) => {
                let (_, case) = cases.iter().find(|(when, _)| number(*when) == Some(1.into()))?;
                return self.literal(case, model, may_nest);
            }
            Value::List(_) | Value::Tuple(_) if may_nest => {
                let items = self.items(value)?;
                let values = items.values.get(..usize::try_from(number(items.length)?).ok()?)?;
                let literals = values
                    .iter()
                    .map(|item| self.literal(item, model.as_deref_mut(), false))
                    .collect::<Option<_>>()?;
                return Some(if matches!(value, Value::List(_)) {
                    Expr::List(literals)
                } else {
                    Expr::Tuple(literals)
                });
            }
            _ => return None,
        }))
    }

    fn read_literal(&mut self, literal: &Expr) -> Option<Value> {
        Some(match literal {
            Expr::Constant(constant) => {
                self.proceeds(if let Constant::Str(text) = constant { text.len() / 16 } else { 1 });
                self.constant(constant)
            }
            Expr::Unary(UnaryOp::USub, inner) => match self.read_literal(inner)? {
                Value::Float(size) => Value::Float(-size),
                size => self.unary(UnaryOp::USub, &size),
            },
            Expr::List(items) | Expr::Tuple(items) => {
                let values = items.iter().map(|item| self.read_literal(item)).collect::<Option<Vec<_>>>()?;
                let length = self.terms.constant(values.len());
                let items = self.sized(length, values);
                if matches!(literal, Expr::List(_)) {
                    self.new_list(items)
                } else {
                    Value::Tuple(items.into())
                }
            }
            _ => return None,
        })
    }

    pub(super) fn exception_class(&self, value: &Value) -> Option<&'static str> {
        match value {
            Value::Exception(class) => Some(class),
            Value::Named(id) => {
                if let Constant::Class(class) = &self.named[*id] {
                    Some(class.name())
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// Whether `except classes` catches an exception of this class.
    pub(super) fn catches(&mut self, classes: &Value, raised: &str) -> bool {
        let is_caught = |named: Vec<&Constant>| {
            let raised = Class::named(raised)?;
            named.into_iter().try_fold(false, |so_far, class| match class {
                Constant::Class(class) => Some(so_far || raised.is_a(*class)),
                _ => None,
            })
        };
        self.named_in(classes).and_then(is_caught).unwrap_or_else(|| {
            self.lose("this `except`");
            false
        })
    }
}
