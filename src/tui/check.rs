//! Check mode: any figures in any order, and where the working first goes wrong.

use super::canvas::{Canvas, Target, centred, split_bottom, split_left, split_top};
use super::command::{Command, moved};
use super::field::{Field, Typed};
use super::figures::{Arrangement, Gallery};
use super::keys::Action;
use super::text::{self, clip, fit, span, verdict_style};
use crate::lesson::figure::Role;
use crate::lesson::{Answers, Lesson, Mark, Route, Verdict, summarise};
use indexmap::IndexMap;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use std::collections::HashSet;
use unicode_width::UnicodeWidthStr;

/// From this width on, the problem is shown beside the figures.
const WIDE: u16 = 120;

pub struct Check {
    pub answers: Answers,
    pub marks: IndexMap<String, Mark>,
    chosen: usize,
    field: Field,
    shows_value: bool,
    /// After marking, go on to the next figure unless this one needs a look.
    is_advancing: bool,
}

/// Every whole result, and the single positions that the exercise asks for.
fn listed(lesson: &Lesson) -> Vec<&str> {
    let has_parts = lesson.parts.iter().any(|part| !part.label.is_empty());
    let asked: HashSet<&str> = lesson.asked().filter(|_| has_parts).collect();
    let listed =
        lesson.results.iter().filter(|(id, entry)| !entry.question.is_detail || asked.contains(id.as_str()));
    listed.map(|(id, _)| id.as_str()).collect()
}

impl Check {
    /// On the lesson's headline figure, if it has one.
    pub fn new(lesson: &Lesson) -> Self {
        let headline = listed(lesson).iter().position(|id| lesson.results[*id].question.is_headline);
        Self {
            answers: Answers::new(),
            marks: IndexMap::new(),
            chosen: headline.unwrap_or(0),
            field: Field::line(""),
            shows_value: false,
            is_advancing: false,
        }
    }

    pub fn chosen<'a>(&self, lesson: &'a Lesson) -> &'a str {
        let listed = listed(lesson);
        listed.get(self.chosen).or(listed.last()).copied().unwrap_or("")
    }

    /// Keeps what is being typed, and says whether that changed anything.
    fn commit(&mut self, lesson: &Lesson) -> bool {
        let (id, text) = (self.chosen(lesson), self.field.text().trim().to_string());
        let before = if text.is_empty() {
            self.answers.shift_remove(id)
        } else {
            self.answers.insert(id.into(), text.clone())
        };
        before.unwrap_or_default() != text
    }

    fn choose(&mut self, lesson: &Lesson, index: usize) {
        (self.chosen, self.shows_value) = (index.min(listed(lesson).len().saturating_sub(1)), false);
        self.field = Field::replaceable(self.answers.get(self.chosen(lesson)).map_or("", String::as_str));
    }

    fn move_to(&mut self, lesson: &Lesson, index: usize) -> Command {
        let has_changed = self.commit(lesson);
        self.choose(lesson, index);
        if has_changed { Command::Mark } else { Command::Nothing }
    }

    pub fn marked(&mut self, lesson: &Lesson, marks: IndexMap<String, Mark>) {
        self.marks = marks;
        let is_fine = self
            .marks
            .get(self.chosen(lesson))
            .is_none_or(|mark| mark.verdict == Verdict::Correct && mark.feedback == "Correct.");
        let advances = std::mem::take(&mut self.is_advancing) && is_fine;
        self.choose(lesson, self.chosen + usize::from(advances));
    }

    pub fn act(&mut self, lesson: &Lesson, action: Action) -> Option<Command> {
        Some(match action {
            Action::Confirm if self.commit(lesson) => {
                self.is_advancing = true;
                Command::Mark
            }
            Action::Confirm => self.move_to(lesson, self.chosen + 1),
            Action::Working => {
                self.shows_value = !self.shows_value;
                Command::Nothing
            }
            _ => self.move_to(lesson, moved(self.chosen, listed(lesson).len(), action)?),
        })
    }

    pub fn type_in(&mut self, typed: Typed) {
        self.field.take(typed);
    }

    pub fn click(&mut self, lesson: &Lesson, target: Target) -> Command {
        if let Target::Item(index) = target { self.move_to(lesson, index) } else { Command::Nothing }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, lesson: &Lesson, route: &Route, area: Rect) {
        let (theme, (header, body)) = (canvas.theme, split_top(area, 1));
        let right = self.marks.values().filter(|mark| mark.verdict == Verdict::Correct).count();
        canvas.header(
            header,
            &lesson.title,
            "",
            "Check",
            &format!("{right} of {} correct", self.marks.len()),
        );
        let mut body = centred(body, 170, body.height);
        if body.width >= WIDE {
            let problem;
            (body, problem) = split_left(body, 80);
            Gallery::default().draw(canvas, &route.present(lesson, 0).figures, Arrangement::Flowing, problem);
        }
        let (id, ids) = (self.chosen(lesson), listed(lesson));
        let notes = self.notes(canvas, lesson, id, usize::from(body.width).saturating_sub(4));
        let panel = split_bottom(body, (notes.len() as u16).clamp(7, (body.height / 2).max(7))).0;
        let (panel, below) = split_top(body, panel.height.min(ids.len().min(999) as u16 + 2));
        let inner = canvas.panel(panel, "Type in any of your figures, in any order", true);
        let first_slip =
            self.marks.iter().find(|(_, mark)| mark.verdict == Verdict::Wrong).map(|(id, _)| id.as_str());
        let labels =
            ids.iter().map(|id| lesson.results[*id].question.label.width()).max().unwrap_or(0).min(40);
        let room = usize::from(inner.width).saturating_sub(labels + 4 + 16);
        let row = |canvas: &Canvas, index: usize| {
            let other = &ids[index];
            let (is_chosen, mark) = (*other == id, self.marks.get(*other));
            let label = span(
                fit(&lesson.results[*other].question.label, labels + 2),
                if is_chosen { theme.accent() } else { Style::new() },
            );
            let typed = self.answers.get(*other).map_or_else(
                || span(fit("·", room), theme.border(false)),
                |typed| span(fit(typed, room), theme.style(Role::Heading)),
            );
            let name = |mark: &Mark| {
                if first_slip == Some(*other) {
                    "first slip"
                } else if mark.verdict == Verdict::FollowThrough {
                    "follows"
                } else {
                    mark.verdict.name()
                }
            };
            let verdict = mark.map(|mark| {
                span(format!(" {} {}", mark.verdict.sign(), name(mark)), verdict_style(mark.verdict, theme))
            });
            (
                Line::from_iter([canvas.marker(is_chosen), label, typed].into_iter().chain(verdict)),
                Some(index),
            )
        };
        canvas.long_list(ids.len(), row, self.chosen, panel, inner);
        if let Some((row, _)) =
            canvas.zones.iter().rfind(|(_, target)| *target == Target::Item(self.chosen)).copied()
        {
            let field = split_left(split_left(row, labels as u16 + 4).1, room as u16).0;
            canvas.put(ratatui::widgets::Clear, field);
            self.field.draw(canvas, field, true, false);
        }
        canvas.lines(notes, split_left(below, 2).1);
    }

    fn notes(&self, canvas: &Canvas, lesson: &Lesson, id: &str, width: usize) -> Vec<Line<'static>> {
        let (theme, typed) = (canvas.theme, self.field.text());
        let Some(question) = lesson.results.get(id).map(|entry| &entry.question) else { return vec![] };
        let mut lines = text::paragraph(&question.prompt, theme.style(Role::Heading), width);
        match (
            self.marks.get(id).filter(|_| self.answers.get(id).is_some_and(|marked| marked == typed.trim())),
            &question.reader,
        ) {
            (Some(mark), _) => lines.extend(text::feedback(mark, theme, width)),
            (None, Some(reader)) => {
                let options = Some(crate::base::words::join(
                    reader.offered().into_iter().map(|(_, option)| option),
                    ", ",
                ))
                .filter(|options| !options.is_empty())
                .map(|options| format!(": {options}"));
                let note = reader.echo(&typed).map_or_else(
                    || format!("Give {}{}.", reader.describe(), options.unwrap_or_default()),
                    |echo| format!("Read as {}", clip(&echo, width - 8)),
                );
                lines.extend(text::paragraph(&note, theme.muted(), width));
            }
            (None, None) => {}
        }
        if self.shows_value {
            lines.extend(text::signed(
                "The right value: ",
                &question.shown,
                Style::new(),
                theme.accent(),
                width,
            ));
        }
        let summary = summarise(lesson, &self.marks, false);
        lines.extend((!summary.is_empty()).then(Line::default));
        lines.extend(text::paragraph(&summary, theme.style(Role::Asked), width));
        lines
    }
}
