//! Optimising a function of a few numbers, each of which lies on a grid.

use crate::search::Goal;
use crate::search::problem::{Problem, Range, Space};

/// Allele `k` stands for `(first + k) / steps_per_unit`.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub first: i64,
    pub size: usize,
    /// `None` for an integer.
    pub steps_per_unit: Option<f64>,
}

type Function = Box<dyn Fn(&[Variable], &[u32]) -> Result<f64, String> + Send + Sync>;

pub struct Formula {
    pub variables: Vec<Variable>,
    function: Function,
    goal: Goal,
    space: Space,
    /// The effort of an evaluation, beyond that of a plain formula.
    looping: usize,
}

impl Variable {
    /// Between ten and a hundred million values, a power of ten apart, so that short decimals are among them.
    pub fn real(name: &str, low: f64, high: f64) -> Self {
        // A narrow range far from 0 has fewer, as a float cannot tell more apart.
        let width = (high - low).max(1e-9).max(low.abs() * 1e-7);
        let steps = 10_f64.powi(7 - libm::log10(width).floor() as i32);
        let (first, last) = ((low * steps - 1e-3).ceil() as i64, (high * steps + 1e-3).floor() as i64);
        Self {
            name: name.into(),
            first,
            size: (last - first + 1).max(1) as usize,
            steps_per_unit: Some(steps),
        }
    }

    pub fn value(&self, allele: u32) -> f64 {
        (self.first + i64::from(allele)) as f64 / self.steps_per_unit.unwrap_or(1.0)
    }

    pub fn allele(&self, value: f64) -> Option<u32> {
        let steps = value * self.steps_per_unit.unwrap_or(1.0);
        let allele = u32::try_from((steps.round() as i64).checked_sub(self.first)?).ok();
        allele.filter(|&allele| {
            (allele as usize) < self.size && (self.steps_per_unit.is_some() || steps.fract() == 0.0)
        })
    }
}

impl Formula {
    /// An integer moves by 1. A real moves by a twentieth of its range, or by a tenth of that, and so on.
    pub fn new(variables: Vec<Variable>, goal: Goal, function: Function) -> Self {
        let range = |variable: &Variable| {
            let strides = (0..6).map(|finer| (variable.size / 20 / 10_usize.pow(finer)).max(1) as u32);
            Range {
                size: variable.size,
                strides: if variable.steps_per_unit.is_some() { strides.collect() } else { vec![1] },
            }
        };
        Self {
            space: Space::Ranges(variables.iter().map(range).collect()),
            variables,
            function,
            goal,
            looping: 0,
        }
    }

    pub fn with_loops(self, effort: usize) -> Self {
        Self { looping: effort, ..self }
    }
}

impl Problem for Formula {
    fn space(&self) -> &Space {
        &self.space
    }

    fn goal(&self) -> Goal {
        self.goal
    }

    fn effort(&self) -> usize {
        400 + 20 * self.variables.len() + self.looping
    }

    fn fitness(&self, genome: &[u32]) -> Result<f64, String> {
        (self.function)(&self.variables, genome)
    }
}
