use crate::support::*;
use evotutor::lesson::Verdict::{self, Correct, FollowThrough, Pending, Unreadable, Wrong};

#[track_caller]
fn expect(file: &str, answers: &[(&str, &str, Verdict, Option<&str>)]) {
    let marks = mark(&load(file), &answers.iter().map(|(id, text, ..)| (*id, *text)).collect::<Vec<_>>());
    for (id, text, verdict, mistake) in answers {
        assert_eq!(
            (marks[*id].verdict, marks[*id].mistake),
            (*verdict, *mistake),
            "{id} = {text}: {}",
            marks[*id].feedback
        );
    }
}

#[track_caller]
fn each(file: &str, id: &str, verdict: Verdict, texts: &[&str]) {
    texts.iter().for_each(|text| expect(file, &[(id, text, verdict, None)]));
}

#[test]
fn numbers_in_every_spelling_and_their_rounding() {
    let exam = "exam-4-faults";
    each(
        exam,
        "early_coverage.OA",
        Correct,
        &["0.85", ".85", "0,85", "85%", "85 %", "17/20", "(0.6+0.8+1+1)/4", "3.4/4 = 0.85", "8.5e-1"],
    );
    each(exam, "apfd_prime.OA", Correct, &["0.375", "0.38", "0.37", "38%"]);
    each(exam, "apfd_prime.OA", Wrong, &["0.4", "0.39", "0.376"]);
    each(exam, "early_coverage.OA", Unreadable, &["85", "high", "", "1/0", "9^9^9", &"(".repeat(900)]);
    each(
        exam,
        "progression.OA",
        Correct,
        &["0.6, 0.8, 1, 1", "[3/5 4/5 1 1]", "60% -> 80% -> 100% -> 100%", "0,6; 0,8; 1; 1", "0.6,0.8,1,1"],
    );
    each(exam, "progression.OA", Unreadable, &["60, 80, 100, 100"]);
    each(exam, "best_for_faults", Correct, &["OB", "{ob}", "['OB']"]);
    let wide = "kind = 'decision'\ndecision = 'a or b'";
    each(wide, "minimum_tests", Wrong, &["3.001", "1,024"]);
    each("mcdc-alarm", "mcdc_adequate", Correct, &["no", "N", "false", "X", "아니오"]);
    each(
        "mcdc-alarm",
        "pairs.door",
        Correct,
        &["TTF TFF", "tff, ttf", "(T,T,F) (T,F,F)", "110 100", "T1 T3"],
    );
}

#[test]
fn one_slip_costs_one_mark() {
    expect(
        "exam-1-prioritise",
        &[
            ("early_coverage.P1", "1.1", FollowThrough, None),
            ("progression.P1", "0.4, 0.8, 1.2, 2", Wrong, None),
            ("progression.P2", "0.6 0.8 1 1", Correct, None),
            ("early_coverage.P2", "3.4", Wrong, Some("not-averaged")),
        ],
    );
    expect(
        "exam-3-coverage",
        &[
            ("executed.T1", "S2, S5, S7", Wrong, None),
            ("statement_coverage", "4/5", FollowThrough, None),
            ("mcdc_shown.D1", "a b", Wrong, None),
            ("mcdc_adequate.D1", "yes", FollowThrough, None),
        ],
    );
    expect(
        "exam-2-shipping-fee",
        &[("failing.C1", "T2", Wrong, None), ("fitness.C1", "0.75", FollowThrough, None)],
    );
}

#[test]
fn work_from_a_rounded_value_or_a_tie_break_is_correct() {
    let thirds =
        "kind = 'prioritisation'\ncoverage = { A = 'x', B = 'x', C = 'y z' }\norders = { P = 'A B C' }";
    expect(
        thirds,
        &[("progression.P", "0.33, 0.33, 1", Correct, None), ("early_coverage.P", "0.553", Correct, None)],
    );
    expect(thirds, &[("early_coverage.P", "0.553", Wrong, None)]);
    let ties = "kind = 'replacement'\nparents = { A = 5, B = 9, C = 5 }\noffspring = { D = 5, E = 8, F = 2 }";
    each(ties, "next.pool", Correct, &["A B E", "C B E", "d, b, e"]);
    each(ties, "next.pool", Wrong, &["B E", "A B C"]);
    each("exam-4-faults", "greedy_total", Correct, &["T4 T3 T2 T1", "T4 T1 T2 T3"]);
}

#[test]
fn invented_offspring_are_marked_through_to_every_policy() {
    let exam = "exam-1-prioritise";
    expect(
        exam,
        &[
            ("order.O1", "T2 T3 T4 T1", Correct, None),
            ("order.O2", "T1 T2 T4 T3", Correct, None),
            ("early_coverage.O1", "0.75", Correct, None),
            ("early_coverage.O2", "0.75", Correct, None),
            ("next.generational", "O1 O2", Correct, None),
            ("next.elitism", "P2 O2", Correct, None),
            ("next_mean.gradual", "0.8", Correct, None),
            ("next_mean.pool", "0.8", Correct, None),
        ],
    );
    expect(
        exam,
        &[
            ("order.O1", "T1 T1 T2 T3", Wrong, Some("not-a-permutation")),
            ("early_coverage.O1", "0.8", Pending, None),
        ],
    );
    let origin = |order| mark(&load(exam), &[("order.O1", order)])["order.O1"].feedback.clone();
    assert!(origin("T1 T2 T4 T3").contains("swap mutation of P1, exchanging T3 (position 3) and T4"));
    assert!(origin("T2 T3 T1 T4").contains("insert mutation of P1"));
}

#[test]
fn another_convention_is_named_and_a_difference_is_located() {
    let feedback = |file, id, text| mark(&load(file), &[(id, text)])[id].feedback.clone();
    assert!(feedback("exam-4-faults", "apfd_prime.OB", "0.75").starts_with("That is APFD,"));
    assert!(feedback("replacement-policies", "next.elitism", "A B D E").contains("pool (μ+λ)"));
    assert!(feedback("mcdc-alarm", "pairs.armed", "TTF FFT").contains("masking"));
    assert!(feedback("exam-4-faults", "progression.OB", "0.4, 0.6, 0.6, 1").contains("wrong at position 3"));
    assert_eq!(feedback("exam-3-coverage", "executed.T1", "S2 S5 S7"), "S2 does not belong. S3 is missing.");
}

#[test]
fn witnesses_are_judged_by_their_definition() {
    each(
        "exam-2-shipping-fee",
        "patch",
        Correct,
        &["<=", "2", "def shipping_fee(w):\n    return 10 if w > 5 else 0"],
    );
    each("exam-2-shipping-fee", "patch", Wrong, &["==", "def shipping_fee(w): return 0", "def ("]);
    each("exam-2-shipping-fee", "part.E", Correct, &["elitism", "Gradual", "2"]);
    expect("exam-2-shipping-fee", &[("part.E", "generational", Wrong, Some("misconception"))]);
    each("mcdc-alarm", "minimal_suite", Correct, &["TTF FTF TFF TFT", "TFT FFT TFF TTF"]);
    expect("mcdc-alarm", &[("tests_to_add", "TFT FTF FFT", Wrong, Some("not-minimal"))]);
    each("leap-year", "returns.T2", Correct, &["29", "29.0"]);
}

fn covering(code: &str, test: &str) -> String {
    format!("kind = 'coverage'\ncode = '''\n{code}\n'''\ntests = {{ T1 = '{test}' }}")
}

#[test]
fn every_statement_of_a_shared_line_counts() {
    let file = covering("def f(x):\n    if x < 0: return 0\n    return x", "f(1)");
    each(&file, "statement_coverage", Correct, &["2/3"]);
    expect(&file, &[("statement_coverage", "1", Wrong, Some("other-convention"))]);
    each(&file, "executed.T1", Correct, &["L2 L3"]);
    let file = covering("def f(x):\n    a = 1; b = 2\n    while x > 2: x -= 2", "f(1)");
    each(&file, "executed.T1", Correct, &["L2 L2b L3", "2, 2b, 3"]);
    each(&file, "statement_coverage", Correct, &["3/4"]);
}

#[test]
fn a_range_in_a_set_takes_in_what_lies_between() {
    let file = covering("def f(x):\n    a = 1\n    # A remark.\n    b = 2\n    return x", "f(1)");
    each(&file, "executed.T1", Correct, &["L2-L5", "2-5", "L2..L5", "L2, …, L5", "2-4-5", "2 -> 4 -> 5"]);
    each(&file, "executed.T1", Wrong, &["L2, L5", "L2 -> L5"]);
    each("replacement-policies", "next.pool", Unreadable, &["A-D"]);
}

#[test]
fn a_slip_follows_through_to_first_positions_and_to_added_tests() {
    let file = "kind = 'prioritisation'\ncoverage = { A = 'a c', B = 'b e', C = 'a b d g' }\norders = { X = 'A B C' }";
    each(file, "mean_first_position.X", Correct, &["2"]);
    expect(
        file,
        &[
            ("progression.X", "2/6, 3/6, 1", Wrong, None),
            ("mean_first_position.X", "13/6", FollowThrough, None),
        ],
    );
    let file = "kind = 'decision'\ndecision = 'x and (y or z)'\ntests = { T1 = 'TTF', T2 = 'FTF' }";
    let verdict =
        |earlier, added| mark(&load(file), &[earlier, ("tests_to_add", added)])["tests_to_add"].verdict;
    assert_eq!(verdict(("mcdc_shown", "x y z"), "none"), FollowThrough);
    assert_eq!(verdict(("mcdc_adequate", "yes"), "none"), FollowThrough);
    assert_eq!(verdict(("mcdc_shown", "x z"), "TFF"), FollowThrough);
    assert_eq!(verdict(("mcdc_shown", "x z"), "TFF TFT"), Correct);
    assert_eq!(verdict(("mcdc_shown", "x z"), "none"), Wrong);
    assert_eq!(verdict(("mcdc_shown", "x"), "none"), Wrong);
}

#[test]
fn a_rough_list_and_a_missed_tie_are_diagnosed() {
    let file = "kind = 'prioritisation'\ncoverage = { A = 'a', B = 'b', C = 'c' }\nfaults = { A = 'f' }\norders = { X = 'A B C', Y = 'C B A' }";
    assert!(
        mark(&load(file), &[("progression.X", "0.3, 0.7, 1")])["progression.X"]
            .feedback
            .contains("rounded too far")
    );
    expect(file, &[("best_for_coverage", "X", Wrong, Some("tie-missed"))]);
}

#[test]
fn code_and_tests_are_read_as_they_stand_on_paper() {
    for test in ["f(3) = 1", "f(3) == 1", "f(3)=1"] {
        each(&covering("def f(x): return 2", test), "passes.T1", Correct, &["no"]);
    }
    each(&covering("def f(x): return 2", "f(3) >= 1"), "returns.T1", Correct, &["True"]);
    let lines = [&["def f(x):"], &["    x += 1"; 10][..], &["    return x"]].concat();
    let layouts: [fn(usize) -> String; 4] =
        [|n| format!("{n:<3}"), |n| format!("{n:>2} | "), |n| format!("{n}: "), |n| format!("{n}\t")];
    for layout in layouts {
        let code: String = (1..).zip(&lines).map(|(number, line)| layout(number) + line + "\n").collect();
        each(&covering(&code, "f(0)"), "returns.T1", Correct, &["10"]);
    }
    assert!(refusal(&covering("7 def f(x):\n8     return x", "f(0)")).contains("remove the line numbers"));
    assert!(refusal(&covering("if x:\n    return 1", "f(0)")).contains("wrap it in one"));
}

#[test]
fn asking_for_a_policy_without_enough_offspring_says_so() {
    let file = "kind = 'replacement'\nparents = { A = 1, B = 2 }\noffspring = { C = 3 }\nask = ['next.generational']";
    assert!(refusal(file).contains("too few offspring for generational replacement"));
}
