//! The shape of any Python file, not only of the subset that runs here.

use super::syntax::{self, Lines, is_docstring};
use ruff_python_ast::comparable::ComparableStmt;
use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{ModModule, Stmt};
use ruff_text_size::Ranged;
use std::ops::RangeInclusive;

/// A larger file is generated data, and is not parsed.
const MOST_BYTES: usize = 2_000_000;

/// Lines count from 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FunctionSpan {
    /// From its first decorator to its end.
    pub lines: RangeInclusive<usize>,
    /// The lines before this one run when the function is defined, not when it is called.
    pub body_line: usize,
}

/// Every function and method, each before those inside it. `None` if the text is not Python.
pub fn functions(text: &str) -> Option<Vec<FunctionSpan>> {
    let mut finder = Finder { lines: Lines::of(text), found: vec![] };
    with_tree(text, |tree| finder.visit_body(&tree.body))?;
    Some(finder.found)
}

/// Whether both are Python and differ at most in layout, comments, brackets, quotes and docstrings.
pub fn have_same_tree(one: &str, other: &str) -> bool {
    let compare = |mut one: ModModule, mut other: ModModule| {
        for tree in [&mut one, &mut other] {
            tree.body.retain(|statement| !is_docstring(statement));
            DropDocstrings.visit_body(&mut tree.body);
        }
        one.body.iter().map(ComparableStmt::from).eq(other.body.iter().map(ComparableStmt::from))
    };
    with_tree(one, |one| with_tree(other, |other| compare(one, other))).flatten().unwrap_or(false)
}

fn with_tree<T>(text: &str, work: impl FnOnce(ModModule) -> T) -> Option<T> {
    (text.len() <= MOST_BYTES).then(|| syntax::with_tree(text, |parsed| work(parsed.into_syntax()))).flatten()
}

struct Finder {
    lines: Lines,
    found: Vec<FunctionSpan>,
}

impl<'a> StatementVisitor<'a> for Finder {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::FunctionDef(function) = statement {
            let line = |offset| self.lines.at(offset);
            let body_line = line(function.body.first().map_or(function.end(), Ranged::start));
            self.found.push(FunctionSpan { lines: line(function.start())..=line(function.end()), body_line });
        }
        statement_visitor::walk_stmt(self, statement);
    }
}

struct DropDocstrings;

impl Transformer for DropDocstrings {
    fn visit_stmt(&self, statement: &mut Stmt) {
        match statement {
            Stmt::FunctionDef(function) => function.body.retain(|inner| !is_docstring(inner)),
            Stmt::ClassDef(class) => class.body.retain(|inner| !is_docstring(inner)),
            _ => {}
        }
        transformer::walk_stmt(self, statement);
    }

    /// No statement lies inside an expression.
    fn visit_expr(&self, _: &mut ruff_python_ast::Expr) {}
}
