//! The tables under `[algorithm]` that set its operators, each of which a bare word can stand for.

use super::keys::{count_within, within};
use crate::base::ratio::{self, Ratio, share, whole};
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::{Exact, Never, Shape};
use crate::search::ga::Rated;
use crate::search::problem::Problem;
use crate::search::replacement::Policy;
use crate::search::selection::{Method, Selection};
use crate::search::variation::{Fill, Operator, Variation};
use crate::topics::shared::policies::PolicyKeys;
use crate::topics::shared::{choice, operators};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectionKeys {
    pub method: Option<Method>,
    /// For a tournament. The default is 2.
    size: Option<usize>,
    with_replacement: Option<bool>,
    /// For linear ranking, from 1 to 2. The default is 2.
    pressure: Option<Exact>,
    /// For exponential ranking, from 0 to 1.
    base: Option<Exact>,
    /// For overselection: the part of the population that is favoured. The default is 0.2.
    top: Option<Exact>,
    /// For overselection: the chance that goes to that part. The default is 0.8.
    share: Option<Exact>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OperatorKeys {
    operator: Option<Operator>,
    /// For each individual, but for each gene with `bit-flip`.
    rate: Option<Exact>,
    fill: Option<Fill>,
    /// For arithmetic crossover. The default is 0.5.
    weight: Option<Exact>,
}

impl SelectionKeys {
    pub(super) fn tournament(size: Option<usize>) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn read(&self, population: usize) -> Result<Selection<Ratio>, Fault> {
        let with_replacement = self.with_replacement.unwrap_or(true);
        let largest = if with_replacement { population.max(100) } else { population };
        Ok(Selection {
            method: self.method.unwrap_or(Method::Tournament),
            pressure: within("pressure", &self.pressure, 1, 2)?.unwrap_or(whole(2)),
            base: within("base", &self.base, 0, 1)?,
            size: count_within("size", self.size.unwrap_or(largest.min(2)), 1, largest)?,
            with_replacement,
            top: within("top", &self.top, 0, 1)?.unwrap_or(share(1, 5)),
            share: within("share", &self.share, 0, 1)?.unwrap_or(share(4, 5)),
        })
    }
}

/// A table of keys that a bare word can stand for, and that a later table can override in part.
pub trait Nested: Sized + Clone {
    fn named(word: &Shape<Never, Self>) -> Result<Self, Fault>;
    fn over(self, base: Self) -> Self;

    fn of(written: Option<&Shape<Never, Self>>) -> Result<Option<Self>, Fault> {
        written
            .map(
                |written| {
                    if let Shape::Table(keys) = written { Ok(keys.clone()) } else { Self::named(written) }
                },
            )
            .transpose()
    }
}

pub fn merge<T: Nested>(
    later: Option<Shape<Never, T>>,
    base: &Option<Shape<Never, T>>,
) -> Option<Shape<Never, T>> {
    match (T::of(later.as_ref()), T::of(base.as_ref())) {
        (Ok(Some(later)), Ok(Some(base))) => Some(Shape::Table(later.over(base))),
        _ => later.or(base.clone()),
    }
}

macro_rules! nested {
    ($($keys:ident: $name:ident from $choices:ident, with $($field:ident)*;)*) => {$(
        impl Nested for $keys {
            fn named(word: &Shape<Never, Self>) -> Result<Self, Fault> {
                Ok(Self { $name: Some(choice(word, $choices::ALL)?), ..Self::default() })
            }

            fn over(self, base: Self) -> Self {
                Self { $name: self.$name.or(base.$name), $($field: self.$field.or(base.$field),)* }
            }
        }
    )*};
}

nested! {
    SelectionKeys: method from Method, with size with_replacement pressure base top share;
    OperatorKeys: operator from Operator, with rate fill weight;
    PolicyKeys: policy from Policy, with elites replace;
}

impl OperatorKeys {
    pub fn read(
        written: Option<&Shape<Never, Self>>,
        is_crossover: bool,
        problem: &dyn Problem,
    ) -> Result<Rated, Fault> {
        use Operator as O;
        let (keys, space) = (Self::of(written)?.unwrap_or_default(), problem.space());
        let preferred = match is_crossover {
            true => [O::Order, O::Subtree, O::Arithmetic, O::OnePoint, O::Uniform],
            false => [
                O::BitFlip,
                O::SubtreeMutation,
                O::Creep,
                O::Reset,
                if problem.is_a_tour() { O::Inversion } else { O::Swap },
            ],
        };
        let operator = keys
            .operator
            .or(preferred.into_iter().find(|operator| operator.fits(space)))
            .unwrap_or(preferred[4]);
        if operator.is_crossover() != is_crossover {
            let (is, wanted) =
                if is_crossover { ("mutation", "crossover") } else { ("crossover", "mutation") };
            return Err(Fault::new(
                format!("`{operator}` is a {is}, and not a {wanted}"),
                format!("put it under `{is}`"),
            )
            .at(key!["operator"]));
        }
        operators::misfit(operator, space)?;
        let usual = match operator {
            O::Uniform if space.genes() == 1 => 0.0,
            _ if is_crossover => 0.9,
            O::BitFlip => 1.0 / space.genes() as f64,
            O::Reset | O::Creep => 0.5,
            _ => 0.2,
        };
        let [rate, weight] =
            [("rate", &keys.rate, usual), ("weight", &keys.weight, 0.5)].map(|(key, value, usual)| {
                Ok::<_, Fault>(within(key, value, 0, 1)?.map_or(usual, |value| ratio::float(&value)))
            });
        Ok(Rated {
            variation: Variation {
                fill: keys.fill.unwrap_or(Fill::LeftToRight),
                weight: weight?,
                ..Variation::new(operator)
            },
            rate: rate?,
        })
    }
}
