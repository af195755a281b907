//! The function under test, and how it fares on each suite.

use super::Input;
use super::line::representatives;
use crate::base::words::{join, suggest};
use crate::key;
use crate::notation::call::{Expected, WrittenTest, split_outside_brackets};
use crate::notation::fault::Fault;
use crate::testing::domain::definition;
use crate::testing::partition::{FARTHEST, boundary_values, set_of, with_neighbours};
use crate::testing::suite::{Ending, Test, TestResult};
use crate::topics::Reading;
use crate::topics::shared::code::{Code, troubled};

/// Each costs a call of the function and one of the reference.
const MOST_VALUES: usize = 10_000;

crate::named_choices! {
    Suite { Representatives "representatives" Boundaries "boundary_values" ThreeValue "three_value_boundaries" }
}

pub struct Subject {
    pub code: Code,
    pub function: String,
    pub reference: Option<String>,
    /// The file's tests, and then any that the reference gave.
    pub trials: Vec<Trial>,
}

pub struct Trial {
    pub test: Test,
    pub result: TestResult,
    /// The value of each input, where the call gives a plain integer.
    pub values: Vec<Option<i64>>,
    pub suites: Vec<Suite>,
}

impl Suite {
    pub fn values(self, input: &Input) -> Vec<i64> {
        match self {
            Self::Representatives => representatives(&input.classes),
            Self::Boundaries => boundary_values(&input.classes),
            Self::ThreeValue => with_neighbours(&boundary_values(&input.classes)),
        }
    }
}

impl Subject {
    pub fn read(reading: &Reading, inputs: &[Input], reference: Option<&str>) -> Result<Self, Fault> {
        let code = if reference.is_some() { Code::read_untested(reading) } else { Code::read(reading) }?;
        let functions = || code.module.functions.iter().map(String::as_str);
        if let Some(name) = reference.filter(|name| definition(&code.module, name).is_none()) {
            return Err(Fault::new(
                format!("the code defines no function `{name}`"),
                suggest(name, functions()),
            )
            .at(key!["reference"]));
        }
        let called = code.tests.first().and_then(|test| test.written.call.split('(').next()).map(str::trim);
        let function = called
            .into_iter()
            .chain(functions().rev())
            .filter(|&name| Some(name) != reference)
            .find_map(|name| definition(&code.module, name));
        let function = function.ok_or_else(|| {
            Fault::new("the code has no function to test", "define it beside the reference").at(key!["code"])
        })?;
        let parameters = &function.locals[..function.defaults.len()];
        let places = places(inputs, &function.name, parameters)?;
        let results = code
            .runner(reading)
            .run_all(&code.module, &code.tests)
            .map_err(|trouble| troubled(trouble, "tests"))?;
        let ends: Vec<[Vec<i64>; 2]> = inputs
            .iter()
            .map(|input| [Suite::Boundaries, Suite::ThreeValue].map(|suite| suite.values(input)))
            .collect();
        let trial = |(test, result): (&Test, TestResult)| {
            let values: Vec<Option<i64>> = places
                .iter()
                .map(|&place| argument(&test.written.call, &function.name, &parameters[place], place))
                .collect();
            let is_among = |which: usize| {
                values
                    .iter()
                    .zip(&ends)
                    .any(|(value, ends)| value.is_some_and(|value| ends[which].binary_search(&value).is_ok()))
            };
            let belongs = [!is_among(1) && values.iter().all(Option::is_some), is_among(0), is_among(1)];
            let suites = Suite::ALL
                .iter()
                .copied()
                .filter(|&suite| belongs[suite as usize] && reference.is_none())
                .collect();
            Trial { test: test.clone(), result, values, suites }
        };
        let trials = code.tests.iter().zip(results).map(trial).collect();
        let missing = (0..parameters.len())
            .find(|place| !places.contains(place) && function.defaults[*place].is_none());
        if let Some(place) = missing.filter(|_| reference.is_some()) {
            let cause = format!("the suites have no value for the parameter {}", parameters[place]);
            return Err(Fault::new(cause, "add it to `inputs`, or give it a default").at(key!["inputs"]));
        }
        let mut order: Vec<usize> = (0..inputs.len()).collect();
        order.sort_by_key(|&input| places[input]);
        // An argument needs its name once a parameter before it has been passed over.
        let prefix = |(position, &input): (usize, &usize)| {
            (
                input,
                if places[input] == position && position < function.positional {
                    String::new()
                } else {
                    format!("{}=", parameters[places[input]])
                },
            )
        };
        let arguments: Vec<(usize, String)> = order.iter().enumerate().map(prefix).collect();
        let mut subject =
            Self { function: function.name.clone(), reference: reference.map(Into::into), trials, code };
        if let Some(reference) = reference {
            subject.add_suites(reading, inputs, reference, &arguments)?;
        }
        Ok(subject)
    }

    /// One input moves at a time, while the others stay in the middle of their first valid classes.
    fn add_suites(
        &mut self,
        reading: &Reading,
        inputs: &[Input],
        reference: &str,
        arguments: &[(usize, String)],
    ) -> Result<(), Fault> {
        let values = |input: &Input| Suite::ThreeValue.values(input).len() + input.classes.len();
        if inputs.iter().map(values).sum::<usize>() > MOST_VALUES {
            let cause = format!("the suites have more than {MOST_VALUES} values to run");
            return Err(Fault::new(cause, "use fewer classes, or tests in place of the reference")
                .at(key!["reference"]));
        }
        let resting: Vec<i64> = inputs.iter().map(|input| input.classes[1].representative()).collect();
        let mut points: std::collections::BTreeMap<Vec<i64>, Vec<Suite>> = Default::default();
        for (&suite, (index, input)) in
            Suite::ALL.iter().flat_map(|suite| inputs.iter().enumerate().map(move |input| (suite, input)))
        {
            for value in suite.values(input) {
                points
                    .entry([&resting[..index], &[value], &resting[index + 1..]].concat())
                    .or_default()
                    .push(suite);
            }
        }
        let call = |function: &str, point: &[i64]| {
            format!(
                "{function}({})",
                join(arguments.iter().map(|(input, prefix)| format!("{prefix}{}", point[*input])), ", ")
            )
        };
        let (runner, module) = (self.code.runner(reading), &self.code.module);
        let run =
            |tests: &[Test]| runner.run_all(module, tests).map_err(|trouble| troubled(trouble, "reference"));
        let asking = |point: &Vec<i64>| Test {
            name: call(reference, point),
            written: WrittenTest { call: call(reference, point), expected: Expected::Anything },
        };
        let answers = run(&points.keys().map(asking).collect::<Vec<_>>())?;
        let mut tests = vec![];
        for (point, answer) in points.keys().zip(answers) {
            if answer.ending == Ending::TimedOut {
                return Err(Fault::new(
                    format!("{} runs out of steps", call(reference, point)),
                    "give a reference that always ends",
                )
                .at(key!["reference"]));
            }
            tests.push(Test {
                name: String::new(),
                written: WrittenTest::read(
                    &format!("{} -> {}", call(&self.function, point), answer.returns),
                    "",
                ),
            });
        }
        let results = run(&tests)?;
        for (((point, suites), test), result) in points.into_iter().zip(tests).zip(results) {
            self.trials.push(Trial { test, result, values: point.into_iter().map(Some).collect(), suites });
        }
        Ok(())
    }

    pub fn trials_of(&self, suite: Suite) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(move |trial| trial.suites.contains(&suite))
    }

    /// Whether a suite has all its values around the splits, so that a reader can do without its tests.
    pub fn is_whole(&self, suite: Suite, inputs: &[Input]) -> bool {
        inputs.iter().enumerate().all(|(at, input)| {
            let tested = set_of(self.trials_of(suite).filter_map(|trial| trial.values[at]));
            let sides: Vec<i64> = input.splits.iter().flat_map(|&split| [split - 1, split]).collect();
            let wanted = if suite == Suite::ThreeValue { with_neighbours(&sides) } else { sides };
            wanted.iter().all(|value| tested.binary_search(value).is_ok())
        })
    }

    pub fn finds(&self, suite: Suite) -> bool {
        self.trials_of(suite).any(|trial| !trial.result.passes)
    }
}

/// Which parameter each input is: by name, or in order where no name matches.
fn places(inputs: &[Input], function: &str, parameters: &[String]) -> Result<Vec<usize>, Fault> {
    let named = |input: &Input| {
        let alike = parameters.iter().position(|name| name.eq_ignore_ascii_case(&input.name));
        parameters.iter().position(|name| *name == input.name).or(alike)
    };
    if parameters.len() == inputs.len() && inputs.iter().all(|input| named(input).is_none()) {
        return Ok((0..inputs.len()).collect());
    }
    let unknown = |name: &str| {
        let remedy = suggest(name, parameters.iter().map(String::as_str));
        Fault::new(format!("{name} is not a parameter of {function}"), remedy).at(key!["inputs", name])
    };
    inputs.iter().map(|input| named(input).ok_or_else(|| unknown(&input.name))).collect()
}

/// The integer that a call of the function gives a parameter, by its name or by its place.
fn argument(call: &str, function: &str, name: &str, place: usize) -> Option<i64> {
    let inside = call.trim().strip_prefix(function)?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    let arguments = split_outside_brackets(inside, &[","]);
    let named =
        arguments.iter().find_map(|argument| argument.split_once('=').filter(|(own, _)| own.trim() == name));
    let value =
        named.map(|(_, value)| value).or(arguments.get(place).copied())?.replace([' ', '_'], "").parse().ok();
    value.filter(|value: &i64| value.unsigned_abs() <= 2 * FARTHEST as u64)
}
