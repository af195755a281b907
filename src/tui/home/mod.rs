//! The home screen: what to do next, the topics with their mastery, and a search.

mod draw;
mod menus;
mod standing;

pub use menus::{kinds_to_check, lectures};

use super::Mode;
use super::canvas::{Canvas, Target};
use super::command::{Command, Screen, Study, moved};
use super::field::{Field, Typed};
use super::keys::{Action, Context};
use crate::base::words;
use crate::catalogue::Entry;
use crate::glossary;
use crate::notation::fault::InputError;
use crate::progress::Store;
use crate::topics::topic;
use ratatui::layout::Rect;
use standing::{Next, Standing};
use std::ops::Range;

/// A list of up to this many exercises is shown whole.
const FEW: usize = 20;
/// A search through the glossary lists the exercises of this many terms, the closest first.
const MOST_TERMS: usize = 6;

pub struct Home {
    pub entries: Vec<Entry>,
    topics: Vec<Group>,
    standing: Standing,
    search: Field,
    chosen: usize,
}

struct Group {
    entries: Range<usize>,
    is_open: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Row {
    Next,
    Revise,
    Exam,
    Check,
    New,
    Lectures,
    Topic(usize),
    Exercise(usize),
}

const DOINGS: [Row; 6] = [Row::Next, Row::Revise, Row::Exam, Row::Check, Row::New, Row::Lectures];

impl Home {
    pub fn new(entries: Vec<Entry>) -> Self {
        let (mut topics, mut start) = (vec![], 0);
        for group in entries.chunk_by(|a, b| a.group == b.group) {
            let is_open = entries.len() <= FEW || group.len() == entries.len();
            topics.push(Group { entries: start..start + group.len(), is_open });
            start += group.len();
        }
        Self { entries, topics, standing: Standing::default(), search: Field::line(""), chosen: 0 }
    }

    pub fn refresh(&mut self, store: &Store) {
        self.standing = Standing::new(&self.entries, store);
    }

    fn title(&self, row: Row) -> &str {
        match row {
            Row::Next => match self.standing.next {
                Next::First(_) => "Start here",
                Next::Resume(_) => "Continue",
                Next::After(_) => "Next",
            },
            Row::Revise => "Revise",
            Row::Exam => "Mock exam",
            Row::Check => "Check my own problem",
            Row::New => "Set me a new problem",
            Row::Lectures => "Lectures",
            Row::Topic(topic) => &self.entries[self.topics[topic].entries.start].group,
            Row::Exercise(entry) => &self.entries[entry].title,
        }
    }

    fn is_found_in(&self, text: &str) -> bool {
        words::is_found(&self.search.text(), text)
    }

    /// The exercises that the search finds, in order.
    fn found(&self) -> Vec<usize> {
        let is_found = |&index: &usize| {
            let Entry { id, kind, title, group, statement, .. } = &self.entries[index];
            let (name, about) = topic(kind).map_or(("", ""), |topic| (topic.name, topic.about));
            let about = if statement.is_empty() { about } else { statement };
            self.is_found_in(&format!("{group} {title} {about} {id} {kind} {name}"))
        };
        let (mut found, search): (Vec<usize>, _) =
            ((0..self.entries.len()).filter(is_found).collect(), self.search.text());
        // The glossary knows the Korean terms, and what an abbreviation stands for.
        if found.is_empty() || !search.is_ascii() {
            let terms = glossary::search(&search).into_iter().take(MOST_TERMS);
            let entries = terms.flat_map(|term| term.exercises(&self.entries));
            found.extend(entries.filter_map(|entry| self.entries.iter().position(|own| own.id == entry.id)));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn rows(&self) -> Vec<Row> {
        let found = if self.search.is_empty() { vec![] } else { self.found() };
        let mut rows: Vec<Row> =
            DOINGS.into_iter().filter(|row| self.is_found_in(self.title(*row))).collect();
        for (index, Group { entries, is_open }) in self.topics.iter().enumerate() {
            let shown: Vec<usize> = match self.search.is_empty() {
                true => entries.clone().filter(|_| *is_open).collect(),
                false => found.iter().copied().filter(|entry| entries.contains(entry)).collect(),
            };
            rows.extend((self.search.is_empty() || !shown.is_empty()).then_some(Row::Topic(index)));
            rows.extend(shown.into_iter().map(Row::Exercise));
        }
        rows
    }

    fn open(&mut self, mode: Mode) -> Command {
        let Some(&row) = self.rows().get(self.chosen) else { return Command::Nothing };
        let opening = |entry: &Entry, command: &dyn Fn(_) -> Command| {
            entry.open().map_or_else(|fault| Command::Complain(InputError::from(fault).brief()), command)
        };
        match (row, &self.standing.next) {
            (Row::Next, Next::Resume(_)) => Command::Study(Study::Continue),
            (Row::Next, &Next::First(entry)) if mode == Mode::Practise => {
                opening(&self.entries[entry], &|source| Command::Study(Study::Begin(source)))
            }
            (Row::Exercise(entry), _) | (Row::Next, &(Next::First(entry) | Next::After(entry))) => {
                opening(&self.entries[entry], &|source| Command::Open(mode, source))
            }
            (Row::Revise, _) => Command::Study(Study::Revise),
            (Row::Exam, _) => Command::Study(Study::Exam(None)),
            (Row::Check, _) => kinds_to_check(),
            (Row::New, _) => menus::kinds_to_set(),
            (Row::Lectures, _) => lectures(),
            (Row::Topic(topic), _) if mode == Mode::Present => {
                let listed = self.rows();
                let entries = self.topics[topic].entries.clone();
                let found =
                    entries.filter(|&entry| self.search.is_empty() || listed.contains(&Row::Exercise(entry)));
                Command::Lecture(found.map(|entry| self.entries[entry].clone()).collect())
            }
            (Row::Topic(topic), _) => {
                self.unfold(!self.topics[topic].is_open || !self.search.is_empty());
                Command::Nothing
            }
        }
    }

    /// Opens or closes the chosen row's topic. Opening it goes to its first exercise.
    fn unfold(&mut self, is_open: bool) {
        let topic = match self.rows().get(self.chosen) {
            Some(&Row::Topic(topic)) => topic,
            Some(Row::Exercise(entry)) if !is_open => {
                self.topics.partition_point(|topic| topic.entries.end <= *entry)
            }
            _ => return,
        };
        (self.topics[topic].is_open, self.search) = (is_open, Field::line(""));
        let place = self.rows().iter().position(|row| *row == Row::Topic(topic));
        self.chosen = place.unwrap_or(0) + usize::from(is_open);
    }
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
            Action::Left | Action::Right if self.search.is_empty() => self.unfold(action == Action::Right),
            Action::Left | Action::Right => {
                use crossterm::event::KeyCode::{Left, Right};
                self.search.take(Typed::Key(if action == Action::Left { Left } else { Right }.into()));
            }
            _ => self.chosen = moved(self.chosen, self.rows().len(), action)?,
        }
        Some(Command::Nothing)
    }

    fn type_in(&mut self, typed: Typed) -> Command {
        let before = self.search.text();
        self.search.take(typed);
        if self.search.text() != before {
            // Enter should open something, and best of all what is named by these very words.
            let rows = self.rows();
            let openable = || (0..rows.len()).filter(|&at| !matches!(rows[at], Row::Topic(_)));
            let named = self.entries.iter().position(|entry| entry.id == self.search.text());
            let is_its_id = |&at: &usize| Some(rows[at]) == named.map(Row::Exercise);
            let by_title = || openable().find(|&at| self.is_found_in(self.title(rows[at])));
            self.chosen = openable().find(is_its_id).or_else(by_title).or(openable().next()).unwrap_or(0);
        }
        Command::Nothing
    }

    fn click(&mut self, target: Target) -> Command {
        let Target::Item(item) = target else { return Command::Nothing };
        let is_again = std::mem::replace(&mut self.chosen, item) == item;
        if is_again || matches!(self.rows().get(item), Some(Row::Topic(_))) {
            return self.open(Mode::Practise);
        }
        Command::Nothing
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        self.draw_panels(canvas, area);
    }
}
