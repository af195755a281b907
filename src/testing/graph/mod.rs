//! Graph coverage, as in chapter 7 of Ammann and Offutt's Introduction to Software Testing.

pub mod criteria;
pub mod data;
mod matcher;
pub mod simple;
pub mod suites;
pub mod touring;

use crate::base::work::{Cancelled, Progress};

/// Nodes, by their indices.
pub type Path = Vec<usize>;

/// The most nodes that one list of paths may hold in all.
pub const MOST_LISTED: usize = 2_000_000;

#[derive(Debug, Clone, Default)]
pub struct Digraph {
    /// Each node's successors and predecessors, in order.
    pub next: Vec<Vec<usize>>,
    pub before: Vec<Vec<usize>>,
    pub initial: Vec<usize>,
    pub finals: Vec<usize>,
}

/// Why a costly result is not there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stopped {
    TooLarge,
    Cancelled,
}

/// The steps that a piece of work may still take.
pub struct Budget<'a> {
    left: usize,
    progress: &'a Progress,
}

impl<'a> Budget<'a> {
    pub fn new(steps: usize, progress: &'a Progress) -> Self {
        Self { left: steps, progress }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stopped> {
        self.left = self.left.checked_sub(steps).ok_or(Stopped::TooLarge)?;
        self.progress.check().map_err(|Cancelled| Stopped::Cancelled)
    }
}

impl Digraph {
    pub fn new(
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
        initial: Vec<usize>,
        finals: Vec<usize>,
    ) -> Self {
        let (mut next, mut before) = (vec![vec![]; nodes], vec![vec![]; nodes]);
        for (from, to) in edges.into_iter().collect::<std::collections::BTreeSet<_>>() {
            next[from].push(to);
            before[to].push(from);
        }
        Self { next, before, initial, finals }
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.next.len()
    }

    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.nodes().flat_map(|from| self.next[from].iter().map(move |&to| (from, to)))
    }

    pub fn has_edge(&self, from: usize, to: usize) -> bool {
        self.next.get(from).is_some_and(|next| next.binary_search(&to).is_ok())
    }

    /// The first step of a sequence that no edge makes.
    pub fn gap_in(&self, path: &[usize]) -> Option<(usize, usize)> {
        path.windows(2).map(|step| (step[0], step[1])).find(|&(from, to)| !self.has_edge(from, to))
    }

    pub fn is_path(&self, path: &[usize]) -> bool {
        path.first().is_some_and(|first| self.nodes().contains(first)) && self.gap_in(path).is_none()
    }

    pub fn is_test_path(&self, path: &[usize]) -> bool {
        self.is_path(path) && self.initial.contains(&path[0]) && self.finals.contains(&path[path.len() - 1])
    }

    /// The nodes that a path from this one can end at, itself among them.
    pub fn reach(&self, node: usize) -> Vec<usize> {
        let ways = Ways::spreading(&self.next, &[node], |_| true);
        self.nodes().filter(|&other| ways.reaches(other)).collect()
    }

    /// The edges and nodes once several initial nodes, or several final ones, are joined to a new node.
    pub fn joined_size(&self) -> (usize, usize) {
        let several = [self.initial.len(), self.finals.len()].into_iter().filter(|&count| count > 1);
        several
            .fold((self.edges().count(), self.next.len()), |(edges, nodes), count| (edges + count, nodes + 1))
    }

    pub fn cyclomatic_complexity(&self) -> i64 {
        let (edges, nodes) = self.joined_size();
        edges as i64 - nodes as i64 + 2
    }

    /// The paths of two edges, and any edge that is in none of them.
    pub fn edge_pairs(&self) -> Result<Vec<Path>, Stopped> {
        if self.nodes().map(|node| 3 * self.before[node].len() * self.next[node].len()).sum::<usize>()
            > MOST_LISTED
        {
            return Err(Stopped::TooLarge);
        }
        let from_edge = |(from, to): (usize, usize)| {
            let is_alone = self.before[from].is_empty() && self.next[to].is_empty();
            self.next[to]
                .iter()
                .map(move |&last| vec![from, to, last])
                .chain(is_alone.then(|| vec![from, to]))
        };
        Ok(self.edges().flat_map(from_edge).collect())
    }
}

/// Shortest ways from some nodes to the others.
pub struct Ways {
    /// The node from which each was first reached. A start is its own.
    came_from: Vec<Option<usize>>,
}

impl Ways {
    /// A node that `passes` refuses is reached, but leads no further.
    pub fn spreading(links: &[Vec<usize>], starts: &[usize], passes: impl Fn(usize) -> bool) -> Self {
        let mut came_from = vec![None; links.len()];
        starts.iter().for_each(|&start| came_from[start] = Some(start));
        let mut waiting = std::collections::VecDeque::from(starts.to_vec());
        while let Some(node) = waiting.pop_front() {
            for &next in links[node].iter().filter(|_| passes(node)) {
                if came_from[next].is_none() {
                    came_from[next] = Some(node);
                    waiting.push_back(next);
                }
            }
        }
        Self { came_from }
    }

    pub fn reaches(&self, node: usize) -> bool {
        self.came_from[node].is_some()
    }

    /// From a node back to its start.
    pub fn back_from(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.came_from[node].filter(|&from| from != node))
    }
}

pub fn contains(path: &[usize], part: &[usize]) -> bool {
    path.windows(part.len()).any(|window| window == part)
}

pub fn is_cycle(path: &[usize]) -> bool {
    path.len() > 1 && path.first() == path.last()
}
