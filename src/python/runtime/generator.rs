//! A generator between two of its items.

use super::call::Code;
use super::exception::Fallible;
use super::iterate::Cursor;
use super::machine::Machine;
use super::value::Value;
use crate::python::compile::Flow;
use std::rc::Rc;
use std::sync::Arc;

pub struct Generator {
    code: Rc<Code>,
    pub variables: Vec<Value>,
    /// From the `yield` outwards.
    resume: Vec<Resume>,
}

/// Where one of the statements around a `yield` had got to.
pub enum Resume {
    At(usize),
    Looping(Box<Cursor>),
    Delegating(Box<Delegation>),
}

/// A `yield from` that is under way. Its items pass up without the generator being entered again.
pub struct Delegation {
    pub cursor: Cursor,
    pub site: Option<usize>,
    pub names: Arc<[String]>,
    /// What the statement has to go on with once the cursor gives no more.
    pub end: Fallible<bool>,
}

impl Generator {
    pub fn new(code: Rc<Code>, variables: Vec<Value>) -> Self {
        Self { code, variables, resume: vec![] }
    }

    /// Its variables are the bottom of a stack of its own, so they need not be moved.
    #[inline(always)]
    pub fn run(&mut self, m: &mut Machine) -> Fallible<Flow> {
        if let Some(Resume::Delegating(delegation)) = self.resume.first_mut() {
            match m.deeper(|m| delegation.cursor.hand_over(m)) {
                Ok(true) => {
                    m.conclude_aside(delegation.site, &delegation.names, &self.variables);
                    return Ok(Flow::Yield);
                }
                end => delegation.end = end,
            }
        }
        std::mem::swap(&mut m.state.stack, &mut self.variables);
        std::mem::swap(&mut m.resume, &mut self.resume);
        let flow = m.enter(&self.code, 0);
        std::mem::swap(&mut m.resume, &mut self.resume);
        std::mem::swap(&mut m.state.stack, &mut self.variables);
        flow
    }
}
