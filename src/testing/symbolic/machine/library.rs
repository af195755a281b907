//! The built-in functions that have a formula.

use super::calls::Given;
use super::value::Items;
use super::{Machine, Value};
use crate::base::words::join;
use crate::python::tree::{Arguments, Constant, Expr, Operator};
use crate::testing::solver::{Relation, Term};
use std::rc::Rc;

impl Given<'_> {
    pub(super) fn operands(&self) -> Vec<Value> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value)).cloned().collect()
    }

    /// The same arguments, as these expressions.
    pub(super) fn rebuilt(&self, mut positional: Vec<Expr>) -> Arguments {
        let values = positional.split_off(self.positional.len());
        Arguments {
            positional,
            keywords: self.keywords.iter().map(|(name, _)| name.to_string()).zip(values).collect(),
        }
    }

    /// Whether a sort is reversed, unless it has a key or an unknown direction.
    pub(super) fn is_reversed(&self) -> Option<bool> {
        match self.keywords[..] {
            [] => Some(false),
            [("reverse", Value::Bool(truth))] => truth.as_truth(),
            _ => None,
        }
    }
}

impl Machine<'_> {
    pub(super) fn call_named(&mut self, callee: Constant, given: &Given) -> Value {
        let name = match &callee {
            Constant::Class(class) if given.keywords.is_empty() => return Value::Exception(class.name()),
            Constant::Builtin(builtin) => builtin.path(),
            _ => "",
        };
        let rebuild =
            |operands| Expr::Call(Box::new(Expr::Constant(callee.clone())), given.rebuilt(operands));
        let what =
            if name.is_empty() { "a function of `math`".into() } else { format!("`{name}` on these values") };
        let apply = |m: &mut Self, arguments: &[Value]| match m.builtin(name, arguments, given) {
            Some(value) => value,
            None => m.outside(&what, &[arguments, &given.operands()[arguments.len()..]].concat(), rebuild),
        };
        match (name, &given.positional[..], &given.keywords[..]) {
            ("print", _, [] | [("end" | "sep", Value::Str(_))]) => Value::None,
            // Those of `heapq` and `bisect` change their lists.
            _ if name.contains('.')
                && given.operands().iter().any(|it| matches!(it, Value::List(_) | Value::Either(_))) =>
            {
                self.lose(&what)
            }
            ("str" | "repr", [_], []) => self.worded(&given.positional, rebuild),
            (_, [first, rest @ ..], _) => {
                let first = self.for_reading(first);
                self.each_case(&first, &mut |m, first| match rest {
                    [second] => {
                        m.each_case(second, &mut |m, second| apply(m, &[first.clone(), second.clone()]))
                    }
                    _ => apply(m, &[std::slice::from_ref(first), rest].concat()),
                })
            }
            _ => apply(self, &[]),
        }
    }

    /// `None` where the interpreter must work it out.
    fn builtin(&mut self, name: &str, arguments: &[Value], given: &Given) -> Option<Value> {
        let is_modelled = |value: &Value| value.is_plain() || matches!(value, Value::Range(..));
        Some(match (name, arguments) {
            ("sorted", [items]) if is_modelled(items) => {
                let (is_reversed, items) = (given.is_reversed()?, self.sequence(items)?);
                let sorted = self.sorted(&items, is_reversed)?;
                self.new_list(sorted)
            }
            _ if !given.keywords.is_empty() => return None,
            ("len", [items]) if is_modelled(items) => self.length(items),
            ("bool", [value]) => Value::Bool(self.truth(value)),
            ("abs" | "int" | "round", [Value::None | Value::List(_) | Value::Tuple(_)]) => {
                self.raise("TypeError")
            }
            ("int" | "round", [number]) => Value::Int(self.number(number)?),
            ("abs", [number]) => {
                let number = self.number(number)?;
                let (is_negative, negated) =
                    (self.terms.compare_with(number, Relation::Less, 0), self.terms.negate(number));
                let size = Value::Int(self.terms.choose(is_negative, negated, number));
                self.name(&size, |m| {
                    Some(format!("abs({})", m.text(number).filter(|_| is_negative.as_truth().is_none())?))
                });
                size
            }
            ("min" | "max", [items]) if is_modelled(items) => {
                let items = self.sequence(items)?;
                self.best(name, &items, items.name.clone())?
            }
            ("min" | "max", [_, _, ..]) => {
                if arguments.contains(&Value::None) && arguments.iter().all(Value::is_plain) {
                    return Some(self.raise("TypeError"));
                }
                let text =
                    |value: &Value| if let Value::Int(number) = value { self.text(*number) } else { None };
                let texts = arguments
                    .iter()
                    .map(text)
                    .collect::<Option<Vec<_>>>()
                    .map(|texts| join(texts, ", ").into());
                let items = self.exactly(arguments.to_vec());
                self.best(name, &items, texts)?
            }
            ("sum", [items, start @ ..]) if is_modelled(items) && start.len() < 2 => {
                let (items, zero) = (self.sequence(items)?, self.terms.constant(0));
                let mut total = start.first().map_or(Some(zero), |start| self.number(start))?;
                for (at, value) in items.values.iter().enumerate() {
                    let (inside, number) = (self.is_inside(&items, at), self.number(value)?);
                    let addend = self.terms.choose(inside, number, zero);
                    total = self.terms.add(total, addend);
                    self.proceeds(1).then_some(())?;
                }
                self.name(&Value::Int(total), |_| {
                    Some(format!("sum({})", items.name.as_ref().filter(|_| start.is_empty())?))
                });
                Value::Int(total)
            }
            ("all" | "any", [items]) if is_modelled(items) => {
                let (items, is_any) = (self.sequence(items)?, name == "any");
                Value::Bool(items.values.iter().enumerate().fold(
                    Term::truth(!is_any),
                    |so_far, (at, value)| {
                        let inside = self.is_inside(&items, at);
                        self.short_circuit(so_far, is_any, |m| {
                            Self::as_truth(&m.fork(
                                inside,
                                |m| Value::Bool(m.truth(value)),
                                |_| Value::Bool(Term::truth(!is_any)),
                            ))
                        })
                    },
                ))
            }
            ("list" | "tuple", [items]) if is_modelled(items) => {
                let items = self.sequence(items)?;
                if name == "list" { self.new_list(Items::clone(&items)) } else { Value::Tuple(items) }
            }
            ("range", [_] | [_, _] | [_, _, _]) => self.range(arguments),
            ("pow", [base, exponent]) => self.binary(base, Operator::Pow, exponent),
            ("divmod", [a, b]) => {
                let parts = [Operator::FloorDiv, Operator::Mod].map(|operator| self.binary(a, operator, b));
                self.tuple(parts.into())
            }
            ("isinstance", [value, classes]) => Value::Bool(Term::truth(self.is_instance(value, classes)?)),
            _ => return None,
        })
    }

    fn range(&mut self, arguments: &[Value]) -> Value {
        let numbers: Vec<Term> = arguments.iter().map(|argument| self.index(argument)).collect();
        match numbers[..] {
            [stop] => Value::Range(self.terms.constant(0), stop, 1),
            [start, stop] => Value::Range(start, stop, 1),
            _ => match self.small_constant(numbers[2]).filter(|step| step.unsigned_abs() < 1 << 62) {
                Some(0) => self.raise("ValueError"),
                Some(step) => Value::Range(numbers[0], numbers[1], step),
                None => self.lose("a range with an unknown step"),
            },
        }
    }

    fn is_instance(&self, value: &Value, classes: &Value) -> Option<bool> {
        let own: &[&str] = match value {
            Value::None => &[],
            Value::Bool(_) => &["bool", "int"],
            Value::Int(_) => &["int"],
            Value::List(_) => &["list"],
            Value::Tuple(_) => &["tuple"],
            _ => return None,
        };
        self.named_in(classes)?.into_iter().try_fold(false, |so_far, class| match class {
            Constant::Builtin(builtin)
                if ["bool", "int", "list", "tuple", "str", "float"].contains(&builtin.path()) =>
            {
                Some(so_far || own.contains(&builtin.path()))
            }
            _ => None,
        })
    }

    /// The one built-in class that a value is, or those in a tuple.
    pub(super) fn named_in(&self, value: &Value) -> Option<Vec<&Constant>> {
        let named = |value: &Value| if let Value::Named(id) = value { Some(&self.named[*id]) } else { None };
        match value {
            Value::Tuple(items) => {
                self.terms.as_constant(items.length).and(items.values.iter().map(named).collect())
            }
            _ => named(value).map(|only| vec![only]),
        }
    }

    /// `min` or `max`, which give the first of equal items.
    fn best(&mut self, function: &str, items: &Items, text: Option<Rc<str>>) -> Option<Value> {
        items.values.iter().try_for_each(|value| self.number(value).map(drop))?;
        let is_empty = self.terms.compare_with(items.length, Relation::AtMost, 0);
        self.raise_if(if items.values.is_empty() { Term::TRUE } else { is_empty }, "ValueError");
        let mut best = items.values.first()?.clone();
        for (at, value) in items.values.iter().enumerate().skip(1) {
            let (new, old) = self.number(value).zip(self.number(&best))?;
            let relation = if function == "min" { Relation::Less } else { Relation::Greater };
            let (inside, is_better) = (self.is_inside(items, at), self.terms.compare(new, relation, old));
            let replaces = self.terms.and(inside, is_better);
            best = self.select(replaces, value, &best);
        }
        if !items.values.contains(&best) {
            self.name(&best, |_| Some(format!("{function}({})", text?)));
        }
        Some(best)
    }

    /// A network of exchanges between neighbours, which is stable as Python's sort is.
    pub(super) fn sorted(&mut self, items: &Items, is_reversed: bool) -> Option<Items> {
        let (mut values, count) = (items.values.clone(), items.values.len());
        values.iter().try_for_each(|value| self.number(value).map(drop))?;
        for last in 1..count {
            self.proceeds(3 * last).then_some(())?;
            let inside = self.is_inside(items, last);
            for at in (1..=last).rev() {
                let (left, right) = self.number(&values[at - 1]).zip(self.number(&values[at]))?;
                let is_misplaced = self.terms.compare(
                    left,
                    if is_reversed { Relation::Less } else { Relation::Greater },
                    right,
                );
                let swaps = self.terms.and(inside, is_misplaced);
                (values[at - 1], values[at]) = (
                    self.select(swaps, &values[at], &values[at - 1]),
                    self.select(swaps, &values[at - 1], &values[at]),
                );
            }
        }
        let direction = if is_reversed { ", reverse=True" } else { "" };
        let name: Option<Rc<str>> =
            items.name.as_ref().map(|name| format!("sorted({name}{direction})").into());
        for (at, value) in values.iter().enumerate() {
            self.name(value, |_| Some(format!("{}[{at}]", name.as_ref()?)));
        }
        Some(Items { length: items.length, values, name })
    }
}
