//! What one statement does to the local variables, and whether it can raise.

use super::{Access, Action};
use crate::python::tree::{Expr, Function, Handler, StmtKind, Target, Test};

#[derive(Default)]
pub struct Effects {
    pub accesses: Vec<Access>,
    /// Anything but a constant is taken to be able to.
    pub can_raise: bool,
}

impl Effects {
    /// Of the statement's own line, without the blocks under it.
    pub fn of(statement: &StmtKind) -> Self {
        let mut effects = Self::default();
        match statement {
            StmtKind::Expr(value)
            | StmtKind::Return(value)
            | StmtKind::Yield(value)
            | StmtKind::YieldFrom(value)
            | StmtKind::Raise(Some(value)) => effects.read(value, Action::CUse),
            StmtKind::Assign(targets, value) => {
                effects.read(value, Action::CUse);
                targets.iter().for_each(|target| effects.write(target, Action::Define));
            }
            StmtKind::Update(target, _, change) => {
                effects.write(target, Action::CUse);
                effects.read(change, Action::CUse);
                effects.write(target, Action::Define);
            }
            StmtKind::Delete(targets) => {
                targets.iter().for_each(|target| effects.write(target, Action::Kill))
            }
            StmtKind::Define(target, function) => {
                effects.enclose(function, Action::CUse);
                effects.write(target, Action::Define);
            }
            StmtKind::Class { target, base, .. } => {
                base.iter().for_each(|base| effects.read(base, Action::CUse));
                effects.write(target, Action::Define);
            }
            StmtKind::If { test, .. } | StmtKind::While { test, .. } => effects.decide(&test.test),
            StmtKind::For { target, items, .. } => {
                effects.read(items, Action::PUse);
                effects.write(target, Action::Define);
            }
            StmtKind::Assert(claim, message) => {
                effects.read(claim, Action::PUse);
                message.iter().for_each(|message| effects.read(message, Action::CUse));
            }
            _ => {}
        }
        effects.can_raise |= matches!(
            statement,
            StmtKind::Class { .. }
                | StmtKind::YieldFrom(_)
                | StmtKind::Update(..)
                | StmtKind::Delete(_)
                | StmtKind::For { .. }
                | StmtKind::Assert(..)
        );
        effects
    }

    pub fn of_handler(handler: &Handler) -> Self {
        let mut effects = Self::default();
        handler.classes.iter().for_each(|classes| effects.read(classes, Action::PUse));
        handler.name.iter().for_each(|name| effects.write(name, Action::Define));
        effects
    }

    fn decide(&mut self, test: &Test) {
        test.conditions().into_iter().for_each(|condition| self.read(condition, Action::PUse));
    }

    /// An inner function uses the variables that it mentions where it is made.
    fn enclose(&mut self, function: &Function, action: Action) {
        function.evaluated_when_defined().for_each(|value| self.read(value, action));
        self.accesses.extend(function.captures.iter().map(|&(slot, _)| Access { slot, action }));
    }

    fn read(&mut self, value: &Expr, action: Action) {
        self.can_raise |= !matches!(value, Expr::Constant(_) | Expr::List(_) | Expr::Tuple(_));
        match value {
            Expr::Local(slot) => self.accesses.push(Access { slot: *slot, action }),
            Expr::Conditional(parts) => {
                self.decide(&parts.0.test);
                [&parts.1, &parts.2].into_iter().for_each(|part| self.read(part, action));
            }
            Expr::Lambda(function) => self.enclose(function, action),
            Expr::Named(target, value) => {
                self.read(value, action);
                self.write(target, Action::Define);
            }
            _ => value.children().into_iter().for_each(|child| self.read(child, action)),
        }
    }

    /// Changing an item uses the list, and does not define it.
    fn write(&mut self, target: &Target, action: Action) {
        self.can_raise |= !matches!(target, Target::Local(_) | Target::Global(_));
        target.children().into_iter().for_each(|part| self.read(part, Action::CUse));
        self.accesses.extend(target.locals().into_iter().map(|slot| Access { slot, action }));
    }
}
