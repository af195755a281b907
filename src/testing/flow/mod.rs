//! The control-flow graph of a Python function, with what each node does to its variables.

mod accesses;
mod anomalies;
mod build;
mod count;
mod infeasible;
mod trace;

pub use anomalies::{Anomaly, Pattern};
pub use count::Loop;
pub use infeasible::Infeasible;
pub use trace::{MOST_RECORDED, Trace};

use super::graph::Digraph;
use super::graph::data::Variable;
use crate::python::Module;
use crate::python::tree::{Function, Stmt, StmtKind};
use std::collections::HashMap;

#[derive(Debug, Clone)]
pub struct Flow {
    pub function: String,
    /// In source order, from the `def` line.
    pub nodes: Vec<Node>,
    pub graph: Digraph,
    pub branches: HashMap<(usize, usize), Branch>,
    /// The function's variables, by slot. One without a name is not followed.
    pub locals: Vec<String>,
    /// The lines of statements that no path leads to, which have no node.
    pub dead_lines: Vec<usize>,
    /// The slots that another function can read or set at any time.
    shared: Vec<usize>,
    is_generator: bool,
}

#[derive(Debug, Clone)]
pub struct Node {
    /// `L3`, as in coverage, or `end`.
    pub name: String,
    /// The line of each statement in it. The `end` has none.
    pub lines: Vec<usize>,
    pub kind: Kind,
    /// The statement and the decision, by their indices in the module.
    pub site: Option<usize>,
    pub decision: Option<usize>,
    /// In the order in which they happen.
    pub accesses: Vec<Access>,
    /// Where an exception goes that it raises.
    raises_to: Option<usize>,
    /// The first node of each `finally` that ends here and may hold an exception, from the inside
    /// out, and where each one's exception goes on to.
    closes: Vec<usize>,
    reraises_to: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// A loop's header, with the last node of its body.
    While(usize),
    For(usize),
    Try,
    /// An `except` line.
    Handler,
    /// Where a function ends that can leave from a node which also leads elsewhere.
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Branch {
    True,
    False,
    Next,
    Raises,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Access {
    pub slot: usize,
    pub action: Action,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// A use in a computation.
    CUse,
    /// A use in a decision.
    PUse,
    Define,
    Kill,
}

impl Action {
    pub fn is_use(self) -> bool {
        matches!(self, Self::CUse | Self::PUse)
    }
}

impl Kind {
    fn end_of_body(self) -> Option<usize> {
        if let Self::While(last) | Self::For(last) = self { Some(last) } else { None }
    }
}

impl Flow {
    /// The graph of the last function of this name. `text` is the code as it is shown.
    pub fn of(module: &Module, text: &str, function: &str) -> Option<Self> {
        let mut body = module.main.body.clone();
        let (line, function) = definition(&mut body, function)?;
        Some(build::flow(function, line, text))
    }

    /// A loop's header and the nodes of its body.
    pub fn body_of(&self, header: usize) -> std::ops::RangeInclusive<usize> {
        header..=self.nodes[header].kind.end_of_body().unwrap_or(header)
    }

    /// The graph of basic blocks, each named after its first line, and the block that each node starts.
    pub fn in_blocks(&self) -> (Self, Vec<Option<usize>>) {
        let graph = &self.graph;
        let runs_on = |node: usize| match graph.next[node][..] {
            [next] if graph.before[next].len() == 1 => Some(next),
            _ => None,
        };
        let (mut nodes, mut lasts, mut starts) = (vec![], vec![], vec![None; self.nodes.len()]);
        for first in
            graph.nodes().filter(|&node| graph.before[node].iter().all(|&from| runs_on(from).is_none()))
        {
            let (mut block, mut last) = (self.nodes[first].clone(), first);
            while let Some(next) = runs_on(last) {
                block.lines.extend(&self.nodes[next].lines);
                block.accesses.extend(&self.nodes[next].accesses);
                (block.decision, last) = (self.nodes[next].decision, next);
            }
            starts[first] = Some(nodes.len());
            nodes.push(Node { kind: Kind::Plain, ..block });
            lasts.push(last);
        }
        let mut branches = HashMap::new();
        for (block, &last) in lasts.iter().enumerate() {
            let leaving = graph.next[last]
                .iter()
                .filter_map(|&to| Some(((block, starts[to]?), self.branches[&(last, to)])));
            branches.extend(leaving);
        }
        let finals = (0..nodes.len()).filter(|&block| graph.finals.contains(&lasts[block])).collect();
        let graph = Digraph::new(nodes.len(), branches.keys().copied(), vec![0], finals);
        (Self { nodes, graph, branches, ..self.clone() }, starts)
    }

    /// Where each variable is defined and used. A use of a value from the same node is left out.
    pub fn variables(&self) -> Vec<Variable> {
        let named = |name: &String| Variable { name: name.clone(), ..Variable::default() };
        let mut variables: Vec<Variable> = self.locals.iter().map(named).collect();
        for (index, node) in self.nodes.iter().enumerate() {
            for access in &node.accesses {
                let variable = &mut variables[access.slot];
                match access.action {
                    Action::Define => (variable.kills.remove(&index), variable.defs.insert(index)).1,
                    Action::Kill => (variable.defs.remove(&index), variable.kills.insert(index)).1,
                    _ => variable.survives(index) && variable.uses.insert(index),
                };
            }
        }
        variables.retain(|variable| !variable.name.is_empty());
        variables
    }
}

/// The last `def` of this name among the statements, at any depth, with its line.
fn definition<'a>(body: &'a mut [Stmt], name: &str) -> Option<(usize, &'a mut Function)> {
    body.iter_mut().rev().find_map(|statement| {
        let blocks = match &mut statement.kind {
            StmtKind::Define(_, function) => match function.name == name {
                true => return Some((statement.line, &mut **function)),
                false => vec![&mut function.body],
            },
            StmtKind::Class { body, .. } => vec![body],
            StmtKind::If { then: body, otherwise, .. }
            | StmtKind::While { body, otherwise, .. }
            | StmtKind::For { body, otherwise, .. } => vec![otherwise, body],
            StmtKind::Try { body, handlers, otherwise, finally } => [finally, otherwise, body]
                .into_iter()
                .chain(handlers.iter_mut().map(|each| &mut each.body))
                .collect(),
            _ => vec![],
        };
        blocks.into_iter().find_map(|block| definition(block, name))
    })
}
