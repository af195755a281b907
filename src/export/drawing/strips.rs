//! Genotypes: genes in boxes with their cuts, or trees side by side.

use super::{Anchor, Drawing, Pen, Place, width};
use crate::export::palette::{self, GREY, INK, WHITE};
use crate::lesson::figure::{Cell, Role, Strip, Strips};

const GENE_HEIGHT: f64 = 16.0;
const ROW_HEIGHT: f64 = 21.0;
const CUT_WIDTH: f64 = 8.0;
const LEVEL_HEIGHT: f64 = 30.0;
/// Trees that would run wider than a page go on below.
const PAGE_WIDTH: f64 = 430.0;

pub fn draw(figure: &Strips) -> Drawing {
    let mut drawing = Drawing::default();
    if figure.are_trees() {
        forest(&mut drawing, &figure.strips);
    } else {
        rows(&mut drawing, figure);
    }
    drawing
}

/// Where a gene came from shows in its outline too, for a printer without colour.
fn outline(role: Role) -> (Pen, palette::Colour) {
    let ink = palette::ink(role);
    match role {
        Role::Plain | Role::Muted | Role::Heading => (Pen::new(GREY, 0.5), WHITE),
        Role::ParentB => (Pen { dashes: Some((2.0, 1.5)), ..Pen::new(ink, 0.8) }, ink.tint()),
        Role::Mutated => (Pen::new(ink, 1.8), ink.tint()),
        _ => (Pen::new(ink, 0.8), ink.tint()),
    }
}

fn rows(drawing: &mut Drawing, figure: &Strips) {
    let genes = figure.strips.iter().flat_map(|strip| &strip.genes);
    let pitch = genes.map(|gene| width(&gene.text) + 8.0).fold(GENE_HEIGHT + 2.0, f64::max);
    let left = |at: usize| {
        at as f64 * pitch + figure.cuts.iter().filter(|&&cut| cut <= at).count() as f64 * CUT_WIDTH
    };
    let longest = figure.strips.iter().map(|strip| strip.genes.len()).max().unwrap_or(0);
    for (row, strip) in figure.strips.iter().enumerate() {
        let y = row as f64 * ROW_HEIGHT;
        // A row of positions or of signs is a ruler, and has no boxes.
        let is_ruler = strip.genes.iter().all(|gene| gene.role == Role::Muted);
        drawing.cell((-6.0, y), Anchor::End, &strip.label);
        for (at, gene) in strip.genes.iter().enumerate() {
            if !is_ruler {
                let (pen, fill) = outline(gene.role);
                drawing.rectangle(
                    (left(at), y - GENE_HEIGHT / 2.0),
                    (pitch - 2.0, GENE_HEIGHT),
                    Some(pen),
                    fill,
                );
            }
            drawing.cell((left(at) + pitch / 2.0 - 1.0, y), Anchor::Middle, gene);
        }
        drawing.cell((left(longest) + 5.0, y), Anchor::Start, &strip.note);
    }
    let bottom = (figure.strips.len() as f64 - 0.5) * ROW_HEIGHT;
    for &cut in &figure.cuts {
        let x = left(cut) - CUT_WIDTH / 2.0 - 1.0;
        drawing.line([(x, -ROW_HEIGHT / 2.0), (x, bottom)], Pen::new(INK, 1.4));
    }
}

struct Placed<'a> {
    node: &'a Cell,
    at: Place,
    parent: Option<usize>,
}

fn node_width(node: &Cell) -> f64 {
    (width(&node.text) + 7.0).max(GENE_HEIGHT + 2.0)
}

fn forest(drawing: &mut Drawing, strips: &[Strip]) {
    let (mut left, mut top, mut bottom) = (0.0, 0.0, 0.0_f64);
    for strip in strips {
        let (mut placed, mut wide) = (vec![], 0.0);
        lay_out(&mut strip.genes.iter(), None, 0.0, &mut wide, &mut placed);
        let caption = format!("{} {}", strip.label.text, strip.note.text);
        let room = wide.max(width(&caption));
        if left > 0.0 && left + room > PAGE_WIDTH {
            (left, top) = (0.0, bottom + LEVEL_HEIGHT);
        }
        let shifted = |(x, y): Place| (left + (room - wide) / 2.0 + x, top + 20.0 + y);
        drawing.text((left + room / 2.0, top), Anchor::Middle, caption.trim(), GREY);
        for (child, parent) in placed.iter().filter_map(|child| Some((child, &placed[child.parent?]))) {
            drawing.line([shifted(parent.at), shifted(child.at)], Pen::new(GREY, 0.7));
        }
        for &Placed { node, at, .. } in &placed {
            let (pen, fill) = outline(node.role);
            drawing.pill(shifted(at), (node_width(node), GENE_HEIGHT + 2.0), pen, fill);
            drawing.cell(shifted(at), Anchor::Middle, node);
            bottom = bottom.max(shifted(at).1);
        }
        left += room + 22.0;
    }
}

/// Lays out the next subtree from `right` on, with each node over the middle of its children.
fn lay_out<'a>(
    nodes: &mut std::slice::Iter<'a, Cell>,
    parent: Option<usize>,
    y: f64,
    right: &mut f64,
    placed: &mut Vec<Placed<'a>>,
) -> Option<f64> {
    let (node, index, left) = (nodes.next()?, placed.len(), *right);
    placed.push(Placed { node, at: (0.0, y), parent });
    let children: Vec<f64> = (0..node.arity.unwrap_or(0))
        .filter_map(|_| lay_out(nodes, Some(index), y + LEVEL_HEIGHT, right, placed))
        .collect();
    let half = node_width(node) / 2.0 + 3.0;
    let middle =
        children.first().zip(children.last()).map_or(left + half, |(first, last)| (first + last) / 2.0);
    // A wide node pushes its narrower children along.
    let shift = (left + half - middle).max(0.0);
    placed[index].at.0 = middle;
    placed[index..].iter_mut().for_each(|below| below.at.0 += shift);
    *right = (*right + shift).max(middle + shift + half);
    Some(middle + shift)
}
