//! Runs Python on terms in place of numbers.
//!
//! Where a condition could go either way the state is split, both sides run, and their states are
//! joined again, so one pass covers every input. With a [`Guide`] it follows one input through the
//! decisions instead. Whatever it does not know ends that way with a [`Why::Lost`]; it never guesses.

mod calls;
mod comparisons;
mod expressions;
mod guide;
mod inputs;
mod iteration;
mod library;
mod loops;
mod methods;
mod operators;
mod outside;
mod sequences;
mod snapshot;
mod statements;
mod summary;
mod value;
mod watch;

pub use guide::{Clause, Guide, Origin};
pub use inputs::Unknowns;
pub use snapshot::{Snapshot, Visit};
pub use summary::{Invariant, Obligation};
pub use value::Value;
pub use watch::Watch;

use crate::python::Module;
use crate::python::tree::{Constant, Function};
use crate::testing::solver::{Budget, Term, Terms, with_stack};
use std::collections::BTreeMap;
use std::rc::Rc;
use value::Items;

const STEP_WORK: usize = 12;
const TERM_WORK: usize = 50;

/// Why the inputs for which `guard` holds went no further.
#[derive(Debug, Clone)]
pub struct Stop {
    pub guard: Term,
    pub line: usize,
    pub why: Why,
    /// The line of the last loop that an invariant stood in for, or 0.
    pub since: Term,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Why {
    Raised(&'static str),
    Crashed,
    /// A loop or a recursion goes on beyond the bound.
    Cut,
    /// The solver cannot follow this.
    Lost(String),
    Spent,
}

/// What a line came to when it first ran: a decision's condition, or a variable's new value.
#[derive(Debug, Clone)]
pub struct Note {
    pub variable: Option<String>,
    pub term: Term,
}

#[derive(Clone)]
pub struct State {
    /// For which inputs the program gets here.
    pub guard: Term,
    /// A state of an earlier epoch lies off the path that a guide follows.
    epoch: usize,
    locals: Vec<Value>,
    globals: Vec<Value>,
    lists: Rc<BTreeMap<usize, Rc<Items>>>,
    pub since: Term,
    /// Whether the last events are the first 0, 1, 2, … of those watched for.
    matched: Vec<Term>,
}

/// A state that has left its block early, and waits for the statement that takes it up.
struct Exit {
    jump: Jump,
    state: State,
}

#[derive(Clone)]
enum Jump {
    Break,
    Continue,
    Return(Value),
    Raise(&'static str, usize),
}

pub struct Machine<'a> {
    pub terms: Terms,
    pub budget: &'a mut Budget,
    pub state: State,
    pub stops: Vec<Stop>,
    pub guide: Option<Guide>,
    pub watch: Option<Watch<'a>>,
    /// Whether a call of `crash` is a stop.
    pub minds_crash: bool,
    pub notes: BTreeMap<usize, Note>,
    /// These stand in for their loops.
    pub invariants: &'a [Invariant],
    pub obligations: Vec<Obligation>,
    pub visits: Vec<Visit>,
    /// The arguments of the entry function, which nothing changes.
    pub entry_values: Vec<Value>,
    /// Whether a loop or a recursion ran, so that the bound may matter.
    pub has_repeated: bool,
    unroll: usize,
    /// What holds besides the guard, while a specification is worked out.
    context: Term,
    /// How many items the input lists can have in all.
    room: usize,
    line: usize,
    exits: Vec<Exit>,
    calls: Vec<&'a Function>,
    functions: Vec<(&'a Function, Vec<Option<Value>>)>,
    named: Vec<Constant>,
    lists_made: usize,
    open_tries: usize,
    handling: Vec<&'static str>,
    terms_paid_for: usize,
}

impl<'a> Machine<'a> {
    pub fn new(mut terms: Terms, unroll: usize, budget: &'a mut Budget) -> Self {
        let (locals, globals, lists) = Default::default();
        let since = terms.constant(0);
        Self {
            state: State { guard: Term::TRUE, epoch: 0, locals, globals, lists, since, matched: vec![] },
            terms_paid_for: terms.size(),
            terms,
            budget,
            stops: vec![],
            guide: None,
            watch: None,
            minds_crash: false,
            notes: BTreeMap::new(),
            invariants: &[],
            obligations: vec![],
            visits: vec![],
            entry_values: vec![],
            has_repeated: false,
            unroll,
            context: Term::TRUE,
            room: 0,
            line: 1,
            exits: vec![],
            calls: vec![],
            functions: vec![],
            named: vec![],
            lists_made: 0,
            open_tries: 0,
            handling: vec![],
        }
    }

    /// Runs the top level of a module, with fresh globals.
    pub fn load(&mut self, module: &'a Module) {
        self.state.globals = vec![Value::Unbound; module.globals.len()];
        self.enter(&module.main, vec![]);
    }

    pub fn is_dead(&self) -> bool {
        !self.is_live(&self.state)
    }

    fn is_live(&self, state: &State) -> bool {
        state.guard != Term::FALSE && state.epoch == self.guide.as_ref().map_or(0, |guide| guide.epoch)
    }

    /// Goes on only with the inputs for which the condition holds.
    pub fn assume(&mut self, condition: Term) {
        self.state.guard = self.terms.and(self.state.guard, condition);
    }

    /// Pays for some work, and tells whether there is anything to do it on.
    fn proceeds(&mut self, steps: usize) -> bool {
        let paid = std::mem::replace(&mut self.terms_paid_for, self.terms.size());
        if !self.is_dead() && !self.budget.spend(steps * STEP_WORK + (self.terms.size() - paid) * TERM_WORK) {
            self.record(Why::Spent);
        }
        !self.is_dead()
    }

    fn record(&mut self, why: Why) {
        if !self.is_dead() {
            self.stops.push(Stop { guard: self.state.guard, line: self.line, why, since: self.state.since });
            self.state.guard = Term::FALSE;
        }
    }

    fn stop(&mut self, why: Why) -> Value {
        self.settle();
        self.record(why);
        Value::Unbound
    }

    fn lose(&mut self, what: &str) -> Value {
        self.stop(Why::Lost(what.into()))
    }

    fn jump(&mut self, jump: Jump) {
        match jump {
            _ if self.is_dead() => {}
            Jump::Raise(class, line) if self.open_tries == 0 => {
                let current = std::mem::replace(&mut self.line, line);
                self.record(Why::Raised(class));
                self.line = current;
            }
            _ => self.exits.push(Exit { jump, state: self.state.clone() }),
        }
        self.state.guard = Term::FALSE;
    }

    fn raise(&mut self, class: &'static str) -> Value {
        self.raise_if(Term::TRUE, class);
        Value::Unbound
    }

    fn raise_if(&mut self, condition: Term, class: &'static str) {
        if self.is_dead() || self.knows(condition) == Some(false) {
            return;
        }
        if self.guide.is_none() {
            let rest = self.keep_only(condition);
            self.jump(Jump::Raise(class, self.line));
            self.state = rest;
        } else if self.guided_raise(condition, class) {
            self.jump(Jump::Raise(class, self.line));
        } else if condition == Term::TRUE {
            self.state.guard = Term::FALSE;
        }
    }

    /// Goes on where the condition holds, and gives back the state in which it does not.
    fn keep_only(&mut self, condition: Term) -> State {
        let rest = State { guard: self.terms.unless(self.state.guard, condition), ..self.state.clone() };
        self.assume(condition);
        rest
    }

    fn fork(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        match self.terms.decides(self.state.guard, condition) {
            _ if self.is_dead() => Value::Unbound,
            Some(true) => then(self),
            Some(false) => otherwise(self),
            None => {
                let (whole, rest) = (self.state.guard, self.keep_only(condition));
                let (guards, first_value) = ([self.state.guard, rest.guard], then(self));
                let first = std::mem::replace(&mut self.state, rest);
                let second_value = otherwise(self);
                let is_whole = guards == [first.guard, self.state.guard] && first.epoch == self.state.epoch;
                let value = self.join(first, Some(condition), first_value, second_value);
                if is_whole {
                    self.state.guard = whole;
                }
                value
            }
        }
    }

    /// Joins a state for other inputs to the current one. `selector` tells them apart.
    fn join(&mut self, other: State, selector: Option<Term>, other_value: Value, value: Value) -> Value {
        if !self.is_live(&other) {
            return value;
        } else if self.is_dead() {
            self.state = other;
            return other_value;
        }
        let selector = selector.unwrap_or_else(|| self.terms.factor(other.guard, self.state.guard).1);
        let own = self.state.clone();
        self.state.guard = self.terms.or(other.guard, own.guard);
        self.state.locals = self.select_each(selector, &other.locals, &own.locals);
        self.state.globals = self.select_each(selector, &other.globals, &own.globals);
        self.state.since = self.terms.choose(selector, other.since, own.since);
        let matched = other.matched.iter().zip(own.matched);
        self.state.matched = matched.map(|(&a, b)| self.terms.either(selector, a, b)).collect();
        for (id, items) in other.lists.iter().filter(|_| !Rc::ptr_eq(&other.lists, &own.lists)) {
            let joined = match own.lists.get(id) {
                Some(same) if Rc::ptr_eq(items, same) => continue,
                Some(own) => Rc::new(self.select_items(selector, items, own)),
                None => items.clone(),
            };
            Rc::make_mut(&mut self.state.lists).insert(*id, joined);
        }
        self.proceeds(1 + (own.locals.len() + own.globals.len() + own.lists.len()) / 8);
        self.select(selector, &other_value, &value)
    }

    /// Joins the exits since `mark` that are `wanted` to the current state, whose value is `value`.
    fn take_up(&mut self, mark: usize, value: Value, wanted: impl Fn(&Jump) -> bool) -> Value {
        let exits: Vec<Exit> = self.exits.extract_if(mark.., |exit| wanted(&exit.jump)).collect();
        exits.into_iter().rev().fold(value, |value, Exit { jump, state }| {
            let returned = if let Jump::Return(returned) = jump { returned } else { Value::None };
            self.join(state, None, returned, value)
        })
    }

    /// Drops the current state if the solver quickly shows that no input gets here.
    fn prune(&mut self) {
        let reached = self.terms.and(self.context, self.state.guard);
        if self.guide.is_none()
            && self.budget.share(50, |budget| self.terms.solve(reached, budget)).is_unsatisfiable()
        {
            self.state.guard = Term::FALSE;
        }
    }
}
