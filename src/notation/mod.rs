//! How people write things down: files, numbers, names, matrices and calls, and what to tell them
//! when it cannot be read.

pub mod call;
pub mod document;
pub mod edit;
pub mod fault;
pub mod matrix;
pub mod names;
pub mod number;
mod pasted;
pub mod shape;
pub mod source;
