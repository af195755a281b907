//! Exact numbers, and how they are written for people.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

pub type Ratio = num_rational::BigRational;

pub fn whole(number: impl Into<BigInt>) -> Ratio {
    Ratio::from_integer(number.into())
}

/// `part / total`, where all of nothing counts as all.
pub fn share(part: usize, total: usize) -> Ratio {
    // Reducing machine words is many times quicker than reducing big integers.
    let common = part.gcd(&total);
    if total == 0 { Ratio::one() } else { Ratio::new_raw((part / common).into(), (total / common).into()) }
}

/// Added over a common denominator, and reduced only once.
pub fn sum<'a>(values: impl IntoIterator<Item = &'a Ratio>) -> Ratio {
    let (mut total, mut common) = (BigInt::zero(), BigInt::one());
    for value in values {
        let (mut times, rest) = common.div_rem(value.denom());
        if !rest.is_zero() {
            let widening = value.denom() / rest.gcd(value.denom());
            (total, common) = (total * &widening, common * widening);
            times = &common / value.denom();
        }
        total += value.numer() * times;
    }
    Ratio::new(total, common)
}

pub fn mean(values: &[Ratio]) -> Ratio {
    sum(values) / whole(values.len().max(1))
}

pub fn float(value: &Ratio) -> f64 {
    value.to_f64().unwrap_or(f64::NAN)
}

pub fn power_of_ten(exponent: i32) -> Ratio {
    whole(10).pow(exponent)
}

/// How many steps of the numbers' own precision make 1.
pub fn grid(numbers: &[Ratio]) -> usize {
    [1, 10, 20]
        .into_iter()
        .find(|&steps| numbers.iter().all(|number| (number * whole(steps)).is_integer()))
        .unwrap_or(100)
}

/// `0.85` where a short decimal is exact, otherwise `5/6`.
pub fn exact(value: &Ratio) -> String {
    terminating(value).unwrap_or_else(|| value.to_string())
}

/// The same inside a calculation, where a negative number or a fraction needs brackets.
pub fn operand(value: &Ratio) -> String {
    let written = exact(value);
    if written.contains(['-', '/']) { format!("({written})") } else { written }
}

/// `0.85`, or `0.833` where it has to be rounded.
pub fn decimal(value: &Ratio) -> String {
    terminating(value).unwrap_or_else(|| {
        let least = value.denom().magnitude() * 100_u8;
        let has_three_digits = |places: &u32| shifted(value, *places) >= least;
        fixed(value, (3..400).find(has_three_digits).unwrap_or(3))
    })
}

/// `17/20 = 0.85`, `5/6 ≈ 0.833` or `3`.
pub fn both(value: &Ratio) -> String {
    match terminating(value) {
        Some(written) if value.is_integer() || value.abs() > Ratio::one() => written,
        Some(written) => format!("{value} = {written}"),
        None => format!("{value} ≈ {}", decimal(value)),
    }
}

/// `= 0.85` or `≈ 0.833`, to end a calculation with.
pub fn equals(value: &Ratio) -> String {
    format!("{} {}", if terminating(value).is_some() { "=" } else { "≈" }, decimal(value))
}

/// A float to about four significant digits.
pub fn approximate(value: f64) -> String {
    let places = (3 - libm::log10(value.abs()).floor().clamp(-9.0, 3.0) as i32) as usize;
    let written = format!("{:.places$}", value + 0.0);
    if written.contains('.') { written.trim_end_matches('0').trim_end_matches('.').into() } else { written }
}

fn terminating(value: &Ratio) -> Option<String> {
    let denominator = value.denom().to_u32()?;
    (0..=6).find(|&places| 10_u32.pow(places).is_multiple_of(denominator)).map(|places| fixed(value, places))
}

/// The numerator's size times a power of ten. Multiplying the fraction would reduce it, which is slow.
fn shifted(value: &Ratio, places: u32) -> BigUint {
    value.numer().magnitude() * BigUint::from(10_u8).pow(places)
}

/// Halves are rounded away from zero.
fn fixed(value: &Ratio, places: u32) -> String {
    let denominator = value.denom().magnitude();
    let digits = ((shifted(value, places) * 2_u8 + denominator) / (denominator * 2_u8)).to_string();
    let padded = format!("{digits:0>width$}", width = places as usize + 1);
    let (units, fraction) = padded.split_at(padded.len() - places as usize);
    format!(
        "{}{units}{}{fraction}",
        if value.is_negative() { "-" } else { "" },
        if places > 0 { "." } else { "" }
    )
}

/// The least and the greatest of some values.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}
