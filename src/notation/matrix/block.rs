//! Reading a matrix as it is pasted from a slide, a spreadsheet or Markdown.

use super::{Matrix, blank, empty, sets};
use crate::base::words::{count, shorten};
use crate::notation::fault::Fault;
use crate::notation::names::{Names, Numbered};
use rayon::prelude::*;
use std::borrow::Cow;

/// In bytes.
const LONG_LINE: usize = 200;
const TOTALS: [&str; 4] = ["total", "totals", "합계", "총계"];
const MANY_LINES: usize = 200;

/// A fault, and its line in the block.
type Misread = (usize, Fault);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Blank,
    Yes,
    No,
    /// Yes, unless the matrix also has a ring.
    Cross,
    /// Yes, unless the matrix also has a disc.
    Ring,
    Disc,
    Other,
}

struct Row<'a> {
    line: usize,
    text: &'a str,
    first: String,
    marks: Vec<Mark>,
    /// Whether most of what follows its name is marks, so that one mistyped cell is still an error.
    is_data: bool,
}

pub fn read(text: &str, prefix: &str) -> Result<Matrix, Misread> {
    let is_ruling = |line: &str| {
        line.trim_start().starts_with("```")
            || line.chars().all(|c| c.is_whitespace() || "|+-:=,;\"".contains(c))
    };
    let lines: Vec<(usize, &str)> = (1..).zip(text.lines()).filter(|(_, line)| !is_ruling(line)).collect();
    if let Some(sets) = sets::read(&lines) {
        return Matrix::from_sets(sets).map_err(|fault| (1, fault));
    }
    let is_usual = |separator: &char| {
        lines.iter().filter(|(_, line)| line.contains(*separator)).count() * 2 > lines.len()
    };
    match ['|', '\t', ';', ','].into_iter().find(is_usual) {
        // Tabs may only be lining up columns that spaces separate too.
        Some('\t') => read_cells(&lines, Some('\t'), prefix)
            .or_else(|misread| read_cells(&lines, None, prefix).map_err(|_| misread)),
        separator => read_cells(&lines, separator, prefix),
    }
}

pub fn is_mark(cell: &str) -> bool {
    mark(cell) != Mark::Other
}

fn cells(line: &str, separator: Option<char>) -> Vec<Cow<'_, str>> {
    match separator {
        None => line.split_whitespace().map(Cow::from).collect(),
        Some('|') => line
            .trim()
            .strip_prefix('|')
            .unwrap_or(line)
            .split('|')
            .map(|cell| cell.trim().trim_matches(['*', '`']).into())
            .collect(),
        Some(separator) if line.contains('"') => {
            let mut reader = csv::ReaderBuilder::new()
                .has_headers(false)
                .delimiter(separator as u8)
                .from_reader(line.trim_matches(' ').as_bytes());
            let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
            record.iter().map(|cell| cell.trim().trim_matches('"').to_string().into()).collect()
        }
        Some(separator) => line.split(separator).map(|cell| cell.trim().into()).collect(),
    }
}

fn mark(cell: &str) -> Mark {
    match cell {
        "1" => Mark::Yes,
        "0" => Mark::No,
        "" => Mark::Blank,
        _ => match cell.to_lowercase().trim_end_matches('\u{fe0f}') {
            "１" | "1.0" | "1.00" | "1,0" | "1,00" | "true" | "yes" | "y" | "t" | "✓" | "✔" | "✅" | "√" => {
                Mark::Yes
            }
            "０" | "0.0" | "0.00" | "0,0" | "0,00" | "false" | "no" | "n" | "f" | "-" | "–" | "." | "·"
            | "✗" | "✘" | "❌" => Mark::No,
            "x" | "×" => Mark::Cross,
            "o" | "○" => Mark::Ring,
            "●" | "•" => Mark::Disc,
            other => in_exponent_form(other).unwrap_or(Mark::Other),
        },
    }
}

/// `1e0` or `0.00e+00`, as NumPy and spreadsheets write them.
fn in_exponent_form(cell: &str) -> Option<Mark> {
    let (mantissa, exponent) = cell.split_once('e')?;
    let mark = match mantissa.replace(',', ".").parse::<f64>().ok()? {
        0.0 => Mark::No,
        1.0 => Mark::Yes,
        _ => return None,
    };
    (exponent.parse::<i32>() == Ok(0)).then_some(mark)
}

/// Splits off the end of a long line that has only noughts, ones and separators. Read byte by byte,
/// it is many times quicker than as cells.
fn split_plain_end(line: &str, separator: Option<char>) -> (&str, Vec<Mark>) {
    let (bytes, gap) = (line.as_bytes(), separator.unwrap_or(' ') as u8);
    let plain = bytes.iter().rposition(|&byte| byte | 1 != b'1' && byte != b' ' && byte != gap);
    let first_digit = bytes.iter().position(u8::is_ascii_digit);
    let from = plain.max(first_digit).unwrap_or(bytes.len());
    let Some(start) = (from..bytes.len()).find(|&at| bytes[at] == gap).filter(|_| bytes.len() > LONG_LINE)
    else {
        return (line, vec![]);
    };
    let (mut marks, mut cell) = (Vec::with_capacity((bytes.len() - start) / 2), Mark::Blank);
    for &byte in bytes[start + 1..].iter().chain([&gap]) {
        if byte == gap {
            if cell != Mark::Blank || separator.is_some() {
                marks.push(cell);
            }
            cell = Mark::Blank;
        } else if byte != b' ' {
            let digit = [Mark::No, Mark::Yes][usize::from(byte & 1)];
            cell = if cell == Mark::Blank { digit } else { Mark::Other };
        }
    }
    (&line[..start], marks)
}

impl<'a> Row<'a> {
    /// The first `margin` cells are blank in every row, and are dropped.
    fn new(line: usize, text: &'a str, separator: Option<char>, margin: usize) -> Self {
        let (start, end) = split_plain_end(text, separator);
        let cells = cells(start, separator).split_off(margin);
        let first: String = cells[0].trim_end_matches(':').into();
        let marks = [cells.iter().map(|cell| mark(cell)).collect(), end].concat();
        let count = |wanted: Mark| marks[1..].iter().filter(|&&mark| mark == wanted).count();
        let is_data = marks.len() - 1 - count(Mark::Blank) > 2 * count(Mark::Other) && !first.is_empty();
        Self { line, text, first, marks, is_data }
    }

    fn filled(&self) -> usize {
        self.marks.iter().rposition(|&mark| mark != Mark::Blank).map_or(0, |last| last + 1)
    }
}

fn read_cells(lines: &[(usize, &str)], separator: Option<char>, prefix: &str) -> Result<Matrix, Misread> {
    let blanks_before =
        |line: &str| cells(line, separator).iter().position(|cell| !cell.is_empty()).unwrap_or(0);
    let mut margins = lines.iter().map(|(_, line)| blanks_before(line));
    let margin =
        margins.try_fold(usize::MAX, |least, margin| (margin > 0).then_some(least.min(margin))).unwrap_or(0);
    let split = |line| cells(line, separator).split_off(margin);
    let row = |&(line, text)| Row::new(line, text, separator, margin);
    // Starting the threads would take longer than reading a small matrix.
    let mut rows: Vec<Row> = if lines.len() < MANY_LINES {
        lines.iter().map(row).collect()
    } else {
        lines.par_iter().map(row).collect()
    };
    rows.retain(|row| row.filled() > 0);
    let mut widths: Vec<usize> = rows.iter().filter(|row| row.is_data).map(Row::filled).collect();
    widths.sort_unstable();
    let has = |wanted: Mark| rows.iter().any(|row| row.is_data && row.marks[1..].contains(&wanted));
    let [has_no, has_ring, has_disc] = [Mark::No, Mark::Ring, Mark::Disc].map(has);
    let width = if has_no { widths.get(widths.len().saturating_sub(1) / 2) } else { widths.last() }
        .copied()
        .unwrap_or(0);

    let is_title = |row: &Row| match separator {
        _ if row.filled() + 1 < width => true,
        Some(_) => row.filled() <= 1,
        None => !row.is_data && !(width.saturating_sub(1)..=width).contains(&row.filled()),
    };
    let titles = rows.iter().take_while(|row| is_title(row)).count();
    let titles = if rows.get(titles).is_some_and(|next| !next.is_data) { titles } else { 0 };
    let (header, body) = match rows[titles..].split_first() {
        Some((first, rest)) if !first.is_data => (Some(split(first.text)[..first.filled()].to_vec()), rest),
        Some(_) => (None, &rows[..]),
        None => return Err((1, empty())),
    };
    let is_unnamed = body.iter().all(|row| matches!(row.first.as_str(), "0" | "1"))
        && header.as_ref().is_none_or(|names| !names[0].is_empty() && names.len() == width);
    let skipped = usize::from(!is_unnamed);
    let columns = match &header {
        None => Names::numbered(prefix, width.saturating_sub(skipped)),
        Some(names) => {
            let stem = |at: usize| names.get(at).and_then(|name| Numbered::plain(name)).map(|name| name.stem);
            let starts_with_a_column = is_unnamed
                || (stem(0).is_some() && stem(0) == stem(1))
                || (names.len() + 1 == width && !names[0].is_empty());
            Names::new(&names[usize::from(!starts_with_a_column).min(names.len())..])
        }
    };
    if columns.iter().any(str::is_empty) {
        return Err((
            rows[titles].line,
            Fault::new("a column of the matrix has no name", "name every column in the header"),
        ));
    }

    let last_names = [columns.last(), body.last().map(|row| &row.first)];
    if let Some(total) =
        last_names.into_iter().flatten().find(|name| TOTALS.contains(&name.to_lowercase().as_str()))
    {
        let cause = format!("the matrix ends with `{total}`, which seems to be a total");
        return Err((rows[titles].line, Fault::new(cause, "remove it, or give it another name")));
    }
    if has_ring
        && !has_disc
        && has(Mark::Yes)
        && let Some(row) = body.iter().find(|row| row.marks[1..].contains(&Mark::Ring))
    {
        let cause =
            format!("row {} has a ring or the letter O, which may be a hit or a miss here", row.first);
        return Err((row.line, Fault::new(cause, "write each cell as 1 or 0")));
    }

    let hits = [(Mark::Yes, true), (Mark::Disc, true), (Mark::Cross, !has_ring), (Mark::Ring, !has_disc)];
    let hits: u64 = hits.into_iter().map(|(mark, is_hit)| u64::from(is_hit) << mark as u8).sum();
    let mut matrix = blank(body.len(), columns.len()).map_err(|fault| (1, fault))?;
    let names = if is_unnamed {
        Names::numbered("T", body.len())
    } else {
        Names::new(body.iter().map(|row| &row.first))
    };
    for (index, (row, name)) in body.iter().zip(names.iter()).enumerate() {
        let refuse = |cause: String, remedy: &str| Err((row.line, Fault::new(cause, remedy)));
        let (given, filled) = (row.marks.len() - skipped, row.filled().saturating_sub(skipped));
        if name.is_empty() {
            return refuse(
                "a row of the matrix has no name".into(),
                "start each row with the name of its test",
            );
        }
        if let Some(at) = row.marks[skipped..].iter().position(|&mark| mark == Mark::Other) {
            let cell = shorten(&split(row.text)[at + skipped], 30);
            let column = columns.get(at).map(|column| format!(" under {column}"));
            return refuse(
                format!("row {name} has the cell `{cell}`{}", column.unwrap_or_default()),
                "write each cell as 1 or 0, or as ✓ against a blank. Put the tests' names first, and \
                 remove any other text or totals",
            );
        }
        if filled > columns.len() || (given < columns.len() && (has_no || separator.is_none())) {
            let cause = format!(
                "row {name} has {}, but the matrix has {}",
                count(filled, "cell"),
                count(columns.len(), "column")
            );
            return refuse(
                cause,
                "give each row one cell for each column; blank cells need commas, tabs or pipes between them",
            );
        }
        for (word, marks) in matrix.row_mut(index).iter_mut().zip(row.marks[skipped..][..filled].chunks(64)) {
            *word = marks.iter().rfold(0, |word, &mark| word << 1 | hits >> mark as u8 & 1);
        }
    }
    Ok(Matrix { rows: names, columns, cells: matrix })
}
