//! One student's way through a lesson: what they have answered, and with how much help.

use super::{Answers, Known, Lesson, Mark, Part, Prose, Route, Stop, Verdict, View, Visit};
use crate::base::ratio::{Ratio, share, whole};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Saved as it is with the student's place, so the names of its fields are a file format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Practice {
    attempts: IndexMap<String, Attempt>,
    /// By part.
    essays: HashMap<usize, Essay>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Attempt {
    /// The latest answer, and its mark.
    #[serde(skip)]
    pub last: Option<(String, Mark)>,
    /// The latest answer alone. It is marked afresh when it is read back.
    typed: Option<String>,
    /// The first wrong answer, which later ones may follow from.
    slip: Option<String>,
    wrong_tries: usize,
    pub hints_seen: usize,
    pub standing: Option<Standing>,
}

/// How a question was settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Unaided,
    /// After a hint or a wrong try.
    Assisted,
    Revealed,
}

/// An answer in words, and the points of the rubric that its writer says it makes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Essay {
    pub text: String,
    pub ticked: BTreeSet<usize>,
    /// Whether its writer has been through the rubric.
    pub is_marked: bool,
}

/// How one part went.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally {
    pub unaided: usize,
    pub assisted: usize,
    pub revealed: usize,
    pub open: usize,
    pub earned: Ratio,
    pub available: Ratio,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unaided => "unaided",
            Self::Assisted => "assisted",
            Self::Revealed => "revealed",
        }
    }
}

impl Practice {
    pub fn attempt(&self, id: &str) -> Option<&Attempt> {
        self.attempts.get(id)
    }

    pub fn essay(&self, part: usize) -> Option<&Essay> {
        self.essays.get(&part)
    }

    pub fn essay_mut(&mut self, part: usize) -> &mut Essay {
        self.essays.entry(part).or_default()
    }

    pub fn is_settled(&self, id: &str) -> bool {
        self.attempt(id).is_some_and(|attempt| attempt.standing.is_some())
    }

    pub fn is_finished(&self, lesson: &Lesson) -> bool {
        lesson.asked().all(|id| self.is_settled(id))
    }

    /// Whether a part that is answered in words, or by a choice, is still to be done.
    pub fn has_open_written_part(&self, lesson: &Lesson) -> bool {
        let is_open_essay = |(index, part): (usize, &Part)| {
            part.asks.is_empty() && !part.prompt.is_empty() && !self.essays.contains_key(&index)
        };
        lesson.parts.iter().enumerate().any(is_open_essay)
            || lesson.asked().any(|id| id.starts_with("part.") && !self.is_settled(id))
    }

    /// The right answers so far, whose choices the lesson goes on with.
    pub fn choices(&self) -> Answers {
        let right = self.attempts.iter().filter_map(|(id, attempt)| Some((id, attempt.last.as_ref()?)));
        right
            .filter(|(_, (_, mark))| mark.verdict == Verdict::Correct)
            .map(|(id, (text, _))| (id.clone(), text.clone()))
            .collect()
    }

    /// What a new answer is marked among: the student's choices, and the slips that they never put right.
    pub fn working_with(&self, id: &str, text: &str) -> Answers {
        let slips =
            self.attempts.iter().filter_map(|(id, attempt)| Some((id.clone(), attempt.slip.clone()?)));
        slips.chain(self.choices()).chain([(id.into(), text.into())]).collect()
    }

    /// An unreadable answer costs nothing. From the second wrong one on, each brings a hint.
    pub fn record(&mut self, lesson: &Lesson, id: &str, text: &str, mark: Mark) {
        let attempt = self.attempts.entry(id.into()).or_default();
        let verdict = mark.verdict;
        (attempt.last, attempt.typed) = (Some((text.into(), mark)), Some(text.into()));
        if matches!(verdict, Verdict::Wrong | Verdict::FollowThrough) {
            attempt.slip = Some(text.into());
        }
        if verdict.earns_the_mark() {
            let had_help = attempt.wrong_tries + attempt.hints_seen > 0;
            attempt.standing = Some(if had_help { Standing::Assisted } else { Standing::Unaided });
        } else if verdict == Verdict::Wrong {
            attempt.wrong_tries += 1;
            if attempt.wrong_tries > 1 {
                self.hint(lesson, id);
            }
        }
    }

    /// Gives answers that were read back their marks.
    pub fn mark_again(&mut self, mark: impl FnOnce(&Answers) -> IndexMap<String, Mark>) {
        let typed =
            self.attempts.iter().filter_map(|(id, attempt)| Some((id.clone(), attempt.typed.clone()?)));
        let mut marks = mark(&typed.collect());
        for (id, attempt) in &mut self.attempts {
            attempt.last = attempt.typed.clone().zip(marks.swap_remove(id));
        }
    }

    pub fn is_begun(&self) -> bool {
        !self.attempts.is_empty() || !self.essays.is_empty()
    }

    /// The first stop that still waits for an answer.
    pub fn first_open(&self, route: &Route) -> Option<usize> {
        route.stops.iter().position(|stop| match stop.visit {
            Visit::Prompt(part) => !self.essays.contains_key(&part),
            _ => stop.asks().is_some_and(|id| !self.is_settled(id)),
        })
    }

    /// Shows one more hint, if there is one. The one with the numbers in waits for those numbers.
    pub fn hint(&mut self, lesson: &Lesson, id: &str) -> bool {
        let hints = lesson.results[id].question.hints.len();
        let available = if self.waits_for_a_later_answer(lesson, id) { hints.min(2) } else { hints };
        let attempt = self.attempts.entry(id.into()).or_default();
        let has_more = attempt.hints_seen < available;
        attempt.hints_seen += usize::from(has_more);
        has_more
    }

    pub fn reveal(&mut self, id: &str) {
        self.attempts.entry(id.into()).or_default().standing.get_or_insert(Standing::Revealed);
    }

    /// Arrives at a stop. A reader who jumps ahead is given the earlier results that it needs.
    pub fn arrive(&mut self, lesson: &Lesson, route: &Route, at: usize) {
        let Some(question) = &route.stops[at].question else { return };
        let sources: HashSet<&str> = lesson.sources(question).into_iter().collect();
        route.stops[..at]
            .iter()
            .filter_map(|stop| stop.asks())
            .filter(|id| sources.contains(id))
            .for_each(|id| self.reveal(id));
    }

    /// Forgets the answers that an edit has made stale.
    pub fn keep_unchanged(&mut self, old: &Lesson, new: &Lesson) {
        let is_same = |id: &str| {
            old.results.get(id).zip(new.results.get(id)).is_some_and(|(old, new)| old.value == new.value)
        };
        self.attempts.retain(|id, _| is_same(id) && new.sources(id).into_iter().all(is_same));
    }

    /// Whether a stop can be shown without giving away an open question.
    pub fn may_visit(&self, lesson: &Lesson, route: &Route, at: usize) -> bool {
        let stop = &route.stops[at];
        match (&stop.visit, &stop.question) {
            (Visit::Closing(_), _) => self.is_finished(lesson),
            // That step only lists the choices, as the question itself does here.
            (Visit::Working(id, _), _) if id.starts_with("part.") => false,
            (Visit::ModelAnswer(part), _) => {
                let asks = &lesson.parts[*part].asks;
                asks.iter().all(|id| self.is_settled(id))
                    && (!asks.is_empty() || self.essays.contains_key(part))
            }
            (_, Some(question)) if stop.asks().is_none() => {
                self.is_settled(question) && !self.waits_for_a_later_answer(lesson, question)
            }
            _ => true,
        }
    }

    /// The stop as the student may see it. A question's working unfolds step by step.
    pub fn view(&self, lesson: &Lesson, route: &Route, at: usize) -> View {
        let stop = &route.stops[at];
        let asking = stop.asks().filter(|id| !self.is_settled(id));
        let unfolding = stop.question.as_deref().filter(|_| stop.asks().is_none());
        let so_far = route.stops[..=at]
            .iter()
            .filter(|earlier| unfolding.is_some() && earlier.question == stop.question)
            .filter_map(Stop::result);
        let is_ahead = |id: &str| {
            unfolding.is_some() && !route.stops[..at].iter().any(|earlier| earlier.asks() == Some(id))
        };
        let settled = lesson.asked().filter(|id| self.is_settled(id) && !is_ahead(id));
        let known = Known::new(lesson, settled.chain(so_far), asking);
        let with_working = asking.is_none()
            && stop.question.as_ref().is_none_or(|id| !self.waits_for_a_later_answer(lesson, id));
        let first_question = stop.part.and_then(|part| lesson.parts[part].asks.first());
        let with_prompt = matches!(stop.visit, Visit::Prompt(_))
            || stop.asks().is_some_and(|id| id.starts_with("part."))
            || (asking.is_some() && asking == first_question.map(String::as_str));
        route.view(lesson, at, &known, with_working, with_prompt)
    }

    /// A part's rubric, without the values that are still to be asked for.
    pub fn rubric(&self, lesson: &Lesson, part: usize) -> Vec<Prose> {
        let known = Known::new(lesson, lesson.asked().filter(|id| self.is_settled(id)), None);
        let mut points = lesson.parts[part].rubric.clone();
        points.iter_mut().for_each(|point| point.veil(&known));
        points
    }

    /// A part's marks are shared equally among its questions and the points of its rubric.
    /// An assisted answer earns half.
    pub fn tally(&self, lesson: &Lesson, index: usize) -> Tally {
        let part = &lesson.parts[index];
        let count = |wanted| {
            part.asks
                .iter()
                .filter(|id| self.attempt(id).and_then(|attempt| attempt.standing) == wanted)
                .count()
        };
        let (unaided, assisted) = (count(Some(Standing::Unaided)), count(Some(Standing::Assisted)));
        let ticked = self.essay(index).map_or(0, |essay| essay.ticked.range(..part.rubric.len()).count());
        let items = part.asks.len() + part.rubric.len();
        let available = part.marks.clone().filter(|_| items > 0).unwrap_or_else(|| whole(items));
        let earned = &available * share(2 * (unaided + ticked) + assisted, 2 * items);
        Tally {
            unaided,
            assisted,
            revealed: count(Some(Standing::Revealed)),
            open: count(None),
            earned,
            available,
        }
    }

    fn waits_for_a_later_answer(&self, lesson: &Lesson, id: &str) -> bool {
        let sources: HashSet<&str> = lesson.sources(id).into_iter().collect();
        lesson.asked().any(|asked| !self.is_settled(asked) && sources.contains(asked))
    }
}
