//! Finding the students of a class again in another table.

use super::class::{Student, folded, without_point};
use super::naming::Naming;
use super::record::Record;
use super::table::{Row, Table};
use crate::base::words::shorten;
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use std::collections::HashMap;

pub struct Roll<'a> {
    students: Vec<&'a Student>,
    by_id: Index,
    by_number: Index,
    by_email: Index,
    by_name: Index,
    naming: Naming,
    /// The column of ids. Without one, rows go by their names.
    column: Option<usize>,
    source: &'a Source,
}

/// A key that several students share finds nobody.
struct Index {
    key: fn(&str) -> String,
    students: HashMap<String, Option<usize>>,
}

impl<'a> Roll<'a> {
    pub fn new(record: &'a Record, table: &Table, source: &'a Source) -> Result<Self, InputError> {
        let students: Vec<&Student> = record.papers.iter().map(|paper| &paper.student).collect();
        let mut roll = Self {
            by_id: Index::new(&students, |it| &it.id, folded),
            // A spreadsheet drops the zeros in front of an id.
            by_number: Index::new(
                &students,
                |it| &it.id,
                |id| folded(without_point(id).trim_start_matches('0')),
            ),
            by_email: Index::new(&students, |it| &it.email, folded),
            by_name: Index::new(&students, |it| &it.name, folded),
            students,
            naming: Naming::of(table),
            column: None,
            source,
        };
        // A form may add an `ID` of its own, which counts its rows. So the likeliest column must also find students.
        let finds =
            |column: usize| table.rows.iter().filter(|row| roll.find(row.cell(column)).is_some()).count();
        let most = roll.naming.ids.iter().map(|&column| finds(column)).max().unwrap_or(0);
        let column = roll.naming.ids.iter().copied().find(|&column| 2 * finds(column) >= most);
        roll.column = column.filter(|_| most > 0 || !roll.naming.has_names());
        if roll.column.is_none() && !roll.naming.has_names() && !table.rows.is_empty() {
            let remedy = "add it, with each student's id or e-mail address from the class list";
            return Err(table.header.refuse(source, "the column `id` is missing or empty".into(), remedy));
        }
        Ok(roll)
    }

    /// The student of a row, who must be in the class.
    pub fn owner(&self, row: &Row) -> Result<usize, InputError> {
        let name = self.naming.name(row);
        let written = self.column.map_or(name.as_str(), |column| row.cell(column));
        let named = self.by_email.get(self.naming.email(row)).or(self.by_name.get(&name));
        let (cause, remedy) = match (self.find(written), named) {
            // A slip in an id can make it a classmate's, whose paper is another.
            (Some(found), Some(named)) if found != named => (
                format!(
                    "this row has the id of {}, but names {}",
                    self.students[found], self.students[named]
                ),
                "correct the one that is wrong".into(),
            ),
            (Some(found), _) => return Ok(found),
            (None, _) => (self.why_unknown(written), self.remedy(written, named)),
        };
        Err(row.refuse(self.source, cause, &remedy))
    }

    fn find(&self, written: &str) -> Option<usize> {
        [&self.by_id, &self.by_number, &self.by_email, &self.by_name]
            .iter()
            .find_map(|index| index.get(written))
    }

    fn why_unknown(&self, written: &str) -> String {
        match written {
            "" => "this row names no student".into(),
            _ if self.by_name.students.contains_key(&folded(written)) => {
                format!("more than one student is called `{written}`")
            }
            _ => format!("`{written}` is not in the class"),
        }
    }

    fn remedy(&self, written: &str, named: Option<usize>) -> String {
        let written = shorten(written, 100);
        let is_near = |student: &&Student| strsim::damerau_levenshtein(&student.id, &written) == 1;
        match named.or_else(|| self.students.iter().position(is_near)) {
            Some(student) => format!("did you mean {}?", self.students[student]),
            None => "write the id as the class list has it, or remove the row".into(),
        }
    }
}

impl Index {
    fn new(class: &[&Student], field: fn(&Student) -> &str, key: fn(&str) -> String) -> Self {
        let mut students = HashMap::new();
        for (at, student) in class.iter().enumerate().filter(|(_, student)| !field(student).is_empty()) {
            students.entry(key(field(student))).and_modify(|only| *only = None).or_insert(Some(at));
        }
        Self { key, students }
    }

    fn get(&self, written: &str) -> Option<usize> {
        *self.students.get(&(self.key)(written)).filter(|_| !written.is_empty())?
    }
}
