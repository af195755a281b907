//! Making an offspring, or tracing one that the student invents back to its parents.

use super::Prioritisation;
use crate::base::words::{self, capitalise};
use crate::lesson::figure::{Figure, Strips};
use crate::lesson::forms::Order;
use crate::lesson::{Sheet, Slip, Step};
use crate::search::Genome;
use crate::search::variation::{Fill, Origin, permutation_variations, traced};
use crate::topics::shared::matrices::permutation_flaw;
use crate::topics::shared::operators::{self, Application, gene_cells, genome, strip};

/// Every operator is tried on every pair of parents, up to this much work.
const MOST_TRIALS: usize = 20_000_000;

impl Prioritisation {
    pub(super) fn ask_offspring(&self, sheet: &mut Sheet, index: usize) -> Vec<usize> {
        let (name, file) = (&self.names[index], &self.orders[index]);
        let (id, test) = (format!("order.{name}"), |_, test: u32| self.tests[test as usize].clone());
        let order = sheet.ask(&id, Order::of(&self.tests), file.tests.clone(), |q| {
            let q = q
                .label(format!("Offspring {name}"))
                .prompt(format!("In which order does {name} run the tests?"))
                .given();
            let q = q.admit(|given| self.shape_flaw(given).is_none());
            match (&file.recipe[..], self.is_free) {
                (_, true) => q
                    .free()
                    .prompt(format!(
                        "Invent an offspring {name}: an order of all {} tests.",
                        self.tests.len()
                    ))
                    .hint("Start from a parent, and apply a crossover or a mutation.")
                    .hint("The simplest is swap mutation: exchange any two tests.")
                    .hint(format!(
                        "Exchange two tests of {}: {}.",
                        self.names[0],
                        self.spell(&self.orders[0].tests)
                    ))
                    .accept(|given| self.shape_flaw(given).map_or(Ok(()), Err))
                    .example("not-a-permutation", Some([&file.tests[..], &[0]].concat()))
                    .remark(|given| self.ancestry(given, index).1),
                ([], _) => q,
                ([earlier @ .., last], _) => {
                    last.tutor(q, false, &test, Some(&self.tests)).each(earlier.last(), |q, before| {
                        q.mistake(
                            "step-skipped",
                            before.answer(false),
                            "That is the child before the last operator.",
                        )
                    })
                }
            }
        });
        if self.is_free || !file.recipe.is_empty() {
            sheet.usually_ask(&id);
        }
        sheet.explain(&id, || {
            let step = Step::new(format!("Offspring {name}"));
            let breeding = |application: &Application, child: &str| {
                Figure::new(
                    capitalise(&operators::title(application.variation.operator)),
                    application.strips(&test, &[(child, Some(&id))]),
                )
            };
            if self.is_free || file.recipe.is_empty() {
                let (origin, sentence) = self.ancestry(&order, index);
                let parents =
                    (0..self.parents.min(8)).zip([Origin::First, Origin::Second].into_iter().cycle());
                let parents = parents.map(|(parent, origin)| {
                    strip(
                        &self.names[parent],
                        gene_cells(&traced(&genome(&self.orders[parent].tests), origin), &test),
                    )
                });
                let parents = Figure::new("Parents", Strips { strips: parents.collect(), cuts: vec![] });
                return step
                    .figure(parents)
                    .figures(origin.map(|origin| breeding(&origin, name).after(&id)))
                    .say(sentence);
            }
            let figures = file.recipe.iter().enumerate().map(|(stage, application)| {
                let figure =
                    breeding(application, if stage + 1 == file.recipe.len() { name } else { "child" });
                if stage == 0 { figure } else { figure.after(&id) }
            });
            // Naming the genes of a later stage would give away the child of the one before.
            let stage = |(stage, application): (usize, &Application)| {
                application.describe(if stage == 0 { &test } else { &|_, _| "the test".into() })
            };
            let step = step
                .lead(format!(
                    "{name} comes from {}.",
                    words::join(file.recipe.iter().enumerate().map(stage), "; then ")
                ))
                .figures(figures);
            file.recipe.iter().fold(step, |step, stage| stage.with_rule(step))
        });
        order
    }

    pub(super) fn shape_flaw(&self, order: &[usize]) -> Option<Slip> {
        permutation_flaw(order, &self.tests).map(|flaw| {
            Slip::named("not-a-permutation", format!("That {flaw}. An order runs every test exactly once."))
        })
    }

    /// One operator that gives this order from the parents, and a sentence about it.
    fn ancestry(&self, order: &[usize], index: usize) -> (Option<Application>, String) {
        let found = |origin: Application| {
            let how = origin.describe(&|_, test| self.tests[test as usize].clone());
            let fill = if origin.variation.fill == Fill::Wrap { ", filling from after it" } else { "" };
            (Some(origin), format!("It can arise by {how}{fill}."))
        };
        if let ([only], true) = (&self.orders[index].recipe[..], self.orders[index].tests == order) {
            return found(only.clone());
        }
        if let Some(parent) = (0..self.parents).find(|&parent| self.orders[parent].tests == order) {
            return (
                None,
                format!(
                    "It is a copy of {}, as happens when neither crossover nor mutation is applied.",
                    self.names[parent]
                ),
            );
        }
        if order.len().saturating_pow(3).saturating_mul(self.parents * self.parents) > MOST_TRIALS {
            return (None, "The suite is too large to search for an operator that gives it.".into());
        }
        let (child, parents): (_, Vec<Genome>) =
            (genome(order), self.orders[..self.parents].iter().map(|parent| genome(&parent.tests)).collect());
        for variation in permutation_variations(order.len()) {
            let is_crossover = variation.operator.is_crossover();
            let mut pairs = (0..self.parents)
                .flat_map(|a| (0..self.parents).map(move |b| [a, b]))
                .filter(|[a, b]| (a != b) == is_crossover);
            if let Some(pair) = pairs.find(|&[a, b]| variation.child([&parents[a], &parents[b]], 0) == child)
            {
                let parents = pair[..variation.operator.parents()]
                    .iter()
                    .map(|&parent| (self.names[parent].clone(), parents[parent].clone()))
                    .collect();
                return found(Application { variation, parents });
            }
        }
        (None, "It is a valid order, but no single crossover or mutation gives it from these parents.".into())
    }
}
