//! The worked solution, and marks, as plain text.

use crate::base::ratio;
use crate::base::words::{self, printable, wrap};
use crate::lesson::figure::{Body, Cell, Chart, Figure, Table};
use crate::lesson::{Answers, Entry, Lesson, Mark, ParagraphKind, Prose, Route, Stop, Value, Verdict, Visit};
use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

const WIDTH: usize = 80;
const MOST_POINTS: usize = 11;
/// The list of results cuts a longer value short; JSON has it whole.
const MOST_CHARACTERS: usize = 300;

pub fn solution(lesson: &Lesson) -> String {
    let route = Route::new(lesson);
    let mut out = underlined(&lesson.title, "=");
    let (mut heading, mut drawn) = (String::new(), std::collections::HashSet::new());
    for (at, stop) in route.stops.iter().enumerate() {
        let view = route.present(lesson, at);
        if let Some(part) = stop
            .part
            .filter(|_| route.stops[..at].last().is_none_or(|last| last.part != stop.part))
            .map(|part| &lesson.parts[part])
        {
            let marks = part.marks.as_ref().map(|marks| {
                format!(
                    " ({} {})",
                    ratio::exact(marks),
                    if *marks == ratio::whole(1) { "mark" } else { "marks" }
                )
            });
            out += &if part.label.is_empty() {
                String::new()
            } else {
                format!("\n{}", underlined(&format!("Part {}{}", part.label, marks.unwrap_or_default()), "-"))
            };
            out += &prose(&view.part_prompt, "");
            heading.clear();
        }
        if !view.heading.is_empty() && heading != view.heading {
            out += &format!("\n{}\n", view.heading);
            heading.clone_from(&view.heading);
        }
        out += &prose(&view.lead, "  ");
        // On paper a figure is drawn when it is finished, and once.
        let is_continued = |next: &Stop| match stop.question {
            Some(_) => next.question == stop.question,
            None => next.question.is_none() && route.present(lesson, at + 1).heading == view.heading,
        };
        let is_finished = !route.stops.get(at + 1).is_some_and(is_continued)
            && stop.result().is_none_or(|id| !lesson.results[id].question.is_detail);
        let is_fresh = |text: &String| is_finished && drawn.insert(text.clone());
        let is_wanted = |shown: &&Figure| {
            !shown.is_spare && (stop.question.is_none() || !matches!(shown.body, Body::Chart(_)))
        };
        for text in view.figures.iter().filter(is_wanted).map(figure).filter(is_fresh) {
            out += &text.lines().fold("\n".to_string(), |block, line| block + "    " + line + "\n");
            out += "\n";
        }
        out += &prose(&view.working, "  ");
        if let Some(id) = stop.asks() {
            let question = &lesson.results[id].question;
            out += &format!("  => {}: {}\n", question.label, question.shown.replace('\n', "\n     "));
        }
        if let Visit::ModelAnswer(part) = stop.visit {
            lesson.parts[part]
                .rubric
                .iter()
                .for_each(|point| out += &wrap(&point.to_string(), WIDTH, "  [ ] "));
        }
    }
    out += &format!("\n{}", underlined("Results", "-"));
    // Arguments of a call are written as the student would, with their brackets.
    let spelt = |entry: &Entry| match &entry.value {
        Value::Sequence(items)
            if items.iter().any(|item| matches!(item, Value::Sequence(_) | Value::Bool(_) | Value::Null)) =>
        {
            entry.question.written.clone()
        }
        value => value.to_string(),
    };
    let listed = lesson.results.iter().filter(|(_, entry)| entry.is_whole && !entry.question.is_detail);
    out += &grid(
        listed
            .map(|(id, entry)| {
                vec![
                    id.clone(),
                    words::shorten(&spelt(entry).trim_end().replace('\n', " ⏎ "), MOST_CHARACTERS),
                ]
            })
            .collect(),
    );
    printable(&out.replace("\n\n\n", "\n\n"))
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
        &format!("{out}\n{right} of {} correct. {}\n", marks.len(), crate::lesson::summarise(lesson, marks))
            .replace(" \n", "\n"),
    )
}

pub fn figure(figure: &Figure) -> String {
    let texts = |cells: &[Cell]| cells.iter().map(|cell| cell.text.clone()).collect::<Vec<_>>();
    let body = match &figure.body {
        Body::Table(table) => self::table(table),
        Body::Listing(listing) => {
            let number = |number: usize| if number == 0 { String::new() } else { format!("{number:>2}") };
            grid(
                listing
                    .lines
                    .iter()
                    .map(|line| {
                        vec![
                            line.mark.text.clone(),
                            number(line.number),
                            line.code.text.clone(),
                            line.note.text.clone(),
                        ]
                    })
                    .collect(),
            )
        }
        Body::Strips(strips) => {
            let row = |strip: &crate::lesson::figure::Strip| {
                let mut genes = texts(&strip.genes);
                strips
                    .cuts
                    .iter()
                    .rev()
                    .filter(|&&cut| cut <= strip.genes.len())
                    .for_each(|&cut| genes.insert(cut, "|".into()));
                [vec![strip.label.text.clone()], genes, vec![strip.note.text.clone()]].concat()
            };
            let tree = |strip: &crate::lesson::figure::Strip| {
                vec![
                    strip.label.text.clone(),
                    words::bracketed(
                        strip.genes.iter().map(|node| (node.text.clone(), node.arity.unwrap_or(0))),
                    ),
                ]
            };
            grid(
                strips
                    .strips
                    .iter()
                    .map(|strip| {
                        if strip.genes.iter().any(|gene| gene.arity.is_some()) {
                            tree(strip)
                        } else {
                            row(strip)
                        }
                    })
                    .collect(),
            )
        }
        Body::Chart(chart) => self::chart(chart),
        Body::Graph(graph) => {
            let sketch = crate::lesson::Sketch::of(graph, WIDTH, usize::MAX);
            sketch.lines.iter().map(|line| format!("{}\n", line.text)).collect()
        }
        Body::Grid(map) => {
            let is_narrow = map.tiles.iter().all(|tile| tile.value.len() <= 2);
            let most = (MOST_POINTS + 1) * if is_narrow { 2 } else { 1 };
            let picked = |length: usize| (0..length).step_by(length.div_ceil(most).max(1));
            let tile = |tile: &crate::lesson::figure::Tile| {
                Some(format!("{}{}", tile.mark.text, tile.value))
                    .filter(|text| !text.is_empty())
                    .unwrap_or("·".into())
            };
            let row = |row: usize| {
                std::iter::once(map.rows[row].clone())
                    .chain(
                        picked(map.columns.len())
                            .map(|column| tile(&map.tiles[row * map.columns.len() + column])),
                    )
                    .collect()
            };
            let header = std::iter::once(String::new())
                .chain(picked(map.columns.len()).map(|column| map.columns[column].clone()))
                .collect();
            grid(picked(map.rows.len()).map(row).chain([header]).collect())
        }
        Body::Wheel(wheel) => {
            let row = |label: &str, items: &[(Cell, f64)]| {
                vec![
                    label.into(),
                    words::join(
                        items
                            .iter()
                            .map(|(name, value)| format!("{} {}", name.text, ratio::approximate(*value))),
                        ", ",
                    ),
                ]
            };
            grid(vec![row("slices", &wheel.slices), row("pointers", &wheel.pointers)])
        }
    };
    format!("{}:\n{body}", figure.title)
}

fn table(table: &Table) -> String {
    let texts = |cells: &[Cell]| cells.iter().map(|cell| cell.text.clone()).collect::<Vec<_>>();
    let columns = table.rows.iter().map(|row| row.cells.len()).chain([table.header.len()]).max().unwrap_or(0);
    let row = |(index, row): (usize, &crate::lesson::figure::Row)| {
        let mut cells = texts(&row.cells);
        cells.resize(columns, String::new());
        let ends = table.links.iter().map(|link| {
            [(link.rows.0, "┐"), (link.rows.1, "┘")]
                .iter()
                .find(|(row, _)| *row == index)
                .map_or(String::new(), |(_, end)| format!("{end}{}", link.label))
        });
        cells.into_iter().chain(ends).collect()
    };
    let header = (!table.header.is_empty()).then(|| texts(&table.header));
    grid(
        header
            .into_iter()
            .chain(table.rows.iter().enumerate().map(row))
            .chain(table.footer.iter().map(|row| texts(&row.cells)))
            .collect(),
    )
}

/// A chart as a few of its values.
fn chart(chart: &Chart) -> String {
    let sample = |series: &crate::lesson::figure::Series, value: fn(&crate::lesson::figure::Point) -> f64| {
        let (last, count) = (series.points.len().saturating_sub(1), series.points.len().min(MOST_POINTS));
        (0..count)
            .map(|index| ratio::approximate(value(&series.points[index * last / (count - 1).max(1)])))
            .collect::<Vec<_>>()
    };
    if chart.series.iter().any(|series| series.stroke == crate::lesson::figure::Stroke::Points) {
        let point = |point: &crate::lesson::figure::Point| {
            format!("{}({}, {})", point.label, ratio::approximate(point.x), ratio::approximate(point.y))
        };
        return grid(
            chart
                .series
                .iter()
                .map(|series| vec![series.name.clone(), words::chain(series.points.iter().map(point), " ")])
                .collect(),
        );
    }
    let longest = chart.series.iter().max_by_key(|series| series.points.len());
    let header =
        longest.map(|series| [vec![chart.x.label.clone()], sample(series, |point| point.x)].concat());
    grid(
        header
            .into_iter()
            .chain(
                chart
                    .series
                    .iter()
                    .map(|series| [vec![series.name.clone()], sample(series, |point| point.y)].concat()),
            )
            .collect(),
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
    let paragraph = |paragraph: &crate::lesson::Paragraph| match &paragraph.kind {
        ParagraphKind::Text => wrap(&paragraph.text(), WIDTH, indent),
        ParagraphKind::Item(bullet) => wrap(&paragraph.text(), WIDTH, &format!("{indent}{bullet} ")),
        ParagraphKind::Formula | ParagraphKind::Verbatim => format!("{indent}  {}\n", paragraph.text()),
    };
    prose.0.iter().map(paragraph).collect()
}

fn underlined(text: &str, rule: &str) -> String {
    format!("{text}\n{}\n", rule.repeat(text.width()))
}
