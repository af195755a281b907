//! Small things that every layer but the interpreter needs.

pub mod bits;
mod choices;
pub mod dice;
pub mod difficulty;
pub mod ratio;
pub mod words;
pub mod work;
