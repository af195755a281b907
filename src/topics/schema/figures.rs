//! Schemata gene by gene, and strings with their matching genes lit.

use super::{Pattern, Schemata};
use crate::base::ratio::{decimal, exact};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::topics::shared::tick;

impl Schemata {
    pub fn overview(&self) -> Figure {
        let row = |pattern: &Pattern| {
            let order = Cell::from(pattern.schema.order().to_string()).after(&pattern.id("order"));
            let span = Cell::from(pattern.schema.defining_length().to_string())
                .after(&pattern.id("defining_length"));
            Row::new([pattern.text.as_str().into(), order, span])
        };
        let [pc, pm] = [&self.crossover_rate, &self.mutation_rate].map(exact);
        Figure::new(
            if self.fitness.is_empty() {
                "Schemata".into()
            } else {
                format!("Schemata, with pc = {pc} and pm = {pm}")
            },
            Table::new(["schema", "order", "defining length"], self.patterns.iter().map(row)),
        )
    }

    /// The schema under its positions. Once `id` is known, its fixed genes or the cuts between them are marked.
    pub fn ruler(&self, pattern: &Pattern, id: &str, marks_cuts: bool) -> Figure {
        let fixed = pattern.schema.fixed_positions();
        let is_inside = |at: usize| {
            fixed.first().is_some_and(|&first| first <= at) && fixed.last().is_some_and(|&last| at < last)
        };
        let (mut header, mut genes) = (vec![], vec![]);
        for (at, sign) in pattern.text.chars().enumerate() {
            header.push((at + 1).to_string());
            genes.push(
                Cell::new(sign, if fixed.contains(&at) { Role::Good } else { Role::Muted }).until(id, sign),
            );
            if marks_cuts && at + 1 < self.length() {
                header.push(String::new());
                genes.push(Cell::new(if is_inside(at) { "┃" } else { " " }, Role::Bad).until(id, " "));
            }
        }
        let ticks = (0..self.length())
            .map(|at| Cell::new(if fixed.contains(&at) { "▲" } else { " " }, Role::Good).until(id, " "));
        let rows = std::iter::once(Row::new(genes)).chain((!marks_cuts).then(|| Row::new(ticks)));
        Figure::new("Positions", Table::new(header, rows))
    }

    /// The population, with the instances of `pattern` lit once they are known.
    pub fn members(&self, pattern: Option<&Pattern>) -> Figure {
        let row = |(member, genome): (usize, &Vec<u32>)| {
            let fitness = Cell::from(self.fitness.get(member).map(decimal).unwrap_or_default());
            let Some(pattern) = pattern else { return Row::new([self.spell(genome).into(), fitness]) };
            let id = pattern.id("instances");
            Row::new([
                self.lit(pattern, genome).until(&id, self.spell(genome)),
                fitness,
                tick(pattern.schema.matches(genome)).until(&id, ""),
            ])
        };
        let fitness = if self.fitness.is_empty() { "" } else { "fitness" };
        let header = [pattern.map_or("string", |pattern| &pattern.text), fitness]
            .into_iter()
            .chain(pattern.map(|_| "instance"));
        Figure::new("Population", Table::new(header, self.population.iter().enumerate().map(row)))
    }

    /// An instance with its fixed genes lit, or another string with the genes that rule it out.
    pub fn lit(&self, pattern: &Pattern, genome: &[u32]) -> Cell {
        let is_instance = pattern.schema.matches(genome);
        let role = |(&gene, fixed): (&u32, &Option<u32>)| match fixed {
            Some(_) if is_instance => Role::Good,
            None if is_instance => Role::Plain,
            Some(fixed) if *fixed != gene => Role::Bad,
            _ => Role::Muted,
        };
        let roles: Vec<Role> = genome.iter().zip(&pattern.schema.0).map(role).collect();
        // A piece for each stretch of one role, since one for each gene is costly in a large population.
        let mut start = 0;
        Cell::joined(roles.chunk_by(PartialEq::eq).map(|stretch| {
            start += stretch.len();
            (self.spell(&genome[start - stretch.len()..start]), stretch[0])
        }))
    }
}
