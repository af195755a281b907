//! The state at a loop's test, and that state in Python once the solver has a model.

use super::{Machine, State, Value};
use crate::base::words::join;
use crate::testing::solver::Model;

/// A list can hold itself.
const DEEPEST: usize = 3;

#[derive(Clone)]
pub struct Snapshot {
    pub line: usize,
    /// Those of the loop's invariant. The last is the number of turns.
    pub arguments: Vec<Value>,
    pub state: State,
    /// Of the local variables.
    pub(super) names: Vec<String>,
}

/// A loop is reached in one state, and its invariant lets the run go on from another.
pub struct Visit {
    pub(super) entry: State,
    pub start: Snapshot,
}

impl Machine<'_> {
    /// A condition that the local variables have the values of a snapshot.
    pub fn likeness(&self, snapshot: &Snapshot, model: &mut Model) -> String {
        let named = snapshot.names.iter().zip(&snapshot.state.locals).filter(|(name, _)| !name.is_empty());
        let equations = named
            .filter_map(|(name, value)| Some(format!("{name} == {}", self.shown(snapshot, value, model)?)));
        format!("all([{}])", join(equations, ", "))
    }

    /// The statements that lead from a visit's first state to its second: for the locals, and for `globals`.
    pub fn leap(&self, visit: &Visit, globals: &[String], model: &mut Model) -> [Vec<String>; 2] {
        let (from, to) = (&visit.entry, &visit.start.state);
        let mut statements = |names: &[String], from: &[Value], to: &[Value], is_global: bool| {
            let mut statements = vec![];
            for ((name, old), new) in names.iter().zip(from).zip(to).filter(|((name, _), _)| !name.is_empty())
            {
                statements.extend((is_global && old != new).then(|| format!("global {name}")));
                statements.extend(self.refills(visit, name, old, model, DEEPEST));
                match (self.case(new, model), self.shown(&visit.start, new, model)) {
                    _ if old == new => {}
                    (Value::Unbound, _) => statements.push(format!("{name} = None; del {name}")),
                    (_, value) => statements.extend(value.map(|value| format!("{name} = {value}"))),
                }
            }
            statements
        };
        [
            statements(&visit.start.names, &from.locals, &to.locals, false),
            statements(globals, &from.globals, &to.globals, true),
        ]
    }

    /// The statements that change in place the lists in a value, which Python reaches by `path`.
    fn refills(
        &self,
        visit: &Visit,
        path: &str,
        value: &Value,
        model: &mut Model,
        depth: usize,
    ) -> Vec<String> {
        let items = match self.case(value, model) {
            list @ Value::List(id) if visit.entry.lists.get(id) != visit.start.state.lists.get(id) => {
                let content = self.shown(&visit.start, list, model);
                return Vec::from_iter(content.map(|content| format!("{path}[:] = {content}")));
            }
            Value::List(id) if depth > 0 => &visit.entry.lists[id],
            Value::Tuple(items) if depth > 0 => items,
            _ => return vec![],
        };
        let length = usize::try_from(model.value(&self.terms, items.length)).unwrap_or(0);
        let inner = |(at, item)| self.refills(visit, &format!("{path}[{at}]"), item, model, depth - 1);
        items.values.iter().take(length).enumerate().flat_map(inner).collect()
    }

    /// The kind of value that the model picks.
    fn case<'v>(&self, value: &'v Value, model: &mut Model) -> &'v Value {
        let Value::Either(cases) = value else { return value };
        cases.iter().find(|(when, _)| model.holds(&self.terms, *when)).map_or(value, |(_, case)| case)
    }

    /// A value of a snapshot in Python, unless it has none or is not plain data.
    pub fn shown(&self, snapshot: &Snapshot, value: &Value, model: &mut Model) -> Option<String> {
        Some(match self.case(value, model) {
            Value::None => "None".into(),
            Value::Bool(truth) => if model.holds(&self.terms, *truth) { "True" } else { "False" }.into(),
            Value::Int(number) => model.value(&self.terms, *number).to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Str(text) => format!("{text:?}"),
            Value::List(id) => {
                let items = snapshot.state.lists.get(id)?;
                let values =
                    items.values.get(..usize::try_from(model.value(&self.terms, items.length)).ok()?)?;
                let flat =
                    |item: &Value| item.cases().iter().all(|(_, case)| !matches!(case, Value::List(_)));
                let texts = values
                    .iter()
                    .map(|item| self.shown(snapshot, Some(item).filter(|item| flat(item))?, model));
                format!("[{}]", join(texts.collect::<Option<Vec<_>>>()?, ", "))
            }
            _ => return None,
        })
    }
}
