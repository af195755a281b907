//! Calling functions, methods and classes.

use super::dict::{Dict, Flavour};
use super::exception::{Class, Fallible, Stop, type_error};
use super::generator::Generator;
use super::heap::{Contents, Heap};
use super::iterate::Cursor;
use super::machine::{Machine, emplace};
use super::meter;
use super::object::{Name, Object};
use super::value::{Items, Value};
use crate::python::compile::{Execute, Flow};
use crate::python::library::{Builtin, Method};
use std::rc::Rc;

pub type Keywords = Vec<(Name, Value)>;

pub struct Code {
    pub name: String,
    pub locals: std::sync::Arc<[String]>,
    pub positional_only: usize,
    pub positional: usize,
    /// The parameters that have names. `*rest` and `**named` follow them.
    pub parameters: usize,
    pub has_rest: bool,
    pub has_named_rest: bool,
    /// Its own variables that inner functions use.
    pub shared: Vec<usize>,
    /// The slots of the variables that it takes from the function around it.
    pub captured: Vec<usize>,
    pub is_generator: bool,
    /// The number of arguments with which it can be run at once, with nothing to bind or capture.
    pub takes_just: Option<usize>,
    pub body: Execute,
}

pub struct Function {
    pub code: Rc<Code>,
    /// One for each parameter, `Unbound` where it has none; absent if none has a default.
    pub defaults: Option<Rc<Items>>,
    pub captured: Vec<Value>,
}

/// Whatever else can be called.
#[derive(Clone, Default)]
pub enum Callable {
    #[default]
    Nothing,
    /// A function with its first argument.
    Bound(Value, Value),
    Method(Value, Method),
    /// A method read from its type, such as `str.lower`.
    Unbound(Builtin, Method),
    /// A function with the results that it has given.
    Cached(Value, Rc<Heap<Dict>>),
    /// A function under `staticmethod`, `classmethod` or `property`.
    Marked(Builtin, Value),
}

impl Contents for Callable {}

impl From<Callable> for Value {
    fn from(callable: Callable) -> Self {
        Self::Callable(Heap::new(callable))
    }
}

impl Machine<'_> {
    pub fn call(&mut self, callee: &Value, arguments: &[Value]) -> Fallible<Value> {
        self.call_with(callee, arguments, vec![])
    }

    pub fn call_with(&mut self, callee: &Value, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
        match callee {
            Value::Function(function) => {
                let start = self.state.stack.len();
                self.state.stack.extend_from_slice(arguments);
                self.start(function, start, keywords)
            }
            Value::Builtin(builtin) => self.nested(|m| builtin.call(m, arguments, keywords)),
            Value::Math(function) => function.call(self, arguments, keywords),
            Value::Class(class) if keywords.is_empty() => meter::reserve(0)
                .map(|()| Value::Object(Heap::new(Object::exception(*class, arguments.to_vec())))),
            Value::Class(class) => type_error(format!("{}() takes no keyword arguments", class.name())),
            Value::Type(class) => self.nested(|m| m.instantiate(class, arguments, keywords)),
            Value::Callable(callable) => {
                let callable = callable.read().clone();
                self.nested(|m| m.call_other(callable, arguments, keywords))
            }
            _ => match callee.class().and_then(|class| class.member("__call__")) {
                Some(method) => self.nested(|m| m.call_on(callee, &method, arguments, keywords)),
                None => type_error(format!("'{}' object is not callable", callee.type_name())),
            },
        }
    }

    /// Calls with `owner` before the other arguments.
    pub fn call_on(
        &mut self,
        owner: &Value,
        callee: &Value,
        arguments: &[Value],
        keywords: Keywords,
    ) -> Fallible<Value> {
        let Value::Function(function) = callee else {
            return self.call_with(callee, &[std::slice::from_ref(owner), arguments].concat(), keywords);
        };
        let start = self.state.stack.len();
        self.state.stack.push(owner.clone());
        self.state.stack.extend_from_slice(arguments);
        self.start(function, start, keywords)
    }

    fn call_other(&mut self, callable: Callable, arguments: &[Value], keywords: Keywords) -> Fallible<Value> {
        match (callable, arguments) {
            (Callable::Bound(owner, function), _) => self.call_on(&owner, &function, arguments, keywords),
            (Callable::Method(owner, method), _) => method.call(self, &owner, arguments, keywords),
            (Callable::Unbound(class, method), [owner, rest @ ..]) if class.has_instance(owner) => {
                method.call(self, owner, rest, keywords)
            }
            (Callable::Cached(function, results), _) => {
                let named = keywords
                    .iter()
                    .flat_map(|(name, value)| [Value::NotImplemented, Value::text(&**name), value.clone()]);
                let key = match arguments {
                    [only @ (Value::Int(_) | Value::Str(_))] if keywords.is_empty() => only.clone(),
                    _ => Value::tuple(arguments.iter().cloned().chain(named).collect()),
                };
                if let Some(known) = results.get(self, &key)? {
                    return Ok(known);
                }
                let result = self.call_with(&function, arguments, keywords)?;
                results.set(self, &key, result.clone()).map(|()| result)
            }
            (Callable::Marked(Builtin::Staticmethod, function), _) => {
                self.call_with(&function, arguments, keywords)
            }
            _ => type_error("this object cannot be called with these arguments"),
        }
    }

    /// Calls with the positional arguments that lie on the stack from `start`, and removes them.
    pub fn start(&mut self, function: &Function, start: usize, keywords: Keywords) -> Fallible<Value> {
        let code = &function.code;
        let is_bound = self.state.stack.len() - start == code.positional
            && code.positional == code.parameters
            && keywords.is_empty()
            && !(code.has_rest || code.has_named_rest);
        let result = if is_bound { Ok(()) } else { self.bind(function, start, keywords) }.and_then(|()| {
            self.open_frame(code, start);
            for (slot, variable) in code.captured.iter().zip(&function.captured) {
                self.state.stack[start + slot] = variable.clone();
            }
            if code.is_generator {
                let generator = Generator::new(code.clone(), self.state.stack.split_off(start));
                return Cursor::Generator(Box::new(generator)).share("generator");
            }
            self.enter(code, start).map(|flow| self.result(flow))
        });
        self.cut_stack(start);
        result
    }

    /// Runs code that stands in no function, with any parameters already on the stack.
    pub fn run_script(&mut self, code: &Code) -> Fallible<Value> {
        self.run_at(code, 0)
    }

    /// Runs code whose parameters lie bound on the stack from `start`, and removes them.
    #[inline(always)]
    pub fn run_at(&mut self, code: &Code, start: usize) -> Fallible<Value> {
        self.open_frame(code, start);
        let flow = self.enter(code, start);
        self.cut_stack(start);
        Ok(self.result(flow?))
    }

    #[inline(always)]
    fn open_frame(&mut self, code: &Code, start: usize) {
        while self.state.stack.len() < start + code.locals.len() {
            emplace(&mut self.state.stack, || Value::Unbound);
        }
        if !code.shared.is_empty() {
            self.share_variables(code, start);
        }
    }

    #[inline(never)]
    fn share_variables(&mut self, code: &Code, start: usize) {
        for slot in &code.shared {
            let variable = &mut self.state.stack[start + slot];
            *variable = Value::Shared(Heap::new(std::mem::take(variable)));
        }
    }

    #[inline(always)]
    fn result(&mut self, flow: Flow) -> Value {
        match self.state.returned {
            _ if flow != Flow::Return => Value::None,
            Value::Int(number) => {
                std::mem::forget(std::mem::take(&mut self.state.returned));
                Value::Int(number)
            }
            _ => std::mem::take(&mut self.state.returned),
        }
    }

    fn bind(&mut self, function: &Function, start: usize, keywords: Keywords) -> Fallible<()> {
        let (code, given) = (&function.code, self.state.stack.len() - start);
        let (name, parameters) = (&code.name, &code.locals[..code.parameters]);
        if given > code.positional && !code.has_rest {
            return type_error(format!(
                "{name}() takes {} positional arguments but {given} were given",
                code.positional
            ));
        }
        let rest = self.state.stack.split_off(start + given.min(code.positional));
        self.state.stack.resize_with(start + parameters.len(), Value::default);
        self.state.stack.extend(code.has_rest.then(|| Value::tuple(rest)));
        let named_rest = code.has_named_rest.then(|| Dict::empty(Flavour::Plain));
        for (keyword, value) in keywords {
            match (
                (code.positional_only..parameters.len()).find(|&at| parameters[at] == *keyword),
                &named_rest,
            ) {
                (Some(at), _) if !self.state.stack[start + at].is_bound() => {
                    self.state.stack[start + at] = value
                }
                (Some(_), _) => {
                    return type_error(format!("{name}() got multiple values for argument '{keyword}'"));
                }
                (None, Some(named)) => named.set(self, &Value::text(&*keyword), value)?,
                (None, None) => {
                    return type_error(format!("{name}() got an unexpected keyword argument '{keyword}'"));
                }
            }
        }
        self.state.stack.extend(named_rest.map(Value::Dict));
        for (at, parameter) in parameters.iter().enumerate() {
            let slot = &mut self.state.stack[start + at];
            if let (false, Some(defaults)) = (slot.is_bound(), &function.defaults) {
                *slot = defaults.read()[at].clone();
            }
            if !slot.is_bound() {
                return type_error(format!("{name}() missing required argument: '{parameter}'"));
            }
        }
        Ok(())
    }

    /// `raise value`.
    pub fn throw<T>(&mut self, value: Value) -> Fallible<T> {
        let instance = match &value {
            Value::Class(_) => self.call(&value, &[])?,
            Value::Type(class) if class.error.is_some() => self.call(&value, &[])?,
            _ => value,
        };
        match instance {
            Value::Object(object) if object.read().error.is_some() => Err(Box::new(Stop::Raised(object))),
            _ => super::exception::raise(Class::TypeError, "exceptions must derive from BaseException"),
        }
    }
}
