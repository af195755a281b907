//! An algorithm's settings as knobs: for the whole run, or from some generation on.

use super::keys::{MAX_CANDIDATES, MAX_POPULATION};
use super::plan::{Engine, MAX_GENERATIONS, Plan};
use crate::base::ratio::{self, share};
use crate::base::words::capitalise;
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::notation::edit::Edit;
use crate::notation::fault::KeyPath;
use crate::search::ga::Settings;
use crate::search::local::{Ascent, Strategy};
use crate::search::problem::Space;
use crate::search::replacement::Policy;
use crate::search::selection::Method;
use crate::search::variation::Operator;

impl Plan {
    pub fn knobs(&self, space: &Space, seed: u64) -> Vec<Knob> {
        let mut knobs = self.settings_knobs(0, space, key!["algorithm"]);
        let length = capitalise(&format!("{}s", self.kind.unit()));
        knobs.extend(
            self.budget.rounds.map(|rounds| {
                Knob::count(length, key!["algorithm", "generations"], rounds, 0, MAX_GENERATIONS)
            }),
        );
        knobs.extend(
            self.budget.evaluations.map(|most| {
                Knob::count("Evaluations", key!["algorithm", "evaluations"], most, 1, usize::MAX)
            }),
        );
        knobs.push(Knob::count("Seed", key!["seed"], seed as usize, 0, i64::MAX as usize));
        knobs
    }

    /// Each writes to the entry of `[[changes]]` for that round, and makes one if there is none.
    pub fn live_knobs(&self, from: usize, space: &Space) -> Vec<Knob> {
        let Some(changes) = &self.changes else { return vec![] };
        let entry = changes.iter().rposition(|(generation, _)| *generation == from).unwrap_or(changes.len());
        let live = |mut knob: Knob| {
            knob.label = format!("From {} {from}: {}", self.kind.unit(), knob.label.to_lowercase());
            knob.companions.insert(0, Edit::set(key!["changes", entry, "generation"], from as i64));
            knob
        };
        self.settings_knobs(from, space, key!["changes", entry]).into_iter().map(live).collect()
    }

    /// How many individuals this rival keeps or replaces, if the file's own algorithm has another policy.
    pub fn rival_knob(&self, name: &str, own: &Self) -> Option<Knob> {
        let (Engine::Population(rival), Engine::Population(own)) = (&self.engine, &own.engine) else {
            return None;
        };
        let (settings, own) = (rival.settings.at(0), own.settings.at(0));
        let knob = amount_knob(settings, &|keys| key!["rivals", name, keys[0], keys[1]])?;
        (settings.replacement.policy != own.replacement.policy)
            .then(|| Knob { label: format!("{} ({name})", knob.label), ..knob })
    }

    fn settings_knobs(&self, round: usize, space: &Space, table: KeyPath) -> Vec<Knob> {
        let renaming = |knob: Knob| {
            let is_contested = self.contested.contains(&knob.path[table.len()].as_str());
            knob.with(is_contested.then(|| Edit::remove(key!["name"])))
        };
        self.plain_knobs(round, space, &table).into_iter().map(renaming).collect()
    }

    fn plain_knobs(&self, round: usize, space: &Space, table: &KeyPath) -> Vec<Knob> {
        let path = |keys: &[&str]| {
            table.iter().cloned().chain(keys.iter().map(ToString::to_string)).collect::<Vec<_>>()
        };
        let millionths = |value: f64| share((value * 1e6).round() as usize, 1_000_000);
        match &self.engine {
            Engine::Population(ga) => population_knobs(ga.settings.at(round), space, &path),
            Engine::Single(search) => match *search.strategies.at(round) {
                Strategy::Random => vec![],
                Strategy::Climb { ascent, restarts } => {
                    vec![
                        Knob::choice("Ascent", path(&["ascent"]), Ascent::NAMES, ascent.name()),
                        Knob::count("Restarts", path(&["restarts"]), restarts, 0, MAX_GENERATIONS),
                    ]
                }
                Strategy::Alternate { restarts } => {
                    vec![Knob::count("Restarts", path(&["restarts"]), restarts, 0, MAX_GENERATIONS)]
                }
                Strategy::Adaptive { candidates } => {
                    vec![Knob::count("Candidates", path(&["candidates"]), candidates, 1, MAX_CANDIDATES)]
                }
                Strategy::Tabu { tenure } => {
                    vec![Knob::count("Tenure", path(&["tenure"]), tenure, 0, MAX_POPULATION)]
                }
                Strategy::Anneal { temperature, cooling } => {
                    let cooling = Control::Number {
                        value: millionths(cooling),
                        step: share(1, 100),
                        range: Some((share(1, 100), ratio::whole(1))),
                    };
                    let temperature =
                        temperature.map_or(Control::Line(String::new()), |value| Control::Number {
                            value: millionths(value),
                            step: millionths(value / 2.0),
                            range: None,
                        });
                    vec![
                        Knob::new("Temperature", path(&["temperature"]), temperature),
                        Knob::new("Cooling", path(&["cooling"]), cooling),
                    ]
                }
            },
        }
    }
}

fn population_knobs(settings: &Settings, space: &Space, path: &dyn Fn(&[&str]) -> Vec<String>) -> Vec<Knob> {
    let Settings { population, selection, crossover, mutation, replacement } = settings;
    let (method, policy) = (path(&["selection", "method"]), path(&["replacement", "policy"]));
    let mut knobs = vec![];
    for (name, rated) in [("mutation", mutation), ("crossover", crossover)] {
        let (operator, place) = (rated.variation.operator, path(&[name, "operator"]));
        let fitting: Vec<&str> = Operator::ALL
            .iter()
            .filter(|other| other.is_crossover() == operator.is_crossover() && other.fits(space))
            .map(|other| other.name())
            .collect();
        knobs.push(
            Knob::rate(format!("{} rate", capitalise(name)), path(&[name, "rate"]), rated.rate)
                .with([Edit::set(place.clone(), operator.name())]),
        );
        knobs.push(Knob::choice(capitalise(name), place, &fitting, operator.name()));
    }
    knobs.push(Knob::count("Population", path(&["population"]), *population, 2, MAX_POPULATION));
    knobs.push(Knob::choice("Selection", method.clone(), Method::NAMES, selection.method.name()));
    if selection.method == Method::Tournament {
        knobs.push(
            Knob::count("Tournament size", path(&["selection", "size"]), selection.size, 1, *population)
                .with([Edit::set(method, selection.method.name())]),
        );
    }
    knobs.push(Knob::choice("Replacement", policy, Policy::NAMES, replacement.policy.name()));
    knobs.extend(amount_knob(settings, path));
    knobs
}

fn amount_knob(settings: &Settings, path: &dyn Fn(&[&str]) -> Vec<String>) -> Option<Knob> {
    let Settings { population, replacement, .. } = settings;
    let amount = match replacement.policy {
        Policy::Elitism => Some(Knob::count(
            "Elites",
            path(&["replacement", "elites"]),
            replacement.elites,
            0,
            population - 1,
        )),
        Policy::Gradual => Some(Knob::count(
            "Parents replaced",
            path(&["replacement", "replace"]),
            replacement.replace,
            1,
            *population,
        )),
        _ => None,
    };
    amount.map(|knob| knob.with([Edit::set(path(&["replacement", "policy"]), replacement.policy.name())]))
}
