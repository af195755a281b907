//! A run that makes its steps on demand, and a place in it.

use super::Step;
use super::knob::Knob;

pub trait Animation: Send + Sync {
    /// What one round is called, such as "generation".
    fn unit(&self) -> &'static str;
    fn phases(&self) -> &[&'static str];
    fn last_round(&self) -> usize;
    /// How many operations each phase of a round shows. Some may have none, but never all.
    fn outline(&self, round: usize) -> Vec<usize>;
    fn scene(&self, moment: Moment) -> Step;

    /// Knobs that change the run from the next round on, and leave the earlier ones as they were.
    fn live_knobs(&self, _round: usize) -> Vec<Knob> {
        vec![]
    }

    /// Where the best individual of a round came from.
    fn ancestry(&self, _round: usize) -> Option<Step> {
        None
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub round: usize,
    pub phase: usize,
    pub operation: usize,
}

/// How far one step goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stride {
    Operation,
    Phase,
    Round,
}

impl Moment {
    /// Beyond the end of any run.
    pub const END: Self = Self { round: usize::MAX, phase: 0, operation: 0 };

    /// This moment, or the nearest that a changed run still has.
    pub fn within(self, run: &dyn Animation) -> Self {
        let stops = Self::stops(self.round.min(run.last_round()), Stride::Operation, run);
        stops.iter().rfind(|&&stop| stop <= self).or(stops.first()).copied().unwrap_or_default()
    }

    pub fn next(self, stride: Stride, run: &dyn Animation) -> Option<Self> {
        let mut rounds = self.round..=(self.round + 1).min(run.last_round());
        rounds.find_map(|round| Self::stops(round, stride, run).into_iter().find(|&stop| stop > self))
    }

    pub fn previous(self, stride: Stride, run: &dyn Animation) -> Option<Self> {
        let mut rounds = (self.round.saturating_sub(1)..=self.round).rev();
        rounds.find_map(|round| Self::stops(round, stride, run).into_iter().rfind(|&stop| stop < self))
    }

    /// Where a stride rests within a round: after each operation, each phase, or all of it.
    fn stops(round: usize, stride: Stride, run: &dyn Animation) -> Vec<Self> {
        let phases = run.outline(round).into_iter().enumerate().filter(|(_, operations)| *operations > 0);
        let mut stops: Vec<Self> = phases
            .flat_map(|(phase, operations)| {
                let first = if stride == Stride::Operation { 0 } else { operations - 1 };
                (first..operations).map(move |operation| Self { round, phase, operation })
            })
            .collect();
        if stride == Stride::Round {
            stops.drain(..stops.len().saturating_sub(1));
        }
        stops
    }
}
