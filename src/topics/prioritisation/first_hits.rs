//! TF, the position of the first test to hit each column: as a question, and as a table.

use super::curve::Curve;
use super::{Prioritisation, Target};
use crate::base::ratio::{self, Ratio, whole};
use crate::base::words::{self, chain};
use crate::lesson::figure::{Cell, Role, Row, Table};
use crate::lesson::forms::{Number, Numbers};
use crate::lesson::{Sheet, Step};
use crate::topics::shared::first_rows;
use crate::topics::shared::matrices::{dot, shown_columns, shown_names};

pub const FROM_ZERO: &str = "That counts positions from 0. The first test is position 1.";
pub const TEST_NUMBER: &str = "That takes each test's own number. TF is its position in the order.";

impl Curve {
    pub fn fault_positions_id(&self) -> String {
        format!("fault_positions.{}", self.name)
    }
}

impl Prioritisation {
    /// For each column that is hit, the number that its first test's name ends in, or else its row.
    pub(super) fn test_numbers(&self, curve: &Curve) -> impl Iterator<Item = usize> {
        curve.hits.positions.iter().flatten().map(|first| {
            let test = curve.order[first - 1];
            let digits = self.tests[test].rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or("");
            digits.parse::<u16>().map_or(test + 1, usize::from)
        })
    }

    /// The ΣTF to go on with, where there are few enough faults to list.
    pub(super) fn ask_fault_positions(
        &self,
        sheet: &mut Sheet,
        target: &Target,
        curve: &Curve,
    ) -> Option<Ratio> {
        let (id, name) = (curve.fault_positions_id(), &curve.name);
        let (faults, firsts): (Vec<&str>, Vec<usize>) = shown_names(&target.matrix)
            .zip(&curve.hits.positions)
            .filter_map(|(fault, first)| Some((fault, (*first)?)))
            .unzip();
        if faults.is_empty() {
            return None;
        }
        let label = format!("TF of each fault in {name}");
        let model = firsts.iter().copied().map(whole).collect();
        let given = sheet.ask(&id, Numbers(Number::Count, faults.len()), model, |q| {
            let finders = firsts.iter().map(|first| &self.tests[curve.order[first - 1]]);
            q.label(&label)
                .prompt(format!("At which positions does {name} first find {}?", chain(&faults, ", ")))
                .uses(self.order_id(curve.index))
                .hint("Take one fault at a time, and go down the order until a test finds it.")
                .hint("TF is the position of that test in the order, counting from 1.")
                .hint(format!("The tests are {}.", chain(finders, ", ")))
                .mistake("off-by-one", firsts.iter().map(|first| whole(first - 1)).collect(), FROM_ZERO)
                .mistake("test-number", self.test_numbers(curve).map(whole).collect(), TEST_NUMBER)
                .diagnose(|given| {
                    let wrong = faults
                        .iter()
                        .zip(&firsts)
                        .zip(given)
                        .filter(|((_, first), given)| whole(**first) != **given);
                    let wrong = words::and(wrong.map(|((fault, _), _)| fault));
                    (given.len() == faults.len()).then(|| format!("Look again at {wrong}."))
                })
        });
        sheet.explain_if_asked(&id, || {
            Step::new(label)
                .figures(self.order_figure(target, curve, || self.first_hits(target, curve, &id)))
                .say("Only the first test to find a fault counts.")
        });
        Some(ratio::sum(&given))
    }

    /// The matrix in the order of running, with each first hit lit once the result is known.
    pub(super) fn first_hits(&self, target: &Target, curve: &Curve, id: &str) -> Table {
        let (matrix, positions) = (&target.matrix, &curve.hits.positions);
        let row = |(index, &test): (usize, &usize)| {
            let cell = |column: usize| match positions[column] == Some(index + 1) {
                true => Cell::new("◆", Role::New).until(id, "●"),
                false => dot(matrix.cells.get(test, column)),
            };
            Row::new(
                [Cell::new(index + 1, Role::Muted), Cell::from(&self.tests[test])]
                    .into_iter()
                    .chain(shown_columns(matrix).map(cell)),
            )
        };
        let first = |column: usize| {
            Cell::new(positions[column].map_or("–".into(), |first| first.to_string()), Role::New).after(id)
        };
        let footer = vec![Row::new(
            [Cell::default(), Cell::new("TF", Role::Heading)]
                .into_iter()
                .chain(shown_columns(matrix).map(first)),
        )];
        Table {
            footer,
            ..Table::new(
                ["", ""].into_iter().chain(shown_names(matrix)),
                first_rows(curve.order.iter().enumerate().map(row)),
            )
        }
    }
}
