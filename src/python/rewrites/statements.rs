//! Deleting, copying, swapping and indenting statements.

use super::{Change, Rewriter};
use crate::python::syntax::is_docstring;
use ruff_python_ast::{ExceptHandler, Stmt};
use ruff_text_size::{Ranged, TextRange};
use std::ops::Range;

/// Declarations and docstrings stay where they are.
pub(super) fn can_move(statement: &Stmt) -> bool {
    use Stmt::{FunctionDef, Global, Import, ImportFrom, Nonlocal, Pass};
    !is_docstring(statement)
        && !matches!(
            statement,
            FunctionDef(_) | Global(_) | Nonlocal(_) | Import(_) | ImportFrom(_) | Pass(_)
        )
}

fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    let all: Vec<&[Stmt]> = match statement {
        Stmt::FunctionDef(function) => vec![&function.body],
        Stmt::If(branch) => [&branch.body[..]]
            .into_iter()
            .chain(branch.elif_else_clauses.iter().map(|clause| &clause.body[..]))
            .collect(),
        Stmt::While(repeat) => vec![&repeat.body, &repeat.orelse],
        Stmt::For(each) => vec![&each.body, &each.orelse],
        Stmt::Try(attempt) => {
            let handlers =
                attempt.handlers.iter().map(|ExceptHandler::ExceptHandler(handler)| &handler.body[..]);
            [&attempt.body[..]]
                .into_iter()
                .chain(handlers)
                .chain([&attempt.orelse[..], &attempt.finalbody])
                .collect()
        }
        _ => vec![],
    };
    all.into_iter().filter(|block| !block.is_empty()).collect()
}

impl<'a> Rewriter<'a> {
    pub(super) fn block(&mut self, body: &[Stmt]) {
        for (position, statement) in body.iter().enumerate() {
            self.expressions_of(statement);
            if self.aim(statement) && can_move(statement) {
                self.rearrange(
                    statement,
                    body.len() == 1,
                    position.checked_sub(1).map(|earlier| &body[earlier]),
                );
            }
            if let Some([.., _, last]) = blocks(statement).pop().filter(|_| !statement.is_function_def_stmt())
                && self.aim(last)
            {
                self.indent_like(last, statement);
            }
            blocks(statement).into_iter().for_each(|block| self.block(block));
        }
    }

    fn rearrange(&mut self, statement: &Stmt, is_alone: bool, earlier: Option<&Stmt>) {
        let Some((lines, margin)) = self.whole_lines(statement.range()) else { return };
        self.add(
            Change::Delete,
            lines.clone(),
            if is_alone { format!("{margin}pass\n") } else { String::new() },
        );
        if let Some((before, _)) =
            earlier.filter(|earlier| can_move(earlier)).and_then(|earlier| self.whole_lines(earlier.range()))
        {
            let swapped = [lines.clone(), before.end..lines.start, before.clone()]
                .map(|part| &self.code[part])
                .concat();
            self.add(Change::Swap, before.start..lines.end, swapped);
        }
        if let Some([.., inner]) = earlier
            .filter(|earlier| !earlier.is_function_def_stmt())
            .and_then(|earlier| blocks(earlier).pop())
        {
            self.indent_like(statement, inner);
        }
        let jumps = ["break", "continue"].map(|jump| format!("{margin}{jump}\n"));
        let copies: Vec<String> = self
            .material
            .statements
            .iter()
            .filter_map(|donor| self.indented(*donor, margin))
            .chain(jumps)
            .collect();
        for copy in copies {
            self.add(Change::Insert, lines.start..lines.start, &copy);
            self.add(Change::Insert, lines.end..lines.end, &copy);
            if blocks(statement).is_empty() {
                self.add(Change::Replace, lines.clone(), copy);
            }
        }
    }

    fn indent_like(&mut self, statement: &Stmt, model: &Stmt) {
        if let (Some((lines, _)), Some((_, margin))) =
            (self.whole_lines(statement.range()), self.whole_lines(model.range()))
            && let Some(moved) = self.indented(statement.range(), margin)
        {
            self.add(Change::Indent, lines, moved);
        }
    }

    /// The whole lines of a statement that shares them with no other, and its indentation.
    fn whole_lines(&self, statement: TextRange) -> Option<(Range<usize>, &'a str)> {
        let Range { start, end } = statement.into();
        let (margin, rest) =
            (self.code[..start].rsplit('\n').next()?, self.code[end..].split_inclusive('\n').next()?);
        let is_alone = margin.trim().is_empty() && (rest.trim().is_empty() || rest.trim().starts_with('#'));
        is_alone.then_some((start - margin.len()..end + rest.len(), margin))
    }

    fn indented(&self, statement: TextRange, margin: &str) -> Option<String> {
        let (lines, own) = self.whole_lines(statement)?;
        Some(
            self.code[lines]
                .lines()
                .flat_map(|line| [margin, line.strip_prefix(own).unwrap_or(line), "\n"])
                .collect(),
        )
    }
}
