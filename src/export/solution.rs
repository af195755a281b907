//! The worked solution as blocks: a step for each stop of the lesson.

use super::document::{Block, Drawn, Passage, Section, task_name};
use super::figures::Facts;
use crate::lesson::figure::Figure;
use crate::lesson::handout::{Handout, Task};
use crate::lesson::{Lesson, Route, View, Visit};
use std::collections::HashMap;

impl Section {
    pub fn solutions(number: usize, lesson: &Lesson) -> Self {
        let handout = &Handout::outline(lesson);
        let mut section = Self::bare(number, handout);
        section.parts = handout.parts.iter().map(|part| Passage::of(handout, part, vec![])).collect();
        let route = Route::new(lesson);
        for (stop, step) in route.stops.iter().zip(steps(number, lesson, handout, &route)) {
            let blocks = match (&stop.visit, stop.part) {
                (_, Some(part)) => &mut section.parts[part].blocks,
                (Visit::Opening(_), _) => &mut section.opening,
                _ => &mut section.closing,
            };
            blocks.extend(step);
        }
        section
    }
}

/// The blocks of each stop. A question is a step of its own, so that a reader can try it first.
pub(super) fn steps(number: usize, lesson: &Lesson, handout: &Handout, route: &Route) -> Vec<Vec<Block>> {
    let views: Vec<View> = route.present_all(lesson).collect();
    let tasks: HashMap<&str, &Task> =
        handout.tasks().filter_map(|task| Some((task.id.as_deref()?, task))).collect();
    let (mut drawn, mut heading) = (Drawn::default(), "");
    let mut steps = vec![];
    for (at, (stop, view)) in route.stops.iter().zip(&views).enumerate() {
        let mut asking = Block::prose(&view.part_prompt);
        if let Some(id) = route.poses(at) {
            let task = tasks.get(id);
            asking.push(Block::Task {
                name: task.map(|task| task_name(number, task)).unwrap_or_default(),
                prompt: lesson.results[id].question.prompt.clone(),
                note: String::new(),
                options: task.map(|task| task.options.clone()).unwrap_or_default(),
            });
        }
        let mut blocks = vec![];
        // A question needs no heading, but the steps on the way to it do.
        if stop.asks().is_none() && at > 0 && !view.heading.is_empty() && view.heading != heading {
            blocks.push(Block::Heading(view.heading.clone()));
        }
        heading = &view.heading;
        if at == 0 || views[at - 1].lead != view.lead {
            blocks.extend(Block::prose(&view.lead));
        }
        let (lasting, passing): (Vec<Figure>, Vec<Figure>) = view
            .figures
            .iter()
            .cloned()
            .partition(|figure| is_finished(lesson, route, &views, at, figure) && drawn.is_fresh(figure));
        blocks.extend((!lasting.is_empty()).then_some(Block::Figures(lasting)));
        if !passing.is_empty() && !matches!(stop.visit, Visit::Prompt(_) | Visit::ModelAnswer(_)) {
            blocks.push(Block::Passing(vec![Block::Figures(passing)]));
        }
        blocks.extend(Block::prose(&view.working));
        if let Some(question) = stop.asks().map(|id| &lesson.results[id].question) {
            blocks.push(Block::Answer { label: question.label.clone(), text: question.shown.clone() });
        }
        if let Visit::ModelAnswer(part) = stop.visit {
            blocks.extend(Block::rubric(&lesson.parts[part]));
        }
        steps.push(
            [asking, blocks].into_iter().filter(|blocks| !blocks.is_empty()).map(Block::Step).collect(),
        );
    }
    steps
}

/// On paper a figure waits until its question is answered, and until the next has nothing to add to it.
fn is_finished(lesson: &Lesson, route: &Route, views: &[View], at: usize, figure: &Figure) -> bool {
    let stop = &route.stops[at];
    let (Some(id), Some(next)) = (&stop.question, route.stops.get(at + 1)) else { return true };
    if next.question == stop.question {
        // A figure of the working that the answer does not show again is drawn as it last stood.
        let mut later =
            (at + 1..views.len()).take_while(|&later| route.stops[later].question == stop.question);
        return !later.any(|later| views[later].figures.iter().any(|other| other.title == figure.title));
    }
    let (facts, is_detail) = (Facts::of(figure), lesson.results[id].question.is_detail);
    let goes_on = |other: &Figure| {
        !other.is_spare && other.title == figure.title && (is_detail || facts.are_within(&Facts::of(other)))
    };
    next.part != stop.part || next.question.is_none() || !views[at + 1].figures.iter().any(goes_on)
}
