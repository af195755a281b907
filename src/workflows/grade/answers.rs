//! The class's answers: a row for each student, and a column for each task.

use crate::base::words;
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use crate::workflows::papers::TEMPLATE_NAME;
use crate::workflows::papers::naming;
use crate::workflows::papers::record::Record;
use crate::workflows::papers::roll::Roll;
use crate::workflows::papers::table::{Row, Table};

/// Reading stops at this many faults.
pub const MOST_FAULTS: usize = 20;

/// For each paper, what was written for each task.
pub fn read(record: &Record, source: &Source) -> Result<Vec<Vec<String>>, Vec<InputError>> {
    let weight = |heading: &str| match record.tasks().any(|task| heads(heading, &task.name)) {
        true => 2,
        false => naming::weight(heading),
    };
    let table =
        Table::read(source, &weight, &format!("those of {TEMPLATE_NAME}")).map_err(|error| vec![error])?;
    let roll = Roll::new(record, &table, source).map_err(|error| vec![error])?;
    let (columns, mut errors) = columns(record, &table, source);
    let mut rows: Vec<Option<&Row>> = vec![None; record.papers.len()];
    // A row without an answer is a note, or is left over from the template.
    for row in table.rows.iter().filter(|row| columns.iter().any(|&column| !row.cell(column).is_empty())) {
        match roll.owner(row).map(|paper| (paper, rows[paper].replace(row))) {
            Ok((_, None)) => {}
            Ok((paper, Some(earlier))) => {
                let student = &record.papers[paper].student;
                let cause =
                    format!("{student} has a row on line {} and another on line {}", earlier.line, row.line);
                errors.push(row.refuse(source, cause, "keep the one that counts, and remove the other"));
            }
            Err(error) => errors.push(error),
        }
        if errors.len() >= MOST_FAULTS {
            break;
        }
    }
    let answers =
        |row: Option<&Row>| columns.iter().map(|&at| row.map_or("", |row| row.cell(at)).into()).collect();
    if errors.is_empty() { Ok(rows.into_iter().map(answers).collect()) } else { Err(errors) }
}

fn columns(record: &Record, table: &Table, source: &Source) -> (Vec<usize>, Vec<InputError>) {
    let (mut columns, mut missing, mut errors) = (vec![], vec![], vec![]);
    for task in record.tasks() {
        let mut found =
            (0..table.header.cells.len()).filter(|&column| heads(table.header.cell(column), &task.name));
        match (found.next(), found.next()) {
            (Some(column), None) => columns.push(column),
            (None, _) => missing.push(&task.name),
            _ => errors.push(table.header.refuse(
                source,
                format!("two columns are headed {}", task.name),
                "keep one of them",
            )),
        }
    }
    if !missing.is_empty() {
        let (noun, verb) = if missing.len() == 1 { ("column", "is") } else { ("columns", "are") };
        let cause = format!("the {noun} {} {verb} missing", words::and(missing));
        errors.push(table.header.refuse(
            source,
            cause,
            &format!("every column of {TEMPLATE_NAME} is needed, even if it is empty"),
        ));
    }
    (columns, errors)
}

/// A form puts its whole question in the heading, and a quiz adds columns of its own for each.
fn heads(heading: &str, task: &str) -> bool {
    let heading = heading.trim_start_matches(['[', '(']);
    let name = heading.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').next().unwrap_or("");
    name.trim_end_matches('.').eq_ignore_ascii_case(task)
        && !heading.ends_with("[Score]")
        && !heading.ends_with("[Feedback]")
}
