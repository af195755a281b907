//! A mock exam on screen: choosing its topics, sitting it, and going through its marks.

mod marks;
mod paper;
mod planner;

pub use marks::Marks;
pub use paper::Paper;
pub use planner::Planner;

use crate::base::ratio::{self, Ratio};
use crate::lesson::handout::Task;
use crate::progress::exam::Script;

/// `2`, or `1.33` where a part's marks do not divide.
fn rounded(marks: &Ratio) -> String {
    ((ratio::float(marks) * 100.0).round() / 100.0).to_string()
}

fn worth(marks: &Ratio) -> String {
    format!("{} {}", rounded(marks), if *marks == ratio::whole(1) { "mark" } else { "marks" })
}

/// A few words for a task that has been marked.
fn label(script: &Script, part: usize, task: &Task) -> String {
    let result = task.id.as_ref().and_then(|id| script.lesson.results.get(id));
    let written = || format!("Part {}, in words", script.handout.parts[part].label);
    result.map_or_else(written, |entry| entry.question.label.clone())
}
