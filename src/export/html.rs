//! Documents as one HTML file, with its style, its drawings and its script inside it.

use super::document::{Block, Document, Reader, Section, runs};
use super::drawing::{Drawing, svg};
use super::figures::Printed;
use super::palette::{self, BLUE};
use crate::base::ratio::Ratio;
use crate::base::words::{join, printable};
use crate::lesson::figure::{Cell, Figure, Listing, Role, Row, Table};
use crate::lesson::handout::marks;
use crate::lesson::{Emphasis, Paragraph, ParagraphKind, Prose, Span};

const STYLE: &str = include_str!("../../assets/export/style.css");
const SCRIPT: &str = include_str!("../../assets/export/steps.js");

/// How drawings are put on a page.
pub(super) type Illustrator<'a> = &'a mut dyn FnMut(&Drawing, &str) -> String;

pub fn page(title: &str, body: &str) -> String {
    let script = if body.contains("<div class=\"step\">") {
        format!("<script>\n{SCRIPT}</script>\n")
    } else {
        String::new()
    };
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}{script}</body>\n</html>\n",
        escape(title)
    )
}

pub fn body(document: &Document, sections: &str) -> String {
    let reader = match &document.reader {
        Reader::Anyone => String::new(),
        Reader::Candidate => {
            "<p class=\"reader blank\">Name <span></span> Student ID <span></span></p>".into()
        }
        Reader::Named(name) => format!("<p class=\"reader\">{}</p>", escape(name)),
    };
    format!(
        "<article>\n<header><h1>{}</h1>{reader}</header>\n{}{sections}</article>\n",
        escape(&document.title),
        blocks(&document.preface, &mut svg::render),
    )
}

/// Safe in an element and in a quoted attribute, of HTML and of XML.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
        .replace("&apos;", "&#39;")
}

pub fn section(section: &Section) -> String {
    let worth = |total: &Option<Ratio>| {
        total
            .as_ref()
            .map(|total| format!(" <span class=\"marks\">{}</span>", marks(total)))
            .unwrap_or_default()
    };
    let lay_out = |content: &[Block]| blocks(content, &mut svg::render);
    let parts = section.parts.iter().map(|part| {
        let heading = format!("<h3>Part {}{}</h3>\n", escape(&part.label), worth(&part.marks));
        format!(
            "<section>\n{}{}</section>\n",
            if part.label.is_empty() { "" } else { &heading },
            lay_out(&part.blocks)
        )
    });
    format!(
        "<section>\n<h2>{}. {}{}</h2>\n{}{}{}</section>\n",
        section.number,
        escape(&section.title),
        worth(&section.marks),
        lay_out(&section.opening),
        join(parts, ""),
        lay_out(&section.closing)
    )
}

pub(super) fn blocks(blocks: &[Block], illustrate: Illustrator) -> String {
    blocks.iter().map(|one| block(one, illustrate) + "\n").collect()
}

fn block(block: &Block, illustrate: Illustrator) -> String {
    match block {
        Block::Heading(text) => format!("<h4>{}</h4>", escape(text)),
        Block::Prose(text) => prose(text),
        Block::Figures(figures) => {
            format!(
                "<div class=\"figures\">{}</div>",
                join(figures.iter().map(|one| figure(one, illustrate)), "\n")
            )
        }
        Block::Task { name, prompt, note, options } => {
            let option =
                |(label, text): &(String, String)| format!("<li>({}) {}</li>", escape(label), escape(text));
            format!(
                "<div class=\"task\"><p><b>{name}</b> {} <small>{}</small></p>{}</div>",
                escape(prompt),
                escape(note),
                list("options", options.iter().map(option).collect())
            )
        }
        Block::Room { lines, has_answer_line } => format!(
            "<div class=\"room\">{}{}</div>",
            "<div></div>".repeat(lines - usize::from(*has_answer_line)),
            if *has_answer_line { "<div class=\"last\">Answer</div>" } else { "" }
        ),
        Block::Answer { label, text } => {
            format!("<p class=\"answer\">{}: <b>{}</b></p>", escape(label), escape(text.trim_end()))
        }
        Block::Rubric(points) => {
            let point = |point: &Prose| format!("<li>{}</li>", join(point.0.iter().map(spans), " "));
            format!("<p>A good answer:</p>{}", list("rubric", points.iter().map(point).collect()))
        }
        Block::Step(inner) => format!("<div class=\"step\">\n{}</div>", blocks(inner, illustrate)),
        Block::Passing(inner) => format!("<div class=\"passing\">{}</div>", blocks(inner, illustrate)),
    }
}

fn list(class: &str, items: String) -> String {
    if items.is_empty() { items } else { format!("<ul class=\"{class}\">{items}</ul>") }
}

fn prose(prose: &Prose) -> String {
    let run = |run: &[Paragraph]| {
        let items = || join(run.iter().map(|item| format!("<li>{}</li>", spans(item))), "");
        match &run[0].kind {
            ParagraphKind::Text => format!("<p>{}</p>", spans(&run[0])),
            ParagraphKind::Formula => format!("<p class=\"formula\">{}</p>", spans(&run[0])),
            ParagraphKind::Verbatim => {
                format!("<pre>{}</pre>", join(run.iter().map(|line| escape(&line.text())), "\n"))
            }
            ParagraphKind::Item(bullet) => match bullet.trim_end_matches('.').parse::<u64>() {
                Ok(first) => format!("<ol start=\"{first}\">{}</ol>", items()),
                Err(_) => format!("<ul>{}</ul>", items()),
            },
        }
    };
    join(runs(prose).map(run), "\n")
}

fn spans(paragraph: &Paragraph) -> String {
    let span = |span: &Span| {
        let tag = match span.emphasis {
            Emphasis::None => return escape(&span.text),
            Emphasis::Strong => "strong",
            Emphasis::Slanted => "em",
            Emphasis::Code => "code",
        };
        format!("<{tag}>{}</{tag}>", escape(&span.text))
    };
    paragraph.spans.iter().map(span).collect()
}

fn figure(figure: &Figure, illustrate: Illustrator) -> String {
    let body = match Printed::of(&figure.body) {
        Printed::Table(body) => table(&body),
        Printed::Listing(body) => listing(&body),
        Printed::Drawing(drawing) => illustrate(&drawing, &figure.title),
    };
    format!("<figure><figcaption>{}</figcaption>{body}</figure>", escape(&figure.title))
}

/// The class names are also Moodle's, whose pages have none of our style.
fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[Cell], is_focus: bool| {
        let cells = join(cells.iter().map(|one| format!("<{tag}>{}</{tag}>", cell(one))), "");
        if is_focus {
            format!("<tr style=\"background:#{}\">{cells}</tr>", BLUE.tint())
        } else {
            format!("<tr>{cells}</tr>")
        }
    };
    let rows = |rows: &[Row]| join(rows.iter().map(|one| row("td", &one.cells, one.is_focus)), "\n");
    let header = if table.header.is_empty() { String::new() } else { row("th", &table.header, false) };
    let groups = [("thead", header), ("tbody", rows(&table.rows)), ("tfoot", rows(&table.footer))];
    let groups = groups
        .iter()
        .filter(|(_, rows)| !rows.is_empty())
        .map(|(tag, rows)| format!("<{tag}>{rows}</{tag}>"));
    format!("<table class=\"table table-sm w-auto\">{}</table>", join(groups, ""))
}

fn listing(listing: &Listing) -> String {
    let (digits, has_marks) = (listing.digits(), listing.has_marks());
    let lines = listing.lines.iter().map(|line| {
        let number = if digits == 0 { String::new() } else { format!("{:>digits$} ", line.numeral()) };
        let gap = if has_marks { 2_usize.saturating_sub(line.mark.text.chars().count()) } else { 0 };
        let text = format!(
            "{}{}{}{}  {}",
            cell(&Cell::new(number, Role::Muted)),
            cell(&line.mark),
            " ".repeat(gap),
            cell(&line.code),
            cell(&line.note)
        );
        if line.is_focus { format!("<mark>{text}</mark>") } else { text }
    });
    format!("<pre>{}</pre>", join(lines, "\n"))
}

fn cell(cell: &Cell) -> String {
    let bar = cell.bar.map(|length| {
        format!("<span class=\"bar\"><span style=\"width:{:.0}%\"></span></span>", length * 100.0)
    });
    let stretches = cell.stretches().map(|(text, role)| {
        let tag = if palette::is_bold(role) { "b" } else { "span" };
        let more = match role {
            Role::Plain | Role::Heading => return escape(text),
            Role::ParentB => ";text-decoration:underline",
            Role::Mutated => ";outline:1px solid",
            _ => "",
        };
        format!("<{tag} style=\"color:#{}{more}\">{}</{tag}>", palette::ink(role), escape(text))
    });
    bar.into_iter().chain(stretches).collect()
}
