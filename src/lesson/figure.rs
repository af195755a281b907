//! Figures as data. A cell has a role and never a colour, and names the result that reveals it.

use super::Known;
pub use super::chart::{Axis, Chart, Point, Series, Stroke, Ticks};
pub use super::graph::{Edge, Graph, Node};

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    pub title: String,
    pub body: Body,
    /// Worth showing only where there is room to spare.
    pub is_spare: bool,
    gate: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    Table(Table),
    Listing(Listing),
    Chart(Chart),
    Strips(Strips),
    Grid(Grid),
    Wheel(Wheel),
    Graph(Graph),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    Muted,
    Heading,
    Focus,
    New,
    Good,
    Bad,
    ParentA,
    ParentB,
    Mutated,
    /// The place of the answer that is being asked for.
    Asked,
    Keyword,
    Literal,
    Series(usize),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    pub role: Role,
    /// From 0 to 1: a bar drawn before the text.
    pub bar: Option<f64>,
    /// Stretches of the text with roles of their own, as a length in characters and a role.
    pub runs: Vec<(usize, Role)>,
    /// How many children it has, as a node of a tree.
    pub arity: Option<usize>,
    /// The result that reveals the cell.
    gate: Option<String>,
    /// A result, and the plain text that stands in the revealed cell until that is known too.
    stand_in: Option<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub is_focus: bool,
    gate: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub header: Vec<Cell>,
    pub rows: Vec<Row>,
    /// Totals, which stay in sight while the rows scroll.
    pub footer: Vec<Row>,
    pub links: Vec<Link>,
}

/// A bracket that joins two rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub rows: (usize, usize),
    pub label: String,
    pub role: Role,
    pub gate: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    pub lines: Vec<CodeLine>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CodeLine {
    pub number: usize,
    pub code: Cell,
    /// A sign in the margin.
    pub mark: Cell,
    pub note: Cell,
    pub is_focus: bool,
}

/// A heat map, or a board.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grid {
    pub columns: Vec<String>,
    /// From the top.
    pub rows: Vec<String>,
    /// Row by row.
    pub tiles: Vec<Tile>,
    pub caption: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tile {
    /// From 0 for the worst to 1 for the best. A board's squares have none.
    pub heat: Option<f64>,
    /// Written where there is room.
    pub value: String,
    pub mark: Cell,
}

/// A roulette wheel, which starts at the top and runs clockwise.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wheel {
    /// Each slice's name and its share.
    pub slices: Vec<(Cell, f64)>,
    /// Each pointer's name and its place, from 0 to 1.
    pub pointers: Vec<(Cell, f64)>,
}

/// Genotypes, gene under gene. One whose genes have arities is a tree in pre-order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Strips {
    pub strips: Vec<Strip>,
    /// A cut `k` lies after gene `k`, counted from 1.
    pub cuts: Vec<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Strip {
    pub label: Cell,
    pub genes: Vec<Cell>,
    pub note: Cell,
}

impl Figure {
    pub fn new(title: impl Into<String>, body: impl Into<Body>) -> Self {
        Self { title: title.into(), body: body.into(), is_spare: false, gate: None }
    }

    pub fn spare(self) -> Self {
        Self { is_spare: true, ..self }
    }

    /// Leaves the figure out until the result is known.
    pub fn after(self, id: &str) -> Self {
        Self { gate: Some(id.into()), ..self }
    }

    pub(super) fn veiled(&self, known: &Known) -> Option<Self> {
        let is_open = |gate: &Option<String>| gate.as_deref().is_none_or(|id| known.shows(id));
        let mut figure = is_open(&self.gate).then(|| self.clone())?;
        let cells: Vec<&mut Cell> = match &mut figure.body {
            Body::Table(table) => {
                table.links.retain(|link| is_open(&link.gate));
                table.rows.retain(|row| is_open(&row.gate));
                table.footer.retain(|row| is_open(&row.gate));
                table
                    .rows
                    .iter_mut()
                    .chain(&mut table.footer)
                    .flat_map(|row| &mut row.cells)
                    .chain(&mut table.header)
                    .collect()
            }
            Body::Listing(listing) => listing
                .lines
                .iter_mut()
                .flat_map(|line| [&mut line.code, &mut line.mark, &mut line.note])
                .collect(),
            Body::Strips(strips) => strips
                .strips
                .iter_mut()
                .flat_map(|strip| {
                    // A hidden tree is one node, as its size and shape are part of the answer.
                    if let Some(Cell { arity: Some(_), gate: Some(id), .. }) = strip.genes.first()
                        && !known.shows(id)
                    {
                        strip.genes.truncate(1);
                    }
                    strip.genes.iter_mut().chain([&mut strip.label, &mut strip.note])
                })
                .collect(),
            Body::Grid(grid) => grid.tiles.iter_mut().map(|tile| &mut tile.mark).collect(),
            Body::Wheel(_) => vec![],
            Body::Graph(graph) => graph.cells_mut(),
            Body::Chart(chart) => {
                chart.series.iter_mut().for_each(|series| series.points.retain(|point| is_open(&point.gate)));
                chart.series.retain(|series| !series.points.is_empty());
                vec![]
            }
        };
        cells.into_iter().for_each(|cell| cell.veil(known));
        Some(figure)
    }
}

impl Cell {
    pub fn new(text: impl ToString, role: Role) -> Self {
        Self { text: text.to_string(), role, ..Self::default() }
    }

    /// One cell made of pieces with their own roles.
    pub fn joined(pieces: impl IntoIterator<Item = (String, Role)>) -> Self {
        let mut cell = Self::default();
        for (text, role) in pieces {
            cell.runs.push((text.chars().count(), role));
            cell.text += &text;
        }
        cell
    }

    /// A dot in its place.
    pub fn blanked(self) -> Self {
        Self { text: "·".into(), role: Role::Muted, ..self }
    }

    pub fn with_bar(self, length: f64) -> Self {
        Self { bar: Some(length.clamp(0.0, 1.0)), ..self }
    }

    /// Empty until the result is known, or `?` while it is being asked for.
    pub fn after(self, id: &str) -> Self {
        Self { gate: Some(id.into()), ..self }
    }

    /// Plain `text` until the result is known.
    pub fn until(self, id: &str, text: impl ToString) -> Self {
        Self { stand_in: Some((id.into(), text.to_string())), ..self }
    }

    fn veil(&mut self, known: &Known) {
        match (self.gate.take(), self.stand_in.take()) {
            (Some(id), _) if !known.shows(&id) => {
                *self = if known.is_wanted(&id) { Self::new("?", Role::Asked) } else { Self::default() }
            }
            (_, Some((id, text))) if !known.shows(&id) => {
                *self = Self { arity: self.arity, ..Self::new(text, Role::Plain) }
            }
            _ => {}
        }
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::new(text.as_ref(), Role::Plain)
    }
}

impl Row {
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { cells: cells.into_iter().collect(), ..Self::default() }
    }

    pub fn focus(self, is_focus: bool) -> Self {
        Self { is_focus, ..self }
    }

    /// Leaves the row out until the result is known. In a table with links, such rows come last.
    pub fn after(self, id: &str) -> Self {
        Self { gate: Some(id.into()), ..self }
    }
}

impl Table {
    pub fn new<T: ToString>(
        header: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let header = header.into_iter().map(|text| Cell::new(text, Role::Heading)).collect();
        Self { header, rows: rows.into_iter().collect(), ..Self::default() }
    }

    pub fn drop_column(&mut self, heading: &str) {
        let Some(column) = self.header.iter().position(|cell| cell.text == heading) else { return };
        let rows = self.rows.iter_mut().chain(&mut self.footer).map(|row| &mut row.cells);
        rows.chain([&mut self.header])
            .filter(|cells| column < cells.len())
            .for_each(|cells| drop(cells.remove(column)));
    }

    /// A table whose columns need no names.
    pub fn bare(rows: impl IntoIterator<Item = Row>) -> Self {
        Self { rows: rows.into_iter().collect(), ..Self::default() }
    }
}

impl Strips {
    pub fn uncut(strips: impl IntoIterator<Item = Strip>) -> Self {
        Self { strips: strips.into_iter().collect(), cuts: vec![] }
    }
}

macro_rules! bodies {
    ($($name:ident),*) => {$(
        impl From<$name> for Body {
            fn from(body: $name) -> Self {
                Self::$name(body)
            }
        }
    )*};
}

bodies!(Table, Listing, Chart, Strips, Grid, Wheel, Graph);
