//! A widget for each kind of figure, and their arrangement on a screen.

mod chart;
mod gallery;
mod layout;
mod listing;
mod strips;
mod table;

pub use gallery::Gallery;
pub use layout::{Arrangement, least_height};

use super::text::span;
use super::theme::Theme;
use crate::lesson::figure::{Body, Cell};
use ratatui::layout::Size;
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

fn cell_spans(cell: &Cell, theme: Theme) -> Vec<Span<'static>> {
    if cell.runs.is_empty() {
        return vec![span(&cell.text, theme.style(cell.role))];
    }
    let mut characters = cell.text.chars();
    cell.runs
        .iter()
        .map(|(length, role)| span(characters.by_ref().take(*length).collect::<String>(), theme.style(*role)))
        .collect()
}

fn cell_width(cell: &Cell) -> usize {
    unicode_width::UnicodeWidthStr::width(cell.text.as_str())
}
