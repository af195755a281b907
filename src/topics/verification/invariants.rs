//! Loop invariants: the three checks, and a state that breaks one.

use super::Verified;
use crate::base::words::{and, capitalise};
use crate::lesson::figure::{Figure, Row, Table};
use crate::lesson::forms::{Choice, Form, Text, YesNo};
use crate::lesson::{Sheet, Slip, Step, Value};
use crate::notation::names::Names;
use crate::python::tokens;
use crate::testing::solver::Budget;
use crate::testing::symbolic::contract::{Contract, loops};
use crate::testing::symbolic::invariants::{Checked, Counterexample, Outcome, Standing};
use crate::topics::shared::code::brief;
use crate::topics::shared::code::solving::{as_python, said};
use crate::topics::shared::tick;

struct Wording {
    quantity: &'static str,
    name: &'static str,
    rule: &'static str,
    prompt: &'static str,
    nudge: &'static str,
    passes: &'static str,
    /// The mistake of thinking that the check passes.
    mistake: (&'static str, &'static str),
}

const CHECKS: [Wording; 3] = [
    Wording {
        quantity: "initial",
        name: "Entry",
        rule: "It must hold when the loop is first reached.",
        prompt: "Does it hold on entry, for every input?",
        nudge: "Put in the values that the variables have just before the loop.",
        passes: "No input reaches the loop with the invariant false.",
        mistake: (
            "edge-case-missed",
            "It must hold before the first turn, for the least and the greatest inputs too.",
        ),
    },
    Wording {
        quantity: "preserved",
        name: "Preservation",
        rule: "Any turn that starts with it, and passes the loop's test, must end with it.",
        prompt: "Does every such turn keep it?",
        nudge: "Forget the earlier turns: you know only the invariant and the loop's test.",
        passes: "No turn leads from a state that meets it to one that does not.",
        mistake: (
            "only-reachable-states",
            "The turn may start in any state that meets the invariant, even one that no run reaches.",
        ),
    },
    Wording {
        quantity: "sufficient",
        name: "Exit",
        rule: "It alone must rule out a failure, in the loop and after the test turns false.",
        prompt: "Is it strong enough for that?",
        nudge: "Look for a state that meets the invariant and ends the loop, yet gives a wrong result.",
        passes: "No state that meets it leads to a failure.",
        mistake: (
            "true-but-too-weak",
            "The invariant is true, but the proof may use nothing else about the loop.",
        ),
    },
];

const ANY_VALUE: &str =
    "Parameters keep their ranges and requires, and what the loop assigns is any 32-bit integer.";

/// The result that is an invariant of the student's own.
pub fn sought(line: usize) -> String {
    format!("find_invariant.{line}")
}

/// Python about the variables of a loop.
struct Invariant;

impl Verified {
    /// Whether the file's invariants are a model answer.
    pub(super) fn can_be_sought(&self) -> bool {
        self.proof.is_some() && self.standings().iter().all(|standing| *standing == Standing::Proves)
    }

    pub(super) fn proof_sentence(&self) -> Option<String> {
        let is_whole =
            self.can_be_sought() && self.proof.as_ref().is_some_and(|proof| !proof.may_fail_outside);
        is_whole.then(|| {
            format!(
                "The checks pass, so with any number of turns it holds for {}, if the run ends and what \
                 its loops assign fits 32 bits.",
                self.allowed_inputs()
            )
        })
    }

    pub(super) fn ask_invariants(&self, sheet: &mut Sheet) {
        let Some(proof) = &self.proof else { return };
        for checked in &proof.loops {
            self.ask_standing(sheet, checked);
            if self.can_be_sought() {
                self.ask_own(sheet, checked.line);
            }
        }
        sheet.attach(&format!("{}-invariants.smt2", self.subject.domain.function), || {
            let queries = proof.loops.iter().flat_map(|checked| {
                let comment = |wording: &Wording| {
                    format!(
                        "{} of the loop on line {}: unsat means that it passes",
                        wording.name, checked.line
                    )
                };
                CHECKS
                    .iter()
                    .zip(&checked.checks)
                    .map(move |(wording, check)| (comment(wording), check.formula))
            });
            proof.terms.smtlib(&queries.collect::<Vec<_>>())
        });
    }

    fn invariant(&self, line: usize) -> &str {
        &self.contract.specification.invariants[&line]
    }

    /// Gives the id and the answer that the working goes on with.
    fn ask_check(
        &self,
        sheet: &mut Sheet,
        checked: &Checked,
        at: usize,
        broken_by: Option<&Counterexample>,
    ) -> (String, bool) {
        let (wording, line) = (&CHECKS[at], checked.line);
        let (id, invariant) = (format!("{}.{line}", wording.quantity), self.invariant(line));
        let passes = sheet.ask(&id, YesNo, broken_by.is_none(), |ask| {
            let header = self.subject.code.lines().nth(line - 1).unwrap_or("").trim().trim_end_matches(':');
            ask.label(format!("{}, line {line}", wording.name))
                .prompt(wording.prompt)
                .hint(wording.nudge)
                .hint(format!("{} {ANY_VALUE}", wording.rule))
                .hint(format!(
                    "Try to break {} at “{}”, where {}.",
                    said(invariant),
                    brief(header),
                    self.subject.ranges()
                ))
                .each(broken_by, |ask, _| ask.mistake(wording.mistake.0, true, wording.mistake.1))
        });
        sheet.usually_ask(&id);
        sheet.explain(&id, || {
            let states = broken_by.map(|found| self.states_figure(found, invariant).after(&id));
            Step::new(format!("{}, for the loop on line {line}", wording.name))
                .lead(format!("The invariant is {}. {}", said(invariant), wording.rule))
                .say(broken_by.map_or_else(
                    || format!("Yes. {}", wording.passes),
                    |found| format!("No. {}", self.story(found, invariant)),
                ))
                .figures(
                    [self.subject.figure_at(line)]
                        .into_iter()
                        .chain(states)
                        .chain([self.specification_figure().spare()]),
                )
        });
        (id, passes)
    }

    fn ask_standing(&self, sheet: &mut Sheet, checked: &Checked) {
        let (line, mut answers) = (checked.line, vec![]);
        let gap = self.proof.as_ref().and_then(|proof| proof.gap.as_ref());
        for (at, check) in checked.checks.iter().enumerate() {
            match &check.result {
                Outcome::Fails(found) => answers.push(self.ask_check(sheet, checked, at, Some(found))),
                Outcome::Passes if gap.is_none() && !(at == 2 && checked.standing == Standing::TooWeak) => {
                    answers.push(self.ask_check(sheet, checked, at, None));
                    continue;
                }
                Outcome::Passes => continue,
                Outcome::Unknown => {}
            }
            break;
        }
        let standing = match answers.iter().position(|(_, passes)| !passes) {
            Some(at) if gap.is_none() => Standing::ALL[at],
            None if answers.len() == CHECKS.len() => Standing::Proves,
            _ => checked.standing,
        };
        let id = format!("invariant.{line}");
        answers.first().into_iter().for_each(|(first, _)| sheet.work(first, || self.introduction(line)));
        sheet.ask(&id, Choice::offered(&Names::new(Standing::NAMES)), standing as usize, |ask| {
            ask.label(format!("The invariant of line {line}"))
                .prompt(format!("What is the finding for the invariant of line {line}?"))
                .hint("Go through the checks in order.")
                .hint("The first check that fails names it: not-initial, not-preserved, too-weak. If none fails, it proves.")
                .hint(format!("Check entry, preservation and exit for {}.", said(self.invariant(line))))
                .uses(answers.iter().map(|(id, _)| id))
                // The checks stop at the first that fails, so their number gives the finding.
                .discloses(answers.iter().map(|(id, _)| id))
                .each(CHECKS.get(standing as usize), |ask, wording| ask.mistake(wording.mistake.0, Standing::Proves as usize, wording.mistake.1))
        });
        sheet.usually_ask(&id);
        sheet.explain(&id, || {
            let others: Vec<String> = self.contract.specification.invariants.keys().filter(|other| **other != line).map(|other| format!("line {other}")).collect();
            let finding = match checked.standing {
                Standing::NotInitial => "It is not-initial: an induction needs a true start. Weaken it, or require more of the inputs.".into(),
                Standing::NotPreserved => "It is not-preserved. Either a turn really breaks it, or it must say more, to rule out that state.".into(),
                Standing::TooWeak if matches!(checked.checks[2].result, Outcome::Passes) => {
                    "It is too-weak: the counterexample fails in a way that the checks, with their 32-bit values, do not cover.".into()
                }
                Standing::TooWeak if self.found.counterexample.is_some() => "It is too-weak. The code really can fail, and no invariant can prove otherwise.".into(),
                Standing::TooWeak => "It is too-weak: true, but it does not say enough to give the result. Add what rules out that state, such as a bound on a counter.".into(),
                Standing::Proves if others.is_empty() && self.proof.as_ref().is_some_and(|proof| proof.may_fail_outside) => "It proves the runs that reach this loop, and says nothing of a failure before it or on another branch.".into(),
                Standing::Proves if others.is_empty() => "It proves: by induction it holds at every test, and that rules out a failure while values fit 32 bits. Whether the loop ends is not checked.".into(),
                Standing::Proves => format!("It proves its part, given the invariant of {}. Whether the loop ends is not checked.", and(others)),
                Standing::Unknown => format!("It is unknown: {}.", gap.map_or("the solver could not settle a check".into(), |gap| self.subject.gap(gap))),
            };
            let row = |(wording, (id, passes)): (&Wording, &(String, bool))| Row::new([wording.name.into(), tick(*passes).after(id)]);
            let checks = (gap.is_none() && !answers.is_empty()).then(|| Figure::new("Checks", Table::bare(CHECKS.iter().zip(&answers).map(row))));
            Step::new(format!("The invariant of line {line}"))
                .lead("Of entry, preservation and exit, the first to fail gives the finding.")
                .say(finding)
                .figures([self.subject.figure_at(line)].into_iter().chain(checks))
        });
    }

    fn introduction(&self, line: usize) -> Step {
        Step::new("An invariant in place of unrolling")
            .lead(format!("An invariant is meant to hold each time the loop on line {line} is tested. Three checks then cover any number of turns. {ANY_VALUE}"))
            .figures([self.subject.figure_at(line), self.specification_figure()])
    }

    fn judge_own(&self, line: usize, given: &str) -> Result<(), Slip> {
        let mut specification = self.contract.specification.clone();
        specification.invariants.insert(line, given.into());
        let contract = Contract::new(&self.subject.code, &self.subject.domain, specification)
            .map_err(|(_, refusal)| Slip::plain(format!("{}.", capitalise(&refusal.cause))))?;
        let proof = contract.prove(self.subject.unroll, &mut Budget::part(4, &Default::default()));
        let failed = proof.loops.iter().filter(|checked| checked.standing != Standing::Proves);
        let Some(checked) = failed.min_by_key(|checked| checked.line != line) else { return Ok(()) };
        let place = if checked.line == line {
            String::new()
        } else {
            format!("With it, the invariant of line {} no longer works. ", checked.line)
        };
        Err(match checked.checks.get(checked.standing as usize).map(|check| &check.result) {
            Some(Outcome::Fails(found)) => Slip::named(
                checked.standing.name(),
                place + &self.story(found, &contract.specification.invariants[&checked.line]),
            ),
            _ => Slip::undecided("The solver cannot decide that. Try a simpler invariant."),
        })
    }

    fn ask_own(&self, sheet: &mut Sheet, line: usize) {
        let (id, model) = (sought(line), self.invariant(line));
        sheet.ask(&id, Invariant, model.into(), |ask| {
            let mentioned = tokens(model).into_iter().map(|token| &model[token.span]);
            let locals = loops(&self.subject.module).into_iter().find(|(at, _)| *at == line);
            let names: indexmap::IndexSet<&str> = mentioned
                .filter(|name| locals.is_some_and(|(_, it)| it.locals.iter().any(|local| local == name)))
                .collect();
            ask.label(format!("An invariant for line {line}"))
                .prompt(format!("Give an invariant for the loop on line {line} that proves the claim."))
                .hint("Write down the variables at each test of a short run, and look for what stays true.")
                .hint("Say how far the loop has got, and how much of the result is done by then.")
                .hint(format!("One that works relates {}.", and(names)))
                .given()
                .accept(move |given| if given == model { Ok(()) } else { self.judge_own(line, given) })
        });
        sheet.explain(&id, || {
            Step::new(format!("An invariant for line {line}"))
                .lead(format!(
                    "It must hold on entry, be kept by a turn, and rule out a failure. {ANY_VALUE}"
                ))
                .figures([self.subject.figure_at(line), self.specification_figure()])
        });
    }
}

impl Form for Invariant {
    type Answer = String;

    fn wanted(&self) -> String {
        "a condition on the variables, in Python".into()
    }

    fn read(&self, text: &str) -> Result<String, String> {
        Text("").read(&as_python(crate::base::words::unquoted(text.trim())))
    }

    fn write(&self, answer: &String) -> String {
        answer.clone()
    }

    fn value(&self, answer: &String) -> Value {
        Value::Text(answer.clone())
    }

    fn spoil(&self, _: &String) -> Option<String> {
        None
    }
}
