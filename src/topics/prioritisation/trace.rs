//! The steps that run an order test by test.

use super::curve::{Curve, MOST_CURVES, chart};
use super::{MOST_NARRATED, Prioritisation, Target};
use crate::base::ratio::{self, share};
use crate::base::words::{self, agree, capitalise, count};
use crate::lesson::figure::{Cell, Role, Row, Stroke, Table};
use crate::lesson::{Sheet, Step};
use crate::topics::shared::matrices::{dot, shown_columns, shown_names};
use crate::topics::shared::{first_rows, mean_formula};

/// Later orders are shown whole, and not a test at a time.
const MOST_TRACED: usize = 8;

impl Prioritisation {
    pub(super) fn explain_progression(
        &self,
        sheet: &mut Sheet,
        target: &Target,
        curve: &Curve,
        earlier: &[Curve],
    ) {
        let (terms, name, tests, columns) =
            (target.terms, &curve.name, curve.order.len(), target.matrix.columns.len());
        let figures = |upto: usize, focus: Option<usize>| {
            let others = earlier
                .iter()
                .rev()
                .take(MOST_CURVES - 1)
                .rev()
                .map(|other| other.series(tests, Stroke::Marked));
            let table = self.order_figure(target, curve, || self.trace(target, curve, upto, focus));
            table.into_iter().chain([chart(target, others.chain([curve.series(upto, Stroke::Area)]))])
        };
        for position in (1..=tests).filter(|_| tests <= MOST_NARRATED && curve.index < MOST_TRACED) {
            sheet.explain(&curve.position_id(position), || {
                let (test, before, gain) =
                    (curve.order[position - 1], curve.seen(position - 1), curve.hits.gains[position - 1]);
                let (new, old): (Vec<usize>, Vec<usize>) = target
                    .matrix
                    .cells
                    .hits(test)
                    .partition(|&column| curve.hits.positions[column] == Some(position));
                let list = |columns: &[usize]| words::and(target.matrix.columns.pick(columns));
                let test = &self.tests[test];
                let finding = match (new.len(), old.len()) {
                    (0, 0) => format!("{test} {} nothing, so the curve stays flat.", terms.verb),
                    (0, many) => format!(
                        "{test} adds nothing: {} {} {} already.",
                        list(&old),
                        agree(many, "is", "are"),
                        terms.done
                    ),
                    (_, 0) => format!("{test} {} {}, for the first time.", terms.verb, list(&new)),
                    (_, many) => format!(
                        "{test} adds {}. {} {} {} already, and {} not count again.",
                        list(&new),
                        list(&old),
                        agree(many, "is", "are"),
                        terms.done,
                        agree(many, "does", "do")
                    ),
                };
                Step::new(format!("{} of {name}", terms.heading))
                    .lead(if position == 1 {
                        format!("{name} starts with {test}.")
                    } else {
                        format!("{test} runs next.")
                    })
                    .figures(figures(position, Some(position)))
                    .say(finding)
                    .formula(format!(
                        "({before} + {gain}) / {columns} {}",
                        ratio::equals(&share(before + gain, columns))
                    ))
            });
        }
        sheet.explain(&curve.id, || {
            let peak = curve.hits.gains.iter().rposition(|&gain| gain > 0).map_or(0, |last| last + 1);
            let unreached = columns - curve.hits.found();
            let ceiling = if unreached == 0 {
                String::new()
            } else {
                format!(" No test reaches the other {unreached}, so it never gets to 1.")
            };
            Step::new(format!("{} of {name}", terms.heading)).figures(figures(tests, None)).say(format!(
                "The curve never falls. It has {} {} after {}.{ceiling}",
                count(curve.hits.found(), terms.noun),
                terms.done,
                count(peak, "test")
            ))
        });
        sheet.explain(&terms.mean.id(name), || {
            let scores =
                (!earlier.is_empty()).then(|| self.scores(target, earlier.iter().chain([curve])).spare());
            Step::new(format!("{} of {name}", capitalise(terms.mean.title())))
                .figures(figures(tests, None))
                .figures(scores)
                .say(format!(
                    "{} is the mean of the progression: the shaded share of the chart.",
                    capitalise(terms.mean.title())
                ))
                .formula(format!("{} {}", mean_formula(&curve.shares), ratio::equals(&curve.mean)))
                .say("An early gain counts again at every later position.")
        });
    }

    /// The matrix with its rows in the order of running, lit up to a position.
    fn trace(&self, target: &Target, curve: &Curve, upto: usize, focus: Option<usize>) -> Table {
        let (matrix, columns) = (&target.matrix, target.matrix.columns.len());
        let row = |(index, &test): (usize, &usize)| {
            let (position, id) = (index + 1, curve.position_id(index + 1));
            let cell = |column| match (
                matrix.cells.get(test, column),
                curve.hits.positions[column] == Some(position),
            ) {
                (true, true) if position <= upto => Cell::new("◆", Role::New).until(&id, "●"),
                (true, false) if position <= upto => Cell::new("●", Role::Muted).until(&id, "●"),
                (is_hit, _) => dot(is_hit),
            };
            let gain = curve.hits.gains[index];
            let totals = [
                Cell::new(format!("+{gain}"), if gain > 0 { Role::New } else { Role::Muted }),
                format!("{}/{columns}", curve.seen(position)).into(),
            ];
            let totals = totals.map(|cell| if position <= upto { cell.after(&id) } else { Cell::default() });
            Row::new(
                [Cell::from(&self.tests[test])]
                    .into_iter()
                    .chain(shown_columns(matrix).map(cell))
                    .chain(totals),
            )
            .focus(focus == Some(position))
        };
        let header = [""].into_iter().chain(shown_names(matrix)).chain(["new", "total"]);
        let mut table = Table::new(header, first_rows(curve.order.iter().enumerate().map(row)));
        let seen = |column: usize| match curve.hits.positions[column].filter(|&first| first <= upto) {
            Some(first) => Cell::new("✓", Role::Good).until(&curve.position_id(first), ""),
            None => Cell::default(),
        };
        if !shown_columns(matrix).is_empty() {
            table.footer.push(Row::new(
                [Cell::new("seen", Role::Heading)].into_iter().chain(shown_columns(matrix).map(seen)),
            ));
        }
        table
    }
}
