//! What selection does by itself, with no crossover or mutation, measured over many trials.

use super::Goal;
use super::selection::Selection;
use crate::base::dice::Dice;

pub struct Takeover {
    /// The mean share of the population that is as good as the best, from generation 0 on.
    pub shares: Vec<f64>,
    /// The share of the runs in which the best died out.
    pub lost: f64,
}

/// How many of `count` parents each individual is.
pub fn copies(
    rule: &Selection<f64>,
    fitness: &[f64],
    goal: Goal,
    count: usize,
    dice: &mut Dice,
) -> Vec<usize> {
    // A tied tournament goes to the first, so nobody may always be first.
    let order = dice.permutation(fitness.len());
    let shuffled: Vec<f64> = order.iter().map(|&member| fitness[member]).collect();
    let mut copies = vec![0; fitness.len()];
    rule.choose(&shuffled, goal, count, dice, |place, _| copies[order[place]] += 1);
    copies
}

/// Replaces the population by its selected parents, generation after generation, in each of `runs`.
pub fn takeover(
    rule: &Selection<f64>,
    start: &[f64],
    goal: Goal,
    generations: usize,
    runs: usize,
    dice: &mut Dice,
) -> Takeover {
    let best = goal.best(start, 0..start.len()).map(|best| start[best]);
    let holders = |fitness: &[f64]| fitness.iter().filter(|&&value| Some(value) == best).count();
    let (mut held, mut lost) = (vec![0; generations + 1], 0);
    for _ in 0..runs {
        let mut fitness = start.to_vec();
        held[0] += holders(&fitness);
        for total in &mut held[1..] {
            if (1..start.len()).contains(&holders(&fitness)) {
                let mut next = Vec::with_capacity(start.len());
                rule.choose(&fitness, goal, start.len(), dice, |parent, _| next.push(fitness[parent]));
                fitness = next;
            }
            *total += holders(&fitness);
        }
        lost += usize::from(holders(&fitness) == 0);
    }
    let shares = held.into_iter().map(|total| total as f64 / (runs * start.len()) as f64).collect();
    Takeover { shares, lost: lost as f64 / runs as f64 }
}
