//! `search`: an algorithm on a problem, worked by hand for one step and then animated.

mod contest;
mod first_mating;
mod first_moves;
mod report;
mod settings;

pub use contest::Contest;

use super::form::{Field, Style};
use super::shared::evolution::{
    AlgorithmKeys, AlgorithmType, Defaults, Engine, Filmed, Fitness, Plan, Race, run_step,
};
use super::shared::operators::{VariationKeys, gene_cells, strip};
use super::shared::subjects::{self, ProblemKeys, ProblemType, Setting};
use super::variant::Difficulty;
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::approximate;
use crate::base::words::capitalise;
use crate::key;
use crate::lesson::figure::{Figure, Strips};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::shape::{Never, Sequence, Shape};
use crate::search::Genome;
use crate::search::run::StopReason;
use crate::search::variation::{Origin, traced};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

/// A longer genotype is not one to work on by hand.
const MOST_GENES: usize = 20;
/// The least that rivals get, where the algorithm has no set number of evaluations and ends early.
const OPEN_BUDGET: usize = 1000;

pub const TOPIC: Topic = Topic {
    kind: "search",
    name: "A search at work",
    about: "Hill climbing, annealing, tabu search, GA, GP and NSGA-II, by hand and animated",
    fields: &[
        Field::new("Problem", "problem.type", Style::Choice(ProblemType::NAMES.split_at(6).0), "password"),
        Field::new("Algorithm", "algorithm.type", Style::Choice(AlgorithmType::NAMES.split_at(5).0), "ga"),
        Field::new(
            "Your population or start, a line each",
            "algorithm.initial",
            Style::Custom(super::form::lines),
            "193562\n121214\n123456\n405960",
        ),
        Field::new("Password: the secret", "problem.secret", Style::Text, "893714"),
        Field::new("Prioritisation: the coverage matrix", "problem.coverage", Style::Block, ""),
        Field::new("OneMax: the length", "problem.length", Style::Line, ""),
        Field::new("Knapsack: the weights", "problem.weights", Style::Text, ""),
        Field::new("Knapsack: the values", "problem.values", Style::Text, ""),
        Field::new("Knapsack: the capacity", "problem.capacity", Style::Line, ""),
        Field::new("Queens: how many", "problem.size", Style::Line, ""),
        Field::new("TSP: cities, such as A = 3 4", "problem.cities", Style::Lines("C"), ""),
    ],
    keys: &[schema_of::<Keys>],
    load,
    draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    problem: ProblemKeys,
    algorithm: AlgorithmKeys,
    /// What [algorithm] is called beside its rivals. The default is its type, or what sets it apart from them.
    name: Option<String>,
    /// The first individuals or the starting point, here or under [algorithm]. "greedy" seeds a prioritisation run.
    initial: Option<Shape<Sequence, Never>>,
    /// The first matings, here or under [algorithm].
    #[serde(default)]
    script: Vec<VariationKeys>,
    /// Each has a `generation`, and the keys of [algorithm] that change from then on.
    #[serde(default)]
    changes: Vec<AlgorithmKeys>,
    /// Other configurations, each with the keys in which it differs. They get as many evaluations.
    #[serde(default)]
    rivals: IndexMap<String, AlgorithmKeys>,
}

struct Search {
    setting: Arc<dyn Setting>,
    filmed: Filmed,
    contest: Contest,
    race: Option<Arc<Race>>,
}

fn load(reading: &Reading) -> Loaded {
    let Keys { problem, mut algorithm, name, initial, script, changes, rivals } = reading.document.read()?;
    let kind = algorithm.kind.ok_or_else(|| {
        Fault::new("the algorithm has no `type`", "add type = \"ga\"").at(key!["algorithm"])
    })?;
    if initial.is_some() && algorithm.initial.is_some() {
        return Err(
            Fault::new("`initial` is given twice", "keep the one under [algorithm]").at(key!["initial"])
        );
    }
    algorithm.script.extend(script);
    algorithm.initial = algorithm.initial.or(initial);
    let planned = |setting: Arc<dyn Setting>| {
        let plan =
            Plan::read(&algorithm, key!["algorithm"], Some(&changes), &*setting, &Defaults::default())?;
        let plan = plan
            .within_limits(&*setting.problem(), 1 + rivals.len())
            .map_err(|fault| fault.at(key!["algorithm"]))?;
        Contest::rivals(&rivals, &algorithm, 1, &*setting).map(|_| (setting, plan))
    };
    // Queens keep a row each unless the file's operators or individuals need otherwise.
    let setting = problem.read(reading)?;
    let (setting, mut plan) = planned(setting.clone())
        .or_else(|fault| setting.with_repeats().and_then(|loose| planned(loose).ok()).ok_or(fault))?;
    let kin = rivals.values().filter(|rival| rival.kind.is_none_or(|other| other == kind));
    plan.contested = kin.flat_map(AlgorithmKeys::given).collect();
    let filmed = plan.film(setting.clone(), reading)?;
    let film = filmed.screening();
    let (spent, has_ended_early) = (
        film.history().ledger.evaluations,
        matches!(film.history().stop_reason, StopReason::Stuck | StopReason::Target),
    );
    let budget =
        plan.planned_evaluations().unwrap_or(if has_ended_early { spent.max(OPEN_BUDGET) } else { spent });
    let rivals = Contest::rivals(&rivals, &algorithm, budget, &*setting)?;
    let contest = Contest::new(
        (name.unwrap_or_else(|| settings::name(&plan, &rivals)), plan),
        rivals,
        budget,
        setting.clone(),
        reading.seed,
    )?;
    let race = contest.race(film.history(), reading.progress)?;
    Ok(Box::new(Search { setting, filmed, contest, race }))
}

/// Asks for the fitness of a genotype, which may be the answer to the question `source`.
fn ask_fitness(
    setting: &Arc<dyn Setting>,
    sheet: &mut Sheet,
    id: &str,
    (label, genes, origin): (&str, &[u32], Origin),
    source: Option<&str>,
) {
    let subject: Arc<dyn super::shared::evolution::Subject> = setting.clone();
    let Ok(model) = subject.problem().fitness(genes) else { return };
    let named =
        if source.is_some() { label.into() } else { format!("{label}, which is {}", subject.write(genes)) };
    sheet.ask(id, Fitness(subject.scale()), model, |q| {
        subject.tutor(
            q.label(format!("Fitness of {label}"))
                .prompt(format!("What is the fitness of {named}?"))
                .uses(source),
            genes,
        )
    });
    sheet.usually_ask(id);
    sheet.explain(id, || {
        let own = Figure::new(
            "Genotype",
            Strips::uncut([strip(
                label,
                gene_cells(&traced(genes, origin), &|at, allele| subject.gene(at, allele)),
            )]),
        );
        Step::new("Evaluate")
            .figures([
                source.into_iter().fold(own, Figure::after),
                setting.figure(),
                subject.phenotype(genes).after(id),
            ])
            .say(format!("{} scores {}: {}", capitalise(label), approximate(model), subject.assess(genes)))
    });
}

impl Search {
    /// The last generation, where the problem can draw it beside the best individual.
    fn last_company(&self) -> Vec<Genome> {
        match &self.filmed {
            Filmed::Population(evolution) if self.setting.shows_company() => {
                evolution.company(&evolution.round(evolution.run.last_round()))
            }
            _ => vec![],
        }
    }
}

impl Problem for Search {
    fn teach(&self, sheet: &mut Sheet) {
        let film = self.filmed.screening();
        sheet.open(|| {
            let mut figures =
                [self.setting.figure(), settings::figure(film.plan(), self.contest.named_rivals())];
            // A race is about the settings, and the problem is only its track.
            figures.rotate_left(self.race.iter().len());
            Step::new("The problem").say(self.setting.introduction()).figures(figures)
        });
        match &self.filmed {
            Filmed::Population(evolution) => {
                first_mating::teach(evolution, &self.setting, sheet);
                report::front(evolution, sheet);
            }
            Filmed::Single(walk) => first_moves::teach(walk, &self.setting, sheet),
        }
        report::results(&*film, self.setting.clone(), self.race.as_deref(), sheet);
        self.race.iter().for_each(|race| sheet.close(|| race.step()));
        sheet.close(|| run_step("The run", film.clone()));
        sheet.close(|| report::takeaway(&*film, &*self.setting, &self.last_company(), self.race.as_deref()));
        sheet.knobs(|| self.contest.knobs().into_iter().chain(film.knobs()).chain(self.setting.knobs()));
    }

    /// The first steps are worth working out, and the run improves on where it starts.
    fn is_instructive(&self) -> bool {
        let film = self.filmed.screening();
        film.history().ledger.best.fitness != film.history().rounds[0].best
            && match &self.filmed {
                Filmed::Population(evolution) => first_mating::is_instructive(evolution),
                Filmed::Single(walk) => first_moves::is_instructive(walk),
            }
    }

    /// A script and a start name individuals, so they go with the problem that they were written for.
    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let (is_fixed, size) = match &self.filmed.screening().plan().engine {
            Engine::Population(ga) => {
                (ga.initial.len() > 1 || !ga.script.is_empty(), Some(ga.settings.at(0).population))
            }
            Engine::Single(_) => (true, None),
        };
        let fixed = ["initial", "script"]
            .into_iter()
            .flat_map(|name| [Edit::remove(key![name]), Edit::remove(key!["algorithm", name])]);
        let freed = fixed
            .chain(size.map(|size| Edit::set(key!["algorithm", "population"], size as i64)))
            .filter(|_| is_fixed);
        freed
            .chain(self.setting.vary(dice, wording))
            .chain([Edit::set(key!["seed"], dice.within(1..=9999))])
            .collect()
    }

    fn contest(&self) -> Option<&Contest> {
        Some(&self.contest)
    }
}

fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let (problem, algorithm) = subjects::draft(dice, difficulty, style);
    format!("seed = {}\n\n[problem]\n{problem}\n[algorithm]\n{algorithm}", dice.within(1..=9999))
}
