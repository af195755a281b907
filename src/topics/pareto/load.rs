//! The keys of a file, and their checks.

use super::Pareto;
use super::crowding::Spacing;
use crate::base::ratio::Ratio;
use crate::base::words::count;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::Sequence;
use crate::search::{Goal, pareto};
use crate::topics::shared::distinct_names;
use crate::topics::shared::subjects::amounts::numbers;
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

fn goal(word: &str) -> Result<Goal, Fault> {
    let lowered = word.to_lowercase();
    let short = ["imise", "imize", "imum"].iter().find_map(|ending| lowered.strip_suffix(ending));
    Goal::named(short.unwrap_or(&lowered))
        .ok_or_else(|| Fault::new(format!("unknown goal `{word}`"), "use `min` or `max`").at(key!["goals"]))
}

/// Each value's place among the different values of its objective.
fn ranks(points: &[Vec<Ratio>]) -> Vec<Vec<usize>> {
    let mut ranks = vec![vec![]; points.len()];
    for objective in 0..points[0].len() {
        let values: Vec<&Ratio> = points.iter().map(|point| &point[objective]).collect();
        let order = Goal::Min.ranking(&values, 0..points.len());
        for (rank, equals) in order.chunk_by(|&a, &b| values[a] == values[b]).enumerate() {
            equals.iter().for_each(|&point| ranks[point].push(rank));
        }
    }
    ranks
}

pub fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    if !(1..=MOST_POINTS).contains(&keys.points.len()) {
        let remedy = format!("give from 1 to {MOST_POINTS}, each as in A = [1, 5]");
        return Err(Fault::new(format!("there are {} points", keys.points.len()), remedy).at(key!["points"]));
    }
    let names = distinct_names(keys.points.keys()).map_err(|fault| fault.at(key!["points"]))?;
    let read =
        |(name, written): (&String, _)| numbers(written).map_err(|fault| fault.at(key!["points", name]));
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
    let ranks = ranks(&points);
    let fronts = pareto::fronts(&ranks, &goals);
    let spacing = fronts.iter().map(|front| Spacing::of(&points, front)).collect();
    Ok(Box::new(Pareto { names, objectives, points, ranks, goals, places: keys.survivors, fronts, spacing }))
}
