//! Heat maps and boards. Tiles grow to fill the room, or are merged where there is too little.

use super::{Drawing, Raster};
use crate::lesson::figure::{Grid, Tile};
use crate::tui::text::{gap, span};
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

/// Heat where there is no colour.
const SHADES: [&str; 5] = [" ", "░", "▒", "▓", "█"];

pub fn draw(grid: &Grid, room: Size, theme: Theme) -> Drawing {
    let margin = grid.rows.iter().map(|label| label.width()).max().unwrap_or(0) + 1;
    let (width, height) = (
        usize::from(room.width).saturating_sub(margin).max(1),
        usize::from(room.height).saturating_sub(1).max(1),
    );
    let (columns, rows) = (grid.columns.len().min(width), grid.rows.len().min(height));
    let tall = (height / rows.max(1)).min(3);
    let is_board = grid.tiles.iter().all(|tile| tile.heat.is_none());
    let wide = (width / columns.max(1)).min(if is_board { 2 * tall + 1 } else { 8 });
    let mut raster = Raster::new(margin + columns * wide, rows * tall + 1);
    let stretch = |at: usize, shown: usize, all: usize| at * all / shown..(at + 1) * all / shown;
    let fits_values = rows * columns == grid.tiles.len()
        && theme.background.is_some()
        && grid.tiles.iter().all(|tile| tile.value.width() < wide);
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let merged = || {
            stretch(row, rows, grid.rows.len()).flat_map(|row| {
                &grid.tiles[row * grid.columns.len()..][stretch(column, columns, grid.columns.len())]
            })
        };
        // The hottest tile stands for a block, so that a needle is never averaged away.
        let Some(tile) =
            merged().max_by(|a, b| a.heat.partial_cmp(&b.heat).unwrap_or(std::cmp::Ordering::Equal))
        else {
            continue;
        };
        let (fill, style) = background(tile, (row + column) % 2 == 1, theme);
        let (left, top) = (margin + column * wide, row * tall);
        (top..top + tall).for_each(|line| raster.write(left, line, &fill.repeat(wide), style));
        // Of several signs in one block, the heavier ones come later in Unicode: · ○ ● ★.
        let mark = merged()
            .map(|tile| &tile.mark)
            .filter(|mark| !mark.text.is_empty())
            .max_by_key(|mark| &mark.text);
        let text =
            format!("{}{}", mark.map_or("", |mark| &mark.text), if fits_values { &tile.value } else { "" });
        let style = mark.map_or(style, |mark| {
            if is_board { style.patch(theme.style(mark.role)) } else { style.bold().reversed() }
        });
        raster.write(
            left + wide.saturating_sub(text.width()).div_ceil(2).min(wide - 1),
            top + tall / 2,
            &text,
            style,
        );
    }
    for row in 0..rows {
        let label = &grid.rows[stretch(row, rows, grid.rows.len()).start];
        raster.write(margin - 1 - label.width(), row * tall + tall / 2, label, theme.muted());
    }
    let pitch = (grid.columns.iter().map(|label| label.width()).max().unwrap_or(0) + 1).div_ceil(wide);
    for column in (0..columns).step_by(pitch) {
        let label = &grid.columns[stretch(column, columns, grid.columns.len()).start];
        let place = column * wide + wide.saturating_sub(label.width()).div_ceil(2);
        raster.write(
            margin + place,
            rows * tall,
            if place + label.width() <= columns * wide { label } else { "" },
            theme.muted(),
        );
    }
    let ramp = (0..5)
        .map(|step| background(&Tile { heat: Some(f64::from(step) / 4.0), ..Tile::default() }, false, theme))
        .map(|(fill, style)| span(fill, style));
    let legend = [span(" worse ", theme.muted())]
        .into_iter()
        .chain(ramp)
        .chain([span(" better", theme.muted()), gap(1)]);
    Drawing {
        body: raster.lines(),
        caption: grid.caption.clone(),
        legend: Line::from_iter(legend.filter(|_| !is_board)),
        ..Drawing::default()
    }
}

fn background(tile: &Tile, is_dark: bool, theme: Theme) -> (&'static str, Style) {
    match tile.heat.map(|heat| (heat, theme.heat(heat))) {
        Some((_, Some(style))) => (" ", style),
        Some((heat, None)) => (SHADES[(heat * (SHADES.len() - 1) as f64).round() as usize], Style::new()),
        None => (if is_dark && theme.background.is_none() { "░" } else { " " }, theme.square(is_dark)),
    }
}
