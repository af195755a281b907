//! Symbolic regression: an expression in x that fits some points.

use crate::search::Goal;
use crate::search::problem::{Problem, Space};
use crate::search::tree::{self, Primitives};

/// What a tree whose value overflows scores.
const WORST_ERROR: f64 = 1e30;
/// How many points one walk over a tree serves.
const LANES: usize = 8;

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
        values(&mut tree.iter(), &[x])[0]
    }

    /// By how much a tree misses each point.
    pub fn errors(&self, tree: &[u32]) -> impl Iterator<Item = f64> {
        self.points.chunks(LANES).flat_map(move |points| {
            let xs: [f64; LANES] = std::array::from_fn(|lane| points.get(lane).map_or(0.0, |[x, _]| *x));
            values(&mut tree.iter(), &xs).into_iter().zip(points).map(|(value, [_, y])| value - y)
        })
    }
}

/// The value of the next subtree at each of `xs`.
fn values<const N: usize>(nodes: &mut std::slice::Iter<u32>, xs: &[f64; N]) -> [f64; N] {
    match nodes.next().map_or(4, |&node| tree::label(node)) {
        4 => *xs,
        constant @ 5.. => [(constant - 4) as f64; N],
        operator => {
            let (a, b) = (values(nodes, xs), values(nodes, xs));
            match operator {
                0 => std::array::from_fn(|at| a[at] + b[at]),
                1 => std::array::from_fn(|at| a[at] - b[at]),
                2 => std::array::from_fn(|at| a[at] * b[at]),
                _ => std::array::from_fn(|at| if b[at] == 0.0 { 1.0 } else { a[at] / b[at] }),
            }
        }
    }
}

impl Problem for Regression {
    fn space(&self) -> &Space {
        &self.space
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn effort(&self) -> usize {
        8 * self.space.genes() * self.points.len().div_ceil(LANES)
    }

    /// The mean squared error. One that is only rounding is 0, so that a target of 0 can be met.
    fn fitness(&self, tree: &[u32]) -> Result<f64, String> {
        let count = self.points.len() as f64;
        let error = (self.errors(tree).map(|error| error * error).sum::<f64>() / count).min(WORST_ERROR);
        let scale = || self.points.iter().map(|[_, y]| y * y).sum::<f64>() / count;
        Ok(if error < 1e-12 && error <= 1e-26 * scale() { 0.0 } else { error })
    }
}
