//! An interpreter for the Python of algorithm exercises, with CPython 3.11's results.
//!
//! Text becomes a [`Listing`], is lowered to a [`Module`] whose names are slots, and is compiled
//! to closures in a [`Program`]. Nothing here reaches files, the network or processes, and every
//! call runs under budgets for steps, depth and memory.

mod compile;
pub mod fragments;
mod library;
mod listing;
mod lower;
mod numeric;
pub mod outline;
mod pasted;
mod program;
pub mod rewrites;
mod runtime;
pub mod spots;
mod syntax;
mod tokens;
mod trace;
pub mod tree;
mod walk;

pub use listing::Listing;
pub use numeric::{Number, NumericFunction};
pub use program::{Call, Outcome, Program, Returned, Run};
pub use runtime::fingerprint::Fingerprint;
pub use tokens::{Token, TokenClass, tokens};
pub use trace::{Comparison, Evaluation, Frame, Term, Tracer};
pub use tree::{DecisionSite, Expression, Logic, Module, Patch, StatementSite};

/// Why a program cannot be run: it is not Python, or not the subset that runs here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// Counted from 1 in the code.
    pub line: usize,
    pub cause: String,
    pub remedy: &'static str,
    /// Whether CPython would refuse it too.
    pub is_invalid: bool,
}

impl Refusal {
    fn syntax(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), remedy: "correct the Python on this line", is_invalid: true }
    }

    fn unsupported(line: usize, what: &str) -> Self {
        Self {
            line,
            cause: format!("{what} is outside the Python that evotutor runs"),
            remedy: "rewrite it with plainer Python; docs/python.md lists what runs",
            is_invalid: false,
        }
    }

    fn too_large(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), remedy: "use a smaller or simpler program", is_invalid: false }
    }
}
