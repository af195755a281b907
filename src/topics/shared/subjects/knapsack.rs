//! Packing a knapsack.

use super::amounts::{in_units, numbers};
use super::{MAX_LENGTH, ProblemKeys, Setting};
use crate::base::dice::Dice;
use crate::base::ratio::{self, approximate};
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::knob::{Control, Knob};
use crate::notation::edit::{self, Edit};
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::search::problem::Problem;
use crate::search::problems::{Constraint, Knapsack};
use crate::topics::shared::evolution::{BITS, Subject};
use crate::topics::shared::first_rows;
use std::sync::Arc;

pub struct Packing(Arc<Knapsack>);

impl Packing {
    pub fn read(keys: &ProblemKeys) -> Result<Self, Fault> {
        let [weights, values] = [("weights", &keys.weights), ("values", &keys.values)]
            .map(|(key, list)| numbers(keys.need(key, list)?).map_err(|fault| fault.at(key![key])));
        let (weights, values, capacity) =
            (weights?, values?, keys.need("capacity", &keys.capacity)?.0.clone());
        let items = weights.len();
        if items != values.len() || !(1..=MAX_LENGTH).contains(&items) {
            let cause = format!("there are {} and {}", count(items, "weight"), count(values.len(), "value"));
            return Err(
                Fault::new(cause, format!("give one of each for 1 to {MAX_LENGTH} items")).at(key!["values"])
            );
        }
        let (units, scale) = in_units(&[weights, values, vec![capacity]].concat())?;
        let (weights, values, constraint) = (
            units[..items].into(),
            units[items..2 * items].into(),
            keys.constraint.unwrap_or(Constraint::Zero),
        );
        Ok(Self(Arc::new(Knapsack::new(weights, values, units[2 * items], scale, constraint))))
    }

    fn amount(&self, units: u64) -> String {
        ratio::decimal(&(ratio::whole(units) / ratio::whole(self.0.scale)))
    }

    fn capacity(&self) -> f64 {
        self.0.capacity as f64 / self.0.scale as f64
    }

    fn table(&self, mark: impl Fn(usize) -> Cell) -> Table {
        let row = |item: usize| {
            let role = if mark(item).role == Role::Muted { Role::Muted } else { Role::Plain };
            Row::new([
                mark(item),
                Cell::new(self.amount(self.0.weights[item]), role),
                Cell::new(self.amount(self.0.values[item]), role),
            ])
        };
        Table::new(["item", "weight", "value"], first_rows((0..self.0.weights.len()).map(row)))
    }
}

impl Subject for Packing {
    fn problem(&self) -> Arc<dyn Problem> {
        self.0.clone()
    }

    fn alleles(&self) -> Option<&Names> {
        Some(&BITS)
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((if self.0.scale == 1 { Number::Count } else { Number::Any }, self.0.scale as usize))
    }

    fn among(&self, genome: &[u32], _: &[crate::search::Genome]) -> Figure {
        let packed = self.0.packed(genome);
        let [weight, value] = self.0.load(&packed);
        let mut table = self.table(|item| match (genome[item], packed[item]) {
            (0, _) => Cell::new(format!("· {}", item + 1), Role::Muted),
            (_, 0) => Cell::new(format!("✗ {}", item + 1), Role::Bad),
            _ => Cell::new(format!("✓ {}", item + 1), Role::Good),
        });
        let (verdict, role) =
            if weight > self.capacity() { ("✗ over", Role::Bad) } else { ("fits", Role::Good) };
        table.footer.push(Row::new([
            Cell::new(verdict, role),
            Cell::new(format!("{}/{}", approximate(weight), self.amount(self.0.capacity)), role),
            approximate(value).into(),
        ]));
        Figure::new("The knapsack", table)
    }

    fn assess(&self, genome: &[u32]) -> String {
        let [weight, value] = self.0.load(genome);
        let verdict = match self.0.constraint {
            _ if weight <= self.capacity() => "which fits",
            Constraint::Zero => "which is too heavy, so it scores nothing",
            Constraint::Penalty => "which is too heavy, so it scores minus the excess",
            Constraint::Repair => {
                "which is too heavy, so the items worth least for their weight are left out"
            }
        };
        format!("its items are worth {} and weigh {}, {verdict}.", approximate(value), approximate(weight))
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let [weight, value] = self.0.load(genome);
        let sum = |amounts: &[u64]| {
            words::chain(
                amounts.iter().zip(genome).map(|(&amount, &bit)| self.amount(amount * u64::from(bit))),
                " + ",
            )
        };
        q.hint("A 1 packs its item. Check the weight first.")
            .hint(format!(
                "Add up the values of what is packed, if it weighs at most {}.",
                self.amount(self.0.capacity)
            ))
            .hint(format!("Weight: {}. Value: {}.", sum(&self.0.weights), sum(&self.0.values)))
            .mistake(
                "constraint-ignored",
                value,
                "That is its value, but it weighs more than the knapsack holds.",
            )
            .mistake("weight-for-value", weight, "That is its weight. Fitness goes by value.")
    }
}

impl Setting for Packing {
    fn introduction(&self) -> String {
        let overweight = match self.0.constraint {
            Constraint::Zero => "scores 0",
            Constraint::Penalty => "scores minus its excess weight",
            Constraint::Repair => "loses the items worth least for their weight, until it fits",
        };
        format!(
            "Pack the most value into a knapsack that holds {}. A solution has one bit for each item, and 1 \
             packs it. Fitness is the total value; a load that is too heavy {overweight}.",
            self.amount(self.0.capacity)
        )
    }

    fn figure(&self) -> Figure {
        Figure::new(
            format!("Capacity {}", self.amount(self.0.capacity)),
            self.table(|item| Cell::new(item + 1, Role::Heading)),
        )
    }

    fn yardstick(&self) -> String {
        format!("There are 2^{} ways to pack.", self.0.weights.len())
    }

    fn knobs(&self) -> Vec<Knob> {
        let list = |label: &str, key: &str, amounts: &[u64]| {
            Knob::new(
                label,
                key!["problem", key],
                Control::Line(words::join(amounts.iter().map(|&amount| self.amount(amount)), " ")),
            )
        };
        vec![
            Knob::number(
                "Capacity",
                key!["problem", "capacity"],
                &(ratio::whole(self.0.capacity) / ratio::whole(self.0.scale)),
                1,
            ),
            Knob::choice(
                "Too heavy",
                key!["problem", "constraint"],
                Constraint::NAMES,
                self.0.constraint.name(),
            ),
            list("Weights", "weights", &self.0.weights),
            list("Values", "values", &self.0.values),
        ]
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let mut shuffled = |(key, amounts): (&str, &[u64])| {
            let order = dice.permutation(amounts.len());
            Edit::set(
                key!["problem", key],
                edit::list(order.into_iter().map(|item| edit::number(&self.amount(amounts[item])))),
            )
        };
        vec![shuffled(("weights", &self.0.weights)), shuffled(("values", &self.0.values))]
    }
}

pub fn draft(dice: &mut Dice, items: usize) -> String {
    let [weights, values] = [9, 15].map(|most| (0..items).map(|_| dice.within(2..=most)).collect::<Vec<_>>());
    format!(
        "type = \"knapsack\"\nweights = {weights:?}\nvalues = {values:?}\ncapacity = {}  # a heavier load \
         scores 0\n",
        weights.iter().sum::<i64>() * 3 / 5
    )
}
