//! The steps around the questions: the problem, the formulas side by side, and what to remember.

use super::Localisation;
use super::formulas::{in_letters, title};
use crate::base::words::{agree, and, count};
use crate::lesson::Step;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::testing::localisation::Formula;
use crate::topics::shared::code::{result_cells, tests_table};

impl Localisation {
    pub(super) fn opening(&self) -> Step {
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

    pub(super) fn executions(&self) -> Step {
        Step::new("What each test executes").figure(self.coverage_figure()).say(
            "Run every test, and note the statements that it executes and whether it passes. The \
             ranking uses nothing else: it never reads the code.",
        )
    }

    /// With too many tests to count by hand, the ranking is shown instead of being worked out.
    pub(super) fn overview(&self) -> Step {
        Step::new("The ranking").figure(self.suspicion_figure(self.formula, self.ranking(self.formula), None)).say(
            "ef failing and ep passing tests execute each statement. Read the code from the highest score down.",
        )
    }

    pub(super) fn comparison(&self) -> Step {
        let rankings = &self.rankings;
        let formulas = Formula::ALL
            .iter()
            .map(|&formula| Row::new([Cell::new(title(formula), Role::Heading), in_letters(formula).into()]));
        let step = Step::new("Five formulas side by side")
            .figures([self.comparison_figure(), Figure::new("Formulas", Table::bare(formulas)).spare()]);
        let Some(faulty) = self.faulty else {
            let agree = rankings.iter().all(|ranking| ranking.leaders() == rankings[0].leaders());
            return step.say(match agree {
                true => "The scores differ, but only their order matters. All five agree on where to start.",
                false => "The formulas disagree on where to start: they weigh passing tests differently.",
            });
        };
        let mut places: Vec<usize> = rankings.iter().map(|ranking| ranking.rank(faulty)).collect();
        places.sort_unstable();
        places.dedup();
        let place = |&place: &usize| {
            let those =
                Formula::ALL.iter().copied().filter(|&formula| self.ranking(formula).rank(faulty) == place);
            format!("{place} by {}", and(those.map(title)))
        };
        let verdict = match &places[..] {
            [only] => format!("{only} by all five"),
            _ => places.iter().map(place).collect::<Vec<_>>().join("; "),
        };
        step.say(format!(
            "Only the order of the scores matters. The faulty {} has rank {verdict}.",
            self.name(faulty)
        ))
    }

    pub(super) fn takeaway(&self) -> Step {
        let ranking = self.ranking(self.formula);
        let subject = self.faulty.unwrap_or(ranking.leaders()[0]);
        let (name, own) = (self.name(subject), self.spectra[subject]);
        let twins = (0..self.spectra.len()).filter(|&other| other != subject && self.spectra[other] == own);
        let twins: Vec<&str> = twins.map(|twin| self.name(twin)).collect();
        let lesson = match (own.ef, own.ep) {
            (0, _) if own.nf == 0 => {
                "Localisation needs a failing test. Write one that shows the bug.".into()
            }
            (0, _) => format!("No failing test executes {name}, so no formula can lead you to it."),
            _ if !twins.is_empty() => format!(
                "{name} has the same spectrum as {}. No formula can part them; only a test that executes one without the other can.",
                if twins.len() > 3 { count(twins.len(), "other") } else { and(twins) }
            ),
            (_, passing @ 1..) if self.faulty.is_some() => format!(
                "{} {} the fault and still {}. Such coincidental correctness lowers its score.",
                count(passing, "test"),
                agree(passing, "executes", "execute"),
                agree(passing, "passes", "pass")
            ),
            _ => format!("Start at {name}. Its score says that it goes with failure, not that it causes it."),
        };
        Step::new("What to remember")
            .figure(self.suspicion_figure(self.formula, ranking, Some(subject)).spare())
            .point("Failing tests raise the suspicion of what they execute, and passing tests lower it.")
            .point(lesson)
    }
}
