//! The methods of lists.

use super::calls::Given;
use super::value::Items;
use super::{Machine, Value};
use crate::python::tree::{Arguments, Expr};
use crate::testing::solver::{Relation, Term};

impl<'a> Machine<'a> {
    pub(super) fn method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &'a Arguments,
        rebuild: &dyn Fn(Expr, Arguments) -> Expr,
    ) -> Value {
        if matches!(receiver, Value::None) {
            return self.raise("AttributeError");
        }
        let (given, what) =
            (self.given(arguments, name == "extend"), format!("the method `{name}` on these values"));
        let result = match (receiver, self.items(receiver)) {
            _ if self.is_dead() => return Value::Unbound,
            (Value::Str(_) | Value::Worded(_), _) => {
                let operands = [vec![receiver.clone()], given.operands()].concat();
                return self.outside(&what, &operands, |mut operands| {
                    rebuild(operands.remove(0), given.rebuilt(operands))
                });
            }
            (_, Some(items)) if ["count", "index"].contains(&name) => self.search(&items, name, &given),
            (Value::List(id), Some(items)) => self.change(*id, &items, name, &given),
            _ => None,
        };
        result.unwrap_or_else(|| self.lose(&what))
    }

    fn search(&mut self, items: &Items, name: &str, given: &Given) -> Option<Value> {
        let ([item], []) = (&given.positional[..], &given.keywords[..]) else { return None };
        if name == "index" {
            return self.first_position(items, item).map(Value::Int);
        }
        let count = self.matches(items, item)?.into_iter().fold(self.terms.constant(0), |count, matches| {
            let one = self.terms.count(matches);
            self.terms.add(count, one)
        });
        Some(Value::Int(count))
    }

    fn first_position(&mut self, items: &Items, item: &Value) -> Option<Term> {
        let matches = self.matches(items, item)?;
        let is_found = self.terms.any(matches.iter().copied());
        let is_missing = self.terms.not(is_found);
        self.raise_if(is_missing, "ValueError");
        Some(matches.into_iter().enumerate().rfold(self.terms.constant(0), |later, (at, matches)| {
            let here = self.terms.constant(at);
            self.terms.choose(matches, here, later)
        }))
    }

    fn change(&mut self, id: usize, items: &Items, name: &str, given: &Given) -> Option<Value> {
        let mut result = Value::None;
        let changed = match (name, &given.positional[..]) {
            ("sort", []) => self.sorted(items, given.is_reversed()?)?,
            _ if !given.keywords.is_empty() => return None,
            ("copy", []) => return Some(self.new_list(items.clone())),
            ("append", [item]) => {
                self.push(&Value::List(id), item);
                return Some(result);
            }
            ("extend", [more]) => return Some(self.extend(id, more)),
            ("clear", []) => self.exactly(vec![]),
            ("reverse", []) => self.reversed(items),
            ("insert", [index @ (Value::Int(_) | Value::Bool(_)), item]) => {
                let position = self.clamped(items.length, index, items.length);
                self.inserted(items, position, item)
            }
            ("pop", [] | [_]) => {
                let index = given.positional.first().map(|index| self.index(index));
                let index = index.unwrap_or_else(|| self.terms.constant(-1));
                let position = self.position(items.length, index);
                result = self.element(items, position);
                self.without(items, position)
            }
            ("remove", [item]) => {
                let position = self.first_position(items, item)?;
                self.without(items, position)
            }
            _ => return None,
        };
        self.store(id, changed);
        Some(result)
    }

    pub(super) fn extend(&mut self, id: usize, more: &Value) -> Value {
        self.each_case(more, &mut |m, more| {
            if let Some((items, more)) = m.items(&Value::List(id)).zip(m.sequence(more)) {
                let longer = m.concatenated(&items, &more);
                m.store(id, longer);
            }
            Value::None
        })
    }

    fn inserted(&mut self, items: &Items, position: Term, item: &Value) -> Items {
        let value = |at: usize| {
            let [is_before, is_here] =
                [Relation::Greater, Relation::Equal].map(|it| self.terms.compare_with(position, it, at));
            let moved =
                self.select(is_here, item, at.checked_sub(1).map_or(item, |earlier| &items.values[earlier]));
            self.select(is_before, items.values.get(at).unwrap_or(&moved), &moved)
        };
        let values = (0..=items.values.len()).map(value).collect();
        let length = self.terms.offset(items.length, 1);
        self.sized(length, values)
    }

    fn without(&mut self, items: &Items, position: Term) -> Items {
        let length = self.terms.offset(items.length, -1);
        let value = |(at, pair): (usize, &[Value])| {
            let stays = if position == length {
                Term::TRUE
            } else {
                self.terms.compare_with(position, Relation::Greater, at)
            };
            self.select(stays, &pair[0], &pair[1])
        };
        let values = items.values.windows(2).enumerate().map(value).collect();
        self.sized(length, values)
    }
}
