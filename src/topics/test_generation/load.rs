//! Reading the keys, and running whatever they ask for.

use super::attempts::Attempt;
use super::hunt::Hunt;
use super::quarry::Quarry;
use super::suite::Suite;
use super::{CRASH, Generation};
use crate::base::ratio::{self, whole};
use crate::base::words::{join, or};
use crate::key;
use crate::notation::call::{Expected, WrittenTest};
use crate::notation::document::schema_of;
use crate::notation::fault::Fault;
use crate::notation::shape::{Exact, Shape, Word};
use crate::testing::domain::Argument;
use crate::testing::generation::Decisions;
use crate::testing::generation::approach::Approach;
use crate::testing::generation::distance::{Normalisation, Rules};
use crate::testing::generation::encoding::Encoding;
use crate::testing::generation::objective::{Aim, Harness, OUT_OF_STEPS, Objective, SEARCH_STEPS};
use crate::testing::suite::Test;
use crate::topics::shared::code::variables::{VariableKeys, WrittenInput, read_input};
use crate::topics::shared::code::{Code, CodeKeys};
use crate::topics::shared::evolution::{AlgorithmKeys, AlgorithmType, Defaults, Plan};
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use std::sync::Arc;

/// Where the file does not say, a call of a search is cut off after this many steps.
const USUAL_SEARCH_CALL: u64 = 100_000;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// A branch such as "D3 true", or "crash" for any uncaught exception. Without it, every branch is sought.
    target: Option<String>,
    /// Calls to score against the target.
    #[serde(default)]
    inputs: IndexMap<String, String>,
    /// What a failed comparison costs beyond its difference. The default is 1.
    k: Option<Exact>,
    /// Whether a failed == costs K too.
    #[serde(default)]
    equality_k: bool,
    normalise: Option<Normalisation>,
    /// The arguments that a search starts from. The default is random.
    start: Option<WrittenInput>,
    /// As in `search`, with the default type "avm".
    algorithm: Option<AlgorithmKeys>,
    /// Other algorithms on the same target, each with the keys in which it differs.
    #[serde(default)]
    rivals: IndexMap<String, AlgorithmKeys>,
    /// How many steps a call may take. The default is 10,000,000, and 100,000 in a search.
    max_steps: Option<u64>,
}

/// A search that is ready to run.
pub struct Setup {
    pub quarry: Arc<Quarry>,
    pub algorithm: AlgorithmKeys,
    pub plan: Plan,
    pub start: Option<Vec<Argument>>,
}

/// Calls go under `inputs` here.
pub fn code_keys() -> Schema {
    let mut schema = schema_of::<CodeKeys>();
    schema.get_mut("properties").and_then(|keys| keys.as_object_mut()).map(|keys| keys.shift_remove("tests"));
    schema
}

pub fn load(reading: &Reading) -> Loaded {
    let (keys, variables): (Keys, VariableKeys) = (reading.document.read()?, reading.document.read()?);
    let mut code = Code::read_untested(reading)?;
    code.tests = code.read_tests(&keys.inputs).map_err(|fault| fault.at(key!["inputs"]))?;
    let k = keys.k.as_ref().map_or(whole(1), |k| k.0.clone());
    if !(1e-9..=1e9).contains(&ratio::float(&k)) {
        let remedy = "give a number from 0.000000001 to 1000000000; at 0, a miss would score like a hit";
        return Err(Fault::new(format!("`k` is {}", ratio::decimal(&k)), remedy).at(key!["k"]));
    }
    let decisions = Decisions::of(&code.module);
    let mut lesson = Generation {
        aim: aim(&keys, &code, &decisions)?,
        rules: Rules { k, equality_k: keys.equality_k },
        normalisation: keys.normalise.unwrap_or(Normalisation::Ratio),
        attempts: vec![],
        hunt: None,
        suite: None,
        decisions,
        code,
    };
    let mut scored = lesson.code.tests.clone();
    let has_search_keys = keys.algorithm.is_some() || keys.start.is_some() || !keys.rivals.is_empty();
    if has_search_keys || !variables.variables.is_empty() || scored.is_empty() {
        let setup = set_up(&lesson, &keys, &variables, reading)?;
        if lesson.aim.is_none() {
            lesson.suite = Some(Suite::search(setup, &lesson, reading)?);
        } else {
            let hunt = lesson.hunt.insert(Hunt::run(setup, &keys.rivals, reading)?);
            let written = WrittenTest { call: hunt.call(0), expected: Expected::Anything };
            let is_guided = !hunt.is_random() && scored.is_empty();
            scored.extend(is_guided.then(|| Test { name: "start".into(), written }));
        }
    }
    let steps = match &lesson.hunt {
        Some(hunt) if keys.inputs.is_empty() => hunt.quarry.objective.harness.max_steps,
        _ => lesson.code.max_steps,
    };
    lesson.attempts = Attempt::run_all(&lesson, &scored, steps, reading)?;
    Ok(Box::new(lesson))
}

impl Generation {
    pub fn float_rules(&self) -> Rules<f64> {
        Rules { k: ratio::float(&self.rules.k), equality_k: self.rules.equality_k }
    }
}

fn entry_point(code: &Code) -> &str {
    code.module.functions.last().map_or("", String::as_str)
}

fn aim(keys: &Keys, code: &Code, decisions: &Decisions) -> Result<Option<Aim>, Fault> {
    let target = keys.target.as_deref().map(str::trim);
    let is_a_crash = target.is_some_and(|target| target.eq_ignore_ascii_case(CRASH));
    let names = || or(decisions.branches.iter().step_by(2).map(|it| &decisions.names[it.decision]));
    let (cause, remedy, place) = match (target, target.and_then(|target| decisions.find(target))) {
        (_, Some(branch)) => {
            return Ok(Some(Aim::Branch(Arc::new(Approach::to(
                branch,
                &code.module,
                &code.text,
                entry_point(code),
            )))));
        }
        _ if is_a_crash && keys.inputs.is_empty() => return Ok(Some(Aim::Crash)),
        _ if decisions.branches.is_empty() => (
            "the code has no decision".into(),
            "add an `if` or a loop, or set target = \"crash\"".into(),
            "code",
        ),
        (Some(target), _) if !is_a_crash => (
            format!("`{target}` is not a branch of the code"),
            format!("write a decision and an outcome, as in \"D1 true\"; the decision can be {}", names()),
            "target",
        ),
        _ if !keys.inputs.is_empty() => (
            "inputs are scored against one branch".into(),
            "name it, as in target = \"D1 true\"".into(),
            "inputs",
        ),
        _ if !keys.rivals.is_empty() => {
            ("rivals race to one target".into(), "name it, as in target = \"D1 true\"".into(), "rivals")
        }
        _ => return Ok(None),
    };
    let (cause, remedy): (String, String) = (cause, remedy);
    Err(Fault::new(cause, remedy).at(key![place]))
}

fn set_up(
    lesson: &Generation,
    keys: &Keys,
    variables: &VariableKeys,
    reading: &Reading,
) -> Result<Setup, Fault> {
    let domain = variables.domain(&lesson.code.module, entry_point(&lesson.code))?;
    if domain.variables.is_empty() {
        let cause = format!("`{}` has no parameter to search over", domain.function);
        return Err(Fault::new(cause, "put the function to test last").at(key!["code"]));
    }
    let start = keys.start.as_ref().map(|start| read_input(&domain, start)).transpose();
    let start = start.map_err(|fault| fault.at(key!["start"]))?;
    let encoding = Encoding::new(domain).map_err(|name| {
        Fault::new(format!("`{name}` has too many values to search"), "keep its range within 2^32 numbers")
            .at(key!["variables", name])
    })?;
    let mut algorithm = keys.algorithm.clone().unwrap_or_default();
    algorithm.kind.get_or_insert(AlgorithmType::Avm);
    algorithm.target.get_or_insert(Exact(whole(0)));
    if let Some(start) = &start {
        let text = format!("({})", join(start, ", "));
        if algorithm.initial.replace(Shape::Word(Word { text, is_quoted: true })).is_some() {
            return Err(Fault::new("there are two starts", "keep `start` or `initial`").at(key!["start"]));
        }
    }
    let harness = Harness {
        module: Arc::new(lesson.code.module.clone()),
        encoding,
        max_steps: keys.max_steps.unwrap_or(USUAL_SEARCH_CALL),
        rules: lesson.float_rules(),
        normalisation: lesson.normalisation,
        progress: reading.progress.clone(),
    };
    let objective =
        Objective::new(&Arc::new(harness), lesson.aim.clone().unwrap_or(Aim::Crash), SEARCH_STEPS);
    let quarry = Arc::new(Quarry::new(objective, &lesson.target_name()));
    let plan = Plan::read(&algorithm, key!["algorithm"], None, &*quarry, &Defaults::default())?;
    Ok(Setup { quarry, algorithm, plan, start })
}

/// Why a search ended with no result, placed in the code, since [algorithm] may not be in the file.
pub fn broke_off(cause: String) -> Fault {
    let remedy = match cause.starts_with(OUT_OF_STEPS) {
        true => "set a lower `max_steps` or fewer `evaluations`, or narrow the `variables`",
        false => "change the code, or the keys of [algorithm]",
    };
    Fault::new(cause, remedy).at(key!["code"])
}
