//! Jobs that work a whole exercise many times over.

pub mod compare;
pub mod import;
