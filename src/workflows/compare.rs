//! Configurations over many seeds, and whether their results really differ.

use crate::base::work::Progress;
use crate::key;
use crate::notation::fault::Fault;
use crate::search::Goal;
use crate::search::run::MAX_ROUNDS;
use crate::search::statistics::{self, five_numbers};
use crate::topics::Contest;
use rayon::prelude::*;
use serde::Serialize;

pub use statistics::Comparison as Test;

#[derive(Serialize)]
pub struct Report {
    /// "higher" or "lower".
    pub better: &'static str,
    pub evaluations: usize,
    pub baseline: String,
    /// The best fitness that any run found.
    pub top_fitness: f64,
    pub configurations: Vec<Configuration>,
    pub comparisons: Vec<Comparison>,
}

#[derive(Serialize)]
pub struct Configuration {
    pub name: String,
    pub median: f64,
    /// The least best fitness, the three quartiles and the greatest.
    pub five_numbers: [f64; 5],
    pub median_evaluations: f64,
    /// How many runs reached the top fitness.
    pub reached_top: usize,
    /// The median evaluations that this took, if more than half did.
    pub median_to_top: Option<f64>,
    pub runs: Vec<Trial>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Trial {
    pub seed: u64,
    pub best_fitness: f64,
    pub evaluations: usize,
    /// Which evaluation found the best.
    pub found_after: usize,
}

#[derive(Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub fitness: Test,
    /// Where most runs of both reach the top fitness: whether the first gets there sooner.
    pub speed: Option<Test>,
}

impl Trial {
    /// A run that never reaches it is slower than any that does.
    fn evaluations_to(&self, fitness: f64) -> f64 {
        if self.best_fitness == fitness { self.found_after as f64 } else { f64::MAX }
    }
}

/// Each run has its own seed and its own place in the report, so threads cannot change the result.
pub fn compare(contest: &Contest, seeds: usize, on_run: impl Fn() + Sync) -> Result<Report, Fault> {
    if contest.budget > MAX_ROUNDS {
        let cause =
            format!("each run makes {} evaluations, and random search can make {MAX_ROUNDS}", contest.budget);
        return Err(
            Fault::new(cause, "lower `generations`, `evaluations` or `population`").at(key!["algorithm"])
        );
    }
    let names: Vec<&str> = contest.names().collect();
    let trial = |job: usize| {
        let seed = contest.seed.wrapping_add((job % seeds) as u64);
        let ledger = contest.run(job / seeds, seed, &Progress::default())?.ledger;
        on_run();
        Ok(Trial {
            seed,
            best_fitness: ledger.best.fitness,
            evaluations: ledger.evaluations,
            found_after: ledger.found_after,
        })
    };
    let trials: Vec<Result<Trial, Fault>> =
        (0..names.len() * seeds).into_par_iter().with_max_len(1).map(trial).collect();
    let trials: Vec<Trial> = trials.into_iter().collect::<Result<_, _>>()?;
    let bests = trials.iter().map(|run| run.best_fitness);
    let top_fitness = bests.min_by(|a, b| contest.goal().rank(a, b)).unwrap_or_default();
    let configuration = |(name, runs): (&&str, &[Trial])| {
        let spread =
            |value: &dyn Fn(&Trial) -> f64| five_numbers(&runs.iter().map(value).collect::<Vec<_>>());
        let five_numbers = spread(&|run| run.best_fitness);
        let reached_top = runs.iter().filter(|run| run.best_fitness == top_fitness).count();
        Configuration {
            name: name.to_string(),
            median: five_numbers[2],
            five_numbers,
            median_evaluations: spread(&|run| run.evaluations as f64)[2],
            reached_top,
            median_to_top: (2 * reached_top > seeds)
                .then(|| spread(&|run| run.evaluations_to(top_fitness))[2]),
            runs: runs.into(),
        }
    };
    let configurations: Vec<Configuration> =
        names.iter().zip(trials.chunks(seeds)).map(configuration).collect();
    let (baseline, sign) = (contest.baseline(), if contest.goal() == Goal::Max { 1.0 } else { -1.0 });
    let others = || (0..names.len()).filter(|&entrant| entrant != baseline);
    let among_others = others()
        .flat_map(|first| others().filter(move |&second| second > first).map(move |second| (first, second)));
    let comparison = |(first, second): (usize, usize)| {
        let pair = [&configurations[first], &configurations[second]];
        let test = |merit: &dyn Fn(&Trial) -> f64| {
            let [a, b] = pair.map(|one| one.runs.iter().map(merit).collect::<Vec<_>>());
            statistics::compare(&a, &b)
        };
        let both_get_there = pair.iter().all(|one| one.median_to_top.is_some());
        Comparison {
            first: names[first].into(),
            second: names[second].into(),
            fitness: test(&|run| sign * run.best_fitness),
            speed: both_get_there.then(|| test(&|run| -run.evaluations_to(top_fitness))),
        }
    };
    let comparisons = others().map(|first| (first, baseline)).chain(among_others).map(comparison).collect();
    Ok(Report {
        better: contest.goal().better(),
        evaluations: contest.budget,
        baseline: names[baseline].into(),
        top_fitness,
        configurations,
        comparisons,
    })
}
