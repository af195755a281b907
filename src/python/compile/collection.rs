//! Compiling displays and comprehensions.

use super::expression::Operand;
use super::target::Place;
use super::{Compiler, Evaluate, Truth, toll};
use crate::python::runtime::dict::{Dict, Flavour};
use crate::python::runtime::exception::{Fallible, type_error};
use crate::python::runtime::heap::Heap;
use crate::python::runtime::iterate::{Cursor, collect, push};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::meter::{self, Held};
use crate::python::runtime::set::Set;
use crate::python::runtime::value::{VALUE_BYTES, Value};
use crate::python::tree::{Comprehension, Expr};

/// Expressions, each with whether it is starred.
pub(super) struct Elements(pub Vec<(Operand, bool)>);

struct Builder {
    /// Each with the toll of one turn.
    loops: Vec<(Place, Operand, Vec<Truth>, usize)>,
    element: Operand,
    stop_at: Option<bool>,
}

impl Compiler<'_> {
    pub(super) fn elements(&self, elements: &[Expr]) -> Elements {
        Elements(
            elements
                .iter()
                .map(|element| (self.operand(element), matches!(element, Expr::Starred(_))))
                .collect(),
        )
    }

    pub(super) fn display(
        &self,
        elements: &[Expr],
        make: impl Fn(&mut Machine, Vec<Value>) -> Fallible<Value> + 'static,
    ) -> Evaluate {
        let elements = self.elements(elements);
        Box::new(move |m| elements.values(m).and_then(|values| make(m, values)))
    }

    /// CPython keeps a set of constants frozen among its code, where it is built twice, and copies
    /// it unless it is only looped over. Each of those steps can change the order.
    pub(super) fn set(&self, elements: &[Expr], is_looped_over: bool) -> Evaluate {
        let is_frozen = elements.iter().all(is_constant) && (is_looped_over || elements.len() > 2);
        self.display(elements, move |m, values| {
            let mut set = Set::of(m, &Value::list(values))?;
            if is_frozen {
                set = Set::of(m, &Value::list(set.items().cloned().collect()))?;
                set = if is_looped_over { set } else { set.copy(m)? };
            }
            Ok(Value::Set(Heap::new(set)))
        })
    }

    /// What a `for` takes its items from.
    pub(super) fn iterable(&self, items: &Expr) -> Operand {
        if let Expr::Set(elements) = items {
            Operand::Computed(self.set(elements, true))
        } else {
            self.operand(items)
        }
    }

    pub(super) fn dict(&self, entries: &[(Option<Expr>, Expr)]) -> Evaluate {
        let entries: Vec<_> = entries
            .iter()
            .map(|(key, value)| (key.as_ref().map(|key| self.operand(key)), self.operand(value)))
            .collect();
        Box::new(move |m| {
            meter::reserve(0)?;
            let dict = Dict::empty(Flavour::Plain);
            for (key, value) in &entries {
                match (key.as_ref().map(|key| key.get(m)).transpose()?, value.get(m)?) {
                    (Some(key), value) => dict.set(m, &key, value)?,
                    (None, Value::Dict(more)) => more
                        .pairs()?
                        .into_iter()
                        .try_for_each(|entry| dict.set(m, &entry.key, entry.value))?,
                    (None, other) => {
                        return type_error(format!("'{}' object is not a mapping", other.type_name()));
                    }
                }
            }
            Ok(Value::Dict(dict))
        })
    }

    pub(super) fn comprehension(&self, comprehension: &Comprehension) -> Evaluate {
        let loops = comprehension.loops.iter().enumerate().map(|(level, (target, items, filters))| {
            let next =
                comprehension.loops.get(level + 1).map_or(&comprehension.element, |(_, items, _)| items);
            (
                self.place(target),
                self.iterable(items),
                filters.iter().map(|filter| self.truth(filter)).collect(),
                toll::of_turn(target, filters.iter().chain([next])),
            )
        });
        let builder = Builder {
            loops: loops.collect(),
            element: self.operand(&comprehension.element),
            stop_at: comprehension.stop_at,
        };
        let variables = comprehension.loops.iter().flat_map(|(target, ..)| target.locals());
        let shared: Vec<usize> = variables.filter(|slot| self.shared.contains(slot)).collect();
        Box::new(move |m| {
            // Lambdas made by an earlier run of it keep the variables of that run.
            shared.iter().for_each(|slot| {
                m.state.stack[m.state.base + slot] = Value::Shared(Heap::new(Value::Unbound))
            });
            let mut values = vec![];
            builder.fill(m, 0, &mut values)?;
            Ok(Value::list(values))
        })
    }
}

fn is_constant(expression: &Expr) -> bool {
    use crate::python::tree::Constant::{Builtin, Class, Math};
    match expression {
        Expr::Constant(constant) => !matches!(constant, Builtin(_) | Class(_) | Math(_)),
        Expr::Unary(..) | Expr::Binary(..) | Expr::Tuple(_) => {
            expression.children().into_iter().all(is_constant)
        }
        _ => false,
    }
}

impl Elements {
    #[inline]
    pub fn values(&self, m: &mut Machine) -> Fallible<Vec<Value>> {
        meter::reserve(self.0.len() * VALUE_BYTES)?;
        let (mut values, mut _held) =
            (Vec::with_capacity(self.0.len()), Held::bytes(self.0.len() * VALUE_BYTES));
        for (element, is_starred) in &self.0 {
            let value = element.get(m)?;
            if *is_starred {
                values.append(&mut collect(m, &value)?);
                meter::reserve(values.capacity() * VALUE_BYTES)?;
                _held = Held::values(&values);
            } else {
                values.push(value);
            }
        }
        Ok(values)
    }
}

impl Builder {
    /// Runs the loops from `level` inwards, and says whether more elements are wanted.
    fn fill(&self, m: &mut Machine, level: usize, values: &mut Vec<Value>) -> Fallible<bool> {
        let (place, items, filters, toll) = &self.loops[level];
        let items = items.get(m)?;
        let mut cursor = Cursor::over(m, &items)?;
        'items: while let Some(item) = cursor.advance(m)? {
            meter::toll(*toll);
            place.assign(m, item)?;
            for filter in filters {
                if !filter.get(m)? {
                    continue 'items;
                }
            }
            if !if level + 1 < self.loops.len() {
                self.fill(m, level + 1, values)?
            } else {
                self.add(m, values)?
            } {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn add(&self, m: &mut Machine, values: &mut Vec<Value>) -> Fallible<bool> {
        let held = Held::values(values);
        let value = self.element.get(m)?;
        drop(held);
        match self.stop_at {
            None => push(values, value).map(|()| true),
            Some(stop_at) if m.truth(&value)? == stop_at => {
                push(values, Value::Bool(stop_at)).map(|()| false)
            }
            Some(_) => Ok(true),
        }
    }
}
