//! The kinds of exercise. Each is one module, and one line in [`TOPICS`].

mod concolic;
pub mod convert;
mod coverage;
mod decision;
mod exercise;
mod fonte;
pub mod form;
mod graph;
mod landscape;
pub mod lint;
mod localisation;
mod mutation;
mod pareto;
mod partition;
mod prioritisation;
mod quiz;
mod repair;
mod replacement;
mod schema;
mod search;
mod selection;
mod semseed;
mod shared;
mod test_generation;
pub mod variant;
mod variation;
mod verification;

pub use exercise::Exercise;
pub use search::Contest;

use crate::base::dice::Dice;
use crate::base::words;
use crate::base::work::Progress;
use crate::lesson::{Paper, Sheet};
use crate::notation::document::{Document, schema_of};
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::source::Source;
use schemars::{Schema, json_schema};
use variant::Difficulty;

pub const TOPICS: &[Topic] = &[
    prioritisation::TOPIC,
    replacement::TOPIC,
    repair::TOPIC,
    coverage::TOPIC,
    test_generation::TOPIC,
    decision::TOPIC,
    graph::TOPIC,
    partition::TOPIC,
    search::TOPIC,
    selection::TOPIC,
    variation::TOPIC,
    schema::TOPIC,
    pareto::TOPIC,
    landscape::TOPIC,
    mutation::TOPIC,
    semseed::TOPIC,
    concolic::TOPIC,
    verification::TOPIC,
    quiz::TOPIC,
    localisation::TOPIC,
    fonte::TOPIC,
];

pub struct Topic {
    /// The value of `kind` in a file.
    pub kind: &'static str,
    /// The title of an exercise that has none.
    pub name: &'static str,
    pub about: &'static str,
    /// What Check mode asks for in place of a file.
    pub fields: &'static [form::Field],
    /// The kind's top-level keys, in one or more groups.
    keys: &'static [fn() -> Schema],
    load: fn(&Reading) -> Loaded,
    /// The keys of a random exercise, with comments. Drafts are made until one is instructive, all
    /// with the same large number, from which a topic can take its style of problem.
    draft: fn(&mut Dice, Difficulty, usize) -> String,
}

type Loaded = Result<Box<dyn Problem>, Fault>;

/// What a topic has at hand while it loads an exercise.
struct Reading<'a> {
    document: &'a Document<'a>,
    source: &'a Source,
    seed: u64,
    progress: &'a Progress,
}

/// A checked problem, with its costly results worked out once.
trait Problem: Send + Sync {
    /// Works the problem from start to end. Marking does so several times over.
    fn teach(&self, sheet: &mut Sheet);

    /// Whether it shows its kind's point, with no accidental ties.
    fn is_instructive(&self) -> bool;

    /// Edits that give another problem of the same size. The author's `wording` must stay true.
    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit>;

    /// The configurations that can be compared over many seeds.
    fn contest(&self) -> Option<&Contest> {
        None
    }
}

pub fn topic(kind: &str) -> Result<&'static Topic, Fault> {
    TOPICS.iter().find(|topic| words::is_spelling_of(kind, topic.kind)).ok_or_else(|| {
        let named = TOPICS.iter().find(|topic| kind.len() > 3 && words::is_found(kind, topic.name));
        let remedy = named.map(|topic| format!("did you mean `{}`?", topic.kind));
        Fault::new(
            format!("there is no kind `{kind}`"),
            remedy.unwrap_or_else(|| words::suggest(kind, TOPICS.iter().map(|topic| topic.kind))),
        )
    })
}

impl Topic {
    fn schemas(&self) -> Vec<Schema> {
        std::iter::once(schema_of::<Paper>()).chain(self.keys.iter().map(|keys| keys())).collect()
    }

    fn schema(&self) -> Schema {
        let (mut properties, mut required) = (serde_json::Map::new(), vec![]);
        for group in self.schemas() {
            properties.extend(
                group.get("properties").and_then(|keys| keys.as_object()).cloned().unwrap_or_default(),
            );
            required
                .extend(group.get("required").and_then(|keys| keys.as_array()).cloned().unwrap_or_default());
        }
        properties["kind"] = serde_json::json!({ "const": self.kind, "description": self.about });
        json_schema!({ "title": self.name, "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }
}

/// A JSON Schema of every exercise file, for completion in editors.
pub fn schema() -> Schema {
    let kinds: Vec<Schema> = TOPICS.iter().map(Topic::schema).collect();
    json_schema!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "An evotutor exercise", "oneOf": kinds })
}
