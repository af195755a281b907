//! From the lowered tree to closures, each specialised for its operator and operands.

mod decision;
mod expression;
mod statement;
mod target;

use super::exception::Fallible;
use super::machine::{Code, Machine};
use super::tree::Function;
use super::value::Value;
use std::rc::Rc;

pub type Execute = Box<dyn Fn(&mut Machine) -> Fallible<Flow>>;
type Evaluate = Box<dyn Fn(&mut Machine) -> Fallible<Value>>;
type Truth = Box<dyn Fn(&mut Machine) -> Fallible<bool>>;

/// How a statement ended. A returned value waits in the machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

struct Compiler<'a> {
    locals: Rc<[String]>,
    globals: &'a [String],
}

pub fn function(function: &Function, globals: &[String]) -> Code {
    let compiler = Compiler { locals: function.locals.as_slice().into(), globals };
    Code {
        name: function.name.clone(),
        body: stacker::maybe_grow(1 << 20, 4 << 20, || compiler.block(&function.body)),
        locals: compiler.locals,
        positional_only: function.positional_only,
        positional: function.positional,
    }
}
