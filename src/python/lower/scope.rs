//! Which names a module or a function binds.

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{self as ast, ExceptHandler};

#[derive(Default)]
pub(super) struct Scope {
    pub in_function: bool,
    pub loops: usize,
    pub locals: Vec<String>,
    /// Comprehension variables in sight, innermost last, with their slots.
    pub hidden: Vec<(String, usize)>,
}

impl Scope {
    pub fn of_function(parameters: Vec<String>, body: &[ast::Stmt]) -> Self {
        let mut bindings = Bindings { bound: parameters, ..Bindings::default() };
        bindings.visit_body(body);
        bindings.bound.retain(|name| !bindings.declared_global.contains(name));
        Self { in_function: true, locals: bindings.bound, ..Self::default() }
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        let hidden = self.hidden.iter().rfind(|(known, _)| known == name).map(|(_, slot)| *slot);
        hidden.or_else(|| self.locals.iter().position(|known| known == name))
    }
}

/// What the top level binds, and what its functions declare `global`.
pub(super) fn module_names(body: &[ast::Stmt]) -> Vec<String> {
    let mut bindings = Bindings::default();
    bindings.visit_body(body);
    for function in std::mem::take(&mut bindings.functions) {
        let mut inner = Bindings::default();
        inner.visit_body(function);
        inner.declared_global.iter().for_each(|name| bindings.bind(name));
    }
    bindings.bound
}

pub(super) fn target_names(target: &ast::Expr) -> Vec<&str> {
    let (mut names, mut waiting) = (vec![], vec![target]);
    while let Some(target) = waiting.pop() {
        match target {
            ast::Expr::Name(name) => names.push(name.id.as_str()),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                waiting.extend(elts.iter().rev());
            }
            _ => {}
        }
    }
    names
}

#[derive(Default)]
struct Bindings<'a> {
    bound: Vec<String>,
    declared_global: Vec<String>,
    functions: Vec<&'a [ast::Stmt]>,
}

impl Bindings<'_> {
    fn bind(&mut self, name: &str) {
        if !self.bound.iter().any(|known| known == name) {
            self.bound.push(name.into());
        }
    }

    fn bind_target(&mut self, target: &ast::Expr) {
        target_names(target).into_iter().for_each(|name| self.bind(name));
    }
}

impl<'a> StatementVisitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, statement: &'a ast::Stmt) {
        match statement {
            ast::Stmt::FunctionDef(function) => {
                self.functions.push(&function.body);
                return self.bind(&function.name);
            }
            ast::Stmt::Assign(ast::StmtAssign { targets, .. })
            | ast::Stmt::Delete(ast::StmtDelete { targets, .. }) => {
                targets.iter().for_each(|target| self.bind_target(target));
            }
            ast::Stmt::AugAssign(ast::StmtAugAssign { target, .. })
            | ast::Stmt::AnnAssign(ast::StmtAnnAssign { target, .. })
            | ast::Stmt::For(ast::StmtFor { target, .. }) => self.bind_target(target),
            ast::Stmt::Global(global) => {
                self.declared_global.extend(global.names.iter().map(ToString::to_string))
            }
            ast::Stmt::Try(attempt) => {
                for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
                    handler.name.iter().for_each(|name| self.bind(name));
                }
            }
            _ => {}
        }
        walk_stmt(self, statement);
    }
}
