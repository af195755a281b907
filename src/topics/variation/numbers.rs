//! Arithmetic crossover and creep mutation, in exact numbers.

use super::sums::Sums;
use super::{
    CHILDREN, IDS, MOST_WORKED, PARENTS, choices, closing, heading, opening, question, ruler, sides,
};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio, exact, operand, whole};
use crate::base::words::{self, and};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Strips};
use crate::lesson::forms::{Number, Numbers};
use crate::lesson::knob::Knob;
use crate::lesson::{Ask, Sheet, Step};
use crate::notation::edit::{self, Edit};
use crate::notation::fault::Fault;
use crate::notation::number::{self, Comma};
use crate::search::problem::{Range, Space};
use crate::search::variation::{Operator, Variation, blend};
use crate::topics::Problem;
use crate::topics::shared::operators::{self, MOST_GENES, VariationKeys, strip};
use crate::topics::shared::{are_distinct, numbers_like};
use num_traits::{Signed, Zero};

pub struct Vectors {
    /// The operator and its positions. Its other choices are floats, so they are kept apart.
    variation: Variation,
    parents: Vec<Vec<Ratio>>,
    weight: Ratio,
    /// What creep adds at each of its positions.
    amounts: Vec<Ratio>,
    children: Vec<Vec<Ratio>>,
}

fn list(numbers: &[Ratio]) -> toml_edit::Value {
    edit::list(numbers.iter().map(|number| edit::number(&exact(number))))
}

impl Vectors {
    pub fn read(operator: Operator, keys: &VariationKeys, dice: &mut Dice) -> Result<Self, Fault> {
        let numbers = |texts: &[String], key: &str| {
            let refuse =
                |why| Fault::new(why, format!("{} needs numbers", operators::title(operator))).at(key![key]);
            let read = |text: &String| {
                number::read(text, Comma::Decimal).map(|numeral| numeral.value).map_err(refuse)
            };
            texts.iter().map(read).collect::<Result<Vec<Ratio>, Fault>>()
        };
        let genes = super::parents::read(operator, &keys.parents)?;
        let parents = genes.iter().map(|genes| numbers(genes, "parents")).collect::<Result<Vec<_>, _>>()?;
        let length = parents[0].len();
        let (mut shared, blank) = (keys.clone(), vec![0; length]);
        let amounts = shared.values.take_if(|_| operator == Operator::Creep);
        let amounts = amounts
            .as_ref()
            .map(super::parents::numbers)
            .map(|texts| numbers(&texts, "values"))
            .transpose()?;
        let space = Space::Ranges(vec![Range { size: 1, strides: vec![] }; length]);
        let mut variation = shared.fixed(operator, [&blank, &blank], &space, &|_, _| None)?;
        if operator == Operator::Creep && variation.positions.is_empty() {
            variation.positions = dice.distinct(length, amounts.as_ref().map_or(1, Vec::len).max(1));
        }
        let amounts = amounts.unwrap_or_else(|| {
            let steps = whole(ratio::grid(&parents[0]));
            variation.positions.iter().map(|_| whole(*dice.pick(&[-3, -2, -1, 1, 2, 3])) / &steps).collect()
        });
        if amounts.len() != variation.positions.len() {
            return Err(Fault::new(
                "there is not one amount for each position",
                "give as many values as positions",
            )
            .at(key!["values"]));
        }
        let weight = keys.weight.clone().map_or(ratio::share(1, 2), |weight| weight.0);
        let mut own = Self { variation, parents, weight, amounts, children: vec![] };
        own.children = sides(operator).map(|side| own.breed(side)).collect();
        Ok(own)
    }

    fn is_creep(&self) -> bool {
        self.variation.operator == Operator::Creep
    }

    fn changes(&self) -> impl Iterator<Item = (usize, &Ratio)> {
        self.variation.positions.iter().copied().zip(&self.amounts)
    }

    /// The parent with `change` applied to a gene and its amount, `shift` places after each position.
    fn crept(&self, shift: usize, change: fn(&Ratio, &Ratio) -> Ratio) -> Vec<Ratio> {
        let mut child = self.parents[0].clone();
        for (at, amount) in self.changes() {
            child.get_mut(at + shift).into_iter().for_each(|gene| *gene = change(gene, amount));
        }
        child
    }

    fn mixed(&self, side: usize, mix: impl Fn(Ratio, Ratio) -> Ratio) -> Vec<Ratio> {
        self.parents[side]
            .iter()
            .zip(&self.parents[1 - side])
            .map(|(own, other)| mix(own.clone(), other.clone()))
            .collect()
    }

    fn breed(&self, side: usize) -> Vec<Ratio> {
        match self.is_creep() {
            true => self.crept(0, |gene, amount| gene + amount),
            false => self.mixed(side, |own, other| blend(own, other, self.weight.clone())),
        }
    }

    fn choices(&self) -> String {
        match self.is_creep() {
            true => format!(
                "adding {}",
                and(self.changes().map(|(at, amount)| format!("{} at position {}", exact(amount), at + 1)))
            ),
            false => format!("with the weight w = {}", exact(&self.weight)),
        }
    }

    /// Each of the positions on show that is calculated, and its calculation.
    fn sums(&self, side: usize) -> Vec<(usize, String)> {
        let own = &self.parents[side];
        let creep = |(at, amount): (usize, &Ratio)| {
            (
                at,
                format!(
                    "{} {} {}",
                    exact(&own[at]),
                    if amount.is_negative() { "−" } else { "+" },
                    exact(&amount.abs())
                ),
            )
        };
        let [w, rest] = [self.weight.clone(), whole(1) - &self.weight].map(|share| exact(&share));
        let mean = |at: usize| {
            (at, format!("{w} × {} + {rest} × {}", operand(&own[at]), operand(&self.parents[1 - side][at])))
        };
        if self.is_creep() {
            self.changes().take(MOST_GENES).map(creep).collect()
        } else {
            (0..own.len().min(MOST_GENES)).map(mean).collect()
        }
    }

    /// The parents and the first children, whose cells `dress` finishes from their side and position.
    fn figure(&self, children: usize, dress: impl Fn(usize, usize, Cell) -> Cell) -> Figure {
        let cells = |genes: &[Ratio], role: &dyn Fn(usize) -> Role| -> Vec<Cell> {
            genes
                .iter()
                .take(MOST_GENES)
                .enumerate()
                .map(|(at, gene)| Cell::new(exact(gene), role(at)))
                .collect()
        };
        let parent = |(side, genes): (usize, &Vec<Ratio>)| {
            strip(PARENTS[side], cells(genes, &|_| [Role::ParentA, Role::ParentB][side]))
        };
        let role = |at| {
            if self.is_creep() && !self.variation.positions.contains(&at) {
                Role::ParentA
            } else {
                Role::Mutated
            }
        };
        let child = |side: usize| {
            let cells = cells(&self.children[side], &role).into_iter().enumerate();
            strip(CHILDREN[side], cells.map(|(at, cell)| dress(side, at, cell)).collect())
        };
        let strips =
            [ruler(self.parents[0].len())].into_iter().chain(self.parents.iter().enumerate().map(parent));
        Figure::new(heading(self.variation.operator), Strips::uncut(strips.chain((0..children).map(child))))
    }

    fn tutor<'a>(&self, q: Ask<'a, Vec<Ratio>>, side: usize) -> Ask<'a, Vec<Ratio>> {
        let sums = self.sums(side).into_iter().map(|(at, sum)| format!("position {}: {sum}", at + 1));
        let nudge = match self.is_creep() {
            true => "Only the chosen positions change.".into(),
            false => {
                format!("Take one position at a time. For this child, w belongs to parent {}.", side + 1)
            }
        };
        let q = question(q, self.variation.operator, side)
            .hint(nudge)
            .hint(operators::rule(&self.variation))
            .hint(format!("{}.", words::capitalise(&words::chain(sums, "; "))));
        if self.is_creep() {
            return q
                .mistake(
                    "not-added",
                    self.crept(0, |_, amount| amount.clone()),
                    "That puts the amount in place of the gene. Creep adds it to the gene.",
                )
                .mistake(
                    "wrong-sign",
                    self.crept(0, |gene, amount| gene - amount),
                    "That subtracts the amount. Add it, with its own sign.",
                )
                .mistake(
                    "off-by-one",
                    self.crept(1, |gene, amount| gene + amount),
                    "That counts positions from 0. Here the first is position 1.",
                );
        }
        q.mistake(
            "parents-exchanged",
            self.children[1 - side].clone(),
            "That is the other child: the weight w is on the wrong parent.",
        )
        .mistake(
            "weight-ignored",
            self.mixed(side, |own, other| (own + other) / whole(2)),
            "That is the plain mean. The parents count w and 1 − w.",
        )
        .mistake(
            "same-weight",
            self.mixed(side, |own, other| (own + other) * &self.weight),
            "That gives both parents the weight w. The other one has 1 − w.",
        )
    }

    fn explain(&self, sheet: &mut Sheet, side: usize) {
        if !sheet.narrates() {
            return;
        }
        let (sums, child) = (self.sums(side), &self.children[side]);
        for (done, (now, sum)) in sums.iter().enumerate().filter(|_| sums.len() <= MOST_WORKED) {
            let dress = |own: usize, at: usize, cell: Cell| match sums[done + 1..]
                .iter()
                .any(|(later, _)| *later == at)
            {
                _ if own != side => cell.after(IDS[own]),
                true => cell.blanked(),
                false if at == *now => cell,
                false => Cell::new(cell.text, Role::Plain),
            };
            sheet.work(IDS[side], || {
                Step::new(format!("Building child {}", side + 1))
                    .figure(self.figure(side + 1, dress))
                    .say(operators::rule(&self.variation))
                    .formula(format!("position {}: {sum} = {}", now + 1, exact(&child[*now])))
            });
        }
        sheet.explain(IDS[side], || {
            Step::new(CHILDREN[side])
                .lead(format!("{}, {}.", heading(self.variation.operator), self.choices()))
                .figure(self.figure(side + 1, |own, _, cell| cell.after(IDS[own])))
                .say(match side {
                    0 => operators::rule(&self.variation),
                    _ => "As a check: at each position, the two children add up to the same as the two parents.",
                })
        });
    }

    fn knobs(&self) -> Vec<Knob> {
        let (length, name) = (self.parents[0].len(), |_, _| String::new());
        let weight = (!self.is_creep()).then(|| Knob::number("Weight w", key!["weight"], &self.weight, 20));
        // Each of the other knobs carries a copy of a whole list.
        if length > MOST_GENES {
            return weight.into_iter().collect();
        }
        let mut pins = choices::pinned(&self.variation, &name);
        pins.extend(self.is_creep().then(|| Edit::set(key!["values"], list(&self.amounts))));
        let steps = ratio::grid(&[self.parents.concat(), self.amounts.clone()].concat());
        let mut knobs = choices::knobs(&self.variation, &name, &[], length);
        knobs.extend(weight);
        knobs.extend(self.changes().take(MOST_WORKED).enumerate().map(|(index, (at, amount))| {
            Knob::number(format!("Amount at position {}", at + 1), key!["values", index], amount, steps)
        }));
        for (side, genes) in self.parents.iter().enumerate() {
            knobs.extend(genes.iter().take(MOST_WORKED).enumerate().map(|(at, gene)| {
                Knob::number(
                    format!("{}, position {}", PARENTS[side], at + 1),
                    key!["parents", side, at],
                    gene,
                    steps,
                )
                .with([Edit::set(key!["parents", side], list(genes))])
            }));
        }
        knobs.into_iter().map(|knob| knob.with(pins.clone())).collect()
    }
}

impl Problem for Vectors {
    fn teach(&self, sheet: &mut Sheet) {
        let (operator, form) = (self.variation.operator, Numbers(Number::Any, self.parents[0].len()));
        sheet.open(|| opening(operator, &self.choices(), self.figure(0, |_, _, cell| cell)));
        if self.is_creep() {
            sheet.ask(IDS[0], Sums(form), self.children[0].clone(), |q| self.tutor(q, 0));
        } else {
            let first = sheet.ask(IDS[0], form, self.children[0].clone(), |q| self.tutor(q, 0));
            // The children share out the parents' sum, so a slip in one carries into the other.
            let second =
                self.mixed(0, |own, other| own + other).into_iter().zip(first).map(|(sum, gene)| sum - gene);
            sheet.ask(IDS[1], form, second.collect(), |q| self.tutor(q, 1));
        }
        for side in sides(operator) {
            sheet.usually_ask(IDS[side]);
            self.explain(sheet, side);
        }
        sheet.close(|| closing(operator, [self.figure(self.parents.len(), |_, _, cell| cell)]));
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        match self.is_creep() {
            true => self.changes().all(|(at, amount)| !amount.is_zero() && !self.parents[0][at].is_zero()),
            false => {
                self.parents[0].iter().zip(&self.parents[1]).all(|(a, b)| a != b)
                    && are_distinct(&self.children)
            }
        }
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let genes = numbers_like(&self.parents.concat(), dice);
        vec![Edit::set(key!["parents"], edit::list(genes.chunks(self.parents[0].len()).map(list)))]
    }
}
