//! A Python expression of a few numbers.

mod expression;
mod picture;

pub use picture::{Pin, heat};

use super::Setting;
use super::amounts::pair;
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Figure, Tile};
use crate::lesson::knob::{Control, Knob};
use crate::notation::fault::{Fault, KeyPath};
use crate::notation::shape::Sequence;
use crate::search::problem::Problem;
use crate::search::problems::{Formula, Variable};
use crate::search::{Genome, Goal};
use crate::topics::shared::evolution::Subject;
use expression::Expression;
use indexmap::IndexMap;
use std::sync::{Arc, OnceLock};

const MAX_VARIABLES: usize = 100;

pub struct Surface {
    pub expression: String,
    pub problem: Arc<Formula>,
    /// The table of the file that holds its keys.
    place: KeyPath,
    /// The map of a function of two variables, which is the same around any point.
    whole_map: OnceLock<Vec<Tile>>,
}

pub fn variables(written: &IndexMap<String, Sequence>) -> Result<Vec<Variable>, Fault> {
    if !(1..=MAX_VARIABLES).contains(&written.len()) {
        return Err(Fault::new(
            "there are no variables, or too many",
            format!("give 1 to {MAX_VARIABLES}, such as x = [0, 10]"),
        )
        .at(key!["variables"]));
    }
    let has_a_point =
        |bounds: &Sequence| bounds.items().iter().any(|bound| bound.contains(['.', 'e', 'E', '/']));
    let variable = |name: &String, bounds: &Sequence| match pair(bounds)? {
        [low, high] if low > high => {
            Err(Fault::new(format!("the range of {name} runs backwards"), "write [low, high]"))
        }
        [low, high] if has_a_point(bounds) || low.fract() != 0.0 || high.fract() != 0.0 => {
            Ok(Variable::real(name, low, high))
        }
        [low, high] if high - low >= f64::from(u32::MAX) => Err(Fault::new(
            format!("{name} has too many values"),
            "narrow its range, or make a bound a float",
        )),
        [low, high] => Ok(Variable {
            name: name.clone(),
            first: low as i64,
            size: (high - low) as usize + 1,
            steps_per_unit: None,
        }),
    };
    written
        .iter()
        .map(|(name, bounds)| variable(name, bounds).map_err(|fault| fault.at(key!["variables", name])))
        .collect()
}

fn assignment(variables: &[Variable], genome: &[u32]) -> String {
    words::chain(
        variables
            .iter()
            .zip(genome)
            .map(|(variable, &allele)| format!("{} = {}", variable.name, variable.value(allele))),
        ", ",
    )
}

impl Surface {
    pub fn read(
        key: &str,
        expression: &str,
        variables: Vec<Variable>,
        goal: Goal,
        place: KeyPath,
    ) -> Result<Self, Fault> {
        let function = Expression::read(expression, &variables).map_err(|fault| fault.at(key![key]))?;
        let effort = function.effort(&variables);
        let evaluate = move |variables: &[Variable], genome: &[u32]| {
            let value = function.at(variables, genome);
            value.map_err(|what| format!("at {}, the function {what}", assignment(variables, genome)))
        };
        Ok(Self {
            expression: expression.trim().into(),
            problem: Arc::new(Formula::new(variables, goal, Box::new(evaluate)).with_loops(effort)),
            whole_map: OnceLock::new(),
            place,
        })
    }

    /// The picture of a function that no file spells out.
    pub fn of(problem: Formula) -> Self {
        Self {
            expression: String::new(),
            problem: Arc::new(problem),
            place: vec![],
            whole_map: OnceLock::new(),
        }
    }

    pub fn middle(&self) -> Genome {
        self.problem.variables.iter().map(|variable| variable.size as u32 / 2).collect()
    }
}

impl Subject for Surface {
    fn problem(&self) -> Arc<dyn Problem> {
        self.problem.clone()
    }

    fn gene(&self, position: usize, allele: u32) -> String {
        self.problem.variables[position % self.problem.variables.len()].value(allele).to_string()
    }

    fn find(&self, position: usize, text: &str) -> Option<u32> {
        self.problem.variables[position % self.problem.variables.len()]
            .allele(text.replace(['−', '–'], "-").parse().ok()?)
    }

    fn read(&self, text: &str) -> Result<Genome, String> {
        let numbers = text.split(|c: char| c.is_whitespace() || ",;()[]=".contains(c));
        let numbers = numbers.filter(|word| {
            !word.is_empty()
                && self.problem.variables.iter().all(|variable| !variable.name.eq_ignore_ascii_case(word))
        });
        numbers
            .enumerate()
            .map(|(at, word)| {
                self.find(at, word).ok_or_else(|| {
                    format!(
                        "`{word}` is not a value of {}",
                        self.problem.variables[at % self.problem.variables.len()].name
                    )
                })
            })
            .collect()
    }

    fn separator(&self) -> &'static str {
        ", "
    }

    fn shows_company(&self) -> bool {
        true
    }

    fn among(&self, genome: &[u32], company: &[Genome]) -> Figure {
        let others =
            company.iter().map(|other| Pin { genome: other.clone(), sign: "·", name: "others", gate: None });
        self.picture(
            "The landscape",
            genome,
            &others
                .chain([Pin { genome: genome.into(), sign: "●", name: "this", gate: None }])
                .collect::<Vec<_>>(),
        )
    }

    fn assess(&self, genome: &[u32]) -> String {
        format!("that is the function at {}.", assignment(&self.problem.variables, genome))
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let exchanged: Genome = genome.iter().rev().copied().collect();
        let is_symmetric =
            matches!(&self.problem.variables[..], [a, b] if (a.first, a.size) == (b.first, b.size));
        q.hint("The genes are the variables, in order.")
            .hint(format!("Fitness is {}.", self.expression))
            .hint(format!("Put {} into it.", assignment(&self.problem.variables, genome)))
            .each(is_symmetric.then(|| self.problem.fitness(&exchanged).ok()).flatten(), |q, value| {
                q.mistake("variables-exchanged", value, "That has the two variables the other way round.")
            })
    }
}

impl Setting for Surface {
    fn introduction(&self) -> String {
        let range = |variable: &Variable| {
            format!(
                "{} {} from {} to {}",
                if variable.steps_per_unit.is_some() { "real" } else { "whole" },
                variable.name,
                variable.value(0),
                variable.value(variable.size as u32 - 1)
            )
        };
        let aim = if self.problem.goal() == Goal::Max { "Maximise" } else { "Minimise" };
        format!(
            "{aim} {} for {}.",
            self.expression,
            words::chain(self.problem.variables.iter().map(range), ", ")
        )
    }

    fn figure(&self) -> Figure {
        self.picture("The landscape", &self.middle(), &[])
    }

    fn yardstick(&self) -> String {
        format!(
            "The search saw none of the picture: only the fitness of the points that it tried, in {}.",
            count(self.problem.variables.len(), "dimension")
        )
    }

    fn knobs(&self) -> Vec<Knob> {
        let path = |key: &str| [self.place.clone(), key![key]].concat();
        vec![
            Knob::new("Function", path("function"), Control::Line(self.expression.clone())),
            Knob::choice("Goal", path("goal"), Goal::NAMES, self.problem.goal().name()),
        ]
    }
}
