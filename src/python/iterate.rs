//! Iteration. Every item costs a step, so no loop inside a builtin escapes the budget.

use super::exception::{Fallible, type_error, unsupported};
use super::library::Builtin;
use super::meter;
use super::subscript::item;
use super::value::{Items, Text, VALUE_BYTES, Value};
use std::cell::RefCell;
use std::rc::Rc;

const MAX_WRAPPING: usize = 50;

pub enum Cursor {
    Count { next: i64, step: i64, left: usize },
    Items(Rc<Items>, usize),
    Characters(Rc<Text>, usize),
    Backwards(Value, usize),
    Enumerate(Box<Cursor>, i64),
    Zip(Vec<Cursor>),
    Shared(Rc<SharedCursor>),
}

/// An iterator that the program holds, such as the result of `zip`.
pub struct SharedCursor {
    pub maker: Builtin,
    cursor: RefCell<Cursor>,
    wrapping: usize,
    born: u64,
}

pub fn collect(iterable: &Value) -> Fallible<Vec<Value>> {
    if let Value::List(items) | Value::Tuple(items) = iterable {
        return items.snapshot();
    }
    meter::reserve(iterable.length().unwrap_or(0).saturating_mul(VALUE_BYTES))?;
    let (mut cursor, mut values) = (Cursor::over(iterable)?, vec![]);
    while let Some(value) = cursor.advance()? {
        push(&mut values, value)?;
    }
    Ok(values)
}

/// Adds to a vector that the meter does not hold yet.
#[inline]
pub fn push(values: &mut Vec<Value>, value: Value) -> Fallible<()> {
    if values.len() == values.capacity() {
        meter::reserve(values.len() * 2 * VALUE_BYTES)?;
    }
    values.push(value);
    Ok(())
}

impl Cursor {
    pub fn over(iterable: &Value) -> Fallible<Self> {
        Ok(match iterable {
            Value::Range(range) => Self::Count { next: range.start, step: range.step, left: range.len() },
            Value::List(items) | Value::Tuple(items) => Self::Items(items.clone(), 0),
            Value::Str(text) => Self::Characters(text.clone(), 0),
            Value::Iterator(shared) => Self::Shared(shared.clone()),
            _ => return type_error(format!("'{}' object is not iterable", iterable.type_name())),
        })
    }

    pub fn share(self, maker: Builtin) -> Fallible<Value> {
        let wrapping = self.wrapping() + 1;
        if wrapping > MAX_WRAPPING {
            return unsupported(format!("wrapping an iterator more than {MAX_WRAPPING} times"));
        }
        // Iterators are not metered as memory, so making one costs steps instead.
        meter::spend(4)?;
        Ok(Value::Iterator(Rc::new(SharedCursor {
            maker,
            cursor: RefCell::new(self),
            wrapping,
            born: meter::epoch(),
        })))
    }

    fn wrapping(&self) -> usize {
        match self {
            Self::Shared(shared) => shared.wrapping,
            Self::Enumerate(inner, _) => inner.wrapping(),
            Self::Zip(inner) => inner.iter().map(Self::wrapping).max().unwrap_or(0),
            _ => 0,
        }
    }

    #[inline]
    pub fn advance(&mut self) -> Fallible<Option<Value>> {
        meter::spend(1)?;
        match self {
            Self::Count { left: 0, .. } => Ok(None),
            Self::Count { next, step, left } => {
                *left -= 1;
                Ok(Some(Value::Int(std::mem::replace(next, next.wrapping_add(*step)))))
            }
            Self::Items(items, position) => {
                let value = items.read().get(*position).cloned();
                // An exhausted iterator stays so, even if the list grows.
                *position = if value.is_some() { *position + 1 } else { usize::MAX };
                Ok(value)
            }
            _ => self.advance_others(),
        }
    }

    fn advance_others(&mut self) -> Fallible<Option<Value>> {
        Ok(match self {
            Self::Characters(text, offset) => text.string[*offset..].chars().next().map(|character| {
                *offset += character.len_utf8();
                Value::text(character)
            }),
            Self::Backwards(sequence, left) if (1..=sequence.length().unwrap_or(0)).contains(left) => {
                *left -= 1;
                Some(item(sequence, &Value::count(*left))?)
            }
            Self::Enumerate(inner, next) => inner.advance()?.map(|value| {
                *next += 1;
                Value::tuple(vec![Value::Int(*next - 1), value])
            }),
            Self::Zip(inner) if !inner.is_empty() => {
                let row: Fallible<Option<Vec<Value>>> = inner.iter_mut().map(Self::advance).collect();
                row?.map(Value::tuple)
            }
            Self::Shared(shared) => {
                meter::change(shared.born)?;
                shared.cursor.borrow_mut().advance()?
            }
            _ => None,
        })
    }
}
