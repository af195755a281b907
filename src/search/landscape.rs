//! A whole search space, evaluated: its optima and its plateaus.

use super::local::{Ascent, LocalSearch, Searcher, Strategy};
use super::neighbourhood::{Move, Neighbourhood};
use super::problem::{Problem, Space};
use super::run::{Algorithm, Checkpoint, Schedule};
use super::{Genome, Goal};
use crate::base::work::Progress;

pub const MAX_POINTS: usize = 2_000_000;
/// Two values that differ by no more than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// Points are numbered in dictionary order.
pub struct Landscape {
    space: Space,
    goal: Goal,
    pub fitness: Vec<f64>,
    /// How far apart the numbers of two points are when they differ by 1 in each gene.
    place_values: Vec<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub best: f64,
    pub global_optima: Vec<usize>,
    /// No neighbour is better, and at least one is worse.
    pub local_optima: Vec<usize>,
    /// Every neighbour is equal.
    pub plateau: Vec<usize>,
}

/// How many values a gene can take, once the earlier ones are chosen.
pub fn options(space: &Space, at: usize) -> usize {
    space.alleles(at) - if matches!(space, Space::Permutation(_)) { at } else { 0 }
}

/// How many points a space has, unless they are too many.
pub fn size(space: &Space) -> Option<usize> {
    (0..space.genes())
        .try_fold(1_usize, |size, at| size.checked_mul(options(space, at)).filter(|&size| size <= MAX_POINTS))
}

impl Landscape {
    pub fn new(problem: &dyn Problem, points: usize, progress: &Progress) -> Result<Self, String> {
        let space = problem.space();
        let place_value = |at: usize| (at + 1..space.genes()).map(|later| options(space, later)).product();
        let mut landscape = Self {
            place_values: (0..space.genes()).map(place_value).collect(),
            space: space.clone(),
            goal: problem.goal(),
            fitness: Vec::with_capacity(points),
        };
        progress.spend(problem.units(points));
        for point in 0..points {
            progress.report(point, points).map_err(|_| "the work was stopped")?;
            landscape.fitness.push(problem.fitness(&landscape.genome(point))?);
        }
        Ok(landscape)
    }

    /// Makes values that differ only by rounding equal, such as 0.1 + 0.2 and 0.3. The shortest stands for them all.
    pub fn ignore_rounding(&mut self) {
        let is_whole = |value: f64| value == value as i64 as f64;
        if self.fitness.iter().all(|&value| is_whole(value)) {
            return;
        }
        let mut sorted: Vec<(f64, usize)> = self.fitness.iter().copied().zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let are_equal = |&(a, _): &(f64, usize), &(b, _): &(f64, usize)| {
            a == b || (b - a <= ROUNDING * b.abs() && !(is_whole(a) && is_whole(b)))
        };
        for equals in sorted.chunk_by(are_equal).filter(|equals| equals[0].0 != equals[equals.len() - 1].0) {
            let values = equals.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0);
            let shortest = values.min_by_key(|value| format!("{value:e}").len()).unwrap_or_default();
            equals.iter().for_each(|&(_, point)| self.fitness[point] = shortest);
        }
    }

    pub fn genome(&self, mut point: usize) -> Genome {
        let digit = |&place_value: &usize| {
            let digit = point / place_value;
            point -= digit * place_value;
            digit as u32
        };
        let mut genome: Genome = self.place_values.iter().map(digit).collect();
        if matches!(self.space, Space::Permutation(_)) {
            // A digit counts among the genes that are left, so the later ones make room.
            for at in (0..genome.len()).rev() {
                let gene = genome[at];
                genome[at + 1..].iter_mut().for_each(|later| *later += u32::from(*later >= gene));
            }
        }
        genome
    }

    pub fn point(&self, genome: &[u32]) -> usize {
        let digit = |at: usize| match self.space {
            Space::Permutation(_) => genome[at..].iter().filter(|&&later| later < genome[at]).count(),
            _ => genome[at] as usize,
        };
        self.place_values.iter().enumerate().map(|(at, place_value)| digit(at) * place_value).sum()
    }

    pub fn neighbours(&self, point: usize) -> Vec<usize> {
        self.around(point, &self.genome(point)).collect()
    }

    fn around<'a>(&'a self, point: usize, genome: &'a [u32]) -> impl Iterator<Item = usize> {
        let mut moved = vec![];
        Neighbourhood::of(self).in_order(genome).map(move |next| match next {
            Move::Set(at, allele) => {
                point + allele as usize * self.place_values[at] - genome[at] as usize * self.place_values[at]
            }
            _ => {
                genome.clone_into(&mut moved);
                next.apply(&mut moved);
                self.point(&moved)
            }
        })
    }

    /// The points that a hill climber visits, the start included.
    pub fn climb(&self, start: usize, ascent: Ascent) -> Vec<usize> {
        let search = LocalSearch {
            strategies: Schedule(vec![(0, Strategy::Climb { ascent, restarts: 0 })]),
            start: Some(self.genome(start)),
        };
        let (mut now, mut path) = (Checkpoint::<Searcher>::start(usize::MAX, 0), vec![]);
        while !search.is_stuck(&now.state, now.round) && now.advance(&search, self, None).is_ok() {
            path.push(self.point(&now.state.current.genome));
        }
        path.dedup();
        path
    }

    /// Whether steepest ascent takes this path under some tie-break.
    pub fn is_steepest(&self, path: &[usize]) -> bool {
        path.iter().enumerate().all(|(at, &point)| {
            let neighbours = self.neighbours(point);
            let best =
                self.goal.best(&self.fitness, neighbours.iter().copied()).map(|best| self.fitness[best]);
            let gain = best.filter(|best| self.goal.prefers(best, &self.fitness[point]));
            path.get(at + 1)
                .map_or(gain.is_none(), |next| neighbours.contains(next) && gain == Some(self.fitness[*next]))
        })
    }

    pub fn survey(&self) -> Survey {
        let points = 0..self.fitness.len();
        let best = self.goal.best(&self.fitness, points.clone()).map_or(0.0, |best| self.fitness[best]);
        let mut survey = Survey {
            best,
            global_optima: points.clone().filter(|&point| self.fitness[point] == best).collect(),
            ..Survey::default()
        };
        for point in points {
            let (own, genome, mut is_flat) = (self.fitness[point], self.genome(point), true);
            let is_unbeaten = self.around(point, &genome).all(|other| {
                is_flat &= self.fitness[other] == own;
                !self.goal.prefers(&self.fitness[other], &own)
            });
            if is_flat {
                survey.plateau.push(point);
            } else if is_unbeaten {
                survey.local_optima.push(point);
            }
        }
        survey
    }
}

impl Problem for Landscape {
    fn space(&self) -> &Space {
        &self.space
    }

    fn goal(&self) -> Goal {
        self.goal
    }

    fn fitness(&self, genome: &[u32]) -> Result<f64, String> {
        Ok(self.fitness[self.point(genome)])
    }
}
