//! Lowering statements, and noting the ones that coverage counts.

use super::scope::Scope;
use super::{Lowered, Lowerer};
use crate::python::library::math;
use crate::python::tree::{Constant, Expr, Function, Handler, StatementSite, Stmt, StmtKind, Target};
use ruff_python_ast::{self as ast, ExceptHandler};
use ruff_text_size::{Ranged, TextSize};

impl Lowerer<'_> {
    pub(super) fn block(&mut self, body: &[ast::Stmt]) -> Lowered<Vec<Stmt>> {
        body.iter().map(|node| self.nested(node, |this| this.statement(node))).collect()
    }

    fn site(&mut self, start: TextSize, end: TextSize, is_header: bool) -> Option<usize> {
        self.scope.in_function.then(|| {
            let (line, last_line) = (self.line_at(start), self.line_at(end));
            self.statements.push(StatementSite {
                line,
                label: None,
                is_header,
                offset: start.into(),
                last_line,
            });
            self.statements.len() - 1
        })
    }

    fn statement(&mut self, node: &ast::Stmt) -> Lowered<Stmt> {
        let (end, is_header) = match node {
            ast::Stmt::If(ast::StmtIf { test, .. }) | ast::Stmt::While(ast::StmtWhile { test, .. }) => {
                (test.end(), true)
            }
            ast::Stmt::For(each) => (each.iter.end(), true),
            ast::Stmt::Try(_) => (node.start(), false),
            _ => (node.end(), false),
        };
        let site = self.site(node.start(), end, is_header);
        Ok(Stmt { line: self.line(node), site, kind: self.statement_kind(node)? })
    }

    fn statement_kind(&mut self, node: &ast::Stmt) -> Lowered<StmtKind> {
        use ast::Stmt as S;
        Ok(match node {
            S::Pass(_) | S::Global(_) => StmtKind::Pass,
            S::Break(_) | S::Continue(_) if self.scope.loops == 0 => {
                return self.invalid(node, "`break` and `continue` belong inside a loop");
            }
            S::Break(_) => StmtKind::Break,
            S::Continue(_) => StmtKind::Continue,
            S::Expr(statement) => StmtKind::Expr(self.expression(&statement.value)?),
            S::Return(_) if !self.scope.in_function => {
                return self.invalid(node, "`return` belongs inside a function");
            }
            S::Return(statement) => StmtKind::Return(self.or_none(statement.value.as_deref())?),
            S::Assign(assign) => {
                StmtKind::Assign(self.targets(&assign.targets)?, self.expression(&assign.value)?)
            }
            S::AnnAssign(assign) => match &assign.value {
                Some(value) => StmtKind::Assign(vec![self.target(&assign.target)?], self.expression(value)?),
                None => StmtKind::Pass,
            },
            S::AugAssign(update) => match self.target(&update.target)? {
                Target::Slice(..) => return self.refuse(node, "updating a slice in place"),
                target => {
                    StmtKind::Update(target, self.operator(node, update.op)?, self.expression(&update.value)?)
                }
            },
            S::Delete(delete) => StmtKind::Delete(self.targets(&delete.targets)?),
            S::If(branch) => self.branch(&branch.test, &branch.body, &branch.elif_else_clauses)?,
            S::While(repeat) => StmtKind::While {
                test: self.decision(&repeat.test, node.start())?,
                body: self.loop_body(&repeat.body)?,
                otherwise: self.block(&repeat.orelse)?,
            },
            S::For(each) if !each.is_async => StmtKind::For {
                site: self.loop_decision(each),
                target: self.target(&each.target)?,
                items: self.expression(&each.iter)?,
                body: self.loop_body(&each.body)?,
                otherwise: self.block(&each.orelse)?,
            },
            S::Raise(raise) => {
                if raise
                    .cause
                    .as_deref()
                    .is_some_and(|cause| !cause.is_name_expr() && !cause.is_none_literal_expr())
                {
                    return self.refuse(node, "`raise … from` an expression");
                }
                StmtKind::Raise(self.optional(raise.exc.as_deref())?)
            }
            S::Assert(check) => {
                StmtKind::Assert(self.expression(&check.test)?, self.optional(check.msg.as_deref())?)
            }
            S::Try(attempt) if !attempt.is_star => StmtKind::Try {
                body: self.block(&attempt.body)?,
                handlers: attempt
                    .handlers
                    .iter()
                    .map(|handler| self.handler(handler))
                    .collect::<Lowered<_>>()?,
                otherwise: self.block(&attempt.orelse)?,
                finally: self.block(&attempt.finalbody)?,
            },
            S::FunctionDef(function) => {
                let lowered = self.function(function)?;
                StmtKind::Define(self.name_target(&function.name), Box::new(lowered))
            }
            S::Import(import) if import.names.iter().all(|alias| &alias.name == "math") => {
                self.imports.extend(
                    import
                        .names
                        .iter()
                        .map(|alias| (alias.asname.as_ref().unwrap_or(&alias.name).to_string(), None)),
                );
                StmtKind::Pass
            }
            S::ImportFrom(import) if import.module.as_deref() == Some("math") => {
                for alias in &import.names {
                    for name in
                        if &alias.name == "*" { math::NAMES.into() } else { vec![alias.name.as_str()] }
                    {
                        let Some(member) = math::member(name) else {
                            return self.refuse(node, &format!("`math.{name}`"));
                        };
                        self.imports.push((alias.asname.as_deref().unwrap_or(name).into(), Some(member)));
                    }
                }
                StmtKind::Pass
            }
            // Annotations are never evaluated, so what is imported only for them is not needed.
            S::ImportFrom(import) if matches!(import.module.as_deref(), Some("typing" | "__future__")) => {
                StmtKind::Pass
            }
            _ => {
                let header = self.text[node.range()].lines().next().unwrap_or("").trim_end_matches(':');
                return self.refuse(node, &format!("`{header}`"));
            }
        })
    }

    fn branch(
        &mut self,
        test: &ast::Expr,
        body: &[ast::Stmt],
        rest: &[ast::ElifElseClause],
    ) -> Lowered<StmtKind> {
        let header = self.statements.last().filter(|_| self.scope.in_function);
        let start = header.map_or(test.start(), |site| TextSize::new(site.offset as u32));
        let (test, then) = (self.decision(test, start)?, self.block(body)?);
        let otherwise = match rest.split_first() {
            None => vec![],
            Some((clause, rest)) => match &clause.test {
                None => self.block(&clause.body)?,
                Some(test) => {
                    let site = self.site(clause.start(), test.end(), true);
                    let kind = self.nested(clause, |this| this.branch(test, &clause.body, rest))?;
                    vec![Stmt { line: self.line(clause), site, kind }]
                }
            },
        };
        Ok(StmtKind::If { test, then, otherwise })
    }

    fn loop_body(&mut self, body: &[ast::Stmt]) -> Lowered<Vec<Stmt>> {
        self.scope.loops += 1;
        let lowered = self.block(body);
        self.scope.loops -= 1;
        lowered
    }

    fn handler(&mut self, ExceptHandler::ExceptHandler(handler): &ExceptHandler) -> Lowered<Handler> {
        Ok(Handler {
            classes: self.optional(handler.type_.as_deref())?,
            name: handler.name.as_ref().map(|name| self.name_target(name)),
            body: self.block(&handler.body)?,
        })
    }

    fn function(&mut self, node: &ast::StmtFunctionDef) -> Lowered<Function> {
        let signature = &node.parameters;
        for (is_used, what) in [
            (self.scope.in_function, "a function inside a function"),
            (node.is_async, "`async def`"),
            (!node.decorator_list.is_empty(), "a decorator"),
            (signature.vararg.is_some() || signature.kwarg.is_some(), "a starred parameter"),
        ] {
            if is_used {
                return self.refuse(node, what);
            }
        }
        let (mut names, mut defaults) = (Vec::<String>::new(), vec![]);
        for parameter in signature.iter_non_variadic_params() {
            let name = parameter.parameter.name.to_string();
            if names.contains(&name) {
                return self.invalid(node, format!("the parameter `{name}` is named twice"));
            }
            names.push(name);
            defaults.push(self.optional(parameter.default.as_deref())?);
        }
        let scope = Scope::of_function(names.clone(), &node.body);
        if !scope.locals.starts_with(&names) {
            return self.invalid(node, "a name cannot be both a parameter and global");
        }
        let has_docstring =
            matches!(node.body.first(), Some(ast::Stmt::Expr(s)) if s.value.is_string_literal_expr());
        let outer = std::mem::replace(&mut self.scope, scope);
        let body = self.block(&node.body[usize::from(has_docstring)..])?;
        let locals = std::mem::replace(&mut self.scope, outer).locals;
        self.functions.push(node.name.to_string());
        let positional_only = signature.posonlyargs.len();
        let positional = positional_only + signature.args.len();
        Ok(Function { name: node.name.to_string(), locals, positional_only, positional, defaults, body })
    }

    fn targets(&mut self, nodes: &[ast::Expr]) -> Lowered<Vec<Target>> {
        nodes.iter().map(|node| self.nested(node, |this| this.target(node))).collect()
    }

    pub(super) fn target(&mut self, node: &ast::Expr) -> Lowered<Target> {
        Ok(match node {
            ast::Expr::Name(name) => self.name_target(&name.id),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                Target::Unpack(self.targets(elts)?)
            }
            _ => match self.expression(node)? {
                Expr::Item(container, index) => Target::Item(*container, *index),
                Expr::Slice(container, bounds) => Target::Slice(*container, bounds),
                _ => return self.invalid(node, "this cannot be assigned to"),
            },
        })
    }

    fn name_target(&mut self, name: &str) -> Target {
        if let Some(slot) = self.scope.slot(name) {
            return Target::Local(slot);
        }
        Target::Global(self.globals.iter().position(|known| known == name).unwrap_or_else(|| {
            self.globals.push(name.into());
            self.globals.len() - 1
        }))
    }

    fn optional(&mut self, node: Option<&ast::Expr>) -> Lowered<Option<Expr>> {
        node.map(|node| self.expression(node)).transpose()
    }

    pub(super) fn or_none(&mut self, node: Option<&ast::Expr>) -> Lowered<Expr> {
        Ok(self.optional(node)?.unwrap_or(Expr::Constant(Constant::None)))
    }
}
