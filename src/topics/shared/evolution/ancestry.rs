//! Following the best individual back through its parents.

use super::Mating;
use super::scenes::Evolution;
use crate::base::words::count;
use crate::lesson::Step;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::search::variation::{Origin, traced};
use crate::topics::shared::operators;

/// Each generation has to be replayed, so the line is followed only this far back.
const MOST_GENERATIONS: usize = 100;
/// The most genes that those generations may hold between them.
const MOST_GENES: usize = 20_000_000;

impl Evolution {
    /// At each birth it follows the fitter parent. Generations in which nothing changed are left out.
    pub(super) fn lineage(&self, round: usize) -> Step {
        let genes =
            self.run.algorithm.settings.at(round).population * (self.run.problem.space().genes() + 50);
        let (goal, oldest) =
            (self.run.problem.goal(), round.saturating_sub(MOST_GENERATIONS.min(MOST_GENES / genes)));
        let mut near = None;
        let mut replay = |generation: usize| {
            let (log, after) = self.run.replay(generation, near.as_ref());
            near = Some(after);
            log
        };
        let logs: Vec<_> = (oldest..=round).map(&mut replay).collect();
        let latest = &logs[logs.len() - 1];
        let fitness: Vec<f64> =
            latest.survivors.iter().map(|&survivor| latest.pool[survivor].fitness).collect();
        let (mut place, mut rows, mut mutations) =
            (goal.best(&fitness, 0..fitness.len()).unwrap_or(0), vec![], 0);
        for (generation, log) in (oldest..round + 1).zip(&logs).rev() {
            let (member, individual) = (log.survivors[place], &log.pool[log.survivors[place]]);
            let row = |genes: &[_], how: String| {
                Row::new([
                    Cell::new(generation, Role::Muted),
                    self.genotype(genes, generation > oldest),
                    self.gauge(individual.fitness, Role::Series(0)),
                    how.into(),
                ])
            };
            place = match member.checked_sub(log.parents) {
                _ if generation == oldest => {
                    rows.push(row(
                        &traced(&individual.genome, Origin::First),
                        if oldest == 0 { "a founder" } else { "and so on" }.into(),
                    ));
                    break;
                }
                None => member,
                Some(child) => {
                    let (mating, pool) = (
                        Mating::new(log, child / 2),
                        log.pool.iter().map(|individual| individual.fitness).collect::<Vec<_>>(),
                    );
                    let parents = mating.parents();
                    let same =
                        parents.into_iter().find(|&parent| log.pool[parent].genome == individual.genome);
                    let followed =
                        if mating.crossover().is_some() { goal.best(&pool, parents) } else { None };
                    let followed = same.or(followed).unwrap_or(parents[child % 2]);
                    let mate = &log.pool[parents[usize::from(parents[0] == followed)]].genome;
                    let crossing = mating
                        .crossover()
                        .filter(|_| *mate != log.pool[followed].genome)
                        .map(|_| format!("× {}", self.genotype(&traced(mate, Origin::First), false).text));
                    let mutation =
                        mating.mutation(child).map(|mutation| operators::title(mutation.variation.operator));
                    if same.is_none() {
                        mutations += usize::from(mutation.is_some());
                        rows.push(row(
                            &mating.finished(child),
                            crate::base::words::join(crossing.into_iter().chain(mutation), ", "),
                        ));
                    }
                    followed
                }
            };
        }
        let births = rows.len() - 1;
        Step::new("")
            .figure(Figure::new(
                "The ancestry of the best, newest first",
                Table::new(["gen.", "", "fitness", "born of the one below"], rows),
            ))
            .say(format!(
                "Along its fitter parents, it changed in {}, of which {mutations} had a mutation. F7 goes \
                 back to the run.",
                count(births, "birth")
            ))
    }
}
