//! The tables and sentences that say who survives, and why.

use super::Pool;
use super::questions::Outcome;
use super::wording::as_noun;
use crate::base::ratio::{self, Ratio};
use crate::base::words::{self, agree};
use crate::lesson::Step;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::search::replacement::{Policy, Replacement};
use crate::topics::shared::{MOST_SHOWN, first_rows, gauge};

impl Pool {
    pub(super) fn reasons(&self, outcome: &Outcome) -> String {
        let (kept, entering): (Vec<usize>, Vec<usize>) =
            outcome.survivors.iter().partition(|&&member| member < self.parents);
        let gone: Vec<usize> =
            (0..self.parents).filter(|parent| kept.binary_search(parent).is_err()).collect();
        let list = |members: &[usize]| words::and(self.ranked(members.iter().copied()));
        let stay =
            (!kept.is_empty()).then(|| format!("{} {}.", list(&kept), agree(kept.len(), "stays", "stay")));
        let enter = match entering.len() {
            0 => "No offspring gets in.".into(),
            many => {
                format!("{} {} the place of {}.", list(&entering), agree(many, "takes", "take"), list(&gone))
            }
        };
        let (best_gone, worst_in) =
            (self.goal.best(&self.levels, gone), self.goal.opposite().best(&self.levels, entering));
        let loss = best_gone
            .zip(worst_in)
            .filter(|&(gone, entered)| self.goal.prefers(&self.fitness[gone], &self.fitness[entered]));
        let loss = loss.map(|(gone, entered)| {
            format!(
                "{} goes though it is better than {}: this policy never compares them.",
                self.names[gone], self.names[entered]
            )
        });
        words::join(stay.into_iter().chain([enter]).chain(loss), " ")
    }

    pub(super) fn against_parents(&self, mean: &Ratio) -> String {
        let before = self.mean(&Vec::from_iter(0..self.parents));
        let change = if *mean == before {
            "is no better or worse"
        } else if self.goal.prefers(mean, &before) {
            "has improved"
        } else {
            "has got worse"
        };
        format!("The parents' mean was {}, so the population {change}.", ratio::decimal(&before))
    }

    pub(super) fn comparison(&self, outcomes: &[Outcome]) -> Step {
        let means: Vec<Ratio> = outcomes.iter().map(|outcome| outcome.mean.clone()).collect();
        let top = self.goal.best(&means, 0..means.len()).map(|top| &means[top]);
        let leaders = words::and(
            outcomes.iter().filter(|outcome| Some(&outcome.mean) == top).map(|outcome| as_noun(outcome.name)),
        );
        let champion = self.goal.best(&self.levels, self.everyone()).unwrap_or(0);
        let loses_it = |outcome: &&Outcome| {
            outcome.survivors.iter().all(|&member| self.levels[member] != self.levels[champion])
        };
        let losers: Vec<String> =
            outcomes.iter().filter(loses_it).map(|outcome| as_noun(outcome.name)).collect();
        let fate = if losers.is_empty() {
            "survives under every policy here".into()
        } else {
            format!("is lost under {}", words::and(&losers))
        };
        let row = |size: usize| {
            let mean = |policy| {
                self.next(Replacement { policy, elites: size, replace: size })
                    .map_or("–".into(), |next| ratio::decimal(&self.mean(&next)))
            };
            Row::new([size.to_string(), mean(Policy::Elitism), mean(Policy::Gradual)].map(Cell::from))
        };
        Step::new("Every policy, side by side")
            .figure(self.figure(outcomes, None))
            .figure(
                Figure::new(
                    "Mean fitness, keeping or replacing M parents",
                    Table::new(["M", "M elites", "M replaced"], (0..=self.parents.min(8)).map(row)),
                )
                .spare(),
            )
            .point(
                top.map(|top| format!("The best mean is {}, under {leaders}.", ratio::decimal(top)))
                    .unwrap_or_default(),
            )
            .point(format!("The best individual, {}, {fate}.", self.describe(champion)))
            .point(
                "Keeping the best improves the mean now. Letting weaker offspring in keeps the variety that \
                 later generations need.",
            )
    }

    /// Everyone in the file's order, since sorting would give the answers away.
    pub fn table(&self) -> Table {
        let shown = || self.everyone().take(MOST_SHOWN);
        let ends =
            [self.goal, self.goal.opposite()].into_iter().filter_map(|goal| goal.best(&self.levels, shown()));
        let ends: Vec<Ratio> = ends.map(|member| self.fitness[member].clone()).collect();
        let row = |(member, name): (usize, &str)| {
            let (generation, role) =
                if member < self.parents { ("parent", Role::Series(0)) } else { ("child", Role::Series(1)) };
            let fitness = gauge(&self.fitness[member], &ends, role);
            let fitness =
                self.sources.get(member).into_iter().fold(fitness, |cell, source| cell.after(source));
            Row::new([name.into(), Cell::new(generation, Role::Muted), fitness])
        };
        Table::new(["", "", "fitness"], first_rows(self.names.iter().enumerate().map(row)))
    }

    pub(super) fn figure(&self, outcomes: &[Outcome], current: Option<&str>) -> Figure {
        let mut table = self.table();
        let mut means = vec![Cell::default(), Cell::new("mean", Role::Heading), Cell::default()];
        for outcome in outcomes {
            let (id, is_current) = (format!("next.{}", outcome.name), current == Some(outcome.name));
            table.header.push(if is_current {
                Cell::new(outcome.name, Role::Focus)
            } else {
                Cell::new(outcome.name, Role::Heading).after(&id)
            });
            for (member, row) in table.rows.iter_mut().enumerate().take(MOST_SHOWN) {
                let cell = match (outcome.survivors.binary_search(&member).is_ok(), member < self.parents) {
                    (true, true) if outcome.rule.policy == Policy::Elitism => {
                        Cell::new("✓ elite", Role::Good)
                    }
                    (true, true) => Cell::new("✓ stays", Role::Good),
                    (true, false) => Cell::new("✓ in", Role::Good),
                    (false, _) => Cell::new("· out", Role::Muted),
                };
                row.cells.push(cell.after(&id));
            }
            means.push(
                Cell::new(ratio::decimal(&outcome.mean), Role::Focus)
                    .after(&format!("next_mean.{}", outcome.name)),
            );
        }
        table.footer.push(Row::new(means));
        Figure::new(format!("Who survives ({} is better)", self.goal.better()), table)
    }
}
