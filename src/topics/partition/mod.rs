//! `partition`: equivalence classes and boundary values, and the faults that only a boundary shows.

mod faults;
mod forms;
mod generate;
mod lesson;
mod line;
mod load;
mod reading;
mod subject;

use super::form::{Field, Style};
use super::shared::code::optional_keys;
use super::shared::first_rows;
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::words::{chain, join};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Row, Table};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::testing::partition::{Class, set_of};
use subject::{Subject, Suite};

pub const TOPIC: Topic = Topic {
    kind: "partition",
    name: "Partitions and boundaries",
    about: "Equivalence classes and boundary values, and the off-by-one faults that \
                 they find",
    fields: &[
        Field::new(
            "Inputs: name, range, then splits",
            "inputs",
            Style::Custom(load::inputs_field),
            "age: 0 to 120; 20 70",
        ),
        Field::new("Python code, if any", "code", Style::Block, "def is_adult(age):\n    return age > 20"),
        Field::new(
            "Tests, one call a line",
            "tests",
            Style::Lines("T"),
            "is_adult(45) -> True\nis_adult(20) -> True",
        ),
    ],
    keys: &[schema_of::<load::Keys>, optional_keys],
    load: load::load,
    draft: generate::draft,
};

struct Input {
    name: String,
    range: [i64; 2],
    splits: Vec<i64>,
    classes: Vec<Class>,
}

struct Partitioned {
    inputs: Vec<Input>,
    subject: Option<Subject>,
}

impl Input {
    /// The values that the specification names.
    fn named(&self) -> Vec<i64> {
        set_of(self.range.into_iter().chain(self.splits.iter().copied()))
    }
}

impl Partitioned {
    fn inputs_figure(&self, focus: Option<&str>) -> Figure {
        let row = |input: &Input| {
            let splits = if input.splits.is_empty() { "none".into() } else { chain(&input.splits, ", ") };
            let cells = [input.name.clone(), format!("{} to {}", input.range[0], input.range[1]), splits];
            Row::new(cells.map(Cell::from)).focus(self.inputs.len() > 1 && focus == Some(&input.name))
        };
        Figure::new(
            "Specification",
            Table::new(["input", "valid", "new class at"], first_rows(self.inputs.iter().map(row))),
        )
    }

    fn knobs(&self) -> Vec<Knob> {
        let own = self.inputs.iter().flat_map(|input| {
            let line = |label: &str, part: &str, values: &[i64]| {
                Knob::new(
                    format!("{label} of {}", input.name),
                    key!["inputs", input.name, part],
                    Control::Line(join(values, " ")),
                )
                .given()
            };
            [line("Range", "range", &input.range), line("Splits", "splits", &input.splits)]
        });
        own.chain(self.subject.iter().flat_map(|subject| subject.code.knobs())).collect()
    }
}

impl Problem for Partitioned {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            Step::new("The problem")
                .lead(
                    "There are too many values to try. Divide them into classes that should be \
                 treated alike, and test each class and each border.",
                )
                .figure(self.inputs_figure(None))
                .figures(self.subject.as_ref().map(|subject| subject.code.figure()))
                .figures(self.inputs.iter().take(3).map(|input| input.specified().spare()))
        });
        let counts: Vec<usize> = self.inputs.iter().map(|input| self.ask_input(sheet, input)).collect();
        if counts.len() > 1 {
            self.ask_test_counts(sheet, &counts);
        }
        if let Some(subject) = &self.subject {
            self.ask_faults(sheet, subject);
        }
        sheet.close(|| {
            Step::new("What to remember")
                .figures(self.inputs.iter().take(3).map(Input::summary))
                .point("Classes cover every value, invalid ones too, and never overlap.")
                .point(
                    "One value from each class shows that it is handled. Only the values on \
                 both sides of a border show that the border is in the right place.",
                )
        });
        sheet.knobs(|| self.knobs());
    }

    /// Any code has a fault that takes a boundary value to find.
    fn is_instructive(&self) -> bool {
        self.subject
            .as_ref()
            .is_none_or(|subject| !subject.finds(Suite::Representatives) && subject.finds(Suite::ThreeValue))
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        generate::vary(self, dice, wording)
    }
}
