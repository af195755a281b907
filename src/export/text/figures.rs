//! Figures as plain text. A chart or a heat map is a few of its values.

use super::{WIDTH, grid};
use crate::base::ratio::approximate;
use crate::base::words;
use crate::lesson::Sketch;
use crate::lesson::figure::{
    Body, Cell, Chart, CodeLine, Figure, Grid, Link, Point, Row, Series, Strip, Strips, Stroke, Table, Wheel,
};
use std::iter::once;

const MOST_POINTS: usize = 11;

type Rows = Vec<Vec<String>>;

pub fn titled(figure: &Figure) -> String {
    format!("{}:\n{}", figure.title, body(&figure.body))
}

pub fn body(body: &Body) -> String {
    grid(match body {
        Body::Table(body) => table(body),
        Body::Listing(listing) => listing.lines.iter().map(code).collect(),
        Body::Strips(body) => strips(body),
        Body::Chart(body) => chart(body),
        Body::Grid(body) => heat_map(body),
        Body::Wheel(body) => wheel(body),
        Body::Graph(graph) => {
            return Sketch::of(graph, WIDTH, usize::MAX)
                .lines
                .into_iter()
                .map(|line| line.text + "\n")
                .collect();
        }
    })
}

pub fn point(point: &Point) -> String {
    format!("{}({}, {})", point.label, approximate(point.x), approximate(point.y))
}

fn texts(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(|cell| cell.text.clone()).collect()
}

fn labelled(label: &str, cells: impl Iterator<Item = String>) -> Vec<String> {
    once(label.into()).chain(cells).collect()
}

fn table(table: &Table) -> Rows {
    let columns = table.rows.iter().map(|row| row.cells.len()).fold(table.header.len(), usize::max);
    let row = |(index, row): (usize, &Row)| {
        let mut cells = texts(&row.cells);
        cells.resize(columns, String::new());
        cells.extend(table.links.iter().map(|Link { rows: (top, bottom), label, .. }| match index {
            _ if index == *top => format!("┐{label}"),
            _ if index == *bottom => format!("┘{label}"),
            _ => String::new(),
        }));
        cells
    };
    let header = (!table.header.is_empty()).then(|| texts(&table.header));
    let footer = table.footer.iter().map(|row| texts(&row.cells));
    header.into_iter().chain(table.rows.iter().enumerate().map(row)).chain(footer).collect()
}

fn code(line: &CodeLine) -> Vec<String> {
    let number = if line.number == 0 { String::new() } else { format!("{:>2}", line.number) };
    vec![line.mark.text.clone(), number, line.code.text.clone(), line.note.text.clone()]
}

fn strips(strips: &Strips) -> Rows {
    let row = |Strip { label, genes, note }: &Strip| {
        if genes.iter().any(|gene| gene.arity.is_some()) {
            let nodes = genes.iter().map(|node| (node.text.clone(), node.arity.unwrap_or(0)));
            return vec![label.text.clone(), words::bracketed(nodes)];
        }
        let mut cells = texts(genes);
        strips
            .cuts
            .iter()
            .rev()
            .filter(|&&cut| cut <= genes.len())
            .for_each(|&cut| cells.insert(cut, "|".into()));
        labelled(&label.text, cells.into_iter().chain([note.text.clone()]))
    };
    strips.strips.iter().map(row).collect()
}

fn chart(chart: &Chart) -> Rows {
    if chart.series.iter().any(|series| series.stroke == Stroke::Points) {
        let row =
            |series: &Series| vec![series.name.clone(), words::chain(series.points.iter().map(point), " ")];
        return chart.series.iter().map(row).collect();
    }
    let (mut rows, mut header) = (vec![], vec![]);
    for series in &chart.series {
        // A series that is sampled at other places than the one above needs a header of its own.
        let places = labelled(&chart.x.label, series.sample(MOST_POINTS).map(|point| approximate(point.x)));
        if !header.starts_with(&places) {
            rows.push(places.clone());
            header = places;
        }
        rows.push(labelled(&series.name, series.sample(MOST_POINTS).map(|point| approximate(point.y))));
    }
    rows
}

fn heat_map(map: &Grid) -> Rows {
    let is_narrow = map.tiles.iter().all(|tile| tile.value.len() <= 2);
    let most = (MOST_POINTS + 1) * if is_narrow { 2 } else { 1 };
    let picked = |length: usize| (0..length).step_by(length.div_ceil(most).max(1));
    let tile = |row: usize, column: usize| {
        let tile = &map.tiles[row * map.columns.len() + column];
        Some(format!("{}{}", tile.mark.text, tile.value))
            .filter(|text| !text.is_empty())
            .unwrap_or("·".into())
    };
    let row =
        |row: usize| labelled(&map.rows[row], picked(map.columns.len()).map(|column| tile(row, column)));
    let columns = labelled("", picked(map.columns.len()).map(|column| map.columns[column].clone()));
    picked(map.rows.len()).map(row).chain([columns]).collect()
}

fn wheel(wheel: &Wheel) -> Rows {
    let row = |label: &str, items: &[(Cell, f64)]| {
        let items = items.iter().map(|(name, value)| format!("{} {}", name.text, approximate(*value)));
        vec![label.into(), words::join(items, ", ")]
    };
    vec![row("slices", &wheel.slices), row("pointers", &wheel.pointers)]
}
