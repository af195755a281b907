//! A cheaper test suite: cost against coverage.

use super::amounts::{in_units, numbers};
use super::{Coverage, Setting};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio, approximate};
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Axis, Cell, Chart, Figure, Point, Role, Series, Stroke, Ticks};
use crate::lesson::forms::Number;
use crate::lesson::knob::Knob;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Exact, Shape, Word};
use crate::search::problem::Problem;
use crate::search::problems::Minimisation;
use crate::search::{Genome, Goal, pareto};
use crate::topics::shared::evolution::{BITS, Subject};
use crate::topics::shared::matrices;
use indexmap::IndexMap;
use std::sync::Arc;

pub struct Suite {
    coverage: Coverage,
    problem: Arc<Minimisation>,
}

type Costs = Shape<Word, IndexMap<String, Exact>>;

fn costs_by_test(written: Option<&Costs>, tests: &Names) -> Result<Vec<Ratio>, Fault> {
    let costs = match written {
        None => vec![ratio::whole(1); tests.len()],
        Some(Shape::Table(named)) => {
            let mut costs = vec![None; tests.len()];
            for (name, cost) in named {
                costs[tests.find(name).ok_or_else(|| {
                    Fault::new(format!("there is no test `{name}`"), tests.remedy()).at(key![name])
                })?] = Some(cost.0.clone());
            }
            costs.into_iter().flatten().collect()
        }
        Some(listed) => numbers(listed)?,
    };
    if costs.len() != tests.len() {
        return Err(Fault::new(
            format!("there are {} for {}", count(costs.len(), "cost"), count(tests.len(), "test")),
            "give one for each test",
        ));
    }
    Ok(costs)
}

impl Suite {
    pub fn read(coverage: Coverage, costs: Option<&Costs>) -> Result<Self, Fault> {
        let (costs, scale) = costs_by_test(costs, &coverage.matrix.rows)
            .and_then(|costs| in_units(&costs))
            .map_err(|fault| fault.at(key!["costs"]))?;
        Ok(Self {
            problem: Arc::new(Minimisation::new(coverage.matrix.cells.clone(), costs, scale)),
            coverage,
        })
    }

    fn whole_cost(&self) -> f64 {
        self.problem.cost(&vec![1; self.coverage.matrix.rows.len()])
    }

    fn place(&self, genome: &[u32]) -> [f64; 2] {
        [
            self.problem.cost(genome),
            self.problem.covered(genome) as f64 / self.coverage.matrix.columns.len() as f64,
        ]
    }
}

impl Subject for Suite {
    fn problem(&self) -> Arc<dyn Problem> {
        self.problem.clone()
    }

    fn alleles(&self) -> Option<&Names> {
        Some(&BITS)
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((Number::Any, self.problem.scale as usize))
    }

    fn shows_company(&self) -> bool {
        true
    }

    fn among(&self, genome: &[u32], company: &[Genome]) -> Figure {
        let places: Vec<[f64; 2]> = company.iter().map(|other| self.place(other)).collect();
        let front = pareto::fronts(&places, &[Goal::Min, Goal::Max]).into_iter().next().unwrap_or_default();
        let series = |name: &str, role: Role, places: Vec<[f64; 2]>| {
            Series::new(name, role, Stroke::Points, places.into_iter().map(|[x, y]| Point::new(x, y)))
        };
        let front = front.into_iter().map(|member| places[member]).collect();
        let all = [
            series("dominated", Role::Muted, places),
            series("front", Role::Series(0), front),
            series("this", Role::Series(1), vec![self.place(genome)]),
        ];
        let chart = Chart::new(
            Axis::new("cost", 0.0, self.whole_cost(), Ticks::Any),
            Axis::new("", 0.0, 1.0, Ticks::Percent),
            all.into_iter().filter(|series| !series.points.is_empty()).collect(),
        );
        Figure::new("Coverage against cost", chart)
    }

    fn assess(&self, genome: &[u32]) -> String {
        format!(
            "it costs {}, and covers {} of the {} that the whole suite covers.",
            approximate(self.problem.cost(genome)),
            self.problem.covered(genome),
            count(self.problem.coverable, "statement")
        )
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let (fine, lost) =
            (approximate(self.whole_cost() + 1.0), self.problem.coverable - self.problem.covered(genome));
        let costs = self
            .problem
            .costs
            .iter()
            .zip(genome)
            .map(|(&cost, &bit)| approximate((cost * u64::from(bit)) as f64 / self.problem.scale as f64));
        q.hint("A 1 keeps its test. Which statements are lost?")
            .hint(format!("The cost of the tests kept, and {fine} for each statement lost."))
            .hint(format!("{} + {lost} × {fine}", words::chain(costs, " + ")))
            .mistake(
                "constraint-ignored",
                self.problem.cost(genome),
                "That is the cost alone. This suite also loses coverage.",
            )
    }
}

impl Setting for Suite {
    fn introduction(&self) -> String {
        format!(
            "Keep a cheap subset of {} that covers much: one bit for each test. NSGA-II keeps the two aims \
             apart. As one fitness, to be minimised, they are the cost plus {} for each statement lost.",
            count(self.coverage.matrix.rows.len(), "test"),
            approximate(self.whole_cost() + 1.0)
        )
    }

    fn figure(&self) -> Figure {
        let mut table = matrices::table(&self.coverage.matrix);
        table.header.insert(1, "cost".into());
        table.rows.iter_mut().zip(&self.problem.costs).for_each(|(row, &cost)| {
            row.cells.insert(1, Cell::from(approximate(cost as f64 / self.problem.scale as f64)))
        });
        Figure::new("Costs and coverage", table)
    }

    fn yardstick(&self) -> String {
        format!("The whole suite costs {}.", approximate(self.whole_cost()))
    }

    fn knobs(&self) -> Vec<Knob> {
        self.coverage.knobs()
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        self.coverage.vary(dice)
    }
}
