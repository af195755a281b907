//! `repr` and `str`.

use super::arithmetic::charge_product;
use super::exception::{Class, Fallible, raise};
use super::meter;
use super::value::{Items, Value};
use std::fmt::Write;
use std::rc::Rc;

/// CPython refuses to convert longer integers to or from text.
pub const MAX_DIGITS: usize = 4300;
const MAX_DEPTH: usize = 1000;

pub fn repr(value: &Value) -> Fallible<String> {
    let mut writer = Writer { out: String::new(), open: vec![], preview: None };
    writer.value(value)?;
    Ok(writer.out)
}

/// The `repr`, cut short after `limit` characters. It costs the program nothing.
pub fn preview(value: &Value, limit: usize) -> String {
    let mut writer = Writer { out: String::new(), open: vec![], preview: Some(limit) };
    let is_whole = writer.value(value).is_ok() && writer.out.chars().nth(limit).is_none();
    if is_whole { writer.out } else { writer.out.chars().take(limit).chain(['…']).collect() }
}

pub fn str(value: &Value) -> Fallible<String> {
    match value {
        Value::Str(text) => meter::reserve(text.string.len()).map(|()| text.string.clone()),
        Value::Exception(exception) => match &exception.arguments {
            Value::Tuple(arguments) if arguments.read().len() <= 1 => match arguments.read().first() {
                None => Ok(String::new()),
                Some(only @ Value::Exception(_)) => stacker::maybe_grow(64 * 1024, 1 << 20, || str(only)),
                Some(only) if exception.class == Class::KeyError => repr(only),
                Some(only) => str(only),
            },
            arguments => repr(arguments),
        },
        _ => repr(value),
    }
}

fn float(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    if value == 0.0 || (1e-4..1e16).contains(&value.abs()) {
        return if value.fract() == 0.0 { format!("{value:.1}") } else { value.to_string() };
    }
    python_exponent(&format!("{value:e}"))
}

/// Rust's `1e-7` as Python's `1e-07`.
pub fn python_exponent(written: &str) -> String {
    match written.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => written.into(),
    }
}

struct Writer {
    out: String,
    /// The lists being written, so that one inside itself shows as `[...]`.
    open: Vec<*const Items>,
    preview: Option<usize>,
}

impl Writer {
    fn value(&mut self, value: &Value) -> Fallible<()> {
        match self.preview {
            Some(limit) if self.out.len() > limit * 4 => return raise(Class::MemoryError, ""),
            Some(_) => {}
            None => meter::spend(1)?,
        }
        let written = match value {
            Value::None | Value::Unbound => "None".into(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::Int(number) => number.to_string(),
            Value::Big(big) => self.big(&big.0)?,
            Value::Float(number) => float(*number),
            Value::Str(text) => self.quoted(&text.string)?,
            Value::List(items) => return self.items(items, "[", "]"),
            Value::Tuple(items) if items.read().len() == 1 => return self.items(items, "(", ",)"),
            Value::Tuple(items) => return self.items(items, "(", ")"),
            Value::Range(range) if range.step == 1 => format!("range({}, {})", range.start, range.stop),
            Value::Range(range) => format!("range({}, {}, {})", range.start, range.stop, range.step),
            Value::Iterator(_) => format!("<{} object>", value.type_name()),
            Value::Function(function) => format!("<function {}>", function.code.name),
            Value::Builtin(builtin) if builtin.is_type() => format!("<class '{}'>", builtin.name()),
            Value::Builtin(builtin) => format!("<built-in function {}>", builtin.name()),
            Value::Math(function) => format!("<built-in function {}>", function.name()),
            Value::Class(class) => format!("<class '{}'>", class.name()),
            Value::Exception(exception) => {
                self.out.push_str(exception.class.name());
                let Value::Tuple(arguments) = &exception.arguments else { return Ok(()) };
                return self.items(arguments, "(", ")");
            }
        };
        self.out.push_str(&written);
        Ok(())
    }

    fn big(&self, number: &num_bigint::BigInt) -> Fallible<String> {
        if let Some(limit) = self.preview {
            // Digits that would be cut off are not worth the quadratic conversion.
            let is_long = number.bits() > (limit as u64 * 4).max(4096);
            return Ok(if is_long { format!("<int of {} bits>", number.bits()) } else { number.to_string() });
        }
        if number.bits() <= 4 * MAX_DIGITS as u64 {
            charge_product(number.bits(), number.bits())?;
            let digits = number.to_string();
            if digits.trim_start_matches('-').len() <= MAX_DIGITS {
                return Ok(digits);
            }
        }
        raise(
            Class::ValueError,
            format!("Exceeds the limit ({MAX_DIGITS} digits) for integer string conversion"),
        )
    }

    fn items(&mut self, items: &Rc<Items>, open: &str, close: &str) -> Fallible<()> {
        if self.open.len() == MAX_DEPTH {
            return raise(
                Class::RecursionError,
                "maximum recursion depth exceeded while getting the repr of an object",
            );
        }
        self.out.push_str(open);
        if self.open.contains(&Rc::as_ptr(items)) {
            self.out.push_str("...");
            self.out.push_str(close.trim_start_matches(','));
            return Ok(());
        }
        self.open.push(Rc::as_ptr(items));
        for (position, value) in items.read().iter().enumerate() {
            self.out.push_str(if position == 0 { "" } else { ", " });
            stacker::maybe_grow(64 * 1024, 1 << 20, || self.value(value))?;
        }
        self.open.pop();
        self.out.push_str(close);
        Ok(())
    }

    fn quoted(&self, text: &str) -> Fallible<String> {
        if self.preview.is_none() {
            meter::spend(text.len() as u64 / 8)?;
        }
        let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
        let mut out = String::from(quote);
        for character in text.chars().take(self.preview.map_or(usize::MAX, |limit| limit + 1)) {
            let code = u32::from(character);
            let _ = match character {
                '\n' => write!(out, "\\n"),
                '\r' => write!(out, "\\r"),
                '\t' => write!(out, "\\t"),
                _ if character == quote || character == '\\' => write!(out, "\\{character}"),
                _ if is_printable(character) => write!(out, "{character}"),
                _ if code <= 0xff => write!(out, "\\x{code:02x}"),
                _ if code <= 0xffff => write!(out, "\\u{code:04x}"),
                _ => write!(out, "\\U{code:08x}"),
            };
        }
        out.push(quote);
        Ok(out)
    }
}

/// Rust escapes the same characters as Python, apart from combining marks that open a string.
fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    format!("a{character}").escape_debug().nth(1) == Some(character)
}
