//! The `[problem]` table, and how each problem is introduced, drawn and made up.

pub mod function;
pub mod knapsack;
mod minimisation;
mod onemax;
mod password;
mod prioritisation;
mod queens;
mod regression;
mod tour;

use super::evolution::Subject;
use super::matrices;
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::key;
use crate::lesson::figure::Figure;
use crate::lesson::knob::Knob;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::matrix::{Matrix, WrittenMatrix};
use crate::notation::names::Names;
use crate::notation::shape::{Exact, Sequence, Shape, Word};
use crate::search::Goal;
use crate::search::problems::Constraint;
use crate::topics::Reading;
use crate::topics::shared::evolution::{count_within, within};
use crate::topics::variant::Difficulty;
use indexmap::IndexMap;
use num_traits::{Signed, ToPrimitive};
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::{Arc, LazyLock};

const MAX_LENGTH: usize = 10_000;
static BITS: LazyLock<Names> = LazyLock::new(|| Names::new(["0", "1"]));

crate::named_choices! {
    ProblemType {
        Password "password" Prioritisation "prioritisation" OneMax "onemax" Knapsack "knapsack" Queens "queens" Tsp "tsp"
        Function "function" Minimisation "minimisation" Regression "regression"
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemKeys {
    #[serde(rename = "type")]
    kind: ProblemType,
    /// For `prioritisation` and `minimisation`: which statements each test covers.
    coverage: Option<WrittenMatrix>,
    /// In place of `coverage`: a matrix made up from its own seed.
    random: Option<RandomMatrix>,
    /// For `minimisation`: a list, or a table by test. The default is 1 each.
    costs: Option<Shape<Word, IndexMap<String, Exact>>>,
    /// For `password`.
    secret: Option<Word>,
    /// For `onemax`.
    length: Option<usize>,
    /// For `knapsack`.
    weights: Option<Sequence>,
    values: Option<Sequence>,
    capacity: Option<Exact>,
    /// What an overweight knapsack scores. The default is zero.
    constraint: Option<Constraint>,
    /// For `queens`.
    size: Option<usize>,
    /// For `function`: a Python expression.
    function: Option<Word>,
    /// name = [low, high]. A variable is real if a bound is a float.
    variables: Option<IndexMap<String, Sequence>>,
    goal: Option<Goal>,
    /// For `tsp`: name = [x, y].
    cities: Option<IndexMap<String, Sequence>>,
    /// For `regression`: a list of [x, y].
    points: Option<Vec<Sequence>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RandomMatrix {
    tests: usize,
    statements: usize,
    density: Exact,
    #[serde(default)]
    seed: u64,
}

/// A problem that a file can name.
pub trait Setting: Subject {
    /// The problem, its representation and its fitness.
    fn introduction(&self) -> String;

    /// What is given.
    fn figure(&self) -> Figure;

    /// A sentence to measure the run's result against.
    fn yardstick(&self) -> String;

    fn knobs(&self) -> Vec<Knob>;

    fn vary(&self, _dice: &mut Dice, _wording: &str) -> Vec<Edit> {
        vec![]
    }

    /// The same problem on genotypes that may repeat a gene, if it makes sense on them.
    fn with_repeats(&self) -> Option<Arc<dyn Setting>> {
        None
    }
}

impl ProblemKeys {
    pub fn read(&self, reading: &Reading) -> Result<Arc<dyn Setting>, Fault> {
        self.check_use().and_then(|()| self.setting(reading)).map_err(|fault| fault.at(key!["problem"]))
    }

    fn check_use(&self) -> Result<(), Fault> {
        use ProblemType as P;
        let given: [(&str, bool, &[P]); 15] = [
            ("coverage", self.coverage.is_some(), &[P::Prioritisation, P::Minimisation]),
            ("random", self.random.is_some(), &[P::Prioritisation, P::Minimisation]),
            ("costs", self.costs.is_some(), &[P::Minimisation]),
            ("secret", self.secret.is_some(), &[P::Password]),
            ("length", self.length.is_some(), &[P::OneMax]),
            ("weights", self.weights.is_some(), &[P::Knapsack]),
            ("values", self.values.is_some(), &[P::Knapsack]),
            ("capacity", self.capacity.is_some(), &[P::Knapsack]),
            ("constraint", self.constraint.is_some(), &[P::Knapsack]),
            ("size", self.size.is_some(), &[P::Queens]),
            ("function", self.function.is_some(), &[P::Function]),
            ("variables", self.variables.is_some(), &[P::Function]),
            ("goal", self.goal.is_some(), &[P::Function]),
            ("cities", self.cities.is_some(), &[P::Tsp]),
            ("points", self.points.is_some(), &[P::Regression]),
        ];
        match given.into_iter().find(|(_, is_given, owners)| *is_given && !owners.contains(&self.kind)) {
            Some((key, ..)) => Err(Fault::new(
                format!("a {} problem has no use for `{key}`", self.kind),
                "remove the key, or change the `type`",
            )
            .at(key![key])),
            None => Ok(()),
        }
    }

    fn setting(&self, reading: &Reading) -> Result<Arc<dyn Setting>, Fault> {
        Ok(match self.kind {
            ProblemType::Prioritisation => {
                Arc::new(prioritisation::Ordering::new(self.matrix(reading)?, self.coverage.is_some()))
            }
            ProblemType::Minimisation => Arc::new(minimisation::Suite::read(
                self.matrix(reading)?,
                self.coverage.is_some(),
                self.costs.as_ref(),
            )?),
            ProblemType::Password => {
                Arc::new(password::Secret::read(&self.need("secret", &self.secret)?.text)?)
            }
            ProblemType::OneMax => Arc::new(onemax::Ones::new(count_within(
                "length",
                *self.need("length", &self.length)?,
                1,
                MAX_LENGTH,
            )?)),
            ProblemType::Knapsack => Arc::new(knapsack::Packing::read(self)?),
            ProblemType::Queens => Arc::new(queens::Board::new(
                count_within("size", *self.need("size", &self.size)?, 1, queens::MAX_SIZE)?,
                false,
            )),
            ProblemType::Tsp => Arc::new(
                tour::Map::read(self.need("cities", &self.cities)?)
                    .map_err(|fault| fault.at(key!["cities"]))?,
            ),
            ProblemType::Regression => Arc::new(
                regression::Fit::read(self.need("points", &self.points)?)
                    .map_err(|fault| fault.at(key!["points"]))?,
            ),
            ProblemType::Function => {
                let variables = function::variables(self.need("variables", &self.variables)?)?;
                Arc::new(function::Surface::read(
                    "function",
                    &self.need("function", &self.function)?.text,
                    variables,
                    self.goal.unwrap_or(Goal::Max),
                    key!["problem"],
                )?)
            }
        })
    }

    fn matrix(&self, reading: &Reading) -> Result<Matrix, Fault> {
        match (&self.random, &self.coverage) {
            (Some(_), Some(_)) => {
                Err(Fault::new("there are two matrices", "keep `coverage` or `random`").at(key!["random"]))
            }
            (Some(random), None) => random.draw().map_err(|fault| fault.at(key!["random"])),
            (None, coverage) => Matrix::read(self.need("coverage", coverage)?, None, "S", reading.source)
                .map_err(|fault| fault.at(key!["coverage"])),
        }
    }

    fn need<'a, T>(&self, key: &str, value: &'a Option<T>) -> Result<&'a T, Fault> {
        value.as_ref().ok_or_else(|| {
            Fault::new(
                format!("a {} problem needs `{key}`", self.kind),
                format!("add `{key}` under [problem]"),
            )
        })
    }
}

impl RandomMatrix {
    fn draw(&self) -> Result<Matrix, Fault> {
        let tests = Names::numbered("T", count_within("tests", self.tests, 1, 2_000)?);
        let statements = Names::numbered("S", count_within("statements", self.statements, 1, 50_000)?);
        within("density", &Some(self.density.clone()), 0, 1)?;
        Ok(matrices::random(
            &tests,
            &statements,
            ratio::float(&self.density.0),
            &mut Dice::for_purpose(self.seed, "matrix"),
        ))
    }
}

/// A matrix that was made up from a seed has no cells in the file to change.
fn coverage_knob(matrix: &Matrix, is_written_out: bool) -> Option<Knob> {
    matrices::knob("Coverage matrix", key!["problem", "coverage"], matrix).filter(|_| is_written_out)
}

fn fresh_coverage(matrix: &Matrix, is_written_out: bool, dice: &mut Dice) -> Option<Edit> {
    coverage_knob(matrix, is_written_out)
        .map(|knob| Edit::set(knob.path, matrices::like(matrix, dice).to_block()))
}

fn numbers(written: &Sequence) -> Result<Vec<Ratio>, Fault> {
    written.items().into_iter().map(|text| Word { text, is_quoted: false }.number()).collect()
}

/// A point of the plane.
fn pair(written: &Sequence) -> Result<[f64; 2], Fault> {
    match numbers(written)?.iter().map(ratio::float).collect::<Vec<_>>()[..] {
        [x, y] if x.abs().max(y.abs()) <= 1e12 => Ok([x, y]),
        _ => Err(Fault::new("this is not a pair of numbers within ±10^12", "write two, such as [3, 4]")),
    }
}

/// Amounts as whole numbers of one small unit, and how many of those make 1.
fn in_units(amounts: &[Ratio]) -> Result<(Vec<u64>, u64), Fault> {
    let counted = |scale: u64| {
        let units = amounts.iter().map(|amount| amount * ratio::whole(scale)).map(|units| {
            units
                .to_integer()
                .to_u64()
                .filter(|&whole| units.is_integer() && !units.is_negative() && whole < 1 << 39)
        });
        Some((units.collect::<Option<_>>()?, scale))
    };
    (0..=6).find_map(|places| counted(10_u64.pow(places))).ok_or_else(|| {
        Fault::new(
            "an amount is negative, too large or too finely divided",
            "give numbers from 0, with at most 11 digits and 6 decimal places",
        )
    })
}

/// The keys of a random problem, and those of an algorithm that suits it.
pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> (String, String) {
    let ga = |(problem, operators): (String, String)| {
        let population = difficulty.pick(4, 6, 6);
        (
            problem,
            format!(
                "type = \"ga\"\npopulation = {population}\ngenerations = 40  # or evaluations, or a target \
                 fitness\nselection = {{ method = \"tournament\", size = 2 }}\n{operators}replacement = {{ \
                 policy = \"elitism\", elites = 1 }}\n"
            ),
        )
    };
    match style % difficulty.pick(3, 6, 6) {
        0 => ga(password::draft(dice, difficulty)),
        1 => ga((
            knapsack::draft(dice, difficulty.pick(4, 5, 6)),
            "crossover = { operator = \"one-point\", rate = 0.9 }\nmutation = { operator = \"bit-flip\", \
             rate = 0.2 }\n"
                .into(),
        )),
        2 => (
            format!(
                "type = \"queens\"\nsize = {}  # fitness is the number of attacking pairs\n",
                difficulty.pick(4, 5, 5)
            ),
            format!(
                "type = \"hill-climbing\"\nascent = \"{}\"\nrestarts = 5\ntarget = 0\n",
                dice.pick(&["steepest", "first"])
            ),
        ),
        3 => ga(prioritisation::draft(dice, difficulty)),
        4 => (
            tour::draft(dice, difficulty.pick(4, 5, 6)),
            format!(
                "type = \"annealing\"\ntemperature = {}\ncooling = 0.95  # each move multiplies the \
                 temperature by this\ngenerations = 100\n",
                dice.within(4..=9)
            ),
        ),
        _ => (
            knapsack::draft(dice, difficulty.pick(4, 5, 6)),
            format!(
                "type = \"tabu\"\ntenure = {}  # how many solutions it remembers\ngenerations = 20\n",
                dice.within(2..=4)
            ),
        ),
    }
}
