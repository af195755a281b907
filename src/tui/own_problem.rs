//! The form in which someone describes a problem from paper.

use super::canvas::{Canvas, Target, centred, overflow, split_bottom, split_top};
use super::command::{Command, Screen};
use super::field::{Field, Typed};
use super::keys::{Action, Context};
use super::text::{self, span};
use crate::lesson::figure::Role;
use crate::notation::fault::{Fault, InputError};
use crate::topics::Topic;
use crate::topics::form::{self, Style};
use crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::text::Line;

const TALLEST_FIELD: usize = 10;

pub struct OwnProblem {
    pub topic: &'static Topic,
    fields: Vec<Field>,
    /// One past the last field is the button.
    focus: usize,
    error: Option<String>,
}

impl OwnProblem {
    pub fn new(topic: &'static Topic) -> Self {
        let field = |field: &form::Field| match field.style {
            Style::Choice(options) => Field::line(options[0]),
            _ if field.is_multiline() => Field::block(""),
            _ => Field::line(""),
        };
        Self { topic, fields: topic.fields.iter().map(field).collect(), focus: 0, error: None }
    }

    /// With these texts in its fields. An empty one leaves its field as it starts.
    pub fn filled(topic: &'static Topic, texts: &[String]) -> Self {
        let mut form = Self::new(topic);
        for ((typed, field), text) in form.fields.iter_mut().zip(topic.fields).zip(texts) {
            if !text.is_empty() {
                *typed = if field.is_multiline() { Field::block(text) } else { Field::line(text) };
            }
        }
        form
    }

    /// Shows what is wrong, and goes to the field that it is in.
    pub fn refuse(&mut self, error: &InputError) {
        let (path, fields) = (error.path().join(".") + ".", self.topic.fields);
        if let Some(empty) =
            fields.iter().position(|field| error.fault().cause == Fault::missing_key(field.key).cause)
        {
            self.focus = empty;
            self.error =
                Some(format!("“{}” is empty. Fill it in as its example shows.", fields[empty].label));
            return;
        }
        let at = fields.iter().position(|field| path.starts_with(&format!("{}.", field.key)));
        self.focus = at.or(self.fields.iter().position(Field::is_empty)).unwrap_or(0);
        self.error = Some(error.brief());
    }

    fn submit(&mut self) -> Command {
        match form::to_file(self.topic, &self.fields.iter().map(Field::text).collect::<Vec<_>>()) {
            Ok(file) => {
                self.error = None;
                return Command::Describe(file);
            }
            Err((field, fault)) => (self.focus, self.error) = (field, Some(InputError::from(fault).brief())),
        }
        Command::Nothing
    }

    fn height(&self, index: usize) -> u16 {
        let field = &self.topic.fields[index];
        let lines = if self.fields[index].is_empty() {
            field.example.lines().count()
        } else {
            self.fields[index].line_count()
        };
        2 + lines.clamp(1, TALLEST_FIELD) as u16
    }

    fn draw_field(&mut self, canvas: &mut Canvas, index: usize, panel: Rect) {
        let (theme, field, has_focus) = (canvas.theme, &self.topic.fields[index], index == self.focus);
        let inner = canvas.panel(panel, field.label, has_focus);
        canvas.zones.push((panel, Target::Item(index)));
        if let Style::Choice(options) = field.style {
            let chosen = self.fields[index].text();
            // A row too long for the panel slides along, so that the chosen option and the next stay in sight.
            let place = options.iter().position(|option| *option == chosen).unwrap_or(0);
            let fits = |first: &usize| {
                options[*first..options.len().min(place + 2)]
                    .iter()
                    .map(|option| option.len() + 5)
                    .sum::<usize>()
                    <= usize::from(inner.width) + 3
            };
            let options = &options[(0..place).find(fits).unwrap_or(place)..];
            let option = |option: &&str| {
                if *option == chosen {
                    span(format!("● {option}   "), theme.accent())
                } else {
                    span(format!("○ {option}   "), theme.muted())
                }
            };
            canvas.edge_note(
                panel,
                false,
                Line::from(span(if has_focus { " ← → choose " } else { "" }, theme.muted())),
            );
            return canvas.put(Line::from_iter(options.iter().map(option)), inner);
        }
        self.fields[index].draw(canvas, inner, has_focus, false);
        if self.fields[index].is_empty() && !field.example.is_empty() {
            canvas.lines(
                field.example.lines().map(|line| Line::from(span(line, theme.border(false).italic()))),
                inner,
            );
            canvas.edge_note(panel, true, Line::from(span(" empty; for example: ", theme.muted())));
        }
    }
}

impl Screen for OwnProblem {
    fn context(&self) -> Context {
        Context::Form
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        let stops = self.fields.len() + 1;
        match action {
            Action::Next => return Some(self.submit()),
            Action::Down => self.focus = (self.focus + 1) % stops,
            Action::Up => self.focus = (self.focus + stops - 1) % stops,
            Action::Alternative => {
                let empty =
                    self.fields.iter_mut().zip(self.topic.fields).filter(|(typed, _)| typed.is_empty());
                empty.for_each(|(typed, field)| typed.take(Typed::Paste(field.example.into())));
            }
            _ => return None,
        }
        Some(Command::Nothing)
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        let code = if let Typed::Key(key) = &typed { key.code } else { KeyCode::Null };
        let Some((field, text)) = self.topic.fields.get(self.focus).zip(self.fields.get_mut(self.focus))
        else {
            return match code {
                KeyCode::Enter => self.submit(),
                KeyCode::Up => Command::Act(Action::Up),
                _ => Command::Nothing,
            };
        };
        match (code, &field.style) {
            (KeyCode::Up, _) if text.cursor_line() == 0 => return Command::Act(Action::Up),
            (KeyCode::Down, _) if text.cursor_line() + 1 == text.line_count() => {
                return Command::Act(Action::Down);
            }
            (KeyCode::Enter, _) if !field.is_multiline() => return Command::Act(Action::Down),
            (KeyCode::Left | KeyCode::Right | KeyCode::Char(' '), Style::Choice(options)) => {
                let at = options.iter().position(|option| *option == text.text()).unwrap_or(0);
                *text = Field::line(
                    options[(at + if code == KeyCode::Left { options.len() - 1 } else { 1 }) % options.len()],
                );
            }
            (_, Style::Choice(_)) => {}
            _ => text.take(typed),
        }
        Command::Nothing
    }

    fn click(&mut self, target: Target) -> Command {
        if let Target::Item(field) = target {
            self.focus = field;
        }
        Command::Nothing
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, (header, body)) = (canvas.theme, split_top(area, 1));
        canvas.header(header, "Check my own problem", self.topic.name, "Check", "1/2: the problem");
        let body = centred(body, 110, body.height);
        let error = self
            .error
            .as_ref()
            .map(|error| {
                text::signed(
                    " ✗ ",
                    error,
                    theme.style(Role::Bad),
                    theme.style(Role::Bad).not_bold(),
                    body.width.into(),
                )
            })
            .unwrap_or_default();
        let (mut rest, bottom) = split_bottom(body, 1 + error.len().min(4) as u16);
        let last = self.focus.min(self.fields.len() - 1);
        let first = (0..=last)
            .find(|&first| (first..=last).map(|index| self.height(index)).sum::<u16>() <= rest.height)
            .unwrap_or(last);
        let mut shown = first;
        while shown < self.fields.len() && (shown == first || self.height(shown) <= rest.height) {
            let panel;
            (panel, rest) = split_top(rest, self.height(shown));
            self.draw_field(canvas, shown, panel);
            shown += 1;
        }
        let (button, below) = split_top(Rect { y: rest.y, ..bottom }, 1);
        let style = if self.focus == self.fields.len() { theme.accent().reversed() } else { theme.accent() };
        let hidden = overflow(first, self.fields.len() - shown, false, false);
        canvas.put(
            Line::from(vec![
                text::gap(1),
                span("[ Continue to my figures ]", style),
                span(hidden, theme.accent()),
            ]),
            button,
        );
        canvas.zones.push((button, Target::Action(Action::Next)));
        canvas.lines(error, below);
    }
}
