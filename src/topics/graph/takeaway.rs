//! The last step: what to remember of the things that the exercise asks about.

use super::Graphed;
use super::analysis::Study;
use crate::base::words::count;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::testing::graph::criteria::Criterion;
use crate::topics::shared::{first_rows, tick};

const MOST_POINTS: usize = 3;
const TOURS: &[&str] = &["tour"];
const ROUND_TRIPS: &[&str] = &["round_trips", "simple-round-trip", "complete-round-trip"];
const DATA_FLOW: &[&str] = &["du_pairs", "du_paths", "all-defs", "all-uses", "all-du-paths"];
const PRIMES: &[&str] = &["prime_paths", "prime-path", "simple_path_count"];

/// What a question may be about, and the point that it makes. The narrowest come first.
const POINTS: &[(&[&str], &str)] = &[
    (
        TOURS,
        "A direct tour keeps the subpath whole, a sidetrip keeps its edges, and a detour only its nodes.",
    ),
    (TOURS, "The looser kinds help when no input can take a requirement directly."),
    (ROUND_TRIPS, "A round trip is a prime path that ends where it began. A cycle gives one from each node."),
    (ROUND_TRIPS, "Round-trip coverage asks nothing of a node that is on no cycle."),
    (
        &["anomalies"],
        "An anomaly is a suspicious order of events on a path: a reason to look, not yet a fault.",
    ),
    (&["path_count"], "Decisions in a row multiply the paths, but only add to the edges."),
    (DATA_FLOW, "A definition reaches a use only along a path that does not define the variable again."),
    (
        &["all-defs", "all-uses", "all-du-paths"],
        "All-defs wants one use of each definition, all-uses every use, and all-du-paths every simple \
         way there.",
    ),
    (
        &["edge_pairs", "edge-pair"],
        "Tests can take every edge and still miss a pair: a way into a node, and then a way out.",
    ),
    (PRIMES, "A prime path is a simple path that lies inside no other: maximal, not longest."),
];

impl Graphed {
    pub(super) fn sum_up(&self, sheet: &mut Sheet) {
        if !sheet.narrates() {
            return;
        }
        let (given, points) = (&self.given, self.points(sheet));
        let figures: Vec<Figure> = match given.plain() {
            Some(graph) if !sheet.asks_about(Criterion::NAMES) => {
                let tests = given.tests_figure(None).filter(|_| sheet.asks_about(TOURS));
                given.listing(&[], None).into_iter().chain([graph]).chain(tests).collect()
            }
            graph => std::iter::once(self.criteria_figure()).chain(graph.map(Figure::spare)).collect(),
        };
        sheet.close(|| points.into_iter().fold(Step::new("What to remember").figures(figures), Step::point));
    }

    fn points(&self, sheet: &Sheet) -> Vec<String> {
        let (given, analysis) = (&self.given, &self.analysis);
        let mut points: Vec<String> = vec![];
        if sheet.asks_about(&["subsumes"]) {
            points.push("A criterion subsumes another if every suite that meets it meets the other.".into());
            points.push(self.hierarchy());
        }
        if given.all_infeasible().next().is_some() {
            points.push("A graph can have paths that no input takes. Leave out what needs them.".into());
        }
        let asked = POINTS.iter().filter(|(words, _)| sheet.asks_about(words));
        points.extend(asked.map(|(_, point)| point.to_string()));
        if let Some(primes) = analysis.lists.primes.as_ref().filter(|_| sheet.asks_about(PRIMES)) {
            points.push(format!(
                "Tests that tour the {} tour all {} simple ones.",
                count(primes.len(), "prime path"),
                analysis.by_length.iter().sum::<usize>()
            ));
        }
        if points.is_empty() {
            points.push(self.hierarchy());
        }
        points.truncate(MOST_POINTS);
        points
    }

    fn hierarchy(&self) -> String {
        let has_self_loop = self.given.graph.edges().any(|(from, to)| from == to);
        format!(
            "Prime paths subsume edges, and edges nodes. They subsume edge pairs where there is no \
             self-loop, and this graph has {}.",
            if has_self_loop { "one" } else { "none" }
        )
    }

    fn criteria_figure(&self) -> Figure {
        let (given, analysis) = (&self.given, &self.analysis);
        let row = |study: &Study| {
            let (all, number) = (study.requirements.len(), |number: usize| Cell::new(number, Role::Plain));
            let measured = study
                .tours
                .as_ref()
                .map(|tours| tours.iter().flatten().count())
                .map(|met| [number(met), tick(met == all)]);
            let suite = study.suite.as_ref().map_or(Cell::default(), |suite| number(suite.len()));
            Row::new(
                [study.criterion.name().into(), number(all), suite]
                    .into_iter()
                    .chain(measured.into_iter().flatten()),
            )
        };
        let header = ["criterion", "requires", "a suite"]
            .into_iter()
            .chain(given.is_measured().then_some(["met", ""]).into_iter().flatten());
        let table = Table::new(header, first_rows(analysis.studies.iter().map(row)));
        Figure::new("The criteria on this graph", table)
    }
}
