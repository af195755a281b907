//! The lesson on replacement policies, for any pool of parents and offspring.

mod pool;
mod questions;
mod steps;
mod wording;

pub use pool::Pool;
pub use wording::{definition, title};

use crate::base::words;
use crate::key;
use crate::lesson::knob::Knob;
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::shape::{Never, Shape};
use crate::search::Goal;
use crate::search::replacement::{Policy, Replacement};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashSet;

/// Each is a column of every table.
const MOST_POLICIES: usize = 12;

#[derive(Deserialize, JsonSchema)]
pub struct PoolKeys {
    /// Whether a higher or a lower fitness is better.
    pub goal: Option<Goal>,
    /// How many parents elitism keeps. The default is 1.
    elites: Option<usize>,
    /// How many parents gradual replacement replaces. The default is 1.
    replace: Option<usize>,
    /// A paper's own names for the policies, in place of the usual four.
    #[serde(default)]
    policies: IndexMap<String, Shape<Never, PolicyKeys>>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicyKeys {
    pub policy: Option<Policy>,
    pub elites: Option<usize>,
    pub replace: Option<usize>,
}

pub struct Policies {
    named: Vec<(String, Replacement)>,
    /// The settings of a policy that gives none of its own.
    usual: Replacement,
    parents: usize,
    has_own_names: bool,
}

impl PolicyKeys {
    /// The policy that a word or a table names, over `usual`, for this many parents.
    pub fn read(
        written: &Shape<Never, Self>,
        usual: Replacement,
        parents: usize,
    ) -> Result<Replacement, Fault> {
        let keys = match written {
            Shape::Table(keys) => keys.clone(),
            _ => Self { policy: Some(super::choice(written, Policy::ALL)?), elites: None, replace: None },
        };
        for (key, value) in [("elites", keys.elites), ("replace", keys.replace)] {
            if let Some(value) = value.filter(|&value| value > parents) {
                let cause = format!("`{key}` is {value}, but the population is only {parents}");
                return Err(Fault::new(cause, format!("give a number from 0 to {parents}")).at(key![key]));
            }
        }
        Ok(Replacement {
            policy: keys.policy.unwrap_or(usual.policy),
            elites: keys.elites.unwrap_or(usual.elites),
            replace: keys.replace.unwrap_or(usual.replace),
        })
    }
}

impl Policies {
    pub fn read(keys: &PoolKeys, parents: usize) -> Result<Self, Fault> {
        let top_level = Shape::Table(PolicyKeys { policy: None, elites: keys.elites, replace: keys.replace });
        let usual = PolicyKeys::read(
            &top_level,
            Replacement { policy: Policy::Pool, elites: 1, replace: 1 },
            parents,
        )?;
        if keys.policies.len() > MOST_POLICIES {
            let cause = format!("there are {} policies", keys.policies.len());
            return Err(Fault::new(cause, format!("give at most {MOST_POLICIES}")).at(key!["policies"]));
        }
        let mut named = vec![];
        for (name, written) in &keys.policies {
            let own = Policy::named(&name.to_lowercase());
            if own.is_none() && matches!(written, Shape::Table(PolicyKeys { policy: None, .. })) {
                let remedy = format!("add policy = one of {}", words::or(Policy::NAMES));
                return Err(Fault::new(format!("`{name}` does not say which policy it is"), remedy)
                    .at(key!["policies", name]));
            }
            let rule = PolicyKeys::read(
                written,
                Replacement { policy: own.unwrap_or(usual.policy), ..usual },
                parents,
            );
            named.push((name.clone(), rule.map_err(|fault| fault.at(key!["policies", name]))?));
        }
        if named.is_empty() {
            named.extend(
                Policy::ALL.iter().map(|&policy| (policy.to_string(), Replacement { policy, ..usual })),
            );
        }
        Ok(Self { named, usual, parents, has_own_names: !keys.policies.is_empty() })
    }

    /// How many different next generations the policies give.
    pub fn distinct_outcomes(&self, pool: &Pool) -> usize {
        self.named.iter().filter_map(|(_, rule)| pool.next(*rule)).collect::<HashSet<_>>().len()
    }

    fn knobs(&self) -> Vec<Knob> {
        let knob = |(name, rule): &(String, Replacement)| {
            let (label, key, value) = match rule.policy {
                Policy::Elitism => ("Elites", "elites", rule.elites),
                Policy::Gradual => ("Parents replaced", "replace", rule.replace),
                _ => return None,
            };
            let path = if self.has_own_names { key!["policies", name, key] } else { key![key] };
            let policy =
                self.has_own_names.then(|| Edit::set(key!["policies", name, "policy"], rule.policy.name()));
            Some(Knob::count(format!("{label} ({name})"), path, value, 0, self.parents).with(policy))
        };
        self.named.iter().filter_map(knob).collect()
    }
}
