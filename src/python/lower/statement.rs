//! Lowering statements, and noting the ones that coverage counts.

use super::{Lowered, Lowerer, MAX_ELIFS};
use crate::python::Refusal;
use crate::python::tree::{Constant, Expr, Handler, StatementSite, Stmt, StmtKind, Target};
use ruff_python_ast::{self as ast, ExceptHandler};
use ruff_text_size::{Ranged, TextRange, TextSize};

/// Whether it holds no other statement and declares nothing.
pub(super) fn is_simple(node: &ast::Stmt) -> bool {
    use ast::Stmt as S;
    matches!(
        node,
        S::Pass(_)
            | S::Break(_)
            | S::Continue(_)
            | S::Expr(_)
            | S::Return(_)
            | S::Assign(_)
            | S::AnnAssign(_)
            | S::AugAssign(_)
            | S::Delete(_)
            | S::Raise(_)
            | S::Assert(_)
    )
}

impl Lowerer<'_> {
    pub(super) fn block(&mut self, body: &[ast::Stmt]) -> Lowered<Vec<Stmt>> {
        body.iter().map(|node| self.nested(node, |this| this.statement(node))).collect()
    }

    fn site(&mut self, start: TextSize, span: TextRange, is_header: bool) -> Option<usize> {
        self.scope.in_function.then(|| {
            self.statements.push(StatementSite {
                line: self.lines.at(start),
                label: None,
                is_header,
                span: span.into(),
                scope: self.scope.index,
                binds: vec![],
                offset: start.into(),
                last_line: self.lines.at(span.end()),
            });
            self.statements.len() - 1
        })
    }

    fn statement(&mut self, node: &ast::Stmt) -> Lowered<Stmt> {
        let (span, is_header) = match node {
            ast::Stmt::If(ast::StmtIf { test, .. }) | ast::Stmt::While(ast::StmtWhile { test, .. }) => {
                (test.range(), true)
            }
            ast::Stmt::For(each) => (each.iter.range(), true),
            _ if is_simple(node) => (node.range(), false),
            _ => (TextRange::empty(node.start()), false),
        };
        let (site, earlier) = (self.site(node.start(), span, is_header), self.scope.bindings.len());
        let kind = self.statement_kind(node)?;
        if let Some(site) = site.filter(|_| is_simple(node)) {
            self.statements[site].binds = self.scope.bindings[earlier..].to_vec();
        }
        Ok(Stmt { line: self.line(node), site, kind })
    }

    pub(super) fn statement_kind(&mut self, node: &ast::Stmt) -> Lowered<StmtKind> {
        use ast::Stmt as S;
        Ok(match node {
            S::Nonlocal(outer)
                if let Some(name) = outer.names.iter().find(|name| self.variable(name).is_none()) =>
            {
                return self.invalid(node, format!("no function around this one has a variable `{name}`"));
            }
            S::Pass(_) | S::Global(_) | S::Nonlocal(_) | S::Import(_) | S::ImportFrom(_) => StmtKind::Pass,
            S::Break(_) | S::Continue(_) if self.scope.loops == 0 => {
                return self.invalid(node, "`break` and `continue` belong inside a loop");
            }
            S::Break(_) => StmtKind::Break,
            S::Continue(_) => StmtKind::Continue,
            S::Expr(statement) => match &*statement.value {
                ast::Expr::EllipsisLiteral(_) => StmtKind::Pass,
                ast::Expr::Yield(one) => {
                    self.pause(node).and_then(|()| self.or_none(one.value.as_deref())).map(StmtKind::Yield)?
                }
                ast::Expr::YieldFrom(all) => {
                    self.pause(node).and_then(|()| self.expression(&all.value)).map(StmtKind::YieldFrom)?
                }
                value => StmtKind::Expr(self.expression(value)?),
            },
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
            S::If(branch) => self.ladder(branch)?,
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
            S::Try(attempt) if !attempt.is_star => self.attempt(attempt)?,
            S::FunctionDef(function) => self.function(function)?,
            S::ClassDef(class) => self.class(class)?,
            _ => {
                let header = self.text[node.range()].lines().next().unwrap_or("").trim_end_matches(':');
                return self.refuse(node, &format!("`{header}`"));
            }
        })
    }

    fn ladder(&mut self, node: &ast::StmtIf) -> Lowered<StmtKind> {
        let elifs = node.elif_else_clauses.iter().filter(|clause| clause.test.is_some()).count();
        self.elifs += elifs;
        if self.elifs > MAX_ELIFS {
            let cause = format!("this `if` and those around it have more than {MAX_ELIFS} `elif`s");
            return Err(Refusal::too_large(self.line(node), cause));
        }
        let (test, then) = (self.decision(&node.test, node.start())?, self.block(&node.body)?);
        let (mut rungs, mut last) = (vec![], vec![]);
        for clause in &node.elif_else_clauses {
            match &clause.test {
                Some(test) => rungs.push((
                    self.line(clause),
                    self.site(clause.start(), test.range(), true),
                    self.decision(test, clause.start())?,
                    self.block(&clause.body)?,
                )),
                None => last = self.block(&clause.body)?,
            }
        }
        self.elifs -= elifs;
        let otherwise = rungs.into_iter().rfold(last, |otherwise, (line, site, test, then)| {
            vec![Stmt { line, site, kind: StmtKind::If { test, then, otherwise } }]
        });
        Ok(StmtKind::If { test, then, otherwise })
    }

    fn pause(&mut self, node: &ast::Stmt) -> Lowered<()> {
        self.scope.is_generator = true;
        match (self.scope.in_function, self.scope.cannot_yield) {
            (false, _) => self.invalid(node, "`yield` belongs inside a function"),
            (_, true) => self.refuse(node, "`yield` in a handler or beside `finally`"),
            _ => Ok(()),
        }
    }

    fn attempt(&mut self, node: &ast::StmtTry) -> Lowered<StmtKind> {
        let outer = self.scope.cannot_yield;
        self.scope.cannot_yield |= !node.finalbody.is_empty();
        let body = self.block(&node.body)?;
        self.scope.cannot_yield = true;
        let handlers = node.handlers.iter().map(|handler| self.handler(handler)).collect::<Lowered<_>>()?;
        let (otherwise, finally) = (self.block(&node.orelse)?, self.block(&node.finalbody)?);
        self.scope.cannot_yield = outer;
        Ok(StmtKind::Try { body, handlers, otherwise, finally })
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

    fn targets(&mut self, nodes: &[ast::Expr]) -> Lowered<Vec<Target>> {
        nodes.iter().map(|node| self.nested(node, |this| this.target(node))).collect()
    }

    pub(super) fn target(&mut self, node: &ast::Expr) -> Lowered<Target> {
        Ok(match node {
            ast::Expr::Name(name) => self.name_target(&name.id),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                if elts.iter().filter(|element| element.is_starred_expr()).count() > 1 {
                    return self.invalid(node, "only one target can be starred");
                }
                let element = |element: &ast::Expr| {
                    self.nested(element, |this| match element {
                        ast::Expr::Starred(rest) => Ok(Target::Starred(Box::new(this.target(&rest.value)?))),
                        _ => this.target(element),
                    })
                };
                Target::Unpack(elts.iter().map(element).collect::<Lowered<_>>()?)
            }
            _ => match self.expression(node)? {
                Expr::Item(container, index) => Target::Item(*container, *index),
                Expr::Slice(container, bounds) => Target::Slice(*container, bounds),
                Expr::Attribute(owner, name) => Target::Attribute(*owner, name),
                _ => return self.invalid(node, "this cannot be assigned to"),
            },
        })
    }

    pub(super) fn optional(&mut self, node: Option<&ast::Expr>) -> Lowered<Option<Expr>> {
        node.map(|node| self.expression(node)).transpose()
    }

    pub(super) fn or_none(&mut self, node: Option<&ast::Expr>) -> Lowered<Expr> {
        Ok(self.optional(node)?.unwrap_or(Expr::Constant(Constant::None)))
    }
}
