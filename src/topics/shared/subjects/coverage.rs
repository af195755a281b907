//! The coverage matrix of a problem about tests: written out in the file, or made up from a seed.

use super::ProblemKeys;
use crate::base::dice::Dice;
use crate::base::ratio;
use crate::key;
use crate::lesson::knob::Knob;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::matrix::Matrix;
use crate::notation::names::Names;
use crate::notation::shape::Exact;
use crate::topics::Reading;
use crate::topics::shared::evolution::{count_within, within};
use crate::topics::shared::matrices;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct Coverage {
    pub matrix: Matrix,
    is_written_out: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RandomMatrix {
    tests: usize,
    statements: usize,
    density: Exact,
    #[serde(default)]
    seed: u64,
}

impl RandomMatrix {
    fn draw(&self) -> Result<Matrix, Fault> {
        let tests = Names::numbered("T", count_within("tests", self.tests, 1, 2_000)?);
        let statements = Names::numbered("S", count_within("statements", self.statements, 1, 50_000)?);
        within("density", &Some(self.density.clone()), 0, 1)?;
        Ok(matrices::random(
            &tests,
            &statements,
            ratio::float(&self.density.0),
            &mut Dice::for_purpose(self.seed, "matrix"),
        ))
    }
}

impl Coverage {
    pub fn read(keys: &ProblemKeys, reading: &Reading) -> Result<Self, Fault> {
        let matrix = match (&keys.random, &keys.coverage) {
            (Some(_), Some(_)) => {
                Err(Fault::new("there are two matrices", "keep `coverage` or `random`").at(key!["random"]))
            }
            (Some(random), None) => random.draw().map_err(|fault| fault.at(key!["random"])),
            (None, coverage) => Matrix::read(keys.need("coverage", coverage)?, None, "S", reading.source)
                .map_err(|fault| fault.at(key!["coverage"])),
        };
        Ok(Self { matrix: matrix?, is_written_out: keys.coverage.is_some() })
    }

    /// A matrix that was made up from a seed has no cells in the file to change.
    pub fn knobs(&self) -> Vec<Knob> {
        let knob = || matrices::knob("Coverage matrix", key!["problem", "coverage"], &self.matrix);
        self.is_written_out.then(knob).flatten().into_iter().collect()
    }

    pub fn vary(&self, dice: &mut Dice) -> Vec<Edit> {
        let fresh = |knob: Knob| Edit::set(knob.path, matrices::like(&self.matrix, dice).to_block());
        self.knobs().into_iter().map(fresh).collect()
    }
}
