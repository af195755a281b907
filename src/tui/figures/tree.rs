//! Trees side by side, each node over the middle of its children.

use super::{Drawing, Raster, cell_spans, cell_width};
use crate::lesson::figure::{Cell, Strips};
use crate::tui::theme::Theme;
use ratatui::layout::Size;

const BETWEEN_TREES: usize = 3;

struct Placed<'a> {
    node: &'a Cell,
    middle: usize,
    depth: usize,
    /// The middle of each child.
    children: Vec<usize>,
}

pub fn draw(forest: &Strips, room: Size, theme: Theme) -> Drawing {
    let lay_out = |spacing: usize| {
        let (mut placed, mut labels, mut right) = (vec![], vec![], 0);
        for strip in &forest.strips {
            let left = right;
            place(&mut strip.genes.iter(), 0, spacing, &mut right, &mut placed);
            labels.push((left, strip));
            right = right.max(left + cell_width(&strip.label) + cell_width(&strip.note) + 1 + spacing)
                + BETWEEN_TREES
                - 1;
        }
        (placed, labels, right.saturating_sub(BETWEEN_TREES - 1 + spacing))
    };
    let (placed, labels, width) = (2..=3)
        .rev()
        .map(lay_out)
        .find(|(.., width)| *width <= room.width.into())
        .unwrap_or_else(|| lay_out(1));
    let mut raster = Raster::new(width, 2 * placed.iter().map(|placed| placed.depth).max().unwrap_or(0) + 2);
    for (left, strip) in labels {
        raster.write(left, 0, &format!("{} {}", strip.label.text, strip.note.text), theme.muted());
    }
    for Placed { node, middle, depth, children } in placed {
        let mut column = middle.saturating_sub(cell_width(node).saturating_sub(1) / 2);
        for span in cell_spans(node, theme) {
            // Underlined, `+` reads as `±` and `-` as `=`.
            let style = if span.content.contains(['+', '-', '<', '>']) {
                span.style.not_underlined()
            } else {
                span.style
            };
            raster.write(column, 2 * depth + 1, &span.content, style);
            column += span.width();
        }
        let Some((&first, &last)) = children.first().zip(children.last()) else { continue };
        let stroke = |column: usize| match (column == middle, children.contains(&column)) {
            _ if first == last => '│',
            _ if column == first => '╭',
            _ if column == last => '╮',
            (true, true) => '┼',
            (true, false) => '┴',
            (false, true) => '┬',
            (false, false) => '─',
        };
        raster.write(first, 2 * depth + 2, &(first..=last).map(stroke).collect::<String>(), theme.muted());
    }
    Drawing { body: raster.lines(), ..Drawing::default() }
}

/// Lays out the next subtree from the column `right` on, and returns its root's middle.
fn place<'a>(
    nodes: &mut std::slice::Iter<'a, Cell>,
    depth: usize,
    spacing: usize,
    right: &mut usize,
    placed: &mut Vec<Placed<'a>>,
) -> Option<usize> {
    let (node, left) = (nodes.next()?, *right);
    let width = cell_width(node).max(1);
    // An only child is centred under a label that may be wider than it is.
    *right += if node.arity == Some(1) { (width - 1) / 2 } else { 0 };
    let children: Vec<usize> = (0..node.arity.unwrap_or(0))
        .filter_map(|_| place(nodes, depth + 1, spacing, right, placed))
        .collect();
    let middle = children
        .first()
        .zip(children.last())
        .map_or(left + (width - 1) / 2, |(first, last)| (first + last) / 2);
    *right = (*right).max(middle + width / 2 + 1 + spacing);
    placed.push(Placed { node, middle, depth, children });
    Some(middle)
}
