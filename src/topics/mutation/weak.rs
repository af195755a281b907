//! Weak killing, for which a wrong state is enough.

use super::Mutation;
use super::infection::{INFECTED, NOT_REACHED, PROPAGATED, REACHED, STAGES, stage};
use crate::base::words::{self, agree};
use crate::lesson::figure::{Cell, Figure, Role};
use crate::lesson::forms::Members;
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::testing::mutation::Effect;
use crate::topics::shared::MOST_SHOWN;
use crate::topics::shared::code::tests_table;
use crate::topics::shared::kills::is_tutored;

impl Mutation {
    pub(super) fn ask_weak_killers(&self, sheet: &mut Sheet, mutant: usize) {
        let (id, name, trial) = (
            self.kills.id("weakly_killed_by", mutant),
            &self.kills.names[mutant],
            &self.kills.trials[mutant],
        );
        if trial.effects.iter().any(|effect| effect.kills_weakly().is_none()) {
            let reason = "Where a run is too costly to compare state by state, or cannot be made, its `pie` result \
                          and the mutant's `weakly_killed_by` are left out.";
            return sheet.omit_results([id], reason.into());
        }
        let (weak, strong) =
            (trial.tests_where(|it| it.kills_weakly() == Some(true)), trial.tests_where(Effect::kills));
        let is_shown = self.kills.is_shown(sheet, mutant);
        let is_tutored = is_tutored(sheet, &id, is_shown);
        sheet.ask(&id, Members::of(&self.kills.tests), weak.clone(), |q| {
            let q = q.label(format!("The tests that kill {name} weakly")).prompt(format!("Which tests kill {name} weakly?"));
            if !is_tutored {
                return q;
            }
            let stages = self.kills.tests.iter().zip(&trial.effects).take(MOST_SHOWN);
            let stages = stages.map(|(test, effect)| format!("{test}: {}", stage(effect).map_or("", |it| STAGES[it])));
            q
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
        if is_shown {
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
            .figures([kills.diff(mutant), Figure::new("Kills", table)])
            .say(verdict)
    }
}
