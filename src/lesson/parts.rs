//! The keys that every kind has, and the lettered parts of a paper.

use super::choices::Choices;
use super::forms::Members;
use super::{Lesson, Prose, Sheet};
use crate::base::difficulty::Difficulty;
use crate::base::ratio::Ratio;
use crate::base::words;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Exact, Never, Shape, Word};
use indexmap::IndexMap;
use num_traits::Signed;
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_PARTS: usize = 2000;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Paper {
    /// Which kind of exercise this is.
    pub kind: String,
    pub title: Option<String>,
    /// The problem in your own words, as Markdown. `{id}` stands for a result's value.
    pub statement: Option<String>,
    /// How demanding it is. Lists of exercises show this.
    pub difficulty: Option<Difficulty>,
    /// The result ids, or their prefixes, to ask for, in order.
    pub ask: Option<Vec<String>>,
    /// Fixes every random choice. The default is 1.
    pub seed: Option<u64>,
    /// The lettered parts of a paper, in place of `ask`.
    #[serde(default)]
    pub parts: Vec<PartKeys>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PartKeys {
    /// The default is A, B, C and so on.
    label: Option<Word>,
    marks: Option<Exact>,
    prompt: Option<String>,
    /// The result ids, or their prefixes, that this part asks for.
    #[serde(default)]
    ask: Vec<String>,
    #[serde(default)]
    choices: Vec<Word>,
    /// The choices of which any one is right.
    accept: Option<Shape<Word, Never>>,
    /// The choices that must all be given.
    require: Option<Shape<Word, Never>>,
    /// Wrong choice = the misconception behind it, which a student who picks it is told.
    #[serde(default)]
    misconceptions: IndexMap<String, String>,
    /// A nudge towards the right choice. Later hints rule out wrong ones.
    hint: Option<String>,
    /// The model answer.
    why: Option<String>,
    /// What a good answer in words does. Students mark their own against it.
    #[serde(default)]
    rubric: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Part {
    /// Empty for the one part of a file that has none.
    pub label: String,
    pub marks: Option<Ratio>,
    pub prompt: Prose,
    pub asks: Vec<String>,
    pub why: Prose,
    pub rubric: Vec<Prose>,
}

impl Part {
    pub fn is_a_choice(&self) -> bool {
        self.asks.first().is_some_and(|id| id.starts_with("part."))
    }

    /// Whether its model answer is a step of its own. A plain choice gives it with the answer.
    pub(super) fn ends_with_model_answer(&self) -> bool {
        !self.rubric.is_empty() || !(self.why.is_empty() || self.is_a_choice())
    }
}

impl Paper {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// Checks what can be checked before the problem is worked.
    pub fn validate(&self) -> Result<(), Fault> {
        if self.ask.is_some() && !self.parts.is_empty() {
            return Err(Fault::new(
                "the file has both `ask` and [[parts]]",
                "move each id into the `ask` of its part",
            )
            .at(key!["ask"]));
        }
        if self.parts.len() > MOST_PARTS {
            let cause = format!("the file has more than {MOST_PARTS} parts");
            return Err(Fault::new(cause, "split it into several files").at(key!["parts"]));
        }
        let labels = Names::new(self.parts.iter().enumerate().map(|(index, part)| part.label(index)));
        if let Some(label) = labels.repeated() {
            return Err(Fault::new(
                format!("two parts have the label {label}"),
                "give each part a label of its own",
            )
            .at(key!["parts"]));
        }
        self.parts
            .iter()
            .enumerate()
            .try_for_each(|(index, part)| part.validate().map_err(|fault| fault.at(key!["parts", index])))
    }

    /// Tells the topic what the file asks for, so that its lesson can end on that.
    pub fn announce(&self, sheet: &mut Sheet) {
        let in_parts = || self.parts.iter().flat_map(|part| part.ask.iter().cloned()).collect();
        sheet.requested = self.ask.clone().or_else(|| (!self.parts.is_empty()).then(in_parts));
    }

    /// Adds a result for each part that has choices.
    pub fn ask_choices(&self, sheet: &mut Sheet) {
        for (index, part) in self.parts.iter().enumerate() {
            if let Ok(Some(choices)) = part.read_choices() {
                let label = part.label(index);
                choices.ask(sheet, &format!("part.{label}"), &format!("Part {label}"));
            }
        }
    }

    /// Gives a worked lesson its title, its statement and its parts.
    pub fn arrange(&self, lesson: &mut Lesson) -> Result<(), Fault> {
        let value_of =
            |id: &str| lesson.results.get(id).map(|entry| words::shorten(&entry.value.to_string(), 400));
        let prose = |text: Option<&String>| Prose::markdown(text.map_or("", String::as_str), &value_of);
        let mut parts = vec![];
        for (index, keys) in self.parts.iter().enumerate() {
            let label = keys.label(index);
            let mut asks =
                select(lesson, &keys.ask).map_err(|fault| fault.at(key!["parts", index, "ask"]))?;
            asks.extend((!keys.choices.is_empty()).then(|| format!("part.{label}")));
            let rubric = keys.rubric.iter().map(|point| prose(Some(point))).collect();
            let marks = keys.marks.clone().map(|marks| marks.0);
            parts.push(Part {
                label,
                marks,
                prompt: prose(keys.prompt.as_ref()),
                asks,
                why: prose(keys.why.as_ref()),
                rubric,
            });
        }
        if parts.is_empty() {
            let asks = self
                .ask
                .as_ref()
                .map(|patterns| select(lesson, patterns).map_err(|fault| fault.at(key!["ask"])));
            parts.push(Part {
                asks: asks.transpose()?.unwrap_or_else(|| lesson.usual_questions.clone()),
                ..Part::default()
            });
        }
        let mut seen = std::collections::HashSet::new();
        parts.iter_mut().for_each(|part| part.asks.retain(|id| seen.insert(id.clone())));
        let statement = prose(self.statement.as_ref());
        if let Some(first) = lesson.opening.first_mut().filter(|_| !statement.is_empty()) {
            first.lead = statement;
        }
        lesson.parts = parts;
        self.narrate_choices(lesson);
        lesson.title = self.title.clone().unwrap_or_else(|| lesson.title.clone());
        Ok(())
    }

    fn narrate_choices(&self, lesson: &mut Lesson) {
        let Some(problem) = lesson.opening.first() else { return };
        for (keys, part) in self.parts.iter().zip(&lesson.parts) {
            let entry = part.asks.first().and_then(|id| lesson.results.get_mut(id));
            if let (Ok(Some(choices)), Some(entry)) = (keys.read_choices(), entry) {
                let reason = if part.ends_with_model_answer() { Prose::default() } else { part.why.clone() };
                choices.narrate(entry, reason, problem.figures.clone());
            }
        }
    }
}

impl PartKeys {
    pub fn asks_for_results(&self) -> bool {
        !self.ask.is_empty()
    }

    fn label(&self, index: usize) -> String {
        let letter = u8::try_from(index)
            .ok()
            .filter(|&index| index < 26)
            .map(|index| char::from(b'A' + index).to_string());
        self.label
            .as_ref()
            .map(|label| label.text.clone())
            .or(letter)
            .unwrap_or_else(|| (index + 1).to_string())
    }

    pub fn choice_names(&self) -> Names {
        Names::new(self.choices.iter().map(|choice| &choice.text))
    }

    fn right_choices(&self) -> Result<Vec<usize>, Fault> {
        let (name, written) =
            if self.require.is_some() { ("require", &self.require) } else { ("accept", &self.accept) };
        let names = self.choice_names();
        let unknown = |word| {
            Fault::new(format!("`{word}` is not one of this part's choices"), names.remedy()).at(key![name])
        };
        written.as_ref().map_or(Ok(vec![]), |written| written.among(&names).map_err(unknown))
    }

    /// `None` where no choice is right, which in a valid part means that it has none.
    fn read_choices(&self) -> Result<Option<Choices<'_>>, Fault> {
        let (names, mut right) = (self.choice_names(), self.right_choices()?);
        let needs_all = self.require.is_some();
        if needs_all {
            right = Members::sorted(right);
        }
        let mut misconceptions = vec![];
        for (choice, misconception) in &self.misconceptions {
            let refuse = |cause: &str, remedy: String| {
                Err(Fault::new(format!("`{choice}` {cause}"), remedy).at(key!["misconceptions", choice]))
            };
            match names.find(choice) {
                None => {
                    return refuse("is not one of this part's choices", words::suggest(choice, names.iter()));
                }
                Some(index) if right.contains(&index) => {
                    return refuse("is right, so it is no misconception", "give its reason in `why`".into());
                }
                Some(index) => misconceptions.push((index, misconception.trim())),
            }
        }
        misconceptions.sort_unstable();
        let nudge = self.hint.as_deref().map(str::trim);
        Ok((!right.is_empty()).then_some(Choices { names, right, needs_all, misconceptions, nudge }))
    }

    fn validate(&self) -> Result<(), Fault> {
        let right = self.right_choices()?;
        let has_choices = !self.choices.is_empty();
        let checks = [
            (
                has_choices && !self.ask.is_empty(),
                "a part has both `ask` and `choices`",
                "split it into two parts",
            ),
            (
                self.accept.is_some() && self.require.is_some(),
                "a part has both `accept` and `require`",
                "keep one of them",
            ),
            (
                has_choices && right.is_empty(),
                "a part has choices but none is right",
                "list the right ones in `accept` or `require`",
            ),
            (
                !has_choices && (self.hint.is_some() || !self.misconceptions.is_empty()),
                "`hint` and `misconceptions` are for a part that has choices",
                "add `choices`, or remove them",
            ),
            (
                self.choice_names().repeated().is_some(),
                "a part offers the same choice twice",
                "remove one of them",
            ),
            (
                self.marks.as_ref().is_some_and(|marks| marks.0.is_negative()),
                "a part has negative marks",
                "give 0 or more",
            ),
            (
                self.prompt.is_none() && self.ask.is_empty(),
                "a part asks nothing",
                "give it a `prompt`, or results to `ask` for",
            ),
        ];
        checks.into_iter().find(|(fails, ..)| *fails).map_or_else(
            || self.read_choices().map(drop),
            |(_, cause, remedy)| Err(Fault::new(cause, remedy)),
        )
    }
}

/// The ids that the patterns pick. A prefix picks single positions only where it has nothing else.
fn select(lesson: &Lesson, patterns: &[String]) -> Result<Vec<String>, Fault> {
    let mut selected = vec![];
    for (index, pattern) in patterns.iter().enumerate() {
        let pattern = &as_spelt(lesson, pattern.trim());
        let prefix = format!("{pattern}.");
        let is_picked = |id: &str| id == pattern || id.starts_with(&prefix);
        let matching = || lesson.results.iter().filter(|(id, _)| is_picked(id));
        let has_whole = matching().any(|(_, entry)| !entry.question.is_detail);
        let before = selected.len();
        selected.extend(
            matching().filter(|(_, entry)| entry.question.is_detail != has_whole).map(|(id, _)| id.clone()),
        );
        if selected.len() == before {
            let quantities: indexmap::IndexSet<&str> =
                lesson.results.keys().filter_map(|id| id.split('.').next()).collect();
            let omitted = lesson.omitted_ids.iter().find(|(id, _)| is_picked(id));
            let nearest = words::nearest(
                pattern,
                quantities.iter().copied().chain(lesson.results.keys().map(String::as_str)),
            );
            let remedy = match (omitted, nearest) {
                (Some((_, reason)), _) => format!("{reason} Change that, or ask for something else"),
                (None, Some(id)) => format!("did you mean `{id}`?"),
                (None, None) => format!("ask for {}", words::or(quantities)),
            };
            return Err(
                Fault::new(format!("this exercise has no result `{pattern}`"), remedy).at(key![index])
            );
        }
    }
    Ok(selected)
}

/// The pattern in the letter case of the lesson's ids.
fn as_spelt(lesson: &Lesson, pattern: &str) -> String {
    let starts = || {
        let whole = lesson.results.keys().filter_map(|id| id.split_at_checked(pattern.len()));
        whole.filter(|(_, rest)| rest.is_empty() || rest.starts_with('.')).map(|(start, _)| start)
    };
    let exact = starts().find(|start| *start == pattern);
    exact.or_else(|| starts().find(|start| start.eq_ignore_ascii_case(pattern))).unwrap_or(pattern).into()
}
