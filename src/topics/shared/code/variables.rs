//! The `variables` key, and the forms of answers that are inputs to a function.

use crate::base::ratio;
use crate::base::words::{join, suggest};
use crate::key;
use crate::lesson::Value;
use crate::lesson::forms::Form;
use crate::lesson::knob::{Control, Knob};
use crate::notation::fault::Fault;
use crate::notation::shape::{Never, Shape, Word};
use crate::python::Module;
use crate::testing::domain::{Argument, Domain, Interval, Sort, Variable};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

const USUAL_LENGTH: usize = 3;
const LONGEST: usize = 100;
const FORMS: &str = "write [low, high], \"bool\" or { list = [low, high], max_length = 3 }";

#[derive(Deserialize, JsonSchema)]
pub struct VariableKeys {
    /// For each parameter `[low, high]`, "bool" or `{ list = [low, high], max_length = 3, optional = true }`.
    /// The default is any 32-bit integer.
    #[serde(default)]
    pub variables: IndexMap<String, Shape<i64, Details>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Details {
    /// The range of a list's items.
    list: Option<Vec<i64>>,
    /// The range of an integer.
    range: Option<Vec<i64>>,
    /// The most items in a list. The default is 3.
    max_length: Option<usize>,
    /// Whether `None` is allowed too.
    #[serde(default)]
    optional: bool,
}

/// A list of arguments in a file, such as `start = [0, [1, 2], "None"]`.
pub type WrittenInput = Shape<Shape<Word, Never>, Never>;

/// A witness that is one list of arguments. Whether they lie in range is for the rule that accepts it.
#[derive(Clone)]
pub struct Input(pub Domain);

/// A witness that is several lists of arguments.
#[derive(Clone)]
pub struct Inputs(pub Domain);

impl VariableKeys {
    /// The inputs of the named function.
    pub fn domain(&self, module: &Module, function: &str) -> Result<Domain, Fault> {
        let mut domain = Domain::of(module, function).ok_or_else(|| {
            let remedy = "define the function to work on last, outside any other statement";
            Fault::new("the code ends with no top-level function to call", remedy).at(key!["code"])
        })?;
        let names: Vec<String> = domain.variables.iter().map(|variable| variable.name.clone()).collect();
        for (name, written) in &self.variables {
            let placed = |fault: Fault| fault.at(key!["variables", name]);
            let Some(variable) = domain.variables.iter_mut().find(|variable| variable.name == *name) else {
                let remedy = match names.is_empty() {
                    true => "remove it".into(),
                    false => suggest(name, names.iter().map(String::as_str)),
                };
                return Err(placed(Fault::new(format!("`{function}` has no parameter `{name}`"), remedy)));
            };
            (variable.sort, variable.optional) = sort(name, written).map_err(placed)?;
        }
        Ok(domain)
    }
}

fn sort(name: &str, written: &Shape<i64, Details>) -> Result<(Sort, bool), Fault> {
    let unclear = || Fault::new(format!("the values of `{name}` are not clear"), FORMS);
    let details = match written {
        Shape::List(bounds) => return Ok((Sort::Int(interval(name, bounds)?), false)),
        Shape::Table(details) => details,
        Shape::Word(word) => {
            let text = word.text.to_lowercase().replace(['−', '–'], "-").replace(char::is_whitespace, " ");
            return match text.trim().trim_matches(['"', '\'', '“', '”']) {
                "bool" | "boolean" => Ok((Sort::Bool, false)),
                "int" | "integer" => Ok((Sort::Int(Interval::INT32), false)),
                // A knob or a form gives the TOML as text.
                text if text.starts_with(['[', '{']) => {
                    let value = toml::de::ValueDeserializer::parse(text).and_then(Shape::deserialize);
                    sort(name, &value.map_err(|_| unclear())?)
                }
                _ => Err(unclear()),
            };
        }
    };
    let sort = match (&details.list, &details.range, details.max_length) {
        (Some(_), None, Some(length)) if length > LONGEST => {
            let remedy = format!("give a length of at most {LONGEST}");
            return Err(Fault::new(format!("`max_length` is {length}"), remedy).at(key!["max_length"]));
        }
        (Some(items), None, length) => {
            Sort::List { items: interval(name, items)?, max_length: length.unwrap_or(USUAL_LENGTH) }
        }
        (None, Some(range), None) => Sort::Int(interval(name, range)?),
        (None, None, None) if details.optional => Sort::Int(Interval::INT32),
        _ => return Err(unclear()),
    };
    Ok((sort, details.optional))
}

fn interval(name: &str, bounds: &[i64]) -> Result<Interval, Fault> {
    let (cause, remedy) = match *bounds {
        [low, high] if low > high => ("is empty", "put the lower bound first"),
        [low, high] if low < -Interval::FARTHEST || high > Interval::FARTHEST => {
            ("is too wide", "keep both bounds within 10^18 of 0")
        }
        [low, high] => return Ok(Interval { low, high }),
        _ => ("is not two numbers", "write [low, high]"),
    };
    Err(Fault::new(format!("the range of `{name}` {cause}"), remedy))
}

/// The text of a written input, which [`Domain::read`] reads.
fn input_text(written: &WrittenInput) -> String {
    let argument = |argument: &Shape<Word, Never>| match argument {
        Shape::Word(word) => word.text.clone(),
        list => format!("[{}]", list.items().join(", ")),
    };
    match written {
        Shape::Word(word) => word.text.clone(),
        Shape::List(arguments) => format!("[{}]", join(arguments.iter().map(argument), ", ")),
        Shape::Table(never) => match *never {},
    }
}

/// Reads an input that must lie in the domain. The caller places the fault.
pub fn read_input(domain: &Domain, written: &WrittenInput) -> Result<Vec<Argument>, Fault> {
    let input = domain.read(&input_text(written)).and_then(|input| domain.check(&input).map(|()| input));
    input.map_err(|why| Fault::new(why, "give one value for each parameter, within its `variables` entry"))
}

/// A variable's entry as a file writes it.
pub fn written(variable: &Variable) -> String {
    let optional = if variable.optional { ", optional = true" } else { "" };
    match variable.sort {
        Sort::Bool => "bool".into(),
        Sort::Int(Interval::INT32) if !variable.optional => "int".into(),
        Sort::Int(Interval { low, high }) if !variable.optional => format!("[{low}, {high}]"),
        Sort::Int(Interval { low, high }) => format!("{{ range = [{low}, {high}]{optional} }}"),
        Sort::List { items: Interval { low, high }, max_length } => {
            format!("{{ list = [{low}, {high}], max_length = {max_length}{optional} }}")
        }
    }
}

pub fn knobs(domain: &Domain) -> impl Iterator<Item = Knob> {
    domain.variables.iter().map(|variable| {
        let (label, path) = (format!("Values of {}", variable.name), key!["variables", variable.name]);
        Knob::new(label, path, Control::Line(written(variable))).given()
    })
}

fn value(argument: &Argument) -> Value {
    let number = |number: &i64| Value::Exact(ratio::whole(*number));
    match argument {
        Argument::None => Value::Null,
        Argument::Bool(truth) => Value::Bool(*truth),
        Argument::Int(whole) => number(whole),
        Argument::List(items) => Value::Sequence(items.iter().map(number).collect()),
    }
}

fn values(input: &[Argument]) -> Value {
    Value::Sequence(input.iter().map(value).collect())
}

fn parameters(domain: &Domain) -> String {
    join(domain.variables.iter().map(|variable| &variable.name), ", ")
}

impl Form for Input {
    type Answer = Vec<Argument>;

    fn wanted(&self) -> String {
        format!("the arguments of {}({})", self.0.function, parameters(&self.0))
    }

    fn read(&self, text: &str) -> Result<Self::Answer, String> {
        self.0.read(text)
    }

    fn write(&self, answer: &Self::Answer) -> String {
        self.0.assignments(answer)
    }

    fn value(&self, answer: &Self::Answer) -> Value {
        values(answer)
    }

    fn spoil(&self, answer: &Self::Answer) -> Option<Self::Answer> {
        Some(self.0.simplest()).filter(|simplest| simplest != answer)
    }
}

impl Form for Inputs {
    type Answer = Vec<Vec<Argument>>;

    fn wanted(&self) -> String {
        format!("inputs as ({}), with ; between them", parameters(&self.0))
    }

    fn read(&self, text: &str) -> Result<Self::Answer, String> {
        if text.trim().is_empty() { Err("there is nothing here".into()) } else { self.0.read_several(text) }
    }

    fn write(&self, answer: &Self::Answer) -> String {
        let inputs = join(answer.iter().map(|input| format!("({})", join(input, ", "))), "; ");
        if answer.is_empty() { "{}".into() } else { inputs }
    }

    fn value(&self, answer: &Self::Answer) -> Value {
        Value::Sequence(answer.iter().map(|input| values(input)).collect())
    }

    fn spoil(&self, answer: &Self::Answer) -> Option<Self::Answer> {
        (answer.len() > 1).then(|| answer[..1].to_vec())
    }
}
