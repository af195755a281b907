//! A whole frame: the screen, its overlays, any notice, and the footer of keys.

use super::App;
use crate::lesson::figure::Role;
use crate::tui::canvas::{Canvas, Target, centred, split_bottom, split_left};
use crate::tui::keys::{self, Action, Context};
use crate::tui::text::{self, span};
use crate::tui::theme::ascii;
use ratatui::Frame;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use ratatui::text::Line;

const SMALLEST: Size = Size::new(80, 24);
const PROGRESS_BAR: usize = 30;

impl App {
    pub fn draw(&mut self, frame: &mut Frame) {
        let (area, theme) = (frame.area(), self.theme);
        let mut canvas = Canvas { buffer: frame.buffer_mut(), theme, zones: vec![], cursor: None };
        if area.width < SMALLEST.width || area.height < SMALLEST.height {
            let notice = format!(
                "This window is {}×{}. Make it at least {}×{}, or press Ctrl-C to quit.",
                area.width, area.height, SMALLEST.width, SMALLEST.height
            );
            let lines = text::paragraph(&notice, theme.style(Role::Heading), area.width.min(40).into());
            let place = centred(area, 40, lines.len() as u16);
            canvas.lines(lines, place);
        } else {
            self.draw_layers(&mut canvas, area);
        }
        if theme.is_ascii {
            for cell in canvas.buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
                cell.set_symbol(&cell.symbol().chars().map(ascii).collect::<String>());
            }
        }
        if let Some((ink, paper)) = theme.stark() {
            for cell in &mut canvas.buffer.content {
                let or = |own, stark| if own == Color::Reset { stark } else { own };
                (cell.fg, cell.bg) = (or(cell.fg, ink), or(cell.bg, paper));
            }
        }
        let Canvas { zones, cursor, .. } = canvas;
        self.zones = zones;
        cursor.into_iter().for_each(|cursor| frame.set_cursor_position(cursor));
    }

    fn draw_layers(&mut self, canvas: &mut Canvas, area: Rect) {
        let (body, footer) = split_bottom(area, 1);
        let notice = self.notice_lines(canvas, area.width.into());
        let (body, below) = split_bottom(body, notice.len().min(4) as u16);
        canvas.lines(notice, below);
        let docked = self.overlays.iter().rposition(|overlay| overlay.docked_rows() > 0);
        let (main, dock) = split_bottom(body, docked.map_or(0, |index| self.overlays[index].docked_rows()));
        self.screen().draw(canvas, main);
        for (index, overlay) in
            self.overlays.iter_mut().enumerate().filter(|(index, _)| Some(*index) >= docked)
        {
            (canvas.zones, canvas.cursor) = (vec![], None);
            overlay.draw(canvas, if Some(index) == docked { centred(dock, 170, dock.height) } else { body });
        }
        let context = if self.job.is_some() { Context::Busy } else { self.top().context() };
        let has_convention = self
            .session
            .as_ref()
            .is_some_and(|session| session.lesson.knobs.iter().any(|knob| knob.is_convention));
        draw_footer(canvas, context, has_convention, footer);
    }

    fn notice_lines(&self, canvas: &Canvas, width: usize) -> Vec<Line<'static>> {
        let theme = canvas.theme;
        if let Some(job) = &self.job {
            let bar = text::meter(job.progress.done(), PROGRESS_BAR, theme.accent(), theme);
            let elapsed = span(format!("  {:.1} s", job.started.elapsed().as_secs_f64()), theme.muted());
            return vec![Line::from_iter(
                [span(format!(" {}…  ", job.label), theme.accent())].into_iter().chain(bar).chain([elapsed]),
            )];
        }
        let Some(notice) = &self.notice else { return vec![] };
        let (sign, style) = if notice.is_complaint {
            (" ✗ ", theme.style(Role::Bad))
        } else {
            (" ▸ ", theme.style(Role::Asked))
        };
        text::signed(sign, &notice.text, style, style.not_bold(), width - 1)
    }
}

/// As many keys as fit, in order of use. The ways to more keys and the way out are always there.
fn draw_footer(canvas: &mut Canvas, context: Context, has_convention: bool, area: Rect) {
    let theme = canvas.theme;
    let entry = |binding: &keys::Binding| {
        let key = binding.key_names(context).into_iter().next().filter(|_| {
            !binding.label.is_empty() && (has_convention || binding.action != Action::Convention)
        })?;
        Some((
            binding.action,
            Line::from(vec![
                span(format!(" {key} "), theme.accent()),
                span(format!("{} ", binding.label), theme.muted()),
            ]),
        ))
    };
    let entries = keys::bindings(context).into_iter().filter_map(entry);
    let (always, optional): (Vec<_>, Vec<_>) =
        entries.partition(|(action, _)| matches!(action, Action::Menu | Action::Help | Action::Back));
    let mut room =
        usize::from(area.width + 1).saturating_sub(always.iter().map(|(_, line)| line.width()).sum());
    let fitting = optional
        .into_iter()
        .take_while(|(_, line)| room.checked_sub(line.width()).map(|left| room = left).is_some());
    let mut rest = area;
    for (action, line) in fitting.chain(always) {
        let place;
        (place, rest) = split_left(rest, line.width() as u16);
        canvas.put(line, place);
        canvas.zones.push((place, Target::Action(action)));
    }
}
