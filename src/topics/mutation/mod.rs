//! `mutation-testing`: how many small faults a suite of tests would notice.

mod arguments;
mod generate;
mod hunts;
mod infection;
mod load;
mod overview;
mod side_by_side;
mod survivors;
mod weak;

use super::form::{Field, Style};
use super::shared::are_distinct;
use super::shared::code::variables::VariableKeys;
use super::shared::code::{Code, CodeKeys};
use super::shared::kills::Kills;
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::lesson::Sheet;
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::testing::mutation::killing::Verdict;
use crate::testing::mutation::{Fate, Operator};
use arguments::Arguments;
use hunts::Survivor;

pub const TOPIC: Topic = Topic {
    kind: "mutation-testing",
    name: "Mutation testing",
    about: "Mutants, the kill matrix, the mutation score, and inputs that kill the survivors",
    fields: &[
        Field::new(
            "Python code",
            "code",
            Style::Block,
            "def fee(kg):\n    if kg < 5:\n        return 0\n    return 10",
        ),
        Field::new("Tests, one call a line", "tests", Style::Lines("T"), "fee(2) -> 0\nfee(8) -> 10"),
        Field::new("Mutants, or none to make them all", "mutants", Style::Lines("M"), "M1 = line 2: < -> <="),
        Field::new("Operators that make more", "operators", Style::Text, "CRP"),
    ],
    keys: &[schema_of::<CodeKeys>, schema_of::<load::Keys>, schema_of::<VariableKeys>],
    load: load::load,
    draft: generate::draft,
};

struct Mutation {
    code: Code,
    kills: Kills,
    /// The file's own mutants, which come first, as a knob writes them.
    edits: Vec<(String, String)>,
    operators: Vec<Operator>,
    /// Those of the entry point, which `variables` is about. `None` where there is no top-level function.
    arguments: Option<Arguments>,
    /// The first of them.
    survivors: Vec<Survivor>,
    unroll: usize,
}

impl Problem for Mutation {
    fn teach(&self, sheet: &mut Sheet) {
        self.open(sheet);
        self.ask_count(sheet);
        let ask = |mutant| self.kills.ask_killers(sheet, &self.code, mutant);
        let is_alive: Vec<bool> = (0..self.kills.mutants.len()).map(ask).collect();
        self.ask_infection(sheet);
        self.kills.ask_score(sheet, &is_alive);
        self.ask_killing_inputs(sheet);
        self.close(sheet);
        sheet.knobs(|| self.knobs());
    }

    /// Passing tests kill some mutants and miss one that can be killed, and no survivor is in doubt.
    fn is_instructive(&self) -> bool {
        self.kills.results.iter().all(|result| result.passes)
            && are_distinct(self.code.tests.iter().map(|test| &test.written.call))
            && !self.kills.with_fate(Fate::Killed).is_empty()
            && self.survivors.iter().any(|it| matches!(it.verdict, Verdict::Killable(_)))
            && self.survivors.iter().all(|it| it.verdict != Verdict::Unknown)
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        generate::vary(self, dice)
    }
}
