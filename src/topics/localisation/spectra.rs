//! The four counts of each statement.

use super::Localisation;
use super::form::Counts;
use crate::base::ratio::{self, Ratio};
use crate::base::words::{and, count};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::localisation::Spectrum;
use num_traits::ToPrimitive;

pub fn counts(Spectrum { ef, ep, nf, np }: Spectrum) -> [usize; 4] {
    [ef, ep, nf, np]
}

fn answer(counts: [usize; 4]) -> Vec<Ratio> {
    counts.map(ratio::whole).into()
}

fn spectrum(answer: &[Ratio]) -> Option<Spectrum> {
    let count = |at: usize| {
        let count = answer.get(at).filter(|count| count.is_integer())?;
        count.to_integer().to_u16().map(usize::from)
    };
    Some(Spectrum { ef: count(0)?, ep: count(1)?, nf: count(2)?, np: count(3)? })
}

impl Localisation {
    pub(super) fn spectrum_id(&self, statement: usize) -> String {
        format!("spectrum.{}", self.name(statement))
    }

    /// The spectra to go on with.
    pub(super) fn ask_spectra(&self, sheet: &mut Sheet, reported: &[usize]) -> Vec<Spectrum> {
        let mut spectra = self.spectra.clone();
        for &statement in reported {
            let (id, model) = (self.spectrum_id(statement), spectra[statement]);
            let is_worded = sheet.needs_wording(&id);
            let own = sheet.ask(&id, Counts, answer(counts(model)), |q| {
                let q = q.label(format!("Spectrum of {}", self.name(statement)));
                let q = self.presented(q, self.formula);
                if is_worded { self.spectrum_question(q, statement) } else { q }
            });
            spectra[statement] = spectrum(&own).unwrap_or(model);
            sheet.explain_if_asked(&id, || self.spectrum_step(statement));
            if self.shows_dots() && self.examples.contains(&statement) {
                sheet.usually_ask(&id);
            }
        }
        spectra
    }

    fn runners(&self, statement: usize, failing: bool) -> Vec<&str> {
        self.tests(failing, |test| self.matrix.cells.get(test, statement))
    }

    fn spectrum_question<'a>(&self, q: Ask<'a, Vec<Ratio>>, statement: usize) -> Ask<'a, Vec<Ratio>> {
        let (name, own) = (self.name(statement), self.spectra[statement]);
        let [ef, ep, nf, np] = counts(own);
        q.prompt(format!("What is the spectrum of {name}? Give ef, ep, nf, np."))
            .hint(format!("Sort the tests into four groups: do they execute {name}, and do they fail?"))
            .hint("ef and ep count the failing and the passing tests that execute it; nf and np those that do not.")
            .hint(format!(
                "Of {}, it is executed by {}; of {}, by {}.",
                count(own.failing(), "failing test"),
                self.listed(statement, true),
                count(own.passing(), "passing test"),
                self.listed(statement, false)
            ))
            .mistake(OTHER_CONVENTION, answer([ef, nf, ep, np]), "That is ef, nf, ep, np. Here both counts of tests that execute it come first.")
            .mistake("pass-and-fail-swapped", answer([ep, ef, np, nf]), "That puts passing tests first. The f of ef and nf is for failing.")
            .mistake("executed-swapped", answer([nf, np, ef, ep]), "That starts with the tests that miss it. The e of ef and ep is for executed.")
            .mistake(
                "totals-for-misses",
                answer([ef, ep, own.failing(), own.passing()]),
                "The last two are all the failing and passing tests. nf and np count only those that miss it.",
            )
            .admit(|given| spectrum(given).is_some())
    }

    /// The failing or the passing tests that execute a statement: by name if that is short.
    fn listed(&self, statement: usize, failing: bool) -> String {
        match self.runners(statement, failing) {
            runners if runners.is_empty() => "none".into(),
            runners if self.shows_dots() => and(runners),
            runners => runners.len().to_string(),
        }
    }

    fn spectrum_step(&self, statement: usize) -> Step {
        let (name, own) = (self.name(statement), self.spectra[statement]);
        let group = |failing: bool, all: usize, executed: usize| {
            let (word, letter) = if failing { ("Failing", 'f') } else { ("Passing", 'p') };
            format!(
                "{word} tests that execute it: {}. e{letter} = {executed}, n{letter} = {all} − {executed} = {}",
                self.listed(statement, failing),
                all - executed
            )
        };
        Step::new(format!("The spectrum of {name}"))
            .lead("Count the tests that execute it (e) or not (n), and fail (f) or pass (p).")
            .figure(self.spectrum_figure(statement))
            .point(group(true, own.failing(), own.ef))
            .point(group(false, own.passing(), own.ep))
    }
}
