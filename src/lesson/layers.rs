//! Where the nodes of a graph stand, in any output: in layers, with long chains kept straight.

use super::figure::Graph;
use std::cmp::Reverse;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layers {
    /// One for each node. No two are the same.
    pub places: Vec<Place>,
    /// For each edge, whether it closes a loop. Every other edge leads to a later layer.
    pub goes_back: Vec<bool>,
    pub layers: usize,
    pub columns: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub layer: usize,
    pub column: usize,
}

impl Layers {
    pub fn of(graph: &Graph) -> Self {
        let count = graph.nodes.len();
        let (order, goes_back) = depth_first(graph);
        let mut before = vec![vec![]; count];
        for (edge, _) in graph.edges.iter().zip(&goes_back).filter(|(_, is_back)| !**is_back) {
            before[edge.to].push(edge.from);
        }
        // Each node hangs from its latest predecessor, which makes a forest.
        let (mut places, mut children, mut roots) =
            (vec![Place::default(); count], vec![vec![]; count], vec![]);
        for &node in &order {
            match before[node].iter().copied().min_by_key(|&from| Reverse(places[from].layer)) {
                Some(parent) => {
                    places[node].layer = places[parent].layer + 1;
                    children[parent].push(node);
                }
                None => roots.push(node),
            }
        }
        let mut depths = vec![0; count];
        for &node in order.iter().rev() {
            children[node].sort_by_key(|&child| (Reverse(depths[child]), child));
            depths[node] = children[node].first().map_or(0, |&child| depths[child] + 1);
        }
        let layers = places.iter().map(|place| place.layer + 1).max().unwrap_or(0);
        let mut free = vec![0; layers];
        roots.sort_unstable_by_key(|&root| Reverse(root));
        let mut waiting: Vec<(usize, usize)> = roots.into_iter().map(|root| (root, 0)).collect();
        let mut leads_on = vec![false; count];
        graph.edges.iter().for_each(|edge| leads_on[edge.from] = true);
        // The deepest chain runs straight. Its side branches follow from the bottom up, so none crosses another.
        while let Some((top, least)) = waiting.pop() {
            // The place above a branch is kept for the edge into it, unless it is a dead end.
            let above = usize::from(least > 0 && leads_on[top]);
            let span = &mut free[places[top].layer - above..=places[top].layer + depths[top]];
            let column = span.iter().copied().fold(least, usize::max);
            span.fill(column + 1);
            for node in std::iter::successors(Some(top), |&node| children[node].first().copied()) {
                places[node].column = column;
                waiting.extend(children[node].iter().skip(1).rev().map(|&child| (child, column + 1)));
            }
        }
        Self { places, goes_back, layers, columns: free.into_iter().max().unwrap_or(0) }
    }
}

/// The nodes in reverse postorder, and for each edge whether it leads to a node that is still open.
fn depth_first(graph: &Graph) -> (Vec<usize>, Vec<bool>) {
    let count = graph.nodes.len();
    let mut leaving = vec![vec![]; count];
    graph.edges.iter().enumerate().rev().for_each(|(index, edge)| leaving[edge.from].push(index));
    let (mut is_seen, mut is_open) = (vec![false; count], vec![false; count]);
    let (mut order, mut goes_back) = (vec![], vec![false; graph.edges.len()]);
    for root in (0..count).filter(|&node| graph.nodes[node].is_initial).chain(0..count) {
        let mut stack = Vec::from_iter((!is_seen[root]).then_some(root));
        while let Some(&node) = stack.last() {
            (is_seen[node], is_open[node]) = (true, true);
            match leaving[node].pop().map(|edge| (edge, graph.edges[edge].to)) {
                Some((edge, to)) if is_seen[to] => goes_back[edge] = is_open[to],
                Some((_, to)) => stack.push(to),
                None => {
                    is_open[node] = false;
                    order.extend(stack.pop());
                }
            }
        }
    }
    order.reverse();
    (order, goes_back)
}
