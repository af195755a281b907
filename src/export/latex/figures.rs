//! Figures as boxes that stand side by side where they fit. A large table is cut into several.

use super::characters::{escape, typed};
use crate::base::words::join;
use crate::export::drawing::tikz;
use crate::export::figures::Printed;
use crate::export::palette;
use crate::lesson::figure::{Cell, CodeLine, Figure, Listing, Role, Row, Table};
use unicode_width::UnicodeWidthStr;

const MOST_ROWS: usize = 34;
const MOST_COLUMNS: usize = 24;
/// A column with longer text than this wraps.
const MOST_CHARACTERS: usize = 42;

pub fn figure(figure: &Figure) -> String {
    let boxes = match Printed::of(&figure.body) {
        Printed::Table(body) => table(&body),
        Printed::Listing(body) => listing(&body),
        Printed::Drawing(drawing) => vec![tikz::render(&drawing)],
    };
    let title = |at: usize| escape(&figure.title) + if at > 0 { " (continued)" } else { "" };
    boxes.iter().enumerate().map(|(at, content)| format!("\\fig{{{}}}{{{content}}}\n", title(at))).collect()
}

fn table(table: &Table) -> Vec<String> {
    let rows: Vec<&Row> = table.rows.iter().chain(&table.footer).collect();
    let count = rows.first().map_or(table.header.len(), |row| row.cells.len());
    let others: Vec<usize> = (1..count).collect();
    let tabular = |columns: &[usize], first: usize| {
        let columns = || [0].iter().chain(columns).copied();
        let is_long = |column: usize| rows.iter().any(|row| row.cells[column].text.width() > MOST_CHARACTERS);
        let line =
            |cells: &[Cell], is_focus| line(columns().map(|column| cell(&cells[column], escape)), is_focus);
        let mut out = format!(
            "\\begin{{tabular}}{{{}}}\n\\toprule\n",
            join(columns().map(|column| if is_long(column) { "L" } else { "l" }), "")
        );
        if !table.header.is_empty() {
            out += &(line(&table.header, false) + "\\midrule\n");
        }
        for (index, row) in rows.iter().enumerate().skip(first).take(MOST_ROWS) {
            out += if index == table.rows.len() { "\\midrule\n" } else { "" };
            out += &line(&row.cells, row.is_focus);
        }
        out + "\\bottomrule\n\\end{tabular}"
    };
    let bands = others.chunks(MOST_COLUMNS).chain((count == 1).then_some(&[][..]));
    bands
        .flat_map(|band| (0..rows.len().max(1)).step_by(MOST_ROWS).map(|first| tabular(band, first)))
        .collect()
}

fn listing(listing: &Listing) -> Vec<String> {
    let tabular = |lines: &[CodeLine]| {
        let lines = lines.iter().map(|line| {
            let number = cell(&Cell::new(line.numeral(), Role::Muted), escape);
            let cells = [number, cell(&line.mark, escape), cell(&line.code, typed), cell(&line.note, escape)];
            self::line(cells.into_iter(), line.is_focus)
        });
        format!("\\begin{{listing}}\n{}\\end{{listing}}", join(lines, ""))
    };
    listing.lines.chunks(MOST_ROWS).map(tabular).collect()
}

/// Each cell is shaded, as a row's colour runs on into the next rows inside a figure's box.
fn line(cells: impl Iterator<Item = String>, is_focus: bool) -> String {
    join(cells.map(|cell| if is_focus { format!("\\cellcolor{{focus}}{cell}") } else { cell }), " & ")
        + " \\\\\n"
}

fn cell(cell: &Cell, escape: fn(&str) -> String) -> String {
    let bar = cell.bar.map(|length| format!("\\meter{{{length:.2}}}"));
    let stretches = cell.stretches().map(|(text, role)| {
        let text =
            if palette::is_bold(role) { format!("\\textbf{{{}}}", escape(text)) } else { escape(text) };
        let text = match role {
            Role::Plain | Role::Heading => return text,
            Role::ParentB => format!("\\underline{{{text}}}"),
            Role::Mutated => format!("\\boxedgene{{{text}}}"),
            _ => text,
        };
        format!("\\textcolor[HTML]{{{}}}{{{text}}}", palette::ink(role))
    });
    bar.into_iter().chain(stretches).collect()
}
