//! The fitness of an input, from its approach level and branch distance.

use super::Generation;
use super::attempts::Attempt;
use crate::base::ratio::{self, Ratio, approximate, whole};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Form, Number, Real};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::generation::distance::Normalisation;
use crate::topics::shared::first_rows;

impl Generation {
    fn fitness_of(&self, level: &Ratio, distance: Option<&Ratio>, normalisation: Normalisation) -> f64 {
        ratio::float(level) + normalisation.apply(distance.map_or(f64::INFINITY, ratio::float))
    }

    pub fn ask_fitness(&self, index: usize, level: &Ratio, distance: Option<&Ratio>, sheet: &mut Sheet) {
        let (attempt, rule) = (&self.attempts[index], self.normalisation);
        let (id, fitness) = (attempt.id("fitness"), self.fitness_of(level, distance, rule));
        let sum = || match distance {
            Some(distance) => format!("{level} + {}", rule.formula(&ratio::operand(distance))),
            None => format!("{level} + 1"),
        };
        let squeezed = distance.map_or(whole(1), |distance| distance / (distance + whole(1)));
        let exact = (rule == Normalisation::Ratio).then(|| level + &squeezed);
        let other = if exact.is_some() { Normalisation::Exponential } else { Normalisation::Ratio };
        let slips = [
            (
                OTHER_CONVENTION,
                self.fitness_of(level, distance, other),
                format!("That normalises with {}.", other.formula("d")),
            ),
            (
                "not-normalised",
                distance.map_or(fitness, |distance| ratio::float(&(level + distance))),
                "That adds the raw distance. Normalise it first, so that it can never outweigh a level."
                    .into(),
            ),
            (
                "level-left-out",
                fitness - ratio::float(level),
                "That is the distance alone. Add the approach level.".into(),
            ),
        ];
        let slips =
            || slips.iter().filter(|(_, value, _)| (value - fitness).abs() > 1e-9 && value.is_finite());
        match &exact {
            Some(exact) => drop(sheet.ask(&id, Number::Any, exact.clone(), |q| {
                self.fitness_question(attempt, sum(), q).each(slips(), |q, (mistake, value, why)| {
                    let value = match *mistake {
                        "level-left-out" => Ok(squeezed.clone()),
                        _ => Number::Any.read(&format!("{value:.9}")),
                    };
                    q.each(value, |q, value| q.mistake(mistake, value, why))
                })
            })),
            None => drop(sheet.ask(&id, Real, fitness, |q| {
                self.fitness_question(attempt, sum(), q)
                    .each(slips(), |q, (mistake, value, why)| q.mistake(mistake, *value, why))
            })),
        }
        if !attempt.has_steps {
            return;
        }
        sheet.explain(&id, || {
            let result = exact.as_ref().map_or(
                format!("{} {}", if fitness == 0.0 { "=" } else { "≈" }, precise(fitness)),
                ratio::equals,
            );
            let meaning = match distance {
                _ if attempt.closest.is_a_hit() => {
                    "A fitness of 0 means that the target is taken, so a search stops here."
                }
                Some(_) => {
                    "Normalised, a distance stays below 1. So passing one more guard always counts for more."
                }
                None => "With no distance to measure, the input gets the worst score of its level.",
            };
            Step::new(format!("Fitness of {}", attempt.name))
                .figures([self.scores(Some(index)), self.listing(None).spare()])
                .say(meaning)
                .formula(format!("fitness = {} {result}", sum()))
        });
    }

    fn fitness_question<'a, A: Clone + PartialEq>(
        &self,
        attempt: &Attempt,
        sum: String,
        q: Ask<'a, A>,
    ) -> Ask<'a, A> {
        let formula = self.normalisation.formula("d");
        q.label(format!("Fitness of {}", attempt.name))
            .prompt(format!(
                "What is the fitness of {}? A distance d is normalised to {formula}.",
                attempt.title()
            ))
            .hint("Fitness joins the approach level and the branch distance. Lower is better.")
            .hint(format!("fitness = approach level + {formula}"))
            .hint(format!("fitness = {sum}"))
            .uses(["approach_level", "branch_distance"].map(|quantity| attempt.id(quantity)))
    }

    /// Every input's numbers, each held back until it is known.
    fn scores(&self, focus: Option<usize>) -> Figure {
        let worst = self.approach().map_or(1, |approach| approach.guards[0].level + 1) as f64;
        let row = |(index, attempt): (usize, &Attempt)| {
            let (level, distance) = (attempt.closest.guard.level, self.exact_distance(attempt));
            let fitness = self.fitness_of(&whole(level), distance.as_ref(), self.normalisation);
            let cells = [
                ("approach_level", Cell::new(level, Role::Plain)),
                ("branch_distance", distance.as_ref().map_or("inf".into(), ratio::decimal).into()),
                ("fitness", Cell::new(precise(fitness), Role::Series(0)).with_bar(fitness / worst)),
            ];
            let gated = cells.map(
                |(quantity, cell)| if focus.is_some() { cell.after(&attempt.id(quantity)) } else { cell },
            );
            Row::new([Cell::from(&attempt.name), Cell::from(&attempt.call)].into_iter().chain(gated))
                .focus(focus == Some(index))
        };
        let rows = first_rows(self.attempts.iter().enumerate().map(row));
        Figure::new(
            "Scores (lower is better)",
            Table::new(["", "input", "level", "distance", "fitness"], rows),
        )
    }

    pub fn scoring_takeaway(&self) -> Step {
        let misses = self.attempts.iter().filter(|attempt| !attempt.closest.is_a_hit());
        let nearest =
            misses.reduce(|best, next| if next.closest.rank() < best.closest.rank() { next } else { best });
        Step::new("What to remember")
            .figure(self.scores(None))
            .point(
                "The approach level says how many guards are still to come, and the branch distance how \
                 nearly the missed one was passed.",
            )
            .point("Together they turn “taken or not” into a slope that a search can follow down to 0.")
            .point(nearest.map_or(String::new(), |it| {
                format!("Of the inputs that miss, none is nearer than {}.", it.name)
            }))
    }
}

/// With enough places to show a small normalised distance beside a level.
pub fn precise(fitness: f64) -> String {
    match fitness {
        _ if fitness.fract() == 0.0 || fitness < 0.9 => approximate(fitness),
        _ if fitness.fract() > 0.9999 => format!("{:.7}", fitness.min(fitness.ceil() - 1e-7)),
        _ => format!("{fitness:.4}").trim_end_matches('0').trim_end_matches('.').into(),
    }
}
