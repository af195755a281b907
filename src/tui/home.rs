//! The home screen: the exercises by topic, a search, and the ways to a problem of one's own.

use super::Mode;
use super::canvas::{Canvas, Target, centred, split_left, split_top};
use super::command::{Command, MenuItem, Screen, moved};
use super::field::{Field, Typed};
use super::keys::{Action, Context};
use super::text::{self, clip, span};
use crate::catalogue::Entry;
use crate::lesson::Prose;
use crate::lesson::figure::Role;
use crate::notation::fault::InputError;
use crate::topics::variant::Difficulty;
use crate::topics::{TOPICS, Topic, topic};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

const OWN: &str = "Your own";

pub struct Home {
    entries: Vec<Entry>,
    search: Field,
    chosen: usize,
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Exercise(&'a Entry),
    Check,
    New,
}

impl Item<'_> {
    /// Its group, its title, and what it is.
    fn words(&self) -> (&str, &str, &str) {
        match self {
            Self::Exercise(entry) => (&entry.group, &entry.title, &entry.statement),
            Self::Check => (
                OWN,
                "Check my own problem",
                "Worked a problem on paper? Paste its matrix, code or decision, and type in any of your \
                 figures, in any order. You will see where the working first goes wrong, and which figures \
                 merely follow from that.",
            ),
            Self::New => (
                OWN,
                "Set me a new problem",
                "A freshly generated problem of any kind, with numbers that suit working by hand. There is \
                 no end to them.",
            ),
        }
    }
}

impl Home {
    pub fn new(entries: Vec<Entry>) -> Self {
        Self { entries, search: Field::line(""), chosen: 0 }
    }

    pub fn choose_a_kind_to_check() -> Command {
        kinds("Which kind of problem is it?", Command::OwnProblem)
    }

    fn items(&self) -> Vec<Item<'_>> {
        let search = self.search.text().to_lowercase();
        let matches = |item: &Item| {
            let (group, title, about) = item.words();
            let names = if let Item::Exercise(entry) = item {
                format!("{} {} {}", entry.id, entry.kind, topic(&entry.kind).map_or("", |topic| topic.about))
            } else {
                String::new()
            };
            let text = format!("{group} {title} {about} {names}").to_lowercase();
            search.split_whitespace().all(|word| {
                text.match_indices(word)
                    .any(|(at, _)| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()))
            })
        };
        // The student's own problems come after the first group, so that they are on the first screen.
        let (first, rest) = self
            .entries
            .split_at(self.entries.iter().take_while(|entry| entry.group == self.entries[0].group).count());
        first
            .iter()
            .map(Item::Exercise)
            .chain([Item::Check, Item::New])
            .chain(rest.iter().map(Item::Exercise))
            .filter(matches)
            .collect()
    }

    fn open(&self, mode: Mode) -> Command {
        match self.items().get(self.chosen) {
            Some(Item::Exercise(entry)) => entry.open().map_or_else(
                |fault| Command::Complain(InputError::from(fault).brief()),
                |source| Command::Open(mode, vec![source]),
            ),
            Some(Item::Check) => Self::choose_a_kind_to_check(),
            Some(Item::New) => kinds("Which kind of problem?", |topic| {
                let item = |&level: &Difficulty| MenuItem {
                    label: level.to_string(),
                    note: String::new(),
                    command: Command::Generate(topic, level),
                };
                Command::Menu("How hard?", Difficulty::ALL.iter().map(item).collect())
            }),
            None => Command::Nothing,
        }
    }

    fn preview(item: Item, canvas: &Canvas, width: usize) -> Vec<Line<'static>> {
        let (theme, (_, title, about)) = (canvas.theme, item.words());
        let mut lines = text::paragraph(title, theme.accent(), width);
        let kind = if let Item::Exercise(entry) = item { topic(&entry.kind).ok() } else { None };
        lines.extend(text::paragraph(kind.map_or("", |topic| topic.about), theme.muted(), width));
        lines.push(Line::default());
        // A value in the statement may be an answer, and is not known until the exercise is solved.
        let is_result =
            |id: &str| id.starts_with(|c: char| c.is_ascii_lowercase()) && id.contains(['.', '_']);
        lines.extend(text::prose(
            &Prose::markdown(about, &|id| is_result(id).then(|| "…".into())),
            Style::new(),
            theme,
            width,
        ));
        if kind.is_some() {
            lines.push(Line::default());
            lines.extend(text::signed(
                "Enter  ",
                "Practise: each step asks before it tells.",
                theme.accent(),
                theme.muted(),
                width,
            ));
            lines.extend(text::signed(
                "Tab    ",
                "Present: the worked solution, step by step.",
                theme.accent(),
                theme.muted(),
                width,
            ));
        }
        lines
    }
}

fn kinds(title: &'static str, command: impl Fn(&'static Topic) -> Command) -> Command {
    Command::Menu(
        title,
        TOPICS
            .iter()
            .map(|topic| MenuItem {
                label: topic.name.into(),
                note: topic.kind.into(),
                command: command(topic),
            })
            .collect(),
    )
}

impl Screen for Home {
    fn context(&self) -> Context {
        Context::Home
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Confirm => return Some(self.open(Mode::Practise)),
            Action::Alternative => return Some(self.open(Mode::Present)),
            Action::CheckMode => return Some(self.open(Mode::Check)),
            Action::Back if self.search.is_empty() => return Some(Command::Quit),
            Action::Back => (self.search, self.chosen) = (Field::line(""), 0),
            _ => self.chosen = moved(self.chosen, self.items().len(), action)?,
        }
        Some(Command::Nothing)
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        let before = self.search.text();
        self.search.take(typed);
        self.chosen = if self.search.text() == before { self.chosen } else { 0 };
        Command::Nothing
    }

    fn click(&mut self, target: Target) -> Command {
        match target {
            Target::Item(item) if std::mem::replace(&mut self.chosen, item) == item => {
                self.open(Mode::Practise)
            }
            _ => Command::Nothing,
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, (header, body)) = (canvas.theme, split_top(area, 1));
        canvas.put(
            Line::from(vec![
                span(" evotutor ", theme.accent().reversed()),
                span("  metaheuristics and search-based testing, step by step", theme.muted()),
            ]),
            header,
        );
        let body = centred(body, 150, body.height);
        let (left, right) = split_left(body, (body.width / 2 + 3).min(60));
        let (search, list) = split_top(canvas.panel(left, "Exercises", true), 2);
        let (label, field) = split_left(split_top(search, 1).0, 2);
        canvas.put(span("› ", theme.accent()), label);
        self.search.draw(canvas, field, true, false);
        if self.search.is_empty() {
            canvas.put(span("type to search", theme.muted()), field);
        }
        let (items, mut lines, mut chosen_line) = (self.items(), vec![], 0);
        for (index, item) in items.iter().enumerate() {
            let (group, title, _) = item.words();
            if index == 0 || items[index - 1].words().0 != group {
                lines.extend((index > 0 && list.height > 24).then(|| (Line::default(), None)));
                lines.push((
                    Line::from(span(clip(group, list.width.into()), theme.style(Role::Heading))),
                    None,
                ));
            }
            let is_chosen = index == self.chosen;
            chosen_line = if is_chosen { lines.len() } else { chosen_line };
            let title = span(
                clip(title, usize::from(list.width).saturating_sub(2)),
                if is_chosen { theme.accent() } else { Style::new() },
            );
            lines.push((Line::from(vec![canvas.marker(is_chosen), title]), Some(index)));
        }
        canvas.list(lines, chosen_line, left, list);
        let inner = canvas.panel(right, "", false);
        let width = usize::from(inner.width).min(80);
        let preview = match items.get(self.chosen) {
            Some(&item) => Self::preview(item, canvas, width),
            None => text::paragraph("Nothing matches. Esc clears the search.", theme.muted(), width),
        };
        canvas.lines(preview, inner);
    }
}
