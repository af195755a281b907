//! The form of a killing input: any Python values, one for each parameter.

use crate::base::ratio;
use crate::base::words::join;
use crate::lesson::Value;
use crate::lesson::forms::Form;
use crate::notation::call::split_outside_brackets;
use crate::python::Module;
use crate::testing::mutation::inputs::{Input, Inputs};
use crate::testing::mutation::killing::texts;
use std::sync::Arc;

/// Deeper lists are reported as their text.
const MOST_NESTED: usize = 20;

#[derive(Clone)]
pub struct Arguments {
    pub inputs: Arc<Inputs>,
    module: Arc<Module>,
}

impl Arguments {
    pub fn new(inputs: Inputs, module: &Arc<Module>) -> Self {
        Self { inputs: inputs.into(), module: module.clone() }
    }

    pub fn signature(&self) -> String {
        let names = self.inputs.parameters.iter().map(|parameter| &parameter.variable.name);
        format!("{}({})", self.inputs.function, join(names, ", "))
    }

    fn read_bare(&self, text: &str) -> Result<Input, String> {
        let input: Option<Input> = self.inputs.arrange(text)?.into_iter().collect();
        let input = input.ok_or_else(|| format!("that is too few arguments for {}", self.signature()))?;
        self.module.expression(&self.inputs.call(&input)).map(|_| input).map_err(|refusal| refusal.cause)
    }

    /// Whether the first bracket of a text holds the arguments, and is not part of the only one.
    fn is_wrapped(&self, text: &str) -> bool {
        let depth = |text: &str| text.len() - text.trim_start_matches(['[', '(']).len();
        match &self.inputs.parameters[..] {
            [only] => only.examples.iter().all(|example| depth(example) < depth(text)),
            _ => split_outside_brackets(text, &[","]).len() == 1,
        }
    }
}

impl Form for Arguments {
    type Answer = Input;

    fn wanted(&self) -> String {
        format!("the arguments of {}", self.signature())
    }

    fn read(&self, text: &str) -> Result<Input, String> {
        let text = text.trim();
        if let Some(input) = self.inputs.domain().and_then(|domain| domain.read(text).ok()) {
            return Ok(texts(&input));
        }
        let unwrapped = || inside(text).filter(|_| self.is_wrapped(text));
        self.read_bare(self.inputs.inside(text).or_else(unwrapped).unwrap_or(text))
    }

    fn write(&self, answer: &Input) -> String {
        self.inputs.call(answer)
    }

    fn value(&self, answer: &Input) -> Value {
        Value::Sequence(answer.iter().map(|text| value(text, 0)).collect())
    }

    /// The tests' own arguments, which seldom kill a survivor.
    fn spoil(&self, _: &Input) -> Option<Input> {
        self.inputs.parameters.iter().map(|parameter| parameter.examples.first().cloned()).collect()
    }
}

fn inside(text: &str) -> Option<&str> {
    text.strip_prefix(['[', '('])?.strip_suffix([']', ')'])
}

/// What JSON has no form for stays Python text.
fn value(text: &str, depth: usize) -> Value {
    let string = || ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    match (text, text.parse::<num_bigint::BigInt>(), text.parse::<f64>(), inside(text)) {
        ("None", ..) => Value::Null,
        ("True" | "False", ..) => Value::Bool(text == "True"),
        (_, Ok(whole), ..) => Value::Exact(ratio::whole(whole)),
        (_, _, Ok(real), _) => Value::Real(real),
        (.., Some(items)) if depth < MOST_NESTED => {
            let items = split_outside_brackets(items, &[","]).into_iter().map(str::trim);
            Value::Sequence(
                items.filter(|item| !item.is_empty()).map(|item| value(item, depth + 1)).collect(),
            )
        }
        _ => Value::Text(string().filter(|string| !string.contains('\\')).unwrap_or(text).into()),
    }
}
