//! The inputs that a function may be given: a domain for each parameter, and values in them.

mod reading;

use crate::base::dice::Dice;
use crate::base::words::{and, count, join};
use crate::python::Module;
use crate::python::tree::{Function, StmtKind};
use std::fmt::{self, Display};

/// The whole numbers from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Int(Interval),
    Bool,
    List { items: Interval, max_length: usize },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub sort: Sort,
    /// Whether `None` is allowed too.
    pub optional: bool,
    pub is_keyword_only: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Argument {
    None,
    Bool(bool),
    Int(i64),
    List(Vec<i64>),
}

/// A function and a variable for each of its parameters, in order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Domain {
    pub function: String,
    pub variables: Vec<Variable>,
}

/// The last top-level function of this name.
pub fn definition<'m>(module: &'m Module, name: &str) -> Option<&'m Function> {
    module.main.body.iter().rev().find_map(|statement| match &statement.kind {
        StmtKind::Define(_, function) if function.name == name => Some(&**function),
        _ => None,
    })
}

impl Interval {
    pub const INT32: Self = Self { low: i32::MIN as i64, high: i32::MAX as i64 };
    /// No bound lies further from 0, so that a difference of two values fits an `i64`.
    pub const FARTHEST: i64 = 1_000_000_000_000_000_000;

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn nearest(self, value: i64) -> i64 {
        value.clamp(self.low, self.high)
    }

    pub fn sample(self, dice: &mut Dice) -> i64 {
        dice.within(self.low..=self.high)
    }
}

impl Variable {
    /// `None` where it is allowed, else false, `[]` or the value nearest to 0.
    pub fn simplest(&self) -> Argument {
        match self.sort {
            _ if self.optional => Argument::None,
            Sort::Int(range) => Argument::Int(range.nearest(0)),
            Sort::Bool => Argument::Bool(false),
            Sort::List { .. } => Argument::List(vec![]),
        }
    }

    /// A uniform value. A list's length is drawn first, and `None` comes one time in eight.
    pub fn sample(&self, dice: &mut Dice) -> Argument {
        match self.sort {
            _ if self.optional && dice.below(8) == 0 => Argument::None,
            Sort::Int(range) => Argument::Int(range.sample(dice)),
            Sort::Bool => Argument::Bool(dice.chance(0.5)),
            Sort::List { items, max_length } => {
                Argument::List((0..dice.below(max_length + 1)).map(|_| items.sample(dice)).collect())
            }
        }
    }

    pub fn contains(&self, argument: &Argument) -> bool {
        match (self.sort, argument) {
            (_, Argument::None) => self.optional,
            (Sort::Int(range), Argument::Int(value)) => range.contains(*value),
            (Sort::Bool, Argument::Bool(_)) => true,
            (Sort::List { items, max_length }, Argument::List(values)) => {
                values.len() <= max_length && values.iter().all(|value| items.contains(*value))
            }
            _ => false,
        }
    }

    /// Every value, made as it is wanted.
    fn values(&self) -> impl Iterator<Item = Argument> {
        let values: Box<dyn Iterator<Item = Argument>> = match self.sort {
            Sort::Int(range) => Box::new((range.low..=range.high).map(Argument::Int)),
            Sort::Bool => Box::new([false, true].map(Argument::Bool).into_iter()),
            Sort::List { items, max_length } => {
                let next = move |list: &Vec<i64>| match list.iter().rposition(|item| *item < items.high) {
                    Some(at) => {
                        Some([&list[..at], &[list[at] + 1], &vec![items.low; list.len() - at - 1]].concat())
                    }
                    None => (list.len() < max_length).then(|| vec![items.low; list.len() + 1]),
                };
                Box::new(std::iter::successors(Some(vec![]), next).map(Argument::List))
            }
        };
        self.optional.then_some(Argument::None).into_iter().chain(values)
    }

    /// What it may be, to follow "x is".
    pub fn describe(&self) -> String {
        let values = match self.sort {
            Sort::Int(Interval::INT32) => "any 32-bit integer".into(),
            Sort::Int(range) => range.to_string(),
            Sort::Bool => "True or False".into(),
            Sort::List { items: Interval::INT32, max_length } => {
                format!("a list of up to {}", count(max_length, "32-bit integer"))
            }
            Sort::List { items, max_length } => {
                format!("a list of up to {} {items}", count(max_length, "number"))
            }
        };
        if self.optional { format!("None or {values}") } else { values }
    }
}

impl Domain {
    /// The named top-level function, with a 32-bit integer for each parameter.
    pub fn of(module: &Module, name: &str) -> Option<Self> {
        let function = definition(module, name)?;
        let variable = |(at, name): (usize, &String)| Variable {
            name: name.clone(),
            sort: Sort::Int(Interval::INT32),
            optional: false,
            is_keyword_only: at >= function.positional,
        };
        let variables = function.locals[..function.defaults.len()].iter().enumerate().map(variable);
        Some(Self { function: name.into(), variables: variables.collect() })
    }

    pub fn simplest(&self) -> Vec<Argument> {
        self.variables.iter().map(Variable::simplest).collect()
    }

    pub fn sample(&self, dice: &mut Dice) -> Vec<Argument> {
        self.variables.iter().map(|variable| variable.sample(dice)).collect()
    }

    /// Every input, unless there are more than `most`.
    pub fn every_input(&self, most: usize) -> Option<Vec<Vec<Argument>>> {
        self.variables.iter().try_fold(vec![vec![]], |inputs: Vec<Vec<Argument>>, variable| {
            let longer = inputs.iter().flat_map(|input| {
                variable.values().map(move |value| input.iter().cloned().chain([value]).collect())
            });
            Some(longer.take(most.saturating_add(1)).collect::<Vec<_>>()).filter(|all| all.len() <= most)
        })
    }

    /// Says which argument lies outside its range, if one does.
    pub fn check(&self, input: &[Argument]) -> Result<(), String> {
        match self.variables.iter().zip(input).find(|(variable, argument)| !variable.contains(argument)) {
            Some((variable, argument)) => {
                Err(format!("{} is {argument}, but must be {}", variable.name, variable.describe()))
            }
            None => Ok(()),
        }
    }

    /// `f(1, [2, 3])`
    pub fn call(&self, input: &[Argument]) -> String {
        let argument = |(variable, argument): (&Variable, &Argument)| match variable.is_keyword_only {
            true => format!("{}={argument}", variable.name),
            false => argument.to_string(),
        };
        format!("{}({})", self.function, join(self.variables.iter().zip(input).map(argument), ", "))
    }

    /// `x = 1, a = [2, 3]`
    pub fn assignments(&self, input: &[Argument]) -> String {
        let pairs =
            self.variables.iter().zip(input).map(|(it, argument)| format!("{} = {argument}", it.name));
        if input.is_empty() { "()".into() } else { join(pairs, ", ") }
    }

    /// `x is from 0 to 9 and b is True or False`
    pub fn describe(&self) -> String {
        let each = self.variables.iter().map(|it| format!("{} is {}", it.name, it.describe()));
        if self.variables.is_empty() { "there are no parameters".into() } else { and(each) }
    }
}

impl Display for Interval {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "from {} to {}", self.low, self.high)
    }
}

/// As Python writes it.
impl Display for Argument {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => out.write_str("None"),
            Self::Bool(truth) => out.write_str(if *truth { "True" } else { "False" }),
            Self::Int(value) => write!(out, "{value}"),
            Self::List(values) => write!(out, "[{}]", join(values, ", ")),
        }
    }
}
