//! The given tests, as a file or the form has them.

use crate::base::words::{self, join};
use crate::notation::fault::Fault;
use crate::notation::shape::{Shape, Word};
use crate::testing::logic::{Decision, Vector};
use crate::topics::form::{entries, list_items};
use crate::topics::shared::mcdc::{Wanted, read_truth, read_vectors, truth};
use indexmap::IndexMap;

const ARROWS: [&str; 4] = ["->", "=>", "→", "⇒"];
const REMEDY: &str =
    "write T or F for each condition, in order and in quotes; - for a skipped one; any outcome after ->";

/// `"TFT"`, `[1, 0, 1]` or `{ a = true, b = false }`.
pub type Written = Shape<Word, IndexMap<String, Word>>;

/// One test. Its outcome may follow it, and then has to be right. The caller places the fault.
pub fn read_test(
    name: &str,
    written: &Written,
    logic: &Decision,
    conditions: &[String],
) -> Result<Vector, Fault> {
    let text = match written {
        Shape::Word(word) => word.text.clone(),
        Shape::List(_) => written.items().join(" "),
        Shape::Table(values) => {
            join(values.iter().map(|(name, value)| format!("{name}={}", value.text)), ", ")
        }
    };
    let one = |text: &str| match read_vectors(text, conditions, &[], Wanted::Test)?[..] {
        [vector] => {
            logic.case(vector).ok_or_else(|| "a - stands for a condition that is evaluated".to_string())
        }
        _ => Err("there is more than one vector".into()),
    };
    let with_outcome = || {
        let (values, outcome) = ARROWS.iter().find_map(|arrow| text.rsplit_once(arrow)).or_else(|| {
            let (values, last) = text.rsplit_once(',')?;
            Some((values, last.split_once('=')?.1))
        })?;
        one(values).ok().zip(read_truth(outcome))
    };
    // In `TF -> T` a value is missing, and the outcome must not take its place.
    let is_short =
        conditions.len() > 2 && ARROWS.iter().map(|arrow| text.matches(arrow).count()).sum::<usize>() == 1;
    match (one(&text), with_outcome()) {
        (Ok(_), _) if is_short => {
            Err(Fault::new(format!("test {name} has too few values before its outcome"), REMEDY))
        }
        (Ok(case), _) => Ok(case.vector),
        (_, Some((case, outcome))) if outcome == case.outcome => Ok(case.vector),
        (_, Some((case, outcome))) => Err(Fault::new(
            format!("test {name} expects {}, but the decision is {}", truth(outcome), truth(case.outcome)),
            format!(
                "check the decision, and that the values are in the order {}",
                words::chain(conditions, ", ")
            ),
        )),
        (Err(why), None) => Err(Fault::new(format!("in test {name}, {why}"), REMEDY)),
    }
}

/// The form's field: `TTF, FTF`, a line for each test such as `T1: T T F`, or a table with a header.
pub fn read_field(text: &str) -> Result<toml_edit::Value, Fault> {
    let items = table_rows(text).unwrap_or_else(|| text.lines().flat_map(tests_on_line).collect());
    Ok(entries(items.iter().map(String::as_str), "T")?.into_iter().collect::<toml_edit::InlineTable>().into())
}

fn is_value(cell: &str) -> bool {
    read_truth(cell).is_some() || Vector::read(cell, 1).is_some()
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;|()[]".contains(c)).filter(|word| !word.is_empty())
}

fn tests_on_line(line: &str) -> Vec<String> {
    let is_name =
        |word: &str| word.starts_with(char::is_alphabetic) && word.ends_with(|c: char| c.is_ascii_digit());
    let line = match line.trim().split_once(char::is_whitespace) {
        Some((first, rest))
            if is_name(first) && !first.contains([':', '=']) && !rest.trim().starts_with([':', '=']) =>
        {
            format!("{first}: {rest}")
        }
        _ => line.replace('\t', " "),
    };
    let assigned: Vec<&str> = line.split('=').skip(1).filter_map(|after| words_of(after).next()).collect();
    let values = line.split_once([':', '=']).map_or(&line[..], |(_, values)| values);
    if assigned.len() > 1 && assigned.into_iter().all(is_value) {
        // The brackets keep the first condition from being taken for the test's name.
        vec![if line.contains(':') { line } else { format!("({line})") }]
    } else if words_of(values).all(is_value) || ARROWS.iter().any(|arrow| line.contains(arrow)) {
        vec![line]
    } else {
        list_items(&line)
    }
}

/// Each row of a table as `T1: a=T, b=F`, since its columns may be in any order.
fn table_rows(text: &str) -> Option<Vec<String>> {
    let cells = |line: &str| -> Vec<String> {
        let separator = ['\t', '|', ';', ','].into_iter().find(|&separator| line.contains(separator));
        line.split(separator.unwrap_or(' '))
            .map(|cell| cell.trim().to_string())
            .filter(|cell| !cell.is_empty())
            .collect()
    };
    let mut lines = text.lines().filter(|line| line.contains(char::is_alphanumeric)).map(cells);
    let (header, rows): (_, Vec<_>) = (lines.next()?, lines.collect());
    let is_row = |row: &Vec<String>| row.len() > 1 && row[1..].iter().all(|cell| is_value(cell));
    if rows.is_empty()
        || !rows.iter().all(is_row)
        || header[1..].iter().any(|cell| read_truth(cell).is_some())
    {
        return None;
    }
    let has_names = rows.iter().any(|row| !is_value(&row[0]));
    let row = |(number, row): (usize, &Vec<String>)| {
        let (names, values) = row.split_at(usize::from(has_names));
        let labels = &header[header.len().checked_sub(values.len())?..];
        let name = names.first().filter(|name| name.parse::<usize>().is_err()).cloned();
        let values = labels.iter().zip(values).map(|(label, value)| format!("{label}={value}"));
        Some(format!("{}: {}", name.unwrap_or(format!("T{number}")), join(values, ", ")))
    };
    (1..).zip(&rows).map(row).collect()
}
