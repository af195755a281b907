//! A graph drawn in characters, for the screen and for plain text alike.
//!
//! Nodes are put on a board, downwards, across or one to a row, and each edge then finds its own way.

mod board;
mod wiring;

use super::figure::{Cell, Edge, Graph, Node, Role};
use super::layers::Layers;
use board::{Board, Heading, Spot};
use unicode_width::UnicodeWidthStr;

/// How far the search for ways may go, over all the drawings that are tried. A tangle that needs more is listed.
const MOST_MOVES: usize = 400_000;
const MOST_STACKED: usize = 60;
/// What a figure can count on in a window of 80 by 24.
const SMALL: (usize, usize) = (72, 11);
/// The columns and rows left between nodes, from the least that may do.
const GAPS: [(usize, usize); 4] = [(3, 1), (5, 1), (6, 2), (9, 4)];

pub struct Sketch {
    pub lines: Vec<Cell>,
    /// The line of the graph's focus.
    pub focus: Option<usize>,
}

impl Sketch {
    /// The clearest drawing that fits. With a `width` of 0, the one that suits a small window.
    pub fn of(graph: &Graph, width: usize, height: usize) -> Self {
        if graph.nodes.is_empty() || graph.is_listed() {
            return listed(graph);
        }
        let (layers, effort) = (Layers::of(graph), &mut { MOST_MOVES });
        let Some(down) = layered(graph, &layers, Heading::Down, effort) else { return listed(graph) };
        if down.fits((width, height)) || (width == 0 && down.fits(SMALL)) {
            return down;
        }
        let low = if graph.follows_code {
            stacked(graph, effort)
        } else {
            layered(graph, &layers, Heading::Right, effort)
        };
        let width = if width == 0 { SMALL.0 } else { width };
        low.filter(|low| low.fits((width, down.lines.len() - 1))).unwrap_or(down)
    }

    fn fits(&self, (width, height): (usize, usize)) -> bool {
        self.lines.len() <= height && self.lines.iter().all(|line| line.text.width() <= width)
    }
}

fn outline(node: &Node) -> Cell {
    let (open, close) = if node.is_final { ("((", "))") } else { ("(", ")") };
    Cell::new(format!("{open}{}{close}", node.name.text), node.name.role)
}

fn layered(graph: &Graph, layers: &Layers, flow: Heading, effort: &mut usize) -> Option<Sketch> {
    GAPS.iter().find_map(|&gaps| spaced(graph, layers, flow, gaps, effort))
}

fn spaced(
    graph: &Graph,
    layers: &Layers,
    flow: Heading,
    gaps: (usize, usize),
    effort: &mut usize,
) -> Option<Sketch> {
    let is_down = flow == Heading::Down;
    let cell_of = |node: usize| {
        let place = layers.places[node];
        if is_down { (place.column, place.layer) } else { (place.layer, place.column) }
    };
    let (columns, rows) =
        if is_down { (layers.columns, layers.layers) } else { (layers.layers, layers.columns) };
    // How far each column reaches to the left and to the right of its axis.
    let mut reaches = vec![(0, 0); columns];
    for (index, node) in graph.nodes.iter().enumerate() {
        let (width, reach) = (outline(node).text.width(), &mut reaches[cell_of(index).0]);
        let note = if node.note.text.is_empty() { 0 } else { node.note.text.width() + 2 };
        let left = (width - 1) / 2;
        *reach = (reach.0.max(left + usize::from(node.is_initial)), reach.1.max(width - left + note));
    }
    for edge in &graph.edges {
        let (column, label) = (cell_of(if is_down { edge.to } else { edge.from }).0, edge.label.text.width());
        let taken = if is_down { 1 } else { outline(&graph.nodes[edge.from]).text.width() / 2 + 1 };
        reaches[column].1 = reaches[column].1.max(taken + label);
    }
    let margin = (2 * gaps.0 + 2, gaps.1 + 2);
    let mut right = margin.0;
    let axes: Vec<usize> = reaches
        .iter()
        .map(|(before, after)| {
            right += before + after + gaps.0;
            right - after - gaps.0
        })
        .collect();
    let mut board = Board::new(right + margin.0, rows * (gaps.1 + 1) + 2 * margin.1, flow);
    for (index, node) in graph.nodes.iter().enumerate() {
        let (column, row) = cell_of(index);
        let axis = Spot { x: axes[column], y: margin.1 + row * (gaps.1 + 1) };
        let note = if node.note.text.is_empty() {
            Cell::default()
        } else {
            Cell::new(format!(" {} ", node.note.text), node.note.role)
        };
        board.place(axis, &outline(node), &note, node.is_initial.then_some(Heading::Right));
    }
    let length = |edge: &Edge| {
        let (from, to) = (layers.places[edge.from], layers.places[edge.to]);
        (from.layer.abs_diff(to.layer), from.column.abs_diff(to.column))
    };
    let mut edges: Vec<(&Edge, bool)> = graph.edges.iter().zip(layers.goes_back.iter().copied()).collect();
    edges.sort_by_key(|&(edge, is_back)| (is_back || length(edge).0 > 1, length(edge)));
    edges.into_iter().try_for_each(|(edge, is_back)| board.connect(edge, is_back, effort))?;
    Some(board.finish(graph.focus))
}

/// One node to a row, with `↓` for an edge to the next. A blank row is added wherever an edge finds no way.
fn stacked(graph: &Graph, effort: &mut usize) -> Option<Sketch> {
    let count = Some(graph.nodes.len()).filter(|&count| count <= MOST_STACKED)?;
    let mut is_spaced: Vec<bool> = graph.nodes.iter().map(|node| node.is_initial).chain([true]).collect();
    let mut edges: Vec<&Edge> = graph.edges.iter().collect();
    edges.sort_by_key(|edge| edge.from.abs_diff(edge.to));
    let half = graph.nodes.iter().map(|node| outline(node).text.width()).max()? / 2 + 16;
    loop {
        let mut board = Board::new(2 * half, 2 * count + 2, Heading::Down);
        let falls = |edge: &Edge| edge.to == edge.from + 1 && !is_spaced[edge.to];
        let mut y = 0;
        for (index, node) in graph.nodes.iter().enumerate() {
            y += 1 + usize::from(is_spaced[index]);
            let fall = edges.iter().find(|edge| edge.from == index && falls(edge));
            let arrow = fall.map_or(Cell::default(), |edge| Cell::new("↓", board::role_of(edge)));
            board.place(
                Spot { x: half, y },
                &outline(node),
                &arrow,
                node.is_initial.then_some(Heading::Down),
            );
        }
        let mut drawn = edges.iter().filter(|edge| !falls(edge));
        let Some(stuck) = drawn.find(|edge| board.connect(edge, edge.to <= edge.from, effort).is_none())
        else {
            board.annotate(graph.nodes.iter().map(|node| &node.note));
            return Some(board.finish(graph.focus));
        };
        let row =
            [stuck.to, stuck.from + 1, stuck.from, stuck.to + 1].into_iter().find(|&row| !is_spaced[row])?;
        is_spaced[row] = true;
    }
}

/// Each node with its successors.
fn listed(graph: &Graph) -> Sketch {
    let start = |node: &Node| {
        let arrow = if node.is_initial { "→" } else { " " };
        vec![(arrow.to_string(), Role::Plain), (outline(node).text, node.name.role)]
    };
    let mut lines: Vec<Vec<(String, Role)>> = graph.nodes.iter().map(start).collect();
    for edge in &graph.edges {
        let lead = if lines[edge.from].len() == 2 { " → " } else { ", " };
        let text = format!("{} {}", graph.nodes[edge.to].name.text, edge.label.text);
        lines[edge.from].extend([(lead.into(), Role::Muted), (text.trim_end().into(), edge.label.role)]);
    }
    for (line, node) in lines.iter_mut().zip(&graph.nodes).filter(|(_, node)| !node.note.text.is_empty()) {
        line.push((format!("  {}", node.note.text), node.note.role));
    }
    Sketch { lines: lines.into_iter().map(Cell::joined).collect(), focus: graph.focus }
}
