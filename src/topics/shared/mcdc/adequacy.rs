//! Which conditions the tests of a decision show the effect of, and whether that is MC/DC.

use super::{Context, Reading, Study, convention};
use crate::base::words::{self, agree, count};
use crate::lesson::figure::Role;
use crate::lesson::forms::{Members, YesNo};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::testing::logic::{Case, values_taken};

impl Study {
    pub fn ask_mcdc(&self, sheet: &mut Sheet, context: &Context) {
        let not_asked = |rival: &Reading| {
            format!(
                "That holds under {} MC/DC, but this asks for {}.",
                rival.logic.variant, self.own.logic.variant
            )
        };
        let (id, logic, total) = (self.id("mcdc_shown"), &self.own.logic, self.conditions.len());
        let tests: Vec<Case> = self.own.tests.iter().map(|&test| context.carry(test)).collect();
        let flipped: Vec<usize> =
            (0..total).filter(|&condition| values_taken(condition, &tests) == [true; 2]).collect();
        let shown = sheet.ask(&id, Members::of(&self.conditions), logic.shown(&tests), |q| {
            let sources = (0..total)
                .map(|condition| self.condition_id("condition_coverage", condition))
                .chain([self.id("branch_coverage")]);
            let with = |outcome: bool| {
                words::and(
                    tests.iter().filter(|test| test.outcome == outcome).map(|test| self.write(test.vector)),
                )
            };
            q.label(format!("Conditions with their effect shown{}", self.place("in")))
                .prompt(format!(
                    "For which conditions{} do the tests hold a pair that shows the effect?",
                    self.place("of")
                ))
                .uses(sources.filter(|_| self.is_in_code()).chain(context.outcomes.map(Into::into)))
                .hint("Take the conditions one at a time, and look for two tests that differ in it.")
                .hint("Compare each test that makes the decision true with each one that makes it false.")
                .hint(format!("Compare {} (true) with {} (false).", with(true), with(false)))
                .each(&self.rivals, |q, rival| {
                    q.mistake(OTHER_CONVENTION, rival.logic.shown(&rival.tests), not_asked(rival))
                })
                .mistake(
                    "only-both-values",
                    flipped.clone(),
                    "Those take both values, which is condition coverage. MC/DC needs the outcome to flip \
                     because of them.",
                )
        });
        for condition in (0..total).filter(|_| !context.is_summed_up) {
            sheet.work(&id, || self.condition_step(context, condition));
        }
        let joins = || self.joins(&self.own.tests);
        context.explain(sheet, &id, || {
            let unshown: Vec<usize> = (0..total).filter(|condition| !shown.contains(condition)).collect();
            Step::new(format!("MC/DC{}", self.place("of")))
                .lead(convention(logic.variant))
                .figures(context.figures(self.tests_table(context, &joins(), &[], &id)))
                .say(if unshown.is_empty() {
                    "Every condition has its pair.".into()
                } else {
                    format!("The tests hold no pair for {}.", words::or(self.conditions.pick(&unshown)))
                })
        });
        let adequate_id = self.id("mcdc_adequate");
        let is_adequate = sheet.ask(&adequate_id, YesNo, shown.len() == total, |q| {
            q.label(format!("MC/DC adequacy{}", self.place("for")))
                .prompt(format!("Are the tests MC/DC-adequate{}?", self.place("for")))
                .uses([&id])
                .hint("One condition without a pair is enough to fail.")
                .hint("Every condition needs a pair among the tests.")
                .hint(format!("{} of the {total} have one.", shown.len()))
                .each(&self.rivals, |q, rival| {
                    q.mistake(
                        OTHER_CONVENTION,
                        rival.logic.shown(&rival.tests).len() == total,
                        not_asked(rival),
                    )
                })
                .mistake(
                    "weaker-criterion",
                    self.has_both_outcomes(),
                    "Taking both outcomes is enough for branch coverage. For MC/DC every condition needs its \
                     own pair, and not all have one.",
                )
        });
        context.explain(sheet, &adequate_id, || {
            Step::new(format!("MC/DC{}", self.place("of")))
                .figures(context.figures(self.tests_table(context, &joins(), &[], &id)))
                .say(format!(
                    "{} of {} {} a pair, and MC/DC needs them all.",
                    shown.len(),
                    count(total, "condition"),
                    agree(shown.len(), "has", "have")
                ))
        });
        let lacks_a_pair = |condition: &usize| !is_adequate && !shown.contains(condition);
        let has_slipped = shown != logic.shown(&self.own.tests) || is_adequate != self.is_adequate();
        self.ask_additions(
            sheet,
            context,
            has_slipped.then(|| self.showable().into_iter().filter(lacks_a_pair).collect()),
        );
    }

    /// The pair that shows one condition, or the partner that a test lacks.
    fn condition_step(&self, context: &Context, condition: usize) -> Step {
        let (name, Reading { logic, tests, .. }) = (&self.conditions[condition], &self.own);
        // Working is shown only once its question is settled, so this names a result that is known by then.
        let known = context.outcomes.map_or_else(|| self.id("branch_coverage"), Into::into);
        let step = |pair: Option<[&Case; 2]>, extra: &[Case]| {
            let joins =
                pair.map(|pair| (condition, pair.map(|case| case.vector), Role::Focus)).into_iter().collect();
            Step::new(format!("Is the effect of {name} shown?"))
                .figures(context.figures(self.tests_table(context, &joins, extra, &known)))
        };
        if let Some((a, b)) = logic.shown_by(condition, tests) {
            let verdict = format!(
                "Yes, by {} and {}. {}",
                self.labels[a],
                self.labels[b],
                self.explain_pair(condition, &tests[a], &tests[b])
            );
            return step(Some([&tests[a], &tests[b]]), &[]).say(verdict);
        }
        let mut candidates = self
            .pairs
            .get(condition)
            .into_iter()
            .flatten()
            .take(256)
            .flatten()
            .filter_map(|&vector| logic.case(vector));
        let partnered = |candidate: Case| {
            tests
                .iter()
                .position(|test| logic.flaw(condition, test, &candidate).is_none())
                .map(|test| (test, candidate))
        };
        match (candidates.find_map(partnered), self.pairs.get(condition).map(|pairs| pairs.first())) {
            (Some((test, partner)), _) => step(Some([&tests[test], &partner]), &[partner]).say(format!(
                "No. {} is half of a pair, but its partner {} is missing. {}",
                self.labels[test],
                self.write(partner.vector),
                self.explain_pair(condition, &tests[test], &partner)
            )),
            (None, Some(Some(pair))) => {
                let cases = self.own.cases(pair);
                step(Some([&cases[0], &cases[1]]), &cases).say(format!(
                    "No. In none of the tests does {name} decide the outcome, so it takes two new ones."
                ))
            }
            (None, Some(None)) => step(None, &[])
                .say(format!("No, and no test could: flipping {name} never changes the outcome.")),
            (None, None) => step(None, &[]).say("No two of the tests show it."),
        }
    }
}
