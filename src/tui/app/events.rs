//! From keys, pastes and the mouse to commands.

use super::App;
use crate::tui::canvas::Target;
use crate::tui::command::Command;
use crate::tui::field::Typed;
use crate::tui::input;
use crate::tui::keys::{self, Action, Context};
use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

impl App {
    /// Takes events that arrived together.
    pub fn handle(&mut self, events: Vec<Event>) {
        for event in input::pressed(events) {
            match (&event, &self.job) {
                (Event::Key(key), Some(_)) if keys::action(Context::Busy, *key).is_some() => {
                    self.interrupt(keys::action(Context::Busy, *key))
                }
                _ => self.waiting.push_back(event),
            }
        }
        while self.job.is_none() && !self.has_quit && !self.waiting.is_empty() {
            let context = self.top().context();
            let takes_pastes = matches!(context, Context::Form | Context::Editor)
                || (cfg!(windows) && matches!(context, Context::Question | Context::Check));
            if let Some((text, keys)) = input::pasted(self.waiting.make_contiguous()).filter(|_| takes_pastes)
            {
                self.waiting.drain(..keys);
                self.waiting.push_front(Event::Paste(text));
            }
            self.waiting.pop_front().into_iter().for_each(|event| self.dispatch(event, context));
        }
    }

    fn dispatch(&mut self, event: Event, context: Context) {
        let command = match event {
            Event::Key(key) => {
                keys::action(context, key).map_or_else(|| self.top().type_in(Typed::Key(key)), Command::Act)
            }
            Event::Paste(text) => self.top().type_in(Typed::Paste(text)),
            Event::Mouse(mouse) => match self.point(mouse) {
                Some(command) => command,
                None => return,
            },
            _ => return,
        };
        self.notice = None;
        self.warned =
            self.warned.filter(|warned| matches!(command, Command::Act(action) if action == *warned));
        self.execute(command);
        self.keep_answers();
    }

    fn point(&mut self, mouse: MouseEvent) -> Option<Command> {
        let target = self
            .zones
            .iter()
            .rfind(|(zone, _)| zone.contains(Position::new(mouse.column, mouse.row)))
            .map(|(_, target)| *target);
        Some(match (mouse.kind, target) {
            (MouseEventKind::Down(MouseButton::Left), Some(Target::Action(action))) => Command::Act(action),
            (MouseEventKind::Down(MouseButton::Left), Some(target)) => self.top().click(target),
            (MouseEventKind::ScrollUp | MouseEventKind::ScrollDown, _) => {
                self.top().wheel(target, mouse.kind == MouseEventKind::ScrollUp)
            }
            (MouseEventKind::ScrollLeft, _) => Command::Act(Action::ScrollLeft),
            (MouseEventKind::ScrollRight, _) => Command::Act(Action::ScrollRight),
            _ => return None,
        })
    }
}
