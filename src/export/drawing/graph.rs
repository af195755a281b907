//! Directed graphs, in the layers that every output shares. An edge bows as far as it must to clear the nodes.

use super::{Anchor, Drawing, Pen, Place, arc, between, distance, width};
use crate::export::palette::{self, GREY, INK, WHITE};
use crate::lesson::figure::{Edge, Graph, Node, Role};
use crate::lesson::layers::Layers;
use std::collections::HashMap;

const NODE_HEIGHT: f64 = 20.0;
const LAYER_HEIGHT: f64 = 42.0;
const COLUMN_GAP: f64 = 26.0;
const BOW_STEP: f64 = 22.0;
const MOST_BOWS: i32 = 16;
const CLEARANCE: f64 = 5.0;

#[derive(Clone, Copy)]
struct Pill {
    centre: Place,
    wide: f64,
}

struct Layout {
    pills: Vec<Pill>,
    /// The nodes of each layer, and after them in `pills` the room that their loops take.
    rows: Vec<Vec<usize>>,
}

pub fn draw(graph: &Graph) -> Drawing {
    let (mut drawing, layers) = (Drawing::default(), Layers::of(graph));
    let layout = Layout::new(graph, &layers);
    let (mut taken, mut loops, mut labels) = (vec![], HashMap::new(), vec![]);
    // The short edges choose first, so that longer ones pass outside them.
    let mut edges: Vec<(&Edge, &bool)> = graph.edges.iter().zip(&layers.goes_back).collect();
    edges.sort_by_key(|(edge, _)| layers.places[edge.from].layer.abs_diff(layers.places[edge.to].layer));
    for (edge, &goes_back) in edges {
        let points = if edge.from == edge.to {
            let earlier: &mut u32 = loops.entry(edge.from).or_default();
            *earlier += 1;
            layout.pills[edge.from].loop_round(4.0 + 5.0 * f64::from(*earlier))
        } else {
            layout.route(edge, goes_back, &mut taken)
        };
        labels.extend(points.get(points.len() * 2 / 5).map(|&at| (at, edge)));
        let pen =
            if edge.is_lit() { Pen::new(palette::ink(edge.label.role), 1.8) } else { Pen::new(GREY, 0.8) };
        drawing.arrow(points, pen);
    }
    for ((x, y), edge) in labels.into_iter().filter(|(_, edge)| !edge.label.text.is_empty()) {
        let wide = width(&edge.label.text);
        drawing.rectangle((x - wide / 2.0 - 1.0, y - 4.5), (wide + 2.0, 9.0), None, WHITE);
        drawing.cell((x, y), Anchor::Middle, &edge.label);
    }
    graph.nodes.iter().zip(&layout.pills).for_each(|(node, pill)| pill.draw(&mut drawing, node));
    drawing
}

impl Layout {
    fn new(graph: &Graph, layers: &Layers) -> Self {
        let wide = |node: &Node| {
            let note = if node.note.text.is_empty() { 0.0 } else { width(&node.note.text) + 8.0 };
            (width(&node.name.text) + note + 8.0).max(NODE_HEIGHT)
        };
        let (mut columns, mut rows) = (vec![0.0_f64; layers.columns], vec![vec![]; layers.layers]);
        for (index, (node, place)) in graph.nodes.iter().zip(&layers.places).enumerate() {
            columns[place.column] = columns[place.column].max(wide(node));
            rows[place.layer].push(index);
        }
        let mut left = 0.0;
        for column in &mut columns {
            (*column, left) = (left + *column / 2.0, left + *column + COLUMN_GAP);
        }
        let pills = graph.nodes.iter().zip(&layers.places).map(|(node, place)| Pill {
            centre: (columns[place.column], place.layer as f64 * LAYER_HEIGHT),
            wide: wide(node),
        });
        let mut pills: Vec<Pill> = pills.collect();
        for edge in graph.edges.iter().filter(|edge| edge.from == edge.to) {
            let Pill { centre: (x, y), wide } = pills[edge.from];
            rows[layers.places[edge.from].layer].push(pills.len());
            pills.push(Pill { centre: (x + wide / 2.0 + 4.0, y), wide: NODE_HEIGHT });
        }
        Self { pills, rows }
    }

    /// The straightest curve that is clear of the nodes, and runs along no other edge.
    fn route(&self, edge: &Edge, goes_back: bool, taken: &mut Vec<([Place; 2], i32)>) -> Vec<Place> {
        let mut ends = [edge.from, edge.to].map(|node| self.pills[node].centre);
        ends.sort_by(|one, other| one.1.total_cmp(&other.1));
        let is_alongside = |[top, bottom]: [Place; 2]| {
            (top.0, bottom.0) == (ends[0].0, ends[1].0) && top.1 < ends[1].1 && ends[0].1 < bottom.1
        };
        let used: Vec<i32> =
            taken.iter().filter(|(other, _)| is_alongside(*other)).map(|&(_, bow)| bow).collect();
        // Loops close on the left, and shortcuts pass on the right, where they can.
        let side = if goes_back { -1 } else { 1 };
        let bows = (i32::from(goes_back)..=MOST_BOWS).flat_map(|size| [side * size, -side * size]);
        let mut free = bows.filter(|bow| !used.contains(bow));
        let clashes = |&bow: &i32| self.curve(edge, bow).filter(|&at| self.is_blocked(edge, at)).count();
        let fewest = free.clone();
        let bow = free.find(|bow| clashes(bow) == 0).or_else(|| fewest.min_by_key(clashes)).unwrap_or(0);
        taken.push((ends, bow));
        let (from, to) = (self.pills[edge.from], self.pills[edge.to]);
        self.curve(edge, bow).filter(|&at| !from.holds(at, 0.0) && !to.holds(at, 0.0)).collect()
    }

    /// A cubic Bézier curve, in steps of about a point.
    fn curve(&self, edge: &Edge, bow: i32) -> impl Iterator<Item = Place> {
        let (from, to) = (self.pills[edge.from].centre, self.pills[edge.to].centre);
        let reach = f64::from(bow) * BOW_STEP;
        let [first, second] = [0.15, 0.85].map(|share| between(from, to, share)).map(|(x, y)| (x + reach, y));
        let steps = (distance(from, to) + 2.0 * reach.abs()).clamp(2.0, 600.0) as u32;
        (0..=steps).map(move |step| {
            let along = |a, b| between(a, b, f64::from(step) / f64::from(steps));
            let middle = along(first, second);
            along(along(along(from, first), middle), along(middle, along(second, to)))
        })
    }

    fn is_blocked(&self, edge: &Edge, at: Place) -> bool {
        let mut row = self.rows.get((at.1 / LAYER_HEIGHT).round() as usize).into_iter().flatten();
        let is_near_an_end = [edge.from, edge.to].iter().any(|&end| self.pills[end].holds(at, CLEARANCE));
        let is_other = |node: usize| node != edge.from && node != edge.to;
        !is_near_an_end && row.any(|&node| is_other(node) && self.pills[node].holds(at, CLEARANCE))
    }
}

impl Pill {
    fn holds(self, at: Place, margin: f64) -> bool {
        let reach = (self.wide - NODE_HEIGHT) / 2.0;
        let nearest = (at.0.clamp(self.centre.0 - reach, self.centre.0 + reach), self.centre.1);
        distance(at, nearest) < NODE_HEIGHT / 2.0 + margin
    }

    fn loop_round(self, radius: f64) -> Vec<Place> {
        let centre = (self.centre.0 + self.wide / 2.0 + radius - 5.0, self.centre.1);
        arc(centre, radius, -0.25, 0.75, 48).filter(|&at| !self.holds(at, 0.0)).collect()
    }

    fn draw(self, drawing: &mut Drawing, node: &Node) {
        let ((x, y), ink) = (self.centre, palette::ink(node.name.role));
        let is_lit = !matches!(node.name.role, Role::Plain | Role::Muted);
        let (pen, fill) = if is_lit { (Pen::new(ink, 1.5), ink.tint()) } else { (Pen::new(INK, 0.7), WHITE) };
        if node.is_initial {
            let top = y - NODE_HEIGHT / 2.0;
            drawing.arrow(vec![(x, top - 14.0), (x, top)], Pen::new(INK, 0.8));
        }
        drawing.pill(self.centre, (self.wide, NODE_HEIGHT), pen, fill);
        if node.is_final {
            drawing.pill(self.centre, (self.wide - 4.0, NODE_HEIGHT - 4.0), Pen { width: 0.5, ..pen }, fill);
        }
        if node.note.text.is_empty() {
            return drawing.cell(self.centre, Anchor::Middle, &node.name);
        }
        let left = x - self.wide / 2.0 + 6.0;
        drawing.write((left, y), Anchor::Start, &node.name.text, ink, true);
        let start = left + width(&node.name.text);
        drawing.cell(((start + x + self.wide / 2.0) / 2.0, y), Anchor::Middle, &node.note);
    }
}
