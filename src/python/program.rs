//! A compiled module, and what comes of calling into it.

use super::Refusal;
use super::compile::{Compiler, Replacement};
use super::runtime::call::Code;
use super::runtime::exception::{Class, Fallible, Stop};
use super::runtime::fingerprint::{Digester, Fingerprint};
use super::runtime::heap::Leftovers;
use super::runtime::machine::Machine;
use super::runtime::value::Value;
use super::runtime::{compare, meter, repr};
use super::trace::Tracer;
use super::tree::{Expression, Module, Patch};
use std::rc::Rc;

/// A longer `repr` of a returned value is cut short.
const MAX_REPR: usize = 100_000;
/// Showing or comparing what a call gave is not part of the call, so it has a budget of its own.
const INSPECTION_STEPS: u64 = 10_000_000;

#[derive(Clone)]
pub struct Program<'m> {
    module: &'m Module,
    main: Rc<Code>,
    replaced: (usize, Option<Rc<Replacement>>),
}

/// An expression that is compiled once, to be run many times.
pub struct Call(Code);

pub struct Run {
    pub outcome: Outcome,
    pub steps: u64,
    /// What it takes from the budget of a whole job: its steps, and more for long statements or much memory.
    pub cost: u64,
    /// The start of what the call printed.
    pub printed: String,
    /// Of the last statement or loop test to run, in a call that did not return.
    pub line: usize,
}

pub enum Outcome {
    Returned(Returned),
    /// `ancestors` are the other classes whose `except` would catch it, as far as the first built-in one.
    Raised {
        class: String,
        ancestors: Vec<String>,
        message: String,
    },
    OutOfSteps,
}

/// A value, with what is left of the run that gave it.
pub struct Returned {
    value: Value,
    globals: Vec<Value>,
    replaced: (usize, Option<Rc<Replacement>>),
    _leftovers: Leftovers,
}

impl<'m> Program<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self::compile(module, false)
    }

    /// A slower program that tells its tracer what each condition compared.
    pub fn measuring(module: &'m Module) -> Self {
        Self::compile(module, true)
    }

    fn compile(module: &'m Module, measures: bool) -> Self {
        Self {
            module,
            main: Rc::new(Compiler::code(&module.main, &module.globals, measures)),
            replaced: (usize::MAX, None),
        }
    }

    /// The same program with one statement replaced, which alone is compiled.
    pub fn patched(&self, patch: &Patch) -> Self {
        Self { replaced: (patch.site, Some(Rc::new(Replacement::new(self.module, patch)))), ..self.clone() }
    }

    pub fn module(&self) -> &'m Module {
        self.module
    }

    pub fn prepare(&self, call: &Expression) -> Call {
        Call(Compiler::code(&call.0, &self.module.globals, false))
    }

    pub fn run(
        &self,
        call: &Expression,
        max_steps: u64,
        tracer: Option<&mut dyn Tracer>,
    ) -> Result<Run, Refusal> {
        self.call(&self.prepare(call), max_steps, tracer)
    }

    /// Runs the module afresh, so that no call sees another's globals, then evaluates `call`.
    pub fn call(&self, call: &Call, max_steps: u64, tracer: Option<&mut dyn Tracer>) -> Result<Run, Refusal> {
        let mut machine = Machine::new(vec![Value::Unbound; self.module.globals.len()]);
        machine.replaced = self.replaced.clone();
        meter::start(max_steps);
        let mut probing = 0;
        let result = machine.run_script(&self.main).and_then(|_| {
            machine.printed.clear();
            if tracer.as_ref().is_some_and(|tracer| tracer.wants_skipped_conditions()) {
                (machine.probe_steps_left, probing) = (max_steps, max_steps);
            }
            machine.tracer = tracer;
            machine.run_script(&call.0)
        });
        let (steps, printed) = (max_steps - meter::steps_left(), std::mem::take(&mut machine.printed));
        let cost = steps + meter::surcharge() + (probing - machine.probe_steps_left);
        Ok(Run { line: machine.line, outcome: Outcome::new(machine, result)?, steps, cost, printed })
    }
}

impl Outcome {
    fn new(mut machine: Machine, result: Fallible<Value>) -> Result<Self, Refusal> {
        machine.tracer = None;
        let _leftovers = Leftovers::gather();
        Ok(match result.map_err(|stop| *stop) {
            Ok(value) => Self::Returned(Returned {
                value,
                globals: machine.state.globals,
                replaced: machine.replaced,
                _leftovers,
            }),
            Err(Stop::Raised(exception)) => {
                let defined =
                    exception.class.iter().flat_map(|class| class.lineage()).map(|class| class.name.clone());
                let mut ancestors: Vec<String> =
                    defined.chain(exception.read().error.map(|error| error.name().into())).collect();
                meter::start(1000);
                let message = repr::str(&mut machine, &Value::Object(exception)).unwrap_or_default();
                Self::Raised { class: ancestors.remove(0), ancestors, message }
            }
            Err(Stop::OutOfSteps | Stop::Effect) => Self::OutOfSteps,
            Err(Stop::Unsupported(what)) => return Err(Refusal::unsupported(machine.line.max(1), &what)),
        })
    }

    /// The `repr`, cut short after so many characters, or `raises IndexError` or `timeout`.
    pub fn written(&self, most: usize) -> String {
        match self {
            Self::Returned(returned) => repr::preview(Some(&mut returned.machine()), &returned.value, most),
            Self::Raised { class, .. } => format!("raises {class}"),
            Self::OutOfSteps => "timeout".into(),
        }
    }

    /// Whether an `except` of the named class would catch this.
    pub fn raises(&self, wanted: &str) -> bool {
        let Self::Raised { class, ancestors, .. } = self else { return false };
        let descends = |name: &str| {
            Class::named(name).zip(Class::named(wanted)).is_some_and(|(own, wanted)| own.is_a(wanted))
        };
        std::iter::once(class).chain(ancestors).any(|name| name == wanted || descends(name))
    }

    pub fn is_exception_class(name: &str) -> bool {
        Class::named(name).is_some()
    }

    /// The same for equal values, for exceptions of one class, and for timeouts.
    /// With it comes the cost of making it, in steps.
    pub fn fingerprint(&self) -> (Fingerprint, u64) {
        let mut digester = Digester::default();
        let fingerprint = match self {
            Self::Returned(returned) => digester.digest(&returned.value),
            Self::Raised { class, .. } => Fingerprint::of_text("raises").then(Fingerprint::of_text(class)),
            Self::OutOfSteps => Fingerprint::of_text("timeout"),
        };
        (fingerprint, 3 * digester.values_read)
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.written(MAX_REPR))
    }
}

impl Returned {
    /// Python's `==`, with a value from another run. Instances are compared by their fields.
    pub fn equals(&self, other: &Self) -> bool {
        Digester::default().digest(&self.value) == Digester::default().digest(&other.value)
    }

    /// Whether it equals `expected`, evaluated after it as in `assert call == expected`, and the cost of
    /// finding out. The error is what `expected` gave in place of a value.
    pub fn is(&self, expected: &Call) -> Result<(bool, u64), String> {
        let mut machine = self.machine();
        match machine.run_script(&expected.0) {
            Ok(value) => Ok((
                compare::equal(&mut machine, &self.value, &value).unwrap_or(false),
                INSPECTION_STEPS - meter::steps_left() + meter::surcharge(),
            )),
            failure => Err(Outcome::new(machine, failure)
                .map_or_else(|refusal| refusal.cause, |outcome| outcome.to_string())),
        }
    }

    fn machine(&self) -> Machine<'static> {
        let mut machine = Machine::new(self.globals.clone());
        machine.replaced = self.replaced.clone();
        meter::start(INSPECTION_STEPS);
        machine
    }
}
