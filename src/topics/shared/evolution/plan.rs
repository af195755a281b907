//! From the `[algorithm]` table, and the changes made on the way, to something that can be run.

use super::keys::{AlgorithmKeys, AlgorithmType, count_within};
use super::start::{initial, mating};
use super::{Film, Screening, Subject};
use crate::base::ratio;
use crate::base::work::Progress;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::Shape;
use crate::search::Genome;
use crate::search::ga::Ga;
use crate::search::local::{LocalSearch, Strategy};
use crate::search::problem::{Problem, Space};
use crate::search::run::{Budget, History, Run, Schedule};
use crate::topics::Reading;
use std::sync::Arc;

pub const MAX_GENERATIONS: usize = 1_000_000;

#[derive(Clone)]
pub struct Plan {
    pub kind: AlgorithmType,
    pub engine: Engine,
    pub budget: Budget,
    /// The generation of each entry of `[[changes]]`, and what it changes. `None` where a file can have none.
    pub changes: Option<Vec<(usize, String)>>,
    /// The keys in which its rivals differ. A `name` says how it stands on those, and goes if they change.
    pub contested: Vec<&'static str>,
}

#[derive(Clone)]
pub enum Engine {
    Population(Ga),
    Single(LocalSearch),
}

pub enum Filmed {
    Population(Arc<Film<Ga>>),
    Single(Arc<Film<LocalSearch>>),
}

impl Filmed {
    pub fn screening(&self) -> Arc<dyn Screening> {
        match self {
            Self::Population(film) => film.clone(),
            Self::Single(film) => film.clone(),
        }
    }
}

/// What suits a problem where the file does not say.
#[derive(Clone, Default)]
pub struct Defaults {
    pub population: Option<usize>,
    pub generations: Option<usize>,
    pub target: Option<f64>,
    pub initial: Vec<Genome>,
}

impl Plan {
    /// `place` is the key of the table in the file.
    pub fn read(
        keys: &AlgorithmKeys,
        place: Vec<String>,
        changes: Option<&[AlgorithmKeys]>,
        subject: &(dyn Subject + 'static),
        defaults: &Defaults,
    ) -> Result<Self, Fault> {
        let here = |fault: Fault| fault.at(place.clone());
        let (kind, problem) = (keys.kind.unwrap_or(AlgorithmType::Ga), subject.problem());
        check_fit(kind, &*problem).and_then(|()| keys.check_use(kind, false)).map_err(here)?;
        let initial = initial(keys, kind, subject).map_err(here)?.unwrap_or_else(|| defaults.initial.clone());
        let listed = matches!(keys.initial, Some(Shape::List(_)))
            .then_some(initial.len())
            .filter(|&members| members > 1);
        let population =
            listed.or(defaults.population).unwrap_or(if kind == AlgorithmType::Gp { 100 } else { 20 });
        let rounds = keys
            .generations
            .map(|most| count_within("generations", most, 0, MAX_GENERATIONS))
            .transpose()
            .map_err(here)?;
        let budget = Budget {
            rounds: rounds.or(keys
                .evaluations
                .is_none()
                .then_some(defaults.generations.unwrap_or(kind.usual_rounds()))),
            evaluations: keys.evaluations,
            target: keys.target.as_ref().map(|target| ratio::float(&target.0)).or(defaults.target),
            affordable: None,
        };
        let mut stages = vec![(0, keys.clone(), place.clone())];
        let mut in_order: Vec<(usize, &AlgorithmKeys)> =
            changes.unwrap_or_default().iter().enumerate().collect();
        in_order.sort_by_key(|(_, change)| change.generation);
        for (index, change) in in_order {
            change.check_use(kind, true).map_err(|fault| fault.at(key!["changes", index]))?;
            let so_far = &stages[stages.len() - 1].1;
            stages.push((
                change.generation.unwrap_or(1),
                change.clone().over(so_far),
                key!["changes", index],
            ));
        }
        let engine = if kind.has_a_population() {
            let settings = schedule(&stages, |keys| keys.settings(kind, &*problem, population))?;
            if listed.is_some_and(|members| members > settings.at(0).population) {
                let cause = format!(
                    "`initial` has {} individuals, but the population is {}",
                    initial.len(),
                    settings.at(0).population
                );
                return Err(here(Fault::new(cause, "raise `population`, or list fewer").at(key!["initial"])));
            }
            let script = keys.script.iter().enumerate().map(|(index, keys)| {
                mating(keys, subject, settings.at(1)).map_err(|fault| here(fault.at(key!["script", index])))
            });
            Engine::Population(Ga {
                script: script.collect::<Result<_, _>>()?,
                settings,
                initial,
                is_pareto: kind == AlgorithmType::Nsga2,
            })
        } else {
            let moves = budget.rounds.or(budget.evaluations).unwrap_or(1);
            Engine::Single(LocalSearch {
                strategies: schedule(&stages, |keys| keys.strategy(kind, moves))?,
                start: initial.into_iter().next(),
            })
        };
        let changes = changes.map(|changes| {
            changes.iter().map(|change| (change.generation.unwrap_or(1), change.given().join(", "))).collect()
        });
        Self { kind, engine, budget, changes, contested: vec![] }.within_limits(&*problem, 1).map_err(here)
    }

    /// Random search, as a baseline.
    pub fn random(evaluations: usize, target: Option<f64>) -> Self {
        let engine =
            Engine::Single(LocalSearch { strategies: Schedule(vec![(0, Strategy::Random)]), start: None });
        Self {
            kind: AlgorithmType::Random,
            engine,
            budget: Budget { evaluations: Some(evaluations), target, ..Budget::default() },
            changes: None,
            contested: vec![],
        }
    }

    /// Runs it in a way that can be wound back and watched.
    pub fn film(&self, subject: Arc<dyn Subject>, reading: &Reading) -> Result<Filmed, Fault> {
        Ok(match self.engine.clone() {
            Engine::Population(ga) => Filmed::Population(Arc::new(Film::new(ga, self, subject, reading)?)),
            Engine::Single(search) => Filmed::Single(Arc::new(Film::new(search, self, subject, reading)?)),
        })
    }

    pub fn history(
        &self,
        problem: Arc<dyn Problem>,
        seed: u64,
        progress: &Progress,
    ) -> Result<History, String> {
        match self.engine.clone() {
            Engine::Population(ga) => {
                Run::new(ga, problem, self.budget, seed, progress).map(|run| run.history)
            }
            Engine::Single(search) => {
                Run::new(search, problem, self.budget, seed, progress).map(|run| run.history)
            }
        }
    }
}

type Stage = (usize, AlgorithmKeys, Vec<String>);

fn schedule<S>(
    stages: &[Stage],
    read: impl Fn(&AlgorithmKeys) -> Result<S, Fault>,
) -> Result<Schedule<S>, Fault> {
    let stage = |(from, keys, place): &Stage| {
        read(keys).map(|settings| (*from, settings)).map_err(|fault| fault.at(place.clone()))
    };
    stages.iter().map(stage).collect::<Result<_, _>>().map(Schedule)
}

fn check_fit(kind: AlgorithmType, problem: &dyn Problem) -> Result<(), Fault> {
    let (has_trees, sample) = (
        matches!(problem.space(), Space::Trees(_)),
        problem.space().random(&mut crate::base::dice::Dice::new(1)),
    );
    let (cause, remedy) = match kind {
        AlgorithmType::Gp if !has_trees => {
            ("evolves trees, and this problem has none", "use `ga`, or a `regression` problem")
        }
        AlgorithmType::Gp | AlgorithmType::Random => return Ok(()),
        _ if has_trees => ("cannot search the trees of a regression", "use `gp` or `random`"),
        AlgorithmType::Avm | AlgorithmType::AdaptiveRandom
            if !matches!(problem.space(), Space::Ranges(_)) =>
        {
            ("needs genes that are numbers", "use another algorithm, or a `function` problem")
        }
        AlgorithmType::Nsga2 if problem.objectives(&sample).is_none() => {
            ("needs two objectives, and this problem has one", "use `ga`, or a `minimisation` problem")
        }
        _ => return Ok(()),
    };
    Err(Fault::new(format!("`{kind}` {cause}"), remedy).at(key!["type"]))
}
