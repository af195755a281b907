//! From scores to ranks, and how well each formula does.

use super::Localisation;
use super::formulas::{in_letters, title};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{agree, and, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{Ask, Sheet, Step};
use crate::testing::amount::{Amount, levels};
use crate::testing::localisation::{Formula, Spectrum, ranks};
use crate::topics::shared::scores::{Score, Standing, decimal, keeping_ties};

/// One formula's verdict on every statement.
pub struct Ranking {
    pub formula: Formula,
    pub scores: Vec<Amount>,
    levels: Vec<usize>,
    pub ranks: Vec<usize>,
}

impl Ranking {
    pub fn new(formula: Formula, scores: Vec<Amount>) -> Self {
        let levels = levels(&scores);
        Self { formula, scores, ranks: ranks(&levels), levels }
    }

    pub fn highest(&self) -> Amount {
        self.scores.iter().copied().reduce(Amount::max).unwrap_or(Amount::ZERO)
    }

    /// The statements that share the highest score.
    fn leaders(&self) -> Vec<usize> {
        let best = self.ranks.iter().min();
        (0..self.ranks.len()).filter(|&statement| Some(&self.ranks[statement]) == best).collect()
    }

    fn standing(&self, statement: usize) -> Standing {
        Standing::of(self.levels[statement], self.levels.iter().copied())
    }
}

pub fn highest_id(formula: Formula) -> String {
    format!("highest.{formula}")
}

impl Localisation {
    pub(super) fn rank_id(&self, formula: Formula, statement: usize) -> String {
        format!("rank.{formula}.{}", self.name(statement))
    }

    pub(super) fn ranking(&self, formula: Formula) -> Ranking {
        Ranking::new(formula, formula.amounts(&self.spectra))
    }

    pub(super) fn ask_ranks(
        &self,
        sheet: &mut Sheet,
        formula: Formula,
        spectra: &[Spectrum],
        scores: &[Amount],
        reported: &[usize],
    ) {
        let ranking = Ranking::new(formula, keeping_ties(scores, &formula.amounts(spectra)));
        self.ask_highest(sheet, &ranking, reported);
        let mut faulty_rank = None;
        for &statement in reported {
            let (id, name) = (self.rank_id(formula, statement), self.name(statement));
            let is_worded = sheet.needs_wording(&id);
            let rank = sheet.ask(&id, Number::Count, ratio::whole(ranking.ranks[statement]), |q| {
                let q = q.label(format!("Rank of {name} by {}", title(formula))).uses([highest_id(formula)]);
                let q = self.presented(q, formula);
                if is_worded { rank_question(q, name, &ranking, statement) } else { q }
            });
            faulty_rank = if Some(statement) == self.faulty { Some(rank) } else { faulty_rank };
            sheet.explain_if_asked(&id, || {
                let standing = ranking.standing(statement);
                let tie = if standing.tied > 1 { " You may reach it last among its equals, so:" } else { "" };
                Step::new(format!("The rank of {name}"))
                    .figure(self.suspicion_figure(&ranking, Some(statement)))
                    .say(format!("{}{tie}", standing.sentence("statement")))
                    .formula(format!(
                        "rank = {} higher + {} at its score = {}",
                        standing.higher,
                        standing.tied,
                        standing.rank()
                    ))
            });
            if formula == self.formula && self.shows_dots() && self.examples.contains(&statement) {
                sheet.usually_ask(&id);
            }
        }
        if let Some((faulty, rank)) = self.faulty.zip(faulty_rank) {
            self.ask_wasted_effort(sheet, &ranking, faulty, rank);
        }
    }

    fn ask_highest(&self, sheet: &mut Sheet, ranking: &Ranking, reported: &[usize]) {
        let (formula, highest) = (ranking.formula, ranking.highest());
        let (id, leaders) = (highest_id(formula), ranking.leaders());
        let names = || and(leaders.iter().map(|&leader| self.name(leader)));
        sheet.ask(&id, Score, highest, |q| {
            let lowest = ranking.scores.iter().copied().min_by(|a, b| a.compare(*b)).unwrap_or(highest);
            let q = self.presented(q, formula);
            q.label(format!("Highest {} score", title(formula)))
                .prompt(format!("What is the highest {} score of any statement?", title(formula)))
                .uses(reported.iter().map(|&statement| self.score_id(formula, statement)))
                .hint("Look for many failing tests and few passing ones.")
                .hint(format!("Work out {} for each statement.", in_letters(formula)))
                .hint(format!("It is the score of {}.", self.name(leaders[0])))
                .mistake("wrong-direction", lowest, "That is the lowest score.")
        });
        sheet.explain(&id, || {
            Step::new(format!("Every statement by {}", title(formula)))
                .figure(self.suspicion_figure(ranking, None))
                .say(format!(
                    "Every statement is scored in the same way. {} {} the most suspicious, at {}.",
                    names(),
                    agree(leaders.len(), "is", "are"),
                    decimal(highest)
                ))
        });
    }

    fn ask_wasted_effort(&self, sheet: &mut Sheet, ranking: &Ranking, faulty: usize, rank: Ratio) {
        let (formula, name) = (ranking.formula, self.name(faulty));
        let (id, wasted) = (format!("wasted_effort.{formula}"), &rank - ratio::whole(1));
        sheet.ask(&id, Number::Count, wasted.clone(), |q| {
            let q = q
                .label(format!("Wasted effort with {}", title(formula)))
                .prompt(format!("The fault is in {name}. What is the wasted effort with {}?", title(formula)))
                .uses([self.rank_id(formula, faulty)])
                .hint("How many innocent statements might you read before the faulty one?")
                .hint(
                    "Wasted effort = the rank of the faulty statement − 1, where a tie takes its worst rank.",
                )
                .hint(format!("{rank} − 1"))
                .mistake(
                    "counts-the-fault",
                    rank.clone(),
                    "That is its rank. Reading the faulty statement itself is not wasted.",
                );
            match ranking.standing(faulty) {
                standing if standing.tied > 1 => standing.mistakes(q, 1),
                _ => q,
            }
        });
        sheet.explain(&id, || {
            Step::new("Wasted effort")
                .lead("A ranking is judged by what you read in vain, going down it to the fault.")
                .figure(self.suspicion_figure(ranking, Some(faulty)))
                .formula(format!("rank of {name} − 1 = {rank} − 1 = {wasted}"))
        });
        if formula == self.formula {
            sheet.usually_ask(&id);
        }
    }

    pub(super) fn comparison(&self) -> Step {
        let rankings: Vec<Ranking> = Formula::ALL.iter().map(|&formula| self.ranking(formula)).collect();
        let formulas = rankings.iter().map(|ranking| {
            Row::new([Cell::new(title(ranking.formula), Role::Heading), in_letters(ranking.formula).into()])
        });
        let step = Step::new("Five formulas side by side").figures([
            self.comparison_figure(&rankings),
            Figure::new("Formulas", Table::bare(formulas)).spare(),
        ]);
        let Some(faulty) = self.faulty else {
            let agree = rankings.iter().all(|ranking| ranking.leaders() == rankings[0].leaders());
            return step.say(match agree {
                true => "The scores differ, but only their order matters. All five agree on where to start.",
                false => "The formulas disagree on where to start: they weigh passing tests differently.",
            });
        };
        let mut places: Vec<usize> = rankings.iter().map(|ranking| ranking.ranks[faulty]).collect();
        places.sort_unstable();
        places.dedup();
        let place = |&place: &usize| {
            let those = rankings.iter().filter(|ranking| ranking.ranks[faulty] == place);
            format!("{place} by {}", and(those.map(|ranking| title(ranking.formula))))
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
            .figure(self.suspicion_figure(&ranking, Some(subject)).spare())
            .point("Failing tests raise the suspicion of what they execute, and passing tests lower it.")
            .point(lesson)
    }
}

fn rank_question<'a>(q: Ask<'a, Ratio>, name: &str, ranking: &Ranking, statement: usize) -> Ask<'a, Ratio> {
    let standing = ranking.standing(statement);
    let q = q
        .prompt(format!(
            "What is the rank of {name} by {}? Ties take the worst rank.",
            title(ranking.formula)
        ))
        .hint("The highest score has rank 1.")
        .hint(format!("Count the statements that score at least as much as {name}, with {name} itself."))
        .hint(format!(
            "{name} scores {}. {}",
            decimal(ranking.scores[statement]),
            standing.sentence("statement")
        ));
    standing.mistakes(q, 0)
}
