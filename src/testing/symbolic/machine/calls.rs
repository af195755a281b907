//! Defining and calling functions.

use super::{Jump, Machine, Value, Why};
use crate::python::Module;
use crate::python::tree::{Arguments, Constant, Expr, Function};
use crate::testing::solver::Term;

/// Python itself gives up at a depth of 1,000.
const DEEPEST: usize = 900;

/// The values of a call's arguments.
pub struct Given<'a> {
    pub positional: Vec<Value>,
    pub keywords: Vec<(&'a str, Value)>,
}

/// Where a specification is true, and where it is false or raises. Beyond a cut it is neither.
pub struct Truth {
    pub holds: Term,
    pub fails: Term,
}

impl<'a> Machine<'a> {
    pub(super) fn define(&mut self, function: &'a Function) -> Value {
        if !function.decorators.is_empty() {
            return self.lose("a decorator");
        }
        let defaults =
            function.defaults.iter().map(|default| default.as_ref().map(|it| self.expression(it))).collect();
        self.functions.push((function, defaults));
        Value::Function(self.functions.len() - 1)
    }

    /// Calls a global function with a value for each of its parameters.
    pub fn call_global(&mut self, module: &Module, name: &str, arguments: Vec<Value>) -> Value {
        let slot = module.globals.iter().position(|global| global == name);
        self.call_slot(slot, arguments)
    }

    fn call_slot(&mut self, slot: Option<usize>, arguments: Vec<Value>) -> Value {
        match slot.map(|slot| &self.state.globals[slot]) {
            Some(&Value::Function(id)) if self.functions[id].1.len() == arguments.len() => {
                self.enter(self.functions[id].0, arguments)
            }
            _ => self.lose("this function"),
        }
    }

    /// Works out a function that states a specification, and leaves the state as it was.
    pub fn specification(&mut self, slot: Option<usize>, arguments: Vec<Value>) -> Truth {
        if self.is_dead() {
            return Truth { holds: Term::FALSE, fails: Term::FALSE };
        }
        let (before, mark, outer) = (self.state.clone(), self.stops.len(), self.context);
        let (tries, invariants) =
            (std::mem::take(&mut self.open_tries), std::mem::take(&mut self.invariants));
        (self.context, self.state.guard) = (self.terms.and(outer, before.guard), Term::TRUE);
        let value = self.call_slot(slot, arguments);
        let truth = self.truth(&value);
        let holds = self.terms.and(self.state.guard, truth);
        let mut fails = self.terms.not(holds);
        for mut stop in self.stops.split_off(mark) {
            if !matches!(stop.why, Why::Raised(_) | Why::Crashed) {
                fails = self.terms.unless(fails, stop.guard);
                stop.guard = self.terms.and(before.guard, stop.guard);
                self.stops.push(stop);
            }
        }
        (self.state, self.context, self.open_tries, self.invariants) = (before, outer, tries, invariants);
        Truth { holds, fails }
    }

    pub(super) fn given(&mut self, arguments: &'a Arguments, drains: bool) -> Given<'a> {
        let drains = drains && arguments.positional.len() == 1;
        let positional = arguments
            .positional
            .iter()
            .map(|it| if drains { self.drained(it) } else { self.expression(it) })
            .collect();
        let keywords =
            arguments.keywords.iter().map(|(name, it)| (name.as_str(), self.expression(it))).collect();
        Given { positional, keywords }
    }

    pub(super) fn call_expression(&mut self, callee: &'a Expr, arguments: &'a Arguments) -> Value {
        let drains = matches!(callee, Expr::Constant(Constant::Builtin(builtin))
            if ["all", "any", "list", "max", "min", "sorted", "sum", "tuple"].contains(&builtin.path()));
        let (callee, given) = (self.expression(callee), self.given(arguments, drains));
        self.each_case(&callee, &mut |m, callee| match *callee {
            Value::Function(id) => m.call(id, &given),
            Value::Named(id) => m.call_named(m.named[id].clone(), &given),
            _ if callee.is_plain() => m.raise("TypeError"),
            _ => m.lose("calling this value"),
        })
    }

    fn call(&mut self, id: usize, given: &Given) -> Value {
        let function = self.functions[id].0;
        if self.minds_crash && function.name == "crash" {
            return self.stop(Why::Crashed);
        }
        let Some(arguments) = bind(function, &self.functions[id].1, given) else {
            return self.lose("these arguments");
        };
        let depth = self.calls.iter().filter(|active| std::ptr::eq(**active, function)).count();
        self.has_repeated |= depth > 0;
        if depth > self.unroll || self.calls.len() > DEEPEST {
            self.guide.iter_mut().for_each(|guide| guide.clauses_before_cut = Some(0));
            return self.stop(Why::Cut);
        } else if depth >= 4 && depth % 2 == 0 {
            self.prune();
        }
        self.enter(function, arguments)
    }

    pub(super) fn enter(&mut self, function: &'a Function, mut locals: Vec<Value>) -> Value {
        // Variables that it shares do no harm, as making the function that shares them is lost.
        if function.is_generator || function.has_rest || function.has_named_rest {
            return self.lose("a generator or a starred parameter");
        }
        locals.resize(function.locals.len(), Value::Unbound);
        let (callers, line, mark) =
            (std::mem::replace(&mut self.state.locals, locals), self.line, self.exits.len());
        self.calls.push(function);
        self.block(&function.body);
        self.calls.pop();
        self.state.locals.clone_from(&callers);
        self.exits[mark..].iter_mut().for_each(|exit| exit.state.locals.clone_from(&callers));
        self.line = line;
        self.take_up(mark, Value::None, |jump| matches!(jump, Jump::Return(_)))
    }
}

/// A value for each parameter, if the arguments fit.
fn bind(function: &Function, defaults: &[Option<Value>], given: &Given) -> Option<Vec<Value>> {
    let mut values: Vec<Option<Value>> = given.positional.iter().cloned().map(Some).collect();
    (values.len() <= function.positional).then_some(())?;
    values.resize(defaults.len(), None);
    for (name, value) in &given.keywords {
        let at = (function.positional_only..defaults.len()).find(|&at| function.locals[at] == *name)?;
        values[at].replace(value.clone()).is_none().then_some(())?;
    }
    values.into_iter().zip(defaults).map(|(value, default)| value.or_else(|| default.clone())).collect()
}
