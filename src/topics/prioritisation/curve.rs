//! One order worked through on one matrix, rightly and wrongly.

use super::{MOST_NARRATED, Target};
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::{capitalise, count};
use crate::lesson::figure::{Figure, Point, Role, Series, Stroke};
use crate::testing::prioritisation::FirstHits;
use crate::topics::shared::MOST_SHOWN;
use crate::topics::shared::matrices::{progression_chart, running_totals};
use std::cell::OnceCell;

pub const MOST_CURVES: usize = 6;

pub struct Curve {
    pub name: String,
    pub index: usize,
    pub order: Vec<usize>,
    pub hits: FirstHits,
    pub shares: Vec<Ratio>,
    pub mean: Ratio,
    /// The result that gives the whole progression.
    pub id: String,
    right: Tally,
    mistaken: OnceCell<Vec<Mistaken>>,
}

/// A progression in whole numbers, which cost far less than fractions.
pub struct Tally {
    counts: Vec<usize>,
    out_of: usize,
}

/// A usual mistake, the progression that it gives, and what to say.
type Mistaken = (&'static str, Tally, String);

impl Tally {
    pub fn share(&self, position: usize) -> Ratio {
        share(self.counts[position - 1], self.out_of)
    }

    pub fn shares(&self) -> Vec<Ratio> {
        self.counts.iter().map(|&count| share(count, self.out_of)).collect()
    }

    pub fn mean(&self) -> Ratio {
        share(self.counts.iter().sum(), self.out_of * self.counts.len())
    }
}

impl Curve {
    pub fn new(target: &Target, name: &str, index: usize, order: &[usize]) -> Self {
        let hits = FirstHits::new(&target.matrix.cells, order);
        let right = Tally {
            counts: running_totals(hits.gains.iter().copied()).collect(),
            out_of: target.matrix.columns.len(),
        };
        Self {
            name: name.into(),
            index,
            order: order.into(),
            hits,
            shares: right.shares(),
            mean: right.mean(),
            id: format!("{}.{name}", target.terms.progression),
            right,
            mistaken: OnceCell::new(),
        }
    }

    /// Each position, weighted by how far the curve rises there.
    pub fn mean_first_position(&self) -> Option<Ratio> {
        let (last, earlier) = self.shares.split_last().filter(|(last, _)| **last > whole(0))?;
        Some(whole(self.shares.len()) - ratio::sum(earlier) / last)
    }

    pub fn position_id(&self, position: usize) -> String {
        format!("{}.{position}", self.id)
    }

    /// How many columns the first so many tests hit.
    pub fn seen(&self, tests: usize) -> usize {
        tests.checked_sub(1).map_or(0, |last| self.right.counts[last])
    }

    /// The curve up to a position, each point waiting for its own result.
    pub fn series(&self, upto: usize, stroke: Stroke) -> Series {
        let point = |position: usize| {
            Point::new(position as f64, ratio::float(&self.shares[position - 1]))
                .after(&self.position_id(position))
        };
        let positions =
            (1..=upto).filter(|position| position % upto.div_ceil(MOST_SHOWN) == 0 || *position == 1);
        let stroke =
            if self.order.len() > MOST_NARRATED && stroke == Stroke::Marked { Stroke::Line } else { stroke };
        Series {
            name: self.name.clone(),
            role: Role::Series(self.index),
            stroke,
            points: positions.map(point).collect(),
        }
    }

    pub fn mistaken(&self, target: &Target) -> &[Mistaken] {
        self.mistaken.get_or_init(|| {
            let (matrix, noun, done, columns) =
                (&target.matrix, target.terms.noun, target.terms.done, target.matrix.columns.len());
            let own: Vec<usize> = self.order.iter().map(|&test| matrix.cells.count(test)).collect();
            let running = |counts: &[usize]| running_totals(counts.iter().copied()).collect();
            let of_all = |counts| Tally { counts, out_of: columns };
            let over = |out_of| Tally { counts: self.right.counts.clone(), out_of };
            let twice = format!("That counts a {noun} twice. Each counts once, however many tests hit it.");
            let twice_once = own.iter().enumerate().map(|(earlier, all)| self.seen(earlier) + all).collect();
            let in_file_order = FirstHits::new(&matrix.cells, &Vec::from_iter(0..matrix.rows.len())).gains;
            vec![
                ("counted-twice", of_all(running(&own)), twice.clone()),
                ("counted-twice", of_all(twice_once), twice),
                (
                    "not-cumulative",
                    of_all(own),
                    format!("That takes each test alone. What earlier tests {done} still counts."),
                ),
                (
                    "not-cumulative",
                    of_all(self.hits.gains.clone()),
                    format!("That counts only what is new. What earlier tests {done} still counts."),
                ),
                (
                    "wrong-denominator",
                    over(self.hits.found().max(1)),
                    format!("That leaves out the {noun}s that no test reaches. Divide by all {columns}."),
                ),
                (
                    "wrong-denominator",
                    over(matrix.rows.len()),
                    format!("That divides by the number of tests. Divide by the {}.", count(columns, noun)),
                ),
                (
                    "not-a-share",
                    over(1),
                    format!("That counts {noun}s. Divide by all {columns} to get a share."),
                ),
                (
                    "other-order",
                    of_all(running(&in_file_order)),
                    format!("That follows the rows of the matrix, not the order {}.", self.name),
                ),
            ]
        })
    }
}

pub fn chart(target: &Target, series: impl IntoIterator<Item = Series>) -> Figure {
    let title = format!("{}s {} so far", capitalise(target.terms.noun), target.terms.done);
    Figure::new(
        title,
        progression_chart(target.matrix.rows.len(), series.into_iter().take(MOST_CURVES).collect()),
    )
}
