//! A Python program with its tests, as every kind with `code` reads, shows and varies it.

pub mod branching;
pub mod edits;
pub mod inputs;
mod listings;
pub mod programs;
pub mod solving;
pub mod variables;

pub use listings::{MOST_IN_FULL, MOST_LINES, diff, highlight, listing};

use super::{distinct_names, first_rows, tick};
use crate::base::words::shorten;
use crate::key;
use crate::lesson::figure::{Cell, CodeLine, Figure, Listing, Row, Table};
use crate::lesson::knob::{Control, Knob};
use crate::notation::call::{Expected, WrittenTest};
use crate::notation::fault::Fault;
use crate::python::{self, Module, Refusal};
use crate::testing::suite::{DEFAULT_MAX_STEPS, Ending, MOST_STEPS, Runner, Test, TestResult, Trouble};
use crate::topics::Reading;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_CHARACTERS: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub struct CodeKeys {
    /// Python. Lines count from 1 here, and the last function is the entry point.
    code: String,
    /// Calls, each with an optional expected value: "fee(5) -> 0" or "fee(-1) -> raises ValueError".
    #[serde(default)]
    tests: IndexMap<String, String>,
    /// How many steps a call may take. The default is 10,000,000.
    max_steps: Option<u64>,
}

/// The keys of a kind that may have no code.
pub fn optional_keys() -> schemars::Schema {
    let mut schema = crate::notation::document::schema_of::<CodeKeys>();
    schema.remove("required");
    schema
}

pub struct Code {
    pub text: String,
    pub module: Module,
    pub tests: Vec<Test>,
    pub max_steps: u64,
    /// Each line, highlighted.
    lines: Vec<Cell>,
}

impl Code {
    pub fn read(reading: &Reading) -> Result<Self, Fault> {
        let none = || {
            Fault::new("there are no tests", "add calls under [tests], such as T1 = \"f(1) -> 2\"")
                .at(key!["tests"])
        };
        Some(Self::read_untested(reading)?).filter(|code| !code.tests.is_empty()).ok_or_else(none)
    }

    /// The same, for a kind that can do without tests.
    pub fn read_untested(reading: &Reading) -> Result<Self, Fault> {
        let keys: CodeKeys = reading.document.read()?;
        let listing = python::Listing::new(&keys.code).map_err(refused)?;
        if python::tokens(listing.text()).into_iter().all(|token| &listing.text()[token.span] != "def") {
            return Err(Fault::new(
                "the code defines no function",
                "wrap it in one, starting with a line such as `def f(x):`",
            )
            .at(key!["code"]));
        }
        let module = Module::parse(&listing).map_err(refused)?;
        let max_steps = keys.max_steps.unwrap_or(DEFAULT_MAX_STEPS);
        if !(1..=MOST_STEPS).contains(&max_steps) {
            return Err(Fault::new(
                format!("`max_steps` is {max_steps}"),
                format!("give a number from 1 to {MOST_STEPS}"),
            )
            .at(key!["max_steps"]));
        }
        let mut code = Self {
            lines: highlight(listing.text(), &[]),
            text: listing.text().into(),
            module,
            tests: vec![],
            max_steps,
        };
        code.tests = code.read_tests(&keys.tests).map_err(|fault| fault.at(key!["tests"]))?;
        Ok(code)
    }

    pub fn read_tests(&self, written: &IndexMap<String, String>) -> Result<Vec<Test>, Fault> {
        distinct_names(written.keys())?;
        let entry_point = self.module.functions.last().map_or("", String::as_str);
        let test = |(name, text): (&String, &String)| {
            let written = WrittenTest::read(text, entry_point);
            match self.module.expression(&written.call) {
                Ok(_) if written.call.contains('(') => Ok(Test { name: name.clone(), written }),
                Ok(_) => Err(Fault::new(
                    format!("test {name} calls nothing"),
                    format!("write a call, such as {entry_point}({})", written.call),
                )),
                Err(refusal) => Err(Fault::new(format!("in test {name}, {}", refusal.cause), refusal.remedy)),
            }
            .map_err(|fault| fault.at(key![name]))
        };
        written.iter().map(test).collect()
    }

    pub fn runner(&self, reading: &Reading) -> Runner {
        Runner::new(self.max_steps, reading.progress)
    }

    /// The listing, around the line `near` if it is long. `annotate` fills in each line's margin, and
    /// may narrow a long listing further by putting lines in focus.
    pub fn listing(&self, near: usize, annotate: impl Fn(&mut CodeLine)) -> Listing {
        listing(&self.lines, near, annotate)
    }

    /// The same, with no more than `most` lines.
    pub fn excerpt(&self, near: usize, most: usize, annotate: impl Fn(&mut CodeLine)) -> Listing {
        listings::excerpt(&self.lines, near, most, annotate)
    }

    /// A line, highlighted. Lines count from 1.
    pub fn line(&self, number: usize) -> Option<&Cell> {
        self.lines.get(number.checked_sub(1)?)
    }

    pub fn figure(&self) -> Figure {
        Figure::new("Code", self.listing(0, |_| {}))
    }

    pub fn knobs(&self) -> Vec<Knob> {
        let tests: Vec<(String, String)> = self
            .tests
            .iter()
            .take(super::MOST_SHOWN)
            .map(|test| (test.name.clone(), test.written.to_string()))
            .collect();
        std::iter::once(Knob::new("Code", key!["code"], Control::Block(self.text.clone())))
            .chain(Knob::entries("test", "tests", "T", &tests))
            .map(Knob::given)
            .collect()
    }
}

pub fn refused(refusal: Refusal) -> Fault {
    Fault::new(format!("on line {} of the code, {}", refusal.line, refusal.cause), refusal.remedy)
        .at(key!["code"])
        .on_line(refusal.line)
}

/// `table` is the key of the tests that were running.
pub fn troubled(trouble: Trouble, table: &str) -> Fault {
    match trouble {
        Trouble::Code(refusal) => refused(refusal),
        Trouble::Test { name, cause, remedy } => {
            Fault::new(format!("in test {name}, {cause}"), remedy).at(key![table, name])
        }
        Trouble::OverBudget => Fault::new(
            "the tests together take too many steps",
            "set a lower `max_steps`, or use fewer tests that never end or that build huge values",
        )
        .at(key![table]),
        Trouble::Cancelled => crate::base::work::Cancelled.into(),
    }
}

pub fn brief(text: &str) -> String {
    shorten(text, MOST_CHARACTERS)
}

/// The tests with what each expects, and with the cells that `outcome` gives for each.
pub fn tests_table(
    tests: &[Test],
    focus: Option<usize>,
    headings: &[&str],
    outcome: impl Fn(usize) -> Vec<Cell>,
) -> Table {
    let expects = tests.iter().any(|test| test.written.expected != Expected::Anything);
    let row = |(index, test): (usize, &Test)| {
        let expected = expects.then(|| brief(&test.written.expected.to_string()));
        Row::new(
            [test.name.clone(), brief(&test.written.call)]
                .into_iter()
                .chain(expected)
                .map(Cell::from)
                .chain(outcome(index)),
        )
        .focus(focus == Some(index))
    };
    let header = ["", "call"].into_iter().chain(expects.then_some("want")).chain(headings.iter().copied());
    Table::new(header, first_rows(tests.iter().enumerate().map(row)))
}

/// What a test gave, and whether it passed.
pub fn result_cells(result: &TestResult) -> Vec<Cell> {
    vec![brief(&result.returns).into(), tick(result.passes)]
}

/// `T2 returns 10, but expects 0, so it fails.`
pub fn verdict(test: &Test, result: &TestResult) -> String {
    let ending = match result.ending {
        Ending::Returned => format!("returns {}", brief(&result.returns)),
        Ending::Raised if result.message.is_empty() => result.returns.clone(),
        Ending::Raised => format!("{} ({})", result.returns, brief(&result.message)),
        Ending::TimedOut => "runs out of steps".into(),
    };
    let judgement = match (&test.written.expected, result.passes) {
        (Expected::Anything, true) => String::new(),
        (Expected::Anything, false) => ", so it fails".into(),
        (_, true) => ", as it should".into(),
        (expected, false) => format!(", but the test expects {}, so it fails", brief(&expected.to_string())),
    };
    let printed = if result.printed.is_empty() {
        String::new()
    } else {
        format!(" prints “{}” and", brief(&result.printed.trim_end().replace('\n', " / ")))
    };
    format!("{}{printed} {ending}{judgement}.", brief(&test.written.call))
}
