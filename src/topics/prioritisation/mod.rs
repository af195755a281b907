//! `prioritisation`: scoring orders of tests, breeding new ones and building good ones.

mod apfd;
mod curve;
mod first_hits;
mod generate;
mod greedy;
mod load;
mod offspring;
mod progression;
mod summary;
mod trace;

use super::form::{Field, Style};
use super::shared::operators::Application;
use super::shared::policies::{Policies, Pool, PoolKeys};
use super::shared::{MOST_SHOWN, first_rows, matrices};
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::Ratio;
use crate::base::words;
use crate::key;
use crate::lesson::figure::{Cell, Figure, Row, Table};
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::matrix::Matrix;
use crate::notation::names::{Names, Numbered};
use crate::search::Goal;
use curve::Curve;

pub const TOPIC: Topic = Topic {
    kind: "prioritisation",
    name: "Prioritisation and APFD",
    about: "Coverage progression, early coverage, APFD and greedy orders",
    fields: &[
        Field::new(
            "Coverage matrix, for early coverage (or leave empty)",
            "coverage",
            Style::Block,
            "    S1 S2 S3\nT1  1  1  0\nT2  0  1  1\nT3  0  0  1",
        )
        .unless(lists_faults, "faults"),
        Field::new("Fault matrix, for APFD (or leave empty)", "faults", Style::Block, "T1: F1\nT3: F2, F3"),
        Field::new("Orders, one a line", "orders", Style::Lines("P"), "P1 = T1 T2 T3\nP2 = T3 T2 T1"),
        Field::new("Offspring, if any", "offspring", Style::Lines("O"), "O1 = T2 T1 T3"),
        Field::new("All the faults, if some are never found", "fault_names", Style::Text, "F1 F2 F3 F4"),
        Field::new("Costs of tests, for APFDc", "costs", Style::List("T"), "T1 = 2, T2 = 1, T3 = 4"),
        Field::new("Severities of faults, for APFDc", "severities", Style::List("F"), "F1 = 3, F2 = 1"),
    ],
    keys: &[schema_of::<load::Keys>, schema_of::<PoolKeys>],
    load: load::load,
    draft: generate::draft,
};

/// Orders of more tests than this are not worked through position by position.
const MOST_NARRATED: usize = 20;
const MOST_CELLS_DRAWN: usize = 50_000;

crate::named_choices! {
    /// The result that ranks parents and offspring.
    Measure {
        EarlyCoverage "early_coverage" MeanFirstPosition "mean_first_position"
        ApfdPrime "apfd_prime" Apfd "apfd" Apfdc "apfdc"
    }
}

struct Prioritisation {
    tests: Names,
    /// Coverage, faults or both, in that order.
    targets: Vec<Target>,
    /// Of tests and of faults, where the file gives either.
    weights: Option<Weights>,
    /// The orders, then the offspring.
    names: Names,
    orders: Vec<Order>,
    parents: usize,
    is_free: bool,
    fitness: Measure,
    goal: Goal,
    policies: Policies,
    strategies: greedy::Strategies,
}

type Weights = (Vec<Ratio>, Vec<Ratio>);

struct Order {
    tests: Vec<usize>,
    /// The operators that make it. Empty for an order that the file spells out.
    recipe: Vec<Application>,
}

/// A matrix, and the words for what its columns are.
struct Target {
    matrix: Matrix,
    terms: &'static Terms,
}

struct Terms {
    key: &'static str,
    noun: &'static str,
    /// As in "T1 covers" and "is covered".
    verb: &'static str,
    done: &'static str,
    heading: &'static str,
    progression: &'static str,
    so_far: &'static str,
    mean: Measure,
    best: &'static str,
}

const COVERAGE: Terms = Terms {
    key: "coverage",
    noun: "statement",
    verb: "covers",
    done: "covered",
    heading: "Coverage",
    progression: "progression",
    so_far: "covered",
    mean: Measure::EarlyCoverage,
    best: "best_for_coverage",
};

const FAULTS: Terms = Terms {
    key: "faults",
    noun: "fault",
    verb: "finds",
    done: "found",
    heading: "Fault detection",
    progression: "fault_progression",
    so_far: "detected",
    mean: Measure::ApfdPrime,
    best: "best_for_faults",
};

/// Whether a pasted matrix has columns such as F1 or Fault 2.
fn lists_faults(text: &str) -> bool {
    let is_a_fault = |name: &str| {
        let stem = Numbered::plain(&name.replace(' ', "")).map(|name| name.stem);
        matches!(stem.as_deref(), Some("f" | "fault" | "bug" | "결함"))
    };
    Matrix::from_file("", text, "S").is_ok_and(|matrix| matrix.columns.iter().all(is_a_fault))
}

impl Measure {
    fn title(self) -> &'static str {
        match self {
            Self::EarlyCoverage => "early coverage",
            Self::MeanFirstPosition => "mean first position",
            Self::ApfdPrime => "APFD′",
            Self::Apfd => "APFD",
            Self::Apfdc => "APFDc",
        }
    }

    fn id(self, order: &str) -> String {
        format!("{self}.{order}")
    }
}

impl Target {
    fn is_faults(&self) -> bool {
        self.terms.key == FAULTS.key
    }
}

impl Problem for Prioritisation {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| self.opening());
        let mut curves: Vec<Vec<Curve>> = self.targets.iter().map(|_| vec![]).collect();
        let mut fitness = vec![];
        for index in 0..self.orders.len() {
            let order = if index < self.parents {
                self.orders[index].tests.clone()
            } else {
                self.ask_offspring(sheet, index)
            };
            for (target, earlier) in self.targets.iter().zip(&mut curves) {
                let curve = self.ask_progression(sheet, target, index, &order, earlier);
                let scores = self.ask_position_scores(sheet, target, &curve);
                let ranking = scores
                    .into_iter()
                    .chain([(target.terms.mean, curve.mean.clone())])
                    .find(|(measure, _)| *measure == self.fitness);
                fitness.extend(ranking.map(|(_, score)| score));
                earlier.push(curve);
            }
        }
        self.compare_orders(sheet, &curves);
        if self.orders.len() > self.parents {
            self.policies.teach(sheet, &self.pool(fitness));
        }
        self.ask_strategies(sheet);
        sheet.close(|| self.takeaway(&curves[0]));
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        generate::is_instructive(self)
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        generate::vary(self, dice)
    }
}

impl Prioritisation {
    fn pool(&self, fitness: Vec<Ratio>) -> Pool {
        let sources = self.names.iter().map(|name| self.fitness.id(name)).collect();
        Pool::new(&self.names, fitness, self.parents, self.goal).given_by(sources)
    }

    fn spell(&self, order: &[usize]) -> String {
        words::chain(self.tests.pick(order), " → ")
    }

    /// The result that gives an order, if it is an offspring.
    fn order_id(&self, index: usize) -> Option<String> {
        (index >= self.parents).then(|| format!("order.{}", self.names[index]))
    }

    /// A figure that shows an order, and so waits for it. Of many large ones, only the first are drawn.
    fn order_figure(&self, target: &Target, curve: &Curve, table: impl FnOnce() -> Table) -> Option<Figure> {
        let cells = self.tests.len().min(MOST_SHOWN) * (matrices::shown_columns(&target.matrix).len() + 3);
        (curve.index * cells <= MOST_CELLS_DRAWN).then(|| {
            let figure =
                Figure::new(format!("{} in the order {}", target.terms.heading, curve.name), table());
            self.order_id(curve.index).iter().fold(figure, |figure, id| figure.after(id))
        })
    }

    fn opening(&self) -> Step {
        let aims = self.targets.iter().map(|target| {
            format!("{} {}", words::count(target.matrix.columns.len(), target.terms.noun), target.terms.done)
        });
        let lead = format!(
            "A suite of {} can run in any order. A run may be cut short, so a good order gets the {} early.",
            words::count(self.tests.len(), "test"),
            words::and(aims)
        );
        let row = |index: usize| {
            Row::new([Cell::from(&self.names[index]), self.spell(&self.orders[index].tests).into()])
        };
        let orders = (self.parents > 0)
            .then(|| Figure::new("Orders", Table::bare(first_rows((0..self.parents).map(row)))));
        let matrices = self
            .targets
            .iter()
            .map(|target| Figure::new(target.terms.heading, matrices::table(&target.matrix)));
        Step::new("The problem").lead(lead).figures(matrices).figures(orders)
    }

    fn knobs(&self) -> Vec<Knob> {
        let spelt_out =
            |&index: &usize| self.orders[index].recipe.is_empty() && self.tests.len() <= MOST_SHOWN;
        let orders = (0..self.orders.len())
            .filter(spelt_out)
            .filter(|&index| index < self.parents || !self.is_free)
            .map(|index| {
                let path = key![if index < self.parents { "orders" } else { "offspring" }, self.names[index]];
                let knob = Knob::new(
                    format!("Order {}", self.names[index]),
                    path,
                    Control::Order(self.tests.pick(&self.orders[index].tests).map(Into::into).collect()),
                );
                if index < self.parents { knob.given() } else { knob }
            });
        let grids = self.targets.iter().filter_map(|target| {
            matrices::knob(
                &format!("{} matrix", target.terms.heading),
                key![target.terms.key],
                &target.matrix,
            )
        });
        let mut knobs: Vec<Knob> = orders.chain(grids.map(Knob::given)).collect();
        let fresh = (1..)
            .map(|number| format!("P{number}"))
            .find(|name| self.names.find(name).is_none())
            .unwrap_or_default();
        knobs.push(Knob::new(
            format!("Add order {fresh}"),
            key!["orders", fresh],
            Control::Line(String::new()),
        ));
        if self.orders.len() > self.parents {
            let measures: Vec<&str> = load::measures(&self.targets, self.weights.is_some())
                .into_iter()
                .map(Measure::name)
                .collect();
            knobs.push(
                Knob::choice("Fitness", key!["fitness"], &measures, self.fitness.name())
                    .with([Edit::remove(key!["goal"])]),
            );
            knobs.push(Knob::new(
                "Invent the offspring",
                key!["free_offspring"],
                Control::Switch(self.is_free),
            ));
        }
        knobs
    }
}
