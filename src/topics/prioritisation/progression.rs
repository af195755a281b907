//! Running an order test by test: the progression, and its mean.

use super::{MOST_NARRATED, Prioritisation, Target};
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::{self, agree, capitalise, count};
use crate::lesson::figure::{Cell, Figure, Point, Role, Row, Series, Stroke, Table};
use crate::lesson::forms::{Members, Number, Numbers};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::testing::prioritisation::FirstHits;
use crate::topics::shared::matrices::{self, dot, running_shares, shown_columns, shown_names};
use crate::topics::shared::{MOST_SHOWN, first_rows, mean_formula};
use std::cell::OnceCell;

/// The sets after each position are listed only up to this many cells of the matrix.
const MOST_CELLS_FOR_SETS: usize = 100_000;
/// The first order is asked position by position, if it is this short.
const MOST_SCAFFOLDED: usize = 5;
const MOST_CURVES: usize = 6;

/// A usual mistake, the progression that it gives, and what to say.
type Mistaken = (&'static str, Vec<Ratio>, String);

/// One order, worked through on one matrix.
pub struct Curve {
    pub name: String,
    pub index: usize,
    pub order: Vec<usize>,
    pub hits: FirstHits,
    pub shares: Vec<Ratio>,
    pub mean: Ratio,
    /// The result that gives the whole progression.
    pub id: String,
    mistaken: OnceCell<Vec<Mistaken>>,
}

impl Curve {
    pub fn new(target: &Target, name: &str, index: usize, order: &[usize]) -> Self {
        let hits = FirstHits::new(&target.matrix.cells, order);
        let shares = running_shares(hits.gains.iter().copied(), target.matrix.columns.len());
        let id = format!("{}.{name}", target.terms.progression);
        Self {
            name: name.into(),
            index,
            order: order.into(),
            hits,
            mean: ratio::mean(&shares),
            shares,
            id,
            mistaken: OnceCell::new(),
        }
    }

    /// Each position, weighted by how far the curve rises there.
    pub fn mean_first_position(&self) -> Option<Ratio> {
        let (last, earlier) = self.shares.split_last().filter(|(last, _)| **last > whole(0))?;
        Some(whole(self.shares.len()) - ratio::sum(earlier) / last)
    }

    fn position_id(&self, position: usize) -> String {
        format!("{}.{position}", self.id)
    }

    fn seen(&self, position: usize) -> usize {
        self.hits.gains[..position].iter().sum()
    }

    /// The curve up to a position, each point waiting for its own result.
    pub fn series(&self, upto: usize, stroke: Stroke) -> Series {
        let point = |position: usize| {
            Point::new(position as f64, ratio::float(&self.shares[position - 1]))
                .after(&self.position_id(position))
        };
        let positions =
            (1..=upto).filter(|position| position % upto.div_ceil(MOST_SHOWN) == 0 || *position == 1);
        let stroke =
            if self.order.len() > MOST_NARRATED && stroke == Stroke::Marked { Stroke::Line } else { stroke };
        Series {
            name: self.name.clone(),
            role: Role::Series(self.index),
            stroke,
            points: positions.map(point).collect(),
        }
    }

    fn mistaken(&self, target: &Target) -> &[Mistaken] {
        self.mistaken.get_or_init(|| {
            let (matrix, noun, done, columns) =
                (&target.matrix, target.terms.noun, target.terms.done, target.matrix.columns.len());
            let counts: Vec<usize> = self.order.iter().map(|&test| matrix.cells.count(test)).collect();
            let (own, gains) = (|| counts.iter().copied(), || self.hits.gains.iter().copied());
            let twice = format!("That counts a {noun} twice. Each counts once, however many tests hit it.");
            let in_file_order =
                FirstHits::new(&matrix.cells, &(0..matrix.rows.len()).collect::<Vec<_>>()).gains;
            let right = running_shares(gains(), columns);
            let twice_once = right
                .iter()
                .zip(gains().zip(own()))
                .map(|(right, (new, all))| right + share(all - new, columns));
            vec![
                ("counted-twice", running_shares(own(), columns), twice.clone()),
                ("counted-twice", twice_once.collect(), twice),
                (
                    "not-cumulative",
                    own().map(|all| share(all, columns)).collect(),
                    format!("That takes each test alone. What earlier tests {done} still counts."),
                ),
                (
                    "not-cumulative",
                    gains().map(|new| share(new, columns)).collect(),
                    format!("That counts only what is new. What earlier tests {done} still counts."),
                ),
                (
                    "wrong-denominator",
                    running_shares(gains(), self.hits.found().max(1)),
                    format!("That leaves out the {noun}s that no test reaches. Divide by all {columns}."),
                ),
                (
                    "wrong-denominator",
                    running_shares(gains(), matrix.rows.len()),
                    format!("That divides by the number of tests. Divide by the {}.", count(columns, noun)),
                ),
                (
                    "not-a-share",
                    running_shares(gains(), 1),
                    format!("That counts {noun}s. Divide by all {columns} to get a share."),
                ),
                (
                    "other-order",
                    running_shares(in_file_order.into_iter(), columns),
                    format!("That follows the rows of the matrix, not the order {}.", self.name),
                ),
            ]
        })
    }
}

pub fn chart(target: &Target, series: impl IntoIterator<Item = Series>) -> Figure {
    let title = format!("{}s {} so far", capitalise(target.terms.noun), target.terms.done);
    Figure::new(
        title,
        matrices::progression_chart(target.matrix.rows.len(), series.into_iter().take(MOST_CURVES).collect()),
    )
}

impl Prioritisation {
    pub(super) fn ask_progression(
        &self,
        sheet: &mut Sheet,
        target: &Target,
        index: usize,
        order: &[usize],
        earlier: &[Curve],
    ) -> Curve {
        let mut curve = Curve::new(target, &self.names[index], index, order);
        let (terms, name, tests, columns) =
            (target.terms, &self.names[index], order.len(), target.matrix.columns.len());
        let (id, shares) = (curve.id.clone(), self.ask_positions(sheet, target, &curve));
        curve.shares = sheet.ask(&id, Numbers(Number::Share, tests), shares, |q| {
            q.label(format!("{} progression of {name}", terms.heading))
                .prompt(format!(
                    "What share of the {}s is {} after each test of {name}?",
                    terms.noun, terms.done
                ))
                .uses((1..=tests).map(|position| curve.position_id(position)))
                .hint(format!(
                    "Go down the order, ticking off each {} the first time that you meet it.",
                    terms.noun
                ))
                .hint(format!(
                    "After k tests: the distinct {}s so far, divided by all {columns}.",
                    terms.noun
                ))
                .hint(format!(
                    "The tests add {} new ones. Keep a running total, over {columns}.",
                    words::chain(&curve.hits.gains, ", ")
                ))
                .each(curve.mistaken(target), |q, (mistake, shares, feedback)| {
                    q.mistake(mistake, shares.clone(), feedback)
                })
        });
        let (mean_id, total) = (terms.mean.id(name), ratio::sum(&curve.shares));
        curve.mean = sheet.ask(&mean_id, Number::Share, &total / whole(tests), |q| {
            let usual = if target.is_faults() { "APFD" } else { "APSC, the coverage twin of APFD" };
            q.label(format!("{} of {name}", capitalise(terms.mean.title())))
                .prompt(format!("What is the {} of {name}?", terms.mean.title()))
                .uses([&id])
                .hint("It is one number for the whole curve: how high it is on average.")
                .hint(format!(
                    "Add up the share after each test, and divide by the {}.",
                    count(tests, "test")
                ))
                .hint(mean_formula(&curve.shares))
                .mistake(
                    OTHER_CONVENTION,
                    curve.hits.apfd(),
                    format!(
                        "That is {usual}, which credits a test with only half of its own gain. This asks \
                         for the plain mean of the progression."
                    ),
                )
                .mistake(
                    "not-averaged",
                    total.clone(),
                    format!("That is the sum of the progression. Divide it by the {}.", count(tests, "test")),
                )
                .mistake(
                    "wrong-denominator",
                    &total / whole(columns),
                    format!(
                        "That divides the sum by the number of {}s. There is one share for each test, so \
                         divide by {tests}.",
                        terms.noun
                    ),
                )
                .mistake(
                    "final-value",
                    curve.shares[tests - 1].clone(),
                    "That is where the curve ends, which is the same for every order. Take the mean of all \
                     its points.",
                )
                .each(curve.mistaken(target), |q, (mistake, shares, feedback)| {
                    q.mistake(mistake, ratio::mean(shares), feedback)
                })
        });
        if index == 0 && tests <= MOST_SCAFFOLDED && std::ptr::eq(target, &self.targets[0]) {
            (1..=tests).for_each(|position| sheet.usually_ask(&curve.position_id(position)));
        } else if tests <= MOST_NARRATED {
            sheet.usually_ask(&id);
        }
        sheet.usually_ask(&mean_id);
        self.explain_progression(sheet, target, &curve, earlier);
        curve
    }

    fn ask_positions(&self, sheet: &mut Sheet, target: &Target, curve: &Curve) -> Vec<Ratio> {
        let (matrix, terms, name, columns) =
            (&target.matrix, target.terms, &curve.name, target.matrix.columns.len());
        let lists_sets = matrix.rows.len() * columns <= MOST_CELLS_FOR_SETS;
        if !lists_sets {
            sheet.omit(format!(
                "The matrix is too large to list the set of {}s after every test.",
                terms.noun
            ));
        }
        let (mut seen, mut source, mut shares) = (vec![], self.order_id(curve.index), vec![]);
        for (position, &test) in (1..).zip(&curve.order) {
            let run_so_far = || {
                if position > 4 {
                    format!("{} of {name}", count(position, "test"))
                } else {
                    self.spell(&curve.order[..position])
                }
            };
            let mut model = curve.shares[position - 1].clone();
            if lists_sets {
                let (id, own): (_, Vec<usize>) =
                    (format!("{}.{name}.{position}", terms.so_far), matrix.cells.hits(test).collect());
                let grown = Members::sorted(seen.iter().chain(&own).copied());
                seen = sheet.ask(&id, Members::of(&matrix.columns), grown, |q| {
                    q.detail()
                        .label(format!(
                            "{}s {} by {name} at position {position}",
                            capitalise(terms.noun),
                            terms.done
                        ))
                        .prompt(format!("Which {}s are {} after {}?", terms.noun, terms.done, run_so_far()))
                        .uses(&source)
                        .hint("Look at the rows of all the tests so far.")
                        .hint("Take the union of their sets.")
                        .hint(format!(
                            "Add {} to {}.",
                            words::and(matrix.columns.pick(&own)),
                            words::and(matrix.columns.pick(&seen))
                        ))
                        .mistake(
                            "not-cumulative",
                            own.clone(),
                            format!(
                                "That is {} alone. What earlier tests {} still counts.",
                                self.tests[test], terms.done
                            ),
                        )
                });
                (model, source) = (share(seen.len(), columns), Some(id));
            }
            shares.push(sheet.ask(&curve.position_id(position), Number::Share, model, |q| {
                q.detail()
                    .label(format!("{} of {name} at position {position}", terms.heading))
                    .uses(&source)
                    .prompt(format!(
                        "What share of the {}s is {} after {}?",
                        terms.noun,
                        terms.done,
                        run_so_far()
                    ))
                    .hint(format!(
                        "Which of {}'s {}s has no earlier test {}?",
                        self.tests[test], terms.noun, terms.done
                    ))
                    .hint(format!("Divide the distinct {}s so far by all {columns}.", terms.noun))
                    .hint(format!(
                        "({} + {}) / {columns}",
                        curve.seen(position - 1),
                        curve.hits.gains[position - 1]
                    ))
                    .each(curve.mistaken(target), |q, (mistake, shares, feedback)| {
                        q.mistake(mistake, shares[position - 1].clone(), feedback)
                    })
            }));
        }
        shares
    }

    fn explain_progression(&self, sheet: &mut Sheet, target: &Target, curve: &Curve, earlier: &[Curve]) {
        let (terms, name, tests, columns) =
            (target.terms, &curve.name, curve.order.len(), target.matrix.columns.len());
        let figures = |upto: usize, focus: Option<usize>| {
            let others = earlier
                .iter()
                .rev()
                .take(MOST_CURVES - 1)
                .rev()
                .map(|other| other.series(tests, Stroke::Marked));
            [
                self.trace(target, curve, upto, focus),
                chart(target, others.chain([curve.series(upto, Stroke::Area)])),
            ]
        };
        for position in (1..=tests).filter(|_| tests <= MOST_NARRATED) {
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
    fn trace(&self, target: &Target, curve: &Curve, upto: usize, focus: Option<usize>) -> Figure {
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
        self.order_figure(target, curve, table)
    }
}
