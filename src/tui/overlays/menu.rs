//! A list to choose from.

use super::Overlay;
use crate::base::words::is_found;
use crate::tui::canvas::{Canvas, Target, centred};
use crate::tui::command::{Command, MenuItem, Screen, moved};
use crate::tui::field::{Field, Typed};
use crate::tui::keys::{self, Action, Context};
use crate::tui::text::{fit, span};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

pub struct Menu {
    title: &'static str,
    items: Vec<MenuItem>,
    /// What has been typed, which leaves only the items that it finds.
    search: Field,
    /// Among those that are left.
    chosen: usize,
}

impl Menu {
    pub fn new(title: &'static str, items: Vec<MenuItem>) -> Self {
        Self { title, items, search: Field::line(""), chosen: 0 }
    }

    pub fn at(self, chosen: usize) -> Self {
        Self { chosen, ..self }
    }

    /// Everything that can be done in a context, apart from moving about.
    pub fn of_actions(context: Context) -> Self {
        use Action::{Down, Left, Menu, Right, ScrollDown, ScrollLeft, ScrollRight, ScrollUp, Up};
        let worthwhile = keys::bindings(context).into_iter().filter(|binding| {
            ![Up, Down, Left, Right, ScrollUp, ScrollDown, ScrollLeft, ScrollRight, Menu]
                .contains(&binding.action)
        });
        let item = |binding: &keys::Binding| MenuItem {
            label: binding.help.into(),
            note: binding.key_names(context).into_iter().next().unwrap_or_default(),
            command: Command::Act(binding.action),
        };
        Self::new("Actions", worthwhile.map(item).collect())
    }

    fn found(&self) -> Vec<&MenuItem> {
        let search = self.search.text();
        self.items.iter().filter(|item| is_found(&search, &format!("{} {}", item.label, item.note))).collect()
    }

    fn choose(&self) -> Command {
        match self.found().get(self.chosen) {
            Some(item) => Command::CloseAnd(Box::new(item.command.clone())),
            None if self.items.is_empty() => Command::Close,
            None => Command::Nothing,
        }
    }
}

impl Overlay for Menu {}

impl Screen for Menu {
    fn context(&self) -> Context {
        Context::Menu
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        if action == Action::Confirm {
            return Some(self.choose());
        }
        self.chosen = moved(self.chosen, self.found().len(), action)?;
        Some(Command::Nothing)
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        let before = self.search.text();
        self.search.take(typed);
        if self.search.text() != before {
            self.chosen = 0;
        }
        Command::Nothing
    }

    fn click(&mut self, target: Target) -> Command {
        let Target::Item(item) = target else { return Command::Nothing };
        self.chosen = item;
        self.choose()
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let widest = |text: fn(&MenuItem) -> &String| {
            self.items.iter().map(|item| text(item).width()).max().unwrap_or(0)
        };
        let notes = widest(|item| &item.note);
        let labels = widest(|item| &item.label)
            .max(self.title.width())
            .min(usize::from(area.width).saturating_sub(notes + 10));
        let panel = centred(
            area,
            (labels + notes + 8) as u16,
            (self.items.len().min(999) as u16 + 2).min(area.height.saturating_sub(1)),
        );
        let inner = canvas.panel(panel, self.title, true);
        let found = self.found();
        let search = match self.search.text() {
            search if found.is_empty() && !search.is_empty() => format!(" › {search}: nothing matches "),
            search if !search.is_empty() => format!(" › {search} "),
            _ => String::new(),
        };
        canvas.edge_note(panel, true, Line::from(span(search, canvas.theme.accent())));
        let line = |(index, item): (usize, &MenuItem)| {
            let style = if index == self.chosen { canvas.theme.accent() } else { Style::new() };
            (
                Line::from(vec![
                    canvas.marker(index == self.chosen),
                    span(fit(&item.label, labels) + "  ", style),
                    span(&item.note, canvas.theme.muted()),
                ]),
                Some(index),
            )
        };
        canvas.list(found.into_iter().enumerate().map(line).collect(), self.chosen, panel, inner);
    }
}
