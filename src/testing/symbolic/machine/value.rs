//! Symbolic values, and how two of them become one.

use super::{Machine, with_stack};
use crate::testing::solver::Term;
use std::rc::Rc;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// Of a variable that has not been assigned, and of anything in a state that no input reaches.
    Unbound,
    None,
    Bool(Term),
    Int(Term),
    Float(f64),
    Str(Rc<str>),
    /// A string made from unknowns, with its text for the input that a guide follows.
    Worded(Option<Rc<str>>),
    List(usize),
    Tuple(Rc<Items>),
    /// Start, stop and step.
    Range(Term, Term, i64),
    Function(usize),
    /// A built-in function or class.
    Named(usize),
    Exception(&'static str),
    /// Values of different kinds. Exactly one of the conditions holds.
    Either(Rc<[(Term, Value)]>),
}

/// The content of a list or a tuple. The values from `length` on mean nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Items {
    pub length: Term,
    pub values: Vec<Value>,
    /// How Python could write it in terms of the inputs.
    pub name: Option<Rc<str>>,
}

impl Value {
    pub(super) fn cases(&self) -> Vec<(Term, Self)> {
        if let Self::Either(cases) = self { cases.to_vec() } else { vec![(Term::TRUE, self.clone())] }
    }

    /// Whether one value can stand for both.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(_), Self::Bool(_))
            | (Self::Int(_), Self::Int(_))
            | (Self::Tuple(_), Self::Tuple(_)) => true,
            (Self::Range(.., step), Self::Range(.., other_step)) => step == other_step,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            _ => self == other,
        }
    }

    /// Whether all that Python does with it is modelled, so that anything else is a `TypeError`.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self, Self::None | Self::Bool(_) | Self::Int(_) | Self::List(_) | Self::Tuple(_))
    }
}

impl Machine<'_> {
    /// `then if condition else otherwise`
    pub(super) fn select(&mut self, condition: Term, then: &Value, otherwise: &Value) -> Value {
        if let Some(truth) = condition.as_truth() {
            return if truth { then } else { otherwise }.clone();
        }
        match (then, otherwise) {
            (&Value::Bool(a), &Value::Bool(b)) => Value::Bool(self.terms.either(condition, a, b)),
            (&Value::Int(a), &Value::Int(b)) => Value::Int(self.terms.choose(condition, a, b)),
            (Value::Tuple(a), Value::Tuple(b)) if Rc::ptr_eq(a, b) => then.clone(),
            (Value::Tuple(a), Value::Tuple(b)) => {
                Value::Tuple(Rc::new(with_stack(|| self.select_items(condition, a, b))))
            }
            (&Value::Range(start, stop, step), &Value::Range(from, to, _)) if then.is_like(otherwise) => {
                Value::Range(
                    self.terms.choose(condition, start, from),
                    self.terms.choose(condition, stop, to),
                    step,
                )
            }
            (Value::Either(a), Value::Either(b)) if Rc::ptr_eq(a, b) => then.clone(),
            _ if !matches!(then, Value::Either(_)) && then.is_like(otherwise) => then.clone(),
            _ => {
                let (mut cases, mut others) = (then.cases(), otherwise.cases());
                self.proceeds(cases.len() * others.len() / 8);
                for (when, value) in &mut cases {
                    let like =
                        others.iter().position(|(_, other)| value.is_like(other)).map(|at| others.remove(at));
                    *when = self.terms.either(
                        condition,
                        *when,
                        like.as_ref().map_or(Term::FALSE, |(when, _)| *when),
                    );
                    if let Some((_, other)) = like {
                        *value = self.select(condition, value, &other);
                    }
                }
                let opposite = self.terms.not(condition);
                cases.extend(others.into_iter().map(|(when, value)| (self.terms.and(opposite, when), value)));
                Value::Either(cases.into())
            }
        }
    }

    /// Where one side is shorter, the other's values stay.
    pub(super) fn select_each(&mut self, condition: Term, then: &[Value], otherwise: &[Value]) -> Vec<Value> {
        let longer = if then.len() > otherwise.len() { then } else { otherwise };
        let mut values: Vec<Value> =
            then.iter().zip(otherwise).map(|(a, b)| self.select(condition, a, b)).collect();
        values.extend_from_slice(&longer[values.len()..]);
        values
    }

    pub(super) fn select_items(&mut self, condition: Term, then: &Items, otherwise: &Items) -> Items {
        // Once the budget is spent nothing is used, and tuples can nest to any size.
        let is_paid = self.budget.spend(4 + 4 * then.values.len());
        let values =
            if is_paid { self.select_each(condition, &then.values, &otherwise.values) } else { vec![] };
        let name = then.name.clone().filter(|_| then.name == otherwise.name);
        self.proceeds(0);
        Items { length: self.terms.choose(condition, then.length, otherwise.length), values, name }
    }

    /// Does the work for each kind of value that this one can be.
    pub(super) fn each_case(
        &mut self,
        value: &Value,
        work: &mut dyn FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        let Value::Either(cases) = value else {
            return if self.is_dead() { Value::Unbound } else { work(self, value) };
        };
        let possible: Vec<_> = cases.iter().filter(|(when, _)| self.knows(*when) != Some(false)).collect();
        self.each_of(&possible, work)
    }

    fn each_of(
        &mut self,
        cases: &[&(Term, Value)],
        work: &mut dyn FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        match cases {
            _ if !self.proceeds(1) => Value::Unbound,
            [] => {
                self.assume(Term::FALSE);
                Value::Unbound
            }
            [(_, only)] => work(self, only),
            [(when, first), ..] if self.knows(*when) == Some(true) => work(self, first),
            [(when, first), rest @ ..] => {
                let work = std::cell::RefCell::new(work);
                let others = |m: &mut Self| with_stack(|| m.each_of(rest, *work.borrow_mut()));
                self.fork(*when, |m| work.borrow_mut()(m, first), others)
            }
        }
    }

    /// The same for two values that are only read.
    pub(super) fn each_pair(
        &mut self,
        a: &Value,
        b: &Value,
        work: impl Fn(&mut Self, &Value, &Value) -> Value,
    ) -> Value {
        let (a, b) = (self.for_reading(a), self.for_reading(b));
        self.each_case(&a, &mut |m, a| m.each_case(&b, &mut |m, b| work(m, a, b)))
    }

    /// One list in place of a choice among several, or each turn of a loop would double the cases.
    pub(super) fn for_reading(&mut self, value: &Value) -> Value {
        let Value::Either(cases) = value else { return value.clone() };
        let (lists, mut others): (Vec<_>, Vec<_>) =
            cases.iter().cloned().partition(|(_, it)| matches!(it, Value::List(_)));
        let contents: Vec<_> =
            lists.iter().filter_map(|(when, list)| Some((*when, self.items(list)?))).collect();
        let Some(((_, last), earlier)) = contents.split_last().filter(|_| lists.len() > 1) else {
            return value.clone();
        };
        let joined = earlier
            .iter()
            .fold(Items::clone(last), |rest, (when, items)| self.select_items(*when, items, &rest));
        let list = self.new_list(joined);
        others.push((self.terms.any(lists.iter().map(|(when, _)| *when)), list.clone()));
        if others.len() == 1 { list } else { Value::Either(others.into()) }
    }

    /// An integer, or a truth value as 0 or 1.
    pub(super) fn number(&mut self, value: &Value) -> Option<Term> {
        match value {
            Value::Int(number) => Some(*number),
            Value::Bool(truth) => Some(self.terms.count(*truth)),
            Value::Either(cases) => {
                let numbers: Vec<_> =
                    cases.iter().map(|(when, it)| Some((*when, self.number(it)?))).collect::<Option<_>>()?;
                let joined = numbers
                    .into_iter()
                    .reduce(|(_, rest), (when, it)| (when, self.terms.choose(when, it, rest)));
                joined.map(|(_, number)| number)
            }
            _ => None,
        }
    }

    pub(super) fn int(&mut self, value: usize) -> Value {
        Value::Int(self.terms.constant(value))
    }

    pub(super) fn small_constant(&self, term: Term) -> Option<i64> {
        self.terms.as_constant(term).and_then(|value| value.try_into().ok())
    }

    /// The term of a value that is meant to be a `Bool`, unless the state is dead.
    pub(super) fn as_truth(value: &Value) -> Term {
        if let Value::Bool(truth) = value { *truth } else { Term::FALSE }
    }
}
