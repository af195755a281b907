//! What the rounds come to: how many paths, an input for each, their outcomes, and whether that is all.

use super::Concolic;
use super::figures::Moment;
use super::outcomes::Outcomes;
use super::rounds::{MOST_NARRATED, id};
use crate::base::ratio::whole;
use crate::base::words::{and, count};
use crate::lesson::figure::{Cell, Figure, Row, Table};
use crate::lesson::forms::{Number, YesNo};
use crate::lesson::{OTHER_CONVENTION, Sheet, Slip, Step};
use crate::testing::domain::Argument;
use crate::testing::solver::Budget;
use crate::testing::symbolic::Gap;
use crate::testing::symbolic::concolic::{Exploration, Setup, Side};
use crate::topics::shared::code::brief;
use crate::topics::shared::code::solving::said;
use crate::topics::shared::code::variables::Inputs;
use crate::topics::shared::first_rows;
use std::collections::BTreeSet;

impl Concolic {
    pub(super) fn sum_up(&self, sheet: &mut Sheet, found: &Exploration, inputs: Vec<Vec<Argument>>) {
        let end = Moment { rounds: found.rounds.len(), attempts: found.attempts.len() };
        self.ask_count(sheet, found, end);
        let inputs = self.ask_inputs(sheet, found, inputs);
        self.ask_outcomes(sheet, found, &inputs);
        self.ask_complete(sheet, found, end);
        sheet.close(|| {
            let claim = match found.gaps.is_empty() {
                true => format!(
                    "These {} cover every feasible path, where {}.",
                    count(end.rounds, "input"),
                    self.subject.ranges()
                ),
                false => {
                    "This search is incomplete: the paths that it found are real, but there may be more."
                        .into()
                }
            };
            Step::new("What to remember")
                .point("Each round negates the last clause not yet tried, and keeps those before it.")
                .point("An unsatisfiable formula is an infeasible path. It costs no run.")
                .point(claim)
                .figure(self.table(found, end, None))
                .figures(self.tree(found, end, None).map(Figure::spare))
        });
        sheet.attach(&format!("{}-queries.smt2", self.subject.domain.function), || {
            let queries =
                found.attempts.iter().filter(|attempt| !found.is_silent(attempt.edge.0)).map(|attempt| {
                    let line = found.forks[attempt.edge.0].clause.line;
                    (
                        format!("After round {}, with the clause from line {line} negated", attempt.after),
                        attempt.query,
                    )
                });
            found.formulas.terms.smtlib(&queries.collect::<Vec<_>>())
        });
    }

    /// How many paths the other convention gives, where that is quickly known.
    fn other_count(&self) -> Option<usize> {
        *self.other_count.get_or_init(|| {
            self.subject.module.decisions.iter().find(|decision| decision.conditions.len() > 1)?;
            let other = Setup { splits_conditions: !self.setup.splits_conditions, ..self.setup.clone() };
            let found = other.explore(&[self.start().to_vec()], &mut Budget::part(50, &Default::default()));
            (!found.gaps.contains(&Gap::Spent)).then_some(found.rounds.len())
        })
    }

    fn ask_count(&self, sheet: &mut Sheet, found: &Exploration, end: Moment) {
        let infeasible = found
            .attempts
            .iter()
            .filter(|it| it.result == Side::Infeasible && !found.is_silent(it.edge.0))
            .count();
        let (own, other) = if self.setup.splits_conditions {
            ("each condition", "whole decisions")
        } else {
            ("a whole decision", "single conditions")
        };
        sheet.ask("path_count", Number::Count, whole(end.rounds), |ask| {
            let outcomes: BTreeSet<_> = found.rounds.iter().map(|round| &round.run.outcome).collect();
            ask.label("Feasible paths")
                .prompt(format!("How many feasible paths does the search find, with {own} as one clause?"))
                .hint("Each round runs a path that no earlier round ran.")
                .hint("Count the leaves of the execution tree that have a run, and leave out the infeasible ones.")
                .hint(format!("Of {} ends of the tree, {infeasible} cannot be reached.", end.rounds + infeasible))
                .uses((0..end.rounds.min(MOST_NARRATED)).map(|round| id("path_condition", round)))
                .each(self.other_count(), |ask, paths| {
                    ask.mistake(OTHER_CONVENTION, whole(paths), format!("That is the count with {other} as clauses. Here {own} is one."))
                })
                .mistake("infeasible-counted", whole(end.rounds + infeasible), "That counts paths that no input can take.")
                .mistake("outcomes-counted", whole(outcomes.len()), "That counts outcomes. Different paths can end alike.")
        });
        if end.rounds <= MOST_NARRATED {
            self.tell_dead_ends(sheet, found, "path_count", end.rounds);
        }
        sheet.usually_ask("path_count");
        sheet.explain("path_count", || {
            let lead = match end.rounds.checked_sub(MOST_NARRATED) {
                Some(1..) => "The later rounds go the same way, until the search stops.",
                _ if found.gaps.contains(&Gap::Spent) => "The search goes on for as long as the solver can.",
                _ => "The search stops when no clause is left to negate.",
            };
            let dead = if infeasible == 0 {
                String::new()
            } else {
                format!(
                    " The code has {} besides, which no input takes.",
                    count(infeasible, "infeasible path")
                )
            };
            Step::new("The paths")
                .lead(lead)
                .say(format!(
                    "It has run {}, one for each path{}.{dead}",
                    count(end.rounds, "input"),
                    if found.gaps.is_empty() { "" } else { " found" }
                ))
                .figure(
                    self.tree(found, end, None)
                        .unwrap_or_else(|| self.table(found, end, None))
                        .after("path_count"),
                )
                .figure(self.subject.figure_at(0).spare())
        });
    }

    fn ask_inputs(
        &self,
        sheet: &mut Sheet,
        found: &Exploration,
        model: Vec<Vec<Argument>>,
    ) -> Vec<Vec<Argument>> {
        let domain = &self.subject.domain;
        let is_in_range =
            |given: &Vec<Vec<Argument>>| given.iter().try_for_each(|input| self.subject.in_range(input));
        let rule = |given: &Vec<Vec<Argument>>| {
            is_in_range(given)?;
            let known = |input: &Vec<Argument>| found.rounds.iter().position(|round| round.input == *input);
            let taken: Vec<_> = given
                .iter()
                .map(|input| known(input).or_else(|| found.round_of(input, &self.setup.trace(input))))
                .collect();
            let missed = (0..found.rounds.len()).filter(|round| !taken.contains(&Some(*round))).count();
            let twins = (0..taken.len()).find_map(|at| {
                Some((taken[..at].iter().position(|other| other.is_some() && *other == taken[at])?, at))
            });
            match twins {
                _ if missed == 0 => Ok(()),
                Some((first, second)) => {
                    let [first, second] = [first, second].map(|at| self.subject.call(&given[at]));
                    Err(Slip::named(
                        "same-path",
                        format!("{first} and {second} take the same path, and another path has no input."),
                    ))
                }
                None => Err(Slip::plain(format!(
                    "That leaves {} without an input.",
                    count(missed, "feasible path")
                ))),
            }
        };
        let inputs = sheet.ask("inputs", Inputs(domain.clone()), model, |ask| {
            ask.label("An input for each path")
                .prompt("Give one input for each feasible path.")
                .hint("Every round of the search supplies one.")
                .hint("Solve each path condition in turn.")
                .hint(format!(
                    "There are {}, and {} takes the first.",
                    count(found.rounds.len(), "path"),
                    self.subject.call(self.start())
                ))
                .uses(["path_count"])
                .admit(|given| is_in_range(given).is_ok())
                .accept(rule)
        });
        sheet.explain("inputs", || {
            let row = |input: &Vec<Argument>| {
                Row::new([
                    self.subject.call(input).into(),
                    Cell::from(brief(&self.outcome(found, input))).after("outcomes"),
                ])
            };
            Step::new("The test suite")
                .lead("The inputs of all the rounds are a test suite.")
                .figure(
                    Figure::new("Tests", Table::new(["call", "outcome"], first_rows(inputs.iter().map(row))))
                        .after("inputs"),
                )
                .figure(self.subject.figure_at(0))
        });
        inputs
    }

    fn outcome(&self, found: &Exploration, input: &[Argument]) -> String {
        let known = found.rounds.iter().find(|round| round.input == input);
        known.map_or_else(|| self.setup.trace(input).outcome, |round| round.run.outcome.clone())
    }

    fn ask_outcomes(&self, sheet: &mut Sheet, found: &Exploration, inputs: &[Vec<Argument>]) {
        let model: BTreeSet<String> = inputs.iter().map(|input| self.outcome(found, input)).collect();
        sheet.ask("outcomes", Outcomes, model.clone(), |ask| {
            let returned = model.iter().filter(|outcome| !outcome.starts_with("raises")).cloned().collect();
            ask.label("Outcomes")
                .prompt("Which outcomes do these inputs give?")
                .hint("Run each input to its end.")
                .hint("An outcome is the value returned, or `raises` and the exception. Name each once.")
                .hint(format!("Run {}.", said(&and(inputs.iter().map(|input| self.subject.call(input))))))
                .uses(["inputs"])
                .each(Some(returned).filter(|it: &BTreeSet<_>| !it.is_empty()), |ask, returned| {
                    ask.mistake("exception-left-out", returned, "An exception is an outcome too.")
                })
        });
        sheet.explain("outcomes", || {
            Step::new("The outcomes")
                .lead("Each input has been run, so these outcomes are facts and not predictions.")
                .figure(self.subject.figure_at(0))
        });
    }

    fn ask_complete(&self, sheet: &mut Sheet, found: &Exploration, end: Moment) {
        let reasons = said(&and(found.gaps.iter().take(2).map(|gap| self.subject.gap(gap))));
        let is_complete = found.gaps.is_empty();
        sheet.ask("complete", YesNo, is_complete, |ask| {
            let (mistake, feedback) = match found.gaps.first() {
                None => ("infeasible-as-gap", "Neither an infeasible path nor the ranges of the inputs make a search incomplete."),
                Some(Gap::Cut(_)) => ("bound-forgotten", "Paths with more turns than the bound were never run."),
                Some(_) => ("solver-trusted", "Where the solver cannot follow, it cannot say that no other path exists."),
            };
            ask.label("Completeness")
                .prompt("Is it certain that no feasible path has been missed?")
                .hint("Look for an end of the tree that is neither a run nor infeasible.")
                .hint("A search is complete unless a loop was cut at the bound, or the solver could not follow.")
                .hint(format!("The bound is {}, and the solver follows integers, truth values and lists.", count(self.subject.unroll, "turn")))
                .uses(["path_count"])
                .mistake(mistake, !is_complete, feedback)
        });
        sheet.usually_ask("complete");
        sheet.explain("complete", || {
            let finding = match is_complete {
                true => "Yes. Every side of every fork was either run or shown to be infeasible.".into(),
                false => format!("No: {reasons}."),
            };
            Step::new("Is that all?")
                .lead("A search can stop without having seen everything.")
                .say(finding)
                .figures([self.subject.figure_at(0)].into_iter().chain(self.tree(found, end, None)))
        });
    }
}
