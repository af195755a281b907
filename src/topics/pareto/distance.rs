//! An answer that is a crowding distance: an exact number, or infinity.

use super::Distance;
use crate::base::ratio::{self, exact, whole};
use crate::lesson::Value;
use crate::lesson::forms::{Form, Number, Real};
use num_traits::Signed;

pub struct Extended;

impl Form for Extended {
    type Answer = Distance;

    fn wanted(&self) -> String {
        "a number or a calculation, or inf for infinity".into()
    }

    fn read(&self, text: &str) -> Result<Distance, String> {
        Number::Any
            .read(text)
            .map(Some)
            .or_else(|why| if Real.read(text) == Ok(f64::INFINITY) { Ok(None) } else { Err(why) })
    }

    fn write(&self, answer: &Distance) -> String {
        answer.as_ref().map_or("inf".into(), exact)
    }

    fn show(&self, answer: &Distance) -> String {
        answer.as_ref().map_or("inf".into(), ratio::both)
    }

    fn value(&self, answer: &Distance) -> Value {
        answer.clone().map_or(Value::Real(f64::INFINITY), Value::Exact)
    }

    fn spoil(&self, answer: &Distance) -> Option<Distance> {
        Some(answer.as_ref().map_or(Some(whole(1)), |distance| Number::Any.spoil(distance)))
    }

    fn agrees(&self, text: &str, given: &Distance, target: &Distance) -> bool {
        given
            .as_ref()
            .zip(target.as_ref())
            .map_or(given == target, |(given, target)| Number::Any.agrees(text, given, target))
    }

    fn locate(&self, text: &str, given: &Distance, right: &Distance) -> String {
        match (given, right) {
            (Some(given), Some(right)) => Number::Any.locate(text, given, right),
            (None, _) => "Only a point that is first or last in its front gets infinity.".into(),
            _ => "Check that it has a neighbour on both sides, in its own front.".into(),
        }
    }

    fn admits(&self, given: &Distance, _: &Distance) -> bool {
        !given.as_ref().is_some_and(Signed::is_negative)
    }
}
