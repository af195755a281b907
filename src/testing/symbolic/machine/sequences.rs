//! Lists, tuples and ranges, whose lengths and indices may be unknown.

use super::value::Items;
use super::{Machine, Value};
use crate::python::tree::Expr;
use crate::testing::solver::{Relation, Term};
use std::rc::Rc;

pub const MOST_ITEMS: usize = 1000;
/// A longer name of a term does not help a reader.
const LONGEST_NAME: usize = 60;

impl Machine<'_> {
    pub(super) fn exactly(&mut self, values: Vec<Value>) -> Items {
        Items { length: self.terms.constant(values.len()), values, name: None }
    }

    /// The most that a length can be, where that is not too many.
    fn capacity(&self, length: Term) -> Option<usize> {
        usize::try_from(self.terms.bounds(length).high.clone().max(0.into()))
            .ok()
            .filter(|most| *most <= MOST_ITEMS)
    }

    pub(super) fn sized(&mut self, length: Term, mut values: Vec<Value>) -> Items {
        values.truncate(self.capacity(length).unwrap_or(usize::MAX));
        if values.len() > MOST_ITEMS {
            self.lose("so long a list");
            values.clear();
        }
        self.proceeds(values.len() / 4);
        Items { length, values, name: None }
    }

    pub(super) fn new_list(&mut self, items: Items) -> Value {
        self.lists_made += 1;
        self.store(self.lists_made, items);
        Value::List(self.lists_made)
    }

    pub(super) fn store(&mut self, id: usize, items: Items) {
        self.proceeds(self.state.lists.len() / 32);
        Rc::make_mut(&mut self.state.lists).insert(id, Rc::new(items));
    }

    pub(super) fn list(&mut self, values: Vec<Value>) -> Value {
        let items = self.exactly(values);
        self.new_list(items)
    }

    pub(super) fn tuple(&mut self, values: Vec<Value>) -> Value {
        Value::Tuple(Rc::new(self.exactly(values)))
    }

    /// A list if the model is one, and otherwise a tuple.
    pub(super) fn like(&mut self, model: &Value, items: Items) -> Value {
        if matches!(model, Value::List(_)) { self.new_list(items) } else { Value::Tuple(Rc::new(items)) }
    }

    /// The content of a list or a tuple.
    pub(super) fn items(&self, value: &Value) -> Option<Rc<Items>> {
        match value {
            Value::List(id) => self.state.lists.get(id).cloned(),
            Value::Tuple(items) => Some(items.clone()),
            _ => None,
        }
    }

    /// The items of anything iterable. Where there are none, the state is left dead.
    pub(super) fn sequence(&mut self, value: &Value) -> Option<Rc<Items>> {
        match value {
            Value::List(_) | Value::Tuple(_) => return self.items(value),
            Value::Str(text) if text.len() <= MOST_ITEMS => {
                return Some(Rc::new(
                    self.exactly(text.chars().map(|c| Value::Str(c.to_string().into())).collect()),
                ));
            }
            Value::Range(..) => {
                let length = self.length(value);
                let length = self.index(&length);
                if let Some(most) = self.capacity(length) {
                    let item = |at: usize| {
                        let position = self.terms.constant(at);
                        Value::Int(self.range_item(value, position))
                    };
                    let values = (0..most).map(item).collect();
                    return Some(Rc::new(self.sized(length, values)));
                }
                self.lose("the items of so long a range")
            }
            _ if value.is_plain() => self.raise("TypeError"),
            _ => self.lose("the items of this value"),
        };
        None
    }

    pub(super) fn range_item(&mut self, range: &Value, position: Term) -> Term {
        let Value::Range(start, _, step) = *range else { return position };
        let step = self.terms.constant(step);
        let distance = self.terms.multiply(position, step);
        self.terms.add(start, distance)
    }

    pub(super) fn length(&mut self, value: &Value) -> Value {
        let Value::Range(start, stop, step) = *value else {
            return self.sequence(value).map_or(Value::Unbound, |items| Value::Int(items.length));
        };
        let (span, by) = (self.terms.subtract(stop, start), self.terms.constant(step));
        let span = self.terms.offset(span, step - step.signum());
        let (steps, zero) = (self.terms.divide(span, by).0, self.terms.constant(0));
        Value::Int(self.extreme(steps, Relation::Greater, zero))
    }

    /// `a` if it stands in this relation to `b`, and otherwise `b`.
    pub(super) fn extreme(&mut self, a: Term, relation: Relation, b: Term) -> Term {
        let is_first = self.terms.compare(a, relation, b);
        self.terms.choose(is_first, a, b)
    }

    /// A value that must be an integer.
    pub(super) fn index(&mut self, value: &Value) -> Term {
        let number = self.each_case(value, &mut |m, value| match m.number(value) {
            Some(number) => Value::Int(number),
            None => m.raise("TypeError"),
        });
        self.number(&number).unwrap_or_else(|| self.terms.constant(0))
    }

    pub(super) fn is_inside(&mut self, items: &Items, position: usize) -> Term {
        self.terms.compare_with(items.length, Relation::Greater, position)
    }

    /// The item at an index that is known to be in range.
    pub(super) fn element(&mut self, items: &Items, index: Term) -> Value {
        if let Some(at) = self.small_constant(index) {
            return usize::try_from(at)
                .ok()
                .and_then(|at| items.values.get(at))
                .cloned()
                .unwrap_or(Value::Unbound);
        }
        let bounds = self.terms.bounds(index).clone();
        let reach = if self.proceeds(items.values.len()) { items.values.len() } else { 0 };
        let mut possible = (0..reach).filter(|&at| bounds.contains(&at.into())).rev();
        let last = possible.next().map_or(Value::Unbound, |at| items.values[at].clone());
        possible.fold(last, |later, at| {
            let is_it = self.terms.compare_with(index, Relation::Equal, at);
            self.select(is_it, &items.values[at], &later)
        })
    }

    /// An index counted from the start. It raises where it is out of range.
    pub(super) fn position(&mut self, length: Term, index: Term) -> Term {
        let (is_negative, lowest) =
            (self.terms.compare_with(index, Relation::Less, 0), self.terms.negate(length));
        let (too_high, too_low) = (
            self.terms.compare(length, Relation::AtMost, index),
            self.terms.compare(index, Relation::Less, lowest),
        );
        let is_outside = match is_negative.as_truth() {
            Some(is_negative) => {
                if is_negative {
                    too_low
                } else {
                    too_high
                }
            }
            None => self.terms.or(too_high, too_low),
        };
        self.raise_if(is_outside, "IndexError");
        let from_end = self.terms.add(index, length);
        self.terms.choose(is_negative, from_end, index)
    }

    pub(super) fn item(&mut self, container: &Value, index: &Value) -> Value {
        self.each_pair(container, index, |m, container, index| {
            let Some((items, index)) = m.items(container).zip(m.number(index)) else {
                let rebuild = |mut operands: Vec<Expr>| {
                    Expr::Item(Box::new(operands.remove(0)), Box::new(operands.remove(0)))
                };
                return m.beyond("this subscript", &[container.clone(), index.clone()], rebuild);
            };
            let position = m.position(items.length, index);
            let item = m.element(&items, position);
            if matches!(item, Value::Unbound) {
                return m.raise("IndexError");
            }
            m.name(&item, |m| Some(format!("{}[{}]", items.name.as_ref()?, m.text(index)?)));
            item
        })
    }

    pub(super) fn set_item(&mut self, container: &Value, index: &Value, value: &Value) {
        self.each_case(container, &mut |m, container| {
            let (&Value::List(id), Some(items)) = (container, m.items(container)) else {
                return if container.is_plain() {
                    m.raise("TypeError")
                } else {
                    m.lose("assigning to this subscript")
                };
            };
            let index = m.index(index);
            let position = m.position(items.length, index);
            let values = m.with_item(&items, position, value);
            let changed = m.sized(items.length, values);
            m.store(id, changed);
            Value::None
        });
    }

    pub(super) fn with_item(&mut self, items: &Items, position: Term, value: &Value) -> Vec<Value> {
        let (only, reach) = (self.small_constant(position), items.values.len());
        self.proceeds(if only.is_some() { reach / 8 } else { reach });
        let changed = |(at, old): (usize, &Value)| {
            let is_it = only.map_or_else(
                || self.terms.compare_with(position, Relation::Equal, at),
                |only| Term::truth(only == at as i64),
            );
            self.select(is_it, value, old)
        };
        items.values.iter().enumerate().map(changed).collect()
    }

    pub(super) fn push(&mut self, list: &Value, value: &Value) {
        let (&Value::List(id), Some(items), false) = (list, self.items(list), self.is_dead()) else { return };
        let mut values = self.with_item(&items, items.length, value);
        values.push(value.clone());
        let length = self.terms.offset(items.length, 1);
        let longer = self.sized(length, values);
        self.store(id, longer);
    }

    pub(super) fn concatenated(&mut self, first: &Items, second: &Items) -> Items {
        let item = |at: usize| {
            let position = self.terms.constant(at);
            let beyond = self.terms.subtract(position, first.length);
            match (first.values.get(at), self.element(second, beyond)) {
                (Some(own), Value::Unbound) => own.clone(),
                (Some(own), other) => {
                    let is_first = self.is_inside(first, at);
                    self.select(is_first, own, &other)
                }
                (None, other) => other,
            }
        };
        let mut values: Vec<Value> = (0..first.values.len() + second.values.len()).map(item).collect();
        while values.pop_if(|last| matches!(last, Value::Unbound)).is_some() {}
        let length = self.terms.add(first.length, second.length);
        self.sized(length, values)
    }

    pub(super) fn repeated(&mut self, sequence: &Value, times: Term) -> Option<Items> {
        let (items, zero) = (self.items(sequence)?, self.terms.constant(0));
        let each = self.small_constant(items.length)? as usize;
        let times = self.extreme(times, Relation::Greater, zero);
        let length = self.terms.multiply(items.length, times);
        let values = items.values.iter().take(each).cycle().take(self.capacity(length)?).cloned().collect();
        Some(self.sized(length, values))
    }

    /// `length` items, from `first` on in steps of 1 or -1.
    pub(super) fn stretch(&mut self, items: &Items, first: Term, step: i64, length: Term) -> Items {
        let most = self.capacity(length).unwrap_or(usize::MAX).min(items.values.len());
        let item = |at: usize| {
            let index = self.terms.offset(first, step * at as i64);
            Some(self.element(items, index)).filter(|item| !matches!(item, Value::Unbound))
        };
        let values = (0..most).map_while(item).collect();
        self.sized(length, values)
    }

    pub(super) fn reversed(&mut self, items: &Items) -> Items {
        let last = self.terms.offset(items.length, -1);
        self.stretch(items, last, -1, items.length)
    }

    /// A bound of a slice, counted from the start and kept within the sequence.
    pub(super) fn clamped(&mut self, length: Term, bound: &Value, absent: Term) -> Term {
        let value = self.each_case(bound, &mut |m, bound| {
            if matches!(bound, Value::None) {
                return Value::Int(absent);
            }
            let (index, zero) = (m.index(bound), m.terms.constant(0));
            let (is_negative, from_end) =
                (m.terms.compare_with(index, Relation::Less, 0), m.terms.add(index, length));
            let (low, high) =
                (m.extreme(from_end, Relation::Greater, zero), m.extreme(index, Relation::AtMost, length));
            Value::Int(m.terms.choose(is_negative, low, high))
        });
        self.index(&value)
    }

    pub(super) fn slice(&mut self, container: &Value, [start, stop, step]: &[Value; 3]) -> Value {
        let by = if let Value::Int(step) = step {
            self.small_constant(*step)
        } else {
            matches!(step, Value::None).then_some(1)
        };
        let zero = self.terms.constant(0);
        let part = match (self.items(container), by, start, stop) {
            (Some(items), Some(1), Value::None, Value::None) => Items::clone(&items),
            (Some(items), Some(-1), Value::None, Value::None) => self.reversed(&items),
            (Some(items), Some(1), ..) => {
                let (from, to) =
                    (self.clamped(items.length, start, zero), self.clamped(items.length, stop, items.length));
                let span = self.terms.subtract(to, from);
                let length = self.extreme(span, Relation::Greater, zero);
                // A start beyond the end gives no items, so it need not be clamped to find them.
                let first = match start {
                    &Value::Int(first)
                        if self.terms.compare_with(first, Relation::Less, 0) == Term::FALSE =>
                    {
                        first
                    }
                    _ => from,
                };
                self.stretch(&items, first, 1, length)
            }
            _ if matches!(container, Value::None | Value::Int(_) | Value::Bool(_)) => {
                return self.raise("TypeError");
            }
            _ => {
                let rebuild = |mut operands: Vec<Expr>| {
                    Expr::Slice(Box::new(operands.remove(0)), Box::new([(); 3].map(|()| operands.remove(0))))
                };
                return self.outside(
                    "this slice",
                    &[container, start, stop, step].map(Clone::clone),
                    rebuild,
                );
            }
        };
        self.like(container, part)
    }

    pub(super) fn text(&self, term: Term) -> Option<String> {
        self.terms.python(term).filter(|text| text.len() <= LONGEST_NAME)
    }

    /// Has an integer shown as this Python, if that is short.
    pub(super) fn name(&mut self, value: &Value, text: impl FnOnce(&Self) -> Option<String>) {
        if let Value::Int(term) = *value
            && self.terms.as_constant(term).is_none()
            && let Some(text) = text(self).filter(|text| text.len() <= LONGEST_NAME)
        {
            self.terms.call(term, text);
        }
    }
}
