//! Progress as the user's data: what is kept, and that nothing loses it.

use crate::support::*;
use evotutor::progress::{Answer, Counts, Outcome, Record, Store};
use evotutor::tui::{Mode, Start};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use tempfile::{TempDir, tempdir};

const JOURNAL: &str = "progress.jsonl";

fn answer(exercise: &str) -> Vec<Record<'static>> {
    vec![Record::Answer(Answer {
        at: 1,
        exercise: exercise.to_string().into(),
        kind: "decision".into(),
        question: "pairs.조건".into(),
        number: Some((1, 2)),
        outcome: Outcome::Unaided,
        mistake: None,
    })]
}

fn version_1() -> TempDir {
    let (folder, fixture) =
        (tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/progress-v1"));
    for name in [JOURNAL, "place.jsonl"] {
        fs::copy(Path::new(fixture).join(name), folder.path().join(name)).unwrap();
    }
    folder
}

/// The exit status, and the output or the errors.
fn progress(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_evotutor"));
    let output = command.env("EVOTUTOR_DATA_DIR", folder).arg("progress").args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn answers_are_kept_by_exercise_and_by_skill_through_variants() {
    let folder = tempdir().unwrap();
    let mut desk = Desk::keeping(folder.path(), practising("exam-4-faults"));
    desk.press("Enter")
        .answer("0.6, 1, 1.4, 1.8")
        .answer("what?")
        .answer("0.6 0.8 1 1")
        .press("Enter")
        .answer("0.85");
    desk.press("Enter").answer("0.4 0.8 1.4 1.8").press("F4 Enter PgDn");
    let store = stored(folder.path());
    let history = store.history();
    assert_eq!(
        history.exercises["exam-4-faults"].counts,
        Counts { unaided: 1, assisted: 1, revealed: 1, wrong: 2 }
    );
    assert_eq!(history.exercises["exam-4-faults"].mastery(), 0.1);
    let skills: Vec<_> = history.skills().map(|skill| (skill.name.as_str(), skill.is_weak())).collect();
    assert_eq!(skills, [("progression", true), ("early_coverage", false)]);
    let (skill, mistake) = history.recurring_mistakes()[0];
    assert_eq!(
        (skill.name.as_str(), mistake.name.as_str(), mistake.times),
        ("progression", "counted-twice", 2)
    );
    Desk::keeping(folder.path(), at_home())
        .shows("1 skill")
        .press("Down")
        .shows("weak progression")
        .shows("2 times");
}

#[test]
fn an_answer_in_words_counts_once_by_its_rubric() {
    let mut file = "kind = 'decision'\ndecision = 'a or b'\n".to_string();
    file += "[[parts]]\nprompt = 'Why?'\nwhy = 'So.'\nrubric = ['one', 'two']";
    let folder = tempdir().unwrap();
    let mut desk = Desk::keeping(folder.path(), practising(&file));
    desk.until("Enter", "Why?").answer("because").press("Space Enter PgUp Enter");
    let store = stored(folder.path());
    let own = &store.history().exercises["test.toml"];
    assert_eq!((own.counts, own.mastery()), (Counts { assisted: 1, ..Counts::default() }, 0.5));
}

#[test]
fn present_and_check_record_nothing() {
    let folder = tempdir().unwrap();
    for (mode, keys) in [(Mode::Present, "Tab Right*30 F4 End Esc"), (Mode::Check, "1 Enter 2 Enter Esc")] {
        let mut desk = Desk::keeping(folder.path(), Start::Open(mode, vec![source("exam-4-faults")]));
        desk.press(keys).shows("Start here");
        desk.app.finish().unwrap();
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn continuing_brings_back_the_variant_and_its_answers() {
    let folder = tempdir().unwrap();
    let mut desk = Desk::keeping(folder.path(), practising("exam-4-faults"));
    let left = desk.press("F4 Enter PgDn End Enter").answer("0.001").press("Tab").text();
    desk.app.finish().unwrap();
    let mut again = Desk::keeping(folder.path(), at_home());
    assert_eq!(again.shows("Continue: Exam 4").press("Enter").write("0.001").text(), left);
    again.until("PgDn", "Your results").press("Esc").shows("Next: ").hides("Next: Exam 4");
}

#[test]
fn a_write_cut_off_at_any_byte_loses_no_earlier_answer() {
    let folder = tempdir().unwrap();
    let (path, mut store) = (folder.path().join(JOURNAL), Store::in_folder(folder.path()));
    store.record(answer("first")).unwrap();
    let safe = fs::read(&path).unwrap().len();
    store.record(answer("second")).unwrap();
    let whole = fs::read(&path).unwrap();
    for length in safe..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        stored(folder.path()).record(answer("third")).unwrap();
        let ids: Vec<String> = stored(folder.path()).history().exercises.keys().cloned().collect();
        assert_eq!(
            ids.join(" "),
            if length + 1 < whole.len() { "first third" } else { "first second third" }
        );
    }
}

#[test]
fn what_could_not_be_saved_is_saved_once_it_can_be() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("data");
    let mut desk = Desk::keeping(&folder, practising("exam-4-faults"));
    fs::write(&folder, "in the way").unwrap();
    desk.press("Enter").answer("0.6 0.8 1 1").shows("Cannot save 1 record");
    fs::remove_file(&folder).unwrap();
    desk.press("Enter").answer("0.85").hides("Cannot save");
    assert_eq!(stored(&folder).history().answers(), 2);
}

#[test]
fn copies_that_run_at_once_keep_each_others_answers() {
    let folder = tempdir().unwrap();
    std::thread::scope(|scope| {
        for copy in ["a", "b", "c", "d"] {
            let mut store = stored(folder.path());
            scope.spawn(move || (0..25).for_each(|_| store.record(answer(copy)).unwrap()));
        }
    });
    let mut store = stored(folder.path());
    assert!(store.history().exercises.values().map(|own| own.counts.unaided).eq([25; 4]));
    stored(folder.path()).reset().unwrap();
    store.record(answer("after")).unwrap();
    assert_eq!((store.history().answers(), stored(folder.path()).history().answers()), (1, 1));
}

#[test]
fn a_damaged_or_newer_file_is_reported_and_left_untouched() {
    let changes = [
        ("\"version\":1", "\"version\":2", "from a newer evotutor"),
        ("\"assisted\"", "\u{0}\u{0}", "is damaged at line"),
        ("{\"format", "format", "is damaged at line 1"),
    ];
    for ((old, new, report), name) in
        changes.iter().flat_map(|change| [(change, JOURNAL), (change, "place.jsonl")])
    {
        let folder = version_1();
        let path = folder.path().join(name);
        let text = fs::read_to_string(&path).unwrap().replace(old, new);
        fs::write(&path, &text).unwrap();
        let mut desk = Desk::keeping(folder.path(), at_home());
        desk.shows(report)
            .answer("exam 4")
            .press("Enter")
            .answer("0.6 0.8 1 1")
            .shows("(unaided)")
            .shows(report);
        assert_eq!(desk.app.finish().is_err(), name == JOURNAL);
        for arguments in [&[][..], &["reset", "--yes"]] {
            let (status, said) = progress(folder.path(), arguments);
            assert!(status == 2 && said.contains(report), "{said}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

/// Every later release must pass this with the fixture as it is.
#[test]
fn a_version_1_folder_opens_and_keeps_ids_that_are_gone() {
    let folder = version_1();
    Desk::keeping(folder.path(), at_home())
        .shows("Continue: Left half done")
        .press("Enter")
        .shows("2/2")
        .press("PgDn");
    let mut desk = Desk::keeping(folder.path(), Start::Exam(None));
    desk.shows("20 min left").press("Enter F5 Down Enter").shows("1 of 1 mark (100%)");
    let shown: Value = serde_json::from_str(&progress(folder.path(), &["--format", "json"]).1).unwrap();
    let answers = json!({ "unaided": 1, "assisted": 1, "revealed": 1, "wrong": 2 });
    assert_eq!(shown["exercises"][0], json!({ "id": "exam-4-faults", "mastery": 0.15, "answers": answers }));
    assert_eq!(shown["exercises"][1]["id"], "retired-연습");
    assert_eq!(shown["recurring_mistakes"][0]["mistake"], "counted-twice");
    assert!(progress(folder.path(), &[]).1.contains("2 times in progression (prioritisation)"));
}

#[test]
fn an_export_is_portable_and_overwrites_nothing_unasked() {
    let (folder, elsewhere) = (version_1(), tempdir().unwrap());
    let copy = elsewhere.path().join(JOURNAL);
    let export = ["export", "-o", copy.to_str().unwrap()];
    assert_eq!((progress(folder.path(), &export).0, progress(folder.path(), &export).0), (0, 2));
    // As an editor on Windows would save it.
    fs::write(&copy, format!("\u{feff}{}", fs::read_to_string(&copy).unwrap().replace('\n', "\r\n")))
        .unwrap();
    let moved = progress(folder.path(), &["--data-dir", elsewhere.path().to_str().unwrap()]).1;
    assert!(moved.lines().next().unwrap().ends_with(elsewhere.path().to_str().unwrap()));
    assert!(moved.lines().skip(1).eq(progress(folder.path(), &[]).1.lines().skip(1)));
}

#[test]
fn a_reset_needs_confirmation() {
    let folder = version_1();
    assert_eq!((progress(folder.path(), &["reset"]).0, stored(folder.path()).history().answers()), (2, 6));
    assert_eq!(progress(folder.path(), &["reset", "--yes"]), (0, "Forgot 6 answers.\n".into()));
    Desk::keeping(folder.path(), at_home()).shows("Start here").hides("unfinished");
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_is_the_platforms_data_folder() {
    let home = tempdir().unwrap();
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_evotutor"));
    let output = command.env_clear().env("HOME", home.path()).arg("progress").output().unwrap();
    let folder = home.path().join(".local/share/evotutor");
    assert!(String::from_utf8(output.stdout).unwrap().contains(folder.to_str().unwrap()));
    assert!(!folder.exists());
}
