//! Overlays that take text: a prompt for one line, and the editor.

use super::Overlay;
use crate::lesson::figure::Role;
use crate::notation::fault::InputError;
use crate::tui::canvas::{Canvas, split_bottom, split_top};
use crate::tui::command::{Command, Screen};
use crate::tui::field::{Field, Typed};
use crate::tui::keys::{Action, Context};
use crate::tui::text;
use ratatui::layout::Rect;
use ratatui::text::Line;

/// Turns what was typed into what to do with it.
type Submit = Box<dyn Fn(String) -> Command>;

pub struct Prompt {
    title: String,
    field: Field,
    submit: Submit,
    error: Option<String>,
}

pub struct Editor {
    title: String,
    field: Field,
    submit: Submit,
    error: Option<String>,
    /// Whether the text is the whole file, so that an error's line is a line of it.
    is_whole_file: bool,
    original: String,
    is_warned: bool,
}

impl Prompt {
    pub fn new(title: impl Into<String>, text: &str, submit: impl Fn(String) -> Command + 'static) -> Self {
        Self { title: title.into(), field: Field::line(text), submit: Box::new(submit), error: None }
    }

    /// Typing takes the place of the text that it starts with, or follows `typed`.
    pub fn replacing(self, typed: Option<char>) -> Self {
        let field =
            typed.map_or_else(|| Field::replaceable(&self.field.text()), |it| Field::line(&it.to_string()));
        Self { field, ..self }
    }
}

impl Editor {
    pub fn new(
        title: impl Into<String>,
        text: &str,
        is_whole_file: bool,
        submit: impl Fn(String) -> Command + 'static,
    ) -> Self {
        let field = Field::block(text);
        Self {
            title: title.into(),
            original: field.text(),
            field,
            submit: Box::new(submit),
            error: None,
            is_whole_file,
            is_warned: false,
        }
    }
}

fn error_lines(error: Option<&String>, canvas: &Canvas, width: u16) -> Vec<Line<'static>> {
    let style = canvas.theme.style(Role::Bad);
    error.map(|error| text::signed("✗ ", error, style, style.not_bold(), width.into())).unwrap_or_default()
}

impl Overlay for Prompt {
    fn docked_rows(&self) -> u16 {
        if self.error.is_some() { 6 } else { 3 }
    }

    fn refuse(&mut self, error: &InputError) -> bool {
        self.error = Some(error.brief());
        true
    }
}

impl Screen for Prompt {
    fn context(&self) -> Context {
        Context::Prompt
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        (action == Action::Confirm).then(|| (self.submit)(self.field.text()))
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        self.field.take(typed);
        Command::Nothing
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (line, below) = split_top(canvas.panel(area, &self.title, true), 1);
        self.field.draw(canvas, line, true, false);
        canvas.lines(error_lines(self.error.as_ref(), canvas, below.width), below);
    }
}

impl Overlay for Editor {
    fn refuse(&mut self, error: &InputError) -> bool {
        let line = error.line().filter(|_| self.is_whole_file);
        line.into_iter().for_each(|line| self.field.go_to_line(line));
        self.error = Some(format!(
            "{}{} The lesson is as it was.",
            line.map(|line| format!("Line {line}: ")).unwrap_or_default(),
            error.brief()
        ));
        true
    }
}

impl Screen for Editor {
    fn context(&self) -> Context {
        Context::Editor
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Confirm => return Some((self.submit)(self.field.text())),
            Action::Undo | Action::Redo => self.field.undo(action == Action::Redo),
            Action::Back if self.field.text() != self.original && !self.is_warned => {
                (self.error, self.is_warned) = (
                    Some(
                        "This text has not been applied. F9 applies it, and Esc again throws it away.".into(),
                    ),
                    true,
                );
            }
            _ => return None,
        }
        Some(Command::Nothing)
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        self.is_warned = false;
        self.field.take(typed);
        Command::Nothing
    }

    fn wheel(&mut self, _: Option<crate::tui::canvas::Target>, upwards: bool) -> Command {
        self.type_in(Typed::Key(
            if upwards { crossterm::event::KeyCode::Up } else { crossterm::event::KeyCode::Down }.into(),
        ))
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let inner = canvas.panel(area, &self.title, true);
        let error = error_lines(self.error.as_ref(), canvas, inner.width);
        let (text, below) = split_bottom(inner, error.len().min(5) as u16);
        self.field.draw(canvas, text, true, true);
        canvas.lines(error, below);
    }
}
