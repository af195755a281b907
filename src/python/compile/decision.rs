//! Decisions, which report the value of each condition to the tracer.

use super::{Compiler, Truth};
use crate::python::exception::Fallible;
use crate::python::machine::{Evaluation, Machine};
use crate::python::tree::{Decision, Test};

enum Node {
    Condition(u32, Truth),
    Not(Box<Node>),
    Chain { stop_at: bool, operands: Vec<Node> },
}

impl Compiler<'_> {
    pub(super) fn decision(&self, decision: &Decision) -> Truth {
        let (root, site, names) = (self.node(&decision.test), decision.site, self.locals.clone());
        Box::new(move |m| {
            let mut evaluation = Evaluation::default();
            evaluation.outcome = root.evaluate(m, &mut evaluation)?;
            if let Some(site) = site {
                m.trace(&names, |tracer, frame| tracer.decision(site, evaluation, frame));
            }
            Ok(evaluation.outcome)
        })
    }

    fn node(&self, test: &Test) -> Node {
        let chain = |stop_at, tests: &[Test]| Node::Chain {
            stop_at,
            operands: tests.iter().map(|t| self.node(t)).collect(),
        };
        match test {
            Test::Condition(index, condition) => Node::Condition(1 << index, self.truth(condition)),
            Test::Not(inner) => Node::Not(Box::new(self.node(inner))),
            Test::And(operands) => chain(false, operands),
            Test::Or(operands) => chain(true, operands),
        }
    }
}

impl Node {
    #[inline]
    fn evaluate(&self, m: &mut Machine, record: &mut Evaluation) -> Fallible<bool> {
        match self {
            Self::Condition(bit, condition) => {
                let truth = condition(m)?;
                if record.evaluated & bit == 0 {
                    record.evaluated |= bit;
                    note(record, *bit, truth);
                }
                Ok(truth)
            }
            Self::Not(inner) => Ok(!inner.evaluate(m, record)?),
            Self::Chain { stop_at, operands } => {
                for (position, operand) in operands.iter().enumerate() {
                    if operand.evaluate(m, record)? == *stop_at {
                        operands[position + 1..].iter().for_each(|skipped| skipped.probe(m, record));
                        return Ok(*stop_at);
                    }
                }
                Ok(!stop_at)
            }
        }
    }

    fn probe(&self, m: &mut Machine, record: &mut Evaluation) {
        match self {
            Self::Condition(bit, _) if record.known & bit != 0 => {}
            Self::Condition(bit, condition) => {
                m.probe(condition).into_iter().for_each(|truth| note(record, *bit, truth))
            }
            Self::Not(inner) => inner.probe(m, record),
            Self::Chain { operands, .. } => operands.iter().for_each(|operand| operand.probe(m, record)),
        }
    }
}

#[inline]
fn note(record: &mut Evaluation, bit: u32, truth: bool) {
    record.known |= bit;
    record.values = record.values & !bit | if truth { bit } else { 0 };
}
