//! The format specifications of f-strings: `[[fill]align][sign][0][width][,][.precision][type]`.

use super::exception::{Class, Fallible, raise, type_error, unsupported};
use super::meter;
use super::repr::{self, python_exponent};
use super::value::Value;
use num_traits::Signed;

const MAX_PRECISION: usize = 1000;

struct Spec {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    zero: bool,
    width: usize,
    thousands: bool,
    precision: Option<usize>,
    style: Option<char>,
}

pub fn format(value: &Value, written: &str) -> Fallible<String> {
    if written.is_empty() {
        return repr::str(value);
    }
    let refuse = || unsupported(format!("the format `{written}` for {}", value.type_name()));
    let Some(spec) = Spec::read(written) else { return refuse() };
    meter::reserve(spec.width.saturating_mul(4))?;
    let places = spec.precision.unwrap_or(6);
    let is_negative = value.any_int().map_or_else(
        || matches!(value, Value::Float(number) if number.is_sign_negative() && !number.is_nan()),
        |number| number.is_negative(),
    );
    let digits = match (value, value.any_int(), spec.style) {
        (Value::Str(text), _, None | Some('s')) if spec.sign.is_none() && !spec.thousands => {
            let shown: String = text.string.chars().take(spec.precision.unwrap_or(usize::MAX)).collect();
            return Ok(spec.pad("", &shown, '<'));
        }
        (Value::Str(_), ..) | (Value::Float(_), _, Some('d' | 'b' | 'x' | 's')) | (_, Some(_), Some('s')) => {
            return raise(
                Class::ValueError,
                format!("Invalid format '{written}' for type '{}'", value.type_name()),
            );
        }
        _ if !value.is_number() => {
            return type_error(format!(
                "unsupported format string passed to {}.__format__",
                value.type_name()
            ));
        }
        (_, _, Some('f')) => format!("{:.places$}", value.float()?.abs()).to_lowercase(),
        (_, _, Some('%')) => format!("{:.places$}%", value.float()?.abs() * 100.0).to_lowercase(),
        (_, _, Some('e')) => python_exponent(&format!("{:.places$e}", value.float()?.abs()).to_lowercase()),
        _ if spec.precision.is_some() => return refuse(),
        (_, Some(number), None | Some('d')) => repr::repr(&Value::big(number.abs()))?,
        (_, Some(number), Some('b')) if !spec.thousands => format!("{:b}", number.abs()),
        (_, Some(number), Some('x')) if !spec.thousands => format!("{:x}", number.abs()),
        (Value::Float(number), _, None) => repr::repr(&Value::Float(number.abs()))?,
        _ => return refuse(),
    };
    let sign = if is_negative { Some('-') } else { spec.sign.filter(|&sign| sign != '-') };
    let digits = if spec.thousands { group_thousands(&digits) } else { digits };
    Ok(spec.pad(&sign.map(String::from).unwrap_or_default(), &digits, if spec.zero { '=' } else { '>' }))
}

fn group_thousands(digits: &str) -> String {
    let whole = digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len());
    let mut grouped = String::new();
    for (at, digit) in digits.char_indices() {
        if at > 0 && at < whole && (whole - at) % 3 == 0 {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

impl Spec {
    fn read(written: &str) -> Option<Self> {
        let mut rest = written.chars().peekable();
        let fill = written.chars().nth(1).filter(|c| "<>^".contains(*c)).and_then(|_| rest.next());
        let align = rest.next_if(|c| "<>^".contains(*c));
        let sign = rest.next_if(|c| "+- ".contains(*c));
        let zero = rest.next_if_eq(&'0').is_some();
        let number = |rest: &mut std::iter::Peekable<std::str::Chars>| {
            std::iter::from_fn(|| rest.next_if(char::is_ascii_digit)).collect::<String>()
        };
        let width = format!("0{}", number(&mut rest)).parse().ok()?;
        let thousands = rest.next_if_eq(&',').is_some();
        let precision = match rest.next_if_eq(&'.') {
            Some(_) => Some(number(&mut rest).parse().ok().filter(|&places| places <= MAX_PRECISION)?),
            None => None,
        };
        let style = rest.next();
        let is_known =
            rest.next().is_none() && !(zero && thousands) && style.is_none_or(|c| "sdbxfe%".contains(c));
        is_known.then_some(Self { fill, align, sign, zero, width, thousands, precision, style })
    }

    fn pad(&self, sign: &str, body: &str, usual_align: char) -> String {
        let gap = self.width.saturating_sub(sign.len() + body.chars().count());
        let fill =
            |count: usize| self.fill.unwrap_or(if self.zero { '0' } else { ' ' }).to_string().repeat(count);
        match self.align.unwrap_or(usual_align) {
            '<' => format!("{sign}{body}{}", fill(gap)),
            '^' => format!("{}{sign}{body}{}", fill(gap / 2), fill(gap - gap / 2)),
            '=' => format!("{sign}{}{body}", fill(gap)),
            _ => format!("{}{sign}{body}", fill(gap)),
        }
    }
}
