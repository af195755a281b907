//! The steps of a `pie` result: the mutant's run beside the original's.

use super::Mutation;
use super::infection::{INFECTED, NOT_REACHED, PROPAGATED, REACHED, STAGES, stage};
use crate::base::words::{self, join};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::testing::mutation::story::{Act, Moment, Stories};
use crate::topics::shared::code::brief;
use crate::topics::shared::{MOST_SHOWN, tick};
use std::ops::Range;

const MOST_CHARACTERS: usize = 26;

impl Mutation {
    pub(super) fn narrate(&self, sheet: &mut Sheet, mutant: usize, tests: Range<usize>) {
        if !sheet.narrates() || tests.is_empty() {
            return;
        }
        let (kills, diff) = (&self.kills, self.kills.diff(mutant));
        let stories = kills.original.stories(&kills.mutants[mutant], &kills.baselines[tests.clone()]);
        for (test, stories) in tests.zip(stories) {
            self.narrate_test(sheet, mutant, test, stories, &diff);
        }
    }

    fn narrate_test(
        &self,
        sheet: &mut Sheet,
        mutant: usize,
        test: usize,
        stories: Option<Stories>,
        diff: &Figure,
    ) {
        let Some(stage) = stage(&self.kills.trials[mutant].effects[test]) else { return };
        let (kills, id) = (&self.kills, self.pie_id(mutant, test));
        let (name, test_name, line) = (&kills.names[mutant], &kills.tests[test], kills.mutants[mutant].line);
        let call = brief(&kills.baselines[test].call);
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
