//! CSV: a matrix with a row for each test, or a list with a row for each line that a test executes.

use super::lines::{Lines, insert};
use super::{Report, place};
use crate::base::words::shorten;
use crate::notation::fault::Fault;
use crate::notation::matrix::Matrix;
use crate::notation::number::{self, Comma};
use num_traits::ToPrimitive;

const LIST_COLUMNS: [&str; 3] = ["test", "file", "line"];
/// How far down the header may be, under a title and notes.
const MOST_TITLE_LINES: usize = 10;

struct Header {
    /// Counted from 0.
    line: usize,
    separator: u8,
    names: Vec<String>,
    /// Where each of the [`LIST_COLUMNS`] is.
    places: [usize; 3],
}

/// A matrix is returned, and a list is added to `lines`.
pub fn read(name: &str, text: &str, lines: &mut Lines) -> Result<Option<Report>, Fault> {
    match text.lines().enumerate().take(MOST_TITLE_LINES).find_map(list_header) {
        Some(header) => read_list(name, text, &header, lines).map(|()| None),
        None => read_matrix(name, text).map(Some),
    }
}

fn read_matrix(name: &str, text: &str) -> Result<Report, Fault> {
    let Matrix { rows, columns, cells } = Matrix::from_file(name, text, "S")?;
    if rows.iter().all(|row| place(row).is_some()) && columns.iter().all(|column| place(column).is_none()) {
        return Err(Fault::new(
            format!("{name} has lines such as `{}` in its rows, where the tests belong", rows[0]),
            "transpose it, so that each test has a row",
        ));
    }
    Ok(Report { tests: rows.to_vec(), statements: columns.to_vec(), cells })
}

fn list_header((line, text): (usize, &str)) -> Option<Header> {
    [b',', b';', b'\t'].into_iter().find_map(|separator| {
        let name = |cell: &str| cell.trim().trim_matches('"').trim().to_lowercase();
        let names: Vec<String> = text.split(char::from(separator)).map(name).collect();
        let [test, file, number] = LIST_COLUMNS.map(|wanted| names.iter().position(|name| name == wanted));
        Some(Header { line, separator, places: [test?, file?, number?], names })
    })
}

fn read_list(name: &str, text: &str, header: &Header, lines: &mut Lines) -> Result<(), Fault> {
    let start: usize = text.split_inclusive('\n').take(header.line).map(str::len).sum();
    let mut rows = csv::ReaderBuilder::new()
        .delimiter(header.separator)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);
    let mut row = csv::StringRecord::new();
    let unreadable = |error| Fault::new(format!("cannot read {name}: {error}"), "write it again");
    while rows.read_record(&mut row).map_err(unreadable)? {
        let cell = |at: usize| row.get(at).unwrap_or_default().trim();
        let refuse = |cause: String, remedy: &str| {
            let number = header.line as u64 + row.position().map_or(0, csv::Position::line);
            Fault::new(format!("{name}, line {number}: {cause}"), remedy)
        };
        let cells @ [test, path, line] = header.places.map(cell);
        if cells.iter().all(|cell| cell.is_empty()) {
            continue;
        } else if let Some(at) = cells.iter().position(|cell| cell.is_empty()) {
            let remedy = "give each row a test, a file and a line, and check that the file is not truncated";
            return Err(refuse(format!("the `{}` cell is empty", LIST_COLUMNS[at]), remedy));
        }
        // Another column may count the hits.
        let is_nought =
            |&at: &usize| !header.names[at].is_empty() && !header.places.contains(&at) && cell(at) == "0";
        if let Some(at) = (0..header.names.len()).find(is_nought) {
            let remedy = "list only the lines that a test executes, or remove that column";
            return Err(refuse(
                format!("`{}` is 0, so this line may not be executed", header.names[at]),
                remedy,
            ));
        }
        let has_spilled = (header.names.len()..row.len()).any(|at| !cell(at).is_empty());
        if has_spilled {
            return Err(refuse(
                "there are more cells than in the header".into(),
                "put a name that has a comma in quotes",
            ));
        }
        let line = line_number(line).ok_or_else(|| {
            refuse(format!("`{}` is not a line number", shorten(line, 40)), "give a whole number")
        })?;
        let test = lines.test(test);
        lines.add(path, |file| insert(file.line(line), test))?;
    }
    Ok(())
}

/// A spreadsheet may have made it `12.0` or `1,200`.
fn line_number(cell: &str) -> Option<u32> {
    cell.parse().ok().or_else(|| {
        let number = number::read(cell, Comma::Thousands).ok()?.value;
        number.to_u32().filter(|_| number.is_integer())
    })
}
