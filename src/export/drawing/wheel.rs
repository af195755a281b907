//! A roulette wheel, with its pointers outside the rim.

use super::{Anchor, Drawing, Pen, Place, arc, round_from, width};
use crate::export::palette::{self, GREY, INK};
use crate::lesson::figure::Wheel;

const RADIUS: f64 = 58.0;
const CENTRE: Place = (0.0, 0.0);

pub fn draw(wheel: &Wheel) -> Drawing {
    let mut drawing = Drawing::default();
    let (mut start, mut names) = (0.0, vec![]);
    for (name, share) in wheel.slices.iter().filter(|(_, share)| *share > 0.0) {
        let rim = arc(CENTRE, RADIUS, start, start + share, (share * 90.0).ceil() as u32);
        drawing.polygon(rim.chain([CENTRE]), Some(Pen::new(GREY, 0.6)), palette::ink(name.role).tint());
        names.extend((*share >= 0.02).then_some((start + share / 2.0, name)));
        start += share;
    }
    for (middle, name) in names {
        drawing.cell(round_from(CENTRE, RADIUS * 0.72, middle), Anchor::Middle, name);
    }
    drawing.line([RADIUS, RADIUS + 4.0].map(|radius| round_from(CENTRE, radius, 0.0)), Pen::new(INK, 0.8));
    drawing.text(round_from(CENTRE, RADIUS + 10.0, 0.0), Anchor::Middle, "0", GREY);
    for (name, place) in &wheel.pointers {
        let shaft = [RADIUS + 15.0, RADIUS].map(|radius| round_from(CENTRE, radius, *place));
        drawing.arrow(shaft.into(), Pen::new(palette::ink(name.role), 1.0));
        let (x, y) = round_from(CENTRE, RADIUS + 22.0, *place);
        drawing.cell((x + x / (RADIUS + 22.0) * width(&name.text) / 2.0, y), Anchor::Middle, name);
    }
    drawing
}
