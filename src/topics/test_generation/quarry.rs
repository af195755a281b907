//! A target as the animations of a search speak of it, and its landscape.

use super::fitness::precise;
use crate::base::ratio::approximate;
use crate::base::words::{chain, shorten};
use crate::lesson::figure::{Body, Figure};
use crate::search::problem::Problem;
use crate::search::problems::{Formula, Variable};
use crate::search::{Genome, Goal};
use crate::testing::domain::Argument;
use crate::testing::generation::encoding::Encoding;
use crate::testing::generation::objective::Objective;
use crate::topics::shared::code::brief;
use crate::topics::shared::evolution::Subject;
use crate::topics::shared::subjects::function::{Pin, Surface};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What a picture or a survey of the landscape may take.
pub const SURVEY_STEPS: u64 = 2_000_000;
const NEXT: &str = "★";

pub struct Quarry {
    pub objective: Arc<Objective>,
    target: String,
    /// The one or two genes that are drawn: those with the most values.
    pub axes: Vec<usize>,
    /// The point that gives the other genes their values in the picture.
    pub anchor: OnceLock<Genome>,
    surface: OnceLock<Surface>,
}

impl Quarry {
    pub fn new(objective: Objective, target: &str) -> Self {
        let genes = &objective.harness.encoding.genes;
        let mut axes: Vec<usize> = (0..genes.len()).collect();
        axes.sort_by_key(|&at| std::cmp::Reverse(genes[at].size()));
        axes.truncate(2);
        axes.sort_unstable();
        let (anchor, surface) = Default::default();
        Self { objective: Arc::new(objective), target: target.into(), axes, anchor, surface }
    }

    pub fn encoding(&self) -> &Encoding {
        &self.objective.harness.encoding
    }

    pub fn call(&self, genome: &[u32]) -> String {
        self.encoding().domain.call(&self.encoding().input(genome))
    }

    /// The same target with a count of steps of its own.
    pub fn fresh_objective(&self, steps: u64) -> Objective {
        Objective::new(&self.objective.harness, self.objective.aim.clone(), steps)
    }

    fn anchor(&self) -> &Genome {
        self.anchor.get_or_init(|| self.encoding().genome(&self.encoding().domain.simplest()))
    }

    fn surface(&self) -> Surface {
        let variable = |&at: &usize| {
            let gene = &self.encoding().genes[at];
            Variable {
                name: gene.name.clone(),
                first: gene.values.low,
                size: gene.size(),
                steps_per_unit: None,
            }
        };
        let (objective, axes, anchor) =
            (self.fresh_objective(SURVEY_STEPS), self.axes.clone(), self.anchor().clone());
        let known = Mutex::new(HashMap::<Genome, Result<f64, String>>::new());
        let fitness = move |_: &[Variable], place: &[u32]| {
            let mut genome = anchor.clone();
            axes.iter().zip(place).for_each(|(&at, &allele)| genome[at] = allele);
            let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
            known.entry(genome).or_insert_with_key(|genome| objective.fitness(genome)).clone()
        };
        Surface::of(Formula::new(self.axes.iter().map(variable).collect(), Goal::Min, Box::new(fitness)))
    }

    /// With the points tried before, the one that the search stands on, and one that a result reveals.
    pub fn picture(&self, tried: &[Genome], here: Option<&[u32]>, next: Option<(&[u32], &str)>) -> Figure {
        let place = |genome: &[u32]| self.axes.iter().map(|&at| genome[at]).collect::<Genome>();
        let pin = |genome: &[u32], sign, name| Pin { genome: place(genome), sign, name, gate: None };
        let pins: Vec<Pin> = (tried.iter().map(|genome| pin(genome, "·", "tried")))
            .chain(here.map(|genome| pin(genome, "●", "best")))
            .chain(next.map(|(genome, _)| pin(genome, NEXT, "next")))
            .collect();
        let others = (0..self.anchor().len()).filter(|at| !self.axes.contains(at));
        let fixed = chain(
            others.map(|at| {
                format!("{} = {}", self.encoding().genes[at].name, self.gene(at, self.anchor()[at]))
            }),
            ", ",
        );
        let title = match fixed.is_empty() {
            true => format!("Fitness for {}", self.target),
            false => format!("Fitness at {}", shorten(&fixed, 30)),
        };
        let mut figure =
            self.surface.get_or_init(|| self.surface()).picture(&title, &place(self.anchor()), &pins);
        match (&mut figure.body, next) {
            (Body::Chart(chart), Some((_, id))) => {
                let hidden = chart.series.iter_mut().filter(|series| series.name == "next");
                hidden.flat_map(|series| &mut series.points).for_each(|point| point.gate = Some(id.into()));
            }
            (Body::Grid(grid), Some((_, id))) => {
                for tile in grid.tiles.iter_mut().filter(|tile| tile.mark.text == NEXT) {
                    tile.mark = tile.mark.clone().until(id, "");
                }
            }
            _ => {}
        }
        figure
    }
}

impl Subject for Quarry {
    fn problem(&self) -> Arc<dyn Problem> {
        self.objective.clone()
    }

    fn gene(&self, position: usize, allele: u32) -> String {
        let genes = &self.encoding().genes;
        genes[position % genes.len()].argument(allele).to_string()
    }

    fn find(&self, position: usize, text: &str) -> Option<u32> {
        let gene = &self.encoding().genes[position % self.encoding().genes.len()];
        match Argument::read(text)? {
            Argument::Int(value) => gene.allele(value),
            Argument::Bool(truth) if gene.is_boolean => Some(truth.into()),
            _ => None,
        }
    }

    fn read(&self, text: &str) -> Result<Genome, String> {
        let domain = &self.encoding().domain;
        domain.read(text).and_then(|input| domain.check(&input).map(|()| self.encoding().genome(&input)))
    }

    fn separator(&self) -> &'static str {
        ", "
    }

    fn shows_company(&self) -> bool {
        true
    }

    fn among(&self, genome: &[u32], company: &[Genome]) -> Figure {
        self.picture(company, Some(genome), None)
    }

    fn assess(&self, genome: &[u32]) -> String {
        let call = brief(&self.call(genome));
        match self.objective.trial(genome).map(|trial| (trial.closest, trial.fitness)) {
            Ok((_, 0.0)) => format!("{call} hits the target."),
            Ok((Some(closest), fitness)) => format!(
                "{call} has approach level {} and branch distance {}, which make {}.",
                closest.guard.level,
                approximate(closest.distance),
                precise(fitness)
            ),
            _ => format!("{call} does not crash."),
        }
    }
}
