//! Expressions, and their truth.

use super::{Machine, Value, with_stack};
use crate::python::tree::{CmpOp, Constant, Expr, UnaryOp};
use crate::testing::solver::{Relation, Term};

impl<'a> Machine<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Value {
        if self.proceeds(1) { with_stack(|| self.evaluate(expression)) } else { Value::Unbound }
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Value {
        match expression {
            Expr::Constant(constant) => self.constant(constant),
            Expr::Local(slot) => self.bound(self.state.locals[*slot].clone(), "UnboundLocalError"),
            Expr::Global(slot, builtin) => match (self.state.globals[*slot].clone(), builtin) {
                (Value::Unbound, Some(builtin)) => self.constant(builtin),
                (Value::Either(_), Some(_)) => self.lose("a built-in name that may be hidden"),
                (value, _) => self.bound(value, "NameError"),
            },
            Expr::Undefined(_) => self.raise("NameError"),
            Expr::Unary(UnaryOp::Not, operand) => {
                let truth = self.truth_of(operand);
                Value::Bool(self.terms.not(truth))
            }
            Expr::Unary(operator, operand) => {
                let operand = self.expression(operand);
                self.each_case(&operand, &mut |m, operand| m.unary(*operator, operand))
            }
            Expr::Binary(left, operator, right) => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.binary(&left, *operator, &right)
            }
            Expr::Compare(first, links) => {
                let first = self.expression(first);
                Value::Bool(self.chain(&first, links))
            }
            Expr::ShortCircuit { stop_at, operands, .. } => self.first_that_is(*stop_at, operands),
            Expr::Conditional(parts) => {
                let condition = self.decision(&parts.0);
                self.fork(condition, |m| m.expression(&parts.1), |m| m.expression(&parts.2))
            }
            Expr::List(items) | Expr::Tuple(items) => {
                let values = items.iter().map(|item| self.expression(item)).collect();
                if matches!(expression, Expr::List(_)) { self.list(values) } else { self.tuple(values) }
            }
            Expr::Item(container, index) => {
                let (container, index) = (self.expression(container), self.expression(index));
                self.item(&container, &index)
            }
            Expr::Slice(container, bounds) => {
                let container = self.expression(container);
                let bounds = bounds.each_ref().map(|bound| self.expression(bound));
                let container = self.for_reading(&container);
                self.each_case(&container, &mut |m, container| m.slice(container, &bounds))
            }
            Expr::Call(callee, arguments) => self.call_expression(callee, arguments),
            Expr::Method(receiver, method, arguments) => {
                let receiver = self.expression(receiver);
                let rebuild = |receiver, arguments| Expr::Method(Box::new(receiver), *method, arguments);
                self.each_case(&receiver, &mut |m, receiver| {
                    m.method(receiver, method.name(), arguments, &rebuild)
                })
            }
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::Join(parts) => {
                let parts: Vec<Value> = parts.iter().map(|part| self.expression(part)).collect();
                self.worded(&parts, Expr::Join)
            }
            Expr::Format { value, conversion, spec, .. } => {
                let operands = [self.expression(value), self.expression(spec)];
                let rebuild = |mut parts: Vec<Expr>| {
                    let (value, spec) = (Box::new(parts.remove(0)), Box::new(parts.remove(0)));
                    Expr::Format { value, conversion: *conversion, spec }
                };
                match &operands[1] {
                    Value::Str(spec) if spec.is_empty() => self.worded(&operands, rebuild),
                    _ => self.outside("a format", &operands, rebuild),
                }
            }
            Expr::Dict(_) | Expr::Set(_) => self.lose("a dict or a set"),
            _ => self.lose("this kind of expression"),
        }
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Value {
        match constant {
            Constant::None => Value::None,
            Constant::Bool(truth) => Value::Bool(Term::truth(*truth)),
            Constant::Int(value) => {
                let number = self.terms.constant(value.clone());
                self.checked(number)
            }
            Constant::Float(value) => Value::Float(*value),
            Constant::Str(text) => Value::Str(text.as_str().into()),
            Constant::Builtin(builtin) => {
                self.named(constant, |it| matches!(it, Constant::Builtin(own) if own == builtin))
            }
            other => self.named(other, |known| format!("{known:?}") == format!("{other:?}")),
        }
    }

    fn named(&mut self, constant: &Constant, is_it: impl Fn(&Constant) -> bool) -> Value {
        Value::Named(self.named.iter().position(is_it).unwrap_or_else(|| {
            self.named.push(constant.clone());
            self.named.len() - 1
        }))
    }

    /// The value of a variable, which raises where it has none.
    pub(super) fn bound(&mut self, value: Value, class: &'static str) -> Value {
        let Value::Either(cases) = &value else {
            return if matches!(value, Value::Unbound) { self.raise(class) } else { value };
        };
        let mut left = vec![];
        for (when, case) in cases.iter() {
            match (case, self.knows(*when)) {
                (_, Some(false)) => {}
                (Value::Unbound, _) => self.raise_if(*when, class),
                (_, Some(true)) => return case.clone(),
                _ => left.push((*when, case.clone())),
            }
        }
        match &left[..] {
            [] => Value::Unbound,
            [(_, only)] => only.clone(),
            _ => Value::Either(left.into()),
        }
    }

    fn first_that_is(&mut self, stop_at: bool, operands: &'a [Expr]) -> Value {
        let Some((first, rest)) = operands.split_first() else { return Value::Unbound };
        let value = self.expression(first);
        if rest.is_empty() {
            return value;
        }
        let truth = self.truth(&value);
        let stop = |_: &mut Self| {
            if matches!(value, Value::Bool(_)) { Value::Bool(Term::truth(stop_at)) } else { value.clone() }
        };
        let go_on = |m: &mut Self| with_stack(|| m.first_that_is(stop_at, rest));
        if stop_at { self.fork(truth, stop, go_on) } else { self.fork(truth, go_on, stop) }
    }

    fn chain(&mut self, left: &Value, links: &'a [(CmpOp, Expr)]) -> Term {
        let Some(((operator, right), rest)) = links.split_first() else { return Term::TRUE };
        let right = self.expression(right);
        let holds = self.comparison(left, *operator, &right);
        if rest.is_empty() {
            holds
        } else {
            self.short_circuit(holds, false, |m| with_stack(|| m.chain(&right, rest)))
        }
    }

    pub(super) fn truth_of(&mut self, expression: &'a Expr) -> Term {
        let value = self.expression(expression);
        self.truth(&value)
    }

    pub(super) fn truth(&mut self, value: &Value) -> Term {
        Self::as_truth(&self.each_case(value, &mut |m, value| match value {
            Value::Bool(_) => value.clone(),
            Value::None => Value::Bool(Term::FALSE),
            Value::Int(number) => {
                let zero = m.terms.constant(0);
                Value::Bool(m.compare(*number, Relation::Unequal, zero))
            }
            Value::List(_) | Value::Tuple(_) | Value::Range(..) => {
                let length = m.length(value);
                let length = m.index(&length);
                Value::Bool(m.terms.compare_with(length, Relation::Greater, 0))
            }
            _ => {
                let not = |operand| Expr::Unary(UnaryOp::Not, Box::new(operand));
                m.outside("the truth of this value", std::slice::from_ref(value), |mut operands| {
                    not(not(operands.remove(0)))
                })
            }
        }))
    }
}
