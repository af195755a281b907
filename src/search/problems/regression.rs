//! Symbolic regression: an expression in x that fits some points.

use crate::search::Goal;
use crate::search::problem::{Problem, Space};
use crate::search::tree::{self, Primitives};

/// What a tree whose value overflows scores.
const WORST_ERROR: f64 = 1e30;

pub struct Regression {
    pub points: Vec<[f64; 2]>,
    space: Space,
}

impl Regression {
    /// The four operators, then the terminals. Dividing by 0 gives 1.
    pub const LABELS: [&str; 8] = ["+", "-", "*", "/", "x", "1", "2", "3"];

    pub fn new(points: Vec<[f64; 2]>) -> Self {
        // x is there three times, so that half of all leaves are the variable.
        let terminals = [4, 4, 4, 5, 6, 7].map(|label| tree::node(label, 0)).into();
        Self {
            points,
            space: Space::Trees(Primitives {
                functions: (0..4).map(|label| tree::node(label, 2)).collect(),
                terminals,
                most_nodes: 45,
            }),
        }
    }

    pub fn value(tree: &[u32], x: f64) -> f64 {
        fn next(nodes: &mut std::slice::Iter<u32>, x: f64) -> f64 {
            match nodes.next().map_or(0, |&node| tree::label(node)) {
                4 => x,
                constant @ 5.. => (constant - 4) as f64,
                operator => match (operator, next(nodes, x), next(nodes, x)) {
                    (0, a, b) => a + b,
                    (1, a, b) => a - b,
                    (2, a, b) => a * b,
                    (_, a, b) => {
                        if b == 0.0 {
                            1.0
                        } else {
                            a / b
                        }
                    }
                },
            }
        }
        next(&mut tree.iter(), x)
    }
}

impl Problem for Regression {
    fn space(&self) -> &Space {
        &self.space
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    /// The mean squared error. One that is only rounding is 0, so that a target of 0 can be met.
    fn fitness(&self, tree: &[u32]) -> Result<f64, String> {
        let mean = |term: &dyn Fn(f64, f64) -> f64| {
            self.points.iter().map(|&[x, y]| term(x, y).powi(2)).sum::<f64>() / self.points.len() as f64
        };
        let error = mean(&|x, y| Self::value(tree, x) - y).min(WORST_ERROR);
        Ok(if error < 1e-12 && error <= 1e-26 * mean(&|_, y| y) { 0.0 } else { error })
    }
}
