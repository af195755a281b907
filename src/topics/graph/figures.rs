//! The graph with a path lit, the code beside it, and lists of paths.

use super::Given;
use super::forms::{Item, Paths};
use super::program::Program;
use crate::base::words::{join, shorten};
use crate::lesson::figure::{Cell, CodeLine, Figure, Graph, Role, Row, Table};
use crate::testing::flow::Action;
use crate::topics::shared::code::{MOST_IN_FULL, MOST_LINES};
use crate::topics::shared::flow::{flow_picture, picture};
use crate::topics::shared::{MOST_SHOWN, first_rows};
use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

/// A larger graph is shown only with the problem.
const MOST_DRAWN: usize = 150;
/// With more edges than this, not even there.
const MOST_EDGES_DRAWN: usize = 1000;
/// The lines shown after a function's last statement, which may run on over them.
const CONTEXT: usize = 5;
/// A list runs on in further columns to stay this low, as far as this width allows.
const LIST: (usize, usize) = (46, 8);

impl Given {
    pub(super) fn form(&self, item: Item) -> Paths {
        Paths::of(if matches!(item, Item::Tuple(..)) { &self.symbols } else { &self.names }, item)
    }

    fn picture(&self) -> Graph {
        match &self.program {
            Some(program) => flow_picture(&program.shown),
            None => picture(&self.graph, self.names.iter(), |_, _| ""),
        }
    }

    /// The graph as the problem gives it: drawn, or as a table if that would be a tangle.
    pub(super) fn whole_graph(&self) -> Figure {
        if self.graph.edges().count() <= MOST_EDGES_DRAWN {
            return Figure::new("Graph", self.picture());
        }
        let row = |node: usize| {
            Row::new([&[node][..], &self.graph.next[node]].map(|nodes| self.cell(nodes, Role::Plain)))
        };
        Figure::new("Edges", Table::new(["from", "to"], first_rows(self.graph.nodes().map(row))))
    }

    /// The graph, changed by `decorate`.
    pub(super) fn drawn(&self, title: &str, decorate: impl FnOnce(&mut Graph)) -> Option<Figure> {
        (self.names.len().max(self.written_edges.len() / 2) <= MOST_DRAWN).then(|| {
            let mut picture = self.picture();
            decorate(&mut picture);
            Figure::new(title, picture)
        })
    }

    pub(super) fn plain(&self) -> Option<Figure> {
        self.drawn("Graph", |_| {})
    }

    pub(super) fn lit(&self, path: &[usize], role: Role) -> Option<Figure> {
        self.drawn("Graph", |picture| picture.light(path, role))
    }

    /// The graph with a path that is lit once a result is known.
    pub(super) fn lit_after(&self, path: &[usize], role: Role, id: &str) -> Option<Figure> {
        self.drawn("Graph", |picture| {
            picture.light(path, role);
            gate(picture, id);
        })
    }

    /// The code, with a mark on each line of a path. `id` is the result that reveals the marks.
    pub(super) fn listing(&self, path: &[usize], id: Option<&str>) -> Option<Figure> {
        let program = self.program.as_ref()?;
        let lines: std::collections::HashSet<usize> =
            path.iter().flat_map(|&node| &program.shown.nodes[node].lines).copied().collect();
        Some(program.listing(None, |line| {
            if lines.contains(&line.number) {
                let mark = Cell::new("●", Role::Focus);
                line.mark = id.map_or(mark.clone(), |id| mark.until(id, ""));
            }
        }))
    }

    /// The graph and a table, with the code too where there is room.
    pub(super) fn beside(&self, graph: Option<Figure>, table: Figure, path: &[usize]) -> Vec<Figure> {
        graph.into_iter().chain([table]).chain(self.listing(path, None).map(Figure::spare)).collect()
    }

    /// `1 2 3`, for a table.
    pub(super) fn cell(&self, path: &[usize], role: Role) -> Cell {
        Cell::new(shorten(&join(self.symbols.pick(&path[..path.len().min(120)]), " "), 200), role)
    }

    pub(super) fn path_list<'a>(
        &self,
        title: &str,
        paths: impl IntoIterator<Item = &'a Vec<usize>, IntoIter: ExactSizeIterator>,
    ) -> Figure {
        list(title, paths.into_iter().map(|path| vec![self.cell(path, Role::Plain)]))
    }

    pub(super) fn tests_figure(&self, focus: Option<usize>) -> Option<Figure> {
        let row = |(index, path): (usize, &Vec<usize>)| {
            let cell = self.cell(path, Role::Plain);
            let cell = if self.has_path_result(index) { cell.after(&self.path_id(index)) } else { cell };
            Row::new([self.test_names[index].as_str().into(), cell]).focus(focus == Some(index))
        };
        (!self.tests.is_empty()).then(|| {
            Figure::new("Test paths", Table::bare(first_rows(self.tests.iter().enumerate().map(row))))
        })
    }
}

impl Program {
    fn is_short(&self) -> bool {
        self.code.line(MOST_IN_FULL + 1).is_none()
    }

    /// As much as can be shown, since the function may call the rest.
    pub(super) fn whole_listing(&self) -> Figure {
        let near = self.lines.nodes[0].lines[0] - 1 + MOST_LINES / 2;
        if self.is_short() {
            self.listing(None, |_| {})
        } else {
            Figure::new("Code", self.code.listing(near, |_| {}))
        }
    }

    /// The code round a line, or else the function. Short code is whole, and scrolls to the function.
    fn listing(&self, focus: Option<usize>, annotate: impl Fn(&mut CodeLine)) -> Figure {
        let lines = self.lines.nodes.iter().flat_map(|node| &node.lines).chain(&self.lines.dead_lines);
        let first = self.lines.nodes[0].lines[0];
        let is_short = self.is_short();
        let most = match focus {
            None if !is_short => lines.max().map_or(0, |last| last - first + 1 + CONTEXT).min(MOST_LINES),
            _ => MOST_LINES,
        };
        let near = focus.unwrap_or(first - 1 + most / 2);
        let focus = focus.or((is_short && first > 1).then_some(first));
        let listing = self.code.excerpt(near, most, |line| {
            line.is_focus = focus == Some(line.number);
            annotate(line);
        });
        Figure::new("Code", listing)
    }

    /// The code, with what each line does to the variables that `shows` picks.
    pub(super) fn annotated_listing(&self, focus: Option<usize>, shows: impl Fn(usize) -> bool) -> Figure {
        let flow = &self.lines;
        self.listing(focus, |line| {
            let accesses = flow
                .nodes
                .iter()
                .filter(|node| node.lines.contains(&line.number))
                .flat_map(|node| &node.accesses);
            let accesses: Vec<_> = accesses
                .filter(|access| !flow.locals[access.slot].is_empty() && shows(access.slot))
                .collect();
            let kinds = [
                (Action::PUse, "p", 2),
                (Action::CUse, "c", 2),
                (Action::Define, "d", 1),
                (Action::Kill, "k", 3),
            ];
            let notes = kinds.into_iter().filter_map(|(action, letter, colour)| {
                let names: IndexSet<&str> = accesses
                    .iter()
                    .filter(|access| access.action == action)
                    .map(|access| flow.locals[access.slot].as_str())
                    .collect();
                (!names.is_empty())
                    .then(|| (format!("{letter}({}) ", join(names, ",")), Role::Series(colour)))
            });
            line.note = Cell::joined(notes);
        })
    }
}

/// Keeps whatever is lit in a graph plain until a result is known.
pub fn gate(picture: &mut Graph, id: &str) {
    let cells = picture
        .nodes
        .iter_mut()
        .map(|node| &mut node.name)
        .chain(picture.edges.iter_mut().map(|edge| &mut edge.label));
    for cell in cells.filter(|cell| cell.role != Role::Plain) {
        *cell = cell.clone().until(id, &cell.text);
    }
    picture.focus = None;
}

/// Entries of a few cells each, down one column and on into the next.
pub fn list(title: &str, entries: impl ExactSizeIterator<Item = Vec<Cell>>) -> Figure {
    let total = entries.len();
    let entries: Vec<Vec<Cell>> = entries.take(MOST_SHOWN).collect();
    let width = entries
        .iter()
        .map(|entry| entry.iter().map(|cell| cell.text.width().max(1) + 2).sum::<usize>())
        .max()
        .unwrap_or(0)
        + 2;
    let height = entries.len().div_ceil(entries.len().div_ceil(LIST.1).min(LIST.0 / width).max(1));
    let row = |row: usize| {
        let across = entries.iter().skip(row).step_by(height);
        Row::new(
            across.flat_map(|entry| [Cell::new("│", Role::Muted)].into_iter().chain(entry.clone())).skip(1),
        )
    };
    let note = match total - entries.len() {
        0 if total > 0 => None,
        0 => Some("none".to_string()),
        more => Some(format!("+{more} more")),
    };
    let rows = (0..height).map(row).chain(note.map(|note| Row::new([Cell::new(note, Role::Muted)])));
    Figure::new(title, Table::bare(rows))
}
