//! For each criterion: what the test paths miss, and whether they satisfy it.

use super::analysis::{Lists, Study};
use super::forms::{Item, sorted};
use super::requirements::{Ledger, left_out, manner, requires};
use super::{Given, Graphed, MOST_BY_HAND};
use crate::base::words::{capitalise, count};
use crate::lesson::figure::{Figure, Role};
use crate::lesson::forms::YesNo;
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::testing::graph::Path;
use crate::testing::graph::criteria::{Criterion, Requirement, Tour};
use crate::testing::graph::touring::Touring;

fn item(criterion: Criterion) -> Item {
    match criterion {
        Criterion::Node => Item::Tuple(1, "nodes in any order"),
        Criterion::Edge => Item::Tuple(2, "edges, each as two nodes"),
        Criterion::SimpleRoundTrip => Item::Node,
        Criterion::AllDefs => Item::Tuple(2, "a variable and its defining node for each"),
        Criterion::AllUses => Item::Tuple(3, "a variable, a definition and a use for each"),
        _ => Item::Path,
    }
}

impl Given {
    fn unmet(&self, criterion: Criterion, requirements: &[Requirement], tours: &[Option<Tour>]) -> Vec<Path> {
        let missed = requirements.iter().zip(tours).filter(|(_, tour)| tour.is_none());
        sorted(missed.map(|(requirement, _)| self.key(criterion, requirement)))
    }
}

impl Graphed {
    pub(super) fn ask_coverage(&self, sheet: &mut Sheet, study: &Study, lists: &Lists, tests: &[Path]) {
        let (given, criterion) = (&self.given, study.criterion);
        if let Some(tours) = &study.tours {
            let own = lists.for_criterion(criterion).filter(|own| {
                tests != given.tests || Some(own) != self.analysis.lists.for_criterion(criterion).as_ref()
            });
            let own = own.map(|own| given.requirements(criterion, &own).0).and_then(|requirements| {
                Some((given.toured(&requirements, tests, criterion.touring(given.touring))?, requirements))
            });
            let (tours, requirements) = own
                .as_ref()
                .map_or((tours, &study.requirements), |(tours, requirements)| (tours, requirements));
            let ledger = Ledger { criterion, requirements, tours, tests, names: &given.test_names };
            let missed = self.ask_missed(sheet, study, &ledger);
            self.ask_satisfied(sheet, study, &missed);
        }
        if let Some(suite) = &study.suite {
            self.ask_suite(sheet, study, suite);
        }
    }

    fn ask_missed(&self, sheet: &mut Sheet, study: &Study, ledger: &Ledger) -> Vec<Path> {
        let (given, criterion, requirements) = (&self.given, study.criterion, ledger.requirements);
        let (id, heading) =
            (format!("missed.{criterion}"), format!("{} coverage", capitalise(criterion.name())));
        let (model, touring) =
            (given.unmet(criterion, requirements, ledger.tours), criterion.touring(given.touring));
        let missed = sheet.ask(&id, given.form(item(criterion)), model.clone(), |ask| {
            let is_small = requirements.len() <= MOST_BY_HAND
                && ledger.tests.iter().map(Vec::len).sum::<usize>() <= 10 * MOST_BY_HAND;
            let all = if is_small {
                given.unmet(criterion, requirements, &vec![None; requirements.len()])
            } else {
                vec![]
            };
            let others =
                Touring::ALL.iter().filter(|&&other| is_small && criterion.touring(other) != touring);
            let others = others.filter_map(|&other| {
                Some((
                    other,
                    given.unmet(criterion, requirements, &given.toured(requirements, ledger.tests, other)?),
                ))
            });
            let met: Vec<Path> =
                all.iter().filter(|key| model.binary_search(key).is_err()).cloned().collect();
            let start: Vec<Path> =
                requirements.iter().map(|requirement| given.key(criterion, requirement)).collect();
            ask.label(format!("Missed for {criterion} coverage"))
                .prompt(format!(
                    "Which requirements of {criterion} coverage do the test paths miss?{}",
                    given.allowance(study)
                ))
                .hint(
                    "List the requirements first. Then go along each test path and cross out what it tours.",
                )
                .hint(requires(criterion))
                .hint(format!("Look in the test paths for {}.", given.paths(&start)))
                .uses(given.list_ids(criterion))
                .uses(
                    (0..ledger.tests.len())
                        .filter(|&test| given.has_path_result(test))
                        .map(|test| given.path_id(test)),
                )
                .each(others, |ask, (other, missed)| {
                    ask.mistake(
                        OTHER_CONVENTION,
                        missed,
                        format!(
                            "That is right for touring {}. Here a requirement is toured {}.",
                            manner(other),
                            manner(touring)
                        ),
                    )
                })
                .each(Some(met).filter(|met| !met.is_empty()), |ask, met| {
                    ask.mistake(
                        "toured-not-missed",
                        met,
                        "Those are the ones that are toured. The question asks for the others.",
                    )
                })
        });
        given.walk(sheet, &id, &heading, ledger);
        sheet.explain(&id, || {
            let first = requirements
                .iter()
                .zip(ledger.tours)
                .find(|(_, tour)| tour.is_none())
                .map(|(requirement, _)| requirement);
            let graph = match &given.variables[..] {
                [only] if criterion.is_data_flow() => given.annotated(only, []),
                _ => given.lit_after(first.map_or(&[], |first| &first.options[0]), Role::Bad, &id),
            };
            let left = ledger.tours.iter().filter(|tour| tour.is_none()).count();
            let verdict = match first {
                None if requirements.is_empty() => "Here it requires nothing, so nothing is missed.".into(),
                None => {
                    format!("The test paths meet all of its {}.", count(requirements.len(), "requirement"))
                }
                Some(first) => format!(
                    "The test paths meet {} of its {}. None of them tours {}{}.",
                    requirements.len() - left,
                    count(requirements.len(), "requirement"),
                    given.requirement(criterion, first),
                    if left > 1 { ", for one" } else { "" }
                ),
            };
            let figures = graph
                .into_iter()
                .chain([given.ledger(ledger, None).after(&id)])
                .chain(given.tests_figure(None));
            Step::new(&heading)
                .figures(figures.chain(given.listing(&[], None).map(Figure::spare)))
                .say(format!("{} {verdict}{}", requires(criterion), left_out(study)))
        });
        missed
    }

    fn ask_satisfied(&self, sheet: &mut Sheet, study: &Study, missed: &[Path]) {
        let (given, criterion) = (&self.given, study.criterion);
        let id = format!("satisfied.{criterion}");
        sheet.ask(&id, YesNo, missed.is_empty(), |ask| {
            ask.label(format!("Satisfies {criterion} coverage"))
                .prompt(format!("Do the test paths satisfy {criterion} coverage?{}", given.allowance(study)))
                .hint("One requirement that no test path tours is enough to fail.")
                .hint(requires(criterion))
                .hint(format!(
                    "Look for each of its {} in the test paths.",
                    count(study.requirements.len(), "requirement")
                ))
                .uses([format!("missed.{criterion}")])
                .mistake("requirement-missed", true, "At least one requirement is toured by no test path.")
        });
        sheet.explain(&id, || {
            Step::new(format!("{} coverage", capitalise(criterion.name())))
                .figures(
                    given
                        .plain()
                        .into_iter()
                        .chain(given.tests_figure(None))
                        .chain(given.listing(&[], None).map(Figure::spare)),
                )
                .say(match missed.len() {
                    0 => "Nothing is missed, so the criterion is satisfied.".into(),
                    _ => format!(
                        "The tests miss {}, and a criterion is satisfied only when nothing is missed.",
                        given.paths(missed)
                    ),
                })
        });
    }
}
