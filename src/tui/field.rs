//! A place to type, of one line or of many.

use super::canvas::{Canvas, split_left, split_top};
use super::command::moved;
use super::keys::Action;
use super::text::{clip, span};
use crate::lesson::Verdict;
use crate::notation::source::normalise;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui_textarea::{CursorMove, TextArea};
use unicode_width::UnicodeWidthStr;

const INDENT: &str = "    ";

#[derive(Debug, Clone)]
pub enum Typed {
    Key(KeyEvent),
    Paste(String),
}

impl Typed {
    /// No answer starts with `%`, a comma or a space, so those add to the last one.
    fn starts_an_answer(&self) -> bool {
        match self {
            Self::Paste(_) => true,
            Self::Key(key) => {
                (key.modifiers - KeyModifiers::SHIFT).is_empty()
                    && matches!(key.code, KeyCode::Char(character) if !"%, ".contains(character))
            }
        }
    }
}

#[derive(Clone)]
pub struct Field {
    area: TextArea<'static>,
    is_multiline: bool,
    /// Whether typing starts afresh, as after an answer that was turned down.
    is_replaceable: bool,
}

impl Field {
    pub fn line(text: &str) -> Self {
        let mut field = Self::new(text, false);
        field.area.move_cursor(CursorMove::End);
        field
    }

    /// With a value that typing replaces, unless another key comes first.
    pub fn replaceable(text: &str) -> Self {
        Self { is_replaceable: true, ..Self::line(text) }
    }

    pub fn block(text: &str) -> Self {
        Self::new(text, true)
    }

    fn new(text: &str, is_multiline: bool) -> Self {
        let mut area = TextArea::new(clean(text, is_multiline).split('\n').map(Into::into).collect());
        // The terminal's own cursor is used, as an input method composes there.
        area.set_cursor_style(Style::new());
        area.set_cursor_line_style(Style::new());
        Self { area, is_multiline, is_replaceable: false }
    }

    pub fn text(&self) -> String {
        normalise(self.area.lines().join("\n"))
    }

    /// Ticks or unticks one of a question's choices. Unless `is_set`, it takes the place of any other.
    pub fn pick(&mut self, choice: &str, is_set: bool) {
        let typed = self.text();
        let mut picked: Vec<&str> =
            typed.split([' ', ',']).filter(|other| is_set && !other.is_empty()).collect();
        match picked.iter().position(|other| *other == choice) {
            Some(at) => drop(picked.remove(at)),
            None => picked.push(choice),
        }
        *self = Self::line(&picked.join(", "));
    }

    /// Goes from the choice that is typed to the one above or below it.
    pub fn step_through(&mut self, choices: &[(String, String)], action: Action) -> Option<()> {
        let current = choices.iter().position(|(label, _)| label == self.text().trim());
        let next = current.map_or(Some(0), |current| moved(current, choices.len(), action))?;
        *self = Self::line(&choices.get(next)?.0);
        Some(())
    }

    /// Draws it as a search box, and returns the area under it.
    pub fn draw_search(&mut self, canvas: &mut Canvas, area: Rect, invitation: &str) -> Rect {
        let (top, rest) = split_top(area, 2);
        let (label, field) = split_left(split_top(top, 1).0, 2);
        canvas.put(span("› ", canvas.theme.accent()), label);
        self.draw(canvas, field, true, false);
        if self.is_empty() {
            canvas.put(span(invitation, canvas.theme.muted()), field);
        }
        rest
    }

    /// Draws it after an answer's `›`, with a note in the room that the text leaves.
    pub fn draw_answer(&mut self, canvas: &mut Canvas, row: Rect, note: &str) {
        let place = split_left(row, 2).1;
        let note = clip(note, usize::from(place.width).saturating_sub(self.text().width() + 3).max(1));
        self.draw(canvas, place, true, false);
        let note = Line::from(span(if note == "…" { String::new() } else { note }, canvas.theme.muted()));
        canvas.put(if self.is_empty() { note } else { note.right_aligned() }, split_left(place, 1).1);
    }

    pub fn is_empty(&self) -> bool {
        self.area.is_empty()
    }

    pub fn line_count(&self) -> usize {
        self.area.lines().len()
    }

    pub fn cursor_line(&self) -> usize {
        self.area.cursor().0
    }

    /// Counted from 1.
    pub fn go_to_line(&mut self, line: usize) {
        self.area.move_cursor(CursorMove::Jump(u16::try_from(line.saturating_sub(1)).unwrap_or(u16::MAX), 0));
    }

    pub fn undo(&mut self, is_redo: bool) {
        if is_redo {
            self.area.redo()
        } else {
            self.area.undo()
        };
    }

    pub fn judge(&mut self, verdict: Verdict) {
        self.is_replaceable = matches!(verdict, Verdict::Wrong | Verdict::Unreadable);
    }

    pub fn take(&mut self, typed: Typed) {
        if std::mem::take(&mut self.is_replaceable) && typed.starts_an_answer() {
            self.clear_line();
        }
        let is_newline = |key: &KeyEvent| {
            key.code == KeyCode::Enter
                || (matches!(key.code, KeyCode::Char('m' | 'j')) && !key.modifiers.is_empty())
        };
        match typed {
            Typed::Paste(text) => drop(self.area.insert_str(clean(&text, self.is_multiline))),
            Typed::Key(key) if matches!(key.code, KeyCode::Char(character) if character.is_control()) => {}
            Typed::Key(key) if !self.is_multiline && (is_newline(&key) || key.code == KeyCode::Tab) => {}
            Typed::Key(key) if key.code == KeyCode::Char('u') && key.modifiers == KeyModifiers::CONTROL => {
                self.clear_line()
            }
            Typed::Key(key) if key.code == KeyCode::Enter && self.is_in_code() => self.open_indented_line(),
            Typed::Key(key)
                if key.code == KeyCode::Backspace && self.is_in_code() && self.follows_an_indent() =>
            {
                for _ in INDENT.chars() {
                    self.area.delete_char();
                }
            }
            Typed::Key(key) => drop(self.area.input(key)),
        }
    }

    fn clear_line(&mut self) {
        self.area.cancel_selection();
        self.area.move_cursor(CursorMove::End);
        if self.area.cursor().1 > 0 {
            self.area.delete_line_by_head();
        }
    }

    fn before_cursor(&self) -> String {
        self.area.lines()[self.cursor_line()].chars().take(self.area.cursor().1).collect()
    }

    /// A matrix is typed in the same kind of field, and must not be indented.
    fn is_in_code(&self) -> bool {
        self.is_multiline
            && self.area.lines()[..=self.cursor_line()]
                .iter()
                .any(|line| line.trim_start().starts_with("def "))
    }

    fn follows_an_indent(&self) -> bool {
        let before = self.before_cursor();
        !self.area.is_selecting()
            && before.trim().is_empty()
            && before.ends_with(INDENT)
            && before.len().is_multiple_of(INDENT.len())
    }

    fn open_indented_line(&mut self) {
        let before = self.before_cursor();
        let margin = &before[..before.len() - before.trim_start().len()];
        let opens_block = before.split('#').next().is_some_and(|code| code.trim_end().ends_with(':'));
        self.area.insert_str(format!("\n{margin}{}", if opens_block { INDENT } else { "" }));
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, has_focus: bool, is_numbered: bool) {
        if is_numbered {
            self.area.set_line_number_style(canvas.theme.muted());
        }
        self.area.set_style(if self.is_replaceable { canvas.theme.muted() } else { Style::new() });
        canvas.put(&self.area, area);
        if has_focus && !area.is_empty() {
            let (cursor, (top, left)) = (self.area.screen_cursor(), self.area.scroll_offset());
            let x = (cursor.col as u16)
                .saturating_add(self.area.line_number_width())
                .saturating_sub(left)
                .min(area.width - 1);
            canvas.cursor = Some(Position::new(
                area.x + x,
                area.y + (cursor.row as u16).saturating_sub(top).min(area.height - 1),
            ));
        }
    }
}

/// Tabs stay, as they separate a spreadsheet's cells. A column pasted into one line becomes a list.
fn clean(text: &str, is_multiline: bool) -> String {
    let text = normalise(text.into()).replace(|c: char| c.is_control() && c != '\n' && c != '\t', "");
    if is_multiline { text } else { text.trim_matches('\n').replace('\n', "; ") }
}
