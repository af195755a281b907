//! The questions on an order's progression, and on its mean.

use super::curve::Curve;
use super::{MOST_NARRATED, Prioritisation, Target};
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::{self, capitalise, count};
use crate::lesson::forms::{Members, Number, Numbers};
use crate::lesson::{OTHER_CONVENTION, Sheet};
use crate::topics::shared::{MOST_SHOWN, mean_formula};

/// The sets after each position are listed only up to this many cells of the matrix, and this many
/// over all the orders.
const MOST_CELLS_FOR_SETS: usize = 100_000;
const MOST_CELLS_IN_ALL: usize = 1_000_000;
/// The first order is asked position by position, if it is this short.
const MOST_SCAFFOLDED: usize = 5;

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
        let mistaken = self.needs_mistakes(sheet, &id).then(|| curve.mistaken(target));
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
                .each(mistaken.unwrap_or_default(), |q, (mistake, tally, feedback)| {
                    q.mistake(mistake, tally.shares(), feedback)
                })
        });
        let (mean_id, total) = (terms.mean.id(name), ratio::sum(&curve.shares));
        let mistaken = if sheet.needs_wording(&mean_id) { curve.mistaken(target) } else { &[] };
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
                .each(mistaken, |q, (mistake, tally, feedback)| q.mistake(mistake, tally.mean(), feedback))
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
        let cells = matrix.rows.len() * columns;
        let lists_sets = cells <= MOST_CELLS_FOR_SETS && cells * self.orders.len() <= MOST_CELLS_IN_ALL;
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
            let id = curve.position_id(position);
            let is_worded = sheet.needs_wording(&id);
            let mistaken = self.needs_mistakes(sheet, &id).then(|| curve.mistaken(target));
            shares.push(sheet.ask(&id, Number::Share, model, |q| {
                let q = q
                    .detail()
                    .label(format!("{} of {name} at position {position}", terms.heading))
                    .uses(&source);
                if !is_worded {
                    return q;
                }
                q.prompt(format!(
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
                .each(mistaken.unwrap_or_default(), |q, (mistake, tally, feedback)| {
                    q.mistake(mistake, tally.share(position), feedback)
                })
            }));
        }
        shares
    }

    /// A long suite has so many shares that their mistakes are worked out only to mark one.
    fn needs_mistakes(&self, sheet: &Sheet, id: &str) -> bool {
        if sheet.narrates() { self.tests.len() <= MOST_SHOWN } else { sheet.needs_wording(id) }
    }
}
