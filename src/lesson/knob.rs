//! What-if: things that a reader can change, each bound to a place in the exercise's file.

use crate::base::ratio::{self, Ratio};
use crate::notation::edit::{self, Edit};
use crate::notation::fault::KeyPath;
use crate::notation::matrix::Matrix;
use crate::notation::names::Names;

#[derive(Debug, Clone)]
pub struct Knob {
    pub label: String,
    pub path: KeyPath,
    pub control: Control,
    /// What else must be written for a change to take effect.
    pub companions: Vec<Edit>,
    /// Whether one key should step through its choices.
    pub is_convention: bool,
    /// Whether it shows only what the problem gives, and so can give no answer away.
    pub is_given: bool,
}

#[derive(Debug, Clone)]
pub enum Control {
    Number {
        value: Ratio,
        step: Ratio,
        range: Option<(Ratio, Ratio)>,
    },
    Choice {
        options: Vec<String>,
        chosen: usize,
    },
    Switch(bool),
    Order(Vec<String>),
    Grid(Matrix),
    /// One line. Emptied, it removes its key.
    Line(String),
    /// Several lines, such as code.
    Block(String),
}

impl Knob {
    pub fn new(label: impl Into<String>, path: KeyPath, control: Control) -> Self {
        Self { label: label.into(), path, control, companions: vec![], is_convention: false, is_given: false }
    }

    pub fn count(label: impl Into<String>, path: KeyPath, value: usize, low: usize, high: usize) -> Self {
        let range = Some((ratio::whole(low), ratio::whole(high)));
        Self::new(label, path, Control::Number { value: ratio::whole(value), step: ratio::whole(1), range })
    }

    /// A number that moves by `1 / steps_per_unit`.
    pub fn number(label: impl Into<String>, path: KeyPath, value: &Ratio, steps_per_unit: usize) -> Self {
        Self::new(
            label,
            path,
            Control::Number { value: value.clone(), step: ratio::share(1, steps_per_unit), range: None },
        )
    }

    pub fn rate(label: impl Into<String>, path: KeyPath, value: f64) -> Self {
        let value = ratio::share((value * 1e6).round() as usize, 1_000_000);
        let step = ratio::share(1, if value < ratio::share(1, 10) { 100 } else { 10 });
        Self::new(
            label,
            path,
            Control::Number { value, step, range: Some((ratio::whole(0), ratio::whole(1))) },
        )
    }

    pub fn choice(label: impl Into<String>, path: KeyPath, options: &[&str], chosen: &str) -> Self {
        let chosen = options.iter().position(|option| *option == chosen).unwrap_or(0);
        Self::new(
            label,
            path,
            Control::Choice { options: options.iter().map(ToString::to_string).collect(), chosen },
        )
    }

    /// A line for each entry of a table, and an empty one that adds an entry named after `prefix`.
    pub fn entries(noun: &str, table: &str, prefix: &str, entries: &[(String, String)]) -> Vec<Self> {
        let names = Names::new(entries.iter().map(|(name, _)| name));
        let fresh = (entries.len() + 1..)
            .map(|number| format!("{prefix}{number}"))
            .find(|name| names.find(name).is_none())
            .unwrap_or_default();
        let line = |label: String, name: &str, text: &str| {
            Self::new(label, crate::key![table, name], Control::Line(text.into()))
        };
        let existing = entries
            .iter()
            .map(|(name, text)| line(format!("{} {name}", crate::base::words::capitalise(noun)), name, text));
        existing.chain([line(format!("Add {noun} {fresh}"), &fresh, "")]).collect()
    }

    pub fn convention(self) -> Self {
        Self { is_convention: true, ..self }
    }

    pub fn given(self) -> Self {
        Self { is_given: true, ..self }
    }

    pub fn with(mut self, companions: impl IntoIterator<Item = Edit>) -> Self {
        self.companions.extend(companions);
        self
    }

    /// The edits that give this knob another setting.
    pub fn set(&self, setting: &Control) -> Vec<Edit> {
        let is_blank = |control: &Control| matches!(control, Control::Line(text) if text.trim().is_empty());
        if is_blank(setting) && is_blank(&self.control) {
            return vec![];
        }
        let value = match setting {
            Control::Number { value, .. } => Some(edit::number(&ratio::exact(value))),
            Control::Choice { options, chosen } => Some(options[*chosen].as_str().into()),
            Control::Switch(is_on) => Some((*is_on).into()),
            Control::Order(items) => Some(edit::sequence(items.iter().map(String::as_str))),
            Control::Grid(matrix) => Some(matrix.to_block().into()),
            Control::Line(text) if text.trim().is_empty() => None,
            Control::Line(text) | Control::Block(text) => Some(text.as_str().into()),
        };
        self.companions.iter().cloned().chain([Edit { path: self.path.clone(), value }]).collect()
    }
}

impl Control {
    /// The next setting up or down, for the controls that have one.
    pub fn turned(&self, upwards: bool) -> Option<Self> {
        match self {
            Self::Number { value, step, range } => {
                let moved = if upwards { value + step } else { value - step };
                let moved = range
                    .as_ref()
                    .map_or(moved.clone(), |(low, high)| moved.min(high.clone()).max(low.clone()));
                (moved != *value).then(|| Self::Number {
                    value: moved,
                    step: step.clone(),
                    range: range.clone(),
                })
            }
            Self::Choice { options, chosen } => {
                let chosen = (chosen + if upwards { 1 } else { options.len() - 1 }) % options.len();
                Some(Self::Choice { options: options.clone(), chosen })
            }
            Self::Switch(is_on) => Some(Self::Switch(!is_on)),
            _ => None,
        }
    }

    /// The setting in a few words.
    pub fn summary(&self) -> String {
        match self {
            Self::Number { value, .. } => ratio::exact(value),
            Self::Choice { options, chosen } => options[*chosen].clone(),
            Self::Switch(is_on) => if *is_on { "yes" } else { "no" }.into(),
            Self::Order(items) => items.join(" "),
            Self::Grid(matrix) => format!("{} × {}", matrix.rows.len(), matrix.columns.len()),
            Self::Line(text) => text.clone(),
            Self::Block(text) => crate::base::words::count(text.lines().count(), "line"),
        }
    }
}
