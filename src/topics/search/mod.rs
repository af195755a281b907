//! `search`: an algorithm on a problem, worked by hand for one step and then animated.

mod first_mating;
mod subjects;

use super::form::{Field, Style};
use super::shared::evolution::{
    AlgorithmKeys, Defaults, Evolution, Filmed, Fitness, Genotype, Plan, Screening, run_step,
};
use super::shared::operators::{self, VariationKeys};
use super::shared::policies;
use super::variant::Difficulty;
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::{approximate, whole};
use crate::base::words::{capitalise, count};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Choice, Number, Reals};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Never, Sequence, Shape};
use crate::search::run::StopReason;
use crate::search::selection::Method;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;
use subjects::{ProblemKeys, Setting};

pub const TOPIC: Topic = Topic {
    kind: "search",
    name: "A genetic algorithm at work",
    about: "Evaluate, select, cross, mutate and replace, by hand and animated",
    fields: &[
        Field::new("Problem", "problem.type", Style::Choice(&["password", "prioritisation"]), "password"),
        Field::new("Secret, for a password", "problem.secret", Style::Text, "893714"),
        Field::new("Coverage matrix, for prioritisation", "problem.coverage", Style::Block, ""),
        Field::new("Algorithm", "algorithm.type", Style::Choice(&["ga"]), "ga"),
        Field::new("Population", "algorithm.population", Style::Line, "6"),
        Field::new("Generations", "algorithm.generations", Style::Line, "30"),
    ],
    keys: &[schema_of::<Keys>],
    load,
    draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    problem: ProblemKeys,
    algorithm: AlgorithmKeys,
    /// The first individuals, here or under [algorithm]. "greedy" seeds a prioritisation run.
    initial: Option<Shape<Sequence, Never>>,
    /// The first matings, here or under [algorithm].
    #[serde(default)]
    script: Vec<VariationKeys>,
}

struct Search {
    setting: Arc<dyn Setting>,
    evolution: Arc<Evolution>,
}

fn load(reading: &Reading) -> Loaded {
    let Keys { problem, mut algorithm, initial, script } = reading.document.read()?;
    if algorithm.kind.is_none() {
        return Err(Fault::new("the algorithm has no `type`", "add type = \"ga\"").at(key!["algorithm"]));
    }
    let setting = problem.read(reading).map_err(|fault| fault.at(key!["problem"]))?;
    algorithm.script.extend(script);
    algorithm.initial = algorithm.initial.or(initial);
    let plan = Plan::read(&algorithm, key!["algorithm"], None, &*setting, &Defaults::default())?;
    let Filmed::Population(evolution) = plan.film(setting.clone(), reading)? else {
        return Err(Fault::new("this algorithm has no lesson", "use `ga`"));
    };
    Ok(Box::new(Search { evolution, setting }))
}

impl Search {
    fn settings_figure(&self) -> Figure {
        let settings = &self.evolution.run.algorithm.settings.at(0);
        let selection = match settings.selection.method {
            Method::Tournament => format!("tournament of {}", settings.selection.size),
            method => method.to_string(),
        };
        let rated = |rated: &crate::search::ga::Rated| {
            format!("{}, rate {}", rated.variation.operator, approximate(rated.rate))
        };
        let rows = [
            ("population", settings.population.to_string()),
            ("selection", selection),
            ("crossover", rated(&settings.crossover)),
            ("mutation", rated(&settings.mutation)),
            ("replacement", policies::title(settings.replacement)),
        ];
        Figure::new(
            "The algorithm",
            Table::bare(rows.map(|(name, value)| Row::new([Cell::new(name, Role::Muted), value.into()]))),
        )
    }

    fn report(&self, sheet: &mut Sheet) {
        let (subject, history) = (&self.evolution.subject, &self.evolution.run.history);
        let best = &history.ledger.best;
        sheet.ask(
            "best",
            Genotype(subject.clone()),
            best.genome.iter().map(|&gene| gene as usize).collect(),
            |q| q.label("The best individual").prompt("Which individual is the best that the run finds?"),
        );
        sheet.ask("best_fitness", Fitness(subject.scale()), best.fitness, |q| {
            q.label("The best fitness").prompt("What is the best fitness that the run finds?")
        });
        sheet.ask("evaluations", Number::Count, whole(history.ledger.evaluations), |q| {
            q.label("Evaluations").prompt("How many fitness evaluations does the run make?")
        });
        sheet.ask(
            "stop_reason",
            Choice::offered(&Names::new(StopReason::NAMES)),
            history.stop_reason as usize,
            |q| q.label("Why the run stops").prompt("Why does the run stop?"),
        );
        for (name, value) in [
            ("best", (|round| round.best) as fn(&crate::search::run::Summary) -> f64),
            ("mean", |round| round.mean),
        ] {
            sheet.ask(
                &format!("{name}_by_generation"),
                Reals(history.rounds.len()),
                history.rounds.iter().map(value).collect(),
                |q| {
                    q.label(format!("{} fitness by generation", capitalise(name)))
                        .prompt(format!("What is the {name} fitness of each generation?"))
                },
            );
        }
    }

    fn takeaway(&self) -> Step {
        let (history, settings) = (&self.evolution.run.history, &self.evolution.run.algorithm.settings.at(0));
        let (first, last) = (history.rounds[0], history.rounds[history.rounds.len() - 1]);
        let fitness = self.evolution.charts(history.rounds.len()).remove(0);
        Step::new("What to remember")
            .figures([self.evolution.subject.phenotype(&history.ledger.best.genome), fitness])
            .point(format!(
                "The best fitness went from {} to {} in {}. {}",
                approximate(first.best),
                approximate(history.ledger.best.fitness),
                count(history.ledger.evaluations, "evaluation"),
                self.setting.yardstick()
            ))
            .point(format!(
                "Selection exploits what works, and uses up variety: diversity went from {:.0}% to {:.0}%.",
                first.diversity * 100.0,
                last.diversity * 100.0
            ))
            .point(format!(
                "Crossover recombines what the population has; {} explores beyond it.",
                operators::title(settings.mutation.variation.operator)
            ))
    }
}

impl Problem for Search {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            Step::new("The problem")
                .lead(self.setting.introduction())
                .figures([self.setting.figure(), self.settings_figure()])
        });
        first_mating::teach(&self.evolution, &*self.setting, sheet);
        self.report(sheet);
        sheet.close(|| run_step("The run", self.evolution.clone()));
        sheet.close(|| self.takeaway());
        sheet.knobs(|| self.evolution.knobs().into_iter().chain(self.setting.knobs()));
    }

    /// The first mating is worth working out, and the run improves on where it starts.
    fn is_instructive(&self) -> bool {
        let history = &self.evolution.run.history;
        first_mating::is_instructive(&self.evolution) && history.ledger.best.fitness != history.rounds[0].best
    }

    /// A script names individuals, so it goes with the problem that it was written for.
    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let fixed = ["initial", "script"]
            .into_iter()
            .flat_map(|name| [Edit::remove(key![name]), Edit::remove(key!["algorithm", name])]);
        let ga = &self.evolution.run.algorithm;
        let size = (ga.initial.len() > 1)
            .then(|| Edit::set(key!["algorithm", "population"], ga.settings.at(0).population as i64));
        let fixed = fixed.filter(|_| size.is_some() || !ga.script.is_empty());
        fixed
            .chain(size.clone())
            .chain(self.setting.vary(dice, wording))
            .chain([Edit::set(key!["seed"], dice.within(1..=9999))])
            .collect()
    }
}

fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let (problem, operators) = subjects::draft(dice, difficulty, style);
    format!(
        "seed = {}\n\n[problem]\n{problem}\n[algorithm]\ntype = \"ga\"\npopulation = {}\ngenerations = 40  # or evaluations, or a target fitness\n\
         selection = {{ method = \"tournament\", size = 2 }}\n{operators}replacement = {{ policy = \"elitism\", elites = 1 }}\n",
        dice.within(1..=9999),
        difficulty.pick(4, 6, 6)
    )
}
