//! The parts of each node of the tree, in the order in which Python evaluates them.

use super::syntax::descend;
use super::tree::{Arguments, Expr, Function, Stmt, StmtKind, Target, Test};

impl Expr {
    /// The expressions directly inside it. Those in the body of a lambda belong to another
    /// function, whose `captures` say which variables they read.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_) | Self::Local(_) | Self::Global(..) | Self::Undefined(_) => vec![],
            Self::Unary(_, inner)
            | Self::Starred(inner)
            | Self::Attribute(inner, _)
            | Self::Named(_, inner) => vec![inner],
            Self::Binary(first, _, second)
            | Self::Item(first, second)
            | Self::Format { value: first, spec: second, .. } => vec![first, second],
            Self::Compare(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|(_, operand)| operand)).collect()
            }
            Self::ShortCircuit { operands: parts, .. }
            | Self::List(parts)
            | Self::Tuple(parts)
            | Self::Set(parts)
            | Self::Join(parts) => parts.iter().collect(),
            Self::Conditional(parts) => [parts.0.test.conditions(), vec![&parts.1, &parts.2]].concat(),
            Self::Dict(entries) => {
                entries.iter().flat_map(|(key, value)| key.iter().chain([value])).collect()
            }
            Self::Inherited(pair, _) => pair.iter().collect(),
            Self::Lambda(function) => function.evaluated_when_defined().collect(),
            Self::Slice(container, bounds) => [&**container].into_iter().chain(bounds.iter()).collect(),
            Self::Call(first, arguments) | Self::Method(first, _, arguments) => {
                [&**first].into_iter().chain(arguments.all()).collect()
            }
            Self::Comprehension(inner) => {
                let clauses = inner.loops.iter().flat_map(|(target, items, filters)| {
                    [items].into_iter().chain(target.children()).chain(filters)
                });
                clauses.chain([&inner.element]).collect()
            }
        }
    }
}

impl Target {
    /// The expressions that are evaluated to find the place.
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Local(_) | Self::Global(_) => vec![],
            Self::Item(container, index) => vec![container, index],
            Self::Slice(container, bounds) => [container].into_iter().chain(bounds.iter()).collect(),
            Self::Attribute(owner, _) => vec![owner],
            Self::Unpack(targets) => targets.iter().flat_map(Self::children).collect(),
            Self::Starred(target) => target.children(),
        }
    }

    /// The slots that it binds.
    pub fn locals(&self) -> Vec<usize> {
        match self {
            Self::Local(slot) => vec![*slot],
            Self::Unpack(targets) => targets.iter().flat_map(Self::locals).collect(),
            Self::Starred(target) => target.locals(),
            _ => vec![],
        }
    }
}

impl Test {
    pub fn conditions(&self) -> Vec<&Expr> {
        match self {
            Self::Condition(_, condition) => vec![condition],
            Self::Not(inner) => inner.conditions(),
            Self::And(operands) | Self::Or(operands) => operands.iter().flat_map(Self::conditions).collect(),
        }
    }
}

impl Arguments {
    pub fn all(&self) -> impl Iterator<Item = &Expr> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }
}

impl Function {
    pub fn evaluated_when_defined(&self) -> impl Iterator<Item = &Expr> {
        self.decorators.iter().chain(self.defaults.iter().flatten())
    }
}

impl Stmt {
    /// The expressions outside its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            StmtKind::If { test, .. } | StmtKind::While { test, .. } => test.test.conditions(),
            StmtKind::For { items: value, .. }
            | StmtKind::Expr(value)
            | StmtKind::Return(value)
            | StmtKind::Yield(value)
            | StmtKind::YieldFrom(value) => vec![value],
            StmtKind::Assign(targets, value) => {
                targets.iter().flat_map(Target::children).chain([value]).collect()
            }
            StmtKind::Update(target, _, value) => target.children().into_iter().chain([value]).collect(),
            StmtKind::Delete(targets) => targets.iter().flat_map(Target::children).collect(),
            StmtKind::Raise(value) => value.iter().collect(),
            StmtKind::Assert(test, message) => [test].into_iter().chain(message).collect(),
            _ => vec![],
        }
    }

    /// The blocks that run as part of it, which the body of a `def` does not.
    pub fn blocks(&self) -> Vec<&[Self]> {
        match &self.kind {
            StmtKind::If { then: body, otherwise, .. }
            | StmtKind::While { body, otherwise, .. }
            | StmtKind::For { body, otherwise, .. } => vec![body, otherwise],
            StmtKind::Try { body, handlers, otherwise, finally } => [body]
                .into_iter()
                .chain(handlers.iter().map(|handler| &handler.body))
                .chain([otherwise, finally])
                .map(Vec::as_slice)
                .collect(),
            StmtKind::Class { body, .. } => vec![body],
            _ => vec![],
        }
    }

    pub fn can_yield(&self) -> bool {
        matches!(self.kind, StmtKind::Yield(_) | StmtKind::YieldFrom(_))
            || descend(|| self.blocks().into_iter().flatten().any(Self::can_yield))
    }
}
