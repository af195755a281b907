//! A suite of test paths for each criterion, marked by the definition.

use super::analysis::Study;
use super::forms::{Item, sorted};
use super::requirements::{Ledger, MOST_WALKED, left_out, requires};
use super::{Given, Graphed, MOST_BY_HAND};
use crate::base::words::{agree, count};
use crate::lesson::{Sheet, Slip, Step};
use crate::testing::graph::criteria::Requirement;
use crate::testing::graph::touring::Touring;
use crate::testing::graph::{Path, contains};

impl Given {
    /// Why these are not test paths that meet the criterion, if they are not.
    pub(super) fn judge_suite(&self, study: &Study, suite: &[Path], touring: Touring) -> Result<(), Slip> {
        if let Some((path, flaw)) = suite.iter().find_map(|path| Some((path, self.flaw(path, true)?))) {
            return Err(Slip::named(
                "not-a-test-path",
                format!("{} is not a test path: {flaw}.", self.path(path)),
            ));
        }
        let too_many =
            || Slip::plain("There are too many sidetrips or detours to try. Tour the requirements directly.");
        let tours = self.toured(&study.requirements, suite, touring).ok_or_else(too_many)?;
        let missed: Vec<&Requirement> = study
            .requirements
            .iter()
            .zip(tours)
            .filter(|(_, tour)| tour.is_none())
            .map(|(requirement, _)| requirement)
            .collect();
        let Some(first) = missed.first() else { return Ok(()) };
        let more = if missed.len() > 1 {
            format!(", or {}", count(missed.len() - 1, "other requirement"))
        } else {
            String::new()
        };
        Err(Slip::named(
            "requirement-missed",
            format!("None of these paths tours {}{more}.", self.requirement(study.criterion, first)),
        ))
    }

    /// A student is held to what the solver has proved only where the model suite keeps to it too.
    fn judge_feasibility(&self, suite: &[Path], model: &[Path]) -> Result<(), Slip> {
        let Some((_, proved)) = self.solved() else { return Ok(()) };
        let infeasible_part = |test: &Path| proved.paths.iter().find(|part| contains(test, part));
        match suite.iter().find_map(infeasible_part) {
            Some(part) if model.iter().find_map(infeasible_part).is_none() => Err(Slip::plain(format!(
                "No input takes {}, so no test can follow a path that holds it.",
                self.path(part)
            ))),
            _ => Ok(()),
        }
    }
}

impl Graphed {
    pub(super) fn ask_suite(&self, sheet: &mut Sheet, study: &Study, model: &[Path]) {
        let (given, criterion) = (&self.given, study.criterion);
        let (id, touring) = (format!("suite.{criterion}"), criterion.touring(given.touring));
        let suite = sheet.ask(&id, given.form(Item::Path), model.to_vec(), |ask| {
            let hardest =
                study.requirements.iter().rev().max_by_key(|requirement| requirement.options[0].len());
            let is_small = study.requirements.len() <= MOST_BY_HAND;
            let bare = sorted(
                study
                    .requirements
                    .iter()
                    .filter(|_| is_small)
                    .map(|requirement| requirement.options[0].clone()),
            );
            ask.label(format!("A suite for {criterion} coverage"))
                .prompt(format!(
                    "Give test paths that satisfy {criterion} coverage.{}",
                    given.allowance(study)
                ))
                .hint(
                    "Take the longest requirement that is left, and extend it to an initial and a final \
                     node.",
                )
                .hint(format!("{} One test path may meet several.", requires(criterion)))
                .hint(hardest.map_or("It requires nothing here.".into(), |hardest| {
                    format!(
                        "Start with {}. {} will do in all.",
                        given.requirement(criterion, hardest),
                        count(model.len(), "test path")
                    )
                }))
                .uses(given.list_ids(criterion))
                .accept(|suite| {
                    given.judge_suite(study, suite, touring)?;
                    given.judge_feasibility(suite, model)
                })
                .admit(|_| false)
                .example("not-a-test-path", Some(bare).filter(|_| is_small))
                .example("requirement-missed", model.get(1..).filter(|_| is_small).map(<[Path]>::to_vec))
        });
        let heading = format!("A suite for {criterion} coverage");
        if sheet.narrates() && suite.len() <= MOST_WALKED {
            let names: Vec<String> = (1..=suite.len()).map(|number| format!("p{number}")).collect();
            let tours = given.toured(&study.requirements, &suite, touring).unwrap_or_default();
            given.walk(
                sheet,
                &id,
                &heading,
                &Ledger {
                    criterion,
                    requirements: &study.requirements,
                    tours: &tours,
                    tests: &suite,
                    names: &names,
                },
            );
        }
        sheet.explain(&id, || {
            let verdict = match study.requirements.len() {
                0 => "The criterion requires nothing here, so it needs no test path.".into(),
                all => format!(
                    "{} {} its {}. Any other suite that does is as right.",
                    count(suite.len(), "test path"),
                    agree(suite.len(), "meets", "meet"),
                    count(all, "requirement")
                ),
            };
            Step::new(&heading)
                .figures(given.beside(given.plain(), given.path_list("Suite", &suite).after(&id), &[]))
                .say(verdict + &left_out(study))
        });
    }
}
