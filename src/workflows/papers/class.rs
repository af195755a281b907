//! The class list, and finding its students again in another table.

use super::table::{Row, Table, plain};
use crate::base::words;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const MOST_STUDENTS: usize = 5000;
/// Headings without case, spaces or punctuation. The earlier ones are the likelier to be meant.
const IDS: &[&str] = &[
    "studentid",
    "studentnumber",
    "studentno",
    "학번",
    "idnumber",
    "sisuserid",
    "id",
    "아이디",
    "username",
    "userid",
    "email",
    "emailaddress",
    "이메일",
    "이메일주소",
];
const NAMES: &[&str] = &["name", "fullname", "studentname", "student", "이름", "성명"];
const GIVEN_NAMES: &[&str] = &["firstname", "givenname"];
const FAMILY_NAMES: &[&str] = &["lastname", "surname", "familyname"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// The name, in a list that has nothing else.
    pub id: String,
    pub name: String,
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

pub fn names_students(heading: &str) -> bool {
    [IDS, NAMES, GIVEN_NAMES, FAMILY_NAMES].concat().contains(&plain(heading).as_str())
}

pub fn read(source: &Source) -> Result<Vec<Student>, InputError> {
    let table = Table::read(source, &names_students, "`id`, `name`, or both")?;
    let is_used = |column: &usize| table.rows.iter().any(|row| !row.cell(*column).is_empty());
    let first = |headings| table.columns(headings).into_iter().find(is_used);
    let name: Vec<usize> = match first(NAMES) {
        Some(whole) => vec![whole],
        None => [first(GIVEN_NAMES), first(FAMILY_NAMES)].into_iter().flatten().collect(),
    };
    let (id, mut lines, mut students) = (first(IDS), HashMap::new(), vec![]);
    for row in table.rows.iter().filter(|row| !plain(&row.cells.concat()).is_empty()) {
        let name = words::join(name.iter().flat_map(|&column| row.cell(column).split_whitespace()), " ");
        let student = Student { id: id.map_or(name.clone(), |column| row.cell(column).into()), name };
        if student.id.is_empty() {
            return Err(row.refuse(source, "this row has no id".into(), "fill it in, or remove the row"));
        }
        if let Some(line) = lines.insert(exactly(&student.id), row.line) {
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

/// Finds students by what a table calls them.
pub struct Roll<'a> {
    students: Vec<&'a Student>,
    /// Each way of finding one, from the surest. A key that several share finds nobody.
    indices: [HashMap<String, Option<usize>>; 3],
}

impl<'a> Roll<'a> {
    pub fn new(students: impl IntoIterator<Item = &'a Student>) -> Self {
        let students: Vec<&Student> = students.into_iter().collect();
        let index = |key: fn(&Student) -> String| {
            let mut index = HashMap::new();
            for (at, student) in students.iter().enumerate() {
                index.entry(key(student)).and_modify(|only| *only = None).or_insert(Some(at));
            }
            index
        };
        let indices =
            [index(|it| exactly(&it.id)), index(|it| as_number(&it.id)), index(|it| exactly(&it.name))];
        Self { students, indices }
    }

    pub fn find(&self, written: &str) -> Option<usize> {
        let keys = [exactly(written), as_number(written), exactly(written)];
        keys.iter()
            .zip(&self.indices)
            .filter(|_| !written.is_empty())
            .find_map(|(key, index)| *index.get(key)?)
    }

    /// The column that says whose each row is. A form may add an `ID` of its own, which counts its rows.
    pub fn column(&self, table: &Table, source: &Source) -> Result<usize, InputError> {
        let finds =
            |column: &usize| table.rows.iter().filter(|row| self.find(row.cell(*column)).is_some()).count();
        let by_id = table.columns(IDS).into_iter().rev().max_by_key(finds);
        let by_name = table.columns(NAMES).into_iter().rev().max_by_key(finds);
        by_id.filter(|column| finds(column) > 0).or(by_name).or(by_id).ok_or_else(|| {
            table.header.refuse(
                source,
                "the column `id` is missing".into(),
                "add it, with each student's id from the class list",
            )
        })
    }

    /// The student of a row, who must be in the class.
    pub fn owner(&self, row: &Row, column: usize, source: &Source) -> Result<usize, InputError> {
        let written = row.cell(column);
        self.find(written).ok_or_else(|| {
            let is_namesake = self.students.iter().any(|student| exactly(&student.name) == exactly(written));
            let named = row
                .cells
                .iter()
                .find_map(|cell| self.indices[2].get(&exactly(cell)).filter(|_| !cell.is_empty())?.as_ref());
            let nearest = self
                .students
                .iter()
                .find(|student| strsim::damerau_levenshtein(&student.id, &words::shorten(written, 100)) == 1);
            let remedy = match named.map(|&at| self.students[at]).or(nearest.copied()) {
                Some(student) => format!("did you mean {student}?"),
                None => "write the id as the class list has it, or remove the row".into(),
            };
            let cause = match written {
                "" => "this row names no student".into(),
                _ if is_namesake => format!("more than one student is called `{written}`"),
                _ => format!("`{written}` is not in the class"),
            };
            row.refuse(source, cause, &remedy)
        })
    }
}

fn exactly(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect()
}

/// A spreadsheet drops the zeros in front of an id, and may add `.0`.
fn as_number(text: &str) -> String {
    exactly(text.strip_suffix(".0").unwrap_or(text).trim_start_matches('0'))
}
