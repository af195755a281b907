//! How long a run would take, worked out before it starts. Effort is in the units of [`Problem::effort`].

use super::{AlgorithmType, Engine, Plan};
use crate::notation::fault::Fault;
use crate::search::ga::{Ga, Settings};
use crate::search::local::{Ascent, Strategy};
use crate::search::neighbourhood::Neighbourhood;
use crate::search::problem::{MAX_EFFORT, Problem, Space};
use crate::search::replacement::Policy;
use crate::search::selection::Method;
use crate::search::variation::Operator;

/// The most that evaluations² × candidates × genes may come to in adaptive random search.
const MAX_COMPARED: usize = 4_000_000_000;

impl Plan {
    /// Gives it its share of an exercise's time, as one of so many `runs`. It is refused here if it
    /// is sure to need more, and otherwise it fails once it does.
    pub fn within_limits(mut self, problem: &dyn Problem, runs: usize) -> Result<Self, Fault> {
        self.check_comparisons(problem.space())?;
        let affordable = (MAX_EFFORT / self.effort(problem) as u64) as usize / runs;
        let needed = self.fewest_evaluations(problem);
        if needed > affordable {
            let shared = if runs > 1 { format!(" in each of {runs} runs") } else { String::new() };
            return Err(Fault::new(
                format!(
                    "this run needs at least {needed} evaluations, and there is time for {affordable}{shared}"
                ),
                "lower `generations`, `evaluations` or `population`, or make the problem smaller",
            ));
        }
        self.budget.affordable = Some(affordable);
        Ok(self)
    }

    /// What the budget comes to, where that is known before the run.
    pub fn planned_evaluations(&self) -> Option<usize> {
        let by_rounds = self.budget.rounds.and_then(|rounds| match &self.engine {
            Engine::Population(Ga { settings, .. }) => {
                let brood = |round: usize| {
                    settings.at(round).replacement.brood(
                        if round == 0 { 0 } else { settings.at(round - 1).population },
                        settings.at(round).population,
                    )
                };
                Some((0..=rounds).map(brood).sum())
            }
            Engine::Single(_) => matches!(
                self.kind,
                AlgorithmType::Random | AlgorithmType::AdaptiveRandom | AlgorithmType::Annealing
            )
            .then_some(rounds + 1),
        });
        by_rounds.into_iter().chain(self.budget.evaluations).min()
    }

    fn fewest_evaluations(&self, problem: &dyn Problem) -> usize {
        let rounds = self.budget.rounds.unwrap_or(usize::MAX);
        let neighbours = Neighbourhood::of(problem).fewest();
        let strategy =
            if let Engine::Single(search) = &self.engine { Some(search.strategies.at(1)) } else { None };
        let fewest = match strategy {
            _ if self.budget.target.is_some() => 0,
            Some(Strategy::Climb { ascent: Ascent::Steepest, .. }) => rounds.min(1) * neighbours,
            Some(Strategy::Climb { .. } | Strategy::Alternate { .. }) => 0,
            Some(Strategy::Tabu { tenure }) => rounds.saturating_mul(neighbours.saturating_sub(*tenure)),
            _ => self.planned_evaluations().unwrap_or(0),
        };
        fewest.min(self.budget.evaluations.unwrap_or(usize::MAX))
    }

    /// Of one evaluation and the search's own work for it, under the costliest settings of the run.
    fn effort(&self, problem: &dyn Problem) -> usize {
        let genes = problem.space().genes();
        let own = match &self.engine {
            Engine::Population(ga) => {
                let stages =
                    ga.settings.0.iter().map(|(_, settings)| breeding(settings, genes, ga.is_pareto));
                // The objectives take a second look at each individual.
                stages.max().unwrap_or(0) + usize::from(ga.is_pareto) * problem.effort()
            }
            Engine::Single(search) => {
                let rounds = self.budget.rounds.unwrap_or(usize::MAX);
                let moving = |&(_, strategy): &(usize, Strategy)| match strategy {
                    Strategy::Climb { ascent: Ascent::Steepest | Ascent::First, .. } => 50 + genes / 4,
                    Strategy::Tabu { tenure } => 50 + genes / 4 + tenure.min(rounds / 2) * (4 + genes / 32),
                    _ => 400 + 3 * genes,
                };
                search.strategies.0.iter().map(moving).max().unwrap_or(0)
            }
        };
        own + problem.effort()
    }

    /// Adaptive random search compares each candidate with every earlier point.
    fn check_comparisons(&self, space: &Space) -> Result<(), Fault> {
        let Engine::Single(search) = &self.engine else { return Ok(()) };
        let drawn = search.strategies.0.iter().filter_map(|(_, strategy)| match strategy {
            Strategy::Adaptive { candidates } => Some(candidates),
            _ => None,
        });
        match drawn.max().map(|candidates| (MAX_COMPARED / candidates / space.genes()).isqrt()) {
            Some(most) if self.planned_evaluations().is_some_and(|planned| planned > most) => {
                Err(Fault::new(
                    format!("adaptive random search can try at most {most} points here"),
                    "set `evaluations` no higher than that, or lower `candidates`",
                ))
            }
            _ => Ok(()),
        }
    }
}

/// The effort of one child, with its share of what a generation spends on every member.
fn breeding(settings: &Settings, genes: usize, is_pareto: bool) -> usize {
    let Settings { population, selection, crossover, replacement, .. } = settings;
    let (choosing, is_sorted) = match selection.method {
        Method::Tournament if selection.with_replacement => (4 * selection.size, false),
        Method::Tournament => (selection.size * (4 + 2 * selection.size), false),
        _ => (0, true),
    };
    let ranking = match is_sorted || replacement.policy == Policy::Pool {
        _ if is_pareto => 800,
        true => 250,
        false => 30,
    };
    let varying = genes * if crossover.variation.operator == Operator::Order { 1 } else { 4 };
    let generation = 600 + population * (ranking + genes / 4);
    50 + choosing + varying + generation / replacement.brood(*population, *population)
}
