//! One round after another: the clause to negate, the input that the solver gives, and its path.

use super::Concolic;
use super::figures::{Moment, clause_text, clauses};
use crate::base::words::{capitalise, chain, count, join};
use crate::base::work::Progress;
use crate::lesson::{Sheet, Slip, Step};
use crate::testing::domain::Argument;
use crate::testing::solver::Budget;
use crate::testing::symbolic::concolic::{Attempt, Exploration, Side};
use crate::testing::symbolic::{Clause, Gap, Origin};
use crate::topics::shared::code::brief;
use crate::topics::shared::code::solving::{Misreading, TOO_LONG, conjunction, said};
use crate::topics::shared::code::variables::Input;
use std::sync::Arc;

/// Later rounds are summarised.
pub const MOST_NARRATED: usize = 12;
const MOST_ASKED: usize = 4;
const MOST_DEAD_ENDS_TOLD: usize = 4;
/// Nobody writes more clauses by hand. Such a condition has no usual mistakes, and a late round's is left out.
const MOST_CLAUSES: usize = 100;

pub fn id(quantity: &str, round: usize) -> String {
    format!("{quantity}.{}", round + 1)
}

/// Clauses, each with the side that is meant.
type Conjuncts<'a> = Vec<(&'a Clause, bool)>;

fn written(found: &Exploration, conjuncts: &[(&Clause, bool)]) -> Option<String> {
    let texts: Option<indexmap::IndexSet<String>> =
        conjuncts.iter().map(|(clause, holds)| clause_text(found, clause, *holds)).collect();
    texts.map(conjunction)
}

fn query<'a>(found: &'a Exploration, attempt: &Attempt) -> Conjuncts<'a> {
    let way = found.way_to(Some(attempt.edge)).into_iter().filter(|(fork, _)| !found.is_silent(*fork));
    way.map(|(fork, side)| (&found.forks[fork].clause, side)).collect()
}

fn path(found: &Exploration, round: usize) -> Conjuncts<'_> {
    clauses(found, &found.rounds[round]).map(|(clause, _)| (clause, clause.holds)).collect()
}

/// A question about the last round tells how many paths there are.
fn disclosed(found: &Exploration, round: usize) -> Option<&'static str> {
    (round > 0 && round + 1 == found.rounds.len()).then_some("path_count")
}

fn examples(found: &Exploration) -> Vec<&[Argument]> {
    found.rounds.iter().take(MOST_NARRATED).map(|round| &round.input[..]).collect()
}

fn misreadings<const N: usize>(
    found: &Exploration,
    wrong: [(&'static str, Conjuncts, &'static str); N],
) -> Vec<Misreading> {
    wrong
        .into_iter()
        .filter(|(_, conjuncts, _)| conjuncts.len() <= MOST_CLAUSES)
        .filter_map(|(id, conjuncts, feedback)| Some((id, written(found, &conjuncts)?, feedback)))
        .collect()
}

impl Concolic {
    /// Gives the exploration as the student's own inputs lead it, and the input of each round.
    pub(super) fn ask_rounds(&self, sheet: &mut Sheet) -> (Arc<Exploration>, Vec<Vec<Argument>>) {
        let (mut found, mut inputs) = (self.found.clone(), vec![self.start().to_vec()]);
        self.ask_path(sheet, &found, 0, 0, &inputs[0]);
        for round in 1..self.found.rounds.len() {
            let attempt = found.attempts.iter().position(|attempt| attempt.result == Side::Round(round));
            let Some(attempt) = attempt.filter(|_| round < MOST_NARRATED) else {
                inputs.push(found.rounds[round].input.clone());
                self.ask_path(sheet, &found, round, round, &inputs[round]);
                continue;
            };
            self.ask_query(sheet, &found, round, attempt);
            inputs.push(self.ask_input(sheet, &found, round, attempt));
            let mut taken = round;
            if inputs[round] != found.rounds[round].input {
                let other = self.setup.explore(&inputs, &mut Budget::part(10, &Progress::default()));
                if other.rounds.len() == found.rounds.len()
                    && other.rounds.iter().zip(&inputs).all(|(round, input)| round.input == *input)
                {
                    found = Arc::new(other);
                }
                taken = found.round_of(&inputs[round], &self.setup.trace(&inputs[round])).unwrap_or(round);
            }
            self.ask_path(sheet, &found, round, taken, &inputs[round]);
        }
        (found, inputs)
    }

    /// `taken` is the round whose path the input takes, which is another after a wrong input.
    fn ask_path(
        &self,
        sheet: &mut Sheet,
        found: &Exploration,
        round: usize,
        taken: usize,
        input: &[Argument],
    ) {
        let (own, run, conjuncts) = (id("path_condition", round), &found.rounds[taken], path(found, taken));
        let text = match run.is_joined {
            _ if round >= MOST_NARRATED && conjuncts.len() > MOST_CLAUSES => None,
            true => found.formulas.terms.python(run.condition),
            false => written(found, &conjuncts),
        };
        let Some(text) = text else {
            return sheet
                .omit_results([own], "A path condition that is too long to read is left out.".into());
        };
        let (call, is_narrated) = (self.subject.call(input), round < MOST_NARRATED);
        let outcomes = || {
            let each =
                conjuncts.iter().map(|(clause, holds)| format!("{} is {holds}", brief(&self.source(clause))));
            said(&chain(each, "; "))
        };
        sheet.ask(&own, self.subject.condition(), text.clone(), |ask| {
            let is_decision = |(clause, _): &&(&Clause, bool)| matches!(clause.origin, Origin::Decision { .. });
            let wrong = [
                ("false-not-negated", conjuncts.iter().map(|pair| (pair.0, pair.1 || is_decision(&pair))).collect(), "A decision that came out false adds its negation."),
                ("false-left-out", conjuncts.iter().copied().filter(|(_, holds)| *holds).collect(), "A decision that came out false adds a clause too: its negation."),
                ("last-clause-only", conjuncts.last().copied().into_iter().collect(), "That is only the last clause. A path needs all of them."),
            ];
            let wrong = if is_narrated { misreadings(found, wrong) } else { vec![] };
            let ask = ask
                .label(format!("Path condition of round {}", round + 1))
                .prompt(format!("What is the path condition of {call}?"))
                .hint("Follow the run, and note how each decision comes out.")
                .hint("Join with `and` each decision that was true and the negation of each that was false, all in terms of the inputs.")
                .hint(if conjuncts.is_empty() { "No decision depends on the input.".into() } else { format!("In this run {}.", outcomes()) })
                .discloses(disclosed(found, round))
                .uses((is_narrated && round > 0).then(|| id("input", round)));
            self.subject.accept_equivalents(ask, &found.formulas, (run.condition, text.clone()), examples(found), wrong)
        });
        if !is_narrated {
            return;
        }
        let attempts = found.attempts.iter().take_while(|attempt| attempt.after <= round).count();
        let is_new = round == 0
            || found.forks.iter().enumerate().any(|(at, fork)| fork.round == round && !found.is_silent(at));
        if round < MOST_ASKED && is_new {
            sheet.usually_ask(&own);
        }
        sheet.explain(&own, || {
            let ending = if run.run.outcome.starts_with("raises") { brief(&run.run.outcome) } else { format!("gives {}", brief(&run.run.outcome)) };
            let remark = match run.gaps.first() {
                Some(Gap::Lost(line, what)) => {
                    format!("The solver cannot follow {what} on line {line}, so the value is made concrete. Paths that depend on it may be missed.")
                }
                Some(gap) => format!("{}, so the condition stops there.", capitalise(&self.subject.gap(gap))),
                None if round == 0 => "Each decision adds a clause, written in terms of the inputs. Every input that meets them all takes this path.".into(),
                None if is_new => "Past the negated clause the run meets new decisions, and the tree grows.".into(),
                None => "The run meets no new decision, so its condition is what the solver was given.".into(),
            };
            let (now, end) = (Moment { rounds: round + 1, attempts }, run.clauses.last().and_then(|(clause, fork)| Some(((*fork)?, clause.holds))));
            Step::new(format!("Round {}: run", round + 1))
                .lead(format!("Run {call}, with the inputs as symbols alongside."))
                .say(format!("It {ending}. {remark}"))
                .figure(self.run_figure(found, taken))
                .figures(self.tree(found, now, end))
                .figure(self.table(found, now, None).spare())
        });
    }

    fn ask_query(&self, sheet: &mut Sheet, found: &Exploration, round: usize, index: usize) {
        let (own, attempt) = (id("query", round), &found.attempts[index]);
        let (conjuncts, seen) = (query(found, attempt), path(found, round - 1));
        let (Some(text), Some((&(negated, side), kept))) =
            (written(found, &conjuncts), conjuncts.split_last())
        else {
            return;
        };
        let shown = |holds| said(clause_text(found, negated, holds).as_deref().unwrap_or(TOO_LONG));
        sheet.ask(&own, self.subject.condition(), text.clone(), |ask| {
            let flipped = |at: usize| {
                seen.iter()
                    .enumerate()
                    .map(|(place, &(clause, holds))| (clause, holds != (place == at)))
                    .collect()
            };
            let wrong = [
                ("not-negated", seen.clone(), "That is the path just run. One clause must be negated."),
                (
                    "already-tried",
                    flipped(seen.len().wrapping_sub(1)),
                    "The other side of the last clause has been tried. Go back to one that has not.",
                ),
                (
                    "later-clauses-kept",
                    flipped(kept.len()),
                    "Drop the clauses after the negated one: they belong to the old path.",
                ),
                (
                    "prefix-dropped",
                    vec![(negated, side)],
                    "Keep the clauses before it, or the input may never get there.",
                ),
                (
                    "all-negated",
                    seen.iter().map(|&(clause, holds)| (clause, !holds)).collect(),
                    "Only one clause is negated.",
                ),
            ];
            let ask = ask
                .label(format!("Query for round {}", round + 1))
                .prompt(format!("Which formula does the solver get for round {}?", round + 1))
                .hint("Find the deepest fork on the last path whose other side is still open.")
                .hint("Keep the clauses before it, negate it, and drop those after it.")
                .hint(format!("Keep {}, and negate {}.", count(kept.len(), "clause"), shown(!side)))
                .discloses(disclosed(found, round))
                .uses([id("path_condition", round - 1)]);
            self.subject.accept_equivalents(
                ask,
                &found.formulas,
                (attempt.query, text.clone()),
                examples(found),
                misreadings(found, wrong),
            )
        });
        self.tell_dead_ends(sheet, found, &own, round);
        if round < MOST_ASKED {
            sheet.usually_ask(&own);
        }
        sheet.explain(&own, || {
            let now = Moment { rounds: round, attempts: index };
            let before = if kept.is_empty() {
                "Nothing comes before it"
            } else {
                "The clauses before it stay, so that the run gets there"
            };
            Step::new(format!("Round {}: negate", round + 1))
                .lead("Negate the last clause whose other side has not been tried.")
                .say(format!("That is the one from line {}, {}. {before}.", negated.line, shown(!side)))
                .figure(self.table(found, now, None))
                .figures(self.tree(found, now, None))
                .figure(self.subject.figure_at(0).spare())
        });
    }

    /// The negations after this many rounds that led to no run, as steps towards the result `own`.
    pub(super) fn tell_dead_ends(&self, sheet: &mut Sheet, found: &Exploration, own: &str, rounds: usize) {
        let is_dead_end = |(_, it): &(usize, &Attempt)| {
            it.after == rounds && !matches!(it.result, Side::Round(_)) && !found.is_silent(it.edge.0)
        };
        for (index, attempt) in
            found.attempts.iter().enumerate().filter(is_dead_end).take(MOST_DEAD_ENDS_TOLD)
        {
            sheet.work(own, || {
                let (heading, finding) = match attempt.result {
                    Side::Infeasible => ("An infeasible path", "The solver shows that no input in the ranges meets this. The path is in the code, but nothing can take it.".into()),
                    Side::Cut => ("A path beyond the bound", format!("Some input meets this, but would take more than {}, so it is not followed.", count(self.subject.unroll, "turn"))),
                    _ => ("A path left open", "The solver finds no answer within its budget, so nothing is known of this path.".into()),
                };
                let now = Moment { rounds, attempts: index + 1 };
                Step::new(heading)
                    .lead(format!("The last clause not yet tried is from line {}. Negating it gives:", found.forks[attempt.edge.0].clause.line))
                    .formula(said(written(found, &query(found, attempt)).as_deref().unwrap_or(TOO_LONG)))
                    .say(finding)
                    .figures(self.tree(found, now, Some(attempt.edge)))
                    .figure(self.table(found, now, Some(attempt.edge.0)).spare())
            });
        }
    }

    fn ask_input(&self, sheet: &mut Sheet, found: &Exploration, round: usize, index: usize) -> Vec<Argument> {
        let (own, attempt, domain) = (id("input", round), &found.attempts[index], &self.subject.domain);
        let conjuncts = query(found, attempt);
        let text = said(written(found, &conjuncts).as_deref().unwrap_or(TOO_LONG));
        let rule = |given: &Vec<Argument>| {
            self.subject.in_range(given)?;
            let (taken, call) = (found.round_of(given, &self.setup.trace(given)), self.subject.call(given));
            let takes_edge = |taken: usize| {
                found.rounds[taken]
                    .clauses
                    .iter()
                    .any(|(clause, fork)| fork.map(|fork| (fork, clause.holds)) == Some(attempt.edge))
            };
            match taken {
                Some(taken) if taken == round || takes_edge(taken) => return Ok(()),
                Some(taken) if taken < round => {
                    return Err(Slip::named(
                        "same-path",
                        format!("{call} takes the path of round {} again.", taken + 1),
                    ));
                }
                _ => {}
            }
            match conjuncts.iter().find(|(clause, holds)| found.formulas.holds(clause.term, given) != *holds)
            {
                Some((clause, holds)) => Err(Slip::plain(format!(
                    "In {call}, {} on line {} is {}, and should be {holds}.",
                    brief(&self.source(clause)),
                    clause.line,
                    !holds
                ))),
                None if found.formulas.holds(attempt.query, given) => Ok(()),
                None => Err(Slip::plain(format!("{call} does not get that far."))),
            }
        };
        let input = sheet.ask(&own, Input(domain.clone()), found.rounds[round].input.clone(), |ask| {
            let clauses = conjuncts.iter().filter_map(|(clause, holds)| clause_text(found, clause, *holds));
            ask.label(format!("Input of round {}", round + 1))
                .prompt(format!("Give an input that meets the formula for round {}.", round + 1))
                .hint("Any input that makes every clause true will do.")
                .hint(format!(
                    "Start with the equations, then fit the rest. Remember that {}.",
                    self.subject.ranges()
                ))
                .hint(format!("All of these must hold: {}.", said(&join(clauses, "; "))))
                .uses([id("query", round), id("path_condition", round - 1)])
                .echoes([id("query", round)])
                .discloses(disclosed(found, round))
                .example("same-path", Some(found.rounds[round - 1].input.clone()))
                .admit(|given| domain.check(given).is_ok())
                .accept(rule)
        });
        if round < MOST_ASKED {
            sheet.usually_ask(&own);
        }
        sheet.explain(&own, || {
            let now = Moment { rounds: round, attempts: index + 1 };
            Step::new(format!("Round {}: solve", round + 1))
                .lead(format!("The solver looks for an input that meets {text}."))
                .say("Any solution will do: it reaches the same side of the fork.")
                .figure(self.table(found, now, Some(attempt.edge.0)))
                .figures(self.tree(found, now, Some(attempt.edge)))
        });
        input
    }
}
