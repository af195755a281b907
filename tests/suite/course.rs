//! The bundled exercises as one course, and the page that maps it.

use evotutor::catalogue::{self, Entry};
use evotutor::topics::TOPICS;
use std::collections::BTreeSet;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/course.md");

const INTRODUCTION: &str = "# The course

Every bundled exercise, by topic and in teaching order. `evotutor ID` opens one, and `evotutor solve ID` prints its
worked solution. This page is made from `exercises/` by `INSTA_UPDATE=always cargo test course`.
";

/// The first sentence of the statement.
fn point(entry: &Entry) -> String {
    let words: Vec<&str> = entry.statement.split_whitespace().collect();
    let sentence = words.split_inclusive(|word| word.ends_with(['.', '?'])).next().unwrap_or_default();
    sentence.join(" ")
}

fn page(entries: &[Entry]) -> String {
    let mut page = INTRODUCTION.to_string();
    for topic in entries.chunk_by(|one, next| one.group == next.group) {
        page += &format!("\n## {}\n\n| Id | Subject | Kind | Level | Its point |\n", topic[0].group);
        page += "|---|---|---|---|---|\n";
        for entry in topic {
            let cells = [
                format!("`{}`", entry.id),
                entry.title.clone(),
                format!("[{0}](kinds/{0}.md)", entry.kind),
                entry.difficulty.map(|level| level.to_string()).unwrap_or_default(),
                point(entry),
            ];
            page += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        }
    }
    page
}

#[test]
fn every_exercise_has_an_id_and_a_point_of_its_own() {
    let (mut ids, mut points) = (BTreeSet::new(), BTreeSet::new());
    for entry in catalogue::bundled() {
        assert!(ids.insert(entry.id.clone()), "two exercises are called {}", entry.id);
        assert!(!entry.statement.is_empty(), "{} has no statement", entry.id);
        assert!(points.insert(point(&entry)), "{} repeats the point of another", entry.id);
    }
}

#[test]
fn every_kind_has_several_exercises_and_each_is_graded() {
    let entries = catalogue::bundled();
    for topic in TOPICS {
        let own = entries.iter().filter(|entry| entry.kind == topic.kind).count();
        assert!(own >= 3, "{} has only {own}", topic.kind);
    }
    let ungraded = entries.iter().filter(|entry| entry.difficulty.is_none());
    assert_eq!(ungraded.map(|entry| entry.id.as_str()).collect::<Vec<_>>(), [""; 0], "no difficulty");
}

#[test]
fn the_course_page_lists_exactly_the_bundled_exercises() {
    let entries = catalogue::bundled();
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(PAGE, page(&entries)).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap();
    let listed: BTreeSet<&str> =
        written.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let bundled: BTreeSet<&str> = entries.iter().map(|entry| entry.id.as_str()).collect();
    let unmatched: Vec<_> = listed.symmetric_difference(&bundled).collect();
    assert!(unmatched.is_empty(), "only on the page, or only in the catalogue: {unmatched:?}");
    assert!(written == page(&entries), "docs/course.md is stale: INSTA_UPDATE=always rewrites it");
}
