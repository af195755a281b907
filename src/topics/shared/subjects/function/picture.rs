//! A function as a curve or a heat map, with some of its points pinned.

use super::{Surface, assignment};
use crate::base::ratio::{approximate, extent};
use crate::base::words;
use crate::lesson::figure::{Cell, Chart, Figure, Grid, Point, Role, Series, Stroke, Tile};
use crate::search::problem::Problem;
use crate::search::problems::Variable;
use crate::search::{Genome, Goal};

/// A variable with more values than this is drawn from samples.
const MOST_DRAWN: usize = 101;
const SAMPLES: usize = 41;

/// A sign on a point, which a gate may hold back.
pub struct Pin {
    pub genome: Genome,
    pub sign: &'static str,
    pub name: &'static str,
    pub gate: Option<&'static str>,
}

impl Pin {
    pub fn cell(&self) -> Cell {
        let cell = Cell::new(self.sign, Role::Focus);
        self.gate.map_or(cell.clone(), |gate| cell.until(gate, ""))
    }
}

/// The alleles at which a variable is drawn.
fn stops(variable: &Variable) -> Vec<u32> {
    spread(variable, if variable.size <= MOST_DRAWN { variable.size } else { SAMPLES }).collect()
}

fn spread(variable: &Variable, stops: usize) -> impl Iterator<Item = u32> {
    (0..stops).map(move |stop| (stop * (variable.size - 1) / (stops - 1).max(1)) as u32)
}

/// Tiles that run from the worst of some values to the best.
pub fn heat(values: &[Option<f64>], goal: Goal) -> Vec<Tile> {
    let (low, high) = extent(values.iter().flatten().copied());
    let along = |value: f64| {
        if high > low {
            (if goal == Goal::Max { value - low } else { high - value }) / (high - low)
        } else {
            0.0
        }
    };

    values
        .iter()
        .map(|value| {
            value.map_or_else(Tile::default, |value| Tile {
                heat: Some(along(value)),
                value: approximate(value),
                ..Tile::default()
            })
        })
        .collect()
}

impl Surface {
    /// Over the first two variables, with the others as they are `around` a point. A later pin covers an earlier one.
    fn map(&self, around: &[u32], pins: &[Pin]) -> Grid {
        let variables = &self.problem.variables;
        let (columns, rows) =
            (stops(&variables[0]), stops(&variables[1]).into_iter().rev().collect::<Vec<_>>());
        let sampled = || {
            let mut genome = around.to_vec();
            let value = |place: [u32; 2]| {
                genome.iter_mut().zip(place).for_each(|(gene, allele)| *gene = allele);
                self.problem.fitness(&genome).ok()
            };
            let places = rows.iter().flat_map(|&row| columns.iter().map(move |&column| [column, row]));
            heat(&places.map(value).collect::<Vec<_>>(), self.problem.goal())
        };
        let mut tiles =
            if variables.len() == 2 { self.whole_map.get_or_init(sampled).clone() } else { sampled() };
        let nearest = |stops: &[u32], allele: u32| {
            (0..stops.len()).min_by_key(|&stop| stops[stop].abs_diff(allele)).unwrap_or(0)
        };
        for pin in pins {
            tiles[nearest(&rows, pin.genome[1]) * columns.len() + nearest(&columns, pin.genome[0])].mark =
                pin.cell();
        }
        let labels = |at: usize, stops: &[u32]| {
            stops.iter().map(|&allele| approximate(variables[at].value(allele))).collect()
        };
        let axes =
            variables.iter().zip(["→", "↑"]).map(|(variable, arrow)| format!("{} {arrow}", variable.name));
        let fixed =
            (variables.len() > 2).then(|| format!("at {}", assignment(&variables[2..], &around[2..])));
        Grid {
            columns: labels(0, &columns),
            rows: labels(1, &rows),
            tiles,
            caption: words::join(axes.chain(fixed), "  "),
        }
    }

    /// A curve for one variable, and a heat map for more.
    pub fn picture(&self, title: &str, around: &[u32], pins: &[Pin]) -> Figure {
        let [variable] = &self.problem.variables[..] else {
            return Figure::new(title, self.map(around, pins));
        };
        let point =
            |allele: u32| Some(Point::new(variable.value(allele), self.problem.fitness(&[allele]).ok()?));
        let points = spread(variable, variable.size.min(10 * SAMPLES)).filter_map(point);
        let curve = Series::new("", Role::Muted, Stroke::Line, points);
        let pinned = pins.chunk_by(|a, b| a.name == b.name).enumerate().map(|(index, pins)| {
            let points = pins
                .iter()
                .filter_map(|pin| Some(Point { gate: pin.gate.map(Into::into), ..point(pin.genome[0])? }));
            Series::new(pins[0].name, Role::Series(index), Stroke::Points, points)
        });
        Figure::new(title, Chart::around(&variable.name, "", std::iter::once(curve).chain(pinned).collect()))
    }
}
