//! Code, with a margin for signs and a note after each line.

use super::{Drawing, cell_spans, cell_width};
use crate::lesson::figure::{CodeLine, Listing};
use crate::tui::text::{gap, span};
use crate::tui::theme::Theme;
use ratatui::text::Line;

pub fn draw(listing: &Listing, theme: Theme) -> Drawing {
    let (digits, has_marks) = (listing.digits(), listing.has_marks());
    let line = |line: &CodeLine| {
        let mut spans = vec![];
        if digits > 0 {
            spans.push(span(if line.is_focus { "▸" } else { " " }, theme.accent()));
            spans.push(span(
                format!("{:>digits$}", line.numeral()),
                if line.is_focus { theme.accent() } else { theme.muted() },
            ));
            spans.push(gap(usize::from(has_marks)));
            spans.extend(cell_spans(&line.mark, theme));
            spans.push(gap(2_usize.saturating_sub(cell_width(&line.mark))));
        }
        spans.extend(cell_spans(&line.code, theme).into_iter().map(|span| {
            if line.is_focus { span.patch_style(ratatui::style::Style::new().bold()) } else { span }
        }));
        if !line.note.text.is_empty() {
            spans.push(gap(2));
            spans.extend(cell_spans(&line.note, theme));
        }
        Line::from(spans)
    };
    let focus = listing.lines.iter().position(|line| line.is_focus).map(|line| (line, line));
    Drawing { body: listing.lines.iter().map(line).collect(), focus, ..Drawing::default() }
}
