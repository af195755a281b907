//! Documents as LaTeX on the `exam` class, for XeLaTeX.

mod characters;
mod figures;

pub(super) use characters::escape;

use super::document::{Block, Document, Reader, Section, runs};
use crate::base::ratio::Ratio;
use crate::base::words::join;
use crate::lesson::handout::figure_of;
use crate::lesson::{Emphasis, Paragraph, ParagraphKind, Prose, Span};
use characters::{is_korean, typed};

const PREAMBLE: &str = include_str!("../../../assets/export/preamble.tex");

pub fn page(body: &str) -> String {
    // Only a paper that has Korean in it needs the package.
    let korean = if body.contains(is_korean) { "\\usepackage{kotex}\n" } else { "" };
    format!("{PREAMBLE}{korean}\n\\begin{{document}}\n{body}\\end{{document}}\n")
}

pub fn body(document: &Document, sections: &str) -> String {
    let (name, reader) = match &document.reader {
        Reader::Anyone => (String::new(), String::new()),
        Reader::Candidate => (String::new(), "\\candidate\n".into()),
        Reader::Named(name) => (escape(name), format!("\\centred{{{}}}\n", escape(name))),
    };
    format!(
        "\n\\paper{{{}}}{{{name}}}\n{reader}\n{}{}",
        escape(&document.title),
        blocks(&document.preface),
        environment("questions", sections.into())
    )
}

/// A list with no item is an error, so an empty one is left out.
fn environment(name: &str, content: String) -> String {
    if content.is_empty() { content } else { format!("\\begin{{{name}}}\n{content}\\end{{{name}}}\n\n") }
}

pub fn section(section: &Section) -> String {
    let worth = |marks: &Option<Ratio>| {
        marks.as_ref().map(|marks| format!("[{}]", figure_of(marks))).unwrap_or_default()
    };
    let parts = match &section.parts[..] {
        [only] if only.label.is_empty() => blocks(&only.blocks),
        parts => {
            let parts = parts.iter().map(|part| {
                let label = escape(&part.label);
                format!("\\nextpart{{{label}}}\\part{}\\relax\n{}", worth(&part.marks), blocks(&part.blocks))
            });
            environment("parts", parts.collect())
        }
    };
    format!(
        "\\keep{{8}}\\question{} \\exercise{{{}}}\n\n{}{parts}{}",
        worth(&section.marks),
        escape(&section.title),
        blocks(&section.opening),
        blocks(&section.closing)
    )
}

fn blocks(blocks: &[Block]) -> String {
    super::paragraphs(blocks.iter().map(block))
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("\\heading{{{}}}", escape(text)),
        Block::Prose(text) => prose(text),
        Block::Figures(list) => environment("figures", list.iter().map(figures::figure).collect()),
        Block::Task { name, prompt, note, options } => format!(
            "\\task{{{name}}}{{{}}}{{{}}}\n{}",
            escape(prompt),
            escape(note),
            items(options.iter().map(|(label, text)| (format!("({})", escape(label)), escape(text))))
        ),
        Block::Room { lines, has_answer_line: true } => format!("\\roomandanswer{{{}}}", lines - 1),
        Block::Room { lines, .. } => format!("\\room{{{lines}}}"),
        Block::Answer { label, text } if text.trim_end().contains('\n') => {
            format!("\\result{{{}}}{{}}\n{}", escape(label), code(text.lines().map(String::from)))
        }
        Block::Answer { label, text } => {
            format!("\\result{{{}}}{{{}}}", escape(label), escape(text.trim_end()))
        }
        Block::Rubric(points) => {
            let point = |point: &Prose| ("$\\square$".into(), join(point.0.iter().map(spans), " "));
            format!("A good answer:\n{}", items(points.iter().map(point)))
        }
        Block::Step(inner) => blocks(inner),
        Block::Passing(_) => String::new(),
    }
}

fn items(items: impl Iterator<Item = (String, String)>) -> String {
    environment("items", items.map(|(label, text)| format!("\\item[{{{label}}}] {text}\n")).collect())
}

fn code(lines: impl Iterator<Item = String>) -> String {
    environment("code", lines.map(|line| format!("\\codeline{{{}}}\n", typed(&line))).collect())
}

fn prose(prose: &Prose) -> String {
    let item = |item: &Paragraph| match &item.kind {
        ParagraphKind::Item(bullet) => (escape(bullet), spans(item)),
        _ => (String::new(), spans(item)),
    };
    let run = |run: &[Paragraph]| match &run[0].kind {
        ParagraphKind::Text => spans(&run[0]),
        ParagraphKind::Formula => format!("\\formula{{{}}}", spans(&run[0])),
        ParagraphKind::Item(_) => items(run.iter().map(item)),
        ParagraphKind::Verbatim => code(run.iter().map(Paragraph::text)),
    };
    join(runs(prose).map(run), "\n\n")
}

fn spans(paragraph: &Paragraph) -> String {
    let span = |span: &Span| match span.emphasis {
        Emphasis::None => escape(&span.text),
        Emphasis::Strong => format!("\\textbf{{{}}}", escape(&span.text)),
        Emphasis::Slanted => format!("\\emph{{{}}}", escape(&span.text)),
        Emphasis::Code => format!("\\texttt{{{}}}", escape(&span.text)),
    };
    paragraph.spans.iter().map(span).collect()
}
