//! A compiled module, and what comes of calling into it.

use super::exception::{Class, Stop};
use super::machine::{Code, Machine, Tracer};
use super::tree::{Expression, Module};
use super::value::Value;
use super::{Refusal, compare, compile, meter, repr};

/// A longer `repr` of a returned value is cut short.
const MAX_REPR: usize = 100_000;
/// Comparing a returned value is not part of the call, so it has a budget of its own.
const COMPARISON_STEPS: u64 = 50_000_000;

pub struct Program<'m> {
    module: &'m Module,
    main: Code,
}

pub struct Run {
    pub outcome: Outcome,
    pub steps: u64,
}

pub enum Outcome {
    Returned(Returned),
    Raised { class: &'static str, message: String },
    OutOfSteps,
}

pub struct Returned(Value);

impl<'m> Program<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, main: compile::function(&module.main, &module.globals) }
    }

    /// Runs the module afresh, so that no call sees another's globals, then evaluates `call`.
    pub fn run(
        &self,
        call: &Expression,
        max_steps: u64,
        tracer: Option<&mut dyn Tracer>,
    ) -> Result<Run, Refusal> {
        let call = compile::function(&call.0, &self.module.globals);
        let mut machine = Machine::new(self.module.globals.len());
        meter::start(max_steps);
        let result = machine.enter(&self.main, 0).and_then(|_| {
            machine.stack.clear();
            machine.tracer = tracer;
            machine.probe_steps_left = max_steps;
            machine.enter(&call, 0)
        });
        let steps = max_steps - meter::steps_left();
        let outcome = match result.map_err(|stop| *stop) {
            Ok(value) => Outcome::Returned(Returned(value)),
            Err(Stop::Raised(exception)) => {
                let class = exception.class.name();
                meter::start(1000);
                Outcome::Raised {
                    class,
                    message: repr::str(&Value::Exception(exception)).unwrap_or_default(),
                }
            }
            Err(Stop::OutOfSteps | Stop::Effect) => Outcome::OutOfSteps,
            Err(Stop::Unsupported(what)) => return Err(Refusal::unsupported(machine.line.max(1), &what)),
        };
        Ok(Run { outcome, steps })
    }
}

impl Outcome {
    /// Whether an `except` of the named class would catch this.
    pub fn raises(&self, wanted: &str) -> bool {
        let Self::Raised { class, .. } = self else { return false };
        Class::named(class).zip(Class::named(wanted)).is_some_and(|(class, wanted)| class.is_a(wanted))
    }

    pub fn is_exception_class(name: &str) -> bool {
        Class::named(name).is_some()
    }
}

/// The `repr`, `raises IndexError` or `timeout`.
impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Returned(value) => out.write_str(&repr::preview(&value.0, MAX_REPR)),
            Self::Raised { class, .. } => write!(out, "raises {class}"),
            Self::OutOfSteps => out.write_str("timeout"),
        }
    }
}

impl Returned {
    /// Python's `==`.
    pub fn equals(&self, other: &Self) -> bool {
        meter::start(COMPARISON_STEPS);
        compare::equal(&self.0, &other.0).unwrap_or(false)
    }
}
