//! `selection`: each individual's chance of becoming a parent, and who is chosen.

mod basis;
mod chances;
mod figures;
mod generate;
mod load;
mod mistakes;
mod parents;
mod rules;
mod trials;

use super::form::{self, Field, Style};
use super::shared::are_distinct;
use super::shared::evolution::SelectionKeys;
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::base::words::count;
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::{self, Edit};
use crate::notation::names::Names;
use crate::search::Goal;
use crate::search::selection::{Method, Selection};

pub const TOPIC: Topic = Topic {
    kind: "selection",
    name: "Selecting parents",
    about: "The roulette wheel, SUS, ranking, tournaments and selection pressure",
    fields: &[
        Field::new("Fitness", "fitness", Style::List("I"), "A = 12, B = 30, C = 6, D = 2"),
        Field::new("Method", "method", Style::Choice(Method::NAMES), "roulette"),
        Field::new("Goal", "goal", Style::Choice(&["max", "min"]), "max"),
        Field::new("Random numbers", "draws", Style::Custom(form::numbers), "0.71, 0.08, 0.9, 0.33"),
        Field::new("Parents to select", "count", Style::Line, "4"),
        Field::new("Pressure of linear ranking", "pressure", Style::Line, "2"),
        Field::new("Tournament size", "size", Style::Line, "2"),
    ],
    keys: &[schema_of::<load::Keys>, schema_of::<SelectionKeys>],
    load: load::load,
    draft: generate::draft,
};

struct Choosing {
    names: Names,
    fitness: Vec<Ratio>,
    goal: Goal,
    rule: Selection<Ratio>,
    count: usize,
    luck: Luck,
    /// Whether the file gives the luck, and not the seed.
    is_scripted: bool,
    /// What the file gives that this method cannot use as it stands.
    unused: Option<&'static str>,
    generations: usize,
    seed: u64,
}

/// The random choices of one round of selection.
enum Luck {
    Draws(Vec<Ratio>),
    FirstPointer(Ratio),
    Tournaments(Vec<Vec<usize>>),
}

impl Choosing {
    fn everyone(&self) -> std::ops::Range<usize> {
        0..self.names.len()
    }

    fn best(&self) -> usize {
        self.goal.best(&self.fitness, self.everyone()).unwrap_or(0)
    }

    fn is_proportional(&self) -> bool {
        matches!(self.rule.method, Method::Roulette | Method::Sus)
    }

    fn knobs(&self) -> Vec<Knob> {
        let (rule, population) = (&self.rule, self.names.len());
        let rate = |label: &str, key: &str, value: &Ratio, low: usize| {
            let range = Some((ratio::whole(low), ratio::whole(low + 1)));
            Knob::new(
                label,
                key![key],
                Control::Number { value: value.clone(), step: ratio::share(1, 10), range },
            )
        };
        let mut knobs = vec![
            Knob::choice("Method", key!["method"], Method::NAMES, rule.method.name()).convention(),
            Knob::choice("Goal", key!["goal"], &["max", "min"], self.goal.name()),
        ];
        match rule.method {
            Method::LinearRanking => knobs.push(rate("Pressure s", "pressure", &rule.pressure, 1)),
            Method::ExponentialRanking => {
                knobs.extend(rule.base.iter().map(|base| rate("Base c", "base", base, 0)))
            }
            Method::Overselection => knobs.extend([
                rate("Part that is favoured", "top", &rule.top, 0),
                rate("Its share", "share", &rule.share, 0),
            ]),
            // Listed tournaments fix their own size.
            Method::Tournament if !self.is_scripted => knobs.extend([
                Knob::count("Tournament size k", key!["size"], rule.size, 1, population.max(rule.size)),
                Knob::new(
                    "With replacement",
                    key!["with_replacement"],
                    Control::Switch(rule.with_replacement),
                ),
            ]),
            _ => {}
        }
        let steps = ratio::grid(&self.fitness);
        knobs.extend(self.names.iter().zip(&self.fitness).map(|(name, fitness)| {
            Knob::number(format!("Fitness of {name}"), key!["fitness", name], fitness, steps)
        }));
        let draw = |(index, draw): (usize, &Ratio)| {
            Knob::number(format!("Random number {}", index + 1), key!["draws", index], draw, 100)
        };
        match &self.luck {
            Luck::Draws(draws) if self.is_scripted => knobs.extend(draws.iter().enumerate().map(draw)),
            Luck::FirstPointer(first) if self.is_scripted => knobs.push(draw((0, first))),
            _ => knobs.push(Knob::count("Parents to select", key!["count"], self.count, 1, load::MOST)),
        }
        knobs.push(Knob::count(
            "Generations of takeover",
            key!["generations"],
            self.generations,
            0,
            load::MOST,
        ));
        knobs
    }
}

impl Problem for Choosing {
    fn teach(&self, sheet: &mut Sheet) {
        self.unused.into_iter().for_each(|note| sheet.omit(note));
        let picks = match &self.luck {
            Luck::Draws(draws) => draws.len(),
            Luck::FirstPointer(_) => self.count,
            Luck::Tournaments(tournaments) => tournaments.len(),
        };
        if picks != self.count {
            sheet.omit(format!(
                "The file gives the luck of {}, but `count` is {}. The expected counts go by `count`.",
                count(picks, "pick"),
                self.count
            ));
        }
        sheet.open(|| {
            let lead = format!(
                "Select {} from a population of {} by {}. A {} fitness is better.",
                count(self.count, "parent"),
                self.names.len(),
                self.title(),
                self.goal.better()
            );
            Step::new("The problem").lead(lead).figure(self.population()).figures(self.given_luck())
        });
        sheet.open(|| {
            Step::new("The rule")
                .lead(self.idea())
                .formula(self.law())
                .say(format!("This problem selects by {}.", self.title()))
                .figure(self.population())
        });
        let chances = self.teach_chances(sheet);
        self.teach_parents(sheet, &chances);
        self.teach_trials(sheet);
        sheet.close(|| self.summary());
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        let chances = self.rule.probabilities(&self.fitness, self.goal);
        let chosen = self.chosen(&chances);
        are_distinct(&self.fitness)
            && !are_distinct(&chosen)
            && chosen.iter().any(|&parent| parent != chosen[0])
            && !self.is_a_close_call(&chances)
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let number = |value: &Ratio| edit::number(&ratio::exact(value));
        let values = generate::fitness_like(&self.fitness, dice);
        let mut edits: Vec<Edit> = self
            .names
            .iter()
            .zip(&values)
            .map(|(name, value)| Edit::set(key!["fitness", name], number(value)))
            .collect();
        let draws = match &self.luck {
            Luck::Draws(draws) => load::draws(draws.len(), dice),
            Luck::FirstPointer(_) => vec![load::first_pointer(self.count, dice)],
            Luck::Tournaments(_) => return edits,
        };
        edits
            .extend(self.is_scripted.then(|| Edit::set(key!["draws"], edit::list(draws.iter().map(number)))));
        edits
    }
}
