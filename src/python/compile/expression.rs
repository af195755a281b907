//! Compiling expressions.

use super::target::Place;
use super::{Compiler, Evaluate, Truth};
use crate::python::exception::{Class, Fallible, raise};
use crate::python::iterate::{Cursor, push};
use crate::python::machine::{Keywords, Machine};
use crate::python::tree::{Arguments, CmpOp, Comprehension, Expr, Operator};
use crate::python::value::{VALUE_BYTES, Value};
use crate::python::{arithmetic, compare, format, meter, subscript};

/// An expression whose commonest forms are read without calling a closure.
pub(super) enum Operand {
    Local(usize, String),
    Constant(Value),
    Computed(Evaluate),
}

impl Operand {
    #[inline(always)]
    pub fn get(&self, m: &mut Machine) -> Fallible<Value> {
        match self {
            Self::Local(slot, name) => match &m.stack[m.base + slot] {
                Value::Int(number) => Ok(Value::Int(*number)),
                Value::Unbound => unbound_local(name),
                value => Ok(value.clone()),
            },
            Self::Constant(Value::Int(number)) => Ok(Value::Int(*number)),
            Self::Constant(value) => Ok(value.clone()),
            Self::Computed(evaluate) => evaluate(m),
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

/// One closure for each listed operator, so that the compiler can fold the dispatch away.
macro_rules! specialise {
    ($apply:path, $left:ident, $operator:expr, $right:ident, [$($known:path),*]) => {
        match $operator {
            $($known => Box::new(move |m| $apply(&$left.get(m)?, $known, &$right.get(m)?)),)*
            other => Box::new(move |m| $apply(&$left.get(m)?, other, &$right.get(m)?)),
        }
    };
}

impl Compiler<'_> {
    pub(super) fn operand(&self, expression: &Expr) -> Operand {
        let evaluate: Evaluate = match expression {
            Expr::Constant(constant) => return Operand::Constant(constant.into()),
            Expr::Local(slot) => return Operand::Local(*slot, self.locals[*slot].clone()),
            Expr::Global(slot, builtin) => {
                let (slot, name, builtin) =
                    (*slot, self.globals[*slot].clone(), builtin.as_ref().map(Value::from));
                Box::new(move |m| match &m.globals[slot] {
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
                Box::new(move |m| arithmetic::unary(operator, &operand.get(m)?))
            }
            Expr::Binary(left, operator, right) => {
                use Operator::{Add, FloorDiv, Mod, Mult, Sub};
                let (left, right) = (self.operand(left), self.operand(right));
                specialise!(arithmetic::binary, left, *operator, right, [Add, Sub, Mult, FloorDiv, Mod])
            }
            Expr::Compare(..) => {
                let truth = self.truth(expression);
                Box::new(move |m| truth(m).map(Value::Bool))
            }
            Expr::ShortCircuit { stop_at, operands } => {
                let (stop_at, operands) = (*stop_at, self.operands(operands));
                Box::new(move |m| {
                    let mut value = Value::None;
                    for operand in &operands {
                        value = operand.get(m)?;
                        if value.is_true() == stop_at {
                            break;
                        }
                    }
                    Ok(value)
                })
            }
            Expr::Conditional(parts) => {
                let (test, then, otherwise) =
                    (self.decision(&parts.0), self.operand(&parts.1), self.operand(&parts.2));
                Box::new(move |m| if test(m)? { then.get(m) } else { otherwise.get(m) })
            }
            Expr::List(elements) => self.display(elements, Value::list),
            Expr::Tuple(elements) => self.display(elements, Value::tuple),
            Expr::Item(container, index) => {
                let (container, index) = (self.operand(container), self.operand(index));
                Box::new(move |m| subscript::item(&container.get(m)?, &index.get(m)?))
            }
            Expr::Slice(container, bounds) => {
                let (container, bounds) =
                    (self.operand(container), bounds.each_ref().map(|b| self.operand(b)));
                Box::new(move |m| subscript::slice(&container.get(m)?, &evaluate_bounds(&bounds, m)?))
            }
            Expr::Call(callee, arguments) => self.call(
                callee,
                arguments,
                |_| Ok(()),
                |m, callee, start, keywords| m.call(callee, start, keywords),
            ),
            Expr::Method(receiver, method, arguments) => {
                let method = *method;
                self.call(
                    receiver,
                    arguments,
                    move |receiver| method.look_up(receiver),
                    move |m, receiver, start, keywords| method.call(m, receiver, start, keywords),
                )
            }
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::Join(parts) => {
                let parts = self.operands(parts);
                Box::new(move |m| {
                    let mut joined = String::new();
                    for part in &parts {
                        joined.push_str(part.get(m)?.str()?);
                        meter::reserve(joined.len())?;
                    }
                    Ok(Value::text(joined))
                })
            }
            Expr::Format { value, conversion, spec } => {
                let (value, conversion, spec) = (self.operand(value), *conversion, self.operand(spec));
                Box::new(move |m| {
                    let (mut value, spec) = (value.get(m)?, spec.get(m)?);
                    if let Some(conversion) = conversion {
                        value = m.call_with(&Value::Builtin(conversion), value)?;
                    }
                    format::format(&value, spec.str()?).map(Value::text)
                })
            }
        };
        Operand::Computed(evaluate)
    }

    pub(super) fn truth(&self, expression: &Expr) -> Truth {
        let Expr::Compare(first, links) = expression else {
            let operand = self.operand(expression);
            return Box::new(move |m| Ok(operand.get(m)?.is_true()));
        };
        let left = self.operand(first);
        if let [(operator, right)] = &links[..] {
            use CmpOp::{Eq, Gt, GtE, Lt, LtE, NotEq};
            let right = self.operand(right);
            return specialise!(compare::compare, left, *operator, right, [Eq, NotEq, Lt, LtE, Gt, GtE]);
        }
        let links: Vec<_> = links.iter().map(|(operator, right)| (*operator, self.operand(right))).collect();
        Box::new(move |m| {
            let mut previous = left.get(m)?;
            for (operator, right) in &links {
                let next = right.get(m)?;
                if !compare::compare(&previous, *operator, &next)? {
                    return Ok(false);
                }
                previous = next;
            }
            Ok(true)
        })
    }

    fn operands(&self, expressions: &[Expr]) -> Vec<Operand> {
        expressions.iter().map(|expression| self.operand(expression)).collect()
    }

    fn display(&self, elements: &[Expr], make: fn(Vec<Value>) -> Value) -> Evaluate {
        let elements = self.operands(elements);
        Box::new(move |m| {
            meter::reserve(elements.len() * VALUE_BYTES)?;
            let mut values = Vec::with_capacity(elements.len());
            for element in &elements {
                values.push(element.get(m)?);
            }
            Ok(make(values))
        })
    }

    fn call(
        &self,
        subject: &Expr,
        arguments: &Arguments,
        check: impl Fn(&Value) -> Fallible<()> + 'static,
        invoke: impl Fn(&mut Machine, &Value, usize, Keywords) -> Fallible<Value> + 'static,
    ) -> Evaluate {
        let (subject, positional) = (self.operand(subject), self.operands(&arguments.positional));
        let named: Vec<_> =
            arguments.keywords.iter().map(|(name, value)| (name.clone(), self.operand(value))).collect();
        Box::new(move |m| {
            let (subject, start) = (subject.get(m)?, m.stack.len());
            check(&subject)?;
            let mut keywords = vec![];
            let result = (|| {
                for argument in &positional {
                    let value = argument.get(m)?;
                    m.stack.push(value);
                }
                for (name, argument) in &named {
                    keywords.push((name.as_str(), argument.get(m)?));
                }
                invoke(m, &subject, start, keywords)
            })();
            m.stack.truncate(start);
            result
        })
    }

    fn comprehension(&self, comprehension: &Comprehension) -> Evaluate {
        let loops = comprehension.loops.iter().map(|(target, items, filters)| {
            (
                self.place(target),
                self.operand(items),
                filters.iter().map(|filter| self.truth(filter)).collect(),
            )
        });
        let builder = Builder {
            loops: loops.collect(),
            element: self.operand(&comprehension.element),
            stop_at: comprehension.stop_at,
        };
        Box::new(move |m| {
            let mut values = vec![];
            builder.fill(m, 0, &mut values)?;
            Ok(Value::list(values))
        })
    }
}

struct Builder {
    loops: Vec<(Place, Operand, Vec<Truth>)>,
    element: Operand,
    stop_at: Option<bool>,
}

impl Builder {
    /// Runs the loops from `level` inwards, and says whether more elements are wanted.
    fn fill(&self, m: &mut Machine, level: usize, values: &mut Vec<Value>) -> Fallible<bool> {
        let Some((place, items, filters)) = self.loops.get(level) else {
            let value = self.element.get(m)?;
            let decides = self.stop_at.map(|stop_at| value.is_true() == stop_at);
            if decides != Some(false) {
                push(values, value)?;
            }
            return Ok(decides != Some(true));
        };
        let mut cursor = Cursor::over(&items.get(m)?)?;
        'items: while let Some(item) = cursor.advance()? {
            place.assign(m, item)?;
            for filter in filters {
                if !filter(m)? {
                    continue 'items;
                }
            }
            if !self.fill(m, level + 1, values)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
