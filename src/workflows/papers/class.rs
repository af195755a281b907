//! The class list.

use super::naming::{self, Naming};
use super::table::{Table, plain};
use crate::base::words;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const MOST_STUDENTS: usize = 5000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// The name, in a list that has nothing else.
    pub id: String,
    pub name: String,
    /// For answers from a form that collects addresses in place of ids.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub email: String,
}

impl std::fmt::Display for Student {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.name.is_empty() || self.name == self.id {
            out.write_str(&self.id)
        } else {
            write!(out, "{} ({})", self.name, self.id)
        }
    }
}

impl Student {
    /// A file name for any system. The place in the list keeps it apart from every other.
    pub fn file_stem(&self, index: usize) -> String {
        let text = if self.name == self.id { self.id.clone() } else { format!("{} {}", self.id, self.name) };
        let pieces = text.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty());
        let stem: String = words::join(pieces, "-").chars().take(50).collect();
        format!("{:03}-{stem}", index + 1).trim_end_matches('-').into()
    }
}

pub fn read(source: &Source) -> Result<Vec<Student>, InputError> {
    let table = Table::read(source, &naming::weight, "`id`, `name`, or both")?;
    let (naming, mut lines, mut students) = (Naming::of(&table), HashMap::new(), vec![]);
    for row in table.rows.iter().filter(|row| !plain(&row.cells.concat()).is_empty()) {
        let name = naming.name(row);
        let id = naming.ids.first().map_or(name.as_str(), |&column| without_point(row.cell(column))).into();
        let student = Student { id, name, email: naming.email(row).into() };
        if student.id.is_empty() {
            return Err(row.refuse(source, "this row has no id".into(), "fill it in, or remove the row"));
        }
        if let Some(line) = lines.insert(folded(&student.id), row.line) {
            let cause = format!("{student} is listed on line {line} and again on line {}", row.line);
            return Err(row.refuse(
                source,
                cause,
                "remove one row, or give each student an `id` of their own",
            ));
        }
        students.push(student);
    }
    if !(1..=MOST_STUDENTS).contains(&students.len()) {
        let cause = format!("{} lists {}", source.name(), words::count(students.len(), "student"));
        return Err(Fault::new(cause, format!("list from 1 to {MOST_STUDENTS}, a row each")).into());
    }
    Ok(students)
}

/// What is the same in every way of typing an id or a name.
pub(super) fn folded(text: &str) -> String {
    text.to_lowercase().replace('’', "'").split_whitespace().collect()
}

/// A program that takes ids for numbers may add `.0`.
pub(super) fn without_point(id: &str) -> &str {
    let whole = id.strip_suffix(".0").or(id.strip_suffix(",0"));
    whole.filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(id)
}
