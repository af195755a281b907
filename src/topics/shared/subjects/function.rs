//! A Python expression of a few numbers, drawn as a curve or a heat map.

use super::{Setting, pair};
use crate::base::ratio::{approximate, extent};
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Chart, Figure, Grid, Point, Role, Series, Stroke, Tile};
use crate::lesson::knob::{Control, Knob};
use crate::notation::fault::{Fault, KeyPath};
use crate::notation::shape::Sequence;
use crate::python::{Number, NumericFunction};
use crate::search::problem::Problem;
use crate::search::problems::{Formula, Variable};
use crate::search::{Genome, Goal};
use crate::topics::shared::evolution::Subject;
use indexmap::IndexMap;
use std::sync::{Arc, OnceLock};

const MAX_VARIABLES: usize = 100;
/// A variable with more values than this is drawn from samples.
const MOST_DRAWN: usize = 101;
const SAMPLES: usize = 41;

pub struct Surface {
    pub expression: String,
    pub problem: Arc<Formula>,
    /// The table of the file that holds its keys.
    place: KeyPath,
    /// The map of a function of two variables, which is the same around any point.
    whole_map: OnceLock<Vec<Tile>>,
}

/// A sign on a point, which a gate may hold back.
pub struct Pin {
    pub genome: Genome,
    pub sign: &'static str,
    pub name: &'static str,
    pub gate: Option<&'static str>,
}

impl Pin {
    pub fn cell(&self) -> Cell {
        let cell = Cell::new(self.sign, Role::Focus);
        self.gate.map_or(cell.clone(), |gate| cell.until(gate, ""))
    }
}

pub fn variables(written: &IndexMap<String, Sequence>) -> Result<Vec<Variable>, Fault> {
    if !(1..=MAX_VARIABLES).contains(&written.len()) {
        return Err(Fault::new(
            "there are no variables, or too many",
            format!("give 1 to {MAX_VARIABLES}, such as x = [0, 10]"),
        )
        .at(key!["variables"]));
    }
    let variable = |name: &String, bounds: &Sequence| match pair(bounds)? {
        [low, high] if low > high => {
            Err(Fault::new(format!("the range of {name} runs backwards"), "write [low, high]"))
        }
        [low, high] if bounds.items().iter().any(|bound| bound.contains(['.', 'e', 'E', '/'])) => {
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

/// The alleles at which a variable is drawn.
fn stops(variable: &Variable) -> Vec<u32> {
    let stops = if variable.size <= MOST_DRAWN { variable.size } else { SAMPLES };
    (0..stops).map(|stop| (stop * (variable.size - 1) / (stops - 1).max(1)) as u32).collect()
}

/// Tiles that run from the worst of some values to the best.
pub fn heat(values: &[Option<f64>], goal: Goal) -> Vec<Tile> {
    let (low, high) = extent(values.iter().flatten().copied());
    let along = |value: f64| {
        if high > low {
            (if goal == Goal::Max { value - low } else { high - value }) / (high - low)
        } else {
            0.0
        }
    };

    values
        .iter()
        .map(|value| {
            value.map_or_else(Tile::default, |value| Tile {
                heat: Some(along(value)),
                value: approximate(value),
                ..Tile::default()
            })
        })
        .collect()
}

impl Surface {
    pub fn read(
        key: &str,
        expression: &str,
        variables: Vec<Variable>,
        goal: Goal,
        place: KeyPath,
    ) -> Result<Self, Fault> {
        if ["^2", "^3"].iter().any(|power| expression.contains(power)) {
            return Err(Fault::new(
                "in Python, `^` is exclusive or, and not a power",
                "write x**2, or put spaces round the `^` if you mean it",
            )
            .at(key![key]));
        }
        let names = variables.iter().map(|variable| variable.name.clone()).collect();
        let function = NumericFunction::new(names, expression)
            .map_err(|refusal| Fault::new(refusal.cause, refusal.remedy).at(key![key]))?;
        let evaluate = move |variables: &[Variable], genome: &[u32]| {
            let number = |(variable, &allele): (&Variable, &u32)| {
                variable.steps_per_unit.map_or(Number::Int(variable.first + i64::from(allele)), |_| {
                    Number::Float(variable.value(allele))
                })
            };
            function
                .call(variables.iter().zip(genome).map(number))
                .map_err(|what| format!("at {}, the function {what}", assignment(variables, genome)))
        };
        Ok(Self {
            expression: expression.trim().into(),
            problem: Arc::new(Formula::new(variables, goal, Box::new(evaluate))),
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

    /// Over the first two variables, with the others as they are `around` a point. A later pin covers an earlier one.
    fn map(&self, around: &[u32], pins: &[Pin]) -> Grid {
        let variables = &self.problem.variables;
        let (columns, rows) =
            (stops(&variables[0]), stops(&variables[1]).into_iter().rev().collect::<Vec<_>>());
        let sampled = || {
            let mut genome = around.to_vec();
            let value = |place: [u32; 2]| {
                genome.iter_mut().zip(place).for_each(|(gene, allele)| *gene = allele);
                self.problem.fitness(&genome).ok()
            };
            let places = rows.iter().flat_map(|&row| columns.iter().map(move |&column| [column, row]));
            heat(&places.map(value).collect::<Vec<_>>(), self.problem.goal())
        };
        let mut tiles =
            if variables.len() == 2 { self.whole_map.get_or_init(sampled).clone() } else { sampled() };
        let nearest = |stops: &[u32], allele: u32| {
            (0..stops.len()).min_by_key(|&stop| stops[stop].abs_diff(allele)).unwrap_or(0)
        };
        for pin in pins {
            tiles[nearest(&rows, pin.genome[1]) * columns.len() + nearest(&columns, pin.genome[0])].mark =
                pin.cell();
        }
        let labels = |at: usize, stops: &[u32]| {
            stops.iter().map(|&allele| approximate(variables[at].value(allele))).collect()
        };
        let axes =
            variables.iter().zip(["→", "↑"]).map(|(variable, arrow)| format!("{} {arrow}", variable.name));
        let fixed =
            (variables.len() > 2).then(|| format!("at {}", assignment(&variables[2..], &around[2..])));
        Grid {
            columns: labels(0, &columns),
            rows: labels(1, &rows),
            tiles,
            caption: words::join(axes.chain(fixed), "  "),
        }
    }

    /// A curve for one variable, and a heat map for more.
    pub fn picture(&self, title: &str, around: &[u32], pins: &[Pin]) -> Figure {
        let [variable] = &self.problem.variables[..] else {
            return Figure::new(title, self.map(around, pins));
        };
        let point =
            |allele: u32| Some(Point::new(variable.value(allele), self.problem.fitness(&[allele]).ok()?));
        let fine = variable.size.min(10 * SAMPLES);
        let curve = Series::new(
            "",
            Role::Muted,
            Stroke::Line,
            (0..fine).filter_map(|stop| point((stop * (variable.size - 1) / (fine - 1).max(1)) as u32)),
        );
        let pinned = pins.chunk_by(|a, b| a.name == b.name).enumerate().map(|(index, pins)| {
            let points = pins
                .iter()
                .filter_map(|pin| Some(Point { gate: pin.gate.map(Into::into), ..point(pin.genome[0])? }));
            Series::new(pins[0].name, Role::Series(index), Stroke::Points, points)
        });
        Figure::new(title, Chart::around(&variable.name, "", std::iter::once(curve).chain(pinned).collect()))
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
            .allele(text.replace('−', "-").parse().ok()?)
    }

    fn read(&self, text: &str) -> Result<Genome, String> {
        let numbers = text.split(|c: char| c.is_whitespace() || ",;()[]=".contains(c));
        let numbers = numbers.filter(|word| {
            !word.is_empty() && self.problem.variables.iter().all(|variable| variable.name != *word)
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
            Knob::choice("Goal", path("goal"), &["max", "min"], self.problem.goal().name()),
        ]
    }
}
