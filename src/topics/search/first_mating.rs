//! One mating of the run, for the student to work out before the animation shows the rest.

use super::subjects::Setting;
use crate::base::ratio::approximate;
use crate::base::words::capitalise;
use crate::lesson::figure::{Figure, Strips};
use crate::lesson::{Sheet, Step};
use crate::search::ga::Generation;
use crate::search::variation::{Origin, traced};
use crate::topics::shared::evolution::{Evolution, Fitness, Genotype, Mating, member};
use crate::topics::shared::operators::{self, Application, gene_cells, genome, strip};

/// A longer genotype is not one to breed by hand.
const MOST_GENES: usize = 20;

/// The first mating whose crossover makes something new.
fn telling_mating(log: &Generation) -> Option<(Mating<'_>, Application)> {
    (0..log.crossovers.len()).map(|index| Mating::new(log, index)).find_map(|mating| {
        let crossover = mating.crossover()?;
        let child = genome(&crossover.answer(false));
        (child.len() <= MOST_GENES && crossover.parents.iter().all(|(_, parent)| *parent != child))
            .then_some((mating, crossover))
    })
}

pub fn is_instructive(evolution: &Evolution) -> bool {
    let round = evolution.round(0);
    let has_scoring_parents = |(mating, _): (Mating, _)| {
        let [a, b] = mating.parents().map(|parent| round.born.pool[parent].fitness);
        a != b && mating.mutation(2 * mating.index).is_some()
    };
    round.next.as_ref().and_then(telling_mating).is_some_and(has_scoring_parents)
}

pub fn teach(evolution: &Evolution, setting: &dyn Setting, sheet: &mut Sheet) {
    let (round, subject) = (evolution.round(0), &evolution.subject);
    let Some((mating, crossover)) = round.next.as_ref().and_then(telling_mating) else { return };
    let (name, permuted) = (|at, allele| subject.gene(at, allele), setting.permuted());
    let ask_fitness =
        |sheet: &mut Sheet, id: &str, label: &str, genes: &[u32], origin: Origin, source: Option<&str>| {
            let Ok(model) = evolution.run.problem.fitness(genes) else { return };
            sheet.ask(id, Fitness(subject.scale()), model, |q| {
                subject.tutor(
                    q.label(format!("Fitness of {label}"))
                        .prompt(format!("What is the fitness of {label}?"))
                        .uses(source),
                    genes,
                )
            });
            sheet.usually_ask(id);
            sheet.explain(id, || {
                let own = Figure::new(
                    "Genotype",
                    Strips {
                        strips: vec![strip(label, gene_cells(&traced(genes, origin), &name))],
                        cuts: vec![],
                    },
                );
                Step::new("Evaluate")
                    .figures([
                        setting.figure(),
                        source.into_iter().fold(own, Figure::after),
                        subject.phenotype(genes).after(id),
                    ])
                    .say(format!(
                        "{} scores {}: {}",
                        capitalise(label),
                        approximate(model),
                        subject.assess(genes)
                    ))
            });
        };
    for (side, parent) in mating.parents().into_iter().enumerate() {
        ask_fitness(
            sheet,
            &format!("parent_fitness.{}", side + 1),
            &member(parent),
            &crossover.parents[side].1,
            [Origin::First, Origin::Second][side],
            None,
        );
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
    ask_fitness(sheet, "child_fitness", "the child", &child, Origin::First, Some(source));
}
