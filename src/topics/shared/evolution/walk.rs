//! A search with one solution as an animation: it looks at its neighbours, then it moves.

use super::film::{Film, Round, Screening};
use crate::base::ratio::approximate;
use crate::base::words::{self, count};
use crate::lesson::Step;
use crate::lesson::animation::{Animation, Moment};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::knob::Knob;
use crate::search::Genome;
use crate::search::local::{Ascent, LocalSearch, Strategy, Turn, TurnResult};
use crate::search::variation::{Origin, Traced};

const TRAIL: usize = 24;
const MOST_TABU_SHOWN: usize = 12;

pub type Walk = Film<LocalSearch>;

pub fn rule(strategy: Strategy) -> String {
    match strategy {
        Strategy::Random => "Random search ignores where it is, and tries a new solution every time.".into(),
        Strategy::Climb { ascent: Ascent::Steepest, .. } => {
            "Steepest ascent looks at every neighbour, and moves to the best if that is better.".into()
        }
        Strategy::Climb { ascent: Ascent::First, .. } => {
            "First ascent looks at the neighbours in order, and moves to the first better one.".into()
        }
        Strategy::Climb { .. } => {
            "Random ascent looks at the neighbours in a random order, and moves to the first better one."
                .into()
        }
        Strategy::Tabu { tenure } => format!(
            "Tabu search moves to the best neighbour, even a worse one, but not to the last {} that it left.",
            count(tenure, "solution")
        ),
        Strategy::Alternate { .. } => {
            "AVM changes one variable at a time. It tries −1, then +1, and doubles a step that improves."
                .into()
        }
        Strategy::Adaptive { candidates } => format!(
            "Adaptive random search draws {}, and tries the one farthest from its nearest earlier point.",
            count(candidates, "candidate")
        ),
        Strategy::Anneal { .. } => {
            "Annealing tries one neighbour. It takes a worse one with probability exp(−loss / T).".into()
        }
    }
}

impl Walk {
    /// A neighbour, with what differs from `here` marked.
    pub fn neighbour(&self, genome: &[u32], here: &[u32]) -> Cell {
        let origin = |at: usize, allele: u32| {
            if here.get(at) == Some(&allele) { Origin::First } else { Origin::Mutation }
        };
        let mut cell = self.genotype(
            &genome
                .iter()
                .enumerate()
                .map(|(at, &allele)| Traced { allele, origin: origin(at, allele) })
                .collect::<Vec<_>>(),
            true,
        );
        cell.runs
            .iter_mut()
            .filter(|(_, role)| *role == Role::ParentA)
            .for_each(|(_, role)| *role = Role::Plain);
        cell
    }

    /// Where the search stands, and what it looked at. The chosen row is ticked.
    pub fn neighbours(&self, turn: &Turn, chosen: Option<&[u32]>) -> Table {
        let here = &turn.from.genome;
        let row = |(index, (genome, fitness)): (usize, &(Genome, Option<f64>))| {
            let is_chosen = chosen == Some(genome);
            let label =
                if is_chosen { Cell::new("✓", Role::Good) } else { Cell::new(index + 1, Role::Muted) };
            Row::new([
                label,
                self.neighbour(genome, here),
                fitness
                    .map_or(Cell::new("✗ tabu", Role::Bad), |fitness| self.gauge(fitness, Role::Series(1))),
            ])
            .focus(is_chosen)
        };
        let standing = Row::new([
            Cell::new("here", Role::Heading),
            self.neighbour(here, here),
            self.gauge(turn.from.fitness, Role::Series(0)),
        ]);
        Table { footer: vec![standing], ..Table::bare(turn.tried.iter().enumerate().map(row)) }
    }

    /// What happened in a round, and why.
    pub fn outcome(&self, round: &Round<LocalSearch>) -> String {
        let (turn, now, goal) = (&round.born, &round.after.state.current, self.run.problem.goal());
        let (place, was) = (
            format!("{} ({})", self.subject.brief(&now.genome), approximate(now.fitness)),
            approximate(turn.from.fitness),
        );
        match (turn.result, *self.run.algorithm.strategies.at(round.number), turn.gamble) {
            (TurnResult::Jumped, ..) if round.number == 0 => {
                format!("The search starts at {place}: {}", self.subject.assess(&now.genome))
            }
            (TurnResult::Jumped, Strategy::Random | Strategy::Adaptive { .. }, _) => format!(
                "It tries {place}. The best so far is {}.",
                approximate(round.after.ledger.best.fitness)
            ),
            (TurnResult::Jumped, ..) => {
                format!("Restart {}: it jumps to a random solution, {place}.", round.after.state.restarts)
            }
            (result, _, Some([temperature, chance, draw])) => {
                let (loss, verdict) = (
                    turn.tried
                        .first()
                        .and_then(|(_, fitness)| *fitness)
                        .map_or(0.0, |fitness| (fitness - turn.from.fitness).abs()),
                    if result == TurnResult::Moved {
                        "below that, so it moves"
                    } else {
                        "not below that, so it stays"
                    },
                );
                format!(
                    "The neighbour is worse by {0}. exp(−{0} / {1}) ≈ {2}, and the draw {draw:.3} is {verdict}.",
                    approximate(loss),
                    approximate(temperature),
                    approximate(chance)
                )
            }
            (TurnResult::Stayed, Strategy::Alternate { .. }, _) => {
                format!(
                    "A step of {:+} does not beat {was}, so it stays.",
                    turn.probe.unwrap_or_default().step
                )
            }
            (_, Strategy::Alternate { .. }, _) => format!(
                "A step of {:+} leads to {place}, which is better, so the next step is twice as long.",
                turn.probe.unwrap_or_default().step
            ),
            (TurnResult::Stayed, Strategy::Tabu { .. }, _) => {
                "Every neighbour is tabu, so it waits for one to be freed.".into()
            }
            (TurnResult::Stayed, Strategy::Climb { .. }, _) if !round.after.state.is_at_a_peak => {
                format!("It has not seen every neighbour, and so far none beats {was}.")
            }
            (TurnResult::Stayed, ..) => format!(
                "None of the {} beats {was}: this is a local optimum, or a plateau.",
                count(turn.looked_at, "neighbour")
            ),
            _ if goal.prefers(&now.fitness, &turn.from.fitness) => {
                format!("It moves to {place}, which beats {was}.")
            }
            _ => format!("It moves to {place}, though that is no better than {was}."),
        }
    }

    /// The solutions of the rounds before this one, oldest first.
    fn trail(&self, round: usize) -> Vec<Genome> {
        let (mut near, first) =
            (None, round.saturating_sub(if self.subject.shows_company() { TRAIL } else { 0 }));
        (first..round)
            .map(|round| near.insert(self.run.replay(round, near.as_ref()).1).state.current.genome.clone())
            .collect()
    }

    fn memory(&self, round: &Round<LocalSearch>, has_moved: bool) -> Option<Figure> {
        let searcher = &round.after.state;
        match self.run.algorithm.strategies.at(round.number) {
            Strategy::Tabu { .. } => {
                let searcher = &self.run.replay(round.number - usize::from(!has_moved), None).1.state;
                let rows = searcher
                    .tabu
                    .iter()
                    .rev()
                    .take(MOST_TABU_SHOWN)
                    .map(|genome| Row::new([self.neighbour(genome, genome)]));
                Some(Figure::new("Tabu, newest first", Table::bare(rows)))
            }
            Strategy::Anneal { .. } => {
                let temperature =
                    round.born.gamble.map(|[temperature, ..]| temperature).or(searcher.temperature);
                let chance = round.born.gamble.map_or(1.0, |[_, chance, _]| chance);
                let rows = [
                    ("T", Cell::from(temperature.map_or("–".into(), approximate))),
                    ("chance", Cell::new(format!("{chance:.2}"), Role::Series(2)).with_bar(chance)),
                ];
                Some(Figure::new(
                    "Acceptance",
                    Table::bare(rows.map(|(name, cell)| Row::new([Cell::new(name, Role::Muted), cell]))),
                ))
            }
            _ => None,
        }
    }
}

impl Animation for Walk {
    fn unit(&self) -> &'static str {
        self.plan.kind.unit()
    }

    fn phases(&self) -> &[&'static str] {
        &["look", "move"]
    }

    fn last_round(&self) -> usize {
        self.run.last_round()
    }

    fn outline(&self, round: usize) -> Vec<usize> {
        vec![usize::from(self.round(round).born.result != TurnResult::Jumped), 1]
    }

    fn scene(&self, moment: Moment) -> Step {
        let round = self.round(moment.round);
        let (turn, now, has_moved) = (&round.born, &round.after.state.current, moment.phase == 1);
        let table = match turn.result {
            TurnResult::Jumped => self.neighbours(&Turn { from: now.clone(), ..Turn::default() }, None),
            result => {
                self.neighbours(turn, (has_moved && result == TurnResult::Moved).then_some(&now.genome))
            }
        };
        let title = if turn.tried.len() < turn.looked_at {
            format!("{} of {} neighbours", turn.tried.len(), turn.looked_at)
        } else {
            words::capitalise(&count(turn.looked_at, "neighbour"))
        };
        let shown = if has_moved { &now.genome } else { &turn.from.genome };
        let step = Step::new("")
            .figures([Figure::new(title, table), self.subject.among(shown, &self.trail(round.number))])
            .figures(self.charts(round.number + usize::from(has_moved)))
            .figures(self.memory(&round, has_moved));
        match (has_moved, &round.next) {
            (false, _) => step.say(rule(*self.run.algorithm.strategies.at(round.number))),
            (true, Some(_)) => step.say(self.outcome(&round)),
            (true, None) => step.say(self.outcome(&round)).say(self.ending()),
        }
    }

    fn live_knobs(&self, round: usize) -> Vec<Knob> {
        self.live(round)
    }
}
