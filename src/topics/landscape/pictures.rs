//! A landscape as a picture, with some of its points pinned.

use super::Terrain;
use super::points::Points;
use crate::base::ratio::{approximate, extent};
use crate::lesson::figure::{Cell, Figure, Grid, Role, Row, Table};
use crate::search::problem::{Problem, Space};
use crate::topics::shared::subjects::function::{Pin, heat};
use crate::topics::shared::{MOST_SHOWN, first_rows};

/// A longer bit string is listed, and not mapped.
const MOST_MAPPED_BITS: usize = 12;
pub const TRAIL: (&str, &str) = ("○", "path");
const MOST_PINS: usize = 10_500;

impl Terrain {
    pub fn form(&self, is_path: bool) -> Points {
        Points { subject: self.setting.clone(), landscape: self.landscape.clone(), is_path }
    }

    pub fn pins(
        &self,
        points: &[usize],
        (sign, name): (&'static str, &'static str),
        gate: Option<&'static str>,
    ) -> Vec<Pin> {
        points
            .iter()
            .take(MOST_PINS)
            .map(|&point| Pin { genome: self.landscape.genome(point), sign, name, gate })
            .collect()
    }

    /// The figure to read values from, then any other view of the same.
    pub fn pictures(&self, title: &str, pins: &[Pin]) -> Vec<Figure> {
        let around = self.landscape.genome(self.start.unwrap_or(self.survey.global_optima[0]));
        match (&self.surface, self.landscape.space()) {
            (Some(surface), _) if around.len() == 1 => {
                vec![Figure::new(title, self.listing(pins)), surface.picture("As a curve", &around, pins)]
            }
            (Some(surface), _) => vec![surface.picture(title, &around, pins)],
            (None, Space::Choices(sizes))
                if sizes.len() <= MOST_MAPPED_BITS && sizes.iter().all(|&size| size == 2) =>
            {
                vec![Figure::new(title, self.bit_map(sizes.len(), pins))]
            }
            _ => vec![Figure::new(title, self.listing(pins))],
        }
    }

    /// In Gray code both ways, so that squares that touch are neighbours.
    fn bit_map(&self, length: usize, pins: &[Pin]) -> Grid {
        let (leading, trailing) = (length / 2, length - length / 2);
        let gray = |bits: usize| (0..1_usize << bits).map(|count| count ^ (count >> 1));
        let points: Vec<usize> = gray(leading)
            .flat_map(|row| gray(trailing).map(move |column| row << trailing | column))
            .collect();
        let mut tiles = heat(
            &points.iter().map(|&point| Some(self.landscape.fitness[point])).collect::<Vec<_>>(),
            self.landscape.goal(),
        );
        for pin in pins {
            let pinned = self.landscape.point(&pin.genome);
            points
                .iter()
                .position(|&point| point == pinned)
                .into_iter()
                .for_each(|tile| tiles[tile].mark = pin.cell());
        }
        let labels =
            |bits: usize| gray(bits).map(|code| format!("{code:0bits$b}")[..bits].to_string()).collect();
        Grid {
            columns: labels(trailing),
            rows: labels(leading),
            tiles,
            caption: "first bits ↓  last bits →".into(),
        }
    }

    fn gauge(&self, point: usize, range: (f64, f64)) -> Cell {
        self.form(false).subject.gauge(self.landscape.fitness[point], range, Role::Series(0))
    }

    fn listing(&self, pins: &[Pin]) -> Table {
        let (form, range) = (self.form(false), extent(self.landscape.fitness.iter().copied()));
        let row = |point: usize| {
            let pin = pins.iter().take(MOST_SHOWN).rfind(|pin| self.landscape.point(&pin.genome) == point);
            Row::new([
                pin.map(Pin::cell).unwrap_or_default(),
                form.name(point).into(),
                self.gauge(point, range),
            ])
        };
        Table::bare(first_rows((0..self.landscape.fitness.len()).map(row)))
    }

    /// The neighbours of a point, in the order in which they are looked at.
    pub fn neighbourhood(&self, point: usize, chosen: Option<usize>) -> Figure {
        let (form, range) = (self.form(false), extent(self.landscape.fitness.iter().copied()));
        let row = |(index, other): (usize, usize)| {
            let label = if chosen == Some(other) {
                Cell::new("✓", Role::Good)
            } else {
                Cell::new(index + 1, Role::Muted)
            };
            Row::new([label, form.name(other).into(), self.gauge(other, range)])
        };
        let title =
            format!("Around {}, which has {}", form.name(point), approximate(self.landscape.fitness[point]));
        Figure::new(
            title,
            Table::new(
                ["", "neighbour", "fitness"],
                self.landscape.neighbours(point).into_iter().enumerate().map(row),
            ),
        )
    }
}
