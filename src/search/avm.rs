//! The alternating variable method (Korel, 1990): one gene at a time, in steps that double.

use super::Genome;
use super::problem::Space;

/// The move that comes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Probe {
    pub gene: usize,
    pub step: i64,
    /// How many genes in a row have improved in neither direction.
    pub failures: usize,
}

impl Default for Probe {
    fn default() -> Self {
        Self { gene: 0, step: -1, failures: 0 }
    }
}

impl Probe {
    /// Whether it feels for a direction. Any other is a pattern move, which follows one.
    pub fn is_exploratory(self) -> bool {
        self.step.abs() == 1
    }

    pub fn is_stuck(self, space: &Space) -> bool {
        self.failures >= space.genes()
    }

    /// Where it leads, unless that is out of range.
    pub fn point(self, here: &[u32], space: &Space) -> Option<Genome> {
        let allele = u32::try_from(i64::from(here[self.gene]) + self.step).ok()?;
        let mut point = here.to_vec();
        point[self.gene] = allele;
        ((allele as usize) < space.alleles(self.gene)).then_some(point)
    }

    pub fn after(self, has_improved: bool, space: &Space) -> Self {
        match self.step {
            step if has_improved => Self { step: 2 * step, failures: 0, ..self },
            -1 => Self { step: 1, ..self },
            1 => Self { gene: (self.gene + 1) % space.genes(), step: -1, failures: self.failures + 1 },
            _ => Self { step: -1, ..self },
        }
    }

    /// Passes over the moves that lead out of range, which fail unevaluated, and returns them.
    pub fn skip_outside(&mut self, here: &[u32], space: &Space) -> Vec<Self> {
        let mut skipped = vec![];
        while !self.is_stuck(space) && self.point(here, space).is_none() {
            skipped.push(std::mem::replace(self, self.after(false, space)));
        }
        skipped
    }
}
