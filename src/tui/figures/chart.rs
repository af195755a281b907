//! Charts: shaded areas, lines in Braille dots, and a marker of its own for each series.

use super::{Drawing, Raster};
use crate::lesson::figure::{Chart, Role, Series, Stroke, Ticks};
use crate::tui::text::{gap, span};
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use ratatui::text::Line;
use std::cmp::Ordering;
use unicode_width::UnicodeWidthStr;

const MARKERS: [char; 6] = ['●', '○', '◆', '▲', '■', '□'];
const BRAILLE: u32 = 0x2800;
/// The bit of each dot of a Braille cell, by row and then column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// The row `rows` is the horizontal axis, and stands for the lowest value.
struct Plot<'a> {
    chart: &'a Chart,
    width: usize,
    rows: usize,
    cells: Raster,
}

pub fn draw(chart: &Chart, room: Size, theme: Theme) -> Drawing {
    let rows = usize::from(room.height).saturating_sub(1).max(1);
    // The tick labels sit on the axis, unless something is drawn there. They then get a row under it.
    let label_rows = usize::from(rows > 2 && runs_along_the_axis(chart, rows));
    let rows = rows - label_rows;
    // Fifths of a share then fall exactly on rows.
    let rows = if chart.y.ticks == Ticks::Percent && rows > 10 { rows - rows % 5 } else { rows };
    let y_ticks = chart.y.round_values((rows / 2).clamp(2, 6));
    let margin = y_ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
    let width = usize::from(room.width).saturating_sub(margin + 2).max(1);
    let mut plot = Plot { chart, width, rows, cells: Raster::new(width, rows + 1 + label_rows) };
    plot.cells.0[rows].fill(('─', theme.border(false)));
    let of = |wanted: &'static [Stroke]| chart.series.iter().filter(|series| wanted.contains(&series.stroke));
    of(&[Stroke::Area]).for_each(|series| plot.shade(series, theme));
    of(&[Stroke::Line, Stroke::Marked]).for_each(|series| plot.trace(series, theme));
    chart.events.iter().for_each(|(x, label)| plot.flag(*x, label, theme));
    plot.label_x(theme);
    of(&[Stroke::Points]).for_each(|series| plot.scatter(series, theme));
    // Among scattered points, the end of a line would pass for one of them.
    let marked = match of(&[Stroke::Points]).next() {
        Some(_) => of(&[Stroke::Area, Stroke::Marked]),
        None => of(&[Stroke::Area, Stroke::Marked, Stroke::Line]),
    };
    marked.rev().for_each(|series| plot.mark(series, theme));

    let line = |row: usize| {
        let label = y_ticks
            .iter()
            .rfind(|(value, _)| plot.row(*value).round() as usize == row)
            .map(|(_, label)| label.as_str());
        let edge = match (row.cmp(&rows), label) {
            (Ordering::Greater, _) => " ",
            (Ordering::Equal, _) => "└",
            (Ordering::Less, Some(_)) => "┤",
            (Ordering::Less, None) => "│",
        };
        Line::from_iter(
            [
                span(format!("{:>margin$} ", label.unwrap_or("")), theme.muted()),
                span(edge, theme.border(false)),
            ]
            .into_iter()
            .chain(plot.cells.spans(row)),
        )
    };
    let named = chart.series.iter().filter(|series| !series.name.is_empty());
    let legend = named.flat_map(|series| {
        [span(format!(" {} {}", marker(series), series.name), theme.style(series.role)), gap(1)]
    });
    let caption = if chart.y.label.is_empty() {
        chart.x.label.clone()
    } else {
        format!("{} against {}", chart.y.label, chart.x.label)
    };
    Drawing {
        body: (0..=rows + label_rows).map(line).collect(),
        legend: Line::from_iter(legend),
        caption,
        ..Drawing::default()
    }
}

fn runs_along_the_axis(chart: &Chart, rows: usize) -> bool {
    let half_a_row = (chart.y.high - chart.y.low) / (2 * rows - 2) as f64;
    let drawn = chart.series.iter().filter(|series| series.stroke != Stroke::Area);
    drawn.flat_map(|series| &series.points).any(|point| point.y <= chart.y.low + half_a_row)
}

fn marker(series: &Series) -> char {
    if let Role::Series(index) = series.role {
        MARKERS[index % MARKERS.len()]
    } else if series.role == Role::Muted {
        '•'
    } else {
        '★'
    }
}

impl Plot<'_> {
    fn column(&self, x: f64) -> f64 {
        self.chart.x.share(x) * (self.width - 1) as f64
    }

    fn row(&self, y: f64) -> f64 {
        (1.0 - self.chart.y.share(y)) * self.rows as f64
    }

    fn shade(&mut self, series: &Series, theme: Theme) {
        for (index, point) in series.points.iter().enumerate() {
            // A long curve is sampled, so a column reaches as far as the next point.
            let end = series
                .points
                .get(index + 1)
                .filter(|_| series.points.len() > 20)
                .map_or(point.x + 0.5, |next| next.x - 0.5);
            let columns = self.column(point.x - 0.5).round() as usize..=self.column(end).round() as usize;
            for row in self.row(point.y).round() as usize..self.rows {
                self.cells.0[row][columns.clone()].fill(('░', theme.style(series.role)));
            }
        }
    }

    fn trace(&mut self, series: &Series, theme: Theme) {
        let style = theme.style(series.role);
        let place = |x: f64, y: f64| match series.stroke {
            Stroke::Marked => (self.column(x).round(), self.row(y).round()),
            _ => (self.column(x), self.row(y)),
        };
        let places = series.points.iter().map(|point| place(point.x, point.y));
        let dots: Vec<(f64, f64)> =
            places.map(|(column, row)| (2.0 * column + 0.5, 4.0 * row + 1.5)).collect();
        for pair in dots.windows(2) {
            let ((x, y), (across, down)) = (pair[0], (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1));
            let steps = across.abs().max(down.abs()).ceil().max(1.0);
            for along in (0..=steps as usize).map(|step| step as f64 / steps) {
                let (x, y) = ((x + across * along).round() as usize, (y + down * along).round() as usize);
                let cell = &mut self.cells.0[(y / 4).min(self.rows)][(x / 2).min(self.width - 1)];
                let earlier = u32::from(cell.0).checked_sub(BRAILLE).filter(|dots| *dots < 256).unwrap_or(0);
                *cell = (char::from_u32(BRAILLE | earlier | DOTS[y % 4][x % 2]).unwrap_or('.'), style);
            }
        }
    }

    /// Markers that fall together stand side by side. A line has one only where it ends.
    fn mark(&mut self, series: &Series, theme: Theme) {
        let is_sparse = series.stroke != Stroke::Line && series.points.len() * 2 <= self.width;
        for point in &series.points[if is_sparse { 0 } else { series.points.len().saturating_sub(1) }..] {
            let (column, row) = (self.column(point.x).round() as usize, self.row(point.y).round() as usize);
            let is_free = |column: &usize| {
                self.cells.0[row]
                    .get(*column)
                    .is_some_and(|(there, _)| !MARKERS.contains(there) && !there.is_ascii_digit())
            };
            let column = [column, column + 1, column.saturating_sub(1), column + 2]
                .into_iter()
                .find(is_free)
                .unwrap_or(column);
            self.cells.0[row][column] = (marker(series), theme.style(series.role).bold());
        }
    }

    /// Each label goes on whichever side of its marker has room.
    fn scatter(&mut self, series: &Series, theme: Theme) {
        for point in &series.points {
            let (column, row, style) = (
                self.column(point.x).round() as usize,
                self.row(point.y).round() as usize,
                theme.style(series.role),
            );
            let width = point.label.width();
            let label = column + 1 + width <= self.width
                && self.cells.0[row][column + 1..][..width].iter().all(|(there, _)| !MARKERS.contains(there));
            self.cells.write(
                if label { column + 1 } else { column.saturating_sub(width) },
                row,
                &point.label,
                style,
            );
            self.cells.0[row][column] = (marker(series), style.bold());
        }
    }

    fn flag(&mut self, x: f64, label: &str, theme: Theme) {
        let (column, style) = (self.column(x).round() as usize, theme.style(Role::Asked));
        (0..self.rows).for_each(|row| self.cells.write(column, row, "┊", style));
        self.cells.write(
            (column + 1).min(self.width.saturating_sub(label.width())),
            self.rows - 1,
            label,
            style,
        );
    }

    fn label_x(&mut self, theme: Theme) {
        for (value, label) in self
            .chart
            .x
            .round_values((self.width / if self.chart.x.high > 99.0 { 9 } else { 5 }).clamp(1, 12))
        {
            let start = (self.column(value).round() as usize)
                .saturating_sub(label.len() / 2)
                .min(self.width.saturating_sub(label.len()));
            self.cells.write(start, self.cells.0.len() - 1, &label, theme.muted());
        }
    }
}
