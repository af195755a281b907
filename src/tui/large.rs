//! Large type, four rows tall, for the back of a lecture hall.

use super::text::span;
use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};
use ratatui::style::Style;
use ratatui::text::Line;

/// By which quarters are filled: top left 1, top right 2, bottom left 4, bottom right 8.
const QUARTERS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
const ROUGHLY: [u8; 8] = [0, 0x6e, 0x3b, 0, 0x6e, 0x3b, 0, 0];

/// `None` if the text is too long, or has a character that the font lacks.
pub fn lines(text: &str, style: Style, width: usize) -> Option<Vec<Line<'static>>> {
    let glyph = |c| match c {
        '≈' => Some(ROUGHLY),
        _ => BASIC_FONTS.get(c).or(LATIN_FONTS.get(c)).or(GREEK_FONTS.get(c)),
    };
    let glyphs: Vec<[u8; 8]> = text.chars().map(glyph).collect::<Option<_>>()?;
    // A glyph is eight dots wide, and a cell holds one of them across, or two if it must.
    let dots_per_cell = [1, 2].into_iter().find(|dots| glyphs.len() * 8 / dots <= width)?;
    let cell = |glyph: &[u8; 8], row: usize, left: usize| {
        let pair = |dots: u8| (dots >> left & 1) | (dots >> (left + dots_per_cell - 1) & 1) << 1;
        QUARTERS[usize::from(pair(glyph[2 * row]) | pair(glyph[2 * row + 1]) << 2)]
    };
    let line = |row| {
        let cells = glyphs
            .iter()
            .flat_map(|glyph| (0..8).step_by(dots_per_cell).map(move |left| cell(glyph, row, left)));
        Line::from(span(cells.collect::<String>(), style))
    };
    Some((0..4).map(line).collect())
}
