//! The problem, and each candidate's genotype, patched line, test results and fitness.

use super::{Candidate, Repair, Search, edits, genes, passed};
use crate::base::ratio::{self, share, whole};
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::figure::Figure;
use crate::lesson::forms::{Members, Number};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Ask, Sheet, Slip, Step};
use crate::notation::names::Names;
use crate::python::Program;
use crate::testing::suite::{self, Runner, TestResult};
use crate::topics::shared::code::{self, result_cells, tests_table, verdict};

/// A larger search space is not one to go through by hand, and more tests are not stepped through.
pub const MOST_BY_HAND: usize = 12;

pub fn teach(repair: &Repair, sheet: &mut Sheet) {
    let tests = &repair.code.tests;
    sheet.open(|| {
        let lead = "Automated repair treats mending a program as a search. It tries small changes, \
                    and the tests say what the program should do.";
        Step::new("The problem")
            .lead(lead)
            .figures([repair.code.figure(), Figure::new("Tests", tests_table(tests, None, &[], |_| vec![]))])
    });
    repair.candidates.iter().for_each(|candidate| ask_candidate(repair, sheet, candidate));
    match &repair.search {
        Search::Genes { census, evolution } => genes::teach(repair, census.as_ref(), evolution, sheet),
        Search::Edits(search) => edits::teach(repair, search, sheet),
    }
    sheet.knobs(|| {
        let genotypes = repair.candidates.iter().filter_map(|candidate| {
            Some((
                candidate.name.clone(),
                words::join(repair.patches.choices(candidate.genotype.as_ref()?), ", "),
            ))
        });
        let candidates = Knob::entries("candidate", "candidates", "C", &genotypes.collect::<Vec<_>>());
        let programs = repair.candidates.iter().filter(|candidate| candidate.genotype.is_none());
        let programs = programs.map(|candidate| {
            Knob::new(
                format!("Candidate {}", candidate.name),
                key!["candidates", candidate.name],
                Control::Block(candidate.source.clone()),
            )
        });
        repair
            .code
            .knobs()
            .into_iter()
            .chain(programs)
            .chain(candidates)
            .chain(match &repair.search {
                Search::Genes { evolution, .. } => {
                    evolution.iter().flat_map(|evolution| evolution.knobs()).collect::<Vec<_>>()
                }
                Search::Edits(search) => search.knobs().collect(),
            })
            .collect::<Vec<_>>()
    });
}

pub fn failing(results: &[TestResult]) -> Vec<usize> {
    (0..results.len()).filter(|&test| !results[test].passes).collect()
}

/// The last two hints and the usual mistake, for a question on which tests fail.
pub fn tutor_failing<'a>(q: Ask<'a, Vec<usize>>, results: &[TestResult]) -> Ask<'a, Vec<usize>> {
    q.hint("A test fails when what the program gives is not what the test expects.")
        .hint(format!(
            "The calls give {}.",
            words::chain(results.iter().map(|result| code::brief(&result.returns)), ", ")
        ))
        .mistake(
            "wrong-direction",
            (0..results.len()).filter(|&test| results[test].passes).collect(),
            "Those are the tests that it passes.",
        )
}

fn ask_candidate(repair: &Repair, sheet: &mut Sheet, candidate: &Candidate) {
    let (name, tests, results) = (&candidate.name, &repair.code.tests, &candidate.results);
    let (id, fitness_id, names) = (
        format!("failing.{name}"),
        format!("fitness.{name}"),
        Names::new(tests.iter().map(|test| &test.name)),
    );
    let failed = sheet.ask(&id, Members::of(&names), failing(results), |q| {
        let q = q
            .label(format!("Tests that {name} fails"))
            .prompt(format!("Which tests does {name} fail?"))
            .hint("Run each call on the patched program, and mind the boundaries.");
        tutor_failing(q, results).mistake(
            "unpatched",
            failing(&repair.original),
            format!("Those fail on the original program. Apply {name} first."),
        )
    });
    let (total, passes) = (tests.len(), tests.len() - failed.len());
    let fitness = sheet.ask(&fitness_id, Number::Share, share(passes, total), |q| {
        q.label(format!("Fitness of {name}"))
            .prompt(format!("What is the fitness of {name}?"))
            .uses([&id])
            .hint("The more tests a patch passes, the better it is.")
            .hint("Divide the tests passed by all the tests.")
            .hint(format!("({total} − {}) / {total}", failed.len()))
            .mistake(
                "wrong-direction",
                share(failed.len(), total),
                "That is the share that fails. Fitness is the share that passes.",
            )
            .mistake(
                "not-a-share",
                whole(passes),
                format!("That counts the tests passed. Divide by all {total}."),
            )
            .mistake(
                "unpatched",
                share(passed(&repair.original), total),
                format!("That is the fitness of the original program. Apply {name} first."),
            )
    });
    sheet.usually_ask(&id);
    sheet.usually_ask(&fitness_id);
    if !sheet.narrates() {
        return;
    }
    let lines = candidate
        .genotype
        .as_ref()
        .map_or_else(|| code::highlight(&candidate.source, &[]), |genotype| repair.patches.lines(genotype));
    let is_patched = |line: usize| {
        candidate.genotype.is_some() && repair.patches.genes().iter().any(|gene| gene.line == line)
    };
    let program = || {
        Figure::new(
            format!("The program of {name}"),
            code::listing(&lines, repair.patches.genes().first().map_or(0, |gene| gene.line), |line| {
                line.is_focus = is_patched(line.number)
            }),
        )
    };
    let table = |focus: Option<usize>| {
        let outcome = |test: usize| match focus {
            Some(reached) if test > reached => vec![],
            Some(_) => result_cells(&results[test]),
            None => result_cells(&results[test]).into_iter().map(|cell| cell.after(&id)).collect(),
        };
        Figure::new("Tests", tests_table(tests, focus, &["got", ""], outcome))
    };
    let is = candidate
        .genotype
        .as_ref()
        .map(|genotype| format!("{name} is the genotype “{}”.", repair.patches.spell(genotype)))
        .unwrap_or_default();
    if let Some(genotype) = &candidate.genotype {
        let change = if candidate.source == repair.code.text {
            "That is the program as it was."
        } else {
            "That patched program is its phenotype."
        };
        sheet.work(&id, || {
            Step::new(format!("From genotype to program: {name}"))
                .figures([repair.patches.table(Some(genotype)), program()])
                .say(format!("{is} Each gene puts its choice into its line. {change}"))
        });
    }
    for test in (0..total).filter(|_| total <= MOST_BY_HAND) {
        sheet.work(&id, || {
            Step::new(format!("Testing {name}"))
                .figures([program(), table(Some(test))])
                .say(verdict(&tests[test], &results[test]))
        });
    }
    sheet.explain(&id, || {
        Step::new(format!("Testing {name}")).lead(&is).figures([program(), table(None)]).say(format!(
            "{name} fails {} of the {}.",
            failed.len(),
            count(total, "test")
        ))
    });
    sheet.explain(&fitness_id, || {
        Step::new(format!("Fitness of {name}"))
            .figures([program(), table(None)])
            .say("Fitness is the share of the tests that the patched program passes.")
            .formula(format!("{passes} / {total} {}", ratio::equals(&fitness)))
    });
}

pub fn runner(repair: &Repair) -> Runner {
    Runner::new(repair.code.max_steps, &Default::default())
}

/// Accepts any program that passes every test.
pub fn check_patch(repair: &Repair, source: &str) -> Result<(), Slip> {
    // An answer field joins the lines of a pasted program with semicolons.
    let source = if source.contains('\n') { source.into() } else { source.replace("; ", "\n") };
    let module = suite::parse(&source).map_err(|refusal| {
        Slip::plain(format!("That makes no program to run: on line {}, {}.", refusal.line, refusal.cause))
    })?;
    let (program, runner) = (Program::new(&module), runner(repair));
    repair.code.tests.iter().try_for_each(|test| {
        match runner.run(&module, &program, test, runner.max_steps, None) {
            Ok(result) if result.passes => Ok(()),
            Ok(result) => Err(Slip::plain(format!("With that, {}", verdict(test, &result)))),
            Err(_) => Err(Slip::plain("The tests cannot be run on that.")),
        }
    })
}
