//! What-if: the lesson's knobs, docked under the lesson so that it can be seen to follow.

use super::Overlay;
use crate::lesson::knob::{Control, Knob};
use crate::tui::canvas::{Canvas, Target};
use crate::tui::command::{Command, Screen, moved};
use crate::tui::field::Typed;
use crate::tui::keys::{Action, Context};
use crate::tui::text::{clip, fit, span};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

const MOST_ROWS: usize = 5;

pub struct WhatIf {
    knobs: Vec<Knob>,
    chosen: usize,
    has_more_later: bool,
}

impl WhatIf {
    pub fn new(knobs: &[Knob], chosen: usize, has_more_later: bool) -> Self {
        Self { knobs: knobs.into(), chosen, has_more_later }
    }
}

impl Overlay for WhatIf {
    fn docked_rows(&self) -> u16 {
        self.knobs.len().min(MOST_ROWS) as u16 + 2
    }

    fn refresh(&mut self, knobs: &[Knob]) {
        let same = knobs
            .iter()
            .position(|knob| self.knobs.get(self.chosen).is_some_and(|old| old.path == knob.path));
        (self.chosen, self.knobs) =
            (same.unwrap_or(self.chosen.min(knobs.len().saturating_sub(1))), knobs.into());
    }
}

impl Screen for WhatIf {
    fn context(&self) -> Context {
        Context::WhatIf
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        let knob = self.knobs.get(self.chosen)?;
        let turn = |upwards: bool| {
            knob.control.turned(upwards).map_or(Command::Nothing, |setting| Command::Edit(knob.set(&setting)))
        };
        Some(match (action, &knob.control) {
            (Action::Left | Action::Right, Control::Number { .. })
            | (Action::Left | Action::Right | Action::Confirm, Control::Choice { .. } | Control::Switch(_)) => {
                turn(action != Action::Left)
            }
            (Action::Confirm | Action::Right, _) => Command::OpenKnob(self.chosen, None),
            _ => {
                self.chosen = moved(self.chosen, self.knobs.len(), action)?;
                Command::Nothing
            }
        })
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        let digit =
            if let Typed::Key(key) = typed { key.code.as_char().filter(char::is_ascii_digit) } else { None };
        match self.knobs.get(self.chosen).map(|knob| &knob.control) {
            Some(Control::Number { .. }) if digit.is_some() => Command::OpenKnob(self.chosen, digit),
            _ => Command::Nothing,
        }
    }

    fn click(&mut self, target: Target) -> Command {
        match target {
            Target::Item(item) if std::mem::replace(&mut self.chosen, item) == item => {
                Command::Act(Action::Confirm)
            }
            _ => Command::Nothing,
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let title = if self.has_more_later {
            "What if… (more once the written parts are answered)"
        } else {
            "What if…"
        };
        let (theme, inner) = (canvas.theme, canvas.panel(area, title, true));
        let labels = self.knobs.iter().map(|knob| knob.label.width()).max().unwrap_or(0).min(44);
        let line = |(index, knob): (usize, &Knob)| {
            let is_chosen = index == self.chosen;
            let turns = is_chosen
                && matches!(
                    knob.control,
                    Control::Number { .. } | Control::Choice { .. } | Control::Switch(_)
                );
            let value = clip(&knob.control.summary(), usize::from(inner.width).saturating_sub(labels + 8));
            let value = if turns { format!("◀ {value} ▶") } else { format!("  {value}") };
            let style = if is_chosen { theme.accent() } else { Style::new() };
            (
                Line::from(vec![
                    canvas.marker(is_chosen),
                    span(fit(&knob.label, labels + 2), style),
                    span(value, style.bold()),
                ]),
                Some(index),
            )
        };
        canvas.list(self.knobs.iter().enumerate().map(line).collect(), self.chosen, area, inner);
    }
}
