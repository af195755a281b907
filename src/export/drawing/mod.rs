//! Figures as a few plain shapes, which SVG and TikZ both render. Lengths are points, and y runs down.

pub mod chart;
pub mod graph;
pub mod grid;
pub mod strips;
pub mod svg;
pub mod tikz;
pub mod wheel;

use super::palette::{self, Colour};
use crate::base::ratio::extent;
use crate::lesson::figure::Cell;
use unicode_width::UnicodeWidthStr;

const FONT_SIZE: f64 = 9.0;
const MARGIN: f64 = 3.0;
/// Enough for a curve to look smooth. TeX runs out of memory on many more.
const MOST_SEGMENTS: usize = 32;

type Place = (f64, f64);

#[derive(Default)]
pub struct Drawing {
    shapes: Vec<Shape>,
}

enum Shape {
    /// Closed if it is filled.
    Path {
        points: Vec<Place>,
        pen: Option<Pen>,
        fill: Option<Colour>,
    },
    Disc {
        centre: Place,
        radius: f64,
        pen: Pen,
        fill: Colour,
    },
    /// `at` is level with the middle of the letters.
    Text {
        at: Place,
        text: String,
        anchor: Anchor,
        colour: Colour,
        is_bold: bool,
    },
}

#[derive(Clone, Copy)]
struct Pen {
    colour: Colour,
    width: f64,
    /// The length of a dash and of the gap after it.
    dashes: Option<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Anchor {
    Start,
    Middle,
    End,
}

impl Drawing {
    /// The top left corner and the size of a box round everything.
    fn bounds(&self) -> (Place, Place) {
        let corners = self.shapes.iter().flat_map(|shape| match shape {
            Shape::Path { points, .. } => points.clone(),
            Shape::Disc { centre: (x, y), radius, .. } => {
                vec![(x - radius, y - radius), (x + radius, y + radius)]
            }
            Shape::Text { at: (x, y), text, anchor, .. } => {
                let left = x - width(text) * f64::from(*anchor as u8) / 2.0;
                vec![(left, y - FONT_SIZE * 0.6), (left + width(text), y + FONT_SIZE * 0.6)]
            }
        });
        let corners: Vec<Place> = corners.chain(self.shapes.is_empty().then_some((0.0, 0.0))).collect();
        let (left, right) = extent(corners.iter().map(|corner| corner.0));
        let (top, bottom) = extent(corners.iter().map(|corner| corner.1));
        ((left - MARGIN, top - MARGIN), (right - left + 2.0 * MARGIN, bottom - top + 2.0 * MARGIN))
    }

    fn line(&mut self, points: impl IntoIterator<Item = Place>, pen: Pen) {
        self.shapes.push(Shape::Path { points: points.into_iter().collect(), pen: Some(pen), fill: None });
    }

    fn polygon(&mut self, points: impl IntoIterator<Item = Place>, pen: Option<Pen>, fill: Colour) {
        self.shapes.push(Shape::Path { points: points.into_iter().collect(), pen, fill: Some(fill) });
    }

    fn rectangle(&mut self, (x, y): Place, (wide, tall): Place, pen: Option<Pen>, fill: Colour) {
        self.polygon([(x, y), (x + wide, y), (x + wide, y + tall), (x, y + tall)], pen, fill);
    }

    /// A box with round ends, which is a circle if it is no wider than it is tall.
    fn pill(&mut self, centre: Place, (wide, tall): Place, pen: Pen, fill: Colour) {
        let (radius, reach) = (tall / 2.0, (wide - tall) / 2.0);
        if reach <= 0.0 {
            return self.shapes.push(Shape::Disc { centre, radius, pen, fill });
        }
        let end = |x: f64, from: f64| arc((x, centre.1), radius, from, from + 0.5, 12);
        self.polygon(end(centre.0 + reach, 0.0).chain(end(centre.0 - reach, 0.5)), Some(pen), fill);
    }

    /// A line with a head at its last point.
    fn arrow(&mut self, mut points: Vec<Place>, pen: Pen) {
        let Some(&tip) = points.last() else { return };
        let length = 4.5 + pen.width;
        while points.len() > 1 && points.last().is_some_and(|&point| distance(point, tip) < length) {
            points.pop();
        }
        let tail = points[points.len() - 1];
        let base = between(tip, tail, length / distance(tail, tip).max(0.01));
        let (across, down) = ((tip.1 - base.1) * 0.42, (base.0 - tip.0) * 0.42);
        let stride = points.len().div_ceil(MOST_SEGMENTS);
        self.line(points.into_iter().step_by(stride).chain([base]), pen);
        let head = [tip, (base.0 + across, base.1 + down), (base.0 - across, base.1 - down)];
        self.polygon(head, None, pen.colour);
    }

    fn text(&mut self, at: Place, anchor: Anchor, text: &str, colour: Colour) {
        self.write(at, anchor, text, colour, false);
    }

    fn cell(&mut self, at: Place, anchor: Anchor, cell: &Cell) {
        self.write(at, anchor, &cell.text, palette::ink(cell.role), palette::is_bold(cell.role));
    }

    fn write(&mut self, at: Place, anchor: Anchor, text: &str, colour: Colour, is_bold: bool) {
        if !text.trim().is_empty() {
            self.shapes.push(Shape::Text { at, text: text.into(), anchor, colour, is_bold });
        }
    }
}

impl Pen {
    fn new(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: None }
    }
}

/// About how wide a text is. The font is the reader's, so this errs on the wide side.
fn width(text: &str) -> f64 {
    text.width() as f64 * FONT_SIZE * 0.6
}

fn distance(from: Place, to: Place) -> f64 {
    libm::hypot(to.0 - from.0, to.1 - from.1)
}

fn between(from: Place, to: Place, share: f64) -> Place {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

/// `turns` run clockwise from the top.
fn round_from(centre: Place, radius: f64, turns: f64) -> Place {
    let (sine, cosine) = libm::sincos(turns * std::f64::consts::TAU);
    (centre.0 + radius * sine, centre.1 - radius * cosine)
}

fn arc(centre: Place, radius: f64, from: f64, to: f64, steps: u32) -> impl Iterator<Item = Place> {
    (0..=steps)
        .map(move |step| round_from(centre, radius, from + (to - from) * f64::from(step) / f64::from(steps)))
}

/// A length to a tenth of a point.
fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0 + 0.0
}
