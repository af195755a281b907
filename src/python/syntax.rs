//! What every reader of Ruff's syntax tree needs.

use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{Expr, ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

/// Where each line of a text starts. Lines count from 1.
#[derive(Debug, Clone, Default)]
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let after_newlines = text.match_indices('\n').map(|(at, _)| at + 1).filter(|&at| at < text.len());
        Self(std::iter::once(0).chain(after_newlines).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn at(&self, offset: impl Into<usize>) -> usize {
        let offset = offset.into();
        self.0.partition_point(|&start| start <= offset)
    }

    pub fn start(&self, line: usize) -> Option<usize> {
        self.0.get(line - 1).copied()
    }
}

/// Ruff's tree can be as deep as the text is long, and dropping it recurses.
pub fn with_room_to_parse<T>(text: &str, work: impl FnOnce() -> T) -> T {
    let room = 256 * 1024 + text.len().min(800) * 1024 + text.len() * 512;
    stacker::maybe_grow(room, room, work)
}

/// `None` if the text is not Python.
pub fn with_tree<T>(text: &str, work: impl FnOnce(Parsed<ModModule>) -> T) -> Option<T> {
    with_room_to_parse(text, || ruff_python_parser::parse_module(text).ok().map(work))
}

/// Goes one level down a tree.
pub fn descend<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, walk)
}

/// The operator that stands between two operands.
pub fn operator_between(tokens: &Tokens, left: &Expr, right: &Expr) -> Option<TextRange> {
    use TokenKind::{Comment, Lpar, NonLogicalNewline, Rpar};
    let gap = tokens.in_range(TextRange::new(left.end(), right.start())).iter();
    let words = gap.filter(|token| !matches!(token.kind(), Comment | Lpar | Rpar | NonLogicalNewline));
    words.map(Ranged::range).reduce(TextRange::cover)
}

/// The tests of a `while`, or of an `if` and its `elif`s.
pub fn tests_of(statement: &Stmt) -> Vec<&Expr> {
    match statement {
        Stmt::If(branch) => {
            let later = branch.elif_else_clauses.iter().flat_map(|clause| &clause.test);
            std::iter::once(&*branch.test).chain(later).collect()
        }
        Stmt::While(repeat) => vec![&repeat.test],
        _ => vec![],
    }
}

pub fn is_docstring(statement: &Stmt) -> bool {
    statement.as_expr_stmt().is_some_and(|statement| statement.value.is_string_literal_expr())
}
