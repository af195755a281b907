//! Where a hill climber goes, and steepest ascent as an animation of what it sees at each point.

use super::Terrain;
use super::pictures::TRAIL;
use super::points::{is_listed, usually_ask_if_few};
use crate::base::ratio::approximate;
use crate::base::words;
use crate::lesson::animation::{Animation, Moment};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Form;
use crate::lesson::{Sheet, Slip, Step};
use crate::search::local::{Ascent, Strategy};
use crate::topics::shared::evolution::walk::rule;
use crate::topics::shared::first_rows;
use crate::topics::shared::subjects::function::Pin;
use std::sync::Arc;

struct Climb(Arc<Terrain>);

pub fn ask_path(terrain: &Terrain, id: &'static str, ascent: Ascent, sheet: &mut Sheet) {
    let (path, form, name) = (terrain.path(ascent), terrain.form(true), format!("{ascent} ascent"));
    if !is_listed(sheet, id, path) {
        return;
    }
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
    sheet.ask(id, form.clone(), path.to_vec(), |q| {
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
            .each(Some(terrain.path(other).to_vec()).filter(|path| !is_right(path)), |q, path| {
                q.mistake("other-ascent", path, format!("That is the path of {other} ascent."))
            })
            .mistake("start-left-out", path[1..].to_vec(), "The path begins with the start itself.")
            .mistake(
                "stopped-early",
                path[..path.len().min(2)].to_vec(),
                "That is one move. It goes on for as long as a neighbour is better.",
            )
    });
    usually_ask_if_few(sheet, id, path);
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
        let moves = Table::bare(first_rows(path.iter().map(|&point| {
            Row::new([form.name(point).into(), Cell::new(approximate(fitness[point]), Role::Series(0))])
        })));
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

pub fn step(terrain: Arc<Terrain>) -> Step {
    let climb = Arc::new(Climb(terrain));
    climb.scene(Moment::default()).animate(climb)
}

impl Animation for Climb {
    fn unit(&self) -> &'static str {
        "move"
    }

    fn phases(&self) -> &[&'static str] {
        &["look"]
    }

    fn last_round(&self) -> usize {
        self.0.path(Ascent::Steepest).len() - 1
    }

    fn outline(&self, _: usize) -> Vec<usize> {
        vec![1]
    }

    fn scene(&self, Moment { round, .. }: Moment) -> Step {
        let (terrain, path) = (&self.0, self.0.path(Ascent::Steepest));
        let (here, next) = (path[round], path.get(round + 1).copied());
        let mut pins = terrain.pins(&path[..round], TRAIL, None);
        pins.extend(terrain.pins(&[here], ("●", "here"), None));
        Step::new("Steepest ascent, move by move")
            .figures(terrain.pictures("The landscape", &pins).pop())
            .figure(terrain.neighbourhood(here, next))
            .say(next.map_or("No neighbour is better, so it stops.".into(), |next| {
                format!(
                    "The climber sees only its neighbours. The best of them, {}, is better, so it moves.",
                    terrain.form(true).name(next)
                )
            }))
    }
}
