//! The page after the last step: how each part went.

use super::Session;
use crate::base::ratio::{self, Ratio};
use crate::base::words::{agree, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::practice::Tally;
use crate::tui::canvas::{Canvas, centred, split_left, split_top};
use crate::tui::figures::Arrangement;
use crate::tui::text;
use ratatui::layout::Rect;
use ratatui::style::Style;

impl Session {
    pub(super) fn draw_results(&mut self, canvas: &mut Canvas, area: Rect) {
        let (header, body) = split_top(area, 1);
        canvas.header(header, &self.lesson.title, "Your results", self.mode.name(), "");
        let tallies: Vec<Tally> =
            (0..self.lesson.parts.len()).map(|part| self.practice.tally(&self.lesson, part)).collect();
        let total = |of: fn(&Tally) -> usize| tallies.iter().map(of).sum::<usize>();
        let marks = |of: fn(&Tally) -> &Ratio| ratio::sum(tallies.iter().map(of));
        let whole = Tally {
            unaided: total(|tally| tally.unaided),
            assisted: total(|tally| tally.assisted),
            revealed: total(|tally| tally.revealed),
            open: total(|tally| tally.open),
            earned: marks(|tally| &tally.earned),
            available: marks(|tally| &tally.available),
        };
        let mut table = Table::new(["", "unaided", "assisted", "revealed", "marks"], [row("All", &whole)]);
        if tallies.len() > 1 {
            table.footer = std::mem::replace(
                &mut table.rows,
                self.lesson
                    .parts
                    .iter()
                    .zip(&tallies)
                    .map(|(part, tally)| row(&format!("Part {}", part.label), tally))
                    .collect(),
            );
        }
        let body = centred(body, 100, body.height);
        let used = self.gallery.draw(
            canvas,
            &[Figure::new("How it went", table)],
            Arrangement::Flowing,
            split_top(body, body.height.saturating_sub(7)).0,
        );
        let advice = match (whole.open, whole.assisted + whole.revealed) {
            (0, 0) => "You needed no help. F4 sets a fresh variant, to be sure that it was the method and \
                       not the numbers."
                .into(),
            (0, helped) => format!(
                "You had help with {}. F4 sets a fresh variant, to try {} unaided.",
                count(helped, "question"),
                agree(helped, "it", "them")
            ),
            (open, _) => format!(
                "{} {} still open. Enter goes to the first.",
                count(open, "question"),
                agree(open, "is", "are")
            ),
        };
        let (theme, place) = (canvas.theme, split_left(split_top(body, used + 1).1, 2).1);
        let width = usize::from(place.width).saturating_sub(2);
        let rule = "An answer that follows from an earlier slip earns its mark. One that took a hint or a \
                    second try earns half. Answers in words are marked by you.";
        canvas.lines(
            [
                text::paragraph(&advice, Style::new().bold(), width),
                text::paragraph(rule, theme.muted(), width),
            ]
            .concat(),
            place,
        );
    }
}

fn row(label: &str, tally: &Tally) -> Row {
    let number = |number: usize, role: Role| {
        if number == 0 { Cell::new("·", Role::Muted) } else { Cell::new(number, role) }
    };
    let (earned, available) = (ratio::float(&tally.earned), ratio::float(&tally.available));
    let marks = Cell::new(
        format!("{} / {}", (earned * 10.0).round() / 10.0, ratio::decimal(&tally.available)),
        Role::Series(0),
    );
    let marks = marks.with_bar(if available > 0.0 { earned / available } else { 0.0 });
    Row::new([
        Cell::new(label, Role::Heading),
        number(tally.unaided, Role::Good),
        number(tally.assisted, Role::Asked),
        number(tally.revealed, Role::Bad),
        marks,
    ])
}
