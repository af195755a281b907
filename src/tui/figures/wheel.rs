//! The roulette wheel. Neighbouring slices differ in texture as well as in colour.

use super::{Drawing, Raster, cell_width};
use crate::lesson::figure::Wheel;
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use std::f64::consts::TAU;

/// A character is about twice as tall as it is wide.
const ASPECT: f64 = 2.1;

pub fn draw(wheel: &Wheel, room: Size, theme: Theme) -> Drawing {
    let (width, height) = (usize::from(room.width), usize::from(room.height));
    let (middle, level) = ((width as f64 - 1.0) / 2.0, (height as f64 - 1.0) / 2.0);
    let radius = (level - 0.6).min((middle - 3.0) / ASPECT);
    let mut raster = Raster::new(width, height);
    let ends: Vec<f64> = wheel
        .slices
        .iter()
        .scan(0.0, |end, (_, share)| Some(*end + share).inspect(|next| *end = *next))
        .collect();
    for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
        let (across, up) = ((column as f64 - middle) / ASPECT, level - row as f64);
        let slice = ends.partition_point(|&end| end <= (across.atan2(up) / TAU).rem_euclid(1.0));
        if let Some((name, _)) = wheel.slices.get(slice).filter(|_| across.hypot(up) <= radius) {
            raster.write(column, row, ["█", "▒"][slice % 2], theme.style(name.role));
        }
    }
    let mut place = |turn: f64, distance: f64, cell: &crate::lesson::figure::Cell, style| {
        let column = middle + (turn * TAU).sin() * distance * ASPECT - (cell_width(cell) as f64 - 1.0) / 2.0;
        raster.write(
            column.round() as usize,
            (level - (turn * TAU).cos() * distance).round() as usize,
            &cell.text,
            style,
        );
    };
    for ((name, share), end) in wheel.slices.iter().zip(&ends).filter(|((_, share), _)| *share > 0.03) {
        place(end - share / 2.0, radius * 0.65, name, theme.style(name.role).bold().reversed());
    }
    wheel.pointers.iter().for_each(|(name, turn)| place(*turn, radius + 0.7, name, theme.style(name.role)));
    Drawing { body: raster.lines(), caption: "0 at the top, clockwise".into(), ..Drawing::default() }
}
