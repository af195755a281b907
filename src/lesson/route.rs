//! The order in which a lesson's steps are visited, and what each visit shows.

use super::{Known, Lesson, Part, Prose, Step, View};
use std::collections::HashSet;

pub struct Route {
    pub stops: Vec<Stop>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stop {
    pub visit: Visit,
    pub part: Option<usize>,
    /// The question that this stop asks or leads up to.
    pub question: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Visit {
    Opening(usize),
    /// One of the small steps towards a result.
    Working(String, usize),
    Result(String),
    /// A part that is answered in words.
    Prompt(usize),
    /// A part's model answer and rubric.
    ModelAnswer(usize),
    Closing(usize),
}

impl Stop {
    /// The result that this stop gives, whether or not it is a question.
    pub fn result(&self) -> Option<&str> {
        if let Visit::Result(id) = &self.visit { Some(id) } else { None }
    }

    /// The result id, if this is the stop that asks for it.
    pub fn asks(&self) -> Option<&str> {
        self.question.as_deref().filter(|question| matches!(&self.visit, Visit::Result(id) if id == question))
    }
}

impl Route {
    /// Before each question comes its working, with that of any result that it needs and that
    /// is not a question itself.
    pub fn new(lesson: &Lesson) -> Self {
        let outside = |visit| Stop { visit, part: None, question: None };
        let mut stops: Vec<Stop> = (0..lesson.opening.len()).map(Visit::Opening).map(outside).collect();
        let (asked, mut seen): (HashSet<&str>, _) = (lesson.asked().collect(), HashSet::new());
        for (index, part) in lesson.parts.iter().enumerate() {
            let mut add = |visit, question: Option<&String>| {
                stops.push(Stop { visit, part: Some(index), question: question.cloned() })
            };
            if part.asks.is_empty() && !part.prompt.is_empty() {
                add(Visit::Prompt(index), None);
            }
            for question in &part.asks {
                let needed =
                    lesson.new_sources(question, &mut seen).into_iter().filter(|id| !asked.contains(id));
                for id in needed.chain([question.as_str()]) {
                    let entry = &lesson.results[id];
                    (0..entry.working.len())
                        .for_each(|step| add(Visit::Working(id.into(), step), Some(question)));
                    if id == question || (entry.explanation.is_some() && !entry.is_routine) {
                        add(Visit::Result(id.into()), Some(question));
                    }
                }
            }
            if part.ends_with_model_answer() {
                add(Visit::ModelAnswer(index), None);
            }
        }
        stops.extend((0..lesson.closing.len()).map(Visit::Closing).map(outside));
        Self { stops }
    }

    /// The stop as a lecturer shows it: everything up to here is known.
    pub fn present(&self, lesson: &Lesson, at: usize) -> View {
        self.presented(lesson, at, &self.known_at(lesson, at))
    }

    /// The same for every stop in turn.
    pub fn present_all(&self, lesson: &Lesson) -> impl Iterator<Item = View> {
        let mut known = Known::new(lesson, [], None);
        self.stops.iter().enumerate().map(move |(at, stop)| {
            stop.result().into_iter().for_each(|id| known.reach(lesson, id));
            // A question that builds on a later one shows that one too, but only at its own stop.
            if stop.asks().is_some() && !known.is_closed() {
                return self.present(lesson, at);
            }
            self.presented(lesson, at, &known)
        })
    }

    fn known_at(&self, lesson: &Lesson, at: usize) -> Known {
        let reached = self.stops[..=at].iter().filter_map(Stop::result);
        let needed = self.stops[at].asks().map(|id| lesson.sources(id)).unwrap_or_default();
        Known::new(lesson, reached.chain(needed), None)
    }

    fn presented(&self, lesson: &Lesson, at: usize, known: &Known) -> View {
        let is_choice = self.stops[at].asks().is_some_and(|id| id.starts_with("part."));
        self.view(lesson, at, known, true, self.opens_part(at) || is_choice)
    }

    /// Whether the stop is the first of its part.
    pub fn opens_part(&self, at: usize) -> bool {
        at == 0 || self.stops[at - 1].part != self.stops[at].part
    }

    /// The question that the working from this stop on answers, if that working starts here.
    pub fn poses(&self, at: usize) -> Option<&str> {
        let question = self.stops.get(at)?.question.as_deref()?;
        (at == 0 || self.stops[at - 1].question.as_deref() != Some(question)).then_some(question)
    }

    /// That question as a lecturer puts it to the room: only what came before it is known.
    pub fn pose(&self, lesson: &Lesson, at: usize) -> Option<View> {
        let question = self.poses(at)?;
        let asking = self.stops.iter().position(|stop| stop.asks() == Some(question))?;
        let known = Known::new(lesson, self.stops[..at].iter().filter_map(Stop::result), Some(question));
        Some(self.view(lesson, asking, &known, false, self.opens_part(at)))
    }

    pub(super) fn view(
        &self,
        lesson: &Lesson,
        at: usize,
        known: &Known,
        with_working: bool,
        with_prompt: bool,
    ) -> View {
        let stop = &self.stops[at];
        let givens = |heading: String| {
            Step::new(heading)
                .figures(lesson.opening.first().into_iter().flat_map(|step| step.figures.clone()))
        };
        let mut view = match &stop.visit {
            Visit::Opening(index) => lesson.opening[*index].view(known, true),
            Visit::Closing(index) => lesson.closing[*index].view(&Known::everything(), true),
            Visit::Working(id, index) => lesson.results[id].working[*index].view(known, true),
            Visit::Result(id) => match &lesson.results[id].explanation {
                Some(step) => step.view(known, with_working),
                None => givens(lesson.results[id].question.label.clone()).view(known, false),
            },
            Visit::Prompt(_) => givens(String::new()).view(known, false),
            Visit::ModelAnswer(index) => {
                Step { working: lesson.parts[*index].why.clone(), ..givens("Model answer".into()) }
                    .view(known, true)
            }
        };
        if let Some(part) = stop.part.filter(|_| with_prompt) {
            view.part_prompt = lesson.parts[part].prompt.clone();
            view.part_prompt.veil(known);
        }
        if stop.visit == Visit::Opening(0) {
            view.working.0.extend(lesson.omissions.iter().flat_map(|reason| Prose::plain(reason).0));
        }
        view
    }

    /// Where the stop that a reader was on lies in this route, or else its nearest neighbour.
    pub fn find(&self, old: &Stop, old_index: usize) -> usize {
        let same = self.stops.iter().position(|stop| stop.visit == old.visit);
        let same_question =
            || self.stops.iter().position(|stop| stop.asks().is_some() && stop.question == old.question);
        same.or_else(same_question).unwrap_or(old_index.min(self.stops.len().saturating_sub(1)))
    }

    /// Where each part starts, or each question if there are no parts, and each step around them.
    pub fn outline(&self, lesson: &Lesson) -> Vec<(usize, String)> {
        let nothing = Known::new(lesson, [], None);
        let name = |stop: &Stop| match (&stop.visit, stop.part.map(|part| &lesson.parts[part])) {
            (Visit::Opening(index), _) => lesson.opening[*index].heading.clone(),
            (Visit::Closing(index), _) => lesson.closing[*index].heading.clone(),
            (_, Some(Part { label, prompt, .. })) if !label.is_empty() => {
                let mut prompt = prompt.clone();
                prompt.veil(&nothing);
                format!("{label}. {}", prompt.0.first().map(super::Paragraph::text).unwrap_or_default())
            }
            _ => {
                stop.question.as_ref().map(|id| lesson.results[id].question.label.clone()).unwrap_or_default()
            }
        };
        let mut outline: Vec<(usize, String)> = self.stops.iter().map(name).enumerate().collect();
        outline.dedup_by(|later, earlier| later.1 == earlier.1);
        outline
    }
}
