//! Running a search for one target, beside its rivals and a count of every input.

use super::load::{Setup, broke_off};
use super::quarry::{Quarry, SURVEY_STEPS};
use super::search_knobs;
use crate::lesson::knob::Knob;
use crate::notation::fault::Fault;
use crate::search::Genome;
use crate::search::landscape::{self, Landscape, Survey};
use crate::search::problem::Problem;
use crate::testing::domain::{Argument, Domain};
use crate::topics::shared::evolution::{AlgorithmKeys, AlgorithmType, Filmed, Race, Screening};
use crate::topics::{Contest, Reading};
use indexmap::IndexMap;
use std::sync::{Arc, OnceLock};

/// The most inputs that are all tried, to count the hits and the plateaus.
pub const MOST_SURVEYED: usize = 12_000;
/// The least that rivals get, where the algorithm has no set number of evaluations.
const OPEN_BUDGET: usize = 2000;

pub struct Hunt {
    pub quarry: Arc<Quarry>,
    pub filmed: Filmed,
    pub film: Arc<dyn Screening>,
    pub contest: Contest,
    pub race: Option<Arc<Race>>,
    pub start: Option<Vec<Argument>>,
    pub census: Option<Census>,
    pub seed: u64,
    /// Every genome that was evaluated, end to end.
    tried: Vec<u32>,
    /// For random and then adaptive random testing, how many tests each of many runs took.
    pub trials: OnceLock<[Vec<usize>; 2]>,
}

/// The fitness of every input.
pub struct Census {
    pub landscape: Arc<Landscape>,
    pub survey: Survey,
    pub hits: usize,
}

impl Hunt {
    pub fn run(
        setup: Setup,
        rivals: &IndexMap<String, AlgorithmKeys>,
        reading: &Reading,
    ) -> Result<Self, Fault> {
        let Setup { quarry, algorithm, plan, start } = setup;
        let filmed = plan.film(quarry.clone(), reading).map_err(|fault| broke_off(fault.cause))?;
        let film = filmed.screening();
        let ledger = &film.history().ledger;
        let budget = plan.planned_evaluations().unwrap_or(ledger.evaluations.max(OPEN_BUDGET));
        let rivals = Contest::rivals(rivals, &algorithm, budget, &*quarry)?;
        let contest =
            Contest::new((plan.kind.to_string(), plan), rivals, budget, quarry.clone(), reading.seed)?;
        let race = contest.race(film.history(), reading.progress).map_err(|fault| broke_off(fault.cause))?;
        let mut tried = quarry.objective.close().tried;
        tried.truncate(ledger.evaluations * quarry.encoding().genes.len());
        quarry.anchor.get_or_init(|| ledger.best.genome.clone());
        let census = Census::take(&quarry, reading);
        reading.progress.check()?;
        Ok(Self {
            quarry,
            filmed,
            film,
            contest,
            race,
            start,
            census,
            seed: reading.seed,
            tried,
            trials: OnceLock::new(),
        })
    }

    pub fn domain(&self) -> &Domain {
        &self.quarry.encoding().domain
    }

    pub fn kind(&self) -> AlgorithmType {
        self.film.plan().kind
    }

    pub fn is_random(&self) -> bool {
        matches!(self.kind(), AlgorithmType::Random | AlgorithmType::AdaptiveRandom)
    }

    /// The points in the order of their evaluation.
    pub fn tried(&self) -> std::slice::Chunks<'_, u32> {
        self.tried.chunks(self.quarry.encoding().genes.len())
    }

    /// The call that an evaluation made, counted from 0.
    pub fn call(&self, evaluation: usize) -> String {
        self.tried().nth(evaluation).map_or_else(String::new, |genome| self.quarry.call(genome))
    }

    pub fn found(&self) -> Option<&Genome> {
        let best = &self.film.history().ledger.best;
        (best.fitness == 0.0).then_some(&best.genome)
    }

    /// It succeeds, and AVM in few enough moves to follow, with some that fail on the way.
    pub fn is_instructive(&self) -> bool {
        let lengths =
            if self.kind() == AlgorithmType::Avm { 8..=super::moves::MOST_NARRATED } else { 4..=usize::MAX };
        self.found().is_some() && lengths.contains(&self.tried().len())
    }

    pub fn knobs(&self) -> Vec<Knob> {
        [search_knobs(self.kind(), self.domain(), self.start.as_deref()), self.film.knobs()].concat()
    }
}

impl Census {
    /// `None` where the inputs are too many or too slow.
    fn take(quarry: &Quarry, reading: &Reading) -> Option<Self> {
        let objective = quarry.fresh_objective(SURVEY_STEPS);
        let size = landscape::size(objective.space())
            .filter(|&size| size <= MOST_SURVEYED && quarry.encoding().is_plain())?;
        let landscape = Landscape::new(&objective, size, reading.progress).ok()?;
        let hits = landscape.fitness.iter().filter(|&&fitness| fitness == 0.0).count();
        Some(Self { survey: landscape.survey(), landscape: Arc::new(landscape), hits })
    }

    pub fn size(&self) -> usize {
        self.landscape.fitness.len()
    }
}
