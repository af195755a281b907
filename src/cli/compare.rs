//! `evotutor compare`

use super::{Outcome, load, print, print_json, write_out};
use crate::base::ratio::{approximate, extent};
use crate::base::words;
use crate::export::text::grid;
use crate::key;
use crate::notation::fault::Fault;
use crate::tui::Appearance;
use crate::workflows::compare::{Comparison, Configuration, Report, Test, compare};
use std::path::PathBuf;

const PLOT_WIDTH: usize = 40;
const SIGNIFICANCE: f64 = 0.05;

#[derive(clap::Args)]
pub struct Options {
    exercise: PathBuf,
    /// How many runs of each configuration
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u16).range(2..))]
    seeds: u16,
    /// The first seed, in place of the file's
    #[arg(long)]
    seed: Option<u64>,
    /// The default is one for each core. The results do not depend on it
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..))]
    threads: Option<u8>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// A row for each run
    Csv,
}

impl Options {
    pub fn run(self, appearance: &Appearance) -> Outcome {
        let exercise = load(&self.exercise, self.seed)?;
        let no_contest = || {
            Fault::new(
                format!("a `{}` exercise has no algorithms to compare", exercise.topic.kind),
                "give a `search` exercise",
            )
            .at(key!["kind"])
            .locate(&exercise.source)
        };
        let (contest, seeds) = (exercise.contest().ok_or_else(no_contest)?, usize::from(self.seeds));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| {
            Fault::new(format!("cannot start the threads: {error}"), "give fewer `--threads`")
        })?;
        let bar = super::bar::progress_bar("comparing", (contest.names().count() * seeds) as u64);
        let report = pool.install(|| compare(contest, seeds, || bar.inc(1)));
        bar.finish_and_clear();
        let report = report.map_err(|fault| fault.locate(&exercise.source))?;
        match self.format {
            Format::Text => print(&appearance.spell(text(&report, seeds))),
            Format::Json => print_json(&report),
            Format::Csv => write_out(|out| csv(&report, out)),
        }
    }
}

fn csv(report: &Report, out: impl std::io::Write) -> std::io::Result<()> {
    let mut rows = csv::Writer::from_writer(vec![]);
    rows.write_record(["configuration", "seed", "best_fitness", "evaluations", "found_after"])?;
    for Configuration { name, runs, .. } in &report.configurations {
        let name = crate::export::csv::as_text(name);
        runs.iter().try_for_each(|run| {
            rows.serialize((&name, run.seed, run.best_fitness, run.evaluations, run.found_after))
        })?;
    }
    { out }.write_all(&rows.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

fn text(report: &Report, seeds: usize) -> String {
    let (low, high) = extent(report.configurations.iter().flat_map(|one| one.five_numbers));
    let scale = format!("{:<half$}{:>half$}", approximate(low), approximate(high), half = PLOT_WIDTH / 2);
    let row = |one: &Configuration| {
        vec![
            words::printable(&one.name),
            approximate(one.median),
            one.median_evaluations.round().to_string(),
            box_plot(one.five_numbers, low, high),
        ]
    };
    let plots = std::iter::once(vec![String::new(), "median".into(), "evaluations".into(), scale])
        .chain(report.configurations.iter().map(row));
    format!(
        "Best fitness in {seeds} runs of at most {} evaluations ({} is better)\n\n{}\n\n{}\n\n{}\
         A box holds the middle half of the runs, and │ is the median.\n\
         A12 is the chance that a run of the first beats a run of the second.\n\
         p is from a two-sided Mann-Whitney U test, for each pair on its own.\n",
        report.evaluations,
        report.better,
        grid(plots.collect()).trim_end(),
        tests(report, |pair| Some(pair.fitness), ["better", "worse"]),
        speeds(report, seeds)
    )
}

/// Searches that end equally well can still differ in how soon they get there.
fn speeds(report: &Report, seeds: usize) -> String {
    if report.comparisons.iter().all(|pair| pair.speed.is_none()) {
        return String::new();
    }
    let row = |one: &Configuration| {
        let median = one.median_to_top.map_or("–".into(), |median| median.round().to_string());
        vec![words::printable(&one.name), median, format!("{} of {seeds}", one.reached_top)]
    };
    let rows = std::iter::once(["", "median", "runs that reach it"].map(String::from).into())
        .chain(report.configurations.iter().map(row));
    format!(
        "Evaluations to reach {}, the best that any run found\n\n{}\n\n{}\n\n",
        approximate(report.top_fitness),
        grid(rows.collect()).trim_end(),
        tests(report, |pair| pair.speed, ["faster", "slower"])
    )
}

fn tests(report: &Report, test: fn(&Comparison) -> Option<Test>, verdicts: [&str; 2]) -> String {
    let row = |pair: &Comparison| {
        let test = test(pair)?;
        Some(vec![
            words::printable(&format!("{} vs {}", pair.first, pair.second)),
            test.u.to_string(),
            if test.p < 0.001 { "<0.001".into() } else { format!("{:.3}", test.p) },
            format!("{:.2}", test.a12),
            verdict(test, verdicts),
        ])
    };
    let rows = std::iter::once(["", "U", "p", "A12", "the first is"].map(String::from).into())
        .chain(report.comparisons.iter().filter_map(row));
    grid(rows.collect()).trim_end().into()
}

fn box_plot(five_numbers: [f64; 5], low: f64, high: f64) -> String {
    let place = |value: f64| {
        if high > low { ((value - low) / (high - low) * (PLOT_WIDTH - 1) as f64).round() as usize } else { 0 }
    };
    let [least, lower, median, upper, greatest] = five_numbers.map(place);
    let sign = |at: usize| match at {
        _ if at == median => '│',
        _ if (lower..=upper).contains(&at) => '█',
        _ if (least..=greatest).contains(&at) => '─',
        _ => ' ',
    };
    (0..PLOT_WIDTH).map(sign).collect()
}

/// The sizes of effect are Vargha and Delaney's.
fn verdict(Test { p, a12, .. }: Test, [ahead, behind]: [&str; 2]) -> String {
    let size = match a12.max(1.0 - a12) {
        _ if p >= SIGNIFICANCE => return "not clearly different".into(),
        0.71.. => "large",
        0.64.. => "medium",
        0.56.. => "small",
        _ => "negligible",
    };
    format!("{} ({size} effect)", if a12 > 0.5 { ahead } else { behind })
}
