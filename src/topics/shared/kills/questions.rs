//! The questions: which tests kill each mutant, which mutants survive, and the score.

use super::{Kills, MOST_WORKED, ending, is_abrupt, is_tutored};
use crate::base::ratio::{self, share};
use crate::base::words::{self, agree, count};
use crate::lesson::figure::Figure;
use crate::lesson::forms::{Members, Number};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::mutation::{Effect, Fate, Trial};
use crate::topics::shared::MOST_SHOWN;
use crate::topics::shared::code::{Code, brief};

impl Kills {
    /// Asks for every result here.
    pub fn teach(&self, sheet: &mut Sheet, code: &Code) {
        let is_alive: Vec<bool> =
            (0..self.mutants.len()).map(|it| self.ask_killers(sheet, code, it)).collect();
        self.ask_score(sheet, &is_alive);
    }

    /// Returns whether the mutant survives, by the answer that the working goes on with.
    pub fn ask_killers(&self, sheet: &mut Sheet, code: &Code, mutant: usize) -> bool {
        let (id, name, trial) = (self.id("killed_by", mutant), &self.names[mutant], &self.trials[mutant]);
        if trial.refusal.is_some() {
            sheet.omit_results([id], self.why_refused());
            return false;
        }
        let (killers, is_worked) = (trial.tests_where(Effect::kills), self.worked.contains(&mutant));
        let is_shown = self.is_shown(sheet, mutant);
        let is_tutored = is_tutored(sheet, &id, is_shown);
        let given = sheet.ask(&id, Members::of(&self.tests), killers.clone(), |q| {
            let q =
                q.label(format!("The tests that kill {name}")).prompt(format!("Which tests kill {name}?"));
            let q = if is_worked { q.discloses(&self.disclosed) } else { q.given() };
            if is_tutored { self.tutor_killers(q, mutant, &killers) } else { q }
        });
        if is_worked {
            sheet.usually_ask(&id);
        }
        if is_shown {
            sheet.explain(&id, || self.killers_step(code, mutant, &killers));
        }
        given.is_empty()
    }

    fn tutor_killers<'a>(
        &self,
        q: Ask<'a, Vec<usize>>,
        mutant: usize,
        killers: &[usize],
    ) -> Ask<'a, Vec<usize>> {
        let (name, trial) = (&self.names[mutant], &self.trials[mutant]);
        let gives = |test: usize| format!("{} for {}", brief(self.gives(mutant, test)), self.tests[test]);
        let by_value = |effect: &Effect| matches!(effect, Effect::Killed(it) if !is_abrupt(it));
        let failing = (0..self.tests.len()).filter(|&test| !self.results[test].passes);
        q.hint("Run each test on the mutant, and compare with the original.")
            .hint("A test kills it if the outcomes differ: another value, another exception, or no end.")
            .hint(format!("{name} gives {}.", words::and((0..self.tests.len().min(MOST_SHOWN)).map(gives))))
            .mistake(
                OTHER_CONVENTION,
                trial.tests_where(|effect| effect.kills_weakly() == Some(true)),
                "That is weak killing, where a wrong state is enough. Here the outcome must differ.",
            )
            .mistake(
                "reached-not-killed",
                trial.tests_where(|effect| *effect != Effect::NotReached),
                "Those tests run the changed line. To kill the mutant, a test must get another outcome.",
            )
            .mistake(
                "values-only",
                trial.tests_where(by_value),
                "That counts only wrong values. An exception or a run that never ends kills too.",
            )
            .mistake(
                "failing-not-differing",
                Members::sorted(failing.chain(killers.iter().copied())),
                "That counts a test which the original fails in just the same way.",
            )
            .mistake(
                "complement",
                trial.tests_where(|effect| !effect.kills()),
                "Those are the tests on which the mutant agrees with the original.",
            )
    }

    fn killers_step(&self, code: &Code, mutant: usize, killers: &[usize]) -> Step {
        let (id, name) = (self.id("killed_by", mutant), &self.names[mutant]);
        let table = self.outcomes(code, mutant, |cell| cell.after(&id));
        let verdict = match killers.first() {
            None => format!("Every test gets the original's outcome, so {name} survives."),
            Some(&first) => format!(
                "On {} the original {}, but {name} {}. So {} {} it.",
                self.tests[first],
                ending(&self.baselines[first].returns),
                match self.gives(mutant, first) {
                    "timeout" => format!(
                        "is still going after {} steps, where the original took {}",
                        self.baselines[first].allowed, self.baselines[first].steps
                    ),
                    other => ending(other),
                },
                words::and(self.tests.pick(killers)),
                agree(killers.len(), "kills", "kill"),
            ),
        };
        Step::new(format!("Running {name}"))
            .figures([self.diff(mutant), Figure::new("Outcomes", table)])
            .figures((self.mutants.len() <= MOST_WORKED).then(|| self.matrix(Some(mutant)).spare()))
            .say(verdict)
    }

    /// `is_alive` has what [`Self::ask_killers`] returned for each mutant.
    pub fn ask_score(&self, sheet: &mut Sheet, is_alive: &[bool]) {
        let alive: Vec<usize> = (0..is_alive.len()).filter(|&mutant| is_alive[mutant]).collect();
        let survivors = self.ask_survivors(sheet, alive);
        let (total, equivalent) =
            (self.mutants.len() - self.with_fate(Fate::Undecided).len(), self.equivalent.len());
        if total == equivalent {
            let reason = "There is no score, as there is no mutant that a test could be expected to kill.";
            return sheet.omit_results(["score".into()], reason.into());
        }
        let (killed, killable) = (total.saturating_sub(survivors.len()), total - equivalent);
        let formula = format!("{killed} / ({total} − {equivalent})");
        let score = sheet.ask("score", Number::Share, share(killed, killable), |q| {
            let kills = self.trials.iter().map(|trial| trial.tests_where(Effect::kills).len()).sum();
            let known = match &self.equivalent[..] {
                [] => "No mutant is taken to be equivalent.".into(),
                some => format!("Take {} to be equivalent.", words::and(self.names.pick(some))),
            };
            q.label("The mutation score")
                .prompt(format!("What is the mutation score? {known}"))
                .uses(["survivors"])
                .discloses((equivalent > 0).then_some("survivors"))
                .discloses(self.equivalent.iter().map(|&mutant| self.id("killed_by", mutant)))
                .discloses(&self.disclosed)
                .hint("Of the mutants that can be killed at all, what share do the tests kill?")
                .hint("killed / (mutants − equivalent)")
                .hint(&formula)
                .mistake(
                    "equivalent-counted",
                    share(killed, total),
                    "That divides by all the mutants. No test can kill an equivalent one, so leave those out.",
                )
                .mistake(
                    "equivalent-killed",
                    share(killed + equivalent, total),
                    "That counts equivalent mutants as killed. They leave the count altogether.",
                )
                .mistake(
                    "complement",
                    share(killable.saturating_sub(killed), killable),
                    "That is the share that survives.",
                )
                .mistake(
                    "counted-twice",
                    share(kills, killable),
                    "That counts a mutant once for each test that kills it. It counts once.",
                )
        });
        sheet.usually_ask("score");
        sheet.explain("score", || {
            Step::new("The mutation score")
                .figure(self.matrix(None))
                .say(format!("The tests kill {killed} of the {} that count.", count(killable, "mutant")))
                .formula(format!("killed / (mutants − equivalent) = {formula} {}", ratio::equals(&score)))
        });
    }

    fn ask_survivors(&self, sheet: &mut Sheet, alive: Vec<usize>) -> Vec<usize> {
        let survivors = sheet.ask("survivors", Members::of(&self.names), alive.clone(), |q| {
            let those = |is_so: &dyn Fn(&Trial) -> bool| -> Vec<usize> {
                (0..self.trials.len()).filter(|&mutant| is_so(&self.trials[mutant])).collect()
            };
            q.label("The survivors")
                .prompt("Which mutants survive the whole suite?")
                .discloses(&self.disclosed)
                .uses(self.worked.iter().map(|&mutant| self.id("killed_by", mutant)))
                .hint("One killing test is enough to kill a mutant.")
                .hint(
                    "A survivor's row of the kill matrix has no kill in it. Equivalent mutants survive too.",
                )
                .hint(format!(
                    "Of {} rows, {} no kill.",
                    self.mutants.len(),
                    match alive.len() {
                        1 => "1 has".into(),
                        many => format!("{many} have"),
                    }
                ))
                .mistake(
                    "equivalent-left-out",
                    alive.iter().copied().filter(|mutant| !self.equivalent.contains(mutant)).collect(),
                    "An equivalent mutant survives too. Only the score leaves it out.",
                )
                .mistake(
                    OTHER_CONVENTION,
                    those(&|trial| {
                        trial.fate() == Fate::Survived && !trial.effects.contains(&Effect::Infected)
                    }),
                    "Those survive weak killing. A mutant whose wrong state never shows survives here too.",
                )
                .mistake("complement", self.with_fate(Fate::Killed), "Those are the mutants that are killed.")
                .mistake(
                    "not-killed-by-all",
                    those(&|trial| !trial.effects.iter().all(Effect::kills)),
                    "That asks every test to kill a mutant. One is enough.",
                )
        });
        sheet.usually_ask("survivors");
        sheet.explain("survivors", || {
            Step::new("The kill matrix")
                .lead("Each row is a mutant, and ✗ marks a test that kills it.")
                .figure(self.matrix(None))
                .say(match survivors.len() {
                    0 if self.with_fate(Fate::Killed).len() < self.mutants.len().max(1) => {
                        "No mutant is known to survive.".into()
                    }
                    0 => "Every mutant is killed, so the suite is adequate for these mutants.".into(),
                    _ => format!("No test kills {}.", words::or(self.names.pick(&survivors))),
                })
        });
        survivors
    }

    fn why_refused(&self) -> String {
        let refused = || {
            self.names.iter().zip(&self.trials).filter_map(|(name, it)| Some((name, it.refusal.as_ref()?)))
        };
        let first =
            refused().next().map(|(name, why)| format!("in {name}, on line {}, {}", why.line, why.cause));
        format!(
            "Not every test could be run on {} ({}). Unless another test kills such a mutant, it is neither \
             killed nor a survivor, and the score leaves it out.",
            words::and(refused().take(MOST_SHOWN).map(|(name, _)| name)),
            first.unwrap_or_default(),
        )
    }
}
