//! Decisions, which report the value of each condition to the tracer.

use super::expression::Operand;
use super::{Compiler, Truth};
use crate::python::runtime::compare::compare;
use crate::python::runtime::exception::Fallible;
use crate::python::runtime::machine::Machine;
use crate::python::runtime::value::Value;
use crate::python::trace::{Comparison, Evaluation};
use crate::python::tree::{CmpOp, Decision, Expr, Test};
use std::sync::Arc;

pub(super) struct Choice {
    root: Node,
    site: Option<usize>,
    /// The statement that it heads.
    header: Option<usize>,
    names: Arc<[String]>,
    measures: bool,
}

enum Node {
    Condition(u32, Truth),
    Not(Box<Node>),
    Chain { stop_at: bool, operands: Vec<Node> },
}

impl Compiler<'_> {
    pub(super) fn decision(&self, decision: &Decision, header: Option<usize>) -> Choice {
        Choice {
            root: self.node(&decision.test),
            site: decision.site,
            header,
            names: self.locals.clone(),
            measures: self.measures,
        }
    }

    fn node(&self, test: &Test) -> Node {
        let chain = |stop_at, tests: &[Test]| Node::Chain {
            stop_at,
            operands: tests.iter().map(|t| self.node(t)).collect(),
        };
        match test {
            Test::Condition(index, Expr::Compare(first, links)) if self.measures => {
                let (index, first) = (*index, self.operand(first));
                let links: Vec<_> =
                    links.iter().map(|(operator, right)| (*operator, self.operand(right))).collect();
                Node::Condition(
                    1 << index,
                    Truth { shortcut: None, evaluate: Box::new(move |m| measure(m, index, &first, &links)) },
                )
            }
            Test::Condition(index, condition) => Node::Condition(1 << index, self.truth(condition)),
            Test::Not(inner) => Node::Not(Box::new(self.node(inner))),
            Test::And(operands) => chain(false, operands),
            Test::Or(operands) => chain(true, operands),
        }
    }
}

impl Choice {
    #[inline(always)]
    pub fn decide(&self, m: &mut Machine) -> Fallible<bool> {
        match &self.root {
            Node::Condition(_, only) if !self.measures && self.header != Some(m.replaced.0) => {
                only.get(m).map(|outcome| self.report(m, Evaluation::of_one(outcome)))
            }
            _ => self.evaluate(m).map(|evaluation| self.report(m, evaluation)),
        }
    }

    #[inline(always)]
    fn report(&self, m: &mut Machine, evaluation: Evaluation) -> bool {
        if let Some(site) = self.site {
            m.trace(&self.names, |tracer, frame| tracer.decision(site, evaluation, frame));
        }
        evaluation.outcome
    }

    #[inline(never)]
    fn evaluate(&self, m: &mut Machine) -> Fallible<Evaluation> {
        let mut evaluation = Evaluation::default();
        if let Some(value) = super::statement::replaced_header(m, self.header) {
            evaluation.outcome = m.truth(&value?)?;
            return Ok(evaluation);
        }
        let earlier = m.compared.len();
        let outcome = self.root.evaluate(m, &mut evaluation);
        if self.measures {
            if let (Some(tracer), Some(site), Ok(_)) = (&mut m.tracer, self.site, &outcome) {
                tracer.compared(site, &m.compared[earlier..]);
            }
            m.compared.truncate(earlier);
        }
        Ok(Evaluation { outcome: outcome?, ..evaluation })
    }
}

impl Node {
    #[inline(always)]
    fn evaluate(&self, m: &mut Machine, record: &mut Evaluation) -> Fallible<bool> {
        let Self::Condition(bit, condition) = self else { return self.combine(m, record) };
        let truth = condition.get(m)?;
        if record.evaluated & bit == 0 {
            record.evaluated |= bit;
            note(record, *bit, truth);
        }
        Ok(truth)
    }

    fn combine(&self, m: &mut Machine, record: &mut Evaluation) -> Fallible<bool> {
        match self {
            Self::Condition(..) => self.evaluate(m, record),
            Self::Not(inner) => Ok(!inner.evaluate(m, record)?),
            Self::Chain { stop_at, operands } => {
                for (position, operand) in operands.iter().enumerate() {
                    if operand.evaluate(m, record)? == *stop_at {
                        if m.probe_steps_left > 0 {
                            operands[position + 1..].iter().for_each(|skipped| skipped.probe(m, record));
                        }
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
            Self::Condition(bit, condition) => condition
                .quickly(m)
                .or_else(|| m.probe(&condition.evaluate))
                .into_iter()
                .for_each(|truth| note(record, *bit, truth)),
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

/// Evaluates a chain of comparisons and notes each link, those that Python skips too.
fn measure(m: &mut Machine, condition: usize, first: &Operand, links: &[(CmpOp, Operand)]) -> Fallible<bool> {
    let (mut left, mut all_hold) = (first.get(m)?, true);
    for (place, (operator, right)) in links.iter().enumerate() {
        let link = |m: &mut Machine| -> Fallible<(Value, bool)> {
            let right = right.get(m)?;
            compare(m, &left, *operator, &right).map(|holds| (right, holds))
        };
        let Some((right, holds)) = (if all_hold { Some(link(m)?) } else { m.probe(link) }) else { break };
        m.compared.push(Comparison {
            condition,
            link: place,
            left: (&left).into(),
            operator: *operator,
            right: (&right).into(),
            holds,
        });
        (left, all_hold) = (right, all_hold && holds);
    }
    Ok(all_hold)
}
