//! Marking one version of one question, and knowing what only a person can mark.

use crate::base::ratio::{Ratio, share, whole};
use crate::base::work::Progress;
use crate::lesson::{Answers, Depth, FreeChoices, Lesson, Mark, Value, Verdict};
use crate::notation::number::{self, Comma};
use crate::notation::source::Source;
use crate::topics::Exercise;
use crate::workflows::papers::record::{Key, SetVersion};
use indexmap::IndexMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What became of one answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    Blank,
    /// With the share of the task's marks that it earns.
    Marked(Mark, Ratio),
    /// For a person, and why.
    Referred(String),
}

pub struct Examiner<'a> {
    key: &'a [Key],
    /// `None` if this release cannot load what was set.
    exercise: Option<(Exercise, Lesson)>,
    /// For each task, whether this release still finds the stored answer right.
    is_confirmed: Vec<bool>,
}

impl<'a> Examiner<'a> {
    pub fn new(version: &'a SetVersion, files: &Arc<BTreeMap<String, String>>) -> Self {
        let source = Source::new("the stored exercise", &version.exercise).enclosing(files.clone());
        let exercise = Exercise::load(source, &Progress::default()).ok();
        let exercise = exercise.map(|exercise| {
            let lesson = exercise.lesson(Depth::Questions, &Answers::new());
            (exercise, lesson)
        });
        let mut examiner = Self { key: &version.key, exercise, is_confirmed: vec![] };
        let marks = examiner.marks(&examiner.by_id(version.key.iter().map(|key| &key.answer)));
        let is_right = |key: &Key| {
            key.id.as_ref().and_then(|id| marks.get(id)).is_some_and(|mark| mark.verdict == Verdict::Correct)
        };
        examiner.is_confirmed = version.key.iter().map(is_right).collect();
        examiner
    }

    /// Whether this release disagrees with the key that was stored.
    pub fn has_doubts(&self) -> bool {
        self.key.iter().zip(&self.is_confirmed).any(|(key, is_confirmed)| key.id.is_some() && !is_confirmed)
    }

    /// For each task, what became of its answer, and what is right after this student's valid choices.
    pub fn mark(&self, written: &[String]) -> Vec<(Finding, String)> {
        let answers = self.by_id(written.iter());
        let marks = self.marks(&answers);
        // Only a right answer that is not the key's can be a choice that changes what follows.
        let is_choice = |key: &Key| {
            let id =
                key.id.as_ref().filter(|id| marks.get(*id).is_some_and(|it| it.verdict == Verdict::Correct));
            id.is_some_and(|id| answers[id] != key.answer)
        };
        let has_slips =
            marks.values().any(|mark| mark.verdict != Verdict::Correct) || marks.len() < written.len();
        let model = self.exercise.as_ref().map(|(_, lesson)| lesson);
        let worked = self.exercise.as_ref().filter(|_| has_slips && self.key.iter().any(is_choice));
        let own = worked.map(|(exercise, _)| exercise.lesson(Depth::Questions, &answers));
        let find = |(task, text): (usize, &String)| {
            self.find(task, text, &marks, self.value(task, own.as_ref().or(model)))
        };
        let mut findings: Vec<Finding> = written.iter().enumerate().map(find).collect();
        let upsets: Vec<Option<String>> =
            (0..findings.len()).map(|task| self.upset(task, &findings)).collect();
        for (finding, why) in findings.iter_mut().zip(upsets) {
            why.into_iter().for_each(|why| *finding = Finding::Referred(why));
        }
        let expected = self.key.iter().enumerate().map(|(task, key)| {
            let model = self.value(task, model);
            let other =
                self.value(task, own.as_ref()).filter(|&own| self.is_confirmed[task] && Some(own) != model);
            other.map_or_else(|| key.answer.clone(), Value::to_string)
        });
        findings.into_iter().zip(expected).collect()
    }

    fn value<'l>(&self, task: usize, lesson: Option<&'l Lesson>) -> Option<&'l Value> {
        Some(&lesson?.results.get(self.key[task].id.as_ref()?)?.value)
    }

    fn by_id<'t>(&self, written: impl Iterator<Item = &'t String>) -> Answers {
        let given = self.key.iter().zip(written).filter(|(_, text)| !text.is_empty());
        given.filter_map(|(key, text)| Some((key.id.clone()?, text.clone()))).collect()
    }

    fn marks(&self, answers: &Answers) -> IndexMap<String, Mark> {
        self.exercise
            .as_ref()
            .map(|(exercise, _)| exercise.mark(answers, FreeChoices::FromFile))
            .unwrap_or_default()
    }

    fn find(
        &self,
        task: usize,
        text: &str,
        marks: &IndexMap<String, Mark>,
        right: Option<&Value>,
    ) -> Finding {
        let key = &self.key[task];
        let refer = |why: &str| Finding::Referred(why.into());
        let id = match &key.id {
            _ if text.is_empty() => return Finding::Blank,
            None => return refer("It is answered in words."),
            Some(id) => id,
        };
        let Some(mark) = marks.get(id).filter(|_| self.is_confirmed[task]).cloned() else {
            let right = Mark { verdict: Verdict::Correct, mistake: None, feedback: "Correct.".into() };
            return match text == key.answer.trim() {
                true => Finding::Marked(right, whole(1)),
                false => {
                    refer("This release does not work it out as the one that set it did. Mark it by the key.")
                }
            };
        };
        match mark.verdict {
            Verdict::Correct | Verdict::FollowThrough => Finding::Marked(mark, whole(1)),
            Verdict::Unreadable | Verdict::Pending => refer(&format!("It cannot be read. {}", mark.feedback)),
            Verdict::Wrong => match damage(text, &key.answer, right) {
                Some(damage) => refer(&format!("A spreadsheet may have {damage}.")),
                None => Finding::Marked(
                    mark,
                    right.and_then(|right| share_right(text, right)).unwrap_or_default(),
                ),
            },
        }
    }

    /// Why a marked answer cannot stand: what it is worked from is unknown.
    fn upset(&self, task: usize, findings: &[Finding]) -> Option<String> {
        let Finding::Marked(mark, _) = &findings[task] else { return None };
        let (lesson, id) = (&self.exercise.as_ref()?.1, self.key[task].id.as_ref()?);
        let sources = (!mark.verdict.earns_the_mark()).then(|| lesson.sources(id))?;
        self.key.iter().zip(findings).find_map(|(key, finding)| {
            let source = key.id.as_ref().filter(|id| sources.contains(&id.as_str()))?;
            let why = match finding {
                Finding::Referred(_) => "which has not been marked",
                Finding::Blank if lesson.results[source].question.is_free => "a choice that was left blank",
                Finding::Marked(mark, _)
                    if lesson.results[source].question.is_free && mark.verdict == Verdict::Wrong =>
                {
                    "a choice that is not valid"
                }
                _ => return None,
            };
            Some(format!("It may follow from “{}”, {why}.", key.label))
        })
    }
}

fn exactly(value: &Value) -> Option<Ratio> {
    match value {
        Value::Exact(exact) => Some(exact.clone()),
        Value::Real(real) => {
            number::read(&format!("{real:e}"), Comma::Decimal).ok().map(|numeral| numeral.value)
        }
        _ => None,
    }
}

/// A list of numbers earns a share for each that is right and in its place.
fn share_right(text: &str, right: &Value) -> Option<Ratio> {
    let Value::Sequence(items) = right else { return None };
    let right: Vec<Ratio> = items.iter().map(exactly).collect::<Option<_>>()?;
    let given = number::read_list(text, right.len()).ok()?;
    let agreeing = given.iter().zip(&right).filter(|(given, right)| given.stands_for(right)).count();
    Some(share(agreeing, right.len().max(given.len()))).filter(|share| *share < whole(1))
}

/// What a spreadsheet may have done to a wrong answer that was typed right.
fn damage(text: &str, key: &str, right: Option<&Value>) -> Option<&'static str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let day = text.split(' ').next().unwrap_or(text);
    let is_date = |separator: char| {
        let groups: Vec<&str> = day.split(separator).collect();
        groups.len() == 3
            && groups.iter().all(|group| is_digits(group))
            && (separator == '/' || groups.iter().any(|group| group.len() == 4))
    };
    let genes: String = key.chars().filter(|c| !matches!(c, ' ' | ',')).collect();
    let is_right_with = |zeros: &str| {
        let padded = format!("{text}{}{zeros}", if text.contains(['.', ',']) { "" } else { "." });
        right
            .and_then(exactly)
            .zip(number::read(&padded, Comma::Decimal).ok())
            .is_some_and(|(right, given)| !right.is_integer() && given.stands_for(&right))
    };
    match () {
        () if is_date('/') || is_date('-') => Some("turned it into a date"),
        () if text.starts_with('#') && text.ends_with(['!', '?']) => Some("run it as a formula"),
        () if is_digits(text) && genes.starts_with('0') && genes.trim_start_matches('0') == text => {
            Some("dropped the zeros in front")
        }
        () if is_right_with("0") || is_right_with("00") => Some("dropped the zeros at the end"),
        () => None,
    }
}
