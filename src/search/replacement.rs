//! Who survives into the next generation.
//!
//! Individuals are numbered with the parents first. Every policy keeps the best few of one or two
//! groups, so a policy is its quotas.

use super::Goal;
use std::ops::Range;

crate::named_choices! {
    Policy { Generational "generational" Elitism "elitism" Gradual "gradual" Pool "pool" }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Replacement {
    pub policy: Policy,
    pub elites: usize,
    pub replace: usize,
}

/// Keep this many of the best from this group.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quota {
    pub group: Range<usize>,
    pub places: usize,
}

impl Replacement {
    /// How many offspring a next generation of `size` needs; `pool` lets a whole brood compete.
    pub fn brood(self, parents: usize, size: usize) -> usize {
        size - match self.policy {
            Policy::Generational | Policy::Pool => 0,
            Policy::Elitism => self.elites.min(size),
            Policy::Gradual => size.saturating_sub(self.replace),
        }
        .min(parents)
    }

    /// `None` where there are too few offspring.
    pub fn quotas(self, parents: usize, offspring: usize, size: usize) -> Option<Vec<Quota>> {
        let (everyone, entering) = (parents + offspring, self.brood(parents, size));
        if self.policy == Policy::Pool {
            return Some(vec![Quota { group: 0..everyone, places: size }]);
        }
        let quotas = [
            Quota { group: 0..parents, places: size - entering },
            Quota { group: parents..everyone, places: entering },
        ];
        (entering <= offspring).then(|| quotas.into())
    }
}

/// Ties go to whoever is listed first.
pub fn survivors<T: PartialOrd>(quotas: &[Quota], fitness: &[T], goal: Goal) -> Vec<usize> {
    let mut survivors = Vec::with_capacity(quotas.iter().map(|quota| quota.places).sum());
    for Quota { group, places } in quotas {
        match places {
            0 => {}
            1 => survivors.extend(goal.best(fitness, group.clone())),
            _ if *places == group.len() => survivors.extend(group.clone()),
            _ => survivors.extend(goal.ranking(fitness, group.clone()).into_iter().take(*places)),
        }
    }
    survivors.sort_unstable();
    survivors
}

/// Whether some way of breaking ties gives these distinct survivors.
pub fn could_survive<T: PartialOrd>(chosen: &[usize], quotas: &[Quota], fitness: &[T], goal: Goal) -> bool {
    let usual = survivors(quotas, fitness, goal);
    quotas.iter().all(|quota| {
        let values = |members: &[usize]| {
            let within = members.iter().copied().filter(|member| quota.group.contains(member));
            goal.ranking(fitness, within).into_iter().map(|member| &fitness[member]).collect::<Vec<_>>()
        };
        values(chosen) == values(&usual)
    })
}
