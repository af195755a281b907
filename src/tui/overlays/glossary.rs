//! The glossary: a list of terms to search, and the chosen one in full.

use super::Overlay;
use crate::base::words::count;
use crate::catalogue::{self, Entry};
use crate::glossary::{self, Term};
use crate::lesson::figure::Role;
use crate::tui::Mode;
use crate::tui::canvas::{Canvas, Target, centred, split_left};
use crate::tui::command::{Command, MenuItem, Screen, moved};
use crate::tui::field::{Field, Typed};
use crate::tui::keys::{Action, Context};
use crate::tui::text::{self, clip, span};
use crate::tui::theme::Theme;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

pub struct Glossary {
    /// The kind of the open exercise, and the words of its step.
    context: Option<(&'static str, String)>,
    shows_all: bool,
    search: Field,
    found: Vec<&'static Term>,
    chosen: usize,
    entries: Vec<Entry>,
}

impl Glossary {
    pub fn new(context: Option<(&'static str, String)>) -> Self {
        let (search, entries) = (Field::line(""), catalogue::bundled());
        let mut glossary = Self { context, shows_all: false, search, found: vec![], chosen: 0, entries };
        glossary.find();
        glossary
    }

    /// A search always looks through every term.
    fn narrowed(&self) -> Option<&(&'static str, String)> {
        self.context.as_ref().filter(|_| !self.shows_all && self.search.is_empty())
    }

    fn find(&mut self) {
        let mut found: Vec<&Term> = match self.search.text().trim() {
            "" => glossary::terms().iter().collect(),
            query => glossary::search(query),
        };
        if let Some((kind, step)) = self.narrowed() {
            found.retain(|term| term.is_of(kind));
            // Those of this step come first, and then those that few other kinds share.
            found.sort_by_cached_key(|term| (!term.is_in(step), term.kinds.len()));
        }
        (self.found, self.chosen) = (found, 0);
    }

    fn describe(&self, term: &Term, theme: Theme, width: usize, height: usize) -> Vec<Line<'static>> {
        let mut lines = text::paragraph(&term.term, theme.accent(), width);
        lines.extend(text::paragraph(&term.korean, theme.style(Role::Heading), width));
        let also = Some(term.also.join(", ")).filter(|also| !also.is_empty());
        lines.extend(text::signed(
            "Related: ",
            &also.unwrap_or_default(),
            theme.muted(),
            theme.muted(),
            width,
        ));
        lines.push(Line::default());
        lines.extend(text::paragraph(&term.definition, Style::new(), width));
        if let Some(formula) = &term.formula {
            lines.push(Line::default());
            lines.extend(text::signed("  ", formula, Style::new(), theme.accent(), width));
        }
        let exercises = term.exercises(&self.entries);
        if !exercises.is_empty() {
            let heading = format!("In {}. Enter opens one:", count(exercises.len(), "exercise"));
            lines.extend([Line::default(), Line::from(span(heading, theme.muted()))]);
            let titles = exercises.iter().map(|entry| clip(&format!("• {}", entry.title), width));
            let room = height.saturating_sub(lines.len());
            lines.extend(titles.take(room).map(|title| Line::from(span(title, Style::new()))));
        }
        lines
    }
}

impl Overlay for Glossary {}

impl Screen for Glossary {
    fn context(&self) -> Context {
        Context::Glossary
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Confirm => {
                let item = |entry: &Entry| {
                    let open = Command::Open(Mode::Practise, entry.source.clone());
                    MenuItem::new(&entry.title, Command::CloseAnd(Box::new(open))).noting(&entry.kind)
                };
                let exercises = self.found.get(self.chosen)?.exercises(&self.entries);
                let items: Vec<MenuItem> = exercises.into_iter().map(item).collect();
                return (!items.is_empty()).then_some(Command::Menu("Practise", items));
            }
            Action::Alternative => {
                (self.shows_all, self.search) =
                    (self.narrowed().is_some() || !self.search.is_empty(), Field::line(""));
                self.find();
            }
            _ => self.chosen = moved(self.chosen, self.found.len(), action)?,
        }
        Some(Command::Nothing)
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        self.search.take(typed);
        self.find();
        Command::Nothing
    }

    fn click(&mut self, target: Target) -> Command {
        if let Target::Item(item) = target {
            self.chosen = item;
        }
        Command::Nothing
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, area) = (canvas.theme, centred(area, 120, 34));
        let (left, right) = split_left(area, area.width * 9 / 20);
        let title = self.narrowed().map_or("Glossary".into(), |(kind, _)| format!("Glossary: {kind}"));
        let inner = canvas.panel(left, &title, true);
        let list = self.search.draw_search(canvas, inner, "search in English or Korean");
        let line = |(index, term): (usize, &&Term)| {
            let (is_chosen, room) = (index == self.chosen, usize::from(list.width).saturating_sub(2));
            let name = span(clip(&term.term, room), if is_chosen { theme.accent() } else { Style::new() });
            let korean = span(format!("  {}", term.korean), theme.muted());
            let korean = Some(korean).filter(|korean| name.width() + korean.width() <= room);
            (Line::from_iter([canvas.marker(is_chosen), name].into_iter().chain(korean)), Some(index))
        };
        canvas.list(self.found.iter().enumerate().map(line).collect(), self.chosen, left, list);
        let inner = canvas.panel(right, "", false);
        let lines = match self.found.get(self.chosen) {
            Some(term) => self.describe(term, theme, inner.width.into(), inner.height.into()),
            None => {
                text::paragraph("No term matches. Tab lists them all.", theme.muted(), inner.width.into())
            }
        };
        canvas.lines(lines, inner);
    }
}
