//! The class's answers: a row for each student, and a column for each task.

use crate::base::words;
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use crate::workflows::papers::TEMPLATE_NAME;
use crate::workflows::papers::class::{Roll, names_students};
use crate::workflows::papers::record::Record;
use crate::workflows::papers::table::{Row, Table};

/// For each paper, what was written for each task. A student with no answer at all has `None`.
pub fn read(record: &Record, source: &Source) -> Result<Vec<Option<Vec<String>>>, Vec<InputError>> {
    let is_known =
        |heading: &str| names_students(heading) || record.tasks().any(|task| heads(heading, &task.name));
    let table =
        Table::read(source, &is_known, &format!("those of {TEMPLATE_NAME}")).map_err(|error| vec![error])?;
    let roll = Roll::new(record.papers.iter().map(|paper| &paper.student));
    let owners = roll.column(&table, source).map_err(|error| vec![error])?;
    let (columns, mut errors) = columns(record, &table, source);
    let mut rows: Vec<Option<&Row>> = vec![None; record.papers.len()];
    let is_blank = |row: &Row| columns.iter().all(|&column| row.cell(column).is_empty());
    for row in &table.rows {
        match roll.owner(row, owners, source) {
            // A note under the table is nobody's answer.
            Err(_) if is_blank(row) => {}
            Err(error) => errors.push(error),
            Ok(paper) => {
                if let Some(earlier) = rows[paper].replace(row) {
                    let student = &record.papers[paper].student;
                    let cause = format!(
                        "{student} has a row on line {} and another on line {}",
                        earlier.line, row.line
                    );
                    errors.push(row.refuse(source, cause, "keep the one that counts, and remove the other"));
                }
            }
        }
    }
    let answers = |row: Option<&Row>| {
        row.filter(|row| !is_blank(row))
            .map(|row| columns.iter().map(|&column| row.cell(column).into()).collect())
    };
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
