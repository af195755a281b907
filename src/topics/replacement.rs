//! `replacement`: who survives from given parents and offspring.

use super::form::{Field, Style};
use super::shared::policies::{Policies, Pool, PoolKeys};
use super::shared::{MOST_SHOWN, are_distinct, distinct_names};
use super::variant::Difficulty;
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::base::ratio;
use crate::base::words::{count, join};
use crate::key;
use crate::lesson::figure::Figure;
use crate::lesson::knob::Knob;
use crate::lesson::{Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::{self, Edit};
use crate::notation::fault::{Fault, KeyPath};
use crate::notation::shape::Exact;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_INDIVIDUALS: usize = 10_000;

pub const TOPIC: Topic = Topic {
    kind: "replacement",
    name: "Choosing the next generation",
    about: "Elitism, generational, gradual and (μ+λ) replacement on one pool",
    fields: &[
        Field::new("Parents' fitness", "parents", Style::List("P"), "P1 = 0.7, P2 = 0.85"),
        Field::new("Offspring's fitness", "offspring", Style::List("O"), "O1 = 0.8, O2 = 0.9"),
        Field::new("Goal", "goal", Style::Choice(&["max", "min"]), "max"),
        Field::new("Elites kept by elitism", "elites", Style::Line, "1"),
        Field::new("Parents replaced by gradual replacement", "replace", Style::Line, "1"),
    ],
    keys: &[schema_of::<Keys>, schema_of::<PoolKeys>],
    load,
    draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// Each parent's name and fitness. The population has as many places as there are parents.
    parents: IndexMap<String, Exact>,
    /// Each offspring's name and fitness.
    offspring: IndexMap<String, Exact>,
}

struct Replacement {
    pool: Pool,
    policies: Policies,
}

fn load(reading: &Reading) -> Loaded {
    let (keys, pool): (Keys, PoolKeys) = (reading.document.read()?, reading.document.read()?);
    if keys.parents.is_empty() {
        return Err(Fault::new("there are no parents", "give each a name and a fitness, as in { P1 = 0.7 }")
            .at(key!["parents"]));
    }
    let individuals = keys.parents.len() + keys.offspring.len();
    if individuals > MOST_INDIVIDUALS {
        let cause = format!("there are {individuals} parents and offspring");
        return Err(Fault::new(cause, format!("give at most {MOST_INDIVIDUALS} in all")).at(key!["parents"]));
    }
    let everyone = || keys.parents.iter().chain(&keys.offspring);
    let names =
        distinct_names(everyone().map(|(name, _)| name)).map_err(|fault| fault.at(key!["offspring"]))?;
    let fitness = everyone().map(|(_, fitness)| fitness.0.clone()).collect();
    Ok(Box::new(Replacement {
        policies: Policies::read(&pool, keys.parents.len())?,
        pool: Pool::new(&names, fitness, keys.parents.len(), pool.goal.unwrap_or_default()),
    }))
}

impl Replacement {
    fn path(&self, member: usize) -> KeyPath {
        key![if member < self.pool.parents { "parents" } else { "offspring" }, self.pool.names[member]]
    }
}

impl Problem for Replacement {
    fn teach(&self, sheet: &mut Sheet) {
        let pool = &self.pool;
        sheet.open(|| {
            let lead = format!(
                "A population of {0} has made {1}. The next generation has room for only {0}, and a {2} \
                 fitness is better. Who survives depends on the replacement policy.",
                pool.parents,
                count(pool.names.len() - pool.parents, "offspring"),
                pool.goal.better()
            );
            Step::new("The problem").lead(lead).figure(Figure::new("Parents and offspring", pool.table()))
        });
        self.policies.teach(sheet, pool);
        sheet.knobs(|| {
            let shown = &pool.fitness[..pool.fitness.len().min(MOST_SHOWN)];
            let steps = ratio::grid(shown);
            let fitness = |member| {
                Knob::number(
                    format!("Fitness of {}", pool.names[member]),
                    self.path(member),
                    &pool.fitness[member],
                    steps,
                )
            };
            let goal = Knob::choice("Goal", key!["goal"], &["max", "min"], pool.goal.name());
            std::iter::once(goal).chain((0..shown.len()).map(fitness)).collect::<Vec<_>>()
        });
    }

    fn is_instructive(&self) -> bool {
        are_distinct(&self.pool.fitness)
            && self.policies.distinct_outcomes(&self.pool) >= self.pool.parents.min(4)
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let values = super::shared::numbers_like(&self.pool.fitness, dice);
        values
            .iter()
            .enumerate()
            .map(|(member, value)| Edit::set(self.path(member), edit::number(&ratio::exact(value))))
            .collect()
    }
}

fn draft(dice: &mut Dice, difficulty: Difficulty, _: usize) -> String {
    let size = difficulty.pick(3, 4, 5);
    let as_shares = difficulty != Difficulty::Easy && dice.chance(0.5);
    let mut values = dice
        .permutation(difficulty.pick(12, 19, 19))
        .into_iter()
        .map(|value| ratio::exact(&ratio::share(value + 1, if as_shares { 20 } else { 1 })));
    let mut group = |prefix: &str, members: usize| {
        join(
            (1..=members).zip(&mut values).map(|(number, value)| format!("{prefix}{number} = {value}")),
            ", ",
        )
    };
    let (parents, offspring) = (group("P", size), group("O", size + difficulty.pick(0, 0, 1)));
    let goal = if dice.chance(difficulty.pick(0.0, 0.25, 0.5)) { "min" } else { "max" };
    let [elites, replace] = [0; 2].map(|_| dice.within(1..=difficulty.pick(1, 2, 3)));
    format!(
        "\n# Name = fitness. The population has as many places as there are parents.\nparents = {{ \
         {parents} }}\noffspring = {{ {offspring} }}\n\ngoal = \"{goal}\"  # \"max\" or \"min\"\nelites = \
         {elites}    # how many parents elitism keeps\nreplace = {replace}   # how many parents gradual \
         replacement replaces\n"
    )
}
