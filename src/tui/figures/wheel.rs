//! The roulette wheel. Neighbouring slices differ in texture as well as in colour.

use super::{Drawing, Raster, cell_width};
use crate::lesson::figure::{Cell, Wheel};
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use ratatui::style::Style;
use std::f64::consts::TAU;

/// A character is about twice as tall as it is wide.
const ASPECT: f64 = 2.1;
/// A narrower slice has no room for its name.
const NARROWEST_NAMED: f64 = 0.03;

struct Disc {
    raster: Raster,
    /// The column and the row of the centre.
    middle: f64,
    level: f64,
}

pub fn draw(wheel: &Wheel, room: Size, theme: Theme) -> Drawing {
    let (width, height) = (usize::from(room.width), usize::from(room.height));
    let (middle, level) = ((width.max(1) - 1) / 2, (height as f64 - 1.0) / 2.0);
    let mut disc = Disc { raster: Raster::new(width, height), middle: middle as f64, level };
    let radius = (level - 0.51).min((disc.middle - 3.0) / ASPECT);
    let shares: Vec<&(Cell, f64)> = wheel.slices.iter().filter(|(_, share)| *share > 0.0).collect();
    let ends: Vec<f64> =
        shares.iter().scan(0.0, |end, (_, share)| Some(*end + share).inspect(|next| *end = *next)).collect();
    for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
        let (across, up) = ((column as f64 - disc.middle) / ASPECT, level - row as f64);
        let slice = ends.partition_point(|&end| end <= (across.atan2(up) / TAU).rem_euclid(1.0));
        let (texture, style) = match shares.get(slice) {
            _ if across.hypot(up) > radius => continue,
            // The last slice touches the first.
            Some((name, _)) if slice > 0 && slice % 2 == 0 && slice + 1 == shares.len() => {
                ("░", theme.style(name.role))
            }
            Some((name, _)) => (["█", "▒"][slice % 2], theme.style(name.role)),
            None => ("·", theme.muted()),
        };
        disc.raster.write(column, row, texture, style);
    }
    for ((name, share), end) in shares.iter().zip(&ends).filter(|((_, share), _)| *share > NARROWEST_NAMED) {
        let distance = radius * if *share < 0.1 { 0.8 } else { 0.6 };
        disc.label(end - share / 2.0, distance, name, theme.style(name.role).bold().reversed());
    }
    for (name, turn) in &wheel.pointers {
        disc.pointer(*turn, radius, name, theme.style(name.role).bold());
    }
    Drawing { body: disc.raster.lines(), caption: "0 at the top, clockwise".into(), ..Drawing::default() }
}

impl Disc {
    /// Where a centred label starts, as a column and a row.
    fn place(&self, turn: f64, distance: f64, name: &Cell) -> (usize, usize) {
        let (across, up) = (turn * TAU).sin_cos();
        let column = self.middle + across * distance * ASPECT - (cell_width(name) as f64 - 1.0) / 2.0;
        (column.round() as usize, (self.level - up * distance).round() as usize)
    }

    fn label(&mut self, turn: f64, distance: f64, name: &Cell, style: Style) {
        let (column, row) = self.place(turn, distance, name);
        self.raster.write(column, row, &name.text, style);
    }

    /// Outside the rim. Where another is in the way, it moves outwards along its row.
    fn pointer(&mut self, turn: f64, radius: f64, name: &Cell, style: Style) {
        let (start, row) = self.place(turn, radius + 0.6, name);
        let Some(cells) = self.raster.0.get(row) else { return };
        let is_free = |&column: &usize| {
            let is_blank = |at: usize| cells.get(at).is_some_and(|(sign, _)| *sign == ' ');
            let is_label = |at: usize| cells.get(at).is_some_and(|(sign, _)| sign.is_alphanumeric());
            let end = column + cell_width(name);
            (column..end).all(is_blank) && !is_label(column.wrapping_sub(1)) && !is_label(end)
        };
        let outwards = |shift| if turn < 0.5 { Some(start + shift) } else { start.checked_sub(shift) };
        if let Some(column) = (0..cells.len()).filter_map(outwards).find(is_free) {
            self.raster.write(column, row, &name.text, style);
        }
    }
}
