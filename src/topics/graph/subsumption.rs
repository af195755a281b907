//! Whether one criterion subsumes another on this graph, with a counterexample where it does not.

use super::Graphed;
use super::analysis::Comparison;
use super::forms::Item;
use super::requirements::{definition, requires};
use crate::lesson::figure::Role;
use crate::lesson::forms::YesNo;
use crate::lesson::{Sheet, Slip, Step};
use crate::testing::graph::Path;
use crate::testing::graph::touring::Touring;

impl Graphed {
    pub(super) fn comparison_id(&self, quantity: &str, comparison: &Comparison) -> String {
        let name = |study: usize| self.analysis.studies[study].criterion;
        format!("{quantity}.{}.{}", name(comparison.met), name(comparison.missed))
    }

    pub(super) fn ask_subsumption(&self, sheet: &mut Sheet) {
        for comparison in &self.analysis.comparisons {
            self.ask_subsumes(sheet, comparison);
            if let Some((suite, _)) = &comparison.counterexample {
                self.ask_counterexample(sheet, comparison, suite);
            }
        }
    }

    fn ask_subsumes(&self, sheet: &mut Sheet, comparison: &Comparison) {
        let (given, id) = (&self.given, self.comparison_id("subsumes", comparison));
        let (first, second) =
            (&self.analysis.studies[comparison.met], &self.analysis.studies[comparison.missed]);
        let (one, other, holds) = (first.criterion, second.criterion, comparison.counterexample.is_none());
        let spared = comparison.counterexample.as_ref().map(|(_, index)| &second.requirements[*index]);
        sheet.ask(&id, YesNo, holds, |ask| {
            let longest = second.requirements.iter().max_by_key(|requirement| requirement.options[0].len());
            let ask = ask
                .label(format!("{one} subsumes {other}"))
                .prompt(format!(
                    "On this graph, by direct tours, does {one} coverage subsume {other} coverage?"
                ))
                .hint(format!(
                    "Try to satisfy {one} coverage while keeping away from one requirement of the other."
                ))
                .hint(
                    "One criterion subsumes another if every suite that satisfies the first satisfies the \
                     second.",
                )
                .hint(spared.or(longest).map_or(requires(other), |requirement| {
                    format!(
                        "Can test paths tour {}, and never {}?",
                        definition(one),
                        given.requirement(other, requirement)
                    )
                }));
            match (holds, one.always_subsumes(other), other.always_subsumes(one)) {
                (true, false, _) => ask.mistake(
                    "other-graphs",
                    false,
                    "It fails on some other graphs, but the question is about this one.",
                ),
                (false, _, true) => ask.mistake(
                    "wrong-way-round",
                    true,
                    "It is the other way round: the stricter criterion subsumes the weaker.",
                ),
                _ => ask,
            }
        });
        sheet.explain(&id, || {
            let step = Step::new(format!("Does {one} subsume {other}?"));
            let Some(((suite, _), spared)) = comparison.counterexample.as_ref().zip(spared) else {
                return step.figures(given.plain()).say(match one.always_subsumes(other) {
                    true => format!(
                        "Yes, as on every graph: test paths that tour {} cannot help touring {}.",
                        definition(one),
                        definition(other)
                    ),
                    false => format!(
                        "Here it does: keeping away from any requirement of {other} coverage loses one of \
                         {one} coverage. On other graphs it may not."
                    ),
                });
            };
            let table = given
                .path_list("Counterexample", suite)
                .after(&self.comparison_id("counterexample", comparison));
            step.figures(given.beside(given.lit_after(&spared.options[0], Role::Bad, &id), table, &[])).say(
                format!(
                    "No. Test paths can tour {} and never tour {}, which {other} coverage requires.",
                    definition(one),
                    given.requirement(other, spared)
                ),
            )
        });
    }

    fn ask_counterexample(&self, sheet: &mut Sheet, comparison: &Comparison, model: &[Path]) {
        let (given, id) = (&self.given, self.comparison_id("counterexample", comparison));
        let (first, second) =
            (&self.analysis.studies[comparison.met], &self.analysis.studies[comparison.missed]);
        let (one, other) = (first.criterion, second.criterion);
        let spared_by = |suite: &[Path]| {
            let tours = given.toured(&second.requirements, suite, Touring::Direct)?;
            Some(&second.requirements[tours.iter().position(Option::is_none)?])
        };
        let suite = sheet.ask(&id, given.form(Item::Path), model.to_vec(), |ask| {
            let both = super::forms::sorted(model.iter().chain(second.suite.iter().flatten()).cloned());
            ask.label(format!("Meets {one}, misses {other}"))
                .prompt(format!("Give test paths that satisfy {one} coverage but not {other} coverage."))
                .discloses([self.comparison_id("subsumes", comparison)])
                .hint(format!("Pick one requirement of {other} coverage to keep away from."))
                .hint(format!("{} {}", requires(one), requires(other)))
                .hint(format!(
                    "Tour {}, but not {}.",
                    definition(one),
                    spared_by(model).map(|spared| given.requirement(other, spared)).unwrap_or_default()
                ))
                .accept(|suite| {
                    given.judge_suite(first, suite, Touring::Direct)?;
                    spared_by(suite).map(drop).ok_or_else(|| {
                        Slip::named("satisfies-both", format!("These satisfy {other} coverage too."))
                    })
                })
                .admit(|_| false)
                .example("satisfies-both", Some(both))
        });
        sheet.explain(&id, || {
            let spared = spared_by(&suite);
            let graph = given.lit_after(spared.map_or(&[], |spared| &spared.options[0]), Role::Bad, &id);
            Step::new("A counterexample")
                .figures(given.beside(graph, given.path_list("Counterexample", &suite).after(&id), &[]))
                .say(format!(
                    "These test paths tour {}, yet none tours {}. One such suite is enough to show that \
                     {one} coverage does not subsume {other} coverage.",
                    definition(one),
                    spared.map(|spared| given.requirement(other, spared)).unwrap_or_default()
                ))
        });
    }
}
