//! Simple paths, which repeat no node unless they end where they began, and the prime paths among them.

use super::{Budget, Digraph, MOST_LISTED, Path, Stopped, is_cycle};
use crate::base::work::Progress;

pub const MOST_SIMPLE_PATHS: usize = 5_000_000;
const MOST_STEPS: usize = 200_000_000;

pub struct Census {
    /// How many simple paths there are of each length, from 0 edges.
    pub by_length: Vec<usize>,
    /// In order.
    pub primes: Vec<Path>,
}

impl Census {
    /// Depth first, so that only the prime paths are kept.
    pub fn of(graph: &Digraph, progress: &Progress) -> Result<Self, Stopped> {
        let (mut census, mut total, mut listed) = (Self { by_length: vec![], primes: vec![] }, 0, 0);
        let mut budget = Budget::new(MOST_STEPS, progress);
        for start in graph.nodes() {
            walk(graph, start, &mut budget, |path, is_on_path| {
                let (first, last) = (path[0], path[path.len() - 1]);
                let grows =
                    |links: &[usize], end: usize| links.iter().any(|&node| !is_on_path[node] || node == end);
                census.by_length.resize(census.by_length.len().max(path.len()), 0);
                census.by_length[path.len() - 1] += 1;
                total += 1;
                if is_cycle(path) || !(grows(&graph.next[last], first) || grows(&graph.before[first], last)) {
                    listed += path.len();
                    census.primes.push(path.to_vec());
                }
                if total > MOST_SIMPLE_PATHS || listed > MOST_LISTED {
                    Err(Stopped::TooLarge)
                } else {
                    Ok(true)
                }
            })?;
        }
        Ok(census)
    }

    pub fn count(&self) -> usize {
        self.by_length.iter().sum()
    }
}

/// Visits the simple paths from a node in order, with the nodes that are on each. The visitor says
/// whether to extend the path.
pub(super) fn walk(
    graph: &Digraph,
    start: usize,
    budget: &mut Budget,
    mut visit: impl FnMut(&[usize], &[bool]) -> Result<bool, Stopped>,
) -> Result<(), Stopped> {
    let (mut path, mut is_on_path) = (vec![start], vec![false; graph.next.len()]);
    is_on_path[start] = true;
    let mut untried = Vec::from_iter(visit(&path, &is_on_path)?.then(|| graph.next[start].iter()));
    while let Some(successors) = untried.last_mut() {
        budget.spend(1)?;
        match successors.next().copied() {
            Some(node) if node == start => {
                path.push(node);
                visit(&path, &is_on_path)?;
                path.pop();
            }
            Some(node) if is_on_path[node] => {}
            Some(node) => {
                path.push(node);
                is_on_path[node] = true;
                let goes_on = visit(&path, &is_on_path)?;
                untried.push(if goes_on { graph.next[node].iter() } else { [].iter() });
            }
            None => {
                untried.pop();
                path.pop().into_iter().for_each(|node| is_on_path[node] = false);
            }
        }
    }
    Ok(())
}

/// The simple paths that are this one and one more edge.
pub fn extensions(graph: &Digraph, path: &[usize]) -> Vec<Path> {
    let successors = graph.next[path[path.len() - 1]].iter();
    let allowed = successors.filter(|node| !is_cycle(path) && !path[1..].contains(node));
    allowed.map(|&node| [path, &[node]].concat()).collect()
}

/// The simple paths as they are found by hand: the nodes, then each round one edge longer.
pub fn rounds(graph: &Digraph) -> impl Iterator<Item = Vec<Path>> {
    let nodes: Vec<Path> = graph.nodes().map(|node| vec![node]).collect();
    std::iter::successors(Some(nodes), |paths| {
        let longer: Vec<Path> = paths.iter().flat_map(|path| extensions(graph, path)).collect();
        (!longer.is_empty()).then_some(longer)
    })
}

pub fn is_simple(path: &[usize]) -> bool {
    let mut seen = std::collections::HashSet::new();
    path[usize::from(is_cycle(path))..].iter().all(|node| seen.insert(node))
}
