//! What screens draw on: the buffer, the theme, and a record of what can be clicked.

use super::keys::Action;
use super::text::{clip, span};
use super::theme::Theme;
use crate::lesson::figure::Role;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Padding, Widget};

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    pub zones: Vec<(Rect, Target)>,
    pub cursor: Option<Position>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Action(Action),
    Item(usize),
    Panel(usize),
    Cell(usize, usize),
}

impl Canvas<'_> {
    pub fn put(&mut self, widget: impl Widget, area: Rect) {
        widget.render(area.intersection(self.buffer.area), self.buffer);
    }

    /// Lines from the top of an area, as far as they fit.
    pub fn lines<'l>(&mut self, lines: impl IntoIterator<Item = Line<'l>>, area: Rect) {
        area.rows().zip(lines).for_each(|(row, line)| self.put(line, row));
    }

    /// Clears an area, frames it, and returns what is inside.
    pub fn panel(&mut self, area: Rect, title: &str, has_focus: bool) -> Rect {
        let style = if has_focus { self.theme.accent() } else { self.theme.style(Role::Heading) };
        let mut block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.border(has_focus))
            .padding(Padding::horizontal(1));
        if !title.is_empty() {
            let title = span(
                format!(" {} ", clip(title, usize::from(area.width).saturating_sub(5))),
                ratatui::style::Style::reset().patch(style),
            );
            block = block.title(title);
        }
        let inner = block.inner(area);
        self.put(Clear, area);
        self.put(block, area);
        inner
    }

    /// A note at the right end of a panel's top or bottom edge.
    pub fn edge_note(&mut self, panel: Rect, at_top: bool, note: Line) {
        let width = (note.width() as u16).min(panel.width.saturating_sub(4));
        let place = Rect::new(
            panel.right().saturating_sub(width + 2),
            if at_top { panel.y } else { panel.bottom().saturating_sub(1) },
            width,
            1,
        );
        self.put(Clear, place);
        self.put(note, place);
    }

    /// The title bar: where the reader is, and on the right the mode and the position.
    pub fn header(&mut self, area: Rect, title: &str, detail: &str, mode: &str, position: &str) {
        let right = Line::from(vec![
            span(format!(" {mode} "), self.theme.accent().reversed()),
            span(format!(" {position} "), self.theme.muted()),
        ]);
        let room = usize::from(area.width).saturating_sub(right.width() + 2);
        let detail =
            if detail.is_empty() { String::new() } else { clip(&format!(" › {detail}"), room * 2 / 3) };
        let title = clip(title, room.saturating_sub(unicode_width::UnicodeWidthStr::width(detail.as_str())));
        let (title_style, detail_style) = if detail.is_empty() {
            (self.theme.style(Role::Heading), self.theme.muted())
        } else {
            (self.theme.muted(), self.theme.style(Role::Heading))
        };
        self.put(Line::from(vec![span(format!(" {title}"), title_style), span(detail, detail_style)]), area);
        self.put(right.right_aligned(), area);
    }

    /// A list in a panel's inside, scrolled to its chosen line. Each line may stand for an item.
    pub fn list(&mut self, lines: Vec<(Line, Option<usize>)>, chosen: usize, panel: Rect, inner: Rect) {
        self.long_list(lines.len(), |_, index| lines[index].clone(), chosen, panel, inner);
    }

    /// The same, making only the lines that are in sight.
    pub fn long_list<'l>(
        &mut self,
        total: usize,
        line: impl Fn(&Self, usize) -> (Line<'l>, Option<usize>),
        chosen: usize,
        panel: Rect,
        inner: Rect,
    ) {
        let height = usize::from(inner.height);
        let top = chosen.saturating_sub(height / 2).min(total.saturating_sub(height));
        for (row, index) in inner.rows().zip(top..total) {
            let (line, item) = line(self, index);
            self.put(line, row);
            self.zones.extend(item.map(|item| (row, Target::Item(item))));
        }
        let hidden = overflow(top, total.saturating_sub(top + height), false, false);
        self.edge_note(panel, false, Line::from(span(hidden, self.theme.accent())));
    }

    /// The margin of a list: a marker, or as much space, so that rows stay still.
    pub fn marker(&self, is_chosen: bool) -> ratatui::text::Span<'static> {
        span(if is_chosen { "▸ " } else { "  " }, self.theme.accent())
    }
}

/// Says what has scrolled out of sight.
pub fn overflow(above: usize, below: usize, left: bool, right: bool) -> String {
    let signs = [
        left.then(|| "◀".into()),
        (above > 0).then(|| format!("▲{above}")),
        (below > 0).then(|| format!("▼{below}")),
        right.then(|| "▶".into()),
    ];
    let signs: Vec<String> = signs.into_iter().flatten().collect();
    if signs.is_empty() { String::new() } else { format!(" {} ", signs.join(" ")) }
}

/// An area of at most this size in the middle of another.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// The first `rows` rows of an area, and the rest.
pub fn split_top(area: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(area.height);
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

pub fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(rows))
}

pub fn split_left(area: Rect, columns: u16) -> (Rect, Rect) {
    let columns = columns.min(area.width);
    (Rect { width: columns, ..area }, Rect { x: area.x + columns, width: area.width - columns, ..area })
}
