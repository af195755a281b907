//! The costly results, worked out once. One that costs too much is left out, with the reason.

use super::{Given, MOST_BY_HAND};
use crate::base::work::{Cancelled, Progress};
use crate::testing::flow::MOST_RECORDED;
use crate::testing::graph::criteria::{Criterion, Feasibility, Requirement, Tour, tours};
use crate::testing::graph::simple::{Census, MOST_SIMPLE_PATHS};
use crate::testing::graph::suites::{counterexample, suite};
use crate::testing::graph::touring::Touring;
use crate::testing::graph::{Budget, MOST_LISTED, Path, Stopped};

const MOST_STEPS: usize = 100_000_000;

/// The lists of paths that requirements are made from: the right ones, or a student's.
#[derive(Default)]
pub struct Lists {
    pub edge_pairs: Option<Vec<Path>>,
    pub primes: Option<Vec<Path>>,
    /// One list for each variable.
    pub du_paths: Option<Vec<Vec<Path>>>,
}

#[derive(Default)]
pub struct Analysis {
    pub lists: Lists,
    pub by_length: Vec<usize>,
    pub du_pairs: Vec<Vec<Path>>,
    pub studies: Vec<Study>,
    pub comparisons: Vec<Comparison>,
    /// Result ids, and why they are left out.
    pub omissions: Vec<(Vec<String>, String)>,
}

/// One criterion on this graph.
pub struct Study {
    pub criterion: Criterion,
    pub requirements: Vec<Requirement>,
    pub infeasible: usize,
    pub suite: Option<Vec<Path>>,
    /// How each requirement is met, where there are test paths.
    pub tours: Option<Vec<Option<Tour>>>,
}

pub struct Comparison {
    /// Indices of studies.
    pub met: usize,
    pub missed: usize,
    /// Test paths, and the requirement that they miss.
    pub counterexample: Option<(Vec<Path>, usize)>,
}

impl Lists {
    pub fn for_criterion(&self, criterion: Criterion) -> Option<Vec<&[Path]>> {
        Some(match criterion {
            Criterion::Node | Criterion::Edge => vec![],
            Criterion::EdgePair => vec![self.edge_pairs.as_deref()?],
            _ if criterion.is_data_flow() => self.du_paths.as_ref()?.iter().map(Vec::as_slice).collect(),
            _ => vec![self.primes.as_deref()?],
        })
    }
}

impl Given {
    /// A requirement as answers write it: its nodes, after its variable where they are not a path.
    pub(super) fn key(&self, criterion: Criterion, requirement: &Requirement) -> Path {
        let variable = requirement.variable.filter(|_| criterion != Criterion::AllDuPaths);
        let symbol = variable.and_then(|index| self.symbols.find(&self.variables[index].name));
        symbol.into_iter().chain(requirement.nodes.iter().copied()).collect()
    }

    fn infeasible_paths(&self) -> Vec<Path> {
        self.all_infeasible().filter(|item| item[0] < self.names.len()).cloned().collect()
    }

    /// The feasible requirements, and how many others there are.
    pub(super) fn requirements(&self, criterion: Criterion, lists: &[&[Path]]) -> (Vec<Requirement>, usize) {
        let mut requirements = criterion.requirements(&self.graph, lists);
        let (all, known) = (requirements.len(), self.infeasible_paths());
        Feasibility::new(&self.graph, &known).prune(&mut requirements, criterion.touring(self.touring));
        let excused: std::collections::HashSet<&Path> =
            self.infeasible.iter().filter(|item| item[0] >= self.names.len()).collect();
        requirements
            .retain(|requirement| excused.is_empty() || !excused.contains(&self.key(criterion, requirement)));
        let left_out = all - requirements.len();
        (requirements, left_out)
    }

    pub(super) fn measure(
        &self,
        requirements: &[Requirement],
        tests: &[Path],
        touring: Touring,
        progress: &Progress,
    ) -> Result<Vec<Option<Tour>>, Stopped> {
        tours(
            &self.graph,
            &self.variables,
            requirements,
            tests,
            touring,
            &mut Budget::new(MOST_STEPS, progress),
        )
    }
}

impl Analysis {
    pub fn of(given: &Given, progress: &Progress) -> Result<Self, Cancelled> {
        let mut this = Self::default();
        this.list(given, progress)?;
        if given.program.iter().flat_map(|program| &program.traces).any(|trace| !trace.is_whole) {
            let reason = format!(
                "Coverage is left out: the tests pass over {MOST_RECORDED} nodes, or leave several calls of \
                 a generator open."
            );
            this.omissions.push((vec!["missed".into(), "satisfied".into()], reason));
        }
        for (done, &criterion) in Criterion::ALL.iter().enumerate() {
            progress.report(done + 1, Criterion::ALL.len() + 1)?;
            let study = this.study(given, criterion, progress)?;
            this.studies.extend(study);
        }
        this.compare(given, progress)?;
        Ok(this)
    }

    fn within_limits<T>(
        &mut self,
        result: Result<T, Stopped>,
        ids: &[&str],
        reason: &str,
    ) -> Result<Option<T>, Cancelled> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Stopped::Cancelled) => return Err(Cancelled),
            Err(Stopped::TooLarge) => {
                self.omissions.push((ids.iter().map(ToString::to_string).collect(), reason.into()))
            }
        }
        Ok(None)
    }

    fn list(&mut self, given: &Given, progress: &Progress) -> Result<(), Cancelled> {
        let graph = &given.graph;
        let reason = "There are too many edge pairs to list, so they are left out.";
        self.lists.edge_pairs = self.within_limits(graph.edge_pairs(), &["edge_pairs"], reason)?;
        let reason = format!(
            "Prime paths and round trips are left out: there are over {MOST_SIMPLE_PATHS} simple paths, or over \
             {MOST_LISTED} nodes in the prime ones."
        );
        let census = self.within_limits(
            Census::of(graph, progress),
            &["simple_path_count", "prime_paths", "round_trips"],
            &reason,
        )?;
        if let Some(census) = census {
            (self.by_length, self.lists.primes) = (census.by_length, Some(census.primes));
        }
        if given.variables.is_empty() {
            return Ok(());
        }
        let (mut steps, mut room) = (Budget::new(MOST_STEPS, progress), Budget::new(MOST_LISTED, progress));
        let size = graph.next.len() + graph.edges().count();
        let pairs = given.variables.iter().map(|variable| {
            steps.spend((variable.defs.len() + 1) * size)?;
            let pairs = variable.du_pairs(graph);
            room.spend(2 * pairs.len()).map(|()| pairs)
        });
        let reason = "There are too many definitions and uses to follow, so data flow is left out.";
        let Some(pairs) = self.within_limits(pairs.collect(), &["du_pairs", "du_paths"], reason)? else {
            return Ok(());
        };
        let paths = given.variables.iter().map(|variable| variable.du_paths(graph, &mut steps, &mut room));
        let reason = "There are too many du-paths to list, so they and the data-flow criteria are left out.";
        (self.du_pairs, self.lists.du_paths) =
            (pairs, self.within_limits(paths.collect(), &["du_paths"], reason)?);
        Ok(())
    }

    fn study(
        &mut self,
        given: &Given,
        criterion: Criterion,
        progress: &Progress,
    ) -> Result<Option<Study>, Cancelled> {
        let Some(lists) = self.lists.for_criterion(criterion) else { return Ok(None) };
        let ((requirements, infeasible), known) =
            (given.requirements(criterion, &lists), given.infeasible_paths());
        let made = suite(
            &Feasibility::new(&given.graph, &known),
            &requirements,
            &mut Budget::new(MOST_STEPS, progress),
        );
        let reason = format!("A suite for {criterion} coverage is too long to list.");
        let suite = self.within_limits(made, &[&format!("suite.{criterion}")], &reason)?;
        let measured = given
            .is_measured()
            .then(|| given.measure(&requirements, &given.tests, criterion.touring(given.touring), progress));
        let reason =
            format!("There are too many sidetrips or detours to try, so {criterion} coverage is left out.");
        let ids = [format!("missed.{criterion}"), format!("satisfied.{criterion}")];
        let tours = self.within_limits(measured.transpose(), &[&ids[0], &ids[1]], &reason)?.flatten();
        Ok(Some(Study { criterion, requirements, infeasible, suite, tours }))
    }

    fn compare(&mut self, given: &Given, progress: &Progress) -> Result<(), Cancelled> {
        let mut budget = Budget::new(MOST_STEPS, progress);
        for (&one, &other) in given
            .compared
            .iter()
            .flat_map(|one| given.compared.iter().map(move |other| (one, other)))
            .filter(|(one, other)| one != other)
        {
            let small = |criterion| {
                self.studies.iter().position(|study| {
                    study.criterion == criterion && study.requirements.len() <= 5 * MOST_BY_HAND
                })
            };
            let comparison =
                small(one).zip(small(other)).ok_or(Stopped::TooLarge).and_then(|(met, missed)| {
                    let (first, second) =
                        (&self.studies[met].requirements, &self.studies[missed].requirements);
                    Ok(Comparison {
                        met,
                        missed,
                        counterexample: counterexample(&given.graph, first, second, &mut budget)?,
                    })
                });
            let reason = "Some criteria have too many requirements here to be compared.";
            let comparison = self.within_limits(comparison, &[&format!("subsumes.{one}.{other}")], reason)?;
            self.comparisons.extend(comparison);
        }
        Ok(())
    }
}
