//! Changing an order or a matrix in place.

use super::Overlay;
use crate::lesson::figure::Role;
use crate::lesson::knob::{Control, Knob};
use crate::tui::canvas::{Canvas, Target, overflow, split_top};
use crate::tui::command::{Command, Screen, moved};
use crate::tui::keys::{Action, Context};
use crate::tui::text::{clip, fit, span};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

const MOST_ROWS: usize = 6;

/// Moves the items of an order, or flips the cells of a matrix.
pub struct Tuner {
    knob: Knob,
    row: usize,
    column: usize,
}

impl Tuner {
    pub fn new(knob: Knob) -> Self {
        Self { knob, row: 0, column: 0 }
    }

    /// The names along the top, and down the side.
    fn axes(&self) -> (&[String], &[String]) {
        match &self.knob.control {
            Control::Grid(matrix) => (&matrix.columns, &matrix.rows),
            Control::Order(items) => (items, &[]),
            _ => (&[], &[]),
        }
    }
}

impl Overlay for Tuner {
    fn docked_rows(&self) -> u16 {
        self.axes().1.len().min(MOST_ROWS) as u16 + 3
    }

    fn refresh(&mut self, knobs: &[Knob]) {
        if let Some(knob) = knobs.iter().find(|knob| knob.path == self.knob.path) {
            self.knob = knob.clone();
            (self.column, self.row) = (
                self.column.min(self.axes().0.len().saturating_sub(1)),
                self.row.min(self.axes().1.len().saturating_sub(1)),
            );
        }
    }
}

impl Screen for Tuner {
    fn context(&self) -> Context {
        if matches!(self.knob.control, Control::Order(_)) { Context::Order } else { Context::Grid }
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        let (columns, rows) = (self.axes().0.len(), self.axes().1.len());
        match (action, self.knob.control.clone()) {
            (Action::Left, _) => self.column = moved(self.column, columns, Action::Up)?,
            (Action::Right, _) => self.column = moved(self.column, columns, Action::Down)?,
            (Action::Toggle, Control::Grid(mut matrix)) => {
                matrix.cells.set(self.row, self.column, !matrix.cells.get(self.row, self.column));
                return Some(Command::Edit(self.knob.set(&Control::Grid(matrix))));
            }
            (_, Control::Order(mut items)) => {
                let target = match action {
                    Action::First => 0,
                    Action::Last => columns - 1,
                    _ => moved(self.column, columns, action)?,
                };
                let item = items.remove(std::mem::replace(&mut self.column, target));
                items.insert(target, item);
                return Some(Command::Edit(self.knob.set(&Control::Order(items))));
            }
            _ => self.row = moved(self.row, rows, action)?,
        }
        Some(Command::Nothing)
    }

    fn click(&mut self, target: Target) -> Command {
        let Target::Cell(row, column) = target else { return Command::Nothing };
        (self.row, self.column) = (row, column);
        if self.context() == Context::Grid { Command::Act(Action::Toggle) } else { Command::Nothing }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, (columns, rows)) = (canvas.theme, self.axes());
        let (head, body) = split_top(canvas.panel(area, &format!("What if… {}", self.knob.label), true), 1);
        let widest = |names: &[String], most: usize| {
            names.iter().map(|name| name.width() + 2).max().unwrap_or(0).min(most)
        };
        let (margin, pitch) = (widest(rows, 16), widest(columns, 20).max(3));
        let visible = (usize::from(head.width).saturating_sub(margin) / pitch).max(1);
        let window = |at: usize, visible: usize, total: usize| {
            let start = at.saturating_sub(visible / 2).min(total.saturating_sub(visible));
            start..(start + visible).min(total)
        };
        let (across, down) =
            (window(self.column, visible, columns.len()), window(self.row, body.height.into(), rows.len()));
        for (offset, column) in across.clone().enumerate() {
            let mut put = |line: Rect, row: usize, text: &str, style: Style| {
                let place =
                    Rect { x: line.x + (margin + offset * pitch) as u16, width: pitch as u16, ..line };
                canvas.put(span(fit(&format!(" {text}"), pitch), style), place);
                canvas.zones.push((place, Target::Cell(row, column)));
            };
            let Control::Grid(matrix) = &self.knob.control else {
                put(
                    head,
                    0,
                    &columns[column],
                    if column == self.column { theme.accent().reversed() } else { Style::new() },
                );
                continue;
            };
            for (line, row) in body.rows().zip(down.clone()) {
                let style = if (row, column) == (self.row, self.column) {
                    theme.accent().reversed()
                } else {
                    Style::new()
                };
                put(line, row, if matrix.cells.get(row, column) { "●" } else { "·" }, style);
            }
            canvas.put(
                span(format!(" {}", clip(&columns[column], pitch - 1)), theme.style(Role::Heading)),
                Rect { x: head.x + (margin + offset * pitch) as u16, width: pitch as u16, ..head },
            );
        }
        canvas.lines(
            rows[down.clone()].iter().map(|name| Line::from(span(clip(name, margin), Style::new()))),
            Rect { width: margin as u16, ..body },
        );
        let hidden =
            overflow(down.start, rows.len() - down.end, across.start > 0, across.end < columns.len());
        canvas.edge_note(area, false, Line::from(span(hidden, theme.accent())));
    }
}
