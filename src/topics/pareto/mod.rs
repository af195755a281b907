//! `pareto`: fronts, crowding distances and NSGA-II's survivors.

mod crowding;
mod distance;
mod figures;
mod fronts;
mod generate;
mod load;
mod survivors;

use super::form::{Field, Style};
use super::shared::{are_distinct, numbers_like};
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::base::words::{self, count};
use crate::key;
use crate::lesson::knob::Knob;
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::{self, Edit};
use crate::notation::names::Names;
use crate::search::Goal;

pub const TOPIC: Topic = Topic {
    kind: "pareto",
    name: "Pareto fronts and crowding",
    about: "Dominance, fronts, crowding distance and NSGA-II's choice of survivors",
    fields: &[
        Field::new(
            "Points, one on each line",
            "points",
            Style::Lines("P"),
            "A = 1 8\nB = 3 5\nC = 4 4\nD = 9 1\nE = 6 7",
        ),
        Field::new("Goal of each objective", "goals", Style::Text, "min min"),
        Field::new("How many survive", "survivors", Style::Line, "3"),
    ],
    keys: &[schema_of::<load::Keys>],
    load: load::load,
    draft: generate::draft,
};

/// More points are summed up, with no step for each.
const MOST_NARRATED: usize = 60;

struct Pareto {
    names: Names,
    objectives: Names,
    points: Vec<Vec<Ratio>>,
    /// Whole numbers in the same order as the values, which are much quicker to compare.
    ranks: Vec<Vec<usize>>,
    goals: Vec<Goal>,
    places: Option<usize>,
    fronts: Vec<Vec<usize>>,
    /// One for each front.
    spacing: Vec<crowding::Spacing>,
}

/// A crowding distance; `None` is infinite.
type Distance = Option<Ratio>;

fn front_id(rank: usize) -> String {
    format!("front.{}", rank + 1)
}

fn numbers(values: &[Ratio]) -> toml_edit::Value {
    edit::list(values.iter().map(|value| edit::number(&ratio::exact(value))))
}

/// The first front that does not fit whole into the places, and how many places are left for it.
fn split(fronts: &[Vec<usize>], mut places: usize) -> Option<(usize, usize)> {
    for (rank, front) in fronts.iter().enumerate() {
        if front.len() > places {
            return (places > 0).then_some((rank, places));
        }
        places -= front.len();
    }
    None
}

impl Pareto {
    fn everyone(&self) -> std::ops::Range<usize> {
        0..self.points.len()
    }

    fn is_narrated(&self) -> bool {
        self.points.len() <= MOST_NARRATED
    }

    fn crowding_id(&self, point: usize) -> String {
        format!("crowding.{}", self.names[point])
    }

    fn column(&self, objective: usize) -> Vec<Ratio> {
        self.points.iter().map(|point| point[objective].clone()).collect()
    }

    /// `B (2, 4)`.
    fn spell(&self, point: usize) -> String {
        format!("{} ({})", self.names[point], words::chain(self.points[point].iter().map(ratio::exact), ", "))
    }

    fn aims(&self) -> String {
        let aims = self
            .goals
            .iter()
            .zip(self.objectives.iter())
            .map(|(goal, name)| format!("{} {name}", goal.better()));
        format!("{} are better", words::and(aims))
    }

    /// The front in which crowding decides something, or else the first.
    fn deciding_rank(&self) -> usize {
        self.places.and_then(|places| split(&self.fronts, places)).map_or(0, |(rank, _)| rank)
    }

    fn knobs(&self) -> Vec<Knob> {
        let goals = Edit::set(key!["goals"], edit::list(self.goals.iter().map(|goal| goal.name())));
        let goal = |(objective, goal): (usize, &Goal)| {
            Knob::choice(
                format!("Goal of {}", self.objectives[objective]),
                key!["goals", objective],
                &["min", "max"],
                goal.name(),
            )
            .with([goals.clone()])
        };
        let mut knobs: Vec<Knob> = self.goals.iter().enumerate().map(goal).collect();
        knobs.extend(
            self.places
                .map(|places| Knob::count("Survivors", key!["survivors"], places, 1, self.points.len())),
        );
        let steps: Vec<usize> =
            (0..self.goals.len()).map(|objective| ratio::grid(&self.column(objective))).collect();
        for (name, point) in self.names.iter().zip(&self.points).take(MOST_NARRATED) {
            knobs.extend(point.iter().enumerate().map(|(objective, value)| {
                let label = format!("{name}'s {}", self.objectives[objective]);
                Knob::number(label, key!["points", name, objective], value, steps[objective])
                    .with([Edit::set(key!["points", name], numbers(point))])
            }));
        }
        let entries: Vec<(String, String)> =
            self.names.iter().map(|name| (name.into(), String::new())).collect();
        knobs.extend(Knob::entries("point", "points", "P", &entries).pop());
        knobs
    }
}

impl Problem for Pareto {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let room = self.places.map(|places| format!(" The next generation has room for {places}."));
            Step::new("The problem")
                .lead(format!(
                    "With {1}, there need be no single best among {0}.",
                    count(self.points.len(), "point"),
                    count(self.goals.len(), "objective")
                ))
                .say(format!("Here {}.{}", self.aims(), room.unwrap_or_default()))
                .figures(self.figures(self.table(&[]), &[]))
        });
        let fronts = self.ask_fronts(sheet);
        let distances = self.ask_crowding(sheet, &fronts);
        self.places.into_iter().for_each(|places| self.ask_survivors(sheet, places, &fronts, &distances));
        sheet.close(|| {
            let columns = [self.front_column(), self.crowding_column(&distances)];
            Step::new("What to remember")
                .figures(self.figures(self.table(&columns), &[]))
                .point(format!(
                    "Nothing dominates {}. To choose within front 1, you must say which objective matters more.",
                    words::or(self.names.pick(&self.fronts[0]))
                ))
                .point("NSGA-II compares fronts first, for quality, and only then crowding, for spread.")
        });
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        let distances = &self.spacing[self.deciding_rank()].distances;
        let finite: Vec<&Ratio> = distances.iter().flatten().collect();
        let ends = distances.len() - finite.len();
        (2..=4).contains(&self.fronts.len())
            && are_distinct(&self.points)
            && finite.len() >= 2
            && are_distinct(&finite)
            && self
                .places
                .is_none_or(|places| split(&self.fronts, places).is_some_and(|(_, left)| left > ends))
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let columns: Vec<Vec<Ratio>> =
            (0..self.goals.len()).map(|objective| numbers_like(&self.column(objective), dice)).collect();
        let point = |point: usize| columns.iter().map(|column| column[point].clone()).collect::<Vec<_>>();
        self.everyone()
            .map(|index| Edit::set(key!["points", self.names[index]], numbers(&point(index))))
            .collect()
    }
}
