//! A marked paper: each task's marks, what went wrong, and the way to its working.

use crate::base::ratio::{self, Ratio};
use crate::lesson::figure::Role;
use crate::lesson::handout::{self, Task, figure_of};
use crate::progress::exam::{Script, Sitting, key_of};
use crate::tui::canvas::{Canvas, Target, centred, split_left, split_top};
use crate::tui::command::{Command, Screen, Study, moved};
use crate::tui::keys::{Action, Context};
use crate::tui::text::{self, fit, span};
use crate::tui::theme::Theme;
use num_traits::Zero;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

const NOTE_ROWS: u16 = 8;

pub struct Marks {
    pub sitting: Sitting,
    pub scripts: Vec<Script>,
    chosen: usize,
}

/// A task, with where it is in the paper.
struct Row<'a> {
    problem: usize,
    script: &'a Script,
    part: usize,
    task: &'a Task,
}

impl Marks {
    /// Opens at the first lost mark.
    pub fn new(sitting: Sitting, scripts: Vec<Script>) -> Self {
        let mut marks = Self { sitting, scripts, chosen: 0 };
        marks.chosen = marks.lost_from(0).unwrap_or(0);
        marks
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let scripts = self.scripts.iter().enumerate();
        scripts
            .flat_map(|(problem, script)| {
                script.tasks().map(move |(part, task)| Row { problem, script, part, task })
            })
            .collect()
    }

    fn lost_from(&self, start: usize) -> Option<usize> {
        let rows = self.rows();
        let is_lost = |&at: &usize| rows[at].task.id.is_some() && !rows[at].script.earns(rows[at].task);
        (start..rows.len()).chain(0..start).find(is_lost)
    }

    fn summary(&self) -> String {
        let total = |counts: fn(&Script, &Task) -> bool| -> Ratio {
            self.scripts.iter().map(|script| script.total(|task| counts(script, task))).sum()
        };
        let (earned, available) = (total(Script::earns), total(|_, task| task.id.is_some()));
        let percent = if available.is_zero() { 0.0 } else { 100.0 * ratio::float(&(&earned / &available)) };
        let written = Some(total(|_, task| task.id.is_none())).filter(|marks| !marks.is_zero());
        let written =
            written.map(|marks| format!(", and {} in words to judge yourself", handout::marks(&marks)));
        format!(
            "{} of {} ({percent:.0}%){}",
            figure_of(&earned),
            handout::marks(&available),
            written.unwrap_or_default()
        )
    }

    fn notes(
        &self,
        Row { problem, script, part, task }: &Row,
        theme: Theme,
        width: usize,
    ) -> Vec<Line<'static>> {
        let result = script.result(task);
        let mut lines = match result.filter(|_| !key_of(task).starts_with("part.")) {
            Some(entry) => text::paragraph(&entry.question.prompt, theme.style(Role::Heading), width),
            None => text::prose(&script.lesson.parts[*part].prompt, theme.style(Role::Heading), theme, width),
        };
        lines.truncate(2);
        let typed = self.sitting.answers[*problem].get(&key_of(task)).map_or("(blank)", String::as_str);
        lines.extend(text::signed("You:   ", typed, theme.muted(), Style::new(), width));
        if let Some(entry) = result
            .filter(|_| script.mark(task).is_none_or(|mark| mark.verdict != crate::lesson::Verdict::Correct))
        {
            lines.extend(text::signed(
                "Right: ",
                &entry.question.shown,
                theme.muted(),
                theme.accent(),
                width,
            ));
        }
        lines.extend(script.mark(task).into_iter().flat_map(|mark| text::feedback(mark, theme, width)));
        if result.is_none() {
            lines.extend(text::paragraph(
                "Enter shows the model answer, and what the marks are for.",
                theme.muted(),
                width,
            ));
        }
        lines
    }
}

impl Screen for Marks {
    fn context(&self) -> Context {
        Context::Marks
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Confirm => {
                let rows = self.rows();
                let row = rows.get(self.chosen)?;
                return Some(Command::Study(Study::ShowWorking(row.problem, row.task.number - 1)));
            }
            Action::Alternative => self.chosen = self.lost_from(self.chosen + 1)?,
            _ => self.chosen = moved(self.chosen, self.rows().len(), action)?,
        }
        Some(Command::Nothing)
    }

    fn click(&mut self, target: Target) -> Command {
        match target {
            Target::Item(item) if std::mem::replace(&mut self.chosen, item) == item => {
                Command::Act(Action::Confirm)
            }
            _ => Command::Nothing,
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, (header, body)) = (canvas.theme, split_top(area, 1));
        let (used, allowed) = (self.sitting.seconds_used.div_ceil(60), self.sitting.minutes);
        canvas.header(
            header,
            "Mock exam",
            "Your marks",
            "Exam",
            &format!("{} of {allowed} min", used.min(allowed.into())),
        );
        let (body, rows) = (centred(body, 110, body.height), self.rows());
        let height =
            body.height.saturating_sub(NOTE_ROWS).min((rows.len() + self.scripts.len()).min(999) as u16 + 2);
        let (panel, below) = split_top(body, height);
        let inner = canvas.panel(panel, &self.summary(), true);
        let (room, mut lines, mut chosen_line) = (usize::from(inner.width).saturating_sub(32), vec![], 0);
        for (index, Row { problem, script, part, task }) in rows.iter().enumerate() {
            if task.number == 1 {
                let (earned, available) =
                    (script.total(|task| script.earns(task)), script.total(|task| task.id.is_some()));
                let title = fit(&format!("{}. {}", problem + 1, script.handout.title), room + 19);
                let heading =
                    format!("{title}{:>13}", format!("{} / {}", figure_of(&earned), figure_of(&available)));
                lines.push((Line::from(span(heading, theme.style(Role::Heading))), None));
            }
            let (verdict, style) = match (script.mark(task), &task.id) {
                (Some(mark), _) => (
                    format!("{} {}", mark.verdict.sign(), mark.verdict.name()),
                    text::verdict_style(mark.verdict, theme),
                ),
                (None, Some(_)) => ("✗ blank".into(), theme.style(Role::Bad)),
                (None, None) => ("· yours to judge".into(), theme.muted()),
            };
            let earned = if script.earns(task) {
                figure_of(&task.marks)
            } else if task.id.is_some() {
                "0".into()
            } else {
                "?".into()
            };
            let is_chosen = index == self.chosen;
            chosen_line = if is_chosen { lines.len() } else { chosen_line };
            let spans = vec![
                canvas.marker(is_chosen),
                span(
                    fit(&label(script, *part, task), room),
                    if is_chosen { theme.accent() } else { Style::new() },
                ),
                span(fit(&format!(" {verdict}"), 17), style),
                span(format!("{:>13}", format!("{earned} / {}", figure_of(&task.marks))), theme.muted()),
            ];
            lines.push((Line::from(spans), Some(index)));
        }
        canvas.list(lines, chosen_line, panel, inner);
        let width = usize::from(body.width).saturating_sub(4);
        let notes = rows.get(self.chosen).map(|row| self.notes(row, theme, width));
        canvas.lines(notes.unwrap_or_default(), split_left(below, 2).1);
    }
}

/// A few words for a task that has been marked.
fn label(script: &Script, part: usize, task: &Task) -> String {
    let written = || format!("Part {}, in words", script.handout.parts[part].label);
    script.result(task).map_or_else(written, |entry| entry.question.label.clone())
}
