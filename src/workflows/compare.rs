//! Configurations over many seeds, and whether their results really differ.

use crate::base::work::Progress;
use crate::notation::fault::Fault;
use crate::search::Goal;
use crate::search::statistics::{self, five_numbers};
use crate::topics::Contest;
use rayon::prelude::*;
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    /// "higher" or "lower".
    pub better: &'static str,
    pub evaluations: usize,
    pub baseline: String,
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
    pub runs: Vec<Trial>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Trial {
    pub seed: u64,
    pub best_fitness: f64,
    pub evaluations: usize,
}

#[derive(Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    /// The pairs of runs in which the first is better, ties counting half.
    pub u: f64,
    pub p: f64,
    /// The chance that a run of the first is better than a run of the second.
    pub a12: f64,
}

/// Each run has its own seed and its own place in the report, so threads cannot change the result.
pub fn compare(contest: &Contest, seeds: usize, on_run: impl Fn() + Sync) -> Result<Report, Fault> {
    let names: Vec<&str> = contest.names().collect();
    let trial = |job: usize| {
        let seed = contest.seed.wrapping_add((job % seeds) as u64);
        let ledger = contest.run(job / seeds, seed, &Progress::default())?.ledger;
        on_run();
        Ok(Trial { seed, best_fitness: ledger.best.fitness, evaluations: ledger.evaluations })
    };
    let trials: Vec<Result<Trial, Fault>> =
        (0..names.len() * seeds).into_par_iter().with_max_len(1).map(trial).collect();
    let trials: Vec<Trial> = trials.into_iter().collect::<Result<_, _>>()?;
    let configuration = |(name, runs): (&&str, &[Trial])| {
        let spread = |value: fn(&Trial) -> f64| five_numbers(&runs.iter().map(value).collect::<Vec<_>>());
        let five_numbers = spread(|run| run.best_fitness);
        Configuration {
            name: name.to_string(),
            median: five_numbers[2],
            five_numbers,
            median_evaluations: spread(|run| run.evaluations as f64)[2],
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
        let [a, b] = [first, second].map(|entrant| {
            configurations[entrant].runs.iter().map(|run| sign * run.best_fitness).collect::<Vec<_>>()
        });
        let statistics::Comparison { u, p, a12 } = statistics::compare(&a, &b);
        Comparison { first: names[first].into(), second: names[second].into(), u, p, a12 }
    };
    let comparisons = others().map(|first| (first, baseline)).chain(among_others).map(comparison).collect();
    Ok(Report {
        better: contest.goal().better(),
        evaluations: contest.budget,
        baseline: names[baseline].into(),
        configurations,
        comparisons,
    })
}
