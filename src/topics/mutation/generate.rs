//! Fresh exercises: a made-up program with a few mutants, one of which the tests miss.

use super::Mutation;
use crate::base::dice::Dice;
use crate::base::words::join;
use crate::base::work::Progress;
use crate::key;
use crate::notation::call::{Expected, WrittenTest, split_outside_brackets};
use crate::notation::edit::Edit;
use crate::python::{Listing, Module};
use crate::testing::domain::{Argument, Domain};
use crate::testing::mutation::{self, Detail, Effect, Mutant, Operator, Original, Trial};
use crate::testing::suite::{Test, TestResult};
use crate::topics::shared::code::inputs;
use crate::topics::shared::code::programs::Program;
use crate::topics::shared::{are_distinct, numbered_lines, places};
use crate::topics::variant::Difficulty;

const MAX_STEPS: u64 = 2000;
/// The first calls are the tests. The others show which survivors can be killed.
const CALLS: usize = 14;
const CANDIDATES: usize = 16;
/// How many other calls are tried for one that `variables` allows.
const TRIES: usize = 50;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    try_draft(dice, difficulty, style).unwrap_or_default()
}

fn try_draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> Option<String> {
    let program = Program::random(dice, difficulty, style);
    let (tests, wanted) = (difficulty.pick(2, 3, 3), difficulty.pick(3, 4, 5));
    let listing = Listing::new(&program.code).ok()?;
    let original = Original::new(listing.text(), &Module::parse(&listing).ok()?, MAX_STEPS);
    let calls: Vec<String> = (0..CALLS).map(|_| program.call(dice)).collect();
    let baselines = original.baselines(calls.iter().map(String::as_str)).ok()?;
    are_distinct(baselines[..tests].iter().map(|test| &test.returns)).then_some(())?;
    let mut candidates = mutation::mutants(&listing, &Operator::ALL);
    dice.shuffle(&mut candidates);
    // Deleting a first assignment or a `return` makes a mutant that any test kills without thought.
    candidates.retain(|it| {
        it.operator != Some(Operator::Deletion) || !original.code[..it.span.start].ends_with("\n    ")
    });
    candidates.truncate(CANDIDATES);
    let trials = original.analyse(&candidates, &baselines, Detail::States, &Progress::default()).ok()?;
    let mut chosen = choose(&candidates, &trials, tests, wanted, difficulty != Difficulty::Easy)?;
    chosen.sort_by_key(|mutant| mutant.span.start);
    let edits = (1..)
        .zip(chosen)
        .map(|(number, mutant): (usize, _)| format!("M{number} = {}\n", edit(&original.code, mutant)));
    Some(format!(
        "\nmax_steps = {MAX_STEPS}\n# equivalent = [\"M1\"]  # mutants that no input can kill\n\n\
         code = '''\n{}'''\n\n# A call, and after -> what it should return.\n[tests]\n{}\n\
         # Without this table, `operators` makes them: AOR, ROR, LCR, UOI, CRP and SDL.\n[mutants]\n{}\n\
         # Where a killing input may lie.\n[variables]\n{}",
        original.code,
        numbered_lines(
            "T",
            baselines[..tests].iter().map(|test| format!("{} -> {}", test.call, test.returns))
        ),
        join(edits, ""),
        variables(&original.module, &calls[0])?,
    ))
}

/// A survivor that can be killed, then killed ones at other places. Rows that differ are preferred, and
/// then, if it `hides`, errors that never show.
fn choose<'m>(
    mutants: &'m [Mutant],
    trials: &[Trial],
    tests: usize,
    wanted: usize,
    hides: bool,
) -> Option<Vec<&'m Mutant>> {
    let is_killed = |trial: &Trial| trial.effects[..tests].iter().any(Effect::kills);
    let (mut chosen, mut patterns) = (Vec::<&Mutant>::new(), vec![]);
    let pattern =
        |trial: &Trial| trial.effects[..tests].iter().map(std::mem::discriminant).collect::<Vec<_>>();
    for place in 0..wanted {
        let fitting = mutants.iter().zip(trials).filter(|(mutant, trial)| {
            let is_new = chosen.iter().all(|other| other.span != mutant.span);
            is_new && trial.effects.iter().any(Effect::kills) && is_killed(trial) == (place > 0)
        });
        let (mutant, trial) = fitting.min_by_key(|(_, trial)| {
            (patterns.contains(&pattern(trial)), hides != trial.effects[..tests].contains(&Effect::Infected))
        })?;
        chosen.push(mutant);
        patterns.push(pattern(trial));
    }
    Some(chosen)
}

fn edit(code: &str, mutant: &Mutant) -> String {
    // The `+` of `+=` is not a whole token.
    let span = mutant.span.start..mutant.span.end + usize::from(code[mutant.span.end..].starts_with('='));
    places::edit_table(code, mutant.line, &span, mutant.within(code, &span).into())
}

fn variables(module: &Module, call: &str) -> Option<String> {
    let (function, arguments) = call.strip_suffix(')')?.split_once('(')?;
    let domain = Domain::of(module, function)?;
    let lines =
        domain.variables.iter().zip(split_outside_brackets(arguments, &[","])).map(|(variable, text)| {
            let values = match Argument::read(text) {
                Some(Argument::Bool(_)) => "\"bool\"",
                Some(Argument::List(_)) => "{ list = [0, 9], max_length = 3 }",
                _ => "[0, 99]",
            };
            format!("{} = {values}\n", variable.name)
        });
    Some(lines.collect())
}

/// Other inputs within `variables` for the tests that pass. One that fails shows a bug of the author's,
/// so it stays.
pub fn vary(problem: &Mutation, dice: &mut Dice) -> Vec<Edit> {
    let code = &problem.code;
    let is_allowed = |call: &String| problem.arguments.as_ref().is_none_or(|it| it.inputs.allows(call));
    let vary = |(test, result): (&Test, &TestResult)| {
        let call =
            (0..TRIES).map(|_| inputs::perturb(&test.written.call, &code.text, dice)).find(is_allowed)?;
        let (mut varied, ending) = inputs::agreed_test(call, &[&code.module])?;
        if test.written.expected == Expected::Anything {
            varied = WrittenTest { expected: Expected::Anything, ..varied };
        }
        (result.passes && ending == result.ending)
            .then(|| Edit::set(key!["tests", test.name], varied.to_string()))
    };
    code.tests.iter().zip(&problem.kills.results).filter_map(vary).collect()
}
