//! The app, driven by keys on a terminal in memory.

use crate::support::*;
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use evotutor::base::dice::Dice;
use evotutor::catalogue;
use evotutor::notation::source::Source;
use evotutor::topics::{TOPICS, form, topic};
use evotutor::tui::{App, Mode, Start, Theme};
use std::time::{Duration, Instant};

fn mouse(desk: &mut Desk, kind: MouseEventKind, text: &str) {
    let screen = desk.text();
    let (row, line) = screen.lines().enumerate().find(|(_, line)| line.contains(text)).unwrap();
    let column = line[..line.find(text).unwrap()].chars().count() as u16;
    desk.send(vec![Event::Mouse(MouseEvent {
        kind,
        column,
        row: row as u16,
        modifiers: KeyModifiers::NONE,
    })]);
}

fn click(desk: &mut Desk, text: &str) {
    mouse(desk, MouseEventKind::Down(MouseButton::Left), text);
}

#[test]
fn a_wrong_answer_gets_a_diagnosis_then_hints_then_the_working() {
    let mut desk = Desk::open(Mode::Practise, "exam-4-faults");
    desk.press("Enter")
        .write("0.6, 0.4, 0.4, 0.4")
        .shows("read as")
        .press("Enter")
        .shows("each test alone")
        .hides("Hint");
    desk.press("Backspace").answer("2").shows("Hint 1").press("Left Right Up Down").hides("0.8");
    desk.press("Tab Tab")
        .shows("Hint 3")
        .press("PgDn")
        .shows("OA starts with T4")
        .press("End")
        .shows("(revealed)");
    desk.press("Enter").answer("85").shows("write 85%").answer("%").shows("(unaided)");
    desk.press("Enter Tab").answer("0.4 0.6 1 1").shows("(assisted)");
    desk.press("F12 PgDn Enter").shows("Part A 1 1 1");
}

#[test]
fn in_practice_a_later_answer_can_follow_from_a_slip() {
    let mut desk = Desk::open(Mode::Practise, "exam-4-faults");
    desk.press("Enter")
        .answer("0.6 0.8 0.8 1")
        .press("PgDn End Enter")
        .answer("0.8")
        .shows("Your 0.8 earns the mark")
        .shows("0.85");
}

#[test]
fn an_invented_offspring_is_what_the_lesson_goes_on_with() {
    let mut desk = Desk::open(Mode::Practise, "exam-1-prioritise");
    desk.until("PgDn", "Invent an offspring O1")
        .hides("T1 T4 T3 T2")
        .answer("T3 T2 T1 T4")
        .shows("swap mutation of P1, exchanging T1");
    desk.press("Enter").answer("0.4 0.6 0.8 1").shows("(unaided)");
}

#[test]
fn prose_is_marked_against_its_rubric_and_a_choice_is_picked() {
    let mut desk = Desk::open(Mode::Practise, "exam-2-shipping-fee");
    desk.press("Enter")
        .hides("One gene")
        .answer("연산자 하나")
        .shows("You: 연산자 하나")
        .shows("One gene is enough")
        .press("Space")
        .shows("[✓] a gene chooses");
    desk.press("F12 Down*5 Enter")
        .shows("2. elitism")
        .press("Down Down Enter")
        .shows("(unaided)")
        .press("F12 PgDn Enter")
        .shows("1.5 / 3");
}

#[test]
fn what_if_recomputes_in_place_and_undoes() {
    let mut desk = Desk::open(Mode::Present, "exam-4-faults");
    desk.until("Right", "Early coverage of OB: 3/4")
        .press("F3 Enter Right Right Enter")
        .press("Esc Esc")
        .shows("Early coverage of OB: 9/10");
    desk.press("Ctrl-z").shows("OB: 3/4").press("Ctrl-y").shows("OB: 9/10");
    desk.press("F3 Down Enter Down*3 Right Space Esc Esc").shows("OB: 19/20");
    desk.press("Esc").shows("Esc again leaves").press("Esc").shows("Exercises");
    Desk::open(Mode::Present, "mcdc-alarm")
        .until("Right", "Unique-cause MC/DC")
        .press("F7")
        .shows("Masking MC/DC")
        .press("F7")
        .shows("Short-circuit MC/DC");
    let mut desk = Desk::open(Mode::Present, "exam-3-coverage");
    desk.until("Right", "MC/DC adequacy for D1: no")
        .press("F3 Down*9 Enter")
        .answer("f(False, True)x")
        .shows("not valid Python");
    desk.press("Backspace Left").answer(", True").press("Esc").shows("adequacy for D1: yes");
}

#[test]
fn a_broken_edit_keeps_the_lesson_and_saving_never_overwrites_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, MATRIX).unwrap();
    let mut desk = Desk::start(Start::Open(Mode::Present, vec![Source::read(&path).unwrap()]), DARK, 80, 24);
    desk.press("F9")
        .paste("title = 'Mine\n")
        .press("F9")
        .shows("Line 1")
        .press("Esc")
        .shows("not been applied")
        .press("Esc")
        .shows("Prioritisation and APFD");
    desk.press("F9").paste("title = 'Mine'\n").press("F9").shows("Mine ›");
    desk.press("Ctrl-s Backspace*7").answer("").shows("That file exists").press("Enter");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), MATRIX);
    desk.press("Enter Down Enter").shows("Saved as");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("title = 'Mine'\n{MATRIX}"));
    for (text, shown) in [("kind = ", "not valid TOML"), (&format!("title = 'Theirs'\n{MATRIX}"), "Theirs ›")]
    {
        std::fs::write(&path, text).unwrap();
        desk.app.file_changed();
        desk.app.tick(Instant::now() + Duration::from_secs(1));
        desk.send(vec![]).shows(shown).shows("S5");
    }
}

#[test]
fn a_problem_from_paper_is_checked_without_toml() {
    let mut desk = Desk::home();
    desk.answer("my own prob").press("Enter");
    let burst = "\tS1\tS2\rT1\t1\t0\rT2\t1\t1".chars().map(|c| {
        Event::Key(match c {
            '\t' => key("Tab"),
            '\r' => key("Enter"),
            _ => KeyCode::Char(c).into(),
        })
    });
    desk.send(burst.collect())
        .press("Tab Tab")
        .write("T1 T3")
        .press("PgDn")
        .shows("no test `T3`")
        .press("Backspace")
        .write("2")
        .press("PgDn");
    desk.press("Down")
        .answer("1")
        .shows("✗ first slip")
        .press("Up")
        .answer("0.5, 1.5")
        .shows("counts a statement twice")
        .shows("↳ follows");
    desk.shows("The first slip is in “Coverage progression of P1”. 1 later figure only follows");
    desk.press("Esc").shows("T1 T2").press("PgDn").shows("↳ follows");
}

#[test]
fn a_run_steps_both_ways_by_operation_phase_and_generation() {
    let mut desk = Desk::open(Mode::Present, "ga-password");
    let start = desk.until("Right", "[evaluate]").text();
    let frames: Vec<String> = (0..40).map(|_| desk.press("Right").text()).collect();
    frames
        .iter()
        .rev()
        .skip(1)
        .chain([&start])
        .for_each(|frame| assert_eq!(&desk.press("Left").text(), frame));
    desk.press("Tab Right Right").shows("[select]").press("Tab Right Right Right").shows("generation 2/");
    assert_eq!(desk.app.next_wake(), None);
    desk.press("+ + Space");
    while let Some(due) = desk.app.next_wake() {
        desk.app.tick(due);
    }
    desk.send(vec![]).shows("The target is reached").press("Right").shows("What to remember");
}

#[test]
fn the_mouse_clicks_and_scrolls_and_key_releases_are_ignored() {
    let mut desk = Desk::home();
    click(&mut desk, "Exam problems");
    click(&mut desk, "Exam 3");
    click(&mut desk, "Tab present");
    desk.shows("1/")
        .send(vec![Event::Key(KeyEvent::new_with_kind(
            KeyCode::Right,
            KeyModifiers::NONE,
            KeyEventKind::Release,
        ))])
        .shows("The problem");
    let rows: String = (1..=40).map(|test| format!("T{test} = 'S1'\n")).collect();
    let mut desk = Desk::open(Mode::Present, &format!("kind = 'prioritisation'\n[coverage]\n{rows}"));
    mouse(desk.shows("▼"), MouseEventKind::ScrollDown, "T3");
    desk.shows("▲1").hides("T1 ");
}

#[test]
fn a_playlist_runs_on_and_a_variant_is_one_key_away() {
    let mut desk = Desk::start(
        Start::Open(Mode::Present, vec![source("exam-3-coverage"), source("mcdc-alarm")]),
        DARK,
        80,
        24,
    );
    desk.press("End Right").shows("burglar alarm").press("Left").shows("Exam 3").shows("What to remember");
    let mut desk = Desk::open(Mode::Practise, "replacement-policies");
    let before = desk.text();
    assert_ne!(desk.press("F4 Down").shows("Four parents have made").text(), before);
    assert_eq!(desk.press("Ctrl-z").text(), before);
}

#[test]
fn long_work_shows_progress_and_stops_on_escape() {
    let endless = "kind = 'search'\nproblem = { type = 'password', secret = '123456' }\nalgorithm = { type = 'ga', population = 9000, generations = 1000000, target = 7 }";
    let mut app = App::new(Start::Open(Mode::Present, vec![source(endless)]), DARK);
    let mut terminal = ratatui::Terminal::new(ratatui::backend::TestBackend::new(80, 24)).unwrap();
    terminal.draw(|frame| app.draw(frame)).unwrap();
    let mut desk = Desk { app, terminal };
    desk.shows("Working the exercise").shows("Esc stop").press("Esc").shows("Stopped");
}

#[test]
fn ascii_and_no_colour_hold_on_every_step() {
    for entry in catalogue::bundled() {
        let mut desk = Desk::start(
            Start::Open(Mode::Present, vec![entry.source]),
            Theme { background: None, is_ascii: true, is_projector: false },
            100,
            30,
        );
        for _ in 0..70 {
            assert!(desk.press("Right").text().is_ascii(), "{}", desk.text());
            assert!(
                desk.terminal
                    .backend()
                    .buffer()
                    .content
                    .iter()
                    .all(|cell| cell.fg == ratatui::style::Color::Reset)
            );
        }
    }
}

#[test]
fn random_keys_and_sizes_never_break_it() {
    let keys = "Enter Enter Enter Right Right Left Up Down Down PgDn PgDn PgUp Tab BackTab Space Home End Esc Backspace 1 T - F1 F2 F3 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Ctrl-o Ctrl-z Ctrl-y Shift-Right";
    let (keys, entries): (Vec<&str>, _) = (keys.split(' ').collect(), catalogue::bundled());
    for seed in 0..2 * entries.len() {
        let mut dice = Dice::new(seed as u64);
        let mut desk = Desk::open(
            *dice.pick(&[Mode::Practise, Mode::Present, Mode::Check]),
            &entries[seed % entries.len()].id,
        );
        for _ in 0..300 {
            if dice.chance(0.05) {
                let (width, height) =
                    *dice.pick(&[(80, 24), (80, 24), (81, 31), (200, 50), (133, 25), (1, 1), (40, 10)]);
                desk.terminal.backend_mut().resize(width, height);
            }
            // The action menu can reach Save as, which would write a file here.
            let name = if desk.text().contains("Save as") { "Esc" } else { *dice.pick(&keys) };
            let is_usable = desk.press(name).terminal.backend().buffer().area.width >= 80;
            assert!(!is_usable || desk.text().lines().last().unwrap().contains("Esc"), "{}", desk.text());
        }
    }
}

#[test]
fn typing_replaces_a_rejected_answer_unless_it_is_being_edited() {
    let mut desk = Desk::open(Mode::Practise, "exam-4-faults");
    desk.press("Enter").answer("4/5 1 1 1").write("60").shows("› 60");
    desk.press("Enter Left").write("7").shows("› 670");
    desk.press("Ctrl-u").hides("› 6").hides("› 0").answer("0.6 0.8 1 1").shows("(assisted)");
    Desk::open(Mode::Check, "exam-4-faults").answer("4/5").answer("0.6 0.8 1 1").shows("1 of 1 correct");
}

#[test]
fn what_if_gives_no_written_part_away_in_practice() {
    let mut desk = Desk::open(Mode::Practise, "exam-2-shipping-fee");
    desk.press("Enter F3")
        .shows("more once the written parts")
        .press("Down*30")
        .shows("Add test")
        .hides("Candidate");
    desk.press("Esc")
        .until("PgDn", "Your results")
        .press("F3")
        .hides("more once")
        .until("Down", "Candidate C1");
    Desk::open(Mode::Practise, "exam-1-prioritise")
        .press("Enter F3 Down*30")
        .shows("Coverage matrix")
        .hides("early_coverage");
}

#[test]
fn the_form_indents_code_and_points_at_an_empty_field() {
    let mut desk = Desk::home();
    let repair = TOPICS.iter().position(|topic| topic.kind == "repair").unwrap();
    desk.answer("my own prob").press(&format!("Down*{repair} Enter"));
    desk.answer("def f(a):").answer("if a < 1:").answer("return 0").press("Backspace").write("return 1");
    assert!(
        ["│     if a < 1:", "│         return 0", "│     return 1"]
            .iter()
            .all(|line| desk.text().contains(line)),
        "{}",
        desk.text()
    );
    desk.press("Tab PgDn").shows("There are no tests");
    desk.write("f(1) = 0").press("PgDn").shows("Type in any of your figures");
}

#[test]
fn the_form_takes_a_name_and_a_number_without_a_sign_between() {
    let file = |parents: &str| form::to_file(topic("replacement").unwrap(), &[parents.into()]).unwrap();
    for parents in ["A 0.5, B 0.7", "A 0.5 B 0.7", "A 0.5\nB\t0.7"] {
        assert_eq!(file(parents), file("A = 0.5, B = 0.7"));
    }
}
