//! JUnit XML: how each test ended, and how long it took.

use crate::notation::fault::Fault;
use crate::notation::source::read_file;
use indexmap::IndexMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::path::PathBuf;

/// Of two reports on one test, the later variant counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Or expected to fail.
    Skipped,
    Passed,
    /// With a failure or an error.
    Failed,
}

#[derive(Debug, Clone)]
pub struct Case {
    /// pytest writes the module and any classes here, with dots between them.
    pub class: String,
    pub name: String,
    pub file: Option<String>,
    pub is_from_pytest: bool,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
}

impl Case {
    pub fn dotted(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}.{}", self.class, self.name) }
    }
}

/// The tests by their dotted names, in the order in which they ran.
pub fn read(paths: &[PathBuf]) -> Result<IndexMap<String, Case>, Fault> {
    let mut cases: IndexMap<String, Case> = IndexMap::new();
    for path in paths {
        let remedy = "write it again with `pytest --junitxml=FILE`";
        let parsed = parse(&read_file(path)?)
            .map_err(|why| Fault::new(format!("{} {why}", path.display()), remedy))?;
        // pytest lists a test twice when it fails and its teardown fails too.
        for case in parsed {
            let merge = |known: &mut Case| {
                known.outcome = known.outcome.max(case.outcome);
                known.seconds = known.seconds.into_iter().chain(case.seconds).reduce(|a, b| a + b);
            };
            cases.entry(case.dotted()).and_modify(merge).or_insert(case);
        }
    }
    Ok(cases)
}

fn parse(text: &str) -> Result<Vec<Case>, String> {
    let (mut reader, mut cases) = (Reader::from_str(text), Vec::<Case>::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut is_from_pytest) = (Vec::<String>::new(), false);
    let truncated = || "is truncated: it ends inside an element".to_string();
    loop {
        let element = match reader.read_event() {
            Ok(Event::Start(element)) => element,
            Ok(Event::End(_)) => {
                open.pop();
                continue;
            }
            Ok(Event::Eof) if !open.is_empty() => return Err(truncated()),
            Ok(Event::Eof) if cases.is_empty() => {
                return Err("is not a JUnit report: it has no <testcase>".into());
            }
            Ok(Event::Eof) => return Ok(cases),
            Ok(_) => continue,
            Err(_)
                if reader.buffer_position() as usize >= text.trim_end().len()
                    && !text.trim_end().ends_with('>') =>
            {
                return Err(truncated());
            }
            Err(error) => return Err(format!("is not well-formed XML: {error}")),
        };
        let tag = element.local_name().as_ref().to_string();
        let parent = cases.last_mut().filter(|_| open.last().is_some_and(|parent| parent == "testcase"));
        match (tag.as_str(), parent) {
            ("testsuites" | "testsuite", _) => {
                is_from_pytest |= attribute(&element, "name")?.is_some_and(|name| name.starts_with("pytest"));
            }
            ("testcase", _) => cases.push(case(&element, is_from_pytest)?),
            ("failure" | "error", Some(case)) => case.outcome = Outcome::Failed,
            ("skipped", Some(case)) if case.outcome == Outcome::Passed => case.outcome = Outcome::Skipped,
            _ => {}
        }
        open.push(tag);
    }
}

fn case(element: &BytesStart, is_from_pytest: bool) -> Result<Case, String> {
    // Some tools write 1,234.5 seconds, and others 0,5.
    let seconds = |time: String| time.replace(',', if time.contains('.') { "" } else { "." }).parse().ok();
    Ok(Case {
        class: attribute(element, "classname")?.unwrap_or_default(),
        name: attribute(element, "name")?.ok_or("has a <testcase> with no name")?,
        file: attribute(element, "file")?,
        is_from_pytest,
        outcome: Outcome::Passed,
        seconds: attribute(element, "time")?.and_then(seconds).filter(|seconds| (0.0..1e9).contains(seconds)),
    })
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>, String> {
    let misread = |error: &dyn std::fmt::Display| format!("is not well-formed XML: {error}");
    let Some(attribute) = element.try_get_attribute(name).map_err(|error| misread(&error))? else {
        return Ok(None);
    };
    attribute
        .normalized_value(XmlVersion::Implicit1_0)
        .map(|value| Some(value.into()))
        .map_err(|error| misread(&error))
}
