//! Heat maps and boards.

use super::{Anchor, Drawing, Pen, width};
use crate::export::palette::{self, FAINT, GREY, INK, WHITE};
use crate::lesson::figure::{Grid, Tile};

const MOST_WIDE: f64 = 400.0;
const MOST_TALL: f64 = 280.0;
/// More tiles than this along a side are merged.
const MOST_TILES: usize = 48;

pub fn draw(grid: &Grid) -> Drawing {
    let mut drawing = Drawing::default();
    let reduced = grid.reduced(MOST_TILES, MOST_TILES);
    let (columns, rows, is_board) = (reduced.columns, reduced.rows, grid.is_board());
    let needed = reduced.tiles().map(|(.., tile)| width(&words(&tile, true)) + 3.0).fold(20.0, f64::max);
    let tall = (MOST_TALL / rows as f64).min(20.0);
    let has_values = reduced.is_whole() && needed * columns as f64 <= MOST_WIDE * 1.25 && tall > 10.0;
    let wide = if has_values && !is_board { needed } else { (MOST_WIDE / columns as f64).min(tall.max(8.0)) };
    for (row, column, tile) in reduced.tiles() {
        let fill = tile.heat.map_or(if (row + column) % 2 == 1 { FAINT } else { WHITE }, palette::heat);
        let (x, y) = (column as f64 * wide, row as f64 * tall);
        drawing.rectangle((x, y), (wide, tall), Some(Pen::new(fill, 0.3)), fill);
        let ink = tile.heat.map_or(palette::ink(tile.mark.role), |heat| if heat > 0.6 { WHITE } else { INK });
        let at = (x + wide / 2.0, y + tall / 2.0);
        drawing.write(at, Anchor::Middle, &words(&tile, has_values), ink, !tile.mark.text.is_empty());
    }
    let (right, bottom) = (columns as f64 * wide, rows as f64 * tall);
    drawing.line([(0.0, 0.0), (right, 0.0), (right, bottom), (0.0, bottom), (0.0, 0.0)], Pen::new(GREY, 0.6));
    for row in (0..rows).step_by((11.0 / tall).ceil() as usize) {
        let label = reduced.row_label(row);
        drawing.text((-4.0, (row as f64 + 0.5) * tall), Anchor::End, label, GREY);
    }
    let widest = grid.columns.iter().map(|label| width(label) + 2.0).fold(1.0, f64::max);
    for column in (0..columns).step_by((widest / wide).ceil() as usize) {
        let label = reduced.column_label(column);
        drawing.text(((column as f64 + 0.5) * wide, bottom + 8.0), Anchor::Middle, label, GREY);
    }
    drawing.text((right / 2.0, bottom + 21.0), Anchor::Middle, &grid.caption, INK);
    if !is_board {
        legend(&mut drawing, right / 2.0, bottom + if grid.caption.is_empty() { 22.0 } else { 35.0 });
    }
    drawing
}

fn words(tile: &Tile, with_value: bool) -> String {
    format!("{} {}", tile.mark.text, if with_value { &tile.value } else { "" }).trim().into()
}

fn legend(drawing: &mut Drawing, middle: f64, y: f64) {
    for step in 0..5 {
        let x = middle - 25.0 + 10.0 * f64::from(step);
        drawing.rectangle((x, y - 4.0), (10.0, 8.0), None, palette::heat(f64::from(step) / 4.0));
    }
    drawing.text((middle - 29.0, y), Anchor::End, "worse", GREY);
    drawing.text((middle + 29.0, y), Anchor::Start, "better", GREY);
}
