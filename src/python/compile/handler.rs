//! Compiling `try`.

use super::expression::Operand;
use super::target::Place;
use super::{Compiler, Execute, Flow};
use crate::python::runtime::exception::{Fallible, Stop, type_error};
use crate::python::runtime::machine::Machine;
use crate::python::runtime::meter;
use crate::python::runtime::value::Value;
use crate::python::{library, tree};

pub(super) struct Attempt {
    body: Execute,
    handlers: Vec<Handler>,
    otherwise: Execute,
    finally: Execute,
}

struct Handler {
    classes: Option<Operand>,
    name: Option<Place>,
    body: Execute,
}

impl Compiler<'_> {
    pub(super) fn attempt(
        &self,
        [body, otherwise, finally]: [&[tree::Stmt]; 3],
        handlers: &[tree::Handler],
    ) -> Attempt {
        let handler = |handler: &tree::Handler| Handler {
            classes: handler.classes.as_ref().map(|classes| self.operand(classes)),
            name: handler.name.as_ref().map(|name| self.place(name)),
            body: self.block(&handler.body),
        };
        Attempt {
            body: self.block(body),
            handlers: handlers.iter().map(handler).collect(),
            otherwise: self.block(otherwise),
            finally: self.block(finally),
        }
    }
}

impl Attempt {
    pub fn run(&self, m: &mut Machine) -> Fallible<Flow> {
        let result = match (self.body)(m) {
            Ok(Flow::Next) => (self.otherwise)(m),
            Ok(Flow::Yield) => return Ok(Flow::Yield),
            Err(stop) => handle(m, &self.handlers, stop),
            ended => ended,
        };
        finish(m, &self.finally, result)
    }
}

fn handle(m: &mut Machine, handlers: &[Handler], stop: Box<Stop>) -> Fallible<Flow> {
    let Stop::Raised(exception) = &*stop else { return Err(stop) };
    for handler in handlers {
        if let Some(classes) = &handler.classes
            && !catches(&classes.get(m)?, &Value::Object(exception.clone()))?
        {
            continue;
        }
        handler.name.iter().try_for_each(|name| name.assign(m, Value::Object(exception.clone())))?;
        m.handling.push(exception.clone());
        let result = (handler.body)(m);
        m.handling.pop();
        handler.name.iter().try_for_each(|name| name.assign(m, Value::Unbound))?;
        return result;
    }
    Err(stop)
}

fn catches(classes: &Value, raised: &Value) -> Fallible<bool> {
    let one = |class: &Value| match class {
        Value::Type(defined) if defined.error.is_some() => library::is_instance(raised, class),
        Value::Class(_) => library::is_instance(raised, class),
        _ => type_error("catching classes that do not inherit from BaseException is not allowed"),
    };
    match classes {
        Value::Tuple(items) => {
            meter::spend(items.read().len() as u64 / 8)?;
            items.read().iter().try_fold(false, |caught, class| Ok(caught | one(class)?))
        }
        _ => one(classes),
    }
}

/// Runs a `finally` block. A spent budget is not an exception, so it passes straight through.
fn finish(m: &mut Machine, finally: &Execute, result: Fallible<Flow>) -> Fallible<Flow> {
    let outer = m.handling.len();
    match result.as_ref().map_err(|stop| &**stop) {
        Ok(_) => {}
        Err(Stop::Raised(exception)) => m.handling.push(exception.clone()),
        Err(_) => return result,
    }
    let returned = std::mem::take(&mut m.state.returned);
    let flow = finally(m);
    m.handling.truncate(outer);
    if flow.as_ref().is_ok_and(|flow| *flow == Flow::Next) {
        m.state.returned = returned;
        return result;
    }
    flow
}
