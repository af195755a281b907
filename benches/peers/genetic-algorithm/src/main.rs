//! Test prioritisation with the genetic_algorithm crate:  genetic-algorithm-peer MATRIX.hex COLUMNS GENERATIONS
//!
//! The crate has no crossover for permutations, so order crossover is supplied through its trait.
//! Its tournament chooses survivors among parents and offspring, where evotutor's chooses parents.

use genetic_algorithm::strategy::evolve::prelude::*;
use rand::Rng;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const POPULATION: usize = 100;

type Orders = UniqueGenotype<u32>;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, columns, generations] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: genetic-algorithm-peer MATRIX.hex COLUMNS GENERATIONS".into());
    };
    let rows: Vec<_> = std::fs::read_to_string(path)?.lines().map(read_row).collect::<Result<_, _>>()?;
    let (tests, columns) = (rows.len(), columns.parse::<usize>()?);
    let fitness = EarlyCoverage::new(rows);
    let evaluations = fitness.evaluations.clone();
    let genotype = Orders::builder()
        .with_allele_list((0..tests as u32).collect())
        .with_genes_hashing(false)
        .build()
        .map_err(|error| error.0)?;
    let run = Evolve::builder()
        .with_genotype(genotype)
        .with_fitness(fitness)
        .with_target_population_size(POPULATION)
        .with_max_generations(generations.parse()?)
        .with_select(SelectTournament::new(0.5, 1.0 / POPULATION as f32, 3))
        .with_crossover(OrderCrossover {
            rate: 0.9,
            parents: Default::default(),
            is_kept: vec![false; tests],
        })
        .with_mutate(MutateSingleGene::new(0.2))
        .with_rng_seed_from_u64(1)
        .call()
        .map_err(|error| error.0)?;
    let best = run.best_fitness_score().ok_or("nothing was evaluated")? as f64 / (tests * columns) as f64;
    println!(r#"{{"results": {{"evaluations": {}, "best_fitness": {best}}}}}"#, evaluations.load(Relaxed));
    Ok(())
}

/// A row is a hexadecimal number, padded to whole 64-bit words.
fn read_row(line: &str) -> Result<Vec<u64>, std::num::ParseIntError> {
    (0..line.len()).step_by(16).map(|at| u64::from_str_radix(&line[at..at + 16], 16)).collect()
}

/// The number of statements covered so far, summed over the positions.
#[derive(Debug, Clone)]
struct EarlyCoverage {
    rows: Vec<Vec<u64>>,
    coverable: usize,
    seen: Vec<u64>,
    evaluations: Arc<AtomicU64>,
}

impl EarlyCoverage {
    fn new(rows: Vec<Vec<u64>>) -> Self {
        let mut seen = vec![0; rows[0].len()];
        let coverable = rows.iter().map(|row| cover(&mut seen, row)).last().unwrap_or(0);
        Self { rows, coverable, seen, evaluations: Arc::default() }
    }
}

impl Fitness for EarlyCoverage {
    type Genotype = Orders;

    fn calculate_for_chromosome(
        &mut self,
        order: &FitnessChromosome<Self>,
        _: &Orders,
    ) -> Option<FitnessValue> {
        self.evaluations.fetch_add(1, Relaxed);
        self.seen.fill(0);
        let mut total = 0;
        for (position, &test) in order.genes.iter().enumerate() {
            let covered = cover(&mut self.seen, &self.rows[test as usize]);
            if covered == self.coverable {
                total += covered * (order.genes.len() - position);
                break;
            }
            total += covered;
        }
        Some(total as FitnessValue)
    }
}

/// Adds a row to `seen`, and counts all that has been seen.
fn cover(seen: &mut [u64], row: &[u64]) -> usize {
    let counts = seen.iter_mut().zip(row).map(|(seen, row)| {
        *seen |= row;
        seen.count_ones() as usize
    });
    counts.sum()
}

#[derive(Debug, Clone)]
struct OrderCrossover {
    rate: f64,
    parents: [Vec<u32>; 2],
    is_kept: Vec<bool>,
}

impl Crossover for OrderCrossover {
    type Genotype = Orders;

    fn call<R: Rng, SR: StrategyReporter<Genotype = Orders>>(
        &mut self,
        genotype: &Orders,
        state: &mut EvolveState<Orders>,
        _: &EvolveConfig,
        _: &mut SR,
        rng: &mut R,
    ) {
        let size = state.population.chromosomes.len();
        state.population.extend_from_within(size);
        for pair in state.population.chromosomes[size..].chunks_exact_mut(2) {
            if !rng.gen_bool(self.rate) {
                pair.iter_mut().for_each(|copy| copy.reset_age());
                continue;
            }
            self.parents.iter_mut().zip(&*pair).for_each(|(parent, child)| parent.clone_from(&child.genes));
            let [a, b] = [(); 2].map(|()| rng.gen_range(0..=self.is_kept.len()));
            let (from, to) = (a.min(b), a.max(b));
            for (child, donor) in pair.iter_mut().zip(self.parents.iter().rev()) {
                self.is_kept.fill(false);
                child.genes[from..to].iter().for_each(|&gene| self.is_kept[gene as usize] = true);
                let (head, tail) = child.genes.split_at_mut(to);
                let rest = donor.iter().filter(|&&gene| !self.is_kept[gene as usize]);
                head[..from].iter_mut().chain(tail).zip(rest).for_each(|(place, &gene)| *place = gene);
                child.reset_metadata(genotype.genes_hashing);
            }
        }
    }
}
