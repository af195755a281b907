//! Loops, unrolled up to the bound.

use super::iteration::Source;
use super::{Jump, Machine, State, Value, Why};
use crate::python::tree::{Decision, Stmt, Target};
use crate::testing::solver::Term;
use crate::testing::symbolic::Event;

pub struct Loop<'a> {
    pub statement: &'a Stmt,
    pub head: Head<'a>,
    pub body: &'a [Stmt],
    pub otherwise: &'a [Stmt],
}

pub enum Head<'a> {
    While(&'a Decision),
    For { site: Option<usize>, target: &'a Target, source: Source },
}

impl<'a> Machine<'a> {
    pub(super) fn repeat(&mut self, the_loop: &Loop<'a>) {
        let (mark, line) = (self.exits.len(), the_loop.statement.line);
        let finished = match self.invariants.iter().find(|invariant| invariant.line == line) {
            _ if self.is_dead() => return,
            Some(invariant) => self.summarise(the_loop, invariant),
            None => self.unrolled(the_loop),
        };
        finished.into_iter().rev().for_each(|state| drop(self.join(state, None, Value::None, Value::None)));
        let breaks: Vec<_> = self.exits.extract_if(mark.., |exit| matches!(exit.jump, Jump::Break)).collect();
        self.block(the_loop.otherwise);
        breaks.into_iter().rev().for_each(|exit| drop(self.join(exit.state, None, Value::None, Value::None)));
    }

    /// The states in which the test fails. The current one is left dead.
    fn unrolled(&mut self, the_loop: &Loop<'a>) -> Vec<State> {
        let (mut finished, clauses) = (vec![], self.guide.as_ref().map(|guide| guide.clauses.len()));
        self.has_repeated = true;
        for turn in 0..=self.unroll {
            if turn >= 16 && turn.is_power_of_two() {
                self.prune();
            }
            if !self.proceeds(1) {
                break;
            }
            let site = the_loop.statement.site.filter(|_| turn > 0);
            site.into_iter().for_each(|site| self.observe(|_| Event::Statement(site), Term::TRUE));
            let turns = self.terms.constant(turn);
            finished.push(self.test_loop(the_loop, turns));
            if turn < self.unroll {
                self.take_turn(the_loop, turns);
            } else if !self.is_dead() {
                self.guide.iter_mut().for_each(|guide| guide.clauses_before_cut = clauses);
                self.stop(Why::Cut);
            }
        }
        finished
    }

    /// Goes on where the loop does after this many turns, and gives the state where it does not.
    pub(super) fn test_loop(&mut self, the_loop: &Loop<'a>, turns: Term) -> State {
        self.line = the_loop.statement.line;
        let goes_on = match &the_loop.head {
            Head::While(test) => self.decision(test),
            Head::For { site, source, .. } => {
                let has_more = self.has(source, turns);
                self.note(None, &Value::Bool(has_more));
                self.branch(has_more, *site)
            }
        };
        self.keep_only(goes_on)
    }

    pub(super) fn take_turn(&mut self, the_loop: &Loop<'a>, turns: Term) {
        let mark = self.exits.len();
        if let Head::For { target, source, .. } = &the_loop.head {
            let item = self.at(source, turns);
            self.assign(target, item);
        }
        self.block(the_loop.body);
        self.take_up(mark, Value::None, |jump| matches!(jump, Jump::Continue));
    }
}
