//! Formulas about a function's inputs that people write, and whether two of them are equivalent.

use super::Finding;
use super::USUAL_UNROLL;
use super::machine::{Machine, Unknowns};
use crate::base::words::join;
use crate::base::work::Progress;
use crate::notation::call::split_outside_brackets;
use crate::python::{Module, Refusal};
use crate::testing::domain::{Argument, Domain};
use crate::testing::solver::{Budget, Term, Terms};
use crate::testing::suite::parse;
use std::collections::HashSet;

const WRITTEN: &str = "_formula";

/// The terms that an analysis has made, and the program that they are about.
pub struct Formulas {
    pub terms: Terms,
    domain: Domain,
    pub(super) unknowns: Unknowns,
    code: String,
    globals: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub enum Formula<'a> {
    Term(Term),
    /// Python. It is false where it raises.
    Text(&'a str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Likeness {
    /// For every input in the ranges.
    Same,
    /// With whether it is the first formula that holds for this input.
    Differs(Vec<Argument>, bool),
    Unknown,
}

/// A function that returns the expression, to go after a module's code. Any other name is refused.
pub(super) fn definition(
    module: &Module,
    name: &str,
    parameters: &[String],
    expression: &str,
) -> Result<String, Refusal> {
    // Python would take it for a tuple, which is true whatever it holds.
    if split_outside_brackets(expression, &[","]).len() > 1 {
        let cause = "a comma stands outside brackets; join conditions with `and`".into();
        return Err(Refusal { line: 1, cause, remedy: "write one condition", is_invalid: false });
    }
    let parameters = join(parameters, ", ");
    module.expression(&format!("[({expression}\n) for [{parameters}] in []]"))?;
    Ok(format!("\ndef {name}({parameters}):\n    return ({expression}\n    )\n"))
}

pub(super) fn slot(module: &Module, name: &str) -> Option<usize> {
    module.globals.iter().position(|global| global == name)
}

impl Formulas {
    pub(super) fn new(code: &str, module: &Module, domain: &Domain) -> Self {
        let mut terms = Terms::default();
        let unknowns = Unknowns::new(domain, &mut terms);
        Self { unknowns, terms, domain: domain.clone(), code: code.into(), globals: module.globals.clone() }
    }

    /// Why the text is no formula about the inputs, if it is not.
    pub fn check(module: &Module, domain: &Domain, text: &str) -> Result<(), Refusal> {
        definition(module, WRITTEN, &names(domain), text).map(drop)
    }

    pub fn holds(&self, formula: Term, input: &[Argument]) -> bool {
        self.unknowns.model(&self.terms, input).holds(&self.terms, formula)
    }

    /// An input that tells the formulas apart is first sought among `examples`.
    pub fn compare(&self, formulas: [Formula; 2], examples: &[&[Argument]]) -> Likeness {
        self.try_to_compare(formulas, examples).unwrap_or(Likeness::Unknown)
    }

    /// A function for each text. The code can be long, so it goes before them only if they need it.
    fn module(&self, formulas: [Formula; 2]) -> Option<Module> {
        let texts = formulas.map(|formula| if let Formula::Text(text) = formula { text } else { "True" });
        let after = |code: &str| {
            let (bare, mut code) = (parse(code).ok()?, code.to_string());
            for (at, text) in texts.iter().enumerate() {
                code += &definition(&bare, &format!("{WRITTEN}{at}"), &names(&self.domain), text).ok()?;
            }
            parse(&code).ok()
        };
        let words = texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words: HashSet<&str> = words.collect();
        let names_a_global = self.globals.iter().any(|global| words.contains(global.as_str()));
        (!names_a_global).then(|| after("")).flatten().or_else(|| after(&self.code))
    }

    fn try_to_compare(&self, formulas: [Formula; 2], examples: &[&[Argument]]) -> Option<Likeness> {
        let (module, mut budget) = (self.module(formulas)?, Budget::part(8, &Progress::default()));
        // The analysis may have made a great many terms, of which these use few.
        let mut terms = Terms::default();
        Unknowns::new(&self.domain, &mut terms);
        let copies = formulas.map(|formula| match formula {
            Formula::Term(term) => Some(terms.copy(&self.terms, term)),
            Formula::Text(_) => None,
        });
        let mut machine = Machine::new(terms, USUAL_UNROLL, &mut budget);
        machine.load(&module);
        let [first, second] = [0, 1].map(|at| {
            copies[at].unwrap_or_else(|| {
                let arguments = machine.arguments(&self.unknowns);
                machine.specification(slot(&module, &format!("{WRITTEN}{at}")), arguments).holds
            })
        });
        machine.open_gap(&self.unknowns).is_none().then_some(())?;
        let differ = machine.terms.differ(first, second);
        let holds = |terms: &Terms, formula, input: &[Argument]| {
            self.unknowns.model(terms, input).holds(terms, formula)
        };
        let input = match examples.iter().find(|input| holds(&machine.terms, differ, input)) {
            Some(input) => input.to_vec(),
            None => match machine.find(differ, &self.unknowns, 1) {
                Finding::Found(input) => input,
                other => return (other == Finding::None).then_some(Likeness::Same),
            },
        };
        let is_first = holds(&machine.terms, first, &input);
        Some(Likeness::Differs(input, is_first))
    }
}

pub(super) fn names(domain: &Domain) -> Vec<String> {
    domain.variables.iter().map(|variable| variable.name.clone()).collect()
}
