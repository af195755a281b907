//! The algorithms that keep one solution: random search, hill climbing, tabu search, simulated
//! annealing, AVM and adaptive random search. A round is one move.

use super::Genome;
use super::adaptive::Tried;
use super::avm::Probe;
use super::neighbourhood::{Move, Neighbourhood};
use super::problem::Individual;
use super::run::{Algorithm, Context, Schedule, Summary};
use std::collections::VecDeque;

/// A log holds no more of a round's neighbours than this.
const MOST_LOGGED: usize = 200;

crate::named_choices! {
    Ascent { Steepest "steepest" First "first" Random "random" }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strategy {
    Random,
    Climb {
        ascent: Ascent,
        restarts: usize,
    },
    /// The last `tenure` solutions that were left may not be visited again.
    Tabu {
        tenure: usize,
    },
    /// With no temperature, it starts at twice the first loss that it meets.
    Anneal {
        temperature: Option<f64>,
        cooling: f64,
    },
    /// The alternating variable method. Each round evaluates one point.
    Alternate {
        restarts: usize,
    },
    /// Random search that tries the most remote of some candidates.
    Adaptive {
        candidates: usize,
    },
}

#[derive(Debug, Clone)]
pub struct LocalSearch {
    pub strategies: Schedule<Strategy>,
    pub start: Option<Genome>,
}

#[derive(Debug, Clone, Default)]
pub struct Searcher {
    pub current: Individual,
    pub tabu: VecDeque<Genome>,
    pub temperature: Option<f64>,
    pub restarts: usize,
    pub is_at_a_peak: bool,
    probe: Probe,
    tried: Tried,
}

#[derive(Debug, Clone, Default)]
pub struct Turn {
    pub from: Individual,
    /// The neighbours that were looked at. A tabu one is not evaluated.
    pub tried: Vec<(Genome, Option<f64>)>,
    pub looked_at: usize,
    pub result: TurnResult,
    /// For a worse neighbour in annealing: the temperature, the chance of taking it, and the draw.
    pub gamble: Option<[f64; 3]>,
    /// The move that AVM tried.
    pub probe: Option<Probe>,
    /// What adaptive random search chose from.
    pub candidates: Vec<Genome>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TurnResult {
    /// Went to a random solution, or to the given start.
    #[default]
    Jumped,
    Moved,
    Stayed,
}

/// The Metropolis criterion.
pub fn acceptance(loss: f64, temperature: f64) -> f64 {
    if loss <= 0.0 { 1.0 } else { libm::exp(-loss / temperature) }
}

impl Algorithm for LocalSearch {
    type State = Searcher;
    type Log = Turn;

    fn cost(&self, _: &Searcher, _: usize) -> usize {
        1
    }

    fn size(&self, searcher: &Searcher) -> usize {
        (searcher.tabu.len() + 1) * (searcher.current.genome.len() + 16) + searcher.tried.genes()
    }

    fn is_stuck(&self, searcher: &Searcher, round: usize) -> bool {
        let restarts = match *self.strategies.at(round) {
            Strategy::Climb { restarts, .. } | Strategy::Alternate { restarts } => restarts,
            _ => 0,
        };
        searcher.is_at_a_peak && searcher.restarts >= restarts
    }

    fn advance(
        &self,
        searcher: &mut Searcher,
        context: &mut Context,
        mut log: Option<&mut Turn>,
    ) -> Result<Summary, String> {
        let strategy = *self.strategies.at(context.round);
        log.iter_mut().for_each(|log| log.from = searcher.current.clone());
        let (space, jumps) =
            (context.problem.space(), matches!(strategy, Strategy::Random | Strategy::Adaptive { .. }));
        let next = if context.round == 0 || jumps || searcher.is_at_a_peak {
            searcher.restarts += usize::from(std::mem::take(&mut searcher.is_at_a_peak));
            searcher.probe = Probe::default();
            let genome = match (&self.start, strategy, context.round) {
                (Some(start), _, 0) => start.clone(),
                (_, Strategy::Adaptive { candidates }, 1..) => {
                    let drawn = log.map(|log| &mut log.candidates);
                    searcher.tried.farthest(candidates, space, context.dice, drawn)
                }
                _ => space.random(context.dice),
            };
            Some(Individual { fitness: context.ledger.evaluate(context.problem, &genome)?, genome })
        } else {
            let next = match strategy {
                Strategy::Alternate { .. } => searcher.alternate(context, log.as_deref_mut())?,
                _ => self.step(strategy, searcher, context, log.as_deref_mut())?,
            };
            log.iter_mut().for_each(|log| {
                log.result = if next.is_some() { TurnResult::Moved } else { TurnResult::Stayed }
            });
            next
        };
        if let Some(next) = next {
            let left = std::mem::replace(&mut searcher.current, next);
            if let (Strategy::Tabu { tenure }, 1..) = (strategy, context.round) {
                searcher.tabu.push_back(left.genome);
                searcher.tabu.drain(..searcher.tabu.len().saturating_sub(tenure));
            }
        }
        match strategy {
            Strategy::Adaptive { .. } => searcher.tried.add(&searcher.current.genome),
            Strategy::Alternate { .. } => {
                searcher.probe.skip_outside(&searcher.current.genome, space);
                searcher.is_at_a_peak = searcher.probe.is_stuck(space);
            }
            _ => {}
        }
        Ok(Summary {
            best: context.ledger.best.fitness,
            mean: searcher.current.fitness,
            ..Summary::default()
        })
    }
}

impl Searcher {
    /// Tries the next move of AVM, and returns its point if that is better.
    fn alternate(
        &mut self,
        context: &mut Context,
        log: Option<&mut Turn>,
    ) -> Result<Option<Individual>, String> {
        let (problem, probe) = (context.problem, self.probe);
        let Some(genome) = probe.point(&self.current.genome, problem.space()) else { return Ok(None) };
        let next = Individual { fitness: context.ledger.evaluate(problem, &genome)?, genome };
        if let Some(log) = log {
            (log.looked_at, log.probe) = (1, Some(probe));
            log.tried.push((next.genome.clone(), Some(next.fitness)));
        }
        let has_improved = problem.prefers(&next, &self.current);
        self.probe = probe.after(has_improved, problem.space());
        Ok(has_improved.then_some(next))
    }
}

impl LocalSearch {
    /// The neighbour to move to, if any.
    fn step(
        &self,
        strategy: Strategy,
        searcher: &mut Searcher,
        context: &mut Context,
        mut log: Option<&mut Turn>,
    ) -> Result<Option<Individual>, String> {
        let (problem, here, goal) = (context.problem, &searcher.current, context.problem.goal());
        let neighbourhood = Neighbourhood::of(problem);
        let mut order_dice = context.dice.fork();
        let moves: Box<dyn Iterator<Item = Move>> = match strategy {
            Strategy::Anneal { .. } | Strategy::Climb { ascent: Ascent::Random, .. } => {
                Box::new(neighbourhood.shuffled(&here.genome, &mut order_dice))
            }
            _ => Box::new(neighbourhood.in_order(&here.genome)),
        };
        let (mut best, mut neighbour, mut has_seen_all): (Option<Individual>, _, _) =
            (None, here.genome.clone(), true);
        for next in moves {
            has_seen_all = context.ledger.evaluations < context.most_evaluations;
            if !has_seen_all {
                break;
            }
            neighbour.copy_from_slice(&here.genome);
            next.apply(&mut neighbour);
            let is_tabu = matches!(strategy, Strategy::Tabu { .. }) && searcher.tabu.contains(&neighbour);
            let fitness = (!is_tabu).then(|| context.ledger.evaluate(problem, &neighbour)).transpose()?;
            if let Some(log) = &mut log {
                log.looked_at += 1;
                log.tried.extend((log.tried.len() < MOST_LOGGED).then(|| (neighbour.clone(), fitness)));
            }
            // Only a hill climber insists on beating where it stands.
            let to_beat =
                best.as_ref()
                    .map(|best| best.fitness)
                    .or(matches!(strategy, Strategy::Climb { .. }).then_some(here.fitness));
            if let Some(fitness) =
                fitness.filter(|fitness| to_beat.is_none_or(|to_beat| goal.prefers(fitness, &to_beat)))
            {
                best = Some(Individual { genome: neighbour.clone(), fitness });
                if !matches!(
                    strategy,
                    Strategy::Tabu { .. } | Strategy::Climb { ascent: Ascent::Steepest, .. }
                ) {
                    break;
                }
            }
        }
        match strategy {
            Strategy::Climb { .. } => searcher.is_at_a_peak = best.is_none() && has_seen_all,
            // With every neighbour forbidden, the search waits while its oldest memory fades.
            Strategy::Tabu { .. } if best.is_none() => drop(searcher.tabu.pop_front()),
            Strategy::Anneal { temperature, cooling } => {
                let before = self.strategies.at(context.round - 1);
                if matches!(before, Strategy::Anneal { temperature: set, .. } if *set != temperature) {
                    searcher.temperature = None;
                }
                let loss = best
                    .as_ref()
                    .filter(|next| goal.prefers(&here.fitness, &next.fitness))
                    .map(|next| (next.fitness - here.fitness).abs());
                let now = searcher.temperature.or(temperature).or(loss.map(|loss| 2.0 * loss));
                if let Some((loss, now)) = loss.zip(now) {
                    let (chance, draw) = (acceptance(loss, now), context.dice.unit());
                    log.iter_mut().for_each(|log| log.gamble = Some([now, chance, draw]));
                    best = best.filter(|_| draw < chance);
                }
                searcher.temperature = now.map(|now| now * cooling);
            }
            _ => {}
        }
        Ok(best)
    }
}
