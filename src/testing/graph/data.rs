//! Data flow: which definitions of a variable reach which uses, and along which paths.

use super::simple::walk;
use super::{Budget, Digraph, Path, Stopped, Ways};
use std::collections::BTreeSet;

/// In a node that has both, the use comes before the definition.
#[derive(Debug, Clone, Default)]
pub struct Variable {
    pub name: String,
    pub defs: BTreeSet<usize>,
    pub uses: BTreeSet<usize>,
    /// The nodes that leave it without a value.
    pub kills: BTreeSet<usize>,
}

impl Variable {
    /// Whether a value that comes into the node is still there after it.
    pub fn survives(&self, node: usize) -> bool {
        !self.defs.contains(&node) && !self.kills.contains(&node)
    }

    /// The simple paths from a definition to a use with no definition between them, in order.
    /// `steps` pays for the search, and `room` for the nodes that are listed.
    pub fn du_paths(
        &self,
        graph: &Digraph,
        steps: &mut Budget,
        room: &mut Budget,
    ) -> Result<Vec<Path>, Stopped> {
        let uses = Vec::from_iter(self.uses.iter().copied());
        let to_a_use =
            Ways::spreading(&graph.before, &uses, |node| self.uses.contains(&node) || self.survives(node));
        let mut paths = vec![];
        for &def in &self.defs {
            walk(graph, def, steps, |path, _| {
                let last = path[path.len() - 1];
                if path.len() > 1 && self.uses.contains(&last) {
                    room.spend(path.len())?;
                    paths.push(path.to_vec());
                }
                Ok(path.len() == 1 || (self.survives(last) && to_a_use.reaches(last)))
            })?;
        }
        Ok(paths)
    }

    /// Each definition with each use that it reaches, in order.
    pub fn du_pairs(&self, graph: &Digraph) -> Vec<Path> {
        let from_def = |&def: &usize| {
            let ways = Ways::spreading(&graph.next, &graph.next[def], |node| self.survives(node));
            self.uses.iter().filter(move |&&used| ways.reaches(used)).map(move |&used| vec![def, used])
        };
        self.defs.iter().flat_map(from_def).collect()
    }
}
