//! The same problem as another kind: the keys that both kinds have are carried over.

use super::form::Style;
use super::{Exercise, TOPICS, Topic};
use crate::base::words::join;
use crate::base::work::Progress;
use crate::notation::fault::InputError;
use crate::notation::source::Source;
use toml_edit::{DocumentMut, Item};

/// What the other kind still lacks, and the text of each field of its form.
pub struct Unfinished {
    pub error: InputError,
    pub fields: Vec<String>,
}

/// The other kinds that take this exercise's program or matrix, each with the keys that it takes.
pub fn other_kinds(exercise: &Exercise, earlier: &[Source]) -> Vec<(&'static Topic, Vec<String>)> {
    // A shared setting, such as `goal`, does not make it the same problem. What people paste does.
    let is_pasted = |key: &String| {
        let mut fields = TOPICS.iter().flat_map(|topic| topic.fields);
        fields.any(|field| field.key == key && matches!(field.style, Style::Block))
    };
    let others = TOPICS.iter().filter(|topic| topic.kind != exercise.topic.kind);
    let old = with_earlier_tests(exercise, earlier);
    let shared = |topic| carried(&old, topic).iter().skip(1).map(|(key, _)| key.to_string()).collect();
    others
        .map(|topic| (topic, shared(topic)))
        .filter(|(_, keys): &(_, Vec<String>)| keys.iter().any(is_pasted))
        .collect()
}

/// `earlier` holds the files that this one was made from, the latest last.
pub fn convert(
    exercise: &Exercise,
    earlier: &[Source],
    topic: &Topic,
    progress: &Progress,
) -> Result<Exercise, Unfinished> {
    let mut document = carried(&with_earlier_tests(exercise, earlier), topic);
    loop {
        let error = match Exercise::load(exercise.source.with_text(&document.to_string()), progress) {
            Ok(converted) => return Ok(converted),
            Err(error) => error,
        };
        // A key that is not in the form may mean something else here, and could not be put right there.
        let is_in_form = |key: &str| key == "kind" || topic.fields.iter().any(|field| field.key == key);
        if error.path().first().filter(|key| !is_in_form(key)).and_then(|key| document.remove(key)).is_none()
        {
            let text = |key| document.get(key).map(as_typed).unwrap_or_default();
            return Err(Unfinished {
                error,
                fields: topic.fields.iter().map(|field| text(field.key)).collect(),
            });
        }
    }
}

fn keys_of(topic: &Topic) -> Vec<String> {
    let schemas: Vec<_> = topic.keys.iter().map(|keys| keys()).collect();
    let properties = schemas.iter().filter_map(|schema| schema.get("properties")?.as_object());
    properties.flat_map(|all| all.keys().cloned()).collect()
}

/// The exercise's keys, and the tests that were left behind on the way to a kind that takes none.
fn with_earlier_tests(exercise: &Exercise, earlier: &[Source]) -> DocumentMut {
    let parsed = |source: &Source| source.text().parse::<DocumentMut>().unwrap_or_default();
    let mut document = parsed(&exercise.source);
    if document.contains_key("code")
        && !keys_of(exercise.topic).iter().any(|key| key == "tests")
        && let Some(tests) = earlier.iter().rev().find_map(|source| parsed(source).remove("tests"))
    {
        document.insert("tests", tests);
    }
    document
}

/// The new `kind`, and then the shared keys. The wording and the questions belong to the old kind.
fn carried(old: &DocumentMut, topic: &Topic) -> DocumentMut {
    let taken = keys_of(topic);
    let is_taken = |key: &str| taken.iter().any(|own| own == key);
    let mut new = DocumentMut::new();
    new.insert("kind", topic.kind.into());
    new.extend(old.iter().filter(|(key, _)| is_taken(key)).map(|(key, item)| (key, item.clone())));
    new
}

/// A value as someone would type it into a form.
fn as_typed(item: &Item) -> String {
    let inner = |value: &toml_edit::Value| as_typed(&Item::Value(value.clone()));
    match (item.as_str(), item.as_array(), item.as_table_like()) {
        (Some(text), ..) => text.trim_end().into(),
        (_, Some(items), _) => join(items.iter().map(inner), ", "),
        (.., Some(table)) => {
            join(table.iter().map(|(name, item)| format!("{name} = {}", as_typed(item))), "\n")
        }
        _ => item.as_value().map(|value| value.clone().decorated("", "").to_string()).unwrap_or_default(),
    }
}
