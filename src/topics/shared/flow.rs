//! A function's control-flow graph as a figure, to stand beside its code.

use crate::lesson::figure::{Edge, Graph, Node};
use crate::testing::flow::{Branch, Flow};
use crate::testing::graph::Digraph;

/// Its nodes have the indices of the graph's, so [`Graph::light`] takes the graph's paths.
pub fn picture<'a>(
    graph: &Digraph,
    names: impl Iterator<Item = &'a str>,
    label: impl Fn(usize, usize) -> &'static str,
) -> Graph {
    let mut nodes: Vec<Node> = names.map(Node::new).collect();
    graph.initial.iter().for_each(|&node| nodes[node].is_initial = true);
    graph.finals.iter().for_each(|&node| nodes[node].is_final = true);
    Graph::new(nodes, graph.edges().map(|(from, to)| Edge::new(from, to, label(from, to))))
}

/// Branches are marked `T` and `F`, and the way of an exception `!`.
pub fn flow_picture(flow: &Flow) -> Graph {
    let label = |from: usize, to: usize| match flow.branches[&(from, to)] {
        _ if flow.graph.next[from].len() == 1 => "",
        Branch::True => "T",
        Branch::False => "F",
        Branch::Raises => "!",
        Branch::Next => "",
    };
    let mut picture = picture(&flow.graph, flow.nodes.iter().map(|node| node.name.as_str()), label);
    for (drawn, node) in picture.nodes.iter_mut().zip(&flow.nodes) {
        if let Some(last) = node.lines.last().filter(|_| node.lines.first() != node.lines.last()) {
            drawn.name.text += &format!("–{last}");
        }
    }
    Graph { follows_code: true, ..picture }
}
