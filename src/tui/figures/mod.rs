//! A widget for each kind of figure, and their arrangement on a screen.

mod chart;
mod gallery;
mod graph;
mod grid;
mod layout;
mod listing;
mod strips;
mod table;
mod tree;
mod wheel;

pub use gallery::Gallery;
pub use layout::{Arrangement, least_height};

use super::text::span;
use super::theme::Theme;
use crate::lesson::figure::{Body, Cell};
use ratatui::layout::Size;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// A figure as lines. The head and the foot stay put while the body scrolls.
#[derive(Default)]
struct Drawing {
    head: Vec<Line<'static>>,
    body: Vec<Line<'static>>,
    foot: Vec<Line<'static>>,
    /// The lines of the body to keep in sight.
    focus: Option<(usize, usize)>,
    /// Notes for the top and bottom edges of the panel.
    legend: Line<'static>,
    caption: String,
}

impl Drawing {
    /// A figure spreads out as far as `room` allows, and is at its tightest in no room at all.
    fn of(body: &Body, room: Size, theme: Theme) -> Self {
        match body {
            Body::Table(table) => table::draw(table, room, theme),
            Body::Listing(listing) => listing::draw(listing, theme),
            Body::Graph(graph) => graph::draw(graph, room, theme),
            Body::Grid(grid) => grid::draw(grid, room, theme),
            Body::Wheel(wheel) => wheel::draw(wheel, room, theme),
            Body::Strips(strips) if strips.are_trees() => tree::draw(strips, room, theme),
            Body::Strips(strips) => strips::draw(strips, room, theme),
            Body::Chart(chart) => chart::draw(chart, room, theme),
        }
    }

    fn width(&self) -> usize {
        self.head.iter().chain(&self.body).chain(&self.foot).map(Line::width).max().unwrap_or(0)
    }

    fn height(&self) -> usize {
        self.head.len() + self.body.len() + self.foot.len()
    }
}

/// Characters to draw at any place of a figure.
struct Raster(Vec<Vec<(char, Style)>>);

impl Raster {
    fn new(width: usize, height: usize) -> Self {
        Self(vec![vec![(' ', Style::new()); width]; height])
    }

    /// A wide character takes its cell and a `\0` in the next. Text that starts off the raster is dropped.
    fn write(&mut self, column: usize, row: usize, text: &str, style: Style) {
        let cells = text
            .chars()
            .flat_map(|c| [c, '\0'].into_iter().take(unicode_width::UnicodeWidthChar::width(c).unwrap_or(0)));
        let places = self.0.get_mut(row).and_then(|row| row.get_mut(column..)).into_iter().flatten();
        places.zip(cells).for_each(|(place, character)| *place = (character, style));
    }

    fn spans(&self, row: usize) -> impl Iterator<Item = Span<'static>> {
        self.0[row]
            .chunk_by(|a, b| a.1 == b.1)
            .map(|run| span(run.iter().map(|(c, _)| *c).filter(|&c| c != '\0').collect::<String>(), run[0].1))
    }

    fn lines(&self) -> Vec<Line<'static>> {
        (0..self.0.len()).map(|row| Line::from_iter(self.spans(row))).collect()
    }
}

fn cell_spans(cell: &Cell, theme: Theme) -> Vec<Span<'static>> {
    cell.stretches().map(|(text, role)| span(text, theme.style(role))).collect()
}

fn cell_width(cell: &Cell) -> usize {
    unicode_width::UnicodeWidthStr::width(cell.text.as_str())
}
