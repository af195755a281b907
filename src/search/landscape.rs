//! A whole search space, evaluated: its optima and its plateaus.

use super::local::{Ascent, LocalSearch, Searcher, Strategy};
use super::neighbourhood::Neighbourhood;
use super::problem::{Ledger, Problem, Space};
use super::run::{Algorithm, Context, Schedule};
use super::{Genome, Goal};
use crate::base::dice::Dice;
use crate::base::work::Progress;

pub const MAX_POINTS: usize = 2_000_000;

/// Points are numbered in dictionary order.
pub struct Landscape {
    space: Space,
    goal: Goal,
    pub fitness: Vec<f64>,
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
        let mut landscape = Self {
            space: problem.space().clone(),
            goal: problem.goal(),
            fitness: Vec::with_capacity(points),
        };
        for point in 0..points {
            progress.report(point, points).map_err(|_| "the work was stopped")?;
            landscape.fitness.push(problem.fitness(&landscape.genome(point))?);
        }
        Ok(landscape)
    }

    pub fn genome(&self, mut point: usize) -> Genome {
        let (length, is_permutation) = (self.space.genes(), matches!(self.space, Space::Permutation(_)));
        let mut genome = vec![0; length];
        for at in (0..length).rev() {
            let options = options(&self.space, at);
            let (before, after) = genome.split_at_mut(at + 1);
            (before[at], point) = ((point % options) as u32, point / options);
            // A permutation's digit counts among the genes that are left, so the later ones make room.
            after
                .iter_mut()
                .filter(|later| is_permutation && **later >= before[at])
                .for_each(|later| *later += 1);
        }
        genome
    }

    pub fn point(&self, genome: &[u32]) -> usize {
        genome.iter().enumerate().fold(0, |point, (at, &gene)| match self.space {
            Space::Permutation(length) => {
                point * (length - at) + genome[at..].iter().filter(|&&later| later < gene).count()
            }
            _ => point * self.space.alleles(at) + gene as usize,
        })
    }

    pub fn neighbours(&self, point: usize) -> Vec<usize> {
        let (genome, neighbourhood) = (self.genome(point), Neighbourhood::of(self));
        let mut moved = genome.clone();
        let neighbours = neighbourhood.in_order(&genome).map(|next| {
            moved.copy_from_slice(&genome);
            next.apply(&mut moved);
            self.point(&moved)
        });
        neighbours.collect()
    }

    /// The points that a hill climber visits, the start included.
    pub fn climb(&self, start: usize, ascent: Ascent) -> Vec<usize> {
        let search = LocalSearch {
            strategies: Schedule(vec![(0, Strategy::Climb { ascent, restarts: 0 })]),
            start: Some(self.genome(start)),
        };
        let (mut searcher, mut ledger, mut dice, mut path) =
            (Searcher::default(), Ledger::default(), Dice::new(0), vec![]);
        while !search.is_stuck(&searcher, path.len()) {
            let mut context = Context {
                problem: self,
                round: path.len(),
                most_evaluations: usize::MAX,
                dice: &mut dice,
                ledger: &mut ledger,
            };
            // Looking a fitness up cannot fail.
            let _ = search.advance(&mut searcher, &mut context, None);
            path.push(self.point(&searcher.current.genome));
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
            let (own, neighbours) = (self.fitness[point], self.neighbours(point));
            if neighbours.iter().all(|&other| self.fitness[other] == own) {
                survey.plateau.push(point);
            } else if !neighbours.iter().any(|&other| self.goal.prefers(&self.fitness[other], &own)) {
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
