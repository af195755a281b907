//! Adaptive random testing, beside plain random testing.

use super::Generation;
use super::hunt::{Census, Hunt};
use super::quarry::SURVEY_STEPS;
use crate::base::ratio::approximate;
use crate::base::words::{chain, count, join, shorten};
use crate::base::work::Progress;
use crate::lesson::figure::{Axis, Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table, Ticks};
use crate::lesson::forms::Choice;
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::search::adaptive::squared_distance;
use crate::search::{Genome, Goal};
use crate::topics::shared::evolution::{AlgorithmType, Engine, Filmed, Plan};
use std::sync::Arc;

/// The test whose candidates the student chooses from, counted from 0.
const WORKED_TEST: usize = 3;
const MOST_PLOTTED: usize = 300;
const TRIALS: u64 = 300;
/// The runs are not repeated for a target that fewer than one input in this many hits.
const RAREST: usize = 100;

impl Hunt {
    /// Points by their first two genes, or with one gene, by their order.
    fn points<'a>(&self, genomes: impl IntoIterator<Item = &'a [u32]>) -> Vec<Point> {
        let value = |genome: &[u32], at: usize| self.quarry.encoding().genes[at].value(genome[at]) as f64;
        let point = |(number, genome): (usize, &[u32])| match self.quarry.axes[..] {
            [x, y] => Point::new(value(genome, x), value(genome, y)),
            _ => Point::new(value(genome, 0), number as f64 + 1.0),
        };
        genomes.into_iter().take(MOST_PLOTTED).enumerate().map(point).collect()
    }

    fn plot(&self, title: &str, series: Vec<Series>) -> Figure {
        let axis = |&at: &usize| {
            let gene = &self.quarry.encoding().genes[at];
            Axis::new(&gene.name, gene.values.low as f64, gene.values.high as f64, Ticks::Whole)
        };
        let tests = series.iter().map(|series| series.points.len()).max().unwrap_or(1) as f64;
        let y = self.quarry.axes.get(1).map_or(Axis::new("test", 0.0, tests, Ticks::Whole), axis);
        Figure::new(title, Chart::new(axis(&self.quarry.axes[0]), y, series))
    }

    /// A run's tests over the inputs that hit.
    fn scatter(&self, title: &str, tried: &[&[u32]]) -> Figure {
        let census = self.census.iter().filter(|it| it.hits > 0 && self.quarry.encoding().genes.len() == 2);
        let region: Vec<Genome> = census
            .flat_map(|it| {
                it.survey
                    .global_optima
                    .iter()
                    .step_by(it.hits.div_ceil(MOST_PLOTTED))
                    .map(|&point| it.landscape.genome(point))
            })
            .collect();
        let mut tests = self.points(tried.iter().copied());
        let last = tests.pop().filter(|_| tried.len() <= MOST_PLOTTED);
        let series = [
            Series::new("hits", Role::Bad, Stroke::Points, self.points(region.iter().map(Vec::as_slice))),
            Series::new("tests", Role::Series(1), Stroke::Points, tests),
            Series::new("last", Role::Series(2), Stroke::Points, last),
        ];
        self.plot(
            &format!("{title}: {}", tried.len()),
            series.into_iter().filter(|it| !it.points.is_empty()).collect(),
        )
    }

    /// For random and then adaptive random testing, the sorted lengths of many runs.
    fn trials(&self, census: &Census) -> &[Vec<usize>; 2] {
        self.trials.get_or_init(|| {
            let random = Plan::random(30 * RAREST, Some(0.0));
            let mut adaptive = Plan { budget: random.budget, ..self.film.plan().clone() };
            if let Engine::Single(search) = &mut adaptive.engine {
                search.start = None;
            }
            [random, adaptive].map(|plan| {
                let run = |seed| {
                    plan.history(census.landscape.clone(), self.seed.wrapping_add(seed), &Progress::default())
                };
                let mut lengths: Vec<usize> =
                    (0..TRIALS).flat_map(run).map(|it| it.ledger.evaluations).collect();
                lengths.sort_unstable();
                lengths
            })
        })
    }
}

impl Generation {
    pub fn ask_candidate(&self, hunt: &Hunt, sheet: &mut Sheet) {
        const ID: &str = "candidate";
        let Filmed::Single(walk) = &hunt.filmed else { return };
        let number = walk.run.last_round().min(WORKED_TEST);
        let (candidates, encoding) = (walk.round(number).born.candidates.clone(), hunt.quarry.encoding());
        if candidates.len() < 2 || !encoding.is_plain() {
            return;
        }
        let (earlier, names) =
            (hunt.tried().take(number).collect::<Vec<_>>(), Names::numbered("C", candidates.len()));
        let squares: Vec<Vec<f64>> = candidates
            .iter()
            .map(|it| earlier.iter().map(|test| squared_distance(it, test)).collect())
            .collect();
        let by = |measure: &dyn Fn(&[f64]) -> f64| squares.iter().map(|row| measure(row)).collect::<Vec<_>>();
        let nearest = by(&|row| row.iter().copied().fold(f64::INFINITY, f64::min));
        let best = |goal: Goal, values: &[f64]| goal.best(values, 0..values.len()).unwrap_or(0);
        let chosen = best(Goal::Max, &nearest);
        let written = |genome: &[u32]| shorten(&format!("({})", join(encoding.input(genome), ", ")), 24);
        let tests = join(earlier.iter().map(|test| written(test)), ", ");
        sheet.ask(ID, Choice::of(&names), chosen, |q| {
            q.label("The next adaptive test")
                .prompt(format!(
                    "The tests so far are {tests}. Which candidate does adaptive random testing run next?"
                ))
                .hint("It wants a test that is far from every earlier one.")
                .hint("Find each candidate's Euclidean distance to its nearest test, and take the largest.")
                .hint(format!(
                    "Those distances are {}.",
                    chain(nearest.iter().map(|it| approximate(it.sqrt())), ", ")
                ))
                .ties((0..candidates.len()).filter(|&other| nearest[other] == nearest[chosen]))
                .mistake(
                    "nearest-chosen",
                    best(Goal::Min, &nearest),
                    "That one is closest to an earlier test. Take the most remote.",
                )
                .mistake(
                    "distances-added",
                    best(Goal::Max, &by(&|row| row.iter().map(|it| it.sqrt()).sum())),
                    "That has the largest total distance. Only the nearest test counts.",
                )
        });
        sheet.usually_ask(ID);
        sheet.explain(ID, || {
            let row = |(at, candidate): (usize, &Genome)| {
                let role = if at == chosen { Role::Good } else { Role::Plain };
                let gap =
                    Cell::new(approximate(nearest[at].sqrt()) + if at == chosen { " ✓" } else { "" }, role);
                Row::new([names[at].as_str().into(), written(candidate).into(), gap.until(ID, "")])
            };
            let labelled = hunt
                .points(candidates.iter().map(Vec::as_slice))
                .into_iter()
                .zip(names.iter())
                .map(|(point, name)| point.labelled(name));
            let series = vec![
                Series::new("tests", Role::Series(0), Stroke::Points, hunt.points(earlier.iter().copied())),
                Series::new("candidates", Role::Series(1), Stroke::Points, labelled),
            ];
            let neighbour = earlier[best(Goal::Min, &squares[chosen])];
            let gaps = candidates[chosen].iter().zip(neighbour).map(|(a, b)| format!("{}^2", a.abs_diff(*b)));
            Step::new("Choosing a candidate")
                .figure(Figure::new(
                    "Candidates",
                    Table::new(["", "input", "nearest"], candidates.iter().enumerate().map(row)),
                ))
                .figure(hunt.plot("Inputs", series))
                .say(format!(
                    "{} is the farthest from its nearest test, {}. Only that candidate is run.",
                    names[chosen],
                    written(neighbour)
                ))
                .formula(format!("√({}) ≈ {}", chain(gaps, " + "), approximate(nearest[chosen].sqrt())))
        });
    }

    /// Adaptive random testing beside plain random testing: one run of each, and then many.
    pub fn compare_with_random(&self, hunt: &Hunt, sheet: &mut Sheet) {
        if hunt.kind() == AlgorithmType::Random {
            sheet.close(|| {
                Step::new("The random tests")
                    .figures([
                        hunt.scatter("Tests", &hunt.tried().collect::<Vec<_>>()),
                        self.listing(None).spare(),
                    ])
                    .say(hunt.film.ending())
            });
        }
        if hunt.kind() != AlgorithmType::AdaptiveRandom {
            return;
        }
        sheet.close(|| {
            let objective = Arc::new(hunt.quarry.fresh_objective(SURVEY_STEPS));
            let random = Plan::random(hunt.contest.budget, Some(0.0)).history(
                objective.clone(),
                hunt.seed,
                &Progress::default(),
            );
            let tried = objective.close().tried;
            let tried: Vec<&[u32]> = tried.chunks(hunt.quarry.encoding().genes.len()).collect();
            let ending = |is_found: bool, tests: usize| match is_found {
                true => format!("hits with test {tests}"),
                false => format!("has no hit in {}", count(tests, "test")),
            };
            Step::new("Beside random testing")
                .figures([
                    hunt.scatter("Random", &tried),
                    hunt.scatter("Adaptive", &hunt.tried().collect::<Vec<_>>()),
                ])
                .say(format!(
                    "Random tests clump and leave holes, and adaptive ones keep apart. With this seed, \
                     random testing {}, and adaptive random testing {}.",
                    ending(random.is_ok_and(|run| run.ledger.best.fitness == 0.0), tried.len()),
                    ending(hunt.found().is_some(), hunt.tried().len())
                ))
        });
        let Some(census) = hunt.census.as_ref().filter(|it| it.hits * RAREST >= it.size()) else { return };
        sheet.close(|| {
            let trials = hunt.trials(census);
            let longest = trials[0][trials[0].len() * 19 / 20];
            let curve = |(index, name): (usize, &str)| {
                let done = |tests: usize| {
                    trials[index].partition_point(|&length| length <= tests) as f64 / TRIALS as f64
                };
                Series::new(
                    name,
                    Role::Series(index),
                    Stroke::Line,
                    (0..=longest).map(|tests| Point::new(tests as f64, done(tests))),
                )
            };
            let [random, adaptive] = [0, 1].map(|at| trials[at].iter().sum::<usize>() as f64 / TRIALS as f64);
            let chart = Chart::new(
                Axis::new("tests", 0.0, longest as f64, Ticks::Whole),
                Axis::new("", 0.0, 1.0, Ticks::Percent),
                ["random", "adaptive"].into_iter().enumerate().map(curve).collect(),
            );
            Step::new("Over many runs").figure(Figure::new("Runs that have had a hit", chart)).say(format!(
                "One run is an anecdote. Over {TRIALS} seeds, the first hit takes {random:.1} random tests \
                 on average, and {adaptive:.1} adaptive ones."
            ))
        });
    }
}
