//! The report of `coverage json --show-contexts`.
//!
//! It names a test again for every line that the test executes, so it can be far larger than
//! memory should grow. It is read as a stream, and each name becomes a bit at once.

use super::RERUN;
use super::lines::{Lines, Tests, insert};
use crate::base::bits::ones;
use crate::notation::fault::Fault;
use crate::notation::matrix::check_size;
use crate::notation::source::{normalise, unreadable};
use indexmap::{IndexMap, IndexSet};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use std::collections::BTreeMap;
use std::io::{BufReader, Read};

/// pytest-cov ends a context with the phase of the test.
const PHASES: [&str; 3] = ["|run", "|setup", "|teardown"];

#[derive(Default)]
struct Document {
    contexts: IndexSet<String>,
    files: IndexMap<String, Measured>,
    has_files: bool,
    /// How many lines have contexts.
    traced: usize,
}

#[derive(Default)]
struct Measured {
    executed: Vec<u32>,
    missing: Vec<u32>,
    excluded: Vec<u32>,
    /// The contexts of each line. `None` if the report was written without them.
    contexts: Option<Vec<(u32, Tests)>>,
}

pub fn read(name: &str, reader: BufReader<impl Read>, lines: &mut Lines) -> Result<(), Fault> {
    let (mut document, mut stream) = (Document::default(), serde_json::Deserializer::from_reader(reader));
    let not_a_report = |why: String| {
        Fault::new(
            format!("{name} is not a JSON report of coverage.py: {why}"),
            "write it with `coverage json --show-contexts`",
        )
    };
    stream.deserialize_map(&mut document).and_then(|()| stream.end()).map_err(|error| {
        match error.classify() {
            Category::Eof => Fault::new(
                format!("{name} is truncated: it ends in the middle, on line {}", error.line()),
                "write it again with `coverage json --show-contexts`",
            ),
            Category::Io => unreadable(name, &error.into()),
            Category::Syntax | Category::Data => not_a_report(error.to_string()),
        }
    })?;
    if !document.has_files {
        return Err(not_a_report("it has no `files`".into()));
    }
    if document.files.values().any(|file| file.contexts.is_none()) {
        return Err(Fault::new(
            format!("{name} has no per-test contexts, as it was written without `--show-contexts`"),
            "run `coverage json --show-contexts`; the tests must have run with `pytest --cov-context=test`",
        ));
    }
    // Names are written with escapes, so decoding the file has not composed their characters.
    let tests: Vec<Option<usize>> =
        test_names(&document.contexts).map(|test| Some(lines.test(&normalise(test?.into())))).collect();
    if tests.iter().all(Option::is_none) {
        return Err(Fault::new(
            format!("{name} has no per-test contexts, as the tests ran without `--cov-context=test`"),
            RERUN,
        ));
    }
    for (path, measured) in document.files {
        lines.add(&path, |file| {
            for (line, own) in measured.statements(&tests) {
                let known = file.line(line);
                ones(own).for_each(|test| insert(known, test));
            }
        })?;
    }
    Ok(())
}

/// The test of each context. There is none for what ran between tests, such as imports.
fn test_names(contexts: &IndexSet<String>) -> impl Iterator<Item = Option<&str>> {
    /// A context for the whole run, such as `py311`, stands in front of the test's.
    fn split(context: &str) -> (Option<&str>, &str) {
        let test = PHASES.iter().find_map(|phase| context.strip_suffix(phase)).unwrap_or(context);
        match test.split_once('|').filter(|(run, _)| !run.contains("::")) {
            Some((run, test)) => (Some(run), test),
            None => (None, test),
        }
    }
    let mut runs: IndexSet<&str> =
        contexts.iter().filter_map(|context| split(context).0).chain([""]).collect();
    let named: Vec<&String> = contexts.iter().filter(|context| !context.is_empty()).collect();
    if let [only] = named[..] {
        runs.extend(Some(only.as_str()).filter(|only| !only.contains("test")));
    }
    contexts.iter().map(move |context| Some(split(context).1).filter(|test| !runs.contains(test)))
}

impl Measured {
    /// Each statement with its tests, without those that ran only outside of tests.
    fn statements(self, tests: &[Option<usize>]) -> impl Iterator<Item = (u32, Tests)> {
        let mut statements: BTreeMap<u32, Tests> = self
            .executed
            .iter()
            .chain(&self.missing)
            .chain(&self.excluded)
            .map(|&line| (line, vec![]))
            .collect();
        for (line, contexts) in self.contexts.into_iter().flatten() {
            // Contexts are kept for every line of a long statement, but only its first is listed.
            if let Some((_, own)) = statements.range_mut(..=line).next_back() {
                ones(contexts).filter_map(|context| tests[context]).for_each(|test| insert(own, test));
            }
        }
        self.excluded.iter().for_each(|line| drop(statements.remove(line)));
        let missing: IndexSet<u32> = self.missing.into_iter().collect();
        statements.into_iter().filter(move |(line, own)| !own.is_empty() || missing.contains(line))
    }
}

/// Reads a JSON object, and hands each key to a method that takes its value.
macro_rules! object {
    ($name:ty, $wanted:literal, |$this:ident, $key:ident, $map:ident| $entry:expr) => {
        impl<'de> Visitor<'de> for $name {
            type Value = ();

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str($wanted)
            }

            fn visit_map<A: MapAccess<'de>>(mut self, mut $map: A) -> Result<(), A::Error> {
                let $this = &mut self;
                while let Some($key) = $map.next_key::<String>()? {
                    $entry;
                }
                Ok(())
            }
        }
    };
}

/// Reads the next value, of whatever type, with a visitor.
struct With<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for With<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.0)
    }
}

struct Files<'a>(&'a mut Document);
struct OneFile<'a>(&'a mut Document, &'a mut Measured);
struct ByLine<'a>(&'a mut Document, &'a mut Vec<(u32, Tests)>);
/// A list of contexts, or one of them.
struct Contexts<'a>(&'a mut IndexSet<String>, &'a mut Tests);

object!(&mut Document, "a report", |document, key, map| match key.as_str() {
    "files" => {
        document.has_files = true;
        map.next_value_seed(With(Files(document)))?
    }
    _ => map.next_value::<IgnoredAny>().map(drop)?,
});

object!(Files<'_>, "files by their paths", |files, path, map| {
    let mut measured = Measured::default();
    map.next_value_seed(With(OneFile(files.0, &mut measured)))?;
    files.0.files.insert(path, measured)
});

object!(OneFile<'_>, "the measurements of a file", |file, key, map| match key.as_str() {
    "executed_lines" => file.1.executed = map.next_value()?,
    "missing_lines" => file.1.missing = map.next_value()?,
    "excluded_lines" => file.1.excluded = map.next_value()?,
    "contexts" => map.next_value_seed(With(ByLine(file.0, file.1.contexts.insert(vec![]))))?,
    _ => map.next_value::<IgnoredAny>().map(drop)?,
});

object!(ByLine<'_>, "contexts by line", |lines, line, map| {
    let line = line.parse().map_err(|_| Error::custom(format!("`{line}` is not a line number")))?;
    let mut contexts = vec![];
    map.next_value_seed(With(Contexts(&mut lines.0.contexts, &mut contexts)))?;
    lines.0.traced += 1;
    check_size(lines.0.contexts.len() / PHASES.len(), lines.0.traced / 2)
        .map_err(|fault| Error::custom(fault.cause))?;
    lines.1.push((line, contexts))
});

impl<'de> Visitor<'de> for Contexts<'_> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("the names of contexts")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut names: A) -> Result<(), A::Error> {
        while names.next_element_seed(With(Contexts(self.0, self.1)))?.is_some() {}
        Ok(())
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<(), E> {
        insert(self.1, self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into()).0));
        Ok(())
    }
}
