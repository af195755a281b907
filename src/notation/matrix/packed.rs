//! A row of a large matrix, written against the declared columns instead of naming them.
//!
//! `positions: 1-3 6` lists the hits, counted from 1. `hex: e4` is the same row with a digit for
//! every four columns, which is shorter where the hits are many and scattered.

use crate::base::bits::BitMatrix;
use crate::base::words::{count, shorten};
use crate::notation::fault::Fault;
use std::fmt::Write;

const POSITIONS: &str = "positions:";
const HEX: &str = "hex:";

pub fn is_packed(text: &str) -> bool {
    text.starts_with(POSITIONS) || text.starts_with(HEX)
}

/// Whichever form is shorter.
pub fn write(cells: &BitMatrix, row: usize) -> String {
    let digits = cells.columns().div_ceil(4);
    let (mut text, mut hits) = (POSITIONS.to_string(), cells.hits(row).peekable());
    while let Some(first) = hits.next() {
        let mut last = first;
        while hits.next_if_eq(&(last + 1)).is_some() {
            last += 1;
        }
        let _ = if first == last {
            write!(text, " {}", first + 1)
        } else {
            write!(text, " {}-{}", first + 1, last + 1)
        };
        if text.len() > digits + 80 {
            let digit = |at: usize| (cells.row(row)[at / 16] >> (at % 16 * 4)) as u8;
            let digits =
                (0..digits).filter_map(|at| char::from_digit((digit(at).reverse_bits() >> 4).into(), 16));
            return format!("{HEX} ").chars().chain(digits).collect();
        }
    }
    text
}

pub fn read(text: &str, cells: &mut BitMatrix, row: usize) -> Result<(), Fault> {
    let columns = cells.columns();
    if let Some(digits) = text.strip_prefix(HEX).map(str::trim) {
        let refuse = || {
            let cause = format!("this is not {} in hexadecimal", count(columns, "column"));
            Fault::new(cause, format!("give {}, each for four columns", count(columns.div_ceil(4), "digit")))
        };
        if digits.len() != columns.div_ceil(4) {
            return Err(refuse());
        }
        let words = cells.row_mut(row);
        for (at, digit) in digits.bytes().enumerate() {
            let bits = (char::from(digit).to_digit(16).ok_or_else(refuse)? as u8).reverse_bits() >> 4;
            words[at / 16] |= u64::from(bits) << (at % 16 * 4);
        }
        let overruns = !columns.is_multiple_of(64) && words[columns / 64] >> (columns % 64) != 0;
        return if overruns { Err(refuse()) } else { Ok(()) };
    }
    let mut reached = 0;
    for run in text.trim_start_matches(POSITIONS).split([' ', ',']).filter(|run| !run.is_empty()) {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let ends = first.parse::<usize>().ok().zip(last.parse::<usize>().ok());
        let (first, last) = ends
            .filter(|&(first, last)| reached < first && first <= last && last <= columns)
            .ok_or_else(|| {
                Fault::new(
                    format!(
                        "`{}` is not a later position among {}",
                        shorten(run, 30),
                        count(columns, "column")
                    ),
                    "list positions upwards from 1, with ranges such as 3-7",
                )
            })?;
        (first - 1..last).for_each(|column| cells.set(row, column, true));
        reached = last;
    }
    Ok(())
}
