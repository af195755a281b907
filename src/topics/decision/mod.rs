//! `decision`: the truth table, MC/DC pairs and suites of one Boolean decision.

mod coverage;
mod figure;
mod generate;
mod given;
mod lesson;

use super::form::{Field, Style};
use super::shared::distinct_names;
use super::shared::mcdc::{self, Study};
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::words;
use crate::key;
use crate::lesson::Sheet;
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::testing::logic::{self, Case, Decision, MAX_CONDITIONS, Variant};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub const TOPIC: Topic = Topic {
    kind: "decision",
    name: "MC/DC of a decision",
    about: "Truth tables, independence pairs and the smallest MC/DC suite",
    fields: &[
        Field::new("Decision", "decision", Style::Text, "a and (b or c)"),
        Field::new(
            "Tests, if any: T or F for each condition",
            "tests",
            Style::Custom(given::read_field),
            "TTF, FTF, TFF",
        ),
        Field::new("MC/DC variant", "mcdc", Style::Choice(Variant::NAMES), "unique-cause"),
    ],
    keys: &[schema_of::<Keys>],
    load,
    draft: generate::draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// Conditions joined by and, or, not and xor, or by && || ! or ∧ ∨ ¬ ⊕.
    decision: String,
    /// A value for each condition, in order of first appearance: "TFT" or "101". Or by name: "b=F, a=T".
    #[serde(default)]
    tests: IndexMap<String, given::Written>,
    mcdc: Option<Variant>,
}

#[derive(Deserialize)]
struct Wording {
    #[serde(default)]
    statement: String,
}

struct Logic {
    statement: String,
    study: Study,
    /// Each test's name and its vector as the file has it.
    tests: Vec<(String, String)>,
    /// Every full vector, whatever the variant.
    full_table: Vec<Case>,
}

fn load(reading: &Reading) -> Loaded {
    let (keys, Wording { statement }): (Keys, _) = (reading.document.read()?, reading.document.read()?);
    let refuse = |cause, remedy: &str| Fault::new(cause, remedy).at(key!["decision"]);
    let (formula, conditions) = logic::parse(&keys.decision).map_err(|cause| {
        refuse(cause, "join conditions with and, or, not and xor, as in `a and (b or x > 0)`")
    })?;
    if conditions.len() > MAX_CONDITIONS {
        return Err(refuse(
            format!("the decision has {} conditions, and the limit is {MAX_CONDITIONS}", conditions.len()),
            "split it into smaller decisions",
        ));
    }
    distinct_names(keys.tests.keys()).map_err(|fault| fault.at(key!["tests"]))?;
    let plain = Decision::new(formula, conditions.len(), Variant::UniqueCause);
    let (mut tests, mut vectors) = (vec![], vec![]);
    for (name, written) in &keys.tests {
        let vector = given::read_test(name, written, &plain, &conditions)
            .map_err(|fault| fault.at(key!["tests", name]))?;
        tests.push((name.clone(), vector.write(conditions.len())));
        vectors.push(vector);
    }
    let under = |variant| {
        let logic = plain.under(variant);
        let tests = vectors.iter().filter_map(|&vector| logic.case(vector)).collect();
        mcdc::Reading::new(logic, tests, true)
    };
    let text = words::join(keys.decision.split_whitespace(), " ");
    let study = Study::new(
        "",
        &text,
        &conditions,
        keys.mcdc.unwrap_or(Variant::UniqueCause),
        keys.tests.keys().cloned().collect(),
        under,
    );
    Ok(Box::new(Logic { statement, study, tests, full_table: plain.table().to_vec() }))
}

impl Problem for Logic {
    fn teach(&self, sheet: &mut Sheet) {
        lesson::teach(self, sheet);
    }

    /// The tests look thorough, as they take both outcomes, and yet a pair is missing.
    fn is_instructive(&self) -> bool {
        let (study, conditions) = (&self.study, self.study.conditions.len());
        let (shown, missing) =
            (study.own.logic.shown(&study.own.tests).len(), study.own.additions().map_or(0, <[_]>::len));
        let lacks_a_pair = study.has_both_outcomes()
            && shown >= conditions / 2
            && (1..=conditions.div_ceil(4)).contains(&missing);
        study.showable().len() == conditions
            && (self.tests.is_empty() || (lacks_a_pair && super::shared::are_distinct(&study.own.tests)))
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        generate::vary(self, dice, wording)
    }
}
