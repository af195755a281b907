//! From a spectrum to a score, by each of the five formulas.

use super::Localisation;
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::testing::amount::Amount;
use crate::testing::localisation::{Formula, Spectrum};
use crate::topics::shared::scores::{Score, equals};

pub fn title(formula: Formula) -> &'static str {
    ["Tarantula", "Ochiai", "Op2", "Jaccard", "DStar"][formula as usize]
}

fn idea(formula: Formula) -> &'static str {
    match formula {
        Formula::Tarantula => {
            "Tarantula weighs the share of failing tests that execute it against that of passing ones."
        }
        Formula::Ochiai => {
            "Ochiai is high when most failing tests execute it, and most tests that execute it fail."
        }
        Formula::Op2 => "Op2 ranks by the failing tests that execute it. Passing tests only break ties.",
        Formula::Jaccard => "Jaccard asks: of the tests that fail or execute it, what share does both?",
        Formula::DStar => "DStar squares the evidence against it, and divides by the evidence in its favour.",
    }
}

/// The formula, with these texts for ef, ep, nf, F and P.
fn spelt(formula: Formula, [ef, ep, nf, failing, passing]: [String; 5]) -> String {
    match formula {
        Formula::Tarantula => format!("({ef}/{failing}) / ({ef}/{failing} + {ep}/{passing})"),
        Formula::Ochiai => format!("{ef} / √({failing} × ({ef} + {ep}))"),
        Formula::Op2 => format!("{ef} − {ep} / ({passing} + 1)"),
        Formula::Jaccard => format!("{ef} / ({failing} + {ep})"),
        Formula::DStar => format!("{ef}^2 / ({ep} + {nf})"),
    }
}

pub fn in_letters(formula: Formula) -> String {
    spelt(formula, ["ef", "ep", "nf", "F", "P"].map(String::from))
}

fn in_numbers(formula: Formula, own: Spectrum) -> String {
    spelt(formula, [own.ef, own.ep, own.nf, own.failing(), own.passing()].map(|count| count.to_string()))
}

/// A mistake's name, what it gives, and what to say.
fn slips(formula: Formula, own: Spectrum) -> Vec<(&'static str, Amount, &'static str)> {
    let [ef, ep, nf, failing, passing] =
        [own.ef, own.ep, own.nf, own.failing(), own.passing()].map(Amount::whole);
    let swapped = formula.score(Spectrum { ef: own.ep, ep: own.ef, nf: own.np, np: own.nf }).amount();
    let mut slips = match formula {
        Formula::Tarantula => vec![(
            "counts-not-shares",
            ef / (ef + ep),
            "That uses the counts as they are. Tarantula first divides ef by F and ep by P.",
        )],
        Formula::Ochiai => vec![
            (
                "no-square-root",
                ef / (failing * (ef + ep)),
                "That leaves out the square root of the denominator.",
            ),
            (
                "all-tests",
                ef / Amount::Real((failing * (failing + passing)).float().sqrt()),
                "That multiplies F by all the tests. Only those that execute the statement count: ef + ep.",
            ),
        ],
        Formula::Op2 => vec![("no-plus-one", ef - ep / passing, "That divides by P. Op2 divides by P + 1.")],
        Formula::Jaccard => vec![(
            "misses-left-out",
            ef / (ef + ep),
            "That leaves out the failing tests that miss the statement. The denominator is F + ep.",
        )],
        Formula::DStar => vec![
            ("not-squared", ef / (ep + nf), "That leaves ef as it is. DStar squares it."),
            ("misses-left-out", ef * ef / ep, "That leaves nf out of the denominator."),
        ],
    };
    slips.push(("pass-and-fail-swapped", swapped, "That exchanges the passing tests with the failing ones."));
    slips.retain(|(_, answer, _)| !answer.float().is_nan());
    slips
}

impl Localisation {
    pub(super) fn score_id(&self, formula: Formula, statement: usize) -> String {
        format!("{formula}.{}", self.name(statement))
    }

    /// The scores to go on with.
    pub(super) fn ask_scores(
        &self,
        sheet: &mut Sheet,
        formula: Formula,
        spectra: &[Spectrum],
        mut scores: Vec<Amount>,
        reported: &[usize],
    ) -> Vec<Amount> {
        let has_steps = self.has_steps(sheet, formula);
        for &statement in reported {
            let (id, name, own) =
                (self.score_id(formula, statement), self.name(statement), spectra[statement]);
            let is_worded = sheet.needs_wording(&id);
            let score = sheet.ask(&id, Score, scores[statement], |q| {
                let q = q.label(format!("{} of {name}", title(formula))).uses([self.spectrum_id(statement)]);
                let q = self.presented(q, formula);
                if is_worded { score_question(q, formula, name, own) } else { q }
            });
            scores[statement] = score;
            if has_steps {
                sheet.explain_if_asked(&id, || self.score_step(formula, statement, own, score));
            }
            // A ranking that is on show leaves just one score to work out, and not that of its leader.
            let asked = &self.examples[if self.shows_dots() { 0 } else { self.examples.len() - 1 }..];
            if formula == self.formula && asked.contains(&statement) {
                sheet.usually_ask(&id);
            }
        }
        scores
    }

    fn score_step(&self, formula: Formula, statement: usize, own: Spectrum, score: Amount) -> Step {
        let remark = match own {
            _ if score.float().is_infinite() => "Nothing speaks for it, and dividing by 0 gives infinity.",
            Spectrum { ef: 0, .. } => "No failing test executes it, so it cannot have caused a failure.",
            _ if formula == Formula::Tarantula && own.passing() == 0 => {
                "With no passing test, 0/0 counts as 0."
            }
            _ => "",
        };
        Step::new(format!("{} of {}", title(formula), self.name(statement)))
            .lead(idea(formula))
            .figure(self.score_figure(formula, statement, score))
            .formula(worked(formula, own))
            .say(remark)
    }
}

/// The formula, then its numbers, then the score.
pub fn worked(formula: Formula, own: Spectrum) -> String {
    format!("{} = {} {}", in_letters(formula), in_numbers(formula, own), equals(formula.score(own).amount()))
}

pub fn score_question<'a>(
    q: Ask<'a, Amount>,
    formula: Formula,
    name: &str,
    own: Spectrum,
) -> Ask<'a, Amount> {
    let slips = slips(formula, own);
    // A 0 or a 1 comes from too many slips to be put down to another formula.
    let is_telling = |&(other, score): &(Formula, Amount)| {
        other != formula
            && ![Amount::ZERO, Amount::ONE].contains(&score)
            && slips.iter().all(|(_, slip, _)| *slip != score)
    };
    let telling: Vec<_> =
        Formula::ALL.iter().map(|&other| (other, other.score(own).amount())).filter(is_telling).collect();
    q.prompt(format!("What is the {} score of {name}?", title(formula)))
        .hint(format!(
            "Start from the spectrum of {name}. F is the number of failing tests, and P of passing ones."
        ))
        .hint(format!(
            "{} = {}, where 0/0 is 0 and anything else over 0 is inf.",
            title(formula),
            in_letters(formula)
        ))
        .hint(in_numbers(formula, own))
        .each(slips, |q, (id, answer, feedback)| q.mistake(id, answer, feedback))
        .each(telling, |q, (other, score)| {
            let feedback =
                format!("That is its {} score. {} is {}.", title(other), title(formula), in_letters(formula));
            q.mistake(OTHER_CONVENTION, score, feedback)
        })
}
