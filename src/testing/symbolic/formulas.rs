//! Formulas about a function's inputs that people write, and whether two of them are equivalent.

use super::Finding;
use super::USUAL_UNROLL;
use super::machine::{Machine, Unknowns};
use crate::base::words::join;
use crate::base::work::Progress;
use crate::python::{Module, Refusal};
use crate::testing::domain::{Argument, Domain};
use crate::testing::solver::{Budget, Term, Terms};
use crate::testing::suite::parse;

const WRITTEN: &str = "_formula";

/// The terms that an analysis has made, and the program that they are about.
#[derive(Clone)]
pub struct Formulas {
    pub terms: Terms,
    pub domain: Domain,
    pub(super) unknowns: Unknowns,
    pub(super) code: String,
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

/// Python for what may be written as in logic or in C.
pub fn as_python(text: &str) -> String {
    let spellings = [
        ("∧", " and "),
        ("&&", " and "),
        ("∨", " or "),
        ("||", " or "),
        ("¬", " not "),
        ("≤", "<="),
        ("≥", ">="),
        ("≠", "!="),
        ("−", "-"),
        ("×", "*"),
        ("\n", " "),
    ];
    let text =
        spellings.into_iter().fold(text.to_string(), |text, (sign, python)| text.replace(sign, python));
    let (mut python, mut calls, mut is_quoted) = (String::new(), vec![], false);
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_lone = !before.ends_with(['=', '<', '>', '!']) && !after.starts_with('=') && !is_quoted;
        match character {
            '\'' | '"' => is_quoted = !is_quoted,
            '(' => calls.push(
                before.ends_with(char::is_alphanumeric)
                    && !["not", "and", "or"].iter().any(|word| before.ends_with(word)),
            ),
            ')' => drop(calls.pop()),
            _ => {}
        }
        match character {
            '=' if is_lone && calls.last() != Some(&true) => python += "==",
            '!' if is_lone => python += " not ",
            ' ' if python.ends_with(' ') && !is_quoted => {}
            _ => python.push(character),
        }
    }
    python.trim().into()
}

/// A function that returns the expression, to go after a module's code. Any other name is refused.
pub(super) fn definition(
    module: &Module,
    name: &str,
    parameters: &[String],
    expression: &str,
) -> Result<String, Refusal> {
    let parameters = join(parameters, ", ");
    module.expression(&format!("[({expression}\n) for [{parameters}] in []]"))?;
    Ok(format!("\ndef {name}({parameters}):\n    return ({expression}\n    )\n"))
}

pub(super) fn slot(module: &Module, name: &str) -> Option<usize> {
    module.globals.iter().position(|global| global == name)
}

impl Formulas {
    pub(super) fn new(code: &str, domain: &Domain) -> Self {
        let mut terms = Terms::default();
        Self { unknowns: Unknowns::new(domain, &mut terms), terms, domain: domain.clone(), code: code.into() }
    }

    /// Why the text is no formula about the inputs, if it is not.
    pub fn check(code: &str, domain: &Domain, text: &str) -> Result<(), Refusal> {
        definition(&parse(code)?, WRITTEN, &names(domain), text).map(drop)
    }

    pub fn holds(&self, formula: Term, input: &[Argument]) -> bool {
        self.unknowns.model(&self.terms, input).holds(&self.terms, formula)
    }

    /// An input that tells the formulas apart is first sought among `examples`.
    pub fn compare(&self, formulas: [Formula; 2], examples: &[&[Argument]]) -> Likeness {
        self.try_to_compare(formulas, examples).unwrap_or(Likeness::Unknown)
    }

    fn try_to_compare(&self, formulas: [Formula; 2], examples: &[&[Argument]]) -> Option<Likeness> {
        let (bare, mut code) = (parse(&self.code).ok()?, self.code.clone());
        for (at, formula) in formulas.iter().enumerate() {
            if let Formula::Text(text) = formula {
                code += &definition(&bare, &format!("{WRITTEN}{at}"), &names(&self.domain), text).ok()?;
            }
        }
        let (module, mut budget) = (parse(&code).ok()?, Budget::part(8, &Progress::default()));
        let mut machine = Machine::new(self.terms.clone(), USUAL_UNROLL, &mut budget);
        machine.load(&module);
        let [first, second] = [0, 1].map(|at| match formulas[at] {
            Formula::Term(term) => term,
            Formula::Text(_) => {
                let arguments = machine.arguments(&self.unknowns);
                machine.specification(slot(&module, &format!("{WRITTEN}{at}")), arguments).holds
            }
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
