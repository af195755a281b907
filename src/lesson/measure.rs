//! What every output works out about a figure before it draws it.

use super::figure::{Axis, Cell, CodeLine, Grid, Listing, Point, Role, Series, Strips, Tile};
use std::ops::Range;

/// A heat map in no more tiles than there is room for.
pub struct Reduced<'a> {
    grid: &'a Grid,
    pub rows: usize,
    pub columns: usize,
}

impl Cell {
    /// The text, in stretches that each have one role.
    pub fn stretches(&self) -> impl Iterator<Item = (&str, Role)> {
        let mut rest = self.text.as_str();
        let runs = self.runs.iter().copied().chain([(usize::MAX, Role::Plain)]);
        let stretches = runs.map(move |(length, role)| {
            let text;
            (text, rest) = rest.split_at(rest.char_indices().nth(length).map_or(rest.len(), |(at, _)| at));
            (text, if role == Role::Plain { self.role } else { role })
        });
        stretches.filter(|(text, _)| !text.is_empty())
    }
}

impl Listing {
    /// The width of the longest line number, which is 0 if no line has one.
    pub fn digits(&self) -> usize {
        self.lines.iter().max_by_key(|line| line.number).map_or(0, |last| last.numeral().len())
    }

    pub fn has_marks(&self) -> bool {
        self.lines.iter().any(|line| !line.mark.text.is_empty())
    }
}

impl CodeLine {
    /// Empty for a line that has no number.
    pub fn numeral(&self) -> String {
        if self.number == 0 { String::new() } else { self.number.to_string() }
    }
}

impl Strips {
    pub fn are_trees(&self) -> bool {
        self.strips.iter().flat_map(|strip| &strip.genes).any(|gene| gene.arity.is_some())
    }
}

impl Axis {
    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

impl Series {
    /// At most so many points, evenly picked from the first to the last.
    pub fn sample(&self, most: usize) -> impl Iterator<Item = &Point> {
        let (last, count) = (self.points.len().saturating_sub(1), self.points.len().min(most));
        (0..count).map(move |at| &self.points[at * last / (count - 1).max(1)])
    }
}

impl Grid {
    pub fn is_board(&self) -> bool {
        self.tiles.iter().all(|tile| tile.heat.is_none())
    }

    pub fn reduced(&self, most_rows: usize, most_columns: usize) -> Reduced<'_> {
        Reduced {
            grid: self,
            rows: self.rows.len().min(most_rows),
            columns: self.columns.len().min(most_columns),
        }
    }
}

impl Reduced<'_> {
    pub fn is_whole(&self) -> bool {
        self.rows * self.columns == self.grid.tiles.len()
    }

    /// Each tile, with its row and its column.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, usize, Tile)> {
        let row = move |row| (0..self.columns).map(move |column| (row, column, self.merged(row, column)));
        (0..self.rows).flat_map(row)
    }

    pub fn row_label(&self, row: usize) -> &str {
        &self.grid.rows[block(row, self.rows, self.grid.rows.len()).start]
    }

    pub fn column_label(&self, column: usize) -> &str {
        &self.grid.columns[block(column, self.columns, self.grid.columns.len()).start]
    }

    fn merged(&self, row: usize, column: usize) -> Tile {
        let Grid { rows, columns, tiles, .. } = self.grid;
        let across = block(column, self.columns, columns.len());
        let all = || {
            block(row, self.rows, rows.len()).flat_map(|row| &tiles[row * columns.len()..][across.clone()])
        };
        // Of several signs in one block, the heavier ones come later in Unicode: · ○ ● ★.
        let marked = all().max_by_key(|tile| &tile.mark.text).cloned().unwrap_or_default();
        // The hottest tile stands for the block, so that a needle is never averaged away.
        Tile { heat: all().filter_map(|tile| tile.heat).reduce(f64::max), ..marked }
    }
}

/// The rows or columns, of `all`, that the one shown at `at` stands for.
fn block(at: usize, shown: usize, all: usize) -> Range<usize> {
    at * all / shown..(at + 1) * all / shown
}
