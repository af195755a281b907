//! What opens over a screen.

mod glossary;
mod help;
mod menu;
mod tuner;
mod typing;
mod what_if;

pub use glossary::Glossary;
pub use help::Help;
pub use menu::Menu;
pub use tuner::Tuner;
pub use typing::{Editor, Prompt};
pub use what_if::WhatIf;

use super::command::Screen;
use crate::lesson::knob::Knob;
use crate::notation::fault::InputError;

pub trait Overlay: Screen {
    /// How many rows it takes at the bottom, leaving the lesson in sight above. With none, it floats.
    fn docked_rows(&self) -> u16 {
        0
    }

    /// The exercise has been edited, and these are its knobs now.
    fn refresh(&mut self, _knobs: &[Knob]) {}

    /// Shows why what it submitted was not taken. Returns false to leave that to the app.
    fn refuse(&mut self, _error: &InputError) -> bool {
        false
    }
}
