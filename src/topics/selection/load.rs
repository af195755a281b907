//! The keys of a `selection` file, checked.

use super::{Choosing, Luck};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio, share, whole};
use crate::base::words::join;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Exact, Sequence};
use crate::search::Goal;
use crate::search::selection::{Method, Selection};
use crate::topics::shared::evolution::{SelectionKeys, count_within};
use crate::topics::shared::{MOST_SHOWN, are_distinct, distinct_names};
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The most individuals, parents and generations.
pub const MOST: usize = MOST_SHOWN;
const MOST_POWER_BITS: u64 = 3500;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Each individual's name and fitness, in the order of the wheel.
    fitness: IndexMap<String, Exact>,
    /// Whether a higher or a lower fitness is better.
    goal: Option<Goal>,
    /// Random numbers from 0 up to 1, one for each spin. For sus, only the first pointer.
    draws: Option<Vec<Exact>>,
    /// The members of each tournament.
    tournaments: Option<Vec<Sequence>>,
    /// How many parents are selected.
    count: Option<usize>,
    /// Shows how the best takes over in this many generations.
    generations: Option<usize>,
}

/// The keys that belong to one method each, and so name it in a file that has no `method`.
const OWN_KEYS: [(&str, Method); 7] = [
    ("tournaments", Method::Tournament),
    ("size", Method::Tournament),
    ("with_replacement", Method::Tournament),
    ("pressure", Method::LinearRanking),
    ("base", Method::ExponentialRanking),
    ("top", Method::Overselection),
    ("share", Method::Overselection),
];

pub fn load(reading: &Reading) -> Loaded {
    let (keys, written): (Keys, IndexMap<String, IgnoredAny>) =
        (reading.document.read()?, reading.document.read()?);
    let population = keys.fitness.len();
    if !(1..=MOST).contains(&population) {
        let remedy = format!("give 1 to {MOST} of them a name and a fitness, as in {{ A = 3, B = 5 }}");
        return Err(Fault::new(format!("there are {population} individuals"), remedy).at(key!["fitness"]));
    }
    let names = distinct_names(keys.fitness.keys()).map_err(|fault| fault.at(key!["fitness"]))?;
    let mut settings: SelectionKeys = reading.document.read_part()?;
    let implied = OWN_KEYS.iter().find(|(key, _)| written.contains_key(*key));
    settings.method.get_or_insert(implied.map_or(Method::Roulette, |(_, method)| *method));
    let mut rule = settings.read(population)?;
    if rule.base.as_ref().is_some_and(|base| base.denom().bits() * population as u64 > MOST_POWER_BITS) {
        let cause = format!("`base` has too many digits for {population} exact powers of it");
        return Err(Fault::new(cause, "round it to five decimal places").at(key!["base"]));
    }
    let drawn = keys.draws.as_deref().map(read_draws).transpose()?;
    let listed = keys.tournaments.as_deref().map(|listed| read_tournaments(listed, &names)).transpose()?;
    let given = match rule.method {
        Method::Sus => None,
        Method::Tournament => listed.as_ref().map(Vec::len),
        _ => drawn.as_ref().map(Vec::len),
    };
    let count = count_within("count", keys.count.or(given).unwrap_or(population), 1, MOST)?;
    let dice = &mut Dice::for_purpose(reading.seed, "selected");
    // Another method's luck is no error, so that a what-if can change the method.
    let (luck, is_scripted, unused) = match (rule.method, drawn, listed) {
        (Method::Tournament, _, Some(listed)) => {
            rule.size = if written.contains_key("size") { rule.size } else { listed[0].len() };
            check_sizes(&listed, &rule)?;
            (Luck::Tournaments(listed), true, None)
        }
        (Method::Tournament, drawn, None) => {
            let mut listed = vec![vec![]; count];
            listed.iter_mut().for_each(|members| rule.draw_tournament(population, dice, members));
            let note = "Tournaments spin no wheel, so the file's draws are set aside.";
            (Luck::Tournaments(listed), false, drawn.map(|_| note))
        }
        (Method::Sus, Some(drawn), _) if drawn.len() > 1 => {
            let note =
                "SUS spins once: its first pointer is the file's first draw over the number of parents.";
            (Luck::FirstPointer(&drawn[0] / whole(count)), false, Some(note))
        }
        (Method::Sus, Some(drawn), _) if drawn[0] >= share(1, count) => {
            let cause = format!(
                "the first pointer is {}, and {count} pointers would not fit on the wheel",
                ratio::exact(&drawn[0])
            );
            return Err(Fault::new(cause, format!("give a number below 1/{count}")).at(key!["draws"]));
        }
        (Method::Sus, Some(drawn), _) => (Luck::FirstPointer(drawn[0].clone()), true, None),
        (_, Some(drawn), _) => (Luck::Draws(drawn), true, None),
        (method, None, listed) => {
            let luck = match method {
                Method::Sus => Luck::FirstPointer(first_pointer(count, dice)),
                _ => Luck::Draws(draws(count, dice)),
            };
            (
                luck,
                false,
                listed.map(|_| "This method spins a wheel, so the file's tournaments are set aside."),
            )
        }
    };
    Ok(Box::new(Choosing {
        names,
        fitness: keys.fitness.into_values().map(|fitness| fitness.0).collect(),
        goal: keys.goal.unwrap_or_default(),
        rule,
        count,
        luck,
        is_scripted,
        unused,
        generations: count_within("generations", keys.generations.unwrap_or(0), 0, MOST)?,
        seed: reading.seed,
    }))
}

/// Random numbers that are short enough to work with by hand.
pub fn draws(count: usize, dice: &mut Dice) -> Vec<Ratio> {
    (0..count).map(|_| share(dice.below(100), 100)).collect()
}

pub fn first_pointer(count: usize, dice: &mut Dice) -> Ratio {
    let steps: usize = if count <= 20 { 100 } else { 10_000 };
    share(dice.below(steps.div_ceil(count)), steps)
}

fn check_length(key: &str, length: usize) -> Result<(), Fault> {
    let remedy = format!("list 1 to {MOST}, or remove the key to have them drawn at random");
    let fault = || Fault::new(format!("`{key}` has {length} entries"), remedy).at(key![key]);
    (1..=MOST).contains(&length).then_some(()).ok_or_else(fault)
}

fn read_draws(written: &[Exact]) -> Result<Vec<Ratio>, Fault> {
    check_length("draws", written.len())?;
    let read = |(index, Exact(draw)): (usize, &Exact)| match (whole(0)..whole(1)).contains(draw) {
        true => Ok(draw.clone()),
        false => Err(Fault::new(
            format!("{} in `draws` is not on the wheel", ratio::exact(draw)),
            "give a number that is at least 0 and below 1",
        )
        .at(key!["draws", index])),
    };
    written.iter().enumerate().map(read).collect()
}

fn read_tournaments(written: &[Sequence], names: &Names) -> Result<Vec<Vec<usize>>, Fault> {
    check_length("tournaments", written.len())?;
    let read = |(index, members): (usize, &Sequence)| {
        // The lesson itself writes a tournament as `A v B`.
        let is_member =
            |item: &String| !["v", "vs", "vs."].contains(&item.as_str()) || names.find(item).is_some();
        let bare = || {
            let text = join(members.items().into_iter().filter(is_member), " ");
            names.read(&text)
        };
        let cause = match members.among(names).or_else(|_| bare()) {
            Ok(members) if (1..=MOST).contains(&members.len()) => return Ok(members),
            Ok(members) => format!("tournament {} has {} members", index + 1, members.len()),
            Err(name) => format!("`{name}` has no fitness"),
        };
        Err(Fault::new(cause, names.remedy()).at(key!["tournaments", index]))
    };
    written.iter().enumerate().map(read).collect()
}

fn check_sizes(listed: &[Vec<usize>], rule: &Selection<Ratio>) -> Result<(), Fault> {
    for (index, members) in listed.iter().enumerate() {
        let (cause, remedy) = if members.len() != rule.size {
            (
                format!("is of size {}, and not {}", members.len(), rule.size),
                "give every tournament `size` members",
            )
        } else if !rule.with_replacement && !are_distinct(members) {
            ("has the same member twice".into(), "name each member once, or set with_replacement = true")
        } else {
            continue;
        };
        return Err(
            Fault::new(format!("tournament {} {cause}", index + 1), remedy).at(key!["tournaments", index])
        );
    }
    Ok(())
}
