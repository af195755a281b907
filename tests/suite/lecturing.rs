//! Playlists, the projector setting, and pauses for the room.

use crate::support::*;
use evotutor::catalogue;
use evotutor::tui::{Mode, Start};
use ratatui::style::Color;
use std::fs;

fn lecture(names: &[&str], asks_the_room: bool) -> Desk {
    let playlist = catalogue::gather(&names.iter().map(Into::into).collect::<Vec<_>>()).unwrap();
    Desk::start(Start::Lecture { playlist, asks_the_room }, DARK, 80, 24)
}

#[test]
fn folders_and_files_are_in_the_order_of_their_numbers() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["10-c/1-d", "9-b/10-c", "9-b/2-b", "1-a/a"] {
        let path = folder.path().join(name).with_extension("toml");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, MATRIX).unwrap();
    }
    let titles: Vec<String> =
        catalogue::gather(&[folder.path().into()]).unwrap().into_iter().map(|entry| entry.title).collect();
    assert_eq!(titles, ["a", "2-b", "10-c", "1-d"]);
}

#[test]
fn a_playlist_names_files_ids_topics_and_kinds_and_has_an_outline() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("week.toml");
    fs::write(folder.path().join("mine.toml"), format!("title = 'My own'\n{MATRIX}")).unwrap();
    let text = "[[sections]]\ntitle = 'Warm-up'\nexercises = ['exam-3-coverage', 'mine.toml']\n\
                [[sections]]\ntitle = 'The rest'\nexercises = [\n'exam-problems',\n'kind:decision']";
    fs::write(&path, text).unwrap();
    let entries = catalogue::gather(std::slice::from_ref(&path)).unwrap();
    assert_eq!(entries.iter().filter(|entry| entry.id == "exam-3-coverage").count(), 1);
    assert_eq!(
        (entries[2].id.as_str(), entries.last().unwrap().kind.as_str()),
        ("exam-1-prioritise", "decision")
    );
    let mut desk = lecture(&[path.to_str().unwrap()], false);
    desk.press("F12")
        .shows("WARM-UP")
        .shows("▸ 1. Exam 3")
        .until("Down", "▸ 2. My own")
        .press("Enter")
        .shows("2 of ");
    desk.press("F12 Home Enter")
        .shows("Exam 3")
        .shows("Present 1/")
        .press("F12 End Enter")
        .shows(&entries.last().unwrap().title[..10]);
    fs::write(&path, text.replace("decision", "decisoin")).unwrap();
    let error = catalogue::gather(&[path]).unwrap_err();
    assert_eq!((error.line(), error.fault().remedy.as_str()), (Some(8), "did you mean `decision`?"));
}

#[test]
fn the_projector_shows_one_figure_at_a_time_in_high_contrast_with_large_results() {
    let mut desk = Desk::open(Mode::Present, "exam-4-faults");
    desk.press("F11");
    let first = desk.text();
    assert_ne!(desk.press("Right").shows("Present 1/").text(), first);
    while !desk.words().contains("Early coverage of OA: 17/20") {
        assert_eq!(desk.press("Right").text().matches('╭').count(), 1, "{}", desk.text());
    }
    insta::assert_snapshot!("projector", desk.text());
    let cells = &desk.terminal.backend().buffer().content;
    assert!(cells.iter().all(|cell| cell.bg == Color::Indexed(16) && cell.fg != Color::Reset));
    desk.press("F11").hides("▀");
}

#[test]
fn the_room_is_asked_before_the_working_and_playing_stops_for_it() {
    let mut desk = lecture(&["exam-4-faults"], true);
    desk.press("Right")
        .shows("Over to you")
        .hides("0.6")
        .hides("OA starts with T4")
        .press("Right")
        .shows("OA starts with T4");
    desk.press("F5");
    while let Some(due) = desk.app.next_wake() {
        desk.app.tick(due);
    }
    desk.send(vec![]).shows("Over to you").hides("0.85").press("Right").shows("17/20");
    desk.press("Tab Right").hides("Over to you");
}

#[test]
fn a_step_links_to_the_what_if_that_is_about_it() {
    let mut desk = Desk::start(Start::Open(Mode::Present, vec![source("exam-4-faults")]), DARK, 120, 40);
    desk.until("Right", "Early coverage of OB: 3/4")
        .shows("F3 What if this changed? Order OB")
        .press("F3")
        .shows("▸ Order OB");
}

#[test]
fn a_curve_along_the_bottom_leaves_the_tick_labels_clear() {
    let file = format!(
        "{MATRIX}faults = {{ T4 = ['F1'] }}\norders = {{ P = 'T1 T2 T3 T4' }}\nask = ['fault_progression']"
    );
    let screen = Desk::open(Mode::Present, &file).press("End Left").text();
    let labels = screen.lines().skip_while(|line| !line.contains('└')).nth(1).unwrap();
    let under_the_axis = labels.rsplit('│').nth(1).unwrap();
    assert!(under_the_axis.split_whitespace().eq(["1", "2", "3", "4"]), "{screen}");
}

#[test]
fn every_bundled_lecture_finds_its_exercises_and_every_kind_has_a_lecture() {
    let (lectures, files) = (catalogue::lectures(), concat!(env!("CARGO_MANIFEST_DIR"), "/assets/lectures"));
    assert_eq!(lectures.len(), fs::read_dir(files).unwrap().count());
    let taught: Vec<_> = lectures
        .iter()
        .flat_map(|lecture| lecture.entries().unwrap_or_else(|error| panic!("{error}")))
        .collect();
    for entry in catalogue::bundled() {
        assert!(taught.iter().any(|other| other.kind == entry.kind), "no lecture has {}", entry.kind);
    }
    lecture(&[], false).shows("Present which lecture?").press("Down Enter").shows(" 1 of ");
    lecture(&["lecture-exam-problems"], false).shows("Exam 1");
}
