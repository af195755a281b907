//! Following one input through the decisions, and noting the clause that each one adds.

use super::Machine;
use crate::testing::solver::{Model, Term};
use std::collections::HashSet;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// A decision, or one of its conditions.
    Decision { site: usize, condition: Option<usize> },
    /// Something that raises this exception if the clause holds.
    Raise(&'static str),
    /// Whether an operand that `and`, `or` or a comprehension may skip was reached.
    Reached,
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub term: Term,
    pub holds: bool,
    pub line: usize,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Guide {
    pub model: Model,
    /// Whether each condition of a decision is a clause of its own.
    pub splits_conditions: bool,
    pub clauses: Vec<Clause>,
    /// Where the run raised, caught or not.
    pub raises: Vec<(usize, &'static str)>,
    /// The lines on which a value was made concrete, with what forced that.
    pub concretised: Vec<(usize, String)>,
    /// If a loop was cut, how many clauses came before it.
    pub clauses_before_cut: Option<usize>,
    facts: HashSet<Term>,
    pub(super) epoch: usize,
}

impl Guide {
    pub fn new(model: Model, splits_conditions: bool) -> Self {
        Self { model, splits_conditions, ..Self::default() }
    }
}

impl Machine<'_> {
    /// The truth of a term, where the guard or an earlier clause states it.
    pub(super) fn knows(&mut self, term: Term) -> Option<bool> {
        self.terms.decides(self.state.guard, term).or_else(|| self.fact(term))
    }

    fn fact(&mut self, term: Term) -> Option<bool> {
        let facts = &self.guide.as_ref()?.facts;
        if facts.contains(&term) {
            Some(true)
        } else {
            facts.contains(&self.terms.not(term)).then_some(false)
        }
    }

    /// How the guide's input makes the term come out.
    fn follow(&mut self, term: Term, origin: Origin) -> bool {
        let is_shown = matches!(origin, Origin::Decision { .. });
        if let Some(truth) = term.as_truth().or_else(|| self.fact(term).filter(|_| !is_shown)) {
            return truth;
        }
        let Some(guide) = &mut self.guide else { return true };
        let holds = guide.model.holds(&self.terms, term);
        let fact = if holds { term } else { self.terms.not(term) };
        guide.facts.extend(self.terms.conjuncts(fact).into_iter().chain([fact]));
        guide.clauses.push(Clause { term, holds, line: self.line, origin });
        holds
    }

    /// The input is known to be here, so every state that waits to be joined is off its path.
    fn commit(&mut self) {
        if let Some(guide) = &mut self.guide {
            guide.epoch += 1;
            (self.state.guard, self.state.epoch) = (Term::TRUE, guide.epoch);
        }
    }

    /// Inside an operand that may be skipped, finds out whether the guide's input gets here.
    pub(super) fn settle(&mut self) {
        if self.guide.is_some() && !self.is_dead() && self.state.guard != Term::TRUE {
            if self.follow(self.state.guard, Origin::Reached) {
                self.commit()
            } else {
                self.assume(Term::FALSE)
            }
        }
    }

    /// With a guide, the outcome of a decision. Without one, its condition.
    pub(super) fn decide(&mut self, term: Term, site: Option<usize>, condition: Option<usize>) -> Term {
        let Some(site) = site.filter(|_| self.guide.is_some()) else { return term };
        self.settle();
        Term::truth(!self.is_dead() && self.follow(term, Origin::Decision { site, condition }))
    }

    pub(super) fn guided_raise(&mut self, condition: Term, class: &'static str) -> bool {
        let term = self.terms.and(self.state.guard, condition);
        let raises = self.follow(term, Origin::Raise(class));
        if raises {
            self.commit();
            self.guide.iter_mut().for_each(|guide| guide.raises.push((self.line, class)));
        }
        raises
    }
}
