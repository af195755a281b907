//! Dominance, fronts and crowding, after Deb, Pratap, Agarwal and Meyarivan's NSGA-II.

use super::Goal;
use super::selection::Scalar;

/// No worse in any objective, and better in one.
pub fn dominates<N: PartialOrd>(a: &[N], b: &[N], goals: &[Goal]) -> bool {
    let beats = |a: &[N], b: &[N]| {
        goals.iter().enumerate().any(|(objective, goal)| goal.prefers(&a[objective], &b[objective]))
    };
    beats(a, b) && !beats(b, a)
}

/// The fronts from best to worst, each in the order of `points`.
pub fn fronts<N: PartialOrd, P: AsRef<[N]>>(points: &[P], goals: &[Goal]) -> Vec<Vec<usize>> {
    // In this order a point can be dominated only by earlier ones, so one pass places them all.
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| {
        let ranks = goals.iter().enumerate().map(|(objective, goal)| {
            goal.rank(&points[a].as_ref()[objective], &points[b].as_ref()[objective])
        });
        ranks.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
    });
    let mut fronts: Vec<Vec<usize>> = vec![];
    // With two objectives, the latest member of a front dominates any later point that the front does.
    let worth_trying = if goals.len() == 2 { 1 } else { usize::MAX };
    for point in order {
        let rank = fronts.partition_point(|front| {
            let mut latest = front.iter().rev().take(worth_trying);
            latest.any(|&other| dominates(points[other].as_ref(), points[point].as_ref(), goals))
        });
        fronts.resize(fronts.len().max(rank + 1), vec![]);
        fronts[rank].push(point);
    }
    fronts.iter_mut().for_each(|front| front.sort_unstable());
    fronts
}

/// On one objective, the values of each member's two neighbours in a front, and the front's range.
/// The first and the last member have none.
pub type Gaps<N> = (Vec<Option<[N; 2]>>, N);

pub fn gaps<N: Scalar, P: AsRef<[N]>>(points: &[P], front: &[usize], objective: usize) -> Gaps<N> {
    let values: Vec<N> = front.iter().map(|&point| points[point].as_ref()[objective].clone()).collect();
    let order = Goal::Min.ranking(&values, 0..front.len());
    let mut gaps = vec![None; front.len()];
    order
        .windows(3)
        .for_each(|three| gaps[three[1]] = Some([values[three[0]].clone(), values[three[2]].clone()]));
    (
        gaps,
        order
            .first()
            .zip(order.last())
            .map_or_else(N::zero, |(&low, &high)| values[high].clone() - values[low].clone()),
    )
}

/// Each member's crowding distance; `None` is infinite.
pub fn crowding<N: Scalar, P: AsRef<[N]>>(
    points: &[P],
    front: &[usize],
    objectives: usize,
) -> Vec<Option<N>> {
    distances(&(0..objectives).map(|objective| gaps(points, front, objective)).collect::<Vec<_>>())
}

/// The same, from the gaps on each objective.
pub fn distances<N: Scalar>(gaps: &[Gaps<N>]) -> Vec<Option<N>> {
    let distance = |member: usize| {
        gaps.iter().try_fold(N::zero(), |sum, (gaps, range)| {
            let [low, high] = gaps[member].clone()?;
            Some(if range.is_zero() { sum } else { sum + (high - low) / range.clone() })
        })
    };
    (0..gaps[0].0.len()).map(distance).collect()
}

/// One number for each point that orders them as the crowded comparison does: lower is better, and
/// its whole part is the front, from 0.
pub fn crowded_order<N: Scalar>(
    fronts: &[Vec<usize>],
    crowding: impl Fn(&[usize]) -> Vec<Option<N>>,
) -> Vec<N> {
    let mut order = vec![N::zero(); fronts.iter().map(Vec::len).sum()];
    for (rank, front) in fronts.iter().enumerate() {
        for (&point, distance) in front.iter().zip(crowding(front)) {
            order[point] = N::count(rank)
                + distance.map_or_else(N::zero, |distance| N::one() / (N::count(2) + distance));
        }
    }
    order
}
