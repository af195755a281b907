//! The keys of a `partition` exercise, checked.

use super::reading::integers;
use super::subject::Subject;
use super::{Input, Partitioned};
use crate::key;
use crate::notation::edit;
use crate::notation::fault::Fault;
use crate::notation::shape::{Sequence, Shape};
use crate::testing::partition::{FARTHEST, classes, set_of};
use crate::topics::shared::distinct_names;
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

const MOST_INPUTS: usize = 50;
const MOST_SPLITS: usize = 1000;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Each integer input, such as age = { range = [0, 120], splits = [20, 70] }.
    inputs: IndexMap<String, InputKeys>,
    /// A correct function in `code`. It gives the expected result for every value of every suite.
    reference: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct InputKeys {
    /// The least and the greatest valid value.
    range: Sequence,
    /// The values that start a new class.
    splits: Option<Sequence>,
}

#[derive(Deserialize)]
struct Present {
    code: Option<IgnoredAny>,
    tests: Option<IgnoredAny>,
}

pub fn load(reading: &Reading) -> Loaded {
    let (keys, present): (Keys, Present) = (reading.document.read()?, reading.document.read()?);
    distinct_names(keys.inputs.keys()).map_err(|fault| fault.at(key!["inputs"]))?;
    if !(1..=MOST_INPUTS).contains(&keys.inputs.len()) {
        let remedy = format!(
            "give 1 to {MOST_INPUTS}, such as age = {{ range = [0, 120], splits = [20, \
                 70] }}"
        );
        return Err(Fault::new(format!("there are {} inputs", keys.inputs.len()), remedy).at(key!["inputs"]));
    }
    let inputs = keys
        .inputs
        .iter()
        .map(|(name, written)| input(name, written).map_err(|fault| fault.at(key!["inputs", name])));
    let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
    let stray = [("tests", present.tests.is_some()), ("reference", keys.reference.is_some())]
        .into_iter()
        .find(|(_, is_there)| *is_there);
    let subject = match (present.code, stray) {
        (Some(_), _) => Some(Subject::read(reading, &inputs, keys.reference.as_deref().map(str::trim))?),
        (None, Some((name, _))) => {
            return Err(
                Fault::new(format!("`{name}` needs `code`"), "add the function to test").at(key![name])
            );
        }
        (None, None) => None,
    };
    Ok(Box::new(Partitioned { inputs, subject }))
}

fn numbers(written: &Sequence) -> Result<Vec<i64>, Fault> {
    let text = if let Shape::Word(word) = written { word.text.clone() } else { written.items().join(" ") };
    integers(&text).map_err(|cause| {
        Fault::new(cause, "write whole numbers; for a decimal input, count in its smallest unit")
    })
}

fn input(name: &str, written: &InputKeys) -> Result<Input, Fault> {
    let range = match numbers(&written.range).map_err(|fault| fault.at(key!["range"]))?[..] {
        [low, high] if low.abs().max(high.abs()) > FARTHEST => {
            return Err(Fault::new(
                format!("the range of {name} is too wide"),
                "keep within 10^18 either way",
            )
            .at(key!["range"]));
        }
        [low, high] if low <= high => [low, high],
        _ => {
            let remedy = "give the least valid value and then the greatest, as in [0, 120]";
            return Err(Fault::new(format!("{name} has no proper range"), remedy).at(key!["range"]));
        }
    };
    let splits = set_of(
        written.splits.as_ref().map_or(Ok(vec![]), numbers).map_err(|fault| fault.at(key!["splits"]))?,
    );
    if let Some(split) = splits.iter().find(|split| !(range[0]..=range[1]).contains(split)) {
        let remedy =
            format!("a split is the first value of a class, so it lies from {} to {}", range[0], range[1]);
        return Err(Fault::new(format!("the split {split} is outside the range of {name}"), remedy)
            .at(key!["splits"]));
    }
    if splits.len() > MOST_SPLITS {
        return Err(Fault::new(format!("{name} has more than {MOST_SPLITS} splits"), "use fewer classes")
            .at(key!["splits"]));
    }
    Ok(Input { name: name.into(), range, classes: classes(range, &splits), splits })
}

/// Reads lines such as `age: 0 to 120; 20 70`.
pub fn inputs_field(text: &str) -> Result<toml_edit::Value, Fault> {
    let unreadable =
        |cause: String| Fault::new(cause, "write a line for each input, such as age: 0 to 120; 20 70");
    let mut table = toml_edit::InlineTable::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let parts = line.split_once([':', '=']).or(line.split_once(char::is_whitespace));
        let (name, rest) = parts.ok_or_else(|| unreadable(format!("`{line}` has no range")))?;
        let values = integers(rest).map_err(unreadable)?;
        let (range, splits) =
            values.split_at_checked(2).ok_or_else(|| unreadable(format!("{name} has no range")))?;
        let entry = [("range", range), ("splits", splits)]
            .map(|(part, values)| (part, edit::list(values.iter().copied())));
        if table.insert(name.trim(), toml_edit::InlineTable::from_iter(entry).into()).is_some() {
            return Err(Fault::new(format!("two inputs are called {name}"), "give each a name of its own"));
        }
    }
    Ok(table.into())
}
