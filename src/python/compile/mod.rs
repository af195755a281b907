//! From the lowered tree to closures, each specialised for its operator and operands.

mod call;
mod collection;
mod decision;
mod definition;
mod expression;
mod generator;
mod handler;
mod ladder;
mod shortcut;
mod statement;
mod target;
mod toll;

use super::runtime::call::Code;
use super::runtime::exception::Fallible;
use super::runtime::machine::Machine;
use super::runtime::meter;
use super::runtime::value::Value;
use super::tree::{Function, Module, Patch, StmtKind};
use expression::{Operand, Truth};
use std::sync::Arc;

pub type Execute = Box<dyn Fn(&mut Machine) -> Fallible<Flow>>;
type Evaluate = Box<dyn Fn(&mut Machine) -> Fallible<Value>>;

/// How a statement ended. A returned or yielded value waits in the machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
    Yield,
}

pub struct Compiler<'a> {
    locals: Arc<[String]>,
    /// The slots that hold a variable which another function uses too.
    shared: Vec<usize>,
    /// Those of them that belong to a function around this one.
    captured: Vec<usize>,
    globals: &'a [String],
    is_generator: bool,
    /// Whether decisions report what they compare.
    measures: bool,
    /// Set while compiling what a shortcut falls back on, which needs none of its own.
    is_fallback: std::cell::Cell<bool>,
}

/// What runs in place of a simple statement, or of the expression in a header.
pub struct Replacement(Part);

enum Part {
    Statement(Execute),
    Header(Operand),
}

impl<'a> Compiler<'a> {
    pub fn code(function: &Function, globals: &'a [String], measures: bool) -> Code {
        let captured: Vec<usize> = function.captures.iter().map(|(_, own)| *own).collect();
        let compiler = Self {
            locals: function.locals.as_slice().into(),
            shared: [&function.shared[..], &captured].concat(),
            captured,
            globals,
            is_generator: function.is_generator,
            measures,
            is_fallback: false.into(),
        };
        let body = stacker::maybe_grow(1 << 20, 4 << 20, || compiler.block(&function.body));
        Code {
            name: function.name.clone(),
            body: match toll::of_entering(function) {
                // Not worth another call.
                0..4 => body,
                toll => Box::new(move |m| {
                    meter::toll(toll);
                    body(m)
                }),
            },
            locals: compiler.locals,
            positional_only: function.positional_only,
            positional: function.positional,
            parameters: function.defaults.len(),
            has_rest: function.has_rest,
            has_named_rest: function.has_named_rest,
            shared: function.shared.clone(),
            takes_just: Some(function.positional).filter(|count| {
                *count == function.defaults.len()
                    && function.captures.is_empty()
                    && !(function.has_rest || function.has_named_rest || function.is_generator)
            }),
            captured: compiler.captured,
            is_generator: function.is_generator,
        }
    }
}

impl Replacement {
    pub fn new(module: &Module, patch: &Patch) -> Self {
        let site = &module.statements[patch.site];
        let locals =
            module.scopes[site.scope].as_ref().map(|variables| variables.names.clone()).unwrap_or_default();
        let compiler = Compiler {
            locals,
            shared: vec![],
            captured: vec![],
            globals: &module.globals,
            is_generator: false,
            measures: false,
            // A patch runs too few times to repay them.
            is_fallback: true.into(),
        };
        Self(stacker::maybe_grow(1 << 20, 4 << 20, || match &patch.statement.kind {
            StmtKind::Expr(header) if site.is_header => Part::Header(compiler.operand(header)),
            _ => Part::Statement(compiler.statement(&patch.statement)),
        }))
    }
}
