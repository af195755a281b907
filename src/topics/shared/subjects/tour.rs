//! The travelling salesperson.

use super::amounts::pair;
use super::{MAX_LENGTH, Setting};
use crate::base::dice::Dice;
use crate::base::ratio::approximate;
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table};
use crate::lesson::knob::{Control, Knob};
use crate::notation::edit::{self, Edit};
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::Sequence;
use crate::search::problem::Problem;
use crate::search::problems::Tour;
use crate::topics::shared::evolution::Subject;
use crate::topics::shared::{distinct_names, first_rows};
use indexmap::IndexMap;
use std::sync::Arc;

const MOST_LABELLED: usize = 26;

pub struct Map {
    names: Names,
    problem: Arc<Tour>,
}

impl Map {
    pub fn read(cities: &IndexMap<String, Sequence>) -> Result<Self, Fault> {
        if !(2..=MAX_LENGTH).contains(&cities.len()) {
            return Err(Fault::new(
                "there are too few cities, or too many",
                format!("give 2 to {MAX_LENGTH}"),
            ));
        }
        let places = cities
            .iter()
            .map(|(name, place)| pair(place).map_err(|fault| fault.at(key![name])))
            .collect::<Result<_, _>>()?;
        Ok(Self { names: distinct_names(cities.keys())?, problem: Arc::new(Tour::new(places)) })
    }

    fn point(&self, city: usize) -> Point {
        let [x, y] = self.problem.cities[city];
        Point::new(x, y)
    }
}

impl Subject for Map {
    fn problem(&self) -> Arc<dyn Problem> {
        self.problem.clone()
    }

    fn alleles(&self) -> Option<&Names> {
        Some(&self.names)
    }

    fn among(&self, genome: &[u32], _: &[crate::search::Genome]) -> Figure {
        let route = genome.iter().chain(genome.first()).map(|&city| self.point(city as usize));
        let cities = self.names.iter().enumerate().map(|(city, name)| {
            self.point(city).labelled(if genome.len() <= MOST_LABELLED { name } else { "" })
        });
        Figure::new(
            "The tour",
            Chart::around(
                "",
                "",
                vec![
                    Series::new("", Role::Series(0), Stroke::Line, route),
                    Series::new("", Role::Series(1), Stroke::Points, cities),
                ],
            ),
        )
    }

    fn assess(&self, genome: &[u32]) -> String {
        format!("its legs are {}.", words::chain(self.problem.legs(genome).map(approximate), " + "))
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let legs: Vec<f64> = self.problem.legs(genome).collect();
        q.hint("The tour ends where it began.")
            .hint("Add up sqrt(dx^2 + dy^2) for each leg, the one home included.")
            .hint(words::chain(legs.iter().map(|leg| format!("sqrt({})", approximate(leg * leg))), " + "))
            .mistake(
                "tour-not-closed",
                legs[..legs.len() - 1].iter().sum(),
                "That leaves out the leg from the last city back to the first.",
            )
            .mistake(
                "no-square-root",
                legs.iter().map(|leg| leg * leg).sum(),
                "That adds the squares of the legs. Take each one's root first.",
            )
    }
}

impl Setting for Map {
    fn introduction(&self) -> String {
        format!(
            "Find the shortest round trip through {} cities. A solution is an order of the cities, and its \
             fitness is the length of the closed tour. A local search reverses one stretch of it at a time.",
            self.names.len()
        )
    }

    fn figure(&self) -> Figure {
        let row = |(name, [x, y]): (&str, &[f64; 2])| {
            Row::new([Cell::new(name, Role::Heading), Cell::new(x, Role::Plain), Cell::new(y, Role::Plain)])
        };
        Figure::new(
            "The cities",
            Table::new(["", "x", "y"], first_rows(self.names.iter().zip(&self.problem.cities).map(row))),
        )
    }

    fn yardstick(&self) -> String {
        match self.names.len() {
            ..=3 => "There is only one tour.".into(),
            cities @ ..=20 => format!("There are {}.", count((3..cities).product(), "different tour")),
            cities => format!("There are {}!/2 different tours.", cities - 1),
        }
    }

    fn knobs(&self) -> Vec<Knob> {
        let knob = |(name, [x, y]): (&str, &[f64; 2])| {
            Knob::new(
                format!("City {name}"),
                key!["problem", "cities", name],
                Control::Line(format!("{x} {y}")),
            )
        };
        self.names.iter().zip(&self.problem.cities).take(MOST_LABELLED).map(knob).collect()
    }

    /// The same xs and ys, paired anew.
    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let (cities, order) = (&self.problem.cities, dice.permutation(self.names.len()));
        let place = |city: usize| {
            edit::list(
                [cities[city][0], cities[order[city]][1]].map(|along| edit::number(&along.to_string())),
            )
        };
        self.names
            .iter()
            .enumerate()
            .map(|(city, name)| Edit::set(key!["problem", "cities", name], place(city)))
            .collect()
    }
}

pub fn draft(dice: &mut Dice, cities: usize) -> String {
    let places = dice
        .distinct(100, cities)
        .into_iter()
        .zip('A'..)
        .map(|(place, name)| format!("{name} = [{}, {}]", place % 10, place / 10));
    format!("type = \"tsp\"\ncities = {{ {} }}\n", words::join(places, ", "))
}
