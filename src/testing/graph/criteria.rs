//! The coverage criteria: what each requires, and which requirements a set of test paths meets.

use super::data::Variable;
use super::matcher::Matcher;
use super::touring::Touring;
use super::{Budget, Digraph, Path, Stopped, Ways, is_cycle};
use std::collections::BTreeMap;

crate::named_choices! {
    Criterion {
        Node "node" Edge "edge" EdgePair "edge-pair" PrimePath "prime-path"
        SimpleRoundTrip "simple-round-trip" CompleteRoundTrip "complete-round-trip"
        AllDefs "all-defs" AllUses "all-uses" AllDuPaths "all-du-paths"
    }
}

/// Something that a criterion asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Requirement {
    /// The variable whose value must get through, by its index.
    pub variable: Option<usize>,
    /// What it is known by: a path, a node, a definition, or a definition and a use.
    pub nodes: Vec<usize>,
    /// Touring any one of these meets it.
    pub options: Vec<Path>,
}

impl Criterion {
    pub fn is_data_flow(self) -> bool {
        matches!(self, Self::AllDefs | Self::AllUses | Self::AllDuPaths)
    }

    /// Nodes and edges are always toured directly.
    pub fn touring(self, allowed: Touring) -> Touring {
        if matches!(self, Self::Node | Self::Edge) { Touring::Direct } else { allowed }
    }

    /// Whether meeting this criterion meets the other in every graph. Prime paths miss the edge
    /// pair that takes a self-loop twice.
    pub fn always_subsumes(self, other: Self) -> bool {
        use Criterion::*;
        self == other
            || matches!(
                (self, other),
                (Edge, Node)
                    | (EdgePair, Node | Edge)
                    | (
                        PrimePath,
                        Node | Edge | SimpleRoundTrip | CompleteRoundTrip | AllDefs | AllUses | AllDuPaths
                    )
                    | (CompleteRoundTrip, SimpleRoundTrip)
                    | (AllUses, AllDefs)
                    | (AllDuPaths, AllDefs | AllUses)
            )
    }

    /// The requirements, in order. `lists` holds the edge pairs, the prime paths, or the du-paths of
    /// each variable, as the criterion needs.
    pub fn requirements(self, graph: &Digraph, lists: &[&[Path]]) -> Vec<Requirement> {
        let own: Vec<Path> = match self {
            Self::Node => graph.nodes().map(|node| vec![node]).collect(),
            Self::Edge => graph.edges().map(|(from, to)| vec![from, to]).collect(),
            _ => vec![],
        };
        let mut grouped: BTreeMap<(Option<usize>, Vec<usize>), Vec<Path>> = BTreeMap::new();
        for (index, list) in lists.iter().copied().chain([&own[..]]).enumerate() {
            for path in list {
                let nodes = match self {
                    Self::SimpleRoundTrip | Self::CompleteRoundTrip if !is_cycle(path) => continue,
                    Self::SimpleRoundTrip | Self::AllDefs => vec![path[0]],
                    Self::AllUses => vec![path[0], path[path.len() - 1]],
                    _ => path.clone(),
                };
                grouped.entry((self.is_data_flow().then_some(index), nodes)).or_default().push(path.clone());
            }
        }
        grouped
            .into_iter()
            .map(|((variable, nodes), options)| Requirement { variable, nodes, options })
            .collect()
    }
}

/// The one place that decides which requirements no test can meet.
pub struct Feasibility<'a> {
    pub graph: &'a Digraph,
    /// The paths that are known to be infeasible.
    pub(super) known: &'a [Path],
    pub(super) from_start: Ways,
    pub(super) to_end: Ways,
}

impl<'a> Feasibility<'a> {
    pub fn new(graph: &'a Digraph, known: &'a [Path]) -> Self {
        Self {
            graph,
            known,
            from_start: Ways::spreading(&graph.next, &graph.initial, |_| true),
            to_end: Ways::spreading(&graph.before, &graph.finals, |_| true),
        }
    }

    /// Whether some test path goes through the node.
    pub fn is_on_a_test_path(&self, node: usize) -> bool {
        self.from_start.reaches(node) && self.to_end.reaches(node)
    }

    /// Drops each path that lies on no test path, is known to be infeasible, or cannot be toured
    /// without one that is. Returns how many requirements that leaves with no way to be met.
    pub fn prune(&self, requirements: &mut Vec<Requirement>, touring: Touring) -> usize {
        // A sidetrip can get round anything but an edge, and a detour anything but a node.
        let longest = [usize::MAX, 2, 1][touring as usize];
        let unavoidable = self.known.iter().filter(|path| path.len() <= longest).map(Vec::as_slice);
        let (unavoidable, before) = (Matcher::new(self.graph.next.len(), unavoidable), requirements.len());
        let known: std::collections::HashSet<&Path> = self.known.iter().collect();
        requirements.retain_mut(|requirement| {
            requirement.options.retain(|path| {
                self.from_start.reaches(path[0])
                    && self.to_end.reaches(path[path.len() - 1])
                    && !known.contains(path)
                    && !unavoidable.finds_any(path)
            });
            !requirement.options.is_empty()
        });
        before - requirements.len()
    }
}

pub(super) fn matcher_of(graph: &Digraph, requirements: &[Requirement]) -> Matcher {
    let options = requirements.iter().flat_map(|requirement| &requirement.options);
    Matcher::new(graph.next.len(), options.map(Vec::as_slice))
}

/// A test path that meets a requirement, and the option that it tours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tour {
    pub test: usize,
    pub option: usize,
}

/// For each requirement, the first of the test paths that meets it.
pub fn tours(
    graph: &Digraph,
    variables: &[Variable],
    requirements: &[Requirement],
    tests: &[Path],
    touring: Touring,
    budget: &mut Budget,
) -> Result<Vec<Option<Tour>>, Stopped> {
    let matcher = matcher_of(graph, requirements);
    let (mut marks, mut ends) = (vec![None; matcher.size()], matcher.ends.iter());
    (0..).zip(tests).for_each(|(test, path)| matcher.mark(path, &mut marks, test));
    let first_tour = |requirement: &Requirement| {
        let options = ends.by_ref().take(requirement.options.len()).enumerate();
        let direct =
            options.filter_map(|(option, &end)| Some(Tour { test: marks[end]? as usize, option })).min();
        if direct.is_some() || touring == Touring::Direct {
            return Ok(direct);
        }
        let is_clear = |node: usize| requirement.variable.is_none_or(|index| variables[index].survives(node));
        for (test, path) in tests.iter().enumerate() {
            budget.spend(path.len() * requirement.options.len())?;
            if let Some(option) =
                requirement.options.iter().position(|part| touring.tours(path, part, is_clear))
            {
                return Ok(Some(Tour { test, option }));
            }
        }
        Ok(None)
    };
    requirements.iter().map(first_tour).collect()
}
