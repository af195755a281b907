//! The modules that can be imported, and what each holds.

use super::Builtin;
use super::math::Math;
use crate::python::tree::Constant;
use std::f64::consts;

const MODULES: [&str; 9] =
    ["bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "string", "sys"];
const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const DIGITS: &str = "0123456789";

pub fn named(name: &str) -> Option<&'static str> {
    MODULES.into_iter().find(|known| *known == name)
}

pub fn members(module: &'static str) -> impl Iterator<Item = (&'static str, Constant)> {
    let own = Builtin::ALL
        .iter()
        .filter(move |builtin| builtin.path().split_once('.').is_some_and(|(home, _)| home == module));
    own.map(|builtin| (builtin.name(), Constant::Builtin(*builtin))).chain(others(module))
}

fn others(module: &str) -> Vec<(&'static str, Constant)> {
    match module {
        "math" => {
            let numbers = [
                ("pi", consts::PI),
                ("e", consts::E),
                ("tau", consts::TAU),
                ("inf", f64::INFINITY),
                ("nan", f64::NAN),
            ];
            let functions = Math::ALL.iter().map(|function| (function.name(), Constant::Math(*function)));
            functions.chain(numbers.map(|(name, number)| (name, Constant::Float(number)))).collect()
        }
        "string" => [
            ("ascii_lowercase", LOWER.into()),
            ("ascii_uppercase", LOWER.to_uppercase()),
            ("ascii_letters", format!("{LOWER}{}", LOWER.to_uppercase())),
            ("digits", DIGITS.into()),
            ("hexdigits", format!("{DIGITS}abcdefABCDEF")),
            ("octdigits", DIGITS[..8].into()),
            ("punctuation", ('!'..='~').filter(char::is_ascii_punctuation).collect()),
            ("whitespace", " \t\n\r\x0b\x0c".into()),
        ]
        .map(|(name, text)| (name, Constant::Str(text)))
        .into(),
        "sys" => vec![("maxsize", Constant::Int(i64::MAX.into()))],
        _ => vec![],
    }
}
