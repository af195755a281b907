//! The lowered program: only the supported subset, with every name resolved to a slot.

pub use super::library::{Builtin, Method};
pub use super::runtime::exception::Class;
use num_bigint::BigInt;
pub use ruff_python_ast::{CmpOp, Operator, UnaryOp};
use std::ops::Range;
use std::sync::Arc;

/// A parsed program. It is plain data, so threads can share it.
#[derive(Debug, Clone)]
pub struct Module {
    /// Every statement of a function body, indexed as a [`super::Tracer`] hears of them.
    pub statements: Vec<StatementSite>,
    /// Every decision of a function body, indexed likewise.
    pub decisions: Vec<DecisionSite>,
    /// The names of the top-level functions, in source order.
    pub functions: Vec<String>,
    pub classes: Vec<String>,
    pub globals: Vec<String>,
    pub main: Function,
    pub(super) imports: Vec<(String, Import)>,
    /// The variables of each `def`, for those whose statements can be replaced one at a time.
    pub(super) scopes: Vec<Option<Variables>>,
}

#[derive(Debug, Clone)]
pub(super) enum Import {
    Module(&'static str),
    Member(Constant),
}

#[derive(Debug, Clone)]
pub(super) struct Variables {
    pub names: Arc<[String]>,
    /// How many places bind each.
    pub binders: Vec<usize>,
}

/// A replacement for a simple statement, or for the expression in a header.
#[derive(Debug, Clone)]
pub struct Patch {
    pub(super) site: usize,
    pub(super) statement: Stmt,
}

/// An expression to evaluate among a module's globals, such as a test's call.
#[derive(Debug, Clone)]
pub struct Expression(pub Function);

#[derive(Debug, Clone)]
pub struct StatementSite {
    pub line: usize,
    pub label: Option<String>,
    /// Whether it heads an `if`, `elif`, `while` or `for`.
    pub is_header: bool,
    /// The bytes of the listing that a [`Patch`] replaces: the statement, or a header's expression.
    pub span: Range<usize>,
    pub(super) scope: usize,
    pub(super) binds: Vec<usize>,
    pub offset: usize,
    pub last_line: usize,
}

#[derive(Debug, Clone)]
pub struct DecisionSite {
    pub line: usize,
    pub label: Option<String>,
    pub text: String,
    /// Distinct conditions by their source text. A `for` has none.
    pub conditions: Vec<String>,
    pub logic: Option<Logic>,
    /// Orders decisions as the source does.
    pub offset: usize,
    pub last_line: usize,
}

/// How a decision combines its conditions.
#[derive(Debug, Clone)]
pub enum Logic {
    Condition(usize),
    Not(Box<Logic>),
    And(Vec<Logic>),
    Or(Vec<Logic>),
}

#[derive(Debug, Clone, Default)]
pub struct Function {
    pub name: String,
    /// Parameters first. Comprehension variables have empty names.
    pub locals: Vec<String>,
    pub positional_only: usize,
    pub positional: usize,
    /// One entry for each named parameter.
    pub defaults: Vec<Option<Expr>>,
    /// Whether the next slots take `*rest` and `**named`.
    pub has_rest: bool,
    pub has_named_rest: bool,
    /// Its own slots that inner functions use.
    pub shared: Vec<usize>,
    /// Each slot of the function around it that it uses, and its own slot for that.
    pub captures: Vec<(usize, usize)>,
    pub is_generator: bool,
    pub decorators: Vec<Expr>,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Clone)]
pub struct Stmt {
    pub line: usize,
    pub site: Option<usize>,
    pub kind: StmtKind,
}

#[derive(Debug, Clone)]
pub enum StmtKind {
    Pass,
    Break,
    Continue,
    Expr(Expr),
    Return(Expr),
    Assign(Vec<Target>, Expr),
    Update(Target, Operator, Expr),
    Delete(Vec<Target>),
    Define(Target, Box<Function>),
    /// The body leaves each member in a slot.
    Class {
        target: Target,
        name: String,
        base: Option<Expr>,
        body: Vec<Stmt>,
        members: Vec<(String, usize)>,
    },
    Yield(Expr),
    YieldFrom(Expr),
    If {
        test: Decision,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: Decision,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    For {
        site: Option<usize>,
        target: Target,
        items: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Raise(Option<Expr>),
    Assert(Expr, Option<Expr>),
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
        otherwise: Vec<Stmt>,
        finally: Vec<Stmt>,
    },
}

#[derive(Debug, Clone)]
pub struct Handler {
    pub classes: Option<Expr>,
    pub name: Option<Target>,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Clone)]
pub struct Decision {
    pub site: Option<usize>,
    pub test: Test,
}

#[derive(Debug, Clone)]
pub enum Test {
    Condition(usize, Expr),
    Not(Box<Test>),
    And(Vec<Test>),
    Or(Vec<Test>),
}

#[derive(Debug, Clone)]
pub enum Target {
    Local(usize),
    Global(usize),
    Item(Expr, Expr),
    Slice(Expr, Bounds),
    Attribute(Expr, String),
    Unpack(Vec<Target>),
    /// Takes what the other targets of an unpacking leave.
    Starred(Box<Target>),
}

/// A slice's start, stop and step; an absent one is `None` the constant.
pub type Bounds = Box<[Expr; 3]>;

#[derive(Debug, Clone)]
pub enum Expr {
    Constant(Constant),
    Local(usize),
    /// A global, and the builtin that it hides once it is bound.
    Global(usize, Option<Constant>),
    Undefined(String),
    Unary(UnaryOp, Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    Compare(Box<Expr>, Vec<(CmpOp, Expr)>),
    /// `and` stops at a false operand and `or` at a true one.
    ShortCircuit {
        stop_at: bool,
        operands: Vec<Expr>,
    },
    Conditional(Box<(Decision, Expr, Expr)>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    /// An entry with no key is `**mapping`.
    Dict(Vec<(Option<Expr>, Expr)>),
    /// Among the elements of a display or the arguments of a call.
    Starred(Box<Expr>),
    Attribute(Box<Expr>, String),
    /// `super().name`, as the class, the method's first parameter and the name.
    Inherited(Box<[Expr; 2]>, String),
    /// `name := value`.
    Named(Box<Target>, Box<Expr>),
    /// A generator expression is a call of one that yields.
    Lambda(Box<Function>),
    Item(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Bounds),
    Call(Box<Expr>, Arguments),
    Method(Box<Expr>, Method, Arguments),
    Comprehension(Box<Comprehension>),
    Join(Vec<Expr>),
    Format {
        value: Box<Expr>,
        conversion: Option<Builtin>,
        spec: Box<Expr>,
    },
}

pub const SPREAD: &str = "**";

#[derive(Debug, Clone)]
pub struct Arguments {
    pub positional: Vec<Expr>,
    /// `**mapping` has the name [`SPREAD`].
    pub keywords: Vec<(String, Expr)>,
}

#[derive(Debug, Clone)]
pub struct Comprehension {
    pub element: Expr,
    pub loops: Vec<(Target, Expr, Vec<Expr>)>,
    /// Under `any` or `all`, the truth value after which no more elements are made.
    pub stop_at: Option<bool>,
}

#[derive(Debug, Clone)]
pub enum Constant {
    None,
    NotImplemented,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    Str(String),
    Builtin(Builtin),
    Math(super::library::math::Math),
    Class(Class),
}

impl Function {
    /// Whether a call just binds the named parameters and runs the body.
    pub fn is_plain(&self) -> bool {
        !(self.has_rest || self.has_named_rest || self.is_generator)
            && self.shared.is_empty()
            && self.captures.is_empty()
            && self.decorators.is_empty()
    }
}

impl Test {
    pub fn logic(&self) -> Logic {
        match self {
            Self::Condition(index, _) => Logic::Condition(*index),
            Self::Not(inner) => Logic::Not(Box::new(inner.logic())),
            Self::And(operands) => Logic::And(operands.iter().map(Self::logic).collect()),
            Self::Or(operands) => Logic::Or(operands.iter().map(Self::logic).collect()),
        }
    }
}
