//! Each figure and each screen at 80×24.

use crate::support::*;
use evotutor::tui::{Mode, Start};

#[test]
fn figures() {
    for (name, exercise, caption) in [
        ("progression", "exam-1-prioritise", "Coverage of P2 at position 2"),
        ("offspring", "exam-1-prioritise", "Offspring O2:"),
        ("policies", "replacement-policies", "Every policy"),
        ("coverage_beside_faults", "exam-4-faults", "Coverage beside"),
        ("pairs", "mcdc-alarm", "A pair for armed"),
        ("missing_partner", "mcdc-alarm", "is missing"),
        ("smallest_suite", "mcdc-alarm", "A smallest suite:"),
        ("running_code", "leap-year", "Python skips"),
        ("patch", "exam-2-shipping-fee", "From genotype to program: C2"),
        ("patch_tests", "exam-2-shipping-fee", "Fitness of C1:"),
        ("ga_evaluate", "ga-prioritisation", "Best 0."),
        ("ga_select", "ga-password", "tournament draws"),
        ("ga_cross", "ga-password", "→ 4"),
        ("ga_mutate", "ga-password", "[mutate]"),
        ("ga_replace", "ga-password", "[replace]"),
    ] {
        insta::assert_snapshot!(name, Desk::open(Mode::Present, exercise).until("Right", caption).text());
    }
}

#[test]
fn screens() {
    let exams = evotutor::catalogue::gather(&["lecture-exam-problems".into()]).unwrap();
    insta::assert_snapshot!("home", Desk::start(Start::Home(exams), DARK, 80, 24).text());
    insta::assert_snapshot!("own_problem", Desk::home().answer("my own prob").press("Enter").text());
    let mut desk = Desk::open(Mode::Practise, "exam-4-faults");
    insta::assert_snapshot!("question", desk.press("Enter").answer("0.6, 1, 1.4, 1.8").press("Tab").text());
    insta::assert_snapshot!("help", desk.press("F1").text());
    insta::assert_snapshot!("what_if", desk.press("Esc F3 Down Down Enter").text());
    insta::assert_snapshot!(
        "check",
        Desk::open(Mode::Check, "exam-4-faults").answer("0.6 0.8 0.8 1").press("Down").answer("0.8").text()
    );
    desk.terminal.backend_mut().resize(40, 5);
    insta::assert_snapshot!("too_small", desk.send(vec![]).text());
}

#[test]
fn korean_aligns_and_wraps() {
    let file = "kind = 'prioritisation'\ntitle = \"테스트 순서\\u001b[2J\"
statement = '테스트를 어떤 순서로 실행해야 **새로운 구문**을 가장 빨리 덮을 수 있을까요? 두 순서의 조기 커버리지 점수를 각각 계산하고 어느 쪽이 더 나은지 고르세요.'
coverage = { '로그인' = '입력 검증', '결제 취소' = '검증 환불', T3 = '환불' }\norders = { '가' = '결제 취소, 로그인, T3' }";
    insta::assert_snapshot!(Desk::open(Mode::Present, file).text());
}
