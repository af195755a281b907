//! Program repair: patches that are slow or never end, and genes and patches as people type them.

use crate::support::*;
use evotutor::lesson::{Answers, Depth, Verdict};
use evotutor::tui::Mode;
use serde_json::json;

const FEE: &str = "def fee(kg):\n    if kg < 5:\n        return 0\n    return 10";
const TESTS: &str = "tests = { A = 'fee(4) -> 0', B = 'fee(5) -> 0', C = 'fee(6) -> 10' }";

fn file(code: &str, rest: &str) -> String {
    format!("kind = 'repair'\ncode = '''\n{code}\n'''\n{rest}\n")
}

fn with_gene(choices: &str) -> String {
    file(FEE, &format!("{TESTS}\ngenes = [{{ line = 2, replace = '<', with = {choices} }}]"))
}

#[test]
fn a_patch_that_is_far_slower_than_the_bug_is_still_plausible() {
    let code = "def f(n):\n    i = 0\n    while i > n:\n        i += 1\n    return i";
    let rest =
        "tests.T = 'f(20000) -> 20000'\ngenes = [{ line = 3, replace = '>', with = ['>', '<', '<=', '!='] }]";
    assert_eq!(results(&file(code, rest))["plausible"], json!([["<"], ["!="]]));
}

#[test]
fn endless_patches_share_their_steps_and_the_lesson_says_so() {
    let sizes: Vec<String> = (12..18).map(|power| format!("'10**{power}'")).collect();
    let gene = format!("{{ line = 2, replace = '3', with = ['3', '4', {}] }}", sizes.join(", "));
    let text = file("def f():\n    return sum(range(3))", &format!("tests.T = 'f() -> 6'\ngenes = [{gene}]"));
    let lesson = load(&text).lesson(Depth::Results, &Answers::new());
    assert!(lesson.omissions.iter().any(|why| why.contains("seem never to end")), "{:?}", lesson.omissions);
    assert_eq!(results(&text)["plausible"], json!([["4"]]));
}

#[test]
fn choices_may_be_one_text_or_come_from_a_slide() {
    let clean = results(&with_gene("['<', '<=', '!=']"));
    assert_eq!(clean["plausible"], json!([["<="]]));
    for choices in ["['<', ' ≤', '≠']", "'<, <=, !=,'", "'<\u{a0}≤ ≠'"] {
        assert_eq!(results(&with_gene(choices)), clean, "{choices}");
    }
    assert_eq!(results(&(with_gene("['<', '<=']") + "candidates.P = ['≤']"))["fitness.P"], 1);
}

#[test]
fn a_patch_may_be_a_changed_line_with_or_without_genes() {
    for text in [with_gene("['<', '<=']"), file(FEE, TESTS)] {
        let exercise = load(&text);
        let verdict = |patch| mark(&exercise, &[("patch", patch)])[0].verdict;
        assert_eq!(verdict("Line 2: if kg ≤ 5:;"), Verdict::Correct);
        assert_eq!(verdict("2: if kg < 7:"), Verdict::Wrong);
        assert_eq!(verdict(";"), Verdict::Wrong);
    }
}

#[test]
fn the_repair_is_shown_beside_one_listing() {
    for text in [with_gene("['<', '<=']"), file(FEE, TESTS)] {
        let mut desk = Desk::open(Mode::Present, &format!("ask = ['patch']\n{text}"));
        let words = desk.until("Right", "passes every test").until("Right", "line 2: if kg").words();
        assert_eq!(words.matches("def fee").count(), 1, "{words}");
    }
}

#[test]
fn a_choice_that_cannot_be_run_is_not_blamed_on_the_code() {
    let rest = "tests.T = 'f(-4) -> 16'\ngenes = [{ line = 2, replace = '1', with = ['1', '2', '0.5'] }]";
    let error = refusal(&file("def f(x):\n    return x ** 1", rest));
    assert!(error.contains("with some choice of the genes, on line 2"), "{error}");
}

#[test]
fn endless_patches_that_pay_tolls_leave_the_plausible_ones_to_be_listed() {
    let code = "def f(n):\n    out = []\n    while n > 0:\n        out.append(str(n))\n        n = n - 1\n    return len(out)";
    let genes =
        "[{ line = 5, replace = '-', with = '+, -, *' }, { line = 5, replace = '1', with = '0, 1, 2, 3' }]";
    let text = file(code, &format!("tests.T = 'f(2) -> 2'\ngenes = {genes}"));
    assert_eq!(results(&text)["plausible"], json!([["-", "1"]]));
}
