//! The code, the graph and the guards, with an input's way through them.

use super::Generation;
use super::attempts::Attempt;
use crate::base::words::{join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::testing::flow;
use crate::testing::generation::Branch;
use crate::testing::generation::approach::Guard;
use crate::topics::shared::first_rows;
use crate::topics::shared::flow::flow_picture;
use std::collections::HashMap;

/// A larger graph is not drawn.
const MOST_NODES: usize = 60;

/// Short enough to leave room for the figures.
pub fn clipped(text: &str) -> String {
    shorten(text, 150)
}

impl Generation {
    pub fn decision_name(&self, guard: Guard) -> &str {
        &self.decisions.names[guard.wanted.decision]
    }

    pub fn line_of(&self, branch: Branch) -> usize {
        self.code.module.decisions[branch.decision].line
    }

    /// The code with each decision named, the target starred, and one decision in focus.
    pub fn listing(&self, focus: Option<Branch>) -> Figure {
        let target = self.approach().map(|approach| approach.target);
        let near = focus.or(target).map_or(0, |branch| self.line_of(branch));
        let mut unlabelled = HashMap::<usize, Vec<&str>>::new();
        for branch in self.decisions.branches.iter().filter(|it| it.outcome) {
            let (site, name) =
                (&self.code.module.decisions[branch.decision], &self.decisions.names[branch.decision]);
            unlabelled.entry(site.line).or_default().extend(site.label.is_none().then_some(name.as_str()));
        }
        let listing = self.code.listing(near, |line| {
            let number = line.number;
            line.note = Cell::new(join(unlabelled.get(&number).into_iter().flatten(), " "), Role::Muted);
            line.is_focus = focus.is_some() && near == number;
            if target.is_some_and(|target| self.line_of(target) == number) {
                line.mark = Cell::new("★", Role::Focus);
            }
        });
        Figure::new("Code", listing)
    }

    /// The target on the graph of its function, with the path of an input.
    pub fn graph(&self, attempt: Option<&Attempt>) -> Option<Figure> {
        let approach = self.approach()?;
        let (flow, home) = approach.home.as_ref().filter(|(flow, _)| flow.nodes.len() <= MOST_NODES)?;
        let mut graph = flow_picture(flow);
        let node_of = |branch: Branch| flow.nodes.iter().position(|it| it.decision == Some(branch.decision));
        let edge_of = |branch: Branch| {
            let (from, way) =
                (node_of(branch)?, if branch.outcome { flow::Branch::True } else { flow::Branch::False });
            flow.graph.next[from]
                .iter()
                .map(|&to| [from, to])
                .find(|&[_, to]| flow.branches[&(from, to)] == way)
        };
        for (drawn, node) in graph.nodes.iter_mut().zip(&flow.nodes) {
            // The space keeps it apart from the label of an edge.
            let name = node.decision.map(|it| format!("{} ", self.decisions.names[it]));
            drawn.note = Cell::new(name.unwrap_or_default(), Role::Muted);
        }
        match attempt {
            Some(attempt) => graph.light(&attempt.path, Role::New),
            None => graph.light(&edge_of(approach.target).unwrap_or([*home; 2]), Role::Focus),
        }
        graph.nodes[*home].note =
            Cell::new(format!("★ {} ", self.decisions.names[approach.target.decision]), Role::Focus);
        graph.focus = Some(*home);
        if let Some(missed) = attempt.map(|it| &it.closest).filter(|it| it.need.is_some() && !it.is_a_hit()) {
            let wanted = missed.guard.wanted;
            if let Some(edge) = edge_of(Branch { outcome: !wanted.outcome, ..wanted }) {
                graph.light(&edge, Role::Bad);
                graph.nodes[edge[0]].note =
                    Cell::new(format!("✗ {} ", self.decision_name(missed.guard)), Role::Bad);
            }
        }
        Some(Figure::new(
            attempt.map_or("Graph".into(), |it| format!("Path of {}", shorten(&it.name, 12))),
            graph,
        ))
    }

    /// Each guard with the outcome that leads on, and the level of a miss there.
    pub fn guards(&self, missed: Option<Guard>) -> Figure {
        let row = |guard: &Guard| {
            let role = if missed == Some(*guard) { Role::Bad } else { Role::Plain };
            Row::new([Cell::new(self.decisions.name(guard.wanted), role), Cell::new(guard.level, role)])
                .focus(missed == Some(*guard))
        };
        let guards = self.approach().map_or(&[][..], |approach| &approach.guards);
        Figure::new("Guards", Table::new(["needs", "level"], first_rows(guards.iter().map(row))))
    }
}
