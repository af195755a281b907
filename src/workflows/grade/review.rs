//! `review.csv`: the answers that a person must look at, and the marks that they then write in it.

use super::{Grades, Outcome};
use crate::base::ratio::{self, Ratio};
use crate::base::words;
use crate::export::csv;
use crate::lesson::handout::figure_of;
use crate::notation::fault::InputError;
use crate::notation::number::{self, Comma};
use crate::notation::source::Source;
use crate::workflows::papers::record::Record;
use crate::workflows::papers::roll::Roll;
use crate::workflows::papers::table::{Row, Table, plain};
use num_traits::Signed;
use std::collections::HashMap;

pub const FILE_NAME: &str = "review.csv";
const HEADER: [&str; 9] = ["id", "name", "question", "answer", "marks", "out of", "comment", "why", "key"];

/// What a person wrote against one answer.
#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub marks: Option<Ratio>,
    pub comment: String,
}

/// By paper and task.
pub type Decisions = HashMap<(usize, usize), Decision>;

pub fn read(record: &Record, source: &Source) -> Result<Decisions, InputError> {
    let table = Table::read(
        source,
        &|heading| usize::from(HEADER.contains(&plain(heading).as_str())),
        &words::and(HEADER),
    )?;
    let column = |heading: &str| {
        let missing =
            || table.header.refuse(source, format!("the column `{heading}` is missing"), "put it back");
        table.header.cells.iter().position(|cell| plain(cell) == heading).ok_or_else(missing)
    };
    let (question, marks, comment) = (column("question")?, column("marks")?, column("comment")?);
    let (roll, mut decisions) = (Roll::new(record, &table, source)?, Decisions::new());
    for row in table.rows.iter().filter(|row| !row.cell(marks).is_empty() || !row.cell(comment).is_empty()) {
        let (paper, name) = (roll.owner(row)?, row.cell(question));
        let Some((at, task)) =
            record.tasks().enumerate().find(|(_, task)| task.name.eq_ignore_ascii_case(name))
        else {
            return Err(row.refuse(
                source,
                format!("the paper has no question `{name}`"),
                "name it as the paper does, as in Q1.2",
            ));
        };
        let decision = Decision {
            marks: read_marks(row, marks, &task.marks, source)?,
            comment: row.cell(comment).into(),
        };
        if decisions.insert((paper, at), decision).is_some() {
            let cause = format!("{name} of {} is marked twice", record.papers[paper].student);
            return Err(row.refuse(source, cause, "keep one of the rows"));
        }
    }
    Ok(decisions)
}

fn read_marks(row: &Row, column: usize, most: &Ratio, source: &Source) -> Result<Option<Ratio>, InputError> {
    let value = |text: &str| number::read(text, Comma::Decimal).ok().map(|numeral| numeral.value);
    match value(row.cell(column)) {
        _ if row.cell(column).is_empty() => Ok(None),
        // The file shows the most rounded.
        given if given == value(&figure_of(most)) => Ok(Some(most.clone())),
        Some(given) if !given.is_negative() && given <= *most => Ok(Some(given)),
        _ => {
            let cause = format!("`{}` is not a mark from 0 to {}", row.cell(column), figure_of(most));
            Err(row.refuse(source, cause, "correct it, or leave it empty for now"))
        }
    }
}

/// Question by question, which is the fair order to mark in. What was decided before is kept.
pub fn write(grades: &Grades) -> String {
    let mut rows = vec![HEADER.map(String::from).to_vec()];
    for (at, task) in grades.record.tasks().enumerate() {
        let spell =
            |marks: &Ratio| if *marks == task.marks { figure_of(marks) } else { ratio::decimal(marks) };
        for script in &grades.scripts {
            let Outcome { key, written, finding, expected, decision, .. } = &script.outcomes[at];
            if finding.referral().is_none() && decision.is_none() {
                continue;
            }
            let Decision { marks, comment } = decision.clone().unwrap_or_default();
            let rubric = key.rubric.iter().map(|point| format!("\n• {point}"));
            rows.push(vec![
                script.student.id.clone(),
                script.student.name.clone(),
                task.name.clone(),
                written.clone(),
                marks.as_ref().map(spell).unwrap_or_default(),
                figure_of(&task.marks),
                comment,
                finding.referral().unwrap_or_default().into(),
                (expected.clone() + &words::join(rubric, "")).trim().into(),
            ]);
        }
    }
    csv::sheet(rows)
}
