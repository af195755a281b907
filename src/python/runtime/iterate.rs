//! Iteration. Every item costs a step, so no loop inside a builtin escapes the budget.

use super::dict::{Dict, Part};
use super::exception::{Class, Fallible, raise, type_error, unsupported, value_error};
use super::generator::Generator;
use super::heap::{Contents, Heap};
use super::machine::Machine;
use super::meter;
use super::set::Set;
use super::text::Text;
use super::value::{Deque, Items, VALUE_BYTES, Value};
use crate::python::compile::Flow;
use std::cell::RefCell;
use std::rc::Rc;

pub type Produce = Box<dyn FnMut(&mut Machine) -> Fallible<Option<Value>>>;

#[derive(Default)]
pub enum Cursor {
    #[default]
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
    /// Borrowed while it works out an item.
    cursor: RefCell<Cursor>,
    /// The bytes that the cursor keeps outside any value.
    kept: usize,
}

impl Contents for Stream {
    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.kept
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

/// The same, where `produce` keeps its place in each of `width` iterables, or as many entries of a dict.
pub fn wide_stream(
    name: &'static str,
    width: usize,
    produce: impl FnMut(&mut Machine) -> Fallible<Option<Value>> + 'static,
) -> Fallible<Value> {
    let kept = width * size_of::<Cursor>();
    meter::reserve(kept)?;
    Ok(Value::Iterator(Heap::new(Stream { name, cursor: Cursor::Computed(Box::new(produce)).into(), kept })))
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
            cursor => {
                let variables =
                    if let Self::Generator(generator) = &cursor { generator.variables.len() } else { 0 };
                Value::Iterator(Heap::new(Stream {
                    name,
                    cursor: cursor.into(),
                    kept: variables * VALUE_BYTES,
                }))
            }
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

    /// Leaves the next item, if there is one, as what has just been yielded. It then passes up a
    /// chain of `yield from` without being moved.
    pub fn hand_over(&mut self, m: &mut Machine) -> Fallible<bool> {
        match self {
            Self::Shared(shared) => {
                meter::spend(1)?;
                with_cursor(m, shared, |m, cursor| match cursor {
                    Self::Generator(_) => meter::spend(1).and_then(|()| cursor.resume(m)),
                    _ => cursor.hand_over_other(m),
                })
            }
            _ => self.hand_over_other(m),
        }
    }

    fn hand_over_other(&mut self, m: &mut Machine) -> Fallible<bool> {
        m.state.returned = self.advance(m)?.unwrap_or_default();
        Ok(m.state.returned.is_bound())
    }

    /// Runs a generator, and says whether it has yielded.
    #[inline(always)]
    fn resume(&mut self, m: &mut Machine) -> Fallible<bool> {
        let Self::Generator(generator) = self else { return Ok(false) };
        let flow = generator.run(m);
        if matches!(flow, Ok(Flow::Yield)) {
            return Ok(true);
        }
        (*self, m.state.returned) = (Self::Spent, Value::Unbound);
        match flow {
            Err(stop) if stop.is(Class::StopIteration) => {
                raise(Class::RuntimeError, "generator raised StopIteration")
            }
            ended => ended.map(|_| false),
        }
    }

    fn advance_others(&mut self, m: &mut Machine) -> Fallible<Option<Value>> {
        let changed = |what: &str| raise(Class::RuntimeError, format!("{what} during iteration"));
        let item = match self {
            Self::Spent | Self::Count { .. } | Self::Items(..) => None,
            Self::Characters(text, offset) => text.string[*offset..].chars().next().map(|character| {
                *offset += character.len_utf8();
                Value::character(character)
            }),
            Self::Entries { dict, length, .. } if dict.read().len() != *length => {
                return changed("dictionary changed size");
            }
            Self::Entries { dict, part, position, left, .. } => match dict.read().entry_from(*position)? {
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
            Self::Generator(_) => return Ok(self.resume(m)?.then(|| std::mem::take(&mut m.state.returned))),
            Self::Object(object) => {
                return until_stopped(m.special("__next__", std::slice::from_ref(object)));
            }
            Self::Computed(produce) => return until_stopped(produce(m)),
            Self::Shared(shared) => return with_cursor(m, shared, |m, cursor| cursor.advance(m)),
        };
        if item.is_none() {
            *self = Self::Spent;
        }
        Ok(item)
    }
}

#[inline(always)]
fn with_cursor<T>(
    m: &mut Machine,
    stream: &Rc<Heap<Stream>>,
    work: impl FnOnce(&mut Machine, &mut Cursor) -> Fallible<T>,
) -> Fallible<T> {
    stream.touch()?;
    let stream = stream.read();
    let Ok(mut cursor) = stream.cursor.try_borrow_mut() else { return already_running() };
    m.nested(|m| work(m, &mut cursor))
}

pub fn already_running<T>() -> Fallible<T> {
    value_error("generator already executing")
}

fn until_stopped(item: Fallible<Option<Value>>) -> Fallible<Option<Value>> {
    item.or_else(|stop| if stop.is(Class::StopIteration) { Ok(None) } else { Err(stop) })
}
