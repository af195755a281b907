//! The lesson on a landscape, from its size to what it is like to climb.

use super::pictures::TRAIL;
use super::{Terrain, climb, optima};
use crate::base::ratio::whole;
use crate::base::words::{self, count};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::search::local::Ascent;
use crate::search::problem::{Problem, Space};
use crate::search::{Goal, landscape};
use crate::topics::shared::subjects::function::Pin;
use std::sync::Arc;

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
                terrain.neighbour_rule()
            ))
            .figures(both(&|_| vec![]))
            .figures(terrain.surface.is_none().then(|| terrain.setting.figure()))
    });
    ask_size(terrain, sheet);
    optima::teach(terrain, sheet);
    for (id, ascent) in [("path.steepest", Ascent::Steepest), ("path.first", Ascent::First)]
        .into_iter()
        .filter(|_| terrain.start.is_some())
    {
        climb::ask_path(terrain, id, ascent, sheet);
    }
    if terrain.path(Ascent::Steepest).len() > 1 {
        sheet.close(|| climb::step(terrain.clone()));
    }
    sheet.close(|| {
        let step = Step::new("What to remember")
            .figures(both(&|one| {
                [
                    one.pins(one.path(Ascent::Steepest), TRAIL, None),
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

/// What sort of landscape it is to a hill climber.
fn character(terrain: &Terrain) -> String {
    let (survey, size) = (&terrain.survey, terrain.landscape.fitness.len());
    let (trap, side) =
        if terrain.landscape.goal() == Goal::Max { ("peak", "below") } else { ("valley", "above") };
    match (terrain.traps().count(), survey.plateau.len()) {
        (_, flat) if 2 * flat > size => {
            format!("{flat} of {size} points lie on a plateau, where no neighbour shows the way.")
        }
        (0, 0) => "It is smooth: from anywhere, climbing leads to a global optimum.".into(),
        (0, flat) => {
            format!("No {trap} is a trap, but a climber can stall on {}.", count(flat, "plateau point"))
        }
        (traps, _) => format!(
            "It has {} {side} the best, where a climber gets stuck. Restarts, tabu search or annealing get \
             away.",
            count(traps, trap)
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
            .each(matches!(space, Space::Ranges(_)).then_some(&factors), |q, factors| {
                let fewer: usize = factors.iter().map(|factor| factor - 1).product();
                q.mistake("bound-left-out", whole(fewer), "That leaves out one end of each range.")
            })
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
