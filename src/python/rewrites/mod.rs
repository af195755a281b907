//! The small changes from which a repair is put together. Nearly all of their material comes from
//! the program itself, since what a fix needs has usually been written somewhere in it already.

mod expressions;
mod statements;

use super::Listing;
use super::syntax::{Lines, with_tree};
use ruff_python_ast::token::Tokens;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use std::ops::Range;

/// How many names, constants, expressions or statements of a function are used as material.
const MOST_DONORS: usize = 40;
const LONGEST_DONOR: usize = 300;
const MOST_REWRITES: usize = 30_000;

/// From the smallest kind of change to the largest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    Operator,
    Constant,
    OffByOne,
    Variable,
    Reorder,
    Simplify,
    Indent,
    Delete,
    Swap,
    Insert,
    Expression,
    Replace,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rewrite {
    pub change: Change,
    /// The line of the statement that it is aimed at.
    pub line: usize,
    /// Bytes of [`Listing::plain`].
    pub span: Range<usize>,
    pub text: String,
}

/// What one function is made of.
#[derive(Default)]
struct Material<'a> {
    code: &'a str,
    names: Vec<&'a str>,
    constants: Vec<&'a str>,
    expressions: Vec<&'a str>,
    statements: Vec<TextRange>,
}

struct Rewriter<'a> {
    code: &'a str,
    tokens: &'a Tokens,
    lines: Lines,
    is_wanted: &'a dyn Fn(usize) -> bool,
    material: Material<'a>,
    line: usize,
    found: Vec<Rewrite>,
}

/// The rewrites of the statements on the wanted lines of a program that has been parsed once.
pub fn rewrites(listing: &Listing, is_wanted: &dyn Fn(usize) -> bool) -> Vec<Rewrite> {
    let code = listing.plain();
    let found = with_tree(code, |parsed| {
        let (tokens, lines, material) = (parsed.tokens(), Lines::of(code), Material::default());
        let mut rewriter = Rewriter { code, tokens, lines, is_wanted, material, line: 0, found: vec![] };
        rewriter.definitions(parsed.suite());
        rewriter.found
    });
    found.unwrap_or_default()
}

impl<'a> Rewriter<'a> {
    fn definitions(&mut self, body: &[Stmt]) {
        for statement in body {
            match statement {
                Stmt::ClassDef(class) => self.definitions(&class.body),
                Stmt::FunctionDef(function) => {
                    self.material = Material { code: self.code, ..Material::default() };
                    self.material.visit_stmt(statement);
                    self.block(&function.body);
                }
                _ => {}
            }
        }
    }

    fn text(&self, node: impl Ranged) -> &'a str {
        &self.code[node.range()]
    }

    /// Turns to the statement that starts here, and says whether it is to be rewritten.
    fn aim(&mut self, node: impl Ranged) -> bool {
        self.line = self.lines.at(node.start());
        (self.is_wanted)(self.line)
    }

    fn add(&mut self, change: Change, span: impl Into<Range<usize>>, text: impl Into<String>) {
        let (span, text) = (span.into(), text.into());
        if self.code[span.clone()] != text && self.found.len() < MOST_REWRITES {
            self.found.push(Rewrite { change, line: self.line, span, text });
        }
    }
}

fn keep<T: PartialEq>(donors: &mut Vec<T>, donor: T, length: usize) {
    if donors.len() < MOST_DONORS && length <= LONGEST_DONOR && !donors.contains(&donor) {
        donors.push(donor);
    }
}

impl Visitor<'_> for Material<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        if let Stmt::FunctionDef(function) = statement {
            function
                .parameters
                .iter()
                .for_each(|parameter| keep(&mut self.names, &self.code[parameter.name().range], 0));
        } else if statements::can_move(statement) {
            keep(&mut self.statements, statement.range(), statement.range().len().into());
        }
        walk_stmt(self, statement);
    }

    fn visit_annotation(&mut self, _: &Expr) {}

    fn visit_expr(&mut self, expression: &Expr) {
        let text = &self.code[expression.range()];
        match expression {
            Expr::Name(name) if name.ctx.is_store() => keep(&mut self.names, text, 0),
            Expr::Attribute(field) if field.ctx.is_store() => keep(&mut self.names, text, text.len()),
            Expr::NumberLiteral(_) | Expr::StringLiteral(_) if !text.contains('\n') => {
                keep(&mut self.constants, text, 10 * text.len())
            }
            Expr::BinOp(_) | Expr::Call(_) | Expr::Subscript(_) | Expr::Compare(_) => {
                keep(&mut self.expressions, text, 5 * text.len())
            }
            _ => {}
        }
        walk_expr(self, expression);
    }
}
