//! One generation's log, read back as matings and children whose genes know where they came from.

use crate::search::ga::Generation;
use crate::search::variation::{Origin, Traced, Variation, alleles, traced};
use crate::topics::shared::operators::Application;

pub struct Mating<'a> {
    log: &'a Generation,
    pub index: usize,
}

pub fn member(index: usize) -> String {
    format!("#{}", index + 1)
}

pub fn child(index: usize) -> String {
    format!("child {}", index + 1)
}

impl<'a> Mating<'a> {
    pub fn new(log: &'a Generation, index: usize) -> Self {
        Self { log, index }
    }

    /// The parents' places in the population.
    pub fn parents(&self) -> [usize; 2] {
        [0, 1].map(|side| self.log.chosen[2 * self.index + side].0)
    }

    /// The last mating has one child where the brood is odd.
    pub fn children(&self) -> std::ops::Range<usize> {
        2 * self.index..(2 * self.index + 2).min(self.log.mutations.len())
    }

    pub fn crossover(&self) -> Option<Application> {
        let parents = self.parents().map(|parent| (member(parent), self.log.pool[parent].genome.clone()));
        Some(Application { variation: self.log.crossovers[self.index].clone()?, parents: parents.into() })
    }

    /// A child before mutation.
    pub fn crossed(&self, child: usize) -> Vec<Traced> {
        let side = child % 2;
        let copy =
            || traced(&self.log.pool[self.parents()[side]].genome, [Origin::First, Origin::Second][side]);
        self.crossover().map_or_else(copy, |crossover| crossover.child(side == 1))
    }

    pub fn mutation(&self, child: usize) -> Option<Application> {
        let variation: Variation = self.log.mutations[child].clone()?;
        Some(Application { variation, parents: vec![(self::child(child), alleles(&self.crossed(child)))] })
    }

    pub fn finished(&self, child: usize) -> Vec<Traced> {
        let mut genes = self.crossed(child);
        self.log.mutations[child].iter().for_each(|mutation| mutation.mutate(&mut genes));
        genes
    }
}
