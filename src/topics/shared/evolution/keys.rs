//! The `[algorithm]` table, and the settings that its keys stand for.

use super::operator_keys::{Nested, OperatorKeys, SelectionKeys, merge};
use crate::base::ratio::{self, Ratio, whole};
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::{Exact, Never, Sequence, Shape};
use crate::search::ga::Settings;
use crate::search::local::{Ascent, Strategy};
use crate::search::problem::Problem;
use crate::search::replacement::{Policy, Replacement};
use crate::topics::shared::operators::VariationKeys;
use crate::topics::shared::policies::PolicyKeys;
use num_traits::Signed;
use schemars::JsonSchema;
use serde::Deserialize;

pub const MAX_POPULATION: usize = 100_000;
pub const MAX_CANDIDATES: usize = 100;
/// The most genes in one population.
const MAX_GENES: usize = 5_000_000;

crate::named_choices! {
    AlgorithmType {
        Ga "ga" HillClimbing "hill-climbing" Annealing "annealing" Tabu "tabu" Random "random" Gp "gp" Nsga2 "nsga2"
        Avm "avm" AdaptiveRandom "adaptive-random"
    }
}

impl AlgorithmType {
    pub fn has_a_population(self) -> bool {
        matches!(self, Self::Ga | Self::Gp | Self::Nsga2)
    }

    /// What one round is called.
    pub fn unit(self) -> &'static str {
        if self.has_a_population() { "generation" } else { "move" }
    }

    pub fn usual_rounds(self) -> usize {
        match self {
            Self::Ga | Self::Gp | Self::Nsga2 => 50,
            Self::Tabu => 200,
            Self::Annealing | Self::Random | Self::AdaptiveRandom => 2000,
            // It ends by getting stuck.
            Self::HillClimbing | Self::Avm => 100_000,
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AlgorithmKeys {
    #[serde(rename = "type")]
    pub kind: Option<AlgorithmType>,
    /// In [[changes]]: the first generation or move with these keys.
    pub generation: Option<usize>,
    population: Option<usize>,
    /// Stop after this many generations, or moves.
    pub generations: Option<usize>,
    /// Stop before this many fitness evaluations would be exceeded.
    pub evaluations: Option<usize>,
    /// Stop once an individual is this good.
    pub target: Option<Exact>,
    selection: Option<Shape<Never, SelectionKeys>>,
    crossover: Option<Shape<Never, OperatorKeys>>,
    mutation: Option<Shape<Never, OperatorKeys>>,
    replacement: Option<Shape<Never, PolicyKeys>>,
    /// For hill climbing. The default is steepest.
    ascent: Option<Ascent>,
    /// For hill climbing and AVM: how often it starts again when it is stuck. The default is 0.
    pub restarts: Option<usize>,
    /// For adaptive random search: how many points it chooses from. The default is 10.
    candidates: Option<usize>,
    /// For tabu search: how many solutions it remembers. The default is 7.
    tenure: Option<usize>,
    /// For annealing. The default is twice the first loss that it meets.
    temperature: Option<Exact>,
    /// For annealing: what each move multiplies the temperature by.
    cooling: Option<Exact>,
    /// The first individuals or the starting point; "greedy" seeds a prioritisation run. The rest are random.
    pub initial: Option<Shape<Sequence, Never>>,
    /// The first matings: `parents`, then `cuts` or `mask`, and `positions` and `values` to mutate the first child.
    #[serde(default)]
    pub script: Vec<VariationKeys>,
}

pub fn within(key: &str, value: &Option<Exact>, low: usize, high: usize) -> Result<Option<Ratio>, Fault> {
    match value {
        Some(Exact(value)) if !(whole(low)..=whole(high)).contains(value) => Err(Fault::new(
            format!("`{key}` is {}", ratio::decimal(value)),
            format!("give a number from {low} to {high}"),
        )
        .at(key![key])),
        _ => Ok(value.clone().map(|exact| exact.0)),
    }
}

pub fn count_within(key: &str, value: usize, low: usize, high: usize) -> Result<usize, Fault> {
    within(key, &Some(Exact(whole(value))), low, high).map(|_| value)
}

impl AlgorithmKeys {
    /// Each key that only some algorithms take, whether it is given, and who takes it.
    fn uses(&self) -> [(&'static str, bool, &'static [AlgorithmType]); 12] {
        use AlgorithmType::{AdaptiveRandom, Annealing, Avm, Ga, Gp, HillClimbing, Nsga2, Tabu};
        const BREEDERS: &[AlgorithmType] = &[Ga, Gp, Nsga2];
        [
            ("population", self.population.is_some(), BREEDERS),
            ("selection", self.selection.is_some(), BREEDERS),
            ("crossover", self.crossover.is_some(), BREEDERS),
            ("mutation", self.mutation.is_some(), BREEDERS),
            ("replacement", self.replacement.is_some(), BREEDERS),
            ("script", !self.script.is_empty(), BREEDERS),
            ("ascent", self.ascent.is_some(), &[HillClimbing]),
            ("restarts", self.restarts.is_some(), &[HillClimbing, Avm]),
            ("candidates", self.candidates.is_some(), &[AdaptiveRandom]),
            ("tenure", self.tenure.is_some(), &[Tabu]),
            ("temperature", self.temperature.is_some(), &[Annealing]),
            ("cooling", self.cooling.is_some(), &[Annealing]),
        ]
    }

    /// Refuses a key that would have no effect.
    pub fn check_use(&self, kind: AlgorithmType, is_a_change: bool) -> Result<(), Fault> {
        let is_fixed = self.kind.is_some()
            || self.generations.is_some()
            || self.evaluations.is_some()
            || self.target.is_some()
            || self.initial.is_some()
            || !self.script.is_empty();
        match self.uses().into_iter().find(|(_, is_given, takers)| *is_given && !takers.contains(&kind)) {
            Some((key, ..)) => Err(Fault::new(
                format!("`{kind}` has no use for `{key}`"),
                "remove the key, or change the `type`",
            )
            .at(key![key])),
            None if is_a_change && self.generation.is_none_or(|from| from == 0) => {
                Err(Fault::new("a change needs a `generation` of 1 or more", "say when it is made"))
            }
            None if is_a_change && is_fixed => Err(Fault::new(
                "a run's type, start and budget cannot change on the way",
                "set them under [algorithm]",
            )),
            None if !is_a_change && self.generation.is_some() => {
                Err(Fault::new("`generation` belongs in [[changes]]", "did you mean `generations`?")
                    .at(key!["generation"]))
            }
            None => Ok(()),
        }
    }

    /// The names of the keys that a change or a rival sets.
    pub fn given(&self) -> Vec<&'static str> {
        self.uses().into_iter().filter(|(_, is_given, _)| *is_given).map(|(key, ..)| key).collect()
    }

    /// These keys, and where they are silent those of `base` that their own algorithm takes.
    pub fn over(self, base: &Self) -> Self {
        let kind = self.kind.or(base.kind);
        let is_kin = kind == base.kind
            || kind
                .zip(base.kind)
                .is_some_and(|(own, other)| own.has_a_population() && other.has_a_population());
        let (target, base) =
            (self.target.or(base.target.clone()), if is_kin { base.clone() } else { Self::default() });
        Self {
            kind,
            target,
            population: self.population.or(base.population),
            selection: merge(self.selection, &base.selection),
            crossover: merge(self.crossover, &base.crossover),
            mutation: merge(self.mutation, &base.mutation),
            replacement: merge(self.replacement, &base.replacement),
            ascent: self.ascent.or(base.ascent),
            restarts: self.restarts.or(base.restarts),
            candidates: self.candidates.or(base.candidates),
            tenure: self.tenure.or(base.tenure),
            temperature: self.temperature.or(base.temperature),
            cooling: self.cooling.or(base.cooling),
            initial: self.initial.or(base.initial),
            ..self
        }
    }

    pub fn settings(
        &self,
        kind: AlgorithmType,
        problem: &dyn Problem,
        usual_population: usize,
    ) -> Result<Settings, Fault> {
        let population =
            count_within("population", self.population.unwrap_or(usual_population), 2, MAX_POPULATION)?;
        let genes = problem.space().genes();
        if population * genes > MAX_GENES {
            let cause =
                format!("{population} individuals of {genes} genes are more than {MAX_GENES} genes in all");
            let remedy = format!("give a population of at most {}", MAX_GENES / genes);
            return Err(Fault::new(cause, remedy).at(key!["population"]));
        }
        let usual = SelectionKeys::tournament((kind == AlgorithmType::Gp).then_some(population.min(4)));
        let selection = SelectionKeys::of(self.selection.as_ref())
            .and_then(|keys| keys.unwrap_or_default().over(usual).read(population));
        let usual = Replacement {
            policy: if kind == AlgorithmType::Nsga2 { Policy::Pool } else { Policy::Elitism },
            elites: 1,
            replace: 1,
        };
        let replacement = self
            .replacement
            .as_ref()
            .map_or(Ok(usual), |written| PolicyKeys::read(written, usual, population))
            .map_err(|fault| fault.at(key!["replacement"]))?;
        if replacement.brood(population, population) == 0 {
            return Err(Fault::new(
                "this policy lets no offspring in, so nothing could evolve",
                "keep fewer elites, or replace at least one parent",
            )
            .at(key!["replacement"]));
        }
        Ok(Settings {
            population,
            selection: selection.map_err(|fault| fault.at(key!["selection"]))?.map(ratio::float),
            crossover: OperatorKeys::read(self.crossover.as_ref(), true, problem)
                .map_err(|fault| fault.at(key!["crossover"]))?,
            mutation: OperatorKeys::read(self.mutation.as_ref(), false, problem)
                .map_err(|fault| fault.at(key!["mutation"]))?,
            replacement,
        })
    }

    /// Unless the file says, annealing cools a thousandfold over its `moves`.
    pub fn strategy(&self, kind: AlgorithmType, moves: usize) -> Result<Strategy, Fault> {
        Ok(match kind {
            AlgorithmType::HillClimbing => Strategy::Climb {
                ascent: self.ascent.unwrap_or(Ascent::Steepest),
                restarts: self.restarts.unwrap_or(0),
            },
            AlgorithmType::Avm => Strategy::Alternate { restarts: self.restarts.unwrap_or(0) },
            AlgorithmType::AdaptiveRandom => Strategy::Adaptive {
                candidates: count_within("candidates", self.candidates.unwrap_or(10), 1, MAX_CANDIDATES)?,
            },
            AlgorithmType::Tabu => Strategy::Tabu {
                tenure: count_within("tenure", self.tenure.unwrap_or(7), 0, MAX_POPULATION)?,
            },
            AlgorithmType::Annealing
                if self.temperature.as_ref().is_some_and(|temperature| !temperature.0.is_positive()) =>
            {
                return Err(Fault::new("the temperature is not above 0", "give a positive number")
                    .at(key!["temperature"]));
            }
            AlgorithmType::Annealing => Strategy::Anneal {
                temperature: self.temperature.as_ref().map(|temperature| ratio::float(&temperature.0)),
                cooling: within("cooling", &self.cooling, 0, 1)?
                    .map_or((libm::pow(1e-3, 1.0 / moves.max(1) as f64) * 1e6).floor() / 1e6, |cooling| {
                        ratio::float(&cooling)
                    }),
            },
            _ => Strategy::Random,
        })
    }
}
