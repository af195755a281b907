//! The scores that are made from TF, the position of the first test to hit each column.

use super::curve::Curve;
use super::first_hits::{FROM_ZERO, TEST_NUMBER};
use super::{Measure, Prioritisation, Target, Weights};
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::{self, count};
use crate::lesson::figure::{Cell, Role, Row};
use crate::lesson::forms::Number;
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::testing::prioritisation::FirstHits;
use crate::topics::shared::matrices::shown_columns;

impl Prioritisation {
    pub(super) fn ask_position_scores(
        &self,
        sheet: &mut Sheet,
        target: &Target,
        curve: &Curve,
    ) -> Vec<(Measure, Ratio)> {
        let mut scores = vec![];
        if target.is_faults() {
            scores.push((Measure::Apfd, self.ask_apfd(sheet, target, curve)));
            scores.extend(
                self.weights
                    .as_ref()
                    .map(|weights| (Measure::Apfdc, self.ask_apfdc(sheet, target, curve, weights))),
            );
        } else if curve.hits.found() > 0 {
            scores.push((Measure::MeanFirstPosition, self.ask_mean_position(sheet, target, curve)));
        }
        let is_wanted = |measure: Measure| {
            measure == self.fitness
                || measure == Measure::Apfdc
                || (measure == Measure::Apfd && self.targets.len() == 1)
        };
        scores
            .iter()
            .filter(|(measure, _)| is_wanted(*measure))
            .for_each(|(measure, _)| sheet.usually_ask(&measure.id(&curve.name)));
        scores
    }

    fn ask_mean_position(&self, sheet: &mut Sheet, target: &Target, curve: &Curve) -> Ratio {
        let (id, hits) = (Measure::MeanFirstPosition.id(&curve.name), &curve.hits);
        let (total, found) = (hits.position_sum(), hits.found());
        let formula = || format!("({}) / {found}", first_positions(hits));
        // Taken from the progression, so that a slip in it follows through.
        let model = curve.mean_first_position().unwrap_or_else(|| share(total, found));
        let mean = sheet.ask(&id, Number::Any, model, |q| {
            q.label(format!("Mean first position of {}", curve.name))
                .prompt(format!(
                    "On average, at which position of {} is a statement first covered?",
                    curve.name
                ))
                .uses([&curve.id])
                .hint("For each statement, find the first test in the order that covers it.")
                .hint(
                    "Add those positions, counting from 1, and divide by the statements that are covered at \
                     all.",
                )
                .hint(formula())
                .mistake(
                    "not-averaged",
                    whole(total),
                    format!(
                        "That is the sum of the positions. Divide it by the {}.",
                        count(found, "covered statement")
                    ),
                )
                .mistake("off-by-one", share(total - found, found), FROM_ZERO)
                .mistake(
                    "wrong-denominator",
                    share(total, hits.positions.len()),
                    "That divides by all the statements. One that is never covered has no position.",
                )
                .mistake(
                    "wrong-denominator",
                    share(total, hits.gains.len()),
                    "That divides by the number of tests. There is one position for each statement.",
                )
        });
        sheet.explain(&id, || {
            Step::new(format!("Mean first position of {}", curve.name))
                .figures(self.order_figure(target, curve, || self.first_hits(target, curve, &id)))
                .formula(format!("{} {}", formula(), ratio::equals(&mean)))
                .say("Lower is better here: it is how long a statement waits to be covered.")
        });
        mean
    }

    fn ask_apfd(&self, sheet: &mut Sheet, target: &Target, curve: &Curve) -> Ratio {
        let (id, hits) = (Measure::Apfd.id(&curve.name), &curve.hits);
        let (tests, faults, found) =
            (hits.gains.len(), hits.positions.len(), share(hits.found(), hits.positions.len()));
        let (half_step, waiting) = (&found / whole(2 * tests), share(hits.position_sum(), tests * faults));
        let p = if found.is_integer() { found.to_string() } else { format!("({found})") };
        let formula =
            || format!("{p} − ({}) / ({tests}·{faults}) + {p} / (2·{tests})", first_positions(hits));
        let law = if hits.found() == faults {
            "APFD = 1 − ΣTF/(n·m) + 1/(2n), with n tests and m faults."
        } else {
            "APFD = p − ΣTF/(n·m) + p/(2n), where p is the share of faults found at all."
        };
        let from_sum = |sum: Ratio| &found - sum / whole(tests * faults) + &half_step;
        // Taken from the student's TF where that has a slip, and else from APFD′, so that either follows through.
        let slipped =
            self.ask_fault_positions(sheet, target, curve).filter(|sum| *sum != whole(hits.position_sum()));
        let model = slipped.map_or_else(|| &curve.mean - &half_step, from_sum);
        let apfd = sheet.ask(&id, Number::Share, model, |q| {
            let q = if self.targets.len() == 1 { q.headline() } else { q };
            q.label(format!("APFD of {}", curve.name))
                .prompt(format!("What is the APFD of {}?", curve.name))
                .uses([Measure::ApfdPrime.id(&curve.name), curve.fault_positions_id()])
                .hint("For each fault, find TF: the position of the first test that finds it.")
                .hint(law)
                .hint(formula())
                .mistake(
                    OTHER_CONVENTION,
                    curve.mean.clone(),
                    format!("That is APFD′, the mean of the progression. APFD is {half_step} less."),
                )
                .mistake(
                    "undetected-ignored",
                    whole(1) - &waiting + share(1, 2 * tests),
                    "That treats a fault that is never found as found at once. Use p, the share found, in \
                     place of 1.",
                )
                .mistake("term-dropped", &found - &waiting, "That leaves out the last term, 1/(2n).")
                .mistake(
                    "wrong-sign",
                    &found - &waiting - &half_step,
                    "That subtracts the last term. It is added.",
                )
                .mistake(
                    "wrong-denominator",
                    &found - &waiting + &found / whole(2 * faults),
                    "The last term is over twice the number of tests, not of faults.",
                )
                .mistake("off-by-one", hits.apfd() + &half_step * whole(2), FROM_ZERO)
                .mistake("test-number", from_sum(whole(self.test_numbers(curve).sum::<usize>())), TEST_NUMBER)
        });
        sheet.explain(&id, || {
            Step::new(format!("APFD of {}", curve.name))
                .lead("APFD is made from TF, the position at which each fault is first found.")
                .figures(self.order_figure(target, curve, || self.first_hits(target, curve, &id)))
                .say(law)
                .formula(format!("{} {}", formula(), ratio::equals(&apfd)))
                .say(format!(
                    "That is APFD′ less {half_step}: APFD takes each fault as found halfway through its \
                     test, so it never reaches 1."
                ))
        });
        apfd
    }

    fn ask_apfdc(
        &self,
        sheet: &mut Sheet,
        target: &Target,
        curve: &Curve,
        (costs, severities): &Weights,
    ) -> Ratio {
        let (id, hits) = (Measure::Apfdc.id(&curve.name), &curve.hits);
        let costs: Vec<Ratio> = curve.order.iter().map(|&test| costs[test].clone()).collect();
        let (ones, to_come) = (|length| vec![whole(1); length], FirstHits::cost_to_come(&costs));
        let formula = || {
            let terms = hits.positions.iter().zip(severities).filter_map(|(first, severity)| {
                Some(format!("{}·{}", ratio::exact(severity), ratio::exact(&to_come[(*first)? - 1])))
            });
            format!(
                "({}) / ({}·{})",
                words::chain(terms, " + "),
                ratio::exact(&ratio::sum(&costs)),
                ratio::exact(&ratio::sum(severities))
            )
        };
        let apfdc = sheet.ask(&id, Number::Share, hits.apfdc(&costs, severities), |q| {
            q.label(format!("APFDc of {}", curve.name))
                .prompt(format!("What is the APFDc of {}?", curve.name))
                .uses(self.order_id(curve.index))
                .hint("For each fault, how much of the total cost is still to come when it is found?")
                .hint("Σ severity · (cost from TF on − half the cost at TF) / (total cost · total severity)")
                .hint(formula())
                .mistake(
                    OTHER_CONVENTION,
                    hits.apfd(),
                    "That is plain APFD, in which every test costs 1 and every fault weighs 1.",
                )
                .mistake(
                    "weights-ignored",
                    hits.apfdc(&ones(costs.len()), severities),
                    "That takes every test to cost 1.",
                )
                .mistake(
                    "weights-ignored",
                    hits.apfdc(&costs, &ones(severities.len())),
                    "That takes every fault to have severity 1.",
                )
        });
        sheet.explain(&id, || {
            let mut table = self.first_hits(target, curve, &id);
            table.header.extend(["cost", "to come"].map(|name| Cell::new(name, Role::Heading)));
            for (row, (cost, left)) in table.rows.iter_mut().zip(costs.iter().zip(&to_come)) {
                row.cells
                    .extend([ratio::exact(cost).into(), Cell::new(ratio::exact(left), Role::New).after(&id)]);
            }
            let weights = shown_columns(&target.matrix).map(|fault| ratio::exact(&severities[fault]).into());
            table.footer = vec![Row::new(
                [Cell::default(), Cell::new("severity", Role::Heading)].into_iter().chain(weights),
            )];
            Step::new(format!("APFDc of {}", curve.name))
                .lead(
                    "APFDc weighs each fault by its severity, and measures the wait in cost instead of in \
                     tests.",
                )
                .figures(self.order_figure(target, curve, || table))
                .formula(format!("{} {}", formula(), ratio::equals(&apfdc)))
                .say(
                    "A fault earns its severity times the cost still to come, halfway through the test \
                     that finds it. So cheap tests of severe faults belong first.",
                )
        });
        apfdc
    }
}

fn first_positions(hits: &FirstHits) -> String {
    if hits.found() == 0 { "0".into() } else { words::chain(hits.positions.iter().flatten(), " + ") }
}
