//! From the failing tests to the suspicious lines, the edits, the search and the diff.

use super::super::answer::{PatchText, patched};
use super::super::lesson::{check_patch, failing, tutor_failing};
use super::super::{Repair, passed};
use super::variants::{describe, names};
use super::{Fix, Search};
use crate::base::ratio::approximate;
use crate::base::words::{self, agree, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Members, Text, YesNo};
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::python::rewrites::Change;
use crate::testing::genprog::{EDITS_IN_A_PATCH, Suspect};
use crate::testing::localisation::Suspicion;
use crate::topics::shared::code::{self, diff, result_cells, tests_table, verdict};
use crate::topics::shared::evolution::run_step;
use std::collections::BTreeMap;

pub fn teach(repair: &Repair, search: &Search, sheet: &mut Sheet) {
    let has_bug = passed(&repair.original) < repair.original.len();
    ask_symptoms(repair, sheet);
    if has_bug && !search.problem.suspects.is_empty() {
        ask_suspects(repair, search, sheet);
    }
    sheet.ask("repaired", YesNo, search.fix.is_some(), |q| {
        q.label("Whether the search repairs it")
            .prompt("Does the search find a patch that passes every test?")
            .hint("A search finds only what its edits can express.")
            .hint("Its edits change one operator, constant or variable, or reuse what the function already has.")
            .hint(format!("A patch has at most {EDITS_IN_A_PATCH} of the {}.", count(search.problem.edits.len(), "edit")))
    });
    match &search.fix {
        Some(fix) => {
            ask_patch(repair, search, fix, sheet);
            ask_overfitting(repair, search, fix, sheet);
        }
        None => {
            show_search(search, "repaired", sheet);
            sheet.usually_ask("repaired");
            sheet.explain("repaired", || {
                Step::new("The outcome").figures([repair.code.figure()]).say(if search.ran_out_of_steps {
                    "The search spent its budget of steps and found no patch. Smaller tests would let it try more."
                } else {
                    "The search found no patch. That does not show that there is none: the fix may need more edits, or code that the function does not have."
                })
            });
        }
    }
    sheet.close(|| {
        let shown =
            search.fix.as_ref().map(|fix| Figure::new("The patch", diff(&search.problem.code, &fix.source)));
        Step::new("What to remember")
            .figures([shown.unwrap_or_else(|| repair.code.figure())])
            .point("The tests are used twice: to aim the edits, and to score them.")
            .point("The genotype is a list of edits, and its material is the program's own code.")
            .point("Passing every test makes a patch plausible, not correct. Read the diff.")
    });
}

fn ask_symptoms(repair: &Repair, sheet: &mut Sheet) {
    let (tests, results) = (&repair.code.tests, &repair.original);
    let names = Names::new(tests.iter().map(|test| &test.name));
    sheet.ask("symptoms", Members::of(&names), failing(results), |q| {
        let q = q
            .label("The tests that show the bug")
            .prompt("Which tests does the program fail as it stands?")
            .hint("Run each call by hand.");
        tutor_failing(q, results)
    });
    sheet.usually_ask("symptoms");
    sheet.explain("symptoms", || {
        let outcome = |test: usize| {
            result_cells(&results[test]).into_iter().map(|cell| cell.after("symptoms")).collect()
        };
        Step::new("The symptoms")
            .figures([
                repair.code.figure(),
                Figure::new("Tests", tests_table(tests, None, &["got", ""], outcome)),
            ])
            .say(failing(results).first().map_or(
                "Every test passes, so there is nothing to repair.".into(),
                |&test| {
                    format!(
                        "{} Failing tests say what to mend, and passing ones what to keep.",
                        verdict(&tests[test], &results[test])
                    )
                },
            ))
    });
}

/// The counts line up after the code, unless a line is longer than this.
const NOTES_COLUMN: usize = 56;

fn ask_suspects(repair: &Repair, search: &Search, sheet: &mut Sheet) {
    let suspects = &search.problem.suspects;
    let names = Names::new(suspects.iter().map(|suspect| format!("L{}", suspect.line)))
        .with_aliases(suspects.iter().map(|suspect| suspect.line.to_string()).zip(0..));
    let highest = |key: &dyn Fn(&Suspect) -> (usize, Option<Suspicion>)| -> Vec<usize> {
        let top = suspects.iter().map(key).max();
        (0..suspects.len()).filter(|&at| Some(key(&suspects[at])) == top).collect()
    };
    let top = highest(&|suspect| (0, Some(suspect.ochiai)));
    let (first, failures) = (&suspects[top[0]], suspects[0].spectrum.failing());
    sheet.ask("suspects", Members::of(&names), top.clone(), |q| {
        q.label("The most suspicious lines")
            .prompt("Which lines have the highest Ochiai score?")
            .hint("Look for lines that the failing tests run and the passing ones do not.")
            .hint("Ochiai is ef / √(F × (ef + ep)): ef of the F failing tests run the line, and ep passing ones.")
            .hint(format!("Here F = {failures}, and the best lines have ef = {} and ep = {}.", first.spectrum.ef, first.spectrum.ep))
            .mistake("passing-ignored", highest(&|suspect| (suspect.spectrum.ef, None)), "That looks only at the failing tests. A line is less suspicious if passing tests run it too.")
    });
    sheet.usually_ask("suspects");
    sheet.explain("suspects", || {
        let lines = suspects.iter().filter_map(|suspect| repair.code.line(suspect.line));
        let widest = lines.map(|line| line.text.chars().count()).max().unwrap_or(0).min(NOTES_COLUMN);
        let listing = repair.code.listing(first.line, |line| {
            let Some(Suspect { spectrum, ochiai, .. }) =
                suspects.iter().find(|suspect| suspect.line == line.number)
            else {
                return;
            };
            let (counts, role) = (
                format!("{} {}", spectrum.ef, spectrum.ep),
                if *ochiai == first.ochiai { Role::Bad } else { Role::Muted },
            );
            let gap = widest.saturating_sub(line.code.text.chars().count());
            line.code.text += &" ".repeat(gap);
            line.code.runs.extend((!line.code.runs.is_empty()).then_some((gap, Role::Plain)));
            line.note = Cell::new(format!("{counts}  {:.2}", ochiai.float()), role).until("suspects", counts);
        });
        let score = approximate(first.ochiai.float());
        let sign = if score.parse() == Ok(first.ochiai.float()) { "=" } else { "≈" };
        Step::new("Localise")
            .lead("Beside each line stand the failing tests that run it, ef, and the passing ones, ep.")
            .figures([Figure::new("Code, with ef, ep and Ochiai", listing)])
            .formula(format!(
                "line {}: {} / √({failures} × ({1} + {})) {sign} {score}",
                first.line, first.spectrum.ef, first.spectrum.ep,
            ))
            .say("A higher score draws more edits. A line that no failing test runs is left alone.")
    });
}

fn show_search(search: &Search, id: &str, sheet: &mut Sheet) {
    let problem = &search.problem;
    let Some(run) = &search.run else { return };
    sheet.work(id, || {
        let mut kinds: BTreeMap<Change, Vec<usize>> = BTreeMap::new();
        problem.edits.iter().enumerate().for_each(|(index, edit)| kinds.entry(edit.change).or_default().push(index));
        let row = |(change, edits): (&Change, &Vec<usize>)| {
            let example = describe(&problem.code, &problem.edits[edits[0]]).replace('`', "");
            Row::new([Cell::new(names(*change).0, Role::Mutated), names(*change).1.into(), edits.len().to_string().into(), Cell::new(example, Role::Muted)])
        };
        Step::new("Edit").figures([Figure::new("The edits", Table::new(["gene", "kind", "how many", "such as"], kinds.iter().map(row)))]).say(format!(
            "There are {}. A genotype lists up to {EDITS_IN_A_PATCH}, each by its kind and line. Its fitness is the share of tests that its program passes within {} steps.",
            count(problem.edits.len(), "edit"),
            problem.steps
        ))
    });
    sheet.work(id, || run_step("Test and evolve", run.clone()));
    if let Some(tried) = search.swept {
        sheet.work(id, || {
            Step::new("When evolution stalls").figures(run.charts(run.history().rounds.len())).say(format!(
                "The first run found no patch: a wrong edit seldom scores part of the way to the right one. So {} tried alone, the likeliest first.{}",
                if tried == 1 { "one edit was".into() } else { format!("{tried} edits were") },
                match &search.fix {
                    Some(_) if run.history().ledger.best.fitness < 1.0 => " The last passed every test.",
                    _ if search.has_run_twice => " Those that mended a test started the run shown here.",
                    _ if search.ran_out_of_steps => "",
                    _ => " None of them mended a test.",
                }
            ))
        });
    }
}

fn ask_patch(repair: &Repair, search: &Search, fix: &Fix, sheet: &mut Sheet) {
    let problem = &search.problem;
    let edits =
        |patch: &[usize]| words::and(patch.iter().map(|edit| describe(&problem.code, &problem.edits[*edit])));
    sheet.ask(
        "patch",
        PatchText {
            wanted: Text(
                "a line's number and its new text, such as `3: x = 1`, or the whole repaired program",
            ),
            code: problem.code.clone(),
        },
        fix.source.clone(),
        |q| {
            q.label("A repair")
                .prompt("Give a patch that passes every test.")
                .hint("Start with a failing test, and follow it through the most suspicious lines.")
                .hint("Change one thing at a time, and run the tests again.")
                .hint(fix.needed.first().map_or("Nothing needs to change.".into(), |edit| {
                    format!(
                        "The search's way is to {} at line {}.",
                        names(problem.edits[*edit].change).1,
                        problem.edits[*edit].line
                    )
                }))
                .accept(|given| check_patch(repair, &patched(&problem.code, given)))
        },
    );
    if fix.needed.is_empty() {
        return;
    }
    sheet.usually_ask("patch");
    show_search(search, "patch", sheet);
    if fix.found != fix.needed {
        sheet.work("patch", || {
            let spare: Vec<usize> = fix.found.iter().copied().filter(|edit| !fix.needed.contains(edit)).collect();
            Step::new("Minimise").figures([Figure::new("As it was found", diff(&problem.code, &problem.apply(&fix.found)))]).say(format!(
                "Edits that do no harm ride along with the one that helps. Every test still passes without {}, so {} dropped.",
                edits(&spare),
                agree(spare.len(), "that is", "those are")
            ))
        });
    }
    sheet.work("patch", || {
        Step::new("The patch")
            .figure(Figure::new("The search's patch", diff(&problem.code, &fix.source)))
            .say(format!("The tests need {}: {}.", count(fix.needed.len(), "edit"), edits(&fix.needed)))
    });
    sheet.explain("patch", || {
        let tests = Figure::new("Tests", tests_table(&repair.code.tests, None, &[], |_| vec![]));
        Step::new("A repair")
            .figures([repair.code.figure(), tests])
            .say(format!("The search's patch passes every test: {}.", edits(&fix.needed)))
    });
}

fn ask_overfitting(repair: &Repair, search: &Search, fix: &Fix, sheet: &mut Sheet) {
    let (tests, failed) = (&repair.held_out, failing(&fix.held_out));
    if tests.is_empty() {
        return;
    }
    sheet.ask(
        "exposed_by",
        Members::of(&Names::new(tests.iter().map(|test| &test.name))),
        failed.clone(),
        |q| {
            q.label("The held-out tests that the search's patch fails")
                .prompt("Which held-out tests does the search's patch fail?")
                .discloses(["patch"])
                .hint("Ask what the patch changes for inputs that the search never tried.")
                .hint("Run each held-out call on the patched program.")
                .hint(format!(
                    "The calls give {}.",
                    words::chain(fix.held_out.iter().map(|result| code::brief(&result.returns)), ", ")
                ))
                .mistake(
                    "plausible-taken-for-correct",
                    vec![],
                    "Passing the tests that guided the search says little about the others.",
                )
        },
    );
    sheet.usually_ask("exposed_by");
    sheet.explain("exposed_by", || {
        let outcome = |test: usize| {
            result_cells(&fix.held_out[test]).into_iter().map(|cell| cell.after("exposed_by")).collect()
        };
        let deletes = fix
            .needed
            .iter()
            .any(|edit| matches!(search.problem.edits[*edit].change, Change::Delete | Change::Simplify));
        Step::new("Plausible, or correct?")
            .lead("The held-out tests were kept from the search.")
            .figures([
                Figure::new("The search's patch", diff(&search.problem.code, &fix.source)),
                Figure::new("Held-out tests", tests_table(tests, None, &["got", ""], outcome)),
            ])
            .say(failed.first().map_or(
                "The patch passes them all. That is evidence, and still no proof.".into(),
                |&test| {
                    let how = if deletes { ": it removes behaviour that no test asked for" } else { "" };
                    format!("{} The patch overfits{how}.", verdict(&tests[test], &fix.held_out[test]))
                },
            ))
    });
}
