//! Heat maps and boards. Tiles grow to fill the room, or are merged where there is too little.

use super::{Drawing, Raster};
use crate::lesson::figure::Grid;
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
    let reduced = grid.reduced(height, width);
    let (columns, rows, is_board) = (reduced.columns, reduced.rows, grid.is_board());
    let tall = (height / rows.max(1)).min(3);
    let wide = (width / columns.max(1)).min(if is_board { 2 * tall + 1 } else { 8 });
    let mut raster = Raster::new(margin + columns * wide, rows * tall + 1);
    let fits_values = reduced.is_whole()
        && theme.background.is_some()
        && grid.tiles.iter().all(|tile| tile.value.width() < wide);
    for (row, column, tile) in reduced.tiles() {
        let (fill, style) = background(tile.heat, (row + column) % 2 == 1, theme);
        let (left, top) = (margin + column * wide, row * tall);
        (top..top + tall).for_each(|line| raster.write(left, line, &fill.repeat(wide), style));
        let text = format!("{}{}", tile.mark.text, if fits_values { &tile.value } else { "" });
        let style = match (tile.mark.text.is_empty(), is_board) {
            (true, _) => style,
            (false, true) => style.patch(theme.style(tile.mark.role)),
            (false, false) => style.bold().reversed(),
        };
        raster.write(
            left + wide.saturating_sub(text.width()).div_ceil(2).min(wide - 1),
            top + tall / 2,
            &text,
            style,
        );
    }
    for row in 0..rows {
        let label = reduced.row_label(row);
        raster.write(margin - 1 - label.width(), row * tall + tall / 2, label, theme.muted());
    }
    let pitch = (grid.columns.iter().map(|label| label.width()).max().unwrap_or(0) + 1).div_ceil(wide);
    for column in (0..columns).step_by(pitch) {
        let label = reduced.column_label(column);
        let place = column * wide + wide.saturating_sub(label.width()).div_ceil(2);
        raster.write(
            margin + place,
            rows * tall,
            if place + label.width() <= columns * wide { label } else { "" },
            theme.muted(),
        );
    }
    let ramp = (0..5)
        .map(|step| background(Some(f64::from(step) / 4.0), false, theme))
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

fn background(heat: Option<f64>, is_dark: bool, theme: Theme) -> (&'static str, Style) {
    match heat.map(|heat| (heat, theme.heat(heat))) {
        Some((_, Some(style))) => (" ", style),
        Some((heat, None)) => (SHADES[(heat * (SHADES.len() - 1) as f64).round() as usize], Style::new()),
        None => (if is_dark && theme.background.is_none() { "░" } else { " " }, theme.square(is_dark)),
    }
}
