//! The search space that the genes span: its size, its plausible patches and those that overfit.

use super::answer::{PatchText, patched};
use super::lesson::{MOST_BY_HAND, check_patch, failing, runner};
use super::patches::Genotypes;
use super::{Repair, passed};
use crate::base::ratio::whole;
use crate::base::words::{self, agree, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Number, Text, YesNo};
use crate::lesson::{Sheet, Step};
use crate::search::Genome;
use crate::testing::repair::{Census, MOST_GENOTYPES, is_plausible};
use crate::testing::suite::{Ending, TestResult};
use crate::topics::shared::code::{self, tests_table};
use crate::topics::shared::evolution::{Screening, Subject, run_step};
use crate::topics::shared::{first_rows, tick};
use num_bigint::BigInt;
use std::sync::Arc;

pub fn teach(
    repair: &Repair,
    census: Option<&Census>,
    evolution: &Result<Arc<dyn Screening>, String>,
    sheet: &mut Sheet,
) {
    let size = ask_search_space(repair, sheet);
    let found = evolution
        .iter()
        .map(|evolution| &evolution.history().ledger.best)
        .find(|best| best.fitness == 1.0)
        .map(|best| best.genome.clone());
    let plausible = match census {
        Some(census) => Some(ask_census(repair, sheet, census, size <= BigInt::from(MOST_BY_HAND))),
        None => {
            let reason = format!(
                "The plausible patches are listed only where there are at most {MOST_GENOTYPES} genotypes, \
                 and fewer if the code is long or slow."
            );
            sheet.omit_results(["plausible", "overfitting"].map(String::from), reason);
            found.clone().map(|genotype| vec![genotype])
        }
    };
    if let Some(steps) = census.and_then(|census| census.cut_off) {
        sheet.omit(format!(
            "Many patches seem never to end, so a call that was still going after {steps} steps counts as \
             failed. A higher `max_steps` may give them longer."
        ));
    }
    if let Some(plausible) = plausible {
        let witness = repair
            .sound()
            .first()
            .copied()
            .or(census.iter().flat_map(|census| &census.plausible).next())
            .or(found.as_ref());
        ask_patch(repair, sheet, !plausible.is_empty(), witness);
    }
    match evolution {
        Ok(evolution) => sheet.close(|| run_step("A search for the patch", evolution.clone())),
        Err(why) => sheet.omit(format!("There is no run of the GA: {why}.")),
    }
    sheet.close(|| {
        let shown = repair.sound().first().map(|genotype| {
            Figure::new(
                "A repair",
                code::listing(&repair.patches.lines(genotype), repair.patches.genes()[0].line, |_| {}),
            )
        });
        Step::new("What to remember")
            .figures([shown.unwrap_or_else(|| repair.code.figure()), repair.patches.table(None)])
            .point(
                "The genotype is the choices. The phenotype is the patched program, and only it can be run.",
            )
            .point("A search finds only what its genes can express.")
            .point("Passing every test makes a patch plausible, not correct. Weak tests let it overfit.")
    });
}

fn ask_search_space(repair: &Repair, sheet: &mut Sheet) -> BigInt {
    let sizes = || repair.patches.genes().iter().map(|gene| gene.choices.len());
    let size: BigInt = sizes().map(BigInt::from).product();
    sheet.ask("search_space", Number::Count, whole(size.clone()), |q| {
        q.label("The size of the search space")
            .prompt("How many genotypes are there?")
            .hint("A genotype makes one choice for every gene.")
            .hint("The choices are independent, so their counts multiply.")
            .hint(format!(
                "The {} {}.",
                agree(sizes().len(), "gene's choices number", "genes' choices number"),
                words::and(sizes())
            ))
            .mistake(
                "added-not-multiplied",
                whole(sizes().sum::<usize>()),
                "That adds the choices. Every choice of one gene goes with every choice of another.",
            )
    });
    if sizes().len() > 1 {
        sheet.usually_ask("search_space");
    }
    sheet.explain("search_space", || {
        Step::new("The search space")
            .figures([repair.patches.table(None), repair.code.figure()])
            .say("A genotype makes one choice for every gene.")
            .formula(format!("{} = {size}", words::chain(sizes(), " × ")))
    });
    size
}

/// Whether a genotype passes each of the first tests.
fn ticks(repair: &Repair, census: &Census, genotype: &Genome) -> Vec<Cell> {
    let problem = &repair.patches.0;
    if census.is_plausible(genotype) {
        return vec![tick(true); problem.tests.len().min(MOST_BY_HAND)];
    }
    let is_hurried = problem.runner.max_steps < repair.code.max_steps;
    let cell = |result: &TestResult| match result.ending {
        Ending::TimedOut if is_hurried => Cell::new("slow", Role::Bad),
        _ => tick(result.passes),
    };
    problem.results(genotype).unwrap_or_default().iter().take(MOST_BY_HAND).map(cell).collect()
}

/// Returns the plausible genotypes.
fn ask_census(repair: &Repair, sheet: &mut Sheet, census: &Census, is_by_hand: bool) -> Vec<Genome> {
    let (patches, form) = (&repair.patches, || Genotypes(repair.patches.clone()));
    let failed_before =
        words::and(failing(&repair.original).into_iter().map(|test| &repair.code.tests[test].name));
    let plausible = sheet.ask("plausible", form(), census.plausible.clone(), |q| {
        q.label("The plausible genotypes")
            .prompt("Which genotypes pass every test?")
            .hint("Start with a test that the original fails. Which choices would pass it?")
            .hint("Cross out each genotype at the first test that it fails.")
            .hint(format!(
                "The original fails {failed_before}. {} of the genotypes {} everything.",
                census.plausible.len(),
                agree(census.plausible.len(), "passes", "pass")
            ))
            .mistake(
                "held-out-used",
                repair.sound().into_iter().cloned().collect(),
                "That uses the held-out tests too. The search never sees those.",
            )
    });
    let grid = |id: &'static str| {
        let row = |genotype: &Genome| {
            let ticks = ticks(repair, census, genotype).into_iter().map(|cell| cell.after("plausible"));
            let verdict = match (census.is_plausible(genotype), census.overfits(genotype)) {
                (true, true) if id == "overfitting" => {
                    Cell::new("overfits", Role::Bad).until(id, "plausible")
                }
                (true, _) if id == "overfitting" => Cell::new("holds", Role::Good).until(id, "plausible"),
                (true, _) => Cell::new("plausible", Role::Good).until(id, ""),
                (false, _) => Cell::default(),
            };
            Row::new([Cell::from(patches.spell(genotype))].into_iter().chain(ticks).chain([verdict]))
        };
        let is_whole = is_by_hand && id == "plausible";
        let genotypes: Vec<Genome> =
            if is_whole { patches.0.genes.all().collect() } else { census.plausible.clone() };
        let header = [""]
            .into_iter()
            .chain(repair.code.tests.iter().take(MOST_BY_HAND).map(|test| test.name.as_str()))
            .chain([""]);
        Figure::new(
            if is_whole { "Every genotype" } else { "The plausible genotypes" },
            Table::new(header, first_rows(genotypes.iter().map(row))),
        )
        .after("plausible")
    };
    sheet.explain("plausible", || {
        let givens = [
            repair.code.figure(),
            Figure::new("Tests", tests_table(&repair.code.tests, None, &[], |_| vec![])),
            patches.table(None),
        ];
        Step::new("Plausible patches").figures([grid("plausible")].into_iter().chain(givens)).say(
            match census.plausible.len() {
                0 => "No genotype passes every test: the fix lies outside what these genes can say.".into(),
                many => format!(
                    "{} every test. Such a patch is called plausible.",
                    if many == 1 { "One genotype passes".into() } else { format!("{many} genotypes pass") }
                ),
            },
        )
    });
    if is_by_hand {
        sheet.usually_ask("plausible");
    }
    if !repair.held_out.is_empty() {
        let overfits = |genotype: &&Genome| match census.is_plausible(genotype) {
            true => census.overfits(genotype),
            false => {
                is_plausible(&patches.0.genes.express(genotype).0, &repair.held_out, &runner(repair))
                    == Ok(false)
            }
        };
        sheet.ask("overfitting", form(), plausible.iter().filter(overfits).cloned().collect(), |q| {
            q.label("The overfitting genotypes")
                .prompt("Which of the plausible genotypes fail a held-out test?")
                .uses(["plausible"])
                .hint("Only the plausible genotypes are in question.")
                .hint("Run the held-out tests on each of them.")
                .hint(format!(
                    "Try {}.",
                    words::and(plausible.iter().map(|genotype| patches.spell(genotype)))
                ))
                .mistake(
                    "wrong-direction",
                    repair.sound().into_iter().cloned().collect(),
                    "Those are the ones that pass the held-out tests too.",
                )
        });
        if is_by_hand {
            sheet.usually_ask("overfitting");
        }
        sheet.explain("overfitting", || {
            Step::new("Overfitting")
                .lead("The held-out tests were kept from the search.")
                .figures([
                    grid("overfitting"),
                    repair.code.figure(),
                    Figure::new("Held-out tests", tests_table(&repair.held_out, None, &[], |_| vec![])),
                ])
                .say(match (census.overfitting.len(), census.plausible.len()) {
                    (_, 0) => "No patch is plausible, so none can overfit.".into(),
                    (0, _) => "No plausible patch fails one of them. That is evidence, and still no proof.".into(),
                    (wrong, all) if wrong == all => {
                        "Every plausible patch is wrong, although it scores 1.".into()
                    }
                    (wrong, all) => format!(
                        "{wrong} of the {all} plausible patches {} wrong. Fitness cannot tell them apart: each scores 1.",
                        agree(wrong, "is", "are")
                    ),
                })
        });
    }
    plausible
}

fn ask_patch(repair: &Repair, sheet: &mut Sheet, is_repaired: bool, witness: Option<&Genome>) {
    let patches = &repair.patches;
    sheet.ask("repaired", YesNo, is_repaired, |q| {
        q.label("Whether it can be repaired")
            .prompt("Does any genotype pass every test?")
            .uses(["plausible"])
            .hint("A search finds only what its genes can express.")
            .hint("Look for a choice that mends a failing test and breaks no other.")
            .hint(format!(
                "The original passes {} of the {}.",
                passed(&repair.original),
                count(repair.original.len(), "test")
            ))
    });
    let Some(witness) = witness else { return };
    let as_genotype = |text: &str| {
        patches.read(text).ok().filter(|genes| genes.len() == witness.len() && !text.contains("def "))
    };
    let chosen = sheet.ask(
        "patch",
        PatchText {
            wanted: Text("a choice for each gene, or the whole repaired program"),
            code: repair.code.text.clone(),
        },
        patches.0.genes.express(witness).0,
        |q| {
            q.label("A repair")
                .prompt("Give a patch that passes every test.")
                .uses(["repaired"])
                .hint("Start with a test that the original fails.")
                .hint("Change one gene at a time, and run the tests again.")
                .hint(format!("Look at line {}.", patches.genes()[0].line))
                .accept(|given| {
                    let source = as_genotype(given).map_or_else(
                        || patched(&repair.code.text, given),
                        |genotype| patches.0.genes.express(&genotype).0,
                    );
                    check_patch(repair, &source)
                })
        },
    );
    sheet.explain("patch", || {
        let genotype = as_genotype(&chosen).unwrap_or(witness.clone());
        // One listing, whose genes take their choices once the answer is known.
        let listing = code::listing(&patches.lines(&genotype), patches.genes()[0].line, |line| {
            let has_gene = patches.genes().iter().any(|gene| gene.line == line.number);
            if let Some(old) = repair.code.line(line.number).filter(|_| has_gene) {
                line.code = line.code.clone().until("patch", &old.text);
            }
        });
        Step::new("A repair")
            .figures([Figure::new("Code", listing), patches.table(None)])
            .say(format!("The genotype {} passes every test.", patches.spell(&genotype)))
    });
}
