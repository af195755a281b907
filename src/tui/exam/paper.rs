//! Sitting the paper: a page for each problem's givens and each task, a clock, and no feedback.

use crate::base::words::{agree, count};
use crate::lesson::figure::{Figure, Role};
use crate::lesson::handout::{Task, marks};
use crate::lesson::{Value, forms::Reader};
use crate::progress::Record;
use crate::progress::exam::{Script, Sitting, key_of};
use crate::tui::canvas::{Canvas, Target, centred, split_left, split_top};
use crate::tui::command::{Command, MenuItem, Screen, Study};
use crate::tui::field::{Field, Typed};
use crate::tui::figures::{Arrangement, Gallery};
use crate::tui::keys::{Action, Context};
use crate::tui::text::{self, span};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use std::time::{Duration, Instant};

/// The most of the clock, and of an answer still being typed, that a crash can lose.
const SAVE_EVERY: u64 = 15;
const LEAST_FIGURE_ROWS: u16 = 8;

pub struct Paper {
    sitting: Sitting,
    scripts: Vec<Script>,
    /// Each with its problem.
    pages: Vec<(usize, Page)>,
    at: usize,
    field: Field,
    gallery: Gallery,
    used: Duration,
    last_tick: Instant,
    /// What has been written since the app last asked.
    pub records: Vec<Record<'static>>,
}

#[derive(Clone, Copy)]
enum Page {
    Opening(usize),
    Task(usize),
}

impl Paper {
    /// Opens at the first task that has no answer, or at the very start if none has one.
    pub fn new(sitting: Sitting, scripts: Vec<Script>) -> Self {
        let mut pages = vec![];
        for (problem, Script { handout, .. }) in scripts.iter().enumerate() {
            let own = (0..handout.opening.len())
                .map(Page::Opening)
                .chain((0..handout.tasks().count()).map(Page::Task));
            pages.extend(own.map(|page| (problem, page)));
        }
        let mut paper = Self {
            used: Duration::from_secs(sitting.seconds_used),
            last_tick: Instant::now(),
            sitting,
            scripts,
            pages,
            at: 0,
            field: Field::line(""),
            gallery: Gallery::default(),
            records: vec![],
        };
        let is_begun = paper.sitting.answers.iter().any(|answers| !answers.is_empty());
        let first_blank = paper.blanks().next().filter(|_| is_begun);
        paper.show(first_blank.unwrap_or(0));
        paper
    }

    /// When the clock's next second is up.
    pub fn next_tick(&self) -> Instant {
        self.last_tick + Duration::from_secs(self.used.as_secs() + 1) - self.used
    }

    /// Returns whether the time is up.
    pub fn tick(&mut self, now: Instant) -> bool {
        self.used += now.saturating_duration_since(self.last_tick);
        self.last_tick = self.last_tick.max(now);
        if self.used.as_secs() >= self.sitting.seconds_used + SAVE_EVERY {
            self.save();
        }
        self.seconds_left() == 0
    }

    /// Keeps what is being typed, and the clock.
    pub fn save(&mut self) {
        let (exam, text) = (self.sitting.id, self.field.text().trim().to_string());
        let changed = self.task(self.at).filter(|_| text != self.answer(self.at));
        let problem = self.pages[self.at].0;
        let answer =
            changed.map(|(_, task)| Record::ExamAnswer { exam, problem, question: key_of(task), text });
        let seconds_used = self.used.as_secs();
        let is_worth_a_line = answer.is_some() || seconds_used > self.sitting.seconds_used;
        for record in
            answer.into_iter().chain(is_worth_a_line.then_some(Record::ExamClock { exam, seconds_used }))
        {
            self.sitting.add(&record);
            self.records.push(record);
        }
    }

    /// The sitting as it is handed in.
    pub fn close(&mut self) -> Sitting {
        self.save();
        Sitting { is_handed_in: true, ..self.sitting.clone() }
    }

    pub fn go_to(&mut self, page: usize) {
        self.save();
        self.show(page.min(self.pages.len() - 1));
    }

    fn show(&mut self, page: usize) {
        (self.at, self.field, self.gallery) = (page, Field::line(self.answer(page)), Gallery::default());
    }

    fn seconds_left(&self) -> u64 {
        (u64::from(self.sitting.minutes) * 60).saturating_sub(self.used.as_secs())
    }

    fn script(&self, page: usize) -> &Script {
        &self.scripts[self.pages[page].0]
    }

    /// The page's task, after the index of its part.
    fn task(&self, page: usize) -> Option<(usize, &Task)> {
        let Page::Task(index) = self.pages[page].1 else { return None };
        self.script(page).tasks().nth(index)
    }

    fn answer(&self, page: usize) -> &str {
        let answers = &self.sitting.answers[self.pages[page].0];
        self.task(page).and_then(|(_, task)| answers.get(&key_of(task))).map_or("", String::as_str)
    }

    fn blanks(&self) -> impl Iterator<Item = usize> {
        (0..self.pages.len()).filter(|&page| self.task(page).is_some() && self.answer(page).is_empty())
    }

    fn options(&self) -> Vec<(String, String)> {
        self.task(self.at).map(|(_, task)| task.options.clone()).unwrap_or_default()
    }

    fn result(&self) -> Option<&crate::lesson::Entry> {
        self.script(self.at).result(self.task(self.at)?.1)
    }

    fn offer_to_hand_in(&mut self) -> Command {
        self.save();
        let blanks: Vec<usize> = self.blanks().collect();
        let back = match blanks.first() {
            Some(&first) => {
                let those =
                    format!("{} {}", count(blanks.len(), "question"), agree(blanks.len(), "is", "are"));
                MenuItem::new(format!("Not yet: {those} blank"), Command::GoTo(first))
            }
            None => MenuItem::new("Not yet", Command::Nothing),
        };
        Command::Menu(
            "Hand the paper in?",
            vec![back, MenuItem::new("Hand it in", Command::Study(Study::HandIn))],
        )
    }

    fn outline(&mut self) -> Command {
        self.save();
        let item = |(page, (problem, own)): (usize, &(usize, Page))| match (self.task(page), own) {
            (Some((part, task)), _) => {
                let own = self.script(page).handout.parts[part].prompt.0.first().map(|first| first.text());
                let is_bare = task.id.as_ref().is_none_or(|id| id.starts_with("part."));
                let words = own.filter(|_| is_bare).unwrap_or(task.prompt.clone());
                let item =
                    MenuItem::new(format!("  {}.{} {words}", problem + 1, task.number), Command::GoTo(page));
                item.noting(if self.answer(page).is_empty() { "blank" } else { "" })
            }
            (_, Page::Opening(0)) => MenuItem::new(
                format!("{}. {}", problem + 1, self.script(page).handout.title),
                Command::GoTo(page),
            ),
            _ => MenuItem::new("  The problem, continued", Command::GoTo(page)),
        };
        Command::Outline(self.pages.iter().enumerate().map(item).collect(), self.at)
    }

    /// A task's own figures, and then the givens that they do not repeat.
    fn figures(&self) -> Vec<Figure> {
        let opening = &self.script(self.at).handout.opening;
        if let Page::Opening(index) = self.pages[self.at].1 {
            return opening[index].figures.clone();
        }
        let mut figures = self.task(self.at).map(|(_, task)| task.figures.clone()).unwrap_or_default();
        for given in opening.iter().flat_map(|view| &view.figures) {
            figures.extend(figures.iter().all(|own| own.title != given.title).then(|| given.clone()));
        }
        figures
    }

    /// How the answer is being read, which says nothing of whether it is right.
    fn note(&self, task: &Task) -> String {
        let reader: Option<&dyn Reader> = self.result().and_then(|entry| entry.question.reader.as_deref());
        match reader.map(|reader| reader.echo(&self.field.text())) {
            None => "your answer in a few words".into(),
            _ if self.field.is_empty() => task.wanted.clone(),
            Some(Some(echo)) => format!("read as {echo}"),
            Some(None) => "cannot be read yet".into(),
        }
    }
}

impl Screen for Paper {
    fn context(&self) -> Context {
        if self.options().is_empty() { Context::Exam } else { Context::ExamChoice }
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Next if self.at + 1 == self.pages.len() => return Some(self.offer_to_hand_in()),
            Action::HandIn => return Some(self.offer_to_hand_in()),
            Action::Outline => return Some(self.outline()),
            Action::Next => self.go_to(self.at + 1),
            Action::Previous => self.go_to(self.at.saturating_sub(1)),
            Action::Up | Action::Down => self.field.step_through(&self.options(), action)?,
            _ => self.gallery.act(action).then_some(())?,
        }
        Some(Command::Nothing)
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        if self.task(self.at).is_some() {
            self.field.take(typed);
        }
        Command::Nothing
    }

    fn click(&mut self, target: Target) -> Command {
        let is_set = self.result().is_some_and(|entry| matches!(entry.value, Value::Set(_)));
        match target {
            Target::Item(option) => {
                self.options().get(option).into_iter().for_each(|(number, _)| self.field.pick(number, is_set))
            }
            Target::Panel(panel) => self.gallery.focus_on(panel),
            _ => {}
        }
        Command::Nothing
    }

    fn wheel(&mut self, target: Option<Target>, upwards: bool) -> Command {
        self.gallery.wheel(target, upwards)
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, (header, body), (problem, page)) =
            (canvas.theme, split_top(area, 1), self.pages[self.at]);
        let (handout, task, left) = (&self.script(self.at).handout, self.task(self.at), self.seconds_left());
        let detail = match task {
            Some((_, task)) => format!("{}.{}, {}", problem + 1, task.number, marks(&task.marks)),
            None => format!("Problem {} of {}, {}", problem + 1, self.scripts.len(), marks(&handout.marks())),
        };
        canvas.header(
            header,
            &handout.title,
            &detail,
            "Exam",
            &format!("{}:{:02} left", left / 60, left % 60),
        );
        let body = centred(body, 170, body.height);
        let width = body.width.saturating_sub(4).min(96);
        let prose = |prose, style| text::prose(prose, style, theme, width.into());
        let (mut lines, mut choices) = (vec![], vec![]);
        if let Page::Opening(index) = page {
            lines = [&handout.opening[index].lead, &handout.opening[index].working]
                .map(|own| prose(own, Style::new()))
                .concat();
        }
        if let Some((part, task)) = task {
            lines.extend(prose(&handout.parts[part].prompt, theme.style(Role::Series(5))));
            lines.extend(prose(&task.lead, Style::new()));
            lines.extend(text::paragraph(&task.prompt, theme.style(Role::Heading), width.into()));
            for (number, words) in &task.options {
                choices.push(lines.len());
                lines.extend(text::choice(number, words, &self.field.text(), theme, width.into()));
            }
            lines.push(Line::from(span("› ", theme.accent())));
        }
        let (note, figures, length) = (task.map(|(_, task)| self.note(task)), self.figures(), lines.len());
        let rows = body.height.saturating_sub(length.min(999) as u16 + 1).max(LEAST_FIGURE_ROWS);
        let used = self.gallery.draw(canvas, &figures, Arrangement::Flowing, split_top(body, rows).0);
        let place = split_left(split_left(split_top(body, used).1, 2).1, width).0;
        let resting = if note.is_some() { length.saturating_sub(place.height.into()) } else { 0 };
        let top = self.gallery.draw_prose(canvas, lines, resting, place);
        let row = |line: usize| place.rows().nth(line.checked_sub(top)?);
        canvas.zones.extend(
            choices.iter().zip(0..).filter_map(|(&line, item)| Some((row(line)?, Target::Item(item)))),
        );
        if let Some((row, note)) = row(length.saturating_sub(1)).zip(note) {
            self.field.draw_answer(canvas, row, &note);
        }
    }
}
