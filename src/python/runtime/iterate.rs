//! Iteration. Every item costs a step, so no loop inside a builtin escapes the budget.

use super::call::Code;
use super::dict::{Dict, Part};
use super::exception::{Class, Fallible, raise, type_error, unsupported, value_error};
use super::heap::{Contents, Heap};
use super::machine::Machine;
use super::meter;
use super::set::Set;
use super::value::{Deque, Items, Text, VALUE_BYTES, Value};
use crate::python::compile::Flow;
use std::rc::Rc;

pub type Produce = Box<dyn FnMut(&mut Machine) -> Fallible<Option<Value>>>;

#[derive(Default)]
pub enum Cursor {
    /// What is left in a stream while it works out an item.
    #[default]
    Busy,
    Spent,
    Count {
        next: i64,
        step: i64,
        left: usize,
    },
    Items(Rc<Items>, usize),
    Characters(Rc<Text>, usize),
    Entries {
        dict: Rc<Heap<Dict>>,
        part: Part,
        position: usize,
        length: usize,
        left: usize,
    },
    Members {
        set: Rc<Heap<Set>>,
        position: usize,
        length: usize,
    },
    Queue {
        deque: Rc<Heap<Deque>>,
        position: usize,
        version: u64,
    },
    Generator(Box<Generator>),
    /// An instance with `__next__`.
    Object(Value),
    Computed(Produce),
    Shared(Rc<Heap<Stream>>),
}

/// An iterator that the program holds, such as the result of `zip`.
#[derive(Default)]
pub struct Stream {
    pub name: &'static str,
    cursor: Cursor,
    /// The bytes that a computed cursor keeps outside any value.
    kept: usize,
}

pub struct Generator {
    code: Rc<Code>,
    variables: Vec<Value>,
    resume: Vec<Resume>,
}

/// Where one of the statements around a `yield` had got to.
pub enum Resume {
    At(usize),
    Looping(Cursor),
}

impl Contents for Stream {
    fn bytes(&self) -> usize {
        let variables =
            if let Cursor::Generator(generator) = &self.cursor { generator.variables.len() } else { 0 };
        2 * size_of::<Self>() + variables * VALUE_BYTES + self.kept
    }
}

pub fn collect(m: &mut Machine, iterable: &Value) -> Fallible<Vec<Value>> {
    if let Value::List(items) | Value::Tuple(items) = iterable {
        return items.snapshot();
    }
    let length = iterable.length().unwrap_or(0);
    meter::reserve(length.saturating_mul(VALUE_BYTES))?;
    let mut values = Vec::with_capacity(length);
    Cursor::over(m, iterable)?.each(m, |_, value| push(&mut values, value))?;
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

/// An iterator whose items come from `produce`.
pub fn stream(
    name: &'static str,
    produce: impl FnMut(&mut Machine) -> Fallible<Option<Value>> + 'static,
) -> Fallible<Value> {
    wide_stream(name, 0, produce)
}

/// The same, where `produce` keeps its place in each of `width` iterables.
pub fn wide_stream(
    name: &'static str,
    width: usize,
    produce: impl FnMut(&mut Machine) -> Fallible<Option<Value>> + 'static,
) -> Fallible<Value> {
    let kept = width * size_of::<Cursor>();
    meter::reserve(kept)?;
    Ok(Value::Iterator(Heap::new(Stream { name, cursor: Cursor::Computed(Box::new(produce)), kept })))
}

impl Cursor {
    pub fn over(m: &mut Machine, iterable: &Value) -> Fallible<Self> {
        let entries = |part, dict: &Rc<Heap<Dict>>| {
            let length = dict.read().len();
            Self::Entries { dict: dict.clone(), part, position: 0, length, left: length }
        };
        Ok(match iterable {
            Value::Range(range) => Self::Count { next: range.start, step: range.step, left: range.len() },
            Value::List(items) | Value::Tuple(items) => Self::Items(items.clone(), 0),
            Value::Str(text) => Self::Characters(text.clone(), 0),
            Value::Dict(dict) => entries(Part::Keys, dict),
            Value::View(part, dict) => entries(*part, dict),
            Value::Set(set) | Value::Frozen(set) => {
                Self::Members { set: set.clone(), position: 0, length: set.read().len() }
            }
            Value::Deque(deque) => {
                Self::Queue { deque: deque.clone(), position: 0, version: deque.read().version }
            }
            Value::Iterator(shared) => Self::Shared(shared.clone()),
            _ => match m.special("__iter__", std::slice::from_ref(iterable))? {
                Some(iterator) => Self::of_iterator(&iterator)?,
                None if iterable.class().is_some_and(|class| class.member("__getitem__").is_some()) => {
                    return unsupported("looping over an object that has `__getitem__` and no `__iter__`");
                }
                None => return type_error(format!("'{}' object is not iterable", iterable.type_name())),
            },
        })
    }

    pub fn of_iterator(iterator: &Value) -> Fallible<Self> {
        match iterator {
            Value::Iterator(shared) => Ok(Self::Shared(shared.clone())),
            _ if iterator.class().is_some_and(|class| class.member("__next__").is_some()) => {
                Ok(Self::Object(iterator.clone()))
            }
            _ => type_error(format!("'{}' object is not an iterator", iterator.type_name())),
        }
    }

    pub fn share(self, name: &'static str) -> Fallible<Value> {
        meter::reserve(0)?;
        Ok(match self {
            Self::Shared(shared) => Value::Iterator(shared),
            Self::Object(object) => object,
            cursor => Value::Iterator(Heap::new(Stream { name, cursor, kept: 0 })),
        })
    }

    #[inline]
    pub fn each(
        mut self,
        m: &mut Machine,
        mut take: impl FnMut(&mut Machine, Value) -> Fallible<()>,
    ) -> Fallible<()> {
        while let Some(item) = self.advance(m)? {
            take(m, item)?;
        }
        Ok(())
    }

    /// The next number of a range, which costs no step.
    #[inline(always)]
    pub fn count(&mut self) -> Option<i64> {
        let Self::Count { next, step, left: left @ 1.. } = self else { return None };
        *left -= 1;
        Some(std::mem::replace(next, next.wrapping_add(*step)))
    }

    #[inline(always)]
    pub fn advance(&mut self, m: &mut Machine) -> Fallible<Option<Value>> {
        meter::spend(1)?;
        match self {
            Self::Count { .. } => Ok(self.count().map(Value::Int)),
            Self::Items(items, position) => {
                let value = items.read().get(*position).cloned();
                // An exhausted iterator stays so, even if the list grows.
                *position = if value.is_some() { *position + 1 } else { usize::MAX };
                Ok(value)
            }
            _ => self.advance_others(m),
        }
    }

    fn advance_others(&mut self, m: &mut Machine) -> Fallible<Option<Value>> {
        let changed = |what: &str| raise(Class::RuntimeError, format!("{what} during iteration"));
        let item = match self {
            Self::Busy => return value_error("generator already executing"),
            Self::Spent | Self::Count { .. } | Self::Items(..) => None,
            Self::Characters(text, offset) => text.string[*offset..].chars().next().map(|character| {
                *offset += character.len_utf8();
                Value::character(character)
            }),
            Self::Entries { dict, length, .. } if dict.read().len() != *length => {
                return changed("dictionary changed size");
            }
            Self::Entries { dict, part, position, left, .. } => match dict.read().entry_from(*position) {
                // Whether CPython notices depends on when it last rebuilt the table.
                Some(_) if *left == 0 => {
                    return unsupported("replacing the keys of a dict while looping over it");
                }
                Some((entry, after)) => {
                    (*position, *left) = (after, *left - 1);
                    Some(part.of(entry))
                }
                None => None,
            },
            Self::Members { set, length, .. } if set.read().len() != *length => {
                return changed("Set changed size");
            }
            Self::Members { set, position, .. } => set.read().item_from(*position)?.map(|(item, after)| {
                *position = after;
                item
            }),
            Self::Queue { deque, version, .. } if deque.read().version != *version => {
                return changed("deque mutated");
            }
            Self::Queue { deque, position, .. } => {
                deque.read().items.get(std::mem::replace(position, *position + 1)).cloned()
            }
            Self::Generator(generator) => generator.resume(m).inspect_err(|_| *self = Self::Spent)?,
            Self::Object(object) => {
                return until_stopped(m.special("__next__", std::slice::from_ref(object)));
            }
            Self::Computed(produce) => return until_stopped(produce(m)),
            Self::Shared(shared) => return m.nested(|m| shared.lend(|stream| stream.cursor.advance(m))),
        };
        if item.is_none() {
            *self = Self::Spent;
        }
        Ok(item)
    }
}

fn until_stopped(item: Fallible<Option<Value>>) -> Fallible<Option<Value>> {
    item.or_else(|stop| if stop.is(Class::StopIteration) { Ok(None) } else { Err(stop) })
}

impl Generator {
    pub fn new(code: Rc<Code>, variables: Vec<Value>) -> Self {
        Self { code, variables, resume: vec![] }
    }

    fn resume(&mut self, m: &mut Machine) -> Fallible<Option<Value>> {
        let start = m.state.stack.len();
        m.state.stack.append(&mut self.variables);
        std::mem::swap(&mut m.resume, &mut self.resume);
        let flow = m.enter(&self.code, start);
        std::mem::swap(&mut m.resume, &mut self.resume);
        self.variables.extend(m.state.stack.drain(start..));
        let value = std::mem::take(&mut m.state.returned);
        match flow {
            Ok(flow) => Ok((flow == Flow::Yield).then_some(value)),
            Err(stop) if stop.is(Class::StopIteration) => {
                raise(Class::RuntimeError, "generator raised StopIteration")
            }
            Err(stop) => Err(stop),
        }
    }
}
