//! For each criterion: what the test paths miss, whether they satisfy it, and a suite that does.

use super::analysis::{Lists, Study};
use super::figures::list;
use super::forms::{Item, sorted};
use super::{Given, Graphed, MOST_BY_HAND};
use crate::base::words::{agree, capitalise, count};
use crate::base::work::Progress;
use crate::lesson::figure::{Cell, Figure, Role};
use crate::lesson::forms::YesNo;
use crate::lesson::{OTHER_CONVENTION, Sheet, Slip, Step};
use crate::testing::graph::Path;
use crate::testing::graph::criteria::{Criterion, Requirement, Tour};
use crate::testing::graph::touring::Touring;

/// A longer suite has no step for each of its paths.
const MOST_WALKED: usize = 6;

/// Requirements, with how some test paths meet them.
pub struct Ledger<'a> {
    pub criterion: Criterion,
    pub requirements: &'a [Requirement],
    pub tours: &'a [Option<Tour>],
    pub tests: &'a [Path],
    pub names: &'a [String],
}

pub fn definition(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::Node => "every node",
        Criterion::Edge => "every edge",
        Criterion::EdgePair => "every path of two edges",
        Criterion::PrimePath => "every prime path",
        Criterion::SimpleRoundTrip => "one round trip from each node that has one",
        Criterion::CompleteRoundTrip => "every round trip",
        Criterion::AllDefs => "one du-path from each definition that has one",
        Criterion::AllUses => "one du-path for each du-pair",
        Criterion::AllDuPaths => "every du-path",
    }
}

pub fn requires(criterion: Criterion) -> String {
    format!("{} coverage requires {}.", capitalise(criterion.name()), definition(criterion))
}

fn manner(touring: Touring) -> &'static str {
    ["directly", "with sidetrips", "with detours"][touring as usize]
}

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
    /// The results that list a criterion's requirements.
    pub(super) fn list_ids(&self, criterion: Criterion) -> Vec<String> {
        match criterion {
            Criterion::Node | Criterion::Edge => vec![],
            Criterion::EdgePair => vec!["edge_pairs".into()],
            Criterion::PrimePath => vec!["prime_paths".into()],
            Criterion::SimpleRoundTrip | Criterion::CompleteRoundTrip => vec!["round_trips".into()],
            _ => self.variables.iter().map(|variable| format!("du_paths.{}", variable.name)).collect(),
        }
    }

    /// A requirement, for a sentence.
    pub(super) fn requirement(&self, criterion: Criterion, requirement: &Requirement) -> String {
        let node = |at: usize| &self.names[requirement.nodes[at]];
        let variable = requirement.variable.map_or("", |index| &self.variables[index].name);
        match criterion {
            Criterion::Node => format!("node {}", node(0)),
            Criterion::SimpleRoundTrip => format!("a round trip from {}", node(0)),
            Criterion::AllDefs => format!("a du-path of {variable} from {}", node(0)),
            Criterion::AllUses => format!("a du-path of {variable} from {} to {}", node(0), node(1)),
            _ => self.path(&requirement.nodes),
        }
    }

    fn unmet(&self, criterion: Criterion, requirements: &[Requirement], tours: &[Option<Tour>]) -> Vec<Path> {
        let missed = requirements.iter().zip(tours).filter(|(_, tour)| tour.is_none());
        sorted(missed.map(|(requirement, _)| self.key(criterion, requirement)))
    }

    pub(super) fn toured(
        &self,
        requirements: &[Requirement],
        tests: &[Path],
        touring: Touring,
    ) -> Option<Vec<Option<Tour>>> {
        self.measure(requirements, tests, touring, &Progress::default()).ok()
    }

    /// The requirements, each with the first test that meets it. With `upto`, later tests are left out.
    pub(super) fn ledger(&self, ledger: &Ledger, upto: Option<usize>) -> Figure {
        let entry = |(requirement, tour): (&Requirement, &Option<Tour>)| {
            let (role, by) = match tour.filter(|tour| upto.is_none_or(|upto| tour.test <= upto)) {
                Some(tour) if Some(tour.test) == upto => {
                    (Role::New, Cell::new(&ledger.names[tour.test], Role::New))
                }
                Some(tour) => (Role::Plain, Cell::new(&ledger.names[tour.test], Role::Muted)),
                None if upto.is_some() => (Role::Plain, Cell::new("·", Role::Muted)),
                None => (Role::Bad, Cell::new("✗", Role::Bad)),
            };
            let variable = requirement.variable.filter(|_| self.variables.len() > 1);
            let name = variable.map(|index| Cell::new(&self.variables[index].name, Role::Muted));
            name.into_iter().chain([self.cell(&requirement.nodes, role), by]).collect()
        };
        let mut entries: Vec<_> = ledger.requirements.iter().zip(ledger.tours).collect();
        // In a list that scrolls, what the step is about comes first.
        if entries.len() > 16 || self.program.is_some() {
            entries.sort_by_key(|(_, tour)| tour.map(|tour| tour.test) != upto);
        }
        list(&capitalise(ledger.criterion.name()), entries.into_iter().map(entry))
    }

    /// A step for each test path, with the requirements that it is the first to meet.
    fn walk(&self, sheet: &mut Sheet, id: &str, heading: &str, ledger: &Ledger) {
        if ledger.tests.len() > MOST_WALKED || ledger.requirements.len() > MOST_BY_HAND {
            return;
        }
        for (test, path) in ledger.tests.iter().enumerate() {
            sheet.work(id, || {
                let met = |keep: &dyn Fn(usize) -> bool| {
                    ledger.tours.iter().flatten().filter(|tour| keep(tour.test)).count()
                };
                let (new, so_far, all) =
                    (met(&|by| by == test), met(&|by| by <= test), ledger.requirements.len());
                let gain = match (new, test) {
                    (0, _) => "It meets nothing new".to_string(),
                    (_, 0) => format!("It meets {}", count(new, "requirement")),
                    _ => format!("It meets {new} more"),
                };
                Step::new(heading)
                    .figures(self.beside(self.lit(path, Role::Focus), self.ledger(ledger, Some(test)), path))
                    .say(if test == 0 { requires(ledger.criterion) } else { String::new() })
                    .say(format!(
                        "{} is {}. {gain}, which leaves {} of the {all}.",
                        ledger.names[test],
                        self.path(path),
                        all - so_far
                    ))
            });
        }
    }

    /// Why these are not test paths that meet the criterion, if they are not.
    pub(super) fn judge_suite(&self, study: &Study, suite: &[Path], touring: Touring) -> Result<(), Slip> {
        if let Some((path, flaw)) = suite.iter().find_map(|path| Some((path, self.flaw(path, true)?))) {
            return Err(Slip::named(
                "not-a-test-path",
                format!("{} is not a test path: {flaw}.", self.path(path)),
            ));
        }
        let too_many = || {
            Slip::plain(
                "There are too many sidetrips or detours to try. Tour the requirements \
                 directly.",
            )
        };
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
        let infeasible_part = |test: &Path| {
            proved.paths.iter().find(|part| test.windows(part.len()).any(|stretch| stretch == &part[..]))
        };
        match suite.iter().find_map(infeasible_part) {
            Some(part) if model.iter().find_map(infeasible_part).is_none() => Err(Slip::plain(format!(
                "No input takes {}, so no test can follow a path that holds it.",
                self.path(part)
            ))),
            _ => Ok(()),
        }
    }

    fn allowance(&self, study: &Study) -> String {
        let touring = study.criterion.touring(self.touring);
        let tours = if touring == Touring::Direct {
            String::new()
        } else {
            format!(" Tours may be {}.", manner(touring))
        };
        tours + if study.infeasible > 0 { " Leave out what is infeasible." } else { "" }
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
                    "List the requirements first. Then go along each test path and cross out \
                 what it tours.",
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
            let graph = match first
                .and_then(|first| first.variable)
                .filter(|_| given.variables.len() == 1)
                .or((criterion.is_data_flow() && given.variables.len() == 1).then_some(0))
            {
                Some(variable) => given.annotated(&given.variables[variable], []),
                None => given.lit_after(first.map_or(&[], |first| &first.options[0]), Role::Bad, &id),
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

    fn ask_suite(&self, sheet: &mut Sheet, study: &Study, model: &[Path]) {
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
                    "Take the longest requirement that is left, and extend it to an initial and \
                 a final node.",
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

fn left_out(study: &Study) -> String {
    match study.infeasible {
        0 => String::new(),
        many => format!(" {} {} left out.", count(many, "infeasible requirement"), agree(many, "is", "are")),
    }
}
