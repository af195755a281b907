//! Judging the tests of a decision: condition coverage, MC/DC, and the tests that are missing.

use super::forms::Vectors;
use super::{Context, Reading, Study, convention, truth};
use crate::base::ratio::{self, Ratio, share};
use crate::base::words::{self, agree, count};
use crate::lesson::figure::{Figure, Role};
use crate::lesson::forms::{Members, Number, YesNo};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Slip, Step};
use crate::testing::logic::{Case, MAX_CONDITIONS_FOR_SUITES, Vector, values_taken};
use num_traits::One;

impl Reading {
    pub fn condition_coverage(&self, condition: usize) -> Ratio {
        share(values_taken(condition, &self.tests).iter().filter(|&&is_taken| is_taken).count(), 2)
    }

    fn is_complete(&self, given: &[Case], added: &[Vector], needed: &[usize]) -> bool {
        let all = [given, &self.cases(added)].concat();
        needed.iter().all(|&condition| self.logic.shown_by(condition, &all).is_some())
    }
}

impl Study {
    fn figures(&self, context: &Context, tests: Figure) -> Vec<Figure> {
        std::iter::once(tests).chain(context.beside.iter().map(|figure| figure())).collect()
    }

    /// The share of its two values that each condition takes.
    pub fn ask_conditions(&self, sheet: &mut Sheet, context: &Context) -> Vec<Ratio> {
        let ask = |(condition, name): (usize, &str)| {
            let (id, taken) = (
                self.condition_id("condition_coverage", condition),
                values_taken(condition, &self.own.tests),
            );
            let covered = sheet.ask(&id, Number::Share, self.own.condition_coverage(condition), |q| {
                let seen = self
                    .own
                    .tests
                    .iter()
                    .zip(&self.labels)
                    .map(|(test, label)| format!("{label}: {}", test.vector.letter(condition)));
                let outcomes = crate::testing::logic::outcomes_taken(&self.own.tests)
                    .iter()
                    .filter(|&&is_taken| is_taken)
                    .count();
                let q = if self.is_in_code() { q } else { q.detail() };
                q.label(format!("Condition coverage of {name}{}", self.place("in")))
                    .prompt(format!("What is the condition coverage of {name}{}?", self.place("in")))
                    .hint(format!("Which values does {name} take, over all the tests?"))
                    .hint("Count which of true and false it takes, and divide by 2.")
                    .hint(if self.labels.is_empty() {
                        "No test gets this far.".into()
                    } else {
                        words::chain(seen, ", ")
                    })
                    .each(&self.rivals, |q, rival| {
                        let feedback = format!(
                            "That holds under {} MC/DC, which treats a skipped condition differently.",
                            rival.logic.variant
                        );
                        q.mistake(OTHER_CONVENTION, rival.condition_coverage(condition), feedback)
                    })
                    .mistake(
                        "decision-not-condition",
                        share(outcomes, 2),
                        format!("That is the coverage of the whole decision. Look at {name} alone."),
                    )
            });
            sheet.explain(&id, || {
                let finding = match taken {
                    [true, true] => format!("{name} is true in some test and false in another."),
                    [false, false] => format!("No test gives {name} a value."),
                    [is_true, _] => format!(
                        "{name} is only ever {}. No test makes it {}.",
                        truth(is_true),
                        truth(!is_true)
                    ),
                };
                let is_skipping = self.own.logic.variant == crate::testing::logic::Variant::ShortCircuit;
                Step::new(format!("Condition coverage of {name}"))
                    .lead(match (is_skipping, self.is_in_code() && self.conditions.len() > 1) {
                        (true, _) => "A condition that is skipped has no value.",
                        (false, true) => {
                            "As on paper, a condition that Python skips still has the value that it would \
                             have had."
                        }
                        (false, false) => "",
                    })
                    .figures(self.figures(context, self.tests_table(context, &vec![], &[], &id)))
                    .say(finding)
                    .formula(format!("{} / 2 {}", &covered * ratio::whole(2), ratio::equals(&covered)))
            });
            covered
        };
        self.conditions.iter().enumerate().map(ask).collect()
    }

    /// `branches` is the result that gives the decision's own coverage, with its value.
    pub fn ask_cdc(
        &self,
        sheet: &mut Sheet,
        context: &Context,
        branches: (&str, &Ratio),
        conditions: &[Ratio],
    ) {
        let id = self.id("cdc_adequate");
        let short: Vec<&str> = self
            .conditions
            .iter()
            .zip(conditions)
            .filter(|(_, covered)| !covered.is_one())
            .map(|(name, _)| name)
            .collect();
        let (has_outcomes, has_values) = (branches.1.is_one(), short.is_empty());
        sheet.ask(&id, YesNo, has_outcomes && has_values, |q| {
            q.label(format!("Condition/decision coverage{}", self.place("of")))
                .prompt(format!("Do the tests give condition/decision coverage{}?", self.place("of")))
                .uses(
                    (0..conditions.len())
                        .map(|condition| self.condition_id("condition_coverage", condition))
                        .chain([branches.0.into()]),
                )
                .hint("It is two criteria at once.")
                .hint("The decision must take both outcomes, and every condition both values.")
                .hint(format!(
                    "The decision has {}, and the conditions have {}.",
                    ratio::decimal(branches.1),
                    words::chain(conditions.iter().map(ratio::decimal), ", ")
                ))
                .mistake(
                    "half-the-criterion",
                    has_outcomes,
                    "The decision takes both outcomes, but every condition must take both values too.",
                )
                .mistake(
                    "half-the-criterion",
                    has_values,
                    "Every condition takes both values, but the decision must take both outcomes too.",
                )
        });
        sheet.explain(&id, || {
            Step::new("Condition/decision coverage")
                .figures(self.figures(context, self.tests_table(context, &vec![], &[], &id)))
                .say(if has_outcomes {
                    "The decision takes both outcomes."
                } else {
                    "The decision does not take both outcomes."
                })
                .say(if has_values {
                    "Every condition takes both values.".into()
                } else {
                    format!(
                        "{} {} not take both values.",
                        words::and(&short),
                        agree(short.len(), "does", "do")
                    )
                })
        });
    }

    pub fn ask_mcdc(&self, sheet: &mut Sheet, context: &Context) {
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
                    q.mistake(
                        OTHER_CONVENTION,
                        rival.logic.shown(&rival.tests),
                        format!(
                            "That holds under {} MC/DC, but this asks for {}.",
                            rival.logic.variant, logic.variant
                        ),
                    )
                })
                .mistake(
                    "only-both-values",
                    flipped.clone(),
                    "Those take both values, which is condition coverage. MC/DC needs the outcome to flip \
                     because of them.",
                )
        });
        for condition in 0..total {
            sheet.work(&id, || self.condition_step(context, condition));
        }
        let joins = || self.joins(&self.own.tests);
        sheet.explain(&id, || {
            let unshown: Vec<usize> = (0..total).filter(|condition| !shown.contains(condition)).collect();
            Step::new(format!("MC/DC{}", self.place("of")))
                .lead(convention(logic.variant))
                .figures(self.figures(context, self.tests_table(context, &joins(), &[], &id)))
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
                        format!(
                            "That holds under {} MC/DC, but this asks for {}.",
                            rival.logic.variant, logic.variant
                        ),
                    )
                })
                .mistake(
                    "weaker-criterion",
                    self.has_both_outcomes(),
                    "The decision takes both outcomes, but that is only branch coverage. Each condition \
                     needs its own pair.",
                )
        });
        sheet.explain(&adequate_id, || {
            Step::new(format!("MC/DC{}", self.place("of")))
                .figures(self.figures(context, self.tests_table(context, &joins(), &[], &id)))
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
                .figures(self.figures(context, self.tests_table(context, &joins, extra, &known)))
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
        let candidates = self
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
        match (
            candidates.into_iter().find_map(partnered),
            self.pairs.get(condition).map(|pairs| pairs.first()),
        ) {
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

    /// Marks a set of vectors that, with `given`, must show every condition in as few as `fewest`.
    pub fn accept_suite<'a>(
        &'a self,
        q: Ask<'a, Vec<Vector>>,
        with_tests: bool,
        model: &[Case],
        fewest: usize,
    ) -> Ask<'a, Vec<Vector>> {
        let given = move |reading: &'a Reading| if with_tests { &reading.tests[..] } else { &[] };
        let best =
            move |reading: &'a Reading| if with_tests { reading.additions() } else { reading.smallest() };
        let vectors = |cases: &[Case]| Vectors::sorted(cases.iter().map(|case| case.vector));
        let spare =
            self.own.logic.table().iter().find(|row| !model.contains(row) && !given(&self.own).contains(row));
        q.accept(move |added| {
            let lacking: Vec<usize> = self
                .showable()
                .into_iter()
                .filter(|&condition| !self.own.is_complete(given(&self.own), added, &[condition]))
                .collect();
            if added.iter().any(|&vector| self.own.case(vector).is_none()) {
                Err(Slip::plain("Give a value to every condition that is evaluated."))
            } else if !lacking.is_empty() {
                Err(Slip::plain(format!(
                    "That leaves {} without a pair.",
                    words::and(self.conditions.pick(&lacking))
                )))
            } else if added.len() > fewest {
                Err(Slip::named(
                    "not-minimal",
                    "That is enough for MC/DC, but fewer tests will do. One test can serve in several pairs.",
                ))
            } else {
                Ok(())
            }
        })
        .each(&self.rivals, |q, rival| {
            let Some(example) = best(rival) else { return q };
            let holds = move |added: &Vec<Vector>| {
                added.len() == example.len() && rival.is_complete(given(rival), added, &self.showable())
            };
            let feedback = format!(
                "That is right under {} MC/DC, but this asks for {}.",
                rival.logic.variant, self.own.logic.variant
            );
            q.mistake_if(OTHER_CONVENTION, vectors(example), holds, feedback)
        })
        .example("not-minimal", spare.map(|spare| vectors(&[model, &[*spare]].concat())))
    }

    /// Whether the vectors give these conditions their pairs, with none to spare.
    fn just_completes(&self, added: &[Vector], lacking: &[usize]) -> bool {
        let completes = |added: &[Vector]| self.own.is_complete(&self.own.tests, added, lacking);
        completes(added)
            && (0..added.len()).all(|spare| !completes(&[&added[..spare], &added[spare + 1..]].concat()))
    }

    /// After a slip, `thought_lacking` has the conditions that the student takes to lack a pair.
    fn ask_additions(&self, sheet: &mut Sheet, context: &Context, thought_lacking: Option<Vec<usize>>) {
        let Some(model) = self.own.additions() else {
            return sheet.omit(format!(
                "The fewest tests are worked out only for up to {MAX_CONDITIONS_FOR_SUITES} conditions."
            ));
        };
        let id = self.id("tests_to_add");
        let added =
            sheet.ask(&id, Vectors::of(self), Vectors::sorted(model.iter().map(|case| case.vector)), |q| {
                self.accept_suite(q, true, model, model.len())
                    .each(thought_lacking, |q, lacking| {
                        q.accept(move |added| {
                            self.just_completes(added, &lacking).then_some(()).ok_or_else(Slip::default)
                        })
                    })
                    .label(format!("Tests to add{}", self.place("for")))
                    .prompt(format!(
                        "Which tests would you add for MC/DC{}? Give as few as you can, or none.",
                        self.place("of")
                    ))
                    .uses([self.id("mcdc_shown"), self.id("mcdc_adequate")])
                    .hint("Only the conditions that still lack a pair matter.")
                    .hint("For each, find a test in which it decides the outcome, and flip it there.")
                    .hint(format!("It takes {}.", count(model.len(), "more test")))
            });
        sheet.explain(&id, || {
            let added = self.own.cases(&added);
            let hopeless: Vec<usize> =
                (0..self.conditions.len()).filter(|condition| !self.showable().contains(condition)).collect();
            Step::new("Completing the suite")
                .figures(self.figures(
                    context,
                    self.tests_table(
                        context,
                        &self.joins(&[&self.own.tests[..], &added].concat()),
                        &added,
                        &id,
                    ),
                ))
                .say(match added.len() {
                    0 => "No test needs adding.".into(),
                    many => format!(
                        "With {}, each bracket joins the pair for one condition. No fewer will do.",
                        count(many, "more test")
                    ),
                })
                .say(if hopeless.is_empty() {
                    String::new()
                } else {
                    format!("No test can show {}.", words::or(self.conditions.pick(&hopeless)))
                })
                .say(if self.is_in_code() && !added.is_empty() {
                    "These are values of the conditions. You still need arguments that give them, and there \
                     may be none."
                } else {
                    ""
                })
        });
    }
}
