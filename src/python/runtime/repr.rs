//! `repr` and `str`.

use super::arithmetic::charge_product;
use super::dict::{Dict, Entry, Flavour, Part};
use super::exception::{Class, Fallible, raise};
use super::heap::Contents;
use super::machine::Machine;
use super::meter;
use super::object::Object;
use super::value::Value;
use std::fmt::Write;

/// CPython refuses to convert longer integers to or from text.
pub const MAX_DIGITS: usize = 4300;
const MAX_DEPTH: usize = 1000;

pub fn repr(m: &mut Machine, value: &Value) -> Fallible<String> {
    let mut writer = Writer { out: String::new(), open: vec![], machine: Some(m), preview: None };
    writer.value(value)?;
    Ok(writer.out)
}

/// The `repr` for people to read, cut short after `limit` characters. An instance shows its
/// fields, unless it has a `__repr__` and there is a machine to run it.
pub fn preview(machine: Option<&mut Machine>, value: &Value, limit: usize) -> String {
    let mut writer = Writer { out: String::new(), open: vec![], machine, preview: Some(limit) };
    let is_whole = writer.value(value).is_ok() && writer.out.chars().nth(limit).is_none();
    if is_whole { writer.out } else { writer.out.chars().take(limit).chain(['…']).collect() }
}

pub fn str(m: &mut Machine, value: &Value) -> Fallible<String> {
    match value {
        Value::Int(number) => Ok(number.to_string()),
        Value::Str(text) => meter::reserve(text.string.len()).map(|()| text.string.clone()),
        Value::Object(object) => {
            if let Some(text) = m.special("__str__", std::slice::from_ref(value))? {
                return text.str().map(String::from);
            }
            let (error, arguments) = (object.read().error, object.read().field("args"));
            let (Some(error), Some(all @ Value::Tuple(arguments))) = (error, &arguments) else {
                return repr(m, value);
            };
            match &arguments.read()[..] {
                [] => Ok(String::new()),
                [only] if error == Class::KeyError => repr(m, only),
                [only] => m.nested(|m| str(m, only)),
                _ => repr(m, all),
            }
        }
        _ => repr(m, value),
    }
}

pub fn float(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let is_plain = value == 0.0 || (1e-4..1e16).contains(&value.abs());
    if is_plain && value.fract() == 0.0 {
        return format!("{value:.1}");
    }
    let shortest = if is_plain { value.to_string() } else { format!("{value:e}") };
    let places = shortest.split(['.', 'e']).nth(1).map_or(0, str::len);
    // Of two that are as short and as near, Rust takes the higher and Python the even one.
    let even = || if is_plain { format!("{value:.places$}") } else { format!("{value:.places$e}") };
    python_exponent(
        &(shortest.len() > 16).then(even).filter(|even| even.parse() == Ok(value)).unwrap_or(shortest),
    )
}

/// Rust's `1e-7` as Python's `1e-07`.
pub fn python_exponent(written: &str) -> String {
    match written.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => written.into(),
    }
}

struct Writer<'m, 't> {
    out: String,
    /// The containers being written, so that one inside itself shows as `[...]`.
    open: Vec<Option<*const ()>>,
    machine: Option<&'m mut Machine<'t>>,
    preview: Option<usize>,
}

impl Writer<'_, '_> {
    fn value(&mut self, value: &Value) -> Fallible<()> {
        match self.preview {
            Some(limit) if self.out.len() > limit * 4 => return raise(Class::MemoryError, ""),
            Some(_) => {}
            None => meter::spend(1).and_then(|()| meter::fit(self.out.len()))?,
        }
        meter::toll(if matches!(value, Value::Float(_)) { meter::FLOAT_AS_TEXT } else { meter::NEW_OBJECT });
        let written = match value {
            Value::None | Value::Unbound => "None".into(),
            Value::NotImplemented => "NotImplemented".into(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::Int(number) => number.to_string(),
            Value::Big(big) => self.big(&big.0)?,
            Value::Float(number) => float(*number),
            Value::Str(text) => self.quoted(&text.string)?,
            Value::Range(range) if range.step == 1 => format!("range({}, {})", range.start, range.stop),
            Value::Range(range) => format!("range({}, {}, {})", range.start, range.stop, range.step),
            Value::Iterator(_) | Value::Callable(_) => format!("<{} object>", value.type_name()),
            Value::Function(function) => format!("<function {}>", function.code.name),
            Value::Builtin(builtin) if builtin.is_type() => {
                format!("<class '{}'>", builtin.path().trim_start_matches('.'))
            }
            Value::Builtin(builtin) => format!("<built-in function {}>", builtin.name()),
            Value::Math(function) => format!("<built-in function {}>", function.name()),
            Value::Class(class) => format!("<class '{}'>", class.name()),
            Value::Type(class) => format!("<class '__main__.{}'>", class.name),
            Value::Shared(variable) => return self.value(&variable.read()),
            _ => return self.container(value),
        };
        self.out.push_str(&written);
        Ok(())
    }

    fn container(&mut self, value: &Value) -> Fallible<()> {
        if self.open.len() == MAX_DEPTH {
            return raise(
                Class::RecursionError,
                "maximum recursion depth exceeded while getting the repr of an object",
            );
        }
        if value.address().is_some() && self.open.contains(&value.address()) {
            self.out.push_str(match value {
                Value::Tuple(_) => "(...)",
                Value::Dict(_) => "{...}",
                Value::Object(_) => "...",
                _ => "[...]",
            });
            return Ok(());
        }
        if self.preview.is_none() {
            // A set can have far more slots than items.
            let table = if let Value::Set(set) | Value::Frozen(set) = value { set.read().bytes() } else { 0 };
            meter::scan(table + size_of_val(&self.open[..]))?;
        }
        self.open.push(value.address());
        stacker::maybe_grow(128 << 10, 1 << 20, || self.contents(value))?;
        self.open.pop();
        Ok(())
    }

    fn contents(&mut self, value: &Value) -> Fallible<()> {
        let name = value.type_name();
        match value {
            Value::List(items) => self.list("[", items.read().iter(), "]", Self::value),
            Value::Tuple(items) => match value.class().and_then(|class| class.record.as_ref()) {
                Some(fields) => self.fields(
                    &format!("{name}("),
                    fields.iter().map(|name| &**name).zip(items.read().iter()),
                    ")",
                ),
                None => self.list(
                    "(",
                    items.read().iter(),
                    if value.length() == Some(1) { ",)" } else { ")" },
                    Self::value,
                ),
            },
            Value::Set(_) | Value::Frozen(_) if value.length() == Some(0) => {
                self.list(name, [].iter(), "()", Self::value)
            }
            Value::Set(set) => self.list("{", set.read().items(), "}", Self::value),
            Value::Frozen(set) => self.list("frozenset({", set.read().items(), "})", Self::value),
            Value::Deque(deque) => {
                let close = deque.read().most.map_or("])".into(), |most| format!("], maxlen={most})"));
                self.list("deque([", deque.read().items.iter(), &close, Self::value)
            }
            Value::Dict(dict) => self.dict(name, &dict.read()),
            Value::View(part, dict) => {
                let prefix = if matches!(dict.read().flavour, Flavour::Ordered) { "o" } else { "" };
                self.view(&format!("{prefix}{name}"), *part, &dict.read())
            }
            Value::Object(object) => {
                let own = self.machine.as_mut().map(|m| m.special("__repr__", std::slice::from_ref(value)));
                match own.transpose()?.flatten() {
                    Some(text) => text.str().map(|text| self.out.push_str(text)),
                    None => self.object(name, &object.read().clone()),
                }
            }
            _ => Ok(()),
        }
    }

    fn dict(&mut self, name: &str, dict: &Dict) -> Fallible<()> {
        let mut entries: Vec<&Entry> = dict.entries().collect();
        let (open, close) = match &dict.flavour {
            Flavour::Plain => ("{", "}"),
            Flavour::Counter | Flavour::Ordered if entries.is_empty() => (name, "()"),
            Flavour::Ordered => return self.view(name, Part::Items, dict),
            Flavour::Default(factory) => {
                self.list("defaultdict(", [factory].into_iter(), ", ", Self::value)?;
                ("{", "})")
            }
            Flavour::Counter => {
                let count = |entry: &Entry| entry.value.float().unwrap_or(0.0);
                entries.sort_by(|a, b| count(b).total_cmp(&count(a)));
                ("Counter({", "})")
            }
        };
        self.list(open, entries.into_iter(), close, |this, entry| {
            this.list("", [&entry.key].into_iter(), ": ", Self::value)?;
            this.value(&entry.value)
        })
    }

    fn view(&mut self, name: &str, part: Part, dict: &Dict) -> Fallible<()> {
        self.list(&format!("{name}(["), dict.entries(), "])", |this, entry| this.value(&part.of(entry)))
    }

    fn object(&mut self, name: &str, object: &Object) -> Fallible<()> {
        match (object.error, object.field("args")) {
            (Some(_), Some(Value::Tuple(arguments))) => {
                self.list(&format!("{name}("), arguments.read().iter(), ")", Self::value)
            }
            _ if self.preview.is_some() && !object.fields.is_empty() => self.fields(
                &format!("<{name} "),
                object.fields.iter().map(|(name, value)| (&**name, value)),
                ">",
            ),
            _ => self.list(&format!("<{name}"), [].iter(), " object>", Self::value),
        }
    }

    fn fields<'v>(
        &mut self,
        open: &str,
        fields: impl Iterator<Item = (&'v str, &'v Value)>,
        close: &str,
    ) -> Fallible<()> {
        self.list(open, fields, close, |this, (name, value)| {
            this.list(&format!("{name}="), [value].into_iter(), "", Self::value)
        })
    }

    fn list<T>(
        &mut self,
        open: &str,
        items: impl Iterator<Item = T>,
        close: &str,
        write: impl Fn(&mut Self, T) -> Fallible<()>,
    ) -> Fallible<()> {
        if self.preview.is_none() {
            meter::scan(open.len())?;
        }
        self.out.push_str(open);
        for (position, item) in items.enumerate() {
            self.out.push_str(if position == 0 { "" } else { ", " });
            write(self, item)?;
        }
        self.out.push_str(close);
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
