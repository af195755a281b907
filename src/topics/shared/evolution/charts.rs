//! How a run has gone so far.

use crate::lesson::figure::{Axis, Chart, Figure, Point, Role, Series, Stroke, Ticks};
use crate::search::run::Summary;

/// A longer run is drawn from evenly spaced rounds.
const MOST_POINTS: usize = 240;

/// The first `shown` rounds of a run, on axes that fit all of it.
pub fn progress_figures(rounds: &[Summary], shown: usize, range: (f64, f64)) -> [Figure; 2] {
    let series = |name: &str, colour: usize, value: fn(&Summary) -> f64| {
        let sampled = (0..shown).step_by(rounds.len().div_ceil(MOST_POINTS)).chain(shown.checked_sub(1));
        let points = sampled.map(|round| Point::new(round as f64, value(&rounds[round]))).collect();
        Series { name: name.into(), role: Role::Series(colour), stroke: Stroke::Line, points }
    };
    let x = Axis::new("generation", 0.0, (rounds.len() - 1) as f64, Ticks::Whole);
    let fitness = vec![series("mean", 1, |round| round.mean), series("best", 0, |round| round.best)];
    let diversity = vec![series("", 2, |round| round.diversity.into())];
    [
        Figure::new(
            "Fitness",
            Chart { x: x.clone(), y: Axis::new("", range.0, range.1, Ticks::Any), series: fitness },
        ),
        Figure::new("Diversity", Chart { x, y: Axis::new("", 0.0, 1.0, Ticks::Percent), series: diversity }),
    ]
}

/// From the worst to the best value that a run's curves take.
pub fn extent(rounds: &[Summary]) -> (f64, f64) {
    let values = rounds.iter().flat_map(|round| [round.best, round.mean]).filter(|value| value.is_finite());
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}
