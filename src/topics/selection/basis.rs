//! From fitness to weights or ranks, and their total.

use super::Choosing;
use super::chances::MOST_NARRATED;
use crate::base::ratio::{self, Ratio, exact, whole};
use crate::base::words::chain;
use crate::lesson::figure::Cell;
use crate::lesson::forms::{Number, Numbers, Order};
use crate::lesson::{Ask, Sheet, Slip, Step};
use crate::search::Goal;
use crate::topics::shared::are_distinct;
use crate::topics::shared::tidy::Tidy;
use num_traits::{Signed, Zero};
use std::ops::Range;

/// What the probabilities are worked out from.
#[derive(Clone)]
pub struct Basis {
    pub weights: Vec<Ratio>,
    /// Each individual's rank, or the ranks that it shares. Empty where fitness itself counts.
    pub ranks: Vec<Range<usize>>,
    pub source: Option<&'static str>,
}

impl Choosing {
    pub fn ask_weights(&self, sheet: &mut Sheet) -> Basis {
        let mut basis =
            Basis { weights: self.rule.weights(&self.fitness, self.goal), ranks: vec![], source: None };
        if !self.is_shifted() {
            return basis;
        }
        let worst = &self.fitness[self.goal.opposite().best(&self.fitness, self.everyone()).unwrap_or(0)];
        let (formula, why) = match self.goal {
            Goal::Min => (format!("w = {} − f", exact(worst)), "A lower fitness must get a wider slice"),
            Goal::Max => {
                (format!("w = f − {}", ratio::operand(worst)), "A slice cannot have a negative width")
            }
        };
        basis.source = Some("weights");
        basis.weights =
            sheet.ask("weights", Numbers(Number::Any, self.names.len()), basis.weights.clone(), |q| {
                q.label("Weights")
                    .prompt(format!("What are the weights of {}?", chain(self.names.iter(), ", ")))
                    .hint("The worst individual gets a weight of 0.")
                    .hint(format!("w = {}", self.weight_law()))
                    .hint(format!("{formula}, for f = {}", chain(self.fitness.iter().map(exact), ", ")))
                    .admit(|given: &Vec<Ratio>| !given.iter().any(Signed::is_negative))
                    .mistake(
                        "not-shifted",
                        self.fitness.clone(),
                        format!("Those are the fitness values. {why}."),
                    )
                    .mistake(
                        "negative-weight",
                        basis.weights.iter().map(|weight| -weight).collect(),
                        "That subtracts the wrong way round. No weight is negative.",
                    )
            });
        sheet.usually_ask("weights");
        sheet.explain("weights", || {
            Step::new("Weights")
                .lead(format!("{why}, so the weight is {}.", self.weight_law()))
                .formula(formula)
                .say("The weight is the lead over the worst, which is left with none.")
                .figure(self.table(None, [self.basis_column(&basis)]))
        });
        basis
    }

    pub fn ask_ranking(&self, sheet: &mut Sheet) -> Basis {
        let model = self.goal.opposite().ranking(&self.fitness, self.everyone());
        let is_whole = |given: &Vec<usize>| given.len() == model.len() && are_distinct(given);
        let order =
            sheet.ask("ranking", Order::separated(&self.names, ", "), model.clone(), |q: Ask<Vec<usize>>| {
                q.label("Ranking")
                    .prompt("List the individuals from the worst to the best.")
                    .hint(format!("A {} fitness is better.", self.goal.better()))
                    .hint(format!(
                        "Sort by fitness, and end with the {}st.",
                        self.goal.better().trim_end_matches('r')
                    ))
                    .hint(format!(
                        "The fitness runs {}.",
                        chain(model.iter().map(|&member| exact(&self.fitness[member])), ", ")
                    ))
                    .accept(|given| {
                        match given
                            .windows(2)
                            .find(|pair| self.goal.prefers(&self.fitness[pair[0]], &self.fitness[pair[1]]))
                        {
                            _ if !is_whole(given) => Err(Slip::plain("Name every individual exactly once.")),
                            Some(pair) => Err(Slip::plain(format!(
                                "{} is better than {}, so it comes later.",
                                self.names[pair[0]], self.names[pair[1]]
                            ))),
                            None => Ok(()),
                        }
                    })
                    .admit(is_whole)
                    .mistake(
                        "wrong-direction",
                        model.iter().rev().copied().collect(),
                        format!(
                            "That starts with the best. A {} fitness is better, and rank 0 is the worst.",
                            self.goal.better()
                        ),
                    )
            });
        let (mut ranks, mut next) = (vec![0..0; order.len()], 0);
        for tied in order.chunk_by(|&a, &b| self.fitness[a] == self.fitness[b]) {
            tied.iter().for_each(|&member| ranks[member] = next..next + tied.len());
            next += tied.len();
        }
        let merit: Vec<Ratio> = ranks.iter().map(|shared| whole(shared.start)).collect();
        let basis = Basis { weights: self.rule.weights(&merit, Goal::Max), ranks, source: Some("ranking") };
        if self.names.len() <= MOST_NARRATED {
            sheet.usually_ask("ranking");
        }
        sheet.explain("ranking", || {
            Step::new("Ranking")
                .lead(format!("The ranks run from 0 for the worst to {} for the best.", order.len() - 1))
                .say("From here on only the ranks count, however large the gaps in fitness are.")
                .figure(self.table(None, [self.basis_column(&basis)]))
        });
        basis
    }

    pub fn ask_total(&self, sheet: &mut Sheet, basis: &Basis) -> Ratio {
        let terms = || match self.is_proportional() {
            true => chain(basis.weights.iter().map(exact), " + "),
            false => chain(self.everyone().map(|rank| self.rank_formula(rank)), " + "),
        };
        let total = sheet.ask("total_weight", Tidy(Number::Any), ratio::sum(&basis.weights), |q| {
            q.label("Total weight")
                .prompt("What is the total weight on the wheel?")
                .uses(basis.source)
                .hint("Every individual adds its own weight.")
                .hint(format!("Σw, where w = {}", self.weight_law()))
                .hint(terms())
                .admit(Signed::is_positive)
                .mistake(
                    "raw-fitness",
                    ratio::sum(&self.fitness),
                    format!("That adds up the fitness. The weight is {}.", self.weight_law()),
                )
                .mistake(
                    "averaged",
                    ratio::mean(&basis.weights),
                    "That is the mean weight. The wheel needs the total.",
                )
        });
        sheet.usually_ask("total_weight");
        sheet.explain("total_weight", || {
            let by_rank =
                basis.weights.iter().map(|weight| Cell::from(ratio::decimal(weight)).after("total_weight"));
            let weights = ("weight", by_rank.filter(|_| !self.is_proportional()).collect());
            Step::new("Total weight")
                .lead(format!(
                    "The whole wheel stands for the sum of the weights, w = {}.",
                    self.weight_law()
                ))
                .formula(format!("Σw = {} {}", terms(), ratio::equals(&total)))
                .say(if total.is_zero() {
                    "With no weight at all, everyone gets an equal slice."
                } else {
                    ""
                })
                .figure(self.table(None, [self.basis_column(basis), weights]))
        });
        total
    }
}
