//! `coverage`: what a suite of tests covers in a Python function.

mod decisions;
mod runs;
mod statements;

use super::form::{Field, Style};
use super::shared::code::programs::Program;
use super::shared::code::{Code, CodeKeys, inputs, tests_table, troubled};
use super::shared::mcdc::{self, Study, variant_knob};
use super::shared::{are_distinct, numbered_lines};
use super::variant::Difficulty;
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::figure::{Cell, CodeLine, Figure, Role};
use crate::lesson::{Sheet, Step};
use crate::notation::call::{Expected, WrittenTest};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::testing::coverage::{Coverage, Trace};
use crate::testing::logic::{MAX_CONDITIONS, MAX_CONDITIONS_FOR_SUITES, Variant};
use crate::testing::suite::{self, Ending, Runner, Test};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{HashMap, HashSet};

pub const TOPIC: Topic = Topic {
    kind: "coverage",
    name: "Structural coverage",
    about: "Statement, branch, condition and MC/DC coverage of Python code",
    fields: &[
        Field::new(
            "Python code",
            "code",
            Style::Block,
            "def f(a, b):\n    if a and b:\n        return 1\n    return 0",
        ),
        Field::new(
            "Tests, one call a line",
            "tests",
            Style::Lines("T"),
            "f(True, True) -> 1\nf(True, False)",
        ),
        Field::new("MC/DC variant", "mcdc", Style::Choice(Variant::NAMES), "unique-cause"),
    ],
    keys: &[schema_of::<CodeKeys>, schema_of::<Keys>],
    load,
    draft,
};

/// Later tests are not stepped through.
const MOST_TRACED: usize = 12;
/// Later tests and decisions have no steps of their own.
const MOST_EXPLAINED: usize = 20;
/// The weighted rows that the truth tables of one program may have together.
const MOST_TABLE_ROWS: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
struct Keys {
    mcdc: Option<Variant>,
}

struct Covered {
    code: Code,
    coverage: Coverage,
    variant: Variant,
    /// One for each decision; a `for` has none.
    studies: Vec<Option<Study>>,
    /// By line, the names of the decisions that the code does not label itself.
    margin: HashMap<usize, Vec<String>>,
}

fn load(reading: &Reading) -> Loaded {
    let (keys, code): (Keys, _) = (reading.document.read()?, Code::read(reading)?);
    let coverage = Coverage::measure(&code.module, &code.tests, &code.runner(reading))
        .map_err(|trouble| troubled(trouble, "tests"))?;
    let (variant, mut studies) = (keys.mcdc.unwrap_or(Variant::UniqueCause), vec![]);
    let (mut margin, mut rows) = (HashMap::<usize, Vec<String>>::new(), 0);
    for (index, (name, site)) in coverage.decisions.iter().enumerate() {
        reading.progress.report(index, coverage.decisions.len())?;
        margin.entry(site.line).or_default().extend(site.label.is_none().then(|| name.clone()));
        let has_table = site.conditions.len() <= MAX_CONDITIONS && rows < MOST_TABLE_ROWS;
        rows += if has_table { weighted_rows(site.conditions.len()) } else { 0 };
        studies.push(coverage.logic(index, variant).map(|logic| {
            let labels = coverage
                .cases(index, &logic)
                .into_values()
                .map(|tests| words::chain(tests.iter().map(|&test| &code.tests[test].name), ", "));
            Study::new(name, &site.text, &site.conditions, variant, labels.collect(), |variant| {
                let logic = logic.under(variant);
                let cases = coverage.cases(index, &logic).into_keys().collect();
                mcdc::Reading::new(logic, cases, has_table)
            })
        }));
    }
    Ok(Box::new(Covered { code, coverage, variant, studies, margin }))
}

/// A truth table's rows, weighted where the search for the fewest tests costs more than the table.
fn weighted_rows(conditions: usize) -> usize {
    let rows = 1 << conditions;
    if conditions <= MAX_CONDITIONS_FOR_SUITES { rows.max(rows * rows / 32) } else { rows }
}

/// Whether the test or decision at this index is only counted in the totals. The file may ask for it by name.
fn is_summed_up(sheet: &Sheet, index: usize, name: &str) -> bool {
    !sheet.narrates() || index >= MOST_EXPLAINED && !sheet.asks_about(&[name])
}

impl Covered {
    /// The listing with each decision's name beside it.
    fn named_listing(&self, focus: Option<usize>, annotate: impl Fn(&mut CodeLine)) -> Figure {
        let listing = self.code.listing(focus.unwrap_or(0), |line| {
            line.note =
                Cell::new(words::join(self.margin.get(&line.number).into_iter().flatten(), " "), Role::Muted);
            line.is_focus = focus == Some(line.number);
            annotate(line);
        });
        Figure::new("Code", listing)
    }

    fn tests_figure(&self, focus: Option<usize>) -> Figure {
        Figure::new("Tests", tests_table(&self.code.tests, focus, &[], |_| vec![]))
    }
}

impl Problem for Covered {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let lead = format!(
                "How thoroughly {} exercise this code? Each criterion counts something else: statements, \
                 branches, or the conditions inside a decision.",
                if self.code.tests.len() == 1 {
                    "does this test".into()
                } else {
                    format!("do these {}", count(self.code.tests.len(), "test"))
                }
            );
            Step::new("The problem")
                .lead(lead)
                .figures([self.named_listing(None, |_| {}), self.tests_figure(None)])
        });
        let statements = self.ask_statements(sheet);
        self.ask_decisions(sheet, &statements);
        sheet.knobs(|| std::iter::once(variant_knob(self.variant)).chain(self.code.knobs()));
    }

    /// The tests take different paths and both branches of a compound decision, yet miss MC/DC.
    fn is_instructive(&self) -> bool {
        let traces = &self.coverage.traces;
        let is_short_of_mcdc =
            |study: &Study| study.conditions.len() > 1 && study.has_both_outcomes() && !study.is_adequate();
        let are_brief =
            traces.iter().all(|trace| !trace.has_more_events && trace.result.ending != Ending::TimedOut);
        are_brief
            && are_distinct(traces.iter().map(|trace| &trace.executed))
            && self.studies.iter().flatten().any(is_short_of_mcdc)
    }

    /// A test that fails shows a bug of the author's, so it stays.
    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let vary = |(test, trace): (&Test, &Trace)| {
            let (varied, ending) = inputs::agreed_test(
                inputs::perturb(&test.written.call, &self.code.text, dice),
                &[&self.code.module],
            )?;
            let expected = if test.written.expected == Expected::Anything {
                Expected::Anything
            } else {
                varied.expected
            };
            (trace.result.passes && ending == trace.result.ending).then(|| {
                Edit::set(key!["tests", test.name], WrittenTest { call: varied.call, expected }.to_string())
            })
        };
        self.code.tests.iter().zip(&self.coverage.traces).filter_map(vary).collect()
    }
}

fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let program = Program::random(dice, difficulty, style);
    let Some(tests) = draft_tests(&program, difficulty.pick(2, 2 + style / 24 % 2, 3), dice) else {
        return String::new();
    };
    format!(
        "\nmcdc = \"unique-cause\"  # or \"masking\", or \"short-circuit\"\nmax_steps = 10000\n\n# \
         Statements are named by their lines, unless some have labels such as `S2: x = 1`.\ncode = \
         '''\n{}'''\n\n# A call, and after -> what it should return.\n[tests]\n{}",
        program.code,
        numbered_lines("T", tests)
    )
}

/// A few tests, unless some statement of the program looks unreachable.
fn draft_tests(program: &Program, wanted: usize, dice: &mut Dice) -> Option<Vec<String>> {
    let module = suite::parse(&program.code).ok()?;
    let sample: Vec<Test> = (0..24)
        .map(|_| Test { name: String::new(), written: WrittenTest::read(&program.call(dice), "") })
        .collect();
    let coverage = Coverage::measure(&module, &sample, &Runner::new(10_000, &Default::default())).ok()?;
    let is_alive = (0..coverage.decisions.len())
        .all(|decision| coverage.branches(decision).iter().all(|tests| !tests.is_empty()));
    let mut paths = HashSet::new();
    let distinct = sample.iter().zip(&coverage.traces).filter(|(_, trace)| paths.insert(&trace.executed));
    let tests: Vec<String> = distinct
        .take(wanted)
        .map(|(test, trace)| format!("{} -> {}", test.written.call, trace.result.returns))
        .collect();
    (is_alive && tests.len() == wanted).then_some(tests)
}
