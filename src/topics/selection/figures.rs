//! The population as a table and as a wheel.

use super::basis::Basis;
use super::chances::Chances;
use super::{Choosing, Luck};
use crate::base::ratio::{self, Ratio, decimal};
use crate::base::words::chain;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table, Wheel};
use crate::search::selection::{Method, Selection};
use crate::topics::shared::gauge;

/// A heading, and a cell for each individual. One with no cells is left out.
pub type Column = (&'static str, Vec<Cell>);

impl Choosing {
    pub fn table(&self, focus: Option<usize>, columns: impl IntoIterator<Item = Column>) -> Figure {
        let fitness = ("fitness", self.fitness.iter().map(|fitness| decimal(fitness).into()).collect());
        self.bare_table("Population", focus, std::iter::once(fitness).chain(columns))
    }

    pub fn bare_table(
        &self,
        title: &str,
        focus: Option<usize>,
        columns: impl IntoIterator<Item = Column>,
    ) -> Figure {
        let columns: Vec<Column> = columns.into_iter().filter(|(_, cells)| !cells.is_empty()).collect();
        let row = |member| {
            let cells = columns.iter().map(|(_, cells): &Column| Cell::clone(&cells[member]));
            Row::new(std::iter::once(self.name(member)).chain(cells)).focus(focus == Some(member))
        };
        let header = std::iter::once("").chain(columns.iter().map(|(heading, _)| *heading));
        Figure::new(title, Table::new(header, self.everyone().map(row)))
    }

    pub fn population(&self) -> Figure {
        let ends: Vec<Ratio> =
            self.fitness.iter().min().into_iter().chain(self.fitness.iter().max()).cloned().collect();
        let bars = self.everyone().map(|member| gauge(&self.fitness[member], &ends, Role::Series(member)));
        self.bare_table("Population", None, [("fitness", bars.collect())])
    }

    pub fn basis_column(&self, basis: &Basis) -> Column {
        if self.is_proportional() {
            let weights = basis.weights.iter().filter(|_| self.is_shifted());
            return ("weight", weights.map(|weight| Cell::from(decimal(weight)).after("weights")).collect());
        }
        let rank = |ranks: &std::ops::Range<usize>| match ranks.len() {
            1 => ranks.start.to_string(),
            _ => format!("{}–{}", ranks.start, ranks.end - 1),
        };
        ("rank", basis.ranks.iter().map(|ranks| Cell::from(rank(ranks)).after("ranking")).collect())
    }

    pub fn chance_column(&self, chances: &Chances) -> Column {
        let cell = |member: usize| {
            gauge(&chances.probabilities[member], &[], Role::Series(member))
                .after(&self.id("probability", member))
        };
        ("probability", chances.cells.get_or_init(|| self.everyone().map(cell).collect()).clone())
    }

    /// What the rest of the wheel holds, after the slices given, is left blank.
    pub fn wheel(&self, widths: &[Ratio], pointers: Vec<(Cell, f64)>) -> Figure {
        let slices =
            widths.iter().enumerate().map(|(member, width)| (self.name(member), ratio::float(width)));
        Figure::new("Wheel", Wheel { slices: slices.collect(), pointers })
    }

    pub fn growing_wheel(&self, chances: &Chances, last: usize) -> Option<Figure> {
        (self.rule.method != Method::Tournament)
            .then(|| self.wheel(&chances.probabilities[..=last], vec![]).spare())
    }

    pub fn given_luck(&self) -> Option<Figure> {
        let numbers = |title: &str, draws: &[Ratio]| {
            let rows = draws.chunks(4).map(|row| Row::new(row.iter().map(|draw| ratio::exact(draw).into())));
            Figure::new(title, Table::bare(rows))
        };
        let figure = match &self.luck {
            Luck::Draws(draws) => numbers("Random numbers", draws),
            Luck::FirstPointer(first) => numbers("First pointer", std::slice::from_ref(first)),
            Luck::Tournaments(tournaments) => self.tournaments(tournaments, &[]),
        };
        (self.is_scripted || self.count <= super::chances::MOST_NARRATED).then_some(figure)
    }

    pub fn tournaments(&self, tournaments: &[Vec<usize>], winners: &[usize]) -> Figure {
        let row = |(round, members): (usize, &Vec<usize>)| {
            let given = [Cell::new(round + 1, Role::Muted), chain(self.names.pick(members), " v ").into()];
            Row::new(
                given
                    .into_iter()
                    .chain(winners.get(round).map(|&winner| self.name(winner).after("selected"))),
            )
        };
        let header = ["", "members"].into_iter().chain(winners.first().map(|_| "winner"));
        Figure::new("Tournaments", Table::new(header, tournaments.iter().enumerate().map(row)))
    }

    pub fn methods_compared(&self) -> Figure {
        let methods = [
            ("roulette", Method::Roulette),
            ("linear", Method::LinearRanking),
            ("exponential", Method::ExponentialRanking),
            ("tournament", Method::Tournament),
            ("overselection", Method::Overselection),
        ];
        let column = |(heading, method): (&'static str, Method)| {
            let is_own = method == self.rule.method || (method == Method::Roulette && self.is_proportional());
            let chances = Selection { method, ..self.rule.clone() }.probabilities(&self.fitness, self.goal);
            let role = if is_own { Role::Focus } else { Role::Plain };
            (
                heading,
                chances
                    .iter()
                    .map(|chance| Cell::new(format!("{:.3}", ratio::float(chance)), role))
                    .collect(),
            )
        };
        let (pressure, size) = (ratio::exact(&self.rule.pressure), self.rule.size);
        let title = format!("Probabilities under each method (s = {pressure}, k = {size})");
        let mut figure = self.table(None, methods.map(column));
        figure.title = title;
        figure
    }

    fn name(&self, member: usize) -> Cell {
        Cell::new(&self.names[member], Role::Series(member))
    }
}
