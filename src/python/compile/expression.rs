//! Compiling expressions.

use super::shortcut::Shortcut;
use super::{Compiler, Evaluate};
use crate::python::runtime::exception::{Class, Fallible, raise};
use crate::python::runtime::machine::{Machine, discard};
use crate::python::runtime::object::intern;
use crate::python::runtime::text::Text;
use crate::python::runtime::value::Value;
use crate::python::runtime::{arithmetic, compare, format, meter, subscript};
use crate::python::tree::{CmpOp, Constant, Expr, Operator, UnaryOp};
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::Arc;

/// An expression whose commonest forms are read without calling a closure.
pub(super) enum Operand {
    /// A slot, and the names of all.
    Local(usize, Arc<[String]>),
    Int(i64),
    Constant(Value),
    Computed(Evaluate),
    Quick(Shortcut<i64>, Evaluate),
    QuickFloat(Shortcut<f64>, Evaluate),
}

/// An expression that is wanted only for its truth.
pub(super) struct Truth {
    pub shortcut: Option<Shortcut<bool>>,
    pub evaluate: Test,
}

type Test = Box<dyn Fn(&mut Machine) -> Fallible<bool>>;

impl Truth {
    #[inline(always)]
    pub fn quickly(&self, m: &Machine) -> Option<bool> {
        self.shortcut.as_ref()?.take(m)
    }

    #[inline(always)]
    pub fn get(&self, m: &mut Machine) -> Fallible<bool> {
        self.quickly(m).map_or_else(|| (self.evaluate)(m), Ok)
    }
}

impl Operand {
    /// The value, if it is a machine integer that can be had with no effect.
    #[inline(always)]
    pub fn quickly(&self, m: &Machine) -> Option<i64> {
        match self {
            Self::Local(slot, _) if let Value::Int(number) = m.state.stack[m.state.base + slot] => {
                Some(number)
            }
            Self::Int(number) => Some(*number),
            Self::Quick(shortcut, _) => shortcut.take(m),
            _ => None,
        }
    }

    /// The same for a float that is calculated.
    #[inline(always)]
    pub fn quick_float(&self, m: &Machine) -> Option<f64> {
        if let Self::QuickFloat(shortcut, _) = self { shortcut.take(m) } else { None }
    }

    #[inline(always)]
    pub fn get(&self, m: &mut Machine) -> Fallible<Value> {
        match self {
            Self::Local(slot, names) => match &m.state.stack[m.state.base + slot] {
                Value::Unbound => unbound_local(&names[*slot]),
                value => Ok(value.duplicate()),
            },
            Self::Int(number) => Ok(Value::Int(*number)),
            Self::Constant(Value::Float(number)) => Ok(Value::Float(*number)),
            Self::Constant(value) => Ok(value.clone()),
            Self::Computed(evaluate) => evaluate(m),
            Self::Quick(shortcut, evaluate) => {
                shortcut.take(m).map_or_else(|| evaluate(m), |number| Ok(Value::Int(number)))
            }
            Self::QuickFloat(shortcut, evaluate) => {
                shortcut.take(m).map_or_else(|| evaluate(m), |number| Ok(Value::Float(number)))
            }
        }
    }
}

pub(super) fn evaluate_bounds([start, stop, step]: &[Operand; 3], m: &mut Machine) -> Fallible<[Value; 3]> {
    Ok([start.get(m)?, stop.get(m)?, step.get(m)?])
}

#[cold]
fn unbound_local(name: &str) -> Fallible<Value> {
    raise(
        Class::UnboundLocalError,
        format!("cannot access local variable '{name}' where it is not associated with a value"),
    )
}

fn undefined(name: &str) -> Fallible<Value> {
    raise(Class::NameError, format!("name '{name}' is not defined"))
}

/// Applies an operation to two operands, and drops numbers without a call.
#[inline(always)]
fn both<T>(
    m: &mut Machine,
    left: &Operand,
    right: &Operand,
    apply: impl FnOnce(&mut Machine, &Value, &Value) -> Fallible<T>,
) -> Fallible<T> {
    // Taking a number straight out of its result spares copying the result through memory.
    let left = match left.get(m) {
        Ok(Value::Int(a)) => match right.get(m) {
            Ok(Value::Int(b)) => {
                return apply(m, &ManuallyDrop::new(Value::Int(a)), &ManuallyDrop::new(Value::Int(b)));
            }
            right => return apply(m, &Value::Int(a), &right?),
        },
        left => left?,
    };
    let right = right.get(m)?;
    let result = apply(m, &left, &right);
    discard(left);
    discard(right);
    result
}

/// One closure for each listed operator, so that the compiler can fold the dispatch away.
macro_rules! specialise {
    ($apply:path, $left:ident, $operator:expr, $right:ident, [$($known:path),*]) => {
        match $operator {
            $($known => Box::new(move |m| both(m, &$left, &$right, |m, a, b| $apply(m, a, $known, b))),)*
            other => Box::new(move |m| both(m, &$left, &$right, |m, a, b| $apply(m, a, other, b))),
        }
    };
}

impl Compiler<'_> {
    pub(super) fn operand(&self, expression: &Expr) -> Operand {
        let other = |this: &Self, expression: &Expr| match this.with_shortcut(
            expression,
            Self::float_shortcut,
            Self::ordinary_operand,
        ) {
            (Some(shortcut), Operand::Computed(evaluate)) => Operand::QuickFloat(shortcut, evaluate),
            (_, operand) => operand,
        };
        match self.with_shortcut(expression, Self::number_shortcut, other) {
            (Some(shortcut), Operand::Computed(evaluate)) => Operand::Quick(shortcut, evaluate),
            (_, operand) => operand,
        }
    }

    pub(super) fn truth(&self, expression: &Expr) -> Truth {
        let (shortcut, evaluate) = self.with_shortcut(expression, Self::truth_shortcut, Self::ordinary_truth);
        Truth { shortcut, evaluate }
    }

    fn with_shortcut<S, T>(
        &self,
        expression: &Expr,
        shortcut: fn(&Self, &Expr) -> Option<S>,
        ordinary: fn(&Self, &Expr) -> T,
    ) -> (Option<S>, T) {
        let was_fallback = self.is_fallback.get();
        let shortcut = if was_fallback { None } else { shortcut(self, expression) };
        self.is_fallback.set(was_fallback || shortcut.is_some());
        let compiled = ordinary(self, expression);
        self.is_fallback.set(was_fallback);
        (shortcut, compiled)
    }

    fn ordinary_operand(&self, expression: &Expr) -> Operand {
        let evaluate: Evaluate = match expression {
            Expr::Constant(constant) => return fixed(constant),
            Expr::Unary(UnaryOp::USub, inner) if let Expr::Constant(Constant::Int(number)) = &**inner => {
                return fixed(&Constant::Int(-number));
            }
            Expr::Local(slot) if self.shared.contains(slot) => self.shared_variable(*slot),
            Expr::Local(slot) => return Operand::Local(*slot, self.locals.clone()),
            Expr::Global(slot, builtin) => {
                let (slot, name, builtin) =
                    (*slot, self.globals[*slot].clone(), builtin.as_ref().map(Value::from));
                Box::new(move |m| match &m.state.globals[slot] {
                    Value::Unbound => builtin.clone().map_or_else(|| undefined(&name), Ok),
                    value => Ok(value.clone()),
                })
            }
            Expr::Undefined(name) => {
                let name = name.clone();
                Box::new(move |_| undefined(&name))
            }
            Expr::Unary(operator, operand) => {
                let (operator, operand) = (*operator, self.operand(operand));
                Box::new(move |m| operand.get(m).and_then(|value| arithmetic::unary(m, operator, &value)))
            }
            Expr::Binary(left, operator, right) => {
                use Operator::{Add, Div, FloorDiv, Mod, Mult, Sub};
                let (left, right) = (self.operand(left), self.operand(right));
                specialise!(arithmetic::binary, left, *operator, right, [Add, Sub, Mult, Div, FloorDiv, Mod])
            }
            Expr::Compare(..) => {
                let truth = self.truth(expression);
                Box::new(move |m| truth.get(m).map(Value::Bool))
            }
            Expr::ShortCircuit { stop_at, operands } => {
                let (stop_at, operands) = (*stop_at, self.operands(operands));
                Box::new(move |m| {
                    for operand in &operands[..operands.len() - 1] {
                        let value = operand.get(m)?;
                        if m.truth(&value)? == stop_at {
                            return Ok(value);
                        }
                    }
                    operands[operands.len() - 1].get(m)
                })
            }
            Expr::Conditional(parts) => {
                let (test, then, otherwise) =
                    (self.decision(&parts.0, None), self.operand(&parts.1), self.operand(&parts.2));
                Box::new(move |m| if test.decide(m)? { then.get(m) } else { otherwise.get(m) })
            }
            Expr::List(elements) => self.display(elements, |_, values| Ok(Value::list(values))),
            Expr::Tuple(pair)
                if let [first, second] = &pair[..]
                    && !pair.iter().any(|item| matches!(item, Expr::Starred(_))) =>
            {
                let (first, second) = (self.operand(first), self.operand(second));
                Box::new(move |m| {
                    meter::reserve(0)?;
                    Ok(Value::tuple(vec![first.get(m)?, second.get(m)?]))
                })
            }
            Expr::Tuple(elements) => self.display(elements, |_, values| Ok(Value::tuple(values))),
            Expr::Set(elements) => self.set(elements, false),
            Expr::Dict(entries) => self.dict(entries),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::Starred(items) => return self.operand(items),
            Expr::Item(container, index) => {
                let (container, index) = (self.operand(container), self.operand(index));
                Box::new(move |m| both(m, &container, &index, subscript::item))
            }
            Expr::Slice(container, bounds) => {
                let (container, bounds) =
                    (self.operand(container), bounds.each_ref().map(|b| self.operand(b)));
                Box::new(move |m| subscript::slice(&container.get(m)?, &evaluate_bounds(&bounds, m)?))
            }
            Expr::Attribute(owner, name) => {
                let (owner, name) = (self.operand(owner), intern(name));
                Box::new(move |m| {
                    if let Operand::Local(slot, _) = owner
                        && let Value::Object(object) = &m.state.stack[m.state.base + slot]
                        && let Some(value) = object.read().place(&name)
                    {
                        return Ok(value.duplicate());
                    }
                    owner.get(m).and_then(|owner| m.attribute(&owner, &name))
                })
            }
            Expr::Inherited(pair, name) => {
                let ([class, owner], name) = (pair.each_ref().map(|part| self.operand(part)), name.clone());
                Box::new(move |m| both(m, &class, &owner, |m, class, owner| m.inherited(class, owner, &name)))
            }
            Expr::Named(target, value) => {
                let (place, value) = (self.place(target), self.operand(value));
                Box::new(move |m| {
                    let value = value.get(m)?;
                    meter::effect().and_then(|()| place.assign(m, value.clone())).map(|()| value)
                })
            }
            Expr::Lambda(function) => self.function(function),
            Expr::Call(callee, arguments) => self.call(callee, arguments),
            Expr::Method(owner, method, arguments) => self.method_call(owner, method.name(), arguments),
            Expr::Join(parts) => {
                let parts = self.operands(parts);
                Box::new(move |m| {
                    let mut joined = Text::new(String::new());
                    for part in &parts {
                        let Value::Str(part) = &part.get(m)? else { continue };
                        joined.append(part)?;
                    }
                    Ok(Value::Str(Rc::new(joined)))
                })
            }
            Expr::Format { value, conversion, spec } => {
                let (value, conversion, spec) = (self.operand(value), *conversion, self.operand(spec));
                Box::new(move |m| {
                    let (mut value, spec) = (value.get(m)?, spec.get(m)?);
                    if let Some(conversion) = conversion {
                        value = m.call(&Value::Builtin(conversion), &[value])?;
                    }
                    format::format(m, &value, spec.str()?).map(Value::text)
                })
            }
        };
        Operand::Computed(evaluate)
    }

    fn ordinary_truth(&self, expression: &Expr) -> Test {
        let Expr::Compare(first, links) = expression else {
            let operand = self.operand(expression);
            return Box::new(move |m| operand.get(m).and_then(|value| m.truth(&value)));
        };
        let left = self.operand(first);
        if let [(operator, right)] = &links[..] {
            use CmpOp::{Eq, Gt, GtE, Is, IsNot, Lt, LtE, NotEq};
            if let (Is | IsNot, Expr::Constant(Constant::None)) = (operator, right) {
                let is_wanted = *operator == Is;
                return Box::new(move |m| {
                    let value = left.get(m)?;
                    let is_none = matches!(value, Value::None);
                    discard(value);
                    Ok(is_none == is_wanted)
                });
            }
            let right = self.operand(right);
            return specialise!(compare::compare, left, *operator, right, [Eq, NotEq, Lt, LtE, Gt, GtE]);
        }
        let links: Vec<_> = links.iter().map(|(operator, right)| (*operator, self.operand(right))).collect();
        Box::new(move |m| {
            let mut previous = left.get(m)?;
            for (operator, right) in &links {
                let next = right.get(m)?;
                if !compare::compare(m, &previous, *operator, &next)? {
                    return Ok(false);
                }
                discard(std::mem::replace(&mut previous, next));
            }
            Ok(true)
        })
    }

    pub(super) fn operands(&self, expressions: &[Expr]) -> Vec<Operand> {
        expressions.iter().map(|expression| self.operand(expression)).collect()
    }

    fn shared_variable(&self, slot: usize) -> Evaluate {
        let (name, is_own) = (self.locals[slot].clone(), !self.captured.contains(&slot));
        Box::new(move |m| match &m.state.stack[m.state.base + slot] {
            Value::Shared(variable) if variable.read().is_bound() => Ok(variable.read().clone()),
            _ if is_own => unbound_local(&name),
            _ => undefined(&name),
        })
    }
}

fn fixed(constant: &Constant) -> Operand {
    match Value::from(constant) {
        Value::Int(number) => Operand::Int(number),
        value => Operand::Constant(value),
    }
}
