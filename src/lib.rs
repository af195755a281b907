//! A tutor for metaheuristics and search-based software testing.
//!
//! An exercise file becomes a [`topics::Exercise`], which gives a [`lesson::Lesson`] for every
//! output to draw. `docs/architecture.md` has the map.

pub mod base;
pub mod catalogue;
pub mod cli;
pub mod export;
pub mod glossary;
pub mod lesson;
pub mod notation;
pub mod progress;
pub mod python;
pub mod search;
pub mod testing;
pub mod topics;
pub mod tui;
pub mod workflows;
