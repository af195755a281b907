//! Each individual's probability and expected count.

use super::Choosing;
use super::basis::Basis;
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::{self, chain, count};
use crate::lesson::figure::{Cell, Role};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::search::selection::Method;
use crate::topics::shared::tidy::{Tidy, term};
use num_traits::Zero;
use std::cell::{LazyCell, OnceCell};

/// In a larger population only a few probabilities are asked for, and in a still larger one only those are narrated.
const MOST_ASKED: usize = 5;
pub const MOST_NARRATED: usize = 12;
const MOST_DIAGNOSED: usize = 50;

pub struct Chances {
    pub basis: Basis,
    pub probabilities: Vec<Ratio>,
    /// The probabilities as a column, which many steps show.
    pub cells: OnceCell<Vec<Cell>>,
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
            let id = self.id("probability", member);
            let rivals = self.needs_mistakes(sheet, &id).then(|| &rivals[..]);
            sheet.ask(&id, Tidy(Number::Share), model, |q| {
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
                    .each(rivals.unwrap_or_default(), |q, (id, chances, feedback)| {
                        q.mistake(id, chances[member].clone(), feedback)
                    })
            })
        };
        let probabilities: Vec<Ratio> = self.everyone().map(&mut ask).collect();
        let chances = Chances { basis: basis.clone(), probabilities, cells: OnceCell::new() };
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

    /// In a large population exact chances grow very long, so their mistakes are worked out only to mark one.
    fn needs_mistakes(&self, sheet: &Sheet, id: &str) -> bool {
        if sheet.narrates() { self.names.len() <= MOST_DIAGNOSED } else { sheet.needs_wording(id) }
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
