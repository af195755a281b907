//! Drawing a step: its figures above, and its words and question below.

use super::Session;
use super::words::Words;
use crate::base::ratio;
use crate::lesson::animation::{Animation, Stride};
use crate::tui::Mode;
use crate::tui::canvas::{Canvas, Target, centred, split_bottom, split_left, split_top};
use crate::tui::figures::{Arrangement, least_height};
use crate::tui::keys::Action;
use crate::tui::text::{clip, gap, span};
use ratatui::layout::Rect;
use ratatui::text::Line;

const WIDEST_STEP: u16 = 170;
const WIDEST_PROSE: u16 = 96;
/// Kept for the words whatever they need, so that the figures hold still from step to step.
const PROSE_ROWS: u16 = 9;
const CAPTION_ROWS: u16 = 3;
const LEAST_FIGURE_ROWS: u16 = 8;
/// With fewer, as above the what-if panel, it would crowd out the figure.
const LEAST_ROWS_FOR_LARGE_TYPE: u16 = 20;

impl Session {
    pub(super) fn draw_step(&mut self, canvas: &mut Canvas, area: Rect) {
        let (header, mut body) = split_top(area, 1);
        self.draw_header(canvas, header);
        let run = self.view.animation.clone();
        body = centred(body, if run.is_some() { body.width } else { WIDEST_STEP }, body.height);
        let is_roomy = body.height >= 32;
        let is_large = self.stage.is_projector && body.height >= LEAST_ROWS_FOR_LARGE_TYPE;
        if self.mode == Mode::Present && run.is_none() && (is_roomy || is_large) {
            let link;
            (body, link) = split_bottom(body, 1);
            self.draw_link(canvas, link);
        }
        if let Some(run) = &run {
            let bar;
            (bar, body) = split_top(body, 1);
            self.draw_phases(canvas, &**run, bar);
        }
        let width =
            body.width.saturating_sub(4).min(if run.is_some() { 2 * WIDEST_PROSE } else { WIDEST_PROSE });
        let kept = if run.is_some() {
            CAPTION_ROWS
        } else {
            (PROSE_ROWS + 5 * u16::from(is_roomy)).min(body.height * 9 / 22)
        };
        let tight = self.words(canvas.theme, width.into(), false, is_large);
        let length = |words: &Words| words.lines.len().min(999) as u16;
        // Figures that need the room get what the words can spare, and the words spread into what is left.
        let figures = &self.view.figures[..];
        let on_show = figures.get(self.gallery.page..=self.gallery.page).filter(|_| self.stage.is_projector);
        let needed = if run.is_some() {
            0
        } else {
            least_height(on_show.unwrap_or(figures), body.width, canvas.theme)
        };
        let rows = needed
            .max(body.height.saturating_sub(kept))
            .min(body.height.saturating_sub(length(&tight).max(CAPTION_ROWS)));
        let rows = if self.view.figures.is_empty() {
            0
        } else {
            rows.max(LEAST_FIGURE_ROWS.min(body.height * 2 / 3))
        };
        let airy = self.words(canvas.theme, width.into(), run.is_none(), is_large);
        let words = if length(&airy) <= body.height - rows { airy } else { tight };
        let arrangement = if self.stage.is_projector {
            Arrangement::Single
        } else if run.is_some() && !self.player.shows_ancestry {
            Arrangement::Steady
        } else {
            Arrangement::Flowing
        };
        let used = self.gallery.draw(canvas, &self.view.figures, arrangement, split_top(body, rows).0);
        let breath = u16::from(
            usize::from(body.height - used) > words.lines.len().max(kept.into())
                || (is_roomy && run.is_none()),
        );
        let prose = split_left(split_left(split_top(body, used + breath).1, 2).1, width).0;
        let top = self.gallery.draw_prose(
            canvas,
            words.lines,
            (words.anchor + 1).saturating_sub(prose.height.into()),
            prose,
        );
        let row = |line: usize| line.checked_sub(top).and_then(|row| prose.rows().nth(row));
        canvas.zones.extend(
            words.items.iter().enumerate().filter_map(|(item, &line)| Some((row(line)?, Target::Item(item)))),
        );
        if let Some((row, note)) = words.field.and_then(|(line, note)| Some((row(line)?, note))) {
            self.field.draw_answer(canvas, row, &note);
        }
    }

    fn draw_link(&self, canvas: &mut Canvas, area: Rect) {
        let knobs = self.knobs();
        let Some(knob) = knobs.get(self.nearest_knob(&knobs)) else { return };
        let words = format!("What if this changed?  {}: {}", knob.label, knob.control.summary());
        let words = clip(&words, usize::from(area.width).saturating_sub(6));
        canvas.put(
            Line::from(vec![span("  F3 ", canvas.theme.accent()), span(words, canvas.theme.muted())]),
            area,
        );
        canvas.zones.push((area, Target::Action(Action::WhatIf)));
    }

    fn draw_header(&self, canvas: &mut Canvas, area: Rect) {
        let part = self
            .stop()
            .and_then(|stop| stop.part)
            .map(|part| &self.lesson.parts[part])
            .filter(|part| !part.label.is_empty());
        let detail = match part {
            Some(part) if self.view.heading.is_empty() => {
                let marks = part.marks.as_ref().map(|marks| {
                    format!(
                        ", {} {}",
                        ratio::exact(marks),
                        if *marks == ratio::whole(1) { "mark" } else { "marks" }
                    )
                });
                format!("Part {}{}", part.label, marks.unwrap_or_default())
            }
            Some(part) => format!("{}. {}", part.label, self.view.heading),
            None => self.view.heading.clone(),
        };
        // In Practise the number of steps would give away how long a working is, so questions are counted.
        let question = self
            .stop()
            .and_then(|stop| self.lesson.asked().position(|id| Some(id) == stop.question.as_deref()));
        let position = match (&self.view.animation, self.mode) {
            (Some(run), _) => format!("{} {}/{}", run.unit(), self.player.moment.round, run.last_round()),
            (None, Mode::Present) if self.player.due.is_some() => {
                format!("{} {}/{}", self.player.status(), self.at + 1, self.route.stops.len())
            }
            (None, Mode::Present) => format!("{}/{}", self.at + 1, self.route.stops.len()),
            (None, _) => question
                .map(|index| format!("{}/{}", index + 1, self.lesson.asked().count()))
                .unwrap_or_default(),
        };
        let position = match &self.playlist {
            (playlist, at) if playlist.len() > 1 => format!("{position} · {} of {}", at + 1, playlist.len()),
            _ => position,
        };
        canvas.header(area, &self.lesson.title, &detail, self.mode.name(), &position);
    }

    fn draw_phases(&self, canvas: &mut Canvas, run: &dyn Animation, area: Rect) {
        let theme = canvas.theme;
        let phase = |(index, name): (usize, &&str)| {
            let name = if index == self.player.moment.phase {
                span(format!("[{name}]"), theme.accent().reversed())
            } else {
                span(*name, theme.muted())
            };
            [span(if index == 0 { " " } else { " → " }, theme.muted()), name]
        };
        canvas.put(Line::from_iter(run.phases().iter().enumerate().flat_map(phase)), area);
        let stride = match self.player.stride {
            Stride::Operation => "operation",
            Stride::Phase => "phase",
            Stride::Round => run.unit(),
        };
        canvas.put(
            Line::from(vec![
                span(format!("by {stride}  "), theme.muted()),
                span(self.player.status(), theme.accent()),
                gap(1),
            ])
            .right_aligned(),
            area,
        );
    }
}
