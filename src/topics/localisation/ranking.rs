//! From scores to ranks, and the effort that a ranking wastes.

use super::Localisation;
use super::formulas::{in_letters, title};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{agree, and};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::testing::localisation::Formula;
use crate::testing::ranking::Ranking;
use crate::topics::shared::scores::{Score, decimal, rank_mistakes, rank_question, standing_in_words};

pub fn highest_id(formula: Formula) -> String {
    format!("highest.{formula}")
}

pub fn wasted_effort_id(formula: Formula) -> String {
    format!("wasted_effort.{formula}")
}

impl Localisation {
    pub(super) fn rank_id(&self, formula: Formula, statement: usize) -> String {
        format!("rank.{formula}.{}", self.name(statement))
    }

    pub(super) fn ask_ranks(
        &self,
        sheet: &mut Sheet,
        formula: Formula,
        ranking: &Ranking,
        reported: &[usize],
    ) {
        self.ask_highest(sheet, formula, ranking, reported);
        let (has_steps, mut faulty_rank) = (self.has_steps(sheet, formula), None);
        for &statement in reported {
            let (id, name) = (self.rank_id(formula, statement), self.name(statement));
            let (standing, is_worded) = (ranking.standing(statement), sheet.needs_wording(&id));
            let rank = sheet.ask(&id, Number::Count, ratio::whole(standing.rank()), |q| {
                let subject = format!("{name} by {}", title(formula));
                let q = self
                    .presented(q.label(format!("Rank of {subject}")).uses([highest_id(formula)]), formula);
                if !is_worded {
                    return q;
                }
                let q = q.prompt(format!("What is the rank of {subject}? Ties take the worst rank."));
                rank_question(q, "statement", name, ranking[statement], standing)
            });
            faulty_rank = if Some(statement) == self.faulty { Some(rank) } else { faulty_rank };
            if has_steps {
                sheet.explain_if_asked(&id, || self.rank_step(formula, ranking, statement));
            }
            if formula == self.formula && self.shows_dots() && self.examples.contains(&statement) {
                sheet.usually_ask(&id);
            }
        }
        if let Some((faulty, rank)) = self.faulty.zip(faulty_rank) {
            self.ask_wasted_effort(sheet, formula, ranking, faulty, rank);
        }
    }

    fn rank_step(&self, formula: Formula, ranking: &Ranking, statement: usize) -> Step {
        let standing = ranking.standing(statement);
        let tie = if standing.tied > 1 { " You may reach it last among its equals, so:" } else { "" };
        Step::new(format!("The rank of {}", self.name(statement)))
            .figure(self.suspicion_figure(formula, ranking, Some(statement)))
            .say(format!("{}{tie}", standing_in_words(standing, "statement")))
            .formula(format!(
                "rank = {} higher + {} at its score = {}",
                standing.higher,
                standing.tied,
                standing.rank()
            ))
    }

    fn ask_highest(&self, sheet: &mut Sheet, formula: Formula, ranking: &Ranking, reported: &[usize]) {
        let (id, highest, leaders) = (highest_id(formula), ranking.highest(), ranking.leaders());
        let names = || and(leaders.iter().map(|&leader| self.name(leader)));
        sheet.ask(&id, Score, highest, |q| {
            let lowest = ranking.order().last().map_or(highest, |&last| ranking[last]);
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
                .figure(self.suspicion_figure(formula, ranking, None))
                .say(format!(
                    "Every statement is scored in the same way. {} {} the most suspicious, at {}.",
                    names(),
                    agree(leaders.len(), "is", "are"),
                    decimal(highest)
                ))
        });
    }

    fn ask_wasted_effort(
        &self,
        sheet: &mut Sheet,
        formula: Formula,
        ranking: &Ranking,
        faulty: usize,
        rank: Ratio,
    ) {
        let (id, name, wasted) = (wasted_effort_id(formula), self.name(faulty), &rank - ratio::whole(1));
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
                standing if standing.tied > 1 => rank_mistakes(q, standing, 1),
                _ => q,
            }
        });
        sheet.explain(&id, || {
            Step::new("Wasted effort")
                .lead("A ranking is judged by what you read in vain, going down it to the fault.")
                .figure(self.suspicion_figure(formula, ranking, Some(faulty)))
                .formula(format!("rank of {name} − 1 = {rank} − 1 = {wasted}"))
        });
        if formula == self.formula {
            sheet.usually_ask(&id);
        }
    }
}
