//! `localisation`: which statement is to blame, judged by the tests that execute it.

mod figures;
mod form;
mod formulas;
mod generate;
mod load;
mod ranking;
mod spectra;

pub use formulas::{score_question, worked};

use super::form::{Field, Style};
use super::shared::code::{Code, result_cells, tests_table};
use super::shared::matrices;
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::words::{agree, and, count};
use crate::key;
use crate::lesson::figure::Figure;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Ask, Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::matrix::Matrix;
use crate::testing::coverage::Coverage;
use crate::testing::localisation::{Formula, Spectrum};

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
        let statements = self.matrix.columns.len();
        let reported = match sheet.narrates() || statements > MOST_REPORTED {
            true => self.taught.clone(),
            false => (0..statements).collect(),
        };
        if statements > MOST_REPORTED {
            sheet.omit(format!(
                "With over {MOST_REPORTED} statements, only the {MOST_TAUGHT} most suspicious have results."
            ));
        }
        let spectra = self.ask_spectra(sheet, &reported);
        let others = Formula::ALL.iter().filter(|&&formula| formula != self.formula);
        for &formula in [&self.formula].into_iter().chain(others) {
            let scores = self.ask_scores(sheet, formula, &spectra, &reported);
            self.ask_ranks(sheet, formula, &spectra, &scores, &reported);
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

    /// The names of the tests that fail, or of those that pass, among those that `keep` picks.
    fn tests(&self, failing: bool, keep: impl Fn(usize) -> bool) -> Vec<&str> {
        let picked = (0..self.fails.len()).filter(|&test| self.fails[test] == failing && keep(test));
        picked.map(|test| self.matrix.rows[test].as_str()).collect()
    }

    fn opening(&self) -> Step {
        let failing = self.tests(true, |_| true);
        let outcome = match failing.len() {
            0 => "No test fails, so nothing points at any statement.".into(),
            failures @ 1..=4 if failing.concat().len() < 60 => {
                format!("{} {}.", and(&failing), agree(failures, "fails", "fail"))
            }
            failures => format!("{failures} of them {}.", agree(failures, "fails", "fail")),
        };
        let step = Step::new("The problem").lead(format!(
            "A program of {} has {}. {outcome} Where should you look first? A statement is suspicious \
             when failing tests execute it and passing tests do not.",
            count(self.matrix.columns.len(), "statement"),
            count(self.fails.len(), "test")
        ));
        match &self.program {
            Some((code, coverage)) => {
                let outcome = |test: usize| result_cells(&coverage.traces[test].result);
                step.figures([
                    code.figure(),
                    Figure::new("Tests", tests_table(&code.tests, None, &["got", ""], outcome)),
                ])
            }
            None => step.figure(self.coverage_figure()),
        }
    }

    fn executions(&self) -> Step {
        Step::new("What each test executes").figure(self.coverage_figure()).say(
            "Run every test, and note the statements that it executes and whether it passes. The \
             ranking uses nothing else: it never reads the code.",
        )
    }

    /// With too many tests to count by hand, the ranking is shown instead of being worked out.
    fn overview(&self) -> Step {
        Step::new("The ranking").figure(self.suspicion_figure(&self.ranking(self.formula), None)).say(
            "ef failing and ep passing tests execute each statement. Read the code from the highest score down.",
        )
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
