//! `graph`: paths, tours, data flow and the coverage criteria on a graph, given or made from code.

mod analysis;
mod anomalies;
mod coverage;
mod data;
mod edges;
mod figures;
mod forms;
mod generate;
mod knobs;
mod load;
mod path_count;
mod primes;
mod program;
mod requirements;
mod structure;
mod subsumption;
mod suites;
mod summary;
mod takeaway;
mod test_paths;
mod tours;

use super::form::{Field, Style};
use super::shared::code::optional_keys;
use super::shared::code::variables::VariableKeys;
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::words::{and, join, shorten};
use crate::lesson::Sheet;
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::names::Names;
use crate::testing::domain::Domain;
use crate::testing::flow::Infeasible;
use crate::testing::graph::criteria::Criterion;
use crate::testing::graph::data::Variable;
use crate::testing::graph::touring::Touring;
use crate::testing::graph::{Digraph, Path};
use analysis::{Analysis, Lists};

pub const TOPIC: Topic = Topic {
    kind: "graph",
    name: "Graph coverage",
    about: "Prime paths, tours, data flow and coverage criteria, on a graph or on Python code",
    fields: &[
        Field::new("Edges", "edges", Style::Block, "1-2 2-3 3-2 2-4"),
        Field::new("Initial node", "initial", Style::Text, "1"),
        Field::new("Final nodes", "final", Style::Text, "4"),
        Field::new("Test paths, one a line", "paths", Style::Lines("t"), "1 2 4\n1 2 3 2 4"),
        Field::new("Subpaths to tour", "subpaths", Style::Lines("q"), "3 2 3"),
        Field::new("Definitions", "defs", Style::Lines("x"), "x = 1 3"),
        Field::new("Uses", "uses", Style::Lines("x"), "x = 3 4"),
        Field::new("Or Python code", "code", Style::Block, ""),
        Field::new("Its tests, one call a line", "tests", Style::Lines("T"), ""),
        Field::new("Touring", "touring", Style::Choice(Touring::NAMES), "direct"),
    ],
    keys: &[schema_of::<load::Keys>, optional_keys, schema_of::<VariableKeys>],
    load: load::load,
    draft: generate::draft,
};

/// A graph with more paths than this is summarised, and not worked path by path.
const MOST_BY_HAND: usize = 200;

/// The problem as the file gives it.
struct Given {
    graph: Digraph,
    names: Names,
    /// The nodes and then the variables, which data-flow requirements are written with.
    symbols: Names,
    variables: Vec<Variable>,
    test_names: Vec<String>,
    tests: Vec<Path>,
    subpaths: Vec<(String, Path)>,
    /// Paths, and data-flow requirements as symbols.
    infeasible: Vec<Path>,
    touring: Touring,
    compared: Vec<Criterion>,
    program: Option<program::Program>,
    /// In the order of the file, which is the order of named nodes too.
    written_edges: Vec<(usize, usize)>,
}

struct Graphed {
    given: Given,
    analysis: Analysis,
}

impl Given {
    /// `[1, 2, 3]`, for a sentence.
    fn path(&self, path: &[usize]) -> String {
        format!("[{}]", shorten(&join(self.symbols.pick(&path[..path.len().min(60)]), ", "), 66))
    }

    /// A few paths, and how many more there are.
    fn paths<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> String {
        let (mut paths, mut named) = (paths.into_iter(), Vec::<String>::new());
        while let Some(path) = (named.concat().len() < 50).then(|| paths.next()).flatten() {
            named.push(self.path(path));
        }
        let more = paths.count();
        and(named.into_iter().chain((more > 0).then(|| format!("{more} more"))))
    }

    fn nodes(&self, nodes: impl IntoIterator<Item = usize>) -> String {
        and(nodes.into_iter().map(|node| &self.names[node]))
    }

    /// What the solver was given, and what it found.
    fn solved(&self) -> Option<&(Domain, Infeasible)> {
        self.program.as_ref()?.solved.as_ref()
    }

    /// What the file calls infeasible, and what the solver has shown to be.
    fn all_infeasible(&self) -> impl Iterator<Item = &Path> {
        let proved = self.solved().into_iter().flat_map(|(_, found)| &found.paths);
        self.infeasible.iter().chain(proved.filter(|path| !self.infeasible.contains(path)))
    }

    /// Whether there are test paths to measure, even if none of them could be finished.
    fn is_measured(&self) -> bool {
        self.program.as_ref().map_or(!self.tests.is_empty(), |program| {
            !program.traces.is_empty() && program.traces.iter().all(|trace| trace.is_whole)
        })
    }
}

impl Problem for Graphed {
    fn teach(&self, sheet: &mut Sheet) {
        let (given, analysis) = (&self.given, &self.analysis);
        given.introduce(sheet);
        for (ids, reason) in &analysis.omissions {
            sheet.omit_results(ids.iter().cloned(), reason.clone());
        }
        let tests = given.ask_test_paths(sheet);
        given.ask_structure(sheet);
        let lists = Lists {
            edge_pairs: analysis.lists.edge_pairs.as_ref().map(|pairs| given.ask_edge_pairs(sheet, pairs)),
            primes: analysis
                .lists
                .primes
                .as_ref()
                .map(|primes| given.ask_primes(sheet, primes, &analysis.by_length)),
            du_paths: given.ask_data_flow(sheet, &analysis.du_pairs, analysis.lists.du_paths.as_deref()),
        };
        given.ask_tours(sheet, &tests);
        if let Some(program) = &given.program {
            given.ask_anomalies(sheet, program);
            given.ask_path_count(sheet, program);
        }
        for study in &analysis.studies {
            self.ask_coverage(sheet, study, &lists, &tests);
        }
        self.ask_subsumption(sheet);
        self.usual_questions().iter().for_each(|id| sheet.usually_ask(id));
        self.sum_up(sheet);
        sheet.knobs(|| given.knobs());
    }

    /// It can be worked by hand, and its tests fall short of something.
    fn is_instructive(&self) -> bool {
        let (given, analysis) = (&self.given, &self.analysis);
        let primes = analysis.lists.primes.as_ref().map_or(0, Vec::len);
        let du_paths = analysis.lists.du_paths.iter().flatten().map(Vec::len);
        let tours = given
            .subpaths
            .iter()
            .flat_map(|(_, part)| given.tests.iter().map(|path| Touring::between(path, part)));
        let is_indirect = |tour: Option<Touring>| tour.is_some_and(|tour| tour != Touring::Direct);
        let falls_short = analysis.studies.iter().any(|study| {
            study.criterion.is_data_flow() == (given.program.is_none() && !given.variables.is_empty())
                && study.tours.iter().flatten().any(Option::is_none)
        });
        (3..=if given.program.is_some() { 40 } else { 14 }).contains(&primes)
            && (given.program.is_some() || du_paths.into_iter().all(|count| (3..=9).contains(&count)))
            && (given.subpaths.is_empty() || tours.into_iter().any(is_indirect))
            && (given.tests.is_empty() || falls_short)
            && super::shared::are_distinct(&given.tests)
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        generate::vary(&self.given, dice, wording)
    }
}
