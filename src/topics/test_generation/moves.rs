//! AVM move by move, for the student to predict.

use super::Generation;
use super::fitness::precise;
use super::hunt::Hunt;
use crate::base::words::{and, chain, join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Form, first_difference};
use crate::lesson::{Sheet, Step, Value};
use crate::search::Genome;
use crate::search::avm::Probe;
use crate::search::problem::{Individual, Problem};
use crate::testing::domain::Argument;
use crate::topics::shared::code::brief;
use crate::topics::shared::code::variables::{Input, Inputs};
use crate::topics::shared::evolution::Subject;
use std::collections::HashSet;

/// Later evaluations are left to the animation.
pub const MOST_NARRATED: usize = 24;
const MOST_TRACED: usize = 10_000;
const RULE: &str = "Try −1, then +1. Double a step that improves. After a longer step fails, start again \
                    with −1. When both directions fail, take the next variable.";

/// One evaluation.
struct Move {
    point: Individual,
    /// `None` for the start.
    probe: Option<Probe>,
    has_improved: bool,
}

/// Inputs in order.
struct Trace(Inputs);

impl Form for Trace {
    type Answer = Vec<Vec<Argument>>;

    fn wanted(&self) -> String {
        self.0.wanted()
    }

    fn read(&self, text: &str) -> Result<Self::Answer, String> {
        self.0.read(&text.replace("->", ";").replace('→', ";"))
    }

    fn write(&self, answer: &Self::Answer) -> String {
        self.0.write(answer)
    }

    fn show(&self, answer: &Self::Answer) -> String {
        chain(answer.iter().map(|input| format!("({})", join(input, ", "))), "; ")
    }

    fn value(&self, answer: &Self::Answer) -> Value {
        self.0.value(answer)
    }

    fn spoil(&self, answer: &Self::Answer) -> Option<Self::Answer> {
        self.0.spoil(answer)
    }

    fn locate(&self, _: &str, given: &Self::Answer, right: &Self::Answer) -> String {
        first_difference(given.len(), right.len(), |at| given[at] == right[at])
    }
}

fn id(number: usize) -> String {
    format!("point.{number}")
}

impl Hunt {
    fn score(&self, genome: Genome) -> Option<Individual> {
        Some(Individual { fitness: self.quarry.objective.trial(&genome).ok()?.fitness, genome })
    }

    fn gene_name(&self, probe: Probe) -> &str {
        &self.quarry.encoding().genes[probe.gene].name
    }

    /// Why this move comes next, and which kind of reason that is.
    fn motive(&self, last: &Move, probe: Probe, skipped: &[Probe]) -> (usize, String) {
        let name = self.gene_name(probe);
        match last.probe {
            _ if !skipped.is_empty() => {
                let moves =
                    and(skipped.iter().take(3).map(|it| format!("{} {:+}", self.gene_name(*it), it.step)));
                (0, format!("Moving {moves} would leave the range, so that fails unevaluated."))
            }
            None => (1, format!("AVM begins with {name}, and tries one step down.")),
            Some(_) if last.has_improved => (2, "The last move improved, so the step doubles.".into()),
            Some(last) if !last.is_exploratory() => (
                3,
                "The long step failed, so AVM goes back to its best point and feels for a direction again."
                    .into(),
            ),
            Some(last) if last.gene == probe.gene => (4, "Down was no better, so it tries up.".into()),
            Some(last) => (
                5,
                format!("Neither direction improves {}, so it is the turn of {name}.", self.gene_name(last)),
            ),
        }
    }

    /// The evaluations so far. The last is held back until it is known.
    fn table(&self, moves: &[Move], gate: &str) -> Figure {
        let row = |(at, it): (usize, &Move)| {
            let step = it
                .probe
                .map_or("start".into(), |probe| format!("{} {:+}", self.gene_name(probe), probe.step));
            let (sign, role) = match it.probe {
                None => ("", Role::Plain),
                Some(_) if it.has_improved => (" ✓", Role::Good),
                Some(_) => (" ✗", Role::Bad),
            };
            let input = shorten(&join(self.quarry.encoding().input(&it.point.genome), ","), 24);
            let cells = [Cell::from(step), input.into(), Cell::new(precise(it.point.fitness) + sign, role)];
            let is_last = at + 1 == moves.len();
            let [step, input, fitness] = cells;
            let cells = if is_last {
                [step.until(gate, ""), input.after(gate), fitness.until(gate, "")]
            } else {
                [step, input, fitness]
            };
            Row::new([Cell::new(at + 1, Role::Muted)].into_iter().chain(cells)).focus(is_last)
        };
        let names = shorten(&join(self.domain().variables.iter().map(|it| &it.name), ","), 16);
        Figure::new(
            "Evaluations",
            Table::new(["", "move", &names, "fitness"], moves.iter().enumerate().map(row)),
        )
    }
}

impl Generation {
    /// Returns the id of the last point, if the lesson gets that far.
    pub fn ask_moves(&self, hunt: &Hunt, sheet: &mut Sheet) -> Option<String> {
        let moves = self.follow(hunt, sheet)?;
        let is_whole = moves.len() == hunt.tried().len();
        self.ask_trace(hunt, is_whole.then_some(&moves), sheet);
        (is_whole && moves.len() > 1).then(|| id(moves.len()))
    }

    /// Asks for each point up to the first restart, going on from the student's own.
    fn follow(&self, hunt: &Hunt, sheet: &mut Sheet) -> Option<Vec<Move>> {
        let (objective, encoding) = (&hunt.quarry.objective, hunt.quarry.encoding());
        let (space, mut here) = (objective.space(), hunt.score(hunt.tried().next()?.into())?);
        let mut moves = vec![Move { point: here.clone(), probe: None, has_improved: true }];
        let (mut probe, mut asked) = (Probe::default(), HashSet::from([1]));
        for number in 2..=hunt.tried().len().min(MOST_NARRATED) {
            let skipped = probe.skip_outside(&here.genome, space);
            let Some(model) = probe.point(&here.genome, space).filter(|_| !probe.is_stuck(space)) else {
                break;
            };
            let (id, last) = (id(number), &moves[moves.len() - 1]);
            let (kind, motive) = hunt.motive(last, probe, &skipped);
            let (name, from) = (hunt.gene_name(probe), hunt.quarry.gene(probe.gene, here.genome[probe.gene]));
            let sum =
                format!("{name} = {from} {} {}", if probe.step < 0 { "−" } else { "+" }, probe.step.abs());
            let given = sheet.ask(&id, Input(hunt.domain().clone()), encoding.input(&model), |q| {
                let at = |step: i64, from: &[u32]| {
                    Probe { step, ..probe }.point(from, space).map(|it| encoding.input(&it))
                };
                let slips = [
                    (
                        "step-not-doubled",
                        at(probe.step / 2, &here.genome).filter(|_| kind == 2),
                        "A step that improves is doubled.",
                    ),
                    (
                        "from-a-failed-point",
                        at(probe.step, &last.point.genome),
                        "A failed point is dropped. Move from the best one.",
                    ),
                    (
                        "wrong-direction",
                        at(-probe.step, &here.genome),
                        "That is the other direction. Exploring tries −1 first, and doubling keeps its way.",
                    ),
                ];
                q.label(format!("Point {number}"))
                    .prompt(format!(
                        "Which input does AVM try in evaluation {number}? It explores downwards first."
                    ))
                    .echoes((2..number).map(self::id).chain(["fitness.start".to_string()]))
                    .hint("Did the last move improve on the best point so far?")
                    .hint(RULE)
                    .hint(format!("{motive} {sum}."))
                    .each(slips, |q, (mistake, point, why)| {
                        q.each(point, |q, point| q.mistake(mistake, point, why))
                    })
                    .uses((number > 2).then(|| self::id(number - 1)))
                    .admit(|given| hunt.domain().check(given).is_ok())
                    .given()
            });
            if asked.insert(kind) {
                sheet.usually_ask(&id);
            }
            let point =
                hunt.score(if given == encoding.input(&model) { model } else { encoding.genome(&given) })?;
            let has_improved = objective.prefers(&point, &here);
            moves.push(Move { point: point.clone(), probe: Some(probe), has_improved });
            sheet.explain(&id, || {
                let tried: Vec<Genome> =
                    moves[..number - 1].iter().map(|it| it.point.genome.clone()).collect();
                let verdict = match (point.fitness, has_improved) {
                    (0.0, _) => ": the target".into(),
                    (_, true) => format!(", better than {}", precise(here.fitness)),
                    (_, false) => format!(", no better than {}", precise(here.fitness)),
                };
                let reached = hunt.quarry.gene(probe.gene, point.genome[probe.gene]);
                Step::new(format!("AVM, evaluation {number}"))
                    .figures([
                        hunt.table(&moves, &id),
                        hunt.quarry.picture(&tried, Some(&here.genome), Some((&point.genome, &id))),
                    ])
                    .figure(self.listing(None).spare())
                    .say(motive)
                    .formula(format!("{sum} = {reached}, with fitness {}{verdict}", precise(point.fitness)))
            });
            probe = probe.after(has_improved, space);
            here = if has_improved { point } else { here };
        }
        Some(moves)
    }

    fn ask_trace(&self, hunt: &Hunt, moves: Option<&Vec<Move>>, sheet: &mut Sheet) {
        const ID: &str = "trace";
        if hunt.tried().len() > MOST_TRACED {
            return sheet.omit_results(
                [ID.into()],
                format!("The trace is left out: it has more than {MOST_TRACED} points."),
            );
        }
        let input = |genome: &[u32]| hunt.quarry.encoding().input(genome);
        let (trace, form) =
            (hunt.tried().map(input).collect::<Vec<_>>(), || Trace(Inputs(hunt.domain().clone())));
        sheet.ask(ID, form(), trace.clone(), |q| {
            let gains = moves.map(|moves| {
                moves.iter().filter(|it| it.has_improved).map(|it| input(&it.point.genome)).collect()
            });
            let distinct: indexmap::IndexSet<_> = trace.iter().cloned().collect();
            q.label("The trace of AVM")
                .prompt(format!(
                    "List every input that AVM evaluates from {}, the start and repeats included.",
                    brief(&hunt.call(0))
                ))
                .hint("Keep the best point so far, and compare each new one with that.")
                .hint(RULE)
                .hint(format!("It begins {}.", form().show(&trace[..trace.len().min(3)].to_vec())))
                .each((trace.len() > 1).then(|| trace[1..].to_vec()), |q, rest| {
                    q.mistake("start-left-out", rest, "The start is evaluated too.")
                })
                .each(gains, |q, gains| {
                    q.mistake(
                        "failures-left-out",
                        gains,
                        "The points that did not improve were evaluated too.",
                    )
                })
                .mistake(
                    "repeats-left-out",
                    distinct.into_iter().collect(),
                    "A point that comes again is evaluated again.",
                )
        });
        sheet.explain(ID, || {
            Step::new("The trace of AVM")
                .figure(self.listing(None))
                .figures(moves.map(|moves| hunt.table(moves, ID).after(ID)))
                .say(hunt.film.ending())
                .formula(super::figures::clipped(&form().show(&trace)))
        });
    }
}
