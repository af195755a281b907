//! Filling in a string with `%` or with `str.format`.

use super::call::Keywords;
use super::dict::missing;
use super::exception::{Class, Fallible, raise, type_error, unsupported, value_error};
use super::format::{Spec, format, read_count};
use super::machine::Machine;
use super::meter::Held;
use super::value::Value;
use super::{meter, repr, subscript};
use crate::python::library::Builtin;

pub fn percent(m: &mut Machine, template: &str, given: &Value) -> Fallible<String> {
    meter::spell(template.len())?;
    let mut values =
        if let Value::Tuple(items) = given { items.snapshot()? } else { vec![given.clone()] }.into_iter();
    let (mut rest, mut out) = (template.chars().peekable(), String::new());
    while let Some(character) = rest.next() {
        if character != '%' || rest.next_if_eq(&'%').is_some() {
            out.push(character);
            continue;
        }
        if rest.next_if_eq(&'(').is_some() {
            if !matches!(given, Value::Dict(_)) {
                return type_error("format requires a mapping");
            }
            let key: String = rest.by_ref().take_while(|c| *c != ')').collect();
            values = vec![subscript::item(m, given, &Value::text(key))?].into_iter();
        }
        let flags: String = std::iter::from_fn(|| rest.next_if(|c| "-+ #0".contains(*c))).collect();
        let spec = Spec {
            align: flags.contains('-').then_some('<'),
            sign: ['+', ' '].into_iter().find(|sign| flags.contains(*sign)),
            has_prefix: flags.contains('#'),
            zero: flags.contains('0') && !flags.contains('-'),
            width: read_count(&mut rest).unwrap_or(0),
            precision: rest.next_if_eq(&'.').map(|_| read_count(&mut rest).unwrap_or(0)),
            style: rest.next(),
            ..Spec::default()
        };
        if spec.style.is_none() {
            return value_error("incomplete format");
        }
        let Some(value) = values.next() else { return type_error("not enough arguments for format string") };
        let _held = Held::bytes(out.len());
        out += &convert(m, spec, value)?;
        meter::spend(1)?;
    }
    // Whatever can be subscripted might be a mapping, which need not be used.
    let may_be_mapping = matches!(given, Value::Dict(_) | Value::List(_) | Value::Range(_));
    if values.next().is_some() && !may_be_mapping {
        return type_error("not all arguments converted during string formatting");
    }
    Ok(out)
}

fn convert(m: &mut Machine, spec: Spec, value: Value) -> Fallible<String> {
    let style = spec.style.unwrap_or_default();
    let text = match (style, &value) {
        ('s', _) => repr::str(m, &value)?,
        ('r', _) => repr::repr(m, &value)?,
        ('c', Value::Str(text)) if text.characters == 1 => text.string.clone(),
        ('c', _) => m.call(&Value::Builtin(Builtin::Chr), &[value])?.str()?.into(),
        ('d' | 'i' | 'u' | 'o' | 'x' | 'X', _) if spec.precision.is_some() => {
            return unsupported("a precision for an integer in `%`");
        }
        ('d' | 'i' | 'u', _) if value.is_number() => {
            let whole = m.call(&Value::Builtin(Builtin::Int), &[value])?;
            return Spec { style: Some('d'), ..spec }.apply(m, &whole);
        }
        ('d' | 'i' | 'u', _) => {
            return type_error(format!(
                "%{style} format: a real number is required, not {}",
                value.type_name()
            ));
        }
        ('o' | 'x' | 'X', _) => return spec.apply(m, &Value::big(value.integer()?)),
        ('f' | 'F' | 'e' | 'E' | 'g' | 'G', _) => return spec.apply(m, &Value::Float(value.float()?)),
        ('a' | '*' | 'l' | 'h' | 'L', _) => return unsupported(format!("`%{style}`")),
        _ => return value_error(format!("unsupported format character '{style}'")),
    };
    let end = spec.precision.filter(|_| style != 'c').and_then(|most| text.char_indices().nth(most));
    Spec { zero: false, ..spec }.pad("", &text[..end.map_or(text.len(), |(at, _)| at)], '>')
}

/// The arguments of `str.format`, and how the fields have named them so far.
pub struct Fields<'a> {
    pub positional: &'a [Value],
    pub named: Keywords,
    pub next: usize,
    pub is_numbered: bool,
}

impl Fields<'_> {
    pub fn fill(&mut self, m: &mut Machine, template: &str, depth: usize) -> Fallible<String> {
        let (mut rest, mut out) = (template.chars().peekable(), String::new());
        while let Some(character) = rest.next() {
            if !matches!(character, '{' | '}') || rest.next_if_eq(&character).is_some() {
                out.push(character);
                continue;
            }
            let mut open = 1;
            let is_inside = |c: &char| {
                open += i32::from(*c == '{') - i32::from(*c == '}');
                open > 0
            };
            let field: String = rest.by_ref().take_while(is_inside).collect();
            if character == '}' || open > 0 || depth > 1 {
                return value_error("unmatched brace in format string");
            }
            let _held = Held::bytes(out.len());
            meter::fit(0)?;
            out += &self.field(m, &field, depth)?;
        }
        Ok(out)
    }

    fn field(&mut self, m: &mut Machine, field: &str, depth: usize) -> Fallible<String> {
        let (head, spec) = field.split_once(':').unwrap_or((field, ""));
        let (name, conversion) =
            head.split_once('!').map_or((head, None), |(name, conversion)| (name, Some(conversion)));
        if name.contains(['.', '[', '{']) {
            return unsupported(format!("the field `{{{name}}}` in `format`"));
        }
        meter::spend(1)?;
        let value = self.argument(name)?;
        let value = match conversion {
            None => value,
            Some("r") => Value::text(repr::repr(m, &value)?),
            Some("s") => Value::text(repr::str(m, &value)?),
            Some(other) => return unsupported(format!("`!{other}` in `format`")),
        };
        let spec = self.fill(m, spec, depth + 1)?;
        format(m, &value, &spec)
    }

    fn argument(&mut self, name: &str) -> Fallible<Value> {
        let position = match name.parse::<usize>() {
            Ok(position) => {
                self.is_numbered = true;
                position
            }
            Err(_) if name.is_empty() => {
                self.next += 1;
                self.next - 1
            }
            Err(_) => {
                meter::spend(self.named.len() as u64 / 16)?;
                let found = self.named.iter().find(|(known, _)| &**known == name);
                return found.map_or_else(|| missing(&Value::text(name)), |(_, value)| Ok(value.clone()));
            }
        };
        if self.is_numbered && self.next > 0 {
            return value_error("cannot mix automatic and manual field numbering");
        }
        self.positional
            .get(position)
            .cloned()
            .map_or_else(|| raise(Class::IndexError, "Replacement index out of range"), Ok)
    }
}
