//! Comparing the orders, and what to remember.

use super::curve::{Curve, chart};
use super::{Prioritisation, Target};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{self, agree, capitalise};
use crate::lesson::figure::{Cell, Figure, Role, Row, Stroke, Table};
use crate::lesson::forms::Members;
use crate::lesson::{Sheet, Step};
use crate::topics::shared::{MOST_SHOWN, gauge, matrices};

/// The orders whose mean is the one that `pick` chooses.
pub fn leaders(curves: &[Curve], pick: fn(Ratio, Ratio) -> Ratio) -> Vec<usize> {
    let extreme = curves.iter().map(|curve| curve.mean.clone()).reduce(pick);
    curves.iter().filter(|curve| Some(&curve.mean) == extreme.as_ref()).map(|curve| curve.index).collect()
}

impl Prioritisation {
    pub(super) fn compare_orders(&self, sheet: &mut Sheet, curves: &[Vec<Curve>]) {
        for (target, own) in self.targets.iter().zip(curves).filter(|_| !self.orders.is_empty()) {
            let (terms, aim) = (target.terms, target.terms.heading.to_lowercase());
            let tied = leaders(own, Ord::max);
            let best = sheet.ask(terms.best, Members::of(&self.names).never_empty(), tied.clone(), |q| {
                let other_aims =
                    self.targets.iter().zip(curves).filter(|(other, _)| other.terms.key != terms.key);
                // With one order there is nothing to choose, and it need not be the best there is.
                let q = if self.orders.len() == 1 { q.detail() } else { q };
                q.label(format!("Best order for {aim}"))
                    .prompt(format!("Which of the orders is best for {aim}? If several tie, name them all."))
                    .uses(self.names.iter().map(|name| terms.mean.id(name)))
                    .hint("Every order ends at the same height. Which gets there soonest?")
                    .hint(format!("Compare their {}: higher is better.", terms.mean.title()))
                    .hint(words::chain(
                        own.iter().map(|curve| format!("{}: {}", curve.name, ratio::decimal(&curve.mean))),
                        ", ",
                    ))
                    .mistake_if(
                        "tie-missed",
                        tied[..1].to_vec(),
                        |given| !given.is_empty() && given.iter().all(|order| tied.contains(order)),
                        "That is among the best, but there is a tie. Name every order that ties.",
                    )
                    .each(other_aims, |q, (other, curves)| {
                        q.mistake(
                            "other-measure",
                            leaders(curves, Ord::max),
                            format!(
                                "That is the best for {}. This asks about {aim}.",
                                other.terms.heading.to_lowercase()
                            ),
                        )
                    })
                    .mistake(
                        "wrong-direction",
                        leaders(own, Ord::min),
                        format!("That has the lowest {}. Higher is better.", terms.mean.title()),
                    )
            });
            if self.orders.len() > 1 && self.orders.len() == self.parents {
                sheet.usually_ask(terms.best);
            }
            sheet.explain(terms.best, || {
                Step::new(format!("Best for {aim}"))
                    .figures([self.scores(target, own.iter()), self.all_curves(target, own)])
                    .say(format!(
                        "{} {} the most area under the curve.",
                        words::and(self.names.pick(&best)),
                        agree(best.len(), "has", "have")
                    ))
            });
        }
        if let [coverage, faults] = curves
            && !self.orders.is_empty()
        {
            sheet.close(|| {
                let (for_coverage, for_faults) = (leaders(coverage, Ord::max), leaders(faults, Ord::max));
                let best = |curves: &[Curve], leaders: &[usize]| {
                    format!(
                        "{} ({})",
                        words::and(self.names.pick(leaders)),
                        ratio::decimal(&curves[leaders[0]].mean)
                    )
                };
                Step::new("Coverage beside fault detection")
                    .figures(
                        self.targets
                            .iter()
                            .zip(curves)
                            .map(|(target, curves)| self.all_curves(target, curves)),
                    )
                    .say(format!(
                        "Best for coverage: {}. Best for faults: {}.",
                        best(coverage, &for_coverage),
                        best(faults, &for_faults)
                    ))
                    .say(if for_coverage.iter().any(|order| for_faults.contains(order)) {
                        "They agree here, but need not. Nobody knows the faults before testing, so coverage \
                         stands in for them."
                    } else {
                        "They differ. Nobody knows the faults before testing, so coverage stands in for \
                         them, and a stand-in can mislead."
                    })
            });
        }
    }

    fn all_curves(&self, target: &Target, curves: &[Curve]) -> Figure {
        chart(target, curves.iter().map(|curve| curve.series(self.tests.len(), Stroke::Marked)))
    }

    pub(super) fn scores<'a>(&self, target: &Target, curves: impl Iterator<Item = &'a Curve>) -> Figure {
        let row = |curve: &Curve| {
            let role = Role::Series(curve.index);
            Row::new([
                Cell::new(&curve.name, role),
                gauge(&curve.mean, &[], role).after(&target.terms.mean.id(&curve.name)),
            ])
        };
        Figure::new(capitalise(target.terms.mean.title()), Table::bare(curves.take(MOST_SHOWN).map(row)))
    }

    pub(super) fn takeaway(&self, curves: &[Curve]) -> Step {
        let target = &self.targets[0];
        let figures = match curves.is_empty() {
            true => vec![Figure::new(target.terms.heading, matrices::table(&target.matrix))],
            false => vec![self.scores(target, curves.iter()), self.all_curves(target, curves)],
        };
        Step::new("What to remember")
            .figures(figures)
            .point(format!(
                "Count each {} once, keep a running total, then average over the tests.",
                target.terms.noun
            ))
            .point(match self.weights {
                Some(_) => {
                    "That takes all tests and faults as equal. APFDc does not, and can prefer another order."
                }
                None => "Every order ends at the same height. The score is how soon it gets there.",
            })
            .point(self.benchmark(leaders(curves, Ord::max).first().map(|&best| &curves[best])))
    }
}
