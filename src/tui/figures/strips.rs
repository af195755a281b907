//! Genotypes, gene under gene, with their cuts.

use super::{Drawing, cell_spans, cell_width};
use crate::lesson::figure::{Strip, Strips};
use crate::tui::text::{gap, span};
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use ratatui::text::Line;

pub fn draw(figure: &Strips, room: Size, theme: Theme) -> Drawing {
    let strips = &figure.strips;
    let widest = |width: fn(&Strip) -> usize| strips.iter().map(width).max().unwrap_or(0);
    let (label, length) = (widest(|strip| cell_width(&strip.label)), widest(|strip| strip.genes.len()));
    let gene = widest(|strip| strip.genes.iter().map(cell_width).max().unwrap_or(0));
    let tightest =
        label + 1 + length * (gene + 1) + 2 * figure.cuts.len() + 1 + widest(|strip| cell_width(&strip.note));
    let spacing =
        1 + (usize::from(room.width).saturating_sub(tightest) / (length + figure.cuts.len() + 2)).min(2);
    let line = |strip: &Strip| {
        let mut spans = cell_spans(&strip.label, theme);
        spans.push(gap(label - cell_width(&strip.label) + spacing + 1));
        for at in 0..=length {
            if figure.cuts.contains(&at) {
                spans.extend([span("┃", theme.style(crate::lesson::figure::Role::Asked)), gap(spacing)]);
            }
            if at < length {
                spans.extend(strip.genes.get(at).map(|cell| cell_spans(cell, theme)).unwrap_or_default());
                spans.push(gap(gene + spacing - strip.genes.get(at).map_or(0, cell_width)));
            }
        }
        spans.extend(cell_spans(&strip.note, theme));
        Line::from(spans)
    };
    let is_spaced = usize::from(room.height) + 1 >= 2 * strips.len();
    let body = strips.iter().enumerate().flat_map(|(index, strip)| {
        (is_spaced && index > 0).then(|| line(&Strip::default())).into_iter().chain([line(strip)])
    });
    Drawing { body: body.collect(), ..Drawing::default() }
}
