//! Values, and what Python's operators do with them.

pub mod arithmetic;
pub mod call;
pub mod compare;
pub mod dict;
pub mod exception;
pub mod fingerprint;
pub mod format;
pub mod generator;
pub mod hash;
pub mod heap;
pub mod iterate;
pub mod machine;
pub mod meter;
pub mod object;
pub mod repr;
pub mod set;
pub mod subscript;
pub mod template;
pub mod text;
pub mod value;
