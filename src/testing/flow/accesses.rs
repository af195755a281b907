//! What one statement does to the local variables, and whether it can raise.

use super::{Access, Action};
use crate::python::tree::{Arguments, Expr, Handler, StmtKind, Target, Test};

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
            StmtKind::Expr(value) | StmtKind::Return(value) | StmtKind::Raise(Some(value)) => {
                effects.read(value, Action::CUse)
            }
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
                function.defaults.iter().flatten().for_each(|default| effects.read(default, Action::CUse));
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
            StmtKind::Update(..) | StmtKind::Delete(_) | StmtKind::For { .. } | StmtKind::Assert(..)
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
        match test {
            Test::Condition(_, condition) => self.read(condition, Action::PUse),
            Test::Not(inner) => self.decide(inner),
            Test::And(operands) | Test::Or(operands) => {
                operands.iter().for_each(|operand| self.decide(operand))
            }
        }
    }

    fn read(&mut self, value: &Expr, action: Action) {
        self.can_raise |= !matches!(value, Expr::Constant(_) | Expr::List(_) | Expr::Tuple(_));
        match value {
            Expr::Local(slot) => self.accesses.push(Access { slot: *slot, action }),
            Expr::Conditional(parts) => {
                self.decide(&parts.0.test);
                [&parts.1, &parts.2].into_iter().for_each(|part| self.read(part, action));
            }
            _ => children(value).into_iter().for_each(|child| self.read(child, action)),
        }
    }

    /// Changing an item uses the list, and does not define it.
    fn write(&mut self, target: &Target, action: Action) {
        self.can_raise |= !matches!(target, Target::Local(_) | Target::Global(_));
        match target {
            Target::Local(slot) => self.accesses.push(Access { slot: *slot, action }),
            Target::Unpack(targets) => targets.iter().for_each(|target| self.write(target, action)),
            Target::Item(container, index) => {
                [container, index].into_iter().for_each(|part| self.read(part, Action::CUse))
            }
            Target::Slice(container, bounds) => {
                bounds.iter().chain([container]).for_each(|part| self.read(part, Action::CUse))
            }
            _ => {}
        }
    }
}

fn children(value: &Expr) -> Vec<&Expr> {
    fn call<'a>(first: &'a Expr, arguments: &'a Arguments) -> Vec<&'a Expr> {
        let keywords = arguments.keywords.iter().map(|(_, value)| value);
        [first].into_iter().chain(&arguments.positional).chain(keywords).collect()
    }
    match value {
        Expr::Unary(_, operand) => vec![operand],
        Expr::Binary(left, _, right)
        | Expr::Item(left, right)
        | Expr::Format { value: left, spec: right, .. } => vec![left, right],
        Expr::Compare(first, rest) => {
            [&**first].into_iter().chain(rest.iter().map(|(_, next)| next)).collect()
        }
        Expr::ShortCircuit { operands: items, .. }
        | Expr::List(items)
        | Expr::Tuple(items)
        | Expr::Join(items) => items.iter().collect(),
        Expr::Slice(container, bounds) => [&**container].into_iter().chain(bounds.iter()).collect(),
        Expr::Call(first, arguments) | Expr::Method(first, _, arguments) => call(first, arguments),
        Expr::Comprehension(parts) => {
            let loops = parts.loops.iter().flat_map(|(_, items, tests)| [items].into_iter().chain(tests));
            loops.chain([&parts.element]).collect()
        }
        _ => vec![],
    }
}
