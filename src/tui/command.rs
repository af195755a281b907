//! What a screen asks the app to do, and what a screen is.

use super::Mode;
use super::canvas::{Canvas, Target};
use super::field::Typed;
use super::keys::{Action, Context};
use crate::catalogue::Entry;
use crate::notation::edit::Edit;
use crate::notation::source::Source;
use crate::progress::exam::Plan;
use crate::topics::Topic;
use crate::topics::variant::Difficulty;
use ratatui::layout::Rect;
use std::path::PathBuf;

#[derive(Clone)]
pub enum Command {
    Nothing,
    Quit,
    /// Closes the topmost overlay, or else the screen.
    Close,
    /// Closes the overlay, then acts on what lay under it.
    CloseAnd(Box<Command>),
    Act(Action),
    Say(String),
    Complain(String),
    Open(Mode, Source),
    Lecture(Vec<Entry>),
    /// Goes to this exercise of the playlist: to its start, or with `true` to its end.
    Turn(usize, bool),
    /// The exercise is done with: on to the next one of a revision, or else away.
    Done,
    Study(Study),
    /// Opens the problem on screen as this kind.
    Convert(&'static Topic),
    /// A menu that opens at this item.
    Outline(Vec<MenuItem>, usize),
    Menu(&'static str, Vec<MenuItem>),
    OwnProblem(&'static Topic),
    /// Opens Check mode on what a form describes.
    Describe(String),
    Generate(&'static Topic, Difficulty),
    /// Marks what has been typed.
    Mark,
    GoTo(usize),
    /// Asks, in these words, which round of a run to go to.
    AskRound(String),
    Seek(usize),
    /// Opens the editor of the knob with this index, perhaps with the first digit of a new value.
    OpenKnob(usize, Option<char>),
    Edit(Vec<Edit>),
    /// Applies typed text: closes its prompt or editor only if the exercise still loads.
    Submit(Change),
    Save {
        path: PathBuf,
        overwrite: bool,
    },
    /// Asks where to save the lesson's attachment with this index.
    NameAttachment(usize),
    SaveAttachment {
        index: usize,
        path: PathBuf,
        overwrite: bool,
    },
}

/// What reads or adds to the student's progress.
#[derive(Clone)]
pub enum Study {
    /// Practises an exercise from its first question.
    Begin(Source),
    Continue,
    Revise,
    /// Offers an unfinished exam, or the last one's marks, beside a new one.
    Exam(Option<Plan>),
    PlanExam,
    SetExam(Plan),
    OpenExam,
    HandIn,
    /// The working of this task of this problem of a marked exam.
    ShowWorking(usize, usize),
}

#[derive(Clone)]
pub enum Change {
    Edits(Vec<Edit>),
    File(String),
}

#[derive(Clone)]
pub struct MenuItem {
    pub label: String,
    pub note: String,
    pub command: Command,
}

impl MenuItem {
    pub fn new(label: impl Into<String>, command: Command) -> Self {
        Self { label: label.into(), note: String::new(), command }
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

pub trait Screen {
    fn context(&self) -> Context;

    /// `None` leaves the action to the app.
    fn act(&mut self, action: Action) -> Option<Command>;

    /// A key that no binding took, or a paste.
    fn type_in(&mut self, _typed: Typed) -> Command {
        Command::Nothing
    }

    fn click(&mut self, _target: Target) -> Command {
        Command::Nothing
    }

    /// The mouse wheel, over a target or over nothing.
    fn wheel(&mut self, _target: Option<Target>, upwards: bool) -> Command {
        Command::Act(if upwards { Action::Up } else { Action::Down })
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect);
}

/// The place in a list of `length` that a moving action leads to.
pub fn moved(at: usize, length: usize, action: Action) -> Option<usize> {
    const PAGE: usize = 10;
    let target = match action {
        Action::Up => at.saturating_sub(1),
        Action::Down => at.saturating_add(1),
        Action::Previous => at.saturating_sub(PAGE),
        Action::Next => at.saturating_add(PAGE),
        Action::First => 0,
        Action::Last => length,
        _ => return None,
    };
    Some(target.min(length.saturating_sub(1)))
}
