//! Format specifications: `[[fill]align][sign][#][0][width][grouping][.precision][type]`.

use super::exception::{Fallible, type_error, unsupported, value_error};
use super::machine::Machine;
use super::meter;
use super::repr::{self, python_exponent};
use super::value::Value;
use num_traits::Signed;
use std::iter::Peekable;
use std::str::Chars;

const MAX_PRECISION: usize = 1000;

#[derive(Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub has_prefix: bool,
    pub zero: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub style: Option<char>,
}

pub fn format(m: &mut Machine, value: &Value, written: &str) -> Fallible<String> {
    if written.is_empty() {
        return repr::str(m, value);
    }
    if !value.is_number() && !matches!(value, Value::Str(_)) {
        return type_error(format!("unsupported format string passed to {}.__format__", value.type_name()));
    }
    meter::spell(written.len())?;
    match Spec::read(written) {
        Some(spec) => spec.apply(m, value),
        None => unsupported(format!("the format `{written}`")),
    }
}

/// The digits that come next, as a number.
pub fn read_count(rest: &mut Peekable<Chars>) -> Option<usize> {
    let digits = std::iter::from_fn(|| rest.next_if(char::is_ascii_digit)?.to_digit(10));
    digits.fold(None, |count, digit| {
        Some(count.unwrap_or(0_usize).saturating_mul(10).saturating_add(digit as usize))
    })
}

impl Spec {
    fn read(written: &str) -> Option<Self> {
        let mut rest = written.chars().peekable();
        let spec = Self {
            fill: written.chars().nth(1).filter(|c| "<>^=".contains(*c)).and_then(|_| rest.next()),
            align: rest.next_if(|c| "<>^=".contains(*c)),
            sign: rest.next_if(|c| "+- ".contains(*c)),
            has_prefix: rest.next_if_eq(&'#').is_some(),
            zero: rest.next_if_eq(&'0').is_some(),
            width: read_count(&mut rest).unwrap_or(0),
            grouping: rest.next_if(|c| ",_".contains(*c)),
            precision: rest.next_if_eq(&'.').map_or(Some(None), |_| read_count(&mut rest).map(Some))?,
            style: rest.next(),
        };
        (rest.next().is_none() && spec.style.is_none_or(|c| "sdboxXfFeEgG%".contains(c))).then_some(spec)
    }

    pub fn apply(&self, m: &mut Machine, value: &Value) -> Fallible<String> {
        meter::toll(
            meter::FORMATTING + if matches!(value, Value::Float(_)) { meter::FLOAT_AS_TEXT } else { 0 },
        );
        let invalid =
            || value_error(format!("Invalid format specifier for object of type '{}'", value.type_name()));
        let (prefix, digits) = match (value, value.any_int(), self.style) {
            (Value::Str(text), _, None | Some('s'))
                if self.sign.is_none()
                    && self.grouping.is_none()
                    && !self.has_prefix
                    && self.align != Some('=') =>
            {
                let shown = text.part(0..self.precision.unwrap_or(usize::MAX).min(text.characters))?;
                return self.pad("", shown, '<');
            }
            (Value::Str(_), ..) | (.., Some('s')) | (_, None, Some('d' | 'b' | 'o' | 'x' | 'X')) => {
                return invalid();
            }
            (_, Some(_), None | Some('d' | 'b' | 'o' | 'x' | 'X')) if self.precision.is_some() => {
                return invalid();
            }
            (_, Some(number), None | Some('d')) => ("", repr::repr(m, &Value::big(number.abs()))?),
            (.., Some('b' | 'o' | 'x' | 'X')) if self.grouping == Some(',') => return invalid(),
            (_, Some(number), Some(style @ ('b' | 'o' | 'x' | 'X'))) if self.grouping.is_none() => {
                meter::reserve(number.bits() as usize)?;
                let (prefix, radix) = [('b', ("0b", 2)), ('o', ("0o", 8)), ('X', ("0X", 16))]
                    .into_iter()
                    .find(|(known, _)| *known == style)
                    .map_or(("0x", 16), |(_, base)| base);
                (prefix, number.magnitude().to_str_radix(radix))
            }
            _ if self.has_prefix
                || self.precision > Some(MAX_PRECISION)
                || self.style.is_some_and(|c| "boxX".contains(c)) =>
            {
                return unsupported("this format of a number");
            }
            _ => {
                let digits = self.float(value.float()?.abs());
                meter::spend(digits.len().max(self.precision.unwrap_or(0)) as u64 / 24 * 4)?;
                ("", digits)
            }
        };
        if self.grouping.is_some() && (self.zero || self.align == Some('=')) {
            return unsupported("padding with zeros that are grouped");
        }
        let is_negative = value.any_int().map_or_else(
            || matches!(value, Value::Float(number) if number.is_sign_negative() && !number.is_nan()),
            |number| number.is_negative(),
        );
        let sign = if is_negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        let lead = sign.map(String::from).unwrap_or_default() + if self.has_prefix { prefix } else { "" };
        let digits = if self.style.is_some_and(char::is_uppercase) { digits.to_uppercase() } else { digits };
        self.pad(&lead, &self.grouped(digits), if self.zero { '=' } else { '>' })
    }

    fn float(&self, number: f64) -> String {
        let places = self.precision.unwrap_or(6);
        match self.style.map(|style| style.to_ascii_lowercase()) {
            Some('%') => format!("{:.places$}%", number * 100.0).to_lowercase(),
            _ if !number.is_finite() => repr::float(number),
            Some('f') => format!("{number:.places$}"),
            Some('e') => python_exponent(&format!("{number:.places$e}")),
            None if self.precision.is_none() => repr::float(number),
            style => significant(number, places.max(1), style.is_none()),
        }
    }

    fn grouped(&self, digits: String) -> String {
        let Some(separator) = self.grouping else { return digits };
        let whole = digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len());
        let opens_group = |at: usize| at > 0 && at < whole && (whole - at).is_multiple_of(3);
        digits
            .char_indices()
            .flat_map(|(at, digit)| opens_group(at).then_some(separator).into_iter().chain([digit]))
            .collect()
    }

    pub fn pad(&self, lead: &str, body: &str, usual_align: char) -> Fallible<String> {
        meter::reserve(self.width.saturating_mul(4).max(body.len()))?;
        let gap = self.width.saturating_sub(lead.len() + body.chars().count());
        let fill =
            |count: usize| self.fill.unwrap_or(if self.zero { '0' } else { ' ' }).to_string().repeat(count);
        Ok(match self.align.unwrap_or(usual_align) {
            '<' => format!("{lead}{body}{}", fill(gap)),
            '^' => format!("{}{lead}{body}{}", fill(gap / 2), fill(gap - gap / 2)),
            '=' => format!("{lead}{}{body}", fill(gap)),
            _ => format!("{}{lead}{body}", fill(gap)),
        })
    }
}

/// The `g` style. With no style a whole number keeps `.0`, and so takes an exponent one digit sooner.
fn significant(number: f64, digits: usize, keeps_point: bool) -> String {
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_string()
    };
    let scientific = format!("{number:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let power: i64 = exponent.parse().unwrap_or(0);
    if power < -4 || power >= digits as i64 - i64::from(keeps_point) {
        return python_exponent(&format!("{}e{power}", trimmed(mantissa)));
    }
    let plain = trimmed(&format!("{number:.*}", (digits as i64 - 1 - power) as usize));
    if keeps_point && !plain.contains('.') { plain + ".0" } else { plain }
}
