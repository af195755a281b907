//! Which of Moodle's types can mark a question as we do. Every answer is put to our own marker first.

use super::judge::Judge;
use super::spelling::{number, spellings, tolerance};
use crate::base::ratio::{self, Ratio};
use crate::base::words::join;
use crate::export::document::Block;
use crate::lesson::{Answers, Lesson, Question, Value};
use indexmap::IndexSet;

/// Moodle knows the shares from a half to a tenth of a mark.
const MOST_RIGHT_CHOICES: usize = 10;
const MOST_CHOICES: usize = 24;
const MOST_SETS_TRIED: usize = 130;
const MOST_POSITIONS: usize = 12;
const MOST_TYPED: usize = 80;
const DECIMAL: &str = "a decimal, exact or to three significant digits";
const MANY_ANSWERS: &str = "many answers are right";
const MANY_SPELLINGS: &str = "its answer can be written in too many ways";

/// One of Moodle's questions.
pub struct Item {
    /// How to answer.
    pub note: String,
    pub rule: Rule,
}

pub enum Rule {
    /// Each answer with its tolerance.
    Numerical(Vec<(Answer, f64)>),
    Short(Vec<Answer>),
    One(Vec<Answer>),
    /// With what is said of the usual wrong sets.
    Several(Vec<Answer>, Vec<String>),
    Essay(Vec<Block>),
}

pub struct Answer {
    pub text: String,
    pub is_right: bool,
    pub feedback: String,
}

type Ruling = Result<Vec<Item>, &'static str>;

struct Asked<'a> {
    id: &'a str,
    question: &'a Question,
    judge: &'a Judge<'a>,
}

/// The questions that stand for a result, or why only a person can mark it.
pub fn of(lesson: &Lesson, id: &str, judge: &Judge) -> Ruling {
    let entry = &lesson.results[id];
    let asked = Asked { id, question: &entry.question, judge };
    if lesson.sources(id).into_iter().any(|source| asked.turns_on(lesson, source)) {
        return Err("it depends on the student's own choice");
    }
    let names = asked.names();
    let is_listed = (2..=MOST_CHOICES).contains(&names.len()) || asked.has_options();
    match &entry.value {
        Value::Bool(_) => Ok(asked.one_of(&["yes".into(), "no".into()])),
        Value::Text(_) if is_listed => Ok(asked.one_of(&names)),
        Value::Set(members) if is_listed => asked.several_of(&names, members),
        _ if entry.question.has_rule || !entry.is_whole => Err(MANY_ANSWERS),
        // A numerical question refuses `inf`, and so would tell whether that is the answer.
        Value::Exact(_) | Value::Real(_) if asked.wanted().contains("inf") => {
            let typed = |item: Item| Item { note: format!("Give {DECIMAL}, or inf for infinity."), ..item };
            asked.short(&entry.value).map(|items| items.into_iter().map(typed).collect())
        }
        Value::Sequence(items)
            if items.iter().any(|item| number(item).is_some_and(|it| !it.is_integer())) =>
        {
            let positions = (0..items.len()).map(|at| asked.numerical(&entry.value, Some(at)));
            (items.len() <= MOST_POSITIONS).then(|| positions.collect()).flatten().ok_or(MANY_SPELLINGS)
        }
        value => asked.numerical(value, None).map_or_else(|| asked.short(value), |item| Ok(vec![item])),
    }
}

impl Asked<'_> {
    fn wanted(&self) -> String {
        self.question.reader.as_ref().map(|reader| reader.describe()).unwrap_or_default()
    }

    fn names(&self) -> Vec<String> {
        self.question.reader.as_ref().map(|reader| reader.names()).unwrap_or_default()
    }

    fn has_options(&self) -> bool {
        self.question.reader.as_ref().is_some_and(|reader| !reader.offered().is_empty())
    }

    fn judge(&self, text: &str) -> Answer {
        let mark = self.judge.mark(self.id, text);
        Answer {
            text: text.into(),
            is_right: mark.as_ref().is_some_and(|mark| mark.verdict.earns_the_mark()),
            feedback: mark
                .filter(|mark| mark.mistake.is_some())
                .map(|mark| mark.feedback)
                .unwrap_or_default(),
        }
    }

    /// Whether another right answer to an earlier question makes ours wrong.
    fn turns_on(&self, lesson: &Lesson, source: &str) -> bool {
        if !lesson.asked().any(|asked| asked == source) {
            return false;
        }
        let earlier = Asked { id: source, question: &lesson.results[source].question, ..*self };
        let is_upset_by = |choice: &String| {
            let answers = [(source.into(), choice.clone()), (self.id.into(), self.question.written.clone())];
            !self.judge.accepts(&Answers::from(answers), self.id)
        };
        let names = earlier.names();
        let rivals = match &lesson.results[source].value {
            _ if !earlier.question.has_rule => Some(earlier.question.ties.clone()),
            Value::Set(members) if !names.is_empty() => earlier.rival_sets(&names, members),
            Value::Text(_) if !names.is_empty() => {
                Some(names.into_iter().filter(|name| earlier.judge(name).is_right).collect())
            }
            _ => None,
        };
        earlier.question.is_free || rivals.is_none_or(|rivals| rivals.iter().any(is_upset_by))
    }

    fn one_of(&self, names: &[String]) -> Vec<Item> {
        vec![Item {
            note: String::new(),
            rule: Rule::One(names.iter().map(|name| self.judge(name)).collect()),
        }]
    }

    fn several_of(&self, names: &[String], members: &[Value]) -> Ruling {
        if !self.rival_sets(names, members).is_some_and(|rivals| rivals.is_empty()) {
            return Err(MANY_ANSWERS);
        }
        if members.len() > MOST_RIGHT_CHOICES {
            return Err(MANY_SPELLINGS);
        }
        let choice = |text: &str, is_right| Answer { text: text.into(), is_right, feedback: String::new() };
        let named = names.iter().map(|name| choice(name, members.contains(&Value::Text(name.clone()))));
        let none = (!self.has_options()).then(|| choice("none of these", members.is_empty()));
        let advice = self.mistakes().map(|wrong| format!("If you chose {}: {}", wrong.text, wrong.feedback));
        Ok(vec![Item {
            note: String::new(),
            rule: Rule::Several(named.chain(none).collect(), advice.collect()),
        }])
    }

    /// The other right sets, unless there are too many sets to try.
    fn rival_sets(&self, names: &[String], members: &[Value]) -> Option<Vec<String>> {
        if !self.question.has_rule {
            return Some(self.question.ties.clone());
        }
        let own = (0..names.len()).filter(|&at| members.contains(&Value::Text(names[at].clone())));
        let own = (names.len() <= 16).then(|| own.fold(0_u32, |set, at| set | 1 << at))?;
        let is_near = |set: &u32| set.count_ones() == own.count_ones() || (set ^ own).count_ones() == 1;
        let sets: Vec<u32> = (0..1 << names.len()).filter(|set| *set != own).filter(is_near).collect();
        let write = |set: &u32| {
            format!(
                "{{{}}}",
                join(
                    names.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1).map(|(_, name)| name),
                    ", "
                )
            )
        };
        (sets.len() <= MOST_SETS_TRIED)
            .then(|| sets.iter().map(write).filter(|set| self.judge(set).is_right).collect())
    }

    fn mistakes(&self) -> impl Iterator<Item = Answer> {
        let texts: IndexSet<&String> = self.question.mistakes.iter().map(|(_, text)| text).collect();
        texts
            .into_iter()
            .map(|text| self.judge(text))
            .filter(|answer| !answer.is_right && !answer.feedback.is_empty())
    }

    /// The number, or the one at a position of a list. Moodle takes the first answer that fits.
    fn numerical(&self, value: &Value, position: Option<usize>) -> Option<Item> {
        let pick = |value: &Value| match (value, position) {
            (Value::Sequence(items), Some(at)) => number(items.get(at)?),
            _ => number(value).filter(|_| position.is_none()),
        };
        let (right, reader) = (pick(value)?, self.question.reader.as_ref()?);
        let ties = self.question.ties.iter().map(|tie| self.judge(tie));
        let others = ties
            .chain(self.mistakes())
            .filter_map(|answer| Some((pick(&reader.value_of(&answer.text)?)?, answer)));
        let model = Answer { text: String::new(), is_right: true, feedback: String::new() };
        let mut answers = vec![(right.clone(), model)];
        for (number, answer) in others {
            if answers.iter().all(|(earlier, _)| *earlier != number) {
                answers.push((number, answer));
            }
        }
        let decimal = |(number, answer): (Ratio, Answer)| {
            (Answer { text: ratio::float(&number).to_string(), ..answer }, ratio::float(&tolerance(&number)))
        };
        // The same words whatever the value, which they must not betray.
        let form = if reader.describe() == "a whole number" { "a whole number" } else { DECIMAL };
        let note = match (value, position) {
            (Value::Sequence(items), Some(at)) => {
                format!("Give only number {} of the {}, as {form}.", at + 1, items.len())
            }
            _ => format!("Give {form}."),
        };
        Some(Item { note, rule: Rule::Numerical(answers.into_iter().map(decimal).collect()) })
    }

    fn short(&self, value: &Value) -> Ruling {
        let reader = self.question.reader.as_ref().ok_or(MANY_SPELLINGS)?;
        if self.question.written.chars().count() > MOST_TYPED || self.question.written.contains('\n') {
            return Err(MANY_SPELLINGS);
        }
        let mut texts = IndexSet::new();
        for written in [&self.question.written].into_iter().chain(&self.question.ties) {
            let value = reader.value_of(written).unwrap_or_else(|| value.clone());
            texts.extend([written.clone()].into_iter().chain(spellings(&value).ok_or(MANY_SPELLINGS)?));
        }
        let mut answers: Vec<Answer> =
            texts.iter().map(|text| self.judge(text)).filter(|answer| answer.is_right).collect();
        for wrong in self.mistakes() {
            let others = reader.value_of(&wrong.text).and_then(|value| spellings(&value)).unwrap_or_default();
            let fresh = [wrong.text.clone()]
                .into_iter()
                .chain(others.into_iter().filter(|text| self.judge(text).feedback == wrong.feedback).take(4))
                .filter(|text| texts.insert(text.clone()));
            answers.extend(fresh.map(|text| Answer {
                text,
                is_right: false,
                feedback: wrong.feedback.clone(),
            }));
        }
        let note = match value {
            Value::Sequence(_) | Value::Set(_) => format!(
                "Give {}. Put a comma and a space between items, and no brackets round the list.",
                reader.describe()
            ),
            _ => format!("Give {}.", reader.describe()),
        };
        Ok(vec![Item { note, rule: Rule::Short(answers) }])
    }
}
