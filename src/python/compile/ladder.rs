//! An `if` with its `elif`s, which runs as a loop however many there are.

use super::decision::Choice;
use super::statement::Start;
use super::{Compiler, Execute, Flow};
use crate::python::runtime::exception::Fallible;
use crate::python::runtime::machine::Machine;
use crate::python::tree::{Stmt, StmtKind};

pub(super) struct Ladder {
    rungs: Vec<(Start, Choice, Execute)>,
    otherwise: Option<Execute>,
}

impl Compiler<'_> {
    pub(super) fn ladder(&self, statement: &Stmt) -> Ladder {
        let (mut rungs, mut rest) = (vec![], std::slice::from_ref(statement));
        while let [rung @ Stmt { kind: StmtKind::If { test, then, otherwise }, .. }] = rest {
            rungs.push((Start::of(rung), self.decision(test, rung.site), self.block(then)));
            rest = otherwise;
        }
        Ladder { rungs, otherwise: (!rest.is_empty()).then(|| self.block(rest)) }
    }
}

impl Ladder {
    /// The first rung whose test holds, or the number of rungs.
    #[inline(always)]
    pub fn choose(&self, m: &mut Machine) -> Fallible<usize> {
        for (position, (start, test, _)) in self.rungs.iter().enumerate() {
            start.announce(m)?;
            if test.decide(m)? {
                return Ok(position);
            }
        }
        Ok(self.rungs.len())
    }

    #[inline(always)]
    pub fn run(&self, m: &mut Machine, chosen: usize) -> Fallible<Flow> {
        let block = self.rungs.get(chosen).map(|(.., block)| block).or(self.otherwise.as_ref());
        block.map_or(Ok(Flow::Next), |block| block(m))
    }
}
