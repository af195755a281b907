//! Generated inputs as a file for pytest, which expects what the code does now.

use crate::python::{Module, Outcome, TokenClass, tokens};

/// A longer value is not one to read in a test.
const MOST_CHARACTERS: usize = 2000;

pub struct Case {
    /// `fine(90, 50)`
    pub call: String,
    pub outcome: Outcome,
    /// Why it is in the suite.
    pub purpose: String,
}

/// `home` is the name of the Python module that holds the code.
pub fn file(home: &str, module: &Module, cases: &[Case]) -> String {
    let raises = cases.iter().any(|case| matches!(case.outcome, Outcome::Raised { .. }));
    let mut text = format!(
        "\"\"\"Made by evotutor. Each test expects what the code did: check that it is \
         right.\"\"\"\n\n{}import {home} as code\n",
        if raises { "import pytest\n\n" } else { "" }
    );
    for (number, Case { call, outcome, purpose }) in (1..).zip(cases) {
        let body = match outcome {
            Outcome::Raised { class, ancestors, .. } => {
                let named = |class: &String| match module.globals.contains(class) {
                    true => Some(format!("code.{class}")),
                    false => Outcome::is_exception_class(class).then(|| class.clone()),
                };
                let class =
                    [class].into_iter().chain(ancestors).find_map(named).unwrap_or("Exception".into());
                format!("with pytest.raises({class}):\n        code.{call}")
            }
            _ => match outcome.to_string() {
                value if ["None", "True", "False"].contains(&&*value) => {
                    format!("assert code.{call} is {value}")
                }
                value if is_a_literal(&value) => format!("assert code.{call} == {value}"),
                _ => format!("code.{call}  # Its value has no literal."),
            },
        };
        text += &format!("\n\ndef test_{number}():\n    # {purpose}\n    {body}\n");
    }
    text
}

fn is_a_literal(value: &str) -> bool {
    let is_allowed = |token: crate::python::Token| match (token.class, &value[token.span]) {
        (TokenClass::Number | TokenClass::String, _) => true,
        (_, word) => ["None", "True", "False", "set"].contains(&word) || "[](){},:-".contains(word),
    };
    value.len() <= MOST_CHARACTERS && tokens(value).into_iter().all(is_allowed)
}
