//! Fitting a formula to points.

use super::amounts::pair;
use super::{MAX_LENGTH, Setting};
use crate::base::ratio::approximate;
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table};
use crate::lesson::knob::Knob;
use crate::notation::fault::Fault;
use crate::notation::shape::Sequence;
use crate::search::problem::Problem;
use crate::search::problems::Regression;
use crate::search::{Genome, tree};
use crate::topics::shared::evolution::Subject;
use crate::topics::shared::first_rows;
use crate::topics::shared::operators::trees;
use std::sync::Arc;

const SAMPLES: u32 = 80;

pub struct Fit(Arc<Regression>);

/// The four operators come first among the labels.
fn label(name: &str) -> Option<(usize, usize)> {
    Regression::LABELS
        .iter()
        .position(|label| *label == name)
        .map(|label| (label, if label < 4 { 2 } else { 0 }))
}

impl Fit {
    pub fn read(points: &[Sequence]) -> Result<Self, Fault> {
        if !(1..=MAX_LENGTH).contains(&points.len()) {
            return Err(Fault::new("there are no points, or too many", format!("give 1 to {MAX_LENGTH}")));
        }
        let points = points
            .iter()
            .enumerate()
            .map(|(index, point)| pair(point).map_err(|fault| fault.at(key![index])));
        Ok(Self(Arc::new(Regression::new(points.collect::<Result<_, _>>()?))))
    }
}

impl Subject for Fit {
    fn problem(&self) -> Arc<dyn Problem> {
        self.0.clone()
    }

    fn gene(&self, _: usize, node: u32) -> String {
        Regression::LABELS[tree::label(node)].into()
    }

    fn find(&self, _: usize, text: &str) -> Option<u32> {
        label(text).map(|(label, arity)| tree::node(label, arity))
    }

    fn read(&self, text: &str) -> Result<Genome, String> {
        trees::read(text, &mut |name, children| match label(name) {
            Some((label, arity)) if arity == children => Ok(label),
            Some((_, arity)) => Err(format!("`{name}` takes {}", count(arity, "argument"))),
            None => Err(format!("`{name}` is not one of {}", words::or(Regression::LABELS))),
        })
    }

    fn has_wild_means(&self) -> bool {
        true
    }

    fn among(&self, genome: &[u32], _: &[Genome]) -> Figure {
        let mut chart = Chart::around(
            "x",
            "",
            vec![Series::new(
                "data",
                Role::Series(1),
                Stroke::Points,
                self.0.points.iter().map(|&[x, y]| Point::new(x, y)),
            )],
        );
        let xs = (0..=SAMPLES)
            .map(|step| chart.x.low + (chart.x.high - chart.x.low) * f64::from(step) / f64::from(SAMPLES));
        let curve =
            xs.map(|x| Point::new(x, Regression::value(genome, x).max(chart.y.low).min(chart.y.high)));
        chart.series.insert(0, Series::new("tree", Role::Series(0), Stroke::Line, curve));
        Figure::new("The fitted curve", chart)
    }

    fn assess(&self, genome: &[u32]) -> String {
        format!("it misses the points by {}.", words::chain(self.0.errors(genome).map(approximate), ", "))
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let (points, squares) =
            (self.0.points.len() as f64, self.0.errors(genome).map(|error| error * error).sum::<f64>());
        q.hint("Work out the tree's value at each x.")
            .hint("The mean of (value − y)^2 over the points.")
            .hint(format!(
                "({}) / {points}",
                words::chain(
                    self.0.errors(genome).map(|error| format!("{}^2", approximate(error.abs()))),
                    " + "
                )
            ))
            .mistake(
                "not-averaged",
                squares,
                "That is the sum of the squared errors. Divide it by the number of points.",
            )
            .mistake(
                "not-squared",
                self.0.errors(genome).map(f64::abs).sum::<f64>() / points,
                "That is the mean error. Square each one first.",
            )
    }
}

impl Setting for Fit {
    fn introduction(&self) -> String {
        format!(
            "Find a formula in x that fits {}. An individual is a tree of + − * / over x, 1, 2 and 3, where \
             dividing by 0 gives 1. Fitness is the mean squared error, and lower is better.",
            count(self.0.points.len(), "point")
        )
    }

    fn figure(&self) -> Figure {
        Figure::new(
            "The points",
            Table::new(
                ["x", "y"],
                first_rows(
                    self.0
                        .points
                        .iter()
                        .map(|point| Row::new(point.map(|along| Cell::new(along, Role::Plain)))),
                ),
            ),
        )
    }

    fn yardstick(&self) -> String {
        "A perfect fit scores 0.".into()
    }

    fn knobs(&self) -> Vec<Knob> {
        vec![]
    }
}
