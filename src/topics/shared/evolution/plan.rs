//! From the `[algorithm]` table, and the changes made on the way, to something that can be run.

use super::keys::{AlgorithmKeys, AlgorithmType, count_within};
use super::{Film, Screening, Subject};
use crate::base::ratio;
use crate::base::work::Progress;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::Shape;
use crate::search::Genome;
use crate::search::ga::{Ga, ScriptedMating, Settings};
use crate::search::local::{LocalSearch, Strategy};
use crate::search::problem::{Problem, Space};
use crate::search::run::{Budget, History, Run, Schedule};
use crate::search::variation::Operator;
use crate::topics::Reading;
use crate::topics::shared::operators::VariationKeys;
use std::sync::Arc;

pub const MAX_GENERATIONS: usize = 1_000_000;
/// The most genes that a whole run may make.
const MAX_WORK: usize = 100_000_000_000;

/// The most that evaluations² × candidates × genes may come to in adaptive random search.
const MAX_COMPARED: usize = 4_000_000_000;

#[derive(Clone)]
pub struct Plan {
    pub kind: AlgorithmType,
    pub engine: Engine,
    pub budget: Budget,
    /// The generation of each entry of `[[changes]]`, and what it changes. `None` where a file can have none.
    pub changes: Option<Vec<(usize, String)>>,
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
            changes.iter().map(|change| (change.generation.unwrap_or(1), change.changed())).collect()
        });
        let plan = Self { kind, engine, budget, changes };
        if plan.planned_evaluations().unwrap_or(0).saturating_mul(problem.space().genes()) > MAX_WORK {
            return Err(here(Fault::new(
                format!("this run would make more than {MAX_WORK} genes"),
                "lower `generations`, `evaluations` or `population`",
            )));
        }
        plan.check_comparisons(problem.space()).map_err(here)?;
        Ok(plan)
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

    /// Random search, as a baseline.
    pub fn random(evaluations: usize, target: Option<f64>) -> Self {
        let engine =
            Engine::Single(LocalSearch { strategies: Schedule(vec![(0, Strategy::Random)]), start: None });
        Self {
            kind: AlgorithmType::Random,
            engine,
            budget: Budget { rounds: None, evaluations: Some(evaluations), target },
            changes: None,
        }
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

fn initial(
    keys: &AlgorithmKeys,
    kind: AlgorithmType,
    subject: &(dyn Subject + 'static),
) -> Result<Option<Vec<Genome>>, Fault> {
    let genomes = match &keys.initial {
        None => return Ok(None),
        Some(Shape::Word(word)) if word.text == "greedy" => {
            subject.greedy().map(|order| vec![order]).ok_or_else(|| {
                Fault::new("this problem has no greedy solution to start from", "list individuals instead")
            })
        }
        Some(Shape::Word(word)) => subject.genome(&Shape::Word(word.clone())).map(|genome| vec![genome]),
        Some(Shape::List(members)) => {
            // `[3, 4]` may be two individuals or the genes of one, and for one solution it is the latter.
            let genes: Option<Vec<_>> = members
                .iter()
                .map(|member| if let Shape::Word(word) = member { Some(word.clone()) } else { None })
                .collect();
            let as_one = genes.map(|genes| subject.genome(&Shape::List(genes)).map(|genome| vec![genome]));
            let as_many = members
                .iter()
                .enumerate()
                .map(|(index, member)| subject.genome(member).map_err(|fault| fault.at(key![index])))
                .collect::<Result<Vec<_>, _>>();
            match (as_many, as_one) {
                (Err(_), Some(Ok(one))) => Ok(one),
                (Ok(many), _) if many.len() > 1 && !kind.has_a_population() => {
                    Err(Fault::new(format!("`{kind}` starts from one solution"), "give only one"))
                }
                (many, _) => many,
            }
        }
        Some(Shape::Table(never)) => match *never {},
    };
    genomes.map(Some).map_err(|fault| fault.at(key!["initial"]))
}

fn mating(
    keys: &VariationKeys,
    subject: &(dyn Subject + 'static),
    settings: &Settings,
) -> Result<ScriptedMating, Fault> {
    let [first, second] = &keys.parents[..] else {
        return Err(Fault::new("a scripted mating takes two parents", "write both genotypes in `parents`")
            .at(key!["parents"]));
    };
    let [first, second] =
        [first, second].map(|parent| subject.genome(parent).map_err(|fault| fault.at(key!["parents"])));
    let (first, second, problem) = (first?, second?, subject.problem());
    let (space, find) = (problem.space(), |at: usize, text: &str| subject.find(at, text));
    let named = |is_crossover: bool| keys.operator.filter(|operator| operator.is_crossover() == is_crossover);
    let (crossing, mutating) = (
        named(true).unwrap_or(settings.crossover.variation.operator),
        named(false).unwrap_or(settings.mutation.variation.operator),
    );
    let is_the_mutations =
        named(false).is_some_and(|operator| operator == Operator::Inversion || operator.needs_trees());
    let fill = keys.fill.or((crossing == Operator::Order).then_some(settings.crossover.variation.fill));
    let shared =
        VariationKeys { cuts: keys.cuts.clone(), nodes: keys.nodes.clone(), ..VariationKeys::default() };
    let (for_crossover, for_mutation) = if is_the_mutations {
        (VariationKeys::default(), shared)
    } else {
        (shared, VariationKeys::default())
    };
    let crossover =
        VariationKeys { mask: keys.mask.clone(), weight: keys.weight.clone(), fill, ..for_crossover };
    let mutation = VariationKeys {
        positions: keys.positions.clone(),
        genes: keys.genes.clone(),
        values: keys.values.clone(),
        ..for_mutation
    };
    let crosses = named(false).is_none() || crossover.cuts.is_some() || crossover.mask.is_some();
    let mut crossover =
        crosses.then(|| crossover.fixed(crossing, [&first, &second], space, &find)).transpose()?;
    // The mutation's `genes` are looked for in the child, so the crossover must be settled first.
    crossover
        .iter_mut()
        .for_each(|crossover| crossover.draw(&first, &second, space, &mut crate::base::dice::Dice::new(1)));
    let child = crossover.as_ref().map_or(first.clone(), |crossover| crossover.child([&first, &second], 0));
    let mutates =
        named(false).is_some() || keys.positions.is_some() || keys.genes.is_some() || keys.values.is_some();
    if mutates && keys.values.is_some() && (mutating == Operator::Creep || mutating.needs_trees()) {
        return Err(Fault::new(
            format!("a script cannot fix the values of `{mutating}`"),
            "give only where it mutates",
        )
        .at(key!["values"]));
    }
    let mutation = mutates.then(|| mutation.fixed(mutating, [&child; 2], space, &find)).transpose()?;
    Ok(ScriptedMating { parents: [first, second], crossover, mutation })
}
