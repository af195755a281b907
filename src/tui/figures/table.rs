//! Tables, with bars in their cells and brackets that join their rows.

use super::{Drawing, cell_spans, cell_width};
use crate::lesson::figure::{Cell, Link, Row, Table};
use crate::tui::text::{clip, gap, span};
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

const SHORTEST_BAR: usize = 5;
const LONGEST_BAR: usize = 24;
const WIDEST_GAP: usize = 4;
const LONGEST_LINK_LABEL: usize = 14;

#[derive(Clone, Copy, Default)]
struct Column {
    width: usize,
    has_bar: bool,
    /// A column of single signs is centred under its heading.
    widest_cell: usize,
}

struct Geometry {
    columns: Vec<Column>,
    gap: usize,
    bar: usize,
}

pub fn draw(table: &Table, room: Size, theme: Theme) -> Drawing {
    let geometry = Geometry::fit(table, room.width.into());
    let has_header = table.header.iter().any(|cell| !cell.text.is_empty());
    let lines = usize::from(has_header) + table.rows.len() + table.footer.len();
    let pitch = if usize::from(room.height) > 2 * lines { 2 } else { 1 };
    let marker = |is_focus: bool| span(if is_focus { "▸" } else { " " }, theme.accent());
    let row_line = |row: &Row| geometry.line(marker(row.is_focus), &row.cells, theme);
    let mut body = vec![];
    for row in &table.rows {
        body.extend(
            (pitch == 2 && (has_header || !body.is_empty()))
                .then(|| geometry.line(marker(false), &[], theme)),
        );
        body.push(row_line(row));
    }
    let line_of = |row: usize| row * pitch + usize::from(pitch == 2 && has_header);
    for link in &table.links {
        let (top, bottom) = (line_of(link.rows.0), line_of(link.rows.1));
        body.iter_mut()
            .enumerate()
            .for_each(|(at, line)| line.push_span(bracket(link, at, top, bottom, theme)));
    }
    let focused = table.rows.iter().enumerate().filter(|(_, row)| row.is_focus).map(|(row, _)| (row, row));
    let focus = focused
        .chain(table.links.first().map(|link| link.rows))
        .reduce(|(top, _), (_, bottom)| (top, bottom.max(top)));
    let is_spaced = !table.footer.is_empty() && usize::from(room.height) > lines;
    Drawing {
        head: has_header.then(|| geometry.line(marker(false), &table.header, theme)).into_iter().collect(),
        body,
        foot: is_spaced.then(Line::default).into_iter().chain(table.footer.iter().map(row_line)).collect(),
        focus: focus.map(|(top, bottom)| (line_of(top), line_of(bottom))),
        ..Drawing::default()
    }
}

fn link_width(link: &Link) -> usize {
    3 + link.label.width().min(LONGEST_LINK_LABEL)
}

fn bracket(link: &Link, at: usize, top: usize, bottom: usize, theme: Theme) -> Span<'static> {
    let stroke = match at {
        _ if at == top => format!(" ╮ {}", clip(&link.label, LONGEST_LINK_LABEL)),
        _ if at == bottom => " ╯".into(),
        _ if (top..bottom).contains(&at) => " │".into(),
        _ => String::new(),
    };
    span(crate::tui::text::fit(&stroke, link_width(link)), theme.style(link.role))
}

impl Geometry {
    fn fit(table: &Table, room: usize) -> Self {
        let rows = || table.rows.iter().chain(&table.footer).map(|row| &row.cells);
        let mut columns =
            vec![Column::default(); rows().map(Vec::len).chain([table.header.len()]).max().unwrap_or(0)];
        for (column, cell) in rows().flat_map(|cells| cells.iter().enumerate()) {
            columns[column].widest_cell = columns[column].widest_cell.max(cell_width(cell));
            columns[column].has_bar |= cell.bar.is_some();
        }
        let mut geometry = Self { columns, gap: 1, bar: SHORTEST_BAR };
        let measure = |geometry: &mut Self| {
            for (index, column) in geometry.columns.iter_mut().enumerate() {
                let bar = if column.has_bar { geometry.bar + 1 } else { 0 };
                column.width = (column.widest_cell + bar).max(table.header.get(index).map_or(0, cell_width));
            }
            let used = geometry.columns.iter().filter(|column| column.width > 0);
            (
                used.clone().count(),
                1 + used.map(|column| column.width + geometry.gap).sum::<usize>()
                    + table.links.iter().map(link_width).sum::<usize>(),
            )
        };
        let (count, tightest) = measure(&mut geometry);
        let (mut spare, bars) =
            (room.saturating_sub(tightest), geometry.columns.iter().filter(|column| column.has_bar).count());
        let wider = (spare / count.max(1))
            .min(if bars > 0 { 1 + spare / 40 } else { WIDEST_GAP - 1 })
            .min(WIDEST_GAP - 1);
        spare -= wider * count;
        geometry.gap += wider;
        geometry.bar = (SHORTEST_BAR + spare / bars.max(1)).min(LONGEST_BAR);
        measure(&mut geometry);
        geometry
    }

    fn line(&self, marker: Span<'static>, cells: &[Cell], theme: Theme) -> Line<'static> {
        let (mut spans, empty) = (vec![marker], Cell::default());
        for (index, column) in self.columns.iter().enumerate().filter(|(_, column)| column.width > 0) {
            let cell = cells.get(index).unwrap_or(&empty);
            let mut slack = column.width - cell_width(cell);
            let before = if column.widest_cell <= 1 && !column.has_bar { slack / 2 } else { 0 };
            spans.push(gap(if spans.len() == 1 { self.gap.min(2) - 1 } else { self.gap } + before));
            if let Some(length) = cell.bar {
                let filled = (length * self.bar as f64).round() as usize;
                spans.extend([
                    span("▆".repeat(filled), theme.style(cell.role)),
                    span("▁".repeat(self.bar - filled) + " ", theme.border(false)),
                ]);
                slack -= self.bar + 1;
            }
            spans.extend(cell_spans(cell, theme));
            spans.push(gap(slack - before));
        }
        Line::from(spans)
    }
}
