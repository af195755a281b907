//! A lesson written out, a file to a format.

pub mod json;
pub mod text;
