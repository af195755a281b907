//! Lists of numbers in a file: weights, costs, bounds and coordinates.

use crate::base::ratio::{self, Ratio};
use crate::notation::fault::Fault;
use crate::notation::shape::{Sequence, Shape, Word};
use crate::topics::form::list_items;
use num_traits::{Signed, ToPrimitive};

/// A list, or a string such as `"(3, 4)"` or `"1,5; 2,5"`.
pub fn numbers<T>(written: &Shape<Word, T>) -> Result<Vec<Ratio>, Fault> {
    let texts = match written {
        Shape::Word(word) => {
            let items = list_items(word.text.trim().trim_matches(['(', ')', '[', ']', '{', '}']));
            items.iter().flat_map(|item| item.split_whitespace()).map(Into::into).collect()
        }
        _ => written.items(),
    };
    texts.into_iter().map(|text| Word { text, is_quoted: false }.number()).collect()
}

/// A point of the plane.
pub fn pair(written: &Sequence) -> Result<[f64; 2], Fault> {
    match numbers(written)?.iter().map(ratio::float).collect::<Vec<_>>()[..] {
        [x, y] if x.abs().max(y.abs()) <= 1e12 => Ok([x, y]),
        _ => Err(Fault::new("this is not a pair of numbers within ±10^12", "write two, such as [3, 4]")),
    }
}

/// Amounts as whole numbers of one small unit, and how many of those make 1.
pub fn in_units(amounts: &[Ratio]) -> Result<(Vec<u64>, u64), Fault> {
    let counted = |scale: u64| {
        let units = amounts.iter().map(|amount| amount * ratio::whole(scale)).map(|units| {
            units
                .to_integer()
                .to_u64()
                .filter(|&whole| units.is_integer() && !units.is_negative() && whole < 1 << 39)
        });
        Some((units.collect::<Option<_>>()?, scale))
    };
    (0..=6).find_map(|places| counted(10_u64.pow(places))).ok_or_else(|| {
        Fault::new(
            "an amount is negative, too large or too finely divided",
            "give numbers from 0, with at most 11 digits and 6 decimal places",
        )
    })
}
