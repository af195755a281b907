//! Suites that a student makes: the tests to add, or a smallest one.

use super::forms::Vectors;
use super::{Context, Reading, Study, omit_suites, omit_tables};
use crate::base::words::{self, count};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Slip, Step};
use crate::testing::logic::{Case, Vector};

impl Reading {
    fn is_complete(&self, given: &[Case], added: &[Vector], needed: &[usize]) -> bool {
        let all = [given, &self.cases(added)].concat();
        needed.iter().all(|&condition| self.logic.shown_by(condition, &all).is_some())
    }
}

/// A longer truth table does not fit beside the tests.
const MOST_ROWS_BESIDE: usize = 16;

impl Study {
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
                let is_given = |vector: &&Vector| {
                    self.own.case(**vector).is_some_and(|it| given(&self.own).contains(&it))
                };
                let reason = added.iter().find(is_given).map_or_else(
                    || "fewer tests will do. One test can serve in several pairs.".into(),
                    |&vector| {
                        format!("{} is among the tests already. Give only those to add.", self.write(vector))
                    },
                );
                Err(Slip::named("not-minimal", format!("That is enough for MC/DC, but {reason}")))
            } else {
                Ok(())
            }
        })
        .remark(|added| self.caveat(added))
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
    pub(super) fn ask_additions(
        &self,
        sheet: &mut Sheet,
        context: &Context,
        thought_lacking: Option<Vec<usize>>,
    ) {
        let Some(model) = self.own.additions() else {
            return if self.own.has_table { omit_suites(sheet) } else { omit_tables(sheet) };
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
        context.explain(sheet, &id, || {
            let (added, table) = (self.own.cases(&added), self.own.logic.table());
            let hopeless: Vec<usize> =
                (0..self.conditions.len()).filter(|condition| !self.showable().contains(condition)).collect();
            Step::new("Completing the suite")
                .figures(context.figures(self.tests_table(
                    context,
                    &self.joins(&[&self.own.tests[..], &added].concat()),
                    &added,
                    &id,
                )))
                .figures(
                    (!self.is_in_code() && table.len() <= MOST_ROWS_BESIDE)
                        .then(|| self.truth_table(table, context, &vec![], &[], &id).spare()),
                )
                .say(match added.len() {
                    0 => "No test needs adding.".into(),
                    many => format!(
                        "With {}, each bracket joins the pair for one condition. No fewer will do.",
                        count(many, "more test")
                    ),
                })
                .say(self.caveat(&Vec::from_iter(added.iter().map(|case| case.vector))))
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
