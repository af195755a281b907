//! A generation and its offspring, as tables.

use super::Evolution;
use super::film::Round;
use super::generation::{Mating, child, member};
use crate::base::ratio::approximate;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::search::Genome;
use crate::search::ga::{Ga, Generation};
use crate::search::variation::{Origin, traced};
use crate::topics::shared::{MOST_SHOWN, first_rows};

impl Evolution {
    /// The members of a generation, where the problem can draw them beside one another.
    pub fn company(&self, round: &Round<Ga>) -> Vec<Genome> {
        let members = round.born.survivors.iter().take(MOST_SHOWN).filter(|_| self.subject.shows_company());
        members.map(|&member| round.born.pool[member].genome.clone()).collect()
    }

    /// What selection goes by for a member of the population.
    pub(super) fn merit(&self, round: &Round<Ga>, place: usize) -> String {
        let member = round.born.survivors[place];
        match round.born.crowded.get(member) {
            Some(order) if order.fract() == 0.0 => format!("front {}, an end", order + 1.0),
            Some(order) => {
                format!("front {}, crowding {:.2}", order.floor() + 1.0, 1.0 / order.fract() - 2.0)
            }
            None => approximate(round.born.pool[member].fitness),
        }
    }

    /// The population, with the fitness of the first `scored` and a note on each member.
    pub(super) fn population(
        &self,
        round: &Round<Ga>,
        scored: usize,
        focus: &[usize],
        note: impl Fn(usize) -> Cell,
    ) -> Figure {
        let (log, is_evaluating) = (&round.born, scored < usize::MAX);
        let row = |(place, &survivor): (usize, &usize)| {
            let birth = survivor.checked_sub(log.parents).filter(|_| is_evaluating && round.number > 0);
            let genes = birth.map_or_else(
                || traced(&log.pool[survivor].genome, Origin::First),
                |child| Mating::new(log, child / 2).finished(child),
            );
            let fitness = if place < scored && self.run.algorithm.is_pareto {
                Cell::new(
                    format!("front {}", log.crowded[survivor].floor() + 1.0),
                    if log.crowded[survivor] < 1.0 { Role::Good } else { Role::Plain },
                )
            } else if place < scored {
                self.gauge(log.pool[survivor].fitness, Role::Series(0))
            } else {
                Cell::new("?", Role::Muted)
            };
            Row::new([
                Cell::new(member(place), Role::Muted),
                self.genotype(&genes, birth.is_some()),
                fitness,
                note(place),
            ])
            .focus(focus.contains(&place))
        };
        Figure::new(
            format!("Generation {}", round.number),
            Table::bare(first_rows(log.survivors.iter().enumerate().map(row))),
        )
    }

    pub(super) fn parents_in_population(&self, round: &Round<Ga>, mating: &Mating) -> Figure {
        let parents = mating.parents();
        let note = |place| {
            parents
                .iter()
                .position(|&parent| parent == place)
                .map_or_else(Cell::default, |side| Cell::new("parent", [Role::ParentA, Role::ParentB][side]))
        };
        self.population(round, usize::MAX, &parents, note)
    }

    pub(super) fn brood(&self, log: &Generation, note: impl Fn(usize) -> Cell) -> Figure {
        let row = |index: usize| {
            Row::new([
                Cell::new(child(index), Role::Muted),
                self.genotype(&Mating::new(log, index / 2).finished(index), true),
                note(log.parents + index),
            ])
        };
        Figure::new("Offspring", Table::bare(first_rows((0..log.mutations.len()).map(row))))
    }
}
