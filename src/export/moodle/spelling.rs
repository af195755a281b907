//! The ways to write a value that Moodle must be told to accept.

use crate::base::ratio::{self, Ratio, power_of_ten, whole};
use crate::base::words::join;
use crate::lesson::Value;
use num_traits::{One, Signed, Zero};

pub fn number(value: &Value) -> Option<Ratio> {
    match value {
        Value::Exact(exact) => Some(exact.clone()),
        Value::Real(real) => Ratio::from_float(*real),
        _ => None,
    }
}

/// How far the roughest rounding that we accept lies from the value: three digits, or two below 1.
pub fn tolerance(value: &Ratio) -> Ratio {
    if value.is_integer() {
        return Ratio::zero();
    }
    let least = whole(if value.abs() < Ratio::one() { 10 } else { 100 });
    let scale =
        (0..400).map(power_of_ten).find(|scale| value.abs() * scale >= least).unwrap_or_else(Ratio::one);
    let gap = ((value * &scale).round() / &scale - value).abs();
    // Rounded up, as Moodle compares floats.
    let fine = scale * whole(1000);
    (gap * &fine).ceil() / fine
}

/// The usual ways to type a value, unless they are too many to list.
pub fn spellings(value: &Value) -> Option<Vec<String>> {
    let (orders, brackets): (Vec<Vec<&Value>>, _) = match value {
        Value::Set(items) if items.is_empty() => return Some(vec!["none".into(), "{}".into()]),
        Value::Set(items) if items.len() <= 3 => {
            let turned = |by: usize| items.iter().cycle().skip(by).take(items.len()).collect::<Vec<_>>();
            (
                (0..items.len())
                    .map(turned)
                    .flat_map(|order| [order.clone(), order.into_iter().rev().collect()])
                    .collect(),
                ('{', '}'),
            )
        }
        Value::Set(_) => return None,
        Value::Sequence(items) => (vec![items.iter().collect()], ('[', ']')),
        Value::Real(real) if *real == f64::INFINITY => {
            return Some(["inf", "infinity", "∞"].map(String::from).into());
        }
        _ => {
            // Either way from a half, to each number of places.
            let roundings = |real: f64| {
                (0..=6)
                    .flat_map(move |places| [1e-9, -1e-9].map(|nudge| format!("{:.places$}", real + nudge)))
            };
            return Some(number(value).iter().map(ratio::float).flat_map(roundings).collect());
        }
    };
    if orders.iter().flatten().any(|item| matches!(item, Value::Sequence(_) | Value::Set(_))) {
        return None;
    }
    let spell = |order: Vec<&Value>| {
        let joined = [", ", " ", ",", "", " -> "].map(|separator| join(&order, separator));
        let bracketed = format!("{}{}{}", brackets.0, joined[0], brackets.1);
        joined.into_iter().chain([bracketed])
    };
    Some(orders.into_iter().flat_map(spell).collect())
}
