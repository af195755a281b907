//! The first moves of a search with one solution, for the student to predict.

use super::{MOST_GENES, ask_fitness};
use crate::base::ratio::approximate;
use crate::base::words;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Choice, Real, YesNo};
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::search::local::{Ascent, Strategy, Turn, TurnResult, acceptance};
use crate::search::neighbourhood::{Move, Neighbourhood};
use crate::search::variation::Origin;
use crate::topics::shared::evolution::walk::{Walk, rule};
use crate::topics::shared::subjects::Setting;
use std::sync::Arc;

const MOST_NEIGHBOURS: usize = 50;
/// How far into a run to look for a telling move.
const HORIZON: usize = 60;

fn early(walk: &Walk) -> std::ops::RangeInclusive<usize> {
    1..=walk.run.last_round().min(HORIZON)
}

/// A turn with its whole neighbourhood, where its outcome can be worked out from that.
fn predictable(walk: &Walk, round: usize) -> Option<Turn> {
    let strategy = *walk.run.algorithm.strategies.at(round);
    let problem = &*walk.run.problem;
    // Replaying a move through a large neighbourhood is costly.
    let turn =
        (Neighbourhood::of(problem).fewest() <= MOST_NEIGHBOURS).then(|| walk.round(round).born.clone())?;
    let is_cut_short =
        walk.run.history.rounds[round].evaluations >= walk.plan.budget.evaluations.unwrap_or(usize::MAX);
    if is_cut_short
        || turn.result == TurnResult::Jumped
        || !matches!(
            strategy,
            Strategy::Tabu { .. } | Strategy::Climb { ascent: Ascent::Steepest | Ascent::First, .. }
        )
    {
        return None;
    }
    let unseen = |next: Move| {
        let mut genome = turn.from.genome.clone();
        next.apply(&mut genome);
        problem.fitness(&genome).ok().map(|fitness| (genome, Some(fitness)))
    };
    let rest: Vec<_> = Neighbourhood::of(problem)
        .in_order(&turn.from.genome)
        .take(MOST_NEIGHBOURS + 1)
        .skip(turn.tried.len())
        .map(unseen)
        .collect::<Option<_>>()?;
    let tried = [turn.tried.clone(), rest].concat();
    (1..=MOST_NEIGHBOURS).contains(&tried.len()).then_some(Turn { tried, ..turn })
}

/// The first move that is no gain: where a climber stops, and tabu search goes on.
fn turning_point(walk: &Walk) -> Option<usize> {
    let (rounds, goal) = (&walk.run.history.rounds, walk.run.problem.goal());
    early(walk).find(|&round| !goal.prefers(&rounds[round].mean, &rounds[round - 1].mean))
}

/// The first worse neighbour whose fate is in real doubt.
fn gamble(walk: &Walk) -> Option<usize> {
    let is_annealing = matches!(walk.run.algorithm.strategies.at(1), Strategy::Anneal { .. });
    early(walk).filter(|_| is_annealing).find(|&round| {
        walk.round(round)
            .born
            .gamble
            .is_some_and(|[_, chance, draw]| (0.1..0.9).contains(&chance) && (chance - draw).abs() > 0.02)
    })
}

pub fn is_instructive(walk: &Walk) -> bool {
    match walk.run.algorithm.strategies.at(1) {
        Strategy::Anneal { .. } => gamble(walk).is_some(),
        _ => turning_point(walk) != Some(1),
    }
}

pub fn teach(walk: &Walk, setting: &Arc<dyn Setting>, sheet: &mut Sheet) {
    let start = walk.run.replay(0, None).1.state.current.genome;
    if start.len() <= MOST_GENES {
        ask_fitness(setting, sheet, "start_fitness", ("the start", &start, Origin::First), None);
    }
    let telling = turning_point(walk).into_iter().flat_map(|round| [round, round + 1]);
    let rounds: indexmap::IndexSet<usize> =
        std::iter::once(1).chain(telling).filter(|round| early(walk).contains(round)).collect();
    for (round, turn) in rounds.iter().filter_map(|&round| Some((round, predictable(walk, round)?))) {
        predict(walk, round, &turn, sheet);
    }
    gamble(walk).into_iter().for_each(|round| weigh(walk, round, sheet));
}

fn predict(walk: &Walk, number: usize, turn: &Turn, sheet: &mut Sheet) {
    let (id, round, stay) = (format!("move.{number}"), walk.round(number), turn.tried.len());
    let (strategy, goal) = (*walk.run.algorithm.strategies.at(number), walk.run.problem.goal());
    let chosen = turn
        .tried
        .iter()
        .position(|(genome, _)| {
            turn.result == TurnResult::Moved && *genome == round.after.state.current.genome
        })
        .unwrap_or(stay);
    let all: Vec<f64> = turn
        .tried
        .iter()
        .map(|(genome, fitness)| {
            fitness.or_else(|| walk.run.problem.fitness(genome).ok()).unwrap_or(turn.from.fitness)
        })
        .collect();
    let allowed = || (0..stay).filter(|&row| turn.tried[row].1.is_some());
    let better: Vec<usize> = allowed().filter(|&row| goal.prefers(&all[row], &turn.from.fitness)).collect();
    let names = Names::new((1..=stay).map(|row| row.to_string()).chain(["none".into()]));
    sheet.ask(&id, Choice::of(&names), chosen, |q| {
        let is_tabu = matches!(strategy, Strategy::Tabu { .. });
        let gains = if better.is_empty() {
            "none".into()
        } else {
            words::chain(better.iter().map(|row| row + 1), ", ")
        };
        let is_ranked = chosen != stay && !matches!(strategy, Strategy::Climb { ascent: Ascent::First, .. });
        q.label(format!("Move {number}"))
            .discloses([if number == 1 { "start_fitness".into() } else { format!("move.{}", number - 1) }])
            .prompt(format!("Move {number}: to which neighbour does it go? Give its number, or none."))
            .hint(format!("Here {} is better.", goal.better()))
            .hint(rule(strategy))
            .hint(format!(
                "It stands at {}. Allowed and better than that: {gains}.",
                approximate(turn.from.fitness)
            ))
            .ties(allowed().filter(|&row| is_ranked && row != chosen && all[row] == all[chosen]))
            .remark(move |&row| {
                if row == chosen {
                    String::new()
                } else {
                    format!("It ties with {}, which this run takes.", chosen + 1)
                }
            })
            .each(goal.best(&all, 0..stay).filter(|&row| turn.tried[row].1.is_none()), |q, row| {
                q.mistake("tabu-ignored", row, "That neighbour is tabu.")
            })
            .each(better.first().copied(), |q, row| {
                q.mistake(
                    "first-for-best",
                    row,
                    "That is the first that is better. This search looks at them all.",
                )
            })
            .each(goal.best(&all, allowed()), |q, row| match better.is_empty() {
                true => q.mistake(
                    "no-gain",
                    row,
                    "That is the best neighbour, but it is no better than here, and a hill climber takes \
                     only gains.",
                ),
                false => q.mistake(
                    "best-for-first",
                    row,
                    "That is the best. First ascent stops looking at the first that is better.",
                ),
            })
            .each(is_tabu.then_some(stay), |q, stay| {
                q.mistake(
                    "stopped-at-peak",
                    stay,
                    "A hill climber might stop. Tabu search always moves, even to a worse solution.",
                )
            })
    });
    sheet.usually_ask(&id);
    sheet.explain(&id, || {
        let mut table = walk.neighbours(turn, None);
        table.rows.get_mut(chosen).into_iter().for_each(|row| {
            row.cells[0] = Cell::new(format!("✓ {}", chosen + 1), Role::Good).until(&id, chosen + 1)
        });
        Step::new("Predict")
            .figures([
                Figure::new(format!("Neighbours ({} is better)", goal.better()), table),
                walk.subject.phenotype(&turn.from.genome),
            ])
            .say(walk.outcome(&round))
    });
}

fn weigh(walk: &Walk, number: usize, sheet: &mut Sheet) {
    let round = walk.round(number);
    let (Some([temperature, _, draw]), Some((_, Some(fitness)))) =
        (round.born.gamble, round.born.tried.first())
    else {
        return;
    };
    // The question is set on the figures as they are shown.
    let shown = |value: f64| approximate(value).parse().unwrap_or(value);
    let (loss, temperature) = (shown((fitness - round.born.from.fitness).abs()), shown(temperature));
    let figures = |extra: Vec<(&str, Cell)>| {
        let rows = [("worse by", approximate(loss).into()), ("temperature", approximate(temperature).into())]
            .into_iter()
            .chain(extra);
        [
            Figure::new(format!("Move {number}"), walk.neighbours(&round.born, None)),
            Figure::new(
                "Acceptance",
                Table::bare(rows.map(|(name, cell)| Row::new([Cell::new(name, Role::Muted), cell]))),
            ),
        ]
    };
    let formula = format!("exp(−{} / {})", approximate(loss), approximate(temperature));
    let chance = sheet.ask("acceptance", Real, acceptance(loss, temperature), |q| {
        q.label("Acceptance probability")
            .prompt(format!(
                "A neighbour is worse by {} at temperature {}. How likely is the move?",
                approximate(loss),
                approximate(temperature)
            ))
            .hint("A small loss or a high temperature makes it likelier.")
            .hint("p = exp(−loss / T)")
            .hint(formula.clone())
            .mistake(
                "sign-dropped",
                1.0 / acceptance(loss, temperature),
                "That is above 1: the exponent must be negative.",
            )
            .mistake(
                "inverted",
                acceptance(temperature, loss),
                "That divides the temperature by the loss. It is loss / T.",
            )
            .mistake("complement", 1.0 - acceptance(loss, temperature), "That is the chance of staying.")
    });
    sheet.usually_ask("acceptance");
    sheet.explain("acceptance", || {
        Step::new("Accept or not")
            .figures(figures(vec![]))
            .formula(format!("{formula} ≈ {}", approximate(chance)))
            .say(
                "The chance is exp(−loss / T), so small losses are taken more readily than large \
                 ones. As it cools, the same loss is taken ever less often.",
            )
    });
    let moves = sheet.ask("accepted", YesNo, draw < chance, |q| {
        q.label("Whether it moves")
            .prompt(format!("The random draw is {draw:.3}. Does it move?"))
            .uses(["acceptance"])
            .hint("A draw is uniform from 0 to 1.")
            .hint("It moves if the draw is below the probability.")
            .hint(format!("Is {draw:.3} < {}?", approximate(chance)))
            .mistake(
                "comparison-reversed",
                draw >= chance,
                "It moves when the draw is below the probability, which is what makes a high one likely.",
            )
    });
    sheet.usually_ask("accepted");
    sheet.explain("accepted", || {
        let extra = vec![
            ("chance", Cell::from(approximate(chance)).with_bar(chance.clamp(0.0, 1.0)).after("acceptance")),
            ("draw", Cell::from(format!("{draw:.3}")).with_bar(draw)),
        ];
        Step::new("Accept or not").figures(figures(extra)).say(if moves {
            "The draw is below the chance, so it takes the worse neighbour."
        } else {
            "The draw is not below the chance, so it stays."
        })
    });
}
