//! The chances of random testing.

use super::Generation;
use super::hunt::{Census, Hunt};
use crate::base::ratio::{self, approximate, share, whole};
use crate::base::words::{count, join, shorten};
use crate::lesson::forms::{Number, Real};
use crate::lesson::{Sheet, Step};
use crate::topics::shared::evolution::AlgorithmType;

impl Generation {
    pub fn ask_chances(&self, hunt: &Hunt, census: &Census, sheet: &mut Sheet) {
        let (hits, size, feat) = (census.hits, census.size(), self.feat());
        let step = |heading: &str| {
            Step::new(heading)
                .figures([self.listing(None), hunt.quarry.picture(&[], None, None).after("hit_rate")])
        };
        let genes = &hunt.quarry.encoding().genes;
        let sizes = shorten(&join(genes.iter().map(|gene| gene.size()), " × "), 60);
        let rate = sheet.ask("hit_rate", Number::Share, share(hits, size), |q| {
            let short: usize = genes.iter().map(|gene| gene.size() - 1).product();
            q.label("The share of inputs that hit")
                .prompt(format!("What is the chance θ that one uniformly random input {feat}?"))
                .hint("Count the inputs that do, and all the inputs in the ranges.")
                .hint("θ = hits / inputs. A range includes both of its ends.")
                .hint(format!("θ = {hits} / ({sizes})"))
                .each((short > hits).then(|| share(hits, short)), |q, rate| {
                    q.mistake("range-end-left-out", rate, "A range includes both of its ends.")
                })
                .mistake("misses-counted", share(size - hits, size), "That is the chance of a miss.")
                .admit(|given| *given > whole(0) && *given <= whole(1))
        });
        sheet.explain("hit_rate", || {
            step("The chance of a hit")
                .say(format!(
                    "Random testing picks every input with the same chance. Of the {size} inputs, {hits} \
                     hit."
                ))
                .formula(format!("θ = {hits} / ({sizes}) {}", ratio::equals(&share(hits, size))))
        });
        let mut usual = vec!["hit_rate"];
        if hits == 0 {
            sheet.omit_results(
                ["expected_tests", "hit_chance"].map(String::from),
                format!("No input in these ranges {feat}."),
            );
        } else {
            let (expected, theta) = (whole(1) / &rate, format!("({rate})"));
            sheet.ask("expected_tests", Number::Any, expected.clone(), |q| {
                q.label("Expected random tests")
                    .prompt(
                        "How many random tests does it take, on average, up to and including the first hit?",
                    )
                    .hint("Each test is a new throw of the same dice, and may repeat an earlier one.")
                    .hint("The mean of a geometric distribution is 1 / θ.")
                    .hint(format!("1 / {theta}"))
                    .mistake(
                        "hit-left-out",
                        &expected - whole(1),
                        "That counts only the misses before the hit.",
                    )
                    .mistake(
                        "without-replacement",
                        share(size + 1, hits + 1),
                        "That never repeats an input. Random testing may.",
                    )
                    .uses(["hit_rate"])
            });
            sheet.explain("expected_tests", || {
                step("The cost of a hit")
                    .say("Random testing learns nothing from a miss, so every test has the same chance θ.")
                    .formula(format!("1 / θ = 1 / {theta} {}", ratio::equals(&expected)))
            });
            usual.push("expected_tests");
        }
        let planned = hunt
            .film
            .plan()
            .planned_evaluations()
            .filter(|_| hits > 0 && hunt.kind() == AlgorithmType::Random);
        if let Some(tests) = planned {
            let theta = ratio::float(&rate);
            let (misses, formula) =
                (libm::pow(1.0 - theta, tests as f64), format!("1 − (1 − {rate})^{tests}"));
            sheet.ask("hit_chance", Real, 1.0 - misses, |q| {
                q.label("The chance within the budget")
                    .prompt(format!(
                        "What is the chance of at least one hit in {}?",
                        count(tests, "random test")
                    ))
                    .hint("Work out the chance that every test misses.")
                    .hint("For n tests it is 1 − (1 − θ)^n.")
                    .hint(&formula)
                    .mistake(
                        "chances-added",
                        theta * tests as f64,
                        "Adding chances counts a run with two hits twice.",
                    )
                    .each((misses > 1e-6).then_some(misses), |q, misses| {
                        q.mistake("misses-counted", misses, "That is the chance that all of them miss.")
                    })
                    .uses(["hit_rate"])
            });
            sheet.explain("hit_chance", || {
                step("The chance within the budget")
                    .say("The tests are independent, so the chances that each misses multiply.")
                    .formula(format!("{formula} ≈ {}", approximate(1.0 - misses)))
            });
            usual.push("hit_chance");
        }
        usual.into_iter().filter(|_| hunt.is_random()).for_each(|id| sheet.usually_ask(id));
    }
}
