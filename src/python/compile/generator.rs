//! Statements that can pause at a `yield`.
//!
//! On the way out each pushes where it had got to, and on the way back in each pops it again.

use super::statement::{Start, repeat};
use super::{Compiler, Execute, Flow};
use crate::python::runtime::exception::Fallible;
use crate::python::runtime::iterate::{Cursor, Resume};
use crate::python::runtime::machine::Machine;
use crate::python::tree::{Stmt, StmtKind};
use std::cell::Cell;

/// Where a loop pauses when it is in its `else`.
const AFTER_LOOP: usize = 1;

impl Compiler<'_> {
    pub(super) fn resumable(&self, statement: &Stmt) -> Option<Execute> {
        let (start, names) = (Start::of(statement), self.locals.clone());
        Some(match &statement.kind {
            _ if !statement.can_yield() => return None,
            StmtKind::Yield(value) => {
                let value = self.operand(value);
                Box::new(move |m| {
                    if m.resume.pop().is_some() {
                        return Ok(Flow::Next);
                    }
                    start.announce(m)?;
                    m.state.returned = value.get(m)?;
                    start.conclude(m, &names);
                    paused(m, Flow::Yield, || Resume::At(0))
                })
            }
            StmtKind::YieldFrom(items) => {
                let items = self.operand(items);
                Box::new(move |m| {
                    let mut cursor = match m.resume.pop() {
                        Some(Resume::Looping(cursor)) => cursor,
                        _ => start
                            .announce(m)
                            .and_then(|()| items.get(m))
                            .and_then(|items| Cursor::over(m, &items))?,
                    };
                    let item = cursor.advance(m)?;
                    let flow = if item.is_some() { Flow::Yield } else { Flow::Next };
                    m.state.returned = item.unwrap_or_default();
                    start.conclude(m, &names);
                    paused(m, flow, || Resume::Looping(cursor))
                })
            }
            StmtKind::If { test, then, otherwise } => {
                let (test, branches) = (self.decision(test, None), [self.block(otherwise), self.block(then)]);
                Box::new(move |m| {
                    let branch = match m.resume.pop() {
                        Some(Resume::At(branch)) => branch,
                        _ => start.announce(m).and_then(|()| test.decide(m))?.into(),
                    };
                    branches[branch](m).and_then(|flow| paused(m, flow, || Resume::At(branch)))
                })
            }
            StmtKind::While { test, body, otherwise } => {
                let test = self.decision(test, None);
                self.resumable_loop(
                    [body, otherwise],
                    move |m| start.announce(m).map(|()| Cursor::Spent),
                    move |m, _| start.again(m).and_then(|()| test.decide(m)),
                )
            }
            StmtKind::For { site, target, items, body, otherwise } => {
                let each = std::rc::Rc::new(self.each(statement, *site, target, items));
                let same = each.clone();
                self.resumable_loop(
                    [body, otherwise],
                    move |m| start.announce(m).and_then(|()| each.begin(m)),
                    move |m, cursor| same.take(m, cursor),
                )
            }
            _ => return None,
        })
    }

    fn resumable_loop(
        &self,
        blocks: [&[Stmt]; 2],
        begin: impl Fn(&mut Machine) -> Fallible<Cursor> + 'static,
        again: impl Fn(&mut Machine, &mut Cursor) -> Fallible<bool> + 'static,
    ) -> Execute {
        let [body, otherwise] = blocks.map(|block| self.block(block));
        Box::new(move |m| {
            let (mut cursor, mut is_in_body) = match m.resume.pop() {
                Some(Resume::Looping(cursor)) => (cursor, true),
                Some(Resume::At(_)) => {
                    return otherwise(m).and_then(|flow| paused(m, flow, || Resume::At(AFTER_LOOP)));
                }
                None => (begin(m)?, false),
            };
            let goes_on = Cell::new(true);
            let flow = repeat(m, &body, &otherwise, |m| {
                goes_on.set(std::mem::take(&mut is_in_body) || again(m, &mut cursor)?);
                Ok(goes_on.get())
            })?;
            paused(m, flow, || if goes_on.get() { Resume::Looping(cursor) } else { Resume::At(AFTER_LOOP) })
        })
    }
}

pub(super) fn block(statements: Vec<Execute>) -> Execute {
    Box::new(move |m| {
        let first = if let Some(Resume::At(position)) = m.resume.pop() { position } else { 0 };
        for (position, statement) in statements.iter().enumerate().skip(first) {
            let flow = statement(m)?;
            if flow != Flow::Next {
                return paused(m, flow, || Resume::At(position));
            }
        }
        Ok(Flow::Next)
    })
}

fn paused(m: &mut Machine, flow: Flow, place: impl FnOnce() -> Resume) -> Fallible<Flow> {
    m.resume.extend((flow == Flow::Yield).then(place));
    Ok(flow)
}
