//! Orders built by rule: the two greedy strategies, and the best that any order can do.

use super::curve::{Curve, chart};
use super::{MOST_NARRATED, Prioritisation, Target};
use crate::base::ratio;
use crate::base::words::{self, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Stroke};
use crate::lesson::forms::{Number, Order};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Slip, Step};
use crate::testing::prioritisation::{
    Greedy, MAX_TESTS_FOR_OPTIMUM, greedy_additional, greedy_total, optimal_order,
};
use crate::topics::shared::{MOST_SHOWN, matrices, mean_formula};

pub struct Strategies {
    pub total: Vec<usize>,
    pub additional: Vec<usize>,
    optimal: Option<Vec<usize>>,
}

impl Strategies {
    pub fn new(target: &Target) -> Self {
        let cells = &target.matrix.cells;
        let optimal = if target.is_faults() { None } else { optimal_order(cells) };
        Self { total: greedy_total(cells), additional: greedy_additional(cells), optimal }
    }
}

impl Prioritisation {
    pub(super) fn ask_strategies(&self, sheet: &mut Sheet) {
        let (target, Strategies { total, additional, optimal }) = (&self.targets[0], &self.strategies);
        let (cells, terms) = (&target.matrix.cells, target.terms);
        let total_choice = sheet.ask("greedy_total", Order::of(&self.tests), total.clone(), |q| {
            let counts =
                self.tests.iter().enumerate().map(|(test, name)| format!("{name}: {}", cells.count(test)));
            self.strategy(q, "total", Self::total_flaw)
                .hint("Overlaps between tests do not matter to this strategy.")
                .hint(format!("Count each row's {}s, and sort from most to fewest.", terms.noun))
                .hint(words::chain(counts, ", "))
                .mistake_if(
                    OTHER_CONVENTION,
                    additional.clone(),
                    |given| self.additional_flaw(given).is_none(),
                    "That is the additional strategy. The total one counts each test once, at the start.",
                )
                .mistake(
                    "wrong-direction",
                    total.iter().rev().copied().collect(),
                    "That is backwards: the test that does most comes first.",
                )
        });
        let additional_choice =
            sheet.ask("greedy_additional", Order::of(&self.tests), additional.clone(), |q| {
                self.strategy(q, "additional", Self::additional_flaw)
                    .hint(format!("After each choice, cross out the {}s that it {}.", terms.noun, terms.verb))
                    .hint(
                        "Always take the test that adds most. When none adds anything, start afresh with \
                         the tests that are left.",
                    )
                    .hint(format!(
                        "{} comes first, with {}. Count again without those.",
                        self.tests[additional[0]],
                        count(cells.count(additional[0]), terms.noun)
                    ))
                    .mistake_if(
                        OTHER_CONVENTION,
                        total.clone(),
                        |given| self.total_flaw(given).is_none(),
                        "That is the total strategy. The additional one counts again after every choice.",
                    )
            });
        self.explain_strategies(sheet, &total_choice, &additional_choice);
        if self.orders.is_empty() {
            sheet.usually_ask("greedy_total");
            sheet.usually_ask("greedy_additional");
        }
        match optimal {
            Some(order) => self.ask_optimum(sheet, Curve::new(target, "optimum", 1, order)),
            None if target.is_faults() => {}
            None => {
                sheet.omit(format!("The optimum is worked out only for up to {MAX_TESTS_FOR_OPTIMUM} tests."))
            }
        }
    }

    fn ask_optimum(&self, sheet: &mut Sheet, best: Curve) {
        let target = &self.targets[0];
        let greedy = Curve::new(target, "greedy", 0, &self.strategies.additional);
        sheet.ask("optimum", Number::Share, best.mean.clone(), |q| {
            q.label("Best early coverage of any order")
                .prompt("What is the highest early coverage that any order can reach?")
                .hint("The additional strategy is a good start, but it is not always the best.")
                .hint("Look for the order whose curve rises soonest, and take the mean of its progression.")
                .hint(format!("Try {}.", self.spell(&best.order)))
                .mistake(
                    "greedy-not-optimal",
                    greedy.mean.clone(),
                    "That is what the additional strategy reaches. Another order does better.",
                )
                .mistake(
                    "final-value",
                    best.shares[best.shares.len() - 1].clone(),
                    "That is where every curve ends. Early coverage is the mean of the whole curve.",
                )
        });
        sheet.explain("optimum", || {
            let mut series = [&greedy, &best].map(|curve| curve.series(self.tests.len(), Stroke::Marked));
            series
                .iter_mut()
                .flat_map(|series| &mut series.points)
                .for_each(|point| point.gate = Some("optimum".into()));
            Step::new("The best possible order")
                .figures([
                    Figure::new(target.terms.heading, matrices::table(&target.matrix)),
                    chart(target, series),
                ])
                .say(format!("No order beats {}.", self.spell(&best.order)))
                .formula(format!("{} {}", mean_formula(&best.shares), ratio::equals(&best.mean)))
                .say(if best.mean > greedy.mean {
                    "The additional strategy falls short, as it looks only one test ahead. A smaller \
                     gain now can leave more for the tests that follow."
                } else {
                    "The additional strategy does as well here. It need not, as it looks only one test ahead."
                })
        });
    }

    fn strategy<'a>(
        &'a self,
        q: Ask<'a, Vec<usize>>,
        name: &str,
        flaw: fn(&Self, &[usize]) -> Option<Slip>,
    ) -> Ask<'a, Vec<usize>> {
        q.label(format!("Greedy {name} order"))
            .prompt(format!("In which order does the {name} strategy run the tests? Break ties as you like."))
            .accept(move |given| flaw(self, given).map_or(Ok(()), Err))
            .admit(|given| self.shape_flaw(given).is_none())
    }

    fn total_flaw(&self, order: &[usize]) -> Option<Slip> {
        self.shape_flaw(order).or_else(|| {
            let count = |test: usize| self.targets[0].matrix.cells.count(test);
            let position = order
                .iter()
                .zip(&self.strategies.total)
                .position(|(&given, &right)| count(given) != count(right))?;
            Some(Slip::plain(format!(
                "It goes wrong at position {}: a later test does more than {}.",
                position + 1,
                self.tests[order[position]]
            )))
        })
    }

    fn additional_flaw(&self, order: &[usize]) -> Option<Slip> {
        self.shape_flaw(order).or_else(|| {
            let mut greedy =
                (order != self.strategies.additional).then(|| Greedy::new(&self.targets[0].matrix.cells))?;
            order.iter().enumerate().find_map(|(position, &test)| {
                let (most, gain) = (greedy.best()?.1, greedy.gain(test));
                greedy.take(test);
                (gain < most).then(|| {
                    Slip::plain(format!(
                        "It goes wrong at position {}: {} adds {gain} there, and another test adds {most}.",
                        position + 1,
                        self.tests[test]
                    ))
                })
            })
        })
    }

    fn explain_strategies(&self, sheet: &mut Sheet, total: &[usize], additional: &[usize]) {
        let (target, terms) = (&self.targets[0], self.targets[0].terms);
        let with_column = |heading: &str, cell: &dyn Fn(usize) -> Cell, focus: Option<usize>| {
            let mut table = matrices::table(&target.matrix);
            table.header.push(Cell::new(heading, Role::Heading));
            for (test, row) in table.rows.iter_mut().enumerate().take(MOST_SHOWN) {
                *row = Row::new(row.cells.drain(..).chain([cell(test)])).focus(focus == Some(test));
            }
            Figure::new(terms.heading, table)
        };
        sheet.explain("greedy_total", || {
            Step::new("The total strategy")
                .lead(format!(
                    "The total strategy sorts the tests by how many {}s each {}.",
                    terms.noun, terms.verb
                ))
                .figure(with_column(
                    "count",
                    &|test| Cell::new(target.matrix.cells.count(test), Role::New).after("greedy_total"),
                    None,
                ))
                .say("It is quick, but it may run two tests that do the same thing one after the other.")
        });
        let mut greedy = Greedy::new(&target.matrix.cells);
        for (position, &chosen) in additional.iter().enumerate().filter(|_| additional.len() <= MOST_NARRATED)
        {
            sheet.work("greedy_additional", || {
                let (starts, _) = (greedy.fresh_starts, greedy.best());
                let cell = |test: usize| match additional[..position].iter().position(|&taken| taken == test)
                {
                    Some(place) => Cell::new(format!("ran #{}", place + 1), Role::Muted),
                    None => Cell::new(
                        format!("+{}", greedy.gain(test)),
                        if test == chosen { Role::New } else { Role::Plain },
                    ),
                };
                let step = Step::new("The additional strategy")
                    .figure(with_column("adds", &cell, Some(chosen)))
                    .say(if greedy.fresh_starts > starts {
                        "No remaining test adds anything, so the count starts afresh."
                    } else {
                        ""
                    })
                    .say(format!(
                        "No test adds more than {}, with {}.",
                        self.tests[chosen],
                        count(greedy.gain(chosen), terms.noun)
                    ))
                    .formula(self.spell(&additional[..=position]));
                greedy.take(chosen);
                step
            });
        }
        sheet.explain("greedy_additional", || {
            let place = |test| {
                Cell::new(additional.iter().position(|&taken| taken == test).unwrap_or(0) + 1, Role::New)
                    .after("greedy_additional")
            };
            Step::new("The additional strategy")
                .lead(format!(
                    "The additional strategy always takes the test that {} most of what is still missing.",
                    terms.verb
                ))
                .figure(with_column("position", &place, None))
                .say(format!(
                    "Its {} is {}, against {} for the total strategy.",
                    terms.mean.title(),
                    self.score(additional),
                    self.score(total)
                ))
        });
    }

    fn score(&self, order: &[usize]) -> String {
        ratio::decimal(&Curve::new(&self.targets[0], "", 0, order).mean)
    }

    /// How the best of the exercise's orders stands against greedy and the optimum.
    pub(super) fn benchmark(&self, best: Option<&Curve>) -> String {
        let own = best
            .map(|best| format!(", against {} for {}", ratio::decimal(&best.mean), best.name))
            .unwrap_or_default();
        let optimum = self
            .strategies
            .optimal
            .as_ref()
            .map(|order| format!(" The best possible is {}.", self.score(order)))
            .unwrap_or_default();
        format!(
            "By {}, always taking the test that adds most scores {}{own}.{optimum}",
            self.targets[0].terms.mean.title(),
            self.score(&self.strategies.additional)
        )
    }
}
