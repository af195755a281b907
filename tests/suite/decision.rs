use crate::support::*;
use evotutor::lesson::Verdict;
use evotutor::topics::{form, variant::vary};
use serde_json::json;

fn file(decision: &str, more: &str) -> String {
    format!("kind = 'decision'\ndecision = '''{decision} '''\n{more}")
}

#[test]
fn a_decision_reads_the_same_from_a_slide_or_from_code() {
    let clean = results(&file("a and (b or not c)", ""));
    for decision in [
        "a ∧ (b ∨ ¬c)",
        "p = a ∧ (b ∨ ¬c).",
        "D1: a AND {b OR NOT c}",
        "if(a&&(b||!c)) {",
        "IF a AND (b OR NOT c) THEN",
        "while (a and (b or not c)):  # D1",
        "return a && (b || !c);",
        "“a ⋀ (b ⋁ ￢c)”",
        "𝑎\u{a0}∧ （𝑏 ∨ ¬𝑐）",
    ] {
        assert_eq!(results(&file(decision, "")), clean, "{decision}");
    }
    for (decision, conditions) in [
        ("Out = (A or B) and C", json!(["A", "B", "C"])),
        ("p = 1 and q = 2", json!(["p = 1", "q = 2"])),
        ("x ≤ 3 and (x<=3 or y NOT IN {1, 2})", json!(["x ≤ 3", "y NOT IN {1, 2}"])),
        ("s == “x and y” or f(a + b) or *p", json!(["s == \"x and y\"", "f(a + b)", "*p"])),
    ] {
        assert_eq!(results(&file(decision, ""))["conditions"], conditions);
    }
    let answer = [("conditions", "x <= 3, y ≠ 2")];
    assert_eq!(mark(&load(&file("x ≤ 3 or y != 2", "")), &answer)["conditions"].verdict, Verdict::Correct);
}

#[test]
fn what_only_looks_like_one_condition_is_refused() {
    for (decision, cause) in [
        ("A·B + C", "compares nothing"),
        ("a ⊼ b", "`⊼`"),
        ("a and TRUE", "constant"),
        ("a or b'", "`'`"),
        ("", "empty"),
    ] {
        assert!(refusal(&file(decision, "")).contains(cause), "{decision}");
    }
}

#[test]
fn a_test_is_read_however_its_values_are_written() {
    let with = |test: &str| file("a and (b or c)", &format!("tests.T1 = {test}"));
    for test in [
        "'T/F/T'",
        "'⟨TRUE, false, True⟩'",
        "[1.0, 0.0, 1.0]",
        "'b = F, c = T, A = T'",
        "{ b = false, a = true, c = true }",
        "'“TFT” → true'",
    ] {
        assert_eq!(results(&with(test)), results(&with("'TFT'")), "{test}");
    }
    for (test, cause) in [
        ("'TFT -> F'", "expects false, but the decision is true"),
        ("'TF -> T'", "too few values"),
        ("'TFTT'", "`TFTT` is not"),
        ("'a=T a=F c=T'", "a has two values"),
        ("'T-T'", "is evaluated"),
    ] {
        assert!(refusal(&with(test)).contains(cause), "{test}");
    }
}

#[test]
fn a_pair_is_read_however_it_is_written() {
    let exercise = load(&file("a and (b or x > 0)", "tests = { T1 = 'TTF', T2 = 'FTF' }"));
    let verdict = |text| mark(&exercise, &[("pairs.a", text)])["pairs.a"].verdict;
    for text in [
        "b=T a=F x>0=F; x > 0 = F, b = T, a = T",
        "T1–T2",
        "TTF-FTF",
        "TTF – FTF.",
        "<T,T,F> VS. <F,T,F>",
        "T1: 110 | T2: 010",
    ] {
        assert_eq!(verdict(text), Verdict::Correct, "{text}");
    }
    for text in ["TTFF TF", "TTF FT", "T1 T3", "T-T-F F-T-F"] {
        assert_eq!(verdict(text), Verdict::Unreadable, "{text}");
    }
}

#[test]
fn the_form_takes_lists_lines_and_tables_of_tests() {
    let clean = file("a and (b or c)", "tests = { T1 = 'TFT', T2 = 'FFT' }");
    for tests in [
        "TFT, FFT",
        "T1=TFT, T2=FFT",
        "T1 T F T\nT2 F F T",
        "1,0,1\n0,0,1",
        "T1: TFT -> T\nT2: FFT -> F",
        "b=F, a=T, c=T\nb=F, a=F, c=T",
        "b\ta\tc\nFALSE\tTRUE\tTRUE\nFALSE\tFALSE\tTRUE",
        "| Test | c | b | a | Expected outcome |\n|--|--|--|--|--|\n| 1 | T | F | T | T |\n| 2 | T | F | F | F |",
    ] {
        let values = ["a and (b or c)", tests, ""].map(String::from);
        let typed = form::to_file(load(&clean).topic, &values).ok().unwrap();
        assert_eq!(results(&typed), results(&clean), "{tests}");
    }
}

#[test]
fn a_variant_has_another_decision_of_the_same_shape_and_says_so() {
    let pairs = |text: &str| {
        ["paid", "member", "invited"]
            .map(|name| results(text)[format!("pairs.{name}")].as_array().unwrap().len())
    };
    let (original, mut exercise) = (pairs("redundant-condition"), load("redundant-condition"));
    for seed in 0..4 {
        let variant = vary(&exercise, seed, &Default::default()).unwrap();
        let (before, after) = (exercise.source.text(), variant.source.text());
        assert_ne!(results(after)["true_rows"], results(before)["true_rows"]);
        assert_eq!((pairs(after), after.matches("has been changed").count()), (original, 1));
        exercise = variant;
    }
    let story = file("armed and door", "statement = 'It rings when armed.'\ntests.T1 = 'TT'");
    assert!(vary(&load(&story), 1, &Default::default()).unwrap().source.text().contains("armed and door"));
    let with_parts = file("a and b", "tests.T1 = 'TT'\n[[parts]]\nprompt = 'Why must b be true?'");
    assert!(vary(&load(&with_parts), 1, &Default::default()).unwrap().source.text().contains("a and b"));
}
