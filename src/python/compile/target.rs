//! The places that a statement assigns to or deletes.

use super::Compiler;
use super::expression::{Operand, evaluate_bounds};
use crate::python::exception::{Class, Fallible, raise};
use crate::python::iterate::Cursor;
use crate::python::machine::Machine;
use crate::python::tree::{Operator, Target};
use crate::python::value::Value;
use crate::python::{arithmetic, meter, subscript};

pub(super) enum Place {
    /// A variable's slot, and the way to read it.
    Local(usize, Operand),
    Global(usize, Operand),
    Item(Operand, Operand),
    Slice(Operand, [Operand; 3]),
    Unpack(Vec<Place>),
}

impl Compiler<'_> {
    pub(super) fn place(&self, target: &Target) -> Place {
        use crate::python::tree::Expr;
        match target {
            Target::Local(slot) => Place::Local(*slot, self.operand(&Expr::Local(*slot))),
            Target::Global(slot) => Place::Global(*slot, self.operand(&Expr::Global(*slot, None))),
            Target::Item(container, index) => Place::Item(self.operand(container), self.operand(index)),
            Target::Slice(container, bounds) => {
                Place::Slice(self.operand(container), bounds.each_ref().map(|b| self.operand(b)))
            }
            Target::Unpack(targets) => Place::Unpack(self.places(targets)),
        }
    }

    pub(super) fn places(&self, targets: &[Target]) -> Vec<Place> {
        targets.iter().map(|target| self.place(target)).collect()
    }
}

impl Place {
    #[inline(always)]
    pub fn assign(&self, m: &mut Machine, value: Value) -> Fallible<()> {
        if let Self::Local(slot, _) = self {
            m.stack[m.base + slot] = value;
            return Ok(());
        }
        self.assign_elsewhere(m, value)
    }

    fn assign_elsewhere(&self, m: &mut Machine, value: Value) -> Fallible<()> {
        match self {
            Self::Local(..) => self.assign(m, value),
            Self::Global(slot, _) => meter::effect().map(|()| m.globals[*slot] = value),
            Self::Item(container, index) => subscript::set_item(&container.get(m)?, &index.get(m)?, value),
            Self::Slice(container, bounds) => {
                subscript::splice(&container.get(m)?, &evaluate_bounds(bounds, m)?, Some(&value))
            }
            Self::Unpack(places) => {
                let values = unpack(&value, places.len())?;
                places.iter().zip(values).try_for_each(|(place, value)| place.assign(m, value))
            }
        }
    }

    /// `place op= change`, which evaluates the parts of the place once.
    #[inline]
    pub fn update(&self, m: &mut Machine, operator: Operator, change: &Operand) -> Fallible<()> {
        match self {
            Self::Local(_, current) | Self::Global(_, current) => {
                let value = arithmetic::update(&current.get(m)?, operator, &change.get(m)?)?;
                self.assign(m, value)
            }
            Self::Item(container, index) => {
                let (container, index) = (container.get(m)?, index.get(m)?);
                let value =
                    arithmetic::update(&subscript::item(&container, &index)?, operator, &change.get(m)?)?;
                subscript::set_item(&container, &index, value)
            }
            Self::Slice(..) | Self::Unpack(_) => crate::python::exception::unsupported("this update"),
        }
    }

    pub fn delete(&self, m: &mut Machine) -> Fallible<()> {
        match self {
            Self::Local(_, current) | Self::Global(_, current) => {
                current.get(m)?;
                self.assign(m, Value::Unbound)
            }
            Self::Item(container, index) => subscript::delete_item(&container.get(m)?, &index.get(m)?),
            Self::Slice(container, bounds) => {
                subscript::splice(&container.get(m)?, &evaluate_bounds(bounds, m)?, None)
            }
            Self::Unpack(places) => places.iter().try_for_each(|place| place.delete(m)),
        }
    }
}

fn unpack(iterable: &Value, wanted: usize) -> Fallible<Vec<Value>> {
    let (mut cursor, mut values) = (Cursor::over(iterable)?, Vec::with_capacity(wanted));
    while let Some(value) = cursor.advance()? {
        if values.len() == wanted {
            return raise(Class::ValueError, format!("too many values to unpack (expected {wanted})"));
        }
        values.push(value);
    }
    if values.len() < wanted {
        return raise(
            Class::ValueError,
            format!("not enough values to unpack (expected {wanted}, got {})", values.len()),
        );
    }
    Ok(values)
}
