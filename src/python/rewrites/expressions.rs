//! Changing an operator, a constant, a variable or a part of an expression.

use super::{Change, Rewriter};
use crate::python::syntax::{operator_between, tests_of};
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{ElifElseClause, Expr, Number, Stmt};
use ruff_text_size::{Ranged, TextRange};

/// Each may have been written for another of its row.
const RELATIVES: [&[&str]; 15] = [
    &["<", "<=", ">", ">=", "==", "!="],
    &["+", "-", "*", "//", "/", "%", "**"],
    &["=", "+=", "-=", "*=", "//=", "/=", "%="],
    &["&", "|", "^", "<<", ">>"],
    &["&=", "|=", "^=", "<<=", ">>="],
    &["and", "or"],
    &["in", "not in"],
    &["is", "is not"],
    &["True", "False"],
    &["min", "max"],
    &["any", "all"],
    &["append", "extend", "appendleft"],
    &["pop", "popleft"],
    &["lower", "upper"],
    &["keys", "values", "items"],
];

/// The expressions directly inside a statement or an expression.
#[derive(Default)]
struct Parts<'n>(Vec<&'n Expr>);

impl<'n> Visitor<'n> for Parts<'n> {
    fn visit_stmt(&mut self, _: &'n Stmt) {}

    fn visit_annotation(&mut self, _: &'n Expr) {}

    fn visit_elif_else_clause(&mut self, _: &'n ElifElseClause) {}

    fn visit_expr(&mut self, expression: &'n Expr) {
        self.0.push(expression);
    }
}

impl Rewriter<'_> {
    pub(super) fn expressions_of(&mut self, statement: &Stmt) {
        let tests = tests_of(statement);
        for test in &tests {
            if self.aim(test) {
                self.add(Change::Operator, test.range(), format!("not {}", self.operand(test)));
                self.expression(test, false);
            }
        }
        if !tests.is_empty() || !super::statements::can_move(statement) || !self.aim(statement) {
            return;
        }
        match statement {
            Stmt::Assign(assign)
                if let [only] = &assign.targets[..]
                    && !only.is_tuple_expr() =>
            {
                self.between(only, &assign.value)
            }
            Stmt::AugAssign(update) => self.between(&update.target, &update.value),
            Stmt::Expr(only) => self.add(Change::Operator, TextRange::empty(only.start()), "return "),
            _ => {}
        }
        let mut parts = Parts::default();
        walk_stmt(&mut parts, statement);
        parts.0.into_iter().for_each(|part| self.expression(part, false));
    }

    /// `is_operand` where something looser than a call would need brackets.
    fn expression(&mut self, node: &Expr, is_operand: bool) {
        let (span, text) = (node.range(), self.text(node));
        let fitted = |text: &str| if is_operand { format!("({text})") } else { text.into() };
        let is_read = !matches!(node, Expr::Name(name) if name.ctx.is_store());
        let is_value = is_read
            && matches!(
                node,
                Expr::Name(_)
                    | Expr::Call(_)
                    | Expr::Subscript(_)
                    | Expr::BinOp(_)
                    | Expr::Attribute(_)
                    | Expr::NumberLiteral(_)
            );
        let mut parts = Parts::default();
        walk_expr(&mut parts, node);
        match node {
            Expr::FString(_) => return,
            Expr::BooleanLiteral(_) => self.relatives(span, Change::Constant),
            Expr::NumberLiteral(number) => {
                let whole =
                    if let Number::Int(whole) = &number.value { whole.as_i32().map(i64::from) } else { None };
                let near: std::collections::BTreeSet<i64> = whole
                    .into_iter()
                    .flat_map(|whole| [whole - 1, whole + 1, -whole])
                    .chain([0, 1])
                    .collect();
                near.into_iter().for_each(|number| self.add(Change::Constant, span, number.to_string()));
            }
            Expr::Call(call) => {
                let method = call.func.as_attribute_expr();
                self.relatives(
                    method.map_or(call.func.range(), |method| method.attr.range),
                    Change::Operator,
                );
                parts.0.retain(|part| part.range() != call.func.range());
                self.reorder(&parts.0);
                parts.0.extend(method.map(|method| &*method.value));
            }
            Expr::BinOp(_) | Expr::Compare(_) | Expr::BoolOp(_) => {
                parts.0.windows(2).for_each(|pair| self.between(pair[0], pair[1]));
                self.reorder(if node.is_compare_expr() { &[] } else { &parts.0 });
            }
            Expr::Tuple(_) | Expr::List(_) | Expr::Slice(_) => self.reorder(&parts.0),
            Expr::If(choice) => self.reorder(&[&choice.body, &choice.orelse]),
            _ => {}
        }
        if matches!(
            node,
            Expr::BinOp(_) | Expr::BoolOp(_) | Expr::UnaryOp(_) | Expr::Call(_) | Expr::Subscript(_)
        ) {
            let kept = parts.0.iter().filter(|part| !part.is_slice_expr());
            kept.for_each(|part| {
                self.add(
                    Change::Simplify,
                    span,
                    if is_operand { self.operand(part) } else { self.text(part).into() },
                )
            });
        }
        if matches!(node, Expr::NumberLiteral(_) | Expr::StringLiteral(_)) {
            self.material
                .constants
                .clone()
                .into_iter()
                .for_each(|constant| self.add(Change::Constant, span, constant));
        } else if is_value {
            ["+", "-"]
                .into_iter()
                .for_each(|sign| self.add(Change::OffByOne, span, fitted(&format!("{text} {sign} 1"))));
        }
        let is_variable = matches!(node, Expr::Name(_) | Expr::Attribute(_));
        if is_value || is_variable || node.is_compare_expr() {
            let change = if is_variable { Change::Variable } else { Change::Expression };
            self.material.names.clone().into_iter().for_each(|name| self.add(change, span, name));
        }
        if is_value || node.is_compare_expr() {
            let donors = self.material.expressions.clone().into_iter().chain(["0", "1"]);
            donors.for_each(|donor| {
                self.add(
                    Change::Expression,
                    span,
                    if donor.contains(' ') { fitted(donor) } else { donor.into() },
                )
            });
        }
        for part in parts.0 {
            let opens_it = part.start() == node.start()
                && matches!(node, Expr::Call(_) | Expr::Subscript(_) | Expr::Attribute(_));
            self.expression(part, opens_it || matches!(node, Expr::BinOp(_) | Expr::UnaryOp(_)));
        }
    }

    fn operand(&self, node: &Expr) -> String {
        let is_loose = matches!(
            node,
            Expr::BinOp(_)
                | Expr::BoolOp(_)
                | Expr::Compare(_)
                | Expr::If(_)
                | Expr::UnaryOp(_)
                | Expr::Named(_)
        );
        if is_loose { format!("({})", self.text(node)) } else { self.text(node).into() }
    }

    /// Changes the operator that stands between two expressions.
    fn between(&mut self, left: &Expr, right: &Expr) {
        operator_between(self.tokens, left, right)
            .into_iter()
            .for_each(|span| self.relatives(span, Change::Operator));
    }

    fn relatives(&mut self, span: TextRange, change: Change) {
        let row = RELATIVES.into_iter().find(|row| row.contains(&self.text(span)));
        row.into_iter().flatten().for_each(|relative| self.add(change, span, *relative));
    }

    fn reorder(&mut self, parts: &[&Expr]) {
        for (at, second) in parts.iter().enumerate().take(5) {
            for first in parts[..at].iter().filter(|first| first.end() <= second.start()) {
                let text = [second.range(), TextRange::new(first.end(), second.start()), first.range()]
                    .map(|part| self.text(part))
                    .concat();
                self.add(Change::Reorder, first.range().cover(second.range()), text);
            }
        }
    }
}
