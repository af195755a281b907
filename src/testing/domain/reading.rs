//! Inputs as people type them.

use super::{Argument, Domain, Sort};
use crate::base::words::{count, join};
use crate::notation::call::split_outside_brackets;

impl Domain {
    /// Reads `1, 2`, `1 2`, `[1, 2]`, `f(1, 2)` or `y = 2, x = 1`. Ranges are left to [`Self::check`].
    pub fn read(&self, text: &str) -> Result<Vec<Argument>, String> {
        let text = text.replace(['−', '–'], "-").replace(char::is_whitespace, " ");
        let text = text.trim_start().trim_end_matches([' ', ',', ';', '.']);
        let text = match text.find('(').map(|at| text.split_at(at)) {
            Some((name, arguments)) if name.trim_end().eq_ignore_ascii_case(&self.function) => arguments,
            _ => text,
        };
        match (self.read_bare(text), unbracketed(text)) {
            (Err(_), Some(inner)) => self.read_bare(inner),
            (read, _) => read,
        }
    }

    fn read_bare(&self, text: &str) -> Result<Vec<Argument>, String> {
        let text = join(text.split(['=', ':']).map(str::trim), "=").replace("==", "=");
        let text = [" and ", "∧", "&&", ";"].iter().fold(text, |text, between| text.replace(between, " "));
        let (written, names) = (items(&text), || join(self.variables.iter().map(|it| &it.name), ", "));
        if written.len() != self.variables.len() {
            let wanted = count(self.variables.len(), "argument");
            return Err(format!("{}({}) takes {wanted}, not {}", self.function, names(), written.len()));
        }
        let mut input = vec![None; written.len()];
        for (position, item) in written.into_iter().enumerate() {
            let (at, value) = match item.split_once('=') {
                Some((name, value)) => {
                    let own = || self.variables.iter().map(|variable| &variable.name);
                    let at = own()
                        .position(|own| own == name)
                        .or(own().position(|own| own.eq_ignore_ascii_case(name)));
                    (at.ok_or_else(|| format!("`{name}` is not one of the parameters {}", names()))?, value)
                }
                None => (position, item),
            };
            let variable = &self.variables[at];
            let argument = match (variable.sort, Argument::read(value)) {
                (_, Some(argument @ Argument::None))
                | (Sort::Int(_), Some(argument @ Argument::Int(_)))
                | (Sort::Bool, Some(argument @ Argument::Bool(_)))
                | (Sort::List { .. }, Some(argument @ Argument::List(_))) => argument,
                (Sort::Bool, Some(Argument::Int(bit @ (0 | 1)))) => Argument::Bool(bit == 1),
                _ => return Err(format!("{} must be {}, not `{value}`", variable.name, variable.describe())),
            };
            if input[at].replace(argument).is_some() {
                return Err(format!("{} is given twice", variable.name));
            }
        }
        Ok(input.into_iter().flatten().collect())
    }

    /// Reads inputs that are each in brackets, or separated by `;` or line ends.
    pub fn read_several(&self, text: &str) -> Result<Vec<Vec<Argument>>, String> {
        let each = |parts: Vec<&str>| parts.iter().map(|part| self.read(part)).collect::<Result<Vec<_>, _>>();
        let mut lines = split_outside_brackets(text, &[";", "\n"]);
        lines.retain(|line| !line.trim().is_empty());
        each(lines).or_else(|why| {
            let spellings = [unbracketed(text.trim()), Some(text)].into_iter().flatten();
            spellings.map(items).find_map(|parts| each(parts).ok()).ok_or(why)
        })
    }
}

impl Argument {
    /// A Python literal, with TOML's and JSON's spellings too.
    pub fn read(text: &str) -> Option<Self> {
        let number = |text: &str| text.replace('_', "").parse::<i64>().ok();
        match text.trim().to_lowercase().as_str() {
            "none" | "null" => Some(Self::None),
            "true" | "t" => Some(Self::Bool(true)),
            "false" | "f" => Some(Self::Bool(false)),
            list if list.starts_with('[') => {
                items(unbracketed(list)?).into_iter().map(number).collect::<Option<_>>().map(Self::List)
            }
            other => number(other).map(Self::Int),
        }
    }
}

fn items(text: &str) -> Vec<&str> {
    let parts = split_outside_brackets(text, &[",", " ", "\t", "\n", "\u{a0}"]);
    parts.into_iter().filter(|part| !part.is_empty()).collect()
}

/// What is inside the one pair of brackets around the whole text.
fn unbracketed(text: &str) -> Option<&str> {
    let inside = |(open, close): (char, char)| text.strip_prefix(open)?.strip_suffix(close);
    [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find_map(inside).filter(|_| items(text).len() == 1)
}
