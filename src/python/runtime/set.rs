//! Sets. Each operation fills and grows the table just when CPython does, so that a program which
//! loops over a set, or returns one, sees its items in the same order.

use super::compare::same_or_equal;
use super::exception::Fallible;
use super::hash::{Probes, hash};
use super::heap::Contents;
use super::iterate::Cursor;
use super::machine::Machine;
use super::meter;
use super::value::Value;
use crate::python::tree::Operator;

const LEAST_SIZE: usize = 8;
/// The hash of a slot whose item was removed. No value hashes to it.
const VACATED: i64 = -1;

#[derive(Clone)]
pub struct Set {
    /// Empty until the first item comes.
    slots: Vec<Slot>,
    size: usize,
    /// Items and vacated slots.
    filled: usize,
    length: usize,
    next_popped: usize,
}

#[derive(Clone, Default)]
struct Slot {
    hash: i64,
    item: Value,
}

impl Default for Set {
    fn default() -> Self {
        Self { slots: vec![], size: LEAST_SIZE, filled: 0, length: 0, next_popped: 0 }
    }
}

impl Contents for Set {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.slots.len() * size_of::<Slot>()
    }
}

impl Set {
    pub fn of(m: &mut Machine, items: &Value) -> Fallible<Self> {
        let mut set = Self::default();
        set.update(m, items).map(|()| set)
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn items(&self) -> impl Iterator<Item = &Value> {
        self.taken().map(|slot| &slot.item)
    }

    pub fn hashes(&self) -> Fallible<impl Iterator<Item = i64>> {
        Ok(self.pass()?.map(|slot| slot.hash))
    }

    /// The first item from this position on, and the position after it.
    pub fn item_from(&self, position: usize) -> Fallible<Option<(Value, usize)>> {
        let found = (position..self.slots.len()).find(|&at| self.slots[at].item.is_bound());
        meter::spend(found.unwrap_or(self.slots.len()).saturating_sub(position) as u64 / 16)?;
        Ok(found.map(|at| (self.slots[at].item.clone(), at + 1)))
    }

    pub fn has(&self, m: &mut Machine, item: &Value) -> Fallible<bool> {
        let hash = hash(m, item)?;
        Ok(self.find(m, hash, item)?.is_ok())
    }

    pub fn add(&mut self, m: &mut Machine, item: Value) -> Fallible<()> {
        let hash = hash(m, &item)?;
        self.insert(m, Slot { hash, item })
    }

    pub fn discard(&mut self, m: &mut Machine, item: &Value) -> Fallible<bool> {
        let hash = hash(m, item)?;
        Ok(self.find(m, hash, item)?.map(|at| self.vacate(at)).is_ok())
    }

    pub fn pop(&mut self) -> Fallible<Option<Value>> {
        let later = self.item_from(self.next_popped & (self.size - 1))?;
        let found = if later.is_some() { later } else { self.item_from(0)? };
        Ok(found.map(|(item, after)| {
            self.vacate(after - 1);
            self.next_popped = after;
            item
        }))
    }

    pub fn is_within(&self, m: &mut Machine, other: &Self) -> Fallible<bool> {
        Ok(self.length <= other.length && self.sifted(m, other, false)?.length == 0)
    }

    pub fn update(&mut self, m: &mut Machine, items: &Value) -> Fallible<()> {
        match items {
            Value::Set(other) | Value::Frozen(other) => return self.merge(m, &other.read()),
            Value::Dict(dict) => self.make_room(dict.read().len())?,
            _ => {}
        }
        Cursor::over(m, items)?.each(m, |m, item| self.add(m, item))
    }

    pub fn copy(&self, m: &mut Machine) -> Fallible<Self> {
        let mut copy = Self::default();
        copy.merge(m, self).map(|()| copy)
    }

    /// `|`, `&`, `-` or `^`, with any iterable.
    pub fn combined(&self, m: &mut Machine, operator: Operator, items: &Value) -> Fallible<Self> {
        let other =
            if let Value::Set(other) | Value::Frozen(other) = items { Some(other.read()) } else { None };
        match (operator, other.as_deref()) {
            (Operator::BitAnd, Some(other)) if std::ptr::eq(self, other) => self.copy(m),
            (Operator::BitAnd, Some(other)) if other.length > self.length => self.sifted(m, other, true),
            (Operator::BitAnd, Some(other)) => other.sifted(m, self, true),
            (Operator::BitAnd, None) => {
                let mut common = Self::default();
                Cursor::over(m, items)?
                    .each(m, |m, item| if self.has(m, &item)? { common.add(m, item) } else { Ok(()) })?;
                Ok(common)
            }
            (Operator::Sub, Some(other)) if self.length >> 2 <= other.length => self.sifted(m, other, false),
            (Operator::BitXor, _) => {
                let mut result = Self::of(m, items)?;
                result.toggle(m, self).map(|()| result)
            }
            _ => {
                let mut result = self.copy(m)?;
                result.combine(m, operator, items).map(|()| result)
            }
        }
    }

    /// The same in place.
    pub fn combine(&mut self, m: &mut Machine, operator: Operator, items: &Value) -> Fallible<()> {
        match (operator, items) {
            (Operator::BitOr, _) => self.update(m, items),
            (Operator::BitAnd, _) => {
                let common = self.combined(m, operator, items)?;
                *self = Self { next_popped: self.next_popped, ..common };
                Ok(())
            }
            (Operator::BitXor, Value::Set(other) | Value::Frozen(other)) => self.toggle(m, &other.read()),
            (Operator::BitXor, Value::Dict(_)) => Cursor::over(m, items)?
                .each(m, |m, key| if self.discard(m, &key)? { Ok(()) } else { self.add(m, key) }),
            (Operator::BitXor, _) => Self::of(m, items).and_then(|other| self.toggle(m, &other)),
            _ => {
                Cursor::over(m, items)?.each(m, |m, item| self.discard(m, &item).map(drop))?;
                if self.filled - self.length > (self.size - 1) / 4 { self.grow() } else { Ok(()) }
            }
        }
    }

    fn taken(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.item.is_bound())
    }

    /// Where the item is, or else where it would go.
    #[inline]
    fn find(&self, m: &mut Machine, hash: i64, item: &Value) -> Fallible<Result<usize, usize>> {
        let (mut probes, mut vacated) = (Probes::new(hash, self.size), None);
        while let Some(slot) = self.slots.get(probes.place()) {
            if slot.hash == VACATED {
                vacated = Some(probes.place());
            } else if !slot.item.is_bound() {
                break;
            } else if slot.hash == hash && same_or_equal(m, &slot.item, item)? {
                return Ok(Ok(probes.place()));
            }
            probes.advance()?;
        }
        Ok(Err(vacated.unwrap_or(probes.place())))
    }

    fn insert(&mut self, m: &mut Machine, slot: Slot) -> Fallible<()> {
        let Err(at) = self.find(m, slot.hash, &slot.item)? else { return Ok(()) };
        meter::toll(meter::NEW_ENTRY);
        self.slots.resize_with(self.size, Slot::default);
        let was_never_used = std::mem::replace(&mut self.slots[at], slot).hash != VACATED;
        self.length += 1;
        self.filled += usize::from(was_never_used);
        if was_never_used && self.filled * 5 >= (self.size - 1) * 3 { self.grow() } else { Ok(()) }
    }

    fn vacate(&mut self, at: usize) {
        self.slots[at] = Slot { hash: VACATED, item: Value::Unbound };
        self.length -= 1;
    }

    fn grow(&mut self) -> Fallible<()> {
        self.resize(self.length * if self.length > 50_000 { 2 } else { 4 })
    }

    fn make_room(&mut self, more: usize) -> Fallible<()> {
        let is_tight = (self.filled + more) * 5 >= (self.size - 1) * 3;
        if is_tight { self.resize((self.length + more) * 2) } else { Ok(()) }
    }

    fn resize(&mut self, exceeded: usize) -> Fallible<()> {
        let size = (exceeded + 1).next_power_of_two().max(LEAST_SIZE);
        meter::reserve(size * size_of::<Slot>())?;
        let old = std::mem::replace(&mut self.slots, vec![Slot::default(); size]);
        (self.size, self.filled) = (size, self.length);
        for slot in old.into_iter().filter(|slot| slot.item.is_bound()) {
            let mut probes = Probes::new(slot.hash, size);
            while self.slots[probes.place()].item.is_bound() {
                probes.advance()?;
            }
            self.slots[probes.place()] = slot;
        }
        Ok(())
    }

    /// Pays for a pass over the table.
    fn pass(&self) -> Fallible<impl Iterator<Item = &Slot>> {
        meter::spend((self.length + self.slots.len() / 16) as u64).map(|()| self.taken())
    }

    fn merge(&mut self, m: &mut Machine, other: &Self) -> Fallible<()> {
        if other.length == 0 {
            return Ok(());
        }
        self.make_room(other.length)?;
        let mut slots = other.pass()?;
        if self.filled == 0 && self.size == other.size && other.filled == other.length {
            *self = Self { next_popped: self.next_popped, ..other.clone() };
            return Ok(());
        }
        slots.try_for_each(|slot| self.insert(m, slot.clone()))
    }

    /// The items that `other` has too, or those that it lacks.
    fn sifted(&self, m: &mut Machine, other: &Self, is_shared: bool) -> Fallible<Self> {
        let mut kept = Self::default();
        for slot in self.pass()? {
            if other.find(m, slot.hash, &slot.item)?.is_ok() == is_shared {
                kept.insert(m, slot.clone())?;
            }
        }
        Ok(kept)
    }

    fn toggle(&mut self, m: &mut Machine, other: &Self) -> Fallible<()> {
        for slot in other.pass()? {
            match self.find(m, slot.hash, &slot.item)? {
                Ok(at) => self.vacate(at),
                Err(_) => self.insert(m, slot.clone())?,
            }
        }
        Ok(())
    }
}
