//! Loop invariants: the three checks, and a state that breaks one.

use super::Verified;
use crate::base::words::{and, capitalise, join};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Choice, Form, Text, YesNo};
use crate::lesson::{Sheet, Slip, Step, Value};
use crate::notation::names::Names;
use crate::python::tokens;
use crate::testing::solver::Budget;
use crate::testing::symbolic::contract::Contract;
use crate::testing::symbolic::formulas::as_python;
use crate::testing::symbolic::invariants::{Checked, Consequence, Counterexample, Outcome, Standing, State};
use crate::topics::shared::code::brief;
use crate::topics::shared::code::solving::said;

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

    /// Of the extra names, only those that the invariant uses.
    fn relevant<'s>(&self, state: &'s State, invariant: &str) -> Vec<&'s (String, String)> {
        let uses = |name: &str| tokens(invariant).into_iter().any(|token| invariant[token.span] == *name);
        let is_relevant = |name: &str| match name.strip_prefix("old_") {
            Some(parameter) => uses(name) || invariant.contains(&format!("old({parameter})")),
            None => name != "turns" || uses(name),
        };
        state.iter().filter(|(name, _)| is_relevant(name)).collect()
    }

    fn story(&self, found: &Counterexample, invariant: &str) -> String {
        let state = |state: &State| {
            said(&join(
                self.relevant(state, invariant).iter().map(|(name, value)| format!("{name} = {value}")),
                ", ",
            ))
        };
        match (&found.holding, &found.broken, &found.consequence) {
            (Some(before), Some(after), _) => format!(
                "It holds for {}, but a turn leads to {}, where it does not.",
                state(before),
                state(after)
            ),
            (None, Some(arrival), _) if self.contract.specification.invariants.len() > 1 => format!(
                "Going by the code and the other invariants, the loop can start with {}, where it does not hold.",
                state(arrival)
            ),
            (None, Some(arrival), _) => format!(
                "{} can reach the loop with {}, where it does not hold.",
                self.subject.call(&found.input),
                state(arrival)
            ),
            (holding, _, consequence) => {
                let consequence = match consequence {
                    Some(Consequence::Breach(breach)) => self.breach(breach),
                    Some(Consequence::Outer(line)) => format!("breaks the invariant of line {line}"),
                    None => "fails".into(),
                };
                format!(
                    "It holds for {}, yet from there the code {consequence}.",
                    holding.as_ref().map_or("some state".into(), state)
                )
            }
        }
    }

    fn states_figure(&self, found: &Counterexample, invariant: &str) -> Figure {
        let columns = [
            (&found.holding, "at the test", true),
            (&found.broken, if found.holding.is_some() { "after the turn" } else { "on entry" }, false),
        ];
        let columns: Vec<_> = columns
            .into_iter()
            .filter_map(|(state, heading, holds)| {
                Some((self.relevant(state.as_ref()?, invariant), heading, holds))
            })
            .collect();
        let row = |(name, _): &&(String, String)| {
            let values = columns
                .iter()
                .map(|(state, ..)| state.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value));
            let values: Vec<&str> = values.collect();
            let cell = |value: &&str| {
                Cell::new(brief(value), if *value == values[0] { Role::Plain } else { Role::New })
            };
            Row::new(std::iter::once(name.into()).chain(values.iter().map(cell)))
        };
        let mut table = Table::new(
            std::iter::once("").chain(columns.iter().map(|(_, heading, _)| *heading)),
            columns.last().into_iter().flat_map(|(state, ..)| state).map(row),
        );
        let ticks = columns.iter().map(|(.., holds)| crate::topics::shared::tick(*holds));
        table.footer.push(Row::new(std::iter::once("invariant".into()).chain(ticks)));
        Figure::new("Counterexample", table)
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
                Standing::Unknown => format!("It is unknown: {}.", gap.map_or("the solver's budget ran out".into(), |gap| self.subject.gap(gap))),
            };
            let row = |(wording, (id, passes)): (&Wording, &(String, bool))| Row::new([wording.name.into(), crate::topics::shared::tick(*passes).after(id)]);
            let checks = (gap.is_none() && !answers.is_empty()).then(|| Figure::new("Checks", Table::bare(CHECKS.iter().zip(&answers).map(row))));
            Step::new(format!("The invariant of line {line}"))
                .lead("The first check that fails gives the finding.")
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
            let locals = crate::testing::symbolic::contract::loops(&self.subject.module)
                .into_iter()
                .find(|(at, _)| *at == line);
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
        Text("").read(&as_python(text))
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
