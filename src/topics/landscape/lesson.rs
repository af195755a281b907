//! The questions about a landscape, and each climb move by move.

use super::pictures::TRAIL;
use super::{Terrain, climb};
use crate::base::ratio::{approximate, whole};
use crate::base::words::{self, count};

use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Form, Number};
use crate::lesson::{Sheet, Slip, Step};

use crate::search::landscape;
use crate::search::local::{Ascent, Strategy};
use crate::search::problem::{Problem, Space};
use crate::topics::shared::evolution::Fitness;
use crate::topics::shared::evolution::walk::rule;
use crate::topics::shared::subjects::function::Pin;
use std::sync::Arc;

/// More points than this are not ones to write out.
const MOST_ASKED: usize = 12;

pub fn teach(terrain: &Arc<Terrain>, versus: Option<&Terrain>, sheet: &mut Sheet) {
    let both = |pins: &dyn Fn(&Terrain) -> Vec<Pin>| match versus {
        None => terrain.pictures("The landscape", &pins(terrain)),
        Some(versus) => [(&**terrain, "The first function"), (versus, "The second")]
            .into_iter()
            .filter_map(|(one, title)| one.pictures(title, &pins(one)).pop())
            .collect(),
    };
    sheet.open(|| {
        let other = versus
            .and_then(|versus| versus.surface.as_ref())
            .map(|surface| format!(" The second is {}.", surface.expression));
        Step::new("The landscape")
            .say(format!(
                "{}{} {}",
                terrain.setting.introduction(),
                other.unwrap_or_default(),
                neighbours(terrain)
            ))
            .figures(both(&|_| vec![]))
            .figures(terrain.surface.is_none().then(|| terrain.setting.figure()))
    });
    ask_size(terrain, sheet);
    ask_optima(terrain, sheet);
    for (id, ascent) in [("path.steepest", Ascent::Steepest), ("path.first", Ascent::First)]
        .into_iter()
        .filter(|_| terrain.start.is_some())
    {
        ask_path(terrain, id, ascent, sheet);
    }
    if terrain.path(Ascent::Steepest).len() > 1 {
        sheet.close(|| climb::step(terrain.clone()));
    }
    sheet.close(|| {
        let step = Step::new("What to remember")
            .figures(both(&|one| {
                [
                    one.pins(&one.path(Ascent::Steepest), TRAIL, None),
                    one.pins(&one.survey.global_optima, ("★", "best"), None),
                ]
                .into_iter()
                .flatten()
                .collect()
            }))
            .point(character(terrain));
        match versus {
            Some(versus) => step.point(format!("Now the second function. {}", character(versus))).point(
                "The search is the same on both. What guides it, or fails to, is the fitness function.",
            ),
            None => step.point(
                "A landscape is a fitness function and a neighbourhood. Change either one, and the peaks \
                 move.",
            ),
        }
    });
}

fn neighbours(terrain: &Terrain) -> &'static str {
    match terrain.landscape.space() {
        Space::Permutation(_) => "Here neighbours differ by swapping two genes.",
        Space::Ranges(_) => "Neighbours differ by 1 in one variable.",
        _ => "Neighbours differ in one gene.",
    }
}

/// What sort of landscape it is to a hill climber.
fn character(terrain: &Terrain) -> String {
    let (survey, size) = (&terrain.survey, terrain.landscape.fitness.len());
    let traps =
        survey.local_optima.iter().filter(|peak| survey.global_optima.binary_search(peak).is_err()).count();
    match (traps, survey.plateau.len()) {
        (_, flat) if 2 * flat > size => {
            format!("{flat} of {size} points lie on a plateau, where no neighbour shows the way.")
        }
        (0, 0) => "It is smooth: from anywhere, climbing leads to a global optimum.".into(),
        (0, flat) => {
            format!("No peak is a trap, but a climber can stall on {}.", count(flat, "plateau point"))
        }
        (traps, _) => format!(
            "It has {} below the best, where a climber gets stuck. Restarts, tabu search or annealing get \
             away.",
            count(traps, "peak")
        ),
    }
}

fn ask_size(terrain: &Terrain, sheet: &mut Sheet) {
    let space = terrain.landscape.space();
    let factors: Vec<usize> = (0..space.genes()).map(|at| landscape::options(space, at)).collect();
    let product = words::chain(&factors, " × ");
    sheet.ask("size", Number::Count, whole(terrain.landscape.fitness.len()), |q| {
        q.label("Size of the space")
            .prompt("How many points does the space have?")
            .hint("How many values can each gene take, once the earlier ones are chosen?")
            .hint("Multiply those numbers. A range includes both its ends.")
            .hint(product.clone())
            .mistake(
                "bound-left-out",
                whole(factors.iter().map(|factor| factor - 1).product::<usize>()),
                "That leaves out one end of each range.",
            )
            .mistake(
                "added",
                whole(factors.iter().sum::<usize>()),
                "That adds the choices. Each goes with all the others, so they multiply.",
            )
    });
    sheet.usually_ask("size");
    sheet.explain("size", || {
        Step::new("The size").figures(terrain.pictures("The landscape", &[])).say(match factors[..] {
            [only] => {
                format!("There are {only} values, counting both ends. Each further variable multiplies that.")
            }
            _ => format!(
                "The choices multiply: {product}. That is why a real space cannot be drawn, or tried whole."
            ),
        })
    });
}

fn ask_optima(terrain: &Terrain, sheet: &mut Sheet) {
    let (survey, landscape, form) = (&terrain.survey, &terrain.landscape, terrain.form(false));
    let (goal, better) = (landscape.goal(), landscape.goal().better());

    let worst = goal
        .opposite()
        .best(&landscape.fitness, 0..landscape.fitness.len())
        .map_or(0.0, |worst| landscape.fitness[worst]);
    let picture = |heading: &str, points: &[usize], sign, id| {
        Step::new(heading).figures(terrain.pictures("The landscape", &terrain.pins(points, sign, Some(id))))
    };
    sheet.ask("best_fitness", Fitness(terrain.setting.scale()), survey.best, |q| {
        q.label("The best fitness")
            .prompt("What is the best fitness?")
            .hint(format!("Here {better} is better."))
            .hint("It is the best value anywhere in the space.")
            .hint(format!("Work out the fitness of {}.", form.name(survey.global_optima[0])))
            .mistake("wrong-direction", worst, format!("That is the worst: here {better} is better."))
    });
    sheet.explain("best_fitness", || {
        picture("The best fitness", &survey.global_optima, ("★", "best"), "global_optima").say(format!(
            "No value is {better} than {}. We know only because the whole space is in view, as it \
             never is to a search.",
            approximate(survey.best)
        ))
    });
    sheet.ask("global_optima", form.clone(), survey.global_optima.clone(), |q| {
        q.label("Global optima")
            .prompt("Which points are global optima?")
            .hint(format!("Here {better} is better."))
            .hint("No point at all beats a global optimum. There can be several.")
            .hint(format!("Find every point with fitness {}.", approximate(survey.best)))
            .mistake(
                "local-for-global",
                survey.local_optima.clone(),
                "Those are the local optima. A global one has the best fitness of all.",
            )
            .mistake(
                "tie-missed",
                survey.global_optima[..1].to_vec(),
                "That is one of them. Others are just as good.",
            )
            .mistake(
                "wrong-direction",
                (0..landscape.fitness.len()).filter(|&point| landscape.fitness[point] == worst).collect(),
                format!("Those are the worst: here {better} is better."),
            )
    });
    sheet.explain("global_optima", || {
        picture("Global optima", &survey.global_optima, ("★", "best"), "global_optima").say(format!(
            "No point anywhere beats {}. That is a claim about the whole space, and not just the neighbours.",
            approximate(survey.best)
        ))
    });
    sheet.ask("local_optima", form.clone(), survey.local_optima.clone(), |q| {
        let mut with_plateau = [&survey.local_optima[..], &survey.plateau].concat();
        with_plateau.sort_unstable();
        q.label("Local optima")
            .prompt("Which points are local optima?")
            .hint(neighbours(terrain))
            .hint("No neighbour is better, and at least one is worse. A global optimum can count.")
            .hint(format!("Look for {}.", count(survey.local_optima.len(), "such point")))
            .mistake(
                "global-left-out",
                survey
                    .local_optima
                    .iter()
                    .copied()
                    .filter(|peak| survey.global_optima.binary_search(peak).is_err())
                    .collect(),
                "A global optimum beats its neighbours too, so it counts.",
            )
            .mistake(
                "global-for-local",
                survey.global_optima.clone(),
                "Those are the global optima. A local one need only hold its own among its neighbours.",
            )
            .mistake(
                "plateau-counted",
                with_plateau,
                "That counts points whose neighbours are all equal. Those are a plateau.",
            )
    });
    sheet.explain("local_optima", || {
        picture("Local optima", &survey.local_optima, ("▲", "peak"), "local_optima")
            .say("At each of these no neighbour is better and one is worse, so a hill climber stops.")
    });
    sheet.ask("plateau_points", Number::Count, whole(survey.plateau.len()), |q| {
        let level = |point: usize| {
            landscape
                .neighbours(point)
                .iter()
                .any(|&other| landscape.fitness[other] == landscape.fitness[point])
        };
        let size = landscape.fitness.len();
        q.label("Plateau points")
            .prompt("How many points lie on a plateau?")
            .hint("The rim of a flat stretch does not count.")
            .hint("Count the points whose neighbours all have the same fitness as they do.")
            .hint(format!(
                "Of the {size} points, {} have a neighbour that differs.",
                size - survey.plateau.len()
            ))
            .each((size <= 10_000).then(|| (0..size).filter(|&point| level(point)).count()), |q, some| {
                q.mistake(
                    "rim-counted",
                    whole(some),
                    "That counts points with any equal neighbour. All their neighbours must be equal.",
                )
            })
    });
    sheet.explain("plateau_points", || {
        picture("Plateaus", &survey.plateau, ("≈", "flat"), "plateau_points")
            .say("From these points every move looks the same, so fitness gives no direction.")
    });
    let asked = [
        ("global_optima", survey.global_optima.len() <= MOST_ASKED),
        ("local_optima", survey.local_optima.len() <= MOST_ASKED),
        ("plateau_points", !survey.plateau.is_empty()),
    ];
    asked.into_iter().filter(|(_, is_asked)| *is_asked).for_each(|(id, _)| sheet.usually_ask(id));
}

fn ask_path(terrain: &Terrain, id: &'static str, ascent: Ascent, sheet: &mut Sheet) {
    let (path, form, name) = (terrain.path(ascent), terrain.form(true), format!("{ascent} ascent"));
    let (start, end, fitness) = (path[0], path[path.len() - 1], &terrain.landscape.fitness);
    let other = if ascent == Ascent::Steepest { Ascent::First } else { Ascent::Steepest };
    let order = match &terrain.surface {
        Some(surface) => words::chain(
            surface.problem.variables.iter().map(|variable| format!("{0} − 1, {0} + 1", variable.name)),
            ", ",
        ),
        None => "from the left".into(),
    };
    let is_right = |given: &Vec<usize>| {
        *given == path
            || (ascent == Ascent::Steepest
                && given.first() == Some(&start)
                && terrain.landscape.is_steepest(given))
    };
    sheet.ask(id, form.clone(), path.clone(), |q| {
        let around = terrain
            .landscape
            .neighbours(start)
            .into_iter()
            .map(|point| format!("{} has {}", form.name(point), approximate(fitness[point])));
        q.label(format!("Path of {name}"))
            .prompt(format!("From {}, which points does {name} visit?", form.name(start)))
            .hint("It moves only to a strictly better neighbour, and stops when there is none.")
            .hint(rule(Strategy::Climb { ascent, restarts: 0 }))
            .hint(format!(
                "The start has {}. Around it, {}.",
                approximate(fitness[start]),
                words::chain(around, ", ")
            ))
            .accept(move |given| if is_right(given) { Ok(()) } else { Err(Slip::default()) })
            .each(Some(terrain.path(other)).filter(|path| !is_right(path)), |q, path| {
                q.mistake("other-ascent", path, format!("That is the path of {other} ascent."))
            })
            .mistake("start-left-out", path[1..].to_vec(), "The path begins with the start itself.")
            .mistake(
                "stopped-early",
                path[..path.len().min(2)].to_vec(),
                "That is one move. It goes on for as long as a neighbour is better.",
            )
    });
    if path.len() <= MOST_ASKED {
        sheet.usually_ask(id);
    }
    sheet.explain(id, || {
        let pins: Vec<Pin> = [
            terrain.pins(&path[1..], TRAIL, Some(id)),
            terrain.pins(&[end], ("●", "end"), Some(id)),
            terrain.pins(&[start], ("S", "start"), None),
        ]
        .into_iter()
        .flatten()
        .collect();
        let verdict = if fitness[end] == terrain.survey.best {
            "a global optimum".into()
        } else {
            let is_flat = terrain.survey.plateau.binary_search(&end).is_ok();
            let cause = if is_flat { "Every neighbour is equal" } else { "No neighbour is better" };
            format!(
                "short of the best, {}. {cause}, and it sees no further",
                approximate(terrain.survey.best)
            )
        };
        let moves = Table::bare(path.iter().take(crate::topics::shared::MOST_SHOWN).map(|&point| {
            Row::new([form.name(point).into(), Cell::new(approximate(fitness[point]), Role::Series(0))])
        }));
        Step::new(words::capitalise(&name))
            .lead(format!("Neighbours are tried in order, {order}, and a tie goes to the first."))
            .figures(terrain.pictures("The landscape", &pins))
            .figure(Figure::new("The climb", moves).after(id).spare())
            .say(format!(
                "It stops at {} with fitness {}: {verdict}.",
                form.show(&vec![end]),
                approximate(fitness[end])
            ))
    });
}
