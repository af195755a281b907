//! Taking one problem from kind to kind, and its files out of the app.

use crate::support::*;
use evotutor::lesson::{Answers, Depth};
use evotutor::topics::TOPICS;
use evotutor::tui::Mode;

const PROGRAM: &str = "kind = 'coverage'\nmcdc = 'masking'\ntitle = 'About coverage'\ncode = '''
def fee(kg):
    if kg < 5:
        return 0
    return 10
'''
tests = { T1 = 'fee(1) -> 0', T2 = 'fee(5) -> 0', T3 = 'fee(9) -> 10' }";

fn choose(desk: &mut Desk, kind: &str) {
    desk.press("Ctrl-o").shows("Open this problem as");
    let items = desk.text();
    let place = items
        .lines()
        .skip_while(|line| !line.contains("Open this problem as"))
        .position(|line| line.contains(&format!(" {kind}: ")));
    desk.press(&format!("Down*{} Enter", place.unwrap_or_else(|| panic!("no {kind} in\n{items}")) - 1));
}

#[test]
fn only_kinds_that_take_the_program_are_offered() {
    Desk::open(Mode::Present, PROGRAM).press("Ctrl-o").shows("repair: code, tests").hides("decision:");
    Desk::open(Mode::Present, "replacement-policies").press("Ctrl-o").shows("No other kind");
}

#[test]
fn what_does_not_load_opens_the_form_filled_in() {
    let untested = PROGRAM.replace("'coverage'\nmcdc = 'masking'", "'graph'");
    let mut desk = Desk::open(Mode::Present, untested.split("tests =").next().unwrap());
    choose(&mut desk, "coverage");
    desk.shows("Check my own problem").shows("if kg < 5:").shows("✗").press("Esc").shows("About coverage");
}

#[test]
fn a_lessons_file_is_saved_but_never_over_another_unasked_or_before_it_is_earned() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bugs.jsonl");
    std::fs::write(&path, "mine").unwrap();
    let mut desk = Desk::open(Mode::Practise, "fix-to-pattern");
    desk.press("F2").until("Down", "▸ Save a file of").press("Enter").shows("The files hold answers");
    desk.press("F8 F2").until("Down", "▸ Save a file of").press("Enter").shows("seeded-bugs.jsonl");
    desk.press("Ctrl-u").answer(path.to_str().unwrap()).shows("That file exists").press("Enter");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    desk.press("Enter End Enter").shows("Saved as");
    let lesson = load("fix-to-pattern").lesson(Depth::Steps, &Answers::new());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), lesson.attachments[0].text);
}

#[test]
fn one_pasted_program_goes_through_every_kind_that_tests_it() {
    let mut desk = Desk::home();
    let coverage = TOPICS.iter().position(|topic| topic.kind == "coverage").unwrap();
    desk.answer("my own prob").press(&format!("Down*{coverage} Enter"));
    desk.paste("def fee(kg):\n    if kg < 5:\n        return 0\n    return 10").press("Tab");
    desk.paste("fee(1) -> 0\nfee(5) -> 0\nfee(9) -> 10").press("PgDn");
    for kind in ["graph", "mutation-testing", "localisation"] {
        choose(&mut desk, kind);
        desk.shows(&format!("the same problem as {kind}"))
            .press("F9")
            .shows("if kg < 5:")
            .shows("fee(9) -> 10");
        desk.press("Esc");
    }
    choose(&mut desk, "repair");
    desk.shows("epair").press("F9").shows("if kg < 5:").shows("fee(9) -> 10");
}

#[test]
fn the_tests_come_back_after_a_kind_that_takes_none() {
    let mut desk = Desk::open(Mode::Present, PROGRAM);
    choose(&mut desk, "test-generation");
    choose(&mut desk, "mutation-testing");
    desk.shows("the same problem as mutation-testing").press("F9").shows("fee(9) -> 10");
}

#[test]
fn a_pool_past_its_limit_is_refused() {
    let parents: String = (0..10_000).map(|number| format!("P{number} = 1\n")).collect();
    let text = format!("kind = 'replacement'\noffspring = {{ O1 = 1 }}\n[parents]\n{parents}");
    assert!(crate::support::refusal(&text).contains("10001 parents and offspring"));
}
