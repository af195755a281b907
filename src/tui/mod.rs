//! The terminal app. A key becomes an action, a screen answers it with a command, and the app
//! carries that out. No screen knows a kind of exercise.

mod app;
mod canvas;
mod check;
mod command;
mod exam;
mod field;
mod figures;
mod home;
mod input;
mod keys;
mod large;
mod overlays;
mod own_problem;
mod session;
mod terminal;
mod text;
mod theme;
mod watch;

pub use app::App;
pub use terminal::run;
pub use theme::{Appearance, Background, Theme};

use crate::catalogue::Entry;
use crate::notation::source::Source;
use crate::progress::exam::Plan;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Practise,
    Present,
    Check,
}

/// Where the app opens.
pub enum Start {
    Home(Vec<Entry>),
    /// Several make a playlist.
    Open(Mode, Vec<Source>),
    /// With an empty playlist, at the choice of a lecture.
    Lecture {
        playlist: Vec<Entry>,
        asks_the_room: bool,
    },
    /// An unfinished exam is offered first. Without a plan, the student makes one.
    Exam(Option<Plan>),
    OwnProblem,
}

impl Mode {
    fn name(self) -> &'static str {
        match self {
            Self::Practise => "Practise",
            Self::Present => "Present",
            Self::Check => "Check",
        }
    }
}
