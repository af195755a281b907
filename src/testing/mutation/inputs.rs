//! The arguments that a killing input may have, judged from the file and from the tests' own calls.

use crate::base::dice::Dice;
use crate::base::words::join;
use crate::notation::call::split_outside_brackets;
use crate::python::{Module, TokenClass, tokens};
use crate::testing::domain::{Argument, Domain, Interval, Sort, Variable, definition};

const LIST_LENGTHS: std::ops::RangeInclusive<usize> = 3..=5;
const MOST_EXAMPLES: usize = 50;
/// A longer argument is no example of an input to try by hand.
const LONGEST_EXAMPLE: usize = 300;

/// The text of each argument, in the order of the parameters.
pub type Input = Vec<String>;

#[derive(Debug, Clone)]
pub struct Inputs {
    pub function: String,
    pub parameters: Vec<Parameter>,
    /// The numbers in the code and in the tests.
    landmarks: Vec<i64>,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub variable: Variable,
    pub source: Source,
    /// What the tests pass for it.
    pub examples: Vec<String>,
}

/// Where a parameter's values come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Stated,
    /// The sort of value that the tests pass.
    Inferred,
    /// The tests pass something that no [`Sort`] holds, such as a string. Their values are varied.
    Examples,
}

impl Inputs {
    /// `stated` names the variables of `domain` that the file gives.
    pub fn new(domain: Domain, stated: &[&str], code: &str, module: &Module, calls: &[&str]) -> Self {
        let parameter = |variable: Variable| Parameter {
            source: if stated.contains(&&*variable.name) { Source::Stated } else { Source::Inferred },
            variable,
            examples: vec![],
        };
        let parameters = domain.variables.into_iter().map(parameter).collect();
        let mut inputs = Self { function: domain.function, parameters, landmarks: numbers(code) };
        let passed = calls.iter().filter_map(|call| inputs.arrange(inputs.inside(call)?).ok());
        for given in passed.take(MOST_EXAMPLES).collect::<Vec<_>>() {
            for (parameter, example) in inputs.parameters.iter_mut().zip(given) {
                parameter.examples.extend(example);
            }
        }
        // A last parameter that every test leaves to its default is the function's own business.
        let defaults = definition(module, &inputs.function).map_or(&[][..], |function| &function.defaults);
        while let Some(last) = inputs.parameters.last()
            && defaults.get(inputs.parameters.len() - 1).is_some_and(Option::is_some)
            && last.source == Source::Inferred
            && last.examples.is_empty()
        {
            inputs.parameters.pop();
        }
        for parameter in inputs.parameters.iter_mut().filter(|it| it.source == Source::Inferred) {
            parameter.infer();
        }
        for parameter in &mut inputs.parameters {
            parameter.examples.sort_by_key(String::len);
            let short = parameter.examples.partition_point(|example| example.len() <= LONGEST_EXAMPLE);
            parameter.examples.truncate(short.max(1));
            inputs.landmarks.extend(parameter.examples.iter().flat_map(|it| numbers(it)).take(MOST_EXAMPLES));
        }
        inputs
    }

    /// What the solver can reason about, if every parameter has a sort.
    pub fn domain(&self) -> Option<Domain> {
        let variable = |it: &Parameter| (it.source != Source::Examples).then(|| it.variable.clone());
        let variables = self.parameters.iter().map(variable).collect::<Option<_>>()?;
        Some(Domain { function: self.function.clone(), variables })
    }

    pub fn call(&self, input: &[String]) -> String {
        let argument = |(parameter, text): (&Parameter, &String)| match parameter.variable.is_keyword_only {
            true => format!("{}={text}", parameter.variable.name),
            false => text.clone(),
        };
        format!("{}({})", self.function, join(self.parameters.iter().zip(input).map(argument), ", "))
    }

    /// What stands between the brackets of a call of the function.
    pub fn inside<'t>(&self, call: &'t str) -> Option<&'t str> {
        let inside = call.strip_prefix(&self.function)?.trim().strip_prefix('(')?.strip_suffix(')')?;
        // `f(1)(2)` and `f(1) + f(2)` are not one call.
        let mut depth = 0;
        let mut closes_early = |text: &str| {
            depth += i32::from(text == "(") - i32::from(text == ")");
            depth < 0
        };
        (!tokens(inside).into_iter().any(|token| closes_early(&inside[token.span]))).then_some(inside)
    }

    /// For each parameter, what a list such as `1, y = 2` passes to it.
    pub fn arrange(&self, arguments: &str) -> Result<Vec<Option<String>>, String> {
        let mut given = vec![None; self.parameters.len()];
        let items = split_outside_brackets(arguments, &[","]).into_iter().map(str::trim);
        for (position, item) in items.filter(|item| !item.is_empty()).enumerate() {
            let named = item.split_once('=').and_then(|(name, value)| {
                Some((self.parameters.iter().position(|it| it.variable.name == name.trim())?, value.trim()))
            });
            let (at, value) = named.unwrap_or((position, item));
            match given.get_mut(at) {
                Some(place @ None) => *place = Some(value.into()),
                Some(Some(_)) => return Err(format!("{} is given twice", self.parameters[at].variable.name)),
                None => return Err(format!("that is too many arguments for {}", self.function)),
            }
        }
        Ok(given)
    }

    /// The first parameter whose argument lies outside the range that the file states.
    pub fn outside(&self, input: &[String]) -> Option<&Variable> {
        let outside = self.parameters.iter().zip(input).find(|(parameter, text)| !parameter.allows(text));
        outside.map(|(parameter, _)| &parameter.variable)
    }

    /// Whether a call keeps to the ranges that the file states. One of another function does.
    pub fn allows(&self, call: &str) -> bool {
        let given = self.inside(call).and_then(|inside| self.arrange(inside).ok()).unwrap_or_default();
        self.parameters.iter().zip(given).all(|(parameter, text)| text.is_none_or(|it| parameter.allows(&it)))
    }

    /// Its numbers are often small, beside a landmark or equal to one another, as faults hide there.
    pub fn sample(&self, dice: &mut Dice) -> Input {
        let mut drawn = vec![];
        let mut number = |range: Interval, dice: &mut Dice| {
            let near = match dice.below(8) {
                0..=2 if !self.landmarks.is_empty() => dice.pick(&self.landmarks) + dice.within(-1..=1),
                3 if !drawn.is_empty() => *dice.pick(&drawn),
                4 => range.nearest(0) + dice.within(-60..=120),
                _ => range.nearest(0) + dice.within(-3..=9),
            };
            drawn.push(range.nearest(near));
            range.nearest(near)
        };
        let argument = |Parameter { variable, source, examples }: &Parameter| match variable.sort {
            _ if *source == Source::Examples => {
                let example = dice.pick(examples);
                varied(example, dice, |dice| number(Interval::INT32, dice))
            }
            _ if variable.optional && dice.below(8) == 0 => Argument::None.to_string(),
            Sort::Int(range) => number(range, dice).to_string(),
            Sort::Bool => Argument::Bool(dice.chance(0.5)).to_string(),
            Sort::List { items, max_length } => {
                let length = dice.below(max_length.min(8) + 1);
                Argument::List((0..length).map(|_| number(items, dice)).collect()).to_string()
            }
        };
        self.parameters.iter().map(argument).collect()
    }
}

impl Parameter {
    fn allows(&self, text: &str) -> bool {
        self.source != Source::Stated || Argument::read(text).is_some_and(|it| self.variable.contains(&it))
    }

    fn infer(&mut self) {
        let mut sorts = vec![];
        for example in &self.examples {
            match Argument::read(example) {
                Some(Argument::None) => self.variable.optional = true,
                Some(Argument::Int(_)) => sorts.push(Sort::Int(Interval::INT32)),
                Some(Argument::Bool(_)) => sorts.push(Sort::Bool),
                Some(Argument::List(items)) => {
                    let max_length = items.len().clamp(*LIST_LENGTHS.start(), *LIST_LENGTHS.end());
                    sorts.push(Sort::List { items: Interval::INT32, max_length });
                }
                None => self.source = Source::Examples,
            }
        }
        if sorts.iter().any(|sort| std::mem::discriminant(sort) != std::mem::discriminant(&sorts[0])) {
            self.source = Source::Examples;
        }
        let length = |sort: &Sort| if let Sort::List { max_length, .. } = sort { *max_length } else { 0 };
        self.variable.sort = sorts.into_iter().max_by_key(length).unwrap_or(self.variable.sort);
    }
}

fn numbers(text: &str) -> Vec<i64> {
    let numbers = tokens(text).into_iter().filter_map(|token| text[token.span].parse::<f64>().ok());
    numbers.filter(|number| number.abs() < 1e15).map(|number| number as i64).collect()
}

/// An example with some literals changed, and perhaps an item of its list dropped or repeated.
fn varied(example: &str, dice: &mut Dice, mut number: impl FnMut(&mut Dice) -> i64) -> String {
    let mut text = example.to_string();
    if let Some(inside) = example.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        let mut items: Vec<&str> =
            split_outside_brackets(inside, &[","]).into_iter().map(str::trim).collect();
        items.retain(|item| !item.is_empty());
        reshape(&mut items, &[], dice);
        text = format!("[{}]", items.join(", "));
    }
    for token in tokens(&text).into_iter().rev() {
        let written = &text[token.span.clone()];
        let is_plain =
            |quote: char| written.starts_with(quote) && written.matches(['\'', '"', '\\']).count() == 2;
        let other = match token.class {
            _ if dice.chance(0.4) => continue,
            TokenClass::Number if written.contains('.') => format!("{}.{}", number(dice), dice.pick(&[0, 5])),
            TokenClass::Number => number(dice).to_string(),
            TokenClass::String if is_plain('\'') || is_plain('"') => {
                let mut letters: Vec<char> = written[1..written.len() - 1].chars().collect();
                reshape(&mut letters, &['a', 'b', 'z', 'A', '0', '9', ' '], dice);
                format!("'{}'", String::from_iter(letters))
            }
            _ if matches!(written, "True" | "False") => (*dice.pick(&["True", "False"])).into(),
            _ => continue,
        };
        text.replace_range(token.span, &other);
    }
    text
}

fn reshape<T: Copy>(items: &mut Vec<T>, others: &[T], dice: &mut Dice) {
    let choices = [&items[..], others].concat();
    for _ in 0..dice.below(4) {
        let at = dice.below(items.len() + 1);
        match dice.below(3) {
            0 => items.truncate(at),
            1 if at < items.len() => drop(items.remove(at)),
            _ if !choices.is_empty() => items.insert(at, *dice.pick(&choices)),
            _ => {}
        }
    }
}
