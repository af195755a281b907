//! Compiling statements.

use super::expression::Operand;
use super::target::Place;
use super::{Compiler, Execute, Flow};
use crate::python::exception::{Class, Exception, Fallible, Stop, raise, type_error};
use crate::python::iterate::Cursor;
use crate::python::machine::{Evaluation, Function, Machine};
use crate::python::meter;
use crate::python::tree::{self, Stmt, StmtKind};
use crate::python::value::Value;
use std::rc::Rc;

struct Handler {
    classes: Option<Operand>,
    name: Option<Place>,
    body: Execute,
}

impl Compiler<'_> {
    pub(super) fn block(&self, statements: &[Stmt]) -> Execute {
        let mut compiled: Vec<Execute> =
            statements.iter().map(|statement| self.statement(statement)).collect();
        if compiled.len() == 1 {
            return compiled.remove(0);
        }
        Box::new(move |m| {
            for statement in &compiled {
                let flow = statement(m)?;
                if flow != Flow::Next {
                    return Ok(flow);
                }
            }
            Ok(Flow::Next)
        })
    }

    /// Adds what every statement does: it costs a step and tells the tracer.
    fn compound(&self, statement: &Stmt, work: impl Fn(&mut Machine) -> Fallible<Flow> + 'static) -> Execute {
        let (line, site) = (statement.line, statement.site);
        Box::new(move |m| {
            meter::spend(1)?;
            m.line = line;
            if let (Some(tracer), Some(site)) = (&mut m.tracer, site) {
                tracer.statement(site);
            }
            work(m)
        })
    }

    fn simple(
        &self,
        statement: &Stmt,
        flow: Flow,
        work: impl Fn(&mut Machine) -> Fallible<()> + 'static,
    ) -> Execute {
        let (site, names) = (statement.site, self.locals.clone());
        self.compound(statement, move |m| {
            work(m)?;
            if let Some(site) = site {
                m.trace(&names, |tracer, frame| tracer.finished(site, frame));
            }
            Ok(flow)
        })
    }

    fn statement(&self, statement: &Stmt) -> Execute {
        match &statement.kind {
            StmtKind::Pass => self.simple(statement, Flow::Next, |_| Ok(())),
            StmtKind::Break => self.simple(statement, Flow::Break, |_| Ok(())),
            StmtKind::Continue => self.simple(statement, Flow::Continue, |_| Ok(())),
            StmtKind::Expr(value) => {
                let value = self.operand(value);
                self.simple(statement, Flow::Next, move |m| value.get(m).map(drop))
            }
            StmtKind::Return(value) => {
                let value = self.operand(value);
                self.simple(statement, Flow::Return, move |m| value.get(m).map(|value| m.returned = value))
            }
            StmtKind::Assign(targets, value) => {
                let (places, value) = (self.places(targets), self.operand(value));
                self.simple(statement, Flow::Next, move |m| match (&places[..], value.get(m)?) {
                    ([place], value) => place.assign(m, value),
                    (places, value) => places.iter().try_for_each(|place| place.assign(m, value.clone())),
                })
            }
            StmtKind::Update(target, operator, change) => {
                let (place, operator, change) = (self.place(target), *operator, self.operand(change));
                self.simple(statement, Flow::Next, move |m| place.update(m, operator, &change))
            }
            StmtKind::Delete(targets) => {
                let places = Place::Unpack(self.places(targets));
                self.simple(statement, Flow::Next, move |m| places.delete(m))
            }
            StmtKind::Define(target, function) => self.define(statement, self.place(target), function),
            StmtKind::Raise(value) => {
                let value = value.as_ref().map(|value| self.operand(value));
                self.simple(statement, Flow::Next, move |m| match (&value, m.handling.last()) {
                    (Some(value), _) => value.get(m).and_then(|value| Err(m.raised(value))),
                    (None, Some(current)) => Err(Box::new(Stop::Raised(current.clone()))),
                    (None, None) => raise(Class::RuntimeError, "No active exception to reraise"),
                })
            }
            StmtKind::Assert(claim, message) => {
                let (claim, message) =
                    (self.truth(claim), message.as_ref().map(|message| self.operand(message)));
                self.simple(statement, Flow::Next, move |m| {
                    if claim(m)? {
                        return Ok(());
                    }
                    let arguments =
                        Value::tuple(message.iter().map(|message| message.get(m)).collect::<Fallible<_>>()?);
                    Err(Box::new(Stop::Raised(Rc::new(Exception {
                        class: Class::AssertionError,
                        arguments,
                    }))))
                })
            }
            StmtKind::If { test, then, otherwise } => {
                let (test, then, otherwise) = (self.decision(test), self.block(then), self.block(otherwise));
                self.compound(statement, move |m| if test(m)? { then(m) } else { otherwise(m) })
            }
            StmtKind::While { test, body, otherwise } => {
                let (test, body, otherwise) = (self.decision(test), self.block(body), self.block(otherwise));
                self.compound(statement, move |m| {
                    repeat(m, &body, &otherwise, |m| meter::spend(1).and_then(|()| test(m)))
                })
            }
            StmtKind::For { site, target, items, body, otherwise } => {
                let (site, place, items, names) =
                    (*site, self.place(target), self.operand(items), self.locals.clone());
                let (body, otherwise) = (self.block(body), self.block(otherwise));
                self.compound(statement, move |m| {
                    let mut cursor = Cursor::over(&items.get(m)?)?;
                    repeat(m, &body, &otherwise, |m| {
                        let outcome =
                            cursor.advance()?.map(|item| place.assign(m, item)).transpose()?.is_some();
                        if let Some(site) = site {
                            let evaluation = Evaluation { outcome, ..Evaluation::default() };
                            m.trace(&names, |tracer, frame| tracer.decision(site, evaluation, frame));
                        }
                        Ok(outcome)
                    })
                })
            }
            StmtKind::Try { body, handlers, otherwise, finally } => {
                let (body, otherwise, finally) =
                    (self.block(body), self.block(otherwise), self.block(finally));
                let handlers: Vec<Handler> = handlers.iter().map(|handler| self.handler(handler)).collect();
                self.compound(statement, move |m| {
                    let result = match body(m) {
                        Ok(Flow::Next) => otherwise(m),
                        Err(stop) => handle(m, &handlers, stop),
                        ended => ended,
                    };
                    finish(m, &finally, result)
                })
            }
        }
    }

    fn handler(&self, handler: &tree::Handler) -> Handler {
        Handler {
            classes: handler.classes.as_ref().map(|classes| self.operand(classes)),
            name: handler.name.as_ref().map(|name| self.place(name)),
            body: self.block(&handler.body),
        }
    }

    fn define(&self, statement: &Stmt, place: Place, function: &tree::Function) -> Execute {
        let code = Rc::new(super::function(function, self.globals));
        let default = |default: &Option<tree::Expr>| {
            default.as_ref().map_or(Operand::Constant(Value::Unbound), |d| self.operand(d))
        };
        let defaults: Vec<Operand> = function.defaults.iter().map(default).collect();
        self.simple(statement, Flow::Next, move |m| {
            let defaults = defaults.iter().map(|default| default.get(m)).collect::<Fallible<_>>()?;
            place.assign(m, Value::Function(Rc::new(Function { code: code.clone(), defaults })))
        })
    }
}

#[inline(always)]
fn repeat(
    m: &mut Machine,
    body: &Execute,
    otherwise: &Execute,
    mut again: impl FnMut(&mut Machine) -> Fallible<bool>,
) -> Fallible<Flow> {
    while again(m)? {
        match body(m)? {
            Flow::Next | Flow::Continue => {}
            Flow::Break => return Ok(Flow::Next),
            Flow::Return => return Ok(Flow::Return),
        }
    }
    otherwise(m)
}

fn handle(m: &mut Machine, handlers: &[Handler], stop: Box<Stop>) -> Fallible<Flow> {
    let Stop::Raised(exception) = &*stop else { return Err(stop) };
    for handler in handlers {
        if let Some(classes) = &handler.classes
            && !catches(&classes.get(m)?, exception.class)?
        {
            continue;
        }
        handler.name.iter().try_for_each(|name| name.assign(m, Value::Exception(exception.clone())))?;
        m.handling.push(exception.clone());
        let result = (handler.body)(m);
        m.handling.pop();
        handler.name.iter().try_for_each(|name| name.assign(m, Value::Unbound))?;
        return result;
    }
    Err(stop)
}

fn catches(classes: &Value, raised: Class) -> Fallible<bool> {
    let one = |value: &Value| match value {
        Value::Class(class) => Ok(raised.is_a(*class)),
        _ => type_error("catching classes that do not inherit from BaseException is not allowed"),
    };
    match classes {
        Value::Tuple(items) => items.read().iter().try_fold(false, |caught, class| Ok(caught | one(class)?)),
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
    let returned = std::mem::take(&mut m.returned);
    let flow = finally(m);
    m.handling.truncate(outer);
    if flow.as_ref().is_ok_and(|flow| *flow == Flow::Next) {
        m.returned = returned;
        return result;
    }
    flow
}
