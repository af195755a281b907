//! What each criterion requires, in words, and a ledger of the test paths that meet it.

use super::analysis::Study;
use super::figures::list;
use super::{Given, MOST_BY_HAND};
use crate::base::words::{agree, capitalise, count};
use crate::base::work::Progress;
use crate::lesson::figure::{Cell, Figure, Role};
use crate::lesson::{Sheet, Step};
use crate::testing::graph::Path;
use crate::testing::graph::criteria::{Criterion, Requirement, Tour};
use crate::testing::graph::touring::Touring;

/// A longer suite has no step for each of its paths.
pub const MOST_WALKED: usize = 6;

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

pub fn manner(touring: Touring) -> &'static str {
    ["directly", "with sidetrips", "with detours"][touring as usize]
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
    pub(super) fn walk(&self, sheet: &mut Sheet, id: &str, heading: &str, ledger: &Ledger) {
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

    pub(super) fn allowance(&self, study: &Study) -> String {
        let touring = study.criterion.touring(self.touring);
        let tours = if touring == Touring::Direct {
            String::new()
        } else {
            format!(" Tours may be {}.", manner(touring))
        };
        tours + if study.infeasible > 0 { " Leave out what is infeasible." } else { "" }
    }
}

pub fn left_out(study: &Study) -> String {
    match study.infeasible {
        0 => String::new(),
        many => format!(" {} {} left out.", count(many, "infeasible requirement"), agree(many, "is", "are")),
    }
}
