//! Adaptive random testing with a candidate set of fixed size (Chen, Leung and Mak, 2004).

use super::Genome;
use super::problem::Space;
use crate::base::dice::Dice;

/// The points that have been tried, end to end.
#[derive(Debug, Clone, Default)]
pub struct Tried(Vec<u32>);

/// The square of the Euclidean distance.
pub fn squared_distance(a: &[u32], b: &[u32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).map(|gap| gap * gap).sum()
}

impl Tried {
    pub fn add(&mut self, point: &[u32]) {
        self.0.extend(point);
    }

    pub fn genes(&self) -> usize {
        self.0.len()
    }

    /// Draws candidates, and takes the first of those whose nearest tried point is farthest away.
    pub fn farthest(
        &self,
        candidates: usize,
        space: &Space,
        dice: &mut Dice,
        mut log: Option<&mut Vec<Genome>>,
    ) -> Genome {
        let (mut best, mut widest) = (vec![], -1.0);
        for _ in 0..candidates {
            let candidate = space.random(dice);
            log.iter_mut().for_each(|log| log.push(candidate.clone()));
            let mut gaps = self.0.chunks(candidate.len()).map(|tried| squared_distance(tried, &candidate));
            // One point that is too near settles it.
            let nearest =
                gaps.try_fold(f64::INFINITY, |nearest, gap| (gap > widest).then_some(nearest.min(gap)));
            if let Some(nearest) = nearest {
                (best, widest) = (candidate, nearest);
            }
        }
        best
    }
}
