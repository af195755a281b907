//! CSV: a matrix with a row for each test, or a list with a row for each line that a test executes.

use super::Report;
use super::lines::{Lines, insert};
use crate::notation::fault::Fault;
use crate::notation::matrix::Matrix;
use crate::notation::source::read_text;
use std::io::Read;

const LIST_HEADER: [&str; 3] = ["test", "file", "line"];

/// A matrix is returned, and a list is added to `lines`.
pub fn read(name: &str, reader: impl Read, lines: &mut Lines) -> Result<Option<Report>, Fault> {
    let text = read_text(name, reader)?;
    let header = text.lines().next().unwrap_or_default().to_lowercase();
    let is_list = |separator: &u8| {
        header.split(char::from(*separator)).map(|cell| cell.trim_matches([' ', '"'])).eq(LIST_HEADER)
    };
    let Some(separator) = [b',', b';', b'\t'].into_iter().find(is_list) else {
        let Matrix { rows, columns, cells } = Matrix::from_file(name, &text, "S")?;
        return Ok(Some(Report { tests: rows.to_vec(), statements: columns.to_vec(), cells }));
    };
    let mut rows = csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(text.as_bytes());
    let mut row = csv::StringRecord::new();
    let misread = |row: &csv::StringRecord| {
        let number = row.position().map_or(0, csv::Position::line);
        Fault::new(
            format!("{name}, line {number}: this is not a test, a file and a line number"),
            "give three cells in each row, and check that the file is not truncated",
        )
    };
    while rows.read_record(&mut row).map_err(|_| misread(&row))? {
        let cell = |at: usize| row.get(at).map(str::trim).filter(|cell| !cell.is_empty());
        match (cell(0), cell(1), cell(2).and_then(|line| line.parse().ok()), cell(3)) {
            (Some(test), Some(path), Some(line), None) => {
                let test = lines.test(test);
                lines.add(path, |file| {
                    insert(file.line(line), test);
                    Ok(())
                })?;
            }
            (None, None, None, None) => {}
            _ => return Err(misread(&row)),
        }
    }
    Ok(None)
}
