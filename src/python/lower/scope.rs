//! Which names a function binds, and where each name that it uses lives.

use super::Lowerer;
use crate::python::syntax::descend;
use crate::python::tree::{Function, Stmt, Target};
use ruff_python_ast::visitor::{Visitor, walk_except_handler, walk_expr, walk_stmt};
use ruff_python_ast::{self as ast, ExceptHandler};

#[derive(Default)]
pub(super) struct Scope {
    /// Whether its statements and decisions count, as those of a `def` do.
    pub in_function: bool,
    /// Its place among the module's scopes.
    pub index: usize,
    pub loops: usize,
    pub locals: Vec<String>,
    /// Comprehension variables in sight, innermost last, with their slots.
    pub hidden: Vec<(String, usize)>,
    /// What a class body has bound so far. Its methods cannot see these.
    pub members: Option<Vec<(String, usize)>>,
    /// The slot of each binding, in the order of the source.
    pub bindings: Vec<usize>,
    pub is_generator: bool,
    /// Whether this is a part of a `try` that a generator cannot pause in.
    pub cannot_yield: bool,
    declared_global: Vec<String>,
    shared: Vec<usize>,
    captures: Vec<(usize, usize)>,
}

impl Scope {
    pub fn of_function(parameters: Vec<String>, body: &[ast::Stmt]) -> Self {
        let mut found = Bindings { bound: parameters, ..Bindings::default() };
        found.visit_body(body);
        found
            .bound
            .retain(|name| !found.declared_global.contains(name) && !found.declared_outer.contains(name));
        Self {
            in_function: true,
            locals: found.bound,
            declared_global: found.declared_global,
            ..Self::default()
        }
    }

    pub fn of_expression(parameters: Vec<String>, body: &ast::Expr) -> Self {
        let mut found = Bindings { bound: parameters, ..Bindings::default() };
        found.visit_expr(body);
        Self::with_locals(found.bound)
    }

    pub fn with_locals(locals: Vec<String>) -> Self {
        Self { locals, ..Self::default() }
    }

    pub fn into_function(self, name: &str, body: Vec<Stmt>) -> Function {
        let Self { locals, shared, captures, is_generator, .. } = self;
        Function { name: name.into(), locals, shared, captures, is_generator, body, ..Function::default() }
    }

    pub fn nameless_slot(&mut self) -> usize {
        self.locals.push(String::new());
        self.locals.len() - 1
    }

    /// A variable that inner functions can see too.
    fn slot(&self, name: &str) -> Option<usize> {
        last_named(&self.hidden, name).or_else(|| self.locals.iter().position(|known| known == name))
    }

    fn settles(&self, name: &str) -> bool {
        self.slot(name).is_some() || self.declared_global.iter().any(|known| known == name)
    }
}

fn last_named(slots: &[(String, usize)], name: &str) -> Option<usize> {
    slots.iter().rfind(|(known, _)| known == name).map(|(_, slot)| *slot)
}

impl Lowerer<'_> {
    /// The slot of a variable, which is passed down to here if it is an outer function's.
    pub(super) fn variable(&mut self, name: &str) -> Option<usize> {
        if self.scope.settles(name) {
            return self.scope.slot(name);
        }
        if let Some(slot) = self.scope.members.as_ref().and_then(|members| last_named(members, name)) {
            return Some(slot);
        }
        let level = self.outer.iter().rposition(|scope| scope.settles(name))?;
        let owner = &mut self.outer[level];
        let mut slot = owner.slot(name)?;
        if !owner.shared.contains(&slot) && owner.captures.iter().all(|(_, own)| *own != slot) {
            owner.shared.push(slot);
        }
        for scope in self.outer[level + 1..].iter_mut().chain([&mut self.scope]) {
            scope.captures.push((slot, scope.locals.len()));
            slot = scope.locals.len();
            scope.locals.push(name.into());
        }
        Some(slot)
    }

    pub(super) fn name_target(&mut self, name: &str) -> Target {
        if self.scope.members.is_some() && self.scope.slot(name).is_none() {
            let (member, slot) = (self.private(name), self.scope.nameless_slot());
            self.scope.members.get_or_insert_default().push((member, slot));
            return Target::Local(slot);
        }
        if let Some(slot) = self.variable(name) {
            self.scope.bindings.push(slot);
            return Target::Local(slot);
        }
        self.scope.bindings.push(usize::MAX);
        Target::Global(self.globals.iter().position(|known| known == name).unwrap_or_else(|| {
            self.globals.to_mut().push(name.into());
            self.globals.len() - 1
        }))
    }

    /// Inside a class, `__x` stands for `_Class__x`.
    pub(super) fn private(&self, name: &str) -> String {
        match &self.class {
            Some(class) if name.starts_with("__") && !name.ends_with("__") => {
                format!("_{}{name}", class.trim_start_matches('_'))
            }
            _ => name.into(),
        }
    }

    /// Lowers something in a scope of its own, which it gives back.
    pub(super) fn within<T>(&mut self, scope: Scope, lower: impl FnOnce(&mut Self) -> T) -> (T, Scope) {
        self.outer.push(std::mem::replace(&mut self.scope, scope));
        let lowered = lower(self);
        (lowered, std::mem::replace(&mut self.scope, self.outer.pop().unwrap_or_default()))
    }
}

/// What the top level binds, and what its functions declare `global`.
pub(super) fn module_names(body: &[ast::Stmt]) -> Vec<String> {
    let mut found = Bindings::default();
    found.visit_body(body);
    while let Some(definition) = found.definitions.pop() {
        let mut inner = Bindings::default();
        inner.visit_body(definition);
        inner.declared_global.iter().for_each(|name| found.bind(name));
        found.definitions.append(&mut inner.definitions);
    }
    found.bound
}

pub(super) fn target_names(target: &ast::Expr) -> Vec<String> {
    let mut found = Bindings::default();
    found.visit_expr(target);
    found.bound
}

#[derive(Default)]
struct Bindings<'a> {
    bound: Vec<String>,
    declared_global: Vec<String>,
    declared_outer: Vec<String>,
    definitions: Vec<&'a [ast::Stmt]>,
}

impl Bindings<'_> {
    fn bind(&mut self, name: &str) {
        if !self.bound.iter().any(|known| known == name) {
            self.bound.push(name.into());
        }
    }
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, statement: &'a ast::Stmt) {
        match statement {
            ast::Stmt::FunctionDef(ast::StmtFunctionDef { name, body, .. })
            | ast::Stmt::ClassDef(ast::StmtClassDef { name, body, .. }) => {
                self.definitions.push(body);
                self.bind(name);
            }
            ast::Stmt::Global(global) => {
                self.declared_global.extend(global.names.iter().map(ToString::to_string))
            }
            ast::Stmt::Nonlocal(outer) => {
                self.declared_outer.extend(outer.names.iter().map(ToString::to_string))
            }
            _ => descend(|| walk_stmt(self, statement)),
        }
    }

    fn visit_expr(&mut self, expression: &'a ast::Expr) {
        match expression {
            ast::Expr::Name(name) if !name.ctx.is_load() => self.bind(&name.id),
            ast::Expr::Lambda(_) => {}
            _ => descend(|| walk_expr(self, expression)),
        }
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        clause.ifs.iter().for_each(|filter| self.visit_expr(filter));
    }

    fn visit_except_handler(&mut self, clause: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(handler) = clause;
        handler.name.iter().for_each(|name| self.bind(name));
        walk_except_handler(self, clause);
    }
}
