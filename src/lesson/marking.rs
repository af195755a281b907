//! Marking with follow-through.
//!
//! The problem is worked again with more and more of the student's own values carried forward.
//! An answer is correct if it is right before any wrong value is carried, and follows through if
//! it is right only after.

use super::question::Judgement;
use super::sheet::Carry;
use super::{Depth, Lesson, Sheet};
use crate::base::words;
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// What was typed for each result id.
pub type Answers = IndexMap<String, String>;

/// Works through a problem on a sheet.
pub type Teach<'a> = &'a dyn Fn(&mut Sheet);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Correct,
    FollowThrough,
    Wrong,
    Unreadable,
    Pending,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Mark {
    pub verdict: Verdict,
    pub mistake: Option<&'static str>,
    pub feedback: String,
}

/// What stands in for a free choice that the student has not made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FreeChoices {
    /// Nothing: what depends on it is pending.
    Awaited,
    /// The file's own, which the student has been shown.
    FromFile,
}

impl Verdict {
    pub fn earns_the_mark(self) -> bool {
        matches!(self, Self::Correct | Self::FollowThrough)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::FollowThrough => "follow-through",
            Self::Wrong => "wrong",
            Self::Unreadable => "unreadable",
            Self::Pending => "pending",
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Correct => "✓",
            Self::FollowThrough => "↳",
            Self::Wrong => "✗",
            Self::Unreadable => "?",
            Self::Pending => "…",
        }
    }
}

/// Marks the answers to what `teach` writes, in the order of the working.
pub fn mark(teach: Teach, answers: &Answers, free: FreeChoices) -> IndexMap<String, Mark> {
    let work = |rounded, wrong| worked(teach, answers, Carry { choices: true, rounded, wrong });
    let Sheet { lesson, judgements, .. } = work(false, false);
    let needs_more =
        answers.len() > 1 && judgements.values().any(|judgement| !matches!(judgement, Judgement::Right(_)));
    let later = |rounded, wrong| if needs_more { work(rounded, wrong).judgements } else { HashMap::new() };
    let (valid, own) = ([judgements, later(true, false)], [later(true, true), later(false, true)]);
    let not_right = || lesson.results.keys().map(String::as_str).filter(|id| !is_right(&valid, id));
    let awaited =
        not_right().filter(|id| free == FreeChoices::Awaited && lesson.results[*id].question.is_free);
    let slips = not_right().filter(|id| valid[0].contains_key(*id) && !is_right(&own, id));
    Passes { lesson: &lesson, awaited: awaited.collect(), slips: slips.collect(), valid, own }.marks()
}

/// Marks each answer as if it were the only one, which takes a single pass.
pub fn mark_each(teach: Teach, answers: &Answers) -> IndexMap<String, Mark> {
    let Sheet { lesson, judgements, .. } = worked(teach, answers, Carry::default());
    let (valid, own) = ([judgements, HashMap::new()], Default::default());
    Passes { lesson: &lesson, awaited: HashSet::new(), slips: HashSet::new(), valid, own }.marks()
}

fn worked<'a>(teach: Teach, answers: &'a Answers, carry: Carry) -> Sheet<'a> {
    let mut sheet = Sheet::carrying(Depth::Questions, answers, carry);
    teach(&mut sheet);
    sheet
}

/// Where the working first goes wrong, and how much merely follows. `with_ids` is for readers who give ids.
pub fn summarise(lesson: &Lesson, marks: &IndexMap<String, Mark>, with_ids: bool) -> String {
    let those = |verdict| marks.iter().filter(move |(_, mark)| mark.verdict == verdict);
    let Some((first, slip)) = those(Verdict::Wrong).next() else { return String::new() };
    let (followers, others) = (those(Verdict::FollowThrough).count(), those(Verdict::Wrong).count() - 1);
    let followers = (followers > 0).then(|| {
        format!(
            " {} only {} from a slip.",
            words::count(followers, "later figure"),
            words::agree(followers, "follows", "follow")
        )
    });
    let others = (others > 0).then(|| {
        format!(
            " {} {} wrong on {} own.",
            words::count(others, "other"),
            words::agree(others, "is", "are"),
            words::agree(others, "its", "their")
        )
    });
    let is_untried = |id: &&str| {
        let question = lesson.results.get(*id).map(|entry| &entry.question);
        !marks.contains_key(*id) && question.is_some_and(|it| !it.is_detail && !it.is_given)
    };
    let earlier = lesson.uses(first).filter(is_untried).last().filter(|_| slip.mistake.is_none());
    let advice = earlier.map(|id| {
        let name = if with_ids { id.into() } else { format!("“{}”", lesson.results[id].question.label) };
        format!(" To narrow it down, check {name} too.")
    });
    format!(
        "The first slip is in “{}”.{}{}{}",
        lesson.results[first].question.label,
        followers.unwrap_or_default(),
        others.unwrap_or_default(),
        advice.unwrap_or_default()
    )
}

struct Passes<'a> {
    lesson: &'a Lesson,
    /// The free choices that the student has still to make.
    awaited: HashSet<&'a str>,
    /// The answers that no pass finds right.
    slips: HashSet<&'a str>,
    valid: [HashMap<String, Judgement>; 2],
    own: [HashMap<String, Judgement>; 2],
}

impl Passes<'_> {
    fn marks(&self) -> IndexMap<String, Mark> {
        self.lesson.results.keys().filter_map(|id| Some((id.clone(), self.mark(id)?))).collect()
    }

    fn mark(&self, id: &str) -> Option<Mark> {
        let first = self.valid[0].get(id)?;
        let mark = |verdict, feedback: String| Some(Mark { verdict, mistake: None, feedback });
        let labels = |ids: Vec<&str>| {
            words::and(ids.into_iter().map(|id| format!("“{}”", self.lesson.results[id].question.label)))
        };
        let mut slips = self.valid.iter().chain(&self.own).filter_map(|pass| match pass.get(id) {
            Some(Judgement::Wrong(slip)) => Some(slip),
            _ => None,
        });
        let slip = slips.clone().find(|slip| slip.mistake.is_some()).or(slips.next());
        if let (Judgement::Unreadable(why), None, false) = (first, slip, is_right(&self.own, id)) {
            return mark(Verdict::Unreadable, why.clone());
        }
        let sources_among = |ids: &HashSet<&str>| match ids.is_empty() {
            true => vec![],
            false => self.lesson.sources(id).into_iter().filter(|source| ids.contains(source)).collect(),
        };
        let awaited = sources_among(&self.awaited);
        if !awaited.is_empty() {
            return mark(
                Verdict::Pending,
                format!("This depends on your own choice for {}. Give that first.", labels(awaited)),
            );
        }
        if let Some(Judgement::Right(remark)) =
            self.valid.iter().filter_map(|pass| pass.get(id)).find(|j| matches!(j, Judgement::Right(_)))
        {
            return mark(Verdict::Correct, format!("Correct. {remark}").trim_end().into());
        }
        if is_right(&self.own, id) {
            let slips = sources_among(&self.slips);
            let origin = if slips.is_empty() { "an earlier answer".into() } else { labels(slips) };
            return mark(
                Verdict::FollowThrough,
                format!("The method is right; the value follows from your slip in {origin}."),
            );
        }
        slip.map(|slip| Mark {
            verdict: Verdict::Wrong,
            mistake: slip.mistake,
            feedback: slip.feedback.clone(),
        })
    }
}

fn is_right(passes: &[HashMap<String, Judgement>], id: &str) -> bool {
    passes.iter().any(|pass| matches!(pass.get(id), Some(Judgement::Right(_))))
}
