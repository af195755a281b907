//! Jobs that work a whole exercise many times over.

pub mod compare;
pub mod grade;
pub mod import;
pub mod papers;
