//! The `[algorithm]` table, and the knobs that are bound to it.

use super::Subject;
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::capitalise;
use crate::key;
use crate::lesson::knob::Knob;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::shape::{Exact, Never, Sequence, Shape};
use crate::search::Genome;
use crate::search::ga::{Ga, Rated, ScriptedMating, Settings};
use crate::search::problem::Space;
use crate::search::replacement::{Policy, Replacement};
use crate::search::run::Budget;
use crate::search::selection::{Method, Selection};
use crate::search::variation::{Fill, Operator, Variation};
use crate::topics::shared::choice;
use crate::topics::shared::operators::{self, VariationKeys};
use crate::topics::shared::policies::PolicyKeys;
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_POPULATION: usize = 100_000;
const MAX_GENERATIONS: usize = 1_000_000;
/// The most genes in one population, and the most that a whole run may make.
const MAX_GENES: usize = 20_000_000;
const MAX_WORK: usize = 100_000_000_000;

crate::named_choices! {
    AlgorithmType { Ga "ga" }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AlgorithmKeys {
    #[serde(rename = "type")]
    pub kind: Option<AlgorithmType>,
    population: Option<usize>,
    /// Stop after this many generations.
    generations: Option<usize>,
    /// Stop before this many fitness evaluations would be exceeded.
    evaluations: Option<usize>,
    /// Stop once an individual is this good.
    target: Option<Exact>,
    selection: Option<Shape<Never, SelectionKeys>>,
    crossover: Option<Shape<Never, OperatorKeys>>,
    mutation: Option<Shape<Never, OperatorKeys>>,
    replacement: Option<Shape<Never, PolicyKeys>>,
    /// The first individuals. The rest are random.
    pub initial: Option<Shape<Sequence, Never>>,
    /// The first matings: `parents`, then `cuts` or `mask`, and `positions` and `values` to mutate the first child.
    #[serde(default)]
    pub script: Vec<VariationKeys>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectionKeys {
    method: Option<Method>,
    /// For a tournament. The default is 2.
    size: Option<usize>,
    with_replacement: Option<bool>,
    /// For linear ranking, from 1 to 2. The default is 2.
    pressure: Option<Exact>,
    /// For exponential ranking, from 0 to 1.
    base: Option<Exact>,
    /// For overselection: the part of the population that is favoured. The default is 0.2.
    top: Option<Exact>,
    /// For overselection: the chance that goes to that part. The default is 0.8.
    share: Option<Exact>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OperatorKeys {
    operator: Option<Operator>,
    /// For each individual, but for each gene with `bit-flip`.
    rate: Option<Exact>,
    fill: Option<Fill>,
}

/// What suits a problem where the file does not say.
pub struct Defaults {
    pub population: usize,
    pub generations: usize,
    pub target: Option<f64>,
    pub initial: Vec<Genome>,
}

fn within(key: &str, value: &Option<Exact>, low: usize, high: usize) -> Result<Option<Ratio>, Fault> {
    match value {
        Some(Exact(value)) if !(whole(low)..=whole(high)).contains(value) => Err(Fault::new(
            format!("`{key}` is {}", ratio::decimal(value)),
            format!("give a number from {low} to {high}"),
        )
        .at(key![key])),
        _ => Ok(value.clone().map(|exact| exact.0)),
    }
}

fn count_within(key: &str, value: usize, low: usize, high: usize) -> Result<usize, Fault> {
    within(key, &Some(Exact(whole(value))), low, high).map(|_| value)
}

impl SelectionKeys {
    pub fn read(&self, population: usize) -> Result<Selection<Ratio>, Fault> {
        let with_replacement = self.with_replacement.unwrap_or(true);
        let largest = if with_replacement { population.max(100) } else { population };
        Ok(Selection {
            method: self.method.unwrap_or(Method::Tournament),
            pressure: within("pressure", &self.pressure, 1, 2)?.unwrap_or(whole(2)),
            base: within("base", &self.base, 0, 1)?,
            size: count_within("size", self.size.unwrap_or(largest.min(2)), 1, largest)?,
            with_replacement,
            top: within("top", &self.top, 0, 1)?.unwrap_or(share(1, 5)),
            share: within("share", &self.share, 0, 1)?.unwrap_or(share(4, 5)),
        })
    }
}

impl OperatorKeys {
    fn read(written: Option<&Shape<Never, Self>>, is_crossover: bool, space: &Space) -> Result<Rated, Fault> {
        let keys = match written {
            None => Self::default(),
            Some(Shape::Table(keys)) => keys.clone(),
            Some(word) => Self { operator: Some(choice(word, Operator::ALL)?), ..Self::default() },
        };
        use Operator::{BitFlip, OnePoint, Order, Reset, Swap, Uniform};
        let preferred = if is_crossover { [Order, OnePoint, Uniform] } else { [BitFlip, Reset, Swap] };
        let operator = keys
            .operator
            .or(preferred.into_iter().find(|operator| operator.fits(space)))
            .unwrap_or(preferred[2]);
        if operator.is_crossover() != is_crossover {
            let (is, wanted) =
                if is_crossover { ("mutation", "crossover") } else { ("crossover", "mutation") };
            return Err(Fault::new(
                format!("`{operator}` is a {is}, and not a {wanted}"),
                format!("put it under `{is}`"),
            )
            .at(key!["operator"]));
        }
        operators::misfit(operator, space)?;
        let usual = match operator {
            _ if is_crossover => {
                if space.genes() > 1 {
                    0.9
                } else {
                    0.0
                }
            }
            BitFlip => 1.0 / space.genes() as f64,
            Reset => 0.5,
            _ => 0.2,
        };
        let rate = within("rate", &keys.rate, 0, 1)?.map_or(usual, |rate| ratio::float(&rate));
        Ok(Rated {
            variation: Variation { fill: keys.fill.unwrap_or(Fill::LeftToRight), ..Variation::new(operator) },
            rate,
        })
    }
}

impl AlgorithmKeys {
    pub fn ga(&self, subject: &(dyn Subject + 'static), defaults: Defaults) -> Result<(Ga, Budget), Fault> {
        let problem = subject.problem();
        let initial = match &self.initial {
            None => defaults.initial,
            Some(Shape::List(members)) => members
                .iter()
                .enumerate()
                .map(|(index, member)| {
                    subject.genome(member).map_err(|fault| fault.at(key!["initial", index]))
                })
                .collect::<Result<_, _>>()?,
            Some(Shape::Word(word)) => {
                vec![subject.genome(&Shape::Word(word.clone())).map_err(|fault| fault.at(key!["initial"]))?]
            }
            Some(Shape::Table(never)) => match *never {},
        };
        let listed = matches!(self.initial, Some(Shape::List(_)))
            .then_some(initial.len())
            .filter(|&members| members > 1);
        let settings = self.settings(problem.space(), listed.unwrap_or(defaults.population))?;
        if listed.is_some_and(|members| members > settings.population) {
            let cause = format!(
                "`initial` has {} individuals, but the population is {}",
                initial.len(),
                settings.population
            );
            return Err(Fault::new(cause, "raise `population`, or list fewer").at(key!["initial"]));
        }
        let script = self.script.iter().enumerate().map(|(index, keys)| {
            mating(keys, subject, &settings).map_err(|fault| fault.at(key!["script", index]))
        });
        let script = script.collect::<Result<_, _>>()?;
        let budget = Budget {
            rounds: self
                .generations
                .map(|most| count_within("generations", most, 0, MAX_GENERATIONS))
                .transpose()?
                .or(self.evaluations.is_none().then_some(defaults.generations)),
            evaluations: self.evaluations,
            target: self.target.as_ref().map(|target| ratio::float(&target.0)).or(defaults.target),
        };
        let evaluations = budget
            .rounds
            .map_or(usize::MAX, |rounds| (rounds + 1) * settings.population)
            .min(budget.evaluations.unwrap_or(usize::MAX));
        if evaluations.saturating_mul(problem.space().genes()) > MAX_WORK {
            return Err(Fault::new(
                format!("this run would make more than {MAX_WORK} genes"),
                "lower `generations`, `evaluations` or `population`",
            ));
        }
        Ok((Ga { settings, initial, script }, budget))
    }

    fn settings(&self, space: &Space, usual_population: usize) -> Result<Settings, Fault> {
        let population = count_within(
            "population",
            self.population.unwrap_or(usual_population),
            2,
            MAX_POPULATION.min(MAX_GENES / space.genes()),
        )?;
        let selection = match &self.selection {
            None => Ok(SelectionKeys::default()),
            Some(Shape::Table(keys)) => Ok(keys.clone()),
            Some(word) => choice(word, Method::ALL)
                .map(|method| SelectionKeys { method: Some(method), ..SelectionKeys::default() }),
        };
        let usual = Replacement { policy: Policy::Elitism, elites: 1, replace: 1 };
        let replacement = self
            .replacement
            .as_ref()
            .map_or(Ok(usual), |written| PolicyKeys::read(written, usual, population))
            .map_err(|fault| fault.at(key!["replacement"]))?;
        if replacement.brood(population) == 0 {
            return Err(Fault::new(
                "this policy lets no offspring in, so nothing could evolve",
                "keep fewer elites, or replace at least one parent",
            )
            .at(key!["replacement"]));
        }
        Ok(Settings {
            population,
            selection: selection
                .and_then(|keys| keys.read(population))
                .map_err(|fault| fault.at(key!["selection"]))?
                .map(ratio::float),
            crossover: OperatorKeys::read(self.crossover.as_ref(), true, space)
                .map_err(|fault| fault.at(key!["crossover"]))?,
            mutation: OperatorKeys::read(self.mutation.as_ref(), false, space)
                .map_err(|fault| fault.at(key!["mutation"]))?,
            replacement,
        })
    }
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
    let parents = [subject.genome(first), subject.genome(second)]
        .map(|parent| parent.map_err(|fault| fault.at(key!["parents"])));
    let [first, second] = parents;
    let (first, second, problem) = (first?, second?, subject.problem());
    let (space, find) = (problem.space(), |at: usize, text: &str| subject.find(at, text));
    let named = |is_crossover: bool| keys.operator.filter(|operator| operator.is_crossover() == is_crossover);
    let (crossing, mutating) = (
        named(true).unwrap_or(settings.crossover.variation.operator),
        named(false).unwrap_or(settings.mutation.variation.operator),
    );
    let cuts_mutate = named(false) == Some(Operator::Inversion);
    let fill = keys.fill.or((crossing == Operator::Order).then_some(settings.crossover.variation.fill));
    let crossover = VariationKeys {
        cuts: keys.cuts.clone().filter(|_| !cuts_mutate),
        mask: keys.mask.clone(),
        fill,
        ..VariationKeys::default()
    };
    let mutation = VariationKeys {
        cuts: keys.cuts.clone().filter(|_| cuts_mutate),
        mask: None,
        fill: None,
        ..keys.clone()
    };
    let crosses = named(false).is_none() || crossover.cuts.is_some() || crossover.mask.is_some();
    let mut crossover = crosses.then(|| crossover.fixed(crossing, &first, space, &find)).transpose()?;
    // The mutation's `genes` are looked for in the child, so the crossover must be settled first.
    crossover
        .iter_mut()
        .for_each(|crossover| crossover.draw(&first, space, &mut crate::base::dice::Dice::new(1)));
    let child = crossover.as_ref().map_or(first.clone(), |crossover| crossover.child(&first, &second));
    let mutates =
        named(false).is_some() || keys.positions.is_some() || keys.genes.is_some() || keys.values.is_some();
    let mutation = mutates.then(|| mutation.fixed(mutating, &child, space, &find)).transpose()?;
    Ok(ScriptedMating { parents: [first, second], crossover, mutation })
}

pub fn knobs(settings: &Settings, budget: &Budget, space: &Space, seed: u64) -> Vec<Knob> {
    let Settings { population, selection, crossover, mutation, replacement } = settings;
    let method = || Edit::set(key!["algorithm", "selection", "method"], selection.method.name());
    let policy = || Edit::set(key!["algorithm", "replacement", "policy"], replacement.policy.name());
    let mut knobs =
        vec![Knob::count("Population", key!["algorithm", "population"], *population, 2, MAX_POPULATION)];
    knobs.extend(budget.rounds.map(|rounds| {
        Knob::count("Generations", key!["algorithm", "generations"], rounds, 0, MAX_GENERATIONS)
    }));
    knobs.push(Knob::choice(
        "Selection",
        key!["algorithm", "selection", "method"],
        Method::NAMES,
        selection.method.name(),
    ));
    if selection.method == Method::Tournament {
        knobs.push(
            Knob::count(
                "Tournament size",
                key!["algorithm", "selection", "size"],
                selection.size,
                1,
                *population,
            )
            .with([method()]),
        );
    }
    for (name, rated) in [("crossover", crossover), ("mutation", mutation)] {
        let operator = rated.variation.operator;
        let fitting: Vec<&str> = Operator::ALL
            .iter()
            .filter(|other| other.is_crossover() == operator.is_crossover() && other.fits(space))
            .map(|other| other.name())
            .collect();
        let path = key!["algorithm", name, "operator"];
        knobs.push(Knob::choice(capitalise(name), path.clone(), &fitting, operator.name()));
        knobs.push(
            Knob::rate(format!("{} rate", capitalise(name)), key!["algorithm", name, "rate"], rated.rate)
                .with([Edit::set(path, operator.name())]),
        );
    }
    knobs.push(Knob::choice(
        "Replacement",
        key!["algorithm", "replacement", "policy"],
        Policy::NAMES,
        replacement.policy.name(),
    ));
    match replacement.policy {
        Policy::Elitism => knobs.push(
            Knob::count(
                "Elites",
                key!["algorithm", "replacement", "elites"],
                replacement.elites,
                0,
                population - 1,
            )
            .with([policy()]),
        ),
        Policy::Gradual => knobs.push(
            Knob::count(
                "Parents replaced",
                key!["algorithm", "replacement", "replace"],
                replacement.replace,
                1,
                *population,
            )
            .with([policy()]),
        ),
        _ => {}
    }
    knobs.push(Knob::count("Seed", key!["seed"], seed as usize, 0, i64::MAX as usize));
    knobs
}
