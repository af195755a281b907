//! What every format needs to know of figures: their rows, and whether one adds to another.

use super::drawing::{self, Drawing};
use crate::base::words::join;
use crate::lesson::Sketch;
use crate::lesson::figure::{Body, Cell, CodeLine, Figure, Listing, Row, Table};
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A figure as HTML and LaTeX set it.
pub(super) enum Printed {
    Table(Table),
    Listing(Listing),
    Drawing(Drawing),
}

impl Printed {
    pub fn of(body: &Body) -> Self {
        Self::Drawing(match body {
            Body::Table(table) => return Self::Table(squared(table)),
            Body::Listing(listing) => return Self::Listing(listing.clone()),
            Body::Graph(graph) if graph.is_listed() => {
                let lines = Sketch::of(graph, 0, 0).lines.into_iter();
                let lines = lines.map(|code| CodeLine { code, ..CodeLine::default() });
                return Self::Listing(Listing { lines: lines.collect() });
            }
            Body::Graph(graph) => drawing::graph::draw(graph),
            Body::Chart(chart) => drawing::chart::draw(chart),
            Body::Strips(strips) => drawing::strips::draw(strips),
            Body::Grid(grid) => drawing::grid::draw(grid),
            Body::Wheel(wheel) => drawing::wheel::draw(wheel),
        })
    }
}

/// What a figure says, however it is lit.
pub struct Facts(HashSet<u64>);

impl Facts {
    pub fn of(figure: &Figure) -> Self {
        let mut facts = HashSet::new();
        let mut add = |row: &str, column: &str, cell: &Cell| {
            // A row is not a fact until something stands in it.
            if !cell.text.trim().is_empty() {
                let mut hasher = DefaultHasher::new();
                (row, column, &cell.text).hash(&mut hasher);
                facts.insert(hasher.finish());
            }
        };
        match &figure.body {
            Body::Table(table) => {
                for row in table.rows.iter().chain(&table.footer) {
                    for (at, cell) in row.cells.iter().enumerate().skip(usize::from(row.cells.len() > 1)) {
                        let heading = table.header.get(at).map_or("", |heading| &heading.text);
                        add(&row.cells[0].text, heading, cell);
                    }
                }
                table
                    .links
                    .iter()
                    .for_each(|link| add(&format!("{:?}", link.rows), &link.label, &"link".into()));
            }
            Body::Listing(listing) => {
                for line in &listing.lines {
                    let cells = [("code", &line.code), ("mark", &line.mark), ("note", &line.note)];
                    cells.into_iter().for_each(|(column, cell)| add(&line.number.to_string(), column, cell));
                }
            }
            Body::Strips(strips) => {
                for strip in &strips.strips {
                    let cells = [&strip.note].into_iter().chain(&strip.genes).enumerate();
                    cells.for_each(|(at, cell)| add(&strip.label.text, &at.to_string(), cell));
                }
                strips.cuts.iter().for_each(|cut| add("cut", "", &cut.to_string().into()));
            }
            Body::Chart(chart) => {
                for series in &chart.series {
                    let points = series.points.iter().map(|point| format!("{} {}", point.x, point.y));
                    let name = format!("{} {:?}", series.name, series.stroke);
                    points.for_each(|point| add(&name, &chart.y.label, &point.into()));
                }
            }
            Body::Grid(grid) => {
                for (at, tile) in grid.tiles.iter().enumerate() {
                    add(&at.to_string(), "mark", &tile.mark);
                    add(&at.to_string(), "", &format!("{} {:?}", tile.value, tile.heat).into());
                }
            }
            Body::Wheel(wheel) => {
                let named = wheel.slices.iter().chain(&wheel.pointers);
                named.for_each(|(name, place)| add(&place.to_string(), "", name));
            }
            // What is lit in a graph is what it has to say.
            Body::Graph(graph) => {
                let nodes = graph
                    .nodes
                    .iter()
                    .map(|it| format!("{} {:?} {}", it.name.text, it.name.role, it.note.text));
                let edges = graph
                    .edges
                    .iter()
                    .map(|it| format!("{} {} {:?} {}", it.from, it.to, it.label.role, it.label.text));
                add("", "", &join(nodes.chain(edges), "\n").into());
            }
        }
        Self(facts)
    }

    pub fn are_within(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }
}

/// The table with rows of one length, no empty column, and a column for each bracket that joins two of them.
pub fn squared(table: &Table) -> Table {
    let mut table = table.clone();
    let rows = table.rows.iter().chain(&table.footer).map(|row| row.cells.len());
    let columns = rows.chain([table.header.len(), 1]).max().unwrap_or(1);
    let links = std::mem::take(&mut table.links);
    let header = (!table.header.is_empty()).then_some(&mut table.header);
    let rows = table.rows.iter_mut().chain(&mut table.footer).map(|row| &mut row.cells);
    rows.chain(header).for_each(|cells| cells.resize(columns + links.len(), Cell::default()));
    for (at, link) in links.iter().enumerate() {
        let (first, last) = (link.rows.0.min(link.rows.1), link.rows.0.max(link.rows.1));
        for (index, row) in table.rows.iter_mut().enumerate().take(last + 1).skip(first) {
            let text = match index {
                _ if index == first => format!("┐ {}", link.label),
                _ if index == last => format!("┘ {}", link.label),
                _ => "│".into(),
            };
            row.cells[columns + at] = Cell::new(text, link.role);
        }
    }
    let rows = || table.rows.iter().chain(&table.footer).map(|row| &row.cells).chain([&table.header]);
    let is_blank = |cell: &Cell| cell.text.trim().is_empty() && cell.bar.is_none();
    let is_used = |&column: &usize| !rows().filter_map(|cells| cells.get(column)).all(is_blank);
    let mut used: Vec<usize> = (0..columns + links.len()).filter(is_used).collect();
    used.extend(used.is_empty().then_some(0));
    for cells in
        table.rows.iter_mut().chain(&mut table.footer).map(|row| &mut row.cells).chain([&mut table.header])
    {
        *cells = used.iter().filter_map(|&column| cells.get(column).cloned()).collect();
    }
    table
}

/// A table of plain text under a header.
pub fn plain_table<H: ToString>(
    title: &str,
    header: impl IntoIterator<Item = H>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Figure {
    let row = |cells: Vec<String>| Row::new(cells.into_iter().map(Cell::from));
    Figure::new(title, Table::new(header, rows.into_iter().map(row)))
}
