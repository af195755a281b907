//! The state of a running program.

use super::call::Code;
use super::exception::{Class, Fallible, raise, type_error, value_error};
use super::heap::Heap;
use super::iterate::Resume;
use super::meter;
use super::object::Object;
use super::value::Value;
use crate::python::compile::{Flow, Replacement};
use crate::python::trace::{Comparison, Frame, Tracer};
use std::rc::Rc;
use std::sync::Arc;

const MAX_DEPTH: usize = 1000;
/// For built-ins that call one another, such as comparing nested lists.
const MAX_NESTING: usize = 4 * MAX_DEPTH;
/// More of the thread's stack than any one call takes.
const STACK_PER_CALL: usize = 128 << 10;
/// The longest that one skipped condition may take to work out.
const PROBE_STEPS: u64 = 100_000;
const MOST_PRINTED: usize = 100_000;

/// What a tracer may look at.
pub struct State {
    /// The variables of every active call; the innermost start at `base`.
    pub stack: Vec<Value>,
    pub base: usize,
    pub globals: Vec<Value>,
    /// What has just been returned or yielded.
    pub returned: Value,
}

pub struct Machine<'t> {
    pub state: State,
    /// The way back into a generator, from the outside in. Empty while Python code runs.
    pub resume: Vec<Resume>,
    /// The exceptions whose handlers are running, for a bare `raise`.
    pub handling: Vec<Rc<Heap<Object>>>,
    /// The line that started last.
    pub line: usize,
    pub printed: String,
    pub tracer: Option<&'t mut dyn Tracer>,
    /// What the decisions that are being evaluated have compared.
    pub compared: Vec<Comparison>,
    pub probe_steps_left: u64,
    /// A statement's site, and what runs in place of the statement.
    pub replaced: (usize, Option<Rc<Replacement>>),
    depth: usize,
    nesting: usize,
    /// The sum of those two up to which the stack is known to have room.
    roomy_depth: usize,
    objects: i64,
}

impl<'t> Machine<'t> {
    pub fn new(globals: Vec<Value>) -> Self {
        Self {
            state: State { stack: Vec::with_capacity(16), base: 0, globals, returned: Value::Unbound },
            resume: vec![],
            handling: vec![],
            line: 0,
            printed: String::new(),
            tracer: None,
            compared: vec![],
            probe_steps_left: 0,
            replaced: (usize::MAX, None),
            depth: 0,
            nesting: 0,
            roomy_depth: 0,
            objects: 0,
        }
    }

    #[inline]
    pub fn trace(&mut self, names: &Arc<[String]>, report: impl FnOnce(&mut dyn Tracer, &Frame)) {
        if let Some(tracer) = &mut self.tracer {
            report(*tracer, &Frame { names, state: &self.state });
        }
    }

    /// What Python skipped, unless working it out raises or has an effect.
    pub fn probe<T>(&mut self, work: impl FnOnce(&mut Machine) -> Fallible<T>) -> Option<T> {
        if self.probe_steps_left == 0 {
            return None;
        }
        let (tracer, line, allowed) =
            (self.tracer.take(), self.line, std::mem::take(&mut self.probe_steps_left));
        let (result, steps) = meter::probe(PROBE_STEPS.min(allowed), || work(self));
        (self.tracer, self.line, self.probe_steps_left) = (tracer, line, allowed - steps);
        result.ok()
    }

    /// Runs code whose variables lie on the stack from `start`.
    #[inline(always)]
    pub fn enter(&mut self, code: &Code, start: usize) -> Fallible<Flow> {
        if self.depth > MAX_DEPTH {
            return raise(Class::RecursionError, "maximum recursion depth exceeded");
        }
        let (caller, line) = (std::mem::replace(&mut self.state.base, start), self.line);
        self.depth += 1;
        let flow = self.with_stack(&code.body);
        self.depth -= 1;
        self.state.base = caller;
        if flow.is_ok() {
            self.line = line;
        }
        flow
    }

    /// Runs a built-in's work that may lead to the same work again.
    #[inline]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.nesting > MAX_NESTING {
            return raise(Class::RecursionError, "maximum recursion depth exceeded");
        }
        self.nesting += 1;
        let result = self.with_stack(work);
        self.nesting -= 1;
        result
    }

    #[inline(always)]
    fn with_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth + self.nesting <= self.roomy_depth { work(self) } else { self.with_more_stack(work) }
    }

    #[cold]
    #[inline(never)]
    fn with_more_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        stacker::maybe_grow(8 * STACK_PER_CALL, 16 << 20, || {
            let calls = (stacker::remaining_stack().unwrap_or(0) / STACK_PER_CALL).saturating_sub(2);
            let outer = std::mem::replace(&mut self.roomy_depth, self.depth + self.nesting + calls);
            let result = work(self);
            self.roomy_depth = outer;
            result
        })
    }

    /// Most variables hold numbers, which need no call to be dropped.
    #[inline(always)]
    pub fn cut_stack(&mut self, length: usize) {
        while self.state.stack.len() > length {
            if matches!(self.state.stack.last(), Some(Value::Int(_) | Value::Unbound)) {
                std::mem::forget(self.state.stack.pop());
            } else {
                self.state.stack.truncate(self.state.stack.len() - 1);
            }
        }
    }

    #[inline]
    pub fn truth(&mut self, value: &Value) -> Fallible<bool> {
        Ok(match value {
            Value::Bool(value) => *value,
            Value::Int(value) => *value != 0,
            Value::None | Value::Unbound => false,
            Value::Float(value) => *value != 0.0,
            Value::Object(_) => return self.object_truth(value),
            _ => value.length() != Some(0),
        })
    }

    fn object_truth(&mut self, value: &Value) -> Fallible<bool> {
        match self.special("__bool__", std::slice::from_ref(value))? {
            Some(Value::Bool(truth)) => Ok(truth),
            Some(other) => type_error(format!("__bool__ should return bool, returned {}", other.type_name())),
            None => Ok(self.length(value)? != Some(0)),
        }
    }

    #[inline]
    pub fn length(&mut self, value: &Value) -> Fallible<Option<usize>> {
        if !matches!(value, Value::Object(_)) {
            return Ok(value.length());
        }
        let length = self.special("__len__", std::slice::from_ref(value))?;
        let checked = |length: Value| {
            usize::try_from(length.index()?).or_else(|_| value_error("__len__() should return >= 0"))
        };
        length.map(checked).transpose()
    }

    pub fn print(&mut self, text: &str) -> Fallible<()> {
        meter::effect()?;
        self.printed
            .push_str(&text[..text.floor_char_boundary(MOST_PRINTED.saturating_sub(self.printed.len()))]);
        Ok(())
    }

    pub fn next_serial(&mut self) -> i64 {
        self.objects += 1;
        self.objects
    }
}

/// Drops a value, at no cost if it is not on the heap.
#[inline(always)]
pub fn discard(value: Value) {
    if matches!(value, Value::Unbound | Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_)) {
        std::mem::forget(value);
    }
}
