//! The steps before the first question, and what is usually asked after them.

use super::{Given, Graphed};
use crate::base::words::{agree, and, join, or};
use crate::lesson::figure::{Figure, Role};
use crate::lesson::{Sheet, Step};
use crate::testing::flow::Kind;
use crate::testing::graph::criteria::{Criterion, Feasibility};
use crate::testing::suite::Ending;
use crate::topics::shared::code::tests_table;

/// An exam does not ask for a longer list of paths.
const MOST_ASKED: usize = 20;

impl Given {
    pub(super) fn introduce(&self, sheet: &mut Sheet) {
        let Some(program) = &self.program else {
            sheet.open(|| {
                let lead = format!(
                    "A test path follows the edges from {} to {}, drawn in double brackets. Each criterion \
                     asks the test paths to tour certain paths.",
                    or(self.names.pick(&self.graph.initial)),
                    or(self.names.pick(&self.graph.finals))
                );
                let variables = (!self.variables.is_empty()).then(|| self.def_use_table());
                Step::new("The problem")
                    .lead(lead)
                    .figure(self.whole_graph())
                    .figures(self.tests_figure(None))
                    .figures(variables)
            });
            return self.explain_infeasible(sheet);
        };
        let (function, flow) = (&program.lines.function, &program.shown);
        sheet.open(|| {
            let tests = (!program.code.tests.is_empty())
                .then(|| Figure::new("Tests", tests_table(&program.code.tests, None, &[], |_| vec![])));
            Step::new("The problem")
                .lead(format!(
                    "The control-flow graph of {function} shows every way through it, and each test takes \
                     one path."
                ))
                .figure(program.whole_listing())
                .figure(self.whole_graph())
                .figures(tests.or(self.tests_figure(None)))
        });
        sheet.open(|| {
            let has = |kind: Kind| program.lines.nodes.iter().any(|node| node.kind == kind);
            let nodes = if program.blocks {
                "Lines that always run together make one node, named after the first"
            } else {
                "The def line and each statement are nodes"
            };
            let dead = &flow.dead_lines;
            let notes = [
                (has(Kind::Handler), "An exception follows ! to the first except line.".into()),
                (has(Kind::End), "The node end stands for leaving the function.".into()),
                (
                    !dead.is_empty(),
                    format!("No path leads to {} {}.", agree(dead.len(), "line", "lines"), and(dead)),
                ),
            ];
            let notes = notes
                .into_iter()
                .filter(|(is_so, _)| *is_so)
                .map(|(_, note): (_, String)| format!(" {note}"));
            Step::new("From code to graph")
                .figures(self.listing(&[], None).into_iter().chain(self.plain()))
                .say(format!(
                    "{nodes}. A decision leaves by T or F, and a loop leads back to its header. A path ends \
                     in double brackets.{}",
                    notes.collect::<String>()
                ))
        });
        let pathless = program
            .code
            .tests
            .iter()
            .zip(&program.traces)
            .filter(|(_, trace)| trace.is_whole && trace.paths.is_empty());
        for (test, trace) in pathless.take(3) {
            let is_endless = trace.result.ending == Ending::TimedOut;
            let why = if is_endless { "runs out of steps".into() } else { format!("never runs {function}") };
            sheet.omit_results(
                [format!("path.{}", test.name)],
                format!("{} {why}, so it has no test path.", test.name),
            );
        }
        if !self.variables.is_empty() {
            sheet.open(|| {
                Step::new("What each line does to the variables")
                    .figure(program.annotated_listing(None, |_| true))
                    .figures(self.plain())
                    .figure(self.def_use_table().spare())
                    .say(
                        "d defines a variable and k kills it. p is a use in a decision, and c a use in a \
                         computation.",
                    )
            });
        }
        self.explain_infeasible(sheet);
    }

    fn explain_infeasible(&self, sheet: &mut Sheet) {
        let feasibility = Feasibility::new(&self.graph, &[]);
        let stranded: Vec<usize> =
            self.graph.nodes().filter(|&node| !feasibility.is_on_a_test_path(node)).collect();
        if stranded.is_empty() && self.infeasible.is_empty() && self.solved().is_none() {
            return;
        }
        sheet.open(|| {
            let first = self.all_infeasible().find(|item| item[0] < self.names.len()).unwrap_or(&stranded);
            let known = (!self.infeasible.is_empty())
                .then(|| format!("No input takes {}.", self.paths(&self.infeasible)));
            let proved = self.solved().map(|(domain, found)| {
                let paths = if found.paths.is_empty() { "no path".into() } else { self.paths(&found.paths) };
                let rest =
                    if found.is_complete { "" } else { " There may be others that it could not settle." };
                format!("Where {}, the solver shows {paths} to be infeasible.{rest}", domain.describe())
            });
            let lost = (!stranded.is_empty())
                .then(|| format!("No test path goes through {}.", self.nodes(stranded.iter().copied())));
            Step::new("What is infeasible")
                .figures(self.listing(first, None).into_iter().chain(self.lit(first, Role::Bad)))
                .say(format!(
                    "{} A requirement that cannot be met without that is left out.",
                    join(known.into_iter().chain(proved).chain(lost), " ")
                ))
        });
    }
}

impl Graphed {
    /// What the file's keys suggest that it is about.
    pub(super) fn usual_questions(&self) -> Vec<String> {
        let (given, analysis) = (&self.given, &self.analysis);
        let is_short = |criterion: Criterion| {
            analysis
                .studies
                .iter()
                .find(|study| study.criterion == criterion && study.requirements.len() <= MOST_ASKED)
        };
        let mut ids: Vec<String> = (0..given.tests.len().min(3))
            .filter(|&test| given.has_path_result(test))
            .map(|test| given.path_id(test))
            .collect();
        let mut criteria = vec![];
        let bound = given.program.as_ref().and_then(|program| program.lines.path_count(program.loop_bound?));
        if !given.subpaths.is_empty() && !given.tests.is_empty() {
            ids.extend(given.tour_ids().take(MOST_ASKED).map(|(id, ..)| id));
        } else if given.program.is_none() && !analysis.du_pairs.is_empty() {
            for variable in given.variables.iter().take(4) {
                ids.push(format!("du_pairs.{}", variable.name));
                ids.extend(is_short(Criterion::AllDuPaths).map(|_| format!("du_paths.{}", variable.name)));
            }
            criteria.extend([Criterion::AllDefs, Criterion::AllUses, Criterion::AllDuPaths]);
        } else if analysis.comparisons.is_empty() {
            ids.push("cyclomatic_complexity".into());
            ids.extend(
                is_short(Criterion::EdgePair)
                    .filter(|_| given.program.is_none())
                    .map(|_| "edge_pairs".into()),
            );
            ids.extend(is_short(Criterion::PrimePath).map(|_| "prime_paths".into()));
            criteria.extend([Criterion::Edge, Criterion::EdgePair, Criterion::PrimePath]);
        }
        for study in criteria.into_iter().filter_map(is_short) {
            ids.extend(
                study
                    .tours
                    .as_ref()
                    .map(|_| "missed")
                    .or(study.suite.as_ref().map(|_| "suite"))
                    .map(|quantity| format!("{quantity}.{}", study.criterion)),
            );
        }
        ids.extend(bound.map(|_| "path_count".into()));
        ids.extend(analysis.comparisons.iter().map(|comparison| self.comparison_id("subsumes", comparison)));
        ids
    }
}
