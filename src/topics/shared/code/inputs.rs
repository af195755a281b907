//! Other inputs for an author's tests.

use crate::base::dice::Dice;
use crate::base::work::Progress;
use crate::notation::call::{Expected, WrittenTest};
use crate::python::{Module, TokenClass, tokens};
use crate::testing::suite::{Ending, Runner, Test};

/// A made-up input that takes longer than this is not one to work by hand.
const MOST_STEPS: u64 = 20_000;

/// The call with its numbers and truth values changed, often to lie beside a constant of the code.
pub fn perturb(call: &str, code: &str, dice: &mut Dice) -> String {
    let whole =
        |text: &str| text.trim_end_matches(".0").parse::<i64>().ok().filter(|number| *number < 1 << 40);
    let constants: Vec<i64> = tokens(code)
        .into_iter()
        .filter(|token| token.class == TokenClass::Number)
        .filter_map(|token| whole(&code[token.span]))
        .collect();
    let (mut varied, mut copied) = (String::new(), 0);
    for token in tokens(call) {
        let written = &call[token.span.clone()];
        let replacement = match (written, whole(written)) {
            ("True" | "False", _) => (*dice.pick(&["True", "False"])).to_string(),
            (_, Some(number)) if token.class == TokenClass::Number => {
                let near = if constants.is_empty() || dice.chance(0.4) {
                    number + dice.within(-4..=4)
                } else {
                    dice.pick(&constants) + dice.within(-1..=1)
                };
                format!("{}{}", near.abs(), if written.ends_with(".0") { ".0" } else { "" })
            }
            _ => continue,
        };
        varied += &call[copied..token.span.start];
        varied += &replacement;
        copied = token.span.end;
    }
    varied + &call[copied..]
}

/// A test of this call that every one of the `references` passes, if they agree and it ends soon.
pub fn agreed_test(call: String, references: &[&Module]) -> Option<(WrittenTest, Ending)> {
    let runner = Runner::new(MOST_STEPS, &Progress::default());
    let tests = [Test { name: String::new(), written: WrittenTest { call, expected: Expected::Anything } }];
    let results: Vec<_> =
        references.iter().map(|module| runner.run_all(module, &tests).ok()?.pop()).collect::<Option<_>>()?;
    let first = results.first().filter(|first| {
        first.ending != Ending::TimedOut && results.iter().all(|other| other.returns == first.returns)
    })?;
    let [Test { written: WrittenTest { call, .. }, .. }] = tests;
    Some((WrittenTest::read(&format!("{call} -> {}", first.returns), ""), first.ending))
}
