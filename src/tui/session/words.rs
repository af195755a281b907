//! The words of a step: its lead, its question with the hints so far, and its working.

use super::Session;
use crate::lesson::figure::Role;
use crate::lesson::practice::Standing;
use crate::lesson::{Verdict, Visit};
use crate::tui::text::{self, span};
use crate::tui::theme::Theme;
use crate::tui::{Mode, large};
use ratatui::style::Style;
use ratatui::text::Line;

/// The words of a step, and where things are among them.
#[derive(Default)]
pub struct Words {
    pub lines: Vec<Line<'static>>,
    /// The line of the answer field, and the note beside it.
    pub field: Option<(usize, String)>,
    /// The line of each choice or point of a rubric.
    pub items: Vec<usize>,
    /// The last line that has to be in sight.
    pub anchor: usize,
}

impl Session {
    /// With `is_large`, a result is repeated in large type.
    pub(super) fn words(&self, theme: Theme, width: usize, is_airy: bool, is_large: bool) -> Words {
        let (view, mut words) = (&self.view, Words::default());
        let breathe =
            |words: &mut Words| words.lines.extend((is_airy && !words.lines.is_empty()).then(Line::default));
        let Some(stop) = self.stop() else { return words };
        let is_whole_question = matches!(stop.visit, Visit::Prompt(_))
            || stop.question.as_ref().is_some_and(|id| id.starts_with("part."));
        words.lines = text::prose(
            &view.part_prompt,
            if is_whole_question { theme.style(Role::Heading) } else { theme.style(Role::Series(5)) },
            theme,
            width,
        );
        words.lines.extend(text::prose(&view.lead, Style::new(), theme, width));
        if let Some(id) = stop.question.as_deref().filter(|_| self.is_asking_the_room) {
            breathe(&mut words);
            let (question, style) = (&self.lesson.results[id].question, theme.style(Role::Asked));
            words.lines.extend(text::signed("Over to you: ", &question.prompt, style, style, width));
            for (number, option) in question.reader.iter().flat_map(|reader| reader.offered()) {
                words.lines.extend(text::choice(&number, &option, "", theme, width));
            }
            return words;
        }
        match (&stop.visit, self.mode) {
            (Visit::Prompt(_), Mode::Practise) => {
                words.lines.push(Line::default());
                self.add_field(
                    &mut words,
                    "your answer in a few words, or just think it through".into(),
                    theme,
                );
            }
            (Visit::ModelAnswer(part), Mode::Practise) => {
                let own = self.practice.essay(*part).map_or("", |essay| essay.text.trim());
                words.lines.extend(text::signed("You: ", own, theme.muted(), theme.muted(), width));
            }
            _ => {}
        }
        if let Some(id) = stop.asks().filter(|_| self.mode == Mode::Practise) {
            breathe(&mut words);
            self.add_question(&mut words, id, theme, width);
        }
        if !view.working.is_empty() {
            breathe(&mut words);
            words.lines.extend(text::prose(&view.working, Style::new(), theme, width));
        }
        if let Some(question) = stop
            .result()
            .filter(|_| self.mode == Mode::Present || stop.asks().is_none())
            .map(|id| &self.lesson.results[id].question)
        {
            breathe(&mut words);
            words.lines.extend(text::signed(
                &format!("{}: ", if is_whole_question { "✓ The answer" } else { &question.label }),
                &question.shown,
                theme.style(Role::Heading),
                theme.style(Role::Good),
                width,
            ));
            if let Some(id) = stop.asks().filter(|_| is_large && !theme.is_ascii) {
                let spellings = [question.shown.clone(), self.lesson.results[id].value.to_string()];
                let large =
                    spellings.iter().find_map(|text| large::lines(text, theme.style(Role::Good), width));
                words.lines.extend(large.into_iter().flatten());
                words.anchor = words.lines.len().saturating_sub(1);
            }
        }
        if let Some(part) = self.rubric_part() {
            breathe(&mut words);
            self.add_rubric(&mut words, part, theme, width);
        }
        words
    }

    fn add_field(&self, words: &mut Words, note: String, theme: Theme) {
        (words.field, words.anchor) = (Some((words.lines.len(), note)), words.lines.len());
        words.lines.push(Line::from(span("› ", theme.accent())));
    }

    fn add_question(&self, words: &mut Words, id: &str, theme: Theme, width: usize) {
        let (question, attempt) = (&self.lesson.results[id].question, self.practice.attempt(id));
        let last = attempt.and_then(|attempt| attempt.last.as_ref());
        if let Some(standing) = attempt.and_then(|attempt| attempt.standing) {
            let (sign, style) = match (standing, last) {
                (Standing::Revealed, _) | (_, None) => ("▸", theme.accent()),
                (_, Some((_, mark))) => (mark.verdict.sign(), text::verdict_style(mark.verdict, theme)),
            };
            let answer = [
                span(format!("{}: ", question.label), theme.style(Role::Heading)),
                span(&question.shown, style),
                span(format!("  ({})", standing.name()), theme.muted()),
            ];
            words.lines.extend(text::wrap(span(format!("{sign} "), style), &answer, width));
            let follows = last
                .filter(|(_, mark)| mark.verdict == Verdict::FollowThrough && standing != Standing::Revealed);
            words.lines.extend(follows.into_iter().flat_map(|(text, mark)| {
                text::signed(
                    "  ",
                    &format!("Your {text} earns the mark. {}", mark.feedback),
                    style,
                    style.not_bold(),
                    width,
                )
            }));
            return;
        }
        words.lines.extend(text::paragraph(
            &question.prompt,
            if id.starts_with("part.") { theme.muted() } else { theme.style(Role::Heading) },
            width,
        ));
        let typed = self.field.text();
        for (number, option) in self.options() {
            words.items.push(words.lines.len());
            words.lines.extend(text::choice(&number, &option, &typed, theme, width));
        }
        let note = question.reader.as_ref().map(|reader| match reader.echo(&typed) {
            _ if typed.is_empty() => reader.describe(),
            echo => echo.map(|echo| format!("read as {echo}")).unwrap_or_default(),
        });
        self.add_field(words, note.unwrap_or_default(), theme);
        words.lines.extend(last.into_iter().flat_map(|(_, mark)| text::feedback(mark, theme, width)));
        for (number, hint) in (1..).zip(&question.hints).take(attempt.map_or(0, |attempt| attempt.hints_seen))
        {
            words.lines.extend(text::signed(
                &format!("Hint {number}: "),
                hint,
                theme.style(Role::Asked),
                Style::new(),
                width,
            ));
        }
        words.anchor = words.lines.len() - 1;
    }

    fn add_rubric(&self, words: &mut Words, part: usize, theme: Theme, width: usize) {
        let is_marking = self.mode == Mode::Practise;
        words.lines.push(Line::from(span(
            if is_marking {
                "Mark yourself. Tick each point that your answer made:"
            } else {
                "The marks are for:"
            },
            theme.style(Role::Heading),
        )));
        let points = if is_marking {
            self.practice.rubric(&self.lesson, part)
        } else {
            self.lesson.parts[part].rubric.clone()
        };
        for (index, point) in points.iter().enumerate() {
            let is_ticked = self.practice.essay(part).is_some_and(|essay| essay.ticked.contains(&index));
            let sign = if is_marking {
                format!(
                    "{} [{}] ",
                    if index == self.point { "▸" } else { " " },
                    if is_ticked { "✓" } else { " " }
                )
            } else {
                "• ".into()
            };
            words.items.push(words.lines.len());
            words.lines.extend(text::signed(&sign, &point.to_string(), theme.accent(), Style::new(), width));
            words.anchor = if is_marking && index == self.point && index > 0 {
                words.lines.len() - 1
            } else {
                words.anchor
            };
        }
    }
}
