//! `repair`: patching a program, with genes or with edits of its own code, and scoring the patches by their tests.

mod answer;
mod edits;
mod generate;
mod genes;
mod lesson;
mod load;
mod patches;

use super::form::{Field, Style};
use super::shared::code::{Code, CodeKeys};
use super::shared::evolution::Screening;
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::lesson::Sheet;
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::search::Genome;
use crate::testing::repair::Census;
use crate::testing::suite::{Test, TestResult};
use patches::Patches;
use std::sync::Arc;

pub const TOPIC: Topic = Topic {
    kind: "repair",
    name: "Repairing a program",
    about: "Genotype, patch, test results and fitness in automated program repair",
    fields: &[
        Field::new(
            "Buggy Python code",
            "code",
            Style::Block,
            "def fee(kg):\n    if kg < 5:\n        return 0\n    return 10",
        ),
        Field::new("Tests, one call a line", "tests", Style::Lines("T"), "fee(5) -> 0\nfee(6) -> 10"),
        Field::new(
            "Genes, if any: line, text and its choices",
            "genes",
            Style::Custom(load::read_genes),
            "line 2: < -> <, <=, >, >=",
        ),
        Field::new("Candidates: a choice for each gene", "candidates", Style::Lines("C"), "C1 = <\nC2 = <="),
    ],
    keys: &[schema_of::<CodeKeys>, schema_of::<load::Keys>],
    load: load::load,
    draft: generate::draft,
};

struct Repair {
    code: Code,
    patches: Arc<Patches>,
    candidates: Vec<Candidate>,
    held_out: Vec<Test>,
    /// How the program fares as it is.
    original: Vec<TestResult>,
    search: Search,
}

enum Search {
    Genes {
        /// `None` where there are too many genotypes, or too slow ones, to try them all.
        census: Option<Census>,
        /// The GA's run, or why there is none.
        evolution: Result<Arc<dyn Screening>, String>,
    },
    Edits(edits::Search),
}

struct Candidate {
    name: String,
    /// `None` for a whole program.
    genotype: Option<Genome>,
    source: String,
    results: Vec<TestResult>,
}

fn passed(results: &[TestResult]) -> usize {
    results.iter().filter(|result| result.passes).count()
}

impl Repair {
    /// The plausible genotypes that nothing shows to be wrong.
    fn sound(&self) -> Vec<&Genome> {
        let Search::Genes { census: Some(census), .. } = &self.search else { return vec![] };
        census.plausible.iter().filter(|genotype| !census.overfits(genotype)).collect()
    }

    /// Repaired programs that nothing shows to be wrong.
    fn references(&self) -> Vec<String> {
        match &self.search {
            Search::Genes { .. } => self
                .sound()
                .into_iter()
                .take(8)
                .map(|genotype| self.patches.0.genes.express(genotype).0)
                .collect(),
            Search::Edits(search) => search.fix.iter().map(|fix| fix.source.clone()).collect(),
        }
    }
}

impl Problem for Repair {
    fn teach(&self, sheet: &mut Sheet) {
        lesson::teach(self, sheet);
    }

    /// There is a real bug that some tests miss, the genes can mend it, and the candidates differ.
    fn is_instructive(&self) -> bool {
        let has_bug = (1..self.original.len()).contains(&passed(&self.original));
        let overfits = match &self.search {
            Search::Genes { census, .. } => {
                self.held_out.is_empty()
                    || census.as_ref().is_some_and(|census| !census.overfitting.is_empty())
            }
            Search::Edits(_) => true,
        };
        let candidates_differ =
            super::shared::are_distinct(self.candidates.iter().map(|candidate| passed(&candidate.results)));
        let calls_differ = super::shared::are_distinct(self.code.tests.iter().map(|test| &test.written.call));
        has_bug && overfits && candidates_differ && calls_differ && (1..=2).contains(&self.references().len())
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        generate::vary(self, dice)
    }
}
