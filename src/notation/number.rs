//! The one reader of numbers: `0.85`, `.85`, `0,85`, `85%`, `17/20`, `(0.6+0.8+1+1)/4`.

use crate::base::ratio::{Ratio, power_of_ten, whole};
use crate::base::words::shorten;
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

const MAX_LENGTH: usize = 2000;
const MAX_NESTING: usize = 50;
const MAX_BITS: u64 = 20_000;
const MINUS: &[&str] = &["-", "−", "–"];

/// What a comma between digits means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comma {
    Decimal,
    Thousands,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Numeral {
    pub value: Ratio,
    /// How it was rounded, if it is one decimal and not a calculation.
    rounding: Option<Rounding>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Rounding {
    last_unit: Ratio,
    significant_digits: usize,
    is_percentage: bool,
}

impl Numeral {
    /// Whether this is `exact`, or `exact` rounded to enough digits.
    pub fn stands_for(&self, exact: &Ratio) -> bool {
        let needed = if exact.abs() < Ratio::one() && self.value.abs() < Ratio::one() { 2 } else { 3 };
        self.value == *exact
            || (self.rounds(exact) && self.rounding.as_ref().is_some_and(|r| r.significant_digits >= needed))
    }

    /// Whether this is `exact` rounded, however roughly.
    pub fn rounds(&self, exact: &Ratio) -> bool {
        self.rounding
            .as_ref()
            .is_some_and(|rounding| (&self.value - exact).abs() * whole(2) <= rounding.last_unit)
    }

    /// Whether it looks like a percentage without its sign.
    pub fn is_bare_above_one(&self) -> bool {
        self.value > Ratio::one() && self.rounding.as_ref().is_some_and(|rounding| !rounding.is_percentage)
    }
}

/// Reads a number or a calculation. Of `2.8/4 = 0.7`, the end counts.
pub fn read(text: &str, comma: Comma) -> Result<Numeral, String> {
    let refuse = |why: &str| format!("`{}` {why}", shorten(text.trim(), 40));
    if text.len() > MAX_LENGTH {
        return Err(refuse("is too long for a number"));
    }
    let last = text.rsplit(['=', '≈']).next().unwrap_or(text).trim().trim_start_matches('~');
    let last = &last.replace(" out of ", "/");
    let mut parser = Parser { rest: last, comma, nesting: 0 };
    match parser.sum() {
        Ok(numeral) if parser.rest.trim().is_empty() => Ok(numeral),
        Ok(_) => Err(refuse(NOT_A_NUMBER)),
        Err(why) => Err(refuse(why)),
    }
}

/// Reads numbers between commas, semicolons, arrows or spaces. Commas are decimal points only
/// where that alone gives the `expected` count.
pub fn read_list(text: &str, expected: usize) -> Result<Vec<Numeral>, String> {
    let text =
        text.trim().replace("->", ";").replace(['→', '\n', '\t'], ";").replace(char::is_whitespace, " ");
    let unwrapped = [('[', ']'), ('{', '}'), ('(', ')')].iter().find_map(|(open, close)| {
        let inside = text.strip_prefix(*open)?.strip_suffix(*close)?;
        (inside.find(*open).unwrap_or(usize::MAX) <= inside.find(*close).unwrap_or(usize::MAX))
            .then_some(inside)
    });
    let split = |separators: &[char]| -> Result<Vec<Numeral>, String> {
        let items = unwrapped.unwrap_or(&text).split(separators).filter(|item| !item.trim().is_empty());
        items.map(|item| read(item, Comma::Decimal)).collect()
    };
    let readings = [&[',', ';'][..], &[',', ';', ' '], &[';'], &[';', ' ']].map(split);
    let fitting = readings.iter().find(|reading| reading.as_ref().is_ok_and(|list| list.len() == expected));
    fitting.or(readings.iter().find(|reading| reading.is_ok())).unwrap_or(&readings[0]).clone()
}

const NOT_A_NUMBER: &str = "is not a number";

type Parsed = Result<Numeral, &'static str>;

struct Parser<'a> {
    rest: &'a str,
    comma: Comma,
    nesting: usize,
}

fn calculated(value: Ratio) -> Parsed {
    if value.numer().bits() + value.denom().bits() > MAX_BITS {
        return Err("is too large");
    }
    Ok(Numeral { value, rounding: None })
}

impl Parser<'_> {
    fn eat(&mut self, symbols: &[&str]) -> bool {
        let after = symbols.iter().find_map(|symbol| self.rest.trim_start().strip_prefix(symbol));
        after.map(|after| self.rest = after).is_some()
    }

    fn sum(&mut self) -> Parsed {
        let mut total = self.product()?;
        loop {
            total = match () {
                () if self.eat(&["+"]) => calculated(total.value + self.product()?.value)?,
                () if self.eat(MINUS) => calculated(total.value - self.product()?.value)?,
                () => return Ok(total),
            };
        }
    }

    fn product(&mut self) -> Parsed {
        let mut total = self.signed()?;
        loop {
            if self.eat(&["*", "×", "·", "x"]) {
                total = calculated(total.value * self.signed()?.value)?;
            } else if self.eat(&["/", "÷"]) {
                let divisor = Some(self.signed()?.value)
                    .filter(|divisor| !divisor.is_zero())
                    .ok_or("divides by zero")?;
                total = calculated(total.value / divisor)?;
            } else {
                return Ok(total);
            }
        }
    }

    fn signed(&mut self) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err("is nested too deeply");
        }
        let numeral = if self.eat(MINUS) {
            self.signed().map(|numeral| Numeral { value: -numeral.value, ..numeral })
        } else {
            self.eat(&["+"]);
            self.power()
        };
        self.nesting -= 1;
        numeral
    }

    fn power(&mut self) -> Parsed {
        let base = if self.eat(&["("]) {
            self.sum().and_then(|inner| self.eat(&[")"]).then_some(inner).ok_or("lacks a `)`"))?
        } else {
            self.decimal()?
        };
        if !self.eat(&["^", "**"]) {
            return Ok(base);
        }
        let exponent =
            Some(self.signed()?.value).filter(Ratio::is_integer).ok_or("has a power that is not whole")?;
        let bits = base.value.numer().bits() + base.value.denom().bits();
        match exponent.to_i32().filter(|exponent| u64::from(exponent.unsigned_abs()) * bits <= MAX_BITS) {
            Some(..0) if base.value.is_zero() => Err("divides by zero"),
            Some(exponent) => calculated(base.value.pow(exponent)),
            None => Err("is too large"),
        }
    }

    fn decimal(&mut self) -> Parsed {
        let text = self.rest.trim_start();
        let (written, rest) = text
            .split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').unwrap_or(text.len()));
        self.rest = rest;
        let groups: Vec<&str> = written.split('.').next().unwrap_or("").split(',').collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !written.starts_with('0')
            && groups[1..].iter().all(|g| g.len() == 3);
        let has_thousands =
            is_grouped && (self.comma == Comma::Thousands || groups.len() > 2 || written.contains('.'));
        let plain = written.replace(',', if has_thousands { "" } else { "." });
        let (units, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let digits = format!("{units}{fraction}");
        let mantissa = BigInt::parse_bytes(digits.as_bytes(), 10).ok_or(NOT_A_NUMBER)?;
        let mut exponent = self.exponent()? - fraction.len() as i32;
        let is_percentage = self.eat(&["%", "％"]);
        exponent -= if is_percentage { 2 } else { 0 };
        let last_unit = power_of_ten(exponent);
        let significant_digits = digits.trim_start_matches('0').len();
        Ok(Numeral {
            value: &last_unit * mantissa,
            rounding: Some(Rounding { last_unit, significant_digits, is_percentage }),
        })
    }

    fn exponent(&mut self) -> Result<i32, &'static str> {
        let Some(text) = self.rest.strip_prefix(['e', 'E']) else { return Ok(0) };
        let sign = usize::from(text.starts_with(['+', '-']));
        let end = text[sign..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |at| at + sign);
        self.rest = &text[end..];
        text[..end]
            .parse::<i16>()
            .ok()
            .filter(|exponent| (-400..=400).contains(exponent))
            .map(i32::from)
            .ok_or(NOT_A_NUMBER)
    }
}
