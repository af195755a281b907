//! From fitness to weights or ranks, and from those to probabilities.

use super::Choosing;
use crate::base::ratio::{self, Ratio, exact, share, whole};
use crate::base::words::{self, chain, count};
use crate::lesson::figure::{Cell, Role};
use crate::lesson::forms::{Number, Numbers, Order};
use crate::lesson::{Ask, Sheet, Slip, Step};
use crate::search::Goal;
use crate::search::selection::Method;
use crate::topics::shared::are_distinct;
use crate::topics::shared::tidy::{Tidy, term};
use num_traits::{Signed, Zero};
use std::cell::LazyCell;
use std::ops::Range;

/// In a larger population only a few probabilities are asked for, and in a still larger one only those are narrated.
const MOST_ASKED: usize = 5;
pub const MOST_NARRATED: usize = 12;

/// What the probabilities are worked out from.
#[derive(Clone)]
pub struct Basis {
    pub weights: Vec<Ratio>,
    /// Each individual's rank, or the ranks that it shares. Empty where fitness itself counts.
    pub ranks: Vec<Range<usize>>,
    source: Option<&'static str>,
}

pub struct Chances {
    pub basis: Basis,
    pub probabilities: Vec<Ratio>,
}

impl Choosing {
    pub fn id(&self, quantity: &str, member: usize) -> String {
        format!("{quantity}.{}", self.names[member])
    }

    pub fn teach_chances(&self, sheet: &mut Sheet) -> Chances {
        let basis = if self.is_proportional() { self.ask_weights(sheet) } else { self.ask_ranking(sheet) };
        let needs_total = self.is_proportional() || self.rule.method == Method::ExponentialRanking;
        let total = needs_total.then(|| self.ask_total(sheet, &basis));
        let by_rank = LazyCell::new(|| self.rule.rank_weights(self.names.len()));
        let weight = |member: usize| self.weight_formula(&basis, &by_rank, member);
        let formula = |member: usize| match &total {
            Some(total) if total.is_zero() => format!("1 / {}", self.names.len()),
            Some(total) => format!("{} / {}", weight(member), term(total)),
            None => weight(member),
        };
        let rivals = LazyCell::new(|| self.rivals());
        let mut ask = |member: usize| {
            let (name, weight) = (&self.names[member], &basis.weights[member]);
            let model = match &total {
                Some(total) if total.is_zero() => share(1, self.names.len()),
                Some(total) => weight / total,
                None => weight.clone(),
            };
            sheet.ask(&self.id("probability", member), Tidy(Number::Share), model, |q| {
                q.label(format!("Probability of {name}"))
                    .prompt(format!("What is the probability that one pick is {name}?"))
                    .uses(basis.source.into_iter().chain(needs_total.then_some("total_weight")))
                    .hint(match self.is_proportional() {
                        true => format!("What part of the total weight belongs to {name}?"),
                        false => format!(
                            "Only the rank of {name} matters. The worst has rank 0, and equals share."
                        ),
                    })
                    .hint(self.law())
                    .hint(formula(member))
                    .each(rivals.iter(), |q, (id, chances, feedback)| {
                        q.mistake(id, chances[member].clone(), feedback)
                    })
            })
        };
        let probabilities: Vec<Ratio> = self.everyone().map(&mut ask).collect();
        let chances = Chances { basis: basis.clone(), probabilities };
        let ranking = self.goal.ranking(&self.fitness, self.everyone());
        let featured = [0, ranking.len() / 2, ranking.len() - 1].map(|place| ranking[place]);
        let narrated: Vec<usize> = self
            .everyone()
            .filter(|member| self.names.len() <= MOST_NARRATED || featured.contains(member))
            .collect();
        for &member in &narrated {
            let id = self.id("probability", member);
            if self.names.len() <= MOST_ASKED || featured.contains(&member) {
                sheet.usually_ask(&id);
            }
            sheet.explain(&id, || {
                let chance = &chances.probabilities[member];
                Step::new(format!("Probability of {}", self.names[member]))
                    .lead(format!("By {}.", self.title()))
                    .formula(format!("p = {} {}", formula(member), ratio::equals(chance)))
                    .say(self.remark(&chances, member))
                    .figure(self.table(
                        Some(member),
                        [self.basis_column(&chances.basis), self.chance_column(&chances)],
                    ))
                    .figures(self.growing_wheel(&chances, member).map(|wheel| wheel.after(&id)))
            });
        }
        self.ask_expected_counts(sheet, &chances, &narrated);
        chances
    }

    fn ask_weights(&self, sheet: &mut Sheet) -> Basis {
        let mut basis =
            Basis { weights: self.rule.weights(&self.fitness, self.goal), ranks: vec![], source: None };
        if !self.is_shifted() {
            return basis;
        }
        let worst = &self.fitness[self.goal.opposite().best(&self.fitness, self.everyone()).unwrap_or(0)];
        let signed =
            |value: &Ratio| if value.is_negative() { format!("({})", exact(value)) } else { exact(value) };
        let (formula, why) = match self.goal {
            Goal::Min => (format!("w = {} − f", exact(worst)), "A lower fitness must get a wider slice"),
            Goal::Max => (format!("w = f − {}", signed(worst)), "A slice cannot have a negative width"),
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

    fn ask_ranking(&self, sheet: &mut Sheet) -> Basis {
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

    fn ask_total(&self, sheet: &mut Sheet, basis: &Basis) -> Ratio {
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

    fn ask_expected_counts(&self, sheet: &mut Sheet, chances: &Chances, narrated: &[usize]) {
        for (member, chance) in chances.probabilities.iter().enumerate() {
            let (id, name) = (self.id("expected_count", member), &self.names[member]);
            let formula = || format!("{} × {}", self.count, term(chance));
            let expected = sheet.ask(&id, Tidy(Number::Any), chance * whole(self.count), |q| {
                q.label(format!("Expected count of {name}"))
                    .prompt(format!(
                        "How many copies of {name} are expected among {}?",
                        count(self.count, "parent")
                    ))
                    .uses([self.id("probability", member)])
                    .hint("Every pick is another chance. An average need not be a whole number.")
                    .hint("expected count = parents × p")
                    .hint(formula())
                    .mistake(
                        "one-pick",
                        chance.clone(),
                        "That is for one pick. Multiply by the number of parents.",
                    )
                    .mistake(
                        "wrong-count",
                        chance * whole(self.names.len()),
                        "That multiplies by the size of the population. Use the number of parents.",
                    )
                    .mistake(
                        "made-whole",
                        (chance * whole(self.count)).round(),
                        "An expected count is an average, so do not round it to a whole number.",
                    )
            });
            if !narrated.contains(&member) {
                continue;
            }
            sheet.explain(&id, || {
                let mut counts = vec![Cell::default(); self.names.len()];
                counts[member] = Cell::new(ratio::decimal(&expected), Role::New).after(&id);
                Step::new(format!("Expected count of {name}"))
                    .formula(format!("{} {}", formula(), ratio::equals(&expected)))
                    .say(format!(
                        "A blind pick would give everyone {}. The best one's lead over that is the \
                         selection pressure.",
                        ratio::decimal(&share(self.count, self.names.len()))
                    ))
                    .figure(self.table(Some(member), [self.chance_column(chances), ("expected", counts)]))
            });
        }
        sheet.usually_ask(&self.id("expected_count", self.best()));
    }

    fn weight_formula(&self, basis: &Basis, by_rank: &[Ratio], member: usize) -> String {
        match basis.ranks.get(member) {
            None => term(&basis.weights[member]),
            Some(ranks) if ranks.len() == 1 => self.rank_formula(ranks.start),
            Some(ranks) => {
                let shared = &by_rank[ranks.clone()];
                format!("({}) / {}", chain(shared.iter().map(term), " + "), ranks.len())
            }
        }
    }

    fn remark(&self, chances: &Chances, member: usize) -> String {
        let name = &self.names[member];
        match chances.basis.ranks.get(member) {
            Some(ranks) if ranks.len() > 1 => {
                format!("{name} is tied, so it takes the mean over ranks {}.", words::and(ranks.clone()))
            }
            _ if chances.probabilities[member].is_zero() => format!("{name} can never be a parent."),
            Some(ranks) => self.rank_reason(name, ranks.start),
            None => format!("That is {name}'s share of the total weight, and so of the wheel."),
        }
    }
}
