//! The places in a program where a small edit can be made.

use super::Listing;
use super::syntax::{Lines, descend, operator_between, tests_of, with_tree};
use num_bigint::BigInt;
use ruff_python_ast::token::Tokens;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, CmpOp, Expr, Number, Operator, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange};
use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub struct Spot {
    pub kind: SpotKind,
    /// Bytes of [`Listing::text`].
    pub span: Range<usize>,
    pub line: usize,
    /// The innermost `def` around it, numbered in source order. A constant or a default has none.
    pub function: Option<usize>,
    /// Whether a sign in front of it would take in more than it, as before the `x` of `x ** 2`.
    pub binds_tightly: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SpotKind {
    /// The operator of `a + b`, or the `+` of `a += b`. Bitwise operators are among them.
    Arithmetic,
    /// One operator of a comparison, such as `<` or `not in`.
    Comparison,
    /// One `and` or `or`.
    Connective,
    /// The test of an `if`, `elif`, `while`, conditional expression or comprehension.
    Decision {
        is_atom: bool,
    },
    /// With its minus sign, if it has one.
    Integer(BigInt),
    Float(f64),
    Truth(bool),
    /// A name that is read, other than to be called. A number is one that is calculated with or ordered.
    Variable {
        is_number: bool,
    },
    /// A simple statement of a function that does something.
    Statement,
}

struct Finder<'a> {
    listing: &'a Listing,
    tokens: &'a Tokens,
    lines: Lines,
    function: Option<usize>,
    functions: usize,
    /// How the expression that is about to be visited stands in the one around it.
    numbers: Vec<TextRange>,
    tight: Vec<TextRange>,
    spots: Vec<Spot>,
}

/// In source order, the larger first: those in functions, in defaults, and in constants outside
/// any function. Code that is not valid Python has none.
pub fn spots(listing: &Listing) -> Vec<Spot> {
    let text = &listing.runnable;
    let found = with_tree(text, |parsed| {
        let mut finder = Finder {
            listing,
            tokens: parsed.tokens(),
            lines: Lines::of(text),
            function: None,
            functions: 0,
            numbers: vec![],
            tight: vec![],
            spots: vec![],
        };
        finder.visit_body(parsed.suite());
        finder.spots.sort_by_key(|spot| (spot.span.start, std::cmp::Reverse(spot.span.end)));
        finder.spots
    });
    found.unwrap_or_default()
}

impl Finder<'_> {
    fn add(&mut self, kind: SpotKind, range: TextRange) {
        self.spots.push(Spot {
            kind,
            span: self.listing.shown(range.into()),
            line: self.lines.at(range.start()),
            function: self.function,
            binds_tightly: self.tight.pop_if(|tight| *tight == range).is_some(),
        });
    }

    fn operator(&mut self, kind: SpotKind, left: &Expr, right: &Expr) {
        operator_between(self.tokens, left, right)
            .into_iter()
            .for_each(|range| self.add(kind.clone(), range));
    }

    fn decision(&mut self, test: &Expr) {
        let is_atom = matches!(test, Expr::Name(_) | Expr::Call(_) | Expr::Attribute(_) | Expr::Subscript(_));
        self.add(SpotKind::Decision { is_atom: is_atom || test.is_literal_expr() }, test.range());
    }

    /// Notes that two operands are numbers, unless one of them is plainly something else.
    fn calculates(&mut self, operands: [&Expr; 2]) {
        let is_other = |operand: &Expr| {
            matches!(operand, Expr::StringLiteral(_) | Expr::FString(_) | Expr::List(_) | Expr::Tuple(_))
        };
        if !operands.into_iter().any(is_other) {
            self.numbers.extend(operands.into_iter().filter(|it| it.is_name_expr()).map(Ranged::range));
        }
    }

    fn number(&mut self, number: &ast::ExprNumberLiteral, sign: i8, range: TextRange) {
        match &number.value {
            Number::Int(whole) => {
                let value = whole.to_string().parse::<BigInt>();
                value.into_iter().for_each(|value| self.add(SpotKind::Integer(value * sign), range));
            }
            Number::Float(value) => self.add(SpotKind::Float(value * f64::from(sign)), range),
            Number::Complex { .. } => {}
        }
    }

    fn expression(&mut self, expression: &Expr) {
        match expression {
            Expr::BinOp(ast::ExprBinOp { left, op, right, .. }) => {
                self.operator(SpotKind::Arithmetic, left, right);
                self.calculates([left, right]);
                self.tight.extend((*op == Operator::Pow).then(|| left.range()));
            }
            Expr::Compare(chain) => {
                let lefts = std::iter::once(&*chain.left).chain(&chain.comparators);
                for ((left, right), operator) in lefts.zip(&chain.comparators).zip(&chain.ops) {
                    self.operator(SpotKind::Comparison, left, right);
                    let orders = matches!(operator, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE);
                    if orders || left.is_number_literal_expr() || right.is_number_literal_expr() {
                        self.calculates([left, right]);
                    }
                }
            }
            Expr::BoolOp(chain) => {
                chain.values.windows(2).for_each(|two| self.operator(SpotKind::Connective, &two[0], &two[1]));
            }
            Expr::If(conditional) => self.decision(&conditional.test),
            Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::USub, operand, .. })
                if let Expr::NumberLiteral(number) = &**operand =>
            {
                return self.number(number, -1, expression.range());
            }
            Expr::NumberLiteral(number) => self.number(number, 1, number.range()),
            Expr::BooleanLiteral(truth) => self.add(SpotKind::Truth(truth.value), truth.range()),
            Expr::Name(name) if name.ctx.is_load() => {
                let is_number = self.numbers.contains(&name.range());
                self.numbers.retain(|range| *range != name.range());
                self.add(SpotKind::Variable { is_number }, name.range());
            }
            Expr::Attribute(attribute) => self.tight.push(attribute.value.range()),
            Expr::Call(call) if call.func.is_name_expr() => return self.visit_arguments(&call.arguments),
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(function) => {
                self.visit_parameters(&function.parameters);
                let outer = self.function.replace(self.functions);
                self.functions += 1;
                self.visit_body(&function.body);
                return self.function = outer;
            }
            Stmt::ClassDef(class) => return self.visit_body(&class.body),
            Stmt::Assign(ast::StmtAssign { value, .. })
            | Stmt::AnnAssign(ast::StmtAnnAssign { value: Some(value), .. })
                if self.function.is_none() && !value.is_call_expr() => {}
            // The rest of the top level only shows the functions off.
            _ if self.function.is_none() => return,
            Stmt::If(_) | Stmt::While(_) => {
                tests_of(statement).into_iter().for_each(|test| self.decision(test))
            }
            Stmt::AugAssign(update) => {
                self.add(SpotKind::Statement, update.range());
                let sign = operator_between(self.tokens, &update.target, &update.value);
                sign.into_iter().for_each(|range| self.add(SpotKind::Arithmetic, range.sub_end(1.into())));
                self.calculates([&update.value, &update.value]);
            }
            Stmt::Expr(only) if only.value.is_literal_expr() => return,
            Stmt::AnnAssign(ast::StmtAnnAssign { value: Some(_), .. })
            | Stmt::Assign(_)
            | Stmt::Expr(_)
            | Stmt::Return(_)
            | Stmt::Delete(_)
            | Stmt::Raise(_)
            | Stmt::Assert(_)
            | Stmt::Break(_)
            | Stmt::Continue(_) => self.add(SpotKind::Statement, statement.range()),
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }
}

impl Visitor<'_> for Finder<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        descend(|| self.statement(statement));
    }

    fn visit_expr(&mut self, expression: &Expr) {
        descend(|| self.expression(expression));
    }

    fn visit_annotation(&mut self, _: &Expr) {}

    fn visit_comprehension(&mut self, clause: &ast::Comprehension) {
        clause.ifs.iter().for_each(|test| self.decision(test));
        visitor::walk_comprehension(self, clause);
    }
}
