//! A directed graph as a figure: a control-flow graph, or a tree of executions.

use super::figure::{Cell, Role};

const MOST_DRAWN: usize = 300;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The node to keep in sight when the figure scrolls.
    pub focus: Option<usize>,
    /// The nodes follow the lines of a listing, so in little room they may stand one to a row.
    pub follows_code: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    pub name: Cell,
    /// Written beside the node.
    pub note: Cell,
    pub is_initial: bool,
    pub is_final: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// Its role is the role of the whole edge, even when it has no text.
    pub label: Cell,
}

impl Graph {
    pub fn new(nodes: impl IntoIterator<Item = Node>, edges: impl IntoIterator<Item = Edge>) -> Self {
        Self { nodes: nodes.into_iter().collect(), edges: edges.into_iter().collect(), ..Self::default() }
    }

    /// Whether it has too many nodes or edges for a picture, and is listed node by node.
    pub fn is_listed(&self) -> bool {
        self.nodes.len().max(self.edges.len()) > MOST_DRAWN
    }

    /// Gives a role to the nodes of a path and the edges between them, and keeps its end in sight.
    pub fn light(&mut self, path: &[usize], role: Role) {
        path.iter().for_each(|&node| self.nodes[node].name.role = role);
        let steps: std::collections::HashSet<&[usize]> = path.windows(2).collect();
        for edge in self.edges.iter_mut().filter(|edge| steps.contains(&[edge.from, edge.to][..])) {
            edge.label.role = role;
        }
        self.focus = path.last().copied().or(self.focus);
    }

    pub(super) fn cells_mut(&mut self) -> Vec<&mut Cell> {
        let labels = self.edges.iter_mut().map(|edge| &mut edge.label);
        self.nodes.iter_mut().flat_map(|node| [&mut node.name, &mut node.note]).chain(labels).collect()
    }
}

impl Node {
    pub fn new(name: impl Into<Cell>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Edge {
    pub fn new(from: usize, to: usize, label: impl Into<Cell>) -> Self {
        Self { from, to, label: label.into() }
    }

    /// A lit edge is drawn heavier, so that it stands out without colour.
    pub fn is_lit(&self) -> bool {
        !matches!(self.label.role, Role::Plain | Role::Muted)
    }
}
