//! Watching for a sequence of statements and decisions.

use super::Machine;
use crate::testing::solver::Term;
use crate::testing::symbolic::Event;

/// A sequence of events, and the guards under which it has occurred.
pub struct Watch<'a> {
    pub events: &'a [Event],
    pub hears: &'a dyn Fn(Event) -> bool,
    pub from_start: bool,
    pub hits: Vec<Term>,
}

impl<'a> Machine<'a> {
    pub(super) fn observe(&mut self, event: impl Fn(bool) -> Event, outcome: Term) {
        let is_live = !self.is_dead();
        let Some(watch) = self.watch.as_mut().filter(|watch| is_live && (watch.hears)(event(true))) else {
            return;
        };
        let mut matched = vec![Term::truth(!watch.from_start)];
        for (&wanted, &so_far) in watch.events.iter().zip(&self.state.matched) {
            let occurs = self.terms.either(
                outcome,
                Term::truth(wanted == event(true)),
                Term::truth(wanted == event(false)),
            );
            matched.push(self.terms.and(so_far, occurs));
        }
        watch.hits.extend(matched.pop().map(|whole| self.terms.and(self.state.guard, whole)));
        self.state.matched = matched;
    }

    pub fn start_watching(&mut self, watch: Watch<'a>) {
        self.state.matched = (0..watch.events.len()).map(|length| Term::truth(length == 0)).collect();
        self.watch = Some(watch);
    }
}
