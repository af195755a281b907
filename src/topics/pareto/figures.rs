//! The points as a table and as a scatter plot, both of which fill in as results are reached.

use super::{Distance, Pareto, front_id};
use crate::base::{ratio, words};
use crate::lesson::figure::{Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table};
use crate::topics::shared::first_rows;

/// A heading, and a cell for each point. A hidden cell must be blank: a `?` would show who is meant.
pub type Column = (&'static str, Vec<Cell>);

/// A legend of more fronts would not fit.
const MOST_NAMED: usize = 4;

impl Pareto {
    pub(super) fn front_column(&self) -> Column {
        let mut cells = vec![Cell::default(); self.points.len()];
        for (rank, front) in self.fronts.iter().enumerate() {
            front.iter().for_each(|&point| {
                cells[point] = Cell::new(rank + 1, Role::Series(rank)).until(&front_id(rank), "")
            });
        }
        ("front", cells)
    }

    pub(super) fn crowding_column(&self, distances: &[Distance]) -> Column {
        let cell = |(point, distance): (usize, &Distance)| {
            Cell::from(distance.as_ref().map_or("inf".into(), ratio::decimal))
                .until(&self.crowding_id(point), "")
        };
        ("crowding", distances.iter().enumerate().map(cell).collect())
    }

    pub(super) fn table(&self, columns: &[Column]) -> Table {
        let header =
            [""].into_iter().chain(self.objectives.iter()).chain(columns.iter().map(|(heading, _)| *heading));
        let row = |point: usize| {
            let values = self.points[point].iter().map(|value| ratio::exact(value).into());
            let results = columns.iter().map(|(_, cells)| cells[point].clone());
            Row::new([self.names[point].as_str().into()].into_iter().chain(values).chain(results))
        };
        Table::new(header, first_rows(self.everyone().map(row)))
    }

    /// The table, and where there are two objectives the plot, with stars on the points in `focus`.
    pub(super) fn figures(&self, table: Table, focus: &[usize]) -> Vec<Figure> {
        let mut figures = vec![Figure::new("Points", table)];
        let [x, y] = &self.objectives[..] else { return figures };
        let place = |point: usize| {
            let values = &self.points[point];
            let twins = self
                .everyone()
                .filter(|&other| self.points[other] == *values)
                .map(|other| &self.names[other]);
            let label = if self.is_narrated() { words::join(twins, "=") } else { String::new() };
            Point::new(ratio::float(&values[0]), ratio::float(&values[1])).labelled(label)
        };
        let front = |(rank, front): (usize, &Vec<usize>)| {
            let name = if rank < MOST_NAMED { (rank + 1).to_string() } else { String::new() };
            let points = front.iter().map(|&point| place(point).after(&front_id(rank)));
            Series::new(name, Role::Series(rank), Stroke::Points, points)
        };
        let series = [Series::new("", Role::Muted, Stroke::Points, self.everyone().map(place))]
            .into_iter()
            .chain(self.fronts.iter().enumerate().map(front))
            .chain([Series::new("", Role::Focus, Stroke::Points, focus.iter().map(|&point| place(point)))]);
        figures.push(Figure::new("Fronts", Chart::around(x, y, series.collect())));
        figures
    }
}
