//! What was set, as `set.json` keeps it: each exercise whole, what it asked, its marks and its key.
//!
//! Every later release must read this. Add only keys that have a default, and raise [`FORMAT`] for
//! anything else. `tests/fixtures/papers` has a file of each format.

use super::class::Student;
use super::versions::Version;
use crate::base::ratio::{self, Ratio};
use crate::export::document::task_name;
use crate::lesson::handout::Task;
use crate::lesson::{Part, Prose};
use crate::notation::document::Document;
use crate::notation::fault::Fault;
use crate::notation::shape::Exact;
use crate::notation::source::Source;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

pub const FILE_NAME: &str = "set.json";
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u64,
    /// The release of evotutor that set it.
    pub release: String,
    pub title: String,
    pub questions: Vec<SetQuestion>,
    pub papers: Vec<Paper>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SetQuestion {
    pub title: String,
    pub tasks: Vec<SetTask>,
    /// The text of each file that the exercise names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    pub versions: Vec<SetVersion>,
}

#[derive(Serialize, Deserialize)]
pub struct SetTask {
    /// As on the paper, and at the head of its column.
    pub name: String,
    pub part: String,
    #[serde(serialize_with = "write_exactly", deserialize_with = "read_exactly")]
    pub marks: Ratio,
}

#[derive(Serialize, Deserialize)]
pub struct SetVersion {
    /// The TOML file.
    pub exercise: String,
    /// One for each task.
    pub key: Vec<Key>,
}

#[derive(Serialize, Deserialize)]
pub struct Key {
    /// The result. An answer in words has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub label: String,
    pub answer: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Paper {
    pub student: Student,
    /// For each question, counted from 0.
    pub versions: Vec<usize>,
}

impl Record {
    pub fn new(title: String, questions: Vec<SetQuestion>, papers: Vec<Paper>) -> Self {
        Self { format: FORMAT, release: env!("CARGO_PKG_VERSION").into(), title, questions, papers }
    }

    pub fn read(source: &Source) -> Result<Self, Fault> {
        let damaged = |why: String| {
            let cause = format!("{} is not as `evotutor papers` wrote it: {why}", source.name());
            Fault::new(cause, "restore it from a copy")
        };
        let json: serde_json::Value =
            serde_json::from_str(source.text()).map_err(|error| damaged(error.to_string()))?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            let cause =
                format!("{} has format {format}, and this release reads up to {FORMAT}", source.name());
            return Err(Fault::new(cause, "install a newer evotutor"));
        }
        let record = Self::deserialize(json).map_err(|error| damaged(error.to_string()))?;
        if record.is_whole() {
            Ok(record)
        } else {
            Err(damaged("its papers and its questions do not match".into()))
        }
    }

    pub fn write(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn tasks(&self) -> impl Iterator<Item = &SetTask> + Clone {
        self.questions.iter().flat_map(|question| &question.tasks)
    }

    /// The key to each task of one paper.
    pub fn keys<'a>(&'a self, paper: &'a Paper) -> impl Iterator<Item = &'a Key> {
        self.questions.iter().zip(&paper.versions).flat_map(|(question, &at)| &question.versions[at].key)
    }

    pub fn marks(&self) -> Ratio {
        ratio::sum(self.tasks().map(|task| &task.marks))
    }

    fn is_whole(&self) -> bool {
        let is_dealt = |paper: &Paper| {
            paper.versions.len() == self.questions.len()
                && paper
                    .versions
                    .iter()
                    .zip(&self.questions)
                    .all(|(&at, question)| at < question.versions.len())
        };
        let has_keys =
            |question: &SetQuestion| question.versions.iter().all(|it| it.key.len() == question.tasks.len());
        self.papers.iter().all(is_dealt) && self.questions.iter().all(has_keys)
    }
}

impl SetQuestion {
    /// All the versions have the same tasks, which are taken from the first.
    pub(super) fn add(&mut self, number: usize, version: &Version) {
        let Version { exercise, lesson, handout } = version;
        let tasks = || {
            let parts = handout.parts.iter().zip(&lesson.parts);
            parts.flat_map(|(set, part)| set.tasks.iter().map(move |task| (part, task)))
        };
        if self.versions.is_empty() {
            let stored = |(part, task): (&Part, &Task)| SetTask {
                name: task_name(number, task),
                part: part.label.clone(),
                marks: task.marks.clone(),
            };
            self.title.clone_from(&handout.title);
            (self.tasks, self.files) = (tasks().map(stored).collect(), named_files(&exercise.source));
        }
        let key = tasks().map(|(part, task)| Key::new(version, part, task)).collect();
        self.versions.push(SetVersion { exercise: exercise.source.text().into(), key });
    }
}

impl Key {
    fn new(version: &Version, part: &Part, task: &Task) -> Self {
        let id = task.id.clone();
        match id.as_ref().map(|id| &version.lesson.results[id].question) {
            Some(question) => {
                Self { id, label: question.label.clone(), answer: question.written.clone(), rubric: vec![] }
            }
            None => Self {
                id,
                label: part.prompt.to_string(),
                answer: part.why.to_string(),
                rubric: part.rubric.iter().map(Prose::to_string).collect(),
            },
        }
    }
}

/// Every file beside the exercise that one of its values names.
fn named_files(source: &Source) -> BTreeMap<String, String> {
    let values = Document::parse(source.text()).map(|document| document.flatten()).unwrap_or_default();
    let names = values
        .iter()
        .flat_map(|(_, value, _)| value.trim_matches(['[', ']']).split(", ").chain([value.as_str()]));
    let names = names.map(str::trim).filter(|name| name.contains('.') && !name.contains('\n'));
    names.filter_map(|name| Some((name.into(), source.read_beside(name).ok()?))).collect()
}

fn write_exactly<S: Serializer>(marks: &Ratio, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&ratio::exact(marks))
}

fn read_exactly<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Ratio, D::Error> {
    Exact::deserialize(deserializer).map(|marks| marks.0)
}
