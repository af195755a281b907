//! The truth table and the table of tests, with pairs joined.

use super::{Context, Study};
use crate::lesson::figure::{Cell, Figure, Link, Role, Row, Table};
use crate::testing::logic::{Case, Pair, Vector};
use crate::topics::shared::MOST_SHOWN;

/// A longer truth table shows only the rows that a step speaks of.
const MOST_ROWS: usize = 32;

/// Pairs to join: each with its condition and its role.
pub type Joins = Vec<(usize, Pair, Role)>;

impl Study {
    pub(super) fn header(&self, last: &str) -> Vec<String> {
        [""].into_iter().chain(self.conditions.iter()).chain(["outcome", last]).map(Into::into).collect()
    }

    fn row(&self, label: Cell, case: &Case, outcome_gate: Option<&str>) -> Row {
        let letter = |condition| {
            Cell::new(
                case.vector.letter(condition),
                if case.vector.get(condition).is_some() { Role::Plain } else { Role::Muted },
            )
        };
        let outcome =
            if case.outcome { Cell::new("true", Role::Good) } else { Cell::new("false", Role::Bad) };
        let outcome = outcome_gate.into_iter().fold(outcome, Cell::after);
        Row::new([label].into_iter().chain((0..self.conditions.len()).map(letter)).chain([outcome]))
    }

    /// Joins the rows of each pair, and lights the condition in them, once `id` is known.
    fn join(table: &mut Table, vectors: &[Vector], joins: &Joins, names: &[String], id: &str) {
        for &(condition, pair, role) in joins {
            let [Some(a), Some(b)] = pair.map(|vector| vectors.iter().position(|row| *row == vector)) else {
                continue;
            };
            table.links.push(Link {
                rows: (a.min(b), a.max(b)),
                label: if role == Role::Muted { String::new() } else { names[condition].clone() },
                role,
                gate: Some(id.into()),
            });
            for row in [a, b].into_iter().filter(|_| role != Role::Muted) {
                let letter = vectors[row].letter(condition);
                // It keeps its own gate, or its showing alone would point to the pair.
                let cell = &mut table.rows[row].cells[condition + 1];
                cell.role = Role::Mutated;
                *cell = cell.clone().until(id, letter);
            }
        }
    }

    /// The rows of a truth table, with `chosen` ones ticked. It is cut down to those if it is long.
    pub fn truth_table(
        &self,
        rows: &[Case],
        context: &Context,
        joins: &Joins,
        chosen: &[Vector],
        id: &str,
    ) -> Figure {
        let is_long = rows.len() > MOST_ROWS;
        let matters = |case: &&Case| {
            !is_long
                || chosen.contains(&case.vector)
                || joins.iter().any(|(_, pair, _)| pair.contains(&case.vector))
        };
        let shown: Vec<&Case> = rows.iter().filter(matters).take(MOST_SHOWN).collect();
        let row = |case: &&Case| {
            let mark = if chosen.contains(&case.vector) {
                Cell::new("✓", Role::Good).until(id, "")
            } else {
                Cell::default()
            };
            self.row(mark, case, context.outcomes)
        };
        let mut table = Table::new(self.header(""), shown.iter().map(row));
        Self::join(
            &mut table,
            &shown.iter().map(|case| case.vector).collect::<Vec<_>>(),
            joins,
            &self.conditions,
            id,
        );
        match is_long {
            true => Figure::new(format!("{} of the {} rows", shown.len(), rows.len()), table).after(id),
            false => Figure::new(
                if self.is_in_code() { format!("All cases of {}", self.name) } else { "Truth table".into() },
                table,
            ),
        }
    }

    /// The tests, and below them any `extra` ones that the result `id` calls for.
    pub fn tests_table(&self, context: &Context, joins: &Joins, extra: &[Case], id: &str) -> Figure {
        let tests = &self.own.tests[..self.own.tests.len().min(MOST_SHOWN)];
        let row = |(case, label): (&Case, &String)| {
            let mut row = self.row(
                label.into(),
                case,
                context
                    .outcomes
                    .map_or_else(|| Some(self.id("branch_coverage")), |id| Some(id.into()))
                    .as_deref(),
            );
            // In code, the values of the conditions are themselves to be worked out.
            for (condition, cell) in
                row.cells[1..=self.conditions.len()].iter_mut().enumerate().filter(|_| self.is_in_code())
            {
                *cell = cell.clone().after(&self.condition_id("condition_coverage", condition));
            }
            row
        };
        let added = extra.iter().map(|case| self.row(Cell::new("add", Role::New), case, None).after(id));
        let mut table = Table::new(self.header(""), tests.iter().zip(&self.labels).map(row).chain(added));
        Self::join(
            &mut table,
            &tests.iter().chain(extra).map(|case| case.vector).collect::<Vec<_>>(),
            joins,
            &self.conditions,
            id,
        );
        Figure::new(
            if self.is_in_code() { format!("{}: {}", self.name, self.text) } else { "Tests".into() },
            table,
        )
    }

    /// A pair for each condition that these tests show.
    pub fn joins(&self, tests: &[Case]) -> Joins {
        let join = |condition| {
            self.own
                .logic
                .shown_by(condition, tests)
                .map(|(a, b)| (condition, [tests[a].vector, tests[b].vector], Role::Series(condition)))
        };
        (0..self.conditions.len()).filter_map(join).collect()
    }

    /// The same tests under each variant.
    pub fn variants_table(&self) -> Figure {
        let mut readings: Vec<_> = self.rivals.iter().chain([&self.own]).collect();
        readings.sort_by_key(|reading| reading.logic.variant as usize);
        let row = |reading: &&super::Reading| {
            let shown = reading.logic.shown(&reading.tests);
            let size = |suite: Option<&[Case]>| {
                Cell::from(suite.map_or("–".into(), |suite| suite.len().to_string()))
            };
            let with_tests = [
                Cell::from(format!("{} of {}", shown.len(), self.conditions.len())),
                size(reading.additions()),
            ];
            let cells = [reading.logic.variant.name().into(), size(reading.smallest())].into_iter();
            Row::new(cells.chain(with_tests.into_iter().filter(|_| !self.own.tests.is_empty())))
                .focus(reading.logic.variant == self.own.logic.variant)
        };
        let header = ["", "smallest suite", "shown now", "tests to add"]
            .into_iter()
            .take(if self.own.tests.is_empty() { 2 } else { 4 });
        Figure::new("The three variants", Table::new(header, readings.iter().map(row)))
    }
}
