//! `localisation`: which statement is to blame, judged by the tests that execute it.

mod figures;
mod form;
mod formulas;
mod generate;
mod load;
mod ranking;
mod spectra;
mod summary;

pub use formulas::{score_question, worked};

use super::form::{Field, Style};
use super::shared::code::Code;
use super::shared::matrices;
use super::shared::scores::ranking_by;
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::key;
use crate::lesson::forms::Members;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Ask, Sheet};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::matrix::Matrix;
use crate::testing::coverage::Coverage;
use crate::testing::localisation::{Formula, Spectrum};
use crate::testing::ranking::Ranking;
use ranking::{highest_id, wasted_effort_id};
use std::borrow::Cow;

pub const TOPIC: Topic = Topic {
    kind: "localisation",
    name: "Fault localisation",
    about: "Rank statements by suspicion: Tarantula, Ochiai, Op2, Jaccard and DStar",
    fields: &[
        Field::new(
            "Coverage, a row for each test",
            "coverage",
            Style::Block,
            "   S1 S2 S3\nT1 1  1  0\nT2 1  0  1\nT3 1  1  1",
        ),
        Field::new("Failing tests", "failing", Style::Text, "T2, T3"),
        Field::new("Or Python code", "code", Style::Block, ""),
        Field::new("And its tests, one call a line", "tests", Style::Lines("T"), ""),
        Field::new(
            "Formula",
            "formula",
            Style::Choice(&["ochiai", "tarantula", "op2", "jaccard", "dstar"]),
            "ochiai",
        ),
        Field::new("The faulty statement, if known", "faulty", Style::Text, "S3"),
    ],
    keys: &[schema_of::<load::Keys>, load::optional_code_keys],
    load: load::load,
    draft: generate::draft,
};

/// A lesson on more statements than this has steps only for the most suspicious ones.
const MOST_TAUGHT: usize = 100;
/// Past this many statements, only those that are taught have results.
const MOST_REPORTED: usize = 60_000;

struct Localisation {
    matrix: Matrix,
    fails: Vec<bool>,
    program: Option<(Code, Coverage)>,
    spectra: Vec<Spectrum>,
    /// By each formula.
    rankings: Vec<Ranking>,
    faulty: Option<usize>,
    /// The one that the lesson works with. The others are compared with it.
    formula: Formula,
    /// The statements that have steps of their own.
    taught: Vec<usize>,
    /// The statements that are usually asked about.
    examples: Vec<usize>,
}

impl Problem for Localisation {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| self.opening());
        if self.program.is_some() {
            sheet.open(|| self.executions());
        }
        if !self.shows_dots() {
            sheet.open(|| self.overview());
        }
        let reported = self.reported(sheet);
        if self.spectra.len() > MOST_REPORTED {
            sheet.omit(format!(
                "With over {MOST_REPORTED} statements, only the {MOST_TAUGHT} most suspicious have results."
            ));
        }
        let spectra = self.ask_spectra(sheet, &reported);
        let others = Formula::ALL.iter().filter(|&&formula| formula != self.formula);
        for &formula in [&self.formula].into_iter().chain(others) {
            let model = match spectra == self.spectra {
                true => Cow::Borrowed(self.ranking(formula)),
                false => Cow::Owned(formula.ranking(&spectra)),
            };
            let scores = self.ask_scores(sheet, formula, &spectra, model.to_vec(), &reported);
            self.ask_ranks(sheet, formula, &ranking_by(&scores, &model), &reported);
        }
        sheet.close(|| self.comparison());
        sheet.close(|| self.takeaway());
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        generate::is_instructive(self)
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        generate::vary(self, dice, wording)
    }
}

impl Localisation {
    fn name(&self, statement: usize) -> &str {
        &self.matrix.columns[statement]
    }

    fn ranking(&self, formula: Formula) -> &Ranking {
        &self.rankings[formula as usize]
    }

    /// The statements that get results. Marking works the problem five times, so it takes only
    /// those that are taught or answered.
    fn reported(&self, sheet: &Sheet) -> Vec<usize> {
        let all = 0..self.spectra.len();
        if sheet.narrates() || all.len() > MOST_REPORTED {
            return self.taught.clone();
        }
        let any_answered = |ids: &dyn Fn(Formula) -> [String; 2]| {
            Formula::ALL.iter().flat_map(|&formula| ids(formula)).any(|id| sheet.needs_wording(&id))
        };
        let is_answered = |&statement: &usize| {
            sheet.needs_wording(&self.spectrum_id(statement))
                || any_answered(&|formula| {
                    [self.score_id(formula, statement), self.rank_id(formula, statement)]
                })
        };
        let answered: Vec<usize> = all.clone().filter(is_answered).collect();
        if answered.is_empty() && !any_answered(&|formula| [highest_id(formula), wasted_effort_id(formula)]) {
            return all.collect();
        }
        Members::sorted([&answered[..], &self.taught].concat())
    }

    /// The other formulas have a step for each statement only if the file asks about them.
    fn has_steps(&self, sheet: &Sheet, formula: Formula) -> bool {
        formula == self.formula || sheet.asks_about(&[formula.name()])
    }

    /// The names of the tests that fail, or of those that pass, among those that `keep` picks.
    fn tests(&self, failing: bool, keep: impl Fn(usize) -> bool) -> Vec<&str> {
        let picked = (0..self.fails.len()).filter(|&test| self.fails[test] == failing && keep(test));
        picked.map(|test| self.matrix.rows[test].as_str()).collect()
    }

    /// How much of a result is on show, and whether Check mode lists it.
    fn presented<'a, A: Clone + PartialEq>(&self, q: Ask<'a, A>, formula: Formula) -> Ask<'a, A> {
        let q = if self.shows_dots() { q } else { q.given() };
        if formula == self.formula { q } else { q.detail() }
    }

    fn knobs(&self) -> Vec<Knob> {
        let mut knobs =
            vec![Knob::choice("Formula", key!["formula"], Formula::NAMES, self.formula.name()).convention()];
        match &self.program {
            Some((code, _)) => knobs.extend(code.knobs()),
            None => {
                let grid = matrices::knob("Coverage", key!["coverage"], &self.matrix);
                let failing = Control::Line(self.tests(true, |_| true).join(", "));
                let failing = Knob::new("Failing tests", key!["failing"], failing);
                knobs.extend(grid.into_iter().chain([failing]).map(Knob::given));
            }
        }
        let faulty = self.faulty.map_or("", |faulty| self.name(faulty));
        knobs.push(Knob::new("Faulty statement", key!["faulty"], Control::Line(faulty.into())));
        knobs
    }
}
