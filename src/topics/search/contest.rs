//! An algorithm and its rivals, on one budget of evaluations.

use crate::base::work::Progress;
use crate::key;
use crate::lesson::knob::Knob;
use crate::notation::fault::Fault;
use crate::search::Goal;
use crate::search::run::History;
use crate::topics::shared::evolution::{AlgorithmKeys, AlgorithmType, Defaults, Plan, Race, Runner, Subject};
use indexmap::IndexMap;
use std::sync::Arc;

type Entrant = (String, Plan);

pub struct Contest {
    /// The file's own algorithm, its rivals, and then random search unless it is among them.
    entrants: Vec<Entrant>,
    /// How many of them the file names.
    named: usize,
    pub budget: usize,
    pub seed: u64,
    subject: Arc<dyn Subject>,
}

impl Contest {
    pub(in crate::topics) fn rivals(
        written: &IndexMap<String, AlgorithmKeys>,
        own: &AlgorithmKeys,
        budget: usize,
        subject: &(dyn Subject + 'static),
    ) -> Result<Vec<Entrant>, Fault> {
        let is_single = |keys: &AlgorithmKeys| keys.kind.is_some_and(|kind| !kind.has_a_population());
        let rival = |(name, keys): (&String, &AlgorithmKeys)| {
            let mut keys = keys.clone().over(own);
            keys.evaluations = keys.evaluations.or(Some(budget));
            if is_single(&keys) && is_single(own) {
                keys.initial = keys.initial.or(own.initial.clone());
            }
            let plan = Plan::read(&keys, key!["rivals", name], None, subject, &Defaults::default())?;
            let plan = plan.within_limits(&*subject.problem(), 1 + written.len());
            Ok((name.clone(), plan.map_err(|fault| fault.at(key!["rivals", name]))?))
        };
        written.iter().map(rival).collect()
    }

    pub(in crate::topics) fn new(
        mut own: Entrant,
        rivals: Vec<Entrant>,
        budget: usize,
        subject: Arc<dyn Subject>,
        seed: u64,
    ) -> Result<Self, Fault> {
        if rivals.iter().any(|(name, _)| *name == own.0) {
            return Err(Fault::new(
                format!("the algorithm and a rival are both called {}", own.0),
                "rename the rival, or give the algorithm a `name`",
            )
            .at(key!["rivals", own.0]));
        }
        own.1.budget.evaluations = Some(budget);
        let baseline = Plan::random(budget, own.1.budget.target);
        let mut entrants: Vec<Entrant> = std::iter::once(own).chain(rivals).collect();
        let named = entrants.len();
        entrants.extend(
            entrants
                .iter()
                .all(|(_, plan)| plan.kind != AlgorithmType::Random)
                .then(|| ("random search".into(), baseline)),
        );
        Ok(Self { entrants, named, budget, seed, subject })
    }

    pub(in crate::topics) fn race(
        &self,
        own: &History,
        progress: &Progress,
    ) -> Result<Option<Arc<Race>>, Fault> {
        let runner = |index: usize| {
            let (name, plan) = &self.entrants[index];
            let history = if index == 0 { own.clone() } else { self.run(index, self.seed, progress)? };
            Ok(Runner { name: name.clone(), has_a_population: plan.kind.has_a_population(), history })
        };
        (self.named > 1)
            .then(|| {
                Ok(Arc::new(Race::new(
                    self.subject.clone(),
                    (0..self.named).map(runner).collect::<Result<_, Fault>>()?,
                )))
            })
            .transpose()
    }

    pub(super) fn named_rivals(&self) -> &[Entrant] {
        &self.entrants[1..self.named]
    }

    /// A rival whose name has a number in it keeps its numbers.
    pub(super) fn knobs(&self) -> Vec<Knob> {
        let free =
            self.named_rivals().iter().filter(|(name, _)| !name.contains(|c: char| c.is_ascii_digit()));
        free.filter_map(|(name, plan)| plan.rival_knob(name, &self.entrants[0].1)).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(|(name, _)| name.as_str())
    }

    /// Which entrant is random search.
    pub fn baseline(&self) -> usize {
        self.entrants.iter().position(|(_, plan)| plan.kind == AlgorithmType::Random).unwrap_or(0)
    }

    pub fn goal(&self) -> Goal {
        self.subject.problem().goal()
    }

    pub fn run(&self, entrant: usize, seed: u64, progress: &Progress) -> Result<History, Fault> {
        let (name, plan) = &self.entrants[entrant];
        plan.history(self.subject.problem(), seed, progress).map_err(|cause| {
            Fault::new(format!("{cause} ({name}, seed {seed})"), "change the problem, or the keys to suit it")
                .at(key!["problem"])
        })
    }
}
