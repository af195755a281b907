//! Conditions that compare one quantity with numbers, and so cannot take every combination of values.

use super::{Vector, spellings};
use indexmap::IndexMap;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Each sign, and the orders of its two sides that make it true. The longer come first.
const SIGNS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

/// The comparisons that each variable takes part in.
#[derive(Debug, Default)]
pub struct Coupling(IndexMap<String, Vec<Comparison>>);

#[derive(Debug)]
struct Comparison {
    condition: usize,
    bound: f64,
    /// How the variable stands to the bound where the condition is true.
    holds_when: Vec<Ordering>,
}

impl Coupling {
    pub fn new(conditions: &[String]) -> Self {
        let mut variables: IndexMap<String, Vec<Comparison>> = IndexMap::new();
        for (variable, comparison) in conditions.iter().enumerate().filter_map(comparison) {
            variables.entry(variable).or_default().push(comparison);
        }
        Self(variables)
    }

    /// A variable that no number can be, if the conditions are to have the values of this vector.
    pub fn obstacle(&self, vector: Vector) -> Option<&str> {
        let is_possible = |comparisons: &[Comparison]| {
            let fits = |value: f64| {
                comparisons.iter().all(|it| {
                    let holds =
                        value.partial_cmp(&it.bound).is_some_and(|order| it.holds_when.contains(&order));
                    vector.get(it.condition).is_none_or(|wanted| wanted == holds)
                })
            };
            // Every stretch between the bounds touches one of them.
            comparisons.iter().flat_map(|it| [it.bound.next_down(), it.bound, it.bound.next_up()]).any(fits)
        };
        self.0.iter().find(|(_, comparisons)| !is_possible(comparisons)).map(|(name, _)| name.as_str())
    }
}

/// `x > 3` or `3 < x`, with the variable's name.
fn comparison((condition, text): (usize, &String)) -> Option<(String, Comparison)> {
    let [typed, _] = spellings(text);
    let ((left, right), orders) =
        SIGNS.iter().find_map(|(sign, orders)| Some((typed.split_once(sign)?, *orders)))?;
    let number = |side: &str| side.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let (variable, bound, holds_when) = match (number(left), number(right)) {
        (None, Some(bound)) => (left.trim(), bound, orders.to_vec()),
        (Some(bound), None) => (right.trim(), bound, orders.iter().map(|order| order.reverse()).collect()),
        _ => return None,
    };
    let is_a_name = variable.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    is_a_name.then(|| (variable.into(), Comparison { condition, bound, holds_when }))
}
