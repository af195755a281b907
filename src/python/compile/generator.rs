//! Statements that can pause at a `yield`.
//!
//! On the way out each pushes where it had got to, and on the way back in each pops it again.

use super::statement::{Start, repeat};
use super::{Compiler, Execute, Flow};
use crate::python::runtime::exception::Fallible;
use crate::python::runtime::generator::{Delegation, Resume};
use crate::python::runtime::iterate::Cursor;
use crate::python::runtime::machine::{Machine, emplace};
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
                let (items, site) = (self.operand(items), statement.site);
                Box::new(move |m| {
                    if let Some(Resume::Delegating(delegation)) = m.resume.pop() {
                        return delegation.end.map(|_| start.conclude(m, &names)).map(|()| Flow::Next);
                    }
                    start.announce(m)?;
                    let mut cursor = items.get(m).and_then(|items| Cursor::over(m, &items))?;
                    let flow = if cursor.hand_over(m)? { Flow::Yield } else { Flow::Next };
                    start.conclude(m, &names);
                    let delegation = || Delegation { cursor, site, names: names.clone(), end: Ok(false) };
                    paused(m, flow, || Resume::Delegating(Box::new(delegation())))
                })
            }
            StmtKind::If { .. } => {
                let ladder = self.ladder(statement);
                Box::new(move |m| {
                    let chosen = match m.resume.pop() {
                        Some(Resume::At(chosen)) => chosen,
                        _ => ladder.choose(m)?,
                    };
                    ladder.run(m, chosen).and_then(|flow| paused(m, flow, || Resume::At(chosen)))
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
                Some(_) => {
                    return otherwise(m).and_then(|flow| paused(m, flow, || Resume::At(AFTER_LOOP)));
                }
                None => (Box::new(begin(m)?), false),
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

#[inline(always)]
fn paused(m: &mut Machine, flow: Flow, place: impl FnOnce() -> Resume) -> Fallible<Flow> {
    if flow == Flow::Yield {
        emplace(&mut m.resume, place);
    }
    Ok(flow)
}
