//! Making up a problem: a matrix with a hidden fault, or a program with one token spoiled.

use super::Localisation;
use crate::base::bits::BitMatrix;
use crate::base::dice::Dice;
use crate::key;
use crate::notation::call::WrittenTest;
use crate::notation::edit::{self, Edit};
use crate::notation::matrix::Matrix;
use crate::notation::names::Names;
use crate::python::{Module, tokens};
use crate::testing::coverage::Coverage;
use crate::testing::suite::{self, Ending, Runner, Test};
use crate::topics::shared::code::inputs::{agreed_test, perturb};
use crate::topics::shared::code::programs::Program;
use crate::topics::shared::{are_distinct, numbered_lines};
use crate::topics::variant::Difficulty;

const MAX_STEPS: u64 = 2000;
/// A token, and what a slip of the hand makes of it.
const SLIPS: [(&str, &str); 10] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("+", "-"),
    ("*", "+"),
    ("+=", "-="),
    ("-=", "+="),
    ("and", "or"),
    ("or", "and"),
];

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let formula = match difficulty {
        Difficulty::Easy => ["tarantula", "jaccard"][style / 48 % 2],
        Difficulty::Exam => ["ochiai", "tarantula", "ochiai"][style / 48 % 3],
        Difficulty::Hard => ["ochiai", "op2", "dstar"][style / 48 % 3],
    };
    let body = match difficulty == Difficulty::Easy || (style / 24).is_multiple_of(2) {
        true => draft_matrix(dice, difficulty),
        false => draft_program(dice, difficulty, style).unwrap_or_default(),
    };
    format!("\nformula = \"{formula}\"  # tarantula, ochiai, op2, jaccard or dstar\n{body}")
}

fn draft_matrix(dice: &mut Dice, difficulty: Difficulty) -> String {
    let (tests, statements) = difficulty.pick((4, 4), (6, 6), (8, 7));
    let mut fails = vec![false; tests];
    dice.distinct(tests, difficulty.pick(2, 2, 3)).into_iter().for_each(|test| fails[test] = true);
    let (rows, columns) = (Names::numbered("T", tests), Names::numbered("S", statements));
    let faulty = 1 + dice.below(statements - 1);
    let matrix = Matrix { cells: executions(&fails, statements, Some(faulty), dice), rows, columns };
    let failing = matrix.rows.iter().zip(&fails).filter(|(_, fails)| **fails).map(|(name, _)| name);
    format!(
        "faulty = \"S{}\"  # optional: gives the wasted effort\nfailing = {}\n\n# A row for each test. Or give \
         `code` and [tests] in place of these two keys.\ncoverage = '''\n{}'''\n",
        faulty + 1,
        edit::list(failing),
        matrix.to_block()
    )
}

/// Every test executes the first statement, and every failing test the faulty one.
fn executions(fails: &[bool], statements: usize, faulty: Option<usize>, dice: &mut Dice) -> BitMatrix {
    BitMatrix::from_fn(fails.len(), statements, |test, statement| {
        statement == 0 || (fails[test] && Some(statement) == faulty) || dice.chance(0.5)
    })
}

fn draft_program(dice: &mut Dice, difficulty: Difficulty, style: usize) -> Option<String> {
    let program = Program::random(dice, difficulty, style);
    let slip = |token: crate::python::Token| {
        SLIPS
            .iter()
            .find(|(right, _)| *right == &program.code[token.span.clone()])
            .map(|(_, wrong)| (token.span, *wrong))
    };
    let slips: Vec<_> = tokens(&program.code).into_iter().filter_map(slip).collect();
    let (span, wrong) = slips.get(dice.below(slips.len()))?.clone();
    let (line, mut code) = (program.code[..span.start].matches('\n').count() + 1, program.code.clone());
    code.replace_range(span, wrong);
    let (reference, buggy) = (suite::parse(&program.code).ok()?, suite::parse(&code).ok()?);
    let calls: indexmap::IndexSet<String> = (0..16).map(|_| program.call(dice)).collect();
    let sample: Vec<WrittenTest> =
        calls.into_iter().map(|call| Some(agreed_test(call, &[&reference])?.0)).collect::<Option<_>>()?;
    let those = |passing: bool| {
        sample.iter().filter(|test| passes(&buggy, test) == Some(passing)).collect::<Vec<_>>()
    };
    let chosen = those(false).into_iter().take(2).chain(those(true)).take(difficulty.pick(4, 5, 6));
    let mut tests: Vec<String> = chosen.map(ToString::to_string).collect();
    dice.shuffle(&mut tests);
    Some(format!(
        "faulty = \"L{line}\"  # optional: gives the wasted effort\nmax_steps = {MAX_STEPS}\n\ncode = \
         '''\n{code}'''\n\n# A call, and after -> what it should return.\n[tests]\n{}",
        numbered_lines("T", tests)
    ))
}

/// `None` if the call does not return.
fn passes(module: &Module, written: &WrittenTest) -> Option<bool> {
    let test = Test { name: String::new(), written: written.clone() };
    let result = Runner::new(MAX_STEPS, &Default::default()).run_all(module, &[test]).ok()?.pop()?;
    (result.ending == Ending::Returned).then_some(result.passes)
}

/// The two examples are both suspects, neither has a score of 0 or 1 for free, and the fault is near the top.
pub fn is_instructive(problem: &Localisation) -> bool {
    let ranking = problem.ranking(problem.formula);
    let examples = || problem.examples.iter().map(|&statement| problem.spectra[statement]);
    let mut kinds = problem.spectra.clone();
    kinds.sort_by_key(|spectrum| (spectrum.ef, spectrum.ep));
    kinds.dedup();
    kinds.len() >= 3
        && examples().all(|spectrum| spectrum.ef > 0 && spectrum.passing() >= 2)
        && examples().any(|spectrum| spectrum.ep > 0 && spectrum.np > 0)
        && are_distinct(problem.examples.iter().map(|&statement| ranking.rank(statement)))
        && problem.faulty.is_none_or(|faulty| ranking.rank(faulty) <= 4 && problem.spectra[faulty].np > 0)
}

/// The tests that fail stay, since they show the author's bug, and so does whatever the wording names.
pub fn vary(problem: &Localisation, dice: &mut Dice, wording: &str) -> Vec<Edit> {
    let Some((code, _)) = &problem.program else {
        if !problem.shows_dots() {
            return vec![];
        }
        let old = &problem.matrix;
        let fresh = executions(&problem.fails, old.columns.len(), problem.faulty, dice);
        let is_named: Vec<bool> = old.columns.iter().map(|name| wording.contains(name)).collect();
        let cells = BitMatrix::from_fn(old.rows.len(), old.columns.len(), |test, statement| {
            if is_named[statement] { old.cells.get(test, statement) } else { fresh.get(test, statement) }
        });
        return vec![Edit::set(key!["coverage"], Matrix { cells, ..old.clone() }.to_block())];
    };
    // Only the buggy program is at hand. It can be trusted on a call that keeps clear of the fault.
    let is_trusted = |written: &WrittenTest| {
        let tests = [Test { name: String::new(), written: written.clone() }];
        let measured = Coverage::measure(&code.module, &tests, &Runner::new(MAX_STEPS, &Default::default()));
        measured
            .ok()
            .zip(problem.faulty)
            .is_some_and(|(run, faulty)| !run.traces[0].executed.contains(&faulty))
    };
    let free: Vec<&Test> = code.tests.iter().filter(|test| !wording.contains(&test.name)).collect();
    let vary = |test: &&Test| {
        let other = |_| agreed_test(perturb(&test.written.call, &code.text, dice), &[&code.module]);
        let tries = if is_trusted(&test.written) { 8 } else { 0 };
        let varied = (0..tries).filter_map(other).map(|(written, _)| written).find(is_trusted);
        varied.as_ref().unwrap_or(&test.written).to_string()
    };
    let mut calls: Vec<String> = free.iter().map(vary).collect();
    dice.shuffle(&mut calls);
    free.iter().zip(calls).map(|(test, call)| Edit::set(key!["tests", test.name], call)).collect()
}
