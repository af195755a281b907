//! The keys of a file, and their checks.

use super::Pareto;
use crate::base::ratio::Ratio;
use crate::base::words::count;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::number::{self, Comma};
use crate::notation::shape::{Sequence, Shape};
use crate::search::{Goal, pareto};
use crate::topics::shared::distinct_names;
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_POINTS: usize = 2000;
const MOST_OBJECTIVES: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Each point's name, and its value on every objective.
    points: IndexMap<String, Sequence>,
    /// "min" or "max" for each objective. The default is "min" for all.
    goals: Option<Sequence>,
    /// A name for each objective. The default is f1, f2 and so on.
    objectives: Option<Sequence>,
    /// How many points NSGA-II keeps.
    survivors: Option<usize>,
}

fn values(written: &Sequence) -> Result<Vec<Ratio>, Fault> {
    let mut written = written.clone();
    if let Shape::Word(word) = &mut written
        && let Some(inside) = word.text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'))
    {
        word.text = inside.into();
    }
    let read = |text: &String| number::read(text, Comma::Decimal).map(|numeral| numeral.value);
    let values: Result<_, _> = written.items().iter().map(read).collect();
    values.map_err(|why| Fault::new(why, "give a number for each objective, as in [0.7, 12]"))
}

fn goal(word: &str) -> Result<Goal, Fault> {
    let goal = [Goal::Min, Goal::Max].into_iter().find(|goal| goal.name() == word);
    goal.ok_or_else(|| Fault::new(format!("unknown goal `{word}`"), "use `min` or `max`").at(key!["goals"]))
}

pub fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    if !(1..=MOST_POINTS).contains(&keys.points.len()) {
        let remedy = format!("give from 1 to {MOST_POINTS}, each as in A = [1, 5]");
        return Err(Fault::new(format!("there are {} points", keys.points.len()), remedy).at(key!["points"]));
    }
    let names = distinct_names(keys.points.keys()).map_err(|fault| fault.at(key!["points"]))?;
    let read =
        |(name, written): (&String, _)| values(written).map_err(|fault| fault.at(key!["points", name]));
    let points = keys.points.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let width = points[0].len();
    for (name, point) in names.iter().zip(&points) {
        let remedy = match point.len() {
            length if length != width => format!("give it {width}, as {} has", names[0]),
            2..=MOST_OBJECTIVES => continue,
            _ => format!("give from 2 to {MOST_OBJECTIVES}"),
        };
        return Err(Fault::new(format!("{name} has {}", count(point.len(), "objective")), remedy)
            .at(key!["points", name]));
    }
    let one_each = |key: &str, written: &Option<Sequence>| match written.as_ref().map(Sequence::items) {
        Some(items) if items.len() != width => {
            let cause =
                format!("`{key}` has {}, but the points have {width} objectives", count(items.len(), "item"));
            Err(Fault::new(cause, "give one for each objective").at(key![key]))
        }
        items => Ok(items),
    };
    let goals = match one_each("goals", &keys.goals)? {
        Some(words) => words.iter().map(|word| goal(word)).collect::<Result<_, _>>()?,
        None => vec![Goal::Min; width],
    };
    let objectives = match one_each("objectives", &keys.objectives)? {
        Some(words) => distinct_names(&words).map_err(|fault| fault.at(key!["objectives"]))?,
        None => Names::numbered("f", width),
    };
    if let Some(places) = keys.survivors.filter(|places| !(1..=points.len()).contains(places)) {
        let cause = format!("{places} cannot survive from {}", count(points.len(), "point"));
        return Err(
            Fault::new(cause, format!("give a number from 1 to {}", points.len())).at(key!["survivors"])
        );
    }
    let fronts = pareto::fronts(&points, &goals);
    Ok(Box::new(Pareto { names, objectives, points, goals, places: keys.survivors, fronts }))
}
