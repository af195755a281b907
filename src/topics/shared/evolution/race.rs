//! Several configurations on one problem and one budget, side by side.

use super::Subject;
use super::film::MOST_POINTS;
use crate::base::ratio::{approximate, extent};
use crate::base::words::{self, agree, count};
use crate::lesson::Step;
use crate::lesson::animation::{Animation, Moment};
use crate::lesson::figure::{Axis, Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table, Ticks};
use crate::search::run::{History, Summary};
use std::sync::Arc;

pub const MOST_RUNNERS: usize = 4;
const LAPS: usize = 60;

pub struct Race {
    subject: Arc<dyn Subject>,
    pub runners: Vec<Runner>,
    budget: usize,
}

pub struct Runner {
    pub name: String,
    pub has_a_population: bool,
    pub history: History,
}

impl Runner {
    /// The rounds that were finished within so many evaluations.
    fn within(&self, evaluations: usize) -> &[Summary] {
        &self.history.rounds[..self.history.rounds.partition_point(|round| round.evaluations <= evaluations)]
    }
}

impl Race {
    pub fn new(subject: Arc<dyn Subject>, runners: Vec<Runner>) -> Self {
        Self {
            subject,
            budget: runners.iter().map(|runner| runner.history.ledger.evaluations).max().unwrap_or(1),
            runners,
        }
    }

    pub fn step(self: &Arc<Self>) -> Step {
        self.scene(Moment { round: LAPS, ..Moment::default() }).animate(self.clone())
    }

    /// The whole race, and a sentence on how each runner did.
    pub fn outcome(&self) -> (Figure, String) {
        let goal = self.subject.problem().goal();
        let sentence = |Runner { name, history, has_a_population }: &Runner| {
            let (name, record) = (words::shorten(name, 24), approximate(history.ledger.best.fitness));
            let losses = history.rounds.windows(2).filter(|pair| goal.prefers(&pair[0].best, &pair[1].best));
            match (losses.count(), history.rounds.last()) {
                (losses @ 1.., Some(last)) => format!(
                    "{name} reached {record}, lost ground {} and ended at {}",
                    count(losses, "time"),
                    approximate(last.best)
                ),
                _ if *has_a_population => format!("{name} reached {record} and never lost ground"),
                _ => format!("{name} reached {record}"),
            }
        };
        let sentences = words::join(self.runners.iter().take(MOST_RUNNERS).map(sentence), "; ");
        (self.best_chart(self.budget), format!("In {}, {sentences}.", count(self.budget, "evaluation")))
    }

    fn best_chart(&self, spent: usize) -> Figure {
        let has_generations = self.runners.iter().take(MOST_RUNNERS).any(|runner| runner.has_a_population);
        let title = if has_generations { "Best of each generation" } else { "Best so far" };
        self.chart(title, spent, None, |round| round.best, false)
    }

    fn chart(
        &self,
        title: &str,
        spent: usize,
        y: Option<Axis>,
        value: fn(&Summary) -> f64,
        only_populations: bool,
    ) -> Figure {
        let runners = || {
            self.runners
                .iter()
                .take(MOST_RUNNERS)
                .enumerate()
                .filter(|(_, runner)| runner.has_a_population || !only_populations)
        };
        let series = |(index, runner): (usize, &Runner)| {
            let rounds = runner.within(spent);
            let sampled =
                rounds.iter().step_by(runner.history.rounds.len().div_ceil(MOST_POINTS)).chain(rounds.last());
            Series::new(
                words::shorten(&runner.name, 24),
                Role::Series(index),
                Stroke::Line,
                sampled.map(|round| Point::new(round.evaluations as f64, value(round))),
            )
        };
        let y = y.unwrap_or_else(|| {
            let (low, high) =
                extent(runners().flat_map(|(_, runner)| runner.history.rounds.iter().map(value)));
            Axis::new("", low, high, Ticks::Any)
        });
        Figure::new(
            title,
            Chart::new(
                Axis::new("evaluations", 0.0, self.budget as f64, Ticks::Whole),
                y,
                runners().map(series).collect(),
            ),
        )
    }
}

impl Animation for Race {
    fn unit(&self) -> &'static str {
        "lap"
    }

    fn phases(&self) -> &[&'static str] {
        &["race"]
    }

    fn last_round(&self) -> usize {
        LAPS
    }

    fn outline(&self, _: usize) -> Vec<usize> {
        vec![1]
    }

    fn scene(&self, Moment { round: lap, .. }: Moment) -> Step {
        let (goal, runners) =
            (self.subject.problem().goal(), &self.runners[..self.runners.len().min(MOST_RUNNERS)]);
        let start = runners.iter().map(|runner| runner.history.rounds[0].evaluations).max().unwrap_or(0);
        let spent = start + (self.budget - start) * lap / LAPS;
        let records: Vec<f64> = runners
            .iter()
            .map(|runner| runner.within(spent).last().map_or(0.0, |round| round.record))
            .collect();
        let range = extent(
            runners
                .iter()
                .flat_map(|runner| [runner.history.rounds[0].record, runner.history.ledger.best.fitness]),
        );
        let row = |(index, runner): (usize, &Runner)| {
            let name = Cell::new(
                format!("{} {}", ['●', '○', '◆', '▲'][index], words::shorten(&runner.name, 24)),
                Role::Series(index),
            );
            Row::new([name, self.subject.gauge(records[index], range, Role::Series(index))])
        };
        let top = goal.best(&records, 0..records.len()).map_or(0.0, |best| records[best]);
        let leaders: Vec<&str> = runners
            .iter()
            .zip(&records)
            .filter(|(_, record)| **record == top)
            .map(|(runner, _)| runner.name.as_str())
            .collect();
        let diversity = runners.iter().any(|runner| runner.has_a_population);
        Step::new("The race")
            .figure(self.best_chart(spent))
            .figure(match diversity {
                true => self.chart(
                    "Diversity",
                    spent,
                    Some(Axis::new("", 0.0, 1.0, Ticks::Percent)),
                    |round| round.diversity.into(),
                    true,
                ),
                false => self.chart("Current fitness", spent, None, |round| round.mean, false),
            })
            .figure(Figure::new(
                format!("Best so far ({} is better)", goal.better()),
                Table::bare(runners.iter().enumerate().map(row)),
            ))
            .say(format!(
                "After {}, {} {} a best so far of {}.",
                count(spent, "evaluation"),
                words::and(&leaders),
                if leaders.len() == runners.len() {
                    "are level at"
                } else {
                    agree(leaders.len(), "leads with", "lead with")
                },
                approximate(top)
            ))
            .say(if lap == LAPS {
                "One run is an anecdote. The compare command runs the race 30 times."
            } else {
                ""
            })
    }
}
