//! The state of a running program.

use super::call::Code;
use super::exception::{Class, Fallible, raise, type_error, value_error};
use super::generator::Resume;
use super::heap::Heap;
use super::meter;
use super::object::Object;
use super::value::{VALUE_BYTES, Value};
use crate::python::compile::{Flow, Replacement};
use crate::python::trace::{Comparison, Frame, Tracer};
use std::rc::Rc;
use std::sync::Arc;

const USUAL_DEPTH: usize = 1000;
/// Whatever `sys.setrecursionlimit` asks for.
const MAX_DEPTH: usize = 100_000;
/// For built-ins that call one another, such as comparing nested lists.
const NESTING_PER_CALL: usize = 4;
/// Beyond this, each call touches fresh memory for its stack, which takes as long as many steps.
const COSTLY_DEPTH: usize = 5000;
const STEPS_PER_DEEP_CALL: u64 = 60;
const STACK_SEGMENT: usize = 16 << 20;
/// Only deep recursion from within deeply nested code comes near this.
const MOST_SEGMENTS: usize = 32;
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
    /// As the program has set it, and as it is enforced.
    pub recursion_limit: usize,
    most_depth: usize,
    depth: usize,
    nesting: usize,
    /// The sum of those two up to which the stack is known to have room.
    roomy_depth: usize,
    stack_segments: usize,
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
            recursion_limit: USUAL_DEPTH,
            most_depth: USUAL_DEPTH,
            depth: 0,
            nesting: 0,
            roomy_depth: 0,
            stack_segments: 0,
            objects: 0,
        }
    }

    #[inline]
    pub fn trace(&mut self, names: &Arc<[String]>, report: impl FnOnce(&mut dyn Tracer, &Frame)) {
        if let Some(tracer) = &mut self.tracer {
            report(*tracer, &Frame { names, state: &self.state, paused: None });
        }
    }

    /// Reports the end of a statement of a paused generator that has these variables.
    #[inline(always)]
    pub fn conclude_aside(&mut self, site: Option<usize>, names: &Arc<[String]>, variables: &[Value]) {
        if let (Some(tracer), Some(site)) = (&mut self.tracer, site) {
            tracer.finished(site, &Frame { names, state: &self.state, paused: Some(variables) });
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
        let (caller, line) = (std::mem::replace(&mut self.state.base, start), self.line);
        let flow = self.deeper(&code.body);
        self.state.base = caller;
        if flow.is_ok() {
            self.line = line;
        }
        flow
    }

    /// Runs work that counts as a call.
    #[inline(always)]
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.depth > self.most_depth {
            return too_deep();
        }
        meter::toll(meter::CALL);
        self.depth += 1;
        let result = self.with_stack(work);
        self.depth -= 1;
        result
    }

    /// Runs a built-in's work that may lead to the same work again.
    #[inline]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.nesting > NESTING_PER_CALL * self.most_depth {
            return too_deep();
        }
        self.nesting += 1;
        let result = self.with_stack(work);
        self.nesting -= 1;
        result
    }

    pub fn set_recursion_limit(&mut self, limit: i64) -> Fallible<()> {
        meter::effect()?;
        match usize::try_from(limit) {
            Ok(0) | Err(_) => return value_error("recursion limit must be greater or equal than 1"),
            Ok(limit) if limit <= self.depth => return too_deep(),
            Ok(limit) => (self.recursion_limit, self.most_depth) = (limit, limit.min(MAX_DEPTH)),
        }
        Ok(())
    }

    #[inline(always)]
    fn with_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let depth = self.depth + self.nesting;
        if depth > COSTLY_DEPTH {
            meter::spend(STEPS_PER_DEEP_CALL)?;
        }
        if depth <= self.roomy_depth { work(self) } else { self.with_more_stack(work) }
    }

    #[cold]
    #[inline(never)]
    fn with_more_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        meter::fit(self.state.stack.len() * VALUE_BYTES)?;
        let room = || stacker::remaining_stack().unwrap_or(0) / STACK_PER_CALL;
        let grows = room() < 8;
        if grows && self.stack_segments == MOST_SEGMENTS {
            return too_deep();
        }
        meter::touch(self.stack_segments.saturating_sub(1) * STACK_SEGMENT);
        let outer = (self.roomy_depth, self.stack_segments);
        self.stack_segments += usize::from(grows);
        let run = || {
            self.roomy_depth = self.depth + self.nesting + room().saturating_sub(2);
            work(self)
        };
        let result = if grows { stacker::grow(STACK_SEGMENT, run) } else { run() };
        (self.roomy_depth, self.stack_segments) = outer;
        result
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

#[cold]
fn too_deep<T>() -> Fallible<T> {
    raise(Class::RecursionError, "maximum recursion depth exceeded")
}

/// Drops a value, at no cost if it is not on the heap.
#[inline(always)]
pub fn discard(value: Value) {
    if matches!(value, Value::Unbound | Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_)) {
        std::mem::forget(value);
    }
}

/// `push`, but the item is made in its place. One that is made first has to be copied there, and
/// the processor is slow to read as a whole what it has just written in parts.
#[inline(always)]
pub fn emplace<T>(items: &mut Vec<T>, make: impl FnOnce() -> T) {
    while items.len() == items.capacity() {
        items.reserve(1);
    }
    items.push(make());
}
