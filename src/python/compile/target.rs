//! The places that a statement assigns to or deletes.

use super::Compiler;
use super::expression::{Operand, evaluate_bounds};
use crate::python::runtime::exception::{Fallible, unsupported, value_error};
use crate::python::runtime::iterate::{Cursor, collect};
use crate::python::runtime::machine::{Machine, discard};
use crate::python::runtime::object::{self, Name, intern};
use crate::python::runtime::value::Value;
use crate::python::runtime::{arithmetic, meter, subscript};
use crate::python::tree::{Expr, Operator, Target};
use std::rc::Rc;

pub(super) enum Place {
    /// A variable's slot, and the way to read it.
    Local(usize, Operand),
    Shared(usize, Operand),
    Global(usize, Operand),
    Item(Operand, Operand),
    Slice(Operand, Box<[Operand; 3]>),
    Attribute(Operand, Name),
    /// With the position of the starred one.
    Unpack(Vec<Place>, Option<usize>),
}

impl Compiler<'_> {
    pub(super) fn place(&self, target: &Target) -> Place {
        match target {
            Target::Local(slot) if self.shared.contains(slot) => {
                Place::Shared(*slot, self.operand(&Expr::Local(*slot)))
            }
            Target::Local(slot) => Place::Local(*slot, self.operand(&Expr::Local(*slot))),
            Target::Global(slot) => Place::Global(*slot, self.operand(&Expr::Global(*slot, None))),
            Target::Item(container, index) => Place::Item(self.operand(container), self.operand(index)),
            Target::Slice(container, bounds) => {
                Place::Slice(self.operand(container), Box::new(bounds.each_ref().map(|b| self.operand(b))))
            }
            Target::Attribute(owner, name) => Place::Attribute(self.operand(owner), intern(name)),
            Target::Unpack(targets) => Place::Unpack(
                self.places(targets),
                targets.iter().position(|target| matches!(target, Target::Starred(_))),
            ),
            Target::Starred(target) => self.place(target),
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
            discard(std::mem::replace(&mut m.state.stack[m.state.base + slot], value));
            return Ok(());
        }
        self.assign_elsewhere(m, value)
    }

    /// One number over another builds no value.
    #[inline(always)]
    pub fn assign_number(&self, m: &mut Machine, number: i64) -> Fallible<()> {
        match self {
            Self::Local(slot, _) if let Value::Int(held) = &mut m.state.stack[m.state.base + slot] => {
                *held = number
            }
            Self::Item(Operand::Local(slot, _), index)
                if let (Value::List(items), Some(index)) =
                    (&m.state.stack[m.state.base + slot], index.quickly(m))
                    && items.overwrite(index as usize, number) => {}
            _ => self.assign_elsewhere(m, Value::Int(number))?,
        }
        Ok(())
    }

    #[inline(always)]
    pub fn assign_float(&self, m: &mut Machine, number: f64) -> Fallible<()> {
        match self {
            Self::Local(slot, _) if let Value::Float(held) = &mut m.state.stack[m.state.base + slot] => {
                *held = number
            }
            _ => self.assign_elsewhere(m, Value::Float(number))?,
        }
        Ok(())
    }

    fn assign_elsewhere(&self, m: &mut Machine, value: Value) -> Fallible<()> {
        match self {
            Self::Local(..) => self.assign(m, value),
            Self::Shared(slot, _) => match &m.state.stack[m.state.base + slot] {
                Value::Shared(variable) => {
                    variable.change(|held| Ok(std::mem::replace(held, value))).map(drop)
                }
                _ => Ok(()),
            },
            Self::Global(slot, _) => meter::effect().map(|()| m.state.globals[*slot] = value),
            Self::Item(container, index) => {
                let (container, index) = (container.get(m)?, index.get(m)?);
                subscript::set_item(m, &container, &index, value).map(|()| discard(index))
            }
            Self::Slice(container, bounds) => {
                let (container, bounds) = (container.get(m)?, evaluate_bounds(bounds, m)?);
                subscript::splice(m, &container, &bounds, Some(&value))
            }
            Self::Attribute(owner, name) => object::set_attribute(&owner.get(m)?, name, value),
            // A tuple cannot change meanwhile, so it needs no copy.
            Self::Unpack(places, None)
                if let Value::Tuple(items) = &value
                    && items.read().len() == places.len() =>
            {
                places
                    .iter()
                    .zip(items.read().iter())
                    .try_for_each(|(place, item)| place.assign(m, item.duplicate()))
            }
            Self::Unpack(places, starred) => {
                let values = unpack(m, &value, places.len(), *starred)?;
                places.iter().zip(values).try_for_each(|(place, value)| place.assign(m, value))
            }
        }
    }

    /// `place op= change`, which evaluates the parts of the place once.
    #[inline(always)]
    pub fn update(&self, m: &mut Machine, operator: Operator, change: &Operand) -> Fallible<()> {
        let Self::Local(slot, current) = self else { return self.update_elsewhere(m, operator, change) };
        if let Some(result) =
            current.quickly(m).and_then(|current| arithmetic::small(current, operator, change.quickly(m)?))
        {
            return self.assign_number(m, result);
        }
        let (current, change) = (current.get(m)?, change.get(m)?);
        update_local(m, *slot, current, operator, &change)
    }

    fn update_elsewhere(&self, m: &mut Machine, operator: Operator, change: &Operand) -> Fallible<()> {
        let updated = |m: &mut Machine, current: Value| {
            change.get(m).and_then(|change| arithmetic::update(m, &current, operator, &change))
        };
        match self {
            Self::Local(_, current) | Self::Shared(_, current) | Self::Global(_, current) => {
                current.get(m).and_then(|current| updated(m, current)).and_then(|value| self.assign(m, value))
            }
            Self::Item(container, index) => {
                let (container, index) = (container.get(m)?, index.get(m)?);
                let value = subscript::item(m, &container, &index).and_then(|current| updated(m, current))?;
                subscript::set_item(m, &container, &index, value)
            }
            Self::Attribute(owner, name) => {
                let owner = owner.get(m)?;
                let value = m.attribute(&owner, name).and_then(|current| updated(m, current))?;
                object::set_attribute(&owner, name, value)
            }
            Self::Slice(..) | Self::Unpack(..) => unsupported("this update"),
        }
    }

    pub fn delete(&self, m: &mut Machine) -> Fallible<()> {
        match self {
            Self::Local(_, current) | Self::Shared(_, current) | Self::Global(_, current) => {
                current.get(m)?;
                self.assign(m, Value::Unbound)
            }
            Self::Item(container, index) => {
                let (container, index) = (container.get(m)?, index.get(m)?);
                subscript::delete_item(m, &container, &index)
            }
            Self::Slice(container, bounds) => {
                let (container, bounds) = (container.get(m)?, evaluate_bounds(bounds, m)?);
                subscript::splice(m, &container, &bounds, None)
            }
            Self::Attribute(owner, name) => object::delete_attribute(&owner.get(m)?, name),
            Self::Unpack(places, _) => places.iter().try_for_each(|place| place.delete(m)),
        }
    }
}

/// A string that only this variable holds grows in place, so building one in a loop stays linear.
fn update_local(
    m: &mut Machine,
    slot: usize,
    current: Value,
    operator: Operator,
    change: &Value,
) -> Fallible<()> {
    let variable = &mut m.state.stack[m.state.base + slot];
    if let (Value::Str(text), Operator::Add, Value::Str(more), Value::Str(held)) =
        (&current, operator, change, variable)
        && Rc::ptr_eq(text, held)
        && Rc::strong_count(held) == 2
    {
        drop(current);
        return Rc::get_mut(held).map_or(Ok(()), |held| held.append(more));
    }
    arithmetic::update(m, &current, operator, change)
        .map(|value| discard(std::mem::replace(&mut m.state.stack[m.state.base + slot], value)))
}

fn unpack(m: &mut Machine, iterable: &Value, places: usize, starred: Option<usize>) -> Fallible<Vec<Value>> {
    let mut values = if starred.is_some() { collect(m, iterable)? } else { vec![] };
    if starred.is_none() {
        Cursor::over(m, iterable)?.each(m, |_, value| {
            values.push(value);
            if values.len() > places {
                value_error(format!("too many values to unpack (expected {places})"))
            } else {
                Ok(())
            }
        })?;
    }
    let wanted = places - usize::from(starred.is_some());
    let Some(spare) = values.len().checked_sub(wanted) else {
        return value_error(format!("not enough values to unpack (expected {wanted}, got {})", values.len()));
    };
    if let Some(at) = starred {
        let rest = Value::list(values.drain(at..at + spare).collect());
        values.insert(at, rest);
    }
    Ok(values)
}
