//! The path that each test takes through the code.

use super::Given;
use crate::base::words::count;
use crate::lesson::figure::Role;
use crate::lesson::forms::Order;
use crate::lesson::{Sheet, Step};
use crate::testing::graph::Path;
use crate::topics::shared::code::{brief, verdict};
use indexmap::IndexSet;

/// Only so many test paths are results of their own, and only so long ones.
const MOST_PATHS: usize = 50;
const LONGEST_PATH: usize = 1000;

impl Given {
    pub(super) fn has_path_result(&self, test: usize) -> bool {
        self.program.as_ref().is_some_and(|program| !program.has_written_paths)
            && test < MOST_PATHS
            && self.tests[test].len() <= LONGEST_PATH
    }

    pub(super) fn path_id(&self, test: usize) -> String {
        format!("path.{}", self.test_names[test])
    }

    /// The test paths to go on with.
    pub(super) fn ask_test_paths(&self, sheet: &mut Sheet) -> Vec<Path> {
        let mut tests = self.tests.clone();
        let Some(program) = &self.program else { return tests };
        let calls = program
            .code
            .tests
            .iter()
            .zip(&program.traces)
            .flat_map(|(test, trace)| (0..trace.paths.len()).map(move |call| (test, trace, call)));
        for (index, (test, trace, call)) in
            calls.enumerate().filter(|(index, _)| self.has_path_result(*index))
        {
            let (id, name, model, function) =
                (self.path_id(index), &self.test_names[index], &self.tests[index], &program.lines.function);
            let what = match call {
                0 => format!("{name}, {},", brief(&test.written.call)),
                _ => format!("{name}, the next call of {function} in {} to go another way,", test.name),
            };
            tests[index] = sheet.ask(&id, Order::separated(&self.names, " "), model.clone(), |ask| {
                let once: IndexSet<usize> = model.iter().copied().collect();
                ask.label(format!("Path of {name}"))
                    .prompt(format!("Which path does {what} take through {function}?"))
                    .hint("Run the code by hand, and write down each node as you come to it.")
                    .hint(
                        "The path starts at the def line. A loop's header comes before every turn, and once \
                         more to leave.",
                    )
                    .hint(format!(
                        "It has {}, and starts {}.",
                        count(model.len(), "node"),
                        self.path(&model[..model.len().div_ceil(2).min(6)])
                    ))
                    .mistake(
                        "entry-left-out",
                        if model.len() > 1 { model[1..].to_vec() } else { model.clone() },
                        "A test path starts at the initial node, which is the def line.",
                    )
                    .mistake(
                        "repeats-left-out",
                        once.into_iter().collect(),
                        "A path lists a node each time that it is visited.",
                    )
                    .admit(|path| self.graph.is_path(path))
            });
            let path = &tests[index];
            sheet.explain(&id, || {
                let ending = match self.graph.is_test_path(path) {
                    true => "",
                    false => " An exception cuts the path short; what it tours until then still counts.",
                };
                Step::new(format!("The path of {name}"))
                    .figures(self.listing(path, Some(&id)).into_iter().chain(self.lit_after(
                        path,
                        Role::Focus,
                        &id,
                    )))
                    .say(match call {
                        0 => format!("{}{ending}", verdict(test, &trace.result)),
                        _ => format!(
                            "{} calls {function} again. Each call is a test path of its own.{ending}",
                            test.name
                        ),
                    })
            });
        }
        tests
    }
}
