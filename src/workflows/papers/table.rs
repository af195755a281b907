//! A table as a spreadsheet or a form saves it: any usual separator, with a title above the header.

use crate::base::words::count;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;

/// How far down the header is looked for.
const MOST_TITLE_ROWS: usize = 30;
/// What starts a row that a spreadsheet or a gradebook adds, and that is about nobody.
const SUMMARIES: &str =
    "total totals grandtotal average overallaverage groupaverage pointspossible 합계 총계 평균 전체평균";

pub struct Table {
    pub header: Row,
    /// Without the empty ones.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Table {
    /// The header is the row with the most `weight` in its headings. `wanted` says what they are.
    pub fn read(source: &Source, weight: &dyn Fn(&str) -> usize, wanted: &str) -> Result<Self, InputError> {
        let candidates = [b',', b';', b'\t'].into_iter().flat_map(|separator| {
            rows(source.text(), separator)
                .take(MOST_TITLE_ROWS)
                .enumerate()
                .map(move |(at, row)| (separator, at, row))
        });
        let known = |row: &Row| row.cells.iter().map(|cell| weight(cell)).sum::<usize>();
        let best = candidates
            .filter(|(.., row)| known(row) > 0)
            .min_by_key(|(.., row)| std::cmp::Reverse((known(row), row.cells.len())));
        let Some((separator, at, header)) = best else {
            let remedy = format!("save it as CSV, with a row that names the columns: {wanted}");
            return Err(Fault::new(format!("{} has no header row", source.name()), remedy).into());
        };
        let rows: Vec<Row> = rows(source.text(), separator)
            .skip(at + 1)
            .filter(|row| row.cells != header.cells && !row.is_summary())
            .collect();
        let table = Self { header, rows };
        table.check_shape(source).map(|()| table)
    }

    /// A cell out of place would move every later answer under the wrong question.
    fn check_shape(&self, source: &Source) -> Result<(), InputError> {
        let columns = self.header.cells.len();
        if let Some(row) =
            self.rows.iter().find(|row| row.cells.iter().skip(columns).any(|cell| !cell.is_empty()))
        {
            let cause =
                format!("this row has {}, and the header has {columns}", count(row.cells.len(), "cell"));
            return Err(row.refuse(
                source,
                cause,
                "put double quotes round any cell that holds the separator",
            ));
        }
        // An open quote swallows the rows below it, which leaves its own row short.
        let is_open = |row: &&Row| {
            row.cells.len() < columns && row.cells.last().is_some_and(|cell| cell.contains('\n'))
        };
        let has_odd_quotes = source.text().matches('"').count() % 2 == 1;
        let last =
            self.rows.last().filter(|row| has_odd_quotes && row.cells.iter().any(|cell| cell.contains('\n')));
        match self.rows.iter().find(is_open).or(last) {
            Some(row) => Err(row.refuse(
                source,
                "a double quote in this row is never closed".into(),
                "close it, or remove it",
            )),
            None => Ok(()),
        }
    }
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn is_summary(&self) -> bool {
        let first = self.cells.iter().find(|cell| !cell.is_empty()).map(|cell| plain(cell));
        SUMMARIES.split(' ').any(|word| Some(word) == first.as_deref())
    }

    /// An error that shows this row.
    pub fn refuse(&self, source: &Source, cause: String, remedy: &str) -> InputError {
        let start: usize = source.text().split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        let length =
            source.text()[start..].find(['\n', ',', ';', '\t']).unwrap_or(source.text().len() - start);
        Fault::new(cause, remedy).spanning(Some(start..start + length)).locate(source)
    }
}

/// In lower case, with nothing but its letters and digits.
pub fn plain(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is that of the empty lines before it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let skipped = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        Row { line: line + skipped, cells: record.iter().map(unguarded).collect() }
    };
    // Text in memory, with rows of any length, gives no errors.
    reader.into_records().flatten().map(row).filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

/// Without what was added to keep a spreadsheet from taking it for a number or a formula.
fn unguarded(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    let after_apostrophe = cell.strip_prefix('\'').filter(|rest| !rest.contains('\''));
    let in_formula = || cell.strip_prefix("=\"")?.strip_suffix('"');
    after_apostrophe.or_else(in_formula).unwrap_or(cell).chars().map(narrow).collect()
}

/// An input method may type full-width digits and letters.
fn narrow(character: char) -> char {
    match character {
        '\u{a0}' | '\u{3000}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}
