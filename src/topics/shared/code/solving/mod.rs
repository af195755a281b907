//! What the kinds that hand Python to the solver have in common.

mod condition;
mod renumbering;

pub use condition::as_python;
pub use renumbering::{Renumbering, is_mentioned, renumbered};

use super::variables::{self, VariableKeys};
use super::{highlight, listing, refused};
use crate::base::words::{capitalise, count, shorten};
use crate::key;
use crate::lesson::figure::{Cell, CodeLine, Figure};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Ask, Slip};
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::python::{self, Module};
use crate::testing::domain::{Argument, Domain, Sort};
use crate::testing::solver::Term;
use crate::testing::symbolic::formulas::{Formula, Formulas, Likeness};
use crate::testing::symbolic::{Gap, USUAL_UNROLL};
use crate::topics::Reading;
use condition::Condition;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

const MOST_UNROLL: usize = 1000;
const MOST_PARAMETERS: usize = 64;
/// A sentence holds no more of a formula than this.
const LONGEST_SAID: usize = 140;
/// Nobody writes a longer formula by hand, so no wrong answers are tried out against one.
const LONGEST_BY_HAND: usize = 400;
pub const TOO_LONG: &str = "(too long to show)";

#[derive(Deserialize, JsonSchema)]
pub struct SubjectKeys {
    /// Python. Lines count from 1 here, and the last function is the entry point.
    code: String,
    /// How many turns a loop may take each time it is entered, and how deep a recursion may go. The default is 8.
    unroll: Option<usize>,
}

/// A function, its inputs, and the bound on its loops.
pub struct Subject {
    pub code: String,
    pub module: Arc<Module>,
    pub domain: Domain,
    pub unroll: usize,
    lines: Vec<Cell>,
}

/// A wrong formula that a usual mistake gives: its id, the formula and the feedback.
pub type Misreading = (&'static str, String, &'static str);

impl Subject {
    /// The entry point is the last function that is not among `others`.
    pub fn read(reading: &Reading, others: &[&str]) -> Result<Self, Fault> {
        let (keys, variables): (SubjectKeys, VariableKeys) =
            (reading.document.read()?, reading.document.read()?);
        let text = python::Listing::new(&keys.code).map_err(refused)?;
        let module = Arc::new(Module::parse(&text).map_err(refused)?);
        let is_entry =
            |name: &&String| !others.contains(&name.as_str()) && Domain::of(&module, name).is_some();
        let domain =
            variables.domain(&module, module.functions.iter().rfind(is_entry).map_or("", String::as_str))?;
        let unroll = keys.unroll.unwrap_or(USUAL_UNROLL);
        if unroll > MOST_UNROLL {
            let remedy = format!("give a number from 0 to {MOST_UNROLL}");
            return Err(Fault::new(format!("`unroll` is {unroll}"), remedy).at(key!["unroll"]));
        } else if domain.variables.len() > MOST_PARAMETERS {
            let cause = format!("`{}` has more than {MOST_PARAMETERS} parameters", domain.function);
            return Err(Fault::new(cause, "use a smaller function").at(key!["code"]));
        }
        Ok(Self { lines: highlight(text.text(), &[]), code: text.text().into(), module, domain, unroll })
    }

    pub fn figure(&self, near: usize, annotate: impl Fn(&mut CodeLine)) -> Figure {
        Figure::new("Code", listing(&self.lines, near, annotate))
    }

    /// The listing with one line in focus.
    pub fn figure_at(&self, line: usize) -> Figure {
        self.figure(line, |shown| shown.is_focus = shown.number == line)
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn condition(&self) -> Condition {
        Condition(self.module.clone(), self.domain.clone())
    }

    pub fn knobs(&self) -> impl Iterator<Item = Knob> {
        let unroll = Knob::count("Bound on loops (unroll)", key!["unroll"], self.unroll, 0, MOST_UNROLL);
        let code = Knob::new("Code", key!["code"], Control::Block(self.code.clone()));
        [unroll.given(), code.given()].into_iter().chain(variables::knobs(&self.domain))
    }

    /// Writes out the variables that are not plain integers, where something else implied them.
    pub fn declarations(&self) -> impl Iterator<Item = Edit> {
        let declared = self.domain.variables.iter().filter(|variable| !matches!(variable.sort, Sort::Int(_)));
        declared.map(|variable| Edit::set(key!["variables", variable.name], variables::written(variable)))
    }

    /// Refuses code that the interpreter cannot run on this input.
    pub fn runs(&self, input: &[Argument]) -> Result<(), Fault> {
        let call = self.module.expression(&self.domain.call(input)).map_err(refused)?;
        python::Program::new(&self.module).run(&call, 100_000, None).map(drop).map_err(refused)
    }

    pub fn in_range(&self, input: &[Argument]) -> Result<(), Slip> {
        self.domain.check(input).map_err(|why| Slip::named("out-of-range", format!("{}.", capitalise(&why))))
    }

    pub fn ranges(&self) -> String {
        said(&self.domain.describe())
    }

    pub fn call(&self, input: &[Argument]) -> String {
        super::brief(&self.domain.call(input))
    }

    /// Where a line is: those after the code belong to the specification.
    fn place(&self, line: usize) -> String {
        if line > self.line_count() { "in the specification".into() } else { format!("on line {line}") }
    }

    /// A clause that says what went unexplored.
    pub fn gap(&self, gap: &Gap) -> String {
        match gap {
            Gap::Cut(line) => {
                format!(
                    "the loop or call {} can go on beyond the bound of {}",
                    self.place(*line),
                    count(self.unroll, "turn")
                )
            }
            Gap::Lost(line, what) => format!("the solver cannot follow {what} {}", self.place(*line)),
            Gap::Spent => "the solver's budget ran out".into(),
        }
    }

    /// Marks a formula by whether it holds for the same inputs as `right`, which `model` spells.
    pub fn accept_equivalents<'q>(
        &'q self,
        ask: Ask<'q, String>,
        formulas: &'q Formulas,
        (right, model): (Term, String),
        examples: Vec<&'q [Argument]>,
        mut misreadings: Vec<Misreading>,
    ) -> Ask<'q, String> {
        misreadings.retain(|_| model.len() <= LONGEST_BY_HAND);
        let ask = ask.each(&misreadings, |ask, (id, text, _)| ask.example(id, Some(text.clone())));
        ask.accept(move |given| {
            let likeness = |other: Formula<'_>| formulas.compare([Formula::Text(given), other], &examples);
            let (input, is_true) = match if *given == model { Likeness::Same } else { likeness(Formula::Term(right)) } {
                Likeness::Same => return Ok(()),
                Likeness::Differs(input, is_true) => (input, is_true),
                Likeness::Unknown => {
                    return Err(Slip::undecided("The solver cannot decide that. Write it with integers, comparisons, and, or and not."));
                }
            };
            let truths = if is_true { "true, and it should be false" } else { "false, and it should be true" };
            let witness = format!("For {} your formula is {truths}.", said(&self.domain.assignments(&input)));
            let is_equivalent = |(_, text, _): &&Misreading| likeness(Formula::Text(text)) == Likeness::Same;
            let verbatim = misreadings.iter().find(|(_, text, _)| text == given);
            Err(match verbatim.or_else(|| misreadings.iter().find(is_equivalent)) {
                Some((id, _, feedback)) => Slip::named(id, format!("{feedback} {witness}")),
                None => Slip::plain(witness),
            })
        })
    }
}

pub fn said(text: &str) -> String {
    shorten(text, LONGEST_SAID)
}

/// Conjuncts joined by `and`.
pub fn conjunction<T: AsRef<str>>(conjuncts: impl IntoIterator<Item = T>) -> String {
    let conjuncts: Vec<String> = conjuncts.into_iter().map(|conjunct| conjunct.as_ref().into()).collect();
    if conjuncts.is_empty() { "True".into() } else { conjuncts.join(" and ") }
}
