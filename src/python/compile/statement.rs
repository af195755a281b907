//! Compiling statements.

use super::expression::Operand;
use super::target::Place;
use super::{Compiler, Evaluate, Execute, Flow, Part, toll};
use crate::python::runtime::exception::{Class, Fallible, Stop, raise, raise_with};
use crate::python::runtime::iterate::Cursor;
use crate::python::runtime::machine::{Machine, discard};
use crate::python::runtime::meter;
use crate::python::runtime::value::Value;
use crate::python::trace::Evaluation;
use crate::python::tree::{Expr, Stmt, StmtKind, Target};
use std::sync::Arc;

/// What every statement does first: it costs a step and tells the tracer.
#[derive(Clone, Copy)]
pub(super) struct Start {
    line: usize,
    site: Option<usize>,
    toll: usize,
}

/// The header of a `for`.
pub(super) struct Each {
    header: Option<usize>,
    decision: Option<usize>,
    place: Place,
    items: Operand,
    toll: usize,
    names: Arc<[String]>,
}

impl Compiler<'_> {
    pub(super) fn block(&self, statements: &[Stmt]) -> Execute {
        let mut compiled: Vec<Execute> =
            statements.iter().map(|statement| self.statement(statement)).collect();
        if compiled.len() == 1 {
            return compiled.remove(0);
        }
        if self.is_generator && statements.iter().any(Stmt::can_yield) {
            return super::generator::block(compiled);
        }
        let compiled = match <[Execute; 2]>::try_from(compiled) {
            Ok([first, second]) => {
                return Box::new(move |m| {
                    first(m).and_then(|flow| if flow == Flow::Next { second(m) } else { Ok(flow) })
                });
            }
            Err(compiled) => compiled,
        };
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

    fn simple(
        &self,
        statement: &Stmt,
        flow: Flow,
        work: impl Fn(&mut Machine) -> Fallible<()> + 'static,
    ) -> Execute {
        let (start, names) = (Start::of(statement), self.locals.clone());
        Box::new(move |m| {
            start.announce(m)?;
            let flow = if start.site == Some(m.replaced.0) {
                replaced_statement(m)?
            } else {
                work(m).map(|()| flow)?
            };
            start.conclude(m, &names);
            Ok(flow)
        })
    }

    pub(super) fn statement(&self, statement: &Stmt) -> Execute {
        if self.is_generator
            && let Some(resumable) = self.resumable(statement)
        {
            return resumable;
        }
        let start = || Start::of(statement);
        match &statement.kind {
            StmtKind::Pass | StmtKind::Yield(_) | StmtKind::YieldFrom(_) => {
                self.simple(statement, Flow::Next, |_| Ok(()))
            }
            StmtKind::Break => self.simple(statement, Flow::Break, |_| Ok(())),
            StmtKind::Continue => self.simple(statement, Flow::Continue, |_| Ok(())),
            StmtKind::Expr(value) => {
                let value = self.operand(value);
                self.simple(statement, Flow::Next, move |m| value.get(m).map(discard))
            }
            StmtKind::Return(value) => {
                let value = self.operand(value);
                self.simple(statement, Flow::Return, move |m| {
                    // Rebuilding a number spares copying it through memory.
                    match value.get(m) {
                        Ok(Value::Int(number)) => {
                            discard(std::mem::replace(&mut m.state.returned, Value::Int(number)))
                        }
                        other => m.state.returned = other?,
                    }
                    Ok(())
                })
            }
            StmtKind::Assign(targets, value) => self.assignment(statement, targets, value),
            StmtKind::Update(target, operator, change) => {
                let (place, operator, change) = (self.place(target), *operator, self.operand(change));
                self.simple(statement, Flow::Next, move |m| place.update(m, operator, &change))
            }
            StmtKind::Delete(targets) => {
                let places = Place::Unpack(self.places(targets), None);
                self.simple(statement, Flow::Next, move |m| places.delete(m))
            }
            StmtKind::Define(target, function) => self.definition(statement, target, self.function(function)),
            StmtKind::Class { target, name, base, body, members } => {
                self.definition(statement, target, self.class(name, base.as_ref(), body, members))
            }
            StmtKind::Raise(value) => {
                let value = value.as_ref().map(|value| self.operand(value));
                self.simple(statement, Flow::Next, move |m| match (&value, m.handling.last()) {
                    (Some(value), _) => value.get(m).and_then(|value| m.throw(value)),
                    (None, Some(current)) => Err(Box::new(Stop::Raised(current.clone()))),
                    (None, None) => raise(Class::RuntimeError, "No active exception to reraise"),
                })
            }
            StmtKind::Assert(claim, message) => {
                let (claim, message) = (self.truth(claim), self.elements(message.as_slice()));
                self.simple(statement, Flow::Next, move |m| {
                    if claim.get(m)? { Ok(()) } else { raise_with(Class::AssertionError, message.values(m)?) }
                })
            }
            StmtKind::If { .. } => {
                let ladder = self.ladder(statement);
                Box::new(move |m| ladder.choose(m).and_then(|chosen| ladder.run(m, chosen)))
            }
            StmtKind::While { test, body, otherwise } => {
                let (start, test, body, otherwise) =
                    (start(), self.decision(test, statement.site), self.block(body), self.block(otherwise));
                Box::new(move |m| {
                    start.announce(m)?;
                    repeat(m, &body, &otherwise, |m| start.again(m).and_then(|()| test.decide(m)))
                })
            }
            StmtKind::For { site, target, items, body, otherwise } => {
                let (start, each, body, otherwise) = (
                    start(),
                    self.each(statement, *site, target, items),
                    self.block(body),
                    self.block(otherwise),
                );
                Box::new(move |m| {
                    start.announce(m)?;
                    let mut cursor = each.begin(m)?;
                    repeat(m, &body, &otherwise, |m| each.take(m, &mut cursor))
                })
            }
            StmtKind::Try { body, handlers, otherwise, finally } => {
                let (start, attempt) = (start(), self.attempt([body, otherwise, finally], handlers));
                Box::new(move |m| {
                    if m.resume.is_empty() { start.announce(m) } else { Ok(()) }.and_then(|()| attempt.run(m))
                })
            }
        }
    }

    pub(super) fn each(
        &self,
        statement: &Stmt,
        decision: Option<usize>,
        target: &Target,
        items: &Expr,
    ) -> Each {
        Each {
            header: statement.site,
            decision,
            place: self.place(target),
            items: self.iterable(items),
            toll: toll::of_turn(target, []),
            names: self.locals.clone(),
        }
    }

    fn assignment(&self, statement: &Stmt, targets: &[Target], value: &Expr) -> Execute {
        match (targets, value) {
            // A swap needs no tuple.
            ([Target::Unpack(pair)], Expr::Tuple(values))
                if let ([first, second], [a, b]) = (&pair[..], &values[..])
                    && !pair.iter().any(|target| matches!(target, Target::Starred(_)))
                    && !values.iter().any(|value| matches!(value, Expr::Starred(_))) =>
            {
                let (first, second, a, b) =
                    (self.place(first), self.place(second), self.operand(a), self.operand(b));
                self.simple(statement, Flow::Next, move |m| {
                    if let Some(a) = a.quickly(m)
                        && let Some(b) = b.quickly(m)
                    {
                        return first.assign_number(m, a).and_then(|()| second.assign_number(m, b));
                    }
                    let (a, b) = (a.get(m)?, b.get(m)?);
                    first.assign(m, a).and_then(|()| second.assign(m, b))
                })
            }
            ([only], _) => {
                let (place, value) = (self.place(only), self.operand(value));
                self.simple(statement, Flow::Next, move |m| match value.quickly(m) {
                    Some(number) => place.assign_number(m, number),
                    None if let Some(number) = value.quick_float(m) => place.assign_float(m, number),
                    None => value.get(m).and_then(|value| place.assign(m, value)),
                })
            }
            _ => {
                let (places, value) = (self.places(targets), self.operand(value));
                self.simple(statement, Flow::Next, move |m| {
                    let value = value.get(m)?;
                    places.iter().try_for_each(|place| place.assign(m, value.clone()))
                })
            }
        }
    }

    fn definition(&self, statement: &Stmt, target: &Target, make: Evaluate) -> Execute {
        let place = self.place(target);
        self.simple(statement, Flow::Next, move |m| make(m).and_then(|made| place.assign(m, made)))
    }
}

impl Start {
    pub fn of(statement: &Stmt) -> Self {
        Self { line: statement.line, site: statement.site, toll: toll::of_statement(statement) }
    }

    #[inline(always)]
    pub fn announce(self, m: &mut Machine) -> Fallible<()> {
        self.again(m)?;
        if let (Some(tracer), Some(site)) = (&mut m.tracer, self.site) {
            tracer.statement(site);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn again(self, m: &mut Machine) -> Fallible<()> {
        m.line = self.line;
        meter::toll(self.toll);
        meter::spend(1)
    }

    #[inline(always)]
    pub fn conclude(self, m: &mut Machine, names: &Arc<[String]>) {
        if let Some(site) = self.site {
            m.trace(names, |tracer, frame| tracer.finished(site, frame));
        }
    }
}

impl Each {
    pub fn begin(&self, m: &mut Machine) -> Fallible<Cursor> {
        let items = replaced_header(m, self.header).unwrap_or_else(|| self.items.get(m))?;
        Cursor::over(m, &items)
    }

    /// Assigns the next item, if there is one.
    #[inline(always)]
    pub fn take(&self, m: &mut Machine, cursor: &mut Cursor) -> Fallible<bool> {
        let outcome = match cursor.count() {
            Some(number) => {
                meter::spend(1).and_then(|()| self.place.assign_number(m, number)).map(|()| true)?
            }
            None => cursor.advance(m)?.map(|item| self.place.assign(m, item)).transpose()?.is_some(),
        };
        meter::toll(self.toll);
        if let Some(site) = self.decision {
            m.trace(&self.names, |tracer, frame| tracer.decision(site, Evaluation::of_loop(outcome), frame));
        }
        Ok(outcome)
    }
}

#[inline(always)]
pub(super) fn repeat(
    m: &mut Machine,
    body: &Execute,
    otherwise: &Execute,
    mut again: impl FnMut(&mut Machine) -> Fallible<bool>,
) -> Fallible<Flow> {
    while again(m)? {
        match body(m)? {
            Flow::Next | Flow::Continue => {}
            Flow::Break => return Ok(Flow::Next),
            leaves => return Ok(leaves),
        }
    }
    otherwise(m)
}

#[cold]
fn replaced_statement(m: &mut Machine) -> Fallible<Flow> {
    match m.replaced.1.clone().as_deref() {
        Some(super::Replacement(Part::Statement(statement))) => statement(m),
        _ => Ok(Flow::Next),
    }
}

/// The value of what stands in for a header's expression, if anything does.
#[inline]
pub(super) fn replaced_header(m: &mut Machine, site: Option<usize>) -> Option<Fallible<Value>> {
    if site != Some(m.replaced.0) {
        return None;
    }
    let Part::Header(header) = &m.replaced.1.clone()?.0 else { return None };
    Some(header.get(m))
}
