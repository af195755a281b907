//! Results, steps and marks as JSON.

use crate::lesson::{Lesson, Mark, Route, Stop, Value, View};
use indexmap::IndexMap;
use serde::Serialize;

#[derive(Serialize)]
pub struct Solution<'a> {
    kind: &'a str,
    title: &'a str,
    results: IndexMap<&'a str, &'a Value>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    omitted: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    model_answers: Vec<ModelAnswer<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Step>>,
}

#[derive(Serialize)]
struct ModelAnswer<'a> {
    part: &'a str,
    text: String,
}

#[derive(Serialize)]
struct Step {
    part: Option<String>,
    heading: String,
    text: String,
    result: Option<String>,
    figures: Vec<String>,
}

#[derive(Serialize)]
pub struct Marks<'a> {
    pub marks: &'a IndexMap<String, Mark>,
}

pub fn solution(lesson: &Lesson, with_steps: bool) -> Solution<'_> {
    let results = lesson
        .results
        .iter()
        .filter(|(_, entry)| entry.is_whole)
        .map(|(id, entry)| (id.as_str(), &entry.value));
    let answered = lesson.parts.iter().filter(|part| !part.why.is_empty());
    Solution {
        kind: lesson.kind,
        title: &lesson.title,
        results: results.collect(),
        omitted: &lesson.omissions,
        model_answers: answered
            .map(|part| ModelAnswer { part: &part.label, text: part.why.to_string() })
            .collect(),
        steps: with_steps.then(|| steps(lesson)),
    }
}

fn steps(lesson: &Lesson) -> Vec<Step> {
    let route = Route::new(lesson);
    let step = |(stop, view): (&Stop, View)| {
        let prose = [view.part_prompt, view.lead, view.working].into_iter().filter(|prose| !prose.is_empty());
        Step {
            part: stop.part.map(|part| lesson.parts[part].label.clone()).filter(|label| !label.is_empty()),
            heading: view.heading,
            text: crate::base::words::join(prose, "\n"),
            result: stop.result().map(Into::into),
            figures: view.figures.iter().map(super::text::figures::titled).collect(),
        }
    };
    route.stops.iter().zip(route.present_all(lesson)).map(step).collect()
}
