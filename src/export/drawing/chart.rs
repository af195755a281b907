//! Charts. Each series has a marker and a dash of its own, so that it can be told apart in grey.

use super::{Anchor, Drawing, Pen, Place, Shape, distance, round_from, width};
use crate::export::palette::{self, FAINT, GREY, INK, WHITE};
use crate::lesson::figure::{Chart, Point, Role, Series, Stroke};

const WIDE: f64 = 290.0;
const TALL: f64 = 140.0;
const MOST_MARKERS: usize = 40;
const DASHES: [Option<(f64, f64)>; 4] = [None, Some((5.0, 2.5)), Some((1.2, 2.0)), Some((9.0, 3.0))];

pub fn draw(chart: &Chart) -> Drawing {
    let mut drawing = Drawing::default();
    let of = |wanted: &'static [Stroke]| chart.series.iter().filter(|series| wanted.contains(&series.stroke));
    of(&[Stroke::Area]).for_each(|series| shade(&mut drawing, chart, series));
    axes(&mut drawing, chart);
    for (x, label) in &chart.events {
        let x = WIDE * chart.x.share(*x);
        drawing.line([(x, 0.0), (x, TALL)], Pen { dashes: DASHES[2], ..Pen::new(GREY, 0.7) });
        drawing.text((x + 3.0, TALL - 8.0), Anchor::Start, label, GREY);
    }
    for series in of(&[Stroke::Line, Stroke::Marked]) {
        drawing.line(places(chart, series, 0.7), pen(series));
    }
    for series in of(&[Stroke::Marked, Stroke::Area, Stroke::Points, Stroke::Line]) {
        if has_markers(series) {
            places(chart, series, 1.0).into_iter().for_each(|at| marker(&mut drawing, at, series.role));
        }
        for point in &series.points {
            let (x, y) = place(chart, point);
            drawing.text((x + 4.5, y - 6.0), Anchor::Start, &point.label, palette::ink(series.role));
        }
    }
    legend(&mut drawing, chart);
    drawing
}

fn place(chart: &Chart, point: &Point) -> Place {
    (WIDE * chart.x.share(point.x), TALL * (1.0 - chart.y.share(point.y)))
}

/// Without those that lie too near the one before to be seen.
fn places(chart: &Chart, series: &Series, least_gap: f64) -> Vec<Place> {
    let mut places: Vec<Place> = series.points.iter().map(|point| place(chart, point)).collect();
    places.dedup_by(|later, earlier| distance(*later, *earlier) < least_gap);
    places
}

fn axes(drawing: &mut Drawing, chart: &Chart) {
    for (value, label) in chart.y.round_values(6) {
        let y = TALL * (1.0 - chart.y.share(value));
        drawing.line([(0.0, y), (WIDE, y)], Pen::new(FAINT, 0.4));
        drawing.text((-5.0, y), Anchor::End, &label, GREY);
    }
    for (value, label) in chart.x.round_values(if chart.x.high > 999.0 { 6 } else { 12 }) {
        let x = WIDE * chart.x.share(value);
        drawing.line([(x, TALL), (x, TALL + 3.0)], Pen::new(GREY, 0.6));
        drawing.text((x, TALL + 10.0), Anchor::Middle, &label, GREY);
    }
    drawing.line([(0.0, 0.0), (0.0, TALL), (WIDE, TALL)], Pen::new(GREY, 0.6));
    drawing.text((WIDE / 2.0, TALL + 23.0), Anchor::Middle, &chart.x.label, INK);
    drawing.text((-20.0, -13.0), Anchor::Start, &chart.y.label, INK);
}

/// Columns one unit wide. A long curve is sampled, so a column reaches as far as the next point.
fn shade(drawing: &mut Drawing, chart: &Chart, series: &Series) {
    let mut outline = vec![];
    for (index, point) in series.points.iter().enumerate() {
        let end = series.points.get(index + 1).map_or(point.x + 0.5, |next| next.x - 0.5);
        outline.extend([point.x - 0.5, end].map(|x| place(chart, &Point::new(x, point.y))));
    }
    let Some((&(left, _), &(right, _))) = outline.first().zip(outline.last()) else { return };
    let fill = palette::ink(series.role).tint();
    drawing.polygon(outline.into_iter().chain([(right, TALL), (left, TALL)]), None, fill);
}

fn style(role: Role) -> usize {
    if let Role::Series(index) = role { index } else { 0 }
}

fn pen(series: &Series) -> Pen {
    Pen { dashes: DASHES[style(series.role) % DASHES.len()], ..Pen::new(palette::ink(series.role), 1.1) }
}

fn has_markers(series: &Series) -> bool {
    series.stroke == Stroke::Points || (series.stroke != Stroke::Line && series.points.len() <= MOST_MARKERS)
}

fn marker(drawing: &mut Drawing, centre: Place, role: Role) {
    let colour = palette::ink(role);
    let pen = Pen::new(colour, 0.9);
    let regular = |corners: u32, start: f64| {
        (0..corners)
            .map(move |corner| round_from(centre, 3.3, start + f64::from(corner) / f64::from(corners)))
    };
    let disc = |radius, fill| Shape::Disc { centre, radius, pen, fill };
    match (role, style(role) % 6) {
        (Role::Muted | Role::Plain, _) => drawing.shapes.push(disc(1.5, colour)),
        (Role::Series(_), 0) => drawing.shapes.push(disc(2.5, colour)),
        (_, 1) => drawing.shapes.push(disc(2.5, WHITE)),
        (_, 2) => drawing.polygon(regular(4, 0.0), Some(pen), colour),
        (_, 3) => drawing.polygon(regular(3, 0.0), Some(pen), colour),
        (_, 4) => drawing.polygon(regular(4, 0.125), Some(pen), colour),
        (_, 5) => drawing.polygon(regular(4, 0.125), Some(pen), WHITE),
        _ => {
            let ray =
                |index: u32| round_from(centre, [5.0, 2.1][index as usize % 2], f64::from(index) / 10.0);
            drawing.polygon((0..10).map(ray), None, colour);
        }
    }
}

fn legend(drawing: &mut Drawing, chart: &Chart) {
    let (mut x, mut y) = (0.0, TALL + 38.0);
    for series in chart.series.iter().filter(|series| !series.name.is_empty()) {
        let room = 30.0 + width(&series.name);
        if x > 0.0 && x + room > WIDE + 20.0 {
            (x, y) = (0.0, y + 13.0);
        }
        match series.stroke {
            Stroke::Line | Stroke::Marked => drawing.line([(x, y), (x + 18.0, y)], pen(series)),
            Stroke::Area => {
                drawing.rectangle((x, y - 4.5), (18.0, 9.0), None, palette::ink(series.role).tint())
            }
            Stroke::Points => {}
        }
        if has_markers(series) {
            marker(drawing, (x + 9.0, y), series.role);
        }
        drawing.text((x + 22.0, y), Anchor::Start, &series.name, INK);
        x += room;
    }
}
