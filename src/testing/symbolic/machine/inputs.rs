//! The unknowns that stand for a function's arguments.

use super::value::Items;
use super::{Machine, Value};
use crate::testing::domain::{Argument, Domain, Interval, Sort, Variable};
use crate::testing::solver::{Bounds, Model, Term, Terms};

#[derive(Debug, Clone)]
pub struct Unknowns(Vec<Unknown>);

#[derive(Debug, Clone)]
struct Unknown {
    variable: Variable,
    is_none: Term,
    /// The integer, the truth value, or the length of the list.
    main: Term,
    items: Vec<Term>,
}

impl Unknowns {
    pub fn new(domain: &Domain, terms: &mut Terms) -> Self {
        let declare = |variable: &Variable| {
            let (name, mut is_none, mut items) = (&variable.name, Term::FALSE, vec![]);
            if variable.optional {
                is_none = terms.flag(&format!("{name} is None"));
                terms.state(is_none, format!("{name} is None"), format!("{name} is not None"));
            }
            let mut number =
                |name: &str, range: Interval| terms.number(name, Bounds::new(range.low, range.high));
            let main = match variable.sort {
                Sort::Bool => terms.flag(name),
                Sort::Int(range) => number(name, range),
                Sort::List { items: range, max_length } => {
                    let length =
                        number(&format!("len({name})"), Interval { low: 0, high: max_length as i64 });
                    items = (0..max_length).map(|at| number(&format!("{name}[{at}]"), range)).collect();
                    length
                }
            };
            Unknown { variable: variable.clone(), is_none, main, items }
        };
        Self(domain.variables.iter().map(declare).collect())
    }

    pub fn model(&self, terms: &Terms, input: &[Argument]) -> Model {
        let mut model = Model::default();
        for (unknown, argument) in self.0.iter().zip(input) {
            match argument {
                Argument::None => model.set(terms, unknown.is_none, 1),
                Argument::Bool(truth) => model.set(terms, unknown.main, *truth),
                Argument::Int(value) => model.set(terms, unknown.main, *value),
                Argument::List(values) => {
                    model.set(terms, unknown.main, values.len());
                    unknown
                        .items
                        .iter()
                        .zip(values)
                        .for_each(|(&item, &value)| model.set(terms, item, value));
                }
            }
        }
        model
    }

    pub fn input(&self, terms: &Terms, model: &mut Model) -> Vec<Argument> {
        let mut value = |term: Term| i64::try_from(model.value(terms, term)).unwrap_or_default();
        let argument = |unknown: &Unknown| match unknown.variable.sort {
            _ if value(unknown.is_none) == 1 => Argument::None,
            Sort::Bool => Argument::Bool(value(unknown.main) == 1),
            Sort::Int(_) => Argument::Int(value(unknown.main)),
            Sort::List { .. } => {
                let length = value(unknown.main) as usize;
                Argument::List(unknown.items.iter().take(length).map(|&item| value(item)).collect())
            }
        };
        self.0.iter().map(argument).collect()
    }
}

impl Machine<'_> {
    /// The arguments, with lists of their own at each call.
    pub fn arguments(&mut self, unknowns: &Unknowns) -> Vec<Value> {
        self.room = unknowns.0.iter().map(|unknown| unknown.items.len()).sum();
        let argument = |unknown: &Unknown| {
            let value = match unknown.variable.sort {
                Sort::Bool => Value::Bool(unknown.main),
                Sort::Int(_) => Value::Int(unknown.main),
                Sort::List { .. } => self.new_list(Items {
                    length: unknown.main,
                    values: unknown.items.iter().copied().map(Value::Int).collect(),
                    name: Some(unknown.variable.name.as_str().into()),
                }),
            };
            self.select(unknown.is_none, &Value::None, &value)
        };
        unknowns.0.iter().map(argument).collect()
    }
}
