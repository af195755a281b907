//! Dicts, which keep their keys in the order of insertion, and their relatives in `collections`.

use super::compare::same_or_equal;
use super::exception::{Class, Fallible, raise_with};
use super::hash::{Probes, hash};
use super::heap::{Contents, Heap};
use super::machine::{Machine, discard};
use super::meter;
use super::value::Value;
use crate::python::library::Builtin;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Dict {
    pub flavour: Flavour,
    /// A removed entry stays, with an unbound key, until the table is rebuilt.
    entries: Vec<Entry>,
    /// Positions in `entries`, counted from 1.
    table: Vec<u32>,
    filled: usize,
    length: usize,
    first: usize,
}

#[derive(Clone, Default)]
pub enum Flavour {
    #[default]
    Plain,
    Default(Value),
    Counter,
    Ordered,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Keys,
    Values,
    Items,
}

#[derive(Clone, Default)]
pub struct Entry {
    hash: i64,
    pub key: Value,
    pub value: Value,
}

impl Flavour {
    pub fn maker(&self) -> Builtin {
        match self {
            Self::Plain => Builtin::Dict,
            Self::Default(_) => Builtin::Defaultdict,
            Self::Counter => Builtin::Counter,
            Self::Ordered => Builtin::OrderedDict,
        }
    }
}

impl Part {
    pub fn of(self, entry: &Entry) -> Value {
        match self {
            Self::Keys => entry.key.clone(),
            Self::Values => entry.value.clone(),
            Self::Items => Value::tuple(vec![entry.key.clone(), entry.value.clone()]),
        }
    }
}

impl Contents for Dict {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.capacity() * size_of::<Entry>() + self.table.len() * 4
    }
}

impl Dict {
    pub fn empty(flavour: Flavour) -> Rc<Heap<Self>> {
        Heap::new(Self { flavour, ..Self::default() })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries[self.first..].iter().filter(|entry| entry.key.is_bound())
    }

    /// The first entry from this position on, and the position after it.
    pub fn entry_from(&self, position: usize) -> Fallible<Option<(&Entry, usize)>> {
        let from = position.max(self.first);
        let found = (from..self.entries.len()).find(|&at| self.entries[at].key.is_bound());
        meter::spend(found.map_or(0, |at| at - from) as u64 / 16)?;
        Ok(found.map(|at| (&self.entries[at], at + 1)))
    }

    pub fn clear(&mut self) {
        *self = Self { flavour: std::mem::take(&mut self.flavour), ..Self::default() };
    }

    /// Removes the newest entry, or the oldest.
    pub fn take_end(&mut self, is_newest: bool) -> Fallible<Option<Entry>> {
        let at = if is_newest { self.entries.len().saturating_sub(1) } else { self.first };
        (self.length > 0).then(|| self.take(at)).transpose()
    }

    #[inline]
    fn find(&self, m: &mut Machine, hash: i64, key: &Value) -> Fallible<Option<usize>> {
        if self.length == 0 {
            return Ok(None);
        }
        let mut probes = Probes::new(hash, self.table.len());
        while let Some(at) = (self.table[probes.place()] as usize).checked_sub(1) {
            if let Some(entry) =
                self.entries.get(at).filter(|entry| entry.hash == hash && entry.key.is_bound())
                && same_or_equal(m, &entry.key, key)?
            {
                return Ok(Some(at));
            }
            probes.advance()?;
        }
        Ok(None)
    }

    fn push(&mut self, entry: Entry) -> Fallible<()> {
        meter::toll(meter::NEW_ENTRY);
        if self.filled * 2 >= self.table.len() {
            self.rebuild()?;
        }
        self.list(entry.hash, self.entries.len())?;
        self.entries.push(entry);
        self.length += 1;
        Ok(())
    }

    fn list(&mut self, hash: i64, at: usize) -> Fallible<()> {
        let mut probes = Probes::new(hash, self.table.len());
        while self.table[probes.place()] != 0 {
            probes.advance()?;
        }
        self.table[probes.place()] = at as u32 + 1;
        self.filled += 1;
        Ok(())
    }

    fn take(&mut self, at: usize) -> Fallible<Entry> {
        let entry = std::mem::take(&mut self.entries[at]);
        self.length -= 1;
        while self.entries.pop_if(|last| !last.key.is_bound()).is_some() {}
        self.first =
            (self.first..self.entries.len()).find(|&at| self.entries[at].key.is_bound()).unwrap_or(0);
        if self.entries.len() > self.length * 4 + 16 {
            self.rebuild()?;
        }
        Ok(entry)
    }

    fn rebuild(&mut self) -> Fallible<()> {
        let size = (self.length * 3 + 8).next_power_of_two();
        meter::reserve(size * 4)?;
        self.entries.retain(|entry| entry.key.is_bound());
        (self.table, self.filled, self.first) = (vec![0; size], 0, 0);
        (0..self.entries.len()).try_for_each(|at| self.list(self.entries[at].hash, at))
    }
}

impl Heap<Dict> {
    #[inline]
    pub fn get(&self, m: &mut Machine, key: &Value) -> Fallible<Option<Value>> {
        let (hash, dict) = (hash(m, key)?, self.read());
        Ok(dict.find(m, hash, key)?.map(|at| dict.entries[at].value.duplicate()))
    }

    #[inline]
    pub fn has(&self, m: &mut Machine, key: &Value) -> Fallible<bool> {
        let hash = hash(m, key)?;
        Ok(self.read().find(m, hash, key)?.is_some())
    }

    /// `dict[key]`, which a `defaultdict` and a `Counter` have for every key.
    pub fn item(self: &Rc<Self>, m: &mut Machine, key: &Value) -> Fallible<Value> {
        if let Some(value) = self.get(m, key)? {
            return Ok(value);
        }
        let flavour = self.read().flavour.clone();
        match flavour {
            Flavour::Counter => Ok(Value::Int(0)),
            Flavour::Default(factory) if factory.given().is_some() => {
                let value = m.call(&factory, &[])?;
                self.set(m, key, value.clone()).map(|()| value)
            }
            _ => missing(key),
        }
    }

    pub fn set(self: &Rc<Self>, m: &mut Machine, key: &Value, value: Value) -> Fallible<()> {
        let hash = hash(m, key)?;
        let found = self.read().find(m, hash, key)?;
        let Some(at) = found else {
            return self.change(|dict| dict.push(Entry { hash, key: key.clone(), value }));
        };
        self.change(|dict| {
            discard(std::mem::replace(&mut dict.entries[at].value, value));
            Ok(())
        })
    }

    pub fn remove(self: &Rc<Self>, m: &mut Machine, key: &Value) -> Fallible<Option<Entry>> {
        let hash = hash(m, key)?;
        let found = self.read().find(m, hash, key)?;
        found.map(|at| self.change(|dict| dict.take(at))).transpose()
    }

    pub fn move_to_end(self: &Rc<Self>, m: &mut Machine, key: &Value, is_newest: bool) -> Fallible<()> {
        let Some(entry) = self.remove(m, key)? else { return missing(key) };
        self.change(|dict| {
            dict.push(entry)?;
            if is_newest {
                return Ok(());
            }
            meter::spend(dict.entries.len() as u64)?;
            dict.entries.rotate_right(1);
            dict.rebuild()
        })
    }

    pub fn copy(&self) -> Fallible<Rc<Self>> {
        meter::reserve(self.read().bytes())?;
        Ok(Heap::new(self.read().clone()))
    }

    /// A copy of the entries, for work that may run Python code.
    pub fn pairs(&self) -> Fallible<Vec<Entry>> {
        meter::spend(self.read().len() as u64)?;
        Ok(self.read().entries().cloned().collect())
    }
}

pub fn missing<T>(key: &Value) -> Fallible<T> {
    raise_with(Class::KeyError, vec![key.clone()])
}
