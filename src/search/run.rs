//! The one loop that runs an algorithm, and winding a run back.
//!
//! A run keeps a few numbers for each round and a few whole states. Any other round is replayed.

use super::problem::{Ledger, Problem};
use crate::base::dice::Dice;
use crate::base::work::Progress;
use std::sync::Arc;

/// Between this many checkpoints and twice as many are kept, as far as `CHECKPOINT_GENES` allows.
const CHECKPOINTS: usize = 256;
const CHECKPOINT_GENES: usize = 4_000_000;
pub const MAX_ROUNDS: usize = 5_000_000;

/// An algorithm defines its state and one round. Round 0 makes the starting point.
pub trait Algorithm: Send + Sync {
    type State: Clone + Default + Send + Sync;
    /// What happened in one round, for whoever watches.
    type Log: Default + Send + Sync;

    /// The least number of evaluations with which the round can be run.
    fn cost(&self, state: &Self::State, round: usize) -> usize;

    /// Runs one round. The log is filled only if there is one.
    fn advance(
        &self,
        state: &mut Self::State,
        context: &mut Context,
        log: Option<&mut Self::Log>,
    ) -> Result<Summary, String>;

    /// Whether no round from this one on could change anything.
    fn is_stuck(&self, _state: &Self::State, _round: usize) -> bool {
        false
    }

    /// How many genes the state holds.
    fn size(&self, state: &Self::State) -> usize;
}

pub struct Context<'a> {
    pub problem: &'a dyn Problem,
    pub round: usize,
    pub most_evaluations: usize,
    pub dice: &'a mut Dice,
    pub ledger: &'a mut Ledger,
}

/// Settings, each in force from its round on. The first is from round 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Schedule<S>(pub Vec<(usize, S)>);

impl<S> Schedule<S> {
    pub fn at(&self, round: usize) -> &S {
        &self.0[self.0.partition_point(|(from, _)| *from <= round).max(1) - 1].1
    }
}

/// How things stand after a round. With one solution in place of a population, `mean` is its fitness.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Summary {
    pub best: f64,
    pub mean: f64,
    /// From 0 to 1.
    pub diversity: f32,
    /// The evaluations so far, and the best fitness among them.
    pub evaluations: usize,
    pub record: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Budget {
    pub rounds: Option<usize>,
    pub evaluations: Option<usize>,
    pub target: Option<f64>,
    /// How many evaluations there is time for. A run that needs more fails.
    pub affordable: Option<usize>,
}

crate::named_choices! {
    StopReason { Generations "generations" Evaluations "evaluations" Target "target" Stuck "stuck" }
}

#[derive(Debug, Clone, PartialEq)]
pub struct History {
    pub rounds: Vec<Summary>,
    pub ledger: Ledger,
    pub stop_reason: StopReason,
}

pub struct Run<A: Algorithm> {
    pub algorithm: A,
    pub problem: Arc<dyn Problem>,
    pub history: History,
    /// The state before every `interval`th round.
    checkpoints: Vec<Checkpoint<A::State>>,
    interval: usize,
}

#[derive(Clone)]
pub struct Checkpoint<S> {
    pub state: S,
    pub ledger: Ledger,
    /// The round that comes next.
    pub round: usize,
    most_evaluations: usize,
    dice: Dice,
}

impl<A: Algorithm> Run<A> {
    pub fn new(
        algorithm: A,
        problem: Arc<dyn Problem>,
        budget: Budget,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self, String> {
        let [wanted, affordable] =
            [budget.evaluations, budget.affordable].map(|most| most.unwrap_or(usize::MAX));
        let mut now = Checkpoint::<A::State>::start(wanted.min(affordable.saturating_add(1)), seed);
        let (mut rounds, mut checkpoints, mut interval) = (vec![], vec![], 1);
        let stop_reason = loop {
            let has_started = now.round > 0;
            let next_total = now.ledger.evaluations + algorithm.cost(&now.state, now.round);
            if now.ledger.evaluations > affordable {
                return Err(format!(
                    "the search is still going after the {affordable} evaluations that there is time for"
                ));
            } else if has_started
                && budget
                    .target
                    .is_some_and(|target| !problem.goal().prefers(&target, &now.ledger.best.fitness))
            {
                break StopReason::Target;
            } else if algorithm.is_stuck(&now.state, now.round) {
                break StopReason::Stuck;
            } else if now.round > budget.rounds.unwrap_or(usize::MAX) {
                break StopReason::Generations;
            } else if next_total > wanted {
                break has_started
                    .then_some(StopReason::Evaluations)
                    .ok_or("`evaluations` is too small even to start the search")?;
            } else if now.round > MAX_ROUNDS {
                return Err(format!("the search is still going after {MAX_ROUNDS} moves or generations"));
            }
            if now.round.is_multiple_of(interval) {
                checkpoints.push(now.clone());
                let most = (CHECKPOINT_GENES / algorithm.size(&now.state).max(1)).clamp(2, CHECKPOINTS);
                if checkpoints.len() > 2 * most {
                    interval *= 2;
                    checkpoints.retain(|checkpoint| checkpoint.round.is_multiple_of(interval));
                }
            }
            let before = now.ledger.evaluations;
            rounds.push(now.advance(&algorithm, &*problem, None)?);
            progress.spend(problem.units(now.ledger.evaluations - before));
            let (done, total) = budget
                .rounds
                .map_or((now.ledger.evaluations, budget.evaluations), |most| (now.round, Some(most)));
            progress.report(done, total.unwrap_or(MAX_ROUNDS)).map_err(|_| "the search was stopped")?;
        };
        Ok(Self {
            algorithm,
            problem,
            history: History { rounds, ledger: now.ledger, stop_reason },
            checkpoints,
            interval,
        })
    }

    pub fn last_round(&self) -> usize {
        self.history.rounds.len() - 1
    }

    /// Plays a round again with a log, going on from `near` if that is closer than a checkpoint.
    /// Returns the state after it too.
    pub fn replay(
        &self,
        round: usize,
        near: Option<&Checkpoint<A::State>>,
    ) -> (A::Log, Checkpoint<A::State>) {
        let checkpoint = &self.checkpoints[(round / self.interval).min(self.checkpoints.len() - 1)];
        let mut now = near
            .filter(|near| (checkpoint.round..=round).contains(&near.round))
            .unwrap_or(checkpoint)
            .clone();
        let mut log = A::Log::default();
        // These rounds have all succeeded once, and they are deterministic.
        while now.round <= round
            && now.advance(&self.algorithm, &*self.problem, (now.round == round).then_some(&mut log)).is_ok()
        {
        }
        (log, now)
    }
}

impl<S: Default> Checkpoint<S> {
    pub(super) fn start(most_evaluations: usize, seed: u64) -> Self {
        Self {
            state: S::default(),
            ledger: Ledger::default(),
            round: 0,
            most_evaluations,
            dice: Dice::new(seed),
        }
    }

    pub(super) fn advance<A: Algorithm<State = S>>(
        &mut self,
        algorithm: &A,
        problem: &dyn Problem,
        log: Option<&mut A::Log>,
    ) -> Result<Summary, String> {
        let mut context = Context {
            problem,
            round: self.round,
            most_evaluations: self.most_evaluations,
            dice: &mut self.dice,
            ledger: &mut self.ledger,
        };
        let summary = algorithm.advance(&mut self.state, &mut context, log)?;
        self.round += 1;
        Ok(Summary { evaluations: self.ledger.evaluations, record: self.ledger.best.fitness, ..summary })
    }
}
