//! Schemata, and Holland's schema theorem.

use super::Genome;
use super::ga::{Ga, Generation, Population, Rated, Settings};
use super::problem::{Ledger, Problem, Space};
use super::replacement::{Policy, Replacement};
use super::run::{Algorithm, Context, Schedule};
use super::selection::{Method, Selection};
use super::variation::{Operator, Variation};
use crate::base::dice::Dice;
use crate::base::ratio::{Ratio, share, whole};

/// A fixed allele, or `None` for a wildcard, at each position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schema(pub Vec<Option<u32>>);

impl Schema {
    /// Counted from 0.
    pub fn fixed_positions(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&at| self.0[at].is_some()).collect()
    }

    pub fn order(&self) -> usize {
        self.fixed_positions().len()
    }

    pub fn defining_length(&self) -> usize {
        let fixed = self.fixed_positions();
        fixed.first().zip(fixed.last()).map_or(0, |(first, last)| last - first)
    }

    pub fn matches(&self, genome: &[u32]) -> bool {
        self.0.iter().zip(genome).all(|(fixed, gene)| fixed.is_none_or(|fixed| fixed == *gene))
    }
}

/// The least chance that an instance survives one-point crossover, and its chance under mutation.
pub fn survival(
    defining_length: &Ratio,
    order: usize,
    length: usize,
    crossover_rate: &Ratio,
    mutation_rate: &Ratio,
) -> [Ratio; 2] {
    let cut_inside = defining_length * share(1, length.max(2) - 1);
    [whole(1) - crossover_rate * cut_inside, num_traits::pow(whole(1) - mutation_rate, order)]
}

/// Generation 1 of the GA that the theorem is about, bred again and again from one population of bit strings.
pub fn sample_generations<'a>(
    population: &'a [Genome],
    fitness: &'a [f64],
    crossover_rate: f64,
    mutation_rate: f64,
    mut dice: Dice,
) -> impl Iterator<Item = Generation> {
    let length = population.first().map_or(0, Vec::len);
    let problem = Listed { space: Space::Choices(vec![2; length]), population, fitness };
    let rated = |operator, rate| Rated { variation: Variation::new(operator), rate };
    let settings = Settings {
        population: population.len(),
        selection: Selection {
            method: Method::Roulette,
            pressure: 1.0,
            base: None,
            size: 1,
            with_replacement: true,
            top: 1.0,
            share: 1.0,
        },
        crossover: rated(Operator::OnePoint, if length > 1 { crossover_rate } else { 0.0 }),
        mutation: rated(Operator::BitFlip, mutation_rate),
        replacement: Replacement { policy: Policy::Generational, elites: 0, replace: 0 },
    };
    let ga = Ga {
        settings: Schedule(vec![(0, settings)]),
        is_pareto: false,
        initial: population.to_vec(),
        script: vec![],
    };
    let mut advance = move |state: &mut Population, round| {
        let (ledger, mut log) = (&mut Ledger::default(), Generation::default());
        let mut context =
            Context { problem: &problem, round, most_evaluations: usize::MAX, dice: &mut dice, ledger };
        ga.advance(state, &mut context, Some(&mut log)).ok().map(|_| log)
    };
    let mut start = Population::default();
    advance(&mut start, 0);
    std::iter::from_fn(move || advance(&mut start.clone(), 1))
}

/// Only the parents' fitness is known, and one generation needs no other.
struct Listed<'a> {
    space: Space,
    population: &'a [Genome],
    fitness: &'a [f64],
}

impl Problem for Listed<'_> {
    fn space(&self) -> &Space {
        &self.space
    }

    /// Equal strings get their mean, which leaves their joint slice of the wheel as it was.
    fn fitness(&self, genome: &[u32]) -> Result<f64, String> {
        let equals = self.population.iter().zip(self.fitness).filter(|(listed, _)| *listed == genome);
        let (total, count) =
            equals.fold((0.0, 0), |(total, count), (_, fitness)| (total + fitness, count + 1));
        Ok(total / f64::from(count.max(1)))
    }
}
