//! What came of a run, and what that shows.

use crate::base::ratio::{approximate, whole};
use crate::base::words::{capitalise, count, shorten};
use crate::lesson::forms::{Choice, Number, Reals};
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::search::Genome;
use crate::search::run::{StopReason, Summary};
use crate::topics::shared::evolution::{
    AlgorithmType, Evolution, Fitness, Genotype, Race, Screening, Subject,
};
use crate::topics::shared::subjects::Setting;
use std::sync::Arc;

const MOST_LISTED: usize = 100_000;

pub fn results(film: &dyn Screening, subject: Arc<dyn Subject>, race: Option<&Race>, sheet: &mut Sheet) {
    let history = film.history();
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
    let curves = [("best", (|round| round.best) as fn(&Summary) -> f64), ("mean", |round| round.mean)];
    for (name, value) in curves.into_iter().filter(|_| film.plan().kind.has_a_population()) {
        if history.rounds.len() > MOST_LISTED + 1 {
            let reason =
                format!("The fitness of each generation is listed only for up to {MOST_LISTED} of them.");
            sheet.omit_results([format!("{name}_by_generation")], reason);
            continue;
        }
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
    for rival in race.iter().flat_map(|race| &race.runners[1..]) {
        sheet.ask(
            &format!("rival_fitness.{}", rival.name),
            Fitness(subject.scale()),
            rival.history.ledger.best.fitness,
            |q| {
                q.label(format!("The best fitness of {}", rival.name))
                    .prompt(format!("What is the best fitness that {} finds?", rival.name))
            },
        );
    }
}

/// The trade-offs that NSGA-II ends with, cheapest first.
pub fn front(evolution: &Evolution, sheet: &mut Sheet) {
    let Some(round) = evolution.run.algorithm.is_pareto.then(|| evolution.round(evolution.run.last_round()))
    else {
        return;
    };
    let log = &round.born;
    let members = log.survivors.iter().filter(|&&member| log.crowded[member] < 1.0);
    let mut front: Vec<[f64; 2]> = members
        .filter_map(|&member| evolution.run.problem.objectives(&log.pool[member].genome))
        .map(|aims| aims.map(|(value, _)| value))
        .collect();
    front.sort_by(|a, b| a[0].total_cmp(&b[0]));
    front.dedup();
    for (objective, name) in ["cost", "coverage"].into_iter().enumerate() {
        sheet.ask(
            &format!("front.{name}"),
            Reals(front.len()),
            front.iter().map(|aims| aims[objective]).collect(),
            |q| {
                q.label(format!("The {name} along the front"))
                    .prompt(format!("What is the {name} of each trade-off that the run ends with?"))
            },
        );
    }
}

pub fn takeaway(
    film: &dyn Screening,
    setting: &dyn Setting,
    company: &[Genome],
    race: Option<&Race>,
) -> Step {
    let history = film.history();
    let (first, last) = (history.rounds[0], history.rounds[history.rounds.len() - 1]);
    let whose = race.map_or("Here".into(), |race| format!("With {},", shorten(&race.runners[0].name, 24)));
    let variety = format!(
        "Selection exploits what works, and variation explores. {whose} diversity went from {:.0}% to {:.0}%.",
        first.diversity * 100.0,
        last.diversity * 100.0
    );
    let point = match film.plan().kind {
        AlgorithmType::Ga => &variety,
        AlgorithmType::Gp => {
            "GP is a GA whose individuals are programs. Trees tend to grow without getting better, so their \
             size is capped."
        }
        AlgorithmType::Nsga2 => {
            "With two aims there is no one winner. Fronts push towards better trade-offs, and crowding \
             spreads them out."
        }
        AlgorithmType::Random => {
            "Random search learns nothing from what it sees. It is the baseline that any other search must \
             beat."
        }
        AlgorithmType::HillClimbing => {
            "A hill climber only exploits, so it ends on the nearest peak or plateau. Restarts are all the \
             exploring it does."
        }
        AlgorithmType::Avm => {
            "AVM is a hill climber that gathers speed: doubling steps cross a long slope in few evaluations."
        }
        AlgorithmType::AdaptiveRandom => {
            "Adaptive random search ignores fitness too, but spreads its points evenly, so it finds a wide \
             region sooner."
        }
        AlgorithmType::Tabu => {
            "Tabu search leaves a peak by taking the least bad move, and its memory stops it from stepping \
             straight back."
        }
        AlgorithmType::Annealing => {
            "Hot, annealing wanders like a random walk; cold, it is a hill climber. Cooling moves it from \
             exploring to exploiting."
        }
    };
    let (figures, outcome) = match race.map(Race::outcome) {
        Some((chart, outcome)) => (vec![chart], outcome),
        None => (
            std::iter::once(setting.among(&history.ledger.best.genome, company))
                .chain(film.charts(history.rounds.len()).into_iter().take(1))
                .collect(),
            format!(
                "The best fitness went from {} to {} in {}.",
                approximate(first.best),
                approximate(history.ledger.best.fitness),
                count(history.ledger.evaluations, "evaluation")
            ),
        ),
    };
    Step::new("What to remember")
        .figures(figures)
        .point(format!("{outcome} {}", setting.yardstick()))
        .point(point)
}
