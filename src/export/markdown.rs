//! Documents as Markdown with pipe tables. It holds no HTML, and nobody's text can add any.

use super::document::{Block, Document, Reader, Section, runs};
use super::figures::squared;
use super::text;
use crate::base::ratio::Ratio;
use crate::base::words::{join, printable};
use crate::lesson::figure::{Body, Cell, Chart, Figure, Grid, Row, Series, Table};
use crate::lesson::handout::marks;
use crate::lesson::{Emphasis, Paragraph, ParagraphKind, Prose, Span};

/// A larger heat map is shown by a sample of its values.
const MOST_COLUMNS: usize = 32;
const MOST_POINTS: usize = 32;

pub fn body(document: &Document, sections: &str) -> String {
    let reader = match &document.reader {
        Reader::Anyone => String::new(),
        Reader::Candidate => format!("Name: {0} Student ID: {0}\n\n", "…".repeat(12)),
        Reader::Named(name) => format!("{}\n\n", line(escape(name))),
    };
    format!("# {}\n\n{reader}{}{sections}", escape(&document.title), blocks(&document.preface))
}

pub fn section(section: &Section) -> String {
    let worth = |total: &Option<Ratio>| {
        total.as_ref().map(|total| format!(" ({})", marks(total))).unwrap_or_default()
    };
    let parts = section.parts.iter().map(|part| {
        let heading = format!("### Part {}{}\n\n", escape(&part.label), worth(&part.marks));
        format!("{}{}", if part.label.is_empty() { "" } else { &heading }, blocks(&part.blocks))
    });
    format!(
        "## {}. {}{}\n\n{}{}{}",
        section.number,
        escape(&section.title),
        worth(&section.marks),
        blocks(&section.opening),
        join(parts, ""),
        blocks(&section.closing)
    )
}

fn blocks(blocks: &[Block]) -> String {
    super::paragraphs(blocks.iter().map(block))
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("#### {}", escape(text)),
        Block::Prose(text) => prose(text),
        Block::Figures(figures) => join(figures.iter().map(figure), "\n\n"),
        Block::Task { name, prompt, note, options } => {
            let options =
                options.iter().map(|(label, text)| format!("- ({}) {}\n", escape(label), escape(text)));
            let words = [wrapped("**", name), escape(prompt), wrapped("*", &escape(note))];
            format!("{}\n\n{}", line(words.join(" ")), join(options, ""))
        }
        Block::Room { has_answer_line: true, .. } => format!("Answer: {}", "…".repeat(24)),
        Block::Room { lines, .. } => vec!["…".repeat(36); *lines].join("\n\n"),
        Block::Answer { label, text } if text.trim_end().contains('\n') => {
            format!("{}:\n\n{}", line(escape(label)), fenced(text))
        }
        Block::Answer { label, text } => {
            format!("> {}: {}", line(escape(label)), wrapped("**", &escape(text)))
        }
        Block::Rubric(points) => {
            let point = |point: &Prose| format!("- [ ] {}", join(point.0.iter().map(spans), " "));
            format!("A good answer:\n\n{}", join(points.iter().map(point), "\n"))
        }
        Block::Step(inner) => blocks(inner),
        Block::Passing(_) => String::new(),
    }
}

fn prose(prose: &Prose) -> String {
    let paragraph = |paragraph: &Paragraph| match &paragraph.kind {
        ParagraphKind::Formula => format!("> {}", spans(paragraph)),
        ParagraphKind::Item(bullet) => format!("{} {}", bullet.replace('•', "-"), spans(paragraph)),
        _ => spans(paragraph),
    };
    let run = |run: &[Paragraph]| match run[0].kind {
        ParagraphKind::Verbatim => fenced(&join(run.iter().map(Paragraph::text), "\n")),
        _ => join(run.iter().map(paragraph), "\n\n"),
    };
    join(runs(prose).map(run), "\n\n")
}

fn spans(paragraph: &Paragraph) -> String {
    let run = |run: &[Span]| {
        let text: String = run.iter().map(|span| span.text.as_str()).collect();
        match run[0].emphasis {
            Emphasis::None => escape(&text),
            Emphasis::Strong => wrapped("**", &escape(&text)),
            Emphasis::Slanted => wrapped("*", &escape(&text)),
            Emphasis::Code => {
                let (fence, text) = (fence(&text, 1), printable(&text).replace('\n', " "));
                let gap = if fence.len() > 1 { " " } else { "" };
                format!("{fence}{gap}{text}{gap}{fence}")
            }
        }
    };
    line(paragraph.spans.chunk_by(|one, next| one.emphasis == next.emphasis).map(run).collect())
}

fn figure(figure: &Figure) -> String {
    let body = match &figure.body {
        Body::Table(body) => table(&squared(body)),
        Body::Grid(grid) if grid.columns.len().max(grid.rows.len()) <= MOST_COLUMNS => {
            format!("{}\n\n{}", table(&tabulated(grid)), line(escape(&grid.caption)))
        }
        Body::Chart(chart) => table(&listed(chart)),
        body => fenced(&text::figures::body(body)),
    };
    format!("{}\n\n{body}", wrapped("**", &escape(&figure.title))).trim().into()
}

/// A chart as the points of each series, evenly picked where there are many.
fn listed(chart: &Chart) -> Table {
    let row = |series: &Series| {
        let points = series.sample(MOST_POINTS).map(text::figures::point);
        Row::new([series.name.clone(), join(points, " ")].map(Cell::from))
    };
    let y = if chart.y.label.is_empty() { "value" } else { &chart.y.label };
    Table::new([String::new(), format!("({}, {y})", chart.x.label)], chart.series.iter().map(row))
}

fn tabulated(grid: &Grid) -> Table {
    let rows = grid.rows.iter().zip(grid.tiles.chunks(grid.columns.len().max(1))).map(|(label, tiles)| {
        let tiles = tiles.iter().map(|tile| Cell::from(format!("{} {}", tile.mark.text, tile.value).trim()));
        Row::new([Cell::from(label)].into_iter().chain(tiles))
    });
    Table::new([String::new()].iter().chain(&grid.columns), rows)
}

fn table(table: &Table) -> String {
    let row = |cells: &[Cell]| format!("| {} |", join(cells.iter().map(|cell| escape(&cell.text)), " | "));
    let rows = table.rows.iter().chain(&table.footer);
    let columns = rows.clone().next().map_or(table.header.len(), |row| row.cells.len()).max(1);
    let header = if table.header.is_empty() { "| ".repeat(columns) + "|" } else { row(&table.header) };
    join([header, "|---".repeat(columns) + "|"].into_iter().chain(rows.map(|one| row(&one.cells))), "\n")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\n' => escaped.push(' '),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Escaped text at the start of a line, where it must not open a list or underline a heading.
fn line(escaped: String) -> String {
    let text = escaped.trim();
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let opens_a_block = match digits {
        "" => rest.starts_with(['-', '+', '=']),
        _ => rest.starts_with(['.', ')']) && rest[1..].chars().next().is_none_or(char::is_whitespace),
    };
    if opens_a_block { format!("{digits}\\{rest}") } else { text.into() }
}

/// Emphasis must hug its words.
fn wrapped(sign: &str, text: &str) -> String {
    match text.trim() {
        "" => text.into(),
        words => text.replacen(words, &format!("{sign}{words}{sign}"), 1),
    }
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn fenced(text: &str) -> String {
    format!("{0}text\n{1}\n{0}", fence(text, 3), printable(text.trim_end()))
}
