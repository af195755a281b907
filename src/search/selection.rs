//! Choosing parents. The arithmetic is generic: a lesson runs it on fractions and a GA on floats.

use super::Goal;
use crate::base::dice::Dice;
use num_traits::{FromPrimitive, Num};

crate::named_choices! {
    Method {
        Roulette "roulette" Sus "sus" LinearRanking "linear-ranking" ExponentialRanking "exponential-ranking"
        Tournament "tournament" Overselection "overselection"
    }
}

pub trait Scalar: Num + FromPrimitive + Clone + PartialOrd {
    fn count(number: usize) -> Self {
        Self::from_usize(number).unwrap_or_else(Self::zero)
    }
}

impl<T: Num + FromPrimitive + Clone + PartialOrd> Scalar for T {}

#[derive(Debug, Clone, PartialEq)]
pub struct Selection<N> {
    pub method: Method,
    /// Of linear ranking, from 1 to 2.
    pub pressure: N,
    /// Of exponential ranking.
    pub base: Option<N>,
    /// Of a tournament.
    pub size: usize,
    pub with_replacement: bool,
    /// Of overselection: the part of the population that is favoured, and the chance that it gets.
    pub top: N,
    pub share: N,
}

/// How one parent came to be chosen.
#[derive(Debug, Clone, PartialEq)]
pub enum Reason {
    Tournament(Vec<usize>),
    Pointer(f64),
    Script,
}

impl<N: Scalar> Selection<N> {
    pub fn map<M>(&self, convert: impl Fn(&N) -> M) -> Selection<M> {
        let Self { method, size, with_replacement, .. } = *self;
        let (pressure, top, share) = (convert(&self.pressure), convert(&self.top), convert(&self.share));
        Selection {
            method,
            pressure,
            base: self.base.as_ref().map(convert),
            size,
            with_replacement,
            top,
            share,
        }
    }

    /// What each individual's slice of the wheel is in proportion to.
    pub fn weights(&self, fitness: &[N], goal: Goal) -> Vec<N> {
        let everyone = || 0..fitness.len();
        if matches!(self.method, Method::Roulette | Method::Sus) {
            let worst = goal
                .opposite()
                .best(fitness, everyone())
                .map_or_else(N::zero, |worst| fitness[worst].clone());
            let weight = |value: &N| match goal {
                Goal::Min => worst.clone() - value.clone(),
                Goal::Max if worst < N::zero() => value.clone() - worst.clone(),
                Goal::Max => value.clone(),
            };
            return fitness.iter().map(weight).collect();
        }
        let by_rank = self.rank_weights(fitness.len());
        let (mut weights, mut rank) = (by_rank.clone(), 0);
        for tied in goal.opposite().ranking(fitness, everyone()).chunk_by(|&a, &b| fitness[a] == fitness[b]) {
            let shared = total(&by_rank[rank..rank + tied.len()]) / N::count(tied.len());
            tied.iter().for_each(|&member| weights[member] = shared.clone());
            rank += tied.len();
        }
        weights
    }

    pub fn probabilities(&self, fitness: &[N], goal: Goal) -> Vec<N> {
        normalise(self.weights(fitness, goal))
    }

    /// How many individuals overselection favours: ⌈top·μ⌉. To favour none is to favour all alike.
    pub fn favoured(&self, population: usize) -> usize {
        let is_enough = |&group: &usize| N::count(group) / N::count(population) >= self.top;
        (0..population).find(is_enough).filter(|&group| group > 0).unwrap_or(population)
    }

    /// The weight of each rank, the worst first.
    pub fn rank_weights(&self, population: usize) -> Vec<N> {
        let (count, one) = (N::count, N::one);
        let (mu, favoured) = (count(population), self.favoured(population));
        // The chance that a whole tournament is drawn from the `worst` lowest ranks.
        let all_within = |worst: usize| match self.with_replacement {
            true => num_traits::pow(count(worst) / mu.clone(), self.size),
            false => (0..self.size).fold(one(), |chance, drawn| {
                chance * count(worst.saturating_sub(drawn)) / count(population - drawn)
            }),
        };
        let weight = |rank: usize| match (self.method, &self.base) {
            _ if population == 1 => one(),
            (Method::LinearRanking, _) => {
                let slope = count(2) * (self.pressure.clone() - one()) / (mu.clone() * count(population - 1));
                (count(2) - self.pressure.clone()) / mu.clone() + count(rank) * slope
            }
            (Method::ExponentialRanking, Some(base)) => num_traits::pow(base.clone(), population - 1 - rank),
            (Method::ExponentialRanking, None) => {
                N::from_f64(1.0 - libm::exp(-(rank as f64))).unwrap_or_else(one)
            }
            (Method::Tournament, _) => all_within(rank + 1) - all_within(rank),
            (Method::Overselection, _) if favoured == population => one() / mu.clone(),
            (Method::Overselection, _) if rank >= population - favoured => {
                self.share.clone() / count(favoured)
            }
            (Method::Overselection, _) => (one() - self.share.clone()) / count(population - favoured),
            (Method::Roulette | Method::Sus, _) => one(),
        };
        (0..population).map(weight).collect()
    }

    /// Draws the members of one tournament.
    #[inline]
    pub fn draw_tournament(&self, population: usize, dice: &mut Dice, members: &mut Vec<usize>) {
        members.clear();
        while members.len() < self.size {
            let member = dice.below(population);
            if self.with_replacement || !members.contains(&member) {
                members.push(member);
            }
        }
    }
}

impl Selection<f64> {
    /// Chooses `count` parents, and tells `observe` of each.
    pub fn choose(
        &self,
        fitness: &[f64],
        goal: Goal,
        count: usize,
        dice: &mut Dice,
        mut observe: impl FnMut(usize, &dyn Fn() -> Reason),
    ) {
        if self.method == Method::Tournament {
            let mut members = Vec::with_capacity(self.size);
            for _ in 0..count {
                self.draw_tournament(fitness.len(), dice, &mut members);
                observe(winner(&members, fitness, goal), &|| Reason::Tournament(members.clone()));
            }
            return;
        }
        let wheel = Wheel::new(&self.probabilities(fitness, goal));
        let mut pointers: Vec<f64> = match self.method {
            Method::Sus => evenly_spaced(dice.unit() / count as f64, count),
            _ => (0..count).map(|_| dice.unit()).collect(),
        };
        // Neighbouring pointers would mate an individual with itself.
        if self.method == Method::Sus {
            dice.shuffle(&mut pointers);
        }
        pointers.into_iter().for_each(|pointer| observe(wheel.spin(&pointer), &|| Reason::Pointer(pointer)));
    }
}

/// The best member; a tie goes to the first in the population.
#[inline]
pub fn winner<N: PartialOrd>(members: &[usize], fitness: &[N], goal: Goal) -> usize {
    members.iter().copied().min_by(|&a, &b| goal.rank(&fitness[a], &fitness[b]).then(a.cmp(&b))).unwrap_or(0)
}

/// The pointers of stochastic universal sampling.
pub fn evenly_spaced<N: Scalar>(first: N, count: usize) -> Vec<N> {
    (0..count).map(|index| first.clone() + N::count(index) / N::count(count)).collect()
}

/// Weights as probabilities; uniform if they are all 0.
pub fn normalise<N: Scalar>(weights: Vec<N>) -> Vec<N> {
    let (sum, count) = (total(&weights), N::count(weights.len()));
    weights
        .into_iter()
        .map(|weight| if sum.is_zero() { N::one() / count.clone() } else { weight / sum.clone() })
        .collect()
}

fn total<N: Scalar>(values: &[N]) -> N {
    values.iter().cloned().fold(N::zero(), |sum, value| sum + value)
}

pub struct Wheel<N> {
    /// Where each slice ends. A slice holds its start and not its end.
    pub ends: Vec<N>,
}

impl<N: Scalar> Wheel<N> {
    pub fn new(probabilities: &[N]) -> Self {
        let mut end = N::zero();
        let ends = probabilities.iter().map(|probability| {
            end = end.clone() + probability.clone();
            end.clone()
        });
        Self { ends: ends.collect() }
    }

    /// Rounding can leave the last end short of 1; a pointer past it takes the last real slice.
    pub fn spin(&self, pointer: &N) -> usize {
        let last = self.ends.partition_point(|end| Some(end) < self.ends.last());
        self.ends.partition_point(|end| end <= pointer).min(last)
    }
}
