//! An expression in a few numbers, made to be evaluated millions of times from any thread.

use super::compile::Compiler;
use super::runtime::call::Code;
use super::runtime::exception::Stop;
use super::runtime::heap::Leftovers;
use super::runtime::machine::Machine;
use super::runtime::value::Value;
use super::runtime::{meter, repr};
use super::tree::Function;
use super::{Refusal, lower};
use std::cell::RefCell;
use std::sync::{Arc, Weak};

const MAX_STEPS: u64 = 1_000_000;

pub struct NumericFunction(Arc<Function>);

pub enum Number {
    Int(i64),
    Float(f64),
}

thread_local! {
    /// Compiled code cannot cross threads, so each keeps the function that it ran last.
    static COMPILED: RefCell<Option<(Weak<Function>, Code)>> = const { RefCell::new(None) };
}

impl NumericFunction {
    /// The names of `math` can be used with or without `math.`.
    pub fn new(parameters: Vec<String>, expression: &str) -> Result<Self, Refusal> {
        lower::formula(parameters, expression).map(|function| Self(Arc::new(function)))
    }

    /// What a call costs, in steps. Only loops, calls, long formulas and large values take more than one.
    pub fn steps(&self, arguments: impl Iterator<Item = Number>) -> u64 {
        let _ = self.call(arguments);
        MAX_STEPS - meter::steps_left() + meter::surcharge()
    }

    /// A finite number, or what the expression does instead.
    pub fn call(&self, arguments: impl Iterator<Item = Number>) -> Result<f64, String> {
        let mut machine = Machine::new(vec![]);
        machine.state.stack.extend(arguments.map(|number| match number {
            Number::Int(number) => Value::Int(number),
            Number::Float(number) => Value::Float(number),
        }));
        let result = COMPILED.with_borrow_mut(|compiled| {
            compiled.take_if(|(function, _)| function.as_ptr() != Arc::as_ptr(&self.0));
            meter::start(MAX_STEPS);
            let compile = || (Arc::downgrade(&self.0), Compiler::code(&self.0, &[], false));
            machine.run_script(&compiled.get_or_insert_with(compile).1)
        });
        let _leftovers = Leftovers::gather();
        match result.map_err(|stop| *stop) {
            Ok(value) => value.float().ok().filter(|number| number.is_finite()).ok_or_else(|| {
                format!("gives {}, which is not a finite number", repr::preview(None, &value, 40))
            }),
            Err(Stop::Raised(exception)) => Err(format!("raises {}", Value::Object(exception).type_name())),
            Err(Stop::Unsupported(what)) => Err(format!("needs {what}")),
            Err(Stop::OutOfSteps | Stop::Effect) => Err("runs out of steps".into()),
        }
    }
}
