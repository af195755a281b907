//! One mating of the run, for the student to work out before the animation shows the rest.

use super::{MOST_GENES, ask_fitness, settings};
use crate::base::ratio::whole;
use crate::base::words::{capitalise, count};
use crate::lesson::figure::Figure;
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::search::ga::Generation;
use crate::search::problem::Space;
use crate::search::variation::{Origin, alleles};
use crate::topics::shared::evolution::{Evolution, Genotype, Mating, member};
use crate::topics::shared::operators::{self, Application, genome};
use crate::topics::shared::subjects::Setting;
use std::sync::Arc;

/// The first mating whose crossover makes something new.
fn telling_mating(log: &Generation) -> Option<(Mating<'_>, Application)> {
    (0..log.crossovers.len()).map(|index| Mating::new(log, index)).find_map(|mating| {
        let crossover = mating.crossover()?;
        let child = genome(&crossover.answer(false));
        (child.len() <= MOST_GENES && crossover.parents.iter().all(|(_, parent)| *parent != child))
            .then_some((mating, crossover))
    })
}

/// Real numbers and long genotypes are not bred by hand.
fn is_for_hand(evolution: &Evolution) -> bool {
    match evolution.run.problem.space() {
        Space::Ranges(_) => false,
        Space::Trees(_) => true,
        space => space.genes() <= MOST_GENES,
    }
}

/// What ten generations cost, which can be worked out however large the problem.
fn ask_cost(evolution: &Evolution, sheet: &mut Sheet) {
    let settings = evolution.run.algorithm.settings.at(0);
    let (size, brood) =
        (settings.population, settings.replacement.brood(settings.population, settings.population));
    let sum = format!("{size} + 10 × {brood}");
    sheet.ask("ten_generations", Number::Count, whole(size + 10 * brood), |q| {
        q.label("Evaluations in ten generations")
            .prompt(
                "With these settings, how many evaluations do the first population and 10 more generations \
                 take?",
            )
            .hint("Each new individual is evaluated once. One that survives is not evaluated again.")
            .hint("population + generations × offspring in each")
            .hint(sum.clone())
            .mistake("start-forgotten", whole(10 * brood), "That leaves out the first population.")
            .mistake(
                "survivors-evaluated",
                whole(11 * size),
                "That evaluates the survivors again. Only offspring are new.",
            )
    });
    sheet.usually_ask("ten_generations");
    sheet.explain("ten_generations", || {
        Step::new("The budget")
            .figure(settings::figure(&evolution.plan, &[]))
            .formula(format!("{sum} = {}", size + 10 * brood))
            .say(format!(
                "Each generation makes {}. Searches are compared by evaluations, as those are what takes \
                 the time.",
                count(brood, "new individual")
            ))
    });
}

pub fn is_instructive(evolution: &Evolution) -> bool {
    let round = evolution.round(0);
    let has_scoring_parents = |(mating, _): (Mating, _)| {
        let [a, b] = mating.parents().map(|parent| round.born.pool[parent].fitness);
        let child = alleles(&mating.finished(2 * mating.index));
        let is_new = mating
            .parents()
            .iter()
            .all(|&parent| round.born.pool[round.born.survivors[parent]].genome != child);
        a != b && is_new && mating.mutation(2 * mating.index).is_some()
    };
    !is_for_hand(evolution) || round.next.as_ref().and_then(telling_mating).is_some_and(has_scoring_parents)
}

pub fn teach(evolution: &Evolution, setting: &Arc<dyn Setting>, sheet: &mut Sheet) {
    let (round, subject) = (is_for_hand(evolution).then(|| evolution.round(0)), &evolution.subject);
    let Some((mating, crossover)) = round.as_ref().and_then(|round| telling_mating(round.next.as_ref()?))
    else {
        return ask_cost(evolution, sheet);
    };
    let name = |at, allele| subject.gene(at, allele);
    let permuted =
        subject.alleles().filter(|_| matches!(evolution.run.problem.space(), Space::Permutation(_)));
    for (side, parent) in mating.parents().into_iter().enumerate() {
        let label = member(parent);
        let individual = (&*label, &*crossover.parents[side].1, [Origin::First, Origin::Second][side]);
        ask_fitness(setting, sheet, &format!("parent_fitness.{}", side + 1), individual, None);
    }
    let ask_child =
        |sheet: &mut Sheet, id: &str, heading: &str, application: &Application, source: Option<&str>| {
            let child = sheet.ask(id, Genotype(subject.clone()), application.answer(false), |q| {
                let q = q
                    .label(format!("The child after {}", operators::title(application.variation.operator)))
                    .prompt("What is the child?")
                    .uses(source)
                    .given();
                application.tutor(q, false, &name, permuted)
            });
            sheet.usually_ask(id);
            sheet.explain(id, || {
                let figure = Figure::new(
                    capitalise(&operators::title(application.variation.operator)),
                    application.strips(&name, &[("child", Some(id))]),
                );
                let step = Step::new(heading)
                    .lead(format!("Apply {}.", application.describe(&name)))
                    .figure(source.into_iter().fold(figure, Figure::after));
                application.with_rule(step)
            });
            genome(&child)
        };
    let (mut child, mut source) = (ask_child(sheet, "crossed", "Cross", &crossover, None), "crossed");
    if let Some(mutation) = mating.mutation(2 * mating.index) {
        let mutation = Application { parents: vec![("the child".into(), child)], ..mutation };
        (child, source) = (ask_child(sheet, "mutated", "Mutate", &mutation, Some(source)), "mutated");
    }
    ask_fitness(setting, sheet, "child_fitness", ("the child", &child, Origin::First), Some(source));
}
