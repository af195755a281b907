//! The figures of one step in their panels, with what is scrolled and what has the focus.

use super::Drawing;
use super::layout::{self, Arrangement};
use crate::lesson::figure::Figure;
use crate::tui::canvas::{Canvas, Target, overflow, split_bottom, split_top};
use crate::tui::command::Command;
use crate::tui::keys::Action;
use crate::tui::text::span;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use std::collections::HashMap;
use unicode_width::UnicodeWidthStr;

const COLUMNS_PER_SCROLL: isize = 6;

#[derive(Default)]
pub struct Gallery {
    pub page: usize,
    pages: usize,
    focus: Option<usize>,
    /// How far each panel has been scrolled from where it would rest, down and across.
    offsets: HashMap<usize, (isize, isize)>,
    /// The panels that did not fit when last drawn.
    overflowing: Vec<usize>,
}

impl Gallery {
    /// The panel number of the words under the figures.
    pub const PROSE: usize = usize::MAX;

    /// Draws the figures from the top of `area`, and returns how many rows they took.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        figures: &[Figure],
        arrangement: Arrangement,
        area: Rect,
    ) -> u16 {
        let pages = layout::pages(figures, arrangement, area, canvas.theme);
        self.overflowing.clear();
        (self.pages, self.page) = (pages.len(), self.page.min(pages.len().saturating_sub(1)));
        let Some(page) = pages.get(self.page) else { return 0 };
        page.iter().for_each(|&(index, panel)| self.draw_panel(canvas, &figures[index], index, panel));
        if let Some((_, last)) = page.last().filter(|_| pages.len() > 1) {
            let next = &figures[pages[(self.page + 1) % pages.len()][0].0].title;
            let place =
                Rect::new(area.x + 2, last.bottom().saturating_sub(1), area.width.saturating_sub(16), 1);
            canvas.put(span(format!(" F6: {next} ▶ "), canvas.theme.accent()), place);
            canvas.zones.push((place, Target::Action(Action::NextPanel)));
        }
        page.iter().map(|(_, panel)| panel.bottom() - area.y).max().unwrap_or(0)
    }

    fn draw_panel(&mut self, canvas: &mut Canvas, figure: &Figure, index: usize, panel: Rect) {
        let room = panel.inner(ratatui::layout::Margin::new(2, 1)).as_size();
        let drawing = Drawing::of(&figure.body, room, canvas.theme);
        let (width, height) = (drawing.width(), drawing.height());
        let overflows = width > room.width.into() || height > room.height.into();
        self.overflowing.extend(overflows.then_some(index));
        let inner = canvas.panel(panel, &figure.title, overflows && self.focused() == Some(index));
        canvas.zones.push((panel, Target::Panel(index)));
        let (spare_width, spare_height) = (
            usize::from(inner.width).saturating_sub(width) as u16,
            usize::from(inner.height).saturating_sub(height) as u16,
        );
        let inner = Rect::new(
            inner.x + spare_width / 2,
            inner.y + spare_height / 2,
            inner.width - spare_width / 2,
            inner.height - spare_height,
        );
        let (head, rest) = split_top(inner, drawing.head.len() as u16);
        let (body, foot) = split_bottom(
            rest,
            (drawing.foot.len() as u16).min(rest.height / 2 + u16::from(!overflows) * rest.height),
        );
        let (visible, total) = (usize::from(body.height), drawing.body.len());
        let resting = drawing.focus.map_or(0, |(top, bottom)| (bottom + 2).saturating_sub(visible).min(top));
        let (top, left) = self.settle(
            index,
            resting,
            total.saturating_sub(visible),
            width.saturating_sub(inner.width.into()),
        );
        let shown = drawing.body.into_iter().skip(top).take(visible).collect();
        for (lines, area) in [(drawing.head, head), (shown, body), (drawing.foot, foot)] {
            // A number that is cut short must not pass for a whole one.
            let is_cut = |line: &Line| line.to_string().trim_end().width() > left + usize::from(area.width);
            let cut: Vec<Rect> =
                area.rows().zip(&lines).filter(|(_, line)| is_cut(line)).map(|(row, _)| row).collect();
            canvas.put(Paragraph::new(lines).scroll((0, left as u16)), area);
            for row in cut {
                canvas.put(
                    span("…", canvas.theme.muted()),
                    Rect { x: row.right().saturating_sub(1), width: 1, ..row },
                );
            }
        }
        let hidden = overflow(
            top,
            total.saturating_sub(top + visible),
            left > 0,
            left + usize::from(inner.width) < width,
        );
        let caption =
            if drawing.caption.is_empty() { String::new() } else { format!(" {} ", drawing.caption) };
        let mut lower = vec![span(caption, canvas.theme.muted()), span(hidden, canvas.theme.accent())];
        if drawing.legend.width() + figure.title.width() + 6 <= panel.width.into() {
            canvas.edge_note(panel, true, drawing.legend);
        } else {
            lower.splice(..1, drawing.legend.spans);
        }
        canvas.edge_note(panel, false, Line::from(lower));
    }

    /// Draws words that may be too many for their area, resting at the line `resting`. Returns the first line shown.
    pub fn draw_prose(&mut self, canvas: &mut Canvas, lines: Vec<Line>, resting: usize, area: Rect) -> usize {
        let (visible, total) = (usize::from(area.height), lines.len());
        if total > visible {
            self.overflowing.insert(0, Self::PROSE);
        }
        let (top, _) = self.settle(Self::PROSE, resting, total.saturating_sub(visible), 0);
        canvas.zones.push((area, Target::Panel(Self::PROSE)));
        canvas.lines(lines.into_iter().skip(top), area);
        for (is_hidden, sign, y) in
            [(top > 0, "▲", area.y), (top + visible < total, "▼", area.bottom().saturating_sub(1))]
        {
            canvas.put(
                span(if is_hidden { sign } else { "" }, canvas.theme.accent()),
                Rect::new(area.x.saturating_sub(2), y, 1, 1),
            );
        }
        top
    }

    /// Where a panel is scrolled to, kept within what there is to see.
    fn settle(
        &mut self,
        panel: usize,
        resting: usize,
        most_down: usize,
        most_across: usize,
    ) -> (usize, usize) {
        let (resting, offset) = (resting.min(most_down), self.offsets.entry(panel).or_default());
        let (top, left) = (
            resting.saturating_add_signed(offset.0).min(most_down),
            (offset.1.max(0) as usize).min(most_across),
        );
        *offset = (top as isize - resting as isize, left as isize);
        (top, left)
    }

    fn focused(&self) -> Option<usize> {
        self.focus.or(self.overflowing.first().copied())
    }

    pub fn focus_on(&mut self, panel: usize) {
        self.focus = Some(panel);
    }

    /// The mouse wheel scrolls the panel that it is over.
    pub fn wheel(&mut self, target: Option<Target>, upwards: bool) -> Command {
        if let Some(Target::Panel(panel)) = target {
            self.focus_on(panel);
        }
        Command::Act(if upwards { Action::ScrollUp } else { Action::ScrollDown })
    }

    /// Whether the action was one for the gallery.
    pub fn act(&mut self, action: Action) -> bool {
        let (down, across) = match action {
            Action::ScrollUp => (-1, 0),
            Action::ScrollDown => (1, 0),
            Action::ScrollLeft => (0, -COLUMNS_PER_SCROLL),
            Action::ScrollRight => (0, COLUMNS_PER_SCROLL),
            Action::NextPanel => {
                self.next_panel();
                return true;
            }
            _ => return false,
        };
        if let Some(panel) = self.focused() {
            let offset = self.offsets.entry(panel).or_default();
            *offset = (offset.0 + down, offset.1 + across);
        }
        true
    }

    /// Goes through the panels that scroll, and then turns the page.
    fn next_panel(&mut self) {
        let position = self.overflowing.iter().position(|&panel| Some(panel) == self.focused());
        self.focus = self.overflowing.get(position.map_or(0, |position| position + 1)).copied();
        if self.focus.is_none() {
            self.page = (self.page + 1) % self.pages.max(1);
        }
    }
}
