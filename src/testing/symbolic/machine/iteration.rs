//! What a `for` or a comprehension runs over.

use super::sequences::MOST_ITEMS;
use super::{Machine, Value, Why, with_stack};
use crate::python::tree::{Comprehension, Constant, Expr};
use crate::testing::solver::{Relation, Term};
use std::rc::Rc;

/// A comprehension over a range of unknown length is cut after this many turns, or `unroll`.
const MOST_OPEN_TURNS: usize = 64;

/// Items by position, so that a list that changes during the loop is read as Python reads it.
pub enum Source {
    Items(Value),
    /// With the length at the start.
    Reversed(Value, Term),
    Enumerated(Box<Source>, Term),
    Zipped(Vec<Source>),
}

impl<'a> Machine<'a> {
    pub(super) fn source(&mut self, expression: &'a Expr) -> Source {
        match lazy_call(expression) {
            Some(("reversed", [inner])) => {
                let value = self.expression(inner);
                let length = self.each_case(&value, &mut Self::length);
                let length = self.number(&length).unwrap_or_else(|| self.terms.constant(0));
                Source::Reversed(value, length)
            }
            Some(("enumerate", [inner, start @ ..])) if start.len() < 2 => {
                let inner = Box::new(self.source(inner));
                let start = start.first().map(|start| self.expression(start)).unwrap_or_else(|| self.int(0));
                Source::Enumerated(inner, self.index(&start))
            }
            Some(("zip", inner @ [_, ..])) => {
                Source::Zipped(inner.iter().map(|inner| self.source(inner)).collect())
            }
            _ => {
                let value = self.expression(expression);
                self.each_case(&value, &mut |m, value| match value {
                    Value::Range(..) => Value::None,
                    _ => m.sequence(value).map_or(Value::Unbound, |_| Value::None),
                });
                Source::Items(value)
            }
        }
    }

    /// Whether there is an item at this position.
    pub(super) fn has(&mut self, source: &Source, position: Term) -> Term {
        match source {
            Source::Items(value) => {
                Self::as_truth(&self.each_case(value, &mut |m, value| m.has_item(value, position)))
            }
            Source::Reversed(value, length) => {
                let (is_left, index) =
                    (self.terms.compare(*length, Relation::Greater, position), self.back(*length, position));
                let is_there =
                    Self::as_truth(&self.each_case(value, &mut |m, value| m.has_item(value, index)));
                self.terms.and(is_left, is_there)
            }
            Source::Enumerated(inner, _) => self.has(inner, position),
            Source::Zipped(sources) => {
                let each: Vec<Term> = sources.iter().map(|source| self.has(source, position)).collect();
                self.terms.all(each)
            }
        }
    }

    fn has_item(&mut self, value: &Value, position: Term) -> Value {
        if let Value::Range(_, stop, step) = *value {
            let (item, short_of) =
                (self.range_item(value, position), if step > 0 { Relation::Less } else { Relation::Greater });
            return Value::Bool(self.terms.compare(item, short_of, stop));
        }
        let Some(items) = self.sequence(value) else { return Value::Unbound };
        let is_held = self.terms.compare_with(position, Relation::Less, items.values.len());
        let is_inside = self.terms.compare(items.length, Relation::Greater, position);
        Value::Bool(self.terms.and(is_held, is_inside))
    }

    pub(super) fn at(&mut self, source: &Source, position: Term) -> Value {
        let (value, index) = match source {
            Source::Items(value) => (value, position),
            Source::Reversed(value, length) => (value, self.back(*length, position)),
            Source::Enumerated(inner, start) => {
                let pair = vec![Value::Int(self.terms.add(*start, position)), self.at(inner, position)];
                return self.tuple(pair);
            }
            Source::Zipped(sources) => {
                let row = sources.iter().map(|source| self.at(source, position)).collect();
                return self.tuple(row);
            }
        };
        self.each_case(value, &mut |m, value| match value {
            Value::Range(..) => Value::Int(m.range_item(value, index)),
            _ => m.sequence(value).map_or(Value::Unbound, |items| m.element(&items, index)),
        })
    }

    fn back(&mut self, length: Term, position: Term) -> Term {
        let after = self.terms.subtract(length, position);
        self.terms.offset(after, -1)
    }

    /// An argument that is used up at once. `reversed`, `enumerate` and `zip` give all their items.
    pub(super) fn drained(&mut self, expression: &'a Expr) -> Value {
        if lazy_call(expression).is_none() {
            return self.expression(expression);
        }
        let (source, list) = (self.source(expression), self.list(vec![]));
        self.visit(&source, 0, &mut |m, item| {
            m.push(&list, &item);
            Term::FALSE
        });
        self.items(&list).map_or(Value::Unbound, Value::Tuple)
    }

    /// Under `all` or `any` the list holds only the verdict.
    pub(super) fn comprehension(&mut self, comprehension: &'a Comprehension) -> Value {
        let list = self.list(vec![]);
        let stopped = self.comprehend(comprehension, 0, &list);
        let Some(stop_at) = comprehension.stop_at else { return list };
        let verdict = if stop_at { stopped } else { self.terms.not(stopped) };
        Value::Tuple(Rc::new(self.exactly(vec![Value::Bool(verdict)])))
    }

    /// Runs the loops from `level` on, and tells whether an element stopped them.
    fn comprehend(&mut self, comprehension: &'a Comprehension, level: usize, list: &Value) -> Term {
        let Some((target, items, filters)) = comprehension.loops.get(level) else {
            let element = self.expression(&comprehension.element);
            let Some(stop_at) = comprehension.stop_at else {
                self.push(list, &element);
                return Term::FALSE;
            };
            let truth = self.truth(&element);
            return if stop_at { truth } else { self.terms.not(truth) };
        };
        let source = self.source(items);
        self.visit(&source, 0, &mut |m, item| {
            m.assign(target, item);
            let passes = filters
                .iter()
                .fold(Term::TRUE, |so_far, filter| m.short_circuit(so_far, false, |m| m.truth_of(filter)));
            m.short_circuit(passes, false, |m| m.comprehend(comprehension, level + 1, list))
        })
    }

    /// Does the work for each item from `turn` on, until it gives true, and tells whether it did.
    fn visit(
        &mut self,
        source: &Source,
        turn: usize,
        work: &mut dyn FnMut(&mut Self, Value) -> Term,
    ) -> Term {
        let position = self.terms.constant(turn);
        let has_more = if self.proceeds(1) { self.has(source, position) } else { Term::FALSE };
        self.short_circuit(has_more, false, |m| {
            let is_open = has_more != Term::TRUE && turn > m.room;
            if is_open && (turn - m.room).is_power_of_two() {
                m.prune();
            }
            if is_open && turn >= MOST_OPEN_TURNS.max(m.unroll) {
                m.stop(Why::Cut);
            } else if turn >= MOST_ITEMS {
                m.lose("so long a comprehension");
            }
            let item = m.at(source, position);
            let stops = work(m, item);
            m.short_circuit(stops, true, |m| with_stack(|| m.visit(source, turn + 1, work)))
        })
    }
}

fn lazy_call(expression: &Expr) -> Option<(&'static str, &[Expr])> {
    let Expr::Call(callee, arguments) = expression else { return None };
    let Expr::Constant(Constant::Builtin(builtin)) = **callee else { return None };
    let is_lazy = ["reversed", "enumerate", "zip"].contains(&builtin.path()) && arguments.keywords.is_empty();
    is_lazy.then_some((builtin.path(), &arguments.positional))
}
