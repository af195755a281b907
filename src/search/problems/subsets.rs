//! Choosing a subset: of items for a knapsack, and of tests for a smaller suite.

use crate::base::bits::BitMatrix;
use crate::search::problem::{Problem, Space};
use crate::search::{Genome, Goal};

crate::named_choices! {
    /// What becomes of a selection that is too heavy.
    Constraint { Zero "zero" Penalty "penalty" Repair "repair" }
}

/// Weights and values are in whole units of `1 / scale`, so that sums are exact.
pub struct Knapsack {
    pub weights: Vec<u64>,
    pub values: Vec<u64>,
    pub capacity: u64,
    pub scale: u64,
    pub constraint: Constraint,
    space: Space,
    /// The items from the least value for their weight to the most.
    by_worth: Vec<usize>,
}

pub struct Minimisation {
    pub coverage: BitMatrix,
    pub costs: Vec<u64>,
    pub scale: u64,
    pub coverable: usize,
    space: Space,
}

fn total(amounts: &[u64], genome: &[u32]) -> u64 {
    amounts.iter().zip(genome).map(|(amount, &bit)| amount * u64::from(bit)).sum()
}

impl Knapsack {
    pub fn new(
        weights: Vec<u64>,
        values: Vec<u64>,
        capacity: u64,
        scale: u64,
        constraint: Constraint,
    ) -> Self {
        let worth = |(&value, &weight): (&u64, &u64)| value as f64 / (weight as f64).max(1e-9);
        let worth: Vec<f64> = values.iter().zip(&weights).map(worth).collect();
        let (space, by_worth) =
            (Space::Choices(vec![2; worth.len()]), Goal::Min.ranking(&worth, 0..worth.len()));
        Self { weights, values, capacity, scale, constraint, space, by_worth }
    }

    pub fn load(&self, genome: &[u32]) -> [f64; 2] {
        [&self.weights, &self.values].map(|amounts| total(amounts, genome) as f64 / self.scale as f64)
    }

    /// What is really packed: under repair, the items worth least for their weight go until the rest fit.
    pub fn packed(&self, genome: &[u32]) -> Genome {
        let (mut packed, mut weight) = (genome.to_vec(), total(&self.weights, genome));
        for &item in &self.by_worth {
            if self.constraint != Constraint::Repair || weight <= self.capacity {
                break;
            }
            weight -= self.weights[item] * u64::from(std::mem::take(&mut packed[item]));
        }
        packed
    }
}

impl Problem for Knapsack {
    fn space(&self) -> &Space {
        &self.space
    }

    fn effort(&self) -> usize {
        self.weights.len() * if self.constraint == Constraint::Repair { 4 } else { 1 }
    }

    /// The penalty is the weight in excess, below 0, so that any selection that fits beats any that does not.
    fn fitness(&self, genome: &[u32]) -> Result<f64, String> {
        let excess = total(&self.weights, genome).saturating_sub(self.capacity);
        let units = match (excess, self.constraint) {
            (0, _) => total(&self.values, genome) as f64,
            (_, Constraint::Zero) => 0.0,
            (_, Constraint::Penalty) => -(excess as f64),
            (_, Constraint::Repair) => total(&self.values, &self.packed(genome)) as f64,
        };
        Ok(units / self.scale as f64)
    }
}

impl Minimisation {
    pub fn new(coverage: BitMatrix, costs: Vec<u64>, scale: u64) -> Self {
        let mut problem =
            Self { space: Space::Choices(vec![2; costs.len()]), coverage, costs, scale, coverable: 0 };
        problem.coverable = problem.covered(&vec![1; problem.costs.len()]);
        problem
    }

    pub fn covered(&self, genome: &[u32]) -> usize {
        let mut union = vec![0; self.coverage.stride()];
        for test in (0..genome.len()).filter(|&test| genome[test] == 1) {
            union.iter_mut().zip(self.coverage.row(test)).for_each(|(union, row)| *union |= row);
        }
        union.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn cost(&self, genome: &[u32]) -> f64 {
        total(&self.costs, genome) as f64 / self.scale as f64
    }
}

impl Problem for Minimisation {
    fn space(&self) -> &Space {
        &self.space
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn effort(&self) -> usize {
        self.costs.len() * (5 + self.coverage.stride() / 6)
    }

    /// The cost, where each statement that is lost costs as much as the whole suite, and 1 more.
    fn fitness(&self, genome: &[u32]) -> Result<f64, String> {
        let (lost, fine) =
            (self.coverable - self.covered(genome), self.costs.iter().sum::<u64>() + self.scale);
        Ok((total(&self.costs, genome) as f64 + lost as f64 * fine as f64) / self.scale as f64)
    }

    fn objectives(&self, genome: &[u32]) -> Option<[(f64, Goal); 2]> {
        Some([
            (self.cost(genome), Goal::Min),
            (self.covered(genome) as f64 / self.coverage.columns() as f64, Goal::Max),
        ])
    }
}
