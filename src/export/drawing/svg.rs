//! A drawing as SVG, which stands alone or inside HTML.

use super::{Anchor, Drawing, FONT_SIZE, Pen, Shape, tenths};
use crate::base::words::join;
use crate::export::html::escape;
use crate::export::palette::Colour;

const PIXELS_TO_A_POINT: f64 = 1.45;

pub fn render(drawing: &Drawing, title: &str) -> String {
    let ((left, top), (wide, tall)) = drawing.bounds();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" aria-label=\"{}\" viewBox=\"{}\" \
         width=\"{:.0}\" height=\"{:.0}\" font-family=\"sans-serif\" font-size=\"{FONT_SIZE}\" \
         stroke-linejoin=\"round\">{}</svg>",
        escape(title),
        join([left, top, wide, tall].map(tenths), " "),
        wide * PIXELS_TO_A_POINT,
        tall * PIXELS_TO_A_POINT,
        join(drawing.shapes.iter().map(shape), "")
    )
}

fn shape(shape: &Shape) -> String {
    match shape {
        Shape::Path { points, pen, fill } => format!(
            "<{} points=\"{}\" {}/>",
            if fill.is_some() { "polygon" } else { "polyline" },
            join(points.iter().map(|&(x, y)| format!("{},{}", tenths(x), tenths(y))), " "),
            paint(*pen, *fill)
        ),
        Shape::Disc { centre: (x, y), radius, pen, fill } => format!(
            "<circle cx=\"{}\" cy=\"{}\" r=\"{radius}\" {}/>",
            tenths(*x),
            tenths(*y),
            paint(Some(*pen), Some(*fill))
        ),
        Shape::Text { at: (x, y), text, anchor, colour, is_bold } => format!(
            "<text x=\"{}\" y=\"{}\" fill=\"#{colour}\"{}{}>{}</text>",
            tenths(*x),
            tenths(y + FONT_SIZE * 0.35),
            match anchor {
                Anchor::Start => "",
                Anchor::Middle => " text-anchor=\"middle\"",
                Anchor::End => " text-anchor=\"end\"",
            },
            if *is_bold { " font-weight=\"bold\"" } else { "" },
            escape(text)
        ),
    }
}

fn paint(pen: Option<Pen>, fill: Option<Colour>) -> String {
    let mut paint = fill.map_or("fill=\"none\"".into(), |colour| format!("fill=\"#{colour}\""));
    if let Some(Pen { colour, width, dashes }) = pen {
        paint += &format!(" stroke=\"#{colour}\" stroke-width=\"{width}\"");
        paint.extend(dashes.map(|(dash, gap)| format!(" stroke-dasharray=\"{dash} {gap}\"")));
    }
    paint
}
