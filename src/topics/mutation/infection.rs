//! Execution, infection and propagation: how far a change gets in one test, as `pie`.

use super::Mutation;
use crate::base::words::count;
use crate::lesson::Sheet;
use crate::lesson::forms::Choice;
use crate::notation::names::Names;
use crate::testing::mutation::Effect;
use crate::topics::shared::kills::{ending, is_tutored};

pub const STAGES: [&str; 4] = ["not-reached", "reached", "infected", "propagated"];
pub const NOT_REACHED: usize = 0;
pub const REACHED: usize = 1;
pub const INFECTED: usize = 2;
pub const PROPAGATED: usize = 3;
/// Pairs of a mutant and a test that get a `pie` result, and those that get steps too.
const MOST_PAIRS: usize = 50_000;
const MOST_NARRATED: usize = 600;
/// The bytes of code that narrating them may parse, once for each mutant.
const MOST_BYTES_NARRATED: usize = 500_000;

pub fn stage(effect: &Effect) -> Option<usize> {
    match effect {
        Effect::NotReached => Some(NOT_REACHED),
        Effect::Reached => Some(REACHED),
        Effect::Infected => Some(INFECTED),
        Effect::Killed(_) => Some(PROPAGATED),
        Effect::Unnoticed | Effect::Refused => None,
    }
}

impl Mutation {
    pub(super) fn pie_id(&self, mutant: usize, test: usize) -> String {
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
        let narrated = MOST_NARRATED.min(MOST_BYTES_NARRATED / self.code.text.len() * tests);
        for mutant in 0..kills.mutants.len() {
            let own = featured.filter(|(own, _)| *own == mutant).map(|(_, test)| test);
            if mutant * tests >= MOST_PAIRS && own.is_none() {
                let reason = format!(
                    "Only the first {} have `pie` results.",
                    count(MOST_PAIRS.div_ceil(tests), "mutant")
                );
                sheet.omit_results([kills.id("pie", mutant)], reason);
            } else {
                let first = narrated.saturating_sub(mutant * tests).min(tests);
                let is_shown = first > 0 || sheet.asks_about(&[&kills.names[mutant]]);
                (0..tests).for_each(|test| self.ask_stage(sheet, &form, mutant, test, is_shown));
                self.narrate(sheet, mutant, 0..first);
                own.into_iter()
                    .filter(|test| *test >= first)
                    .for_each(|test| self.narrate(sheet, mutant, test..test + 1));
            }
            if let Some(test) = own {
                sheet.usually_ask(&self.pie_id(mutant, test));
                sheet.usually_ask(&kills.id("weakly_killed_by", mutant));
            }
            self.ask_weak_killers(sheet, mutant);
        }
    }

    fn ask_stage(&self, sheet: &mut Sheet, form: &Choice, mutant: usize, test: usize, is_shown: bool) {
        let Some(stage) = stage(&self.kills.trials[mutant].effects[test]) else { return };
        let (name, test_name) = (&self.kills.names[mutant], &self.kills.tests[test]);
        let id = self.pie_id(mutant, test);
        let is_tutored = is_tutored(sheet, &id, is_shown);
        sheet.ask(&id, form.clone(), stage, |q| {
            let q = q
                .label(format!("How far {name} gets in {test_name}"))
                .prompt(format!("How far does the change in {name} get in {test_name}?"))
                .detail();
            if !is_tutored {
                return q;
            }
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
            q.hint("Run both versions side by side, and stop after the changed statement.")
                .hint("Does it run? Is a variable or a decision then different? Is the outcome?")
                .hint(facts)
                .each(slips, |q, (id, answer, feedback)| q.mistake(id, answer, feedback))
        });
    }

    pub(super) fn outcomes(&self, mutant: usize, test: usize) -> String {
        match (&self.kills.baselines[test].returns, &self.kills.trials[mutant].effects[test]) {
            (original, Effect::Killed(gives)) => self.kills.contrast(mutant, original, gives),
            (original, _) => format!("Each version {}.", ending(original)),
        }
    }
}
