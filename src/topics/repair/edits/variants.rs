//! Lists of edits, in words and as changes to the listing.

use crate::base::words::{self, count};
use crate::lesson::figure::Figure;
use crate::lesson::forms::Number;
use crate::python::rewrites::{Change, Rewrite};
use crate::search::problem::Problem;
use crate::testing::genprog::EditSearch;
use crate::topics::shared::code::diff;
use crate::topics::shared::evolution::Subject;
use std::sync::Arc;

pub struct Variants(pub Arc<EditSearch>);

/// Its tag in a genotype, and what it does.
pub fn names(change: Change) -> (&'static str, &'static str) {
    match change {
        Change::Operator => ("op", "change an operator"),
        Change::Constant => ("num", "change a constant"),
        Change::OffByOne => ("one", "add or take away 1"),
        Change::Variable => ("var", "change a variable"),
        Change::Reorder => ("ord", "exchange two operands"),
        Change::Simplify => ("cut", "cut out an operand"),
        Change::Indent => ("ind", "move into or out of a block"),
        Change::Delete => ("del", "delete a statement"),
        Change::Swap => ("swp", "swap two statements"),
        Change::Insert => ("ins", "insert a copy of a statement"),
        Change::Expression => ("exp", "replace an expression"),
        Change::Replace => ("rep", "replace a statement"),
    }
}

/// `<= for < on line 3`.
pub fn describe(code: &str, edit: &Rewrite) -> String {
    let short = |text: &str| words::shorten(text.trim().lines().next().unwrap_or(""), 26);
    let (old, new, line) = (short(&code[edit.span.clone()]), short(&edit.text), edit.line);
    match edit.change {
        Change::Delete => format!("delete `{old}` on line {line}"),
        Change::Indent => format!("indent line {line} differently"),
        Change::Swap => format!("put line {line} before `{old}`"),
        _ if old.is_empty() => format!("insert `{new}` at line {line}"),
        _ => format!("`{new}` for `{old}` on line {line}"),
    }
}

impl Subject for Variants {
    fn problem(&self) -> Arc<dyn Problem> {
        self.0.clone()
    }

    fn gene(&self, _: usize, allele: u32) -> String {
        let edit = self.0.edit(allele).map(|edit| &self.0.edits[edit]);
        edit.map_or("·".into(), |edit| format!("{}{}", names(edit.change).0, edit.line))
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((Number::Share, self.0.tests.len()))
    }

    fn range(&self) -> Option<(f64, f64)> {
        Some((0.0, 1.0))
    }

    fn among(&self, genotype: &[u32], _: &[crate::search::Genome]) -> Figure {
        Figure::new("Its program", diff(&self.0.code, &self.0.apply(&self.0.patch(genotype))))
    }

    fn assess(&self, genotype: &[u32]) -> String {
        let passed = self.0.passed(&self.0.patch(genotype)).unwrap_or(0);
        format!("its program passes {passed} of the {}.", count(self.0.tests.len(), "test"))
    }

    fn is_quick(&self) -> bool {
        false
    }
}
