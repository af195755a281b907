//! Reading and checking the keys.

use super::{Localisation, MOST_TAUGHT};
use crate::base::words::suggest;
use crate::key;
use crate::notation::document::schema_of;
use crate::notation::fault::Fault;
use crate::notation::matrix::{Matrix, WrittenMatrix};
use crate::notation::names::Names;
use crate::notation::shape::{Sequence, Word};
use crate::testing::coverage::Coverage;
use crate::testing::localisation::{Formula, Spectrum, executions, spectra};
use crate::testing::ranking::Ranking;
use crate::topics::shared::code::{Code, CodeKeys, troubled};
use crate::topics::shared::scores::{read_failing, wording};
use crate::topics::{Loaded, Reading};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Which statements each test executes: a pasted block, a table of sets or a CSV file's name.
    coverage: Option<WrittenMatrix>,
    /// Every statement, where some appear in no test's set.
    statements: Option<Sequence>,
    /// The tests of `coverage` that fail.
    failing: Option<Sequence>,
    /// The statement that is really at fault, to judge the rankings by.
    faulty: Option<Word>,
    /// The formula that the lesson works with. The default is "ochiai".
    formula: Option<Formula>,
    #[schemars(skip)]
    code: Option<IgnoredAny>,
    #[schemars(skip)]
    tests: Option<IgnoredAny>,
}

/// A matrix can stand in for the code.
pub fn optional_code_keys() -> Schema {
    let mut schema = schema_of::<CodeKeys>();
    schema.remove("required");
    schema
}

pub fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    let (matrix, fails, program) = match (&keys.coverage, keys.code.is_some() || keys.tests.is_some()) {
        (Some(written), false) => {
            let matrix = Matrix::read(written, keys.statements.as_ref(), "S", reading.source)
                .map_err(|fault| fault.at(key!["coverage"]))?;
            let fails = read_failing(keys.failing.as_ref(), &matrix)?;
            (matrix, fails, None)
        }
        (None, true) => run(&keys, reading)?,
        (written, _) => {
            let cause = match written {
                Some(_) => "the file has both a matrix and code or tests",
                None => "there is neither a matrix nor code",
            };
            let remedy = "give either `coverage` and `failing`, or `code` and `tests`";
            return Err(Fault::new(cause, remedy).at(key!["coverage"]));
        }
    };
    let find = |word: &Word| {
        let by_line = || program.as_ref().and(matrix.columns.find(&format!("L{}", word.text)));
        matrix.columns.find(&word.text).or_else(by_line).ok_or_else(|| {
            let remedy = suggest(&word.text, matrix.columns.iter());
            Fault::new(format!("there is no statement `{}`", word.text), remedy).at(key!["faulty"])
        })
    };
    let faulty = keys.faulty.as_ref().map(find).transpose()?;
    reading.progress.check()?;
    let (spectra, formula) = (spectra(&matrix.cells, &fails), keys.formula.unwrap_or(Formula::Ochiai));
    let rankings: Vec<Ranking> = Formula::ALL.iter().map(|formula| formula.ranking(&spectra)).collect();
    let (ranking, wording) = (&rankings[formula as usize], wording(reading)?);
    let examples = examples(ranking.order(), &spectra, faulty);
    let taught = ranking.leading(MOST_TAUGHT, |statement| {
        examples.contains(&statement) || wording.contains(&matrix.columns[statement])
    });
    Ok(Box::new(Localisation {
        matrix,
        fails,
        program,
        spectra,
        rankings,
        faulty,
        formula,
        taught,
        examples,
    }))
}

type Observed = (Matrix, Vec<bool>, Option<(Code, Coverage)>);

fn run(keys: &Keys, reading: &Reading) -> Result<Observed, Fault> {
    let unused = [("failing", &keys.failing), ("statements", &keys.statements)];
    if let Some((key, _)) = unused.into_iter().find(|(_, written)| written.is_some()) {
        let remedy = "remove it: the tests are run, and one fails when it misses its expected value";
        return Err(Fault::new(format!("`{key}` goes with a matrix, not with code"), remedy).at(key![key]));
    }
    let code = Code::read(reading)?;
    let coverage = Coverage::measure(&code.module, &code.tests, &code.runner(reading))
        .map_err(|trouble| troubled(trouble, "tests"))?;
    if coverage.statements.is_empty() {
        return Err(
            Fault::new("the code has no statement to rank", "give a function a body").at(key!["code"])
        );
    }
    let (cells, fails) = executions(&coverage);
    let rows = Names::new(code.tests.iter().map(|test| &test.name));
    let columns = Names::new(coverage.statements.iter().map(|statement| &statement.name));
    Ok((Matrix { rows, columns, cells }, fails, Some((code, coverage))))
}

/// The faulty statement, or else the most suspicious, and its nearest rival with another spectrum.
fn examples(order: &[usize], spectra: &[Spectrum], faulty: Option<usize>) -> Vec<usize> {
    let first = faulty.unwrap_or(order[0]);
    let rival = order.iter().copied().find(|&other| spectra[other] != spectra[first]);
    [first].into_iter().chain(rival).collect()
}
