//! Charts: series of points, and axes with round values along them.

use super::figure::Role;
use crate::base::ratio::{approximate, extent};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Places along x at which something happened, and what.
    pub events: Vec<(f64, String)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Axis {
    pub label: String,
    pub low: f64,
    pub high: f64,
    pub ticks: Ticks,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ticks {
    #[default]
    Any,
    Whole,
    Percent,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    pub name: String,
    pub role: Role,
    pub stroke: Stroke,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    /// A line with a marker at each point.
    Marked,
    Line,
    /// Markers on columns one unit wide, whose area is the sum of the values.
    Area,
    /// Markers alone. A later series covers an earlier one.
    Points,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub label: String,
    pub gate: Option<String>,
}

impl Chart {
    pub fn new(x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { x, y, series, events: vec![] }
    }

    /// On axes that hold every point, with a little to spare.
    pub fn around(x: &str, y: &str, series: Vec<Series>) -> Self {
        let axis = |label: &str, value: fn(&Point) -> f64| {
            let values = series.iter().flat_map(|series| &series.points).map(value);
            let (low, high) = extent(values);
            let margin = if high > low { (high - low) / 12.0 } else { 0.5 };
            Axis::new(label, low - margin, high + margin, Ticks::Any)
        };
        Self::new(axis(x, |point| point.x), axis(y, |point| point.y), series)
    }
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        role: Role,
        stroke: Stroke,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self { name: name.into(), role, stroke, points: points.into_iter().collect() }
    }
}

impl Axis {
    /// Round values along the axis with their labels, in at most about `most` steps.
    pub fn round_values(&self, most: usize) -> Vec<(f64, String)> {
        let rough = (self.high - self.low) / most as f64;
        let magnitude = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .map(|multiple| multiple * magnitude)
            .find(|&step| step >= rough * 0.999)
            .unwrap_or(rough);
        let step = if self.ticks == Ticks::Whole { step.max(1.0) } else { step };
        let first = (self.low / step - 1e-9).ceil();
        let values: Vec<f64> = (0..=most)
            .map(|index| (first + index as f64) * step)
            .filter(|&value| value <= self.high + step * 1e-9)
            .collect();
        let label = |value: f64| match self.ticks {
            Ticks::Percent => format!("{:.0}%", value.abs() * 100.0),
            _ if value.abs() >= 1e7 => format!("{value:.1e}"),
            _ => approximate(value),
        };
        (if values.len() < 2 { vec![self.low, self.high] } else { values })
            .into_iter()
            .map(|value| (value, label(value)))
            .collect()
    }

    pub fn new(label: impl Into<String>, low: f64, high: f64, ticks: Ticks) -> Self {
        Self { label: label.into(), low, high: if high > low { high } else { low + 1.0 }, ticks }
    }
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, label: String::new(), gate: None }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn after(self, id: &str) -> Self {
        Self { gate: Some(id.into()), ..self }
    }
}
