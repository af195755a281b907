//! The worked solution, and marks, as plain text.

pub(super) mod figures;

use crate::base::words::{self, printable, wrap};
use crate::lesson::figure::{Body, Figure};
use crate::lesson::{
    Answers, Entry, Lesson, Mark, Paragraph, ParagraphKind, Part, Prose, Route, Value, Verdict, Visit,
    handout,
};
use indexmap::IndexMap;
use std::collections::HashSet;
use unicode_width::UnicodeWidthStr;

const WIDTH: usize = 80;
/// The list of results cuts a longer value short; JSON has it whole.
const MOST_CHARACTERS: usize = 300;

pub fn solution(lesson: &Lesson) -> String {
    let route = Route::new(lesson);
    let mut out = underlined(&lesson.title, "=");
    let (mut heading, mut drawn) = (String::new(), HashSet::new());
    let mut stops = route.stops.iter().zip(route.present_all(lesson)).enumerate().peekable();
    while let Some((at, (stop, view))) = stops.next() {
        if let Some(part) = stop.part.filter(|_| route.opens_part(at)) {
            out += &part_heading(&lesson.parts[part]);
            out += &prose(&view.part_prompt, "");
            heading.clear();
        }
        if !view.heading.is_empty() && heading != view.heading {
            out += &format!("\n{}\n", view.heading);
            heading.clone_from(&view.heading);
        }
        out += &prose(&view.lead, "  ");
        // On paper a figure is drawn when it is finished, and once.
        let is_continued = stops.peek().is_some_and(|(_, (next, later))| {
            next.question == stop.question && (stop.question.is_some() || later.heading == view.heading)
        });
        let is_finished =
            !is_continued && stop.result().is_none_or(|id| !lesson.results[id].question.is_detail);
        let is_wanted = |shown: &&Figure| {
            is_finished
                && !shown.is_spare
                && (stop.question.is_none() || !matches!(shown.body, Body::Chart(_)))
        };
        let texts = view.figures.iter().filter(is_wanted).map(figures::titled);
        for text in texts.filter(|text| drawn.insert(text.clone())) {
            out += &text.lines().fold("\n".to_string(), |block, line| block + "    " + line + "\n");
            out += "\n";
        }
        out += &prose(&view.working, "  ");
        if let Some(id) = stop.asks() {
            let question = &lesson.results[id].question;
            out += &format!("  => {}: {}\n", question.label, question.shown.replace('\n', "\n     "));
        }
        if let Visit::ModelAnswer(part) = stop.visit {
            out.extend(
                lesson.parts[part].rubric.iter().map(|point| wrap(&point.to_string(), WIDTH, "  [ ] ")),
            );
        }
    }
    out += &format!("\n{}{}", underlined("Results", "-"), results(lesson));
    printable(&out.replace("\n\n\n", "\n\n"))
}

fn part_heading(part: &Part) -> String {
    let marks = part.marks.as_ref().map(|marks| format!(" ({})", handout::marks(marks))).unwrap_or_default();
    let heading = underlined(&format!("Part {}{marks}", part.label), "-");
    if part.label.is_empty() { String::new() } else { format!("\n{heading}") }
}

fn results(lesson: &Lesson) -> String {
    // Arguments of a call are written as the student would, with their brackets.
    let is_argument = |item: &Value| matches!(item, Value::Sequence(_) | Value::Bool(_) | Value::Null);
    let row = |(id, entry): (&String, &Entry)| {
        let spelt = match &entry.value {
            Value::Sequence(items) if items.iter().any(is_argument) => entry.question.written.clone(),
            value => value.to_string(),
        };
        vec![id.clone(), words::shorten(&spelt.trim_end().replace('\n', " ⏎ "), MOST_CHARACTERS)]
    };
    grid(
        lesson
            .results
            .iter()
            .filter(|(_, entry)| entry.is_whole && !entry.question.is_detail)
            .map(row)
            .collect(),
    )
}

pub fn marks(lesson: &Lesson, answers: &Answers, marks: &IndexMap<String, Mark>) -> String {
    let mut out = String::new();
    for (id, mark) in marks {
        out += &format!(
            "{} {id} = {}  [{}]\n",
            mark.verdict.sign(),
            words::shorten(answers[id].trim(), 60),
            mark.verdict.name()
        );
        let feedback = mark.feedback.strip_prefix("Correct.").unwrap_or(&mark.feedback).trim();
        out += &wrap(feedback, WIDTH, "    ");
    }
    let right = marks.values().filter(|mark| mark.verdict == Verdict::Correct).count();
    printable(
        &format!(
            "{out}\n{right} of {} correct. {}\n",
            marks.len(),
            crate::lesson::summarise(lesson, marks, true)
        )
        .replace(" \n", "\n"),
    )
}

/// Rows with their columns lined up. An empty column takes no room.
pub fn grid(rows: Vec<Vec<String>>) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    rows.iter()
        .flat_map(|row| row.iter().enumerate())
        .for_each(|(column, text)| widths[column] = widths[column].max(text.width()));
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .filter(|(_, width)| **width > 0)
            .map(|(text, width)| format!("{text}{}", " ".repeat(width - text.width())));
        words::join(cells, "  ").trim_end().to_string() + "\n"
    };
    rows.iter().map(line).collect()
}

fn prose(prose: &Prose, indent: &str) -> String {
    let paragraph = |paragraph: &Paragraph| match &paragraph.kind {
        ParagraphKind::Text => wrap(&paragraph.text(), WIDTH, indent),
        ParagraphKind::Item(bullet) => wrap(&paragraph.text(), WIDTH, &format!("{indent}{bullet} ")),
        ParagraphKind::Formula | ParagraphKind::Verbatim => format!("{indent}  {}\n", paragraph.text()),
    };
    prose.0.iter().map(paragraph).collect()
}

fn underlined(text: &str, rule: &str) -> String {
    format!("{text}\n{}\n", rule.repeat(text.width()))
}
