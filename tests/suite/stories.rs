//! Three people who come with only the README: a student, a lecturer and someone with an APFD to check.

use crate::support::*;
use evotutor::lesson::Verdict::{Correct, Unreadable, Wrong};
use evotutor::lesson::{Answers, Depth, summarise};
use evotutor::topics::variant::vary;
use evotutor::tui::{Mode, Start};

const FAULTS: &str = "   F1 F2 F3\nT1  1  0  0\nT2  1  1  0\nT3  0  0  1\n";

fn decision(text: &str, more: &str) -> String {
    format!("kind = 'decision'\ndecision = '{text}'\n{more}")
}

fn apfd() -> String {
    format!("kind = 'prioritisation'\nfaults = \'\'\'\n{FAULTS}\'\'\'\norders = {{ P1 = '3 1 2' }}")
}

fn on_projector(id: &str) -> Desk {
    let mut desk = Desk::start(Start::Open(Mode::Present, vec![source(id)]), DARK, 80, 24);
    desk.press("F11");
    desk
}

#[test]
fn a_dash_between_tests_is_a_range_in_a_suite_and_joins_a_pair() {
    let tests = "tests = { T1 = 'TTF', T2 = 'FTF', T3 = 'TFF', T4 = 'TFT', T5 = 'FFF' }";
    let exercise = load(&decision("a and (b or c)", tests));
    for (id, text, verdict) in [
        ("minimal_suite", "T1-T4", Correct),
        ("minimal_suite", "t1 – T4", Correct),
        ("minimal_suite", "T1-T3, TFT", Correct),
        ("minimal_suite", "T1-T5", Wrong),
        ("minimal_suite", "T1-T2-T3-T4", Correct),
        ("minimal_suite", "T1 - T2 - T4", Wrong),
        ("minimal_suite", "T1 - T3 - T4", Wrong),
        ("minimum_tests", "4 hundreds", Unreadable),
        ("minimum_tests", "4 plus", Unreadable),
        ("pairs.b", "T1-T3", Correct),
        ("pairs.b", "TTF (true), TFF (false)", Correct),
        ("pairs.b", "TTF->T, TFF => F", Correct),
        ("pairs.b", "TTF -> T F F", Correct),
        ("pairs.b", "TTF, TFF, T", Unreadable),
        ("true_rows", "TT-, TFT", Correct),
        ("condition_coverage", "6 out of 6", Correct),
        ("mcdc_shown", "all", Correct),
        ("mcdc_shown", "only b", Wrong),
        ("mcdc_adequate", "Yes, each has a pair", Correct),
        ("mcdc_adequate", "no because a has none", Wrong),
        ("mcdc_adequate", "yes, no", Unreadable),
        ("minimum_tests", "4 tests", Correct),
        ("minimum_tests", "4 thousand", Unreadable),
    ] {
        assert_eq!(mark(&exercise, &[(id, text)])[0].verdict, verdict, "{id} = {text}");
    }
    assert!(mark(&exercise, &[("true_rows", "1,2,3")])[0].feedback.starts_with("`1,2,3` is not"));
    assert!(mark(&exercise, &[("pairs.a", "TTT FFF")])[0].feedback.starts_with("b and c change as well"));
    let repeating = mark(&load("independence-pairs"), &[("tests_to_add", "TTF FTF TFF TFT")]);
    assert!(repeating[0].feedback.contains("TTF is among the tests already"));
}

#[test]
fn a_vector_that_no_number_gives_is_pointed_out() {
    let conditions = ["x > 5", "3 <= x", "x != 4", "x == 5", "y < 0"].map(String::from);
    let coupling = evotutor::testing::logic::Coupling::new(&conditions);
    let possible = Vec::from_iter(
        (0..20).map(|half| f64::from(half) / 2.0).map(|x| [x > 5.0, 3.0 <= x, x != 4.0, x == 5.0]),
    );
    for values in 0..32_u32 {
        let vector = evotutor::testing::logic::Vector { known: 31, values };
        let is_possible = possible.contains(&[0, 1, 2, 3].map(|at| values >> at & 1 == 1));
        assert_eq!(coupling.obstacle(vector), (!is_possible).then_some("x"), "{values:b}");
    }
    let marks = mark(&load(&decision("x > 5 and x > 3", "")), &[("pairs.x > 3", "TT TF")]);
    assert!(marks[0].verdict == Correct && marks[0].feedback.ends_with("no value of x gives TF."));
}

#[test]
fn a_student_finds_mcdc_and_gets_other_decisions() {
    Desk::start(at_home(), DARK, 120, 60).write("MC/DC").shows("One pair for each condition");
    Desk::home().write("modified condition").shows("Masking MC/DC");
    Desk::start(Start::OwnProblem, DARK, 80, 24).write("mc").press("Enter").shows("MC/DC variant");
    let alarm = load("mcdc-alarm");
    let variant = vary(&alarm, 1, &Default::default()).unwrap();
    assert_ne!(results(variant.source.text())["true_rows"], results("mcdc-alarm")["true_rows"]);
    let mut desk = Desk::open(Mode::Present, "mcdc-alarm");
    desk.press("F3 Home").until("Down", "▸ A new decision").press("Enter");
    desk.answer("(engine_running and gear_engaged) or (towing and not brake)")
        .shows("or (towing and not brake)");
}

#[test]
fn a_race_never_keeps_a_name_that_a_change_has_made_false() {
    let mut desk = on_projector("elitism-or-generational");
    desk.shows("elitism with 2 elites").press("F3 Home").shows("Elites (elitism)");
    desk.answer("5").shows("elitism with 5 elites");
    desk.until("Down", "▸ Replacement").press("Right Esc End").shows("elitism with 1 elite reached");
    desk.hides("generational reached");

    let mut desk = on_projector("elitism-or-generational");
    desk.until("Right", "The race").shows("Best of each generation").press("End Right").shows("The run");
    desk.press("F3 Home").until("Down", "▸ From generation 1: replacement").press("Right Esc End Right");
    desk.shows("changed to elitism").hides("generational reached");
}

#[test]
fn a_run_says_when_it_loses_its_best() {
    Desk::home().write("elitism demonstrations").press("Home Tab").shows("Elitism against");
    let mut desk = on_projector("elitism-or-generational");
    desk.until("Right", "The race").press("End Right G").answer("30").press("Tab").until("Right", "is lost");
    on_projector("losing-the-best")
        .press("Right*3 F3")
        .shows("F child")
        .until("Down", "▸ Fitness of F")
        .press("Enter")
        .answer("10")
        .shows("◀ 10 ▶");
}

#[test]
fn an_apfd_is_checked_as_soon_as_it_is_typed() {
    // TF = 2, 3, 1, so APFD = 1 − 6/9 + 1/6. The matrix goes in whichever field comes first.
    let mut desk = Desk::start(Start::OwnProblem, DARK, 80, 24);
    desk.write("apfd").press("Enter").paste(FAULTS).press("Tab Tab").write("3 1 2").press("PgDn");
    desk.shows("What is the APFD of P1?").hides("Best order").answer("0.5").shows("1 of 1 correct");
    desk.press("Up").answer("1/2").shows("1 of 1 correct");
    desk.press("Up*9 Down*2 F8")
        .shows("APFD of P1")
        .hides("The problem")
        .press("Esc")
        .shows("1 of 1 correct");

    let exercise = load(&apfd());
    let lesson = exercise.lesson(Depth::Questions, &Answers::new());
    assert_eq!(
        (
            lesson.resolve("APFD"),
            load("exam-4-faults").lesson(Depth::Questions, &Answers::new()).resolve("apfd")
        ),
        (Some("apfd.P1"), None)
    );
    let advice = summarise(&lesson, &mark(&exercise, &[("apfd.P1", "0.611")]), true);
    assert!(advice.ends_with("check fault_positions.P1 too."), "{advice}");
    assert_eq!(mark(&exercise, &[("fault_positions.P1", "2 2 1")])[0].feedback, "Look again at F2.");
    // The APFD is 3/4. Subtracting the last term gives 1/4, and so does taking T2's number for its position.
    let pair = "kind = 'prioritisation'\nfaults = { T1 = 'none', T2 = 'F1' }\norders = { P = 'T2 T1' }";
    let both = &mark(&load(pair), &[("apfd.P", "1/4")])[0].feedback;
    assert!(both.contains("subtracts the last term") && both.contains("own number"), "{both}");
    assert!(refusal(&format!("# n = 3\n{FAULTS}")).contains("`evotutor check` with no file"));
    assert!(refusal("kind = 'apfd'").contains("did you mean `prioritisation`"));
}
