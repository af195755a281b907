//! Mock exams.

use crate::support::*;
use evotutor::base::work::Progress;
use evotutor::catalogue::{self, Entry};
use evotutor::progress::exam::Plan;
use evotutor::progress::{Origin, Record, Store, exam::Problem};
use evotutor::tui::Start;
use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

/// A paper of exam-4-faults with its own numbers, open at its first page.
fn sit(folder: &Path) -> Desk {
    let source = source("exam-4-faults");
    let problems = vec![Problem { origin: Origin::of(&source), text: source.text().into() }];
    Store::in_folder(folder).record(vec![Record::ExamSet { exam: 1, minutes: 10, problems }]).unwrap();
    let mut desk = Desk::keeping(folder, Start::Exam(None));
    desk.press("Enter").shows("Problem 1 of 1, 12 marks");
    desk
}

fn set(entries: Vec<Entry>, problems: usize, seed: u64) -> Vec<Problem> {
    match (Plan { entries, problems, minutes: 60, seed }).set(&Progress::default()).unwrap() {
        Record::ExamSet { problems, .. } => problems,
        other => panic!("{other:?}"),
    }
}

#[test]
fn there_is_no_feedback_until_it_is_handed_in_and_then_marks_follow_through() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = sit(folder.path());
    desk.press("Enter")
        .write("0.6 0.8 0.8 1")
        .shows("read as")
        .press("Tab F3 F8 F10")
        .hides("Hint")
        .hides("Glossary");
    desk.press("Enter").hides("✗").answer("0.8").hides("✓").answer("0.4 0.6 1 1").hides("✓");
    assert_eq!(stored(folder.path()).history().answers(), 0);
    desk.press("F5")
        .shows("8 questions are blank")
        .press("Down Enter")
        .shows("2 of 10 marks (20%), and 2 marks in words");
    desk.shows("↳ follow-through 1 / 1").shows("You: 0.6 0.8 0.8 1").shows("Right: ").shows("position 3");
    desk.press("Enter").shows("OA starts with T4").press("Esc Tab").shows("You: (blank)");
    desk.press("End Enter").shows("surrogate");
    let counts = stored(folder.path()).history().exercises["exam-4-faults"].counts;
    assert_eq!((counts.unaided, counts.wrong), (2, 1));
    Desk::keeping(folder.path(), at_home()).answer("mock").press("Down Enter").shows("2 of 10 marks");
    assert_eq!(stored(folder.path()).history().answers(), 3);
}

#[test]
fn the_clock_stops_while_it_is_paused_and_hands_in_when_time_is_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = sit(folder.path());
    desk.press("Enter").write("0.6 0.8 1 1").app.tick(Instant::now() + Duration::from_secs(240));
    // The app is dropped as a crash would leave it.
    let mut desk = Desk::keeping(folder.path(), Start::Exam(None));
    desk.shows("6 min left").press("Enter").shows("1.2,").write("0.85").press("Esc").shows("unfinished");
    desk.answer("mock").press("Enter").shows("1.3,").write("0.4 0.6 1 1");
    assert!(desk.app.next_wake().is_some());
    desk.app.tick(Instant::now() + Duration::from_secs(360));
    desk.send(vec![]).shows("Time is up").shows("3 of 10 marks");
    assert_eq!(desk.app.next_wake(), None);
}

#[test]
fn a_paper_has_fresh_variants_from_each_chosen_topic() {
    let names = ["kind:selection", "kind:variation", "exam-problems"].map(String::from);
    let entries = catalogue::select(&names, Path::new("")).unwrap();
    let groups: HashSet<&str> = entries.iter().map(|entry| entry.group.as_str()).collect();
    let paper = set(entries.clone(), groups.len(), 3);
    let entry = |problem: &Problem| entries.iter().find(|entry| entry.id == problem.origin.exercise).unwrap();
    assert_eq!(paper.iter().map(|problem| entry(problem).group.as_str()).collect::<HashSet<_>>(), groups);
    assert!(
        paper
            .iter()
            .all(|problem| problem.text != entry(problem).source.text() || entry(problem).kind == "quiz")
    );
    assert_eq!(paper, set(entries.clone(), groups.len(), 3));
    assert_ne!(paper, set(entries.clone(), groups.len(), 4));
}

#[test]
fn a_paper_is_planned_from_the_home_screen() {
    let mut desk = Desk::home();
    desk.answer("mock")
        .shows("60 minutes")
        .press("Left Left Down Left Tab Enter")
        .shows("Tick a topic first");
    desk.until("Down", "▸ [ ] Exam problems").press("Space Enter").shows("Problem 1 of 2").shows(" left");
    desk.until("Enter", "Hand the paper in?").press("End Enter").shows("(0%)");
}

#[test]
fn every_bundled_exercise_earns_full_marks_with_its_own_answers() {
    for entry in catalogue::bundled() {
        let problems = vec![Problem { origin: Origin::of(&entry.source), text: entry.source.text().into() }];
        let mut sitting = evotutor::progress::exam::Sitting::new(1, 1, problems);
        let blank = sitting.scripts(&Progress::default()).unwrap().remove(0);
        let ids = blank.handout.tasks().filter_map(|task| task.id.clone());
        sitting.answers[0] =
            ids.map(|id| (id.clone(), blank.lesson.results[&id].question.written.clone())).collect();
        sitting.is_handed_in = true;
        let marked = sitting.scripts(&Progress::default()).unwrap().remove(0);
        assert_eq!(
            marked.total(|task| marked.earns(task)),
            marked.total(|task| task.id.is_some()),
            "{}",
            entry.id
        );
    }
}
