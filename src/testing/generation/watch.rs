//! Watching a run for the branches that it takes, and for where it comes closest to a target.

use super::Branch;
use super::approach::{Approach, Guard};
use super::distance::{Need, Rules};
use crate::python::{Comparison, Evaluation, Frame, Module, Tracer};

/// Where a run came closest to the target.
#[derive(Debug, Clone)]
pub struct Closest {
    pub guard: Guard,
    /// `None` where the run ended, or went elsewhere, before it could evaluate the guard.
    pub need: Option<Need>,
    /// Infinite where there is no `need`.
    pub distance: f64,
}

pub struct Watcher<'a> {
    module: &'a Module,
    approach: Option<&'a Approach>,
    rules: Rules<f64>,
    /// For each decision, whether it has been false, and whether true.
    taken: Vec<[bool; 2]>,
    comparisons: Vec<Comparison>,
    closest: Option<Closest>,
    /// The level of the latest guard, unless that was missed.
    passed: Option<usize>,
    /// The first visits to the closest guard: what each needed.
    pub visits: Vec<Need>,
    most_visits: usize,
}

impl Closest {
    pub fn is_a_hit(&self) -> bool {
        self.distance == 0.0
    }

    /// Lower is closer.
    pub fn rank(&self) -> (usize, f64) {
        (self.guard.level, self.distance)
    }
}

impl<'a> Watcher<'a> {
    /// It must watch a [`crate::python::Program::measuring`].
    pub fn new(
        module: &'a Module,
        approach: Option<&'a Approach>,
        rules: Rules<f64>,
        most_visits: usize,
    ) -> Self {
        let (taken, passed) = (vec![[false; 2]; module.decisions.len()], Some(usize::MAX));
        Self {
            module,
            approach,
            rules,
            taken,
            comparisons: vec![],
            closest: None,
            passed,
            visits: vec![],
            most_visits,
        }
    }

    pub fn taken(&self) -> impl Iterator<Item = Branch> {
        let every = (0..self.taken.len())
            .flat_map(|decision| [true, false].map(|outcome| Branch { decision, outcome }));
        every.filter(|branch| self.taken[branch.decision][usize::from(branch.outcome)])
    }

    /// `None` where there is no target.
    pub fn closest(&mut self) -> Option<Closest> {
        let unreached = self.passed.and_then(|level| self.approach?.next_guard(level));
        match (self.closest.take(), unreached) {
            (Some(closest), Some(next)) if closest.guard.level <= next.level => Some(closest),
            (_, Some(guard)) => {
                self.visits.clear();
                Some(Closest { guard, need: None, distance: f64::INFINITY })
            }
            (closest, None) => closest,
        }
    }

    /// The decision's guard, if a visit to it could still be the closest.
    fn rival(&self, decision: usize) -> Option<Guard> {
        let could_beat = |guard: &Guard| {
            self.closest
                .as_ref()
                .is_none_or(|closest| guard.level <= closest.guard.level && !closest.is_a_hit())
        };
        self.approach?.guard(decision).filter(could_beat)
    }
}

impl Tracer for Watcher<'_> {
    fn statement(&mut self, _: usize) {}

    fn finished(&mut self, _: usize, _: &Frame) {}

    fn compared(&mut self, site: usize, comparisons: &[Comparison]) {
        if self.rival(site).is_some() {
            comparisons.clone_into(&mut self.comparisons);
        }
    }

    fn decision(&mut self, site: usize, seen: Evaluation, _: &Frame) {
        self.taken[site][usize::from(seen.outcome)] = true;
        let Some(guard) = self.rival(site) else { return };
        let is_passed = seen.outcome == guard.wanted.outcome;
        self.passed = is_passed.then_some(guard.level);
        if is_passed && guard.level > 0 {
            return;
        }
        let need = Need::of(
            self.module.decisions[site].logic.as_ref(),
            guard.wanted.outcome,
            seen,
            &self.comparisons,
        );
        // A condition with effects can differ each time that it is written, so the outcome has the last word.
        let distance = match need.distance(&self.rules) {
            _ if is_passed => 0.0,
            0.0 => self.rules.k,
            distance => distance,
        };
        let (now, best) = ((guard.level, distance), self.closest.as_ref());
        let (is_closer, is_elsewhere) =
            (best.is_none_or(|best| now < best.rank()), best.is_some_and(|best| best.guard != guard));
        if is_closer && is_elsewhere {
            self.visits.clear();
        }
        if (is_closer || !is_elsewhere) && self.visits.len() < self.most_visits {
            self.visits.push(need.clone());
        }
        if is_closer {
            self.closest = Some(Closest { guard, need: Some(need), distance });
        }
    }

    fn wants_skipped_conditions(&self) -> bool {
        self.approach.is_some()
    }
}
