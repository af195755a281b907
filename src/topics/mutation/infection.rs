//! Execution, infection and propagation: `pie` and `weakly_killed_by`, beside the original's run.

use super::Mutation;
use crate::base::words::{self, agree, count, join};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Choice, Members};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::notation::names::Names;
use crate::testing::mutation::Effect;
use crate::testing::mutation::story::{Act, Moment, Stories};
use crate::topics::shared::code::{brief, tests_table};
use crate::topics::shared::kills::ending;
use crate::topics::shared::{MOST_SHOWN, tick};

const STAGES: [&str; 4] = ["not-reached", "reached", "infected", "propagated"];
const NOT_REACHED: usize = 0;
const REACHED: usize = 1;
const INFECTED: usize = 2;
const PROPAGATED: usize = 3;
/// Pairs of a mutant and a test that get a `pie` result, and those that get steps too.
const MOST_PAIRS: usize = 50_000;
const MOST_NARRATED: usize = 600;
/// The bytes of code that narrating them may parse.
const MOST_BYTES_NARRATED: usize = 2_000_000;
const MOST_CHARACTERS: usize = 26;

fn stage(effect: &Effect) -> Option<usize> {
    match effect {
        Effect::NotReached => Some(NOT_REACHED),
        Effect::Reached => Some(REACHED),
        Effect::Infected => Some(INFECTED),
        Effect::Killed(_) => Some(PROPAGATED),
        Effect::Unnoticed | Effect::Refused => None,
    }
}

impl Mutation {
    fn pie_id(&self, mutant: usize, test: usize) -> String {
        format!("{}.{}", self.kills.id("pie", mutant), self.kills.tests[test])
    }

    /// The mutant and test that teach the most: a wrong state that never shows, if there is one.
    fn featured(&self) -> Option<(usize, usize)> {
        let worked = self
            .kills
            .worked
            .iter()
            .filter(|&&mutant| !self.kills.trials[mutant].effects.contains(&Effect::Unnoticed));
        let pairs = worked.flat_map(|&mutant| (0..self.kills.tests.len()).map(move |test| (mutant, test)));
        pairs.min_by_key(|&(mutant, test)| {
            let stage = stage(&self.kills.trials[mutant].effects[test]);
            [INFECTED, REACHED, PROPAGATED, NOT_REACHED].into_iter().position(|it| Some(it) == stage)
        })
    }

    pub(super) fn ask_infection(&self, sheet: &mut Sheet) {
        let (kills, featured) = (&self.kills, self.featured());
        let stages = Names::new(STAGES).with_aliases([("not reached".to_string(), 0)]);
        let (tests, form) = (kills.tests.len(), Choice::offered(&stages));
        let narrated = MOST_NARRATED.min(MOST_BYTES_NARRATED / self.code.text.len());
        for (mutant, trial) in kills.trials.iter().enumerate() {
            let is_featured = featured.is_some_and(|(own, _)| own == mutant);
            if mutant * tests >= MOST_PAIRS && !is_featured {
                let reason = format!(
                    "Only the first {} have `pie` results.",
                    count(MOST_PAIRS.div_ceil(tests), "mutant")
                );
                sheet.omit_results([kills.id("pie", mutant)], reason);
            } else {
                for (test, stage) in
                    trial.effects.iter().enumerate().filter_map(|(test, it)| Some((test, stage(it)?)))
                {
                    self.ask_stage(sheet, form.clone(), mutant, test, stage);
                    if sheet.narrates()
                        && (featured == Some((mutant, test)) || mutant * tests + test < narrated)
                    {
                        self.narrate(sheet, mutant, test, stage);
                    }
                }
            }
            if let Some((_, test)) = featured.filter(|_| is_featured) {
                sheet.usually_ask(&self.pie_id(mutant, test));
                sheet.usually_ask(&kills.id("weakly_killed_by", mutant));
            }
            self.ask_weak_killers(sheet, mutant, is_featured);
        }
    }

    fn ask_stage(&self, sheet: &mut Sheet, form: Choice, mutant: usize, test: usize, stage: usize) {
        let (name, test_name) = (&self.kills.names[mutant], &self.kills.tests[test]);
        sheet.ask(&self.pie_id(mutant, test), form, stage, |q| {
            let slips = match stage {
                NOT_REACHED => vec![(
                    "never-runs",
                    REACHED,
                    "Follow the decisions: the changed line does not run in this test.",
                )],
                REACHED => vec![
                    (
                        "reached-not-infected",
                        INFECTED,
                        "The code differs, but with these values it does just what the original does.",
                    ),
                    (
                        "no-effect-not-unreached",
                        NOT_REACHED,
                        "The changed line has no effect here, but it does run.",
                    ),
                ],
                INFECTED => vec![
                    (
                        "judged-by-outcome",
                        REACHED,
                        "The outcome is right, but look at the state just after the changed line.",
                    ),
                    (
                        "infected-not-propagated",
                        PROPAGATED,
                        "The state goes wrong, but the outcome comes out the same.",
                    ),
                ],
                _ => vec![(
                    "stopped-early",
                    INFECTED,
                    "The state is infected, and it goes further: compare the outcomes.",
                )],
            };
            let facts = match stage {
                NOT_REACHED => format!("{test_name} never runs line {}.", self.kills.mutants[mutant].line),
                REACHED => "After the changed statement, both versions always have the same state.".into(),
                _ => format!("The states come to differ. {}", self.outcomes(mutant, test)),
            };
            q.label(format!("How far {name} gets in {test_name}"))
                .prompt(format!("How far does the change in {name} get in {test_name}?"))
                .detail()
                .hint("Run both versions side by side, and stop after the changed statement.")
                .hint("Does it run? Is a variable or a decision then different? Is the outcome?")
                .hint(facts)
                .each(slips, |q, (id, answer, feedback)| q.mistake(id, answer, feedback))
        });
    }

    fn outcomes(&self, mutant: usize, test: usize) -> String {
        match (&self.kills.baselines[test].returns, &self.kills.trials[mutant].effects[test]) {
            (original, Effect::Killed(gives)) => {
                format!(
                    "The original {}, but {} {}.",
                    ending(original),
                    self.kills.names[mutant],
                    ending(gives)
                )
            }
            (original, _) => format!("Each version {}.", ending(original)),
        }
    }

    fn narrate(&self, sheet: &mut Sheet, mutant: usize, test: usize, stage: usize) {
        let (kills, id) = (&self.kills, self.pie_id(mutant, test));
        let (name, test_name, line) = (&kills.names[mutant], &kills.tests[test], kills.mutants[mutant].line);
        let stories = kills.original.stories(&kills.mutants[mutant], &kills.baselines[test]);
        let (call, diff) = (brief(&kills.baselines[test].call), kills.diff(mutant, |_| {}));
        let step = |heading: &str, upto: Option<usize>| {
            let runs =
                stories.as_ref().zip(upto).map(|(stories, upto)| self.runs(mutant, test, stories, upto));
            Step::new(format!("{heading}: {name} in {test_name}")).figure(diff.clone()).figures(runs)
        };
        let moments = stories.as_ref().map_or(&[][..], |stories| &stories.0[0].moments);
        let (first, parting) =
            (moments.iter().position(|it| it.is_mutated), stories.as_ref().and_then(Stories::parting));
        sheet.work(&id, || match stage {
            NOT_REACHED => step("Execution", Some(usize::MAX)).say(format!(
                "The change on line {line} is the fault. {call} never runs it, so it can do no harm."
            )),
            _ => step("Execution", first.or(parting)).say(format!(
                "The change on line {line} is the fault. {call} runs it, so the fault is executed."
            )),
        });
        if stage == REACHED {
            sheet.work(&id, || {
                step("Infection", Some(moments.iter().rposition(|it| it.is_mutated).unwrap_or(usize::MAX)))
                    .say("Whenever it runs, it leaves just the state that the original leaves. There is no error.")
            });
        } else if stage > REACHED {
            sheet.work(&id, || {
                let difference =
                    stories.as_ref().zip(parting).and_then(|(stories, at)| difference(stories, at, name));
                step("Infection", parting)
                    .say(difference.unwrap_or(format!(
                        "At some point, line {line} does not do what the original's does."
                    )))
                    .say("That wrong state is an error: the state is infected.")
            });
            sheet.work(&id, || {
                step("Propagation", Some(usize::MAX)).say(self.outcomes(mutant, test)).say(match stage {
                    INFECTED => "The error never reaches the outcome. This is coincidental correctness.",
                    _ => "The error has reached the outcome. That is a failure, and the test sees it.",
                })
            });
        }
        sheet.explain(&id, || {
            let chain =
                [(REACHED, "fault executed"), (INFECTED, "error in the state"), (PROPAGATED, "failure seen")];
            let rows =
                chain.map(|(needed, what)| Row::new([what.into(), tick(stage >= needed).until(&id, " ")]));
            let kill = [
                "does not kill it at all",
                "does not kill it at all",
                "kills it weakly, but not strongly",
                "kills it strongly",
            ];
            step("How far it gets", None)
                .lead(format!("{test_name} is {call}."))
                .figures(stories.as_ref().map(|it| self.runs(mutant, test, it, usize::MAX).after(&id)))
                .figure(Figure::new("The chain", Table::bare(rows)).spare())
                .say(format!(
                    "For {name} the last stage is “{}”, so {test_name} {}.",
                    STAGES[stage], kill[stage]
                ))
        });
    }

    /// Both runs as far as the moment `upto`, and their outcomes if that is past the end.
    fn runs(&self, mutant: usize, test: usize, stories: &Stories, upto: usize) -> Figure {
        let length = stories.0.iter().map(|story| story.moments.len()).max().unwrap_or(0);
        // An endless run is shown only a little past the other's end.
        let length = length
            .min(stories.0.iter().map(|story| story.moments.len()).min().unwrap_or(0) + 12)
            .min(MOST_SHOWN);
        let row = |at: usize| {
            let [one, other] = stories.0.each_ref().map(|story| story.moments.get(at));
            let differs = !one.zip(other).is_some_and(|(one, other)| one.is_like(other));
            let cells = |side: usize, role: Role| match stories.0[side].moments.get(at) {
                Some(moment) => [
                    Cell::new(moment.line, if moment.is_mutated { Role::Focus } else { Role::Muted }),
                    Cell::new(told(&stories.0[side].moments[..=at], [one, other][1 - side]), role),
                ],
                None => Default::default(),
            };
            let role = if differs { Role::Mutated } else { Role::Plain };
            Row::new(cells(0, Role::Plain).into_iter().chain(cells(1, role)))
                .focus(at == upto || (upto == usize::MAX && at + 1 == length))
        };
        let name = &self.kills.names[mutant];
        let shown = if upto == usize::MAX { 0..length } else { upto.saturating_sub(MOST_SHOWN)..upto + 1 };
        let mut table = Table::new(["line", "original", "line", name], shown.map(row));
        if upto == usize::MAX {
            let more =
                |side: usize| stories.0[side].last_line.is_none() || stories.0[side].moments.len() > length;
            let dots = |side| [Cell::default(), Cell::new(if more(side) { "…" } else { "" }, Role::Muted)];
            table.rows.extend((more(0) || more(1)).then(|| Row::new([dots(0), dots(1)].concat())));
            let role = if self.kills.trials[mutant].effects[test].kills() { Role::Bad } else { Role::Good };
            let end = |text: &str, role| {
                [Cell::new("end", Role::Muted), Cell::new(words::shorten(text, MOST_CHARACTERS), role)]
            };
            let ends = [
                end(&self.kills.baselines[test].returns, Role::Good),
                end(self.kills.gives(mutant, test), role),
            ];
            table.footer.push(Row::new(ends.concat()));
        }
        Figure::new("Side by side", table)
    }

    fn ask_weak_killers(&self, sheet: &mut Sheet, mutant: usize, is_featured: bool) {
        let (id, name, trial) = (
            self.kills.id("weakly_killed_by", mutant),
            &self.kills.names[mutant],
            &self.kills.trials[mutant],
        );
        if trial.effects.iter().any(|effect| effect.kills_weakly().is_none()) {
            let reason = "Where a run is too long to compare state by state, or cannot be made, its `pie` result \
                          and the mutant's `weakly_killed_by` are left out.";
            return sheet.omit_results([id], reason.into());
        }
        let (weak, strong) =
            (trial.tests_where(|it| it.kills_weakly() == Some(true)), trial.tests_where(Effect::kills));
        sheet.ask(&id, Members::of(&self.kills.tests), weak.clone(), |q| {
            let stages = self.kills.tests.iter().zip(&trial.effects).take(MOST_SHOWN);
            let stages = stages.map(|(test, effect)| format!("{test}: {}", stage(effect).map_or("", |it| STAGES[it])));
            q.label(format!("The tests that kill {name} weakly"))
                .prompt(format!("Which tests kill {name} weakly?"))
                .hint("Look at the state just after the changed statement, not at the outcome.")
                .hint("A test kills weakly if that statement ever leaves another state, or its decision goes the other way.")
                .hint(words::chain(stages, "; "))
                .mistake(OTHER_CONVENTION, strong.clone(), "That is strong killing. To kill weakly, a wrong state is enough.")
                .mistake(
                    "reached-not-infected",
                    trial.tests_where(|effect| *effect != Effect::NotReached),
                    "Those tests run the changed statement. It must also do something else than the original's.",
                )
                .mistake(
                    "weak-only",
                    trial.tests_where(|effect| *effect == Effect::Infected),
                    "A test that kills strongly kills weakly too: a wrong outcome needs a wrong state.",
                )
        });
        if is_featured || mutant < MOST_SHOWN {
            sheet.explain(&id, || self.weak_step(&id, mutant, &weak, &strong));
        }
    }

    fn weak_step(&self, id: &str, mutant: usize, weak: &[usize], strong: &[usize]) -> Step {
        let (kills, name) = (&self.kills, &self.kills.names[mutant]);
        let mut table = tests_table(&self.code.tests, None, &["runs", "weak", "strong"], |test| {
            let stage = stage(&kills.trials[mutant].effects[test]).unwrap_or(NOT_REACHED);
            let sign = |needed| {
                if stage >= needed { Cell::new("●", Role::Good) } else { Cell::new("·", Role::Muted) }
            };
            vec![
                sign(REACHED).until(id, ""),
                sign(INFECTED).after(id),
                sign(PROPAGATED).until(&kills.id("killed_by", mutant), ""),
            ]
        });
        table.drop_column("want");
        let hidden: Vec<usize> = weak.iter().copied().filter(|test| !strong.contains(test)).collect();
        let verdict = match (weak.len(), hidden.len()) {
            (0, _) => format!("No test ever brings {name} into another state, so none kills it even weakly."),
            (_, 0) => format!(
                "Every test that infects {name}'s state also sees it fail, so weak and strong killing agree."
            ),
            (_, some) => format!(
                "{} {} the state and still {} the right outcome: a weak kill that is not a strong one.",
                words::and(kills.tests.pick(&hidden)),
                agree(some, "infects", "infect"),
                agree(some, "gets", "get"),
            ),
        };
        Step::new(format!("Weak and strong killing of {name}"))
            .lead("A weak kill needs only a wrong state after the changed statement.")
            .figures([kills.diff(mutant, |_| {}), Figure::new("Kills", table)])
            .say(verdict)
    }
}

/// What the last of these moments did. A variable that the other run has otherwise is shown too.
fn told(moments: &[Moment], other: Option<&Moment>) -> String {
    let Some((moment, earlier)) = moments.split_last() else { return String::new() };
    let is_new =
        |variable: &&(String, String)| earlier.last().is_none_or(|it| !it.variables.contains(variable));
    let is_wrong = |variable: &&(String, String)| {
        other.is_some_and(|it| moment.is_mutated && it.is_mutated && !it.variables.contains(variable))
    };
    let changes = || {
        let mut changed: Vec<_> = moment.variables.iter().filter(is_new).collect();
        if changed.is_empty() {
            changed.extend(moment.variables.iter().filter(is_wrong));
        }
        // At the start the parameters are new too, and what was assigned stands after them.
        join(changed.into_iter().rev().map(|(name, value)| format!("{name} = {value}")), ", ")
    };
    let text = match &moment.act {
        Act::Decided(outcome) => if *outcome { "True" } else { "False" }.into(),
        Act::Turned(false) => "no more items".into(),
        Act::Returned(value) => format!("returns {value}"),
        Act::Ran | Act::Turned(true) => {
            Some(changes()).filter(|it| !it.is_empty()).unwrap_or("no change".into())
        }
    };
    words::shorten(&text, MOST_CHARACTERS)
}

/// How the runs differ where they part.
fn difference(Stories([original, mutant]): &Stories, at: usize, name: &str) -> Option<String> {
    let (one, other) = match (original.moments.get(at), mutant.moments.get(at)) {
        (Some(one), Some(other)) => (one, other),
        (Some(one), None) if mutant.last_line == Some(one.line) => {
            return Some(format!("The original gets past line {}, but {name} raises there.", one.line));
        }
        (Some(one), None) => {
            return Some(format!("The original goes on to line {}, but {name} does not.", one.line));
        }
        (None, other) => {
            return Some(format!("{name} gets past line {}, but the original does not.", other?.line));
        }
    };
    let line = one.line;
    let value = |moment: &Moment, wanted: &str| {
        moment
            .variables
            .iter()
            .find(|(name, _)| name == wanted)
            .map_or("not set".into(), |(_, value)| value.clone())
    };
    let mut variables = one.variables.iter().chain(&other.variables).map(|(variable, _)| variable);
    let variable = variables.find(|variable| value(one, variable) != value(other, variable));
    Some(match (&one.act, &other.act, variable) {
        _ if line != other.line => {
            format!("The original goes on to line {line}, but {name} to line {}.", other.line)
        }
        (Act::Decided(was), Act::Decided(is), _) if was != is => {
            format!("The decision on line {line} is {was} in the original, but {is} in {name}.")
        }
        (Act::Turned(was), Act::Turned(is), _) if was != is => {
            format!(
                "The loop on line {line} ends {} in {name} than in the original.",
                if *was { "sooner" } else { "later" }
            )
        }
        (Act::Returned(was), Act::Returned(is), _) if was != is => {
            format!("Line {line} returns {was} in the original, but {is} in {name}.")
        }
        (Act::Returned(_), Act::Ran, _) => {
            format!("The original returns on line {line}, but {name} goes on.")
        }
        (.., variable) => {
            let (was, is) = (value(one, variable?), value(other, variable?));
            format!("After line {line}, {} is {was} in the original, but {is} in {name}.", variable?)
        }
    })
}
