//! The ways in which each method is misapplied.

use super::Choosing;
use crate::base::ratio::{Ratio, share, whole};
use crate::lesson::OTHER_CONVENTION;
use crate::search::Goal;
use crate::search::selection::{Method, Selection, Wheel, normalise};
use num_traits::Signed;

/// A mistake, the probabilities that it gives, and what to say of it.
pub type Rival = (&'static str, Vec<Ratio>, String);

impl Choosing {
    pub fn backwards(&self) -> String {
        format!("That favours the worst. Here a {} fitness is better.", self.goal.better())
    }

    pub fn rivals(&self) -> Vec<Rival> {
        let (rule, mu) = (&self.rule, self.names.len());
        let under = |rule: Selection<Ratio>| rule.probabilities(&self.fitness, self.goal);
        let weights = rule.weights(&self.fitness, self.goal);
        let each = |values: &[Ratio], change: &dyn Fn(&Ratio) -> Ratio| {
            values.iter().map(change).collect::<Vec<_>>()
        };
        let mut rivals: Vec<Rival> = vec![];
        let mut add = |id, chances, feedback: &str| rivals.push((id, chances, feedback.into()));
        match rule.method {
            Method::Roulette | Method::Sus => {
                if self.goal == Goal::Min && self.fitness.iter().all(Signed::is_positive) {
                    let feedback = "That takes 1/f as the weight, as some books do. Here it is max f − f.";
                    add(OTHER_CONVENTION, normalise(each(&self.fitness, &Ratio::recip)), feedback);
                }
                if self.is_shifted() {
                    let feedback =
                        format!("That uses the raw fitness. Here the weight is {}.", self.weight_law());
                    add("not-shifted", normalise(self.fitness.clone()), &feedback);
                }
                let feedback =
                    "That divides by the mean weight. Probabilities add up to 1, so divide by the total.";
                add("divided-by-mean", each(&under(rule.clone()), &|chance| chance * whole(mu)), feedback);
                if let Some(largest) = weights.iter().max().filter(|largest| largest.is_positive()) {
                    let feedback = "That divides by the largest weight. Divide by the total of all of them.";
                    add("divided-by-best", each(&weights, &|weight| weight / largest), feedback);
                }
            }
            Method::LinearRanking => {
                let slope = (&rule.pressure - whole(1)) * share(2, mu * (mu - 1));
                let feedback = "That counts the ranks from 1. In this formula the worst has rank 0.";
                add("rank-from-one", each(&weights, &|chance| chance + &slope), feedback);
            }
            Method::ExponentialRanking => {
                add(
                    "not-normalised",
                    weights,
                    "That is the weight. Divide it by the total of all the weights.",
                );
                let feedback = format!("That uses the weight 1 − e^(−i). Here it is {}.", self.weight_law());
                add(OTHER_CONVENTION, under(Selection { base: None, ..rule.clone() }), &feedback);
            }
            Method::Tournament => {
                if rule.size <= mu {
                    let feedback = format!(
                        "That is for members drawn {} replacement. Here they are drawn {} it.",
                        self.replacing(false),
                        self.replacing(true)
                    );
                    add(
                        OTHER_CONVENTION,
                        under(Selection { with_replacement: !rule.with_replacement, ..rule.clone() }),
                        &feedback,
                    );
                }
                let ranking = self.goal.opposite().ranking(&self.fitness, self.everyone());
                let ends =
                    Wheel::new(&ranking.iter().map(|&member| weights[member].clone()).collect::<Vec<_>>())
                        .ends;
                let no_better = |own: &Ratio| {
                    ends[ranking.partition_point(|&other| !self.goal.prefers(&self.fitness[other], own)) - 1]
                        .clone()
                };
                let feedback =
                    "That is the chance that nobody better is drawn. It must also be drawn itself.";
                add("not-drawn", each(&self.fitness, &no_better), feedback);
            }
            Method::Overselection => {
                let top = &self.goal.ranking(&self.fitness, self.everyone())[..rule.favoured(mu)];
                let group =
                    |member| if top.contains(&member) { rule.share.clone() } else { whole(1) - &rule.share };
                add(
                    "not-split",
                    self.everyone().map(group).collect(),
                    "That is the whole group's share. Its members split it equally.",
                );
            }
        }
        add("wrong-direction", rule.probabilities(&self.fitness, self.goal.opposite()), &self.backwards());
        if !self.is_proportional() {
            let feedback =
                "That is in proportion to fitness, as on a plain roulette wheel. Here only the rank counts.";
            add("raw-fitness", under(Selection { method: Method::Roulette, ..rule.clone() }), feedback);
        }
        rivals
    }
}
