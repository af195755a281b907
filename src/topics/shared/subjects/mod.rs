//! The `[problem]` table, and how each problem is introduced, drawn and made up.

pub mod amounts;
mod coverage;
pub mod function;
pub mod knapsack;
mod minimisation;
mod onemax;
mod password;
mod prioritisation;
mod queens;
mod regression;
mod tour;

use super::evolution::{Subject, count_within};
use crate::base::dice::Dice;
use crate::key;
use crate::lesson::figure::Figure;
use crate::lesson::knob::Knob;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::matrix::WrittenMatrix;
use crate::notation::shape::{Exact, Sequence, Shape, Word};
use crate::search::Goal;
use crate::search::problems::Constraint;
use crate::topics::Reading;
use crate::topics::variant::Difficulty;
use coverage::{Coverage, RandomMatrix};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

const MAX_LENGTH: usize = 10_000;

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
                Arc::new(prioritisation::Ordering::new(Coverage::read(self, reading)?))
            }
            ProblemType::Minimisation => {
                Arc::new(minimisation::Suite::read(Coverage::read(self, reading)?, self.costs.as_ref())?)
            }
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

    fn need<'a, T>(&self, key: &str, value: &'a Option<T>) -> Result<&'a T, Fault> {
        value.as_ref().ok_or_else(|| {
            Fault::new(
                format!("a {} problem needs `{key}`", self.kind),
                format!("add `{key}` under [problem]"),
            )
        })
    }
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
