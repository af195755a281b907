//! Scoring an input: where it left the path, its approach level and its fitness.

use super::Generation;
use crate::base::ratio::{self, Ratio, approximate, whole};
use crate::base::words::{agree, and, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Form, Number, Real};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::notation::fault::Fault;
use crate::python::Program;
use crate::testing::generation::approach::Guard;
use crate::testing::generation::distance::{Need, Normalisation};
use crate::testing::generation::watch::{Closest, Watcher};
use crate::testing::suite::{Ending, Runner, Test, Trouble};
use crate::topics::Reading;
use crate::topics::shared::code::{brief, troubled};
use crate::topics::shared::first_rows;
use num_traits::Signed;

/// Later inputs are scored, but neither drawn nor asked for.
const MOST_DRAWN: usize = 12;
pub const MOST_VISITS: usize = 12;
/// What the inputs that never end may take together.
const MOST_WASTED: u64 = 20_000_000;
const MOST_STEPS_DRAWN: u64 = 100_000;

pub struct Attempt {
    pub name: String,
    pub call: String,
    pub returns: String,
    pub closest: Closest,
    /// The first visits to the closest guard.
    pub visits: Vec<Need>,
    /// Through the graph of the target's function.
    pub path: Vec<usize>,
}

impl Attempt {
    pub fn run_all(
        lesson: &Generation,
        tests: &[Test],
        steps: u64,
        reading: &Reading,
    ) -> Result<Vec<Self>, Fault> {
        let Some(approach) = lesson.approach() else { return Ok(vec![]) };
        let (module, runner) =
            (&lesson.code.module, Runner::new(steps.min(MOST_STEPS_DRAWN), reading.progress));
        let (program, mut attempts, mut wasted) = (Program::measuring(module), vec![], 0);
        let fault = |trouble| troubled(trouble, "inputs");
        for (done, test) in tests.iter().enumerate() {
            reading.progress.report(done, tests.len())?;
            (wasted < MOST_WASTED).then_some(()).ok_or(Trouble::OverBudget).map_err(fault)?;
            let mut watcher = Watcher::new(module, Some(approach), lesson.float_rules(), MOST_VISITS + 1);
            let result = runner.run(module, &program, test, steps, Some(&mut watcher)).map_err(fault)?;
            wasted += if result.ending == Ending::TimedOut { steps } else { 0 };
            let Some(closest) = watcher.closest() else { continue };
            let (name, call, returns) =
                (test.name.clone(), brief(&test.written.call), brief(&result.returns));
            attempts.push(Self { name, call, returns, closest, visits: watcher.visits, path: vec![] });
        }
        if let Some((flow, _)) = &approach.home {
            let traces = flow.trace(module, &tests[..tests.len().min(MOST_DRAWN)], &runner).map_err(fault)?;
            attempts.iter_mut().zip(traces).for_each(|(attempt, trace)| attempt.path = trace.paths.concat());
        }
        Ok(attempts)
    }

    pub fn id(&self, quantity: &str) -> String {
        format!("{quantity}.{}", self.name)
    }

    /// `A, unlock(11, 2, 1)`
    pub fn title(&self) -> String {
        format!("{}, {}", self.name, self.call)
    }
}

impl Generation {
    pub fn ask_attempts(&self, sheet: &mut Sheet) {
        for (index, attempt) in self.attempts.iter().enumerate() {
            let level = self.ask_level(attempt, sheet);
            let distance = self.ask_distance(attempt, sheet);
            self.ask_fitness(index, &level, distance.as_ref(), sheet);
            let usual = [
                ("approach_level", self.has_levels()),
                ("branch_distance", !attempt.closest.is_a_hit()),
                ("fitness", true),
            ];
            for (quantity, _) in usual.into_iter().filter(|(_, is_telling)| *is_telling && index < MOST_DRAWN)
            {
                sheet.usually_ask(&attempt.id(quantity));
            }
        }
    }

    /// With one guard, every approach level is 0 and not worth a step.
    fn has_levels(&self) -> bool {
        self.approach().is_some_and(|approach| approach.guards.len() > 1)
    }

    /// Where the run left the way to the target, in words.
    pub fn departure(&self, call: &str, closest: &Closest) -> String {
        let (name, wanted) = (self.decision_name(closest.guard), closest.guard.wanted.outcome);
        match &closest.need {
            _ if closest.is_a_hit() => format!("{call} takes {}", self.target_name()),
            Some(_) => {
                format!("{call} leaves the path at {name}, which is {} and should be {wanted}", !wanted)
            }
            None => format!("{call} never evaluates {name}, which should be {wanted}"),
        }
    }

    /// Whether it stands before the target, and not round it.
    fn exits_early(&self, guard: &Guard) -> bool {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut lines =
            self.code.text.lines().skip(self.line_of(guard.wanted) - 1).filter(|it| !it.trim().is_empty());
        let own = lines.next().map_or(0, indent);
        let next = lines.find(|line| indent(line) <= own).unwrap_or("").trim_start();
        !guard.wanted.outcome && !next.starts_with("elif") && !next.starts_with("else")
    }

    fn ask_level(&self, attempt: &Attempt, sheet: &mut Sheet) -> Ratio {
        let (id, closest, target) = (attempt.id("approach_level"), &attempt.closest, self.target_name());
        let (level, guards) = (closest.guard.level, self.approach().map_or(&[][..], |it| &it.guards));
        let beyond = || guards.iter().skip_while(|it| **it != closest.guard).filter(|it| it.level < level);
        let way = || and(guards.iter().map(|guard| self.decisions.name(guard.wanted)));
        let answer = sheet.ask(&id, Number::Count, whole(level), |q| {
            let early = beyond().filter(|guard| guard.level > 0 && self.exits_early(guard)).count();
            let passed = guards[0].level.saturating_sub(level) + usize::from(closest.is_a_hit());
            q.label(format!("Approach level of {}", attempt.name))
                .prompt(format!("The target is {target}. What is the approach level of {}?", attempt.title()))
                .hint("Run the input, and find the decision at which it turns away from the target.")
                .hint(
                    "Count the guards beyond the one missed: the target's own decision, and early returns \
                     too.",
                )
                .hint(format!("The target needs {}. {}.", way(), self.departure(&attempt.call, closest)))
                .each((!closest.is_a_hit()).then_some(level + 1), |q, one_more| {
                    let why = "That counts the missed guard too. Its branch distance pays for that one.";
                    q.mistake("missed-guard-counted", whole(one_more), why)
                })
                .mistake(
                    "early-return-ignored",
                    whole(level.saturating_sub(early)),
                    "A guard that returns early stands in the way too, though the target is not nested in \
                     it.",
                )
                .mistake(
                    "counted-from-outside",
                    whole(passed),
                    "That counts the guards passed. Count those still to come.",
                )
                .admit(|given| !given.is_negative())
        });
        let path = || {
            let ending = match attempt.returns.as_str() {
                "timeout" => "runs out of steps".into(),
                raised if raised.starts_with("raises ") => raised.into(),
                value => format!("returns {value}"),
            };
            Step::new(format!("The path of {}", attempt.name))
                .figure(self.listing(Some(closest.guard.wanted)))
                .figures(self.graph(Some(attempt)))
                .say(format!("{}. It {ending}.", self.departure(&attempt.call, closest)))
        };
        let counting = || {
            let names = and(beyond().map(|guard| self.decision_name(*guard)));
            let reason = match level {
                _ if closest.is_a_hit() => "It passes every guard, so nothing is left to approach.".into(),
                0 => "It gets as far as the target's own decision, and no guard lies beyond that.".into(),
                _ => format!(
                    "Beyond {} {} {names}.",
                    self.decision_name(closest.guard),
                    agree(level, "lies", "lie")
                ),
            };
            Step::new(format!("Approach level of {}", attempt.name))
                .figure(self.listing(None))
                .figure(self.guards((!closest.is_a_hit()).then_some(closest.guard)).after(&id))
                .say(reason)
                .formula(format!("approach level = {} beyond the miss = {level}", count(level, "guard")))
        };
        if self.has_levels() {
            sheet.work(&id, path);
            sheet.explain(&id, counting);
        } else {
            sheet.explain_if_asked(&id, counting);
        }
        answer
    }

    fn fitness_of(&self, level: &Ratio, distance: Option<&Ratio>, normalisation: Normalisation) -> f64 {
        ratio::float(level) + normalisation.apply(distance.map_or(f64::INFINITY, ratio::float))
    }

    fn ask_fitness(&self, index: usize, level: &Ratio, distance: Option<&Ratio>, sheet: &mut Sheet) {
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
