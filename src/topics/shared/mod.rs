//! Pieces of lessons that more than one kind is made of.

pub mod code;
pub mod evolution;
pub mod flow;
pub mod kills;
pub mod matrices;
pub mod mcdc;
pub mod operators;
pub mod places;
pub mod policies;
pub mod scores;
pub mod subjects;
pub mod tidy;

use crate::base::ratio::{self, Ratio};
use crate::base::words;
use crate::lesson::figure::{Cell, Role, Row};
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::Shape;

/// A figure shows no more rows than this, and says how many it leaves out.
pub const MOST_SHOWN: usize = 200;

/// The first rows of a table, and one that counts the rest.
pub fn first_rows(rows: impl ExactSizeIterator<Item = Row>) -> Vec<Row> {
    let left_out = rows.len().saturating_sub(MOST_SHOWN);
    let note = (left_out > 0).then(|| Row::new([Cell::new(format!("+{left_out} more"), Role::Muted)]));
    rows.take(MOST_SHOWN).chain(note).collect()
}

pub fn tick(is_so: bool) -> Cell {
    if is_so { Cell::new("✓", Role::Good) } else { Cell::new("✗", Role::Bad) }
}

/// A number with a bar, which runs from 0 or the lowest of `all` to 1 or the highest.
pub fn gauge(value: &Ratio, all: &[Ratio], role: Role) -> Cell {
    let (zero, one) = (ratio::whole(0), ratio::whole(1));
    let (low, high) = (all.iter().fold(&zero, Ord::min), all.iter().fold(&one, Ord::max));
    Cell::new(ratio::decimal(value), role).with_bar(ratio::float(&((value - low) / (high - low))))
}

/// `(0.4 + 0.6 + 1) / 3`.
pub fn mean_formula(values: &[Ratio]) -> String {
    format!("({}) / {}", words::chain(values.iter().map(ratio::exact), " + "), values.len())
}

pub fn are_distinct<T: std::hash::Hash + Eq>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

/// The names of a table's entries, which must differ and say something.
pub fn distinct_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<Names, Fault> {
    let names = Names::new(names);
    match names.repeated() {
        _ if names.iter().any(|name| name.trim().is_empty()) => {
            Err(Fault::new("an entry has an empty name", "give it a name"))
        }
        Some(name) => {
            Err(Fault::new(format!("the name `{name}` is used twice"), "give each one a name of its own"))
        }
        None => Ok(names),
    }
}

/// The choice that a bare word names, where a table could have stood.
pub fn choice<C: Copy + std::fmt::Display, L, T>(written: &Shape<L, T>, all: &[C]) -> Result<C, Fault> {
    let word = if let Shape::Word(word) = written { word.text.as_str() } else { "" };
    let names: Vec<String> = all.iter().map(ToString::to_string).collect();
    let unknown = || {
        Fault::new(format!("unknown choice `{word}`"), words::suggest(word, names.iter().map(String::as_str)))
    };
    names
        .iter()
        .position(|name| words::is_spelling_of(word, name))
        .map(|index| all[index])
        .ok_or_else(unknown)
}

/// A table of strings as lines of TOML, its entries numbered after `prefix`.
pub fn numbered_lines(prefix: &str, texts: impl IntoIterator<Item = String>) -> String {
    (1..)
        .zip(texts)
        .map(|(number, text): (usize, _)| format!("{prefix}{number} = {}\n", toml_edit::Value::from(text)))
        .collect()
}

/// As many other numbers, over about the same range and to the same precision.
pub fn numbers_like(numbers: &[Ratio], dice: &mut crate::base::dice::Dice) -> Vec<Ratio> {
    let steps = ratio::whole(ratio::grid(numbers));
    let on_grid = |value: Option<&Ratio>| {
        value.map_or(0, |value| ratio::float(&(value * &steps)).clamp(-1e12, 1e12) as i64)
    };
    let (low, high) = (on_grid(numbers.iter().min()), on_grid(numbers.iter().max()));
    let low = low.min(high - 2 * numbers.len() as i64).max(low.min(1));
    numbers.iter().map(|_| ratio::whole(dice.within(low..=high.max(low + 1))) / &steps).collect()
}
