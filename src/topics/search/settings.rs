//! What a run was set to do, and how that differs from its rivals.

use crate::base::ratio::approximate;
use crate::base::words::join;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::search::ga::Rated;
use crate::search::local::Strategy;
use crate::search::selection::Method;
use crate::topics::shared::evolution::{Engine, Plan};
use crate::topics::shared::{first_rows, policies};

type Setting = (&'static str, String);

pub fn figure(own: &Plan, rivals: &[(String, Plan)]) -> Figure {
    let rival = |(name, plan): &(String, Plan)| {
        let differing = differing(plan, 0, own);
        (!differing.is_empty()).then(|| (format!("rival: {name}"), differing))
    };
    let rows = settings(own, 0).into_iter().map(|(name, value)| (name.into(), value));
    let rows = Vec::from_iter(rows.chain(rivals.iter().filter_map(rival)));
    let row = |(name, value): (String, String)| Row::new([Cell::new(name, Role::Muted), value.into()]);
    Figure::new("The algorithm", Table::bare(first_rows(rows.into_iter().map(row))))
}

/// What to call a run that the file does not name: by what sets it apart from its first rival.
pub fn name(own: &Plan, rivals: &[(String, Plan)]) -> String {
    let apart =
        rivals.first().filter(|(_, rival)| rival.kind == own.kind).map(|(_, rival)| {
            match differing(own, usize::MAX, own) {
                changed if changed.is_empty() => differing(own, 0, rival),
                changed => format!("changed to {changed}"),
            }
        });
    let is_usable = |name: &String| !name.is_empty() && rivals.iter().all(|(taken, _)| taken != name);
    apart.filter(is_usable).unwrap_or_else(|| own.kind.to_string())
}

/// The settings of a plan in some round that the other does not start with.
fn differing(plan: &Plan, round: usize, other: &Plan) -> String {
    let others = settings(other, 0);
    let own = settings(plan, round).into_iter().filter(|setting| !others.contains(setting));
    let worded = |(name, value): Setting| match name {
        "type" | "selection" | "replacement" => value,
        _ => format!("{name} {value}"),
    };
    join(own.map(worded), "; ")
}

fn settings(plan: &Plan, round: usize) -> Vec<Setting> {
    let rows = match &plan.engine {
        Engine::Population(ga) => {
            let settings = ga.settings.at(round);
            let selection = match settings.selection.method {
                Method::Tournament => format!("tournament of {}", settings.selection.size),
                method => method.to_string(),
            };
            let rated =
                |rated: &Rated| format!("{}, rate {}", rated.variation.operator, approximate(rated.rate));
            vec![
                ("population", settings.population.to_string()),
                ("selection", selection),
                ("crossover", rated(&settings.crossover)),
                ("mutation", rated(&settings.mutation)),
                ("replacement", policies::title(settings.replacement)),
            ]
        }
        Engine::Single(search) => match *search.strategies.at(round) {
            Strategy::Random => vec![],
            Strategy::Climb { ascent, restarts } => {
                vec![("ascent", ascent.to_string()), ("restarts", restarts.to_string())]
            }
            Strategy::Alternate { restarts } => vec![("restarts", restarts.to_string())],
            Strategy::Adaptive { candidates } => vec![("candidates", candidates.to_string())],
            Strategy::Tabu { tenure } => vec![("tenure", tenure.to_string())],
            Strategy::Anneal { temperature, cooling } => vec![
                ("temperature", temperature.map_or("twice the first loss".into(), approximate)),
                ("cooling", format!("× {cooling} a move")),
            ],
        },
    };
    std::iter::once(("type", plan.kind.to_string())).chain(rows).collect()
}
