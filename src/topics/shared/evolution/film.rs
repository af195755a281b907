//! A finished run of any algorithm, with what its scenes have in common.

use super::Subject;
use super::plan::Plan;
use crate::base::ratio::{approximate, extent};
use crate::base::words::count;
use crate::key;
use crate::lesson::Step;
use crate::lesson::animation::Animation;
use crate::lesson::figure::{Axis, Cell, Chart, Figure, Point, Role, Series, Stroke, Ticks};
use crate::lesson::knob::Knob;
use crate::notation::fault::Fault;
use crate::search::problem::Space;
use crate::search::run::{Algorithm, Checkpoint, History, Run, StopReason, Summary};
use crate::search::variation::Traced;
use crate::topics::Reading;
use crate::topics::shared::operators::gene_cells;
use std::sync::{Arc, Mutex, PoisonError};

/// A longer run is drawn from evenly spaced rounds.
pub const MOST_POINTS: usize = 240;
/// A genotype in a table is cut short after this many characters.
const MOST_CHARACTERS: usize = 17;

pub struct Film<A: Algorithm> {
    pub subject: Arc<dyn Subject>,
    pub run: Run<A>,
    pub plan: Plan,
    seed: u64,
    extent: (f64, f64),
    latest: Mutex<Option<Arc<Round<A>>>>,
}

/// One round, and the one after it.
pub struct Round<A: Algorithm> {
    pub number: usize,
    pub born: A::Log,
    /// `None` in the last round.
    pub next: Option<A::Log>,
    pub after: Checkpoint<A::State>,
}

/// What a lesson needs of a run, whatever its algorithm.
pub trait Screening: Animation {
    fn history(&self) -> &History;
    fn plan(&self) -> &Plan;
    fn knobs(&self) -> Vec<Knob>;
    /// The first `shown` rounds, on axes that fit the whole run.
    fn charts(&self, shown: usize) -> Vec<Figure>;
    fn ending(&self) -> String;
}

/// The whole run on paper, which a screen animates instead.
pub fn run_step(heading: &str, film: Arc<dyn Screening>) -> Step {
    Step::new(heading).figures(film.charts(film.history().rounds.len())).say(film.ending()).animate(film)
}

fn broke_off(cause: String) -> Fault {
    Fault::new(cause, "change the problem, or the algorithm's keys to suit it").at(key!["algorithm"])
}

impl<A: Algorithm> Film<A> {
    pub fn new(
        algorithm: A,
        plan: &Plan,
        subject: Arc<dyn Subject>,
        reading: &Reading,
    ) -> Result<Self, Fault> {
        let run = Run::new(algorithm, subject.problem(), plan.budget, reading.seed, reading.progress)
            .map_err(broke_off)?;
        let extent = extent(run.history.rounds.iter().flat_map(|round| {
            [round.best, if subject.has_wild_means() { round.mean.min(2.0 * round.best) } else { round.mean }]
        }));
        Ok(Self { subject, run, plan: plan.clone(), seed: reading.seed, extent, latest: Mutex::default() })
    }

    pub fn round(&self, number: usize) -> Arc<Round<A>> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(round) = latest.as_ref().filter(|round| round.number == number) {
            return round.clone();
        }
        let (born, after) = self.run.replay(number, latest.as_ref().map(|round| &round.after));
        let next = (number < self.run.last_round()).then(|| self.run.replay(number + 1, Some(&after)).0);
        latest.insert(Arc::new(Round { number, born, next, after })).clone()
    }

    /// Genes as a scene shows them: a real number rounded, and a space made visible.
    pub fn namer(&self) -> impl Fn(usize, u32) -> String {
        |at, allele| match (self.subject.gene(at, allele), self.run.problem.space()) {
            (gene, Space::Ranges(_)) if gene.contains('.') => gene.parse().map_or(gene, approximate),
            (gene, _) if gene == " " => "␣".into(),
            (gene, _) => gene,
        }
    }

    /// A genotype in one cell. With `coloured`, each gene has its parent's colour.
    pub fn genotype(&self, genes: &[Traced], coloured: bool) -> Cell {
        let (mut pieces, mut width, separator) = (vec![], 0, self.subject.separator());
        for cell in gene_cells(&genes[..genes.len().min(MOST_CHARACTERS + 1)], &self.namer()) {
            if width > 0 && width + separator.len() + cell.text.chars().count() > MOST_CHARACTERS {
                pieces.push(("…".into(), Role::Muted));
                break;
            }
            pieces.extend((width > 0).then(|| (separator.to_string(), Role::Plain)));
            width += cell.text.chars().count() + if width > 0 { separator.len() } else { 0 };
            pieces.push((cell.text, if coloured { cell.role } else { Role::Plain }));
        }
        Cell::joined(pieces)
    }

    pub fn gauge(&self, fitness: f64, role: Role) -> Cell {
        self.subject.gauge(fitness, self.subject.range().unwrap_or(self.extent), role)
    }

    pub(super) fn live(&self, round: usize) -> Vec<Knob> {
        if round < self.run.last_round() {
            self.plan.live_knobs(round + 1, self.run.problem.space())
        } else {
            vec![]
        }
    }
}

impl<A: Algorithm> Screening for Film<A>
where
    Self: Animation,
{
    fn history(&self) -> &History {
        &self.run.history
    }

    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn knobs(&self) -> Vec<Knob> {
        self.plan.knobs(self.run.problem.space(), self.seed)
    }

    fn charts(&self, shown: usize) -> Vec<Figure> {
        let (rounds, has_population) = (&self.run.history.rounds, self.plan.kind.has_a_population());
        let series = |name: &str, colour: usize, value: fn(&Summary) -> f64| {
            let stride = rounds.len().div_ceil(MOST_POINTS);
            let sampled =
                (0..shown).step_by(stride).chain(shown.checked_sub(1).filter(|last| last % stride != 0));
            Series::new(
                name,
                Role::Series(colour),
                Stroke::Line,
                sampled.map(|round| Point::new(round as f64, value(&rounds[round]))),
            )
        };
        let events: Vec<_> = self
            .plan
            .changes
            .iter()
            .flatten()
            .filter(|(from, _)| *from <= shown)
            .map(|(from, what)| (*from as f64, what.clone()))
            .collect();
        let chart = |y: Axis, series| Chart {
            events: events.clone(),
            ..Chart::new(
                Axis::new(self.plan.kind.unit(), 0.0, (rounds.len() - 1) as f64, Ticks::Whole),
                y,
                series,
            )
        };
        let mean = series(if has_population { "mean" } else { "current" }, 1, |round| round.mean);
        let fitness = (!self.subject.has_wild_means())
            .then_some(mean)
            .into_iter()
            .chain([series("best", 0, |round| round.best)])
            .collect();
        let diversity = || {
            Figure::new(
                "Diversity",
                chart(
                    Axis::new("", 0.0, 1.0, Ticks::Percent),
                    vec![series("", 2, |round| round.diversity.into())],
                ),
            )
        };
        let title = format!("Fitness ({} is better)", self.run.problem.goal().better());
        std::iter::once(Figure::new(
            title,
            chart(Axis::new("", self.extent.0, self.extent.1, Ticks::Any), fitness),
        ))
        .chain(has_population.then(diversity))
        .collect()
    }

    fn ending(&self) -> String {
        let history = &self.run.history;
        let reason = match history.stop_reason {
            StopReason::Target => "The target is reached",
            StopReason::Generations | StopReason::Evaluations => "The budget runs out",
            StopReason::Stuck => "The search is stuck",
        };
        let (best, spent) = (&history.ledger.best, count(history.ledger.evaluations, "evaluation"));
        format!(
            "{reason} after {spent}. The best found is {}, with fitness {}.",
            self.subject.brief(&best.genome),
            approximate(best.fitness)
        )
    }
}
