//! The `[problem]` table, and how each problem is introduced, drawn and made up.

mod password;
mod prioritisation;

use crate::base::dice::Dice;
use crate::key;
use crate::lesson::figure::Figure;
use crate::lesson::knob::Knob;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::matrix::WrittenMatrix;
use crate::notation::names::Names;
use crate::notation::shape::Word;

use crate::topics::Reading;
use crate::topics::shared::evolution::Subject;
use crate::topics::variant::Difficulty;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

crate::named_choices! {
    ProblemType { Prioritisation "prioritisation" Password "password" }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemKeys {
    #[serde(rename = "type")]
    kind: ProblemType,
    /// For `prioritisation`: which statements each test covers.
    coverage: Option<WrittenMatrix>,
    /// For `password`.
    secret: Option<Word>,
}

/// A problem of the `search` kind.
pub trait Setting: Subject {
    /// The problem, its representation and its fitness.
    fn introduction(&self) -> String;

    /// What is given.
    fn figure(&self) -> Figure;

    /// A sentence to measure the run's result against.
    fn yardstick(&self) -> String;

    fn knobs(&self) -> Vec<Knob>;

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit>;

    /// The names of the genes, where a genotype is a permutation of them.
    fn permuted(&self) -> Option<&Names> {
        None
    }
}

impl ProblemKeys {
    pub fn read(&self, reading: &Reading) -> Result<Arc<dyn Setting>, Fault> {
        let given = [
            ("coverage", self.coverage.is_some(), ProblemType::Prioritisation),
            ("secret", self.secret.is_some(), ProblemType::Password),
        ];
        if let Some((key, ..)) =
            given.into_iter().find(|(_, is_given, owner)| *is_given && *owner != self.kind)
        {
            return Err(Fault::new(
                format!("a {} problem has no use for `{key}`", self.kind),
                "remove the key, or change the `type`",
            )
            .at(key![key]));
        }
        Ok(match self.kind {
            ProblemType::Prioritisation => {
                Arc::new(prioritisation::Ordering::read(self.need("coverage", &self.coverage)?, reading)?)
            }
            ProblemType::Password => {
                Arc::new(password::Secret::read(&self.need("secret", &self.secret)?.text)?)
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

/// The keys of a random problem, and the operators that suit it.
pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> (String, String) {
    if difficulty == Difficulty::Easy || style.is_multiple_of(2) {
        password::draft(dice, difficulty)
    } else {
        prioritisation::draft(dice, difficulty)
    }
}
