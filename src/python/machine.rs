//! The state of a running program, function calls, and the hooks that watch them.

use super::compile::{Execute, Flow};
use super::exception::{Class, Exception, Fallible, Stop, raise, type_error};
use super::value::Value;
use super::{meter, repr};
use std::rc::Rc;

const MAX_DEPTH: usize = 1000;
/// The longest that one skipped condition may take to work out.
const PROBE_STEPS: u64 = 100_000;
const PREVIEW_CHARACTERS: usize = 40;

/// Watches a program run. Sites are indices into the module's statements and decisions.
pub trait Tracer {
    /// A statement starts.
    fn statement(&mut self, site: usize);
    /// A statement that heads no block has ended without raising.
    fn finished(&mut self, site: usize, frame: &Frame);
    /// A decision has its outcome.
    fn decision(&mut self, site: usize, evaluation: Evaluation, frame: &Frame);
}

/// One evaluation of a decision. Bit `i` of each mask belongs to its condition `i`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Evaluation {
    /// The conditions that Python evaluated.
    pub evaluated: u32,
    /// Those, and the skipped ones that could be worked out without raising or any effect.
    pub known: u32,
    pub values: u32,
    pub outcome: bool,
}

/// The variables of the function that is running.
pub struct Frame<'a> {
    names: &'a [String],
    values: &'a [Value],
}

impl Frame<'_> {
    /// Each assigned variable with the start of its `repr`.
    pub fn variables(&self) -> Vec<(String, String)> {
        let assigned = self
            .names
            .iter()
            .zip(self.values)
            .filter(|(name, v)| !name.is_empty() && !matches!(v, Value::Unbound));
        assigned.map(|(name, value)| (name.clone(), repr::preview(value, PREVIEW_CHARACTERS))).collect()
    }
}

pub struct Code {
    pub name: String,
    pub locals: Rc<[String]>,
    pub positional_only: usize,
    pub positional: usize,
    pub body: Execute,
}

pub struct Function {
    pub code: Rc<Code>,
    /// One for each parameter; `Unbound` where it has no default.
    pub defaults: Vec<Value>,
}

pub type Keywords<'a> = Vec<(&'a str, Value)>;

pub struct Machine<'t> {
    /// The variables of every active call; the innermost start at `base`.
    pub stack: Vec<Value>,
    pub base: usize,
    pub globals: Vec<Value>,
    pub returned: Value,
    /// The exceptions whose handlers are running, for a bare `raise`.
    pub handling: Vec<Rc<Exception>>,
    /// The line that started last.
    pub line: usize,
    pub tracer: Option<&'t mut dyn Tracer>,
    pub probe_steps_left: u64,
    depth: usize,
}

impl<'t> Machine<'t> {
    pub fn new(globals: usize) -> Self {
        Self {
            stack: Vec::with_capacity(64),
            base: 0,
            globals: vec![Value::Unbound; globals],
            returned: Value::None,
            handling: vec![],
            line: 0,
            tracer: None,
            probe_steps_left: 0,
            depth: 0,
        }
    }

    #[inline]
    pub fn trace(&mut self, names: &[String], report: impl FnOnce(&mut dyn Tracer, &Frame)) {
        if let Some(tracer) = &mut self.tracer {
            report(*tracer, &Frame { names, values: &self.stack[self.base..] });
        }
    }

    /// The truth of a condition that Python skipped, unless finding it raises or has an effect.
    pub fn probe(&mut self, condition: &dyn Fn(&mut Machine) -> Fallible<bool>) -> Option<bool> {
        if self.probe_steps_left == 0 {
            return None;
        }
        let (tracer, line) = (self.tracer.take()?, self.line);
        let (truth, steps) = meter::probe(PROBE_STEPS.min(self.probe_steps_left), || condition(self));
        self.probe_steps_left -= steps;
        (self.tracer, self.line) = (Some(tracer), line);
        truth.ok()
    }

    pub fn call_with(&mut self, callee: &Value, argument: Value) -> Fallible<Value> {
        self.stack.push(argument);
        self.call(callee, self.stack.len() - 1, vec![])
    }

    /// Calls with the positional arguments that lie on the stack from `start`, and removes them.
    #[inline]
    pub fn call(&mut self, callee: &Value, start: usize, keywords: Keywords) -> Fallible<Value> {
        let result = match callee {
            Value::Function(function) => {
                self.bind(function, start, keywords).and_then(|()| self.enter(&function.code, start))
            }
            Value::Builtin(builtin) => builtin.call(self, start, keywords),
            Value::Math(function) if keywords.is_empty() => function.call(&self.stack[start..]),
            Value::Class(class) if keywords.is_empty() => {
                let arguments = Value::tuple(self.stack.split_off(start));
                meter::reserve(0).map(|()| Value::Exception(Rc::new(Exception { class: *class, arguments })))
            }
            Value::Class(class) => type_error(format!("{}() takes no keyword arguments", class.name())),
            _ => type_error(format!("'{}' object is not callable", callee.type_name())),
        };
        self.stack.truncate(start);
        result
    }

    /// Runs code whose parameters lie on the stack from `start`.
    #[inline]
    pub fn enter(&mut self, code: &Code, start: usize) -> Fallible<Value> {
        if self.depth > MAX_DEPTH {
            return raise(Class::RecursionError, "maximum recursion depth exceeded");
        }
        self.stack.resize_with(start + code.locals.len(), Value::default);
        let caller = std::mem::replace(&mut self.base, start);
        self.depth += 1;
        let flow = stacker::maybe_grow(512 * 1024, 8 << 20, || (code.body)(self));
        self.depth -= 1;
        self.base = caller;
        Ok(if flow? == Flow::Return { std::mem::take(&mut self.returned) } else { Value::None })
    }

    #[inline]
    fn bind(&mut self, function: &Function, start: usize, keywords: Keywords) -> Fallible<()> {
        let (code, given) = (&function.code, self.stack.len() - start);
        if given == code.positional && given == function.defaults.len() && keywords.is_empty() {
            return Ok(());
        }
        let (name, parameters) = (&code.name, &code.locals[..function.defaults.len()]);
        if given > code.positional {
            return type_error(format!(
                "{name}() takes {} positional arguments but {given} were given",
                code.positional
            ));
        }
        self.stack.resize_with(start + parameters.len(), Value::default);
        let slots = &mut self.stack[start..];
        for (keyword, value) in keywords {
            match (code.positional_only..parameters.len()).find(|&at| parameters[at] == keyword) {
                Some(at) if at >= given => slots[at] = value,
                Some(_) => {
                    return type_error(format!("{name}() got multiple values for argument '{keyword}'"));
                }
                None => {
                    return type_error(format!("{name}() got an unexpected keyword argument '{keyword}'"));
                }
            }
        }
        for ((slot, default), parameter) in slots.iter_mut().zip(&function.defaults).zip(parameters) {
            match (&*slot, default) {
                (Value::Unbound, Value::Unbound) => {
                    return type_error(format!("{name}() missing required argument: '{parameter}'"));
                }
                (Value::Unbound, _) => *slot = default.clone(),
                _ => {}
            }
        }
        Ok(())
    }

    /// The stop that `raise value` causes.
    pub fn raised(&mut self, value: Value) -> Box<Stop> {
        let instance = match value {
            Value::Class(_) => self.call(&value, self.stack.len(), vec![]),
            Value::Exception(_) => Ok(value),
            _ => type_error("exceptions must derive from BaseException"),
        };
        match instance {
            Ok(Value::Exception(exception)) => Box::new(Stop::Raised(exception)),
            Ok(_) => Box::new(Stop::Unsupported("raising this value".into())),
            Err(stop) => stop,
        }
    }
}
