//! A drawing as a TikZ picture that fits on a page.

use super::{Anchor, Drawing, FONT_SIZE, Pen, Place, Shape, tenths};
use crate::base::words::join;
use crate::export::latex::escape;
use crate::export::palette::Colour;

const MOST_WIDE: f64 = 430.0;
const MOST_TALL: f64 = 620.0;

pub fn render(drawing: &Drawing) -> String {
    let ((left, top), (wide, tall)) = drawing.bounds();
    // Scaled here, as TeX cannot hold a length above 16,384 points.
    let scale = (MOST_WIDE / wide).min(MOST_TALL / tall).min(1.0);
    let place = |&(x, y): &Place| format!("({},{})", tenths((x - left) * scale), tenths((y - top) * scale));
    let shape = |shape: &Shape| match shape {
        Shape::Path { points, pen, fill } => format!(
            "\\path[{}] {}{};\n",
            paint(*pen, *fill, scale),
            join(points.chunks(8).map(|line| join(line.iter().map(place), "--")), "--\n"),
            if fill.is_some() { "--cycle" } else { "" }
        ),
        Shape::Disc { centre, radius, pen, fill } => format!(
            "\\path[{}] {} circle[radius={:.2}pt];\n",
            paint(Some(*pen), Some(*fill), scale),
            place(centre),
            radius * scale
        ),
        Shape::Text { at: (x, y), text, anchor, colour: ink, is_bold } => format!(
            "\\node[anchor={},text={}] at {} {{{}{}}};\n",
            match anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
            },
            colour(*ink),
            place(&(*x, y + FONT_SIZE * 0.35)),
            if *is_bold { "\\bfseries " } else { "" },
            escape(text)
        ),
    };
    let shapes = drawing
        .shapes
        .iter()
        .filter(|shape| !matches!(shape, Shape::Path { points, .. } if points.is_empty()));
    format!(
        "\\begin{{tikzpicture}}[drawing,nodes={{scale={:.3}}}]\n{}\\end{{tikzpicture}}",
        scale.max(0.01),
        join(shapes.map(shape), "")
    )
}

fn colour(Colour(red, green, blue): Colour) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn paint(pen: Option<Pen>, fill: Option<Colour>, scale: f64) -> String {
    let stroke = pen.map(|pen| format!("draw={},line width={:.2}pt", colour(pen.colour), pen.width * scale));
    let dashes =
        pen.and_then(|pen| pen.dashes).map(|(dash, gap)| format!("dash pattern=on {dash}pt off {gap}pt"));
    join([stroke, dashes, fill.map(|fill| format!("fill={}", colour(fill)))].into_iter().flatten(), ",")
}
