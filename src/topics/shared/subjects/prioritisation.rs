//! Ordering tests for early coverage.

use super::{Coverage, Setting};
use crate::base::dice::Dice;
use crate::base::ratio::{self, approximate};
use crate::base::words::count;
use crate::lesson::figure::{Figure, Point, Role, Series, Stroke};
use crate::lesson::forms::Number;
use crate::lesson::knob::Knob;
use crate::lesson::{Ask, OTHER_CONVENTION};
use crate::notation::edit::Edit;
use crate::notation::names::Names;
use crate::search::Genome;
use crate::search::problem::Problem;
use crate::search::problems::Prioritisation;
use crate::testing::prioritisation::{FirstHits, greedy_additional};
use crate::topics::shared::evolution::Subject;
use crate::topics::shared::matrices::{self, running_shares};
use crate::topics::shared::operators::genome;
use crate::topics::shared::{MOST_SHOWN, mean_formula};
use crate::topics::variant::Difficulty;
use std::sync::Arc;

pub struct Ordering {
    coverage: Coverage,
    problem: Arc<Prioritisation>,
}

impl Ordering {
    pub fn new(coverage: Coverage) -> Self {
        Self { problem: Arc::new(Prioritisation::new(&coverage.matrix.cells)), coverage }
    }

    fn hits(&self, genome: &[u32]) -> FirstHits {
        FirstHits::new(
            &self.coverage.matrix.cells,
            &genome.iter().map(|&test| test as usize).collect::<Vec<_>>(),
        )
    }
}

impl Subject for Ordering {
    fn problem(&self) -> Arc<dyn Problem> {
        self.problem.clone()
    }

    fn alleles(&self) -> Option<&Names> {
        Some(&self.coverage.matrix.rows)
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((Number::Share, self.coverage.matrix.rows.len() * self.coverage.matrix.columns.len()))
    }

    fn greedy(&self) -> Option<Genome> {
        Some(genome(&greedy_additional(&self.coverage.matrix.cells)))
    }

    fn range(&self) -> Option<(f64, f64)> {
        Some((0.0, 1.0))
    }

    fn among(&self, genome: &[u32], _: &[Genome]) -> Figure {
        let mut covered = 0;
        let points = self.hits(genome).gains.into_iter().enumerate().map(|(index, gain)| {
            covered += gain;
            Point::new(index as f64 + 1.0, covered as f64 / self.coverage.matrix.columns.len() as f64)
        });
        let points = points.step_by(genome.len().div_ceil(MOST_SHOWN)).collect();
        let series = Series { name: String::new(), role: Role::Series(0), stroke: Stroke::Area, points };
        Figure::new("Its coverage curve", matrices::progression_chart(genome.len(), vec![series]))
    }

    fn assess(&self, genome: &[u32]) -> String {
        let hits = self.hits(genome);
        let complete = hits.gains.iter().rposition(|&gain| gain > 0).map_or(0, |last| last + 1);
        format!(
            "it covers {} with its first test, and all {} after {}.",
            count(hits.gains[0], "statement"),
            hits.found(),
            count(complete, "test")
        )
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let (hits, columns) = (self.hits(genome), self.coverage.matrix.columns.len());
        let shares = running_shares(hits.gains.iter().copied(), columns);
        let twice = running_shares(
            genome.iter().map(|&test| self.coverage.matrix.cells.count(test as usize)),
            columns,
        );
        q.hint("Go down the order, keeping count of the distinct statements so far.")
            .hint("Early coverage is the mean, over the positions, of the share covered so far.")
            .hint(mean_formula(&shares))
            .mistake(
                OTHER_CONVENTION,
                ratio::float(&hits.apfd()),
                "That is APSC, which credits a test with only half of its own gain. Fitness here is the \
                 plain mean of the progression.",
            )
            .mistake(
                "not-averaged",
                ratio::float(&ratio::sum(&shares)),
                "That is the sum of the progression. Divide it by the number of tests.",
            )
            .mistake(
                "counted-twice",
                ratio::float(&ratio::mean(&twice)),
                "That counts a statement twice. Each counts once, however many tests reach it.",
            )
    }
}

impl Setting for Ordering {
    fn introduction(&self) -> String {
        format!(
            "Find an order of {} that covers {} early. An individual is a permutation of the tests, and its \
             fitness is its early coverage: the mean, over the positions, of the share covered so far.",
            count(self.coverage.matrix.rows.len(), "test"),
            count(self.coverage.matrix.columns.len(), "statement")
        )
    }

    fn figure(&self) -> Figure {
        Figure::new("Coverage", matrices::table(&self.coverage.matrix))
    }

    fn yardstick(&self) -> String {
        let greedy = self.greedy().and_then(|order| self.problem.fitness(&order).ok()).unwrap_or(0.0);
        format!("The additional greedy strategy scores {}.", approximate(greedy))
    }

    fn knobs(&self) -> Vec<Knob> {
        self.coverage.knobs()
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        self.coverage.vary(dice)
    }
}

pub fn draft(dice: &mut Dice, difficulty: Difficulty) -> (String, String) {
    let (tests, statements) = difficulty.pick((4, 5), (5, 6), (6, 10));
    let matrix =
        matrices::random(&Names::numbered("T", tests), &Names::numbered("S", statements), 0.35, dice);
    let crossover = *dice.pick(difficulty.pick(&["order"][..], &["order"], &["order", "pmx", "cycle"]));
    let mutation = dice.pick(&["swap", "insert", "inversion"]);
    (
        format!("type = \"prioritisation\"\ncoverage = \"\"\"\n{}\"\"\"\n", matrix.to_block()),
        format!(
            "crossover = {{ operator = \"{crossover}\", rate = 0.9 }}\nmutation = {{ operator = \
             \"{mutation}\", rate = 0.5 }}\n"
        ),
    )
}
