//! Matrices of tests in lessons: drawing one, making one up, and reading an order of its rows.

use super::{MOST_SHOWN, first_rows};
use crate::base::bits::BitMatrix;
use crate::base::dice::Dice;
use crate::base::ratio::{Ratio, share};
use crate::base::words;
use crate::lesson::figure::{Axis, Cell, Chart, Role, Row, Series, Table, Ticks};
use crate::lesson::knob::{Control, Knob};
use crate::notation::fault::{Fault, KeyPath};
use crate::notation::matrix::Matrix;
use crate::notation::names::Names;
use crate::notation::shape::{Shape, Word};

/// A wider matrix is summed up by its counts.
pub const MOST_COLUMNS: usize = 60;

pub fn shown_columns(matrix: &Matrix) -> std::ops::Range<usize> {
    0..if matrix.columns.len() > MOST_COLUMNS { 0 } else { matrix.columns.len() }
}

pub fn shown_names(matrix: &Matrix) -> impl Iterator<Item = &str> {
    matrix.columns.iter().take(shown_columns(matrix).len())
}

pub fn dot(is_hit: bool) -> Cell {
    if is_hit { Cell::from("●") } else { Cell::new("·", Role::Muted) }
}

pub fn table(matrix: &Matrix) -> Table {
    let total = shown_columns(matrix).is_empty().then(|| format!("of {}", matrix.columns.len()));
    let row = |(test, name): (usize, &str)| {
        let cells = shown_columns(matrix).map(|column| dot(matrix.cells.get(test, column)));
        Row::new(
            [name.into()]
                .into_iter()
                .chain(cells)
                .chain(total.as_ref().map(|_| matrix.cells.count(test).to_string().into())),
        )
    };
    let header = [""].into_iter().chain(shown_names(matrix)).chain(total.as_deref());
    Table::new(header, first_rows(matrix.rows.iter().enumerate().map(row)))
}

pub fn running_totals(counts: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    counts.scan(0, |total, count| {
        *total += count;
        Some(*total)
    })
}

/// The running total of the counts, as shares of `columns`.
pub fn running_shares(counts: impl Iterator<Item = usize>, columns: usize) -> Vec<Ratio> {
    running_totals(counts).map(|total| share(total, columns)).collect()
}

pub fn progression_chart(tests: usize, series: Vec<Series>) -> Chart {
    Chart {
        x: Axis::new("tests run", 0.5, tests as f64 + 0.5, Ticks::Whole),
        y: Axis::new("", 0.0, 1.0, Ticks::Percent),
        series,
        events: vec![],
    }
}

pub fn knob(label: &str, path: KeyPath, matrix: &Matrix) -> Option<Knob> {
    (matrix.rows.len() <= MOST_SHOWN && matrix.columns.len() <= MOST_COLUMNS)
        .then(|| Knob::new(label, path, Control::Grid(matrix.clone())))
}

/// A matrix in which every column is hit, with about this share of its cells set.
pub fn random(rows: &Names, columns: &Names, density: f64, dice: &mut Dice) -> Matrix {
    let extra = (density - 1.0 / rows.len() as f64).max(0.0);
    let mut cells = BitMatrix::from_fn(rows.len(), columns.len(), |_, _| dice.chance(extra));
    (0..columns.len()).for_each(|column| cells.set(dice.below(rows.len()), column, true));
    Matrix { rows: rows.clone(), columns: columns.clone(), cells }
}

/// Another matrix with the same names, about as full.
pub fn like(matrix: &Matrix, dice: &mut Dice) -> Matrix {
    let hits: usize = (0..matrix.rows.len()).map(|row| matrix.cells.count(row)).sum();
    random(
        &matrix.rows,
        &matrix.columns,
        1.1 * hits as f64 / (matrix.rows.len() * matrix.columns.len()) as f64,
        dice,
    )
}

/// Why an order is not a permutation of the names.
pub fn permutation_flaw(order: &[usize], names: &Names) -> Option<String> {
    let mut times = vec![0; names.len()];
    order.iter().for_each(|&member| times[member] += 1);
    let those = |test: fn(usize) -> bool| {
        names.iter().zip(&times).filter(|(_, times)| test(**times)).map(|(name, _)| name).collect::<Vec<_>>()
    };
    let (repeated, missing) = (those(|times| times > 1), those(|times| times == 0));
    let repeated = (!repeated.is_empty()).then(|| format!("repeats {}", words::and(repeated)));
    let missing = (!missing.is_empty()).then(|| format!("leaves out {}", words::and(missing)));
    Some(words::join(repeated.into_iter().chain(missing), " and ")).filter(|flaw| !flaw.is_empty())
}

/// An order of all the matrix's tests.
pub fn read_order<T>(written: &Shape<Word, T>, matrix: &Matrix) -> Result<Vec<usize>, Fault> {
    let order =
        written.among(&matrix.rows.with_numbers()).map_err(|name| match matrix.columns.find(&name) {
            Some(_) => Fault::new(
                format!("`{name}` is a column of the matrix, but tests are its rows"),
                "turn the matrix so that each test has a row",
            ),
            None => Fault::new(format!("the matrix has no test `{name}`"), matrix.rows.remedy()),
        })?;
    match permutation_flaw(&order, &matrix.rows) {
        Some(flaw) => Err(Fault::new(format!("this order {flaw}"), "list every test exactly once")),
        None => Ok(order),
    }
}
