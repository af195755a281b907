//! A matrix with a row per test: a pasted block, a table of sets, or a file.

mod block;
pub mod packed;
mod sets;

use super::fault::Fault;
use super::names::{Names, Numbered};
use super::shape::{Never, Sequence, Shape};
use super::source::Source;
use crate::base::bits::BitMatrix;
use crate::base::words;
use crate::key;
use indexmap::{IndexMap, IndexSet};
use unicode_width::UnicodeWidthStr;

const MAX_CELLS: usize = 250_000_000;

pub type WrittenMatrix = Shape<Never, IndexMap<String, Sequence>>;

#[derive(Debug, Clone)]
pub struct Matrix {
    pub rows: Names,
    pub columns: Names,
    pub cells: BitMatrix,
}

impl Matrix {
    /// `declared` fixes the columns. Unnamed ones are numbered after `prefix`.
    pub fn read(
        written: &WrittenMatrix,
        declared: Option<&Sequence>,
        prefix: &str,
        source: &Source,
    ) -> Result<Self, Fault> {
        let matrix = match written {
            Shape::Table(sets) if sets.values().any(|set| packed_text(set).is_some()) => {
                return Self::from_packed(sets, declared)?.checked();
            }
            Shape::Table(sets) => {
                Self::from_sets(sets.iter().map(|(row, set)| (row.clone(), set.items())).collect())?
            }
            Shape::Word(word) if names_a_file(&word.text) => {
                Self::from_block_in(word.text.trim(), &source.read_beside(word.text.trim())?, prefix)?
            }
            Shape::Word(word) => {
                block::read(&word.text, prefix).map_err(|(line, fault)| fault.on_line(line))?
            }
            Shape::List(_) => return Err(empty()),
        };
        match declared {
            Some(declared) => matrix.with_columns(Names::new(declared.items()))?.checked(),
            None => matrix.checked()?.upright(),
        }
    }

    /// From the text of the CSV or TSV file that has this name.
    pub fn from_file(name: &str, text: &str, prefix: &str) -> Result<Self, Fault> {
        Self::from_block_in(name, text, prefix)?.checked()?.upright()
    }

    fn from_block_in(name: &str, text: &str, prefix: &str) -> Result<Self, Fault> {
        let in_file = |(line, fault): (usize, Fault)| {
            Fault::new(format!("{name}, line {line}: {}", fault.cause), fault.remedy)
        };
        block::read(text, prefix).map_err(in_file)
    }

    /// Read the wrong way round, a matrix would give answers that look sound.
    fn upright(self) -> Result<Self, Fault> {
        if !self.columns.iter().all(names_a_test) || self.rows.iter().any(names_a_test) {
            return Ok(self);
        }
        let columns = words::chain(self.columns.iter().take(3), ", ");
        Err(Fault::new(
            format!("the matrix seems to have its tests ({columns}) in the columns"),
            "transpose it, so that each test has a row. If those are not tests, name the rows T1, T2 and so on",
        ))
    }

    fn checked(self) -> Result<Self, Fault> {
        if self.rows.is_empty() || self.columns.is_empty() {
            return Err(empty());
        }
        match self.rows.repeated().or(self.columns.repeated()) {
            Some(name) => Err(Fault::new(
                format!("the matrix names `{name}` twice"),
                "give each row and column a name of its own",
            )),
            None => Ok(self),
        }
    }

    /// The same matrix over other rows. A row that it lacks is empty.
    pub fn with_rows(&self, rows: &Names) -> Result<Self, Fault> {
        let mut cells = blank(rows.len(), self.columns.len())?;
        for (old, name) in self.rows.iter().enumerate() {
            let unknown = || Fault::new(format!("there is no test `{name}`"), rows.remedy()).at(key![name]);
            let new = rows.find(name).ok_or_else(unknown)?;
            self.cells.hits(old).for_each(|column| cells.set(new, column, true));
        }
        Ok(Self { rows: rows.clone(), columns: self.columns.clone(), cells })
    }

    /// The block that a file would hold.
    pub fn to_block(&self) -> String {
        let is_plain = |name: &str| !name.contains([' ', '\t', ',', ';', '"']) && !block::is_mark(name);
        let gap = if self.rows.iter().chain(self.columns.iter()).all(is_plain) { " " } else { " | " };
        let margin = self.rows.iter().map(UnicodeWidthStr::width).max().unwrap_or(0).max(3);
        let line = |first: &str, cell: &dyn Fn(usize) -> String| {
            let pad = |text: &str, width: usize| {
                format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
            };
            let cells =
                self.columns.iter().enumerate().map(|(column, name)| pad(&cell(column), name.width()));
            let opening = if gap == " " { "" } else { "| " };
            format!(
                "{opening}{}{gap}{}\n",
                pad(first, margin),
                cells.collect::<Vec<_>>().join(gap).trim_end()
            )
        };
        let rows = self
            .rows
            .iter()
            .enumerate()
            .map(|(row, name)| line(name, &|column| u8::from(self.cells.get(row, column)).to_string()));
        std::iter::once(line("", &|column| self.columns[column].clone())).chain(rows).collect()
    }

    fn from_sets(mut sets: Vec<sets::Set>) -> Result<Self, Fault> {
        // `empty` may well be the name of a branch or a fault.
        let is_dash_or_none = |word: &str| words::means_none(word) && !word.eq_ignore_ascii_case("empty");
        for (_, set) in sets.iter_mut().filter(|(_, set)| matches!(&set[..], [only] if is_dash_or_none(only)))
        {
            set.clear();
        }
        let are_marks = sets.iter().flat_map(|(_, set)| set).all(|member| block::is_mark(member));
        let repeats = |set: &[String]| set.iter().collect::<IndexSet<_>>().len() < set.len();
        if let Some((row, _)) = sets.iter().find(|(_, set)| are_marks && repeats(set)) {
            let remedy = "list the names that each test covers, or write the matrix as a block with a row on each line";
            return Err(Fault::new(format!("{row} is a row of cells, where a set of names belongs"), remedy));
        }
        let columns = Names::used(sets.iter().flat_map(|(_, set)| set).map(String::as_str));
        let mut cells = blank(sets.len(), columns.len())?;
        for (row, (_, set)) in sets.iter().enumerate() {
            set.iter().filter_map(|name| columns.find(name)).for_each(|column| cells.set(row, column, true));
        }
        Ok(Self { rows: Names::new(sets.iter().map(|(row, _)| row)), columns, cells })
    }

    /// Sets of which some are packed.
    fn from_packed(sets: &IndexMap<String, Sequence>, declared: Option<&Sequence>) -> Result<Self, Fault> {
        let unnamed = || {
            Fault::new(
                "a packed row needs the columns to be declared",
                "list them in order, as in `statements`",
            )
        };
        let columns = Names::new(declared.ok_or_else(unnamed)?.items());
        let mut cells = blank(sets.len(), columns.len())?;
        for (row, (name, set)) in sets.iter().enumerate() {
            let read = match packed_text(set) {
                Some(text) => packed::read(text, &mut cells, row),
                None => set.items().iter().try_for_each(|column| {
                    declared_column(column, &columns).map(|column| cells.set(row, column, true))
                }),
            };
            read.map_err(|fault| fault.at(key![name]))?;
        }
        Ok(Self { rows: Names::new(sets.keys()), columns, cells })
    }

    fn with_columns(self, columns: Names) -> Result<Self, Fault> {
        let moved: Vec<usize> =
            self.columns.iter().map(|name| declared_column(name, &columns)).collect::<Result<_, _>>()?;
        let mut cells = blank(self.rows.len(), columns.len())?;
        for row in 0..self.rows.len() {
            self.cells.hits(row).for_each(|column| cells.set(row, moved[column], true));
        }
        Ok(Self { rows: self.rows, columns, cells })
    }
}

fn declared_column(name: &str, columns: &Names) -> Result<usize, Fault> {
    columns
        .find(name)
        .ok_or_else(|| Fault::new(format!("`{name}` is not among the declared columns"), columns.remedy()))
}

fn packed_text(set: &Sequence) -> Option<&str> {
    if let Shape::Word(word) = set {
        Some(word.text.as_str()).filter(|text| packed::is_packed(text))
    } else {
        None
    }
}

/// `T1`, `TC 2`, `test_login` or `cart.py::test_empty`, but not a line such as `test_cart.py:12`.
fn names_a_test(name: &str) -> bool {
    let name = name.rsplit("::").next().unwrap_or(name).to_lowercase();
    let stem = Numbered::plain(&name.replace([' ', '-', '_'], "")).map(|name| name.stem);
    matches!(stem.as_deref(), Some("t" | "tc" | "test" | "testcase" | "테스트"))
        || (name.starts_with("test_") && !name.contains(':'))
}

fn names_a_file(text: &str) -> bool {
    let text = text.trim();
    !text.contains('\n')
        && std::path::Path::new(text)
            .extension()
            .is_some_and(|ending| ending.to_string_lossy().chars().all(char::is_alphabetic))
}

pub fn blank(rows: usize, columns: usize) -> Result<BitMatrix, Fault> {
    check_size(rows, columns).map(|()| BitMatrix::new(rows, columns))
}

pub fn check_size(rows: usize, columns: usize) -> Result<(), Fault> {
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(Fault::new(
            format!("a {rows} × {columns} matrix has more than {MAX_CELLS} cells"),
            "use fewer tests or columns",
        ));
    }
    Ok(())
}

fn empty() -> Fault {
    Fault::new(
        "the matrix has no rows or no columns",
        "give a header of column names, then a row for each test",
    )
}
