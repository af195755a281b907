//! Each policy's name and definition.

use crate::base::words::count;
use crate::search::replacement::{Policy, Replacement};

/// A paper's own name for a policy stays as it is.
pub fn as_noun(name: &str) -> String {
    let is_adjective = name != Policy::Elitism.name() && Policy::NAMES.contains(&name);
    if is_adjective { format!("{name} replacement") } else { name.into() }
}

pub fn title(rule: Replacement) -> String {
    match rule.policy {
        Policy::Generational => "generational replacement".into(),
        Policy::Elitism => format!("elitism with {}", count(rule.elites, "elite")),
        Policy::Gradual => format!("gradual replacement of {}", count(rule.replace, "parent")),
        Policy::Pool => "pool (μ+λ) replacement".into(),
    }
}

pub fn definition(rule: Replacement, parents: usize) -> String {
    let best = |number: usize, adjective: &str, noun: &str| match number {
        1 => format!("the {adjective} {noun}"),
        _ => format!("the {}", count(number, noun).replacen(' ', &format!(" {adjective} "), 1)),
    };
    match rule.policy {
        Policy::Generational => "Generational replacement drops every parent, however good. The best \
                                 offspring fill all the places."
            .into(),
        Policy::Elitism => format!(
            "Elitism keeps {}, and fills the other places with the best offspring.",
            best(rule.elites, "best", "parent")
        ),
        Policy::Gradual => format!(
            "Gradual replacement swaps {} for {}, better or not.",
            best(rule.replace, "worst", "parent"),
            best(rule.replace, "best", "offspring")
        ),
        Policy::Pool => format!(
            "Pool replacement, or (μ+λ), ranks parents and offspring together and keeps the best {parents}."
        ),
    }
}
