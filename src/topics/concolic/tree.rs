//! The execution tree as it grows: from the top down while it is small, and otherwise as an outline.

use super::Concolic;
use super::figures::{Moment, closed};
use super::rounds::{MOST_NARRATED, id};
use crate::base::words::shorten;
use crate::lesson::figure::{Cell, Figure, Role, Row, Strip, Strips, Table};
use crate::testing::symbolic::concolic::{Edge, Exploration, Side};

const LONGEST_LABEL: usize = 24;
const MOST_FORKS: usize = 60;
/// What fits beside a few lines of prose on the smallest screen.
const ROOM: (usize, usize) = (72, 4);

struct Node {
    cell: Cell,
    /// The lines that lead to it in an outline.
    margin: String,
    is_lit: bool,
}

impl Concolic {
    /// The tree so far, with the way to `lit` marked.
    pub(super) fn tree(&self, found: &Exploration, now: Moment, lit: Option<Edge>) -> Option<Figure> {
        let nodes = self.nodes(found, now, lit).filter(|nodes| nodes.len() > 1)?;
        let end = Moment { rounds: found.rounds.len(), attempts: found.attempts.len() };
        // The last tree sets the style, so that the picture does not change as it grows.
        let is_small = self.nodes(found, end, None).is_some_and(|nodes| {
            let leaves = nodes.iter().filter(|node| node.cell.arity == Some(0));
            leaves.map(|node| node.cell.text.chars().count() + 4).sum::<usize>() <= ROOM.0
                && nodes.iter().all(|node| node.margin.chars().count() <= 2 * ROOM.1)
        });
        let figure = if is_small {
            let genes = nodes.into_iter().map(|node| node.cell).collect();
            Figure::new("Execution tree", Strips::uncut([Strip { genes, ..Strip::default() }]))
        } else {
            let last_lit = nodes.iter().rposition(|node| node.is_lit).filter(|_| lit.is_some());
            let row = |(at, node): (usize, Node)| {
                Row::new([Cell::joined([(node.margin, Role::Muted), (node.cell.text, node.cell.role)])])
                    .focus(last_lit == Some(at))
            };
            Figure::new("Execution tree", Table::bare(nodes.into_iter().enumerate().map(row)))
        };
        Some(figure.after(&id("path_condition", now.rounds.min(MOST_NARRATED) - 1)))
    }

    /// In pre-order, with the true side first.
    fn nodes(&self, found: &Exploration, now: Moment, lit: Option<Edge>) -> Option<Vec<Node>> {
        let (way, mut nodes) = (found.way_to(lit), vec![]);
        let mut waiting =
            Vec::from_iter((!found.forks.is_empty()).then(|| (Side::Fork(0), None::<Edge>, String::new())));
        while let Some((mut side, edge, indent)) = waiting.pop() {
            while let Side::Fork(fork) = side
                && found.is_silent(fork)
            {
                side = found.forks[fork].sides[usize::from(found.forks[fork].clause.holds)];
            }
            let (label, branch, below) = match edge {
                None => ("", "", ""),
                Some((_, true)) => ("T: ", "├ ", "│ "),
                Some((_, false)) => ("F: ", "╰ ", "  "),
            };
            let (mut cell, arity) = match side {
                Side::Fork(fork) if found.forks[fork].round < now.rounds => {
                    for holds in [false, true] {
                        let is_pending =
                            found.attempts[now.attempts..].iter().any(|it| it.edge == (fork, holds));
                        let side = if is_pending {
                            Side::Untried
                        } else {
                            found.forks[fork].sides[usize::from(holds)]
                        };
                        waiting.push((side, Some((fork, holds)), format!("{indent}{below}")));
                    }
                    (Cell::from(shorten(&self.source(&found.forks[fork].clause), LONGEST_LABEL)), 2)
                }
                Side::Round(round) if round < now.rounds => {
                    (Cell::new(format!("run {}", round + 1), Role::Good), 0)
                }
                Side::Round(_) | Side::Fork(_) => (closed(Side::Untried), 0),
                other => (closed(other), 0),
            };
            let is_lit = edge.map_or(lit.is_some(), |edge| way.contains(&edge));
            if is_lit && cell.role != Role::Bad {
                cell.role = Role::Focus;
            }
            (cell.text, cell.arity) = (format!("{label}{}", cell.text), Some(arity));
            nodes.push(Node { cell, margin: format!("{indent}{branch}"), is_lit });
            (nodes.len() <= 2 * MOST_FORKS).then_some(())?;
        }
        Some(nodes)
    }
}
