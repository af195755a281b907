//! A loop with an invariant is not unrolled. As in Hoare logic, what it assigns is forgotten, the
//! invariant is assumed, and one turn is taken from there.

use super::iteration::Source;
use super::loops::{Head, Loop};
use super::value::Items;
use super::{Machine, Snapshot, State, Value, Visit};
use crate::python::tree::Target;
use crate::testing::domain::Interval;
use crate::testing::solver::{Bounds, Relation, Term};
use std::collections::BTreeMap;

/// Each trial turn can show that one more variable changes.
const MOST_TRIALS: usize = 40;

/// A global function of the loop's named locals, the entry values and the number of turns taken.
#[derive(Debug, Clone)]
pub struct Invariant {
    pub line: usize,
    pub slot: Option<usize>,
}

/// A place where an invariant must hold: on entry, or after a turn.
pub struct Obligation {
    pub broken: Term,
    pub since: Term,
    pub is_after_turn: bool,
    pub at: Snapshot,
    /// How many visits came before it.
    pub visits: usize,
}

/// What a turn can change.
#[derive(Default, Clone, PartialEq)]
struct Changes {
    /// For each slot, locals before globals, a sample of each kind of value that it can hold, or lack.
    slots: BTreeMap<usize, Vec<Value>>,
    /// Whether each list can change its length too.
    lists: BTreeMap<usize, bool>,
}

impl State {
    fn slots(&self) -> impl Iterator<Item = &Value> {
        self.locals.iter().chain(&self.globals)
    }

    /// Whether this list can be an item of a list or a tuple. A tuple within one is not searched.
    fn may_contain(&self, list: &Value) -> bool {
        let tuples = self.slots().flat_map(Value::cases).filter_map(|(_, case)| match case {
            Value::Tuple(items) => Some(items),
            _ => None,
        });
        tuples.chain(self.lists.values().cloned()).any(|items| {
            let mut cases = items.values.iter().flat_map(Value::cases);
            cases.any(|(_, case)| case == *list || matches!(case, Value::Tuple(_)))
        })
    }
}

impl<'a> Machine<'a> {
    /// The state in which the test fails. The current one is left dead.
    pub(super) fn summarise(&mut self, the_loop: &Loop<'a>, invariant: &Invariant) -> Vec<State> {
        let none = self.terms.constant(0);
        self.oblige(the_loop, invariant, none, false);
        let (entry, mut changes) = (self.state.clone(), Changes::default());
        for _ in 0..MOST_TRIALS {
            let marks = (self.stops.len(), self.exits.len(), self.obligations.len(), self.visits.len());
            let turns = self.forget(the_loop, &changes);
            let (start, head) = (self.state.clone(), self.snapshot(the_loop, turns));
            let truth = self.specification(invariant.slot, head.arguments.clone());
            self.assume(truth.holds);
            self.visits.push(Visit { entry: entry.clone(), start: head });
            let finished = self.test_loop(the_loop, turns);
            self.take_turn(the_loop, turns);
            self.line = invariant.line;
            let known = changes.clone();
            if !self.is_dead() && self.note_changes(&entry, &start, &mut changes).is_none() {
                self.lose("what this loop does to its lists");
            }
            if self.is_dead() || changes == known {
                self.keep_lists_short(&start, &changes);
                let next = self.terms.offset(turns, 1);
                self.oblige(the_loop, invariant, next, true);
                self.assume(Term::FALSE);
                return vec![finished];
            }
            self.stops.truncate(marks.0);
            self.exits.truncate(marks.1);
            self.obligations.truncate(marks.2);
            self.visits.truncate(marks.3);
            self.state = entry.clone();
        }
        self.lose("a loop that changes so many variables");
        vec![]
    }

    fn oblige(&mut self, the_loop: &Loop<'a>, invariant: &Invariant, turns: Term, is_after_turn: bool) {
        let at = self.snapshot(the_loop, turns);
        let fails = self.specification(invariant.slot, at.arguments.clone()).fails;
        let broken = self.terms.and(self.state.guard, fails);
        self.obligations.push(Obligation {
            broken,
            since: self.state.since,
            is_after_turn,
            at,
            visits: self.visits.len(),
        });
    }

    /// The variable of a `for` over a range has the value that it is about to take.
    fn snapshot(&mut self, the_loop: &Loop<'a>, turns: Term) -> Snapshot {
        let mut locals = self.state.locals.clone();
        if let Head::For {
            target: Target::Local(slot),
            source: Source::Items(range @ Value::Range(..)),
            ..
        } = &the_loop.head
        {
            locals[*slot] = Value::Int(self.range_item(range, turns));
        }
        let names = self.calls.last().map_or(vec![], |function| function.locals.clone());
        let named =
            locals.into_iter().zip(&names).filter(|(_, name)| !name.is_empty()).map(|(value, _)| value);
        let arguments = named.chain(self.entry_values.iter().cloned()).chain([Value::Int(turns)]).collect();
        Snapshot { line: the_loop.statement.line, arguments, state: self.state.clone(), names }
    }

    /// Gives unknown values to all that changes, and returns the unknown number of turns so far.
    fn forget(&mut self, the_loop: &Loop<'a>, changes: &Changes) -> Term {
        let line = the_loop.statement.line;
        let turns = self.terms.number(&format!("turns@{line}"), Bounds::new(0, Interval::FARTHEST * 2));
        let last = self.terms.offset(turns, -1);
        let had_item = |m: &mut Self| {
            if let Head::For { source, .. } = &the_loop.head { m.has(source, last) } else { Term::TRUE }
        };
        let at_entry = had_item(self);
        let names = self.calls.last().map_or(&[][..], |function| &function.locals);
        let name = |slot: usize| format!("{}@{line}", names.get(slot).map_or("global", String::as_str));
        for (&id, &resizes) in &changes.lists {
            let Some(old) = self.items(&Value::List(id)) else { continue };
            let slot = self.state.slots().position(|value| *value == Value::List(id));
            let items = self.any_items(&name(slot.unwrap_or(usize::MAX)), Some(&old), resizes);
            self.store(id, items);
        }
        for (&slot, kinds) in &changes.slots {
            let old = self.state.slots().nth(slot).and_then(|value| self.items(value));
            let values: Vec<Value> =
                kinds.iter().map(|kind| self.any_like(kind, &name(slot), old.as_deref())).collect();
            let value = values.into_iter().reduce(|rest, value| {
                let is_it = self.terms.flag(&format!("kind of {}", name(slot)));
                self.select(is_it, &value, &rest)
            });
            let place = self.state.locals.iter_mut().chain(&mut self.state.globals).nth(slot);
            place.into_iter().for_each(|place| *place = value.clone().unwrap_or(Value::Unbound));
        }
        // A `for` has taken no more turns than there are items, unless its list changes length.
        if had_item(self) == at_entry {
            let has_started = self.terms.compare_with(turns, Relation::Greater, 0);
            let is_within = self.terms.implies(has_started, at_entry);
            self.assume(is_within);
        }
        self.state.since = self.terms.constant(line);
        turns
    }

    fn any_int(&mut self, name: &str) -> Value {
        Value::Int(self.terms.number(name, Bounds::new(Interval::INT32.low, Interval::INT32.high)))
    }

    fn any_like(&mut self, kind: &Value, name: &str, old: Option<&Items>) -> Value {
        match kind {
            Value::Int(_) => self.any_int(name),
            Value::Bool(_) => Value::Bool(self.terms.flag(name)),
            Value::List(_) => {
                let items = self.any_items(name, old, true);
                self.new_list(items)
            }
            other => other.clone(),
        }
    }

    /// A list that changes length has room for all the items of the inputs, or for `unroll`.
    fn any_items(&mut self, name: &str, old: Option<&Items>, resizes: bool) -> Items {
        let held = old.map_or(0, |old| old.values.len());
        let (count, length) = match old.filter(|_| !resizes) {
            Some(old) => (held, old.length),
            None => {
                let most = if self.room > 0 { self.room + held.min(1) } else { self.unroll }.max(held);
                (most, self.terms.number(&format!("len({name})"), Bounds::new(0, most)))
            }
        };
        Items {
            length,
            values: (0..count).map(|at| self.any_int(&format!("{name}[{at}]"))).collect(),
            name: None,
        }
    }

    /// Adds how the state differs from `start`. `None` where forgetting could not cover that.
    fn note_changes(&mut self, entry: &State, start: &State, changes: &mut Changes) -> Option<()> {
        let holds_ints = |items: &Items| items.values.iter().all(|value| matches!(value, Value::Int(_)));
        let holders = |state: &State, list: &Value| {
            state.slots().filter(|it| it.cases().iter().any(|(_, case)| case == list)).count()
        };
        for (id, before) in &*entry.lists {
            let (from, to) = start.lists.get(id).zip(self.state.lists.get(id))?;
            if from != to {
                (holds_ints(before) && holds_ints(to)).then_some(())?;
                *changes.lists.entry(*id).or_default() |= from.length != to.length;
            }
        }
        for (slot, ((first, from), to)) in
            entry.slots().zip(start.slots()).zip(self.state.slots()).enumerate()
        {
            if from == to && !changes.slots.contains_key(&slot) {
                continue;
            }
            let kinds = changes.slots.entry(slot).or_default();
            for (state, value) in [(entry, first), (&self.state, to)] {
                for (_, case) in value.cases() {
                    let kind = match case {
                        Value::List(id) => {
                            // A caller's variables are out of sight, and may hold the same list.
                            let is_first = std::ptr::eq(state, entry) || *first == case;
                            let is_own =
                                !entry.lists.contains_key(&id) || (is_first && self.calls.len() == 1);
                            let is_shared = holders(state, &case) > 1 || state.may_contain(&case);
                            (is_own && !is_shared && holds_ints(state.lists.get(&id)?))
                                .then_some(Value::List(0))?
                        }
                        Value::Tuple(_) | Value::Range(..) => return None,
                        _ => case,
                    };
                    if !kinds.iter().any(|known| known.is_like(&kind)) {
                        kinds.push(kind);
                    }
                }
            }
        }
        Some(())
    }

    /// A list that outgrows the room that it was given is beyond what the check covers.
    fn keep_lists_short(&mut self, start: &State, changes: &Changes) {
        let reassigned = start
            .slots()
            .zip(self.state.slots())
            .enumerate()
            .filter(|(slot, _)| changes.slots.contains_key(slot));
        let mut pairs: Vec<_> = reassigned.map(|(_, (from, to))| (from.cases(), to.cases())).collect();
        pairs.extend(changes.lists.keys().map(|&id| (Value::List(id).cases(), Value::List(id).cases())));
        for (from, to) in pairs {
            let room = from
                .iter()
                .find_map(|(_, it)| if let Value::List(id) = it { start.lists.get(id) } else { None });
            for (when, list) in to {
                let Some((room, items)) = room.zip(self.items(&list)) else { continue };
                let is_longer = self.terms.compare_with(items.length, Relation::Greater, room.values.len());
                let outgrows = self.terms.and(when, is_longer);
                self.fork(
                    outgrows,
                    |m| m.lose("a list that can grow beyond the room kept for it"),
                    |_| Value::None,
                );
            }
        }
    }
}
